//! Colliders: a shape on a body, with a material and a filter.

mod def;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use def::{ColliderDef, Filter, Sticky};
use glam::Vec2;

use crate::base::arena::ColliderId;
use crate::base::error::{Error, Result};
use crate::base::math::Pose;
use crate::base::saved::{carry, stored};
use crate::base::settings::Settings;
use crate::base::wide::Real;
use crate::geometry::shape::{Rim, Shape};
use crate::model::Model;
use crate::model::body::{NOBODY, State};

bitflags::bitflags! {
    /// Whatever takes a collider's contacts off the plain path.
    #[derive(Clone, Copy, Debug, Default)]
    pub(crate) struct Traits: u8 {
        const SENSOR = 1;
        const BOUNCY = 1 << 1;
        const STICKY = 1 << 2;
        const HOOKED = 1 << 3;
        const ONE_WAY = 1 << 4;
        /// Its body has opted out of continuous collision.
        const DISCRETE = 1 << 5;
        const COMPOUND = 1 << 6;
        /// Flush neighbors cover some of it.
        const SEAMED = 1 << 7;
    }
}

/// The surface of a collider, or the mix of two.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Material {
    pub friction: f32,
    pub restitution: f32,
    pub restitution_threshold: f32,
    pub rolling_resistance: f32,
    pub conveyor_speed: f32,
}

impl Material {
    pub fn mixed(self, other: Self) -> Self {
        Self {
            friction: (self.friction * other.friction).sqrt(),
            restitution: self.restitution.at_least(other.restitution),
            restitution_threshold: self.restitution_threshold.at_most(other.restitution_threshold),
            rolling_resistance: self.rolling_resistance.at_least(other.rolling_resistance),
            conveyor_speed: self.conveyor_speed + other.conveyor_speed,
        }
    }

    /// The restitution of an impact at some approach speed.
    pub fn restitution_at(self, approach: f32) -> f32 {
        if approach > self.restitution_threshold { self.restitution } else { 0.0 }
    }
}

/// In the order of how often a field is read, so that the narrow phase touches one cache line.
#[derive(Debug)]
#[repr(C, align(64))]
pub(crate) struct ColliderData {
    pub shape: Shape,
    pub body: u32,
    pub traits: Traits,
    pub filter: Filter,
    pub material: Material,
    pub density: f32,
    pub user_data: u64,
    pub rare: Option<Box<Rare>>,
}

carry!(ColliderData { portable: [shape, body, traits, material, density, filter, user_data, rare] });

/// What a vacant slot holds.
impl Default for ColliderData {
    fn default() -> Self {
        Self {
            shape: Shape { corners: Arc::default(), radius: 0.0, compound: None },
            body: NOBODY,
            traits: Traits::empty(),
            filter: Filter::default(),
            material: Material::default(),
            density: 0.0,
            user_data: 0,
            rare: None,
        }
    }
}

/// What few colliders have.
#[derive(Debug, Default)]
pub(crate) struct Rare {
    pub one_way: Option<Vec2>,
    pub sticky: Option<Sticky>,
    /// The rims of the parts that flush neighbors cover, in place of the shape's own.
    pub seams: Arc<BTreeMap<u32, Vec<Rim>>>,
    /// What other neighbors cover at times, in the order of the parts.
    pub covers: Arc<Vec<Cover>>,
}

carry!(Rare { portable: [one_way, sticky], cached: [seams, covers] });

impl Rare {
    pub fn is_seamed(&self) -> bool {
        !self.seams.is_empty() || !self.covers.is_empty()
    }
}

impl ColliderData {
    pub fn new(body: u32, def: ColliderDef, continuous: bool, settings: &Settings) -> Result<Self> {
        def.check()?;
        let size = def.shape.bounds().size().length();
        if size < settings.least_size {
            return Err(Error::TooSmall { size, least: settings.least_size });
        }
        let mut traits = Traits::empty();
        traits.set(Traits::SENSOR, def.sensor);
        traits.set(Traits::BOUNCY, def.restitution > 0.0);
        traits.set(Traits::STICKY, def.sticky.is_some());
        traits.set(Traits::HOOKED, def.hooked);
        traits.set(Traits::ONE_WAY, def.one_way.is_some());
        traits.set(Traits::DISCRETE, !continuous);
        traits.set(Traits::COMPOUND, def.shape.compound.is_some());
        let rare =
            || Box::new(Rare { one_way: def.one_way.map(Vec2::normalize), sticky: def.sticky, ..Rare::default() });
        Ok(Self {
            rare: traits.intersects(Traits::STICKY | Traits::ONE_WAY).then(rare),
            shape: def.shape,
            body,
            traits,
            material: Material {
                friction: def.friction,
                restitution: def.restitution,
                restitution_threshold: def.restitution_threshold.unwrap_or(0.5 * settings.unit),
                rolling_resistance: def.rolling_resistance,
                conveyor_speed: def.conveyor_speed,
            },
            density: def.density,
            filter: def.filter,
            user_data: def.user_data,
        })
    }

    pub fn is_sensor(&self) -> bool {
        self.traits.contains(Traits::SENSOR)
    }

    pub fn one_way(&self) -> Option<Vec2> {
        self.rare.as_ref()?.one_way
    }

    pub fn sticky(&self) -> Option<Sticky> {
        self.rare.as_ref()?.sticky
    }
}

/// What one neighbor covers of one part of a collider.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cover {
    pub part: u32,
    pub neighbor: u32,
    /// The neighbor's frame as seen from the collider's, and how far it may be from there.
    pub pose: Pose,
    pub tolerance: f32,
    pub rims: Vec<Rim>,
}

stored!(Cover { part, neighbor, pose, tolerance, rims });

impl Model {
    pub fn resolve_collider(&self, id: ColliderId) -> Result<u32> {
        self.colliders.resolve(id.0).ok_or(Error::StaleCollider)
    }

    pub fn collider_id(&self, collider: u32) -> ColliderId {
        ColliderId(self.colliders.handle(collider))
    }

    pub fn is_in_play(&self, collider: u32) -> bool {
        self.bodies.status[self.colliders[collider].body].state != State::Disabled
    }

    /// Frees a slot, and returns what it held, so that it does not keep a large outline alive.
    pub fn release_collider(&mut self, collider: u32) -> ColliderData {
        self.colliders.remove(collider);
        std::mem::take(&mut self.colliders[collider])
    }
}

//! Colliders: a shape on a body, with a material and a filter.

mod def;
mod view;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use def::{ColliderDef, Filter, Sticky};
pub use view::Collider;

use crate::body::State;
use crate::narrow_phase::Cover;
use crate::shape::Rim;
use crate::snapshot::carry;
use crate::wide::Real;
use crate::world::Settings;
use crate::{BodyId, BodyType, ColliderId, Error, Result, Shape, Vec2, World};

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
#[derive(Clone, Copy, Debug)]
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
#[repr(C)]
pub(crate) struct ColliderData {
    pub shape: Shape,
    pub body: u32,
    pub traits: Traits,
    pub material: Material,
    pub density: f32,
    pub filter: Filter,
    pub user_data: u64,
    pub rare: Option<Box<Rare>>,
}

carry!(ColliderData { portable: [shape, body, traits, material, density, filter, user_data, rare] });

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

impl World {
    /// Adds a collider to a body, and updates the body's mass. The body's origin does not move, and
    /// its center of mass keeps the velocity that it had.
    pub fn create_collider(&mut self, body: BodyId, def: impl Into<ColliderDef>) -> Result<ColliderId> {
        let body = self.bodies.resolve(body)?;
        let data = ColliderData::new(body, def.into(), self.bodies.data[body].continuous, &self.settings)?;
        // Until the first step, a body that is put together asleep stays so.
        if self.dt > 0.0 && !self.bodies.data[body].colliders.is_empty() {
            self.wake(body);
        }
        let collider = self.colliders.insert(data);
        let data = &mut self.bodies.data[body];
        // Most bodies have one.
        data.colliders.reserve_exact(data.colliders.is_empty().into());
        data.colliders.push(collider);
        data.tally = data.tally.with(&self.colliders[collider]);
        self.update_mass(body);
        self.enter_collider(collider);
        Ok(self.collider_id(collider))
    }

    /// Removes a collider, updates its body's mass, and wakes whatever it touched.
    pub fn remove_collider(&mut self, id: ColliderId) -> Result<()> {
        let collider = self.resolve_collider(id)?;
        let body = self.colliders[collider].body;
        self.wake_at(collider);
        self.destroy_pairs_of(body, |pair| pair.colliders.contains(&collider));
        self.withdraw_collider(collider);
        self.release_collider(collider);
        self.bodies.data[body].colliders.retain(|&other| other != collider);
        self.retally(body);
        Ok(())
    }

    /// Changes anything about a collider, its shape included, and wakes whatever it touches.
    /// Contacts that survive the change raise no events.
    ///
    /// ```
    /// # use fulcrum2d::*;
    /// # let mut world = World::default();
    /// # let body = world.create_body(BodyDef::default())?;
    /// # let floor = world.create_collider(body, Shape::rectangle(10.0, 1.0)?)?;
    /// world.edit_collider(floor, |def| def.friction(0.0))?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn edit_collider(&mut self, id: ColliderId, edit: impl FnOnce(ColliderDef) -> ColliderDef) -> Result<()> {
        let def = edit(self.collider(id)?.def());
        let collider = id.0.index;
        let body = self.colliders[collider].body;
        let data = ColliderData::new(body, def, self.bodies.data[body].continuous, &self.settings)?;
        self.wake_at(collider);
        self.withdraw_collider(collider);
        let old = std::mem::replace(&mut self.colliders[collider], data);
        self.revise_pairs_of(collider, &old);
        if self.bodies.data[body].kind != BodyType::Dynamic {
            self.bodies.data[body].tally = self.bodies.data[body].tally.with(&self.colliders[collider]);
        }
        self.retally(body);
        self.enter_collider(collider);
        Ok(())
    }

    /// Reads a collider.
    pub fn collider(&self, id: ColliderId) -> Result<Collider<'_>> {
        Ok(Collider { world: self, index: self.resolve_collider(id)? })
    }

    /// Every collider, those of disabled bodies too.
    pub fn colliders(&self) -> impl Iterator<Item = Collider<'_>> {
        self.colliders.indices().map(|index| Collider { world: self, index })
    }

    pub(crate) fn resolve_collider(&self, id: ColliderId) -> Result<u32> {
        self.colliders.resolve(id.0).ok_or(Error::StaleCollider)
    }

    pub(crate) fn collider_id(&self, collider: u32) -> ColliderId {
        ColliderId(self.colliders.handle(collider))
    }

    pub(crate) fn is_in_play(&self, collider: u32) -> bool {
        self.bodies.nodes[self.colliders[collider].body].state != State::Disabled
    }

    /// Makes a collider known to the broad phase, if its body is enabled.
    pub(crate) fn enter_collider(&mut self, collider: u32) {
        if self.is_in_play(collider) {
            self.continuous.sensors += usize::from(self.colliders[collider].is_sensor());
            self.insert_proxy(collider);
            self.disturb_seams(collider);
            self.wake_under(collider);
        }
    }

    pub(crate) fn withdraw_collider(&mut self, collider: u32) {
        if self.is_in_play(collider) {
            self.continuous.sensors -= usize::from(self.colliders[collider].is_sensor());
            self.uncover_neighbors(collider);
            self.broad.remove(collider);
        }
    }

    /// Tells the broad phase that a collider is somewhere else.
    pub(crate) fn relocate_collider(&mut self, collider: u32) {
        self.withdraw_collider(collider);
        self.enter_collider(collider);
    }

    pub(crate) fn release_collider(&mut self, collider: u32) {
        let data = &mut self.colliders[collider];
        // The slot outlives the collider, and should not keep a large outline alive.
        (data.shape.corners, data.shape.compound, data.rare) = (Default::default(), None, None);
        self.colliders.remove(collider);
    }
}

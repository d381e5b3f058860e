//! Colliders: a shape on a body, with a material and a filter.

mod area;
mod def;
mod material;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use area::{Area, Attraction, Floor, Tire, Water, Wind};
pub use def::{ColliderDef, Filter, Sticky};
use glam::Vec2;
pub(crate) use material::Material;
pub use material::{Mixing, SegmentMaterial};

use crate::base::arena::ColliderId;
use crate::base::error::{Error, Result};
use crate::base::math::Pose;
use crate::base::saved::{carry, stored};
use crate::base::settings::Settings;
use crate::geometry::shape::{Rim, Shape};
use crate::model::Model;
use crate::model::body::{NOBODY, State};
use crate::model::cut::Breakable;

bitflags::bitflags! {
    /// Whatever takes a collider's contacts off the plain path.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct Traits: u16 {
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
        /// It has mixing rules, or a material for each segment.
        const VARIED = 1 << 8;
        const SEES_SENSORS = 1 << 9;
        const OFF = 1 << 10;
        /// Its body is a character.
        const CHARACTER = 1 << 11;
        /// It is a sensor too.
        const AREA = 1 << 12;
        const BREAKABLE = 1 << 13;
        const TIRE = 1 << 14;
    }
}

impl Traits {
    /// Whether a collider of these traits reports one of others that overlaps it.
    pub fn senses(self, other: Self) -> bool {
        self.contains(Self::SENSOR) && (self.contains(Self::SEES_SENSORS) || !other.contains(Self::SENSOR))
    }
}

/// How many colliders there are of the kinds that a step has a stage for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Census {
    pub sensors: usize,
    pub areas: usize,
    pub breakables: usize,
}

stored!(Census { sensors, areas, breakables });

impl Census {
    /// Adds so many colliders of some traits.
    pub fn count(&mut self, traits: Traits, change: isize) {
        let counts = [&mut self.sensors, &mut self.areas, &mut self.breakables];
        for (count, kind) in counts.into_iter().zip([Traits::SENSOR, Traits::AREA, Traits::BREAKABLE]) {
            *count = count.wrapping_add_signed(if traits.contains(kind) { change } else { 0 });
        }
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
    /// For friction and for restitution.
    pub mixing: [Option<Mixing>; 2],
    pub segments: Option<Arc<[SegmentMaterial]>>,
    pub area: Option<Arc<Area>>,
    pub tire: Option<Tire>,
    pub breakable: Option<Breakable>,
    /// The rims of the parts that flush neighbors cover, in place of the shape's own.
    pub seams: Arc<BTreeMap<u32, Vec<Rim>>>,
    /// What other neighbors cover at times, in the order of the parts.
    pub covers: Arc<Vec<Cover>>,
}

carry!(Rare { portable: [one_way, sticky, mixing, segments, area, tire, breakable], cached: [seams, covers] });

impl Rare {
    pub fn is_seamed(&self) -> bool {
        !self.seams.is_empty() || !self.covers.is_empty()
    }
}

impl ColliderData {
    /// `traits` are [those that its body gives it](Model::traits_from).
    pub fn new(body: u32, def: ColliderDef, mut traits: Traits, settings: &Settings) -> Result<Self> {
        def.check()?;
        let size = def.shape.bounds().size().length();
        if size < settings.least_size {
            return Err(Error::TooSmall { size, least: settings.least_size });
        }
        traits.set(Traits::SENSOR, def.sensor || def.area.is_some());
        traits.set(Traits::AREA, def.area.is_some());
        traits.set(Traits::TIRE, def.tire.is_some());
        traits.set(Traits::BREAKABLE, def.breakable.is_some());
        let (material, mixing) = (def.material(settings.unit), [def.friction_mixing, def.restitution_mixing]);
        let mut surfaces =
            def.segment_materials.iter().flat_map(|all| all.iter()).map(|segment| segment.over(material));
        traits.set(Traits::BOUNCY, def.restitution > 0.0 || surfaces.any(|surface| surface.restitution > 0.0));
        traits.set(Traits::VARIED, mixing != [None; 2] || def.segment_materials.is_some());
        traits.set(Traits::SEES_SENSORS, def.sees_sensors);
        traits.set(Traits::OFF, !def.enabled);
        traits.set(Traits::STICKY, def.sticky.is_some());
        traits.set(Traits::HOOKED, def.hooked);
        traits.set(Traits::ONE_WAY, def.one_way.is_some());
        traits.set(Traits::COMPOUND, def.shape.compound.is_some());
        let (one_way, sticky, segments) = (def.one_way.map(Vec2::normalize), def.sticky, def.segment_materials);
        let (area, tire, breakable) = (def.area.map(Arc::new), def.tire, def.breakable);
        let rare = || Box::new(Rare { one_way, sticky, mixing, segments, area, tire, breakable, ..Rare::default() });
        Ok(Self {
            rare: traits
                .intersects(
                    Traits::STICKY | Traits::ONE_WAY | Traits::VARIED | Traits::AREA | Traits::TIRE | Traits::BREAKABLE,
                )
                .then(rare),
            shape: def.shape,
            body,
            traits,
            material,
            density: def.density,
            filter: def.filter,
            user_data: def.user_data,
        })
    }

    pub fn is_sensor(&self) -> bool {
        self.traits.contains(Traits::SENSOR)
    }

    /// Whether it has an area, and stops things.
    pub fn is_solid(&self) -> bool {
        !self.is_sensor() && self.shape.is_solid()
    }

    /// The density that it weighs with.
    pub fn weight(&self) -> f32 {
        if self.traits.contains(Traits::AREA) { 0.0 } else { self.density }
    }

    pub fn area(&self) -> Option<&Area> {
        self.rare.as_ref()?.area.as_deref()
    }

    pub fn tire(&self) -> Option<Tire> {
        self.rare.as_ref()?.tire
    }

    pub fn breakable(&self) -> Option<Breakable> {
        self.rare.as_ref()?.breakable
    }

    pub fn is_enabled(&self) -> bool {
        !self.traits.contains(Traits::OFF)
    }

    pub fn mixing(&self) -> [Option<Mixing>; 2] {
        self.rare.as_ref().map_or([None; 2], |rare| rare.mixing)
    }

    pub fn segments(&self) -> Option<&Arc<[SegmentMaterial]>> {
        self.rare.as_ref()?.segments.as_ref()
    }

    pub fn material_at(&self, part: u32) -> Material {
        self.segments().map_or(self.material, |segments| segments[part as usize].over(self.material))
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
        self.colliders[collider].is_enabled()
            && self.bodies.status[self.colliders[collider].body].state != State::Disabled
    }

    /// Puts a collider last in its body's list and adds it to the body's sums; or, if it is off, among the idle ones.
    pub fn list_collider(&mut self, collider: u32) {
        let data = &self.colliders[collider];
        if !data.is_enabled() {
            return self.bodies.idle_colliders.set(data.body, collider, true);
        }
        self.bodies.revise(data.body);
        self.bodies.colliders.push(data.body, collider, ());
        self.bodies.data[data.body].tally = self.bodies.data[data.body].tally.with(data);
    }

    /// Undoes that for a collider that has gone, or has been replaced, given what it was.
    pub fn unlist_collider(&mut self, collider: u32, old: &ColliderData) {
        if !old.is_enabled() {
            return self.bodies.idle_colliders.set(old.body, collider, false);
        }
        self.bodies.revise(old.body);
        self.bodies.colliders.remove(old.body, collider);
        self.untally(old);
    }

    /// Frees a slot, and returns what it held, so that it does not keep a large outline alive.
    pub fn release_collider(&mut self, collider: u32) -> ColliderData {
        self.colliders.remove(collider);
        std::mem::take(&mut self.colliders[collider])
    }
}

//! Creating, changing and reading colliders.

use glam::Vec2;

use crate::base::arena::{BodyId, ColliderId};
use crate::base::error::Result;
use crate::base::math::Aabb;
use crate::geometry::shape::{MassProperties, Shape};
use crate::model::collider::{Area, ColliderData, ColliderDef, Filter, Mixing, SegmentMaterial, Sticky, Tire, Traits};
use crate::model::cut::Breakable;
use crate::stages::presence::{enter_collider, withdraw_collider};
use crate::world::World;

/// A collider, for reading. See [`World::collider`]; to change one, [`World::edit_collider`].
#[derive(Clone, Copy, Debug)]
pub struct Collider<'w> {
    pub(crate) world: &'w World,
    pub(crate) index: u32,
}

impl<'w> Collider<'w> {
    fn data(self) -> &'w ColliderData {
        &self.world.model.colliders[self.index]
    }

    /// Its handle.
    pub fn id(self) -> ColliderId {
        self.world.model.collider_id(self.index)
    }

    /// The body that it is on.
    pub fn body(self) -> BodyId {
        self.world.model.bodies.id(self.data().body)
    }

    /// Its shape, in the body's frame.
    pub fn shape(self) -> &'w Shape {
        &self.data().shape
    }

    /// Its tight bounds in the world.
    pub fn bounds(self) -> Aabb {
        let frame = self.world.model.bodies.frame(self.data().body);
        Aabb::around(self.shape().all_corners().map(|corner| frame.apply(corner.point))).grown(self.shape().radius)
    }

    /// Its mass per area, in kg/units².
    pub fn density(self) -> f32 {
        self.data().density
    }

    /// Its coefficient of friction.
    pub fn friction(self) -> f32 {
        self.data().material.friction
    }

    /// Its restitution.
    pub fn restitution(self) -> f32 {
        self.data().material.restitution
    }

    /// The approach speed below which it does not bounce, in units/s.
    pub fn restitution_threshold(self) -> f32 {
        self.data().material.restitution_threshold
    }

    /// Its rolling resistance.
    pub fn rolling_resistance(self) -> f32 {
        self.data().material.rolling_resistance
    }

    /// The speed at which its surface runs clockwise, in units/s.
    pub fn conveyor_speed(self) -> f32 {
        self.data().material.conveyor_speed
    }

    /// Its rule for mixing friction, if it has one.
    pub fn friction_mixing(self) -> Option<Mixing> {
        self.data().mixing()[0]
    }

    /// Its rule for mixing restitution, if it has one.
    pub fn restitution_mixing(self) -> Option<Mixing> {
        self.data().mixing()[1]
    }

    /// The material of each of its segments; empty if they have none of their own.
    pub fn segment_materials(self) -> &'w [SegmentMaterial] {
        self.data().segments().map_or(&[], |segments| segments)
    }

    /// What it weighs while it is switched on, in its body's frame.
    pub fn mass_properties(self) -> MassProperties {
        self.shape().mass_properties(self.data().weight())
    }

    /// The unit direction, in its body's frame, of the only side from which it is solid.
    pub fn one_way(self) -> Option<Vec2> {
        self.data().one_way()
    }

    /// How it sticks, if it does.
    pub fn sticky(self) -> Option<Sticky> {
        self.data().sticky()
    }

    /// How it acts on what is inside it, if it is an area.
    pub fn area(self) -> Option<Area> {
        self.data().area().copied()
    }

    /// How it rolls on a floor, if it is a tire.
    pub fn tire(self) -> Option<Tire> {
        self.data().tire()
    }

    /// How it breaks, if it does.
    pub fn breakable(self) -> Option<Breakable> {
        self.data().breakable()
    }

    /// Whether it is switched on. Its body may be disabled all the same.
    pub fn is_enabled(self) -> bool {
        self.data().is_enabled()
    }

    /// Whether its contacts go to the hook.
    pub fn is_hooked(self) -> bool {
        self.data().traits.contains(Traits::HOOKED)
    }

    /// Whether, as a sensor, it reports other sensors.
    pub fn sees_sensors(self) -> bool {
        self.data().traits.contains(Traits::SEES_SENSORS)
    }

    /// Which colliders it meets.
    pub fn filter(self) -> Filter {
        self.data().filter
    }

    /// Whether it is a sensor, as every area is.
    pub fn is_sensor(self) -> bool {
        self.data().is_sensor()
    }

    /// The value that you gave it.
    pub fn user_data(self) -> u64 {
        self.data().user_data
    }

    /// For a sensor, the colliders that were in it after the last step; for any other collider, the
    /// sensors that it was in.
    pub fn overlaps(self) -> impl Iterator<Item = ColliderId> + 'w {
        self.world.graph.links().edges_at(self.index).filter_map(move |(pair, side)| {
            let pair = &self.world.graph.links().pairs()[pair];
            let other = pair.colliders[1 - side];
            let counts = !self.is_sensor() || self.data().traits.senses(self.world.model.colliders[other].traits);
            (pair.is_sensing() && counts).then(|| self.world.model.collider_id(other))
        })
    }

    /// A description that would make this collider again.
    pub fn def(self) -> ColliderDef {
        let data = self.data();
        ColliderDef {
            shape: data.shape.clone(),
            density: data.density,
            friction: data.material.friction,
            restitution: data.material.restitution,
            restitution_threshold: Some(data.material.restitution_threshold),
            rolling_resistance: data.material.rolling_resistance,
            conveyor_speed: data.material.conveyor_speed,
            friction_mixing: self.friction_mixing(),
            restitution_mixing: self.restitution_mixing(),
            segment_materials: data.segments().cloned(),
            enabled: data.is_enabled(),
            sees_sensors: self.sees_sensors(),
            filter: data.filter,
            sensor: data.is_sensor() && data.area().is_none(),
            hooked: self.is_hooked(),
            one_way: data.one_way(),
            sticky: data.sticky(),
            area: self.area(),
            tire: data.tire(),
            breakable: data.breakable(),
            user_data: data.user_data,
        }
    }
}

impl World {
    /// Adds a collider to a body, and updates the body's mass. The body's origin does not move, and
    /// its center of mass keeps the velocity that it had.
    pub fn create_collider(&mut self, body: BodyId, def: impl Into<ColliderDef>) -> Result<ColliderId> {
        let body = self.model.bodies.resolve(body)?;
        let data = ColliderData::new(body, def.into(), self.model.traits_from(body), &self.model.settings)?;
        // Until the first step, a body that is put together asleep stays so.
        if self.model.dt > 0.0 && self.model.bodies.colliders.len(body) > 0 {
            self.edit().wake(body);
        }
        let collider = self.model.colliders.insert(data);
        self.graph.add_collider(collider);
        self.model.list_collider(collider);
        self.edit().update_mass(body);
        enter_collider(&mut self.edit(), collider);
        Ok(self.model.collider_id(collider))
    }

    /// Removes a collider, updates its body's mass, and wakes whatever it touched.
    pub fn remove_collider(&mut self, id: ColliderId) -> Result<()> {
        let collider = self.model.resolve_collider(id)?;
        let body = self.model.colliders[collider].body;
        self.edit().wake_at(collider);
        self.edit().destroy_pairs_at(collider, |_| true);
        withdraw_collider(&mut self.edit(), collider);
        let old = self.model.release_collider(collider);
        self.model.unlist_collider(collider, &old);
        self.edit().update_mass(body);
        Ok(())
    }

    /// Changes anything about a collider, its shape and whether it is switched on included, and wakes whatever it touches.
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
        let body = self.model.colliders[collider].body;
        let data = ColliderData::new(body, def, self.model.traits_from(body), &self.model.settings)?;
        self.edit().wake_at(collider);
        if !data.is_enabled() {
            self.edit().destroy_pairs_at(collider, |_| true);
        }
        withdraw_collider(&mut self.edit(), collider);
        let old = std::mem::replace(&mut self.model.colliders[collider], data);
        if old.is_enabled() && self.model.colliders[collider].is_enabled() {
            self.edit().keeping_meetings(|edit| edit.revise_pairs_of(collider, &old));
            self.model.bodies.data[body].tally =
                self.model.bodies.data[body].tally.with(&self.model.colliders[collider]);
            self.model.untally(&old);
        } else {
            self.model.unlist_collider(collider, &old);
            self.model.list_collider(collider);
        }
        self.edit().update_mass(body);
        enter_collider(&mut self.edit(), collider);
        Ok(())
    }

    /// Reads a collider.
    pub fn collider(&self, id: ColliderId) -> Result<Collider<'_>> {
        Ok(Collider { world: self, index: self.model.resolve_collider(id)? })
    }

    /// Every collider, those that are switched off or on disabled bodies too.
    pub fn colliders(&self) -> impl Iterator<Item = Collider<'_>> {
        self.model.colliders.indices().map(|index| Collider { world: self, index })
    }
}

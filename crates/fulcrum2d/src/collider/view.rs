//! Reading a collider.

use super::{ColliderData, Traits};
use crate::{Aabb, BodyId, ColliderDef, ColliderId, Filter, Shape, World};

/// A collider, for reading. See [`World::collider`]; to change one, [`World::edit_collider`].
#[derive(Clone, Copy, Debug)]
pub struct Collider<'w> {
    pub(crate) world: &'w World,
    pub(crate) index: u32,
}

impl<'w> Collider<'w> {
    fn data(self) -> &'w ColliderData {
        &self.world.colliders[self.index]
    }

    /// Its handle.
    pub fn id(self) -> ColliderId {
        self.world.collider_id(self.index)
    }

    /// The body that it is on.
    pub fn body(self) -> BodyId {
        self.world.bodies.id(self.data().body)
    }

    /// Its shape, in the body's frame.
    pub fn shape(self) -> &'w Shape {
        &self.data().shape
    }

    /// Its tight bounds in the world.
    pub fn bounds(self) -> Aabb {
        let frame = self.world.bodies.frame(self.data().body);
        Aabb::around(self.shape().corners.iter().map(|corner| frame.apply(corner.point))).grown(self.shape().radius)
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

    /// Which colliders it meets.
    pub fn filter(self) -> Filter {
        self.data().filter
    }

    /// Whether it is a sensor.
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
        self.world.edges_of(self.data().body).filter_map(move |(pair, side)| {
            let pair = &self.world.pairs.list[pair];
            (pair.is_sensing() && pair.colliders[side] == self.index)
                .then(|| self.world.collider_id(pair.colliders[1 - side]))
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
            filter: data.filter,
            sensor: data.is_sensor(),
            hooked: data.traits.contains(Traits::HOOKED),
            one_way: data.one_way(),
            sticky: data.sticky(),
            user_data: data.user_data,
        }
    }
}

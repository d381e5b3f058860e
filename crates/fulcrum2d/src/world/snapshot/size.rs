//! Estimating a snapshot's memory from the lengths of its large lists.

use crate::base::math::Pose;
use crate::model::Model;
use crate::model::body::{BodyData, Status};
use crate::model::collider::ColliderData;
use crate::model::joint::JointData;
use crate::world::World;

/// Each body has a record of this size in eight tables.
const BODY_RECORDS: usize = 8 * size_of::<Pose>();
/// A proxy, with its share of the tree above it.
const PROXY: usize = 96;

pub(super) fn of(world: &World) -> usize {
    let Model { bodies, colliders, joints, .. } = &world.model;
    size_of::<World>()
        + bodies.data.slots() * (size_of::<BodyData>() + size_of::<Status>() + BODY_RECORDS)
        + colliders.slots() * (size_of::<ColliderData>() + PROXY)
        + joints.slots() * size_of::<JointData>()
        + world.graph.memory_size()
}

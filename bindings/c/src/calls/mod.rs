//! The functions of the interface.

mod body;
mod character;
mod collider;
mod joint;
mod query;
mod shape;
mod snapshot;
mod world;

use crate::catalog::Function;

pub const ALL: &[&[Function]] = &[
    world::CALLS,
    query::CALLS,
    snapshot::CALLS,
    body::CALLS,
    collider::CALLS,
    joint::CALLS,
    character::CALLS,
    shape::CALLS,
];

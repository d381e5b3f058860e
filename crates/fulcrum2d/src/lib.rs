//! A 2D rigid-body physics engine.
//!
//! One [`World`] owns everything. Make bodies, give them colliders, join them, and step:
//!
//! ```
//! use fulcrum2d::{BodyDef, BodyType, Shape, World};
//!
//! let mut world = World::default();
//! let ground = world.create_body(BodyDef::default().position([0.0, -0.5]))?;
//! world.create_collider(ground, Shape::rectangle(20.0, 1.0)?)?;
//! let ball = world.create_body(BodyDef::new(BodyType::Dynamic).position([0.0, 4.0]))?;
//! world.create_collider(ball, Shape::circle(0.5)?)?;
//!
//! for _ in 0..120 {
//!     world.step(1.0 / 60.0)?;
//!     for hit in world.events().hits() {
//!         println!("landed at {} m/s", hit.approach_speed);
//!     }
//! }
//! assert!((world.body(ball)?.position().y - 0.5).abs() < 0.005);
//! # Ok::<(), fulcrum2d::Error>(())
//! ```
//!
//! Angles are radians, counter-clockwise, and y is up. Lengths are meters unless
//! [`WorldDef::units_per_meter`] says otherwise. Input is checked where it enters: a bad value or a
//! stale handle gives an [`Error`] and changes nothing. The same calls give the same bits on every
//! machine, at any thread count and [`SimdLevel`].

mod arena;
mod body;
mod broad_phase;
mod character;
mod collider;
mod continuous;
mod debug_draw;
mod error;
mod events;
mod island;
mod joint;
mod math;
mod memory;
mod narrow_phase;
mod outline;
mod pair;
mod query;
mod setters;
mod shape;
mod snapshot;
mod solver;
mod sort;
mod structure;
#[allow(unsafe_code)]
mod team;
mod wide;
mod world;

pub use arena::{BodyId, ColliderId, JointId};
pub use body::{Body, BodyDef, BodyMut, BodyType, Explosion, TailDrag};
pub use character::{Character, CharacterContact, CharacterDef, CharacterMut};
pub use collider::{Collider, ColliderDef, Filter, Sticky};
pub use debug_draw::{DebugDraw, DebugFlags, DebugRole};
pub use error::{Error, Result};
pub use events::{Events, Hit, JointBroken, Placement, Stuck, Touch};
pub use glam::{self, Vec2};
pub use joint::{
    Distance, Drag, Friction, Gear, Joint, JointDef, JointKind, Motor, MotorJoint, PinSlot, Prismatic, Pulley,
    Revolute, Spring, Weld, Wheel,
};
pub use math::Aabb;
pub use narrow_phase::ContactDraft;
pub use outline::{FillRule, Outline, OutlineError};
pub use pair::{Contact, ContactPoint};
pub use query::{CastHit, ClosestPoint, QueryFilter};
pub use shape::{MassProperties, PolylineDef, Shape};
pub use snapshot::{Snapshot, SnapshotError};
pub use structure::Accuracy;
pub use wide::SimdLevel;
pub use world::{Timings, World, WorldDef};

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

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

// Each layer imports only those before it in this list. `tests/engine/layers.rs` keeps that so.
mod base;

mod geometry;

mod model;

mod broad_phase;

mod graph;

mod solver;

mod stages;

mod world;

pub use base::arena::{BodyId, ColliderId, JointId};
#[doc(hidden)]
pub use base::error::Quantity;
pub use base::error::{Error, OutlineError, Result};
pub use base::math::Aabb;
pub use base::placement::{Placement, Velocity};
pub use base::team::Helper;
pub use base::wide::SimdLevel;
pub use geometry::outline::{FillRule, Outline};
pub use geometry::proximity::{Impact, Separation, separation, time_of_impact};
pub use geometry::shape::{MassProperties, PolylineDef, Shape, ShapeKind};
pub use glam::{self, Vec2};
pub use graph::{Contact, ContactPoint};
pub use model::body::{Accuracy, BodyDef, BodyType, TailDrag};
pub use model::character::{CharacterContact, CharacterDef};
pub use model::collider::{
    Area, Attraction, ColliderDef, Filter, Floor, Mixing, SegmentMaterial, Sticky, Tire, Water, Wind,
};
pub use model::cut::{Breakable, Cut, Piece, Remains, Shatter};
pub use model::events::{Events, Hit, JointBroken, Stuck, Touch};
pub use model::hook::ContactDraft;
pub use model::joint::{
    Distance, Drag, Friction, Gear, Ignore, JointDef, JointKind, Motor, MotorJoint, PinSlot, Prismatic, Pulley,
    Revolute, Spring, Weld, Wheel,
};
pub use model::party::{Participant, Party};
pub use stages::query::{CastHit, ClosestPoint, QueryFilter};
pub use world::{
    Body, BodyMut, Character, CharacterMut, Collider, DebugDraw, DebugFlags, DebugRole, Explosion, Joint, Query,
    Snapshot, SnapshotError, Timings, World, WorldDef,
};

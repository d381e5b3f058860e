//! Scene files for the Fulcrum physics engine, and their simulation.
//!
//! A file becomes a running world in three steps. [`Source`] decodes its bytes,
//! [`SceneFile`] is the plain data that the text describes, and [`Simulation`] checks
//! that data and builds a [`fulcrum2d::World`] from it.
//!
//! ```
//! use fulcrum_scene::{SceneFile, Settings, Simulation, Source};
//!
//! let source = Source::from_bytes("ball.scene.yaml", b"
//! fulcrum: 1
//! entities:
//!   - id: ball
//!     body: {type: dynamic}
//!     colliders: [circle: {radius: 0.5}]
//! ")?;
//! let scene = SceneFile::parse(&source)?;
//! let mut simulation =
//!     Simulation::new(&scene, &Settings::default()).map_err(|error| error.locate(&source))?;
//! for _ in 0..60 {
//!     simulation.step()?;
//! }
//! let ball = simulation.actors().next().unwrap();
//! assert!(ball.pose().translation.y < -4.9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assets;
mod file;
mod simulation;
mod text;

pub use assets::{Folder, Image};
pub use file::{
    AngularMotor, Body, BodyKind, BoxGeometry, Camera, CapsuleGeometry, Character, CircleGeometry, Collider, Color,
    DistanceJoint, DragJoint, EntityDef, Explosion, Filter, FrictionJoint, GearJoint, Geometry, Joint, JointKind,
    Launch, LinearMotor, MotorJoint, PhysicsRoot, Pivot, PolygonGeometry, PolygonPart, PolylineGeometry, Properties,
    Property, PulleyJoint, RevoluteJoint, SceneFile, Script, SegmentGeometry, SlidingJoint, Spring, Sprite,
    SpriteShape, Sticky, TailDrag, Text, TextAlign, Transform, WeldJoint, WheelJoint, WorldSettings,
};
pub use simulation::{Actor, Form, SceneError, Settings, Simulation};
pub use text::{AtomicFile, Diagnostic, Source, write_atomically};

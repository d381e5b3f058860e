//! Scenes for the Fulcrum physics engine: entities in a hierarchy, their file, and play.
//!
//! [`Source`] decodes a file's bytes, and [`SceneFile`] is the plain data that the text describes.
//! A [`Scene`] holds that data as entities, which can be edited. While it plays, it keeps a
//! [`fulcrum2d::World`] in step with them.
//!
//! ```
//! use fulcrum_scene::{Scene, SceneFile, Source};
//!
//! let source = Source::from_bytes("ball.scene.yaml", b"
//! fulcrum: 1
//! entities:
//!   - id: ball
//!     body: {type: dynamic}
//!     colliders: [circle: {radius: 0.5}]
//! ")?;
//! let mut scene = Scene::from_file(&SceneFile::parse(&source)?)?;
//! let ball = scene.find("ball").unwrap();
//!
//! scene.play().map_err(|error| error.locate(&source))?;
//! for _ in 0..144 {
//!     scene.advance(1.0 / 144.0)?;
//! }
//! assert!(scene.entity(ball).unwrap().drawn_transform().translation.y < -4.9);
//!
//! scene.stop();
//! assert_eq!(scene.entity(ball).unwrap().transform().position, [0.0, 0.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assets;
mod entity;
mod error;
mod example;
mod extras;
mod file;
mod form;
mod input;
mod physics;
mod scene;
mod script;
mod text;
mod tree;

#[doc(hidden)]
pub use assets::Package;
pub use assets::{Folder, Image};
pub use entity::Entity;
pub use error::SceneError;
pub use example::Example;
pub use extras::Component;
pub use file::{
    AngularMotor, Animation, Area, Attraction, Body, BoxGeometry, Breakable, Camera, CapsuleGeometry, Character,
    CircleGeometry, Collider, Color, DistanceJoint, DragJoint, EditorFlags, EllipseGeometry, EntityDef, Explosion,
    Filter, Floor, FrictionJoint, Gamepad, GearJoint, Geometry, IgnoreJoint, IntoValue, Joint, JointKind, Launch,
    LinearMotor, MotorJoint, Overrides, PhysicsRoot, Pivot, PolygonGeometry, PolygonPart, PolylineGeometry, Properties,
    Property, PulleyJoint, RevoluteJoint, SceneFile, Script, SegmentGeometry, SegmentMaterial, SlidingJoint, Sound,
    Spring, Sprite, SpriteShape, Sticky, TailDrag, Text, TextAlign, Tire, Transform, Water, WeldJoint, WheelJoint,
    Wind, Window, WorldSettings,
};
#[doc(hidden)]
pub use file::{Prefabs, catalog};
pub use form::Form;
pub use fulcrum2d::glam::{Affine2, Mat2};
pub use fulcrum2d::{self, BodyType, Mixing, Vec2};
pub use input::{Controls, InputQueue, Key, Recording};
pub use physics::{Event, EventKind, Party};
pub use scene::{Aftermath, EntityRef, Keep, Removed, Scene, SceneSnapshot, Settings, Voice};
pub use script::{Behavior, HookResult, Impact, ScriptMessage};
#[doc(hidden)]
pub use text::{AtomicFile, write_atomically};
pub use text::{Diagnostic, Source};

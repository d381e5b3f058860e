//! The scene file as plain data: one type per component and one field per key,
//! in the file's units. Angles are degrees. A default that depends on
//! `units_per_meter` is `None`. Nothing here is checked beyond its type;
//! [`Scene::play`](crate::Scene::play) does that.

mod area;
mod body;
#[doc(hidden)]
pub mod catalog;
mod collider;
mod data;
mod debug;
mod explosion;
mod game;
mod joint;
mod keys;
mod look;
mod overrides;
mod paths;
mod prefab;
mod properties;
mod renaming;
mod schema;
mod script;
mod types;
mod value;

use std::path::Path;

use fulcrum2d::DebugFlags;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use area::{Area, Attraction, Floor, Tire, Water, Wind};
pub use body::{Body, Character, Launch, Pivot, TailDrag};
pub use collider::{
    BoxGeometry, Breakable, CapsuleGeometry, CircleGeometry, Collider, EllipseGeometry, Filter, Geometry,
    PolygonGeometry, PolygonPart, PolylineGeometry, SegmentGeometry, SegmentMaterial, Sticky,
};
use debug::Overlay;
pub use explosion::Explosion;
pub use game::{Animation, EditorFlags, Gamepad, Sound, Window};
pub use joint::{
    AngularMotor, DistanceJoint, DragJoint, FrictionJoint, GearJoint, IgnoreJoint, Joint, JointKind, LinearMotor,
    MotorJoint, PulleyJoint, RevoluteJoint, SlidingJoint, Spring, WeldJoint, WheelJoint,
};
use keys::keys;
use look::Given;
pub use look::{Camera, Color, Sprite, SpriteShape, Text, TextAlign};
pub use overrides::Overrides;
pub use prefab::Prefabs;
pub(crate) use prefab::stem;
pub use properties::{Properties, Property};
pub(crate) use renaming::Renaming;
pub use script::Script;
pub(crate) use types::KeyType;
pub use value::IntoValue;

use crate::{Diagnostic, Source, text, write_atomically};

/// Everything that a scene file says.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SceneFile {
    fulcrum: Version,
    /// Settings of the whole world.
    #[serde(default, skip_serializing_if = "is_default")]
    pub world: WorldSettings,
    /// The entities, in file order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub entities: Vec<EntityDef>,
}

impl SceneFile {
    /// Reads a scene from YAML or JSON.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        source.parse()
    }

    /// Every entity at any depth, in the order of the file: each before its children.
    pub fn all_entities(&self) -> impl Iterator<Item = &EntityDef> {
        let mut waiting: Vec<_> = self.entities.iter().rev().collect();
        std::iter::from_fn(move || waiting.pop().inspect(|entity| waiting.extend(entity.children.iter().rev())))
    }

    /// The scene as YAML, which [`SceneFile::parse`] reads back as an equal scene. Defaults are left
    /// out, and saving it again gives the same text. It fails only past the limits of what a file may hold.
    pub fn to_yaml(&self) -> Result<String, Diagnostic> {
        self.text_for("the scene")
    }

    /// Writes the scene as YAML. If that fails or is cut short, a file that was there stays whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        write_atomically(&path, self.text_for(&path.as_ref().display().to_string())?)
    }

    fn text_for(&self, name: &str) -> Result<String, Diagnostic> {
        text::to_yaml(self).map_err(|cause| Diagnostic::new(name, format!("cannot be saved: {cause}")))
    }
}

/// The format's version, of which there is one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Version;

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match f32::read(deserializer)? {
            1.0 => Ok(Self),
            other => Err(D::Error::custom(format_args!(
                "the file is in format version {other}, and this Fulcrum reads version 1"
            ))),
        }
    }
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(1)
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

keys! {
    /// Settings of the whole world.
    pub struct WorldSettings {
        /// Acceleration, in units/s². The default is 10 m/s² downward.
        gravity: Option<[f32; 2]> [Acceleration in World] = None => auto,
        /// Steps a second.
        rate: f32 [Frequency] = 60.0,
        /// Solver substeps in each step.
        substeps: u32 = 4,
        /// Whether bodies at rest may fall asleep.
        sleep: bool = true,
        /// How many of the file's units of length make a meter.
        units_per_meter: f32 [Plain] = 1.0,
        /// The least approach speed that is reported as a hit, in units/s. The default is 1 m/s.
        hit_speed: Option<f32> [Speed] = None => auto,
        /// Picks the random numbers that scripts draw.
        seed: u64 = 0,
        /// The color behind everything in pictures.
        background: Option<Color> as Given = None => auto,
        /// What the debug overlay shows at the start.
        debug: DebugFlags as Overlay = DebugFlags::NONE,
        /// Names for up to 64 collision layers. The first is that of every collider that names none.
        layers: Vec<String> = Vec::new(),
        /// The paths of the scenes that scripts can load from this one.
        scenes: Vec<String> = Vec::new(),
        /// How it is shown as a game.
        window: Window = Window::default(),
        /// Values of your own, which scripts can read.
        properties: Properties = Properties::new(),
    }

    /// One thing in the scene, made of optional components.
    pub struct EntityDef {
        /// What references use; unique in the scene.
        id: Option<String> = None,
        /// A label, which defaults to the id.
        name: Option<String> = None => auto,
        /// The path of a scene file that it is an instance of. Any other key here replaces the prefab's.
        prefab: Option<String> = None,
        /// Changes to single keys of the prefab, at any depth.
        overrides: Overrides = Overrides::default(),
        /// The prefab that it has been filled in from. The editor saves only what differs from that.
        instance_of: Option<String> = None,
        /// Words by which scripts find it.
        tags: Vec<String> = Vec::new(),
        /// A disabled entity does not move, collide or show.
        enabled: bool = true,
        /// Where the entity is.
        transform: Transform = Transform::default(),
        /// Makes its frame the one that bodies are simulated in.
        physics_root: Option<PhysicsRoot> = None,
        /// How it moves. Colliders without a body are static.
        body: Option<Body> = None,
        /// Makes it walk.
        character: Option<Character> = None,
        /// Its solid shapes and sensors.
        colliders: Vec<Collider> = Vec::new(),
        /// Its joints to other entities and to the world.
        joints: Vec<Joint> = Vec::new(),
        /// A blast that it sets off.
        explosion: Option<Explosion> = None,
        /// The color in which its colliders are drawn.
        color: Option<Color> as Given = None => auto,
        /// What is drawn in place of its colliders.
        sprite: Option<Sprite> = None,
        /// Words that are drawn in its frame.
        text: Option<Text> = None,
        /// Makes pictures look through this entity.
        camera: Option<Camera> = None,
        /// For an entity below the camera: the point of the picture that it stays with, whatever the window's shape.
        /// [0, 0] is the bottom left, and [1, 1] the top right.
        screen_anchor: Option<[f32; 2]> [Plain] = None,
        /// What it can play.
        sounds: Vec<Sound> = Vec::new(),
        /// Its behavior.
        script: Option<Script> = None,
        /// Values of your own, which scripts can read.
        properties: Properties = Properties::new(),
        /// How the editor treats it.
        editor: EditorFlags = EditorFlags::default(),
        /// Entities whose transforms are relative to this one.
        children: Vec<EntityDef> = Vec::new(),
    }

    /// Where an entity is. Its contents are scaled, then turned, then moved.
    pub struct Transform {
        /// The position of the entity's origin.
        position: [f32; 2] [Length in Parent] = [0.0; 2],
        /// Degrees, counter-clockwise.
        angle: f32 [Angle] = 0.0,
        /// Scale along the entity's own axes. A negative value mirrors.
        scale: [f32; 2] [Plain] = [1.0; 2],
    }

    /// Marks the entity in whose frame bodies are simulated. Moving it moves the picture, and not
    /// the physics.
    pub struct PhysicsRoot {
        /// How many units of length inside it make a meter. The default is the world's `units_per_meter`.
        pixels_per_meter: Option<f32> [Plain] = None => auto,
    }
}

impl EntityDef {
    /// Calls `action` for it and for all below it, each before its children.
    #[doc(hidden)]
    pub fn visit(&mut self, action: &mut impl FnMut(&mut Self)) {
        let mut open = vec![self];
        while let Some(entity) = open.pop() {
            action(entity);
            open.extend(entity.children.iter_mut().rev());
        }
    }

    /// Sets the position of its transform.
    #[must_use]
    pub fn at(mut self, position: impl IntoValue<[f32; 2]>) -> Self {
        self.transform.position = position.into_value();
        self
    }
}

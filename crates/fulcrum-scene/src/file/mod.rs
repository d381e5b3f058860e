//! The scene file as plain data: one type per component and one field per key,
//! in the file's units. Angles are degrees. A default that depends on
//! `units_per_meter` is `None`. Nothing here is checked beyond its type;
//! [`Simulation::new`](crate::Simulation::new) does that.

mod body;
mod collider;
mod explosion;
mod joint;
mod look;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

pub use body::{Body, BodyKind, Launch, Pivot, TailDrag};
pub use collider::{
    BoxGeometry, CapsuleGeometry, CircleGeometry, Collider, Filter, Geometry, PolygonGeometry, PolygonPart,
    PolylineGeometry, SegmentGeometry, Sticky,
};
pub use explosion::Explosion;
pub use joint::{Joint, RevoluteJoint, RevoluteMotor, Spring, WeldJoint};
pub use look::{Camera, Color, Sprite, SpriteShape};

use crate::{Diagnostic, Source};

/// Everything that a scene file says.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SceneFile {
    fulcrum: Version,
    /// Settings of the whole world.
    #[serde(default)]
    pub world: WorldSettings,
    /// The entities, in file order.
    #[serde(default)]
    pub entities: Vec<EntityDef>,
}

impl SceneFile {
    /// Reads a scene from YAML or JSON.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        source.parse()
    }
}

/// The format's version, of which there is one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Version;

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match f64::deserialize(deserializer)? {
            1.0 => Ok(Self),
            other => Err(D::Error::custom(format_args!(
                "the file is in format version {other}, and this Fulcrum reads version 1"
            ))),
        }
    }
}

/// Settings of the whole world.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WorldSettings {
    /// Acceleration, in units/s². The default is 10 m/s² downward.
    pub gravity: Option<[f32; 2]>,
    /// Steps a second.
    pub rate: f32,
    /// Solver substeps in each step.
    pub substeps: u32,
    /// Whether bodies at rest may fall asleep.
    pub sleep: bool,
    /// How many of the file's units of length make a meter.
    pub units_per_meter: f32,
    /// The color behind everything in pictures.
    #[serde(deserialize_with = "look::given")]
    pub background: Option<Color>,
}

impl Default for WorldSettings {
    fn default() -> Self {
        Self { gravity: None, rate: 60.0, substeps: 4, sleep: true, units_per_meter: 1.0, background: None }
    }
}

/// One thing in the scene, made of optional components.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EntityDef {
    /// What references use; unique in the scene.
    pub id: Option<String>,
    /// A label, which defaults to the id.
    pub name: Option<String>,
    /// A disabled entity does not move, collide or show.
    pub enabled: bool,
    /// Where the entity is.
    pub transform: Transform,
    /// How it moves. Colliders without a body are static.
    pub body: Option<Body>,
    /// Its solid shapes and sensors.
    pub colliders: Vec<Collider>,
    /// Its joints to other entities and to the world.
    pub joints: Vec<Joint>,
    /// A blast that it sets off.
    pub explosion: Option<Explosion>,
    /// The color in which its colliders are drawn.
    #[serde(deserialize_with = "look::given")]
    pub color: Option<Color>,
    /// What is drawn in place of its colliders.
    pub sprite: Option<Sprite>,
    /// Makes pictures look through this entity.
    pub camera: Option<Camera>,
    /// Nested entities. A simulation refuses a scene that has any.
    pub children: Vec<EntityDef>,
}

impl Default for EntityDef {
    fn default() -> Self {
        Self {
            id: None,
            name: None,
            enabled: true,
            transform: Transform::default(),
            body: None,
            colliders: Vec::new(),
            joints: Vec::new(),
            explosion: None,
            color: None,
            sprite: None,
            camera: None,
            children: Vec::new(),
        }
    }
}

/// Where an entity is. Its contents are scaled, then turned, then moved.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Transform {
    /// The position of the entity's origin.
    pub position: [f32; 2],
    /// Degrees, counter-clockwise.
    pub angle: f32,
    /// Scale along the entity's own axes. A negative value mirrors.
    pub scale: [f32; 2],
}

impl Default for Transform {
    fn default() -> Self {
        Self { position: [0.0; 2], angle: 0.0, scale: [1.0; 2] }
    }
}

/// Reads one of a few words, in any letter case, with or without `_` and `-`.
fn keyword<'de, D: Deserializer<'de>, T: Copy>(
    deserializer: D,
    words: &'static [&'static str],
    values: &[T],
) -> Result<T, D::Error> {
    let word = String::deserialize(deserializer)?;
    let plain = |word: &str| word.trim().to_lowercase().replace(['_', '-'], "");
    match words.iter().position(|known| plain(known) == plain(&word)) {
        Some(index) => Ok(values[index]),
        None => Err(D::Error::unknown_variant(&word, words)),
    }
}

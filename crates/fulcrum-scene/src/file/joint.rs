//! The `joints` component.

use std::fmt;

use schemars::SchemaGenerator;
use serde::de::{self, EnumAccess, MapAccess, VariantAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Properties;
use super::catalog::{self, Field, Kind};
use super::keys::{self, Keys, Listed, Table, WriteKeys, keys};
use super::schema::{Describe, Mapping};
use super::types::key_type;

keys! {
    /// A joint from the entity that lists it to another, or to the world. It measures this entity's
    /// motion against the other's. In a file, these keys and those of its kind share one mapping.
    pub struct Joint + /** Its kind, with the settings that only that kind has. */ kind: JointKind {
        /// What gears and scripts call it; unique among the scene's joints.
        id: Option<String> = None,
        /// A label.
        name: Option<String> = None,
        /// The other entity's id. Without it, the joint is to the world.
        to: Option<String> = None,
        /// Where it holds this entity, in this entity's frame.
        anchor: [f32; 2] [Length in Entity] = [0.0; 2],
        /// Where it holds the other, in the other's frame. The default is where `anchor` starts or,
        /// for a distance joint or a pulley, the other's origin.
        to_anchor: Option<[f32; 2]> [Length in Other] = None => auto,
        /// This entity's angle less the other's at which the joint's angle is zero, in degrees. The
        /// default is what it starts as.
        reference_angle: Option<f32> [Angle] = None => auto,
        /// Whether the two entities collide with each other.
        collide_connected: bool = false,
        /// A disabled joint holds nothing, and lets the two collide.
        enabled: bool = true,
        /// The force that breaks it, in kg·units/s².
        break_force: Option<f32> [Force] = None,
        /// The torque that breaks it, in kg·units²/s².
        break_torque: Option<f32> [Torque] = None,
        /// Values of your own, which scripts can read.
        properties: Properties = Properties::new(),
    }
}

impl Joint {
    /// A joint to the world, at the entity's origin.
    pub fn new(kind: JointKind) -> Self {
        Self { kind, ..Self::default() }
    }
}

macro_rules! kinds {
    ($(#[doc = $doc:literal] $key:literal => $variant:ident($type:ident),)*) => {
        /// The kind of a joint, with the settings that only it has.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum JointKind {
            $(#[doc = $doc] $variant($type),)*
        }

        impl JointKind {
            const KEYS: &[&str] = &[$($key),*];

            /// The key that files give it under.
            pub fn key(&self) -> &'static str {
                match self { $(Self::$variant(_) => $key,)* }
            }

            /// Adds the keys of its kind to a schema, and returns what the kind is.
            pub(super) fn describe(&self, mapping: &mut Mapping, generator: &mut SchemaGenerator) -> &'static str {
                match self {
                    $(Self::$variant(_) => {
                        $type::describe(mapping, generator);
                        $doc
                    })*
                }
            }

            /// One of every kind, with default settings.
            pub fn all() -> impl Iterator<Item = Self> {
                [$(Self::$variant($type::default())),*].into_iter()
            }
        }

        key_type!(Joint, |table| {
            let variant = |key, description, own| {
                let fields = Joint::fields(key).into_iter().chain(own).collect();
                Field::variant(key, table, description, Kind::Table(catalog::Table::of(fields)))
            };
            let variants = vec![$(variant($key, $doc, $type::fields($key))),*];
            Kind::Table(catalog::Table { variants, fields: Vec::new() })
        });

        impl Keys for Mixed<Joint> {
            fn names(&self) -> Vec<&'static str> {
                [self.0.names(), match &self.0.kind { $(JointKind::$variant(kind) => kind.names(),)* }].concat()
            }

            fn find(&self, name: &str) -> Option<&'static str> {
                self.0.find(name).or_else(|| match &self.0.kind { $(JointKind::$variant(kind) => kind.find(name),)* })
            }

            fn read<'de, A: MapAccess<'de>>(&mut self, name: &str, map: &mut A) -> Result<(), A::Error> {
                if self.0.find(name).is_some() {
                    return self.0.read(name, map);
                }
                match &mut self.0.kind { $(JointKind::$variant(kind) => kind.read(name, map),)* }
            }

            fn finish<E: de::Error>(&self, given: &[&str]) -> Result<(), E> {
                match &self.0.kind { $(JointKind::$variant(kind) => kind.finish(given),)* }
            }
        }

        impl WriteKeys for Mixed<&Joint> {
            fn write<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
                self.0.write(map)?;
                match &self.0.kind { $(JointKind::$variant(kind) => kind.write(map),)* }
            }
        }
    };
}

kinds! {
    /// A hinge.
    "revolute" => Revolute(RevoluteJoint),
    /// A slider, which does not turn.
    "prismatic" => Prismatic(SlidingJoint),
    /// A pin that slides in a slot and turns freely.
    "pin_slot" => PinSlot(SlidingJoint),
    /// This entity is a wheel on a suspension.
    "wheel" => Wheel(WheelJoint),
    /// A rod, a spring or a rope.
    "distance" => Distance(DistanceJoint),
    /// Holds two entities as one.
    "weld" => Weld(WeldJoint),
    /// Drives this entity to a pose, with limited strength.
    "motor" => Motor(MotorJoint),
    /// Resists all relative motion, with limited strength.
    "friction" => Friction(FrictionJoint),
    /// Pulls the anchor toward a point.
    "drag" => Drag(DragJoint),
    /// A rope over two fixed points.
    "pulley" => Pulley(PulleyJoint),
    /// Couples two other joints.
    "gear" => Gear(GearJoint),
    /// Holds nothing, and keeps two entities from colliding with or sensing each other.
    "ignore" => Ignore(IgnoreJoint),
}

impl Default for JointKind {
    /// A free hinge.
    fn default() -> Self {
        Self::Revolute(RevoluteJoint::default())
    }
}

/// A joint's own keys and its kind's, as one mapping.
struct Mixed<J>(J);

impl Serialize for Mixed<&Joint> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        keys::write(self, serializer)
    }
}

impl Serialize for Joint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([(self.kind.key(), Mixed(self))])
    }
}

impl<'de> Deserialize<'de> for Joint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum("Joint", JointKind::KEYS, JointVisitor)
    }
}

struct JointVisitor;

impl<'de> Visitor<'de> for JointVisitor {
    type Value = Joint;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a joint")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<Joint, A::Error> {
        let (KindWord(kind), settings) = data.variant()?;
        Ok(settings.newtype_variant_seed(Table(Mixed(Joint::new(kind))))?.0)
    }
}

/// The key that names a joint's kind.
struct KindWord(JointKind);

impl<'de> Deserialize<'de> for KindWord {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let index = keys::keyword(deserializer, JointKind::KEYS)?;
        Ok(Self(JointKind::all().nth(index).unwrap_or_default()))
    }
}

keys! {
    /// A hinge. Its angle is this entity's, less the other's, less the reference angle.
    pub struct RevoluteJoint {
        /// The least and the greatest angle, in degrees.
        limits: Option<[f32; 2]> [Angle] = None,
        /// Drives the angle.
        motor: Option<AngularMotor> = None,
        /// Pulls the angle toward `rest`.
        spring: Option<Spring> = None,
        /// The angle at which the spring rests, in degrees.
        rest: f32 [Angle] = 0.0,
    }

    /// Slides along an axis. Its travel is the distance from `to_anchor` to `anchor` along that axis.
    pub struct SlidingJoint {
        /// The direction of travel, in the other's frame.
        axis: [f32; 2] [Plain in Other] = [1.0, 0.0],
        /// The least and the greatest travel, in units.
        limits: Option<[f32; 2]> [Length] = None,
        /// Pushes along the axis.
        motor: Option<LinearMotor> = None,
        /// Pulls the travel toward `rest`.
        spring: Option<Spring> = None,
        /// The travel at which the spring rests, in units.
        rest: f32 [Length] = 0.0,
    }

    /// A wheel, which is the entity that lists it, on a suspension.
    pub struct WheelJoint {
        /// The direction of the suspension, in the other's frame.
        axis: [f32; 2] [Plain in Other] = [0.0, 1.0],
        /// The suspension's least and greatest travel, in units.
        limits: Option<[f32; 2]> [Length] = None,
        /// Turns the wheel.
        motor: Option<AngularMotor> = None,
        /// The suspension. With `null` the wheel slides freely.
        spring: Option<Spring> = Some(Spring::new(4.0, 0.7)),
        /// The travel at which the spring rests, in units.
        rest: f32 [Length] = 0.0,
    }

    /// Holds the anchors apart: a rod or, with limits, a motor or a spring, something that gives.
    pub struct DistanceJoint {
        /// The length of the rod, or of the spring at rest, in units. The default is what it starts as.
        length: Option<f32> [Length] = None => auto,
        /// The least and the greatest length, in units. A rope's least is zero.
        limits: Option<[f32; 2]> [Length] = None,
        /// Lengthens it, like a ram or a winch.
        motor: Option<LinearMotor> = None,
        /// Pulls it toward `length`.
        spring: Option<Spring> = None,
    }

    /// A weld, which is rigid unless it has springs.
    pub struct WeldJoint {
        /// Lets it bend.
        spring: Option<Spring> = None,
        /// Lets the anchors part.
        linear_spring: Option<Spring> = None,
    }

    /// Drives this entity to a pose relative to the other.
    pub struct MotorJoint {
        /// Where `anchor` should be, from `to_anchor` and in the other's frame.
        offset: [f32; 2] [Length in Other] = [0.0; 2],
        /// The angle to reach, in degrees.
        angle: f32 [Angle] = 0.0,
        /// The most force that it spends, in kg·units/s².
        max_force: f32 [Force],
        /// The most torque that it spends, in kg·units²/s².
        max_torque: f32 [Torque],
        /// The speed that it asks for per unit of error, in 1/s.
        response: f32 [Rate] = 18.0,
    }

    /// Resists all relative motion, like a floor seen from above.
    pub struct FrictionJoint {
        /// The most force that it resists with, in kg·units/s².
        max_force: f32 [Force] = 0.0,
        /// The most torque that it resists with, in kg·units²/s².
        max_torque: f32 [Torque] = 0.0,
    }

    /// Pulls `anchor` toward a point, as a pointer does.
    pub struct DragJoint {
        /// The point, in the world. The default is where `anchor` starts.
        target: Option<[f32; 2]> [Length in World] = None => auto,
        /// The most force that it spends, in kg·units/s². The default is 1,000 m/s² times the mass.
        max_force: Option<f32> [Force] = None => auto,
        /// With `null` it follows as closely as it can.
        spring: Option<Spring> = Some(Spring::new(5.0, 0.7)),
    }

    /// A rope from `anchor`, over `ground` and `to_ground`, to `to_anchor`. It can go slack.
    pub struct PulleyJoint {
        /// The point that this entity hangs from, in the world.
        ground: [f32; 2] [Length in World],
        /// The point that the other hangs from, in the world.
        to_ground: [f32; 2] [Length in World],
        /// How many times this entity's side of the rope counts, as in a block and tackle.
        ratio: f32 [Plain] = 1.0,
        /// The most that the other's side plus `ratio` times this side may be, in units. The default
        /// is what it starts as.
        length: Option<f32> [Length] = None => auto,
    }

    /// Keeps the first joint's angle or travel, plus `ratio` times the second's, constant. It acts on
    /// the entities of those joints, and so takes no `to` or anchors.
    pub struct GearJoint {
        /// The ids of two revolute or prismatic joints.
        joints: [String; 2],
        /// A positive one turns two wheels opposite ways, as meshed gears do. Angles count in radians
        /// here, so between a rack and its pinion it is the pinion's radius.
        ratio: f32 [Plain] = 1.0,
    }

    /// Holds nothing, and keeps this entity and `to` from colliding with or sensing each other.
    pub struct IgnoreJoint {}

    /// A motor that turns.
    pub struct AngularMotor {
        /// Degrees a second. Zero makes a brake.
        speed: f32 [Spin] = 0.0,
        /// The most torque that it spends, in kg·units²/s².
        max_torque: f32 [Torque],
    }

    /// A motor that pushes.
    pub struct LinearMotor {
        /// Units a second. Zero makes a brake.
        speed: f32 [Speed] = 0.0,
        /// The most force that it spends, in kg·units/s².
        max_force: f32 [Force],
    }

    /// A damped spring.
    pub struct Spring {
        /// Its natural frequency, in Hz.
        hertz: f32 [Frequency],
        /// Zero rings for ever; one settles fastest.
        damping_ratio: f32 [Plain] = 0.0,
    }
}

impl AngularMotor {
    /// A motor with a speed in degrees/s and a greatest torque.
    pub fn new(speed: f32, max_torque: f32) -> Self {
        Self { speed, max_torque }
    }
}

impl LinearMotor {
    /// A motor with a speed in units/s and a greatest force.
    pub fn new(speed: f32, max_force: f32) -> Self {
        Self { speed, max_force }
    }
}

impl Spring {
    /// A spring with a frequency in Hz and a damping ratio.
    pub fn new(hertz: f32, damping_ratio: f32) -> Self {
        Self { hertz, damping_ratio }
    }
}

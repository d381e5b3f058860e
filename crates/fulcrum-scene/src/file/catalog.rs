//! Every key of the scene file, with its type, unit and frame, for tools that build forms.

use std::ops::RangeInclusive;

use serde::Serialize;

pub use super::data::{Map, Value};
use super::keys::Listed;
use super::{EntityDef, WorldSettings};

/// What a number measures. Lengths are in the scene's units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Unit {
    /// A ratio, a count or a direction.
    #[serde(rename = "1")]
    Plain,
    /// A length or a position.
    #[serde(rename = "units")]
    Length,
    /// A speed or a velocity.
    #[serde(rename = "units/s")]
    Speed,
    /// An acceleration.
    #[serde(rename = "units/s²")]
    Acceleration,
    /// A force.
    #[serde(rename = "kg·units/s²")]
    Force,
    /// A torque.
    #[serde(rename = "kg·units²/s²")]
    Torque,
    /// A linear impulse.
    #[serde(rename = "kg·units/s")]
    Impulse,
    /// A mass.
    #[serde(rename = "kg")]
    Mass,
    /// A moment of inertia.
    #[serde(rename = "kg·units²")]
    Inertia,
    /// A mass per area.
    #[serde(rename = "kg/unit²")]
    Density,
    /// An angle.
    #[serde(rename = "degrees")]
    Angle,
    /// An angular velocity.
    #[serde(rename = "degrees/s")]
    Spin,
    /// A time.
    #[serde(rename = "s")]
    Time,
    /// A rate of decay.
    #[serde(rename = "1/s")]
    Rate,
    /// Cycles or steps in a second.
    #[serde(rename = "Hz")]
    Frequency,
    /// A length in an image.
    #[serde(rename = "pixels")]
    Pixels,
}

/// What a point or a direction is measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Frame {
    /// The frame in which bodies are simulated.
    World,
    /// That of the entity's parent.
    Parent,
    /// The entity's own.
    Entity,
    /// That of the entity at a joint's other end.
    Other,
    /// A collider's own, which its `offset` and `angle` place.
    Shape,
}

/// One key.
#[derive(Debug)]
pub struct Field {
    /// As files spell it.
    pub key: &'static str,
    /// The key of the table or the list that it is in.
    pub table: &'static str,
    /// A sentence or two for people.
    pub description: &'static str,
    /// The type of its value.
    pub kind: Kind,
    /// The unit of its numbers.
    pub unit: Unit,
    /// The frame of its points or directions.
    pub frame: Option<Frame>,
    /// What it is when left out, as JSON, unless that is null.
    pub default: Option<String>,
    /// Whether it must be given.
    pub is_required: bool,
    /// Whether it may be given as null.
    pub may_be_null: bool,
    /// Whether, left out, it follows from other values rather than being off.
    pub is_automatic: bool,
}

impl Field {
    /// A key that stands for one of a table's variants.
    pub(super) fn variant(key: &'static str, table: &'static str, description: &'static str, kind: Kind) -> Self {
        let (unit, frame, default) = (Unit::Plain, None, None);
        Self {
            key,
            table,
            description: description.trim(),
            kind,
            unit,
            frame,
            default,
            is_required: false,
            may_be_null: false,
            is_automatic: false,
        }
    }
}

/// The type of a value.
#[derive(Debug)]
pub enum Kind {
    /// True or false.
    Flag,
    /// Any number.
    Number,
    /// A whole number in this range.
    Integer(RangeInclusive<i128>),
    /// Any text.
    Text,
    /// A color.
    Color,
    /// One of these.
    Word(&'static [&'static str]),
    /// Any of these.
    Words(&'static [&'static str]),
    /// A list of exactly so many.
    Tuple(Box<Kind>, usize),
    /// A list of any length.
    List(Box<Kind>),
    /// Known keys with values.
    Table(Table),
    /// Any names with any values.
    Free,
}

/// The keys of a mapping.
#[derive(Debug, Default)]
pub struct Table {
    /// Exactly one of these keys is given, unless there are none.
    pub variants: Vec<Field>,
    /// The other keys, in the order in which they are written.
    pub fields: Vec<Field>,
}

impl Table {
    pub(super) fn of(fields: Vec<Field>) -> Self {
        Self { variants: Vec::new(), fields }
    }

    /// The keys of an entity, but for `children`, which would make this endless.
    pub fn entity() -> Self {
        Self::of(EntityDef::fields("entity"))
    }

    /// The keys of an entity, with the value that each has in `entity`, or else its default.
    pub fn values_of(entity: &EntityDef) -> Value {
        static TABLE: std::sync::LazyLock<Table> = std::sync::LazyLock::new(Table::entity);
        let mut value = Value::of(entity);
        value.fill(&TABLE);
        value
    }

    /// The keys of `world`.
    pub fn world() -> Self {
        Self::of(WorldSettings::fields("world"))
    }
}

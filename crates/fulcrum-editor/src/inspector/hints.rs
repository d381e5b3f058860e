//! What the scene file's catalog does not say about a key: how it is shown, a good first value, and how prominent it is.
//!
//! A pattern here is a key, or `table.key` for that key of one table only. A key that is in none
//! of these lists still gets a working widget.

use std::sync::LazyLock;

use fulcrum_scene::JointKind;
use fulcrum_scene::catalog::{Field, Kind, Table, Unit, Value};

pub struct Tables {
    pub entity: Table,
    pub world: Table,
}

/// What forms are made from. So a key that is added to the file appears in the inspector by itself.
pub static TABLES: LazyLock<Tables> = LazyLock::new(|| Tables { entity: Table::entity(), world: Table::world() });

/// How a number is shown and dragged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Display {
    /// In a scene that is in meters, and in any other.
    pub symbols: [&'static str; 2],
    /// The change for each point dragged, in a scene that is in meters.
    pub speed: f64,
    /// Whether values grow with the scene's units per meter.
    pub scales: bool,
}

const fn plain(symbol: &'static str, speed: f64) -> Display {
    Display { symbols: [symbol, symbol], speed, scales: false }
}

const fn scaled(symbols: [&'static str; 2], speed: f64) -> Display {
    Display { symbols, speed, scales: true }
}

pub const NO_UNIT: Display = plain("", 0.01);

/// In a table that has any of these, the other keys are under "More".
const PROMINENT: &str = "body.type body.fixed_rotation body.velocity body.spin \
    colliders.offset colliders.angle colliders.density colliders.friction colliders.restitution \
    colliders.restitution_threshold colliders.sensor colliders.area colliders.breakable colliders.filter \
    sprite.image sprite.shape sprite.size sprite.color sprite.order sounds.file sounds.volume sounds.loop \
    text.string text.size text.color text.align polygon.points polygon.holes polygon.rounding";
/// A joint's own keys are prominent, and these that all joints share are not.
const MINOR_IN_JOINTS: &str = "id name enabled reference_angle break_force break_torque properties";

/// What a key means when it is left out, in meters, where that does not depend on other keys.
const IMPLIED: [(&str, &str); 8] = [
    ("world.gravity", "[0, -10]"),
    ("hit_speed", "1"),
    ("dust", "0.02"),
    ("recovery", "20"),
    ("restitution_threshold", "0.5"),
    ("camera.height", "10"),
    ("text.size", "1"),
    ("background", "\"#161b26\""),
];

/// What a key starts as when it is switched on, in meters. The first match counts.
const FIRST_VALUES: [(&str, &str); 42] = [
    ("animations", r#"{"name": "idle", "cells": [0]}"#),
    ("screen_anchor", "[0, 1]"),
    ("area", r#"{"water": null}"#),
    ("water.density", "2"),
    ("wind.velocity", "[5, 0]"),
    ("area.gravity", "[0, 10]"),
    ("acceleration", "10"),
    ("at_distance", "2"),
    ("floor.friction", "0.8"),
    ("body", r#"{"type": "dynamic"}"#),
    ("text", r#"{"string": "Text"}"#),
    ("color", "\"#4fb99f\""),
    ("ellipse.size", "[2, 1]"),
    ("size", "[1, 1]"),
    ("explosion.radius", "3"),
    ("radius", "0.5"),
    ("polygon", r#"{"points": null}"#),
    ("segment.points", "[[-1, 0], [1, 0]]"),
    ("polyline.points", "[[-2, 1], [-1, 0], [1, 0], [2, 1]]"),
    ("points", "[[-0.5, -0.5], [0.5, -0.5], [0, 0.5]]"),
    ("holes", "[[-0.1, -0.1], [0.1, -0.1], [0, 0.1]]"),
    ("revolute.limits", "[-45, 45]"),
    ("distance.limits", "[0, 2]"),
    ("limits", "[-1, 1]"),
    ("one_way", "[0, 1]"),
    ("region", "[0, 0, 16, 16]"),
    ("hertz", "4"),
    ("rate", "45"),
    ("impulse", "10"),
    ("launch.speed", "10"),
    ("max_speed", "10"),
    ("launch.target", "[10, 0]"),
    ("tail", "[-0.5, 0]"),
    ("max_force", "100"),
    ("max_torque", "100"),
    ("break_force", "1000"),
    ("break_torque", "1000"),
    ("ground", "[-1, 3]"),
    ("to_ground", "[1, 3]"),
    ("tags", r#""tag""#),
    ("layers", r#""layer""#),
    ("cells", "0"),
];

/// What the inspector knows of a key.
pub trait Hints {
    fn field(&self) -> &Field;

    fn is(&self, pattern: &str) -> bool {
        pattern
            .split_once('.')
            .map_or(pattern == self.field().key, |(table, key)| table == self.field().table && key == self.field().key)
    }

    fn is_any(&self, patterns: &str) -> bool {
        patterns.split_whitespace().any(|pattern| self.is(pattern))
    }

    /// The key as words, with a capital.
    fn label(&self) -> String {
        capitalized(self.field().key)
    }

    fn display(&self) -> Display {
        match self.field().unit {
            Unit::Plain | Unit::Pixels => NO_UNIT,
            Unit::Length => scaled(["m", "u"], 0.02),
            Unit::Speed => scaled(["m/s", "u/s"], 0.05),
            Unit::Acceleration => scaled(["m/s²", "u/s²"], 0.05),
            Unit::Force => scaled(["N", "kg·u/s²"], 1.0),
            Unit::Torque => scaled(["N·m", "kg·u²/s²"], 1.0),
            Unit::Impulse => scaled(["N·s", "kg·u/s"], 0.1),
            Unit::Mass => plain("kg", 0.05),
            Unit::Inertia => scaled(["kg·m²", "kg·u²"], 0.02),
            Unit::Density => Display { symbols: ["kg/m²", "kg/u²"], speed: 0.02, scales: false },
            Unit::Angle => plain("°", 0.5),
            Unit::Spin => plain("°/s", 1.0),
            Unit::Time => plain("s", 0.02),
            Unit::Rate => plain("/s", 0.02),
            Unit::Frequency => plain("Hz", if self.is("world.rate") { 0.5 } else { 0.05 }),
        }
    }

    fn is_prominent(&self) -> bool {
        let prefix = |pattern: &str| pattern.split_once('.').is_some_and(|(table, _)| table == self.field().table);
        match PROMINENT.split_whitespace().any(prefix) {
            true => self.is_any(PROMINENT),
            false => !(self.is_any(MINOR_IN_JOINTS) && JointKind::all().any(|kind| kind.key() == self.field().table)),
        }
    }

    fn default_value(&self) -> Option<Value> {
        serde_json::from_str(self.field().default.as_ref()?).ok()
    }

    /// What to show while the key is left out. `meter` is the scene's units per meter.
    fn unset_value(&self, meter: f64) -> Option<Value> {
        self.default_value().or_else(|| self.look_up(&IMPLIED, meter))
    }

    /// A valid value to start from.
    fn first_value(&self, meter: f64) -> Value {
        let listed = self.look_up(&FIRST_VALUES, meter).filter(|value| accepts(&self.field().kind, value));
        self.unset_value(meter)
            .filter(|value| *value != Value::Null)
            .unwrap_or_else(|| self.start(&self.field().kind, listed, meter))
    }

    /// A new item for this key's list, whose items are of `kind`.
    fn first_item(&self, kind: &Kind, meter: f64) -> Value {
        self.start(kind, self.look_up(&FIRST_VALUES, meter).filter(|value| accepts(kind, value)), meter)
    }

    fn start(&self, kind: &Kind, listed: Option<Value>, meter: f64) -> Value {
        match (kind, listed) {
            // A null in a listed table stands for that key's own first value.
            (Kind::Table(table), listed) => {
                let value = |field: &Field| match listed.as_ref().and_then(|listed| listed.get(field.key)) {
                    Some(Value::Null) => Some(field.start(&field.kind, field.look_up(&FIRST_VALUES, meter), meter)),
                    Some(value) => Some(value.clone()),
                    None => field.is_required.then(|| field.first_value(meter)),
                };
                let fields = table.variants.iter().chain(&table.fields);
                Value::Map(fields.filter_map(|field| Some((field.key.into(), value(field)?))).collect())
            }
            (_, Some(listed)) => listed,
            (Kind::Number, None) => Value::Number(if self.display().scales { meter } else { 1.0 }),
            (Kind::Integer(range), None) => Value::Integer(1.clamp(*range.start(), *range.end())),
            (Kind::Tuple(item, count), None) if matches!(**item, Kind::Number) => {
                Value::List(vec![Value::Number(0.0); *count])
            }
            (Kind::Tuple(item, count), None) => Value::List(vec![self.start(item, None, meter); *count]),
            (Kind::Word(words), None) => Value::Text(words[0].into()),
            (Kind::Text, None) => Value::Text(String::new()),
            // The usual color key.
            (Kind::Color, None) => Value::Text("#ff00ff".into()),
            (Kind::Flag, None) => Value::Flag(true),
            (Kind::List(_) | Kind::Words(_), None) => Value::List(Vec::new()),
            (Kind::Free, None) => Value::Map(Default::default()),
        }
    }

    fn look_up(&self, table: &[(&str, &str)], meter: f64) -> Option<Value> {
        let (_, json) = table.iter().find(|(pattern, _)| self.is(pattern))?;
        let mut value: Value = serde_json::from_str(json).ok()?;
        if self.display().scales {
            value.scale(meter);
        }
        Some(value)
    }
}

impl Hints for Field {
    fn field(&self) -> &Field {
        self
    }
}

/// Whether a value has the right nesting of lists.
fn accepts(kind: &Kind, value: &Value) -> bool {
    match (kind, value) {
        (Kind::Tuple(item, _) | Kind::List(item), Value::List(items)) => items.iter().all(|one| accepts(item, one)),
        (Kind::Tuple(..) | Kind::List(_), _) | (_, Value::List(_)) => false,
        _ => true,
    }
}

pub fn capitalized(key: &str) -> String {
    let mut letters = key.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

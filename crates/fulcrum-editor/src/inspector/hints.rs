//! What the schema does not say about a key: its unit, a good first value, and how prominent it is.
//!
//! A pattern here is a key, or `table.key` for that key of one table only. A key that is in none
//! of these lists still gets a working widget.

use super::schema::{Field, Kind};
use super::value::Value;

/// How a number is shown and dragged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    /// In a scene that is in meters, and in any other.
    pub symbols: [&'static str; 2],
    /// The change for each point dragged, in a scene that is in meters.
    pub speed: f64,
    /// Whether values grow with the scene's units per meter.
    pub scales: bool,
}

const fn plain(symbol: &'static str, speed: f64) -> Unit {
    Unit { symbols: [symbol, symbol], speed, scales: false }
}

const fn scaled(symbols: [&'static str; 2], speed: f64) -> Unit {
    Unit { symbols, speed, scales: true }
}

pub const NO_UNIT: Unit = plain("", 0.01);
const LENGTH: Unit = scaled(["m", "u"], 0.02);
const SPEED: Unit = scaled(["m/s", "u/s"], 0.05);

/// The words by which descriptions give a unit. Of those that start alike, the longer comes first.
const PHRASES: [(&str, Unit); 17] = [
    ("kg·units²/s²", scaled(["N·m", "kg·u²/s²"], 1.0)),
    ("kg·units/s²", scaled(["N", "kg·u/s²"], 1.0)),
    ("kg·units/s", scaled(["N·s", "kg·u/s"], 0.1)),
    ("kg·units²", scaled(["kg·m²", "kg·u²"], 0.02)),
    ("kg/unit²", Unit { symbols: ["kg/m²", "kg/u²"], speed: 0.02, scales: false }),
    ("units/s²", scaled(["m/s²", "u/s²"], 0.05)),
    ("units/s", SPEED),
    ("units a second", SPEED),
    ("in units", LENGTH),
    ("degrees/s", plain("°/s", 1.0)),
    ("degrees a second", plain("°/s", 1.0)),
    ("degrees", plain("°", 0.5)),
    ("in 1/s", plain("/s", 0.02)),
    ("in hz", plain("Hz", 0.05)),
    ("steps a second", plain("Hz", 0.5)),
    ("in kg", plain("kg", 0.05)),
    ("seconds", plain("s", 0.02)),
];

/// Lengths whose descriptions do not say so.
const LENGTHS: &str = "position offset size radius length rounding points holes simplify to_anchor anchor \
    center_of_mass point local_point tail target ground to_ground height";
const NOT_LENGTHS: &str = "sprite.anchor";

/// In a table that has any of these, the other keys are under "More".
const PROMINENT: &str = "body.type body.fixed_rotation body.velocity body.spin \
    colliders.offset colliders.angle colliders.density colliders.friction colliders.restitution \
    colliders.restitution_threshold colliders.sensor \
    sprite.image sprite.shape sprite.size sprite.color sprite.order \
    text.string text.size text.color text.align polygon.points polygon.holes polygon.rounding";
/// A joint's own keys are prominent, and these that all joints share are not.
const MINOR_IN_JOINTS: &str = "id name reference_angle break_force break_torque properties";

/// What a key means when it is left out, in meters, where that does not depend on other keys.
const IMPLIED: [(&str, &str); 6] = [
    ("gravity", "[0, -10]"),
    ("hit_speed", "1"),
    ("restitution_threshold", "0.5"),
    ("camera.height", "10"),
    ("text.size", "1"),
    ("background", "\"#161b26\""),
];

/// What a key starts as when it is switched on, in meters. The first match counts.
const FIRST_VALUES: [(&str, &str); 32] = [
    ("body", r#"{"type": "dynamic"}"#),
    ("text", r#"{"string": "Text"}"#),
    ("color", "\"#4fb99f\""),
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
    ("launch.target", "[10, 0]"),
    ("tail", "[-0.5, 0]"),
    ("max_force", "100"),
    ("max_torque", "100"),
    ("break_force", "1000"),
    ("break_torque", "1000"),
    ("ground", "[-1, 3]"),
    ("to_ground", "[1, 3]"),
    ("step_height", "0.3"),
    ("slope_limit", "50"),
    ("snap_distance", "0.3"),
    ("skin", "0.01"),
];

impl Field {
    pub fn is(&self, pattern: &str) -> bool {
        pattern.split_once('.').map_or(pattern == self.key, |(table, key)| table == self.table && key == self.key)
    }

    pub fn is_any(&self, patterns: &str) -> bool {
        patterns.split_whitespace().any(|pattern| self.is(pattern))
    }

    /// The key as words, with a capital.
    pub fn label(&self) -> String {
        capitalized(&self.key)
    }

    pub fn unit(&self) -> Unit {
        let first_sentence = self.description.split(". ").next().unwrap_or("").to_lowercase();
        match PHRASES.iter().find(|(phrase, _)| first_sentence.contains(phrase)) {
            Some(&(_, unit)) => unit,
            None if self.is_any(LENGTHS) && !self.is_any(NOT_LENGTHS) => LENGTH,
            None => NO_UNIT,
        }
    }

    pub fn is_prominent(&self) -> bool {
        let prefix = |pattern: &str| pattern.split_once('.').is_some_and(|(table, _)| table == self.table);
        match PROMINENT.split_whitespace().any(prefix) {
            true => self.is_any(PROMINENT),
            false => !(self.is_of_joint && self.is_any(MINOR_IN_JOINTS)),
        }
    }

    /// What to show while the key is left out. `meter` is the scene's units per meter.
    pub fn unset_value(&self, meter: f64) -> Option<Value> {
        self.default.clone().or_else(|| self.look_up(&IMPLIED, meter))
    }

    /// A valid value to start from.
    pub fn first_value(&self, meter: f64) -> Value {
        let listed = self.look_up(&FIRST_VALUES, meter).filter(|value| self.kind.accepts(value));
        self.unset_value(meter)
            .filter(|value| *value != Value::Null)
            .unwrap_or_else(|| self.start(&self.kind, listed, meter))
    }

    /// A new item for this key's list, whose items are of `kind`.
    pub fn first_item(&self, kind: &Kind, meter: f64) -> Value {
        self.start(kind, self.look_up(&FIRST_VALUES, meter).filter(|value| kind.accepts(value)), meter)
    }

    fn start(&self, kind: &Kind, listed: Option<Value>, meter: f64) -> Value {
        match (kind, listed) {
            // A null in a listed table stands for that key's own first value.
            (Kind::Table(table), listed) => {
                let value = |field: &Field| match listed.as_ref().and_then(|listed| listed.get(&field.key)) {
                    Some(Value::Null) => Some(field.start(&field.kind, field.look_up(&FIRST_VALUES, meter), meter)),
                    Some(value) => Some(value.clone()),
                    None => field.is_required.then(|| field.first_value(meter)),
                };
                let fields = table.variants.iter().chain(&table.fields);
                Value::Map(fields.filter_map(|field| Some((field.key.clone(), value(field)?))).collect())
            }
            (_, Some(listed)) => listed,
            (Kind::Number, None) => Value::Number(if self.unit().scales { meter } else { 1.0 }),
            (Kind::Integer(range), None) => Value::Integer(1.clamp(*range.start(), *range.end())),
            (Kind::Tuple(item, count), None) if matches!(**item, Kind::Number) => {
                Value::List(vec![Value::Number(0.0); *count])
            }
            (Kind::Tuple(item, count), None) => Value::List(vec![self.start(item, None, meter); *count]),
            (Kind::Word(words), None) => Value::Text(words[0].clone()),
            (Kind::Text | Kind::Color, None) => Value::Text(String::new()),
            (Kind::Flag, None) => Value::Flag(true),
            (Kind::List(_) | Kind::Words(_), None) => Value::List(Vec::new()),
            (Kind::Free, None) => Value::Map(Default::default()),
        }
    }

    fn look_up(&self, table: &[(&str, &str)], meter: f64) -> Option<Value> {
        let (_, json) = table.iter().find(|(pattern, _)| self.is(pattern))?;
        let mut value: Value = serde_json::from_str(json).ok()?;
        if self.unit().scales {
            value.scale(meter);
        }
        Some(value)
    }
}

pub fn capitalized(key: &str) -> String {
    let mut letters = key.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

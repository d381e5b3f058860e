//! Numbers as people type them: with sums, units and decimal commas.

use std::f64::consts::PI;

use fulcrum_scene::catalog::Unit;

/// The units that a value can be typed in, each with its size in the scene's own. `meter` is the scene's units per meter.
fn units(unit: Unit, meter: f64) -> Vec<(&'static str, f64)> {
    let radian = 180.0 / PI;
    match unit {
        Unit::Plain => vec![("%", 0.01)],
        Unit::Pixels => vec![("px", 1.0)],
        Unit::Length => {
            vec![("m", meter), ("cm", 0.01 * meter), ("mm", 0.001 * meter), ("km", 1e3 * meter), ("u", 1.0)]
        }
        Unit::Speed => vec![("m/s", meter), ("cm/s", 0.01 * meter), ("km/h", meter / 3.6), ("u/s", 1.0)],
        Unit::Acceleration => vec![("m/s²", meter), ("m/s^2", meter), ("u/s²", 1.0)],
        Unit::Force => vec![("N", meter), ("kN", 1e3 * meter), ("kg·u/s²", 1.0)],
        Unit::Torque => vec![("N·m", meter * meter), ("Nm", meter * meter), ("kg·u²/s²", 1.0)],
        Unit::Impulse => vec![("N·s", meter), ("Ns", meter), ("kg·u/s", 1.0)],
        Unit::Mass => vec![("kg", 1.0), ("g", 0.001), ("t", 1e3)],
        Unit::Inertia => vec![("kg·m²", meter * meter), ("kg·u²", 1.0)],
        Unit::Density => vec![("kg/m²", meter.powi(-2)), ("kg/m^2", meter.powi(-2)), ("kg/u²", 1.0)],
        Unit::Angle => vec![("°", 1.0), ("deg", 1.0), ("rad", radian)],
        Unit::Spin => vec![("°/s", 1.0), ("deg/s", 1.0), ("rad/s", radian), ("rpm", 6.0)],
        Unit::Time => vec![("s", 1.0), ("ms", 0.001), ("min", 60.0)],
        Unit::Rate => vec![("/s", 1.0)],
        Unit::Frequency => vec![("Hz", 1.0)],
    }
}

/// What `text` comes to in the scene's units, or why it is no number.
pub fn evaluate(text: &str, unit: Unit, meter: f64) -> Result<f64, String> {
    let text = text.trim();
    if has_thousands(text) {
        return Err(format!("the comma in `{text}` could mean thousands or decimals; leave it out, or use a point"));
    }
    let plain = text.replace(',', ".").replace(['−', '–'], "-").replace('×', "*");
    let number = plain.parse::<f64>().or_else(|_| {
        let sum = fasteval2::ez_eval(&without_words(&plain, &units(unit, meter))?, &mut fasteval2::EmptyNamespace);
        // A field keeps its text only while the scene gives back the same number, so this takes the digits of an `f32`.
        sum.ok()
            .and_then(|sum| (sum as f32).to_string().parse().ok())
            .ok_or_else(|| format!("`{text}` is not a number or a sum"))
    })?;
    if (number as f32).is_finite() { Ok(number) } else { Err(format!("`{text}` is out of range")) }
}

/// Whether there is something like `1,000` in it. `0,125` can only be a decimal.
fn has_thousands(text: &str) -> bool {
    let mut numbers =
        text.split(|c: char| !c.is_ascii_digit() && !matches!(c, ',' | '.')).filter_map(|it| it.split_once(','));
    numbers.any(|(whole, rest)| {
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.chars().take_while(char::is_ascii_digit).count() == 3
    })
}

/// Turns each unit into a factor. No other word may pass: the evaluator would take `5k` for 5000.
fn without_words(mut rest: &str, units: &[(&str, f64)]) -> Result<String, String> {
    let mut sum = String::new();
    while let Some(first) = rest.chars().next() {
        let follows_number = sum.trim_end().ends_with(|c: char| c.is_ascii_digit() || matches!(c, '.' | ')'));
        let is_next =
            |name: &str| rest.strip_prefix(name).is_some_and(|after| !after.starts_with(char::is_alphanumeric));
        let word = &rest[..rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len())];
        let unit = units.iter().filter(|(name, _)| follows_number && is_next(name)).max_by_key(|(name, _)| name.len());
        let (length, part) = match unit {
            Some((name, size)) => (name.len(), format!("*({size})")),
            None if word == "pi" => (2, format!("({PI})")),
            None if word.is_empty() && first != '%' || follows_number && matches!(word, "e" | "E") => {
                (first.len_utf8(), first.into())
            }
            None => {
                let (word, names) =
                    (if word.is_empty() { "%" } else { word }, Vec::from_iter(units.iter().map(|unit| unit.0)));
                return Err(format!("`{word}` is not a unit of this value, which takes {}", names.join(", ")));
            }
        };
        sum += &part;
        rest = &rest[length..];
    }
    Ok(sum)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_and_units_come_to_their_values() {
        for (text, unit, meter, value) in [
            ("2*3", Unit::Length, 1.0, 6.0),
            ("50 cm", Unit::Length, 1.0, 0.5),
            ("50cm", Unit::Length, 32.0, 16.0),
            ("1m + 25 cm", Unit::Length, 1.0, 1.25),
            ("(1 − 4) / 2 m", Unit::Length, 1.0, -1.5),
            ("1e-2 km", Unit::Length, 1.0, 10.0),
            ("10 - 2 - 3", Unit::Plain, 1.0, 5.0),
            ("0,125", Unit::Plain, 1.0, 0.125),
            ("1,5", Unit::Plain, 1.0, 1.5),
            ("25%", Unit::Plain, 1.0, 0.25),
            ("pi/2 rad", Unit::Angle, 1.0, 90.0),
            ("45°", Unit::Angle, 1.0, 45.0),
            ("36 km/h", Unit::Speed, 1.0, 10.0),
            ("250 g", Unit::Mass, 1.0, 0.25),
            ("4 kg/m²", Unit::Density, 2.0, 1.0),
        ] {
            assert_eq!(evaluate(text, unit, meter), Ok(value), "{text}");
        }
    }

    #[test]
    fn all_else_is_refused_with_its_cause() {
        for (text, cause) in [
            ("5 kg", "`kg` is not a unit"),
            ("5k", "`k` is not a unit"),
            ("5 m/s", "`s` is not a unit"),
            ("50%", "`%` is not a unit"),
            ("1,000", "thousands or decimals"),
            ("2*", "not a number"),
            ("1 2", "not a number"),
            ("", "not a number"),
            ("1/0", "out of range"),
            ("1e39", "out of range"),
            ("nan", "out of range"),
        ] {
            let error = evaluate(text, Unit::Length, 1.0).unwrap_err();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}

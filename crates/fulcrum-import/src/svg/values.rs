//! The values of attributes and of CSS properties, in the form of SVG 1.1's attributes.

use std::collections::BTreeMap;
use std::str::FromStr;

use svgtypes::{Angle, Length, LengthUnit, Paint, Transform};

const LENGTHS: &str = "width height x y cx cy r rx ry x1 y1 x2 y2";
const PAINTS: &str = "fill stroke color stop-color";
/// Properties whose values are words or lengths, in any letter case.
const WORDS: &str = "display visibility overflow fill-rule opacity fill-opacity stroke-opacity stop-opacity stroke-width \
    font-size transform-origin transform-box";
const LINKS: &str = "clip-path mask filter marker marker-start marker-mid marker-end";
/// CSS applies these in this order, and `transform` after them.
const MOVES: &str = "translate rotate scale";

/// The two halves of a warning, which go around the names of the property and the element.
type Fault = [&'static str; 2];
const IGNORED: Fault = ["an invalid", "was ignored"];
const CUT_SHORT: Fault = ["an invalid", "was read only up to its fault"];
const UNREAD: Fault = ["the", "was ignored, as it has a unit or a function that is not read"];
const GRAY: Fault = ["the", "is in a form that is not read, and became gray"];

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

/// Whether a CSS property bears on the shapes of a drawing when an element of this kind has it.
pub(super) fn is_property(tag: &str, name: &str, value: &str) -> bool {
    let geometry = match tag {
        "circle" => "cx cy r",
        "ellipse" => "cx cy rx ry",
        "rect" => "x y width height rx ry",
        "path" => "d",
        // A share would be of the page around the drawing.
        "svg" if !value.contains(['%', 'v']) && value != "auto" => "width height",
        _ => "",
    };
    [geometry, PAINTS, WORDS, LINKS, MOVES, "transform"].into_iter().any(|names| is_among(name, names))
}

/// Where a CSS property is kept until [`compose`]. Some share their names with attributes that mean something else.
pub(super) fn key_of(name: String) -> String {
    if is_among(&name, MOVES) || name == "marker" { format!("css:{name}") } else { name }
}

/// A value as the SVG library reads it, unless it is to be passed over.
pub(super) fn read(name: &str, value: &str, is_css: bool) -> (Option<String>, Option<Fault>) {
    let lowercase = || value.to_ascii_lowercase();
    let or = |value: Option<String>, fault| (value.clone(), value.is_none().then_some(fault));
    let checked = |is_sound: bool| or(is_sound.then(|| value.into()), IGNORED);
    let up_to_fault = |text: &str, is_sound: bool| (Some(text.into()), (!is_sound).then_some(CUT_SHORT));
    let is_word = |words| words_match(value, words);
    match name {
        _ if value.is_empty() => (None, None),
        _ if is_word("inherit unset") && name != "id" => (Some("inherit".into()), None),
        _ if is_among(name, PAINTS) => paint(value),
        _ if is_among(name, WORDS) => or(Some(lowercase()).filter(|words| !words.contains('(')), UNREAD),
        _ if is_word("auto none") && name != "id" => {
            (Some(if name == "transform" { String::new() } else { lowercase() }), None)
        }
        _ if is_among(name, LENGTHS) => {
            let fault =
                if value.ends_with(|last: char| last.is_alphabetic() || last == ')') { UNREAD } else { IGNORED };
            or(Some(lowercase()).filter(|length| Length::from_str(length).is_ok()), fault)
        }
        "transform" if is_css => {
            css_transform(&lowercase()).map_or_else(|fault| or(None, fault), |it| (Some(it), None))
        }
        _ if is_css && is_among(name, MOVES) => {
            let function = format!("{name}({})", lowercase().split_whitespace().collect::<Vec<_>>().join(","));
            css_transform(&function).map_or_else(|fault| or(None, fault), |it| (Some(it), None))
        }
        "transform" => checked(Transform::from_str(value).is_ok()),
        "viewBox" => checked(svgtypes::ViewBox::from_str(value).is_ok()),
        "points" => up_to_fault(value, svgtypes::NumberListParser::from(value).all(|number| number.is_ok())),
        "d" => {
            let quoted = value.strip_prefix("path(").and_then(|rest| rest.strip_suffix(')')).filter(|_| is_css);
            let data = quoted.map_or(value, |quoted| quoted.trim().trim_matches(['"', '\'']));
            up_to_fault(data, svgtypes::PathParser::from(data).all(|segment| segment.is_ok()))
        }
        _ => (Some(value.into()), None),
    }
}

fn words_match(value: &str, words: &str) -> bool {
    words.split(' ').any(|word| word.eq_ignore_ascii_case(value))
}

fn paint(value: &str) -> (Option<String>, Option<Fault>) {
    // The id in a link keeps its letter case.
    let (link, rest) =
        match value.split_once(')').filter(|(start, _)| start.get(..4).is_some_and(|it| words_match(it, "url("))) {
            Some((start, rest)) => (format!("url({})", &start[4..]), rest),
            None => (String::new(), value),
        };
    let paint = [link, rest.to_ascii_lowercase().replace("currentcolor", "currentColor")].concat();
    match Paint::from_str(&paint) {
        Ok(_) => (Some(paint), None),
        // A browser would paint something, so the shape is kept.
        Err(_) if paint.contains('(') => (Some("gray".into()), Some(GRAY)),
        Err(_) => (None, Some(IGNORED)),
    }
}

/// A number that needs a unit, unless it is zero. `convert` gives it in pixels or degrees.
fn measure(text: &str, convert: impl FnOnce() -> Option<f64>) -> Result<f64, Fault> {
    match text.parse::<f64>() {
        Ok(0.0) => Ok(0.0),
        Ok(_) => Err(IGNORED),
        Err(_) => convert().ok_or(UNREAD),
    }
}

fn pixels(text: &str) -> Result<f64, Fault> {
    measure(text, || {
        let Length { number, unit } = Length::from_str(text).ok()?;
        let units = [LengthUnit::Px, LengthUnit::In, LengthUnit::Cm, LengthUnit::Mm, LengthUnit::Pt, LengthUnit::Pc];
        let per_inch = [96.0, 1.0, 2.54, 25.4, 72.0, 6.0][units.iter().position(|&known| known == unit)?];
        Some(number * 96.0 / per_inch)
    })
}

fn degrees(text: &str) -> Result<f64, Fault> {
    measure(text, || Some(Angle::from_str(text).ok()?.to_degrees()))
}

fn factor(text: &str) -> Result<f64, Fault> {
    let (digits, whole) = text.strip_suffix('%').map_or((text, 1.0), |digits| (digits, 100.0));
    Ok(digits.parse::<f64>().map_err(|_| UNREAD)? / whole)
}

/// A CSS list of transform functions as an attribute's. Depth is dropped, as it is with no perspective.
fn css_transform(list: &str) -> Result<String, Fault> {
    let function = |call: &str| {
        let (name, arguments) = call.split_once('(').ok_or(IGNORED)?;
        Ok(match (name.trim(), &arguments.split(',').map(str::trim).collect::<Vec<_>>()[..]) {
            ("translate" | "translatex", [x]) => format!("translate({})", pixels(x)?),
            ("translatey", [y]) => format!("translate(0 {})", pixels(y)?),
            ("translatez" | "scalez", [_]) => String::new(),
            ("translate" | "translate3d", [x, y] | [x, y, _]) => format!("translate({} {})", pixels(x)?, pixels(y)?),
            ("scale", [both]) => format!("scale({})", factor(both)?),
            ("scalex", [x]) => format!("scale({} 1)", factor(x)?),
            ("scaley", [y]) => format!("scale(1 {})", factor(y)?),
            ("scale" | "scale3d", [x, y] | [x, y, _]) => format!("scale({} {})", factor(x)?, factor(y)?),
            ("rotate" | "rotatez", [angle]) => format!("rotate({})", degrees(angle)?),
            ("skew" | "skewx", [x]) => format!("skewX({})", degrees(x)?),
            ("skewy", [y]) => format!("skewY({})", degrees(y)?),
            ("skew", [x, y]) => {
                let [x, y] = [degrees(x)?, degrees(y)?].map(|angle| libm::tan(angle.to_radians()));
                format!("matrix(1 {y} {x} 1 0 0)")
            }
            ("matrix", numbers @ [_, _, _, _, _, _]) => format!("matrix({})", numbers.join(" ")),
            _ => return Err(UNREAD),
        })
    };
    let plain = list.split_terminator(')').map(function).collect::<Result<Vec<_>, _>>()?.join(" ");
    Transform::from_str(&plain).map(|_| plain).map_err(|_| IGNORED)
}

/// Folds the properties that no attribute stands for into those that do. Returns a warning, if there is one.
pub(super) fn compose(all: &mut BTreeMap<String, String>) -> Option<&'static str> {
    if let Some(marker) = all.remove("css:marker") {
        all.extend(["start", "mid", "end"].map(|place| (format!("marker-{place}"), marker.clone())));
    }
    let keys = MOVES.split(' ').map(|name| key_of(name.into())).chain(["transform".into()]);
    let moves: Vec<String> = keys.filter_map(|key| all.remove(&key)).filter(|it| it.contains('(')).collect();
    if moves.is_empty() {
        return None;
    }
    all.insert("transform".into(), moves.join(" "));
    let has_own_box = all.get("transform-box").is_some_and(|name| name != "view-box");
    has_own_box.then_some("`transform-box` was ignored, so a shape is turned and scaled about a point of the page")
}

//! Numbers and vectors. Angles are degrees, and each result has the same bits on every machine.

use glam::DVec2;
use rhai::Dynamic;

use super::Call;
use super::args::{Args, Fault, Give, Result, give};

pub(super) const CALLS: &[Call] = &[
    ("sin(degrees)", |a| give(direction(a.number(0)?).y)),
    ("cos(degrees)", |a| give(direction(a.number(0)?).x)),
    ("tan(degrees)", |a| of(a, |degrees| libm::tan(degrees.to_radians()))),
    ("asin(x)", |a| of(a, |x| libm::asin(x).to_degrees())),
    ("acos(x)", |a| of(a, |x| libm::acos(x).to_degrees())),
    ("atan(x)", |a| of(a, |x| libm::atan(x).to_degrees())),
    ("atan(y, x)", |a| give(libm::atan2(a.number(0)?, a.number(1)?).to_degrees())),
    ("sqrt(x)", |a| of(a, f64::sqrt)),
    ("pow(x, y)", |a| give(libm::pow(a.number(0)?, a.number(1)?))),
    ("exp(x)", |a| of(a, libm::exp)),
    ("ln(x)", |a| of(a, libm::log)),
    ("PI()", |_| give(std::f64::consts::PI)),
    ("floor(x)", |a| of(a, libm::floor)),
    ("ceiling(x)", |a| of(a, libm::ceil)),
    ("round(x)", |a| of(a, libm::round)),
    ("to_float(x)", |a| give(a.number(0)?)),
    ("to_int(x)", to_int),
    ("parse_float(text)", |a| parse::<f64>(a, "a number", |number| number.is_finite())),
    ("parse_int(text)", |a| parse::<i64>(a, "a whole number", |_| true)),
    ("clamp(x, low, high)", clamp),
    ("lerp(from, to, share)", lerp),
    ("vec(x, y)", |a| give(DVec2::new(a.number(0)?, a.number(1)?))),
    ("vec(pair)", |a| give(a.vector(0)?)),
    ("direction(degrees)", |a| give(direction(a.number(0)?))),
    ("vector.x", |a| give(a.vector(0)?.x)),
    ("vector.y", |a| give(a.vector(0)?.y)),
    ("vector.x = x", |a| replace(a, a.vector(0)?.with_x(a.number(1)?))),
    ("vector.y = y", |a| replace(a, a.vector(0)?.with_y(a.number(1)?))),
    ("vector.length", |a| give(a.vector(0)?.length())),
    ("vector.angle", |a| give(a.vector(0).map(|v| libm::atan2(v.y, v.x).to_degrees())?)),
    ("vector.normalized()", |a| give(a.vector(0)?.normalize_or_zero())),
    ("vector.rotated(degrees)", |a| give(direction(a.number(1)?).rotate(a.vector(0)?))),
    ("vector.dot(other)", |a| give(a.vector(0)?.dot(a.vector(1)?))),
    ("vector.cross(other)", |a| give(a.vector(0)?.perp_dot(a.vector(1)?))),
    ("vector + other", |a| give(a.vector(0)? + a.vector(1)?)),
    ("vector - other", |a| give(a.vector(0)? - a.vector(1)?)),
    ("-vector", |a| give(-a.vector(0)?)),
    ("vector * factor", |a| give(a.vector(0)? * a.number(1)?)),
    ("factor * vector", |a| give(a.number(0)? * a.vector(1)?)),
    ("vector / divisor", |a| give(a.vector(0)? / a.number(1)?)),
];

fn of(args: &Args, function: fn(f64) -> f64) -> Result<Dynamic> {
    give(function(args.number(0)?))
}

/// Exact at multiples of a right angle, which are split off first.
fn direction(degrees: f64) -> DVec2 {
    let quarters = libm::round(degrees / 90.0);
    let (sin, cos) = libm::sincos((degrees - 90.0 * quarters).to_radians());
    // Adding zero turns -0 into 0.
    (0..(quarters as i64).rem_euclid(4)).fold(DVec2::new(cos, sin), |turned, _| turned.perp()) + 0.0
}

fn replace(args: &mut Args, vector: DVec2) -> Result<Dynamic> {
    *args.values[0] = Dynamic::from(vector);
    give(())
}

fn to_int(args: &mut Args) -> Result<Dynamic> {
    let cut = |value: &Dynamic| value.as_float().ok().filter(|x| x.abs() < i64::MAX as f64).map(|x| x as i64);
    give(args.read(0, "a number that fits 64 bits", |value| value.as_int().ok().or_else(|| cut(value)))?)
}

fn parse<T: std::str::FromStr + Give>(args: &Args, what: &str, is_sound: fn(&T) -> bool) -> Result<Dynamic> {
    let text = args.text(0)?;
    give(
        text.trim()
            .parse()
            .ok()
            .filter(is_sound)
            .ok_or_else(|| Fault(format!("`{:.40}` is not {what}", text.as_str())))?,
    )
}

/// Gives one of its arguments, so whole numbers stay whole.
fn clamp(args: &mut Args) -> Result<Dynamic> {
    let (x, low, high) = (args.number(0)?, args.number(1)?, args.number(2)?);
    if low > high {
        return Err("`low` is above `high`".into());
    }
    give(args.values[if x < low { 1 } else { 2 * usize::from(x > high) }].clone())
}

fn lerp(args: &mut Args) -> Result<Dynamic> {
    let share = args.number(2)?;
    match args.number(0) {
        Ok(from) => give(from + (args.number(1)? - from) * share),
        Err(_) => give(args.vector(0)? + (args.vector(1)? - args.vector(0)?) * share),
    }
}

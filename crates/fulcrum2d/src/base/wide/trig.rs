//! Trigonometry from additions and multiplications alone, so that every level agrees.

use std::f32::consts::{FRAC_1_PI, FRAC_PI_2, FRAC_PI_4, PI};

use super::{Mask, Real, Vector, pick};
use crate::base::math::TINY;

/// The nearest integer, for magnitudes under 2²²: the sum has no bits left for a fraction.
#[inline(always)]
fn nearest_integer<R: Real>(value: R) -> R {
    const SHIFT: f32 = 12_582_912.0;
    (value + SHIFT) - SHIFT
}

/// `(cos, sin)` of an angle, to a few units in the last place for angles up to hundreds of turns.
#[inline(always)]
pub(crate) fn sin_cos<R: Real>(angle: R) -> R::Vec {
    // π in two parts, the first short enough that its multiples are exact.
    const PI_HEAD: f32 = 3.140625;
    const PI_TAIL: f32 = (std::f64::consts::PI - PI_HEAD as f64) as f32;
    // Most angles are those of one step, for which taking off half turns would change no bit.
    let (mut x, mut sign) = (angle, angle.constant(1.0));
    if (!angle.abs().under(1.5)).any() {
        let half_turns = nearest_integer(angle * FRAC_1_PI);
        x = (angle - half_turns * PI_HEAD - half_turns * PI_TAIL).within(angle.constant(1.6));
        sign = pick((half_turns - nearest_integer(half_turns * 0.5) * 2.0).abs().over(0.5), -sign, sign);
    }

    // Taylor series, whose next terms are under 1e-7 at a quarter turn. They are summed in pairs, as Estrin did, so that
    // fewer operations wait for each other.
    let (s, x) = (x * x, x * sign);
    let q = s * s;
    let sin = (s * (1.0 / 120.0) - 1.0 / 6.0) + (s * (1.0 / 362_880.0) - 1.0 / 5040.0 + q * (-1.0 / 39_916_800.0)) * q;
    let high = (s * (1.0 / 40_320.0) - 1.0 / 720.0) + (s * (1.0 / 479_001_600.0) - 1.0 / 3_628_800.0) * q;
    let cos = (s * (1.0 / 24.0) - 0.5) + high * q;
    R::Vec::new(cos * (s * sign) + sign, sin * (s * x) + x)
}

/// The angle of a vector, in [-π, π], to about 1e-6.
#[inline(always)]
pub(crate) fn atan2<R: Real>(vector: R::Vec) -> R {
    let (x, y) = (vector.x().abs(), vector.y().abs());
    let (short, long) = (x.at_most(y), x.at_least(y));
    // Past 22.5°, measure from the diagonal, so that the series sees a slope of at most 0.42.
    let steep = short.above(long * 0.4142);
    let t = pick(steep, short - long, short) / pick(steep, short + long, long).floored(TINY);
    let s = t * t;
    let series = ((((s * (-1.0 / 11.0) + 1.0 / 9.0) * s - 1.0 / 7.0) * s + 0.2) * s - 1.0 / 3.0) * s * t + t;
    let angle = pick(steep, series + FRAC_PI_4, series);
    let angle = pick(y.above(x), -angle + FRAC_PI_2, angle);
    let angle = pick(vector.x().under(0.0), -angle + PI, angle);
    pick(vector.y().under(0.0), -angle, angle)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::math::{angle_of, rotation_of};

    #[test]
    fn series_agree_with_the_math_library() {
        for step in -20_000..20_000 {
            let angle = step as f32 * 0.0137;
            let exact = rotation_of(angle.into());
            assert!(sin_cos(angle).distance(exact) < 5e-7, "at {angle}");
            assert!((atan2::<f32>(exact * 3.0) - angle_of(exact)).abs() < 2e-6, "at {angle}");
        }
    }
}

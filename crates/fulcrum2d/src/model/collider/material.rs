//! Surfaces, and how two of them mix.

use crate::base::error::{LARGEST, Quantity, Result, bounded, non_negative, require};
use crate::base::setters::setters;
use crate::base::wide::Real;

/// How the friction or the restitution of two colliders makes that of their contact.
///
/// A collider that has a rule decides for one that has none. If both have, the one that is later in this list holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Mixing {
    /// The square root of their product. Friction mixes so by default.
    GeometricMean,
    /// Half their sum.
    Mean,
    /// The smaller.
    Min,
    /// Their product.
    Product,
    /// The larger. Restitution mixes so by default.
    Max,
}

impl Mixing {
    fn of(self, a: f32, b: f32) -> f32 {
        match self {
            Self::GeometricMean => (a * b).sqrt(),
            Self::Mean => 0.5 * (a + b),
            Self::Min => a.at_most(b),
            Self::Product => a * b,
            Self::Max => a.at_least(b),
        }
    }
}

/// How one segment of a polyline differs from its collider. See
/// [`ColliderDef::segment_materials`](crate::ColliderDef::segment_materials).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct SegmentMaterial {
    /// Its own coefficient of friction.
    pub friction: Option<f32>,
    /// Its own restitution.
    pub restitution: Option<f32>,
    /// Its own rolling resistance.
    pub rolling_resistance: Option<f32>,
    /// Its own conveyor speed, in units/s.
    pub conveyor_speed: Option<f32>,
}

impl SegmentMaterial {
    setters! {
        /// Gives it its own coefficient of friction.
        friction: f32,
        /// Gives it its own restitution.
        restitution: f32,
        /// Gives it its own rolling resistance.
        rolling_resistance: f32,
        /// Gives it its own conveyor speed, in units/s.
        conveyor_speed: f32,
    }

    pub(super) fn over(self, base: Material) -> Material {
        Material {
            friction: self.friction.unwrap_or(base.friction),
            restitution: self.restitution.unwrap_or(base.restitution),
            restitution_threshold: base.restitution_threshold,
            rolling_resistance: self.rolling_resistance.unwrap_or(base.rolling_resistance),
            conveyor_speed: self.conveyor_speed.unwrap_or(base.conveyor_speed),
        }
    }
}

/// The surface of a collider, or the mix of two.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Material {
    pub friction: f32,
    pub restitution: f32,
    pub restitution_threshold: f32,
    pub rolling_resistance: f32,
    pub conveyor_speed: f32,
}

impl Material {
    pub(super) fn check(self) -> Result<()> {
        for (what, value) in
            [(Quantity::Friction, self.friction), (Quantity::RollingResistance, self.rolling_resistance)]
        {
            non_negative(what, bounded(what, value)?)?;
        }
        require((0.0..=10.0).contains(&self.restitution), Quantity::Restitution, "from 0 to 10", self.restitution)?;
        non_negative(Quantity::RestitutionThreshold, self.restitution_threshold)?;
        bounded(Quantity::ConveyorSpeed, self.conveyor_speed).map(drop)
    }

    /// `rules` are those for friction and for restitution.
    #[inline]
    pub fn mixed(self, other: Self, rules: [Option<Mixing>; 2]) -> Self {
        Self {
            friction: rules[0].unwrap_or(Mixing::GeometricMean).of(self.friction, other.friction).capped(LARGEST),
            restitution: rules[1].unwrap_or(Mixing::Max).of(self.restitution, other.restitution).capped(10.0),
            restitution_threshold: self.restitution_threshold.at_most(other.restitution_threshold),
            rolling_resistance: self.rolling_resistance.at_least(other.rolling_resistance),
            conveyor_speed: self.conveyor_speed + other.conveyor_speed,
        }
    }

    /// The restitution of an impact at some approach speed.
    pub fn restitution_at(self, approach: f32) -> f32 {
        if approach > self.restitution_threshold { self.restitution } else { 0.0 }
    }
}

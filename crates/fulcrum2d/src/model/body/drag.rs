//! Tail drag, which turns an arrow into its flight.

use glam::Vec2;

use crate::base::error::Quantity;
use crate::base::error::{Result, bounded, bounded_vector, non_negative};

/// A force at a body's tail, against that point's velocity `u`, of size
/// `k · mass · |u|² · (1 − |heading · û|)`. The heading runs from the tail to the center of mass.
///
/// It is applied implicitly, so it is stable at any speed and never adds energy.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TailDrag {
    /// The tail, in the body's frame.
    pub tail: Vec2,
    /// `k`, per meter.
    pub coefficient: f32,
}

impl TailDrag {
    /// Drag at `tail`, in the body's frame, with a coefficient per meter; 0.5 suits an arrow.
    pub fn new(tail: impl Into<Vec2>, coefficient: f32) -> Self {
        Self { tail: tail.into(), coefficient }
    }

    pub(crate) fn check(self) -> Result<()> {
        bounded_vector(Quantity::Tail, self.tail)?;
        non_negative("drag coefficient", bounded("drag coefficient", self.coefficient)?).map(drop)
    }
}

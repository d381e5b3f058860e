//! A joint's rows, as they are shown to the solvers that take them one by one.

use crate::base::twist::Twist;

/// The share of its error that a rigid row corrects in a solve.
pub(crate) const CORRECTION: f32 = 0.4;

/// How a row's impulse depends on its speed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Response {
    /// It keeps the speed at zero, as far as its limits allow.
    Rigid,
    /// It pulls against the speed with this mass, and its `push` is the speed at which it would slacken.
    Spring(f32),
    /// It damps the row with this mass. A light body in a taut chain would otherwise swing sideways faster than
    /// substeps can follow: the geometric stiffness of Tournier and others.
    Brace(f32),
}

/// What one row of a constraint asks for.
pub(crate) struct JointRow<'a> {
    /// Each seat, and how its velocity adds to the row's speed.
    pub terms: &'a [(u32, Twist)],
    /// One over the speed that a unit impulse gives it.
    pub mass: f32,
    /// The rest of its speed, and what is added to that to correct its error.
    pub bias: f32,
    pub push: f32,
    pub response: Response,
    pub limits: Option<[f32; 2]>,
}

pub(crate) trait RowVisitor {
    /// Is shown a row and its impulse, which it may set. May return an impulse to count toward the joint's load.
    fn visit(&mut self, joint_row: &JointRow<'_>, impulse: &mut f32) -> Option<f32>;
}

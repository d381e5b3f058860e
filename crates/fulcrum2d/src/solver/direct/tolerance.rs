//! How closely each kind of structure is solved.

/// What may be left wrong for the next solve to mend.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tolerance {
    /// So many of Newton's steps are taken only to bring every row within `speed`, in m/s, or within `share` of its load.
    pub fine_steps: usize,
    pub speed: f64,
    pub share: f64,
    /// The slops that a contact may close or slide by in a stride.
    pub closing: f32,
    /// The slops by which a joint may be open before it shortens the stride.
    pub open: f32,
    /// The share of its load that a point keeps from one solve to the next. Unless a relax follows each, keeping it all
    /// would sum its overlap, and rock.
    pub keep: f64,
}

impl Tolerance {
    /// A pile must be right, or it would creep.
    pub const PILE: Self = Self { fine_steps: 3, speed: 0.01, share: 0.05, closing: 1.0, open: f32::MAX, keep: 1.0 };
    /// A machine changes its contacts all the time.
    pub const MACHINE: Self = Self { fine_steps: 1, speed: 0.2, share: 1.0, closing: 4.0, open: 0.6, keep: 0.8 };
    /// A belt's joints are springs that are meant to open, and it has clearance on its wheels.
    pub const BELT: Self = Self { fine_steps: 0, closing: 10.0, open: f32::MAX, ..Self::MACHINE };
}

impl Default for Tolerance {
    fn default() -> Self {
        Self::PILE
    }
}

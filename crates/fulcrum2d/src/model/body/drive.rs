//! What a static or kinematic body has been told to do.

use glam::Vec2;

use crate::base::twist::Twist;

/// Motion that goes on until it is changed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Steady {
    Free(Twist),
    Pivot { point: Vec2, rate: f32 },
}

/// Motion for the next step only, in place of the steady one.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Once {
    Turn { point: Vec2, angle: f32 },
    Reach { position: Vec2, angle: f32 },
}

#[derive(Clone, Debug)]
pub(crate) struct Drive {
    pub steady: Steady,
    pub once: Option<Once>,
    /// The body's angle, with enough digits to add up millions of steps.
    pub angle: f64,
    /// Where the body is in [`Bodies::driven`](super::Bodies::driven).
    pub place: Option<u32>,
}

impl Drive {
    pub fn free_velocity(&self) -> Vec2 {
        match self.steady {
            Steady::Free(velocity) => velocity.linear,
            Steady::Pivot { .. } => Vec2::ZERO,
        }
    }

    pub fn teleported(&mut self, angle: f32) {
        (self.angle, self.once) = (angle.into(), None);
    }

    pub fn shift(&mut self, origin: Vec2) {
        if let Steady::Pivot { point, .. } = &mut self.steady {
            *point -= origin;
        }
        if let Some(Once::Turn { point, .. } | Once::Reach { position: point, .. }) = &mut self.once {
            *point -= origin;
        }
    }
}

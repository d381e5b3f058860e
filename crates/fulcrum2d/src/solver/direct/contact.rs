//! A contact's rows, one by one, for the direct solve.

use super::{CORRECTION, Law, Response, Visitor};
use crate::math::Twist;
use crate::pair::SurfaceBlock;
use crate::solver::rows::Rows;
use crate::solver::{Context, Seats, bounce};
use crate::wide::Real;

impl Rows {
    /// Shows one contact's rows to a visitor, `elapsed` seconds into the step, and keeps the impulses that it sets.
    #[expect(clippy::too_many_arguments, reason = "they say which contact, and when")]
    pub(super) fn laws(
        &mut self,
        context: &Context<'_>,
        seats: Seats<'_>,
        anchored: bool,
        relax: bool,
        elapsed: f32,
        lane: usize,
        surface: &SurfaceBlock,
        visitor: Visitor<'_>,
    ) {
        let (own, conveyor) = ([self.seats[0][lane], self.seats[1][lane]], surface.conveyor_speed[lane]);
        let anchor = if anchored { context.tables.velocities.get(own[0]) } else { Twist::ZERO };
        let shift = |seat: u32| Twist::new(seats.shifts[seat as usize].position, seats.velocities.get(seat).extra);
        let shifts = [if anchored { anchor.scaled(elapsed) } else { shift(own[0]) }, shift(own[1])];
        let (counted, first) = (if relax { 1.0 } else { 0.0 }, usize::from(anchored));

        let points = self.points_at(lane);
        for i in 0..points {
            let terms = self.terms_at(lane, Some(i));
            let closing = (self.gaps[i][lane] + terms[0].1.dot(shifts[0]) + terms[1].1.dot(shifts[1])) * context.rate;
            let pushing = if relax { 0.0 } else { (closing * CORRECTION).floored(-context.settings.push_speed) };
            let mut allowed = closing.at_least(pushing);
            if relax {
                allowed = bounce::unhindered(allowed, surface.event_speed[lane], self.impulses[i][lane]);
            }
            let bias = allowed + terms[0].1.dot(anchor);
            let response = if anchored { Response::Anchored } else { Response::Rigid };
            let change =
                visitor(Law::new(&terms[first..], bias, response, Some([0.0, f32::MAX])), self.impulses[i][lane]);
            self.impulses[i][lane] = (self.impulses[i][lane] + change).floored(0.0);
            self.totals[i][lane] = (self.totals[i][lane] + counted * change).floored(0.0);
        }
        let terms = self.terms_at(lane, None);
        let law = Law::new(&terms[first..], conveyor + terms[0].1.dot(anchor), Response::Rigid, None);
        let change = visitor(Law { friction: Some((self.friction[lane], points)), ..law }, self.friction_impulse[lane]);
        self.friction_impulse[lane] += change;
        self.friction_total[lane] += counted * change;
    }
}

//! The one place that says who resolves a meeting: the solver, or the sweeps that follow it.

use crate::base::arena::Table;
use crate::base::each::Each;
use crate::base::saved::carry;
use crate::base::thresholds::BULLET_WIDTHS;
use crate::base::wide::Real;
use crate::geometry::manifold::Manifold;
use crate::model::Model;
use crate::model::collider::Traits;

/// A pair that touches, nearly does, or will in this step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Near {
    pub manifold: Manifold,
    /// At each point.
    pub approach: [f32; 2],
    pub gaps: [f32; 2],
    /// How far the bodies move in a step, relative to each other.
    pub travel: f32,
}

impl Near {
    /// The fastest approach of the points that meet first.
    pub fn speed(&self, slop: f32) -> f32 {
        let first = self.gaps[0].at_most(self.gaps[1]) + slop;
        (0..2).filter(|&i| self.gaps[i] < first).map(|i| self.approach[i]).fold(0.0, f32::at_least)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Route {
    Solver,
    /// The sweeps after the solve, for a sticking hit.
    Sweeps,
    /// The same for a bullet, which goes on far along a path that nobody foresaw. But the sweeps take one
    /// contact at a time, so several at one instant go to the solver.
    SweepsIfAlone,
}

/// The bodies that were caught in more impacts than could be taken one by one in the last step. That means a pile, which
/// is work for the solver.
#[derive(Default)]
pub(crate) struct Spent {
    sorted: Vec<u32>,
}

carry!(Spent { cached: [sorted] });

impl Spent {
    pub fn contains(&self, body: u32) -> bool {
        self.sorted.binary_search(&body).is_ok()
    }

    pub fn replace(&mut self, bodies: impl Iterator<Item = u32>) {
        self.sorted.clear();
        self.sorted.extend(bodies);
        self.sorted.sort_unstable();
    }
}

/// What the narrow phase foresees for a body whose meetings it has left to the sweeps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Expected {
    /// Of its first impact, in seconds into the step.
    pub time: f32,
    /// How many meetings it has at that time.
    meetings: u8,
}

impl Expected {
    pub const NOTHING: Self = Self { time: f32::MAX, meetings: 0 };

    /// Whether its first impact is several at once.
    pub fn is_several(self) -> bool {
        self.meetings > 1
    }
}

/// What the narrow phase hands to the sweeps.
#[derive(Default)]
pub(crate) struct Forecast {
    by_body: Table<Expected>,
    bodies: Vec<u32>,
}

impl Forecast {
    pub fn of(&self, body: u32) -> Expected {
        self.by_body.0.get(body as usize).copied().unwrap_or(Expected::NOTHING)
    }

    pub fn expect_impact(&mut self, body: u32, time: f32) {
        if self.by_body.0.len() <= body as usize {
            self.by_body.put(body, Expected::NOTHING);
        }
        let expected = &mut self.by_body[body];
        self.bodies.extend((expected.time == f32::MAX).then_some(body));
        expected.time = expected.time.min(time);
    }

    /// Counts a meeting that is expected at some time, if that is within `window` of a body's first.
    pub fn count_meeting(&mut self, body: u32, time: f32, window: f32) {
        if let Some(expected) = self.by_body.0.get_mut(body as usize).filter(|it| (time - it.time).abs() <= window) {
            expected.meetings = expected.meetings.saturating_add(1);
        }
    }

    /// Empties it.
    pub fn drain(&mut self) -> impl Iterator<Item = (u32, Expected)> + '_ {
        self.bodies.drain(..).map(|body| (body, std::mem::replace(&mut self.by_body[body], Expected::NOTHING)))
    }
}

/// Who resolves a meeting.
pub(crate) fn route(model: &Model, colliders: [u32; 2], near: &Near, spent: &Spent) -> Route {
    let [a, b] = colliders.each(|collider| &model.colliders[collider]);
    let (traits, settings) = (a.traits | b.traits, &model.settings);
    let sticks = traits.contains(Traits::STICKY)
        && near.speed(settings.slop) > 2.0 * settings.sleep_speed
        && model.sticking(colliders).is_some();
    // Only the solver can pass an impulse along a chain of joints, or to a motor or a limit.
    let bullet = near.manifold.time > 0.0
        && near.travel > 0.25 * settings.unit
        && near.travel > 2.0 * BULLET_WIDTHS * model.bodies.least_thickness([a.body, b.body])
        && !model.needs_solver(a.body)
        && !model.needs_solver(b.body);

    match (sticks, bullet) {
        (false, false) => Route::Solver,
        _ if traits.contains(Traits::DISCRETE) || spent.contains(a.body) || spent.contains(b.body) => Route::Solver,
        (true, _) => Route::Sweeps,
        (false, true) => Route::SweepsIfAlone,
    }
}

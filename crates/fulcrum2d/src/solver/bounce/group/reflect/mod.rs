//! The bounces of one group in a substep, in the order of their times.
//!
//! This is the generalized reflection of Smith, Kaufman, Vouga, Tamstorf and Grinspun. All points that strike at one
//! instant are resolved together, by Poisson's law as in [`poisson`](crate::solver::bounce::poisson). Bouncy points that merely touch
//! take no part, and strike in their turn if that sets them closing: so a blow runs down a row of balls. Joints *hold*
//! throughout, and so do contacts that are inelastic or loaded: so a crate on the ground is as firm as the ground.

mod solve;

use std::ops::Range;

use bytemuck::cast;
use glam::{Vec2, Vec4};

use crate::base::thresholds::{SIMULTANEOUS_GAP, SIMULTANEOUS_TIME};
use crate::base::twist::Twist;
use crate::base::wide::Real;
use crate::solver::bounce::Approach;
use crate::solver::contacts::ContactRows;
use crate::solver::{Context, JointRow, Response, Seats};

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub approach: Approach<f32>,
    pub restitution: f32,
    /// The slowest approaches that strike, and that bounce.
    pub threshold: f32,
    pub bounce_speed: f32,
    pub slop: f32,
    pub holds: bool,
}

/// The vector's own sums are in an order that depends on the target.
#[inline(always)]
fn sum_of_three(vector: Vec4) -> f32 {
    vector.x + vector.y + vector.z
}

/// One body's part in a row: how its velocity adds to the row's speed, and how a unit impulse changes that velocity. Both
/// are twists.
struct Term {
    seat: u32,
    gradient: Vec4,
    answer: Vec4,
}

#[derive(Default)]
struct Row {
    terms: Range<usize>,
    /// The speed that is to be zero is that of the terms, plus these.
    offset: f32,
    gained: f32,
    response: f32,
    mass: f32,
    /// The bounds on its impulse. Friction's are `grip` times the impulses of the `points` rows before it.
    limits: [f32; 2],
    grip: f32,
    points: usize,
    /// In the present phase: the part of its bounds that is fixed, and what widens them for each unit of those rows.
    range: [f32; 2],
    widening: f32,
    /// For a point that strikes now.
    restitution: Option<f32>,
    /// Its speed before this instant, and after compression.
    speeds: [f32; 2],
    /// In the present phase, in compression, and at all instants.
    impulse: f32,
    compression: f32,
    total: f32,
    /// The last sweep's change, and the conjugate direction.
    change: f32,
    direction: f32,
}

struct Contact {
    /// The row of its first point. Friction's comes after the points'.
    row: usize,
    points: [Point; 2],
    count: usize,
    friction: f32,
}

#[derive(Default)]
pub(super) struct Reflection {
    terms: Vec<Term>,
    /// Those of joints come first.
    rows: Vec<Row>,
    contacts: Vec<Contact>,
    /// The rows that take part at this instant, and those of them that the present phase solves.
    active: Vec<usize>,
    solved: Vec<usize>,
    time: f32,
    tolerance: f32,
    visits: usize,
    dense: solve::Dense,
}

impl Reflection {
    /// Empties it for a group whose speeds are to be right within `tolerance`, and which may take so many visits to rows.
    pub fn clear(&mut self, tolerance: f32, visits: usize) {
        self.terms.clear();
        self.rows.clear();
        self.contacts.clear();
        (self.time, self.tolerance, self.visits) = (0.0, tolerance, visits);
    }

    fn add_row(&mut self, inverse_masses: &dyn Fn(u32) -> Vec2, terms: &[(u32, Twist)], row: Row) {
        let (start, mut response) = (self.terms.len(), 0.0);
        for &(seat, gradient) in terms {
            let inverse_masses = inverse_masses(seat);
            let answer = Twist::new(gradient.linear * inverse_masses.x, gradient.angular * inverse_masses.y);
            response += gradient.dot(answer);
            if inverse_masses.x > 0.0 {
                self.terms.push(Term { seat, gradient: cast(gradient), answer: cast(answer) });
            }
        }
        self.rows.push(Row { terms: start..self.terms.len(), response, mass: response.inverse(), ..row });
    }

    /// A joint's row has as much impulse as it has to spare, and a motor keeps the speed that it has. So a stop that a motor
    /// presses on gives that pressure up before it lets go. Springs have no time to act.
    pub fn add_joint_row(
        &mut self,
        seats: Seats<'_>,
        inverse_masses: &dyn Fn(u32) -> Vec2,
        joint_row: &JointRow<'_>,
        given: f32,
    ) {
        let [low, high] = match joint_row.response {
            Response::Rigid => joint_row.limits.unwrap_or([f32::MIN, f32::MAX]),
            Response::Spring(_) | Response::Brace(_) => [given; 2],
        };
        self.add_row(
            inverse_masses,
            joint_row.terms,
            Row { limits: [(low - given).capped(0.0), (high - given).floored(0.0)], ..Row::default() },
        );
        let index = self.rows.len() - 1;
        let whole: f32 = joint_row.terms.iter().map(|&(seat, gradient)| gradient.dot(seats.velocities.get(seat))).sum();
        let is_motor = low > f32::MIN && high < f32::MAX;
        self.rows[index].offset = if is_motor { 0.0 } else { joint_row.bias + whole } - self.speed(seats, index);
    }

    /// `anchor` is the velocity of a first body that cannot yield.
    pub fn add_contact(
        &mut self,
        inverse_masses: &dyn Fn(u32) -> Vec2,
        (rows, lane): (&ContactRows, usize),
        anchor: Option<Twist>,
        points: &[Point],
        conveyor: f32,
    ) {
        let (count, friction) = (points.len(), rows.friction[lane]);
        self.contacts.push(Contact { row: self.rows.len(), points: [points[0], points[count - 1]], count, friction });
        for i in 0..=count {
            let terms = rows.terms_at(lane, (i < count).then_some(i));
            let offset = anchor.map_or(0.0, |anchor| terms[0].1.dot(anchor));
            let row = match i < count {
                true => Row { offset, limits: [0.0, f32::MAX], ..Row::default() },
                false => Row { offset: offset + conveyor, points: count, ..Row::default() },
            };
            self.add_row(inverse_masses, &terms[usize::from(anchor.is_some())..], row);
        }
    }

    fn joint_rows(&self) -> usize {
        self.contacts.first().map_or(self.rows.len(), |contact| contact.row)
    }

    pub fn joint_impulses(&self) -> impl Iterator<Item = f32> + '_ {
        self.rows[..self.joint_rows()].iter().map(|row| row.total)
    }

    /// The contacts that pushed at the last instant: each one's index, speed of approach, and impulses.
    pub fn strikes(&self) -> impl Iterator<Item = (usize, f32, [f32; 2], f32)> + '_ {
        self.contacts.iter().enumerate().filter_map(|(index, contact)| {
            let (mut speed, mut normal) = (0.0f32, [0.0; 2]);
            for (row, impulse) in self.rows[contact.row..][..contact.count].iter().zip(&mut normal) {
                *impulse = row.compression + row.impulse;
                speed = speed.at_least(if *impulse > 0.0 { -row.speeds[0] } else { 0.0 });
            }
            let friction = &self.rows[contact.row + contact.count];
            (normal[0] + normal[1] > 0.0).then_some((index, speed, normal, friction.compression + friction.impulse))
        })
    }

    #[inline(always)]
    fn speed(&self, seats: Seats<'_>, index: usize) -> f32 {
        let row = &self.rows[index];
        let terms = self.terms[row.terms.clone()].iter();
        let products = terms.map(|term| term.gradient * cast::<_, Vec4>(seats.velocities.get(term.seat)));
        row.offset + row.gained + sum_of_three(products.fold(Vec4::ZERO, |sum, product| sum + product))
    }

    #[inline(always)]
    fn push(&mut self, seats: Seats<'_>, index: usize, impulse: f32) {
        self.rows[index].impulse += impulse;
        for term in &self.terms[self.rows[index].terms.clone()] {
            seats
                .velocities
                .set(term.seat, cast(cast::<_, Vec4>(seats.velocities.get(term.seat)) + term.answer * impulse));
        }
    }

    /// Resolves the next instant at which something strikes, and returns its time.
    pub fn next(&mut self, context: &Context<'_>, seats: Seats<'_>) -> Option<f32> {
        let points = self.contacts.iter().flat_map(|contact| &contact.points);
        let time =
            points.map(|it| it.approach.arrival(it.threshold, self.time, context.h)).fold(context.h, f32::at_most);
        if time >= context.h || self.visits == 0 {
            return None;
        }
        self.visits = self.visits.saturating_sub(self.contacts.len());
        self.time = time;
        self.choose_rows(context.h);
        let absorbed = self.compress(seats)?;
        self.expand(seats, absorbed);

        for &index in &self.active {
            let row = &mut self.rows[index];
            let impulse = row.compression + row.impulse;
            (row.total, row.gained) = (row.total + impulse, 0.0);
            for term in &self.terms[row.terms.clone()] {
                let late: Twist = cast(term.answer * (impulse * time * context.rate));
                seats.late.set(term.seat, seats.late.get(term.seat).plus(late));
            }
        }
        for index in 0..self.contacts.len() {
            for i in 0..2 {
                let speed = self.speed(seats, self.contacts[index].row + i.min(self.contacts[index].count - 1));
                let approach = &mut self.contacts[index].points[i].approach;
                (approach.gap, approach.speed) = (approach.gap - (speed - approach.speed) * time, speed);
            }
        }
        Some(time)
    }

    fn choose_rows(&mut self, h: f32) {
        self.rows.iter_mut().for_each(|row| (row.impulse, row.compression, row.restitution) = (0.0, 0.0, None));
        self.active.clear();
        self.active.extend((0..self.joint_rows()).filter(|&i| self.rows[i].limits[0] < self.rows[i].limits[1]));
        for contact in &self.contacts {
            let (start, mut grip) = (self.active.len(), contact.friction);
            for (index, point) in (contact.row..).zip(&contact.points[..contact.count]) {
                let (strikes, row) = (-point.approach.speed > point.threshold, &mut self.rows[index]);
                let (gap, speed) = (point.approach.gap_at(self.time, h), -point.approach.speed);
                let near = if strikes {
                    (SIMULTANEOUS_GAP * point.slop).at_most(SIMULTANEOUS_TIME * h * speed)
                } else {
                    SIMULTANEOUS_GAP * point.slop
                };
                if gap < near && (strikes || point.holds) {
                    self.active.push(index);
                    if strikes {
                        let restitution = if speed > point.bounce_speed { point.restitution } else { 0.0 };
                        (row.restitution, row.gained) = (Some(restitution), point.approach.gained(self.time, h));
                        grip = contact.friction * (1.0 + restitution);
                    }
                }
            }
            if self.active.len() > start && grip > 0.0 {
                self.rows[contact.row + contact.count].grip = grip;
                self.active.push(contact.row + contact.count);
            }
        }
    }

    /// Returns twice the energy that it absorbed. A solve that was cut short may have added some, and is then undone.
    fn compress(&mut self, seats: Seats<'_>) -> Option<f32> {
        for i in 0..self.active.len() {
            self.rows[self.active[i]].speeds[0] = self.speed(seats, self.active[i]);
        }
        self.solved.clone_from(&self.active);
        self.solve(seats);
        let mut absorbed = 0.0;
        for i in 0..self.active.len() {
            let (speed, row) = (self.speed(seats, self.active[i]), &mut self.rows[self.active[i]]);
            (row.speeds[1], row.compression) = (speed, std::mem::take(&mut row.impulse));
            absorbed -= row.compression * (row.speeds[0] + speed);
        }
        if absorbed < 0.0 {
            for i in 0..self.active.len() {
                self.push(seats, self.active[i], -self.rows[self.active[i]].compression);
            }
        }
        (absorbed >= 0.0).then_some(absorbed)
    }

    fn expand(&mut self, seats: Seats<'_>, absorbed: f32) {
        let bounciest = self.rows.iter().filter_map(|row| row.restitution).fold(0.0, f32::at_least);
        if bounciest == 0.0 {
            return;
        }
        self.solved.clear();
        for i in 0..self.active.len() {
            let (index, row) = (self.active[i], &self.rows[self.active[i]]);
            // What holds starts from the answer for a single restitution.
            self.solved.extend(row.restitution.is_none().then_some(index));
            if self.rows[index - row.points..index].iter().all(|point| point.restitution.is_none()) {
                self.push(seats, index, row.restitution.unwrap_or(bounciest) * row.compression);
            }
        }
        self.solve(seats);

        // A share `σ` of the expansion returns the energy `(linear · σ + square · σ²) / 2`.
        let (mut linear, mut square) = (0.0, 0.0);
        for &index in &self.active {
            let row = &self.rows[index];
            linear += 2.0 * row.impulse * row.speeds[1];
            square += row.impulse * (self.speed(seats, index) - row.speeds[1]);
        }
        let most = bounciest * bounciest * absorbed;
        if linear + square > most && square > 0.0 {
            let share = ((linear * linear + 4.0 * square * most).sqrt() - linear) / (2.0 * square);
            for i in 0..self.active.len() {
                self.push(seats, self.active[i], (share.capped(1.0) - 1.0) * self.rows[self.active[i]].impulse);
            }
        }
    }
}

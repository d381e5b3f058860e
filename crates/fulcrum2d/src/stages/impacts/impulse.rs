//! The impulse of one impact between two bodies.
//!
//! Velocities and impulses here are three-vectors: x, y, and the angular part.

use glam::{Mat3, Vec2, Vec3};

use crate::base::each::Each;
use crate::base::twist::Twist;
use crate::base::wide::Real;
use crate::geometry::manifold::Geometry;
use crate::model::Model;
use crate::model::collider::Material;
use crate::solver::{Delassus, Impulses};

pub(super) fn to_vector(twist: Twist) -> Vec3 {
    twist.linear.extend(twist.angular)
}

pub(super) fn to_twist(vector: Vec3) -> Twist {
    Twist::new(vector.truncate(), vector.z)
}

/// One direction of relative motion, as each body sees it.
#[derive(Clone, Copy)]
pub(super) struct Row([Vec3; 2]);

impl Row {
    pub fn along(direction: Vec2, arms: [Vec2; 2]) -> Self {
        Self(arms.each(|arm| direction.extend(arm.perp_dot(direction))))
    }

    fn less(self, other: Self, times: f32) -> Self {
        Self([0, 1].each(|i| self.0[i] - other.0[i] * times))
    }
}

/// Two bodies at the moment of impact.
#[derive(Clone, Copy)]
pub(super) struct Colliding {
    pub velocities: [Vec3; 2],
    /// What an impulse does to each one's velocity.
    pub mobilities: [Mat3; 2],
    /// The impulse that each has had.
    pub taken: [Vec3; 2],
}

impl Colliding {
    pub fn new(velocities: [Vec3; 2], mobilities: [Mat3; 2]) -> Self {
        Self { velocities, mobilities, taken: [Vec3::ZERO; 2] }
    }

    /// How a unit impulse along a row changes one body's speed along it.
    pub fn mobility_along(&self, side: usize, row: Row) -> f32 {
        row.0[side].dot(self.mobilities[side] * row.0[side])
    }

    pub fn speed(&self, Row([a, b]): Row) -> f32 {
        b.dot(self.velocities[1]) - a.dot(self.velocities[0])
    }

    /// How a unit impulse along one row changes the speed along another.
    fn response(&self, row: Row, other: Row) -> f32 {
        other.0[0].dot(self.mobilities[0] * row.0[0]) + other.0[1].dot(self.mobilities[1] * row.0[1])
    }

    fn push(&mut self, Row([a, b]): Row, impulse: f32) {
        self.velocities[0] -= self.mobilities[0] * a * impulse;
        self.velocities[1] += self.mobilities[1] * b * impulse;
        self.taken = [self.taken[0] - a * impulse, self.taken[1] + b * impulse];
    }

    /// Applies the [impulse](Delassus::collide) of an impact at the points that `touch`, and returns it.
    pub fn collide(
        &mut self,
        geometry: &Geometry,
        touch: [bool; 2],
        material: Material,
        restitution: f32,
    ) -> Impulses<f32> {
        self.meet(geometry, touch, [0.0; 2], [material.friction, material.conveyor_speed, restitution])
    }

    /// Has the points that `touch` open at some speeds at least, with no friction.
    pub fn part(&mut self, geometry: &Geometry, touch: [bool; 2], speeds: [f32; 2]) {
        self.meet(geometry, touch, speeds, [0.0; 3]);
    }

    fn meet(
        &mut self,
        geometry: &Geometry,
        touch: [bool; 2],
        aims: [f32; 2],
        [friction, conveyor, restitution]: [f32; 3],
    ) -> Impulses<f32> {
        let arms = |i: usize| [geometry.arms[0][i], geometry.arms[1][i]];
        let normals = [0, 1].each(|i| Row::along(geometry.normal, arms(i)));
        let tangent = Row::along(geometry.normal.perp(), arms(usize::from(!touch[0])));
        let delassus = Delassus {
            normal: normals.each(|row| self.response(row, row)),
            coupling: self.response(normals[0], normals[1]),
            tangent: self.response(tangent, tangent),
            cross: normals.each(|row| self.response(row, tangent)),
        };
        let (speeds, slip) = ([0, 1].each(|i| self.speed(normals[i]) - aims[i]), self.speed(tangent) + conveyor);
        let found = delassus.collide(speeds, slip, touch, friction, restitution);
        self.push(normals[0], found.normal[0]);
        self.push(normals[1], found.normal[1]);
        self.push(tangent, found.tangent);
        found
    }

    /// Makes both bodies move as one. Returns the linear impulse that it takes at the arms' ends.
    pub fn join(&mut self, arms: [Vec2; 2]) -> Vec2 {
        // Gram-Schmidt: each row is cleared of what those before it have settled, so one sweep is exact.
        let mut rows = [Row([Vec3::Z; 2]), Row::along(Vec2::X, arms), Row::along(Vec2::Y, arms)];
        let (mut impulse, mut masses) = (Vec2::ZERO, [0.0; 3]);
        for i in 0..3 {
            let whole = self.response(rows[i], rows[i]);
            for j in 0..i {
                rows[i] = rows[i].less(rows[j], self.response(rows[i], rows[j]) * masses[j]);
            }
            let response = self.response(rows[i], rows[i]);
            masses[i] = if response > 1e-6 * whole { response.inverse() } else { 0.0 };
            let amount = -self.speed(rows[i]) * masses[i];
            self.push(rows[i], amount);
            impulse += rows[i].0[1].truncate() * amount;
        }
        impulse
    }
}

/// Some dynamic bodies taken as one rigid body, which has their momentum and their angular momentum.
pub(super) struct Composite {
    pub center: Vec2,
    pub velocity: Twist,
    pub mobility: Mat3,
}

impl Composite {
    /// Each part is a body, its place and its velocity. The sums are taken about a place and a velocity that are near
    /// theirs, to keep their digits. If one part cannot turn, nor can the whole.
    pub fn of(model: &Model, (origin, base): (Vec2, Vec2), parts: impl Iterator<Item = (u32, Vec2, Twist)>) -> Self {
        let (mut mass, mut moment, mut momentum, mut inertia, mut swirl) = (0.0, Vec2::ZERO, Vec2::ZERO, 0.0, 0.0);
        let mut turns = true;
        for (body, place, twist) in parts {
            let inverse_masses = model.bodies.inertias[body].inverse_masses();
            let (own, turning) = (inverse_masses.x.inverse(), inverse_masses.y.inverse());
            let (arm, velocity) = (place - origin, twist.linear - base);
            (mass, moment, momentum) = (mass + own, moment + arm * own, momentum + velocity * own);
            inertia += turning + own * arm.length_squared();
            swirl += turning * twist.angular + own * arm.perp_dot(velocity);
            turns &= inverse_masses.y > 0.0;
        }
        let center = moment / mass;
        let inverse_inertia = (inertia - center.dot(moment)).inverse();
        let spin = (swirl - center.perp_dot(momentum)) * inverse_inertia;
        let (inverse_inertia, spin) = if turns { (inverse_inertia, spin) } else { (0.0, 0.0) };
        Self {
            center: origin + center,
            velocity: Twist::new(base + momentum / mass, spin),
            mobility: Mat3::from_diagonal(Vec2::splat(mass.inverse()).extend(inverse_inertia)),
        }
    }
}

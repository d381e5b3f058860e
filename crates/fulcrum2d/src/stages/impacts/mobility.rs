//! How a body that is jointed to something unyielding gives way to an impact.

use std::ops::Range;

use glam::{Mat3, Vec3};
use rustc_hash::FxHashMap;

use super::impulse::to_vector;
use crate::base::wide::Real;
use crate::model::Model;

/// The [mounts](Model::mounts_of) of the bodies that have been struck in this step. They are looked for once, since a
/// target of n arrows has n impacts and n other joints.
#[derive(Default)]
pub(super) struct Mounts {
    by_body: FxHashMap<u32, Range<usize>>,
    joints: Vec<u32>,
}

impl Mounts {
    pub fn mobility_of(&mut self, model: &Model, body: u32) -> Mat3 {
        if !model.is_jointed(body) {
            return mobility(model, body, &[]);
        }
        let found = self.by_body.entry(body).or_insert_with(|| {
            #[cfg(test)]
            super::PAIRS.set(super::PAIRS.get() + model.bodies.joints.len(body) as u64);
            let start = self.joints.len();
            self.joints.extend(model.mounts_of(body));
            start..self.joints.len()
        });
        mobility(model, body, &self.joints[found.clone()])
    }

    /// For a body that has stuck, or been knocked loose.
    pub fn forget(&mut self, body: u32) {
        self.by_body.remove(&body);
    }

    pub fn clear(&mut self) {
        self.by_body.clear();
        self.joints.clear();
    }
}

/// A body's answer to an impulse, within what its mounts allow.
///
/// It starts as `W = M⁻¹`. Each row `j` that a joint fixes answers with whatever impulse keeps `jᵀv` as it is, which leaves
/// `W − W j jᵀ W / (jᵀ W j)`.
fn mobility(model: &Model, body: u32, mounts: &[u32]) -> Mat3 {
    let inertia = model.bodies.inertias[body];
    let free = Mat3::from_diagonal(Vec3::new(inertia.inverse_mass, inertia.inverse_mass, inertia.inverse_inertia));
    let mut mobility = free;
    model.for_each_fixed_row(body, mounts, |row| {
        let row = to_vector(row);
        let answer = mobility * row;
        // A row that those before it have already taken away leaves only rounding error.
        if row.dot(answer) > 1e-5 * row.dot(free * row) {
            let share = answer / row.dot(answer);
            mobility -= Mat3::from_cols(answer * share.x, answer * share.y, answer * share.z);
        }
    });
    let rank: f32 = (0..3).map(|i| mobility.col(i)[i] * free.col(i)[i].inverse()).sum();
    if rank < 0.5 { Mat3::ZERO } else { mobility }
}

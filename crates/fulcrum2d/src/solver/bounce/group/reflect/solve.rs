//! Finding the impulses of one phase of a reflection.

use super::{Reflection, sum_of_three};
use crate::base::wide::Real;
use crate::solver::Seats;

/// After so many sweeps, the rows that are between their bounds are solved directly, if there are no more than so many.
const PATIENCE: usize = 4;
const LARGEST_DENSE: usize = 32;
/// Rows that say the same share their load, by this much softness on the diagonal.
const SOFTNESS: f64 = 1e-5;

/// The free rows, and their equations with the right side last.
#[derive(Default)]
pub(super) struct Dense {
    free: Vec<usize>,
    matrix: Vec<f64>,
}

impl Reflection {
    fn set_range(&mut self, index: usize) {
        let row = &self.rows[index];
        let points = &self.rows[index - row.points..index];
        // A strike's grip is for the whole of it, so expansion has what compression left.
        let struck: f32 = points.iter().filter(|it| it.restitution.is_some()).map(|it| it.compression).sum();
        let (grip, used, widening) = match struck > 0.0 {
            true => (row.grip * struck, row.compression, 0.0),
            false if index < self.joint_rows() => (0.0, row.total + row.compression, 0.0),
            false => (0.0, 0.0, row.grip),
        };
        let row = &mut self.rows[index];
        (row.range, row.widening) = ([row.limits[0] - used - grip, row.limits[1] - used + grip], widening);
    }

    #[inline(always)]
    fn bounds(&self, index: usize) -> [f32; 2] {
        let row = &self.rows[index];
        // One point is counted twice, and with none there is no widening.
        let pressure = self.rows[index - row.points].impulse + self.rows[index - row.points.min(1)].impulse;
        let grip = row.widening * pressure * (0.5 * row.points as f32);
        [row.range[0] - grip, row.range[1] + grip]
    }

    /// How a unit impulse along one row changes the speed of another.
    fn coupling(&self, a: usize, b: usize) -> f64 {
        let mut sum = 0.0;
        for own in &self.terms[self.rows[a].terms.clone()] {
            for other in self.terms[self.rows[b].terms.clone()].iter().filter(|other| other.seat == own.seat) {
                sum += f64::from(sum_of_three(own.gradient * other.answer));
            }
        }
        sum
    }

    /// Brings the free rows to rest, or as near as it can before one reaches a bound. Sweeps find out which
    /// rows are free, and this step the impulses, as in the subspace minimization of Morales, Nocedal and Smelyanskiy.
    fn solve_free_rows(&mut self, seats: Seats<'_>) {
        let Dense { mut free, mut matrix } = std::mem::take(&mut self.dense);
        free.clear();
        matrix.clear();
        for &index in &self.solved {
            let ([low, high], row) = (self.bounds(index), &self.rows[index]);
            free.extend((low < row.impulse && row.impulse < high && row.mass > 0.0).then_some(index));
        }
        let (count, width) = (free.len(), free.len() + 1);
        matrix.resize(count * width, 0.0);
        for (i, (row, &a)) in matrix.chunks_exact_mut(width).zip(&free).enumerate() {
            row[i..count].iter_mut().zip(&free[i..]).for_each(|(cell, &b)| *cell = self.coupling(a, b));
            (row[i], row[count]) = (row[i] * (1.0 + SOFTNESS), -f64::from(self.speed(seats, a)));
        }

        // The matrix is symmetric and positive definite, so elimination needs only its upper half, and no pivoting.
        for pivot in 0..count {
            let (own, below) = matrix[pivot * width..].split_at_mut(width);
            let inverse = 1.0 / own[pivot];
            for (row, i) in below.chunks_exact_mut(width).zip(pivot + 1..).filter(|&(_, i)| own[i] != 0.0) {
                let share = own[i] * inverse;
                row[i..].iter_mut().zip(&own[i..]).for_each(|(cell, above)| *cell -= share * above);
            }
        }
        for i in (0..count).rev() {
            let known: f64 = (i + 1..count).map(|j| matrix[i * width + j] * matrix[j * width + count]).sum();
            matrix[i * width + count] = (matrix[i * width + count] - known) / matrix[i * width + i];
        }
        let step = |i: usize| matrix[i * width + count] as f32;
        // Rows that contradict each other, as in a wedge, are answered by the softness alone, with vast impulses.
        let (mut gain, mut soft) = (0.0, 0.0);
        for (i, &index) in free.iter().enumerate() {
            gain -= step(i) * self.speed(seats, index);
            soft += step(i) * step(i) * self.rows[index].response * SOFTNESS as f32;
        }
        let mut share = if soft < 0.3 * gain { 1.0 } else { 0.0 };
        for (i, &index) in free.iter().enumerate() {
            let room = self.bounds(index)[usize::from(step(i) > 0.0)] - self.rows[index].impulse;
            if room.abs() < share * step(i).abs() {
                share = room / step(i);
            }
        }
        for (i, &index) in free.iter().enumerate().filter(|_| share > 0.0) {
            self.push(seats, index, share * step(i));
        }
        self.dense = Dense { free, matrix };
    }

    /// Projected Gauss-Seidel, sped up by the nonsmooth conjugate gradients of Silcowitz-Hansen, Niebe and Erleben,
    /// without which a heavy body behind a light one would take as many sweeps as their ratio.
    pub(super) fn solve(&mut self, seats: Seats<'_>) {
        let mut last = 0.0;
        (0..self.solved.len()).for_each(|i| self.set_range(self.solved[i]));
        // Half is left for the phases to come.
        let sweeps = (self.visits / 2 / self.solved.len().max(1)).max(2);
        for sweep in 1..=sweeps {
            let (mut norm, mut worst) = (0.0, 0.0f32);
            for i in 0..self.solved.len() {
                let (index, row) = (self.solved[i], &self.rows[self.solved[i]]);
                let [low, high] = self.bounds(index);
                let change =
                    (row.impulse - row.mass * self.speed(seats, index)).at_least(low).at_most(high) - row.impulse;
                (norm, worst) = (norm + change * change * row.response, worst.at_least(change.abs() * row.response));
                self.rows[index].change = change;
                if change != 0.0 {
                    self.push(seats, index, change);
                }
            }
            self.visits = self.visits.saturating_sub(self.solved.len());
            if worst <= self.tolerance || sweep == sweeps || self.visits == 0 && sweep > 1 {
                return;
            }
            if sweep % PATIENCE == 0 && self.solved.len() <= LARGEST_DENSE && self.visits > self.solved.len().pow(2) {
                self.visits -= self.solved.len().pow(2);
                self.solve_free_rows(seats);
                last = 0.0;
                continue;
            }
            let momentum = if norm < last { norm / last } else { 0.0 };
            last = norm;
            for i in 0..self.solved.len() {
                let row = &mut self.rows[self.solved[i]];
                let step = if momentum > 0.0 { momentum * row.direction } else { 0.0 };
                row.direction = step + row.change;
                if step != 0.0 {
                    self.push(seats, self.solved[i], step);
                }
            }
        }
    }
}

//! A sparse symmetric matrix of 3 × 3 blocks, with a row and a column of them for each body.

use super::pattern::Pattern;
use crate::base::wide::{Four, Quad, Simd};

/// Three columns. The fourth number of each is zero.
pub(super) type Cell = [Quad; 3];

#[derive(Clone, Debug, Default)]
pub(super) struct Matrix {
    pub pattern: Pattern,
    /// As the pattern numbers them. Factoring turns each diagonal block `D` into `D⁻¹`, and each `B` below it into `B D⁻¹`.
    pub cells: Vec<Cell>,
    /// The blocks below the present pivot, times `L⁻ᵀ`.
    pub reduced: Vec<Cell>,
}

#[inline(always)]
fn load<S: Simd>(simd: S, [a, b, c]: &Cell) -> [Four<S>; 3] {
    [a.load(simd), b.load(simd), c.load(simd)]
}

#[inline(always)]
fn cell_of<S: Simd>([a, b, c]: [Four<S>; 3]) -> Cell {
    [a.numbers(), b.numbers(), c.numbers()]
}

/// Adds `Σ left[k] · right[k]ᵀ` to a block.
#[inline(always)]
pub(super) fn add_products<S: Simd, const N: usize>(cell: &mut Cell, left: &[Four<S>; N], right: &[Quad]) {
    for (column, sum) in cell.iter_mut().enumerate() {
        let mut product = left[0] * right[0].0[column];
        for k in 1..N {
            product = product + left[k] * right[k].0[column];
        }
        sum.add(product);
    }
}

impl Matrix {
    /// Makes it a diagonal matrix.
    #[inline(always)]
    pub fn reset(&mut self, diagonal: &[Quad]) {
        self.cells.clear();
        let cell =
            |&Quad([x, y, z, _]): &Quad| [Quad([x, 0.0, 0.0, 0.0]), Quad([0.0, y, 0.0, 0.0]), Quad([0.0, 0.0, z, 0.0])];
        self.cells.extend(diagonal.iter().map(cell));
        self.cells.resize(diagonal.len() + self.pattern.rows.len(), [Quad::ZERO; 3]);
    }

    /// Factors it in place. Returns false if it is not positive definite.
    ///
    /// Each pivot is split as `L E Lᵀ`, with `E` diagonal, and what it takes from later blocks is formed from that.
    /// Forming it from `D⁻¹` would square the ratio of the masses in the rounding error.
    #[inline(always)]
    pub fn factor<S: Simd>(&mut self, simd: S) -> bool {
        let (Self { pattern, cells, reduced }, mut sound) = (self, true);
        reduced.resize(reduced.len().max(pattern.widest), [Quad::ZERO; 3]);
        let (cells, mut start, mut updates) = (&mut cells[..], pattern.pivots.len(), pattern.updates.iter());
        for pivot in &pattern.pivots {
            let [Quad([xx, yx, zx, _]), Quad([_, yy, zy, _]), Quad([_, _, zz, _])] = cells[pivot.node as usize];
            // The second divisor does not wait for the first division.
            let yy = xx * yy - yx * yx;
            let (x, y) = (1.0 / xx, xx / yy);
            let (a, b) = (yx * x, zx * x);
            let zy = zy - zx * a;
            let c = zy * y;
            let zz = zz - zx * b - zy * c;
            let (z, d) = (1.0 / zz, a * c - b);
            sound &= (xx > 0.0) & (yy > 0.0) & (zz > 0.0);
            // The rows of L⁻¹ are (1, 0, 0), (−a, 1, 0) and (d, −c, 1).
            let (xz, yz) = (d * z, -c * z);
            let xy = -a * y - c * xz;
            cells[pivot.node as usize] =
                [Quad([x + a * a * y + d * xz, xy, xz, 0.0]), Quad([xy, y - c * yz, yz, 0.0]), Quad([xz, yz, z, 0.0])];

            let degree = pivot.degree as usize;
            let reduced = &mut reduced[..degree];
            for (cell, reduced) in cells[start..][..degree].iter().zip(&mut *reduced) {
                let [u, v, w] = load(simd, cell);
                let v = v - u * a;
                *reduced = cell_of([u, v, w - u * b - v * c]);
            }
            for column in 0..degree {
                let [u, v, w] = load(simd, &reduced[column]);
                let (u, v, w) = (u * x, v * y, w * z);
                let second = v - w * c;
                cells[start + column] = cell_of([u - second * a - w * b, second, w]);
                let right = cell_of([-u, -v, -w]);
                for left in &reduced[column..] {
                    let Some(&target) = updates.next() else { return false };
                    add_products(&mut cells[target as usize], &load(simd, left), &right);
                }
            }
            start += degree;
        }
        sound
    }

    /// Replaces `values` by the solution for them, with the factored matrix.
    #[inline(always)]
    pub fn solve<S: Simd>(&self, simd: S, values: &mut [Quad]) {
        let (Pattern { pivots, rows, .. }, zero) = (&self.pattern, Four::splat(simd, 0.0));
        let (inverses, cells) = self.cells.split_at(pivots.len());
        let mut start = 0;
        for pivot in pivots {
            let (known, end) = (values[pivot.node as usize], start + pivot.degree as usize);
            for (cell, &row) in cells[start..end].iter().zip(&rows[start..end]) {
                let value = &mut values[row as usize];
                value.store(value.load(simd) - known.mix(&load(simd, cell)));
            }
            values[pivot.node as usize].store(known.mix(&load(simd, &inverses[pivot.node as usize])));
            start = end;
        }
        for pivot in pivots.iter().rev() {
            let (mut sums, end) = ([zero; 4], start);
            start -= pivot.degree as usize;
            for (cell, &row) in cells[start..end].iter().zip(&rows[start..end]) {
                let ([u, v, w], known) = (load(simd, cell), values[row as usize].load(simd));
                sums = [sums[0] + u * known, sums[1] + v * known, sums[2] + w * known, zero];
            }
            let value = &mut values[pivot.node as usize];
            value.store(value.load(simd) - Four::sums(sums));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solving_undoes_multiplying() {
        let simd = fearless_simd::Fallback::new();
        for seed in 0..40 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let count = rng.u32(2..150);
            let links = (0..rng.u32(..3 * count)).map(|_| [rng.u32(..count), rng.u32(..count)]);
            let couplings: Vec<_> = links.filter(|[a, b]| a != b).collect();
            let mut triple = || Quad([rng.f64() - 0.5, rng.f64() - 0.5, rng.f64() - 0.5, 0.0]);
            let answer: Vec<Quad> = (0..count).map(|_| triple()).collect();
            let (mut matrix, mut values) = (Matrix::default(), answer.clone());
            assert!(matrix.pattern.fit(count as usize, &couplings));
            matrix.reset(&vec![Quad([1.0; 4]); count as usize]);
            // Each link adds the outer product of its gradient with itself.
            for (&[a, b], &(slot, second)) in couplings.iter().zip(&matrix.pattern.slots) {
                let (p, q) = (triple(), triple());
                for (cell, left, right) in [(a, p, p), (b, q, q), if second { (slot, q, p) } else { (slot, p, q) }] {
                    add_products(&mut matrix.cells[cell as usize], &[left.load(simd)], &[right]);
                }
                let along =
                    |gradient: Quad, node: u32| (0..3).map(|i| gradient.0[i] * answer[node as usize].0[i]).sum::<f64>();
                let speed = along(p, a) + along(q, b);
                values[a as usize].add(p.load(simd) * speed);
                values[b as usize].add(q.load(simd) * speed);
            }
            assert!(matrix.factor(simd));
            matrix.solve(simd, &mut values);
            let errors = values.iter().zip(&answer).flat_map(|(a, b)| (0..4).map(|i| (a.0[i] - b.0[i]).abs()));
            assert!(errors.fold(0.0, f64::max) < 1e-12, "seed {seed}");
        }
    }
}

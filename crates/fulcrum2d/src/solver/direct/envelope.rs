//! A symmetric matrix that keeps each row from its first nonzero to the diagonal. Factoring it fills
//! in nothing outside that envelope.

#[derive(Clone, Debug, Default)]
pub(super) struct Envelope {
    /// Each row's first column, and where that is in `entries`.
    rows: Vec<(usize, usize)>,
    entries: Vec<f64>,
    /// One over each pivot, once factored.
    inverses: Vec<f64>,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b)
}

impl Envelope {
    /// Lays the matrix out by each row's first column. Returns the multiplications that factoring takes.
    pub fn reshape(&mut self, firsts: impl Iterator<Item = usize>) -> usize {
        let (mut len, mut work) = (0, 0);
        self.rows.clear();
        for (row, first) in firsts.enumerate() {
            self.rows.push((first, len));
            len += row - first + 1;
            work += (first..row).map(|column| column - first.max(self.rows[column].0) + 4).sum::<usize>();
        }
        self.entries.resize(len, 0.0);
        self.inverses.resize(self.rows.len(), 0.0);
        work
    }

    /// Makes it a diagonal matrix.
    pub fn reset(&mut self, diagonal: &[f64]) {
        self.entries.fill(0.0);
        for (row, &value) in diagonal.iter().enumerate() {
            self.span(row, row, 1)[0] = value;
        }
    }

    /// Some entries of a row, from `column` on. They must lie within the envelope.
    pub fn span(&mut self, row: usize, column: usize, len: usize) -> &mut [f64] {
        let (first, start) = self.rows[row];
        &mut self.entries[start + column - first..][..len]
    }

    /// Factors it in place as L·D·Lᵀ. Returns false if it is not positive definite.
    pub fn factor(&mut self) -> bool {
        for (row, &(first, start)) in self.rows.iter().enumerate() {
            let (done, own) = self.entries.split_at_mut(start);
            for column in first..row {
                let (other_first, other_start) = self.rows[column];
                let from = first.max(other_first);
                let known = dot(&own[from - first..column - first], &done[other_start + from - other_first..]);
                own[column - first] -= known;
            }
            let mut pivot = own[row - first];
            for (entry, inverse) in own.iter_mut().zip(&self.inverses[first..row]) {
                pivot -= *entry * *entry * inverse;
                *entry *= inverse;
            }
            if pivot.is_nan() || pivot <= 0.0 {
                return false;
            }
            self.inverses[row] = 1.0 / pivot;
        }
        true
    }

    /// Replaces `values` by the solution for them, with the factored matrix.
    pub fn solve(&self, values: &mut [f64]) {
        for (row, &(first, start)) in self.rows.iter().enumerate() {
            values[row] -= dot(&values[first..row], &self.entries[start..]);
        }
        values.iter_mut().zip(&self.inverses).for_each(|(value, inverse)| *value *= inverse);
        for (row, &(first, start)) in self.rows.iter().enumerate().rev() {
            let value = values[row];
            values[first..row]
                .iter_mut()
                .zip(&self.entries[start..])
                .for_each(|(other, entry)| *other -= entry * value);
        }
    }
}

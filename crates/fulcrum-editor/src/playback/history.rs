//! The past of a run, within a bounded memory.
//!
//! Runs repeat exactly, so the history keeps what went into every step but a snapshot only now
//! and then. Any step is reached by restoring the snapshot before it and replaying the rest.

use std::collections::VecDeque;

/// Steps between snapshots, while there is room.
const FIRST_SPACING: u64 = 8;
/// Wider spacing would make scrubbing slow, so from here on the oldest steps are forgotten.
const WIDEST_SPACING: u64 = 64;
/// Half an hour at 60 steps a second.
const MAX_STEPS: usize = 108_000;

struct Keyframe<S> {
    step: u64,
    state: S,
    bytes: usize,
}

/// `S` is a snapshot, and `T` is what a step needs to be taken again.
pub struct History<S, T> {
    /// In order, and never empty.
    keyframes: VecDeque<Keyframe<S>>,
    /// One for each step from the first keyframe on.
    ticks: VecDeque<T>,
    spacing: u64,
    bytes: usize,
    budget: usize,
}

impl<S, T> History<S, T> {
    /// Starts at step 0. Snapshots will take at most `budget` bytes, unless one alone is larger.
    pub fn new((state, bytes): (S, usize), budget: usize) -> Self {
        let keyframes = [Keyframe { step: 0, state, bytes }].into();
        Self { keyframes, ticks: VecDeque::new(), spacing: FIRST_SPACING, bytes, budget }
    }

    /// The earliest step that can be reached.
    pub fn first(&self) -> u64 {
        self.keyframes[0].step
    }

    /// The latest step that can be reached.
    pub fn last(&self) -> u64 {
        self.first() + self.ticks.len() as u64
    }

    /// The memory that the snapshots take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// What led from step `from` to step `to`. Both must be within reach.
    pub fn ticks(&self, from: u64, to: u64) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator {
        self.ticks.range((from - self.first()) as usize..(to - self.first()) as usize)
    }

    /// The latest snapshot at or before `step`, and its step.
    pub fn keyframe(&self, step: u64) -> (u64, &S) {
        let keyframe = &self.keyframes[self.keyframes.partition_point(|key| key.step <= step).saturating_sub(1)];
        (keyframe.step, &keyframe.state)
    }

    /// Adds a step. `snapshot` gives the state after it and its size, and is called only now and then.
    pub fn push(&mut self, tick: T, snapshot: impl FnOnce() -> (S, usize)) {
        self.ticks.push_back(tick);
        let step = self.last();
        if !step.is_multiple_of(self.spacing) {
            return;
        }
        let (state, bytes) = snapshot();
        self.keyframes.push_back(Keyframe { step, state, bytes });
        self.bytes += bytes;
        while self.bytes > self.budget && self.spacing < WIDEST_SPACING {
            self.spacing *= 2;
            let (first, spacing) = (self.first(), self.spacing);
            self.keep(|step| step == first || step.is_multiple_of(spacing));
        }
        while (self.bytes > self.budget || self.ticks.len() > MAX_STEPS) && self.keyframes.len() > 1 {
            let (first, second) = (self.first(), self.keyframes[1].step);
            self.ticks.drain(..(second - first) as usize);
            self.keep(|step| step >= second);
        }
    }

    /// Forgets all that came after `step`, which must be within reach.
    pub fn truncate(&mut self, step: u64) {
        if step < self.last() {
            self.ticks.truncate((step - self.first()) as usize);
            self.keep(|kept| kept <= step);
        }
    }

    fn keep(&mut self, wanted: impl Fn(u64) -> bool) {
        self.keyframes.retain(|key| wanted(key.step));
        self.bytes = self.keyframes.iter().map(|key| key.bytes).sum();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn advance(state: u64, input: u64) -> u64 {
        state.wrapping_mul(31).wrapping_add(input)
    }

    #[test]
    fn every_step_within_reach_replays_to_its_state_and_memory_stays_bounded() {
        let mut random = fastrand::Rng::with_seed(7);
        for budget in [50, 1000, 4000, 1 << 20] {
            let mut history = History::new((0, 100), budget);
            let mut states = vec![0];
            for _ in 0..3000 {
                if random.u32(..200) == 0 {
                    let step = random.u64(history.first()..=history.last());
                    history.truncate(step);
                    states.truncate(step as usize + 1);
                }
                let input = random.u64(..);
                let state = advance(states[states.len() - 1], input);
                states.push(state);
                history.push(input, || (state, 100));
                assert!(history.bytes() <= budget.max(100));
                assert_eq!(history.last() as usize, states.len() - 1);

                let step = random.u64(history.first()..=history.last());
                let (from, &start) = history.keyframe(step);
                assert!(step - from <= WIDEST_SPACING);
                assert_eq!(history.ticks(from, step).copied().fold(start, advance), states[step as usize]);
            }
        }
    }

    #[test]
    fn snapshots_are_thinned_before_the_start_is_forgotten() {
        let mut history = History::new(((), 1), 10);
        (0..9 * WIDEST_SPACING).for_each(|_| history.push((), || ((), 1)));
        assert_eq!(history.first(), 0);
        (0..WIDEST_SPACING).for_each(|_| history.push((), || ((), 1)));
        assert_eq!(history.first(), WIDEST_SPACING);
    }

    #[test]
    fn an_endless_run_keeps_only_its_latest_steps() {
        let mut history = History::new(((), 0), 1);
        (0..MAX_STEPS + 100).for_each(|_| history.push((), || ((), 0)));
        assert!(history.first() > 0 && history.last() - history.first() <= MAX_STEPS as u64 + FIRST_SPACING);
    }
}

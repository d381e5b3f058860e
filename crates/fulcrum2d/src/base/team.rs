//! The threads that help with a step.
//!
//! A step is a hundred or so stages of a few microseconds each, which is too fine for a task queue.
//! So helpers wait at a door. For each stage the caller opens it, works, shuts it, and waits only
//! for those who came in. A helper that the system has not scheduled is never waited for, and
//! nothing is allocated.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

/// An amount of work from which it is shared. Miri could not run a world of that size, so there it is far less.
pub(crate) const fn sized(amount: usize) -> usize {
    if cfg!(miri) { amount.div_ceil(64) } else { amount }
}

type Job<'a> = &'a (dyn Fn(usize) + Sync);

// The door's state: the number of helpers inside, whether it is open, and a count of openings.
const INSIDE: u64 = OPEN - 1;
const OPEN: u64 = 1 << 16;
const OPENING: u64 = OPEN << 1;

/// Polls before a waiting thread starts to give up its time slice between them.
const SPINS: u32 = sized(2000) as u32;
/// Polls before an idle helper goes to sleep.
const PATIENCE: u32 = 2 * SPINS;

#[derive(Default)]
struct Door {
    state: AtomicU64,
    /// Points to the caller's [`Job`] while the door is open or anyone is inside.
    job: AtomicPtr<()>,
    sleepers: AtomicU32,
    panicked: AtomicBool,
    dismissed: AtomicBool,
}

fn wait(polls: u32) {
    if polls < SPINS { std::hint::spin_loop() } else { thread::yield_now() }
}

impl Door {
    fn help(&self, worker: usize) {
        let (mut served, mut polls) = (0, 0);
        while !self.dismissed.load(Relaxed) {
            let state = self.state.load(Relaxed);
            if state & OPEN != 0 && state / OPENING != served {
                if self.state.compare_exchange_weak(state, state + 1, Acquire, Relaxed).is_ok() {
                    // SAFETY: we came in through an open door, so `Team::run` has published this
                    // pointer, and does not return or unwind until we have left.
                    let job = unsafe { *self.job.load(Relaxed).cast::<Job<'_>>() };
                    if catch_unwind(AssertUnwindSafe(|| job(worker))).is_err() {
                        self.panicked.store(true, Relaxed);
                    }
                    self.state.fetch_sub(1, Release);
                    (served, polls) = (state / OPENING, 0);
                }
            } else if polls < PATIENCE {
                wait(polls);
                polls += 1;
            } else {
                // Missing a wake-up only costs this helper one stage.
                self.sleepers.fetch_add(1, Relaxed);
                thread::park();
                self.sleepers.fetch_sub(1, Relaxed);
                polls = 0;
            }
        }
    }
}

/// Shuts the door when dropped, so that it happens even if the job panics.
struct Opened<'a>(&'a Door);

impl Drop for Opened<'_> {
    fn drop(&mut self) {
        let mut state = self.0.state.fetch_and(!OPEN, AcqRel);
        let mut polls = 0;
        while state & INSIDE != 0 {
            wait(polls);
            polls = polls.saturating_add(1);
            state = self.0.state.load(Acquire);
        }
    }
}

/// The caller and its helpers. The default team is the caller alone.
#[derive(Default)]
pub(crate) struct Team {
    door: Option<Arc<Door>>,
    helpers: Vec<JoinHandle<()>>,
}

impl Team {
    /// A team of up to `size` threads. Results do not depend on the size, so if the system refuses
    /// a thread the team makes do with fewer.
    pub fn new(size: usize) -> Self {
        let door = Arc::new(Door::default());
        let spawn = |worker| {
            let door = Arc::clone(&door);
            thread::Builder::new().name(format!("fulcrum-{worker}")).spawn(move || door.help(worker)).ok()
        };
        let helpers: Vec<_> = (1..size).map_while(spawn).collect();
        Self { door: (!helpers.is_empty()).then_some(door), helpers }
    }

    pub fn size(&self) -> usize {
        self.helpers.len() + 1
    }

    /// How many of some blocks go in one piece of work of at least `grain`, and whether there is more than one piece.
    pub fn pieces(&self, blocks: usize, grain: usize) -> (usize, bool) {
        let share = self.size() > 1 && blocks >= 2 * grain;
        (if share { blocks.div_ceil(2 * self.size()).max(grain) } else { blocks.max(1) }, share)
    }

    /// Calls `work` with every item and the number of the worker that took it. Unless `share` is
    /// set, the caller does it all: small stages are over before a helper could arrive.
    #[inline]
    pub fn for_each<I>(&mut self, share: bool, items: I, work: impl Fn(I::Item, usize) + Sync)
    where
        I: DoubleEndedIterator + Send,
    {
        if !share || self.door.is_none() {
            return items.for_each(|item| work(item, 0));
        }
        // Workers start from opposite ends, so that each tends to meet the same data at every stage.
        let items = Mutex::new(items);
        let take = |worker: usize| {
            let mut items = lock(&items);
            if worker.is_multiple_of(2) { items.next() } else { items.next_back() }
        };
        self.run(&|worker| {
            while let Some(item) = take(worker) {
                work(item, worker);
            }
        });
    }

    fn run(&mut self, job: Job<'_>) {
        let Some(door) = &self.door else { return job(0) };
        door.job.store((&raw const job).cast_mut().cast(), Relaxed);
        door.state.fetch_add(OPENING | OPEN, Release);
        let opened = Opened(door);
        if door.sleepers.load(Relaxed) > 0 {
            self.helpers.iter().for_each(|helper| helper.thread().unpark());
        }
        job(0);
        drop(opened);
        assert!(!door.panicked.load(Relaxed), "a helper thread panicked");
    }
}

impl Drop for Team {
    fn drop(&mut self) {
        let Some(door) = &self.door else { return };
        door.dismissed.store(true, Relaxed);
        for helper in self.helpers.drain(..) {
            helper.thread().unpark();
            // A helper catches its job's panics, so there is nothing to report here.
            let _ = helper.join();
        }
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Working memory, one per worker, kept between steps for its capacity.
#[derive(Default)]
pub(crate) struct PerWorker<T>(Vec<Slot<T>>);

/// Aligned so that two workers' locks never share a cache line.
#[derive(Default)]
#[repr(align(128))]
struct Slot<T>(Mutex<T>);

impl<T: Default> PerWorker<T> {
    pub fn fit(&mut self, team: &Team) {
        self.0.resize_with(team.size(), Slot::default);
    }

    pub fn of(&self, worker: usize) -> MutexGuard<'_, T> {
        lock(&self.0[worker].0)
    }

    pub fn all(&self) -> impl Iterator<Item = MutexGuard<'_, T>> {
        self.0.iter().map(|slot| lock(&slot.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_is_worked_once_per_stage() {
        const ROUNDS: u32 = sized(500) as u32;
        let mut team = Team::new(4);
        let mut counts = [0u32; 257];
        for _ in 0..ROUNDS {
            team.for_each(true, counts.chunks_mut(5), |chunk, _| chunk.iter_mut().for_each(|n| *n += 1));
        }
        assert_eq!(counts, [ROUNDS; 257]);
    }

    #[test]
    fn a_panic_on_any_worker_reaches_the_caller() {
        let mut team = Team::new(3);
        let stage = AssertUnwindSafe(|| team.for_each(true, 0..1000, |item, _| assert_ne!(item, 999)));
        assert!(catch_unwind(stage).is_err());
    }
}

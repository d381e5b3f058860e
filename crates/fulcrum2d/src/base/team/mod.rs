//! The threads that help with a step.
//!
//! A step is a hundred or so stages of a few microseconds each, which is too fine for a task queue.
//! So helpers wait at a door. For each stage the caller opens it, works, shuts it, and waits only
//! for those who came in. A helper that the system has not scheduled is never waited for, and
//! nothing is allocated.

mod door;
mod gangs;
mod pieces;
#[cfg(feature = "rehearsal")]
mod rehearsal;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

pub use door::Helper;
use door::{Door, Job};
pub(crate) use gangs::Demand;
use gangs::Gang;
use pieces::{MAX_PIECES, Pieces};
#[cfg(feature = "rehearsal")]
pub use rehearsal::Rehearsal;

/// An amount of work from which it is shared. Miri could not run a world of that size, so there it is far less.
pub(crate) const fn sized(amount: usize) -> usize {
    if cfg!(miri) { amount.div_ceil(64) } else { amount }
}

/// How a host is asked for a thread.
pub(crate) type Lender = Arc<dyn Fn(Helper) + Send + Sync>;

#[derive(Default)]
enum Crew {
    #[default]
    Nobody,
    Own(Arc<Door>, Vec<JoinHandle<()>>),
    Lent(Arc<Door>, Lender),
    /// Some threads of another team, for one of its [tasks](gangs).
    Gang(Arc<Gang>),
    /// The caller does all, and times it.
    #[cfg(feature = "rehearsal")]
    Rehearsed(Box<Rehearsal>),
}

/// The caller and its helpers. The default team is the caller alone.
#[derive(Default)]
pub(crate) struct Team {
    helpers: usize,
    crew: Crew,
    /// Kept between steps for their memory.
    gangs: Vec<Arc<Gang>>,
}

impl Team {
    fn of(helpers: usize, crew: Crew) -> Self {
        Self { helpers, crew, gangs: Vec::new() }
    }

    /// A team of up to `size` threads. Results do not depend on the size, so if the system refuses
    /// a thread the team makes do with fewer.
    pub fn new(size: usize) -> Self {
        if size == 1 {
            return Self::default();
        }
        let door = Arc::new(Door::default());
        let spawn = |worker| {
            let door = Arc::clone(&door);
            thread::Builder::new().name(format!("fulcrum-{worker}")).spawn(move || door.serve(worker)).ok()
        };
        let threads: Vec<_> = (1..size).map_while(spawn).collect();
        Self::of(threads.len(), Crew::Own(door, threads))
    }

    /// The caller, and so many of a host's threads.
    pub fn lent(helpers: usize, lender: Lender) -> Self {
        Self::of(helpers, Crew::Lent(Arc::new(Door::for_guests(helpers)), lender))
    }

    /// The caller, playing the parts of `size` threads.
    #[cfg(feature = "rehearsal")]
    pub fn rehearsed(size: usize) -> Self {
        Self::of(size - 1, Crew::Rehearsed(Box::default()))
    }

    #[cfg(feature = "rehearsal")]
    pub fn rehearsal(&self) -> Option<&Rehearsal> {
        if let Crew::Rehearsed(rehearsal) = &self.crew { Some(rehearsal) } else { None }
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.helpers + 1
    }

    /// Gives a host its threads back at the end of a step.
    pub fn rest(&self) {
        if let Crew::Lent(door, _) = &self.crew {
            door.dismissed.store(true, Relaxed);
        }
    }

    /// How many of some blocks go in one piece of work of at least `grain`, and whether there is more than one piece.
    #[inline]
    pub fn pieces(&self, blocks: usize, grain: usize) -> (usize, bool) {
        let share = self.helpers > 0 && blocks >= 2 * grain;
        (if share { blocks.div_ceil((4 * self.size()).min(MAX_PIECES)).max(grain) } else { blocks.max(1) }, share)
    }

    /// The same with one piece for each thread, for even work that comes again and again. Taking over the end of another's
    /// would bring its data across, and the next pass would take it back.
    #[inline]
    pub fn shares(&self, blocks: usize, grain: usize) -> (usize, bool) {
        let pieces = (blocks / grain).clamp(1, self.size());
        (blocks.div_ceil(pieces).max(1), pieces > 1)
    }

    /// Calls `work` with every item and the number of the worker that took it. Unless `share` is
    /// set, the caller does it all: small stages are over before a helper could arrive.
    #[inline]
    pub fn for_each<T: Send>(
        &mut self,
        share: bool,
        mut items: impl Iterator<Item = T>,
        work: impl Fn(T, usize) + Sync,
    ) {
        if !share || self.helpers == 0 {
            return items.for_each(|item| work(item, 0));
        }
        self.divide(true, &mut items, &|own, worker| own.for_each(|item| work(item, worker)));
    }

    /// Like [`Team::for_each`], but `work` draws its worker's items itself, and so can deal with several at once.
    #[inline(never)]
    pub fn divide<T: Send>(
        &mut self,
        share: bool,
        items: &mut dyn Iterator<Item = T>,
        work: &(dyn Fn(&mut dyn Iterator<Item = T>, usize) + Sync),
    ) {
        if !share || self.helpers == 0 {
            return work(items, 0);
        }
        let (mut pieces, size) = (Pieces::new(), self.size());
        #[cfg(feature = "rehearsal")]
        if let Crew::Rehearsed(rehearsal) = &mut self.crew {
            rehearsal.begin_stage(size);
            work(&mut items.inspect(|_| rehearsal.begin_piece()), 0);
            return rehearsal.end_stage();
        }
        while pieces.deal(items, size) > 0 {
            self.run(&|worker| work(&mut pieces.claim(worker), worker));
        }
    }

    fn door(&self) -> Option<&Door> {
        match &self.crew {
            Crew::Own(door, _) | Crew::Lent(door, _) => Some(door),
            Crew::Gang(gang) => Some(&gang.door),
            _ => None,
        }
    }

    fn run(&mut self, job: Job<'_>) {
        let Some(door) = self.door() else { return job(0) };

        let summon = || match &self.crew {
            Crew::Own(_, threads) => threads.iter().for_each(|helper| helper.thread().unpark()),
            Crew::Lent(door, lender) => door.invitations().for_each(&**lender),
            _ => {}
        };
        if door.is_dismissed() {
            door.dismissed.store(false, Relaxed);
        }
        // SAFETY: a door belongs to one team, which is borrowed mutably.
        unsafe { door.run(job, summon) };
    }
}

/// As many threads again, or the same lender.
impl Clone for Team {
    fn clone(&self) -> Self {
        match &self.crew {
            Crew::Lent(_, lender) => Self::lent(self.helpers, Arc::clone(lender)),
            _ => Self::new(self.size()),
        }
    }
}

impl Drop for Team {
    fn drop(&mut self) {
        self.door().into_iter().for_each(|door| door.dismissed.store(true, Relaxed));
        let Crew::Own(_, threads) = &mut self.crew else { return };
        for helper in threads.drain(..) {
            helper.thread().unpark();
            // A helper catches its job's panics, so there is nothing to report here.
            let _ = helper.join();
        }
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn unlocked<T>(mutex: &mut Mutex<T>) -> &mut T {
    mutex.get_mut().unwrap_or_else(PoisonError::into_inner)
}

/// Working memory, one per worker, kept between steps for its capacity.
#[derive(Default)]
pub(crate) struct PerWorker<T> {
    caller: Mutex<T>,
    helpers: Vec<Slot<T>>,
}

/// Aligned so that two workers' locks never share a cache line.
#[derive(Default)]
#[repr(align(128))]
struct Slot<T>(Mutex<T>);

impl<T: Default> PerWorker<T> {
    pub fn fit(&mut self, team: &Team) {
        self.helpers.resize_with(team.helpers, Slot::default);
    }

    pub fn of(&self, worker: usize) -> MutexGuard<'_, T> {
        lock(worker.checked_sub(1).map_or(&self.caller, |helper| &self.helpers[helper].0))
    }

    pub fn all(&mut self) -> impl Iterator<Item = &mut T> {
        let all = std::iter::once(&mut self.caller).chain(self.helpers.iter_mut().map(|slot| &mut slot.0));
        all.map(unlocked)
    }
}

impl<T> PerWorker<Vec<T>> {
    /// The caller's list, with all the others moved to its end.
    pub fn merged(&mut self) -> &mut Vec<T> {
        let own = unlocked(&mut self.caller);
        self.helpers.iter_mut().for_each(|slot| own.append(unlocked(&mut slot.0)));
        own
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;

    #[test]
    fn every_item_is_worked_once_per_stage() {
        const ROUNDS: u32 = sized(500) as u32;
        let lent = Team::lent(2, Arc::new(|helper| drop(thread::spawn(|| helper.run()))));
        for mut team in [Team::new(4), lent] {
            let mut counts = [0u32; 257];
            // From more pieces than are dealt at once to fewer than there are hands.
            for size in [1, 2, 5, 200].into_iter().cycle().take(ROUNDS as usize) {
                team.for_each(true, counts.chunks_mut(size), |chunk, _| chunk.iter_mut().for_each(|n| *n += 1));
            }
            assert_eq!(counts, [ROUNDS; 257]);
        }
    }

    #[test]
    fn a_panic_on_any_worker_reaches_the_caller() {
        let mut team = Team::new(3);
        let stage = AssertUnwindSafe(|| team.for_each(true, 0..1000, |item, _| assert_ne!(item, 999)));
        assert!(catch_unwind(stage).is_err());
    }
}

//! Doing several long tasks at once, each of which has stages to share.
//!
//! The thread that takes a task leads a *gang*, which has a door of its own. A thread that finds no task left joins the
//! gang that has the most work for each of its threads, and joins another when that is done.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;

use super::door::Door;
use super::pieces::{MAX_PIECES, Pieces};
use super::{Crew, Team};

/// How long a task is, in any unit, and the most threads that it can use.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    pub work: usize,
    pub threads: usize,
}

impl Demand {
    /// How much a gang of some size needs one more thread, if it can use that.
    pub(super) fn need(self, threads: usize) -> Option<usize> {
        (threads < self.threads).then(|| self.work / threads)
    }
}

/// Aligned so that two gangs' doors never share a cache line.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Gang {
    pub door: Door,
    /// How many threads have joined its leader.
    helpers: AtomicUsize,
}

/// Helps gangs for as long as any can use another thread.
fn assist(gangs: &[Arc<Gang>], demands: &[Demand]) {
    loop {
        let open = gangs.iter().zip(demands).filter(|(gang, _)| !gang.door.is_dismissed());
        let needs = open.filter_map(|(gang, demand)| {
            let helpers = gang.helpers.load(Relaxed);
            Some((demand.need(helpers + 1)?, gang, helpers))
        });
        let Some((_, gang, helpers)) = needs.max_by_key(|&(need, ..)| need) else { return };
        // Of threads that choose at the same moment, all but one choose again.
        if gang.helpers.compare_exchange(helpers, helpers + 1, Relaxed, Relaxed).is_ok() {
            while !gang.door.is_dismissed() {
                gang.door.help(helpers + 1);
            }
        }
    }
}

impl Team {
    /// Calls `work` with every task, the team that helps with it, and the number of the worker that leads that. Within
    /// such a team, workers have numbers of its own.
    pub fn for_each_in_gangs<T: Send>(
        &mut self,
        tasks: &mut dyn Iterator<Item = (T, Demand)>,
        work: &(dyn Fn(T, &mut Self, usize) + Sync),
    ) {
        let mut tasks = tasks.peekable();
        while let Some(first) = tasks.next() {
            if self.helpers == 0 || tasks.peek().is_none() {
                work(first.0, self, 0);
                continue;
            }
            let mut some = std::iter::once(first).chain(&mut tasks).take(MAX_PIECES);
            #[cfg(feature = "rehearsal")]
            if let Crew::Rehearsed(rehearsal) = &mut self.crew {
                rehearsal.play_gangs(self.helpers + 1, some.collect(), work);
                continue;
            }
            self.run_gangs(&mut some, work);
        }
    }

    fn run_gangs<T: Send>(
        &mut self,
        tasks: &mut dyn Iterator<Item = (T, Demand)>,
        work: &(dyn Fn(T, &mut Self, usize) + Sync),
    ) {
        let (mut pieces, mut demands) = (Pieces::new(), ArrayVec::<_, MAX_PIECES>::new());
        let mut numbered = tasks.enumerate().map(|(index, (task, demand))| {
            demands.push(demand);
            (index, task)
        });
        let (count, mut gangs) = (pieces.deal(&mut numbered, self.size()), std::mem::take(&mut self.gangs));
        gangs.resize_with(gangs.len().max(count), Arc::default);
        for gang in &gangs[..count] {
            gang.helpers.store(0, Relaxed);
            gang.door.dismissed.store(false, Relaxed);
        }
        self.run(&|worker| {
            for (index, task) in pieces.claim(worker) {
                // Dropping this team dismisses its helpers, even if the work panics.
                work(task, &mut Self::of(0, Crew::Gang(Arc::clone(&gangs[index]))), worker);
            }
            // Every task has a leader by now, so each gang will be dismissed.
            assist(&gangs, &demands);
        });
        self.gangs = gangs;
    }

    /// Has a gang's next stages count on the threads that have joined it by now. Other teams stay as they are.
    #[inline]
    pub fn muster(&mut self) {
        if let Crew::Gang(gang) = &self.crew {
            self.helpers = gang.helpers.load(Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::thread;

    use super::super::sized;
    use super::*;

    #[test]
    fn every_item_of_every_task_is_worked_once_per_stage() {
        const STAGES: u32 = sized(100) as u32;
        let lent = Team::lent(2, Arc::new(|helper| drop(thread::spawn(|| helper.run()))));
        for mut team in [Team::new(1), Team::new(2), Team::new(5), lent] {
            // From one task to more than are dealt at once.
            for tasks in [1, 2, 3, 7, sized(MAX_PIECES) + 1, sized(MAX_PIECES) + 2] {
                let mut counts: Vec<_> = (0..tasks).map(|task| vec![0; 1 + task % 4 * 9]).collect();
                let mut tasks = counts.iter_mut().map(|counts| {
                    let demand = Demand { work: counts.len(), threads: counts.len() };
                    (counts, demand)
                });
                team.for_each_in_gangs(&mut tasks, &|counts, team, _| {
                    for _ in 0..STAGES {
                        team.muster();
                        team.for_each(true, counts.iter_mut(), |count, _| *count += 1);
                    }
                });
                assert!(counts.concat().iter().all(|&count| count == STAGES));
            }
        }
    }

    #[test]
    fn a_gang_is_joined_by_threads_that_are_free_and_by_no_more_than_it_can_use() {
        for (size, most, expected) in [(2, 2, 2), (4, 9, 4), (4, 3, 3)] {
            let (mut team, seen) = (Team::new(size), AtomicUsize::new(0));
            let mut tasks =
                [(true, Demand { work: 9, threads: most }), (false, Demand { work: 1, threads: 1 })].into_iter();
            team.for_each_in_gangs(&mut tasks, &|is_long, gang, _| {
                if is_long {
                    // It goes on for a while after they have come, so that one too many would show.
                    for _ in 0..sized(100) {
                        thread::yield_now();
                        gang.muster();
                        while gang.size() < expected {
                            thread::yield_now();
                            gang.muster();
                        }
                    }
                    seen.store(gang.size(), Relaxed);
                }
            });
            assert_eq!(seen.into_inner(), expected);
        }
    }

    #[test]
    fn a_panic_in_any_gang_reaches_the_caller() {
        for (size, bad) in [2, 4].into_iter().flat_map(|size| (0..5).map(move |bad| (size, bad))) {
            let mut team = Team::new(size);
            let mut tasks = (0..5).map(|task| (task, Demand { work: 1, threads: 4 }));
            let stage = AssertUnwindSafe(|| team.for_each_in_gangs(&mut tasks, &|task, _, _| assert_ne!(task, bad)));
            assert!(catch_unwind(stage).is_err());
        }
    }
}

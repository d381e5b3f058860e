//! The door at which helpers wait for a stage.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, AtomicU64};
use std::thread;

use super::sized;

/// What a stage has each worker do, given its number.
pub(super) type Job<'a> = &'a (dyn Fn(usize) + Sync);

// The door's state: the number of helpers inside, whether it is open, and a count of openings.
const INSIDE: u64 = OPEN - 1;
const OPEN: u64 = 1 << 16;
const OPENING: u64 = OPEN << 1;

/// Polls before a waiting thread starts to give up its time slice between them.
const SPINS: u32 = sized(2000) as u32;
/// Polls before an idle helper stops waiting.
const PATIENCE: u32 = 2 * SPINS;

#[derive(Default)]
pub(super) struct Door {
    state: AtomicU64,
    /// Points to the caller's [`Job`] while the door is open or anyone is inside.
    job: AtomicPtr<()>,
    /// How many helpers would have to be woken or sent for.
    away: AtomicU32,
    panicked: AtomicBool,
    /// Whether helpers are to stop waiting.
    pub dismissed: AtomicBool,
    /// For each helper that a host lends: whether the host has its [`Helper`].
    sent_for: Vec<AtomicBool>,
}

fn wait(polls: u32) {
    if polls < SPINS { std::hint::spin_loop() } else { thread::yield_now() }
}

impl Door {
    /// A door for so many helpers that a host lends.
    pub fn for_guests(count: usize) -> Self {
        let sent_for = (0..count).map(|_| AtomicBool::new(false)).collect();
        Self { away: AtomicU32::new(count as u32), sent_for, ..Self::default() }
    }

    pub fn is_dismissed(&self) -> bool {
        self.dismissed.load(Relaxed)
    }

    /// Helps with each stage, until none has come for a while or helpers are dismissed.
    pub fn help(&self, worker: usize) {
        let (mut served, mut polls) = (0, 0);
        while polls < PATIENCE && !self.is_dismissed() {
            let state = self.state.load(Relaxed);
            if state & OPEN == 0 || state / OPENING == served {
                wait(polls);
                polls += 1;
            } else if self.state.compare_exchange_weak(state, state + 1, Acquire, Relaxed).is_ok() {
                // SAFETY: we came in through an open door, so `Door::run` has published this pointer, and does not
                // return or unwind until we have left.
                let job = unsafe { *self.job.load(Relaxed).cast::<Job<'_>>() };
                if catch_unwind(AssertUnwindSafe(|| job(worker))).is_err() {
                    self.panicked.store(true, Relaxed);
                }
                self.state.fetch_sub(1, Release);
                (served, polls) = (state / OPENING, 0);
            }
        }
    }

    /// The whole life of one of a team's own threads.
    pub fn serve(&self, worker: usize) {
        loop {
            self.help(worker);
            if self.is_dismissed() {
                return;
            }
            // Missing a wake-up only costs this helper one stage.
            self.away.fetch_add(1, Relaxed);
            thread::park();
            self.away.fetch_sub(1, Relaxed);
        }
    }

    /// A [`Helper`] for each worker that the host has none for.
    pub fn invitations(self: &Arc<Self>) -> impl Iterator<Item = Helper> {
        let absent = self.sent_for.iter().zip(1..).filter(|(sent_for, _)| !sent_for.swap(true, Acquire));
        absent.map(|(_, worker)| {
            self.away.fetch_sub(1, Relaxed);
            Helper { door: Arc::clone(self), worker }
        })
    }

    /// Does a job as worker zero, beside whichever helpers come. It calls `summon` if any are away.
    ///
    /// # Safety
    ///
    /// Calls on one door must not overlap.
    pub unsafe fn run(&self, job: Job<'_>, summon: impl FnOnce()) {
        self.job.store((&raw const job).cast_mut().cast(), Relaxed);
        self.state.fetch_add(OPENING | OPEN, Release);
        let opened = Opened(self);
        if self.away.load(Relaxed) > 0 {
            summon();
        }
        job(0);
        drop(opened);
        assert!(!self.panicked.load(Relaxed), "a helper thread panicked");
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

/// A request for one thread's help with a step. See [`World::lend_threads`](crate::World::lend_threads).
#[must_use = "it helps only if it is run"]
pub struct Helper {
    door: Arc<Door>,
    worker: usize,
}

impl Helper {
    /// Works on the step from the calling thread. It returns when the step is over, or has had nothing to share for about
    /// a millisecond. Between steps it returns at once.
    pub fn run(self) {
        self.door.help(self.worker);
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.door.away.fetch_add(1, Relaxed);
        self.door.sent_for[self.worker - 1].store(false, Release);
    }
}

impl fmt::Debug for Helper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Helper").finish_non_exhaustive()
    }
}

//! Timing, on one thread, the work that many would share.

use std::time::{Duration, Instant};

use super::{Demand, Team};

/// Sums over the stages that a team of some size would share.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Rehearsal {
    /// How many there were.
    pub stages: u32,
    /// The time of all their pieces.
    pub work: Duration,
    /// The time of each one's longest piece.
    pub chain: Duration,
    /// The time of each one's busiest worker, if every piece goes to the first that is free.
    pub span: Duration,
    loads: Vec<Duration>,
    longest: Duration,
    started: Option<Instant>,
}

impl Rehearsal {
    pub(super) fn begin_stage(&mut self, workers: usize) {
        self.loads.resize(workers, Duration::ZERO);
        self.stages += 1;
    }

    pub(super) fn begin_piece(&mut self) {
        let now = Instant::now();
        let time = self.started.replace(now).map_or(Duration::ZERO, |start| now - start);
        self.loads.iter_mut().min().into_iter().for_each(|load| *load += time);
        (self.work, self.longest) = (self.work + time, self.longest.max(time));
    }

    pub(super) fn end_stage(&mut self) {
        self.begin_piece();
        self.chain += std::mem::take(&mut self.longest);
        self.span += self.loads.drain(..).max().unwrap_or_default();
        self.started = None;
    }

    /// A stage of [gangs](super::gangs). Each keeps the workers that it begins with.
    pub(super) fn play_gangs<T>(
        &mut self,
        workers: usize,
        tasks: Vec<(T, Demand)>,
        work: &dyn Fn(T, &mut Team, usize),
    ) {
        let (mut sizes, mut stages) = (vec![1; tasks.len()], 0);
        for _ in tasks.len()..workers {
            let needs =
                tasks.iter().zip(&mut sizes).filter_map(|((_, demand), size)| Some((demand.need(*size)?, size)));
            needs.max_by_key(|&(need, _)| need).into_iter().for_each(|(_, size)| *size += 1);
        }
        self.begin_stage(workers);
        for ((task, _), size) in tasks.into_iter().zip(sizes) {
            let mut gang = Team::rehearsed(size);
            let start = Instant::now();
            work(task, &mut gang, 0);
            let (time, own) = (start.elapsed(), gang.rehearsal().cloned().unwrap_or_default());
            let alone = time.saturating_sub(own.work);
            self.loads.iter_mut().min().into_iter().for_each(|load| *load += alone + own.span);
            (self.work, self.longest) = (self.work + time, self.longest.max(alone + own.chain));
            stages = stages.max(own.stages);
        }
        self.stages += stages;
        self.end_stage();
    }
}

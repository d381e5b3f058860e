//! Pairs that wait to be collided, stored as the kernel takes them.

use arrayvec::ArrayVec;

use crate::base::each::Each;
use crate::base::wide::{Block, Column, LANES, Real, Simd, WideMask};
use crate::geometry::shape::Corner;
use crate::model::collider::Traits;

/// The blocks in a queue. The more there are, the fuller are the lanes of the later rounds.
const DEPTH: usize = 16;

/// Where a pair's records are: its span, and its lane within that.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Berth {
    pub span: u8,
    pub slot: u8,
}

/// A pair that is to be collided.
#[derive(Clone, Copy, Debug)]
pub(super) struct Job<'a> {
    pub hulls: [&'a [Corner]; 2],
    pub radii: [f32; 2],
    pub bodies: [u32; 2],
    /// How far into the step the pair is known not to touch, in seconds.
    pub time: f32,
    pub berth: Berth,
    /// The bits of its colliders' traits, and perhaps [`Job::APART`].
    pub traits: u32,
}

impl Job<'_> {
    /// Stands among the traits for a pair that is not a contact.
    pub const APART: u32 = 1 << u16::BITS;

    pub fn has(&self, traits: Traits) -> bool {
        self.traits & u32::from(traits.bits()) != 0
    }

    pub fn is_solving(&self) -> bool {
        self.traits & Self::APART == 0
    }

    /// Whether its second hull is a disc, its first alone is, both are small, or either is large.
    #[inline(always)]
    pub fn class(&self) -> usize {
        let [first, second] = self.hulls.each(<[Corner]>::len);
        usize::from(second > 1) * (1 + usize::from(first > 1) * (1 + usize::from(first.max(second) > 4)))
    }
}

/// Eight jobs of one class. A lane that is not in use has some other job of that class.
pub(super) struct JobBlock<'a> {
    pub hulls: [[&'a [Corner]; LANES]; 2],
    pub radii: [Column<f32>; 2],
    pub bodies: [Column<u32>; 2],
    pub time: Column<f32>,
    traits: Column<u32>,
    pub berths: [Berth; LANES],
}

impl<'a> JobBlock<'a> {
    #[inline(always)]
    fn splat(job: Job<'a>) -> Self {
        Self {
            hulls: job.hulls.each(|hull| [hull; LANES]),
            radii: job.radii.each(|radius| Column([radius; LANES])),
            bodies: job.bodies.each(|body| Column([body; LANES])),
            time: Column([job.time; LANES]),
            traits: Column([job.traits; LANES]),
            berths: [job.berth; LANES],
        }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Job<'a> {
        Job {
            hulls: [self.hulls[0][lane % LANES], self.hulls[1][lane % LANES]],
            radii: self.radii.get(lane),
            bodies: self.bodies.get(lane),
            time: self.time[lane],
            berth: self.berths[lane % LANES],
            traits: self.traits[lane],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, job: Job<'a>) {
        [self.hulls[0][lane % LANES], self.hulls[1][lane % LANES]] = job.hulls;
        self.radii.set(lane, job.radii);
        self.bodies.set(lane, job.bodies);
        (self.time[lane], self.berths[lane % LANES], self.traits[lane]) = (job.time, job.berth, job.traits);
    }

    /// The lanes that have any of some traits.
    #[inline(always)]
    pub fn have<S: Simd>(&self, simd: S, traits: u32) -> WideMask<S> {
        let mut found = Column::default();
        for lane in 0..LANES {
            found[lane] = (self.traits[lane] & traits) as i32 as f32;
        }
        found.load(simd).over(0.0)
    }
}

/// The jobs of one [class](Job::class).
pub(super) struct Queue<'a> {
    pub blocks: ArrayVec<JobBlock<'a>, DEPTH>,
    pub len: usize,
}

impl<'a> Queue<'a> {
    /// A constant would be copied whole, with the blocks that it does not have yet.
    #[inline(always)]
    pub fn new() -> Self {
        Self { blocks: ArrayVec::new(), len: 0 }
    }

    /// Returns whether it is full now.
    #[inline(always)]
    pub fn push(&mut self, job: Job<'a>) -> bool {
        match self.blocks.get_mut(self.len / LANES) {
            Some(block) => block.set(self.len, job),
            None => self.blocks.push(JobBlock::splat(job)),
        }
        self.len += 1;
        self.len == DEPTH * LANES
    }
}

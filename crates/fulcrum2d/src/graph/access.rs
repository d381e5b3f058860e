//! Lending the graph's records to threads. This is the only code that lets several threads write one table.
//!
//! Three facts keep their writes apart. Each is kept by the verbs in this folder, rests on fields that nothing outside it
//! can write, and is tested by [`check`](super::check):
//!
//! 1. An awake body is a member of exactly one batch, at exactly one seat, and no other body is in any.
//! 2. No two constraints of one color share a dynamic body, but in an overflow color.
//! 3. Contacts on opposite sides of a [cut](super::zones) share no dynamic body.
//!
//! So a piece of work is a batch, some blocks of seats, some joints of one color, or one side of a cut. A kernel finds the
//! records of its piece through a [`SeatBlock`], a [`ContactSeats`] or a [`JointBlock`], which only this folder fills in.

use std::iter::{from_fn, once};

use arrayvec::ArrayVec;

use crate::base::each::Each;
use crate::base::math::Pose;
use crate::base::roster::Rosters;
use crate::base::team::{Demand, Team};
use crate::base::twist::{Load, Move, SolverVelocity, Twist};
use crate::base::wide::{Block, Column, Indices, LANES, Offsets, ReadOnly, Record, Shared, Simd, live_lanes};
use crate::graph::batches::{SetsMut, Zone};
use crate::graph::zones::MAX_STRIPS;
use crate::graph::{Batch, Color, ContactBlock, Graph, JointBlock, Links, WatchBlock, is_anchored, is_overflow};
use crate::model::body::{Bodies, Extent, Inertia, NOBODY, Partner};
use crate::model::joint::Kernel;

/// The least number of blocks of constraints that are worth handing to another thread.
const GRAIN: usize = crate::base::team::sized(12);

/// The bodies at eight seats of a batch.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SeatBlock {
    bodies: Offsets,
    members: u8,
}

impl SeatBlock {
    /// An empty seat has [`NOBODY`].
    #[inline(always)]
    pub fn bodies(&self) -> &Offsets {
        &self.bodies
    }

    /// The lanes that hold members, rather than guests or nothing.
    #[inline(always)]
    pub fn members(&self) -> u8 {
        self.members
    }
}

/// The seats of eight contacts of one color. For a first body that is not dynamic, it has that body's slot.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ContactSeats([Offsets; 2]);

impl ContactSeats {
    /// Looks up those of a block, and returns its bodies. Outside an overflow color, an empty lane gets the seats of the first.
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, links: &Links, color: Color, watch: &WatchBlock) -> [Offsets; 2] {
        let bodies = Offsets::of_both(simd, &watch.bodies);
        self.0[0] = if color.anchored { bodies[0] } else { Self::seats_of(simd, links, color, &bodies[0]) };
        self.0[1] = Self::seats_of(simd, links, color, &bodies[1]);
        bodies
    }

    #[inline(always)]
    fn seats_of<S: Simd>(simd: S, links: &Links, color: Color, bodies: &Offsets) -> Offsets {
        let seats = bodies.look_up(&links.seats.0);
        Offsets::filled(simd, &seats, if color.overflow { 0 } else { seats[0] })
    }
}

impl std::ops::Deref for ContactSeats {
    type Target = [Offsets; 2];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// A table of bodies, of which each batch reads its own members and what is in no batch, and writes only its members.
#[derive(Clone, Copy)]
pub(crate) struct BodyTable<'a, T>(Shared<'a, T>);

// SAFETY: the only write is `store`, to the members of a `SeatBlock`. By fact 1 those are in no other batch, and in no
// other block of this one. A batch's constraints name only its own members and bodies that are in no batch, and it
// writes its members when it is done with its constraints.
unsafe impl<T: Record> Sync for BodyTable<'_, T> {}

impl<'a, T: Record> BodyTable<'a, T> {
    #[inline(always)]
    pub fn get(self, body: u32) -> T {
        self.0.get(body)
    }

    #[inline(always)]
    pub fn gather<S: Simd>(self, simd: S, bodies: &impl Indices) -> T::Wide<S> {
        self.0.gather(simd, bodies)
    }

    /// Writes the records of those members whose bits are set in `lanes`.
    #[inline(always)]
    pub fn store<S: Simd>(self, simd: S, seats: &SeatBlock, records: T::Wide<S>, lanes: u8) {
        self.0.scatter(simd, &seats.bodies, records, lanes & seats.members);
    }

    /// It or a table of seats, for a kernel that reads from either.
    #[inline(always)]
    pub fn or<U: Record>(self, chosen: bool, other: Shared<'a, U>) -> ReadOnly<'a, U> {
        ReadOnly::of(if chosen { self.0.cast() } else { other })
    }
}

/// The model's tables of bodies, while batches are solved.
#[derive(Clone, Copy)]
pub(crate) struct BodyTables<'a> {
    pub poses: BodyTable<'a, Pose>,
    pub velocities: BodyTable<'a, Twist>,
    pub previous: BodyTable<'a, Twist>,
    pub moves: BodyTable<'a, Move>,
    pub loads: BodyTable<'a, Load>,
    pub inertias: &'a [Inertia],
    pub extents: &'a [Extent],
    pub joints: &'a Rosters<Partner>,
}

/// The tables of one batch that its constraints write, by seat.
#[derive(Clone, Copy)]
pub(crate) struct SeatTables<'a> {
    pub velocities: Shared<'a, SolverVelocity>,
    pub late: Shared<'a, Twist>,
}

/// Seat tables on their way to the threads of one `for_each`.
#[derive(Clone, Copy)]
struct Lent<'a>(&'a SeatTables<'a>);

// SAFETY: each `for_each` below ends before the next begins, and covers either constraints of one color or zones that cuts part.
// By facts 2 and 3 no two of its pieces share a dynamic body, and kernels write only the seats of those. An overflow
// color, whose constraints do share bodies, is one piece.
unsafe impl Sync for Lent<'_> {}

impl<'a> Lent<'a> {
    /// A closure that calls this captures the whole wrapper, and not only what is in it.
    fn tables(&self) -> &'a SeatTables<'a> {
        self.0
    }
}

/// Some contacts of one color, with one of `rows` for each block.
pub(crate) struct ColorRun<'a, R> {
    pub color: Color,
    pub rows: &'a mut [R],
    pub contacts: &'a mut [ContactBlock],
    pub watches: &'a [WatchBlock],
}

/// The colors of a zone in their order.
pub(crate) struct ColorRuns<'a, R> {
    sets: SetsMut<'a>,
    rows: &'a mut [R],
}

impl<'a, R> Iterator for ColorRuns<'a, R> {
    type Item = ColorRun<'a, R>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (number, set) = self.sets.next()?;
        let color = Color { anchored: is_anchored(number), overflow: is_overflow(number) };
        let (watches, contacts) = (&set.watches.blocks, &mut set.contacts.blocks);
        Some(ColorRun { color, rows: self.rows.split_off_mut(..watches.len())?, contacts, watches })
    }
}

/// What a pass does to some contacts, a color at a time. A small batch has only a block or two of each, so a call for
/// each color would cost about as much as solving it.
type Visit<'a, R> = &'a (dyn Fn(&SeatTables<'_>, &mut ColorRuns<'_, R>) + Sync);

/// A cut with all that is on both sides of it, or else one strip.
struct Region<'a, R> {
    zones: &'a mut [Zone],
    rows: &'a mut [R],
}

impl<'a, R: Send> Region<'a, R> {
    /// Its middle zone by itself, and the regions before and after that.
    fn split(self) -> [Self; 3] {
        let (Self { mut zones, mut rows }, count) = (self, |zones: &[Zone]| zones.iter().map(|zone| zone.rows).sum());
        let side = zones.len() / 2;
        let [before, middle, after] = [side, 1, side].each(|len| {
            let zones = zones.split_off_mut(..len).unwrap_or_default();
            Self { rows: rows.split_off_mut(..count(zones)).unwrap_or_default(), zones }
        });
        [middle, before, after]
    }

    /// One pass, a zone at a time.
    fn visit(self, lent: Lent<'_>, visit: Visit<'_, R>) {
        let Self { zones: [zone], rows } = self else {
            return self.split().into_iter().for_each(|part| part.visit(lent, visit));
        };
        visit(lent.tables(), &mut ColorRuns { sets: zone.sets_mut(), rows });
    }

    /// One pass, in which the cuts at each depth are solved side by side until there is a region for each thread.
    fn share(self, lent: Lent<'_>, team: &mut Team, visit: Visit<'_, R>) {
        let alone = |region: Self, _| region.visit(lent, visit);
        let mut regions = ArrayVec::<Self, MAX_STRIPS>::new();
        regions.push(self);
        while regions.len() < team.size() && regions[0].zones.len() > 1 {
            let mut cuts = ArrayVec::<Self, MAX_STRIPS>::new();
            for [cut, before, after] in regions.take().into_iter().map(Self::split) {
                cuts.push(cut);
                regions.extend([before, after]);
            }
            let rows: usize = cuts.iter().skip(1).map(|cut| cut.rows.len()).sum();
            team.for_each(rows >= GRAIN, cuts.drain(..), alone);
        }
        team.for_each(true, regions.drain(..), alone);
    }
}

impl Batch {
    /// Whether its passes are long enough for threads to gain more than handing its bodies back and forth costs.
    fn is_worth_sharing(&self) -> bool {
        let constraints = || self.constraint_blocks().into_iter().sum::<usize>();
        self.cuts.strips() > 1 && constraints() + self.members.len() / (16 * LANES) >= 10 * GRAIN
    }

    /// Contacts can use a thread for each strip, and joints one for each piece of a color.
    fn demand(&self) -> Demand {
        let pieces = self.joints.iter().map(|set| set.lanes.blocks.len() / GRAIN);
        Demand {
            work: self.constraint_blocks().into_iter().sum(),
            threads: pieces.fold(self.cuts.strips(), usize::max),
        }
    }

    /// One of its blocks of seats, from the second on. Those of the members come first, and then those of the guests.
    #[inline(always)]
    pub fn seat_block<S: Simd>(&self, simd: S, index: usize) -> SeatBlock {
        let start = (index - 1) * LANES;
        let (list, members) = match start.checked_sub(self.members.len().next_multiple_of(LANES)) {
            Some(start) => (&self.guests[start..], 0),
            None => (&self.members[start..], live_lanes(self.members.len() - start)),
        };
        let padded = || std::array::from_fn(|lane| list.get(lane).copied().unwrap_or(NOBODY));
        SeatBlock { bodies: Offsets::of(simd, &Column(list.first_chunk().copied().unwrap_or_else(padded))), members }
    }

    /// Visits its joints, but for the linkages, a color at a time.
    #[inline]
    pub fn visit_joints(
        &mut self,
        tables: &SeatTables<'_>,
        team: &mut Team,
        visit: impl Fn(&SeatTables<'_>, Kernel, &mut [JointBlock]) + Sync,
    ) {
        let lent = Lent(tables);
        for set in self.joints.iter_mut().filter(|set| set.lanes.len() > 0) {
            let (kernel, (size, share)) = (set.kernel, team.shares(set.lanes.blocks.len(), GRAIN));
            if !share {
                visit(tables, kernel, &mut set.lanes.blocks);
                continue;
            }
            team.for_each(true, set.lanes.blocks.chunks_mut(size), |blocks, _| visit(lent.tables(), kernel, blocks));
        }
    }

    /// Visits its contacts. There is one of `rows` for each block, as [`Batch::number_rows`] counted them.
    pub fn visit_contacts<R: Send>(
        &mut self,
        tables: &SeatTables<'_>,
        rows: &mut [R],
        team: &mut Team,
        visit: Visit<'_, R>,
    ) {
        let whole = Region { zones: &mut self.contacts[..self.cuts.zones()], rows };
        match whole {
            // A small batch does not wait for its region to be copied into a call.
            Region { zones: [zone], rows } => visit(tables, &mut ColorRuns { sets: zone.sets_mut(), rows }),
            _ if team.size() > 1 => whole.share(Lent(tables), team, visit),
            _ => whole.visit(Lent(tables), visit),
        }
    }
}

/// Some blocks of pairs, for the narrow phase. Their geometry can be changed, but not their bodies.
pub(crate) struct Chunk<'a> {
    watches: &'a mut [WatchBlock],
    /// `None` for pairs that are apart.
    pub contacts: Option<&'a mut [ContactBlock]>,
}

impl Chunk<'_> {
    /// Takes up to so many blocks off its front, if it has any.
    #[inline]
    pub fn split_off(&mut self, blocks: usize) -> Option<Self> {
        let len = Some(blocks.min(self.watches.len())).filter(|&len| len > 0)?;
        Some(Self {
            watches: self.watches.split_off_mut(..len)?,
            contacts: self.contacts.as_mut().and_then(|contacts| contacts.split_off_mut(..len)),
        })
    }

    #[inline(always)]
    pub fn watches(&self) -> &[WatchBlock] {
        self.watches
    }

    /// Notes the relative pose at which a pair was collided, and its [slack](Self::set_slack).
    #[inline(always)]
    pub fn set_watch(&mut self, slot: usize, pose: Pose, slack: f32, reach: f32) {
        self.watches[slot / LANES].pose.set(slot, pose);
        self.set_slack(slot, slack, reach);
    }

    /// Says how far a pair may move from that pose before it is collided again, and what a radian counts as.
    #[inline(always)]
    pub fn set_slack(&mut self, slot: usize, slack: f32, reach: f32) {
        let watch = &mut self.watches[slot / LANES];
        (watch.slack[slot], watch.reach[slot]) = (slack, reach);
    }
}

impl Graph {
    /// Shares out the pairs that are apart or being solved, in chunks of at least so many blocks where there are so many.
    /// `work` is given the number of its worker.
    pub fn divide_pairs(
        &mut self,
        grain: usize,
        team: &mut Team,
        work: impl for<'a> Fn(&Links, &mut dyn Iterator<Item = Chunk<'a>>, usize) + Sync,
    ) {
        let Self { links, batches, apart, .. } = self;
        let solving = || batches.iter().flat_map(Batch::sets).map(|(_, set)| set.watches.blocks.len()).sum::<usize>();
        let (size, share) =
            if team.size() > 1 { team.pieces(solving() + apart.blocks.len(), grain) } else { (usize::MAX, false) };
        let near = batches.iter_mut().flat_map(|batch| &mut batch.contacts).flat_map(Zone::sets_mut);
        let near =
            near.map(|(_, set)| Chunk { watches: &mut set.watches.blocks, contacts: Some(&mut set.contacts.blocks) });
        // With the contacts in the middle, each of two workers meets the zones that it will solve.
        let middle = if share { apart.blocks.len() / 2 } else { 0 };
        let [first, last] =
            <[_; 2]>::from(apart.blocks.split_at_mut(middle)).each(|watches| once(Chunk { watches, contacts: None }));
        let mut lists = first.chain(near).chain(last);
        if !share {
            return work(links, &mut lists, 0);
        }
        let mut chunks = lists.flat_map(|mut list| from_fn(move || list.split_off(size)));
        team.divide(true, &mut chunks, &|chunks, worker| work(links, chunks, worker));
    }

    /// Visits each batch that has bodies, with its own one of `work`, the team that may help with it, and the number of the
    /// worker. Threads take batches whole, and then form gangs for those that would have kept the rest waiting.
    pub fn for_each_batch<T: Send>(
        &mut self,
        bodies: &mut Bodies,
        work: &mut [T],
        team: &mut Team,
        visit: impl Fn(&Links, &BodyTables<'_>, (&mut Batch, &mut T), &mut Team, usize) + Sync,
    ) {
        let Self { links, batches, .. } = self;
        let tables = &BodyTables {
            poses: BodyTable(Shared::new(&mut bodies.poses.0)),
            velocities: BodyTable(Shared::new(&mut bodies.velocities.0)),
            previous: BodyTable(Shared::new(&mut bodies.previous.0)),
            moves: BodyTable(Shared::new(&mut bodies.moves.0)),
            loads: BodyTable(Shared::new(&mut bodies.loads.0)),
            inertias: &bodies.inertias.0,
            extents: &bodies.extents.0,
            joints: &bodies.joints,
        };
        let total: usize = batches.iter().map(|batch| batch.members.len()).sum();
        let (workers, is_empty) = (team.size(), |batch: &Batch| batch.members.is_empty());
        let is_shared =
            |batch: &Batch| workers > 1 && 2 * batch.members.len() * workers > total && batch.is_worth_sharing();
        let is_whole = |batch: &Batch| !is_empty(batch) && !is_shared(batch);
        let share = workers > 1 && batches.iter().filter(|batch| is_whole(batch)).count() > 1;
        let whole = batches.iter_mut().zip(&mut *work).filter(|(batch, _)| is_whole(batch));
        team.for_each(share, whole, |batch, worker| visit(links, tables, batch, &mut Team::default(), worker));
        let mut shared = batches.iter_mut().zip(work).filter(|(batch, _)| is_shared(batch)).map(|(batch, work)| {
            let demand = batch.demand();
            ((batch, work), demand)
        });
        if workers > 1 {
            team.for_each_in_gangs(&mut shared, &|batch, gang, worker| visit(links, tables, batch, gang, worker));
        }
    }
}

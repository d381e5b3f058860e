//! Lending the graph's records to threads. This is the only code that lets several threads write one table.
//!
//! Three facts keep their writes apart. Each is kept by the verbs in this folder, rests on fields that nothing outside it
//! can write, and is tested by [`check`](super::check):
//!
//! 1. An awake body is a member of exactly one batch, at exactly one seat, and no other body is in any.
//! 2. No two constraints of one color share a dynamic body, but in an overflow color.
//! 3. The contacts of two zones share no dynamic body, unless one is the common zone.
//!
//! So a piece of work is a batch, some blocks of seats, some constraints of one color, or a zone. A kernel finds the
//! records of its piece through a [`SeatBlock`], a [`ContactSeats`] or a [`JointBlock`], which only this folder fills in.

use crate::base::arena::Arena;
use crate::base::math::Pose;
use crate::base::team::Team;
use crate::base::twist::{Load, Move, SolverVelocity, Twist};
use crate::base::wide::{Block, Column, LANES, Line, Record, Shared, Simd, TWIN_LANES, live_lanes};
use crate::graph::batches::Zone;
use crate::graph::zones::MAX_ZONES;
use crate::graph::{
    Batch, Color, ContactBlock, ContactSet, Graph, JointBlock, Links, WatchBlock, is_anchored, is_overflow,
};
use crate::model::body::{Bodies, BodyData, Extent, Inertia, NOBODY};
use crate::model::joint::Kernel;

/// The least number of blocks of constraints that are worth handing to another thread.
const GRAIN: usize = crate::base::team::sized(12);

/// The bodies at eight seats of a batch.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SeatBlock {
    bodies: Column<u32>,
    members: u8,
}

impl SeatBlock {
    /// An empty seat has [`NOBODY`].
    #[inline(always)]
    pub fn bodies(&self) -> &Column<u32> {
        &self.bodies
    }

    /// The lanes that hold members, rather than guests or nothing.
    #[inline(always)]
    pub fn members(&self) -> u8 {
        self.members
    }
}

/// The seats of sixteen contacts of one color. For a first body that is not dynamic, it has that body's slot.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ContactSeats([Line<u32>; 2]);

impl ContactSeats {
    /// Looks up those of one block or two. Outside an overflow color, an empty lane gets the seats of the first.
    #[inline(always)]
    pub fn find(&mut self, links: &Links, color: Color, watches: &[WatchBlock]) {
        for (half, watch) in watches.iter().enumerate() {
            self.0[0].0[half] = watch.bodies[0];
            for side in usize::from(color.anchored)..2 {
                for lane in 0..LANES {
                    self.0[side].0[half % 2][lane] = links.seats[watch.bodies[side][lane]];
                }
            }
        }
        if !color.overflow && self.0[1][TWIN_LANES - 1] == 0 {
            for line in &mut self.0[usize::from(color.anchored)..] {
                let first = line[0];
                line.0
                    .iter_mut()
                    .flat_map(|it| &mut it.0)
                    .for_each(|seat| *seat = if *seat == 0 { first } else { *seat });
            }
        }
    }
}

impl std::ops::Deref for ContactSeats {
    type Target = [Line<u32>; 2];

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
    pub fn gather<S: Simd>(self, simd: S, bodies: &Column<u32>) -> T::Wide<S> {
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
        ReadOnly(if chosen { self.0.cast() } else { other })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ReadOnly<'a, T>(Shared<'a, T>);

impl<T: Record> ReadOnly<'_, T> {
    #[inline(always)]
    pub fn gather<S: Simd>(self, simd: S, indices: &Column<u32>) -> T::Wide<S> {
        self.0.gather(simd, indices)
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
    pub data: &'a Arena<BodyData>,
}

/// The tables of one batch that its constraints write, by seat.
#[derive(Clone, Copy)]
pub(crate) struct SeatTables<'a> {
    pub velocities: Shared<'a, SolverVelocity>,
    pub late: Shared<'a, Twist>,
}

/// Seat tables on their way to the threads of one `for_each`.
#[derive(Clone, Copy)]
struct Lent<'a>(SeatTables<'a>);

// SAFETY: each `for_each` below ends before the next begins, and covers either constraints of one color or whole zones.
// By facts 2 and 3 no two of its pieces share a dynamic body, and kernels write only the seats of those. An overflow
// color, whose constraints do share bodies, is one piece.
unsafe impl Sync for Lent<'_> {}

impl<'a> Lent<'a> {
    /// A closure that calls this captures the whole wrapper, and not only what is in it.
    fn tables(&self) -> SeatTables<'a> {
        self.0
    }
}

/// One pass over the contacts of a zone, a color at a time.
fn visit_zone<R: Send>(
    zone: &mut Zone,
    mut rows: &mut [R],
    lent: Lent<'_>,
    team: &mut Team,
    visit: &(impl Fn(SeatTables<'_>, Color, &mut [R], &mut [ContactBlock], &[WatchBlock]) + Sync),
) {
    for (number, set) in zone.iter_mut().enumerate().filter(|(_, set)| set.watches.len() > 0) {
        let own = rows.split_off_mut(..set.rows()).unwrap_or_default();
        let color = Color { anchored: is_anchored(number), overflow: is_overflow(number) };
        let (size, share) = if color.overflow { (own.len(), false) } else { team.pieces(own.len(), GRAIN) };
        if !share {
            visit(lent.tables(), color, own, &mut set.contacts.blocks, &set.watches.blocks);
            continue;
        }
        let blocks = set.contacts.blocks.chunks_mut(2 * size).zip(set.watches.blocks.chunks(2 * size));
        team.for_each(true, own.chunks_mut(size).zip(blocks), |(rows, (contacts, watches)), _| {
            visit(lent.tables(), color, rows, contacts, watches)
        });
    }
}

impl Batch {
    /// Its blocks of seats, from the second on: the members, and then the guests.
    pub fn seat_blocks(&self) -> impl Iterator<Item = SeatBlock> + '_ {
        let block = |bodies: &[u32], members: bool| SeatBlock {
            bodies: Column(std::array::from_fn(|lane| bodies.get(lane).copied().unwrap_or(NOBODY))),
            members: if members { live_lanes(bodies.len()) } else { 0 },
        };
        let guests = self.guests.chunks(LANES).map(move |bodies| block(bodies, false));
        self.members.chunks(LANES).map(move |bodies| block(bodies, true)).chain(guests)
    }

    /// Visits its joints, but for the linkages, a color at a time.
    pub fn visit_joints(
        &mut self,
        tables: SeatTables<'_>,
        team: &mut Team,
        visit: impl Fn(SeatTables<'_>, Kernel, &mut [JointBlock]) + Sync,
    ) {
        let lent = Lent(tables);
        for set in &mut self.joints {
            let (kernel, (size, share)) = (set.kernel, team.pieces(set.lanes.blocks.len(), GRAIN));
            team.for_each(share, set.lanes.blocks.chunks_mut(size), |blocks, _| visit(lent.tables(), kernel, blocks));
        }
    }

    /// Visits its contacts: the common zone, and then the others side by side. There is one of `rows` for every two
    /// blocks, as [`Batch::number_rows`] counted them.
    pub fn visit_contacts<R: Send>(
        &mut self,
        tables: SeatTables<'_>,
        mut rows: &mut [R],
        team: &mut Team,
        visit: impl Fn(SeatTables<'_>, Color, &mut [R], &mut [ContactBlock], &[WatchBlock]) + Sync,
    ) {
        let (lent, count) = (Lent(tables), self.cuts.zones());
        let mut zones = self.contacts.iter_mut().map(|zone| {
            let own = rows.split_off_mut(..zone.iter().map(ContactSet::rows).sum());
            (zone, own.unwrap_or_default())
        });
        zones.by_ref().take(1).for_each(|(common, rows)| visit_zone(common, rows, lent, team, &visit));
        if count == 0 {
            return;
        }
        // With many more threads than zones, it is better to share each color of each zone.
        if team.size() > 2 * count {
            return zones.for_each(|(zone, rows)| visit_zone(zone, rows, lent, team, &visit));
        }
        let mut zones: [_; MAX_ZONES] = std::array::from_fn(|_| zones.next());
        team.for_each(true, zones[..count].iter_mut().flatten(), |(zone, rows), _| {
            visit_zone(zone, rows, lent, &mut Team::default(), &visit);
        });
    }
}

/// Some blocks of pairs, for the narrow phase. Their geometry can be changed, but not their bodies.
pub(crate) struct Chunk<'a> {
    watches: &'a mut [WatchBlock],
    /// `None` for pairs that are apart.
    pub contacts: Option<&'a mut [ContactBlock]>,
}

impl Chunk<'_> {
    #[inline(always)]
    pub fn watches(&self) -> &[WatchBlock] {
        self.watches
    }

    /// Notes the relative pose at which a pair was collided.
    #[inline(always)]
    pub fn set_pose(&mut self, slot: usize, pose: Pose) {
        self.watches[slot / LANES].pose.set(slot, pose);
    }

    /// Says how far a pair may move from that pose before it is collided again, and what a radian counts as.
    #[inline(always)]
    pub fn set_slack(&mut self, slot: usize, slack: f32, reach: f32) {
        let watch = &mut self.watches[slot / LANES];
        (watch.slack[slot], watch.reach[slot]) = (slack, reach);
    }
}

impl Graph {
    /// Visits the pairs that are apart or being solved, in chunks of so many blocks, with the number of the worker.
    pub fn for_each_chunk(&mut self, size: usize, team: &mut Team, visit: impl Fn(&Links, Chunk<'_>, usize) + Sync) {
        let Self { links, batches, apart, .. } = self;
        let sets = batches.iter().filter(|batch| !batch.members.is_empty()).flat_map(Batch::sets);
        let solving: usize = sets.map(|set| set.watches.blocks.len()).sum();
        let share = solving + apart.blocks.len() > 2 * size;
        let near = batches.iter_mut().filter(|batch| !batch.members.is_empty()).flat_map(|batch| &mut batch.contacts);
        let near = near
            .flatten()
            .flat_map(|set| set.watches.blocks.chunks_mut(size).zip(set.contacts.blocks.chunks_mut(size).map(Some)));
        // Workers start from opposite ends, and so meet the zones that they will solve.
        let middle = apart.blocks.len() / 2;
        let [first, last] =
            <[_; 2]>::from(apart.blocks.split_at_mut(middle)).map(|half| half.chunks_mut(size).map(|it| (it, None)));
        team.for_each(share, first.chain(near).chain(last), |(watches, contacts), worker| {
            visit(links, Chunk { watches, contacts }, worker);
        });
    }

    /// Visits each batch that has bodies, with its own one of `work`, the team that may help with it, and the number of the
    /// worker. Threads take small batches whole, and then share each large one.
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
            data: &bodies.data,
        };
        let is_small = |batch: &Batch| !batch.members.is_empty() && !batch.is_large();
        let share = batches.iter().filter(|batch| is_small(batch)).count() > 1;
        let small = batches.iter_mut().zip(&mut *work).filter(|(batch, _)| is_small(batch));
        team.for_each(share, small, |batch, worker| visit(links, tables, batch, &mut Team::default(), worker));
        for batch in batches.iter_mut().zip(work).filter(|(batch, _)| batch.is_large()) {
            visit(links, tables, batch, team, 0);
        }
    }
}

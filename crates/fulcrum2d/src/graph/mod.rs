//! The constraint graph: which bodies are linked by contacts and joints, and where each of those is solved.
//!
//! | Part | Holds |
//! |---|---|
//! | [`pairs`] | An edge for every two colliders, or parts of them, whose bounds overlap |
//! | [`islands`] | The connected components of dynamic bodies, which sleep and wake as a whole |
//! | [`batches`] | Awake islands, packed together, with their constraints in colors and [`zones`] |
//! | [`joints`] | Where each joint is solved, and its impulses while it is not |
//!
//! Every field is private to this folder. Other layers read through [`Links`] and [`Graph`], and change the graph
//! through the verbs of [`Edit`]. [`check`] compares all of it with a count from scratch, and [`access`] is the only
//! code that lends bodies to several threads at once.

#[allow(unsafe_code)]
mod access;
mod batches;
mod check;
mod claims;
mod contacts;
mod islands;
mod joints;
mod pairs;
mod places;
mod records;
mod reshape;
mod sleep;
mod touch;
mod zones;

pub(crate) use access::{BodyTables, Chunk, ColorRun, ColorRuns, ContactSeats, SeatBlock, SeatTables};
pub(crate) use batches::{Batch, Color, is_anchored, is_overflow};
pub(crate) use claims::{Cause, Claim, Claims, INDEX_BITS, PERIOD};
pub(crate) use contacts::Solved;
pub use contacts::{Contact, ContactPoint};
pub(crate) use islands::Island;
pub(crate) use joints::{
    FreedomImpulses, FreedomImpulsesBlock, JointBlock, JointIndex, JointPlace, JointSet, JointState, Linkage, unwound,
};
pub(crate) use pairs::{Flags, Pair, Place};
pub(crate) use records::{ContactBlock, Surface, Watch, WatchBlock, surface_of};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::arena::{Arena, Table};
use crate::base::editions::{Editions, clone_by_editions};
use crate::base::math::NONE;
use crate::base::memory;
use crate::base::roster::Rosters;
use crate::base::saved::{Layout, Overlay, carry, stored};
use crate::base::wide::{Lanes, prefetch_all};
use crate::broad_phase::BroadPhase;
use crate::graph::pairs::{Child, Sensing};
use crate::graph::records::ContactLane;
use crate::model::Model;
use crate::model::body::{BodyType, NOBODY};
use crate::model::events::Events;

/// A body's place in the graph.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    /// Its [strip](zones) in its batch, while it is awake.
    strip: u8,

    /// [`NONE`] unless it is dynamic and enabled.
    pub island: u32,
    /// Its neighbors in its island's list.
    next: u32,
    previous: u32,
    /// One bit for each color in which it has a contact.
    colors: u32,
}

stored!(Node { strip, island, next, previous, colors });

impl Node {
    /// How many contacts it is in, or fewer if some are in an overflow color. Zero unless it is dynamic.
    pub fn contacts(&self) -> usize {
        self.colors.count_ones() as usize
    }

    /// Whether constraints may move it. Colors go by this, and not by anything that the model says.
    pub fn is_dynamic(&self) -> bool {
        self.island != NONE
    }
}

/// The shape of the graph, without the constraints' working data. It can be read while threads write those.
#[derive(Debug, Default)]
pub(crate) struct Links {
    /// By body.
    nodes: Table<Node>,
    seats: Table<u32>,
    /// By body, one bit for each of the first 64 colors in which it has a joint.
    joint_colors: Table<u64>,
    /// By dynamic body, the edges that are contacts, each with the body at its other end.
    contacts: Rosters<u32>,
    /// By collider, the head of its list of edges.
    first_edges: Table<u32>,
    pairs: Arena<Pair>,
    /// Root pairs by their colliders. Never iterated.
    roots: FxHashMap<(u32, u32), u32>,
    islands: Arena<Island>,
    /// By joint.
    joints: Table<JointPlace>,
    /// Of the tables by body, which say nothing of a body that has never been in an island.
    editions: Editions,
}

// The other fields are rebuilt.
carry!(@overlay Links [nodes seats joint_colors contacts first_edges pairs islands joints]);
clone_by_editions!(Links, [nodes, seats, joint_colors, contacts], [first_edges, pairs, roots, islands, joints]);

impl Links {
    #[inline(always)]
    pub fn nodes(&self) -> &Table<Node> {
        &self.nodes
    }

    /// Each awake body's *seat*: its index in its batch's working arrays. It is zero for every other body.
    #[inline(always)]
    pub fn seats(&self) -> &Table<u32> {
        &self.seats
    }

    #[inline(always)]
    pub fn pairs(&self) -> &Arena<Pair> {
        &self.pairs
    }

    #[inline(always)]
    pub fn islands(&self) -> &Arena<Island> {
        &self.islands
    }

    #[inline(always)]
    pub fn joint_place(&self, joint: u32) -> JointPlace {
        self.joints[joint]
    }
}

#[derive(Debug, Default)]
pub(crate) struct Graph {
    links: Links,

    /// Each family's children, sorted.
    families: Arena<Vec<Child>>,
    /// The records of pairs that are not being solved. Each [`Place`] names its list.
    apart: Lanes<WatchBlock>,
    watched_families: Lanes<WatchBlock>,
    sensing: Vec<Sensing>,
    dormant: Vec<(Watch, ContactLane)>,
    /// Roots whose count of touches has changed in this step, and those that an impact made touch.
    changed: Vec<u32>,
    grazed: Vec<u32>,
    /// The colliders, the lower first, that met in this step when they had no pair.
    revived: FxHashSet<[u32; 2]>,
    /// Bodies whose masses have changed since the last step.
    reweighed: Vec<u32>,

    batches: Vec<Batch>,
    /// The batch that last took an island, and is the first to be offered the next.
    open: u32,

    /// By joint, its impulses and angle while it is in no batch.
    parked: Table<JointState>,

    spare_families: Vec<Vec<Child>>,
    children: Vec<Child>,
    scratch: Vec<u32>,
    chosen: Vec<u32>,
    members: Vec<u32>,
    stack: Vec<u32>,
    order: Vec<u64>,
    /// Places and amounts of work, by which a batch is cut into zones.
    sample: Vec<(f32, usize)>,
}

carry!(Graph {
    portable: [links],
    cached: [families, apart, watched_families, sensing, dormant, changed, grazed, reweighed, batches, open, parked],
    scratch: [revived, spare_families, children, scratch, chosen, members, stack, order, sample],
});

impl Graph {
    pub fn new() -> Self {
        let mut graph = Self::default();
        graph.add_body(NOBODY);
        graph
    }

    #[inline(always)]
    pub fn links(&self) -> &Links {
        &self.links
    }

    pub fn batch_count(&self) -> usize {
        self.batches.len()
    }

    pub fn awake_bodies(&self) -> impl Iterator<Item = u32> + '_ {
        self.batches.iter().flat_map(|batch| batch.members.iter().copied())
    }

    /// Gives a new body a node that has no edges, and is in no island.
    pub fn add_body(&mut self, body: u32) {
        let node = Node { strip: 0, island: NONE, next: NONE, previous: NONE, colors: 0 };
        assert!(self.links.nodes.0.get(body as usize).is_none_or(|old| !old.is_dynamic()));
        self.links.nodes.put(body, node);
        self.links.seats.put(body, 0);
        self.links.contacts.reset(body);
        self.links.joint_colors.put(body, 0);
        self.links.editions.revise(body);
    }

    pub fn add_collider(&mut self, collider: u32) {
        self.links.first_edges.put(collider, NONE);
    }

    /// Starts to fetch what every step reads.
    pub fn prefetch(&self) {
        prefetch_all(&self.apart.blocks);
        prefetch_all(&self.links.nodes.0);
        prefetch_all(&self.links.seats.0);
        for batch in &self.batches {
            prefetch_all(&batch.members);
            batch.sets().for_each(|(_, set)| prefetch_all(&set.watches.blocks));
            batch.joints.iter().for_each(|set| prefetch_all(&set.lanes.blocks));
        }
    }

    /// Frees what only a step that took in a whole scene had need of.
    pub fn release_scratch(&mut self) {
        memory::fit(&mut self.apart.blocks);
        self.links.pairs.fit();
        self.batches.iter_mut().for_each(Batch::fit);
        memory::trim(&mut self.changed);
    }

    /// About how many bytes its large lists take.
    pub fn memory_size(&self) -> usize {
        /// An entry of the map of root pairs, which is about half full.
        const ROOT: usize = 32;
        let Links { nodes, pairs, islands, joints, .. } = &self.links;
        nodes.0.len() * (size_of::<Node>() + size_of::<u32>() + size_of::<u64>())
            + joints.0.len() * (size_of::<JointPlace>() + size_of::<JointState>())
            + pairs.slots() * (size_of::<Pair>() + ROOT)
            + islands.slots() * size_of::<Island>()
            + size_of_val(&*self.apart.blocks)
            + size_of_val(&*self.watched_families.blocks)
            + size_of_val(&*self.dormant)
            + self.batches.iter().map(Batch::memory_size).sum::<usize>()
    }

    pub fn write_cache(&self, out: &mut Vec<u8>) {
        self.links.write_cached(out);
        self.write_cached(out);
    }

    pub fn describe_cache(layout: &mut Layout) {
        Links::describe_cached(layout);
        Self::describe_cached(layout);
    }

    /// Reads what [`Graph::write_cache`] wrote. It must pass [`Graph::check`] before it is used.
    pub fn read_cache(&mut self, input: &mut &[u8]) -> Option<()> {
        self.links.read_cached(input)?;
        self.links.index_roots();
        for (node, body) in self.links.nodes.0.iter().zip(0..) {
            self.links.editions.revise(body);
            if node.is_dynamic() {
                self.links.editions.unfix(body);
            }
        }
        self.read_cached(input)
    }
}

/// What a query reads.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub model: &'a Model,
    pub broad: &'a BroadPhase,
    pub links: &'a Links,
}

/// The graph, with what a change to it can reach. Waking a body, for one, changes its state in the model, moves its
/// proxies to another tree, and claims a structure for it; and a pair that goes ends its contact in the events.
pub(crate) struct Edit<'a> {
    pub graph: &'a mut Graph,
    pub model: &'a mut Model,
    pub broad: &'a mut BroadPhase,
    /// What the next step will report.
    pub events: &'a mut Events,
    pub claims: &'a mut Claims,
}

impl Edit<'_> {
    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        View { model: self.model, broad: self.broad, links: &self.graph.links }
    }

    /// Brings a body's mass, center and extent in line with its colliders. Its constraints follow in the next step.
    pub fn update_mass(&mut self, body: u32) {
        let old = self.model.inverse_mass(body);
        self.model.update_mass(body);
        if let Some(island) = self.graph.links.islands.get_mut(self.graph.links.nodes[body].island) {
            island.reweigh(old, self.model.inverse_mass(body));
        }
        if self.model.bodies.data[body].kind == BodyType::Dynamic {
            let is_bare = self.model.bodies.colliders.len(body) <= 1
                && self.graph.links.edges_of(self.model, body).next().is_none();
            let is_linked = !is_bare || self.model.bodies.joints.len(body) > 0;
            if is_linked && self.graph.reweighed.last() != Some(&body) {
                self.graph.reweighed.push(body);
            }
            self.claim_for_change(body);
        }
    }

    /// Brings the constraints of the bodies whose masses have changed in line with those.
    pub fn refresh_reweighed(&mut self) {
        self.graph.reweighed.sort_unstable();
        self.graph.reweighed.dedup();
        while let Some(body) = self.graph.reweighed.pop() {
            self.refresh_constraints(body);
        }
    }

    pub fn for_each_collider(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut cursor = self.model.bodies.colliders.start(body);
        while let Some((collider, ())) = self.model.bodies.colliders.advance(&mut cursor) {
            visit(self, collider);
        }
    }

    pub fn for_each_joint(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut cursor = self.model.bodies.joints.start(body);
        while let Some((end, _)) = self.model.bodies.joints.advance(&mut cursor) {
            visit(self, end / 2);
        }
    }
}

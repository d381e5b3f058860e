//! Finding what a cut has parted, without visiting the whole of what it has not.
//!
//! The *nodes* are the convex parts of a body's solid colliders. Two are linked if they share an edge, or if they are of
//! different colliders and touch. A search starts from each node beside the cut, and all of them take turns. Searches that
//! meet are merged, and one that runs out of nodes has found a piece. The last one of a *family*, which is those that were
//! linked before the cut, stops as soon as it is the largest. So the cost is that of the pieces that come off.

use std::collections::VecDeque;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::plan::{Cutter, inner_point};
use crate::base::each::Each;
use crate::base::sort::{indices_of, key_of};
use crate::base::thresholds::{FLUSH_GAP, SPLINTER};
use crate::geometry::outline::signed_area;
use crate::geometry::proximity::between_hulls;
use crate::geometry::shape::{Depth, Hull, Shape};
use crate::model::cut::Tool;

/// A part of a collider.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Node(u64);

impl Node {
    fn new(collider: u32, part: u32) -> Self {
        Self(key_of([collider, part]))
    }

    pub fn collider(self) -> u32 {
        indices_of(self.0)[0]
    }

    pub fn part(self) -> u32 {
        indices_of(self.0)[1]
    }
}

/// What becomes of a piece that leaves the body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fate {
    Dust,
    Shard,
    /// A dynamic body.
    Loose,
    /// A static or kinematic body, as its parent is.
    Alike,
}

/// Disjoint sets of numbers, each named by its lowest.
#[derive(Default)]
struct Sets(Vec<usize>);

impl Sets {
    fn add(&mut self) -> usize {
        self.0.push(self.0.len());
        self.0.len() - 1
    }

    fn find(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    /// Returns the name of the union, and the other name.
    fn join(&mut self, a: usize, b: usize) -> [usize; 2] {
        let [a, b] = [a, b].each(|item| self.find(item));
        self.0[a.max(b)] = a.min(b);
        [a.min(b), a.max(b)]
    }
}

/// Linked nodes, of which some are yet to be visited.
#[derive(Default)]
struct Piece {
    nodes: Vec<Node>,
    waiting: VecDeque<Node>,
    area: f64,
    family: usize,
    is_shard: bool,
    /// Whether the cut made any of its nodes.
    is_cut: bool,
}

/// How the pieces of a family stand.
#[derive(Clone, Copy, Default)]
struct Standing {
    searching: usize,
    /// The area of the largest so far, and which that is.
    largest: (f64, usize),
}

pub(super) struct Search<'a> {
    cutter: &'a Cutter<'a>,
    pieces: Vec<Piece>,
    merged: Sets,
    families: Sets,
    owners: FxHashMap<Node, usize>,
}

impl<'a> Search<'a> {
    /// Has a piece for each face that the cut made, and for each node that was linked to what it took out.
    pub fn new(cutter: &'a Cutter<'a>) -> Self {
        let (merged, families, owners) = Default::default();
        let mut search = Self { cutter, pieces: Vec::new(), merged, families, owners };
        let (mut taken, mut neighbors) = (FxHashMap::default(), Vec::new());
        let removed =
            cutter.incisions.iter().flat_map(|it| it.surgery.removed.iter().map(|&part| Node::new(it.collider, part)));
        taken.extend(removed.clone().map(|node| (node, search.families.add())));
        for incision in &cutter.incisions {
            let (removed, mut added) = (&incision.surgery.removed, &incision.after.added[..]);
            for (face, &is_shard) in incision.surgery.faces.iter().zip(&incision.shards) {
                let point = inner_point(face);
                let distance = |part: &u32| incision.before.part(*part).nearest_in_core(point).distance(point);
                let source =
                    removed.iter().map(|part| (distance(part), *part)).reduce(|a, b| if b < a { b } else { a });
                let family = source.map_or(0, |(_, part)| taken[&Node::new(incision.collider, part)]);
                let piece = search.begin(Piece { family, is_shard, is_cut: true, ..Piece::default() });
                for &part in added.split_off(..face.len()).unwrap_or_default() {
                    search.claim(piece, Node::new(incision.collider, part));
                }
            }
        }
        let before =
            |it: u32| Some(cutter.incision_of(it).map_or(&cutter.world.model.colliders[it].shape, |it| &it.before));
        for node in removed {
            search.list_neighbors(node, &before, &[], &mut neighbors);
            for other in neighbors.drain(..) {
                let family = match (taken.get(&other), search.owners.get(&other)) {
                    (Some(&family), _) => family,
                    (None, Some(&piece)) => search.pieces[piece].family,
                    (None, None) => {
                        let piece = search.begin(Piece { family: taken[&node], ..Piece::default() });
                        search.claim(piece, other);
                        continue;
                    }
                };
                search.families.join(family, taken[&node]);
            }
        }
        search
    }

    fn begin(&mut self, piece: Piece) -> usize {
        self.pieces.push(piece);
        self.merged.add()
    }

    /// Adds a node to a piece, with all of the piece that has it already, if any does. Returns the piece that results.
    fn claim(&mut self, piece: usize, node: Node) -> usize {
        let Some(&other) = self.owners.get(&node) else {
            self.owners.insert(node, piece);
            let own = &mut self.pieces[piece];
            own.nodes.push(node);
            own.waiting.extend((!own.is_shard).then_some(node));
            own.area += self.cutter.moments_of(node).area();
            return piece;
        };
        if self.pieces[other].is_shard {
            return piece;
        }
        let [kept, gone] = self.merged.join(piece, other);
        if kept != gone {
            let family = self.pieces[gone].family;
            let mut gone = std::mem::replace(&mut self.pieces[gone], Piece { family, ..Piece::default() });
            let own = &mut self.pieces[kept];
            own.nodes.append(&mut gone.nodes);
            own.waiting.append(&mut gone.waiting);
            (own.area, own.is_cut) = (own.area + gone.area, own.is_cut | gone.is_cut);
            self.families.join(own.family, family);
        }
        kept
    }

    /// Lists the nodes that are linked to one, given each collider's shape and the cracks between them.
    fn list_neighbors(
        &self,
        node: Node,
        shape_of: &dyn Fn(u32) -> Option<&'a Shape>,
        cracks: &[[Vec2; 2]],
        list: &mut Vec<Node>,
    ) {
        let (Some(shape), model) = (shape_of(node.collider()), &self.cutter.world.model) else { return };
        let own = |part: u32| Node::new(node.collider(), part);
        match shape.mesh() {
            Some(mesh) => list.extend(mesh.edges_of(node.part()).filter_map(|edge| Some(own(mesh.twin(edge)?.part())))),
            None => list.extend(
                [node.part().wrapping_sub(1), node.part() + 1].into_iter().filter(|&it| shape.has_part(it)).map(own),
            ),
        }
        if model.bodies.colliders.len(self.cutter.body) == 1 {
            return;
        }
        let (hull, tolerance) = (shape.part(node.part()), 2.0 * FLUSH_GAP * model.settings.slop);
        let bounds = hull.core_bounds().grown(hull.radius + tolerance);
        for collider in self.cutter.solids_in(bounds.placed(self.cutter.frame)) {
            let Some(other) = shape_of(collider).filter(|_| collider != node.collider()) else { continue };
            other.parts_in(Depth::Solid, bounds.grown(other.radius), &mut |part| {
                list.extend(are_linked([hull, other.part(part)], tolerance, cracks).then(|| Node::new(collider, part)));
            });
        }
    }

    fn standings(&mut self) -> Vec<Standing> {
        let mut standings = vec![Standing::default(); self.families.0.len()];
        for (index, piece) in self.pieces.iter_mut().enumerate().filter(|(_, it)| !it.is_shard && !it.nodes.is_empty())
        {
            piece.family = self.families.find(piece.family);
            let standing = &mut standings[piece.family];
            standing.searching += usize::from(!piece.waiting.is_empty());
            standing.largest = if piece.area > standing.largest.0 { (piece.area, index) } else { standing.largest };
        }
        standings
    }

    fn is_dust(&self, piece: &Piece) -> bool {
        let (dust, cutter) = (f64::from(self.cutter.dust), self.cutter);
        let open_length = |node: &Node| {
            let shape = cutter.shape_of(node.collider())?;
            Some(f64::from(shape.part(node.part()).open_length(shape.rims(node.part())?)))
        };
        // Twice the area over the perimeter is the width of a strip.
        let is_thin = || 2.0 * piece.area < SPLINTER * dust * piece.nodes.iter().filter_map(open_length).sum::<f64>();
        piece.is_cut && piece.waiting.is_empty() && (piece.area < dust * dust || is_thin())
    }

    /// The pieces that leave the body.
    pub fn finish(mut self) -> Vec<(Fate, Vec<Node>)> {
        let (cutter, mut neighbors) = (self.cutter, Vec::new());
        let (is_dynamic, is_slice) =
            (cutter.world.model.bodies.is_dynamic(cutter.body), matches!(cutter.cut.tool, Tool::Slice(_)));
        // Nothing of more area than the first is taken for a splinter, and nothing of more than the second leaves.
        let coarse = f64::from(cutter.dust * cutter.dust) / (SPLINTER * SPLINTER);
        let limit = if is_dynamic || is_slice { f64::INFINITY } else { coarse.max(cutter.cut.fall_below.into()) };
        for turn in 1.. {
            let (standings, mut has_searched) = (self.standings(), false);
            let is_settled = |index: usize, piece: &Piece| {
                let Standing { searching, largest } = standings[piece.family];
                piece.area > limit || piece.area > coarse && searching == 1 && largest.1 == index
            };
            for index in 0..self.pieces.len() {
                if self.pieces[index].waiting.is_empty() || is_settled(index, &self.pieces[index]) {
                    continue;
                }
                let mut piece = index;
                for _ in 0..turn {
                    let Some(node) = self.pieces[piece].waiting.pop_front() else { break };
                    self.list_neighbors(node, &|it| cutter.shape_of(it), &cutter.segments, &mut neighbors);
                    piece = neighbors.drain(..).fold(piece, |piece, other| self.claim(piece, other));
                }
                has_searched = true;
            }
            if !has_searched {
                break;
            }
        }
        let standings = self.standings();
        let is_chosen = |it: &Piece| {
            cutter.cut.collider.is_none_or(|only| it.nodes.iter().all(|node| node.collider() == only.0.index))
        };
        let fate_of = |index: usize, piece: &Piece| match () {
            () if piece.nodes.is_empty() || !piece.waiting.is_empty() => None,
            () if self.is_dust(piece) => Some(Fate::Dust),
            () if piece.is_shard => Some(Fate::Shard),
            () if standings[piece.family].largest.1 == index => None,
            () if is_dynamic || piece.area <= cutter.cut.fall_below.into() && is_chosen(piece) => Some(Fate::Loose),
            () => is_slice.then_some(Fate::Alike),
        };
        let fates: Vec<_> = self.pieces.iter().enumerate().map(|(index, piece)| fate_of(index, piece)).collect();
        fates.into_iter().zip(self.pieces).filter_map(|(fate, piece)| Some((fate?, piece.nodes))).collect()
    }
}

/// Whether two hulls touch, and lie on the same side of the cracks that pass the place where they do.
fn are_linked(hulls: [Hull<'_>; 2], tolerance: f32, cracks: &[[Vec2; 2]]) -> bool {
    let found = between_hulls(hulls);
    if found.distance > tolerance {
        return false;
    }
    // A short way from inside one hull to inside the other crosses a crack between them once, and any other twice or not at all.
    let project = |point: Vec2| hulls[0].nearest_in_core(hulls[1].nearest_in_core(point));
    let meeting = project(project(found.point_a.midpoint(found.point_b)));
    let [a, b] = hulls.each(|hull| {
        let start = hull.nearest_in_core(meeting);
        start + (hull.middle() - start).clamp_length_max(16.0 * tolerance)
    });
    let is_left = |[from, to]: [Vec2; 2], point: Vec2| signed_area(&[from, to, point]) > 0.0;
    let straddles = |line: [Vec2; 2], ends: [Vec2; 2]| is_left(line, ends[0]) != is_left(line, ends[1]);
    cracks.iter().filter(|&&crack| straddles(crack, [a, b]) && straddles([a, b], crack)).count() % 2 == 0
}

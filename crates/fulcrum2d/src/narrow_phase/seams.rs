//! Finding what flush neighbors cover of a collider.
//!
//! The colliders stay what they are, each with its own material and events. Only their [`Rim`]s
//! change, and only around the place where something was added, moved or removed.

use std::collections::BTreeMap;

use super::Cover;
use crate::body::State;
use crate::broad_phase::Layer;
use crate::collider::{ColliderData, Traits};
use crate::math::{Pose, nearest_on_segment};
use crate::shape::Depth;
use crate::shape::{Corner, Hull, Rim};
use crate::sort::sort_by_key;
use crate::wide::Real;
use crate::{Vec2, World};

/// Surfaces that are within this many slops of each other are flush.
const FLUSH: f32 = 0.1;

/// The stretch of a segment, as distances along it, that lies within `tolerance` of a core.
fn stretch_inside(core: &[Corner], start: Vec2, direction: Vec2, length: f32, tolerance: f32) -> Option<[f32; 2]> {
    let [mut from, mut to] = [0.0, length];
    for face in core {
        let (outside, rate) = (face.normal.dot(start - face.point) - tolerance, face.normal.dot(direction));
        if rate > 0.0 {
            to = to.at_most(-outside / rate);
        } else if rate < 0.0 {
            from = from.at_least(-outside / rate);
        } else if outside > 0.0 {
            return None;
        }
    }
    (to - from > 3.0 * tolerance).then_some([from, to])
}

/// Widens a corner's wedge by a neighbor that reaches it.
fn cover_corner(rim: &mut Rim, corner: Vec2, core: &[Corner], tolerance: f32) {
    if (Hull { corners: core, radius: 0.0 }).nearest_in_core(corner).distance(corner) > tolerance {
        return;
    }
    for offset in core.iter().map(|other| other.point - corner).filter(|offset| offset.length() > 2.0 * tolerance) {
        // A side of the neighbor that passes by the corner is moved onto it, so that a small step
        // does not tilt it.
        let side = core.iter().find(|face| {
            face.normal.dot(offset).abs() <= tolerance && face.normal.dot(corner - face.point).abs() <= tolerance
        });
        rim.cover(side.map_or(offset, |face| offset - face.normal * face.normal.dot(offset)).normalize());
    }
}

/// Whether a neighbor meets an end of an edge and leans over it, so that the two make a sharp notch.
fn leans_over(core: &[Corner], end: Vec2, along: Vec2, normal: Vec2, tolerance: f32) -> bool {
    let is_over = |offset: Vec2| offset.dot(normal) > 2.0 * tolerance && offset.dot(along) > 2.0 * tolerance;
    let meets = |i: usize| core[i].point.distance(end) <= tolerance;
    let n = core.len();
    (0..n).any(|i| meets(i) && [1, n - 1].iter().any(|step| is_over(core[(i + step) % n].point - end)))
}

/// Covers a hull's rims with its neighbors, which are given in its frame.
fn cover(rims: &mut [Rim], hull: Hull<'_>, neighbors: &[Vec<Corner>], tolerance: f32) {
    for (i, (rim, corner)) in rims.iter_mut().zip(hull.corners).enumerate() {
        neighbors.iter().for_each(|core| cover_corner(rim, corner.point, core, tolerance));

        // An edge is hidden where the space just outside it is solid. Only its ends count: between
        // two open stretches it goes on as one surface.
        let (start, length) = (corner.point + corner.normal * 2.0 * tolerance, corner.point.distance(hull.edge_end(i)));
        let solids = neighbors.iter().filter(|core| core.len() > 2);
        let mut hidden: Vec<_> =
            solids.filter_map(|core| stretch_inside(core, start, corner.normal.perp(), length, tolerance)).collect();
        // A sharp tip hides next to nothing, but what rests on it sinks by up to a slop, and must not meet the edge.
        let (along, sunk) = (corner.normal.perp(), (tolerance / FLUSH).min(0.25 * length));
        let ends = [(corner.point, along, [0.0, sunk]), (hull.edge_end(i), -along, [length - sunk, length])];
        for (end, along, span) in ends {
            if neighbors.iter().any(|core| core.len() > 2 && leans_over(core, end, along, corner.normal, tolerance)) {
                hidden.push(span);
            }
        }
        sort_by_key(&mut hidden, |span| span[0]);
        let from = hidden
            .iter()
            .fold(0.0, |from: f32, span| if span[0] <= from + tolerance { from.max(span[1]) } else { from });
        sort_by_key(&mut hidden, |span| -span[1]);
        let to =
            hidden.iter().fold(length, |to: f32, span| if span[1] >= to - tolerance { to.min(span[0]) } else { to });
        if from >= to {
            rim.open = Rim::HIDDEN_EDGE;
        } else if rim.has_open_edge() {
            rim.open = [if from > 0.0 { from } else { f32::MIN }, if to < length { to } else { f32::MAX }];
        }
    }
}

/// Whether a corner of a core lies on another's boundary.
fn abuts(core: &[Corner], other: &[Corner], tolerance: f32) -> bool {
    let other = Hull { corners: other, radius: 0.0 };
    let is_on_edge = |point: Vec2, i: usize| {
        nearest_on_segment(other.corners[i].point, other.edge_end(i), point).distance(point) <= tolerance
    };
    core.iter().any(|corner| (0..other.corners.len()).any(|i| is_on_edge(corner.point, i)))
}

/// The hulls that are near each part of a collider, in its frame.
type Near = BTreeMap<u32, Vec<Vec<Corner>>>;

impl World {
    fn can_have_seams(&self, collider: &ColliderData) -> bool {
        let has_company =
            !self.bodies.nodes[collider.body].is_dynamic() || self.bodies.data[collider.body].colliders.len() > 1;
        has_company && !collider.is_sensor() && collider.shape.radius == 0.0
    }

    /// Whether a body may be flush with others: it stands still, and is not a character.
    fn is_scenery(&self, body: u32) -> bool {
        self.bodies.nodes[body].state == State::Still
            && self.characters.list.binary_search_by_key(&body, |it| it.body).is_err()
    }

    /// The colliders that may be flush with this one.
    fn seam_neighbors(&self, index: u32) -> Vec<u32> {
        let (body, mut neighbors) = (self.colliders[index].body, Vec::new());
        let (scenery, own) = (self.is_scenery(body), [self.broad.layer(index)]);
        let layers = if scenery { Layer::UNYIELDING } else { &own };
        self.broad.overlap(self.settings.level, layers, self.broad.bounds(index), &mut |other_index| {
            let other = &self.colliders[other_index];
            let together = other.body == body || scenery && self.is_scenery(other.body);
            if other_index != index && together && self.can_have_seams(other) {
                neighbors.push(other_index);
            }
        });
        neighbors.sort_unstable();
        neighbors
    }

    /// Whether a neighbor stops whatever a collider does, for as long as neither is changed.
    fn is_firm(&self, index: u32, neighbor: u32) -> bool {
        let (own, other) = (&self.colliders[index], &self.colliders[neighbor]);
        (own.body == other.body || [index, neighbor].map(|it| self.broad.layer(it)) == [Layer::Static; 2])
            && own.filter == other.filter
            && !other.traits.contains(Traits::HOOKED)
            && (other.one_way().is_none() || own.one_way() == other.one_way())
    }

    /// Has the seams between a collider that has stopped moving and other bodies found.
    pub(crate) fn settle_seams(&mut self, index: u32) {
        let collider = &self.colliders[index];
        let is_foreign = |other: &u32| self.colliders[*other].body != collider.body;
        if self.can_have_seams(collider)
            && self.is_scenery(collider.body)
            && self.seam_neighbors(index).iter().any(is_foreign)
        {
            self.narrow.arrived.push(index);
        }
    }

    /// Has the seams around a collider that has just appeared found before the next solve.
    pub(crate) fn disturb_seams(&mut self, collider: u32) {
        if self.can_have_seams(&self.colliders[collider]) {
            self.narrow.arrived.push(collider);
        } else {
            self.set_seams(collider, BTreeMap::new(), Vec::new());
        }
    }

    /// Has the seams of a collider's neighbors found again, since it is about to go.
    pub(crate) fn uncover_neighbors(&mut self, collider: u32) {
        if self.can_have_seams(&self.colliders[collider]) {
            let neighbors = self.seam_neighbors(collider);
            self.narrow.unwelded.extend(neighbors);
        }
    }

    pub(crate) fn weld_seams(&mut self) {
        let keep_those_in_play = |world: &Self, list: &mut Vec<u32>| {
            list.sort_unstable();
            list.dedup();
            list.retain(|&collider| world.colliders.is_live(collider) && world.is_in_play(collider));
        };
        let (mut arrived, mut unwelded) =
            (std::mem::take(&mut self.narrow.arrived), std::mem::take(&mut self.narrow.unwelded));
        keep_those_in_play(self, &mut arrived);
        for collider in arrived {
            unwelded.push(collider);
            unwelded.extend(self.seam_neighbors(collider));
        }
        keep_those_in_play(self, &mut unwelded);
        for collider in unwelded {
            let (seams, covers) = if self.can_have_seams(&self.colliders[collider]) {
                self.find_seams(collider)
            } else {
                Default::default()
            };
            self.set_seams(collider, seams, covers);
        }
    }

    fn find_seams(&self, index: u32) -> (BTreeMap<u32, Vec<Rim>>, Vec<Cover>) {
        let collider = &self.colliders[index];
        let (shape, frame) = (&collider.shape, self.bodies.frame(collider.body));
        // Far from the origin, rounding alone can open a gap wider than the usual tolerance.
        let bounds = self.broad.bounds(index);
        let rounding = 4.0 * f32::EPSILON * bounds.min.abs().max(bounds.max.abs()).max_element();
        let tolerance = (FLUSH * self.settings.slop).max(rounding);
        let covered = |(part, neighbors): (u32, Vec<Vec<Corner>>)| {
            let hull = shape.part(part);
            let own: Vec<Rim> = match &shape.compound {
                Some(compound) => compound.rims[shape.part_range(part)].to_vec(),
                None => (0..hull.corners.len()).map(|corner| Rim::bare(hull, corner)).collect(),
            };
            let mut rims = own.clone();
            cover(&mut rims, hull, &neighbors, tolerance);
            (rims != own).then_some((part, rims))
        };

        let (mut firm, mut covers) = (Near::new(), Vec::new());
        for neighbor in self.seam_neighbors(index) {
            let other = &self.colliders[neighbor];
            // A one-sided line hides nothing of what is solid from every side.
            if other.shape.front_of(0).is_some() && shape.front_of(0).is_none() {
                continue;
            }
            let pose = if other.body == collider.body {
                Pose::IDENTITY
            } else {
                frame.relative(self.bodies.frame(other.body))
            };
            let mut loose = Near::new();
            let near = if self.is_firm(index, neighbor) { &mut firm } else { &mut loose };
            shape.near_parts(&other.shape, Depth::Solid, pose, Vec2::ZERO, 3.0 * tolerance, |[mine, theirs]| {
                let own = shape.part(mine).corners;
                let core: Vec<_> = other.shape.part(theirs).corners.iter().map(|corner| corner.placed(pose)).collect();
                // Pieces that only overlap have no seam to catch on, and screening a moving body's contacts is dear.
                if !self.bodies.nodes[collider.body].is_dynamic()
                    || abuts(own, &core, tolerance)
                    || abuts(&core, own, tolerance)
                {
                    near.entry(mine).or_default().push(core);
                }
            });
            covers.extend(loose.into_iter().filter_map(covered).map(|(part, rims)| Cover {
                part,
                neighbor,
                pose,
                tolerance,
                rims,
            }));
        }
        sort_by_key(&mut covers, |cover| (cover.part, cover.neighbor));
        let mut seams = BTreeMap::new();
        seams.extend(firm.into_iter().filter_map(covered));
        (seams, covers)
    }

    fn set_seams(&mut self, index: u32, seams: BTreeMap<u32, Vec<Rim>>, covers: Vec<Cover>) {
        let collider = &mut self.colliders[index];
        let none = seams.is_empty() && covers.is_empty();
        if collider.rare.as_ref().map_or(none, |rare| *rare.seams == seams && *rare.covers == covers) {
            return;
        }
        collider.traits.set(Traits::SEAMED, !none);
        let rare = collider.rare.get_or_insert_default();
        (rare.seams, rare.covers) = (seams.into(), covers.into());
        self.refresh_pairs_of(index);
    }
}

//! Screening out contacts that the solid around a hull makes impossible.
//!
//! A hull is often one piece of something larger: a part of an outline, or a tile in a floor. Left
//! alone, its hidden edges and corners would trip whatever slides past. So a normal must leave each
//! hull where that hull lies in the open. If it does not, an open face that is about as shallow
//! stands in for it; if there is none, the contact belongs to a neighbor and is dropped.

mod cover;
mod one_way;

use arrayvec::ArrayVec;
use cover::{Slider, holds};
use glam::Vec2;
use one_way::hangs_through;

use crate::base::each::Each;
use crate::base::math::Pose;
use crate::base::settings::Settings;
use crate::base::thresholds::{ONE_WAY_COSINE, PARALLEL_ANGLE, STRAIGHT_COSINE};
use crate::base::wide::Vector;
use crate::geometry::collide::{Face, Faces, Patch, clip, separation};
use crate::geometry::lone::collide_hulls;
use crate::geometry::shape::{Corner, Hull, Rim, Shape};
use crate::graph::View;
use crate::model::collider::{ColliderData, Cover, Traits};

#[derive(Clone, Copy)]
struct Side<'a> {
    shape: &'a Shape,
    /// `None` for a shape that a query brought along.
    collider: Option<&'a ColliderData>,
    index: Option<u32>,
    part: u32,
    hull: Hull<'a>,
    /// This side's frame as seen from the first side's.
    pose: Pose,
    /// Turns the patch's normal into the one that leaves this side.
    sign: f32,
    /// What is exposed of the hull, unless all of it is; what neighbors may cover besides; and a bit for each that does.
    rims: Option<&'a [Rim]>,
    covers: &'a [Cover],
    holding: u64,
}

impl<'a> Side<'a> {
    #[inline(always)]
    fn new(view: View<'a>, index: Option<u32>, shape: &'a Shape, part: u32, pose: Pose, sign: f32) -> Self {
        let collider = index.map(|index| &view.model.colliders[index]);
        let rare = collider.and_then(|collider| collider.rare.as_deref());
        let seams = rare.and_then(|rare| rare.seams.get(&part)).map(Vec::as_slice);
        let rims = seams.or_else(|| shape.rims(part));
        let covers =
            rare.map_or(&[][..], |rare| &rare.covers[rare.covers.partition_point(|cover| cover.part < part)..]);
        let covers = &covers[..covers.iter().take(u64::BITS as usize).take_while(|cover| cover.part == part).count()];
        Self { shape, collider, index, part, hull: shape.part(part), pose, sign, rims, covers, holding: 0 }
    }

    fn outward(&self, patch: &Patch) -> Vec2 {
        self.pose.rotation.unrotate(patch.normal) * self.sign
    }

    /// Whether any of the hull may be hidden.
    fn is_covered(&self) -> bool {
        self.rims.is_some() || self.holding != 0
    }

    /// What is exposed of a corner, and of the edge that leaves it.
    fn rim(&self, corner: usize) -> Rim {
        let own = self.rims.map_or_else(|| Rim::bare(self.hull, corner), |rims| rims[corner]);
        let holding = self.covers.iter().enumerate().filter(|(i, _)| self.holding >> i & 1 != 0);
        holding.fold(own, |rim, (_, cover)| rim.and(cover.rims[corner]))
    }

    fn admits(&self, patch: &Patch, tolerance: f32) -> bool {
        if !self.is_covered() {
            return true;
        }
        let normal = self.outward(patch);
        let corner = self.hull.support(normal);
        for edge in [corner, corner.checked_sub(1).unwrap_or(self.hull.corners.len() - 1)] {
            let face = self.hull.corners[edge];
            if face.normal.dot(normal) > 0.0 && face.normal.perp_dot(normal).abs() < PARALLEL_ANGLE {
                let [from, to] = self.rim(edge).open;
                let along = patch.points.each(|point| face.normal.perp().dot(self.pose.unapply(point) - face.point));
                return from < to
                    && along[0].max(along[1]) > from - tolerance
                    && along[0].min(along[1]) < to + tolerance;
            }
        }
        self.rim(corner).corner_admits(normal)
    }
}

/// A part of each of two shapes, at some relative pose.
pub(crate) struct PartPair<'a> {
    sides: [Side<'a>; 2],
    view: View<'a>,
    settings: &'a Settings,
}

impl<'a> PartPair<'a> {
    /// The traits of the colliders whose patches must be screened.
    pub const SCREENED: Traits = Traits::COMPOUND.union(Traits::SEAMED).union(Traits::ONE_WAY);

    /// Of two colliders. `frame` is the second's frame as seen from the first's.
    pub fn of(view: View<'a>, colliders: [u32; 2], parts: [u32; 2], frame: Pose) -> Self {
        Self::new(view, colliders[0], (Some(colliders[1]), &view.model.colliders[colliders[1]].shape), parts, frame)
    }

    /// Of a collider and a shape that is not in the world.
    pub fn with_shape(view: View<'a>, collider: u32, shape: &'a Shape, parts: [u32; 2], frame: Pose) -> Self {
        Self::new(view, collider, (None, shape), parts, frame)
    }

    fn new(
        view: View<'a>,
        first: u32,
        (second, shape): (Option<u32>, &'a Shape),
        parts: [u32; 2],
        frame: Pose,
    ) -> Self {
        let mut sides = [
            Side::new(view, Some(first), &view.model.colliders[first].shape, parts[0], Pose::IDENTITY, 1.0),
            Side::new(view, second, shape, parts[1], frame, -1.0),
        ];
        for i in 0..2 {
            let (this, other) = (&sides[i], &sides[1 - i]);
            if let Some(own) = this.collider.filter(|_| !this.covers.is_empty()) {
                let slider = Slider { collider: other.index, hull: other.hull, pose: this.pose.relative(other.pose) };
                let holding = this.covers.iter().map(|cover| u64::from(holds(cover, view, own, slider)));
                sides[i].holding = holding.enumerate().map(|(bit, holds)| holds << bit).sum();
            }
        }
        Self { sides, view, settings: &view.model.settings }
    }

    pub fn collide(&self) -> Patch {
        let [a, b] = &self.sides;
        collide_hulls(&a.hull, &b.hull, &b.pose, self.settings.level, self.settings.slop)
    }

    /// The patch to use in place of this one, if any. `held` says that the pair was in contact.
    pub fn screen(&self, patch: Patch, held: bool) -> Option<Patch> {
        let patch = self.expose(patch)?;
        (0..2).all(|side| self.faces_the_right_way(side, &patch, held)).then_some(patch)
    }

    /// For a round hull that has run into a hidden corner of the first: the plane of the face that begins there, if that
    /// goes on nearly straight. Short of the corner, that plane lies in the solid, and so is no obstacle.
    pub fn face_ahead(&self, patch: Patch) -> Option<Patch> {
        let side = &self.sides[0];
        let (corners, corner) = (side.hull.corners, side.hull.support(patch.normal));
        let is_ahead =
            |&edge: &usize| corners[edge].normal.dot(patch.normal) > STRAIGHT_COSINE && side.rim(edge).has_open_edge();
        let face = corners[[corner, (corner + corners.len() - 1) % corners.len()].into_iter().find(is_ahead)?];
        let gap = face.normal.dot(patch.points[0] - face.point) - side.hull.radius - patch.radius;
        let ahead = Patch { normal: face.normal, gap, gaps: [gap; 2], curved: 0.0, ..patch };
        let hollow = patch.curved > 0.0 && patch.flipped == 0.0 && !side.rim(corner).corner_admits(face.normal);
        (hollow && self.faces_the_right_way(0, &ahead, false) && self.faces_the_right_way(1, &ahead, false))
            .then_some(ahead)
    }

    /// Like [`PartPair::screen`], but taking one-way and one-sided colliders as solid all round.
    pub fn expose(&self, patch: Patch) -> Option<Patch> {
        if patch.gap < 0.0
            && let Some(escape) = self.escape()
        {
            Some(escape)
        } else if self.admits(&patch) {
            Some(patch)
        } else {
            self.stand_in(&patch)
        }
    }

    /// If a point with some normal is on a corner of the first hull, the spot on that corner whose
    /// normal is nearest to `up`.
    pub fn tread(&self, point: Vec2, normal: Vec2, up: Vec2) -> Option<Corner> {
        let side = &self.sides[0];
        let (hull, index) = (side.hull, side.hull.support(normal));
        let rim = side.rim(index);
        let ([first, last], corner) = (rim.wedge?, hull.corners[index].point);
        let face = if first.perp().dot(up) < -last.perp().dot(up) { -first.perp() } else { last.perp() };
        let level = if rim.corner_admits(up) { up } else { face };
        (point.distance(corner + normal * hull.radius) < self.settings.slop)
            .then_some(Corner { point: corner + level * hull.radius, normal: level })
    }

    fn admits(&self, patch: &Patch) -> bool {
        self.sides.iter().all(|side| side.admits(patch, 0.02 * self.settings.slop))
    }

    /// The middle of the other side's hull, in this side's frame.
    fn other_middle(&self, side: usize) -> Vec2 {
        let (this, other) = (&self.sides[side], &self.sides[1 - side]);
        this.pose.unapply(other.pose.apply(other.hull.middle()))
    }

    fn engulfs(&self, side: usize) -> bool {
        let (this, other) = (&self.sides[side], self.sides[1 - side].hull);
        // The middle of a long wall is in whatever dents the wall there, but the wall is not lost in it.
        let could_hold =
            || side == 0 || other.swing_about(other.middle()) < 0.5 * this.shape.core_bounds().size().min_element();
        this.hull.core_contains(self.other_middle(side)) && could_hold()
    }

    /// The patch of one side's face, given in the first side's frame, against the other hull.
    fn patch_of(&self, side: usize, face: Face<f32>, other: &[Corner]) -> Patch {
        let radii = [self.sides[side].hull.radius, self.sides[1 - side].hull.radius];
        // A disc over a seam must belong to at least one of the faces that meet there.
        let overlap =
            if other.len() == 1 { -(0.002 * radii[1] + 0.1 * self.settings.slop) } else { 0.02 * self.settings.slop };
        let mut patch = clip(face, other.opposing_face(face.normal), radii, overlap);
        // So must the round end of a capsule that stands on one.
        if patch.count == 0.0 && other.len() > 1 && radii[1] > 0.0 {
            let tip = Hull { corners: other, radius: 0.0 }.support(-face.normal);
            return self.patch_of(side, face, &other[tip..=tip]);
        }
        patch.count = patch.count.min(other.len() as f32);
        if side == 0 { patch } else { patch.mirrored() }
    }

    /// For a hull whose middle is inside a part of an outline: the way out by the nearest boundary.
    fn escape(&self) -> Option<Patch> {
        let side = (0..2).find(|&side| self.sides[side].shape.mesh().is_some() && self.engulfs(side))?;
        let (this, other, middle) = (&self.sides[side], &self.sides[1 - side], self.other_middle(side));
        let exit = this.shape.nearest_boundary(middle)?;
        let way = exit.point - middle;
        let normal = if way.length() > 0.02 * self.settings.slop { way.normalize() } else { exit.normal };
        let exit = Corner { point: exit.point, normal }.placed(this.pose);
        let half = exit.normal.perp() * (other.hull.swing_about(other.hull.middle()) + self.settings.slop);
        let face = Face { start: exit.point - half, end: exit.point + half, normal: exit.normal };
        let room = &mut ArrayVec::new();
        let corners = other.hull.placed(other.pose, room);
        if other.shape.compound.is_none() {
            return Some(self.patch_of(side, face, corners));
        }
        // A long piece of another outline may reach far behind that face without being inside, so only what is inside counts.
        let points = corners.iter().map(|corner| corner.point);
        let inside = points.filter(|&point| this.hull.core_contains(this.pose.unapply(point)));
        let deeper = |a: Vec2, b: Vec2| if exit.normal.dot(b - a) < 0.0 { b } else { a };
        let point = inside.fold(other.pose.apply(other.hull.middle()), deeper);
        Some(self.patch_of(side, face, &[Corner { point, normal: Vec2::ZERO }]))
    }

    /// The shallowest open face of either hull that can replace a hidden normal.
    fn stand_in(&self, hidden: &Patch) -> Option<Patch> {
        // A body that is lost inside a tile has no neighbor to rely on, and takes any way out.
        let seamed =
            |side: usize| self.sides[side].collider.is_some_and(|collider| collider.traits.contains(Traits::SEAMED));
        let lost = hidden.gap < 0.0 && (0..2).any(|side| seamed(side) && self.engulfs(side));
        let mut least = match hidden.gap {
            _ if lost => f32::MIN,
            // Hulls that are apart must not be made to overlap.
            0.0.. => -0.02 * self.settings.slop,
            gap => 2.0 * gap - self.settings.margin,
        };
        let room = &mut ArrayVec::new();
        let hulls = [self.sides[0].hull.corners, self.sides[1].hull.placed(self.sides[1].pose, room)];
        let grown = self.sides[0].hull.radius + self.sides[1].hull.radius;
        let mut best = lost.then_some(*hidden);
        for side in (0..2).filter(|&side| hulls[side].len() > 1) {
            let (corners, other, this) = (hulls[side], hulls[1 - side], &self.sides[side]);
            for i in (0..corners.len()).filter(|&i| !this.is_covered() || this.rim(i).has_open_edge()) {
                let gap = separation(corners[i], other) - grown;
                if gap > least {
                    let patch = self.patch_of(side, Face::of(corners, i), other);
                    if patch.count > 0.0 && self.admits(&patch) {
                        (best, least) = (Some(patch), gap);
                    }
                }
            }
        }
        best
    }

    fn faces_the_right_way(&self, side: usize, patch: &Patch, held: bool) -> bool {
        let this = &self.sides[side];
        // What is already deep in a one-way collider is on its way through.
        let has_cleared = || {
            let other = &self.sides[1 - side];
            let (frame, normal) = (this.pose.relative(other.pose), this.outward(patch));
            let hangs = |(ledge, own): (u32, u32)| {
                hangs_through(self.view.model, ledge, this.hull, normal, frame, (own, other.part))
            };
            patch.gap > -2.0 * self.settings.slop && !this.index.zip(other.index).is_some_and(hangs)
        };
        let solid = |up: Vec2| this.outward(patch).dot(up) > ONE_WAY_COSINE && (held || has_cleared());
        let in_front = |front: Vec2| {
            this.outward(patch).dot(front) > -PARALLEL_ANGLE
                && front.dot(self.other_middle(side) - this.hull.corners[0].point) > 0.0
        };
        this.collider.and_then(ColliderData::one_way).is_none_or(solid)
            && this.shape.front_of(this.part).is_none_or(in_front)
    }
}

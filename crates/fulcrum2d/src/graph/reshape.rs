//! Keeping the contacts of a collider whose parts have been replaced, where its surface is as it was.

use glam::Vec2;

use crate::base::each::Each;
use crate::base::math::{Aabb, NONE, nearest_on_segment};
use crate::base::sort::{indices_of, key_of};
use crate::base::wide::Vector;
use crate::geometry::shape::{Depth, Shape};
use crate::graph::records::ContactLane;
use crate::graph::{Edit, Flags, Place, Watch};
use crate::model::collider::Traits;

/// A contact on its way to another pair.
struct Lifted {
    parts: [u32; 2],
    watch: Watch,
    lane: ContactLane,
    touching: bool,
}

/// The point of a part's open edges that is nearest to another, and how far the normal of that edge agrees with a direction.
fn nearest_open(shape: &Shape, part: u32, point: Vec2, direction: Vec2) -> Option<(Vec2, f32)> {
    let (hull, rims) = (shape.part(part), shape.rims(part));
    let open = (0..hull.corners.len()).filter(|&i| rims.is_none_or(|rims| rims[i].has_open_edge()));
    let found = open.map(|i| {
        (nearest_on_segment(hull.corners[i].point, hull.edge_end(i), point), hull.corners[i].normal.dot(direction))
    });
    found.reduce(|a, b| if (b.0.distance(point), -b.1) < (a.0.distance(point), -a.1) { b } else { a })
}

/// The part of a new shape whose boundary still has the points of an old part's that are nearest to some others.
fn heir_of([old, new]: [&Shape; 2], part: u32, points: [Vec2; 2], normal: Vec2, tolerance: f32) -> Option<u32> {
    let [a, b] = points.each(|point| nearest_open(old, part, point, normal).map(|found| found.0));
    let (points, mut best) = ([a?, b?], (f32::MIN, NONE));
    new.parts_in(Depth::Skin, Aabb::new(points[0], points[0]).grown(tolerance), &mut |part| {
        let fit = |point: Vec2| nearest_open(new, part, point, normal).filter(|it| it.0.distance(point) <= tolerance);
        if let [Some(a), Some(b)] = points.each(fit)
            && (a.1 + b.1, best.1) > (best.0, part)
        {
            best = (a.1 + b.1, part);
        }
    });
    Some(best.1).filter(|&part| part != NONE && old.radius == new.radius)
}

impl Edit<'_> {
    /// Brings a collider's pairs in line with its new shape, in which the parts that `is_gone` names have been replaced. A
    /// contact on one of those moves to the part that has its surface now, with its impulses and asleep if it was. If that
    /// surface has gone, the other body wakes. `changed` bounds the new parts and the old, in the world.
    pub fn reshape_pairs_of(&mut self, collider: u32, old: &Shape, is_gone: &dyn Fn(u32) -> bool, changed: Aabb) {
        let (links, mut roots, mut woken) = (&self.graph.links, Vec::new(), Vec::new());
        let is_another_kind = old.compound.is_some() != self.model.colliders[collider].shape.compound.is_some();
        for (index, side) in links.edges_at(collider) {
            let pair = &links.pairs[index];
            // What moves must look for the new parts, whether or not it was near the old.
            let is_active = pair.root == index && pair.place != Place::Idle;
            if pair.is_sensor() || is_active || is_another_kind || pair.family == NONE && is_gone(pair.parts[side]) {
                roots.push(key_of([pair.root, side as u32]));
            }
        }
        roots.sort_unstable();
        roots.dedup();
        for [root, side] in roots.into_iter().map(indices_of) {
            let pair = self.graph.links.pairs[root];
            let has_lost = || self.graph.families[pair.family].iter().any(|child| is_gone(child.0[side as usize]));
            if !pair.is_sensor() && (is_another_kind || pair.family == NONE || has_lost()) {
                self.reshape_pair(root, side as usize, old, is_gone, &mut woken);
            } else if !self.broad.bounds(pair.colliders[1 - side as usize]).overlaps(changed) {
                continue;
            }
            self.refresh_pair(root);
        }
        woken.into_iter().for_each(|body| self.wake(body));
    }

    fn reshape_pair(
        &mut self,
        root: u32,
        side: usize,
        old: &Shape,
        is_gone: &dyn Fn(u32) -> bool,
        woken: &mut Vec<u32>,
    ) {
        let pair = self.graph.links.pairs[root];
        let mut children = match pair.family {
            NONE => vec![(pair.parts, root)],
            family => std::mem::take(&mut self.graph.families[family]),
        };
        let is_family = pair.colliders.iter().any(|&it| self.model.colliders[it].traits.contains(Traits::COMPOUND));
        let mut lifted = Vec::new();
        children.retain(|&(parts, child)| {
            if !is_gone(parts[side]) {
                return true;
            }
            if self.graph.links.pairs[child].is_contact() {
                let moved = self.lift_for_heir(child, side, old);
                woken.extend(moved.is_none().then_some(pair.bodies[1 - side]));
                lifted.extend(moved);
            }
            if child == root {
                self.idle_pair(root)
            } else {
                self.destroy_pair(child)
            }
            false
        });
        if is_family != (pair.family != NONE) {
            self.idle_pair(root);
            let family = if is_family { self.graph.families.insert(Vec::new()) } else { NONE };
            if !is_family {
                self.graph.families.remove(pair.family);
            }
            self.graph.links.pairs[root].family = family;
        }
        for Lifted { parts, watch, lane, touching } in lifted {
            let index = match children.binary_search_by_key(&parts, |child| child.0) {
                // Two parts have become one.
                Ok(_) => continue,
                Err(at) => {
                    let index = if is_family { self.add_pair(pair.colliders, parts, root) } else { root };
                    children.insert(at, (parts, index));
                    index
                }
            };
            self.graph.links.list_contact(index, true);
            self.place_contact(Watch { pair: index, slack: -1.0, ..watch }, lane);
            self.set_touching(index, touching);
        }
        if is_family {
            let family = self.graph.links.pairs[root].family;
            self.graph.families[family] = children;
        }
        if pair.bodies.iter().any(|&body| self.model.bodies.is_moving(body)) {
            self.activate_pair(root);
        }
    }

    /// Ends a contact on a part that has gone. Returns it with its new parts, unless its surface has gone too.
    fn lift_for_heir(&mut self, index: u32, side: usize, old: &Shape) -> Option<Lifted> {
        let (pair, (watch, lane)) = (self.graph.links.pairs[index], self.lift_contact(index));
        self.contact_ceased(index);
        let poses = pair.bodies.each(|body| self.model.bodies.poses[body]);
        let (geometry, frame) = (lane.manifold.at(poses), self.model.bodies.frame(pair.bodies[side]));
        let nearest = usize::from(geometry.gaps[1] < geometry.gaps[0]);
        let point = |i: usize| {
            frame.unapply(poses[1].position + geometry.arms[1][if lane.manifold.paired > 0.0 { i } else { nearest }])
        };
        let normal = frame.rotation.unrotate(geometry.normal) * [1.0, -1.0][side];
        let (new, mut parts) = (&self.model.colliders[pair.colliders[side]].shape, pair.parts);
        parts[side] = heir_of([old, new], parts[side], [0, 1].each(point), normal, 0.4 * self.model.settings.slop)?;
        Some(Lifted { parts, watch, lane, touching: pair.flags.contains(Flags::TOUCHING) })
    }
}

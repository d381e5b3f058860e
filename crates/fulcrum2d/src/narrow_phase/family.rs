//! Keeping a child pair for each two parts of a family that are near each other.

use super::Relative;
use super::watch::stale_lanes;
use crate::math::Pose;
use crate::pair::{Child, Place, Watch};
use crate::shape::Hull;
use crate::wide::{dispatch, lanes_in};
use crate::{Aabb, Shape, Vec2, World};

#[derive(Default)]
pub(super) struct Scratch {
    stale: Vec<u32>,
    near: Vec<[u32; 2]>,
    children: Vec<Child>,
}

/// Whether a part of a shape could give a contact to a hull that moves from `pose` by `sweep`.
///
/// Many pieces of an outline may reach its boundary only at a corner. Whatever touches that corner
/// also touches the pieces whose open edges meet there, so the rest matter only to what is buried in them.
fn is_exposed_to(shape: &Shape, part: u32, other: Hull<'_>, pose: Pose, sweep: Vec2, reach: f32) -> bool {
    let Some(compound) = &shape.compound else { return true };
    let (hull, rims) = (shape.part(part), &compound.rims[shape.part_range(part)]);
    let region = Aabb::around(other.corners.iter().map(|corner| pose.apply(corner.point))).swept(sweep).grown(reach);
    let is_near =
        |i: usize| rims[i].has_open_edge() && Aabb::new(hull.corners[i].point, hull.edge_end(i)).overlaps(region);
    let middle = pose.apply(other.middle());
    (0..rims.len()).any(is_near) || hull.nearest_in_core(middle).distance(middle) <= reach + sweep.length()
}

impl World {
    pub(super) fn update_families(&mut self) {
        let mut scratch = std::mem::take(&mut self.narrow.families);
        let (blocks, stale) = (&self.pairs.watched_families.blocks, &mut scratch.stale);
        dispatch!(self.settings.level, simd => {
            for watch in blocks {
                for lane in lanes_in(stale_lanes(simd, &self.bodies, watch, Some(self.dt))) {
                    stale.push(watch.pair[lane]);
                }
            }
        });
        while let Some(root) = scratch.stale.pop() {
            let [a, b] = self.pairs.list[root].colliders;
            if self.broad.bounds(a).overlaps(self.broad.bounds(b)) {
                self.update_family(root, &mut scratch);
            } else {
                self.destroy_pair(root);
            }
        }
        self.narrow.families = scratch;
    }

    fn update_family(&mut self, root: u32, Scratch { near, children, .. }: &mut Scratch) {
        let (pair, bodies) = (self.pairs.list[root], &self.bodies);
        let relative =
            Relative::new(pair.bodies.map(|body| bodies.poses[body]), pair.bodies.map(|body| bodies.velocities[body]));
        let frame = relative.frame(pair.bodies.map(|body| bodies.origins[body].position));
        let extent = bodies.extents[pair.bodies[1]];
        let (sweep, stray) = relative.corridor(extent.swing, self.dt);
        // More slack means fewer visits here, but more children to watch.
        let slack = (0.25 * extent.thickness).clamp(self.settings.slop, 1.5 * self.settings.margin);
        let [a, b] = pair.colliders.map(|collider| &self.colliders[collider].shape);
        let distance = stray + slack + 0.5 * self.settings.margin;
        let (back, reach) = (frame.relative(Pose::IDENTITY), distance + a.radius + b.radius);
        let back_sweep = back.rotation.rotate(-sweep);
        a.near_parts(b, frame, sweep, distance, |[i, j]| {
            if is_exposed_to(a, i, b.part(j), frame, sweep, reach)
                && is_exposed_to(b, j, a.part(i), back, back_sweep, reach)
            {
                near.push([i, j]);
            }
        });
        near.sort_unstable();
        if let Place::Family(at) = pair.place {
            let watch =
                Watch { pose: relative.pose, reach: extent.swing, slack, ..self.pairs.watched_families.get(at) };
            self.pairs.watched_families.set(at, watch);
        }

        children.append(&mut self.pairs.families[pair.family]);
        let mut old = children.drain(..).peekable();
        for parts in near.drain(..) {
            while let Some((_, child)) = old.next_if(|child| child.0 < parts) {
                self.destroy_pair(child);
            }
            let child = old
                .next_if(|child| child.0 == parts)
                .map_or_else(|| self.add_pair(pair.colliders, parts, root), |child| child.1);
            self.rouse_pair(child);
            self.pairs.families[pair.family].push((parts, child));
        }
        old.for_each(|(_, child)| self.destroy_pair(child));
    }
}

//! Colliders that break by themselves.
//!
//! Only a finished step shows how hard a blow was, since that depends on all that stood behind the two bodies. But by then
//! the blow has been borne, and what dealt it has stopped. So a step in which something may break is taken from a copy of the
//! world, and if something does, it is shattered there and the step is taken again. Every solver then meets the shards as
//! it would any bodies: no time is lost, and no impulse has to be taken back.

use glam::Vec2;

use super::plan::Plan;
use crate::base::arena::{BodyId, ColliderId};
use crate::base::each::Each;
use crate::base::sort::sort_by_key;
use crate::base::thresholds::MAX_RETAKES;
use crate::base::twist::Twist;
use crate::base::wide::Real;
use crate::model::collider::Traits;
use crate::model::cut::Remains;
use crate::model::events::Hit;
use crate::model::hook::Hook;
use crate::stages::query::QueryFilter;
use crate::world::World;

/// Working memory.
#[derive(Default)]
pub(in crate::world) struct Fracture {
    start: Option<Box<World>>,
    blows: Vec<Hit>,
}

/// A blow that broke something, as seen from that, with the impulse that it took and the bodies that it broke into.
struct Break {
    hit: Hit,
    impulse: f32,
    shards: Vec<BodyId>,
}

/// Some bodies as one rigid body.
#[derive(Clone, Copy, Default)]
struct Cloud {
    center: Vec2,
    velocity: Twist,
    inverse_mass: f32,
    inverse_inertia: f32,
}

impl World {
    /// Takes a step in a world that has breakable colliders.
    pub(in crate::world) fn advance_breaking(&mut self, dt: f32, hook: Hook<'_>) {
        let Fracture { mut start, mut blows } = std::mem::take(&mut self.fracture);
        let mut breaks = Vec::new();
        for retakes in 0.. {
            let can_retake = retakes < MAX_RETAKES && self.may_break(dt);
            if can_retake {
                start.get_or_insert_default().copy_state(self);
            }
            self.advance(dt, hook);
            self.find_breaking_blows(&mut blows);
            let Some(start) = start.as_deref().filter(|_| can_retake && !blows.is_empty()) else { break };
            self.copy_state(start);
            breaks.extend(blows.drain(..).filter_map(|hit| self.break_by(hit)));
        }
        breaks.into_iter().for_each(|broken| self.bear(broken));
        blows.drain(..).for_each(|hit| _ = self.break_by(hit));

        self.fracture = Fracture { start, blows };
    }

    /// Whether any body that moves fast has a pair with a breakable collider. A blow that this does not foresee still breaks
    /// what it hits, but only once it has been borne.
    fn may_break(&mut self, dt: f32) -> bool {
        self.foresee_pairs(dt);
        let (model, links) = (&self.model, self.graph.links());
        // Of two that meet at some speed one has half of it, and may gain half of that within the step.
        let is_fast = |body: u32| {
            let velocity = model.bodies.velocities[body];
            let speed = velocity.linear.length() + velocity.angular.abs() * model.bodies.extents[body].reach;
            speed > 0.25 * model.settings.hit_speed
        };
        let is_brittle = |(pair, _): (u32, usize)| {
            let pair = &links.pairs()[pair];
            !pair.is_sensor() && pair.colliders.iter().any(|&it| model.colliders[it].traits.contains(Traits::BREAKABLE))
        };
        let mut moving =
            self.graph.awake_bodies().filter(|&body| is_fast(body)).chain(model.bodies.driven.iter().copied());
        moving.any(|body| links.edges_of(model, body).any(is_brittle))
    }

    /// Lists the hardest blow of this step to each collider that it was too much for, as seen from that collider. The hits
    /// between two colliders count as one.
    fn find_breaking_blows(&self, blows: &mut Vec<Hit>) {
        let limit =
            |id: ColliderId| Some(self.model.colliders[self.model.resolve_collider(id).ok()?].breakable()?.impulse);
        let hits = self.upcoming.hits.iter();
        let sides = hits.flat_map(|hit| [hit.a, hit.b].each(|own| limit(own).and_then(|_| hit.seen_from(own))));
        blows.extend(sides.flatten());
        sort_by_key(blows, |hit| (hit.a.to_bits(), hit.b.to_bits(), hit.time));
        blows.dedup_by(|later, first| {
            let is_same = (later.a, later.b) == (first.a, first.b);
            first.normal_impulse += if is_same { later.normal_impulse } else { 0.0 };
            is_same
        });
        blows.retain(|hit| limit(hit.a).is_some_and(|limit| hit.normal_impulse > limit));
        blows.dedup_by(|later, first| {
            let is_same = later.a == first.a;
            if is_same && later.normal_impulse > first.normal_impulse {
                *first = *later;
            }
            is_same
        });
    }

    /// Shatters a breakable collider about a world point, unless it is on a character or the cut would be refused.
    pub(in crate::world) fn shatter(&mut self, collider: ColliderId, point: Vec2) -> Option<Remains> {
        let data = &self.model.colliders[self.model.resolve_collider(collider).ok()?];
        let cut = data.breakable().filter(|_| self.can_cut(data.body))?.cut(collider, point);
        let plan = cut.check().and_then(|()| Plan::new(self, data.body, &cut, &QueryFilter::default())).ok()??;
        Some(self.commit(plan))
    }

    /// Shatters the first collider of a hit, at the place on it that was hit.
    fn break_by(&mut self, hit: Hit) -> Option<Break> {
        let (collider, frame) = (self.collider(hit.a).ok()?, hit.pose_a.checked().ok()?);
        let point = self.body(collider.body()).ok()?.world_point(frame.unapply(hit.point));
        let (impulse, is_dynamic) =
            (collider.breakable()?.impulse, self.model.bodies.is_dynamic(collider.body().0.index));
        let remains = self.shatter(hit.a, point)?;
        self.upcoming.cuts.last_mut()?.hit = Some(hit);
        let bodies = remains.pieces.iter().map(|piece| piece.body).chain([remains.body]);
        Some(Break { hit, impulse, shards: bodies.filter(|_| is_dynamic).collect() })
    }

    /// The dynamic ones of some bodies as one, which has their momentum. With none, it cannot yield.
    fn cloud_of(&self, bodies: &[u32]) -> Cloud {
        let all = &self.model.bodies;
        let sum = |of: &dyn Fn(u32, f32) -> Vec2| bodies.iter().map(|&it| of(it, all.data[it].mass.mass)).sum::<Vec2>();
        let inverse_mass = sum(&|_, mass| Vec2::X * mass).x.inverse();
        let center = sum(&|body, mass| all.poses[body].position * mass) * inverse_mass;
        let linear = sum(&|body, mass| all.velocities[body].linear * mass) * inverse_mass;
        // The inertia and the angular momentum, about that center.
        let turning = sum(&|body, mass| {
            let (arm, velocity, own) =
                (all.poses[body].position - center, all.velocities[body], all.data[body].mass.inertia);
            Vec2::new(own + mass * arm.length_squared(), own * velocity.angular + mass * arm.perp_dot(velocity.linear))
        });
        let inverse_inertia = turning.x.inverse();
        Cloud { center, velocity: Twist::new(linear, turning.y * inverse_inertia), inverse_mass, inverse_inertia }
    }

    /// Passes on the impulse that a collider took before it broke, as far as what hit it is still the faster. It is inelastic,
    /// so it adds no energy.
    fn bear(&mut self, Break { hit, impulse, shards }: Break) {
        let dynamic = |ids: &[BodyId]| -> Vec<u32> {
            let bodies = ids.iter().filter_map(|&id| self.model.bodies.resolve(id).ok());
            bodies.filter(|&body| self.model.bodies.is_dynamic(body)).collect()
        };
        let sides = [dynamic(&shards), dynamic(&[hit.body_b])];
        let clouds = sides.each_ref().each(|bodies| self.cloud_of(bodies));
        // What stood behind the blow is not known, so it goes through the center of what dealt it.
        let point = clouds[1].center;
        let rows = clouds.each(|cloud| Twist::new(hit.normal, (point - cloud.center).perp_dot(hit.normal)));
        let held = self.body(hit.body_a).ok().filter(|_| sides[0].is_empty()).map(|body| body.velocity_at(hit.point));
        let closing =
            held.map_or(rows[0].dot(clouds[0].velocity), |it| it.dot(hit.normal)) - rows[1].dot(clouds[1].velocity);
        let yielding: f32 = (0..2)
            .map(|i| clouds[i].inverse_mass + clouds[i].inverse_inertia * rows[i].angular * rows[i].angular)
            .sum();
        let impulse = (closing * yielding.inverse()).clamp(0.0, impulse) * f32::from(!sides[1].is_empty());
        for (i, sign) in [(0, -impulse), (1, impulse)] {
            let (row, cloud) = (rows[i].scaled(sign), clouds[i]);
            let change = Twist::new(row.linear * cloud.inverse_mass, row.angular * cloud.inverse_inertia);
            for &body in &sides[i] {
                let own = Twist::new(change.at(self.model.bodies.poses[body].position - cloud.center), change.angular);
                let velocity = self.model.permitted(body, self.model.bodies.velocities[body].plus(own));
                self.edit().set_dynamic_velocity(body, velocity);
            }
        }
    }
}

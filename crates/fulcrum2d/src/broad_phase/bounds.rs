//! Keeping each proxy around its collider's path.

use glam::Vec2;

use super::Layer;
use super::boxes::Boxes;
use super::register::Spot;
use super::tree::{Leaf, Proxy};
use crate::base::math::{Aabb, Pose, turned_extents};
use crate::base::settings::Settings;
use crate::base::team::Team;
use crate::base::twist::Twist;
use crate::base::wide::{
    Block, LANES, Mask, Offsets, Real, Simd, Vector, dispatch, gather, pick, prefetch_ahead, splat,
};
use crate::broad_phase::BroadPhase;
use crate::model::Model;
use crate::model::body::{Bodies, State};

/// The least number of leaves in one piece of work.
pub(super) const CHUNK: usize = crate::base::team::sized(64);

/// A shape's core as a box about `middle`, which is measured from the body's center.
#[derive(Clone, Copy)]
struct Core<R: Real> {
    middle: R::Vec,
    half: R::Vec,
    radius: R,
}

/// The bounds that a collider needs, and the room to add when it has outgrown its proxy.
struct Needed<R: Real> {
    min: R::Vec,
    max: R::Vec,
    padding: R,
}

#[inline(always)]
fn needed<R: Real>(core: Core<R>, pose: Pose<R>, travel: Twist<R>, margin: f32) -> Needed<R> {
    let arm = pose.rotation.rotate(core.middle);
    let (size, turn) = (core.half.length(), travel.angular.abs());
    // The middle is taken to follow its tangent, from which its arc strays by at most turn²/2 of the
    // arm. Past a radian it is tighter to let the arm point anywhere.
    let wild = turn.over(1.0);
    let shift = pick(wild, travel.linear, travel.at(arm));
    let deviation = arm.length() * pick(wild, turn.constant(2.0), turn * turn * 0.5);
    let turned = turned_extents::<R>(core.half, pose.rotation);
    let growth = core.radius + deviation + 0.5 * margin;
    let half = R::Vec::new(
        (turned.x() + size * turn).at_most(size) + growth,
        (turned.y() + size * turn).at_most(size) + growth,
    );
    let (middle, padding) = (pose.position + arm, ((size + core.radius) * 0.1).capped(2.0 * margin));
    Needed {
        min: middle - half + R::Vec::new(shift.x().capped(0.0), shift.y().capped(0.0)),
        max: middle + half + R::Vec::new(shift.x().floored(0.0), shift.y().floored(0.0)),
        // What would outgrow it in a step or two gains little by it but more pairs.
        padding: pick((shift.x().abs() + shift.y().abs()).below(padding * 0.5), padding, padding * 0.5),
    }
}

#[inline(always)]
fn predict<S: Simd>(simd: S, leaves: &mut [Leaf], moved: &mut [Option<Aabb>], bodies: &Bodies, dt: f32, margin: f32) {
    for (leaf, moved) in leaves.iter_mut().zip(moved) {
        prefetch_ahead(leaf, 4);
        let own = &Offsets::of(simd, &leaf.body);
        let origin = gather(simd, &bodies.origins.0, own).position;
        let core = Core {
            middle: leaf.middle.load(simd) + origin,
            half: leaf.half.load(simd),
            radius: leaf.radius.load(simd),
        };
        let travel = gather(simd, &bodies.velocities.0, own).scaled(splat(simd, dt));
        let Needed { min, max, padding } = needed(core, gather(simd, &bodies.poses.0, own), travel, margin);

        let old = leaf.bounds.load(simd);
        let padding = Vector::new(padding, padding);
        let new = Boxes { min: min - padding, max: max + padding };
        let outgrown =
            min.x.below(old.min.x) | min.y.below(old.min.y) | max.x.above(old.max.x) | max.y.above(old.max.y);
        // A body that has slowed should not keep the box of its fastest step.
        let changed = (outgrown | old.girth().above(new.girth() * 1.25)) & !old.is_empty();
        *moved = None;
        if changed.any() {
            leaf.bounds.store(Boxes { min: pick(changed, new.min, old.min), max: pick(changed, new.max, old.max) });
            *moved = Some(leaf.bounds.union());
        }
    }
}

#[inline(never)]
fn predict_all(settings: &Settings, leaves: &mut [Leaf], moved: &mut [Option<Aabb>], bodies: &Bodies, dt: f32) {
    dispatch!(settings.level, simd => predict(simd, leaves, moved, bodies, dt, settings.margin));
}

impl BroadPhase {
    #[inline(always)]
    fn needed_by(&self, model: &Model, proxy: &Proxy, pose: Pose, travel: Twist) -> (Aabb, f32) {
        let core = Core {
            middle: proxy.middle + model.bodies.origins[proxy.body].position,
            half: proxy.half,
            radius: proxy.radius,
        };
        let Needed { min, max, padding } = needed(core, pose, travel, model.settings.margin);
        (Aabb { min, max }, padding)
    }

    pub fn insert_proxy(&mut self, model: &mut Model, collider: u32) {
        let (shape, body) = (&model.colliders[collider].shape, model.colliders[collider].body);
        let core = shape.core_bounds();
        let mut proxy = Proxy {
            bounds: Aabb::EMPTY,
            settled: Aabb::EMPTY,
            collider,
            body,
            middle: core.center(),
            half: core.size() * 0.5,
            radius: shape.radius,
        };
        let (bounds, padding) = self.needed_by(model, &proxy, model.bodies.poses[body], Twist::ZERO);
        let layer = match model.bodies.status[body].state {
            State::Awake => Layer::Awake,
            State::Asleep => Layer::Asleep,
            _ if model.bodies.data[body].drive.is_some() => Layer::Driven,
            _ => Layer::Static,
        };
        proxy.bounds = if layer == Layer::Static { bounds } else { bounds.grown(padding) };
        self.insert(layer, proxy);
        if layer == Layer::Awake {
            model.bodies.mark_stale(body);
        }
    }

    /// Takes the proxies of a body that has some to where it has been put. They keep their leaves.
    pub fn carry_proxies(&mut self, model: &mut Model, body: u32) {
        let Some(layer) = model.bodies.colliders.last(body).map(|collider| self.register.layer(collider)) else {
            return;
        };
        let tree = &mut self.trees[layer];
        tree.moved.clear();
        tree.moved.resize(tree.leaves.len(), None);
        for collider in model.bodies.colliders_of(body) {
            let (bounds, padding) = self.needed_by(model, &self.proxy(collider), model.bodies.poses[body], Twist::ZERO);
            let (Spot { leaf, lane }, tree) = (self.register.spot(collider), &mut self.trees[layer]);
            tree.leaves[leaf as usize]
                .bounds
                .set(lane as usize, if layer == Layer::Static { bounds } else { bounds.grown(padding) });
            tree.moved[leaf as usize] = Some(tree.leaves[leaf as usize].bounds.union());
        }
        self.trees[layer].refit();
        if layer == Layer::Awake {
            model.bodies.mark_stale(body);
        }
    }

    /// The bounds of a collider while its body turns by `angle` from `pose`.
    pub fn bounds_while_turning(&self, model: &Model, collider: u32, pose: Pose, angle: f32) -> Aabb {
        self.needed_by(model, &self.proxy(collider), pose, Twist::new(Vec2::ZERO, angle)).0
    }

    /// Grows a body's proxies to hold a move by `travel` from `pose`.
    pub fn cover_path(&mut self, model: &Model, body: u32, pose: Pose, travel: Twist) {
        for collider in model.bodies.colliders_of(body) {
            let proxy = self.proxy(collider);
            let bounds = self.needed_by(model, &proxy, pose, travel).0;
            if !proxy.bounds.contains(bounds) {
                self.trees[self.register.layer(collider)]
                    .set_bounds(self.register.spot(collider), proxy.bounds.union(bounds));
            }
        }
    }

    /// Moves the proxies of a layer to where its bodies are, and to where the next step will take them.
    pub fn predict_layer(&mut self, model: &Model, layer: Layer, team: &mut Team) {
        let tree = &mut self.trees[layer];
        let (bodies, settings, dt) = (&model.bodies, &model.settings, model.dt);
        tree.moved.resize(tree.leaves.len(), None);
        let (size, share) = team.pieces(tree.leaves.len(), CHUNK);
        team.for_each(share, tree.leaves.chunks_mut(size).zip(tree.moved.chunks_mut(size)), |(leaves, moved), _| {
            predict_all(settings, leaves, moved, bodies, dt)
        });
        tree.refit();
    }

    /// Catches up with velocities that changed between steps, or with a new step length.
    pub fn refresh_stale_bounds(&mut self, model: &mut Model, all: bool, team: &mut Team) {
        // A proxy by itself costs about as much as a whole leaf.
        let all = all || model.bodies.stale.len() > self.trees[Layer::Awake].len / LANES + LANES;
        if all {
            self.predict_layer(model, Layer::Awake, team);
        }
        if !model.bodies.driven.is_empty() || !model.characters.list.is_empty() {
            self.predict_layer(model, Layer::Driven, team);
        }
        while let Some(body) = model.bodies.stale.pop() {
            model.bodies.status[body].stale = false;
            if !all && model.bodies.status[body].state == State::Awake {
                self.cover_path(model, body, model.bodies.poses[body], model.bodies.velocities[body].scaled(model.dt));
            }
        }
    }
}

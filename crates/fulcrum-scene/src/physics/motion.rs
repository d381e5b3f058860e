//! How bodies move their entities, and carry the static and kinematic bodies below them.
//!
//! A step only notes the pose of each body that moved. Transforms are worked out from those when
//! they are read, so entities that merely ride on a body cost a step nothing.

use glam::Vec2;

use super::{Physics, body_of};
use crate::error::Result;
use crate::tree::{Frame, Node, Pose, Tree, half_turn};
use crate::{BodyType, Entity, EntityDef, Transform};

/// A rider that is within this many meters and radians of its place is left there.
const SLACK: f32 = 1e-5;

/// The recent poses of a body.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motion {
    /// The count of steps when it last moved, and its poses before and after that step.
    pub step: u64,
    pub before: Pose,
    pub after: Pose,
    /// The engine's pose for its layout's seat, which has more digits and keeps whole turns.
    pub seated: Pose,
    /// It follows a body above it.
    pub rides: bool,
    /// It was sent after that body for the coming step.
    pub towed: bool,
    /// It has had such a follower.
    pub carries: bool,
}

/// Whether a body keeps its place under its parent, rather than going its own way.
pub(super) fn follows(def: &EntityDef) -> bool {
    body_of(def).body_type != BodyType::Dynamic && def.character.is_none()
}

impl Physics {
    fn motion(&self, entity: Entity) -> &Motion {
        &self.ties.motions[entity.index()]
    }

    fn motion_mut(&mut self, entity: Entity) -> &mut Motion {
        &mut self.ties.motions[entity.index()]
    }

    /// Notes that a body has just been put at its layout's seat.
    pub(super) fn seat(&mut self, entity: Entity, is_new: bool) {
        if self.ties.motions.len() <= entity.index() {
            self.ties.motions.resize(entity.index() + 1, Motion::default());
        }
        if is_new {
            *self.motion_mut(entity) = Motion::default();
        }
        self.hold_still(entity);
        self.motion_mut(entity).seated = self.motion(entity).after;
    }

    /// Has a body drawn where it is, rather than on its way there.
    pub(super) fn hold_still(&mut self, entity: Entity) {
        if let Some(pose) = self.body(entity).map(Pose::of_body) {
            let motion = self.motion_mut(entity);
            (motion.before, motion.after) = (pose, pose);
        }
    }

    pub(super) fn set_carrier(&mut self, entity: Entity, carrier: Option<Entity>) {
        self.motion_mut(entity).rides = carrier.is_some();
        if let Some(carrier) = carrier {
            self.motion_mut(carrier).carries = true;
        }
    }

    /// Where a body is, if that is no longer its seat.
    fn strayed(&self, owner: Entity) -> Option<Pose> {
        self.body(owner).map(Pose::of_body).filter(|&pose| pose != self.motion(owner).seated)
    }

    /// [`Tree::frame`], with bodies where they are now.
    pub fn frame(&self, tree: &Tree, node: &Node) -> Frame {
        match node.layout.owner.and_then(|owner| self.strayed(owner)) {
            Some(pose) => Frame::of_pose(pose).join(node.layout.mount),
            None => tree.frame(node),
        }
    }

    /// A body's pose, `blend` of the way through the last step.
    pub fn blended(&self, owner: Entity, blend: f32) -> Option<Pose> {
        let (pose, motion) = (Pose::of_body(self.body(owner)?), self.motion(owner));
        let is_moving = blend < 1.0 && motion.step == self.ties.steps && motion.after == pose;
        Some(if is_moving { motion.before.toward(pose, blend) } else { pose })
    }

    /// A body's frame within its parent's, if the simulation has changed that.
    fn moved_local(&self, tree: &Tree, node: &Node) -> Option<Frame> {
        if !node.is_body() || self.motion(node.entity).rides || tree.physics_root() == Some(node.entity) {
            return None;
        }
        let above = node.parent.map_or(Frame::IDENTITY, |parent| self.frame(tree, &tree[parent]));
        Some(above.relative(self.frame(tree, node))).filter(|local| !local.is_near(node.local))
    }

    pub fn transform(&self, tree: &Tree, node: &Node) -> Transform {
        self.moved_local(tree, node).map_or_else(|| node.def.transform.clone(), |local| readable(node, local))
    }

    /// Writes into the tree where the bodies at and below `top`, and the one above it, are now.
    /// It changes nothing that can be seen, and must come before that part is laid out again.
    pub fn settle(&mut self, tree: &mut Tree, top: Entity) {
        let above = tree[top].parent.and_then(|parent| tree[parent].layout.owner);
        let below = tree.subtree(top).filter(|node| node.is_body()).map(|node| node.entity);
        for entity in above.into_iter().chain(below).collect::<Vec<_>>() {
            self.settle_body(tree, entity);
        }
    }

    pub fn settle_body(&mut self, tree: &mut Tree, entity: Entity) {
        if let Some(local) = self.moved_local(tree, &tree[entity]) {
            tree.set_local(entity, readable(&tree[entity], local), local);
        }
        if let Some(pose) = self.strayed(entity) {
            tree[entity].layout.seat = Frame::of_pose(pose);
            self.motion_mut(entity).seated = pose;
        }
    }

    /// Writes into the tree where a body that the engine has removed was last seen.
    pub(super) fn settle_last_pose(&mut self, tree: &mut Tree, entity: Entity) {
        let Motion { after, seated, .. } = *self.motion(entity);
        if after != seated {
            tree[entity].layout.seat = Frame::of_pose(after);
        }
        self.settle_body(tree, entity);
    }

    /// Moves the engine's origin, and the poses that are noted here with it.
    pub fn shift_origin(&mut self, tree: &Tree, origin: Vec2) -> Result<()> {
        let bodies =
            tree.walk(&tree.top).filter_map(|node| Some((node.entity, Pose::of_body(self.body(node.entity)?))));
        let bodies: Vec<(Entity, Pose)> = bodies.collect();
        self.world.shift_origin(origin)?;
        for (entity, old) in bodies {
            let new = self.body(entity).map_or(old, Pose::of_body);
            let Motion { before, after, seated, .. } = self.motion_mut(entity);
            for pose in [before, after, seated] {
                // Those that equal the engine's must still do so, however it rounds.
                pose.position = if *pose == old { new.position } else { pose.position - origin };
            }
        }
        Ok(())
    }

    pub fn note_motions(&mut self, tree: &mut Tree) {
        let (world, ties) = (&self.world, &mut self.ties);
        let mut movers = Vec::new();
        ties.carriers.clear();
        for body in world.events().moved().iter().filter_map(|&id| world.body(id).ok()) {
            let entity = Entity::from_bits(body.user_data());
            let Some(motion) = ties.motions.get_mut(entity.index()).filter(|_| entity.serial != 0) else { continue };
            motion.advance(Pose::of_body(body), ties.steps);
            let is_own = || tree.get(entity).is_some_and(Node::is_body);
            if motion.rides && !std::mem::take(&mut motion.towed) && is_own() {
                movers.push(entity);
            }
            if motion.carries && is_own() {
                ties.carriers.push(entity);
            }
        }
        for entity in movers {
            self.regrip(tree, entity);
        }
        for carrier in self.ties.carriers.clone() {
            self.carry(tree, carrier, Frame::of_pose(self.motion(carrier).after), false);
        }
    }

    /// A rider that moved by itself takes that motion as being relative to its carrier.
    fn regrip(&mut self, tree: &mut Tree, entity: Entity) {
        let node = &tree[entity];
        let Some(above) = node.parent.map(|parent| &tree[parent].layout) else { return };
        let Some(carrier) = above.owner.map(|owner| self.motion(owner)) else { return };
        let start = if carrier.step == self.ties.steps { carrier.before } else { carrier.after };
        let frame = Frame::of_pose(self.motion(entity).after).stretched(node.layout.mount.stretch);
        let local = Frame::of_pose(start).join(above.mount).relative(frame);
        tree.set_local(entity, readable(&tree[entity], local), local);
    }

    /// Sends riders to where their carriers are heading, so that they push and carry what they
    /// touch. Whatever that misses by is made up after the step.
    pub(super) fn tow_riders(&mut self, tree: &Tree, dt: f32) {
        for carrier in std::mem::take(&mut self.ties.carriers) {
            let Some(body) = self.body(carrier).filter(|body| body.is_awake()) else { continue };
            let rotation = Vec2::from_angle(body.spin() * dt).rotate(body.rotation());
            let position = body.center_of_mass() + body.velocity() * dt - rotation.rotate(body.local_center_of_mass());
            self.carry(tree, carrier, Frame::of_pose(Pose { position, rotation }), true);
        }
    }

    /// Takes the riders below `entity` along with a body at `seat`: during the coming step if `tow`,
    /// and otherwise at once.
    fn carry(&mut self, tree: &Tree, entity: Entity, seat: Frame, tow: bool) {
        let parent = &tree[entity];
        for child in parent.children.iter().map(|&child| &tree[child]) {
            if !child.is_body() {
                self.carry(tree, child.entity, seat, tow);
            } else if self.motion(child.entity).rides {
                let place = seat.join(parent.layout.mount).join(child.local).rigid();
                self.place_rider(child.entity, place, tow);
                self.carry(tree, child.entity, place, tow);
            }
        }
    }

    fn place_rider(&mut self, entity: Entity, place: Frame, tow: bool) -> Option<()> {
        let (id, slack) = (self.body(entity)?.id(), SLACK * self.world.units_per_meter());
        let (target, mut body) = (place.pose(), self.world.body_mut(id).ok()?);
        let motion = &mut self.ties.motions[entity.index()];
        if tow && body.get().is_enabled() && !body.get().is_awake() {
            motion.towed = body.move_to(target.position, place.radians()).is_ok();
        } else if !tow {
            let pose = Pose::of_body(body.get());
            if !pose.position.abs_diff_eq(target.position, slack) || !pose.rotation.abs_diff_eq(target.rotation, SLACK)
            {
                body.teleport(target.position, place.radians()).ok()?;
            }
            motion.advance(Pose::of_body(body.get()), self.ties.steps);
            motion.towed = false;
        }
        Some(())
    }
}

impl Motion {
    fn advance(&mut self, pose: Pose, step: u64) {
        if self.step != step {
            (self.step, self.before) = (step, self.after);
        }
        self.after = pose;
    }
}

/// A simulated frame as a transform. The body is rigid, so it keeps the scale that it was given.
fn readable(node: &Node, local: Frame) -> Transform {
    let Transform { position, .. } = local.to_transform();
    Transform { position, angle: half_turn(local.degrees) as f32 + 0.0, scale: node.def.transform.scale }
}

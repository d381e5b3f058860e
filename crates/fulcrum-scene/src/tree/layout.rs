//! What follows from an entity's place in the hierarchy.
//!
//! Each entity keeps its frame relative to the body that it rides on, and each body relative to the
//! physics root. So neither a step nor a move of the root has to visit anything below.

use std::sync::Arc;

use glam::Affine2;

use super::{Frame, Node, Pose, Tree};
use crate::error::Result;
use crate::{Entity, EntityDef, Form};

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// How many entities are above it.
    pub depth: usize,
    /// It and all above it are enabled.
    pub active: bool,
    /// It is the physics root or lies below it, or there is no such root.
    pub in_physics: bool,
    /// The nearest entity at or above it that has a body.
    pub owner: Option<Entity>,
    /// The owner asked for its body, and so takes in the colliders below it.
    pub gathers: bool,
    /// Nothing between it and its owner is disabled.
    pub attached: bool,
    /// Its frame in that of the owner's body or, without an owner, of the physics root or the scene.
    pub mount: Frame,
    /// For a body: where it was when it was last laid out.
    pub seat: Frame,
    /// A step during which it was moved, and its mount before that.
    pub glide: Option<(u64, Pose)>,
    /// The geometry of its colliders, stretched.
    pub forms: Arc<[Result<Form>]>,
    /// Some of those were traced from the engine's shapes after a cut, which is quicker. They are only good for drawing: a scene
    /// that is read from bytes has other last digits.
    pub is_traced: bool,
    /// Zero until it is first laid out.
    pub revision: u64,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            depth: 0,
            active: false,
            in_physics: false,
            owner: None,
            gathers: false,
            attached: false,
            mount: Frame::IDENTITY,
            seat: Frame::IDENTITY,
            glide: None,
            forms: Arc::default(),
            is_traced: false,
            revision: 0,
        }
    }
}

impl Layout {
    pub fn is_new(&self) -> bool {
        self.revision == 0
    }

    /// Whether what it has on a body can stay as it is.
    pub fn fits_like(&self, other: &Self) -> bool {
        (self.owner, self.attached, self.in_physics) == (other.owner, other.attached, other.in_physics)
            && if self.owner.is_some() { self.mount == other.mount } else { self.mount.stretch == other.mount.stretch }
    }
}

/// How things were before a part of the tree was laid out again.
#[derive(Debug)]
pub(crate) struct Change {
    /// Each entity that was visited, parents first, with its old layout.
    pub layouts: Vec<(Entity, Layout)>,
    /// The entity whose components changed, other than its transform, and what they were.
    pub edited: Option<(Entity, EntityDef)>,
    view: (Frame, Option<(u64, Affine2)>),
}

/// How far a change reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// It moves nothing, and adds or removes no body.
    Entity,
    Subtree,
}

impl Change {
    pub fn old_def(&self, entity: Entity) -> Option<&EntityDef> {
        self.edited.as_ref().filter(|(edited, _)| *edited == entity).map(|(_, def)| def)
    }
}

impl Tree {
    /// An entity's frame in the physics root's or, if it is outside that, in the scene's, with
    /// bodies where they were last laid out.
    pub fn frame(&self, node: &Node) -> Frame {
        match node.layout.owner {
            Some(owner) if owner == node.entity => node.layout.seat.stretched(node.layout.mount.stretch),
            Some(owner) => self[owner].layout.seat.join(node.layout.mount),
            None => node.layout.mount,
        }
    }

    /// Lays out `tops` and all that the change reaches below them. `tick` is
    /// the step that is being taken, if any.
    pub fn lay_out(
        &mut self,
        tops: &[Entity],
        reach: Reach,
        edited: Option<(Entity, EntityDef)>,
        tick: Option<u64>,
    ) -> Change {
        let mut change = Change { layouts: Vec::new(), edited, view: (self.view, self.view_glide) };
        let revision = super::new_revision();
        if self.physics_root().is_none() {
            self.view = Frame::IDENTITY;
        }
        let mut open: Vec<Entity> = tops.iter().rev().copied().collect();
        while let Some(entity) = open.pop() {
            let node = &self[entity];
            let old = &node.layout;
            let mut layout = if reach == Reach::Subtree { self.place(node) } else { old.clone() };
            let old_def = change.old_def(entity);
            let reshaped = old.is_new() || layout.mount.stretch != old.mount.stretch;
            let is_untraced = old.is_traced && !layout.fits_like(old);
            if reshaped || is_untraced || old_def.is_some_and(|def| def.colliders != node.def.colliders) {
                layout.is_traced = false;
                let stretch = layout.mount.stretch.matrix();
                layout.forms = node.def.colliders.iter().map(|collider| Form::new(collider, stretch)).collect();
            }
            let kind = |layout: &Layout| (layout.active, layout.in_physics, layout.owner);
            let retyped = layout.owner.is_some_and(|owner| owner != entity && change.old_def(owner).is_some());
            if reshaped || retyped || old_def.is_some() || kind(&layout) != kind(old) {
                layout.revision = revision;
            }
            if layout.mount != old.mount {
                let smooth = tick.filter(|_| old.active && kind(&layout) == kind(old));
                let start = |step| old.glide.filter(|glide| glide.0 == step).unwrap_or((step, old.mount.pose()));
                layout.glide = smooth.map(start);
            }

            let is_root = self.physics_root() == Some(entity);
            let only_moved = layout.revision == old.revision && layout.depth == old.depth;
            if reach == Reach::Subtree && !(is_root && only_moved) {
                open.extend(node.children.iter().rev());
            }
            if is_root {
                let view = node.parent.map_or(node.local, |parent| self.frame(&self[parent]).join(node.local));
                self.move_view(view, tick);
            }
            if layout.revision == revision {
                self.revision = revision;
            }
            change.layouts.push((entity, std::mem::replace(&mut self[entity].layout, layout)));
        }
        change
    }

    fn move_view(&mut self, view: Frame, tick: Option<u64>) {
        if view != self.view {
            let start = |step| self.view_glide.filter(|glide| glide.0 == step).unwrap_or((step, self.view.affine()));
            (self.view_glide, self.view) = (tick.map(start), view);
        }
    }

    pub fn revert(&mut self, change: Change) {
        (self.view, self.view_glide) = change.view;
        for (entity, layout) in change.layouts {
            self[entity].layout = layout;
        }
    }

    /// The node's layout, from its parent's. Forms, glide and revision are left as they were.
    fn place(&self, node: &Node) -> Layout {
        let (def, old) = (&node.def, &node.layout);
        let parent = node.parent.map(|parent| &self[parent]);
        let mut layout = Layout {
            depth: parent.map_or(0, |parent| parent.layout.depth + 1),
            active: def.enabled && parent.is_none_or(|parent| parent.layout.active),
            in_physics: self.physics_root().is_none(),
            owner: None,
            gathers: false,
            attached: true,
            mount: node.local,
            ..old.clone()
        };
        if self.physics_root() == Some(node.entity) {
            (layout.in_physics, layout.mount) = (true, Frame::IDENTITY);
        } else if let Some(Node { layout: above, .. }) = parent {
            (layout.in_physics, layout.owner, layout.gathers) = (above.in_physics, above.owner, above.gathers);
            layout.attached = above.owner.is_none() || (above.attached && def.enabled);
            layout.mount = above.mount.join(node.local);
        }

        let asks = def.body.is_some() || def.character.is_some();
        if layout.in_physics && (asks || (!def.colliders.is_empty() && !layout.gathers)) {
            let frame = layout.owner.map_or(layout.mount, |owner| self[owner].layout.seat.join(layout.mount));
            (layout.owner, layout.gathers, layout.attached) = (Some(node.entity), asks, true);
            layout.mount = Frame::IDENTITY.stretched(frame.stretch);
            layout.seat = frame.rigid();
        }
        // Rounding must not count as a change, or it would rebuild shapes and wake bodies.
        let turns_alike = |a: Frame, b: Frame| (a.degrees - b.degrees).abs() < 1.0;
        if layout.seat.is_at(old.seat) && turns_alike(layout.seat, old.seat) {
            layout.seat = old.seat;
        }
        if layout.mount.is_near(old.mount) && turns_alike(layout.mount, old.mount) {
            layout.mount = old.mount;
        } else if layout.mount.stretch.is_near(old.mount.stretch) {
            layout.mount.stretch = old.mount.stretch;
        }
        layout
    }
}

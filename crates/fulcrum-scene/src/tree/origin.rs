//! What a new origin changes in the tree.

use glam::{Affine2, Vec2};

use super::{Frame, Tree};
use crate::{Entity, EntityDef, JointKind, Transform};

impl Tree {
    /// Subtracts `origin` from all that is given in the physics root's frame, and moves the root there.
    pub fn shift_origin(&mut self, origin: Vec2) {
        let (root, by) = (self.physics_root(), origin.as_dvec2());
        let tops = self.children(root).to_vec();
        for &top in &tops {
            self.move_local(top, |local| local.position -= by);
        }
        for entity in self.walk(&tops).map(|node| node.entity).collect::<Vec<_>>() {
            let layout = &mut self[entity].layout;
            if layout.owner == Some(entity) {
                layout.seat.position -= by;
            } else if layout.owner.is_none() {
                layout.mount.position -= by;
                layout.glide.iter_mut().for_each(|(_, pose)| pose.position -= origin);
            }
            self.shift_keys(entity, origin);
        }
        if let Some(root) = root {
            let mut step = Frame::IDENTITY;
            step.position = by;
            self.move_local(root, |local| local.position = local.join(step).position);
            self.view.position = self.view.join(step).position;
            self.view_glide.iter_mut().for_each(|(_, view)| *view *= Affine2::from_translation(origin));
        }
    }

    fn move_local(&mut self, entity: Entity, change: impl FnOnce(&mut Frame)) {
        let mut local = self[entity].local;
        change(&mut local);
        let transform = Transform { position: local.to_transform().position, ..self[entity].def.transform.clone() };
        self.set_local(entity, transform, local);
    }

    /// Shifts the keys that name a point of the world.
    fn shift_keys(&mut self, entity: Entity, origin: Vec2) {
        let def = &self[entity].def;
        let is_aimed = def.body.as_ref().is_some_and(|body| body.pivot.is_some() || body.launch.is_some());
        if def.joints.is_empty() && !is_aimed {
            return;
        }
        let root_id = self.physics_root().and_then(|root| self[root].def.id.clone());
        let shift = |point: &mut [f32; 2]| *point = (Vec2::from(*point) - origin).into();
        self.amend(entity, |EntityDef { body, joints, .. }| {
            if let Some(body) = body {
                body.pivot.iter_mut().filter_map(|pivot| pivot.point.as_mut()).for_each(shift);
                body.launch.iter_mut().for_each(|launch| shift(&mut launch.target));
            }
            for joint in joints {
                if joint.to.is_none() || joint.to == root_id {
                    if matches!(joint.kind, JointKind::Distance(_) | JointKind::Pulley(_)) {
                        // Their default is the old origin.
                        joint.to_anchor.get_or_insert_default();
                    }
                    joint.to_anchor.iter_mut().for_each(shift);
                }
                match &mut joint.kind {
                    JointKind::Drag(drag) => drag.target.iter_mut().for_each(shift),
                    JointKind::Pulley(pulley) => {
                        [&mut pulley.ground, &mut pulley.to_ground].into_iter().for_each(shift)
                    }
                    _ => {}
                }
            }
        });
    }
}

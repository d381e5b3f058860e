//! The points that components give in the world, which must go along when their entities are moved.

use fulcrum_scene::{Entity, EntityDef, EntityRef, Joint, JointKind};
use glam::Affine2;

use super::history::Change;
use super::{Editing, Result};
use crate::space::tidy_point;

fn spans(joint: &Joint) -> bool {
    matches!(joint.kind, JointKind::Distance(_) | JointKind::Pulley(_))
}

/// Moves the points of an entity's components that are in the world. With `leaves_far_ones`, those that it hangs from,
/// turns about or aims at stay.
pub(super) fn move_world_points(def: &mut EntityDef, change: Affine2, leaves_far_ones: bool) {
    let mut points = Vec::new();
    for joint in &mut def.joints {
        let is_far = spans(joint);
        points.push(joint.to_anchor.as_mut().filter(|_| joint.to.is_none() && !(is_far && leaves_far_ones)));
        match &mut joint.kind {
            _ if leaves_far_ones => {}
            JointKind::Pulley(pulley) => points.extend([Some(&mut pulley.ground), Some(&mut pulley.to_ground)]),
            JointKind::Drag(drag) => points.push(drag.target.as_mut()),
            _ => {}
        }
    }
    if let Some(body) = def.body.as_mut().filter(|_| !leaves_far_ones) {
        points.extend([
            body.pivot.as_mut().and_then(|pivot| pivot.point.as_mut()),
            body.launch.as_mut().map(|aim| &mut aim.target),
        ]);
    }
    points.into_iter().flatten().for_each(|point| *point = tidy_point(change.transform_point2((*point).into())));
}

fn may_have_world_points(def: &EntityDef) -> bool {
    !def.joints.is_empty() || def.body.as_ref().is_some_and(|body| body.pivot.is_some() || body.launch.is_some())
}

impl Editing<'_> {
    /// Makes a change that may move an entity, and takes along the world points of all that moves with it. A lone entity
    /// leaves its far points, since that is how a rope is made longer.
    pub(super) fn carrying_anchors(&mut self, top: Entity, change: impl FnOnce(&mut Self) -> Result) -> Result {
        let frame = |entity: EntityRef| entity.pose() * Affine2::from_mat2(entity.stretch());
        let before = self.scene.entity(top).map(frame);
        change(self)?;
        let entity = self.entity(top)?;
        let moved = before.filter(|&before| before != frame(entity)).map(|before| frame(entity) * before.inverse());
        let is_in_world = !self.scene.is_playing() && entity.is_in_physics() && self.scene.physics_root() != Some(top);
        let Some(moved) = moved.filter(|moved| is_in_world && moved.is_finite()) else { return Ok(()) };

        let is_group =
            self.selection.len() > 1 || entity.subtree().skip(1).any(|part| part.owner() == Some(part.handle()));
        let concerned = entity.subtree().filter(|part| may_have_world_points(part.def())).filter_map(|part| {
            let mut def = part.to_def();
            move_world_points(&mut def, moved, part.handle() == top && !is_group);
            (def != *part.def()).then(|| Change::Def(part.handle(), def.into()))
        });
        Vec::from_iter(concerned).into_iter().try_for_each(|change| self.apply(change))
    }
}

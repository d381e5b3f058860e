//! Having joints follow the pieces that hold them.

use glam::Vec2;

use crate::base::math::Aabb;
use crate::model::cut::Piece;
use crate::model::joint::JointKind;
use crate::world::World;

/// Where one side of a joint holds on to a body that is about to be cut.
pub(super) struct Hold {
    joint: u32,
    side: usize,
    point: Vec2,
    /// Whether that is in the solid, so that the joint breaks if the solid there is carved away.
    is_embedded: bool,
}

impl World {
    /// Those of a body's joints that a cut may move or break: all, or those within some bounds.
    pub(super) fn holds_on(&self, body: u32, bounds: Option<Aabb>) -> Vec<Hold> {
        let hold = |joint: u32| {
            let data = &self.model.joints[joint];
            let side = usize::from(data.bodies[1] == body);
            let anchor = self.model.bodies.frame(body).apply(data.mounting.anchors[side]);
            let reach = if data.stuck { self.model.bodies.extents[data.bodies[1]].reach } else { 0.0 };
            let is_near = bounds.is_none_or(|bounds| bounds.distance_to(anchor) <= reach);
            // A gear goes where the joints that it couples do, and a lock stays with its body.
            if !is_near || data.is_lock() || matches!(data.kind, JointKind::Gear(_)) {
                return None;
            }
            let point = data.stuck.then(|| self.point_of_sticking(data.bodies)).flatten().unwrap_or(anchor);
            let is_embedded = !matches!(data.kind, JointKind::Ignore(_))
                && self.nearest_solid(point, body, &[]).is_some_and(|it| it.distance <= self.model.settings.margin);
            Some(Hold { joint, side, point, is_embedded })
        };
        self.model.bodies.all_joints_of(body).filter_map(hold).collect()
    }

    /// Where a body that is stuck touches its target. The weld itself is at its center, which may be far from there.
    fn point_of_sticking(&self, [target, rider]: [u32; 2]) -> Option<Vec2> {
        let (model, frame) = (&self.model, self.model.bodies.frame(rider));
        let corners =
            model.bodies.colliders_of(rider).flat_map(|collider| model.colliders[collider].shape.all_corners());
        let nearest = corners.filter_map(|corner| self.nearest_solid(frame.apply(corner.point), target, &[]));
        nearest.reduce(|a, b| if b.distance < a.distance { b } else { a }).map(|nearest| nearest.point)
    }

    pub(super) fn hand_on_joints(&mut self, body: u32, holds: Vec<Hold>, pieces: &[Piece]) {
        for Hold { joint, side, point, is_embedded } in holds {
            let nearest = self.nearest_solid(point, body, pieces);
            match nearest.filter(|nearest| !is_embedded || nearest.distance <= self.model.settings.margin) {
                None => self.edit().break_joint(joint),
                Some(nearest) => {
                    if let Some(piece) = pieces.iter().find(|piece| piece.body == nearest.body) {
                        self.edit().move_joint(joint, side, piece.body.0.index, piece.offset);
                    }
                }
            }
        }
    }
}

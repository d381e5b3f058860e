//! What stands on the floors of a view from above: tires, and bodies that have none.

use glam::Vec2;

use super::Areas;
use crate::base::sort::indices_of;
use crate::base::twist::Twist;
use crate::graph::Edit;
use crate::model::Model;
use crate::solver::{Solver, Tread};

/// The acceleration that presses things on a floor, in m/s². It is the world's default gravity.
const PRESSURE: f32 = 10.0;

impl Areas {
    /// The smallest of some floors that is under a point: the greatest acceleration of its friction, and its velocity there.
    fn floor_at(&self, model: &Model, floors: &[u64], point: Vec2) -> Option<(f32, Twist)> {
        floors.iter().map(|&key| &self.active[indices_of(key)[1] as usize]).find_map(|area| {
            let (data, local) = (&model.colliders[area.collider], area.frame.unapply(point));
            let (friction, velocity) = (area.floor?, model.bodies.velocities[data.body]);
            let velocity = Twist::new(velocity.at(point - area.center.position), velocity.angular);
            (data.shape.nearest_point(local) == local).then_some((friction * PRESSURE * model.settings.unit, velocity))
        })
    }

    pub(super) fn stand_on_floors(&mut self, edit: &Edit<'_>, solver: &mut Solver) {
        let (model, mut floors) = (&*edit.model, std::mem::take(&mut self.floors));
        floors.sort_unstable();
        floors.dedup();
        for own in floors.chunk_by(|&a, &b| indices_of(a)[0] == indices_of(b)[0]) {
            let body = indices_of(own[0])[0];
            let (pose, colliders) =
                (model.bodies.poses[body], || model.bodies.colliders_of(body).map(|it| &model.colliders[it]));
            let count = colliders().filter(|collider| collider.tire().is_some()).count();
            if let Some(floor) = self.floor_at(model, own, pose.position).filter(|_| count == 0) {
                let bath = solver.bath(edit.graph.links().batch_of(body));
                let place = self.bather_of(model, body, bath);
                let bather = &mut bath.bathers[place as usize];
                (bather.grip, bather.floor) = floor;
            }
            for (collider, tire) in colliders().filter_map(|collider| Some((collider, collider.tire()?))) {
                let arm = collider.shape.bounds().center() - model.bodies.local_center(body);
                let Some((grip, floor)) = self.floor_at(model, own, pose.apply(arm)) else { continue };
                let most = grip * tire.load.unwrap_or(model.bodies.data[body].mass.mass / count as f32);
                let (forward, limits) = (tire.forward.normalize(), [tire.brake * most, tire.grip * most]);
                let bath = solver.bath(edit.graph.links().batch_of(body));
                let bather = self.bather_of(model, body, bath);
                bath.treads.push(Tread { bather, arm, forward, limits, velocity: floor.linear });
            }
        }
        floors.clear();
        self.floors = floors;
    }
}

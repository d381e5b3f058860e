//! The last resort, for bodies that have used up their impacts: they *clump*.
//!
//! A clump moves as one rigid body for the rest of the step, so nothing in it can pass through anything else in it.
//! If it has met something that cannot yield, it rides on that. Otherwise it goes on with its members' momentum.
//! Either way no time is lost, in any frame. Velocities are left for the next solve. These are
//! the rigid impact zones of Provot, and of Bridson, Fedkiw and Anderson.

use glam::Vec2;

use super::{Resolver, Scope, Sweeper, dwarfs};
use crate::base::each::Each;
use crate::base::math::{NONE, Pose};
use crate::base::twist::Twist;
use crate::base::wide::Real;
use crate::model::body::State;
use crate::stages::paths::path_of;

impl Sweeper<'_> {
    /// The bodies of a dynamic body's clump, which may be that body alone.
    fn clump_of(&self, body: u32) -> impl Iterator<Item = u32> + '_ {
        let head = Some(self.state.swept(body).head).filter(|&head| head != NONE).unwrap_or(body);
        std::iter::successors(Some(head), |&body| Some(self.state.swept(body).next).filter(|&next| next != NONE))
    }

    /// What a body rides on, which is itself if it cannot yield; or [`NONE`].
    fn carrier_of(&self, body: u32) -> u32 {
        if self.model.bodies.is_dynamic(body) { self.state.swept(body).carrier } else { body }
    }

    /// Whether a clump is past caring if two bodies meet. The first is the one that cannot yield, if either is.
    pub(super) fn is_settled(&self, bodies: [u32; 2]) -> bool {
        let (heads, carriers) =
            (bodies.each(|body| self.state.swept(body).head), bodies.each(|body| self.carrier_of(body)));
        let is_still = |body: u32| self.model.bodies.status[body].state == State::Still;
        match carriers.each(|carrier| carrier != NONE) {
            _ if heads == [NONE; 2] => false,
            // Crushed between two things, it keeps to the one that stands still.
            [true, true] => is_still(carriers[1]) || !is_still(bodies[0]),
            // A speck that is pinned does not stop a boulder.
            [true, false] => dwarfs(self.model, bodies[1], bodies[0]),
            [false, true] => dwarfs(self.model, bodies[0], bodies[1]),
            [false, false] => heads[0] == heads[1],
        }
    }

    /// The path on which some bodies would go as one from some time on: its start, and its velocity.
    fn common_path(&self, members: &[u32], time: f32) -> (Pose, Twist) {
        let origin = self.path_at(members[0], time).at(time).position;
        let (mut mass, mut moment, mut momentum, mut inertia, mut swirl) = (0.0, Vec2::ZERO, Vec2::ZERO, 0.0, 0.0);
        let (base, mut turns) = (path_of(self.model, members[0]).velocity.linear, true);
        for &body in members {
            let (way, inverse_masses) = (self.way_on(body, time), self.model.bodies.inertias[body].inverse_masses());
            let (own, turning) = (inverse_masses.x.inverse(), inverse_masses.y.inverse());
            let (arm, velocity) = (self.path_at(body, time).at(time).position - origin, way.linear - base);
            (mass, moment, momentum) = (mass + own, moment + arm * own, momentum + velocity * own);
            inertia += turning + own * arm.length_squared();
            swirl += turning * way.angular + own * arm.perp_dot(velocity);
            turns &= inverse_masses.y > 0.0;
        }
        let center = moment / mass;
        let spin = (swirl - center.perp_dot(momentum)) * (inertia - center.dot(moment)).inverse();
        (Pose::IDENTITY.moved_by(origin + center), Twist::new(base + momentum / mass, if turns { spin } else { 0.0 }))
    }
}

impl Resolver<'_, '_> {
    /// Makes one clump of two bodies that meet at some time, and sweeps those whose paths change.
    pub(super) fn clump(&mut self, bodies: [u32; 2], time: f32, moved: &mut Vec<u32>) {
        let left = self.edit.model.dt - time;
        let carriers = bodies.each(|body| self.sweeper().carrier_of(body));
        let side = carriers.iter().position(|&carrier| carrier != NONE);
        for i in (0..2).filter(|&i| Some(i) != side) {
            moved.extend(self.sweeper().clump_of(bodies[i]));
        }
        let carrier = side.map_or(NONE, |side| carriers[side]);
        let (start, velocity) = match carrier {
            NONE => self.sweeper().common_path(moved, time),
            _ => (path_of(self.edit.model, carrier).at(time), path_of(self.edit.model, carrier).velocity),
        };
        let turned = Pose::IDENTITY.advanced(Twist::new(Vec2::ZERO, velocity.angular), left).rotation;
        for (i, &body) in moved.iter().enumerate() {
            let pose = self.sweeper().path_at(body, time).at(time);
            let arm = pose.position - start.position;
            let swung = (turned.rotate(arm) - arm) * left.inverse();
            let spin = if self.edit.model.bodies.inertias[body].inverse_inertia > 0.0 { velocity.angular } else { 0.0 };
            if carrier != NONE && self.state.swept(body).carrier == NONE {
                // It falls no further, so it must not keep the speed that the rest of the fall gave it.
                let gained = self.sweeper().falling(body) * left;
                self.edit.model.bodies.velocities[body].linear -= gained;
            }
            self.edit.wake(body);
            self.redirect(body, time, pose, Twist::new(velocity.linear + swung, spin));
            let swept = self.state.widen(body, Scope::Deep);
            (swept.head, swept.next, swept.carrier) = (moved[0], moved.get(i + 1).copied().unwrap_or(NONE), carrier);
        }
        moved.drain(..).for_each(|body| self.queue_first_impact(body, time));
    }
}

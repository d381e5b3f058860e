//! The last resort, for bodies that have used up their impacts: they *clump*.
//!
//! A clump moves as one rigid body for the rest of the step, so nothing in it can pass through anything else in it.
//! If it has met something that cannot yield, it is pinned to that. Otherwise it goes on with its members' momentum.
//! Either way no time is lost, in any frame. Velocities are left for the next solve. These are
//! the rigid impact zones of Provot, and of Bridson, Fedkiw and Anderson.
//!
//! To *pool* the momentum gives every member a new path. So light newcomers *ride* on a large clump as it goes, and are
//! [owed](super::debts) what that costs them.

use glam::Vec2;

use super::impulse::Composite;
use super::{Resolver, Scope, Sweeper, dwarfs};
use crate::base::each::Each;
use crate::base::math::{NONE, Pose};
use crate::base::thresholds::{LARGE_CLUMP, LOAD_SHARE};
use crate::base::twist::Twist;
use crate::base::wide::Real;
use crate::model::body::State;
use crate::stages::paths::path_of;

/// The motion of a rigid body over the rest of the step.
struct Motion {
    center: Vec2,
    velocity: Twist,
    turned: Pose,
}

impl Motion {
    fn new((start, velocity): (Pose, Twist), left: f32) -> Self {
        let turned = Pose::IDENTITY.advanced(Twist::new(Vec2::ZERO, velocity.angular), left);
        Self { center: start.position, velocity, turned }
    }
}

impl Sweeper<'_> {
    /// The bodies of a dynamic body's clump, which may be that body alone.
    fn clump_of(&self, body: u32) -> impl Iterator<Item = u32> + '_ {
        let head = Some(self.state.swept(body).head).filter(|&head| head != NONE).unwrap_or(body);
        std::iter::successors(Some(head), |&body| Some(self.state.swept(body).next).filter(|&next| next != NONE))
    }

    /// What a body is pinned to, which is itself if it cannot yield; or [`NONE`].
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

    fn mass_of(&self, members: &[u32]) -> f32 {
        members.iter().map(|&body| self.model.inverse_mass(body).inverse()).sum()
    }

    /// The path on which some bodies would go as one from some time on: its start, and its velocity.
    fn common_path(&self, members: &[u32], time: f32) -> (Pose, Twist) {
        let place = |body: u32| self.path_at(body, time).at(time).position;
        let near = (place(members[0]), path_of(self.model, members[0]).velocity.linear);
        let parts = members.iter().map(|&body| (body, place(body), self.way_on(body, time)));
        let whole = Composite::of(self.model, near, parts);
        (Pose::IDENTITY.moved_by(whole.center), whole.velocity)
    }
}

impl Resolver<'_, '_> {
    /// Makes one clump of two bodies that meet at some time, and sweeps those whose paths change.
    pub(super) fn clump(&mut self, bodies: [u32; 2], time: f32, moved: &mut Vec<u32>) {
        let carriers = bodies.each(|body| self.sweeper().carrier_of(body));
        if let Some(side) = carriers.iter().position(|&carrier| carrier != NONE) {
            moved.extend(self.sweeper().clump_of(bodies[1 - side]));
            self.pin(moved, carriers[side], time);
        } else {
            let rooms = bodies.each(|body| self.state.swept(self.state.swept(body).head).room);
            let host = usize::from(rooms[1] > rooms[0]);
            moved.extend(self.sweeper().clump_of(bodies[1 - host]));
            if self.sweeper().mass_of(moved) < rooms[host] {
                self.ride(moved, bodies[host], time);
            } else {
                moved.clear();
                bodies.into_iter().for_each(|body| moved.extend(self.sweeper().clump_of(body)));
                self.pool(moved, time);
            }
        }
        moved.drain(..).for_each(|body| self.sweep(body, time));
    }

    /// Pools a member's clump, riders and all, and sweeps it.
    pub(super) fn pool_again(&mut self, member: u32, time: f32, moved: &mut Vec<u32>) {
        moved.extend(self.sweeper().clump_of(member));
        self.pool(moved, time);
        moved.drain(..).for_each(|body| self.sweep(body, time));
    }

    /// Has some bodies go with something that cannot yield, which takes their momentum.
    fn pin(&mut self, members: &[u32], carrier: u32, time: f32) {
        let (path, left) = (path_of(self.edit.model, carrier), self.edit.model.dt - time);
        for &body in members {
            if self.state.swept(body).carrier == NONE {
                // It falls no further, so it must not keep the speed that the rest of the fall gave it.
                let gained = self.sweeper().falling(body) * left;
                self.edit.model.bodies.velocities[body].linear -= gained;
            }
        }
        self.form(members, carrier, time, (path.at(time), path.velocity));
    }

    /// Has some bodies go on with their common momentum.
    fn pool(&mut self, members: &[u32], time: f32) {
        self.form(members, NONE, time, self.sweeper().common_path(members, time));
        if members.len() >= LARGE_CLUMP {
            self.state.by_body[members[0]].room = LOAD_SHARE * self.sweeper().mass_of(members);
        }
    }

    /// Adds some bodies to the clump of one that they have met, and leaves that on its path for now.
    fn ride(&mut self, riders: &[u32], met: u32, time: f32) {
        let (head, left) = (self.state.by_body[met].head, self.edit.model.dt - time);
        let (path, spin) = (path_of(self.edit.model, met), path_of(self.edit.model, head).velocity.angular);
        let motion = Motion::new((path.at(time), Twist::new(path.velocity.linear, spin)), left);
        self.state.by_body[head].room -= self.sweeper().mass_of(riders);
        for &body in riders {
            let own = self.sweeper().way_on(body, time);
            let lack = own.minus(self.send_with(body, time, &motion));
            self.owe(body, time, lack);
            let next = std::mem::replace(&mut self.state.by_body[head].next, body);
            let swept = self.state.widen(body, Scope::Deep);
            (swept.head, swept.next) = (head, next);
        }
    }

    /// Makes a new clump, and sends it along a path.
    fn form(&mut self, members: &[u32], carrier: u32, time: f32, path: (Pose, Twist)) {
        let motion = Motion::new(path, self.edit.model.dt - time);
        for (i, &body) in members.iter().enumerate() {
            self.send_with(body, time, &motion);
            let swept = self.state.widen(body, Scope::Deep);
            (swept.head, swept.next) = (members[0], members.get(i + 1).copied().unwrap_or(NONE));
            (swept.carrier, swept.room) = (carrier, 0.0);
        }
    }

    /// Sends a body straight to where a motion takes it, and returns its velocity on that path.
    fn send_with(&mut self, body: u32, time: f32, motion: &Motion) -> Twist {
        let pose = self.sweeper().path_at(body, time).at(time);
        let arm = pose.position - motion.center;
        let swung = (motion.turned.rotation.rotate(arm) - arm) * (self.edit.model.dt - time).inverse();
        let turns = self.edit.model.bodies.inertias[body].inverse_inertia > 0.0;
        let path = Twist::new(motion.velocity.linear + swung, if turns { motion.velocity.angular } else { 0.0 });
        self.edit.wake(body);
        self.redirect(body, time, pose, path);
        path
    }
}

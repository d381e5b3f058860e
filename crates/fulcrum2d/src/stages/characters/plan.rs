//! Before the solve: what a character is about to do, and the velocity that the solver is to see.

use glam::Vec2;

use super::mover::Mover;
use super::probe::{Probe, ProbeHit, Scratch, Spot};
use super::push::Trains;
use super::{Walker, tether};
use crate::base::thresholds::ONCOMING_SPEED;
use crate::graph::Edit;
use crate::stages::drives::velocity_ahead;
use crate::stages::review::can_bear;

/// Has a character that has just been put on a platform ride it from the first step.
pub(super) fn find_ground(edit: &mut Edit<'_>, at: usize, scratch: &mut Scratch) {
    let character = &edit.model.characters.list[at];
    let ground = character.ground.filter(|ground| edit.model.resolve_collider(ground.collider).is_ok());
    let put_down = ground.is_none() && character.rise == 0.0 && !character.flying;
    let (start, no_hook) = (edit.model.bodies.position(character.body), &mut |_: &mut _| {});
    let found =
        put_down.then(|| Probe::new(edit.view(), character.body, character.gait, no_hook, scratch).floor_at(start));
    if let Some(found) = found.flatten() {
        edit.model.characters.list[at].carried = velocity_ahead(edit.model, found.body.0.index, found.point);
    }
    edit.model.characters.list[at].ground = ground.or(found.flatten());
}

/// Changes a character's speeds by all that acts on them at the start of a step.
pub(super) fn prepare(edit: &mut Edit<'_>, walker: &mut Walker) {
    let (model, at) = (&mut *edit.model, walker.at);
    let (body, ground) = (model.characters.list[at].body, model.characters.list[at].ground);
    let force = std::mem::take(&mut model.bodies.loads[body].linear);
    if force != Vec2::ZERO {
        model.urge_character(at, force * (model.dt / model.character_mass(body)));
    }
    (walker.stood, walker.belt) = (ground.is_some(), ground.map_or(0.0, |ground| model.belt_under(&ground)));
    let share = if walker.burden > 0.0 { 1.0 / (1.0 + walker.burden / model.character_mass(body)) } else { 1.0 };

    let character = &mut model.characters.list[at];
    if character.flying || character.footing().is_some() {
        character.recoil = character.recoil.move_towards(Vec2::ZERO, character.gait.recovery * model.dt);
    } else if let Some(ground) = ground {
        // It goes on level through the air, and so must outrun a slope that rises ahead of it.
        let climb =
            -character.pace() * ground.normal.dot(character.gait.right()) / ground.normal.dot(character.gait.up);
        character.rise = (character.rise * share).max(climb + 0.5 * character.rise * share);
    }
    if character.gait.knock_back {
        tether::pull(edit, walker);
    }
}

impl Mover<'_> {
    /// The velocity that it is likely to have in this step. It lists what it will push and lift.
    pub(super) fn plan(&mut self, trains: &mut Trains) -> Vec2 {
        let (model, footing) = (self.probe.view.model, self.data.footing());
        let carried = match self.data.ground.filter(|_| !self.data.flying) {
            Some(ground) => {
                let velocity = velocity_ahead(model, ground.body.0.index, ground.point);
                velocity - model.slip_under(self.data, ground.body.0.index, velocity)
            }
            None => Vec2::ZERO,
        };
        let carried = if self.is_tremor(carried * model.dt) { Vec2::ZERO } else { carried };
        let falling =
            if footing.is_some() || self.data.flying { 0.0 } else { 0.5 * model.fall_rate(self.data.body) * model.dt };
        let own =
            model.own_velocity(self.data) - self.probe.up * falling + (self.walker.tug - self.walker.credit) / model.dt;
        let wish = carried + own + self.data.shoved;

        // What is in the way is found where it stands now, and then allowed for its own motion.
        let (mut velocity, way) = (wish, self.probe.lend_way(self.walker.position, wish * model.dt));
        for hit in &way {
            let theirs = velocity_ahead(model, hit.body, hit.spot().point);
            let closing = (theirs - velocity + wish * hit.fraction).dot(hit.normal);
            if !self.probe.is_dynamic(hit.body) {
                velocity += hit.normal * closing.max(0.0);
            } else if self.meet(hit, [own, theirs - carried], closing, trains) {
                // It does not back away from a dynamic body, which is to bounce off it.
                velocity += hit.normal * closing.min((carried - velocity).dot(hit.normal)).max(0.0);
            }
        }
        self.probe.return_way(way);
        velocity
    }

    /// Decides what to do about a dynamic body in the way, given the velocities of both relative to the ground, and how
    /// much too fast the character is to stop short of it. Returns whether it must stop short for the solver.
    fn meet(&mut self, hit: &ProbeHit, [own, theirs]: [Vec2; 2], closing: f32, trains: &mut Trains) -> bool {
        let (view, footing) = (self.probe.view, self.data.footing());
        if self.probe.is_floor(hit.normal) && can_bear(view, hit.body, self.data.body) {
            return false;
        }
        // With a wall behind it, it is as strong as that.
        if self.data.shoved.dot(hit.normal) < 0.0 {
            return false;
        }
        if self.probe.is_floor(-hit.normal) && !self.data.flying {
            if footing.is_some() {
                // What is on its head goes where it goes, unless it is too heavy to take up a slope.
                let weight = view.model.bodies.data[hit.body].mass.mass * view.model.fall_rate(hit.body);
                return own.dot(hit.normal) < 0.0 && weight > view.model.push_force(self.data);
            }
            self.data.pushing.push(hit.body);
            trains.lift(view.model, hit, self.probe.up);
            return true;
        }
        let is_oncoming = theirs.dot(hit.normal) > ONCOMING_SPEED * view.model.settings.unit;
        let is_pressing = own.dot(hit.normal) < 0.0 || closing > view.model.settings.sleep_speed;
        self.walker.is_pressing |= is_pressing;
        // A light thing in flight has nothing to be crushed against.
        if is_oncoming && !can_bear(view, hit.body, self.data.body) {
            return false;
        }
        // Its feet would take back whatever it gave to its own ground.
        if is_pressing
            && !is_oncoming
            && footing.is_none_or(|ground| ground.body.0.index != hit.body)
            && (self.data.flying || !self.probe.is_floor(hit.normal))
            && !self.would_step_on(hit)
        {
            // On foot it pushes along the ground, and so presses nothing round into that.
            let along = footing.map(|ground| ground.tangent() * -ground.tangent().dot(hit.normal).signum());
            let way = along.unwrap_or(-hit.normal);
            self.data.pushing.push(hit.body);
            trains.push(view.model, hit, way, closing / (-way.dot(hit.normal)).max(0.2));
        }
        true
    }

    fn would_step_on(&mut self, hit: &ProbeHit) -> bool {
        let (Some(ground), start) = (self.data.footing(), self.walker.position) else { return false };
        let distance = (self.data.pace() + self.walker.belt) * self.probe.view.model.dt;
        self.walker.position += ground.tangent() * (distance * hit.fraction);
        let steps = self.step_up(distance, Spot { point: ground.point, normal: ground.normal }).is_some();
        self.walker.position = start;
        steps
    }
}

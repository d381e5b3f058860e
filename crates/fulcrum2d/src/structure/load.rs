//! The path of a heavy load: from a heavy body or machine, through the light bodies that it presses, to what backs them.

use super::claims::{Cause, Claim, HEAVY};
use super::{Accuracy, Marks, Search, Touch};
use crate::body::{NOBODY, State};
use crate::math::NONE;
use crate::wide::Real;
use crate::{Vec2, World};

/// A load of `r` times its island's typical mass gets a path of `((r − r₀) / SPREAD)²` bodies, and at most so many. In a
/// heap of mixed sizes every large body would be a load, so `r₀` is this share of the island's bodies, up to a limit.
const ORDINARY: [f32; 2] = [0.25, 20.0];
const SPREAD: f32 = 3.4;
const MAX_PATH: usize = 1200;
/// In a heap of more bodies than this, a load counts for less in proportion.
const LARGE_HEAP: f32 = 1000.0;
/// A load that has no path is left alone for a step for every so many bodies that were searched.
const IDLE: usize = 48;
/// A push goes on through a contact whose normal has this much of its direction.
const ONWARD: f32 = 0.3;
/// A contact that closes by this many slops in a step is about to bear a load.
const CLOSING: f32 = 2.0;
/// A contact bears part of a load if it would accelerate that by this much, in m/s².
const BEARING: f32 = 0.01;

pub(super) struct Path {
    /// Whether it was followed to its end.
    pub whole: bool,
}

impl World {
    /// The most bodies in the path of some mass, which presses on a light body.
    pub(super) fn path_limit(&self, mass: f32, heavy: u32, light: u32) -> usize {
        let island = &self.islands.list[self.bodies.nodes[heavy].island];
        // One light body among heavy ones is not typical, and must not be crushed for that.
        let typical = island.typical_yield_without(self.inverse_mass(heavy)).at_least(self.inverse_mass(light) / HEAVY);
        let ratio = mass * typical / (island.len as f32 / LARGE_HEAP).floored(1.0);
        let side = (ratio - (ORDINARY[0] * island.len as f32).capped(ORDINARY[1])).floored(0.0) / SPREAD;
        // A path that is shorter than this would hold up nothing.
        Some((side * side) as usize).filter(|&limit| limit >= 4).map_or(0, |limit| limit.min(MAX_PATH))
    }

    /// Whether a contact bears part of a load of some mass, and the passes would let it give too far for that.
    fn bears(&self, touch: &Touch<'_>, mass: f32) -> bool {
        touch.force() > BEARING * self.settings.unit * mass && touch.give() > self.settings.slop
    }

    /// The weight of the walk's bodies, unless something other than light bodies holds them up.
    fn weight_to_bear(&self, search: &Search, is_light: &impl Fn(u32) -> bool) -> Vec2 {
        let (mut weight, mut borne) = (Vec2::ZERO, Vec2::ZERO);
        for &body in &search.found {
            if self.bodies.data[body]
                .joints
                .iter()
                .any(|&joint| !search.has(self.joints[joint].other(body), Marks::FOUND))
            {
                return Vec2::ZERO;
            }
            let load = self.bodies.loads[body];
            weight += self.settings.gravity * (load.extra / self.inverse_mass(body)) + load.linear;
            let firm = self.touches_of(body).filter(|touch| !is_light(touch.other()) && touch.force() > 0.0);
            borne += firm.map(|touch| touch.normal() * touch.force()).sum::<Vec2>();
        }
        if borne.dot(weight) > 0.5 * weight.length_squared() { Vec2::ZERO } else { weight }
    }

    /// Adds to the walk the path of the load that its bodies make, if they have one.
    pub(super) fn follow_load(&self, search: &mut Search) -> Option<Path> {
        let (sources, closing) = (search.found.len(), CLOSING * self.settings.slop / self.dt);
        let mass: f32 = search.found.iter().map(|&body| self.inverse_mass(body).inverse()).sum();
        let is_light = |body: u32| mass * self.inverse_mass(body) >= HEAVY;
        let weight = self.weight_to_bear(search, &is_light);
        let down = self.settings.gravity.normalize_or_zero();
        // A load that settles onto a heap is backed by it, however deep that is.
        let (mut limit, mut settles, mut strikes, mut ploughs) = (0, false, false, false);
        search.pushes.clear();
        for source in 0..sources {
            let body = search.found[source];
            for touch in self.touches_of(body) {
                if !is_light(touch.other()) || search.has(touch.other(), Marks::FOUND) {
                    continue;
                }
                let (normal, velocity) = (touch.normal(), touch.velocity());
                let rests = normal.dot(weight) > ONWARD * weight.length();
                if rests || velocity.dot(normal) > closing || self.bears(&touch, mass) {
                    limit = limit.max(self.path_limit(mass, body, touch.other()));
                    (settles, strikes) = (settles | rests, strikes | (velocity.dot(normal) > closing));
                    ploughs |= velocity.length() > closing && velocity.dot(down) < 0.7 * velocity.length();
                    search.reach(touch.other());
                    search.pushes.push(normal);
                }
            }
        }

        let (mut next, mut backed, mut whole) = (sources, false, true);
        while let Some(&body) = search.found.get(next).filter(|_| limit > 0) {
            let push = search.pushes[next - sources];
            next += 1;
            // Another heavy body has a path of its own, and so has a machine.
            if !is_light(body) || search.parts_of[body as usize] != NONE && search.has(body, Marks::MACHINE) {
                backed = true;
                continue;
            }
            let mut follow = |other: u32, pressed: bool| {
                let moves = self.bodies.nodes[other].is_dynamic();
                if moves && search.has(other, Marks::FOUND) {
                    return;
                }
                backed |= pressed && !is_light(other);
                if moves && search.found.len() >= sources + MAX_PATH.min(2 * limit) {
                    whole = false;
                } else if moves {
                    search.reach(other);
                    search.pushes.push(push);
                }
            };
            for touch in self.touches_of(body) {
                let pressed = touch.normal().dot(push) > ONWARD || self.bears(&touch, mass);
                // What was on the path stays while it bears anything, or it would sag and be lifted by turns.
                if pressed || touch.force() > 0.0 && self.bodies.nodes[touch.other()].accuracy != Accuracy::Soft {
                    follow(touch.other(), pressed);
                }
            }
            let joints = self.bodies.data[body].joints.iter().filter(|&&joint| self.is_rigid(joint));
            joints.for_each(|&joint| follow(self.joints[joint].other(body), true));
        }
        let sinks_in = !whole && settles && !ploughs;
        if limit == 0 || !(backed || sinks_in) {
            let steps = ((search.found.len() - sources) / IDLE).min(31) as u8;
            search.claims.extend((steps > 0).then_some(Claim { steps, ..Claim::new(search.found[0], Cause::Idle) }));
            search.truncate(sources);
            return None;
        }
        // A path that would leave little out is taken to its end, which costs less than a soft edge does.
        search.truncate(if whole { usize::MAX } else { sources + limit });
        // A blow drives light bodies out to every side, faster than anything foresaw.
        let mut next = sources;
        while let Some(&body) =
            search.found.get(next).filter(|_| strikes && backed && search.found.len() < sources + limit)
        {
            next += 1;
            let others = self.touches_of(body).filter(|_| is_light(body)).map(|touch| touch.other());
            others.filter(|&other| is_light(other)).for_each(|other| _ = search.reach(other));
        }
        Some(Path { whole })
    }

    pub(super) fn try_load(&self, search: &mut Search, Claim { body, other, .. }: Claim) {
        // A machine that is taken has been tried as a load.
        if search.has(body, Marks::LOAD) || other != NOBODY && self.bodies.nodes[other].state != State::Awake {
            return;
        }
        self.walk_machine(search, body);
        let mass = search.found.iter().map(|&body| self.inverse_mass(body).inverse()).sum();
        let is_slight = other != NOBODY && self.path_limit(mass, body, other) == 0;
        if !is_slight || search.found.len() > 1 {
            (0..search.found.len()).for_each(|i| search.mark(search.found[i], Marks::LOAD));
        }
        match (!is_slight && search.found.len() <= MAX_PATH).then(|| self.follow_load(search)).flatten() {
            Some(Path { whole }) => {
                search.keep(whole);
                search.claims.push(Claim::new(body, Cause::Load));
            }
            None => search.truncate(0),
        }
    }
}

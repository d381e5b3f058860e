//! The path of a heavy load: from a heavy body or machine, through the light bodies that it presses, to what backs them.

use glam::Vec2;

use super::{ContactView, Marks, Search, Survey};
use crate::base::math::NONE;
use crate::base::thresholds::{CLOSING_GAP, HEAVY_RATIO, MAX_PATH, ONWARD_COSINE};
use crate::base::wide::Real;
use crate::graph::{Cause, Claim};
use crate::model::body::{Accuracy, NOBODY, State};

/// A load that has no path is left alone for a step for every so many bodies that were searched.
const IDLE: usize = 48;

pub(super) struct LoadPath {
    /// Whether it was followed to its end.
    pub whole: bool,
}

impl Survey<'_> {
    /// Whether a contact bears so much that the passes would let it give too far.
    fn bears(&self, contact: &ContactView<'_>) -> bool {
        contact.deflection() > self.model.settings.slop
    }

    /// The weight of the walk's bodies, unless something other than light bodies holds them up.
    fn weight_to_bear(&self, search: &Search, is_light: &impl Fn(u32) -> bool) -> Vec2 {
        let mut weight = Vec2::ZERO;
        for &body in &search.found {
            if self.model.bodies.partners_of(body).any(|(_, other)| !search.has(other, Marks::FOUND)) {
                return Vec2::ZERO;
            }
            let load = self.model.bodies.loads[body];
            weight +=
                self.model.settings.gravity * (load.gravity_scale() / self.model.inverse_mass(body)) + load.linear;
        }
        let mut borne = Vec2::ZERO;
        for &(pair, side, _) in search.outside.iter().filter(|&&(.., other)| !is_light(other)) {
            if let Some(contact) = self.contact((pair, side)).filter(|contact| contact.force() > 0.0) {
                borne += contact.normal() * contact.force();
            }
        }
        if borne.dot(weight) > 0.5 * weight.length_squared() { Vec2::ZERO } else { weight }
    }

    /// Adds to the walk the path of the load that its bodies make, if they have one.
    pub(super) fn follow_load(&self, search: &mut Search) -> Option<LoadPath> {
        self.list_outside(search);
        if search.outside.is_empty() {
            return None;
        }

        let (sources, closing) = (search.found.len(), CLOSING_GAP * self.model.settings.slop / self.model.dt);
        let mass: f32 = search.found.iter().map(|&body| self.model.inverse_mass(body).inverse()).sum();
        let is_light = |body: u32| mass * self.model.inverse_mass(body) >= HEAVY_RATIO;
        if !search.outside.iter().any(|&(.., other)| is_light(other)) {
            return None;
        }
        let weight = self.weight_to_bear(search, &is_light);
        let down = self.model.settings.gravity.normalize_or_zero();
        // A load that settles onto a heap is backed by it, however deep that is.
        let (mut limit, mut settles, mut strikes, mut ploughs) = (0, false, false, false);
        search.pushes.clear();
        for i in 0..search.outside.len() {
            let (pair, side, other) = search.outside[i];
            if !is_light(other) || search.has(other, Marks::FOUND) {
                continue;
            }
            let Some(contact) = self.contact((pair, side)) else { continue };
            let (normal, velocity) = (contact.normal(), contact.velocity());
            let rests = normal.dot(weight) > ONWARD_COSINE * weight.length();
            if rests || velocity.dot(normal) > closing || self.bears(&contact) {
                limit = limit.max(self.graph.links().path_limit(self.model, mass, contact.own(), contact.other()));
                (settles, strikes) = (settles | rests, strikes | (velocity.dot(normal) > closing));
                ploughs |= velocity.length() > closing && velocity.dot(down) < 0.7 * velocity.length();
                search.reach(contact.other());
                search.pushes.push(normal);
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
                let moves = self.model.bodies.is_dynamic(other);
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
            for contact in self.contacts_of(body) {
                let pressed = contact.normal().dot(push) > ONWARD_COSINE || self.bears(&contact);
                // What was on the path stays while it bears anything, or it would sag and be lifted by turns.
                if pressed
                    || contact.force() > 0.0 && self.model.bodies.status[contact.other()].accuracy != Accuracy::Soft
                {
                    follow(contact.other(), pressed);
                }
            }
            let joints = self.model.bodies.partners_of(body).filter(|&(joint, _)| self.graph.links().is_rigid(joint));
            joints.for_each(|(_, other)| follow(other, true));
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
            let others = self.contacts_of(body).filter(|_| is_light(body)).map(|contact| contact.other());
            others.filter(|&other| is_light(other)).for_each(|other| _ = search.reach(other));
        }
        Some(LoadPath { whole })
    }

    pub(super) fn try_load(&self, search: &mut Search, Claim { body, other, .. }: Claim) {
        // A machine that is taken has been tried as a load.
        if search.has(body, Marks::LOAD) || other != NOBODY && self.model.bodies.status[other].state != State::Awake {
            return;
        }
        self.walk_machine(search, body);
        let mass = search.found.iter().map(|&body| self.model.inverse_mass(body).inverse()).sum();
        let is_slight = other != NOBODY && self.graph.links().path_limit(self.model, mass, body, other) == 0;
        if !is_slight || search.found.len() > 1 {
            (0..search.found.len()).for_each(|i| search.mark(search.found[i], Marks::LOAD));
        }
        match (!is_slight && search.found.len() <= MAX_PATH).then(|| self.follow_load(search)).flatten() {
            Some(LoadPath { whole }) => {
                search.keep(whole);
                search.claims.push(Claim::new(body, Cause::Load));
            }
            None => search.truncate(0),
        }
    }
}

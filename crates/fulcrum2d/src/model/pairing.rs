//! What two colliders or bodies are to each other: whether they meet, in which order, and with what material.

use crate::base::each::Each;
use crate::base::sort::key_of;
use crate::base::thresholds::HEAVY_RATIO;
use crate::model::Model;
use crate::model::body::Bodies;
use crate::model::collider::{Material, Sticky, Traits};
use crate::model::party::Party;

impl Model {
    /// Whether types, filters and joints let two colliders meet.
    pub fn may_meet(&self, colliders: [u32; 2]) -> bool {
        self.may_meet_if(colliders, |body| self.bodies.data[body].drive.is_some())
    }

    /// Whether two colliders that have met may go on doing so. A sensor does not look for what cannot move, but nor does it
    /// lose what has stopped in it.
    pub fn may_go_on(&self, colliders: [u32; 2]) -> bool {
        self.may_meet_if(colliders, |_| true)
    }

    #[inline(always)]
    fn may_meet_if(&self, colliders: [u32; 2], is_mobile: impl Fn(u32) -> bool) -> bool {
        let [a, b] = colliders.each(|collider| &self.colliders[collider]);
        if a.body == b.body || !a.filter.meets(b.filter) {
            return false;
        }
        let dynamic = self.bodies.is_dynamic(a.body) || self.bodies.is_dynamic(b.body);
        if !(a.traits | b.traits).contains(Traits::SENSOR) {
            return dynamic && !self.joints_forbid_contact(a.body, b.body);
        }
        (a.traits.senses(b.traits) || b.traits.senses(a.traits))
            && (dynamic || is_mobile(a.body) || is_mobile(b.body))
            && !self.are_ignored(a.body, b.body)
    }

    #[inline]
    pub fn are_ignored(&self, a: u32, b: u32) -> bool {
        !self.ignored.is_empty() && self.ignored.first([a.min(b), a.max(b)]).is_some()
    }

    pub fn joints_forbid_contact(&self, a: u32, b: u32) -> bool {
        if self.joints.len() == 0 {
            return false;
        }
        let [body, other] = if self.bodies.joints.len(a) < self.bodies.joints.len(b) { [a, b] } else { [b, a] };
        self.bodies.joints.iter(body).any(|(_, partner)| (partner.body == other) & partner.exempt)
            || self.are_ignored(a, b)
    }

    /// Two colliders in the order of a pair's sides.
    pub fn in_pair_order(&self, [a, b]: [u32; 2]) -> [u32; 2] {
        let rank = |collider: u32| {
            let body = self.colliders[collider].body;
            // A reach is not negative, so its bits sort as it does, and leave the highest free.
            key_of([
                u32::from(!self.bodies.is_dynamic(body)) << 31 | self.bodies.extents[body].reach.to_bits(),
                !collider,
            ])
        };
        std::hint::select_unpredictable(rank(b) > rank(a), [b, a], [a, b])
    }

    pub fn parties_of(&self, colliders: [u32; 2]) -> [Party; 2] {
        self.parties_on(colliders, colliders.each(|collider| self.colliders[collider].body))
    }

    /// The same for colliders whose bodies are known.
    #[inline]
    pub fn parties_on(&self, colliders: [u32; 2], bodies: [u32; 2]) -> [Party; 2] {
        [0, 1].each(|i| Party {
            collider: self.collider_id(colliders[i]),
            body: self.bodies.id(bodies[i]),
            user_data: self.colliders[colliders[i]].user_data,
            body_user_data: self.bodies.data[bodies[i]].user_data,
        })
    }

    /// The material of a contact between a part of each of two colliders.
    #[inline]
    pub fn material_of(&self, colliders: [u32; 2], parts: [u32; 2]) -> Material {
        let [a, b] = colliders.each(|collider| &self.colliders[collider]);
        if !(a.traits | b.traits).contains(Traits::VARIED) {
            return a.material.mixed(b.material, [None; 2]);
        }
        a.material_at(parts[0]).mixed(b.material_at(parts[1]), [0, 1].each(|i| a.mixing()[i].max(b.mixing()[i])))
    }

    pub fn is_lopsided(&self, [heavy, light]: [u32; 2]) -> bool {
        self.inverse_mass(heavy) > 0.0 && self.inverse_mass(light) >= HEAVY_RATIO * self.inverse_mass(heavy)
    }

    /// Whether the first of two bodies is as a wall to the second: it cannot yield, or is far larger and heavier.
    pub fn is_wall_to(&self, [a, b]: [u32; 2]) -> bool {
        let Bodies { extents, inertias, .. } = &self.bodies;
        !self.bodies.is_dynamic(a)
            || extents[a].reach > 4.0 * extents[b].reach && inertias[a].inverse_mass < inertias[b].inverse_mass
    }

    /// How deep the second of two bodies may sink into a first that is a wall to it. A dynamic wall gives way too,
    /// and need only keep things well out of its middle. But one of several colliders must not bury them: under its
    /// surface they would meet the next collider where that is hidden, and pass through.
    pub fn wall_allowance(&self, [a, b]: [u32; 2]) -> f32 {
        let thickness = self.bodies.extents[b].thickness;
        let own = if self.bodies.is_dynamic(a) { 0.25 * self.bodies.extents[a].thickness } else { 0.0 };
        let own = if self.bodies.colliders.len(a) > 1 { own.min(0.5 * thickness) } else { own };
        self.settings.allowance(thickness).max(own)
    }

    /// The weld that a body is stuck by.
    pub fn stuck_by(&self, body: u32) -> Option<u32> {
        self.welds.first(body)
    }

    /// If an impact of two colliders could stick: the side that would stick to the other, and how.
    pub fn sticking(&self, colliders: [u32; 2]) -> Option<(usize, Sticky)> {
        [1, 0].into_iter().find_map(|side| {
            let (this, other) = (&self.colliders[colliders[side]], &self.colliders[colliders[1 - side]]);
            let sticky = this.sticky().filter(|sticky| {
                sticky.mask & other.filter.category != 0 && (sticky.to_sticky || other.sticky().is_none())
            })?;
            let rider = if self.bodies.is_dynamic(this.body) { side } else { 1 - side };
            self.stuck_by(self.colliders[colliders[rider]].body).is_none().then_some((rider, sticky))
        })
    }
}

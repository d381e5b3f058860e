//! What two colliders or bodies are to each other: whether they meet, in which order, and with what material.

use crate::base::each::Each;
use crate::base::sort::key_of;
use crate::base::thresholds::HEAVY_RATIO;
use crate::model::Model;
use crate::model::body::Bodies;
use crate::model::collider::{Material, Sticky};
use crate::model::events::Touch;

impl Model {
    /// Whether types, filters and joints let two colliders meet.
    pub fn may_meet(&self, colliders: [u32; 2]) -> bool {
        let [a, b] = colliders.each(|collider| &self.colliders[collider]);
        if a.body == b.body || !a.filter.meets(b.filter) {
            return false;
        }
        let dynamic = self.bodies.is_dynamic(a.body) || self.bodies.is_dynamic(b.body);
        match (a.is_sensor(), b.is_sensor()) {
            (false, false) => dynamic && !self.joints_forbid_contact(a.body, b.body),
            (true, true) => false,
            _ => dynamic || [a, b].iter().any(|collider| self.bodies.data[collider.body].drive.is_some()),
        }
    }

    pub fn joints_forbid_contact(&self, a: u32, b: u32) -> bool {
        if self.joints.len() == 0 {
            return false;
        }
        let [body, other] = if self.bodies.joints.len(a) < self.bodies.joints.len(b) { [a, b] } else { [b, a] };
        self.bodies.joints.iter(body).any(|(_, partner)| (partner.body == other) & partner.exempt)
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

    pub fn touch_of(&self, colliders: [u32; 2]) -> Touch {
        self.touch_between(colliders, colliders.each(|collider| self.colliders[collider].body))
    }

    /// The same for colliders whose bodies are known.
    #[inline]
    pub fn touch_between(&self, colliders: [u32; 2], bodies: [u32; 2]) -> Touch {
        let [a, b] = colliders.each(|collider| self.collider_id(collider));
        let [body_a, body_b] = bodies.each(|body| self.bodies.id(body));
        Touch { a, b, body_a, body_b }
    }

    pub fn material_of(&self, [a, b]: [u32; 2]) -> Material {
        self.colliders[a].material.mixed(self.colliders[b].material)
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
    /// and need only keep things well out of its middle.
    pub fn wall_allowance(&self, [a, b]: [u32; 2]) -> f32 {
        let own = if self.bodies.is_dynamic(a) { 0.25 * self.bodies.extents[a].thickness } else { 0.0 };
        self.settings.allowance(self.bodies.extents[b].thickness).max(own)
    }

    /// The weld that a body is stuck by.
    pub fn stuck_by(&self, body: u32) -> Option<u32> {
        self.bodies.joints_of(body).find(|&joint| self.joints[joint].stuck && self.joints[joint].bodies[1] == body)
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

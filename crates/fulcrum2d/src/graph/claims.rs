//! Claims: notes of where the next solve may need a *structure*, a set of bodies whose constraints are solved directly.
//!
//! They are made here, as the graph changes, since what is worth a claim depends on the islands as they are at that moment.

use crate::base::saved::{Checked, carry, ensure, stored};
use crate::base::thresholds::{AFTER_BLOW, BLOW_GAP, HEAVY_RATIO, LARGE_HEAP, MAX_PATH, ORDINARY_RATIO, PATH_SPREAD};
use crate::base::wide::Real;
use crate::graph::{Edit, Links};
use crate::model::Model;
use crate::model::body::{Accuracy, NOBODY};

/// The bits of a claim's key that hold its index.
pub(crate) const INDEX_BITS: u32 = 28;

/// Strain among like bodies is looked for in one step of so many.
pub(crate) const PERIOD: u8 = 4;

/// In the order in which they are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// The body has joints, and meets the other body fast.
    Blow,
    /// A joint of the body gives too far, or would.
    Strain,
    /// The body has joints.
    Joints,
    /// The body was tried as a load at some length, and had no path. It is not tried again for a while.
    Idle,
    /// The body is heavy beside the other.
    Load,
    /// The body stands on something, and bears much.
    Tower,
}

stored!(enum Cause { 0 => Blow, 1 => Strain, 2 => Joints, 3 => Idle, 4 => Load, 5 => Tower });

#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
    pub body: u32,
    pub other: u32,
    pub(crate) cause: Cause,
    /// How many more steps it stands for, whatever is found. It is under 32.
    pub(crate) steps: u8,
}

stored!(Claim { body, other, cause, steps });

impl Claim {
    pub(crate) fn new(body: u32, cause: Cause) -> Self {
        Self { body, other: NOBODY, cause, steps: 0 }
    }

    /// The strongest claim to a body is tried first. This sorts them so, with the index of each in its lowest bits.
    pub(crate) fn key(&self, index: usize) -> u64 {
        let rank = u64::from(self.cause as u8) << 5 | u64::from(!self.steps & 31);
        rank << (2 * INDEX_BITS) | u64::from(self.body % (1 << INDEX_BITS)) << INDEX_BITS | index as u64
    }
}

#[derive(Debug, Default)]
pub(crate) struct Claims {
    pub list: Vec<Claim>,
    /// The bodies of the last step's structures, and those that have woken from one since.
    pub members: Vec<u32>,
}

carry!(Claims { cached: [list, members] });

impl Claims {
    /// Whether every body that they name is one of so many.
    pub fn check(&self, bodies: usize) -> Checked {
        let claimed = self.list.iter().flat_map(|claim| [&claim.body, &claim.other]);
        ensure(
            claimed.chain(&self.members).all(|&body| (body as usize) < bodies),
            "a body of a structure does not exist",
        )
    }
}

impl Edit<'_> {
    /// Many contacts of one body make one claim, for the lightest.
    pub fn claim(&mut self, claim: Claim) {
        match self.claims.list.last_mut() {
            Some(last) if claim.cause != Cause::Blow && last.key(0) == claim.key(0) => {
                if last.other != NOBODY && self.model.inverse_mass(claim.other) > self.model.inverse_mass(last.other) {
                    last.other = claim.other;
                }
            }
            _ => self.claims.list.push(claim),
        }
    }

    /// Returns whether one of two bodies is heavy beside the other.
    pub fn claim_for_load(&mut self, [a, b]: [u32; 2]) -> bool {
        let [body, other] = if self.model.inverse_mass(a) < self.model.inverse_mass(b) { [a, b] } else { [b, a] };
        let lopsided = self.model.is_lopsided([body, other]);
        if lopsided && self.graph.links.path_limit(self.model, self.model.inverse_mass(body).inverse(), body, other) > 0
        {
            self.claim(Claim { other, ..Claim::new(body, Cause::Load) });
        }
        lopsided
    }

    /// Notes a new contact or a coming impact, which closes at some speed.
    pub fn claim_for_meeting(&mut self, [a, b]: [u32; 2], speed: f32) {
        self.claim_for_load([a, b]);
        // In a heap a joint need be no stiffer than the heap is, so it takes a harder blow.
        let slops = speed * self.model.dt / self.model.settings.slop;
        if slops > BLOW_GAP
            && slops > BLOW_GAP * self.graph.links.substeps_of(self.model, b) as f32 * self.graph.links.crowd_of(b)
        {
            for [body, other] in [[a, b], [b, a]] {
                if self.model.is_jointed(body) {
                    self.claim(Claim { body, other, cause: Cause::Blow, steps: AFTER_BLOW });
                }
            }
        }
    }

    /// Notes that a body's joints or its mass have changed.
    pub(super) fn claim_for_change(&mut self, body: u32) {
        if self.model.is_jointed(body) {
            self.claim(Claim::new(body, Cause::Joints));
        }
    }

    /// Has a body that wakes taken up again, if it fell asleep in a structure.
    pub(super) fn claim_for_waking(&mut self, body: u32) {
        self.claim_for_change(body);
        if self.model.bodies.status[body].accuracy != Accuracy::Soft {
            self.claims.members.push(body);
            let strain = Claim { steps: 2 * PERIOD, ..Claim::new(body, Cause::Strain) };
            self.claims.list.extend([strain, Claim::new(body, Cause::Load), Claim::new(body, Cause::Tower)]);
        }
    }
}

impl Links {
    /// The most bodies in the path of some mass, which presses on a light body.
    pub fn path_limit(&self, model: &Model, mass: f32, heavy: u32, light: u32) -> usize {
        let island = &self.islands[self.nodes[heavy].island];
        // One light body among heavy ones is not typical, and must not be crushed for that.
        let typical = island
            .typical_inverse_mass_without(model.inverse_mass(heavy))
            .at_least(model.inverse_mass(light) / HEAVY_RATIO);
        let ratio = mass * typical / (island.len as f32 / LARGE_HEAP).floored(1.0);
        let side =
            (ratio - (ORDINARY_RATIO[0] * island.len as f32).capped(ORDINARY_RATIO[1])).floored(0.0) / PATH_SPREAD;
        // A path that is shorter than this would hold up nothing.
        Some((side * side) as usize).filter(|&limit| limit >= 4).map_or(0, |limit| limit.min(MAX_PATH))
    }
}

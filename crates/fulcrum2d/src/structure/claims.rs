//! Noting where a structure may be needed.

use super::{Accuracy, Structures};
use crate::World;
use crate::arena::Table;
use crate::body::{Inertia, NOBODY};
use crate::island::FEW;
use crate::snapshot::stored;
use crate::solver::{Strain, Strained};
use crate::wide::Real;

/// The bits of a claim's key that hold its index.
pub(super) const INDEX_BITS: u32 = 28;
/// A body is heavy beside one that it outweighs this many times.
pub(super) const HEAVY: f32 = 10.0;
/// Strain among like bodies is looked for in one step of so many.
const PERIOD: u8 = 4;
/// Steps for which a machine is solved directly after a blow, and after it was last found strained.
const AFTER_BLOW: u8 = 3;
const AFTER_STRAIN: u8 = 30;
/// A blow would open a joint by this many slops in a substep.
const BLOW: f32 = 5.0;

/// In the order in which they are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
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
    pub(super) cause: Cause,
    /// How many more steps it stands for, whatever is found. It is under 32.
    pub(super) steps: u8,
}

stored!(Claim { body, other, cause, steps });

impl Claim {
    pub(super) fn new(body: u32, cause: Cause) -> Self {
        Self { body, other: NOBODY, cause, steps: 0 }
    }

    /// The strongest claim to a body is tried first. This sorts them so, with the index of each in its lowest bits.
    pub(super) fn key(&self, index: usize) -> u64 {
        let rank = u64::from(self.cause as u8) << 5 | u64::from(!self.steps & 31);
        rank << (2 * INDEX_BITS) | u64::from(self.body % (1 << INDEX_BITS)) << INDEX_BITS | index as u64
    }
}

impl Structures {
    /// Whether the solver is to report, in this step, the joints that are strained, and the contacts that may be in a
    /// tower for having a body that touches only two things.
    pub fn heeds_strain(&self) -> bool {
        self.clock.is_multiple_of(PERIOD)
    }

    /// The same for such contacts in large heaps, and for those with the ground, on which towers that touch may stand.
    pub fn heeds_footings(&self) -> bool {
        self.clock % (8 * PERIOD) == PERIOD
    }

    /// Many contacts of one body make one claim, for the lightest.
    fn claim(&mut self, claim: Claim, inertias: &Table<Inertia>) {
        match self.claims.last_mut() {
            Some(last) if claim.cause != Cause::Blow && last.key(0) == claim.key(0) => {
                if last.other != NOBODY && inertias[claim.other].inverse_mass > inertias[last.other].inverse_mass {
                    last.other = claim.other;
                }
            }
            _ => self.claims.push(claim),
        }
    }
}

impl World {
    pub(crate) fn is_lopsided(&self, [heavy, light]: [u32; 2]) -> bool {
        self.inverse_mass(heavy) > 0.0 && self.inverse_mass(light) >= HEAVY * self.inverse_mass(heavy)
    }

    fn claim(&mut self, claim: Claim) {
        self.structures.claim(claim, &self.bodies.inertias);
    }

    /// Returns whether one of two bodies is heavy beside the other.
    fn claim_for_load(&mut self, [a, b]: [u32; 2]) -> bool {
        let [body, other] = if self.inverse_mass(a) < self.inverse_mass(b) { [a, b] } else { [b, a] };
        let lopsided = self.is_lopsided([body, other]);
        if lopsided && self.path_limit(self.inverse_mass(body).inverse(), body, other) > 0 {
            self.claim(Claim { other, ..Claim::new(body, Cause::Load) });
        }
        lopsided
    }

    fn is_jointed(&self, body: u32) -> bool {
        self.joints.len() > 0 && self.bodies.nodes[body].is_dynamic() && !self.bodies.data[body].joints.is_empty()
    }

    /// How many times more than a few bodies a dynamic body's island has; one if it has only a few.
    pub(super) fn crowd_of(&self, body: u32) -> f32 {
        (self.islands.list[self.bodies.nodes[body].island].len as f32 / FEW as f32).floored(1.0)
    }

    /// Notes a new contact or a coming impact, which closes at some speed.
    pub(crate) fn claim_for_meeting(&mut self, [a, b]: [u32; 2], speed: f32) {
        self.claim_for_load([a, b]);
        // In a heap a joint need be no stiffer than the heap is, so it takes a harder blow.
        let slops = speed * self.dt / self.settings.slop;
        if slops > BLOW && slops > BLOW * self.substeps_of(b) as f32 * self.crowd_of(b) {
            for [body, other] in [[a, b], [b, a]] {
                if self.is_jointed(body) {
                    self.claim(Claim { body, other, cause: Cause::Blow, steps: AFTER_BLOW });
                }
            }
        }
    }

    /// Notes that a body's joints or its mass have changed.
    pub(crate) fn claim_for_change(&mut self, body: u32) {
        if self.is_jointed(body) {
            self.claim(Claim::new(body, Cause::Joints));
        }
    }

    /// Has a body that wakes taken up again, if it fell asleep in a structure.
    pub(crate) fn claim_for_waking(&mut self, body: u32) {
        self.claim_for_change(body);
        if self.bodies.nodes[body].accuracy != Accuracy::Soft {
            self.structures.members.push(body);
            let strain = Claim { steps: 2 * PERIOD, ..Claim::new(body, Cause::Strain) };
            self.structures.claims.extend([strain, Claim::new(body, Cause::Load), Claim::new(body, Cause::Tower)]);
        }
    }

    pub(super) fn claim_for_strain(&mut self, Strain { bodies: [a, b], kind }: Strain) {
        let body = if self.bodies.nodes[b].is_dynamic() { b } else { a };
        // Only among few are joints looked at. In a heap, the strain is that of the heap.
        let few = self.crowd_of(body) == 1.0;
        match kind {
            Strained::Joint if few => self.claim(Claim { steps: AFTER_STRAIN, ..Claim::new(body, Cause::Strain) }),
            Strained::Joint => {}
            Strained::Stacked => self.claim(Claim::new(body, Cause::Tower)),
            Strained::Unlike if self.claim_for_load([a, b]) || !few => {}
            // A body's joints may bring the weight of others.
            Strained::Unlike => {
                for [body, other] in [[a, b], [b, a]] {
                    if self.is_jointed(body) {
                        self.claim(Claim { other, ..Claim::new(body, Cause::Load) });
                    }
                }
            }
        }
    }
}

//! Telling which islands bear a heavy load.
//!
//! A constraint gives way by its *strain*: how far its impulse would move its own two bodies in a
//! substep. That is large where a light body bears a heavy one. An island becomes *laden* when it
//! gives too far, or is about to, and stays so while the load lasts. Going by the error alone, curing
//! it would switch the cure off.

use super::{Island, Islands};
use crate::World;
use crate::body::State;
use crate::math::{NONE, Twist};
use crate::snapshot::stored;
use crate::solver::Strain;
use crate::sort::sort_by_key;

/// The most bodies in a laden island.
pub(super) const LARGEST_LADEN: usize = 256;
/// A body is heavy beside one that it outweighs this many times.
pub(super) const HEAVY: f32 = 10.0;
/// Steps for which joints with nothing heavy on them must stay strained. A blow is over sooner.
const PATIENCE: u8 = 8;
/// Steps for which an island is laden when a load is foreseen. Each step that bears one adds as many.
const TRIAL: u8 = 3;
/// The most steps for which an island stays laden after it last bore a load.
const HOLD: u8 = 45;
/// A jointed body that meets something this fast, in slops a step, would open its joints visibly.
const BLOW: f32 = 10.0;
/// The most bodies that are solved directly for such blows, in one step.
const BLOW_BUDGET: u32 = 16;
/// Steps for which an island is left to the usual passes after it proved too much work.
pub(super) const REST: u8 = 120;

/// What an island remembers of its load. Each is a count of steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Burden {
    #[default]
    Light,
    /// Its joints have been strained for so long.
    Strained(u8),
    /// It is laden for so much longer, for a blow, whatever it bears.
    Struck(u8),
    /// It is laden for so much longer.
    Laden(u8),
    /// It is not to be laden for so much longer.
    Resting(u8),
}

stored!(enum Burden { 0 => Light, 1 => Strained(steps), 2 => Laden(steps), 3 => Resting(steps), 4 => Struck(steps) });

impl World {
    /// Has an island's burden looked at in the next step, if it has one.
    pub(super) fn watch_burden(&mut self, island: u32) {
        if self.islands.list[island].burden != Burden::Light {
            self.islands.burdened.push(island);
        }
    }

    fn raise_burden(&mut self, island: u32, burden: Burden) {
        if self.islands.list[island].burden < burden {
            self.islands.list[island].burden = burden;
            self.islands.burdened.push(island);
        }
    }

    /// The awake island of some dynamic one of two bodies, if it is small enough to be laden.
    fn small_island_of(&self, bodies: [u32; 2]) -> Option<u32> {
        let index = self.bodies.nodes[bodies[0]].island.min(self.bodies.nodes[bodies[1]].island);
        let island = (index != NONE).then(|| &self.islands.list[index])?;
        (island.len as usize <= LARGEST_LADEN && island.batch != NONE).then_some(index)
    }

    /// Notes a new link or a coming impact, if it may bring a load or a blow to a small island.
    pub(crate) fn foresee_load(&mut self, [a, b]: [u32; 2]) {
        if self.small_island_of([a, b]).is_none() {
            return;
        }
        let meeting = if self.inverse_mass(a) < self.inverse_mass(b) { [a, b] } else { [b, a] };
        if self.is_lopsided(meeting) || self.is_blow(meeting) {
            self.islands.meetings.push(meeting);
        }
    }

    pub(crate) fn is_lopsided(&self, [heavy, light]: [u32; 2]) -> bool {
        self.inverse_mass(heavy) > 0.0 && self.inverse_mass(light) >= HEAVY * self.inverse_mass(heavy)
    }

    fn is_blow(&self, bodies: [u32; 2]) -> bool {
        let [a, b] = bodies.map(|body| self.bodies.velocities[body]);
        let swung = |i: usize, velocity: Twist| velocity.angular.abs() * self.bodies.extents[bodies[i]].swing;
        let jointed = |body: u32| self.bodies.nodes[body].is_dynamic() && !self.bodies.data[body].joints.is_empty();
        (a.linear.distance(b.linear) + swung(0, a) + swung(1, b)) * self.dt > BLOW * self.settings.slop
            && bodies.into_iter().any(jointed)
    }

    pub(super) fn inverse_mass(&self, body: u32) -> f32 {
        self.bodies.inertias[body].inverse_mass
    }

    /// Whether a heavy body is about to load a light one: it is moving or above it, and the light one is backed.
    fn will_load(&self, [heavy, light]: [u32; 2]) -> bool {
        let (bodies, slow) = (&self.bodies, self.settings.slop / self.dt);
        let toward = bodies.poses[light].position - bodies.poses[heavy].position;
        let speed = bodies.velocities[heavy].linear.length()
            + bodies.velocities[heavy].angular.abs() * bodies.extents[heavy].swing;
        let jointed = !bodies.data[light].joints.is_empty();
        (jointed || speed > slow || toward.dot(self.settings.gravity) > 0.0)
            && self.linked_to(light).any(|other| other != heavy)
    }

    /// Makes islands laden on trial, for the loads and blows that new links are about to bring.
    pub(super) fn try_meetings(&mut self) {
        let list = &self.islands.list;
        let islands = self.islands.burdened.iter().filter_map(|&index| list.get(index));
        let mut blown: u32 = islands.filter(|it| matches!(it.burden, Burden::Struck(_))).map(|it| it.len).sum();
        while let Some(meeting) = self.islands.meetings.pop() {
            // A body may have been removed or disabled since.
            let in_play = meeting.iter().all(|&body| self.bodies.nodes[body].state != State::Disabled);
            let Some(index) = self.small_island_of(meeting).filter(|_| in_play) else { continue };
            let Island { len, burden, .. } = self.islands.list[index];
            if self.is_lopsided(meeting) && self.will_load(meeting) {
                self.raise_burden(index, Burden::Laden(TRIAL));
            } else if self.is_blow(meeting) {
                let added = if burden < Burden::Struck(0) { len } else { 0 };
                if blown + added <= BLOW_BUDGET && len <= BLOW_BUDGET {
                    blown += added;
                    self.raise_burden(index, Burden::Struck(2));
                }
            }
        }
    }

    /// Acts on the strained constraints of one island.
    fn review_strains(&mut self, strains: &[Strain]) {
        let island = strains[0].island;
        let waited = match self.islands.list[island].burden {
            Burden::Light | Burden::Struck(_) => 0,
            Burden::Strained(steps) => steps,
            Burden::Laden(_) | Burden::Resting(_) => return,
        };
        let lightest = strains.iter().flat_map(|it| it.bodies).map(|body| self.inverse_mass(body)).fold(0.0, f32::max);
        let jointed = strains.iter().any(|strain| strain.jointed) && self.is_structure(island);
        if jointed && waited >= PATIENCE
            || self.members_of(island).any(|body| lightest >= HEAVY * self.inverse_mass(body))
        {
            self.raise_burden(island, Burden::Laden(2 * TRIAL));
        } else if jointed {
            // One of the two is taken off again at the end of the step.
            self.raise_burden(island, Burden::Strained(waited + 2));
        }
    }

    /// Brings the burdens up to date with what the solver found.
    pub(crate) fn review_burdens(&mut self) {
        for system in self.solver.systems.all().filter(|system| system.loaded || system.spent) {
            let burden = &mut self.islands.list[system.island].burden;
            *burden = match *burden {
                Burden::Struck(steps) => Burden::Struck(steps),
                Burden::Laden(steps) if !system.spent => Burden::Laden(steps.saturating_add(TRIAL).min(HOLD)),
                _ => Burden::Resting(REST),
            };
        }
        let mut strains = std::mem::take(&mut self.solver.reports.strains);
        strains.retain_mut(|strain| self.small_island_of(strain.bodies).map(|island| strain.island = island).is_some());
        sort_by_key(&mut strains, |strain| strain.island);
        strains.chunk_by(|a, b| a.island == b.island).for_each(|group| self.review_strains(group));
        strains.clear();
        self.solver.reports.strains = strains;

        let Islands { burdened, list, .. } = &mut self.islands;
        burdened.sort_unstable();
        burdened.dedup();
        burdened.retain(|&index| {
            let burden = &mut list[index].burden;
            *burden = match *burden {
                Burden::Strained(steps @ 2..) => Burden::Strained(steps - 1),
                Burden::Struck(steps @ 2..) => Burden::Struck(steps - 1),
                Burden::Laden(steps @ 2..) => Burden::Laden(steps - 1),
                Burden::Resting(steps @ 2..) => Burden::Resting(steps - 1),
                _ => Burden::Light,
            };
            *burden != Burden::Light
        });
    }
}

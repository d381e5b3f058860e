//! All that scripts remember from one step to the next.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::course::{Course, Level};
use super::limit;
use super::value::Stored;
use crate::{Controls, Entity};

/// The first byte of [`Memory::to_bytes`]. Any change to what is serialized here needs a new one.
const VERSION: u8 = 1;

/// The owner of the game's own state. No entity has these bits.
pub(super) const GAME: Entity = Entity { serial: 0, slot: 0 };

/// The part of a scene in play that belongs to its scripts. Entities are kept as their bits.
#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct Memory {
    pub controls: Controls,
    random: u64,
    /// Counts the ids that were made up for joints.
    pub(super) joints_named: u64,
    pub(super) progress: BTreeMap<u64, Progress>,
    states: BTreeMap<u64, State>,
    #[serde(skip)]
    pub course: Course,
    /// The sum over `states`.
    #[serde(skip)]
    bytes: usize,
}

/// How far an entity's script has come.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub(super) struct Progress {
    /// A checksum of the `script` component. With another, the entity starts anew.
    pub script: u32,
    pub started: bool,
    /// A checksum of the text that failed. Any other text may run.
    pub failed: Option<u32>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub(super) struct State {
    #[serde(with = "super::value::shared")]
    values: Arc<BTreeMap<String, Stored>>,
    #[serde(skip)]
    bytes: usize,
}

impl Memory {
    pub fn new(seed: u64) -> Self {
        Self { random: seed, ..Self::default() }
    }

    /// The next of the scene's random numbers, by Steele, Lea and Flood's SplitMix64.
    pub fn random_bits(&mut self) -> u64 {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let stir = |bits: u64, shift: u32| bits ^ (bits >> shift);
        let bits = stir(self.random, 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        stir(stir(bits, 27).wrapping_mul(0x94d0_49bb_1331_11eb), 31)
    }

    pub fn random(&mut self) -> f64 {
        (self.random_bits() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub(super) fn get(&self, entity: Entity, name: &str) -> Option<&Stored> {
        self.states.get(&entity.to_bits())?.values.get(name)
    }

    /// Sets one of an entity's values or, with `None`, forgets it.
    pub(super) fn set(&mut self, entity: Entity, name: &str, value: Option<Stored>) -> Result<(), String> {
        let size = |value: Option<&Stored>| value.map_or(0, |value| entry_bytes(name, value));
        let (old, new) = (size(self.get(entity, name)), size(value.as_ref()));
        let state = self.states.entry(entity.to_bits()).or_default();
        let (own, all) = (state.bytes - old + new, self.bytes - old + new);
        if own > limit::ENTITY_STATE_BYTES {
            return Err(format!("an entity's state may take {} MiB", limit::ENTITY_STATE_BYTES >> 20));
        }
        if all > limit::SCENE_STATE_BYTES {
            return Err(format!("the state of all entities may take {} MiB", limit::SCENE_STATE_BYTES >> 20));
        }
        (state.bytes, self.bytes) = (own, all);
        let values = Arc::make_mut(&mut state.values);
        match value {
            Some(value) => values.insert(name.into(), value),
            None => values.remove(name),
        };
        Ok(())
    }

    /// What a level starts with. The game's state is carried over or, for a restart, goes back to what it was.
    pub fn for_level(&self, level: Level, is_restart: bool, seed: u64) -> Self {
        let carried = if is_restart { Some(&self.course.entry_state) } else { self.states.get(&GAME.to_bits()) };
        let entry_state = carried.cloned().unwrap_or_default();
        let (bytes, states) = (entry_state.bytes, [(GAME.to_bits(), entry_state.clone())].into());
        let course = Course { level, entry_state, other_steps: self.course.other_steps, ..Course::default() };
        // The key that asked for this must not ask again.
        Self { controls: self.controls.held(), course, states, bytes, ..Self::new(seed) }
    }

    /// An entity's values, in the order of their names, as text for people.
    pub fn listing(&self, entity: Option<Entity>, name_of: &dyn Fn(Entity) -> String) -> Vec<(String, String)> {
        let values = self.states.get(&entity.unwrap_or(GAME).to_bits()).into_iter().flat_map(|state| &*state.values);
        values.map(|(name, value)| (name.clone(), super::value::to_text(&value.to_dynamic(), name_of))).collect()
    }

    /// Forgets the entities that are gone.
    pub(super) fn retain(&mut self, exists: impl Fn(Entity) -> bool) {
        self.progress.retain(|&bits, _| exists(Entity::from_bits(bits)));
        self.states.retain(|&bits, _| bits == GAME.to_bits() || exists(Entity::from_bits(bits)));
        self.bytes = self.states.values().map(|state| state.bytes).sum();
    }

    /// About how many bytes a clone adds, now and once the original has moved on.
    pub fn unshared_bytes(&self) -> usize {
        let unshared = self.states.values().filter(|state| Arc::strong_count(&state.values) == 1);
        let rows = self.progress.len() * size_of::<(u64, Progress)>() + self.states.len() * size_of::<(u64, State)>();
        rows + unshared.map(|state| state.bytes).sum::<usize>()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_extend(self, vec![VERSION]).expect("plain data can be written to memory")
    }

    pub fn course_to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(&self.course).expect("plain data can be written to memory")
    }

    /// A snapshot of the first release has no course.
    pub fn from_bytes(bytes: &[u8], course: Option<&[u8]>) -> Result<Self, String> {
        let damaged = || "the scripts' state is damaged".to_string();
        let (&version, body) = bytes.split_first().ok_or_else(damaged)?;
        if version != VERSION {
            return Err(format!("the scripts' state is in version {version}, and this Fulcrum reads {VERSION}"));
        }
        let Ok((mut memory, [])) = postcard::take_from_bytes::<Self>(body) else { return Err(damaged()) };
        memory.course = course.map_or(Ok(Course::default()), postcard::from_bytes).map_err(|_| damaged())?;
        for state in memory.states.values_mut().chain([&mut memory.course.entry_state]) {
            if !state.values.values().all(Stored::is_whole) {
                return Err(damaged());
            }
            state.bytes = state.values.iter().map(|(name, value)| entry_bytes(name, value)).sum();
        }
        memory.bytes = memory.states.values().map(|state| state.bytes).sum();
        if memory.course.other_steps > u64::MAX / 4 { Err(damaged()) } else { Ok(memory) }
    }
}

fn entry_bytes(name: &str, value: &Stored) -> usize {
    32 + name.len() + value.bytes()
}

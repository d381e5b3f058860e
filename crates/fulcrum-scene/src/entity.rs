//! The handle of an entity.

use std::fmt;

/// The first serial number of the entities that are made during play. Each play counts from here,
/// so it repeats exactly, and its handles never name anything that is made while editing.
pub(crate) const FIRST_IN_PLAY: u32 = 1 << 31;

/// Names an entity of one [`Scene`](crate::Scene). Older entities sort first.
///
/// It stays valid through play and stop, through a snapshot's restore if the entity was there when
/// the snapshot was taken, and after [`Scene::put_back`](crate::Scene::put_back). Once the entity
/// is gone, calls that take the handle give `None` or an error.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity {
    /// Counts from one.
    pub(crate) serial: u32,
    pub(crate) slot: u32,
}

impl Entity {
    /// The handle as a number, for keeping where only numbers go.
    pub fn to_bits(self) -> u64 {
        u64::from(self.serial) << 32 | u64::from(self.slot)
    }

    /// The inverse of [`Entity::to_bits`]. Any other number gives a handle that names nothing.
    pub fn from_bits(bits: u64) -> Self {
        Self { serial: (bits >> 32) as u32, slot: bits as u32 }
    }

    pub(crate) fn index(self) -> usize {
        self.slot as usize
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.serial.checked_sub(FIRST_IN_PLAY) {
            Some(serial) => write!(f, "Entity(spawned {serial})"),
            None => write!(f, "Entity({})", self.serial),
        }
    }
}

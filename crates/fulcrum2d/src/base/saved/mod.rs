//! How the engine's own structs are copied into a snapshot, written to its cache, and checked on their way back.

mod carry;
mod stored;

pub(crate) use carry::carry;
pub(crate) use stored::{Layout, Overlay, Stored, stored, stored_as};

use crate::base::error::Result;

/// What is wrong, if anything.
pub(crate) type Checked<T = ()> = Result<T, &'static str>;

pub(crate) fn ensure(holds: bool, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}

pub(crate) fn all_under(indices: &[u32], len: usize) -> bool {
    indices.iter().all(|&index| (index as usize) < len)
}

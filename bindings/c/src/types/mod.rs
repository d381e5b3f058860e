//! The structs and enums of the interface.

pub mod defs;
pub mod joint;
pub mod reports;
pub mod values;

use std::sync::Mutex;

use crate::catalog::Type;
use crate::registry::{Guarded, Held};
use crate::wire::Handle;

pub const ALL: &[&[Type]] = &[
    values::ENUMS,
    values::TYPES,
    reports::MEETINGS,
    reports::TYPES,
    defs::ENUMS,
    defs::TYPES,
    joint::ENUMS,
    joint::PARTS,
    joint::DEFS,
];

macro_rules! handles {
    ($($name:ident: $type:ty, $word:literal;)*) => {$(
        pub type $name = Handle<$type>;

        impl Held for $type {
            const STALE: &str = concat!("the ", $word, " has been destroyed, or never was");
        }
    )*};
}

handles! {
    World: Guarded<fulcrum2d::World>, "world";
    Shape: fulcrum2d::Shape, "shape";
    Outline: fulcrum2d::Outline, "outline";
    Snapshot: Guarded<fulcrum2d::Snapshot>, "snapshot";
    Helper: Mutex<Option<fulcrum2d::Helper>>, "helper";
}

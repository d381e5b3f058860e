//! Writing the engine's own types as they are, for the cache.
//!
//! Numbers are little-endian, at their full width. These traits stand in for `serde`'s so that they can stay out of
//! the public API, read into a struct that is half filled, and tell when a layout has changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::arena::{Arena, Slots, Table};
use crate::base::each::Each;
use crate::base::wide::{Block, Column, LANES, Lanes};

/// A value that is written whole.
pub(crate) trait Stored: Sized {
    fn write(&self, out: &mut Vec<u8>);
    /// Takes a value off the front of the input. Lists grow as their items arrive, whatever length they claim.
    fn read(input: &mut &[u8]) -> Option<Self>;
    fn describe(layout: &mut Layout);
}

/// A struct of which only the fields that [`carry!`](super::carry) calls cached are written.
pub(crate) trait Overlay {
    fn write_cached(&self, out: &mut Vec<u8>);
    fn read_cached(&mut self, input: &mut &[u8]) -> Option<()>;
    fn describe_cached(layout: &mut Layout);
}

/// A fingerprint of the names, types and order of fields.
#[derive(Default)]
pub(crate) struct Layout(crc32fast::Hasher);

impl Layout {
    #[inline(never)]
    pub fn word(&mut self, word: &str) {
        self.0.update(word.as_bytes());
        self.0.update(b" ");
    }

    /// The accessor is there only to name the field's type.
    pub fn field<S, T: Stored>(&mut self, name: &str, _: fn(&S) -> &T) {
        self.word(name);
        T::describe(self);
    }

    pub fn finish(self) -> u32 {
        self.0.finalize()
    }
}

/// Implements [`Stored`] for a struct or an enum. A field or a variant that is left out is a compile error.
macro_rules! stored {
    (enum $name:ident { $($tag:literal => $variant:ident $(($inner:ident))? $({ $($field:ident),* })?),* $(,)? }) => {
        impl $crate::base::saved::Stored for $name {
            fn write(&self, out: &mut Vec<u8>) {
                match self {
                    $(Self::$variant $(($inner))? $({ $($field),* })? => {
                        out.push($tag);
                        $($inner.write(out);)?
                        $($($field.write(out);)*)?
                    })*
                }
            }

            fn read(input: &mut &[u8]) -> Option<Self> {
                match u8::read(input)? {
                    $($tag => {
                        $(let $inner = $crate::base::saved::Stored::read(input)?;)?
                        $($(let $field = $crate::base::saved::Stored::read(input)?;)*)?
                        Some(Self::$variant $(($inner))? $({ $($field),* })?)
                    })*
                    _ => None,
                }
            }

            fn describe(layout: &mut $crate::base::saved::Layout) {
                $(layout.word(concat!($tag, stringify!($variant) $(, stringify!($inner))? $($(, stringify!($field))*)?));)*
            }
        }
    };
    ($name:ident { $($field:tt),* $(,)? } $(scratch { $($scratch:ident),* $(,)? })?) => {
        impl $crate::base::saved::Stored for $name {
            fn write(&self, out: &mut Vec<u8>) {
                $($crate::base::saved::Stored::write(&self.$field, out);)*
            }

            fn read(input: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::base::saved::Stored::read(input)?,)* $($($scratch: Default::default(),)*)? })
            }

            fn describe(layout: &mut $crate::base::saved::Layout) {
                $(layout.field(stringify!($field), |this: &Self| &this.$field);)*
            }
        }
    };
}
pub(crate) use stored;

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Stored for $type {
            #[inline]
            fn write(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }

            #[inline(never)]
            fn read(input: &mut &[u8]) -> Option<Self> {
                let bytes;
                (bytes, *input) = input.split_first_chunk()?;
                Some(Self::from_le_bytes(*bytes))
            }

            fn describe(layout: &mut Layout) {
                layout.word(stringify!($type));
            }
        }
    )*};
}

numbers!(u8, u16, u32, u64, i32, f32, f64);

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
        self.1.write(out);
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        Some((A::read(input)?, B::read(input)?))
    }

    fn describe(layout: &mut Layout) {
        A::describe(layout);
        B::describe(layout);
    }
}

impl<T: Stored, const N: usize> Stored for [T; N] {
    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|item| item.write(out));
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        read_items(N, input)?.try_into().ok()
    }

    fn describe(layout: &mut Layout) {
        layout.word(&N.to_string());
        T::describe(layout);
    }
}

#[inline(never)]
fn read_items<T: Stored>(count: usize, input: &mut &[u8]) -> Option<Vec<T>> {
    let mut items = Vec::new();
    for _ in 0..count {
        items.push(T::read(input)?);
    }
    Some(items)
}

fn write_items<T: Stored>(items: &[T], out: &mut Vec<u8>) {
    items.len().write(out);
    write_each(items, out);
}

#[inline(never)]
fn write_each<T: Stored>(items: &[T], out: &mut Vec<u8>) {
    for item in items {
        item.write(out);
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn write(&self, out: &mut Vec<u8>) {
        write_items(self, out);
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        read_items(usize::read(input)?, input)
    }

    fn describe(layout: &mut Layout) {
        layout.word("list");
        T::describe(layout);
    }
}

/// Stores a type as another, to which it converts and from which it may.
macro_rules! stored_as {
    ($type:ty $([$($generics:tt)*])? => $form:ty, $to:expr, $from:expr) => {
        impl$(<$($generics)*>)? $crate::base::saved::Stored for $type {
            fn write(&self, out: &mut Vec<u8>) {
                let convert: fn(&Self) -> $form = $to;
                convert(self).write(out);
            }

            fn read(input: &mut &[u8]) -> Option<Self> {
                <$form>::read(input).and_then($from)
            }

            fn describe(layout: &mut $crate::base::saved::Layout) {
                <$form>::describe(layout);
            }
        }
    };
}
pub(crate) use stored_as;

stored_as!(bool => u8, |&this| this.into(), |byte| (byte < 2).then_some(byte == 1));
stored_as!(usize => u64, |&this| this as u64, |number| number.try_into().ok());

impl<T: Stored> Stored for Option<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self.is_some().write(out);
        write_each(self.as_slice(), out);
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        if bool::read(input)? { T::read(input).map(Some) } else { Some(None) }
    }

    fn describe(layout: &mut Layout) {
        layout.word("option");
        T::describe(layout);
    }
}

stored_as!(Arc<Vec<T>> [T: Stored + Clone] => Vec<T>, |this| this.to_vec(), |list| Some(Arc::new(list)));

impl<T: Stored> Stored for Table<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        Stored::read(input).map(Self)
    }

    fn describe(layout: &mut Layout) {
        Vec::<T>::describe(layout);
    }
}

stored_as!(
    Arc<BTreeMap<u32, T>> [T: Stored + Clone] => Vec<(u32, T)>,
    |this| this.iter().map(|(&key, value)| (key, value.clone())).collect(),
    |list| {
        // Collecting would sort, which is much code.
        let mut map = BTreeMap::new();
        map.extend(list);
        Some(Arc::new(map))
    }
);

macro_rules! columns {
    ($($type:ty),*) => {$(
        impl Stored for Column<$type> {
            #[inline(never)]
            fn write(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(self.0.each(<$type>::to_le_bytes).as_flattened());
            }

            #[inline(never)]
            fn read(input: &mut &[u8]) -> Option<Self> {
                let numbers: &[[u8; 4]; LANES] = input.split_off(..size_of::<Self>())?.as_chunks().0.first_chunk()?;
                Some(Self(numbers.each(<$type>::from_le_bytes)))
            }

            fn describe(layout: &mut Layout) {
                <[$type; LANES]>::describe(layout);
            }
        }
    )*};
}

columns!(u32, f32);

/// Full blocks are stored as they lie. Of the last only the records are, so the lanes past them are zeros whatever the input.
impl<B: Block<Lane: Stored> + Stored> Stored for Lanes<B> {
    fn write(&self, out: &mut Vec<u8>) {
        let full = self.len() / LANES;
        self.len().write(out);
        write_each(&self.blocks[..full], out);
        (full * LANES..self.len()).for_each(|index| self.get(index as u32).write(out));
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        let len = usize::read(input)?;
        let mut lanes = Self::of_blocks(read_items(len / LANES, input)?);
        for _ in 0..len % LANES {
            lanes.push(Stored::read(input)?);
        }
        Some(lanes)
    }

    fn describe(layout: &mut Layout) {
        Vec::<B>::describe(layout);
    }
}

impl<T: Stored> Stored for Arena<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self.slots().write(out);
        for index in 0..self.slots() as u32 {
            self[index].write(out);
            self.generation(index).write(out);
        }
        self.write_cached(out);
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        let (mut arena, mut generations) = (Self::default(), Vec::new());
        for _ in 0..usize::read(input)? {
            arena.insert(T::read(input)?);
            generations.push(u32::read(input)?);
        }
        arena.set_generations(generations);
        arena.read_cached(input)?;
        Some(arena)
    }

    fn describe(layout: &mut Layout) {
        Vec::<(T, u32)>::describe(layout);
    }
}

/// The order in which free slots will be reused.
impl<T, L: Slots<T>> Overlay for Arena<T, L> {
    fn write_cached(&self, out: &mut Vec<u8>) {
        write_items(self.free_slots(), out);
    }

    fn read_cached(&mut self, input: &mut &[u8]) -> Option<()> {
        self.reorder_free_slots(Stored::read(input)?).then_some(())
    }

    fn describe_cached(_: &mut Layout) {}
}

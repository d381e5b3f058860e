//! Records that are stored eight to a block, field by field, and stay that way between steps.

use std::fmt::Debug;
use std::ops::{Index, IndexMut};

use glam::Vec2;

use super::{LANES, Simd, Wide, WideVec};
use crate::base::math::Pose;
use crate::base::saved::carry;

/// Eight values of a type, laid out so that each of its numbers loads as one vector.
pub(crate) trait Block: Copy + Debug + Default {
    type Lane: Copy;

    fn get(&self, lane: usize) -> Self::Lane;
    fn set(&mut self, lane: usize, value: Self::Lane);
}

/// A type that has a [`Block`] form.
pub(crate) trait Field: Copy {
    type Block: Block<Lane = Self>;
}

/// One number of eight records.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(crate) struct Column<T>(pub [T; LANES]);

impl<T: Copy + Debug + Default> Block for Column<T> {
    type Lane = T;

    #[inline(always)]
    fn get(&self, lane: usize) -> T {
        self.0[lane % LANES]
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, value: T) {
        self.0[lane % LANES] = value;
    }
}

impl Field for f32 {
    type Block = Column<f32>;
}

impl Field for u32 {
    type Block = Column<u32>;
}

impl Column<f32> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Wide<S> {
        Wide::load(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: Wide<S>) {
        value.store(&mut self.0);
    }
}

impl<T> Index<usize> for Column<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, lane: usize) -> &T {
        &self.0[lane % LANES]
    }
}

impl<T> IndexMut<usize> for Column<T> {
    #[inline(always)]
    fn index_mut(&mut self, lane: usize) -> &mut T {
        &mut self.0[lane % LANES]
    }
}

impl<B: Block> Block for [B; 2] {
    type Lane = [B::Lane; 2];

    #[inline(always)]
    fn get(&self, lane: usize) -> Self::Lane {
        [self[0].get(lane), self[1].get(lane)]
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, value: Self::Lane) {
        self[0].set(lane, value[0]);
        self[1].set(lane, value[1]);
    }
}

impl<T: Field> Field for [T; 2] {
    type Block = [T::Block; 2];
}

/// Declares a record together with its [`Block`] form, or the block form alone for a struct that
/// exists. With `=> Type`, the block also loads and stores as that wide type.
macro_rules! lane_record {
    ($(#[$doc:meta])* struct $name:ident / $block:ident { $($(#[$note:meta])* $vis:vis $field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default)]
        pub(crate) struct $name {
            $($(#[$note])* $vis $field: $type,)*
        }

        $crate::base::wide::lane_record!(@block $name / $block { $($vis $field: $type,)* });
    };
    (impl $name:ident / $block:ident { $($field:ident: $type:ty,)* }) => {
        $crate::base::wide::lane_record!(@block $name / $block { $(pub $field: $type,)* });
    };
    (@block $name:ident / $block:ident { $($vis:vis $field:ident: $type:ty,)* }) => {
        #[derive(Clone, Copy, Debug, Default)]
        #[repr(C)]
        pub(crate) struct $block {
            $($vis $field: <$type as $crate::base::wide::Field>::Block,)*
        }

        $crate::base::saved::stored!($name { $($field),* });
        $crate::base::saved::stored!($block { $($field),* });

        impl $crate::base::wide::Field for $name {
            type Block = $block;
        }

        impl $crate::base::wide::Block for $block {
            type Lane = $name;

            #[inline(always)]
            fn get(&self, lane: usize) -> $name {
                $name { $($field: $crate::base::wide::Block::get(&self.$field, lane),)* }
            }

            #[inline(always)]
            fn set(&mut self, lane: usize, value: $name) {
                $($crate::base::wide::Block::set(&mut self.$field, lane, value.$field);)*
            }
        }
    };
    (impl $name:ident / $block:ident => $wide:ty { $($field:ident: $type:ty,)* }) => {
        $crate::base::wide::lane_record!(impl $name / $block { $($field: $type,)* });

        impl $block {
            #[inline(always)]
            pub fn load<S: $crate::base::wide::Simd>(&self, simd: S) -> $wide {
                type Loaded<S> = $wide;
                Loaded { $($field: self.$field.load(simd),)* }
            }

            #[inline(always)]
            pub fn store<S: $crate::base::wide::Simd>(&mut self, value: $wide) {
                $(self.$field.store(value.$field);)*
            }
        }
    };
}
pub(crate) use lane_record;

lane_record!(impl Vec2 / VecBlock => WideVec<S> { x: f32, y: f32, });
lane_record!(impl Pose / PoseBlock => Pose<Wide<S>> { position: Vec2, rotation: Vec2, });

/// A dense list of records in block form. Lanes past the end are all zeros.
#[derive(Debug, Default)]
pub(crate) struct Lanes<B> {
    pub blocks: Vec<B>,
    len: usize,
}

carry!(Lanes<B> {
    rebuilt: [blocks, len],
});

impl<B: Block> Lanes<B> {
    /// A list of blocks that are all full.
    pub fn of_blocks(blocks: Vec<B>) -> Self {
        Self { len: blocks.len() * LANES, blocks }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Gives back memory if it has room for more than twice what it holds.
    pub fn trim(&mut self) {
        if self.blocks.capacity() > 2 * self.blocks.len() {
            crate::base::memory::fit(&mut self.blocks);
        }
    }

    #[inline]
    pub fn get(&self, index: u32) -> B::Lane {
        self.blocks[index as usize / LANES].get(index as usize)
    }

    pub fn iter(&self) -> impl Iterator<Item = B::Lane> + '_ {
        (0..self.len as u32).map(|index| self.get(index))
    }

    #[inline]
    pub fn set(&mut self, index: u32, value: B::Lane) {
        self.block_mut(index).set(index as usize, value);
    }

    /// The block that holds a record. Columns take the record's index as a lane.
    #[inline]
    pub fn block_mut(&mut self, index: u32) -> &mut B {
        &mut self.blocks[index as usize / LANES]
    }

    #[inline]
    pub fn push(&mut self, value: B::Lane) -> u32 {
        if self.len.is_multiple_of(LANES) {
            crate::base::memory::push(&mut self.blocks, B::default());
        }
        let index = self.len as u32;
        self.len += 1;
        self.set(index, value);
        index
    }

    /// Removes a record. Returns the one that moved into its place, if any did.
    #[inline]
    pub fn swap_remove(&mut self, index: u32) -> Option<B::Lane> {
        self.len -= 1;
        let last = self.len as u32;
        let moved = (index != last).then(|| self.get(last));
        if let Some(moved) = moved {
            self.set(index, moved);
        }
        if self.len.is_multiple_of(LANES) {
            self.blocks.pop();
        } else {
            self.set(last, B::default().get(0));
        }
        moved
    }
}

/// The mask of the first `count` lanes, or of all eight if there are more.
#[inline(always)]
pub(crate) fn live_lanes(count: usize) -> u8 {
    ((1u32 << std::hint::select_unpredictable(count < LANES, count, LANES)) - 1) as u8
}

/// The lanes whose bits are set, in rising order.
#[inline(always)]
pub(crate) fn lanes_in(mut bits: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

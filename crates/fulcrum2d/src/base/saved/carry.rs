//! Saying what becomes of each field of the world in a snapshot.

/// Sorts every field of a struct into a group, and implements `Clone` to match. A field that is left
/// out is a compile error.
///
/// | Group | In memory | In bytes |
/// |---|---|---|
/// | `portable` | copied | in the portable part, or worked out from it |
/// | `cached` | copied | in the cache, as it is. If a wrong value could cause a panic, add a line to `check` |
/// | `rebuilt` | copied | worked out from the cache |
/// | `scratch` | left alone | left out |
///
/// A scratch field must not affect a step by what it held before that step. Unlike the derived one,
/// this `clone_from` goes field by field, and so keeps the buffers that it finds.
macro_rules! carry {
    // What is all cached or scratch can be read from nothing, and so be an item of a list.
    ($name:ident { cached: [$($cached:ident),* $(,)?] $(, scratch: [$($scratch:ident),* $(,)?])? $(,)? }) => {
        $crate::base::saved::carry!(@clone $name [$($cached)*] [$($($scratch)*)?]);
        $crate::base::saved::carry!(@overlay $name [$($cached)*]);
        $crate::base::saved::stored!($name { $($cached),* } scratch { $($($scratch),*)? });
    };
    ($name:ident<$($t:ident),*> { rebuilt: [$($rebuilt:ident),* $(,)?] $(,)? }) => {
        $crate::base::saved::carry!(@clone $name<$($t),*> [$($rebuilt)*] []);
    };
    ($name:ident {
        $(portable: [$($portable:ident),* $(,)?] $(,)?)?
        $(cached: [$($cached:ident),* $(,)?] $(,)?)?
        $(rebuilt: [$($rebuilt:ident),* $(,)?] $(,)?)?
        $(scratch: [$($scratch:ident),* $(,)?] $(,)?)?
    }) => {
        $crate::base::saved::carry!(@clone $name [$($($portable)*)? $($($cached)*)? $($($rebuilt)*)?] [$($($scratch)*)?]);
        $crate::base::saved::carry!(@overlay $name [$($($cached)*)?]);
    };
    (@overlay $name:ident [$($cached:ident)*]) => {
        #[allow(unused_variables, reason = "a struct may have nothing cached")]
        impl $crate::base::saved::Overlay for $name {
            fn write_cached(&self, out: &mut Vec<u8>) {
                $($crate::base::saved::Stored::write(&self.$cached, out);)*
            }

            fn read_cached(&mut self, input: &mut &[u8]) -> Option<()> {
                $(self.$cached = $crate::base::saved::Stored::read(input)?;)*
                Some(())
            }

            fn describe_cached(layout: &mut $crate::base::saved::Layout) {
                $(layout.field(stringify!($cached), |this: &Self| &this.$cached);)*
            }
        }
    };
    (@clone $name:ident $(<$($t:ident),*>)? [$($kept:ident)*] [$($scratch:ident)*]) => {
        impl$(<$($t: Clone),*>)? Clone for $name$(<$($t),*>)? {
            fn clone(&self) -> Self {
                Self { $($kept: Clone::clone(&self.$kept),)* $($scratch: Default::default(),)* }
            }

            #[inline]
            #[allow(unused_variables, reason = "all of a struct may be scratch")]
            fn clone_from(&mut self, source: &Self) {
                $(self.$kept.clone_from(&source.$kept);)*
            }
        }
    };
}
pub(crate) use carry;

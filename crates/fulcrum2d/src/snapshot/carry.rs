//! Saying what becomes of each field of the world in a snapshot.

/// Sorts every field of a struct into a group, and implements `Clone` to match. A field that is left
/// out is a compile error.
///
/// | Group | In memory | In bytes |
/// |---|---|---|
/// | `portable` | copied | in the portable section, or worked out from it |
/// | `cached` | copied | in the cache section, as it is |
/// | `rebuilt` | copied | worked out from the cache section |
/// | `scratch` | left alone | left out |
///
/// A scratch field must not affect a step by what it held before that step. Unlike the derived one,
/// this `clone_from` goes field by field, and so keeps the buffers that it finds.
macro_rules! carry {
    ($name:ident $(<$t:ident>)? {
        $(portable: [$($portable:ident),* $(,)?] $(,)?)?
        $(cached: [$($cached:ident),* $(,)?] $(,)?)?
        $(rebuilt: [$($rebuilt:ident),* $(,)?] $(,)?)?
        $(scratch: [$($scratch:ident),* $(,)?] $(,)?)?
    }) => {
        $crate::snapshot::carry!(@clone $name $(<$t>)?
            [$($($portable)*)? $($($cached)*)? $($($rebuilt)*)?] [$($($scratch)*)?]);
    };
    (@clone $name:ident $(<$t:ident>)? [$($kept:ident)*] [$($scratch:ident)*]) => {
        impl$(<$t: Clone>)? Clone for $name$(<$t>)? {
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

//! Mapping short arrays in a way that is quick to compile.
//!
//! Each call of the standard library's `map` on an array instantiates seven generic functions, to drop the items
//! safely after a panic. The engine maps the two sides of a pair all the time, so `clippy.toml` sends it here.

pub(crate) trait Each<T, const N: usize> {
    /// The same as `map`.
    fn each<U>(self, change: impl FnMut(T) -> U) -> [U; N];
}

macro_rules! each {
    ($($len:literal [$($item:ident)*])*) => {$(
        impl<T> Each<T, $len> for [T; $len] {
            #[inline(always)]
            fn each<U>(self, mut change: impl FnMut(T) -> U) -> [U; $len] {
                let [$($item),*] = self;
                [$(change($item)),*]
            }
        }
    )*};
}

each!(2 [a b] 3 [a b c] 4 [a b c d] 8 [a b c d e f g h]);

//! Choosing an instruction set at run time.

use std::fmt;
use std::str::FromStr;

use fearless_simd::Level;

use crate::base::error::{Error, Result};

/// The instruction set that a world's kernels run on. All levels give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SimdLevel {
    /// The best that the processor has.
    #[default]
    Auto,
    /// Only what every processor of the target has. With the crate's feature `scalar`, or where that includes no vector
    /// level, it is portable code with no explicit vector instructions.
    Scalar,
    /// The x86-64 baseline. It needs the crate's feature `sse2`, which is a default.
    Sse2,
    /// x86-64-v3.
    Avx2,
    /// 64-bit Arm.
    Neon,
    /// WebAssembly's 128-bit vectors.
    Wasm,
}

const NAMES: [(SimdLevel, &str); 6] = [
    (SimdLevel::Auto, "auto"),
    (SimdLevel::Scalar, "scalar"),
    (SimdLevel::Sse2, "sse2"),
    (SimdLevel::Avx2, "avx2"),
    (SimdLevel::Neon, "neon"),
    (SimdLevel::Wasm, "wasm"),
];

/// Whether the portable copy of the kernels is built. It is needed only where some processor could run no other.
pub(crate) const HAS_SCALAR: bool = cfg!(feature = "scalar")
    || !cfg!(any(
        all(target_arch = "x86_64", feature = "sse2"),
        all(target_arch = "aarch64", target_feature = "neon"),
        all(target_arch = "wasm32", target_feature = "simd128")
    ));

impl SimdLevel {
    /// The levels that this machine can run, slowest first, without [`SimdLevel::Auto`].
    pub fn available() -> Vec<Self> {
        NAMES[1..].iter().map(|&(level, _)| level).filter(|level| level.resolve().is_ok()).collect()
    }

    /// The name of a level that [`SimdLevel::resolve`] gave.
    pub(crate) fn of(level: Level) -> Self {
        let is_same = |other: Level| std::mem::discriminant(&other) == std::mem::discriminant(&level);
        NAMES[1..].iter().rev().map(|name| name.0).find(|name| name.resolve().is_ok_and(is_same)).unwrap_or_default()
    }

    pub(crate) fn resolve(self) -> Result<Level> {
        let level = match self {
            Self::Auto => NAMES[1..].iter().rev().find_map(|(level, _)| level.resolve().ok()),
            Self::Scalar if HAS_SCALAR => Some(Level::fallback()),
            Self::Scalar => [Self::Sse2, Self::Neon, Self::Wasm].iter().find_map(|level| level.resolve().ok()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse2 if cfg!(feature = "sse2") => Level::new().as_sse2().map(Level::Sse2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Level::new().as_neon().map(Level::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Wasm => Level::new().as_wasm_simd128().map(Level::WasmSimd128),
            _ => None,
        };
        level.ok_or(Error::UnavailableSimdLevel(self))
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[*self as usize].1)
    }
}

impl FromStr for SimdLevel {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let known = NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
        known.map(|&(level, _)| level).ok_or_else(|| Error::UnknownSimdLevel(text.to_owned()))
    }
}

/// A level, as a type. A value of it is proof that the processor has its instructions.
pub(crate) trait Simd: fearless_simd::Simd {
    /// Whether each operation on lanes is a call. A kernel with eight scalar copies of each inlined
    /// is very slow to compile.
    const COMPACT: bool = false;
    /// Whether its own minimum and maximum are the ones that [`Real`](super::Real) defines.
    const EXACT_EXTREMES: bool = false;
}

impl Simd for fearless_simd::Fallback {
    const COMPACT: bool = !cfg!(feature = "fast-scalar")
        && cfg!(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"));
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
impl Simd for fearless_simd::Sse2 {
    const EXACT_EXTREMES: bool = true;
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
impl Simd for fearless_simd::Avx2 {
    const EXACT_EXTREMES: bool = true;
}

#[cfg(target_arch = "aarch64")]
impl Simd for fearless_simd::Neon {}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
impl Simd for fearless_simd::WasmSimd128 {}

/// An operation on the lanes of a type, or of the level `S`: inlined, or a call if that is [compact](Simd::COMPACT).
macro_rules! operation {
    ($value:expr) => {
        $crate::base::wide::level::operation!(S, $value)
    };
    ($lanes:ident, $value:expr) => {
        if $lanes::COMPACT { $crate::base::wide::call(|| $value) } else { $value }
    };
}
pub(super) use operation;

/// Keeps some code in a function of its own. The time to optimize a function grows faster than its length.
#[inline(never)]
pub(crate) fn call<T>(operation: impl FnOnce() -> T) -> T {
    operation()
}

/// Runs an expression with the instructions of a level that [`SimdLevel::resolve`] gave.
///
/// Each level is another copy of every kernel to compile. AVX-512 adds no width to eight lanes, and
/// SSE4.2 serves few machines, so those run the level below.
macro_rules! dispatch {
    ($level:expr, $simd:ident => $body:expr) => {
        match $level {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::base::wide::Level::Avx2($simd) => $crate::base::wide::call(|| $crate::base::wide::dispatch!(@with $simd, $body)),
            #[cfg(all(any(target_arch = "x86", target_arch = "x86_64"), feature = "sse2"))]
            $crate::base::wide::Level::Sse2($simd) => $crate::base::wide::call(|| $crate::base::wide::dispatch!(@with $simd, $body)),
            #[cfg(target_arch = "aarch64")]
            $crate::base::wide::Level::Neon($simd) => $crate::base::wide::dispatch!(@with $simd, $body),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            $crate::base::wide::Level::WasmSimd128($simd) => $crate::base::wide::dispatch!(@with $simd, $body),
            _ => {
                if !$crate::base::wide::HAS_SCALAR {
                    unreachable!("a level is resolved only if it is built");
                }
                let $simd = fearless_simd::Fallback::new();
                $crate::base::wide::call(|| $crate::base::wide::dispatch!(@with $simd, $body))
            }
        }
    };
    (@with $simd:ident, $body:expr) => {
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body)
    };
}
pub(crate) use dispatch;

//! Choosing an instruction set at run time.

use std::fmt;
use std::str::FromStr;

use fearless_simd::Level;

use crate::{Error, Result};

/// The instruction set that a world's kernels run on. All levels give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SimdLevel {
    /// The best that the processor has.
    #[default]
    Auto,
    /// Portable code with no explicit vector instructions.
    Scalar,
    /// The x86-64 baseline.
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

/// False if `FULCRUM_QUICK_BUILD` is set while compiling. That leaves out the scalar and SSE2 copies of
/// the kernels, and so most of the time that the engine takes to build.
pub(crate) const EVERY_LEVEL: bool = option_env!("FULCRUM_QUICK_BUILD").is_none();

impl SimdLevel {
    /// The levels that this machine can run, slowest first, without [`SimdLevel::Auto`].
    pub fn available() -> Vec<Self> {
        NAMES[1..].iter().map(|&(level, _)| level).filter(|level| level.resolve().is_ok()).collect()
    }

    pub(crate) fn resolve(self) -> Result<Level> {
        let level = match self {
            Self::Auto => NAMES[1..].iter().rev().find_map(|(level, _)| level.resolve().ok()),
            Self::Scalar if EVERY_LEVEL => Some(Level::fallback()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse2 if EVERY_LEVEL => Level::new().as_sse2().map(Level::Sse2),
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

/// Runs an expression with the instructions of a level that [`SimdLevel::resolve`] gave.
///
/// Each level is another copy of every kernel to compile. AVX-512 adds no width to eight lanes, and
/// SSE4.2 serves few machines, so those run the level below.
macro_rules! dispatch {
    ($level:expr, $simd:ident => $body:expr) => {
        match $level {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::wide::Level::Avx2($simd) => $crate::wide::dispatch!(@with $simd, $body),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::wide::Level::Sse2($simd) if $crate::wide::EVERY_LEVEL => $crate::wide::dispatch!(@with $simd, $body),
            #[cfg(target_arch = "aarch64")]
            $crate::wide::Level::Neon($simd) => $crate::wide::dispatch!(@with $simd, $body),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            $crate::wide::Level::WasmSimd128($simd) => $crate::wide::dispatch!(@with $simd, $body),
            _ if $crate::wide::EVERY_LEVEL => {
                let $simd = fearless_simd::Fallback::new();
                $crate::wide::dispatch!(@with $simd, $body)
            }
            _ => unreachable!("a level that is not built never resolves"),
        }
    };
    (@with $simd:ident, $body:expr) => {
        $crate::wide::Simd::vectorize($simd, #[inline(always)] || $body)
    };
}
pub(crate) use dispatch;

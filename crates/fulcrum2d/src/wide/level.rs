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
    /// x86-64-v2.
    Sse42,
    /// x86-64-v3.
    Avx2,
    /// AVX-512, as on Ice Lake and later.
    Avx512,
    /// 64-bit Arm.
    Neon,
    /// WebAssembly's 128-bit vectors.
    Wasm,
}

const NAMES: [(SimdLevel, &str); 8] = [
    (SimdLevel::Auto, "auto"),
    (SimdLevel::Scalar, "scalar"),
    (SimdLevel::Sse2, "sse2"),
    (SimdLevel::Sse42, "sse4.2"),
    (SimdLevel::Avx2, "avx2"),
    (SimdLevel::Avx512, "avx512"),
    (SimdLevel::Neon, "neon"),
    (SimdLevel::Wasm, "wasm"),
];

impl SimdLevel {
    /// The levels that this machine can run, slowest first, without [`SimdLevel::Auto`].
    pub fn available() -> Vec<Self> {
        NAMES[1..].iter().map(|&(level, _)| level).filter(|level| level.resolve().is_ok()).collect()
    }

    pub(crate) fn resolve(self) -> Result<Level> {
        let best = Level::new();
        let level = match self {
            Self::Auto => Some(best),
            Self::Scalar => Some(Level::fallback()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse2 => best.as_sse2().map(Level::Sse2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse42 => best.as_sse4_2().map(Level::Sse4_2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => best.as_avx2().map(Level::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => best.as_avx512().map(Level::Avx512),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => best.as_neon().map(Level::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Wasm => best.as_wasm_simd128().map(Level::WasmSimd128),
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

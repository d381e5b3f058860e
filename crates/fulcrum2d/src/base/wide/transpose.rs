//! Turning eight rows of four numbers into four columns of eight, and back.

use fearless_simd::{f32x4, f32x8};

use super::{LANES, Simd, Wide};

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn zip_avx2(
        avx2: Avx2,
        a: std::arch::x86_64::__m256,
        b: std::arch::x86_64::__m256,
    ) -> [std::arch::x86_64::__m256; 2] {
        [std::arch::x86_64::_mm256_unpacklo_ps(a, b), std::arch::x86_64::_mm256_unpackhi_ps(a, b)]
    }
);

/// Interleaves two vectors, each half by itself.
#[inline(always)]
fn zip<S: Simd>(simd: S, a: f32x8<S>, b: f32x8<S>) -> [f32x8<S>; 2] {
    // AVX2 has this as one instruction, which the compiler does not find in the two below.
    #[cfg(target_arch = "x86_64")]
    if let super::Level::Avx2(avx2) = simd.level() {
        use fearless_simd::SimdFrom;
        let (a, b) = (f32x8::simd_from(avx2, <[f32; 8]>::from(a)), f32x8::simd_from(avx2, <[f32; 8]>::from(b)));
        let [low, high] = zip_avx2(avx2, a.into(), b.into());
        let (low, high) = (f32x8::simd_from(avx2, low), f32x8::simd_from(avx2, high));
        return [f32x8::simd_from(simd, <[f32; 8]>::from(low)), f32x8::simd_from(simd, <[f32; 8]>::from(high))];
    }
    let (a, b) = (simd.split_f32x8(a), simd.split_f32x8(b));
    [
        simd.combine_f32x4(simd.zip_low_f32x4(a.0, b.0), simd.zip_low_f32x4(a.1, b.1)),
        simd.combine_f32x4(simd.zip_high_f32x4(a.0, b.0), simd.zip_high_f32x4(a.1, b.1)),
    ]
}

/// Transposes the square that the low halves make, and that of the high halves.
#[inline(always)]
fn transpose<S: Simd>(simd: S, [a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let (ac, bd) = (zip(simd, a, c), zip(simd, b, d));
    let ([x, y], [z, w]) = (zip(simd, ac[0], bd[0]), zip(simd, ac[1], bd[1]));
    [x, y, z, w]
}

#[inline(always)]
pub(super) fn to_columns<S: Simd>(simd: S, [a, b, c, d, e, f, g, h]: [f32x4<S>; LANES]) -> [Wide<S>; 4] {
    let [x, y, z, w] = transpose(
        simd,
        [simd.combine_f32x4(a, e), simd.combine_f32x4(b, f), simd.combine_f32x4(c, g), simd.combine_f32x4(d, h)],
    );
    [Wide(x), Wide(y), Wide(z), Wide(w)]
}

/// The first row with the fifth, the second with the sixth, and so on.
#[inline(always)]
pub(super) fn to_row_pairs<S: Simd>(simd: S, [x, y, z, w]: [Wide<S>; 4]) -> [f32x8<S>; 4] {
    transpose(simd, [x.0, y.0, z.0, w.0])
}

#[inline(always)]
pub(super) fn to_rows<S: Simd>(simd: S, columns: [Wide<S>; 4]) -> [f32x4<S>; LANES] {
    let [a, b, c, d] = to_row_pairs(simd, columns);
    let (a, b, c, d) = (simd.split_f32x8(a), simd.split_f32x8(b), simd.split_f32x8(c), simd.split_f32x8(d));
    [a.0, b.0, c.0, d.0, a.1, b.1, c.1, d.1]
}

/// Takes two records' third numbers to their fourth places, with zeros in the others.
#[inline(always)]
pub(crate) fn third_to_fourth<S: Simd>(simd: S, Wide(records): Wide<S>) -> Wide<S> {
    let zero = simd.splat_f32x8(0.0);
    Wide(zip(simd, zero, zip(simd, zero, records)[1])[0])
}

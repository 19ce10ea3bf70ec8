//! The step on AVX-512 VNNI and on AVX2. Both multiply unsigned bytes by signed ones.

use std::arch::x86_64::*;
use std::cell::Cell;

use bytemuck::must_cast;
use fearless_simd::{Avx2, Avx512};

use super::tiles::{self, BURST, DEPTH, Dot, LANES, Matrix, Rows, Step, Sums};

#[derive(Clone, Copy)]
pub(super) struct Vnni {
    sign_bits: __m512i,
}

impl Vnni {
    #[inline(always)]
    pub(super) fn new(_proof: Avx512) -> Self {
        // Given the constant, LLVM 22 flips the bits in a scalar register, and can loop for ever.
        Self { sign_bits: std::hint::black_box(must_cast([i8::MIN; 64])) }
    }
}

impl Dot for Vnni {
    const TILE: usize = 24;
    const SHIFTS_INPUTS: bool = true;
    type Sums = __m512i;
    type Inputs = __m512i;

    #[inline(always)]
    fn load(self, sums: &Sums) -> __m512i {
        must_cast(*sums)
    }

    #[inline(always)]
    fn spread(self, inputs: [i8; DEPTH]) -> __m512i {
        // SAFETY: the token proves AVX-512 F.
        unsafe { _mm512_xor_si512(_mm512_set1_epi32(must_cast(inputs)), self.sign_bits) }
    }

    #[inline(always)]
    fn add(self, sums: __m512i, inputs: __m512i, weights: &Step) -> __m512i {
        // SAFETY: the token proves AVX-512 VNNI.
        unsafe { _mm512_dpbusd_epi32(sums, inputs, must_cast(weights.0)) }
    }

    #[inline(always)]
    fn store(self, sums: __m512i) -> Sums {
        must_cast(sums)
    }
}

impl Dot for Avx2 {
    const TILE: usize = 4;
    type Sums = [__m256i; 2];
    /// The inputs, and their magnitudes.
    type Inputs = (__m256i, __m256i);

    #[inline(always)]
    fn load(self, sums: &Sums) -> Self::Sums {
        must_cast(*sums)
    }

    #[inline(always)]
    fn spread(self, inputs: [i8; DEPTH]) -> Self::Inputs {
        // SAFETY: the token proves AVX2.
        unsafe {
            let inputs = _mm256_set1_epi32(must_cast(inputs));
            (inputs, _mm256_abs_epi8(inputs))
        }
    }

    /// Moving the inputs' signs to the weights keeps each pair of products within 16 bits.
    #[inline(always)]
    fn add(
        self,
        mut sums: Self::Sums,
        (inputs, magnitudes): Self::Inputs,
        weights: &Step,
    ) -> Self::Sums {
        let weights: [__m256i; 2] = must_cast(weights.0);
        for (sums, weights) in sums.iter_mut().zip(weights) {
            // SAFETY: the token proves AVX2.
            *sums = unsafe {
                let pairs = _mm256_maddubs_epi16(magnitudes, _mm256_sign_epi8(weights, inputs));
                _mm256_add_epi32(*sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
            };
        }
        sums
    }

    #[inline(always)]
    fn store(self, sums: Self::Sums) -> Sums {
        must_cast(sums)
    }
}

/// AVX2 for light weights, with which a step takes half the instructions.
#[derive(Clone, Copy)]
pub(super) struct Bursts(Avx2);

thread_local! {
    static SHIFTED: Cell<Vec<i8>> = Cell::default();
}

/// Adds 128 to the inputs beforehand, since the tiles have no register to spare for that.
#[inline(always)]
pub(super) fn multiply_light(token: Avx2, matrix: &Matrix, rows: Rows<'_>, sums: &mut [Sums]) {
    let (count, inputs) = (sums.len() / matrix.blocks(), matrix.inputs());
    let stride = rows.stride.min(inputs);
    let mut shifted = SHIFTED.take();
    shifted.resize(shifted.len().max(count * stride + inputs), 0);
    // Rows that overlap or touch are copied as one.
    let (copies, length) = if stride == rows.stride {
        (count.min(1), count * stride + inputs - stride)
    } else {
        (count, inputs)
    };
    for copy in 0..copies {
        let (from, rest) = rows.values[copy * rows.stride..][..length].as_chunks::<LANES>();
        let (to, to_rest) = shifted[copy * stride..][..length].as_chunks_mut::<LANES>();
        to.iter_mut().zip(from).for_each(|(to, from)| *to = from.map(|value| value ^ i8::MIN));
        to_rest.iter_mut().zip(rest).for_each(|(to, from)| *to = from ^ i8::MIN);
    }
    tiles::multiply(Bursts(token), matrix, Rows { values: &shifted, stride }, sums);
    SHIFTED.set(shifted);
}

impl Dot for Bursts {
    const TILE: usize = 2;
    const SHIFTS_INPUTS: bool = true;
    const STEPS: usize = BURST;
    /// In 32 bits, and what this burst has added in 16.
    type Sums = [[__m256i; 2]; 2];
    type Inputs = __m256i;

    #[inline(always)]
    fn load(self, sums: &Sums) -> Self::Sums {
        must_cast([*sums, Sums::default()])
    }

    #[inline(always)]
    fn spread(self, inputs: [i8; DEPTH]) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_set1_epi32(must_cast(inputs)) }
    }

    #[inline(always)]
    fn add(self, [wide, mut narrow]: Self::Sums, inputs: __m256i, weights: &Step) -> Self::Sums {
        for (narrow, weights) in narrow.iter_mut().zip(must_cast::<_, [__m256i; 2]>(weights.0)) {
            // SAFETY: the token proves AVX2.
            *narrow = unsafe { _mm256_add_epi16(*narrow, _mm256_maddubs_epi16(inputs, weights)) };
        }
        [wide, narrow]
    }

    #[inline(always)]
    fn carry(self, [mut wide, narrow]: Self::Sums) -> Self::Sums {
        for (wide, narrow) in wide.iter_mut().zip(narrow) {
            // SAFETY: the token proves AVX2.
            *wide =
                unsafe { _mm256_add_epi32(*wide, _mm256_madd_epi16(narrow, _mm256_set1_epi16(1))) };
        }
        [wide, must_cast(Sums::default())]
    }

    #[inline(always)]
    fn store(self, [wide, _]: Self::Sums) -> Sums {
        must_cast(wide)
    }
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn dot_rows(rows: &[[i8; LANES]; LANES], weights: &[i8; LANES]) -> [i16; LANES] {
    let (pairs, weights): (&[[__m128i; 2]; 8], __m256i) =
        (&must_cast(*rows), must_cast([*weights; 2]));
    let two = |pair: usize| _mm256_maddubs_epi16(must_cast(pairs[pair]), weights);
    let four = |pair: usize| _mm256_hadd_epi16(two(pair), two(pair + 1));
    let eight = |pair: usize| _mm256_hadd_epi16(four(pair), four(pair + 2));
    let [even, odd]: [__m128i; 2] = must_cast(_mm256_hadd_epi16(eight(0), eight(4)));
    must_cast([_mm_unpacklo_epi16(even, odd), _mm_unpackhi_epi16(even, odd)])
}

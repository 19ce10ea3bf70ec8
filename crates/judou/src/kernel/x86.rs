//! The step on AVX-512 VNNI and on AVX2. Both multiply unsigned bytes by signed ones.

use std::arch::x86_64::*;

use bytemuck::must_cast;
use fearless_simd::{Avx2, Avx512};

use super::tiles::{DEPTH, Dot, Step, Sums};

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

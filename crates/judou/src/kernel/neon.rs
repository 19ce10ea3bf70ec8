//! The step on NEON, with and without the dot-product extension.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use bytemuck::must_cast;

use super::tiles::{self, DEPTH, Dot, Matrix, Rows, Step, Sums};

/// Proves NEON and, if `DOT`, its dot-product extension.
#[derive(Clone, Copy, Debug)]
pub(super) struct Neon<const DOT: bool>(());

impl<const DOT: bool> Neon<DOT> {
    pub(super) fn detect() -> Option<Self> {
        (is_aarch64_feature_detected!("neon") && (!DOT || is_aarch64_feature_detected!("dotprod")))
            .then_some(Self(()))
    }
}

impl Neon<true> {
    pub(super) fn multiply(self, matrix: &Matrix, rows: Rows<'_>, sums: &mut [Sums]) {
        #[target_feature(enable = "dotprod")]
        fn with_extension(token: Neon<true>, matrix: &Matrix, rows: Rows<'_>, sums: &mut [Sums]) {
            tiles::multiply(token, matrix, rows, sums);
        }
        // SAFETY: the token proves the extension.
        unsafe { with_extension(self, matrix, rows, sums) }
    }
}

/// `vdotq_s32`, which stable Rust lacks.
#[inline]
#[target_feature(enable = "dotprod")]
fn signed_dot(mut sums: int32x4_t, inputs: int8x16_t, weights: int8x16_t) -> int32x4_t {
    // SAFETY: the instruction touches only these registers.
    unsafe {
        asm!(
            "sdot {0:v}.4s, {1:v}.16b, {2:v}.16b",
            inout(vreg) sums, in(vreg) inputs, in(vreg) weights,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

impl<const DOT: bool> Dot for Neon<DOT> {
    const TILE: usize = 4;
    type Sums = [int32x4_t; 4];
    type Inputs = int8x16_t;

    #[inline(always)]
    fn load(self, sums: &Sums) -> Self::Sums {
        must_cast(*sums)
    }

    #[inline(always)]
    fn spread(self, inputs: [i8; DEPTH]) -> int8x16_t {
        must_cast([must_cast::<_, i32>(inputs); 4])
    }

    #[inline(always)]
    fn add(self, mut sums: Self::Sums, inputs: int8x16_t, weights: &Step) -> Self::Sums {
        let weights: [int8x16_t; 4] = must_cast(weights.0);
        for (sums, weights) in sums.iter_mut().zip(weights) {
            // SAFETY: the token proves NEON, and the extension if `DOT`.
            *sums = unsafe {
                if DOT {
                    signed_dot(*sums, inputs, weights)
                } else {
                    let low = vmull_s8(vget_low_s8(inputs), vget_low_s8(weights));
                    vpadalq_s16(*sums, vpaddq_s16(low, vmull_high_s8(inputs, weights)))
                }
            };
        }
        sums
    }

    #[inline(always)]
    fn store(self, sums: Self::Sums) -> Sums {
        must_cast(sums)
    }
}

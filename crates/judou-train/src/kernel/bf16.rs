//! The product on AVX-512 BF16.

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::Range;

use super::View;
use super::pairs::{LANES, Packed, Pairs, Product, Rounding};

#[derive(Clone, Copy)]
struct Bf16;

impl Rounding for Bf16 {
    fn suited_to(_: View<'_>, _: usize) -> Self {
        Self
    }

    #[inline(always)]
    fn pair(self, first: f32, second: f32) -> u32 {
        const HALF: u32 = 0x8000;
        first.to_bits().wrapping_add(HALF) >> 16 | second.to_bits().wrapping_add(HALF) & 0xFFFF_0000
    }

    fn unit(self) -> f32 {
        1.0
    }
}

#[target_feature(enable = "avx512bf16")]
pub(super) fn pack(view: View<'_>) -> Packed {
    Packed::round::<Bf16>(view, multiply)
}

#[target_feature(enable = "avx512bf16")]
fn multiply(right: &Packed, left: View<'_>, pairs: &mut Vec<u32>, sums: &mut [f32], stride: usize) {
    let (product, rows) =
        (&mut right.start_product::<Bf16>(left, pairs, sums, stride), left.shape().0);
    let in_fours = product.blocks() / 4 * 4;
    for block in (0..in_fours).step_by(4) {
        let row = tiles::<6, 4>(product, 0..rows, block);
        let row = tiles::<2, 4>(product, row..rows, block);
        tiles::<1, 4>(product, row..rows, block);
    }
    for block in in_fours..product.blocks() {
        let row = tiles::<12, 1>(product, 0..rows, block);
        tiles::<1, 1>(product, row..rows, block);
    }
}

#[target_feature(enable = "avx512bf16")]
#[allow(clippy::needless_range_loop, reason = "constant loops are what the compiler unrolls")]
fn tiles<const HEIGHT: usize, const WIDTH: usize>(
    product: &mut Product<'_>,
    rows: Range<usize>,
    block: usize,
) -> usize {
    let &mut Product { row_step, depth_step, depth, stride, .. } = product;
    // SAFETY: the three slices end with the last element that is touched, and the transmuted types
    // are plain vectors of one size.
    product.tiles(rows, HEIGHT, block..block + WIDTH, |left, right, sums| unsafe {
        let mut tile = [[_mm512_setzero_ps(); WIDTH]; HEIGHT];
        for step in 0..depth {
            for down in 0..HEIGHT {
                let pair = left.get_unchecked(down * row_step + step * depth_step).cast_signed();
                let spread = transmute::<__m512i, __m512bh>(_mm512_set1_epi32(pair));
                for across in 0..WIDTH {
                    let weights =
                        transmute::<Pairs, __m512bh>(*right.get_unchecked(across * depth + step));
                    tile[down][across] = _mm512_dpbf16_ps(tile[down][across], spread, weights);
                }
            }
        }
        for down in 0..HEIGHT {
            for across in 0..WIDTH {
                let place = sums.as_mut_ptr().add(down * stride + across * LANES);
                _mm512_storeu_ps(place, _mm512_add_ps(_mm512_loadu_ps(place), tile[down][across]));
            }
        }
    })
}

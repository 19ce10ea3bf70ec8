//! The product on AVX2, which multiplies 16-bit integers twice as fast as floats.

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::Range;

use super::View;
use super::pairs::{LANES, Packed, Pairs, Product, Rounding};

/// Whole multiples of one unit for the whole matrix.
#[derive(Clone, Copy)]
struct Fixed {
    per_unit: f32,
}

impl Rounding for Fixed {
    /// The finest unit with which no sum of `depth` products can pass the range of an `i32`.
    #[inline(always)]
    fn suited_to(view: View<'_>, depth: usize) -> Self {
        // The bits of positive floats sort as the floats do, with NaN on top.
        let mut largest = 1e-15_f32.to_bits();
        for row in 0..view.rows {
            for value in view.row(row) {
                largest = largest.max(value.abs().to_bits());
            }
        }
        let levels = (i32::MAX as usize / depth).isqrt();
        Self { per_unit: levels as f32 / f32::from_bits(largest) }
    }

    #[inline(always)]
    fn pair(self, first: f32, second: f32) -> u32 {
        /// Adding this leaves the nearest integer in a float's low bits.
        const SHIFT: f32 = (3 << 22) as f32;
        (first * self.per_unit + SHIFT).to_bits() & 0xFFFF
            | (second * self.per_unit + SHIFT).to_bits() << 16
    }

    fn unit(self) -> f32 {
        self.per_unit.recip()
    }
}

#[target_feature(enable = "avx2")]
pub(super) fn pack(view: View<'_>) -> Packed {
    Packed::round::<Fixed>(view, multiply)
}

#[target_feature(enable = "avx2")]
fn multiply(right: &Packed, left: View<'_>, pairs: &mut Vec<u32>, sums: &mut [f32], stride: usize) {
    let (product, rows) =
        (&mut right.start_product::<Fixed>(left, pairs, sums, stride), left.shape().0);
    for block in 0..product.blocks() {
        let row = tiles::<6>(product, 0..rows, block);
        let row = tiles::<2>(product, row..rows, block);
        tiles::<1>(product, row..rows, block);
    }
}

#[target_feature(enable = "avx2")]
#[allow(clippy::needless_range_loop, reason = "constant loops are what the compiler unrolls")]
fn tiles<const HEIGHT: usize>(
    product: &mut Product<'_>,
    rows: Range<usize>,
    block: usize,
) -> usize {
    let &mut Product { row_step, depth_step, stride, unit, .. } = product;
    // SAFETY: the three slices end with the last element that is touched, and the transmuted types
    // are plain vectors of one size.
    product.tiles(rows, HEIGHT, block..block + 1, |left, right, sums| unsafe {
        let mut tile = [[_mm256_setzero_si256(); 2]; HEIGHT];
        for (step, &weights) in right.iter().enumerate() {
            let weights = transmute::<Pairs, [__m256i; 2]>(weights);
            for down in 0..HEIGHT {
                let pair = left.get_unchecked(down * row_step + step * depth_step).cast_signed();
                for half in 0..2 {
                    let products = _mm256_madd_epi16(_mm256_set1_epi32(pair), weights[half]);
                    tile[down][half] = _mm256_add_epi32(tile[down][half], products);
                }
            }
        }
        for down in 0..HEIGHT {
            for half in 0..2 {
                let place = sums.as_mut_ptr().add(down * stride + half * LANES / 2);
                let sum = _mm256_mul_ps(_mm256_cvtepi32_ps(tile[down][half]), _mm256_set1_ps(unit));
                _mm256_storeu_ps(place, _mm256_add_ps(_mm256_loadu_ps(place), sum));
            }
        }
    })
}

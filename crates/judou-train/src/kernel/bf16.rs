//! The product on AVX-512 BF16, for which `gemm` has no kernel.
//!
//! One instruction multiplies pairs of numbers that are neighbours along the depth, so both factors
//! are first rounded into such pairs, one to a `u32`.

use std::arch::x86_64::*;
use std::cell::RefCell;

use super::View;

const LANES: usize = 16;

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Pairs([u32; LANES]);

/// A right-hand factor. One exists only where the processor has the instructions.
pub(super) struct Packed {
    /// All the steps of the first block of columns, then those of the next.
    steps: Vec<Pairs>,
    depth: usize,
}

/// A left-hand factor: the pair of a row at a step is at `row * row_step + step * depth_step`.
struct Left<'a> {
    pairs: &'a [u32],
    row_step: usize,
    depth_step: usize,
}

thread_local! {
    static LEFT: RefCell<Vec<u32>> = RefCell::default();
}

#[inline(always)]
fn pair(first: f32, second: f32) -> u32 {
    const HALF: u32 = 0x8000;
    first.to_bits().wrapping_add(HALF) >> 16 | second.to_bits().wrapping_add(HALF) & 0xFFFF_0000
}

impl View<'_> {
    #[inline(always)]
    fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.stride..][..self.columns]
    }

    /// Pairs each number of a stored row with the one below it.
    #[inline(always)]
    fn pair_down(&self, step: usize, first: usize, pairs: &mut [u32]) {
        let upper = &self.row(2 * step)[first..][..pairs.len()];
        if 2 * step + 1 == self.rows {
            return pairs.iter_mut().zip(upper).for_each(|(out, &upper)| *out = pair(upper, 0.0));
        }
        let lower = &self.row(2 * step + 1)[first..][..pairs.len()];
        for ((out, &upper), &lower) in pairs.iter_mut().zip(upper).zip(lower) {
            *out = pair(upper, lower);
        }
    }

    /// Pairs each even number of a stored row with the next.
    #[inline(always)]
    fn pair_across(&self, row: usize, pairs: &mut [u32]) {
        let (twos, odd) = self.row(row).as_chunks();
        for (out, &[first, second]) in pairs.iter_mut().zip(twos) {
            *out = pair(first, second);
        }
        odd.iter().for_each(|&last| pairs[twos.len()] = pair(last, 0.0));
    }
}

impl Packed {
    /// `None` without the instructions, or if the columns do not fill whole vectors.
    pub(super) fn new(view: View<'_>) -> Option<Self> {
        let is_usable =
            is_x86_feature_detected!("avx512bf16") && view.shape().1.is_multiple_of(LANES);
        // SAFETY: the feature was just detected.
        is_usable.then(|| unsafe { Self::pack(view) })
    }

    #[target_feature(enable = "avx512bf16")]
    fn pack(view: View<'_>) -> Self {
        let (depth, blocks) = (view.shape().0.div_ceil(2), view.shape().1 / LANES);
        let mut steps = vec![Pairs::default(); blocks * depth];
        if view.is_transposed {
            let mut pairs = vec![0; depth];
            for column in 0..view.rows {
                view.pair_across(column, &mut pairs);
                for (step, &pair) in steps[column / LANES * depth..].iter_mut().zip(&pairs) {
                    step.0[column % LANES] = pair;
                }
            }
        } else {
            for step in 0..depth {
                for block in 0..blocks {
                    let mut pairs = Pairs::default();
                    view.pair_down(step, block * LANES, &mut pairs.0);
                    steps[block * depth + step] = pairs;
                }
            }
        }
        Self { steps, depth }
    }

    pub(super) fn add_product(&self, left: View<'_>, sums: &mut [f32], stride: usize) {
        // SAFETY: `self` exists, so the feature does.
        LEFT.with_borrow_mut(|pairs| unsafe { self.multiply(left, pairs, sums, stride) });
    }

    #[target_feature(enable = "avx512bf16")]
    fn multiply(&self, view: View<'_>, pairs: &mut Vec<u32>, sums: &mut [f32], stride: usize) {
        let (rows, depth, blocks) = (view.shape().0, self.depth, self.steps.len() / self.depth);
        // An odd number of cache lines between the steps keeps them out of each other's cache sets.
        let padded_rows = (rows.div_ceil(LANES) | 1) * LANES;
        pairs.resize(pairs.len().max(padded_rows * depth), 0);
        let (row_step, depth_step) = if view.is_transposed { (1, padded_rows) } else { (depth, 1) };
        if view.is_transposed {
            for step in 0..depth {
                view.pair_down(step, 0, &mut pairs[step * padded_rows..][..rows]);
            }
        } else {
            for row in 0..rows {
                view.pair_across(row, &mut pairs[row * depth..][..depth]);
            }
        }
        let left = Left { pairs, row_step, depth_step };
        let mut block = 0;
        while block + 4 <= blocks {
            let row = self.tiles::<6, 4>(&left, 0..rows, block, sums, stride);
            let row = self.tiles::<2, 4>(&left, row..rows, block, sums, stride);
            self.tiles::<1, 4>(&left, row..rows, block, sums, stride);
            block += 4;
        }
        for block in block..blocks {
            let row = self.tiles::<12, 1>(&left, 0..rows, block, sums, stride);
            self.tiles::<1, 1>(&left, row..rows, block, sums, stride);
        }
    }

    /// Computes tiles downwards while they fit in `rows`, and returns the first row left.
    #[target_feature(enable = "avx512bf16")]
    #[allow(clippy::needless_range_loop, reason = "constant loops are what the compiler unrolls")]
    fn tiles<const HEIGHT: usize, const WIDTH: usize>(
        &self,
        left: &Left<'_>,
        rows: std::ops::Range<usize>,
        block: usize,
        sums: &mut [f32],
        stride: usize,
    ) -> usize {
        let (depth, &Left { row_step, depth_step, .. }) = (self.depth, left);
        let steps = &self.steps[block * depth..][..WIDTH * depth];
        let mut row = rows.start;
        while row + HEIGHT <= rows.end {
            let pairs = &left.pairs[row * row_step..]
                [..=(HEIGHT - 1) * row_step + (depth - 1) * depth_step];
            let sums =
                &mut sums[row * stride + block * LANES..][..(HEIGHT - 1) * stride + WIDTH * LANES];
            let mut tile = [[_mm512_setzero_ps(); WIDTH]; HEIGHT];
            // SAFETY: the three slices were cut above to end with the last element that is touched,
            // and the transmuted types are plain vectors of one size.
            unsafe {
                for step in 0..depth {
                    for down in 0..HEIGHT {
                        let spread = _mm512_set1_epi32(
                            pairs.get_unchecked(down * row_step + step * depth_step).cast_signed(),
                        );
                        for across in 0..WIDTH {
                            let weights = std::mem::transmute::<Pairs, __m512bh>(
                                *steps.get_unchecked(across * depth + step),
                            );
                            tile[down][across] = _mm512_dpbf16_ps(
                                tile[down][across],
                                std::mem::transmute::<__m512i, __m512bh>(spread),
                                weights,
                            );
                        }
                    }
                }
                for down in 0..HEIGHT {
                    for across in 0..WIDTH {
                        let place = sums.as_mut_ptr().add(down * stride + across * LANES);
                        _mm512_storeu_ps(
                            place,
                            _mm512_add_ps(_mm512_loadu_ps(place), tile[down][across]),
                        );
                    }
                }
            }
            row += HEIGHT;
        }
        row
    }
}

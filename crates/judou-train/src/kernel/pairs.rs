//! Products of 16-bit factors, for which `gemm` has no kernel.
//!
//! One instruction multiplies pairs of numbers that are neighbours along the depth, so both factors
//! are first rounded into such pairs, one to a `u32`.

use std::cell::RefCell;
use std::ops::Range;

use super::{View, bf16, fixed};

pub(super) const LANES: usize = 16;

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Pairs(pub(super) [u32; LANES]);

/// How numbers are rounded to 16 bits.
pub(super) trait Rounding: Copy {
    fn suited_to(view: View<'_>, depth: usize) -> Self;

    fn pair(self, first: f32, second: f32) -> u32;

    /// What a rounded 1 stands for.
    fn unit(self) -> f32;
}

/// A right-hand factor. One exists only where the processor has the instructions.
pub(super) struct Packed {
    /// All the steps of the first block of columns, then those of the next.
    steps: Vec<Pairs>,
    depth: usize,
    unit: f32,
    multiply: unsafe fn(&Self, View<'_>, &mut Vec<u32>, &mut [f32], usize),
}

/// A product under way. The pair of a row of the left factor at a step is at
/// `row * row_step + step * depth_step`.
pub(super) struct Product<'a> {
    pub(super) left: &'a [u32],
    pub(super) row_step: usize,
    pub(super) depth_step: usize,
    pub(super) right: &'a [Pairs],
    pub(super) depth: usize,
    pub(super) unit: f32,
    pub(super) sums: &'a mut [f32],
    pub(super) stride: usize,
}

thread_local! {
    static LEFT: RefCell<Vec<u32>> = RefCell::default();
}

impl View<'_> {
    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.stride..][..self.columns]
    }

    /// Pairs each number of a stored row with the one below it.
    #[inline(always)]
    fn pair_down(&self, rounding: impl Rounding, step: usize, first: usize, pairs: &mut [u32]) {
        let upper = &self.row(2 * step)[first..][..pairs.len()];
        if 2 * step + 1 == self.rows {
            let pairs = pairs.iter_mut().zip(upper);
            return pairs.for_each(|(out, &upper)| *out = rounding.pair(upper, 0.0));
        }
        let lower = &self.row(2 * step + 1)[first..][..pairs.len()];
        for ((out, &upper), &lower) in pairs.iter_mut().zip(upper).zip(lower) {
            *out = rounding.pair(upper, lower);
        }
    }

    /// Pairs each even number of a stored row with the next.
    #[inline(always)]
    fn pair_across(&self, rounding: impl Rounding, row: usize, pairs: &mut [u32]) {
        let (twos, odd) = self.row(row).as_chunks();
        for (out, &[first, second]) in pairs.iter_mut().zip(twos) {
            *out = rounding.pair(first, second);
        }
        odd.iter().for_each(|&last| pairs[twos.len()] = rounding.pair(last, 0.0));
    }
}

impl Packed {
    /// `None` without the instructions, or if the columns do not fill whole blocks.
    pub(super) fn new(view: View<'_>) -> Option<Self> {
        if !view.shape().1.is_multiple_of(LANES) {
            return None;
        }
        // SAFETY: each call follows the detection of its feature.
        unsafe {
            if is_x86_feature_detected!("avx512bf16") {
                return Some(bf16::pack(view));
            }
            is_x86_feature_detected!("avx2").then(|| fixed::pack(view))
        }
    }

    /// `multiply` must need no instruction that the caller does not need itself.
    #[inline(always)]
    pub(super) fn round<R: Rounding>(
        view: View<'_>,
        multiply: unsafe fn(&Self, View<'_>, &mut Vec<u32>, &mut [f32], usize),
    ) -> Self {
        let (depth, blocks) = (view.shape().0.div_ceil(2), view.shape().1 / LANES);
        let rounding = R::suited_to(view, 2 * depth);
        let mut steps = vec![Pairs::default(); blocks * depth];
        if view.is_transposed {
            let mut pairs = vec![0; depth];
            for column in 0..view.rows {
                view.pair_across(rounding, column, &mut pairs);
                for (step, &pair) in steps[column / LANES * depth..].iter_mut().zip(&pairs) {
                    step.0[column % LANES] = pair;
                }
            }
        } else {
            for step in 0..depth {
                for block in 0..blocks {
                    let mut pairs = Pairs::default();
                    view.pair_down(rounding, step, block * LANES, &mut pairs.0);
                    steps[block * depth + step] = pairs;
                }
            }
        }
        Self { steps, depth, unit: rounding.unit(), multiply }
    }

    pub(super) fn add_product(&self, left: View<'_>, sums: &mut [f32], stride: usize) {
        // SAFETY: `self` was packed with the instructions that `multiply` needs.
        LEFT.with_borrow_mut(|pairs| unsafe { (self.multiply)(self, left, pairs, sums, stride) });
    }

    /// Rounds the left factor into `pairs`.
    #[inline(always)]
    pub(super) fn start_product<'a, R: Rounding>(
        &'a self,
        view: View<'_>,
        pairs: &'a mut Vec<u32>,
        sums: &'a mut [f32],
        stride: usize,
    ) -> Product<'a> {
        let (rows, depth) = (view.shape().0, self.depth);
        let rounding = R::suited_to(view, 2 * depth);
        // An odd number of cache lines between the steps keeps them out of each other's cache sets.
        let padded_rows = (rows.div_ceil(LANES) | 1) * LANES;
        pairs.resize(pairs.len().max(padded_rows * depth), 0);
        let (row_step, depth_step) = if view.is_transposed { (1, padded_rows) } else { (depth, 1) };
        if view.is_transposed {
            for step in 0..depth {
                view.pair_down(rounding, step, 0, &mut pairs[step * padded_rows..][..rows]);
            }
        } else {
            for row in 0..rows {
                view.pair_across(rounding, row, &mut pairs[row * depth..][..depth]);
            }
        }
        let unit = self.unit * rounding.unit();
        Product { left: pairs, row_step, depth_step, right: &self.steps, depth, unit, sums, stride }
    }
}

impl Product<'_> {
    pub(super) fn blocks(&self) -> usize {
        self.right.len() / self.depth
    }

    /// Calls `tile` downwards while `height` rows fit in `rows`, and returns the first row left.
    /// The left factor, the right one and the sums that it gets end with the last element of a tile.
    #[inline(always)]
    pub(super) fn tiles(
        &mut self,
        rows: Range<usize>,
        height: usize,
        blocks: Range<usize>,
        mut tile: impl FnMut(&[u32], &[Pairs], &mut [f32]),
    ) -> usize {
        let &mut Self { row_step, depth_step, depth, stride, .. } = self;
        let right = &self.right[blocks.start * depth..blocks.end * depth];
        let mut row = rows.start;
        while row + height <= rows.end {
            let left = &self.left[row * row_step..];
            let sums = &mut self.sums[row * stride + blocks.start * LANES..];
            tile(
                &left[..=(height - 1) * row_step + (depth - 1) * depth_step],
                right,
                &mut sums[..(height - 1) * stride + blocks.len() * LANES],
            );
            row += height;
        }
        row
    }
}

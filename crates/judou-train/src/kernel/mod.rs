//! Float matrix products for the fused operations. This is the trainer's only module with `unsafe`.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod bf16;
#[cfg(target_arch = "x86_64")]
mod fixed;
#[cfg(target_arch = "x86_64")]
mod pairs;

use serde::Deserialize;

/// What the factors of a product are rounded to. Sums have 32 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Precision {
    /// 16 bits, and twice as fast: bf16 with AVX-512 BF16, fixed point with AVX2. Elsewhere, f32.
    #[default]
    Half,
    F32,
}

/// A matrix whose rows start `stride` apart, or the transpose of one.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    values: &'a [f32],
    /// As stored.
    rows: usize,
    columns: usize,
    stride: usize,
    is_transposed: bool,
}

impl<'a> View<'a> {
    pub(crate) fn new(values: &'a [f32], columns: usize) -> Self {
        Self {
            values,
            rows: values.len() / columns,
            columns,
            stride: columns,
            is_transposed: false,
        }
    }

    /// Some of the stored rows.
    pub(crate) fn rows(self, first: usize, rows: usize) -> Self {
        assert!(first + rows <= self.rows && rows > 0);
        Self { values: &self.values[first * self.stride..], rows, ..self }
    }

    /// Some of the stored columns.
    pub(crate) fn columns(self, first: usize, columns: usize) -> Self {
        assert!(first + columns <= self.columns && columns > 0);
        Self { values: &self.values[first..], columns, ..self }
    }

    pub(crate) fn transposed(self) -> Self {
        Self { is_transposed: !self.is_transposed, ..self }
    }

    fn shape(self) -> (usize, usize) {
        if self.is_transposed { (self.columns, self.rows) } else { (self.rows, self.columns) }
    }

    /// The distances to the next column and to the next row.
    fn steps(self) -> (isize, isize) {
        if self.is_transposed { (self.stride as isize, 1) } else { (1, self.stride as isize) }
    }
}

/// The right-hand factor of one or many products.
pub(crate) struct Factor<'a> {
    view: View<'a>,
    #[cfg(target_arch = "x86_64")]
    packed: Option<pairs::Packed>,
}

impl<'a> Factor<'a> {
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub(crate) fn new(precision: Precision, view: View<'a>) -> Self {
        Self {
            view,
            #[cfg(target_arch = "x86_64")]
            packed: (precision == Precision::Half).then(|| pairs::Packed::new(view)).flatten(),
        }
    }

    /// Adds `left` times this to `sums`, whose rows start `stride` apart.
    pub(crate) fn add_product(&self, left: View<'_>, sums: &mut [f32], stride: usize) {
        let ((rows, depth), (right_depth, columns)) = (left.shape(), self.view.shape());
        assert!(
            depth == right_depth
                && columns <= stride
                && (rows - 1) * stride + columns <= sums.len()
        );
        #[cfg(target_arch = "x86_64")]
        if let Some(packed) = &self.packed {
            return packed.add_product(left, sums, stride);
        }
        let (left_steps, right_steps) = (left.steps(), self.view.steps());
        // SAFETY: a view never reaches past its slice, and the assertion covers `sums`.
        #[rustfmt::skip]
        unsafe {
            gemm::gemm(
                rows, columns, depth,
                sums.as_mut_ptr(), 1, stride as isize, true,
                left.values.as_ptr(), left_steps.0, left_steps.1,
                self.view.values.as_ptr(), right_steps.0, right_steps.1,
                1.0, 1.0, false, false, false, gemm::Parallelism::None,
            );
        };
    }
}

/// Adds the gradient of a layer's weights to `sums`: `inputs` transposed, times `gradients`.
pub(crate) fn add_weight_gradient(
    precision: Precision,
    inputs: View<'_>,
    gradients: View<'_>,
    sums: &mut [f32],
) {
    /// Rows at a time, so that both packed factors stay in cache.
    const DEPTH: usize = 256;
    for first in (0..inputs.rows).step_by(DEPTH) {
        let rows = DEPTH.min(inputs.rows - first);
        Factor::new(precision, gradients.rows(first, rows)).add_product(
            inputs.rows(first, rows).transposed(),
            sums,
            gradients.columns,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_equal_the_scalar_ones() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let (rows, depth) = (random.usize(1..30), random.usize(1..40));
            let columns =
                if random.bool() { 16 * random.usize(1..10) } else { random.usize(1..30) };
            let [left, right] = [rows, columns].map(|size| {
                (0..size * depth).map(|_| f32::from(random.i8(-9..9))).collect::<Vec<_>>()
            });
            let mut view = |values, rows, columns| {
                if random.bool() {
                    View::new(values, columns)
                } else {
                    View::new(values, rows).transposed()
                }
            };
            let (left, right) = (view(&left, rows, depth), view(&right, depth, columns));
            let at = |view: View<'_>, row: usize, column: usize| {
                view.values[row * view.steps().1 as usize + column * view.steps().0 as usize]
            };
            let product = |index: usize| {
                (0..depth)
                    .map(|k| at(left, index / columns, k) * at(right, k, index % columns))
                    .sum::<f32>()
            };
            let expected: Vec<f32> =
                (0..rows * columns).map(|index| 1.0 + product(index)).collect();
            for precision in [Precision::F32, Precision::Half] {
                let mut sums = vec![1.0; rows * columns];
                Factor::new(precision, right).add_product(left, &mut sums, columns);
                let is_close = |(sum, expected): (&f32, &f32)| (sum - expected).abs() < 0.1;
                assert!(sums.iter().zip(&expected).all(is_close), "{precision:?}");
            }
        }
    }
}

//! The step of the Muon optimiser: a gradient with all its singular values brought near one, so
//! that a matrix learns in its rare directions as fast as in its common ones.

use super::parameter::squared_norm;
use crate::kernel::{Factor, Precision, View};

/// Five Newton-Schulz steps with the coefficients of Jordan and others (2024).
pub(super) fn orthogonalise(matrix: &mut [f32], columns: usize, precision: Precision) {
    const COEFFICIENTS: [f32; 3] = [3.4445, -4.775, 2.0315];
    let [linear, cubic, quintic] = COEFFICIENTS;
    let scaled = |values: &[f32], factor: f32| {
        values.iter().map(|value| value * factor).collect::<Vec<f32>>()
    };
    let rows = matrix.len() / columns;
    let (is_wide, side) = (rows <= columns, rows.min(columns));
    let mut current = scaled(matrix, (squared_norm(matrix).sqrt() + 1e-12).recip());
    for _ in 0..5 {
        let view = View::new(&current, columns);
        let wide = if is_wide { view } else { view.transposed() };
        let mut gram = vec![0.0; side * side];
        Factor::new(precision, wide.transposed()).add_product(wide, &mut gram, side);
        let mut polynomial = scaled(&gram, cubic);
        Factor::new(precision, View::new(&gram, side)).add_product(
            View::new(&scaled(&gram, quintic), side),
            &mut polynomial,
            side,
        );
        let (polynomial, mut next) = (View::new(&polynomial, side), scaled(&current, linear));
        let (left, right) = if is_wide { (polynomial, view) } else { (view, polynomial) };
        Factor::new(precision, right).add_product(left, &mut next, columns);
        current = next;
    }
    matrix.copy_from_slice(&current);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn singular_values_come_near_one() {
        for columns in [2, 3] {
            let mut matrix = vec![0.0; 6];
            (matrix[0], matrix[columns + 1]) = (50.0, -0.5);
            orthogonalise(&mut matrix, columns, Precision::F32);
            assert!(
                (0.65..1.25).contains(&matrix[0]) && (0.65..1.25).contains(&-matrix[columns + 1]),
                "{matrix:?}"
            );
        }
    }
}

//! Takes cells out of the last recurrent layer of a trained network.

use super::layers::DIRECTIONS;
use super::parameter::squared_norm;
use crate::recipe::Shape;

/// Keeps the `shape.last_cells` cells of each direction that the layer above heeds most.
/// `dense` holds the stored parameters in their order. Other shapes are left for the caller to refuse.
pub(super) fn narrow_last_layer(dense: &mut [Vec<f32>], shape: &Shape, classes: usize) {
    let Some(wanted) = shape.last_cells else { return };
    let Some([input_weights, state_weights, biases, above, above_biases, ..]) =
        dense.get_mut(3 * (shape.layers - 1)..)
    else {
        return;
    };
    let (gates, outputs) =
        (shape.cell.gates(), if shape.hidden > 0 { shape.hidden } else { classes });
    let cells = biases.len() / (DIRECTIONS * gates);
    let is_top = above_biases.len() == outputs && above.len() == 2 * DIRECTIONS * cells * outputs;
    if !is_top || cells <= wanted {
        return;
    }

    // The layer above has a row for each cell of each direction, on each side of a gap.
    let mut heed = vec![0.0; DIRECTIONS * cells];
    for (number, row) in above.chunks_exact(outputs).enumerate() {
        heed[number % (DIRECTIONS * cells)] += squared_norm(row);
    }
    let is_kept: Vec<bool> =
        heed.chunks_exact(cells).flat_map(|heed| greatest(heed, wanted)).collect();

    keep_rows(above, outputs, &is_kept);
    keep_rows(state_weights, gates * cells, &is_kept);
    for both in [input_weights, state_weights, biases] {
        let directions =
            both.chunks_exact(both.len() / DIRECTIONS).zip(is_kept.chunks_exact(cells));
        let kept =
            directions.flat_map(|(values, is_kept)| values.iter().zip(is_kept.iter().cycle()));
        *both = kept.filter(|(_, is_kept)| **is_kept).map(|(&value, _)| value).collect();
    }
}

/// Whether each of `values` is among the `count` greatest.
fn greatest(values: &[f32], count: usize) -> Vec<bool> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&left, &right| values[right].total_cmp(&values[left]));
    (0..values.len()).map(|index| order[..count].contains(&index)).collect()
}

/// `is_kept` repeats as needed.
fn keep_rows(matrix: &mut Vec<f32>, columns: usize, is_kept: &[bool]) {
    let rows = matrix.chunks_exact(columns).zip(is_kept.iter().cycle());
    *matrix = rows.filter(|(_, is_kept)| **is_kept).flat_map(|(row, _)| row).copied().collect();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cells_that_are_heeded_most_keep_their_weights() {
        let shape = "family = 'recurrent'\nhidden = 0\ncell = 'gru'\nlayers = 1\nlast_cells = 1";
        let counting = |count: u8| (0..count).map(f32::from).collect::<Vec<f32>>();
        // Of two cells in each direction, the forward one's second and the backward one's first.
        let above = vec![0.0, 1.0, -2.0, 0.1, 0.5, 3.0, 0.0, 1.0];
        let mut dense = [counting(12), counting(24), counting(12), above, vec![0.0]];
        narrow_last_layer(&mut dense, &toml::from_str(shape).unwrap(), 1);
        let columns = vec![1.0, 3.0, 5.0, 6.0, 8.0, 10.0];
        let state = vec![7.0, 9.0, 11.0, 12.0, 14.0, 16.0];
        assert_eq!(dense, [columns.clone(), state, columns, vec![1.0, -2.0, 3.0, 0.0], vec![0.0]]);
    }
}

//! Trainable numbers with their optimisers, which can update single rows of a table.

use rayon::prelude::*;

use super::orthogonal::orthogonalise;
use crate::kernel::Precision;

/// The optimiser's settings at one step.
#[derive(Clone, Copy)]
pub(crate) struct Update {
    /// Counted from 1.
    pub(crate) step: usize,
    /// With it the optimiser is AdamW, and without it RMSProp.
    pub(crate) has_momentum: bool,
    pub(crate) learning_rate: f32,
    pub(crate) weight_decay: f32,
    /// What gradients are multiplied by, to take their mean and to clip them.
    pub(crate) gradient_scale: f32,
}

#[derive(Clone)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) values: Vec<f32>,
    /// Running means of the gradient and of its square.
    pub(crate) moments: [Vec<f32>; 2],
    /// If the values are the weights of inner layers: the rows and columns of each matrix.
    pub(crate) matrix: Option<[usize; 2]>,
}

impl Parameter {
    pub(crate) fn new(name: impl Into<String>, values: Vec<f32>) -> Self {
        Self {
            name: name.into(),
            moments: [vec![0.0; values.len()], vec![0.0; values.len()]],
            values,
            matrix: None,
        }
    }

    /// Takes a step for each stretch of values, given by its start and its gradient.
    pub(crate) fn update<'a>(
        &mut self,
        update: Update,
        stretches: impl IntoIterator<Item = (usize, &'a [f32])>,
    ) {
        const EPSILON: f32 = 1e-9;
        let decays: [f32; 2] = if update.has_momentum { [0.9, 0.995] } else { [0.0, 0.9] };
        let [first_share, second_share] = decays.map(|decay| 1.0 - decay.powf(update.step as f32));
        let step_size = update.learning_rate * second_share.sqrt() / first_share;
        let kept = 1.0 - update.learning_rate * update.weight_decay;
        let [means, squares] = &mut self.moments;
        for (start, gradients) in stretches {
            let numbers =
                self.values[start..].iter_mut().zip(&mut means[start..]).zip(&mut squares[start..]);
            for (((value, mean), square), gradient) in numbers.zip(gradients) {
                // The tiny offset keeps the moments of a dead unit from becoming subnormal and slow.
                let gradient = gradient * update.gradient_scale + 1e-16;
                *mean = decays[0] * *mean + (1.0 - decays[0]) * gradient;
                *square = decays[1] * *square + (1.0 - decays[1]) * gradient * gradient;
                *value = *value * kept - step_size * *mean / (square.sqrt() + EPSILON);
            }
        }
    }

    /// Takes a Muon step, scaled to about the size of AdamW's so that both take the same rates.
    pub(crate) fn update_matrices(
        &mut self,
        update: Update,
        [rows, columns]: [usize; 2],
        gradients: &[f32],
        precision: Precision,
    ) {
        const MOMENTUM: f32 = 0.95;
        let look_ahead = |(mean, gradient): (&mut f32, &f32)| {
            let gradient = gradient * update.gradient_scale + 1e-16;
            *mean = MOMENTUM * *mean + gradient;
            gradient + MOMENTUM * *mean
        };
        let mut steps: Vec<f32> =
            self.moments[0].iter_mut().zip(gradients).map(look_ahead).collect();
        steps
            .par_chunks_mut(rows * columns)
            .for_each(|matrix| orthogonalise(matrix, columns, precision));
        let step_size = update.learning_rate * 0.2 * (rows.max(columns) as f32).sqrt();
        let kept = 1.0 - update.learning_rate * update.weight_decay;
        self.values
            .iter_mut()
            .zip(steps)
            .for_each(|(value, step)| *value = *value * kept - step_size * step);
    }
}

/// `count` numbers from `-bound` to `bound`.
pub(crate) fn uniform(random: &mut fastrand::Rng, count: usize, bound: f32) -> Vec<f32> {
    (0..count).map(|_| (2.0 * random.f32() - 1.0) * bound).collect()
}

/// Adds `values` to the first of `sums`.
#[inline(always)]
pub(crate) fn add_to(sums: &mut [f32], values: &[f32]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value;
    }
}

/// Adds `factor` times `values` to `sums`.
#[inline(always)]
pub(crate) fn add_scaled(sums: &mut [f32], factor: f32, values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

pub(crate) fn squared_norm(values: &[f32]) -> f32 {
    dot(values, values)
}

/// Sums in 16 lanes, since the compiler may not reorder a plain sum of floats.
#[inline(always)]
pub(crate) fn dot(left: &[f32], right: &[f32]) -> f32 {
    let ((left, left_rest), (right, right_rest)) =
        (left.as_chunks::<16>(), right.as_chunks::<16>());
    let mut lanes = [0.0; 16];
    for (left, right) in left.iter().zip(right) {
        lanes.iter_mut().zip(left).zip(right).for_each(|((sum, left), right)| *sum += left * right);
    }
    let rest: f32 = left_rest.iter().zip(right_rest).map(|(left, right)| left * right).sum();
    let fours: [f32; 4] = std::array::from_fn(|lane| {
        (lanes[lane] + lanes[lane + 8]) + (lanes[lane + 4] + lanes[lane + 12])
    });
    (fours[0] + fours[2]) + (fours[1] + fours[3]) + rest
}

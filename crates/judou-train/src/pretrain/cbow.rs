//! CBOW with negative sampling: the mean vector of a character's neighbours predicts it.

use judou::Kernel;
use judou::internals::{EDGE, Symbol, sigmoid};

use super::{neighbours, shuffled_lines};
use crate::data::Stream;
use crate::network::parameter::{add_scaled, dot, uniform};

const NEGATIVES: usize = 5;
const LEARNING_RATE: f32 = 0.05;

/// A vector of `width` numbers for each of `rows` symbols.
pub(crate) fn train(
    streams: &[Stream],
    rows: usize,
    width: usize,
    epochs: usize,
    seed: u64,
) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    let noise = noise(streams, rows);
    let (mut vectors, mut targets) =
        (uniform(&mut random, rows * width, 0.5 / width as f32), vec![0.0; rows * width]);
    let (mut mean, mut change) = (vec![0.0; width], vec![0.0; width]);
    let (count, lines) = shuffled_lines(streams, epochs, seed);
    for (done, (stream, line)) in lines.enumerate() {
        let rate = LEARNING_RATE * (1.0 - done as f32 / count as f32);
        let start = |unit: usize| usize::from(stream.symbols[unit]) * width;
        Kernel::best().vectorize(
            #[inline(always)]
            || {
                for unit in line.clone() {
                    let share = (neighbours(&line, unit).count() as f32).recip();
                    mean.fill(0.0);
                    change.fill(0.0);
                    for other in neighbours(&line, unit) {
                        add_scaled(&mut mean, share, &vectors[start(other)..]);
                    }
                    // All the products come before any update, so that none waits for another.
                    let mut drawn = [start(unit); 1 + NEGATIVES];
                    drawn[1..]
                        .fill_with(|| usize::from(noise[random.usize(..noise.len())]) * width);
                    let mut errors = [0.0; 1 + NEGATIVES];
                    for (error, &target) in errors.iter_mut().zip(&drawn) {
                        *error = dot(&mean, &targets[target..][..width]);
                    }
                    for (error, &target) in errors.iter_mut().zip(&drawn) {
                        *error = rate * (f32::from(target == start(unit)) - sigmoid(*error));
                    }
                    for (&error, &target) in errors.iter().zip(&drawn) {
                        let target = &mut targets[target..][..width];
                        for ((change, target), mean) in change.iter_mut().zip(target).zip(&mean) {
                            *change += error * *target;
                            *target += error * mean;
                        }
                    }
                    for other in neighbours(&line, unit) {
                        add_scaled(&mut vectors[start(other)..], 1.0, &change);
                    }
                }
            },
        );
    }
    vectors
}

/// Symbols to draw from, each as often as its count to the power of three quarters.
fn noise(streams: &[Stream], rows: usize) -> Vec<Symbol> {
    const SIZE: f64 = 100_000.0;
    let mut counts = vec![0.0_f64; rows];
    streams
        .iter()
        .flat_map(|stream| &stream.symbols)
        .for_each(|&symbol| counts[usize::from(symbol)] += 1.0);
    counts[usize::from(EDGE)] = 0.0;
    let total: f64 = counts.iter().map(|count| count.powf(0.75)).sum();
    let copies = |(symbol, count): (usize, &f64)| {
        std::iter::repeat_n(symbol as Symbol, (SIZE * count.powf(0.75) / total).ceil() as usize)
    };
    counts.iter().enumerate().flat_map(copies).collect()
}

//! KWSE, spacing-enhanced character vectors: the mean vector of a character's neighbours, mixed with
//! that of their BMES tags, predicts the character's own tag.

use judou::Family;
use judou::internals::{EDGE, Feature};

use super::{neighbours, shuffled_lines};
use crate::data::Stream;
use crate::data::batch::Layout;
use crate::network::loss::softmax_loss;
use crate::network::parameter::{Parameter, Update, add_scaled, dot, uniform};
use crate::network::table::Table;

/// The characters' share of the mix. The rest is the tags'.
const ALPHA: f32 = 0.6;
const BATCH: usize = 128;
const LEARNING_RATE: f32 = 0.001;
const TAGS: usize = 4;

/// A vector of `width` numbers for each of `rows` symbols.
pub(crate) fn train(
    streams: &[Stream],
    rows: usize,
    width: usize,
    epochs: usize,
    seed: u64,
) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut table = |rows: usize| {
        Table::new(Layout { feature: Feature::Character, rows, width }, Family::Window, &mut random)
    };
    let (mut characters, mut tags) = (table(rows), table(TAGS));
    // Each tag's weights, then its bias.
    let mut output = Parameter::new(
        "output",
        uniform(&mut random, TAGS * (width + 1), (width as f32).sqrt().recip()),
    );
    let (mut mix, mut of_output) = (vec![1.0; width + 1], vec![0.0; output.values.len()]);
    // The gradient of each example's mix, and each neighbour with its tag and its example.
    let (mut of_mixes, mut uses) = (Vec::<f32>::new(), Vec::<(u32, u32, usize)>::new());
    let mut step = 0;
    for (stream, line) in shuffled_lines(streams, epochs, seed).1 {
        for unit in line.clone() {
            let context = neighbours(&line, unit).filter_map(|other| {
                Some((usize::from(stream.symbols[other]), tag(stream, other)?))
            });
            let (Some(wanted), count @ 1..) = (tag(stream, unit), context.clone().count()) else {
                continue;
            };
            let (example, share) = (of_mixes.len(), (count as f32).recip());
            mix[..width].fill(0.0);
            for (symbol, tag) in context {
                add_scaled(
                    &mut mix[..width],
                    ALPHA * share,
                    &characters.parameter.values[symbol * width..],
                );
                add_scaled(
                    &mut mix[..width],
                    (1.0 - ALPHA) * share,
                    &tags.parameter.values[tag * width..],
                );
                uses.push((symbol as u32, tag as u32, example));
            }
            let mut scores: [f32; TAGS] =
                std::array::from_fn(|tag| dot(&mix, &output.values[tag * (width + 1)..][..=width]));
            softmax_loss(&mut scores, |tag| tag == wanted);
            of_mixes.resize(example + width, 0.0);
            for (tag, gradient) in scores.into_iter().enumerate() {
                add_scaled(&mut of_output[tag * (width + 1)..], gradient, &mix);
                add_scaled(
                    &mut of_mixes[example..],
                    gradient * share,
                    &output.values[tag * (width + 1)..],
                );
            }
            if of_mixes.len() == BATCH * width {
                step += 1;
                let update = |share: f32| Update {
                    step,
                    has_momentum: true,
                    learning_rate: LEARNING_RATE,
                    weight_decay: 0.0,
                    gradient_scale: share / BATCH as f32,
                };
                characters.update(
                    update(ALPHA),
                    uses.iter().map(|&(symbol, _, example)| (symbol, &of_mixes[example..])),
                );
                tags.update(
                    update(1.0 - ALPHA),
                    uses.drain(..).map(|(_, tag, example)| (tag, &of_mixes[example..])),
                );
                output.update(update(1.0), [(0, &of_output[..])]);
                of_output.fill(0.0);
                of_mixes.clear();
            }
        }
    }
    characters.parameter.values
}

/// A unit's place in its word, from whether one starts and ends with it, if both are known.
fn tag(stream: &Stream, unit: usize) -> Option<usize> {
    let (before, after) = (stream.is_boundary(unit)?, stream.is_boundary(unit + 1)?);
    (stream.symbols[unit] != EDGE).then_some(2 * usize::from(before) + usize::from(after))
}

//! What a network may know before it trains: character vectors, or a language model.

pub(crate) mod cbow;
pub(crate) mod kwse;
mod language_model;

use std::ops::Range;
use std::path::Path;

use judou::internals::{UNKNOWN, lines};

use crate::corpus::{Corpus, Reading};
use crate::data::{Dataset, Stream};
use crate::network::Network;
use crate::network::parameter::squared_norm;
use crate::recipe::{Pretraining, Recipe};
use crate::{Error, Result, Vectors, files};

/// Gives a new network the start that its recipe asks for.
pub(crate) fn start(
    recipe: &Recipe,
    dataset: &Dataset,
    folder: &Path,
    network: &mut Network,
) -> Result<()> {
    let (width, rows) = (recipe.width(), dataset.alphabet.size());
    let learnt = match &recipe.pretraining {
        None => return Ok(()),
        Some(Pretraining::LanguageModel { epochs }) => {
            language_model::pretrain(recipe, dataset, *epochs, network);
            return Ok(());
        }
        Some(Pretraining::Cbow { epochs, files }) => {
            let mut streams = Vec::new();
            for pattern in files {
                for path in files::matching(folder, pattern)? {
                    streams.push(Stream::new(
                        &Corpus::read(&path, Reading::new(recipe.job))?,
                        &dataset.alphabet,
                        1.0,
                    ));
                }
            }
            cbow::train(
                if files.is_empty() { &dataset.streams } else { &streams },
                rows,
                width,
                *epochs,
                recipe.seed,
            )
        }
        Some(Pretraining::Kwse { epochs }) => {
            kwse::train(&dataset.streams, rows, width, *epochs, recipe.seed)
        }
        Some(Pretraining::Vectors { file }) => {
            let (path, mut table) = (folder.join(file), network.characters().to_vec());
            let vectors = Vectors::read(&path)?;
            if vectors.width != width {
                return Err(Error::unusable(
                    path.display(),
                    format!(
                        "its vectors have {} numbers, and `embedding.character` {width}",
                        vectors.width
                    ),
                ));
            }
            // Of the words that fold alike, the first in the file is the commonest.
            for (word, vector) in vectors.words.iter().zip(vectors.values.chunks_exact(width)).rev()
            {
                let symbol = word
                    .parse()
                    .ok()
                    .map(dataset.alphabet.lookup())
                    .filter(|&symbol| symbol > UNKNOWN);
                symbol.into_iter().for_each(|symbol| {
                    table[usize::from(symbol) * width..][..width].copy_from_slice(vector)
                });
            }
            table
        }
    };
    // At the length of the random vectors that they replace, so that only their directions differ.
    let table = network.characters();
    let scale = (squared_norm(table) / squared_norm(&learnt).max(1e-12)).sqrt();
    table.iter_mut().zip(learnt).for_each(|(value, learnt)| *value = learnt * scale);
    Ok(())
}

/// The units on each side of a character that both kinds of vectors learn from.
const REACH: usize = 2;

/// The places of a unit's neighbours within its line.
fn neighbours(line: &Range<usize>, unit: usize) -> impl Iterator<Item = usize> + Clone + use<> {
    (unit.saturating_sub(REACH).max(line.start)..(unit + REACH + 1).min(line.end))
        .filter(move |&other| other != unit)
}

/// Every line of two units or more, `epochs` times over, each time in a new order.
fn shuffled_lines<'a>(
    streams: &'a [Stream],
    epochs: usize,
    seed: u64,
) -> (usize, impl Iterator<Item = (&'a Stream, Range<usize>)>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let of_stream = |stream: &'a Stream| lines(&stream.symbols).map(move |line| (stream, line));
    let mut lines: Vec<_> =
        streams.iter().flat_map(of_stream).filter(|(_, line)| line.len() > 1).collect();
    let count = epochs * lines.len();
    let epoch = move |_| {
        random.shuffle(&mut lines);
        lines.clone()
    };
    (count, (0..epochs).flat_map(epoch))
}

//! How far one text's character n-grams lie from another's.

use std::fmt;
use std::path::Path;

use judou::Encoding;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{Error, Result, files};

const LONGEST: usize = 3;
/// Added to the count of every n-gram that either text has.
const SMOOTHING: f64 = 0.5;

/// The KL divergence of a text from a reference, in nats.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Distance {
    /// Of single characters, of pairs and of triples.
    pub by_length: [f64; LONGEST],
    /// The mean of those.
    pub mean: f64,
}

/// Reads two texts. Whitespace does not count, and no n-gram crosses a line end.
pub fn between(reference: &Path, other: &Path, encoding: Encoding) -> Result<Distance> {
    let mut counts: [FxHashMap<u64, [u32; 2]>; LONGEST] = Default::default();
    for (side, path) in [reference, other].into_iter().enumerate() {
        files::open_text(path, encoding)?.for_each_line(|line| {
            let characters: Vec<char> =
                line.chars().filter(|character| !character.is_whitespace()).collect();
            for (counts, length) in counts.iter_mut().zip(1..) {
                for gram in characters.windows(length) {
                    let key =
                        gram.iter().fold(0, |key, &character| key << 21 | u64::from(character));
                    let count = &mut counts.entry(key).or_default()[side];
                    *count = count.saturating_add(1);
                }
            }
            Ok(())
        })?;
        if counts[LONGEST - 1].values().all(|counts| counts[side] == 0) {
            return Err(Error::unusable(path.display(), "it has no line of three characters"));
        }
    }
    let by_length = counts.map(|counts| {
        let smoothed =
            || counts.values().map(|counts| counts.map(|count| f64::from(count) + SMOOTHING));
        let totals = [0, 1].map(|side| smoothed().map(|counts| counts[side]).sum::<f64>());
        let shares =
            smoothed().map(|[reference, other]| (reference / totals[0], other / totals[1]));
        shares.map(|(reference, other)| other * (other / reference).ln()).sum()
    });
    Ok(Distance { by_length, mean: by_length.iter().sum::<f64>() / LONGEST as f64 })
}

impl fmt::Display for Distance {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [singles, pairs, triples] = self.by_length;
        let figures =
            [("characters", singles), ("pairs", pairs), ("triples", triples), ("mean", self.mean)];
        figures.iter().try_for_each(|(name, figure)| writeln!(formatter, "{name:<12}{figure:.3}"))
    }
}

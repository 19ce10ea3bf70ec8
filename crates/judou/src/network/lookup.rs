//! The fastest network: its first layer is nothing but table rows, added up.
//!
//! A unit's vector has one part for each of the four gaps nearest to it. The parts that meet at a
//! gap are its hidden layer.

use bytemuck::must_cast;

use super::dense::Weights;
use super::embedding::{Embedding, saturating_sum};
use super::features::{Evidence, Feature, bigram_row};
use super::{Scorer, Scores};
use crate::Result;
use crate::gaps::GapClass;
use crate::kernel::memory::prefetch;
use crate::kernel::{Kernel, LANES};
use crate::model::archive::{Archive, Tensor};
use crate::text::alphabet::{EDGE, Symbol};
use crate::text::units::MARGIN;

/// The numbers in one part of a vector, and so in the hidden layer.
pub const PART: usize = 16;
/// For each part in turn, which of a gap's four units gives it. A bigram's row is narrow, so it adds
/// only to the gap that it spans and to the one before.
pub const PART_SOURCES: [usize; 4] = [1, 2, 0, 3];
/// The tables of this family, with their widths.
pub const LOOKUP_TABLES: [(Feature, usize); 4] = [
    (Feature::Character, VECTOR),
    (Feature::WordsStarting, VECTOR),
    (Feature::WordsEnding, VECTOR),
    (Feature::Bigram, BIGRAM),
];

const CLASSES: usize = GapClass::Name as usize + 1;
const VECTOR: usize = PART_SOURCES.len() * PART;
const BIGRAM: usize = 2 * PART;

type Part = [i8; PART];
/// The units that are scored together, and the next.
type Block = [Symbol; LANES + 1];

pub(super) struct Lookup {
    tables: [Tensor<i8>; 4],
    /// For each class: its weights, its bias and its scale.
    classes: [(Part, f32, f32); CLASSES],
}

impl Lookup {
    pub(super) fn read(archive: &Archive, alphabet_size: usize) -> Result<Self> {
        let tables = Embedding::read(archive, alphabet_size)?.into_tables(LOOKUP_TABLES);
        let tables = tables.ok_or_else(|| archive.damaged("the tables do not fit the family"))?;
        let Weights { values, biases, scales } = Weights::read(archive, "output", PART)?;
        archive.require(biases.len() == CLASSES, "the classes do not fit the job")?;
        let class =
            |class: usize| (values.as_chunks().0[class], biases[class] as f32, scales[class]);
        Ok(Self { tables, classes: std::array::from_fn(class) })
    }

    /// The rows of the bigrams of a block.
    #[inline(always)]
    fn bigram_rows(&self, symbols: &Block) -> [u32; LANES] {
        let (bits, mut rows) = ((self.tables[3].len() / BIGRAM).ilog2(), [0; LANES]);
        for lane in 0..LANES {
            rows[lane] = bigram_row(symbols[lane], symbols[lane + 1], bits);
        }
        rows
    }

    #[inline(always)]
    fn prefetch_bigrams(&self, symbols: &Block) {
        let bigrams = self.tables[3].as_chunks::<BIGRAM>().0;
        self.bigram_rows(symbols).into_iter().for_each(|row| prefetch(bigrams, row as usize));
    }

    #[inline(always)]
    fn score_gaps(&self, kernel: Kernel, evidence: Evidence<'_>, scores: &mut Scores) {
        let rows = |table: usize| self.tables[table].as_chunks::<VECTOR>().0;
        let (characters, starting, ending) = (rows(0), &rows(1)[..256], &rows(2)[..256]);
        let bigrams = self.tables[3].as_chunks::<BIGRAM>().0;
        let (mut pending, mut hidden) = ([[0; PART]; 3], [[0; PART]; LANES]);
        // Each unit completes the gap before its left neighbour. The gaps beside an edge are cut anyway.
        let units = MARGIN - 1..evidence.symbols.len() - MARGIN + 1;
        let mut last = [EDGE; LANES + 1];
        for first in units.clone().step_by(LANES) {
            let symbols = &evidence.symbols[first..];
            if let Some(later) = symbols.get(2 * LANES..).and_then(<[_]>::first_chunk) {
                self.prefetch_bigrams(later);
            }
            let symbols: &Block = match symbols.first_chunk() {
                Some(whole) => whole,
                None => {
                    last[..symbols.len()].copy_from_slice(symbols);
                    &last
                }
            };
            let ([starts, ends], rows) =
                (evidence.words.from::<LANES>(first), self.bigram_rows(symbols));
            for lane in 0..LANES.min(units.end - first) {
                let (own, bigram) = (symbols[lane], bigrams[rows[lane] as usize]);
                let words = saturating_sum(
                    starting[usize::from(starts[lane])],
                    ending[usize::from(ends[lane])],
                );
                let vector = saturating_sum(characters[usize::from(own)], words);
                let [near, far]: [[i8; BIGRAM]; 2] = must_cast(vector);
                let [after, before, further, earlier]: [Part; 4] =
                    must_cast([saturating_sum(near, bigram), far]);
                hidden[lane] = saturating_sum(pending[2], earlier).map(|sum| sum.max(0));
                pending = [
                    further,
                    saturating_sum(pending[0], after),
                    saturating_sum(pending[1], before),
                ];
            }
            for (class, (weights, bias, scale)) in self.classes.iter().enumerate() {
                let sums = kernel.dot_rows(&hidden, weights);
                *scores.block_mut(class, first - 1) =
                    sums.map(|sum| (f32::from(sum) + bias) * scale);
            }
        }
    }
}

impl Scorer for Lookup {
    fn prefetch(&self, symbols: &[Symbol]) {
        let (characters, bigrams) =
            (self.tables[0].as_chunks::<VECTOR>().0, self.tables[3].as_chunks::<BIGRAM>().0);
        let bits = bigrams.len().ilog2();
        for &[own, next] in symbols.array_windows() {
            prefetch(characters, own.into());
            prefetch(bigrams, bigram_row(own, next, bits) as usize);
        }
    }

    fn score(&self, kernel: Kernel, evidence: Evidence<'_>, scores: &mut Scores) {
        kernel.vectorize_blocks(
            #[inline(always)]
            || self.score_gaps(kernel, evidence, scores),
        );
    }
}

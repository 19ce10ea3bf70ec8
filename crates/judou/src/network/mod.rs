//! The networks, which score each class of each gap.

pub(crate) mod cell;
mod dense;
pub(crate) mod embedding;
pub(crate) mod features;
pub(crate) mod lexicon;
pub(crate) mod lookup;
pub(crate) mod recurrent;
pub(crate) mod sequences;
mod window;
pub(crate) mod word_marks;

use std::cell::RefCell;

pub(crate) use self::dense::round_to_i8;
use self::embedding::Embedding;
use self::features::Evidence;
use self::lookup::Lookup;
use self::recurrent::{GROUP, Lanes, Layer};
use self::sequences::{Sequence, sequences};
use self::window::Window;
use crate::kernel::{Kernel, LANES};
use crate::model::archive::Archive;
use crate::scratch::{BLOCK, grown};
use crate::text::alphabet::Symbol;
use crate::text::units::{MARGIN, lines};
use crate::{Card, Family, Job, Result};

/// Anything that scores gaps: the int8 networks here, and the trainer's float ones.
pub trait Scorer: Send + Sync {
    /// Scores every gap that has a unit of the text beside it. Where a job has no use for the
    /// gaps beside an edge, their scores may be any finite numbers.
    fn score(&self, kernel: Kernel, evidence: Evidence<'_>, scores: &mut Scores);

    /// Starts to load what scoring these symbols, but for the last, will need.
    fn prefetch(&self, _symbols: &[Symbol]) {}
}

/// Log probabilities, up to a constant for each gap, stored class by class.
#[derive(Default)]
pub struct Scores {
    values: Vec<f32>,
    gaps: usize,
    classes: usize,
}

impl Scores {
    /// Makes room for new scores. What the room holds is left over from earlier texts.
    pub fn reshape(&mut self, classes: usize, gaps: usize) {
        (self.classes, self.gaps) = (classes, gaps);
        grown(&mut self.values, classes * (gaps + BLOCK));
    }

    pub(crate) fn classes(&self) -> usize {
        self.classes
    }

    /// One class's score for each gap, and then any finite numbers for a block.
    #[inline(always)]
    pub(crate) fn padded(&self, class: usize) -> &[f32] {
        &self.values[class * (self.gaps + BLOCK)..][..self.gaps + BLOCK]
    }

    /// One class's score for each gap.
    #[inline(always)]
    pub fn class(&self, class: usize) -> &[f32] {
        &self.padded(class)[..self.gaps]
    }

    /// One class's score for each gap.
    #[inline(always)]
    pub fn class_mut(&mut self, class: usize) -> &mut [f32] {
        &mut self.values[class * (self.gaps + BLOCK)..][..self.gaps]
    }

    /// One class's scores from a gap on. Each class has room for a block past its last gap.
    #[inline(always)]
    fn block_mut(&mut self, class: usize, first: usize) -> &mut [f32; LANES] {
        &mut self.values[class * (self.gaps + BLOCK) + first..][..LANES].as_chunks_mut().0[0]
    }
}

/// The int8 network in a model file.
pub(crate) fn read(
    archive: &Archive,
    card: &Card,
    alphabet_size: usize,
) -> Result<Box<dyn Scorer>> {
    if card.family != Family::Lookup {
        return Ok(Box::new(Network::read(archive, card, alphabet_size)?));
    }
    let scores_words = card.job == Job::Segment && card.tags.is_none();
    archive.require(scores_words, "the job does not fit the family")?;
    Ok(Box::new(Lookup::read(archive, alphabet_size)?))
}

/// A network of the `window` or the `recurrent` family.
struct Network {
    embedding: Embedding,
    /// None in the `window` family.
    layers: Vec<Layer>,
    /// Whether the scores beside an edge are used, as those of tags and of punctuation are.
    scores_edges: bool,
    window: Window,
}

#[derive(Default)]
struct Scratch {
    rows: Vec<u32>,
    vectors: Vec<i8>,
    lanes: [Lanes; 2],
    recurrent: recurrent::Scratch,
    window: window::Scratch,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Network {
    fn read(archive: &Archive, card: &Card, alphabet_size: usize) -> Result<Self> {
        let embedding = Embedding::read(archive, alphabet_size)?;
        let layers = Layer::read_all(archive, card.cell.unwrap_or_default(), embedding.width())?;
        archive.require(
            layers.is_empty() != card.family.is_recurrent(),
            "the layers do not fit the family",
        )?;
        let width = layers.last().map_or(embedding.width(), Layer::width);
        let window =
            Window::read(archive, card.family.reach(), width, card.job.classes(card.tags))?;
        let scores_edges = card.tags.is_some() || card.job == Job::Punctuate;
        Ok(Self { embedding, layers, scores_edges, window })
    }

    #[inline(always)]
    fn score_windows(
        &self,
        kernel: Kernel,
        evidence: Evidence<'_>,
        scratch: &mut Scratch,
        scores: &mut Scores,
    ) {
        for (gaps, units) in self.window.blocks(MARGIN..evidence.symbols.len() - MARGIN + 1) {
            let vectors = grown(&mut scratch.vectors, units.len() * self.embedding.width());
            self.embedding.embed(evidence, units, &mut scratch.rows, vectors);
            self.window.score(kernel, vectors, gaps, &mut scratch.window, scores);
        }
    }

    /// Beside an edge a window would see the next line, so here it is shown a margin instead.
    fn score_windows_by_line(
        &self,
        kernel: Kernel,
        evidence: Evidence<'_>,
        scratch: &mut Scratch,
        scores: &mut Scores,
    ) {
        let width = self.embedding.width();
        for line in lines(evidence.symbols) {
            for (gaps, units) in self.window.blocks(line.start..line.end + 1) {
                let vectors = grown(&mut scratch.vectors, units.len() * width);
                self.embedding.embed(evidence, units.clone(), &mut scratch.rows, vectors);
                for (vector, _) in vectors
                    .chunks_exact_mut(width)
                    .zip(units)
                    .filter(|(_, unit)| !(line.start..=line.end).contains(unit))
                {
                    self.embedding.embed(evidence, 1..2, &mut scratch.rows, vector);
                }
                self.window.score(kernel, vectors, gaps, &mut scratch.window, scores);
            }
        }
    }

    #[inline(always)]
    fn score_in_lockstep(
        &self,
        kernel: Kernel,
        evidence: Evidence<'_>,
        group: &[Sequence],
        scratch: &mut Scratch,
        scores: &mut Scores,
    ) {
        let [vectors, next] = &mut scratch.lanes;
        vectors.reshape(group, self.embedding.width());
        for (lane, sequence) in group.iter().enumerate() {
            self.embedding.embed(
                evidence,
                sequence.units.clone(),
                &mut scratch.rows,
                vectors.from(lane, 1),
            );
        }
        for layer in &self.layers {
            layer.scan(kernel, group, vectors, next, &mut scratch.recurrent);
            std::mem::swap(vectors, next);
        }
        for (lane, sequence) in group.iter().enumerate() {
            for (gaps, units) in self.window.blocks(sequence.gaps.clone()) {
                self.window.score(
                    kernel,
                    vectors.from(lane, units.start + 1 - sequence.units.start),
                    gaps,
                    &mut scratch.window,
                    scores,
                );
            }
        }
    }
}

impl Scorer for Network {
    fn score(&self, kernel: Kernel, evidence: Evidence<'_>, scores: &mut Scores) {
        SCRATCH.with_borrow_mut(|scratch| {
            if self.layers.is_empty() && self.scores_edges {
                return self.score_windows_by_line(kernel, evidence, scratch, scores);
            }
            if self.layers.is_empty() {
                return kernel.vectorize(
                    #[inline(always)]
                    || self.score_windows(kernel, evidence, scratch, scores),
                );
            }
            for group in sequences(evidence.symbols).chunks(GROUP) {
                kernel.vectorize(
                    #[inline(always)]
                    || self.score_in_lockstep(kernel, evidence, group, scratch, scores),
                );
            }
        });
    }
}

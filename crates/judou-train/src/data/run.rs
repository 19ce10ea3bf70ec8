//! One stretch of training text, changed at random into what users really bring.

use fastrand::Rng;
use judou::Job;
use judou::internals::{EDGE, GapClass, Symbol};

use super::Stream;
use super::sampler::Draw;
use crate::corpus::Label;
use crate::recipe::{Augment, Recipe};

/// Units on each side of a run, which lexicon words and n-grams may reach into.
pub(super) const CONTEXT: usize = 4;

/// The units of a run, with [`CONTEXT`] on each side and an edge at the end.
#[derive(Default)]
pub(super) struct Run {
    pub(super) symbols: Vec<Symbol>,
    pub(super) labels: Vec<Label>,
    /// What the writer put in each gap.
    pub(super) given: Vec<u8>,
}

impl Run {
    /// Reads `length` units and their context, and returns the run's source of randomness.
    pub(super) fn read(
        &mut self,
        recipe: &Recipe,
        streams: &[Stream],
        draw: Draw,
        length: usize,
    ) -> Rng {
        let mut random = Rng::with_seed(draw.seed);
        let (Stream { symbols, labels, .. }, augment) =
            (&streams[draw.stream as usize], &recipe.augment);
        let total = length + 2 * CONTEXT;
        self.symbols.clear();
        self.labels.clear();
        let mut follows_join = false;
        // The stream's first edge is skipped when it wraps around, since it ends with one.
        for unit in (draw.start as usize..symbols.len()).chain((1..symbols.len()).cycle()) {
            if self.symbols.len() >= total {
                break;
            }
            if std::mem::take(&mut follows_join) {
                self.push(symbols[unit], GapClass::Boundary.into());
            } else if symbols[unit] == EDGE && random.f32() < augment.join_lines {
                follows_join = true;
            } else if labels[unit] == GapClass::Boundary.into() && random.f32() < augment.cut_lines
            {
                self.push(EDGE, Label::UNKNOWN);
                self.push(symbols[unit], Label::UNKNOWN);
            } else {
                self.push(symbols[unit], labels[unit]);
            }
        }
        self.symbols.truncate(total);
        self.labels.truncate(total);
        self.push(EDGE, Label::UNKNOWN);

        self.given.clear();
        self.given.resize(self.symbols.len(), 0);
        for line in judou::internals::lines(&self.symbols)
            .filter(|_| random.f32() < augment.give)
            .collect::<Vec<_>>()
        {
            match recipe.job {
                Job::Punctuate => give_marks(
                    augment,
                    &self.labels[line.clone()],
                    &mut self.given[line.start..line.end],
                    &mut random,
                ),
                _ => give_spaces(
                    augment,
                    &self.labels[line.start + 1..line.end],
                    &mut self.given[line.start + 1..line.end],
                    &mut random,
                ),
            }
        }
        random
    }

    fn push(&mut self, symbol: Symbol, label: Label) {
        self.symbols.push(symbol);
        self.labels.push(label);
    }
}

/// Spaces a line as some writer might. Seeing many rates of error, the network learns to tell from
/// a line how far its spaces can be trusted.
fn give_spaces(augment: &Augment, labels: &[Label], given: &mut [u8], random: &mut Rng) {
    let mut between = |least: f32, most: f32| least * (most / least).powf(random.f32());
    let (slip, lost, stray) = (between(0.02, 0.3), between(0.05, 0.95), between(0.02, 1.0));
    let (lost, stray, slips_once) = match random.u8(..20) {
        _ if random.f32() < augment.flawless => (0.0, 0.0, false),
        // A typing slip.
        0..7 => (0.0, 0.0, true),
        // Speech recognition.
        7..14 => (slip, slip, false),
        // Chat.
        14..18 => (lost, 0.0, false),
        // OCR and letter-spaced print.
        _ => (0.0, stray, false),
    };
    for (given, label) in given.iter_mut().zip(labels) {
        let is_space = label.is_boundary(false).unwrap_or(false);
        *given = u8::from(is_space != (random.f32() < if is_space { lost } else { stray }));
    }
    if slips_once && !given.is_empty() {
        given[random.usize(..given.len())] ^= 1;
    }
}

/// Leaves a share of a line's marks in it, as in a text that someone began to punctuate.
fn give_marks(augment: &Augment, labels: &[Label], given: &mut [u8], random: &mut Rng) {
    let share = if random.f32() < augment.flawless { 1.0 } else { random.f32() };
    for (given, label) in given.iter_mut().zip(labels) {
        *given = if random.f32() < share { label.as_given() } else { 0 };
    }
}

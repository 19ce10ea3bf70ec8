//! Korean word spacing.

mod bare;
mod bound_noun;
mod review;
mod user_words;

use std::cell::Cell;
use std::ops::Range;

use self::bare::Bare;
use self::user_words::UserWords;
use crate::dictionary::Dictionary;
use crate::gaps::{certainty, settle};
use crate::model::Scored;
use crate::proofread::Correction;
use crate::text::kind::Kind;
use crate::text::pieces;
use crate::text::units::Units;
use crate::{Entry, Job, Model, Result};

/// Whether a space is put in or taken out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// One space is put in.
    Insert,
    /// The spaces in the range are taken out.
    Delete,
}

impl Edit {
    /// `insert` or `delete`, as JSON and Python have it.
    pub fn name(self) -> &'static str {
        if self == Self::Insert { "insert" } else { "delete" }
    }
}

/// One change to a text's spaces.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// What happens.
    pub edit: Edit,
    /// Where, in bytes of the original text. An insertion's range is empty.
    pub bytes: Range<usize>,
    /// Where, in characters (code points) of the original text.
    pub chars: Range<usize>,
    /// The probability that the change is right.
    pub confidence: f32,
}

impl Change {
    /// What takes the range's place.
    pub fn replacement(&self) -> &'static str {
        if self.edit == Edit::Insert { " " } else { "" }
    }

    /// `text` with changes made. They must be in order, and be those of this text.
    pub fn apply(text: &str, changes: &[Self]) -> String {
        let (mut spaced, mut copied) = (String::with_capacity(text.len() + changes.len()), 0);
        for change in changes {
            spaced.extend([&text[copied..change.bytes.start], change.replacement()]);
            copied = change.bytes.end;
        }
        spaced + &text[copied..]
    }
}

/// Mends the spacing of Korean text. It is cheap to clone, and threads may share one.
#[derive(Clone, Debug)]
pub struct Spacer {
    model: Model,
    dictionary: Dictionary,
    reset: bool,
}

/// Working memory for one piece of text, so its size is bounded.
#[derive(Default)]
struct Scratch {
    units: Units,
    bare: Bare,
    scored: Scored,
    user_words: UserWords,
}

thread_local! {
    /// Taken out while in use, so that a callback may space other text.
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

impl Spacer {
    /// A spacer that takes the given spaces as evidence. Fails if the model is for another job.
    pub fn new(model: Model) -> Result<Self> {
        let model = model.for_job(Job::Space)?;
        Self { model, dictionary: Dictionary::default(), reset: false }.user_words([])
    }

    /// Spaces these words as they are written, in place of any given before. Particles may follow.
    pub fn user_words(self, entries: impl IntoIterator<Item = Entry>) -> Result<Self> {
        Ok(Self { dictionary: self.model.dictionary(entries, user_words::pattern)?, ..self })
    }

    /// Ignores the given spaces, but for those between letters or digits that are not Hangul.
    pub fn reset(self, reset: bool) -> Self {
        Self { reset, ..self }
    }

    /// The text with its spaces mended. Indentation, tabs and line ends stay.
    pub fn space(&self, text: &str) -> String {
        Change::apply(text, &self.changes(text))
    }

    /// The changes that [`space`](Self::space) makes, in order.
    pub fn changes(&self, text: &str) -> Vec<Change> {
        let mut changes = Vec::new();
        self.for_each_change(text, false, |change| changes.push(change));
        changes
    }

    /// Passes each change to `visit`, with the same little memory for a text of any length.
    /// `goes_on` says that `text` was cut by [`first_piece`](Self::first_piece) from a longer line.
    pub fn for_each_change(&self, text: &str, goes_on: bool, mut visit: impl FnMut(Change)) {
        let mut scratch = SCRATCH.take().unwrap_or_default();
        let (mut byte, mut character) = (0, 0);
        while byte < text.len() {
            let piece = &text[byte..][..self.first_piece(&text[byte..])];
            self.decide(piece, &[], &mut scratch);
            let Bare { units, spaces, margins, fixed, .. } = &scratch.bare;
            for gap in units.inner().filter(|&gap| !fixed[gap]) {
                let (given, is_boundary) = (spaces[gap] as usize, margins[gap] > 0.0);
                let (edit, length) = match (given, is_boundary) {
                    (0, true) => (Edit::Insert, 0),
                    (1.., false) => (Edit::Delete, given),
                    (2.., true) if self.reset => (Edit::Delete, given - 1),
                    _ => continue,
                };
                let (end_byte, end) = (
                    byte + units.offsets[gap].byte as usize,
                    character + units.offsets[gap].character as usize,
                );
                visit(Change {
                    edit,
                    bytes: end_byte - length..end_byte,
                    chars: end - length..end,
                    confidence: certainty(margins[gap]),
                });
            }
            byte += piece.len();
            character += scratch.units.characters();
            // A long line is cut where a space belongs.
            let is_cut = if byte < text.len() {
                !text[byte..].starts_with(char::is_whitespace)
            } else {
                goes_on
            };
            if is_cut && !piece.ends_with(char::is_whitespace) {
                visit(Change {
                    edit: Edit::Insert,
                    bytes: byte..byte,
                    chars: character..character,
                    confidence: 1.0,
                });
            }
        }
        SCRATCH.set(Some(scratch));
    }

    /// As [`Segmenter::first_piece`](crate::Segmenter::first_piece).
    pub fn first_piece(&self, text: &str) -> usize {
        pieces::first_piece(text, |sample| self.boundaries(sample))
    }

    pub(crate) fn boundaries(&self, sample: &str) -> Vec<usize> {
        let mut scratch = Scratch::default();
        self.decide(sample, &[], &mut scratch);
        let Bare { units, margins, .. } = &scratch.bare;
        let starts =
            units.inner().filter(|&gap| margins[gap] > 0.0 && units.kinds[gap] != Kind::Space);
        starts.map(|gap| units.offsets[gap].byte as usize).collect()
    }

    fn decide(&self, piece: &str, corrections: &[Correction<'_>], scratch: &mut Scratch) {
        let Scratch { units, bare, scored, user_words } = scratch;
        units.read(piece, self.model.alphabet());
        bare.read(piece, units, !self.reset);
        bound_noun::pull_apart(piece, bare);
        let settled = Correction::boundaries(corrections, &bare.units);
        self.model.score(&bare.units.symbols, &bare.shown, &settled, scored);
        self.model.add_margins(scored, false, &bare.units.symbols, &mut bare.margins);
        if !self.dictionary.is_empty() {
            user_words.apply(&self.dictionary, piece, bare);
        }
        settle(&settled, &mut bare.margins);
    }
}

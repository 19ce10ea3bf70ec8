//! Finds the boundaries that East Asian text leaves out.
//!
//! ```
//! use judou::{Model, Segmenter};
//!
//! let segmenter = Segmenter::new(Model::load("zh")?)?;
//! let tokens = segmenter.segment("他从小学习钢琴");
//! let words: Vec<&str> = tokens.iter().map(|token| token.text).collect();
//! assert_eq!(words, ["他", "从小", "学习", "钢琴"]);
//! assert_eq!((tokens[1].chars.clone(), tokens[1].bytes.clone()), (1..3, 3..9));
//! # Ok::<(), judou::Error>(())
//! ```

#![cfg_attr(not(test), deny(clippy::expect_used, clippy::panic))]

mod book;
mod dictionary;
mod error;
mod gaps;
mod json;
mod kernel;
mod marks;
mod model;
mod network;
mod perfect_hash;
mod proofread;
mod punctuate;
mod scratch;
mod segment;
mod space;
mod tags;
mod text;
mod tool;
#[cfg(feature = "write")]
mod whole_file;

pub use crate::book::{Book, Layout};
pub use crate::dictionary::entry::Entry;
pub use crate::error::{Error, Result};
pub use crate::kernel::Kernel;
pub use crate::model::Model;
pub use crate::model::card::{Card, Credit, Family, Job};
pub use crate::network::cell::Cell;
pub use crate::proofread::{Corrections, Document, Verdict};
pub use crate::punctuate::{Addition, Punctuator, Quotes, insert};
pub use crate::segment::{Segmenter, Token};
pub use crate::space::{Change, Edit, Spacer};
pub use crate::tags::TagSet;
pub use crate::text::pieces::PIECE_BYTES;
pub use crate::text::reader::{Encoding, TextReader};
pub use crate::tool::Tool;

/// What the trainer, the front ends and the benchmarks share with the library. Not a stable interface.
#[doc(hidden)]
pub mod internals {
    pub use crate::gaps::GapClass;
    pub use crate::json::JsonObject;
    pub use crate::kernel::padded::Padded;
    pub use crate::kernel::{LIGHT, Matrix, Rows, Sums, burden};
    pub use crate::marks::{Gap, Group, MARKS, given_row, is_break};
    pub use crate::model::Parts;
    pub use crate::model::archive::{Archive, ArchiveWriter, FORMAT_VERSION};
    pub use crate::model::terms::{read as read_terms, write as write_terms};
    pub use crate::network::cell::{HARD_SLOPE, SLOTS, sigmoid, tanh};
    pub use crate::network::embedding::WIDTH_STEP;
    pub use crate::network::features::{Evidence, Feature, Reader};
    pub use crate::network::lexicon::Lexicon;
    pub use crate::network::lookup::{LOOKUP_TABLES, PART, PART_SOURCES};
    pub use crate::network::recurrent::STATE_SCALE;
    pub use crate::network::sequences::{Sequence, sequences};
    pub use crate::network::word_marks::{Usage, WORD_LENGTHS};
    pub use crate::network::{Scorer, Scores};
    pub use crate::segment::Inside;
    pub use crate::tags::{Chain, IMPOSSIBLE, MOST_TAGS};
    pub use crate::text::alphabet::{Alphabet, EDGE, Folding, Symbol, UNKNOWN};
    pub use crate::text::units::{MARGIN, Units, code_of, lines};
    #[cfg(feature = "write")]
    pub use crate::whole_file::write_whole;
}

/// The examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;

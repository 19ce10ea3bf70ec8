//! Trains, adapts, evaluates and exports judou's models.

pub mod adapt;
pub mod corpus;
mod data;
pub mod discover;
mod error;
pub mod eval;
mod files;
mod fused;
mod kernel;
mod network;
pub mod plot;
mod pretrain;
mod recipe;
mod run;
mod study;
mod tokens;
mod vectors;

pub use crate::error::{Error, Result};
pub use crate::files::{check_model_path, open_text, read_words, save};
pub use crate::network::stored::{load_model, model_of};
pub use crate::recipe::Recipe;
pub use crate::run::{Device, Event, Outcome, Point, Run};
pub use crate::study::Study;
pub use crate::vectors::glove::{Form, Glove};
pub use crate::vectors::merge::Merger;
pub use crate::vectors::{Method, Vectors};

//! Trains, evaluates and exports judou's models.

pub mod corpus;
mod data;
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

pub use crate::error::{Error, Result};
pub use crate::files::{open_text, read_words};
pub use crate::pretrain::vectors::{Method, Vectors};
pub use crate::recipe::Recipe;
pub use crate::run::{Device, Event, Outcome, Point, Run};
pub use crate::study::Study;

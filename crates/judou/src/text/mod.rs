//! From bytes to the units that a network sees.

pub(crate) mod alphabet;
pub(crate) mod kind;
pub(crate) mod literals;
pub(crate) mod pieces;
pub(crate) mod reader;
pub(crate) mod units;

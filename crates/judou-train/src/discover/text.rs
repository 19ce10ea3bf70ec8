//! A raw text as a model cuts it, with how sure the model is of each cut.

use std::ops::Range;

use judou::{Model, Segmenter, TextReader};

use crate::Result;
use crate::tokens::{LINE_END, Tokens};

/// A margin is kept in steps of this much.
const MARGIN_STEP: f32 = 0.125;

pub(super) struct Text {
    /// Whitespace is kept, as tokens.
    pub(super) tokens: Tokens,
    margins: Vec<u8>,
}

impl Text {
    pub(super) fn read<'a>(
        model: &Model,
        texts: impl IntoIterator<Item = Result<TextReader<'a>>>,
    ) -> Result<Self> {
        let segmenter = Segmenter::new(model.clone())?;
        let mut text = Self { tokens: Tokens::default(), margins: vec![u8::MAX] };
        let mut push = |token: &str, margin: f32| {
            text.tokens.push(token);
            text.margins.push((margin / MARGIN_STEP) as u8);
        };
        for reader in texts {
            reader?.for_each_line(|line| {
                segmenter.for_each_with_margin(line, &mut push);
                push("\n", f32::INFINITY);
                Ok(())
            })?;
        }
        Ok(text)
    }

    /// The log odds of the cut before the token at this place.
    pub(super) fn margin(&self, place: usize) -> f32 {
        f32::from(self.margins[place]) * MARGIN_STEP
    }

    /// Some tokens with a few more of their line on each side.
    pub(super) fn around(&self, places: Range<usize>) -> String {
        const REACH: usize = 6;
        let (numbers, in_line) = (&self.tokens.numbers, |number: &&u32| **number != LINE_END);
        let before = numbers[..places.start].iter().rev().take(REACH).take_while(in_line).count();
        let after = numbers[places.end..].iter().take(REACH).take_while(in_line).count();
        self.tokens.spell(&numbers[places.start - before..places.end + after]).trim().to_owned()
    }
}

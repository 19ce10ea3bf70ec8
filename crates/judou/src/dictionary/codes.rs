//! A small number for each unit that the user words have.

use std::collections::HashMap;

use unicode_segmentation::UnicodeSegmentation;

use super::Haystack;
use super::node::{self, ABSENT};
use crate::scratch::grown;
use crate::text::alphabet::{Alphabet, Symbol, UNKNOWN};
use crate::text::kind::Kind;
use crate::text::units::{MARGIN, NO_POINT};

#[derive(Default)]
pub(super) struct Codes {
    /// By code point, up to the last that has a code. One without follows, once they are in order.
    characters: Vec<u32>,
    clusters: HashMap<String, u32>,
    pub(super) last: u32,
}

impl Codes {
    /// Appends the code of each of a word's units, and gives one to those that have none.
    pub(super) fn encode(&mut self, word: &str, codes: &mut Vec<u32>) {
        if word.chars().all(|character| Kind::of_common(character).is_some()) {
            codes.extend(word.chars().map(|character| self.assign(Ok(character))));
        } else {
            codes.extend(word.graphemes(true).map(|unit| self.assign(unit.parse().or(Err(unit)))));
        }
    }

    fn assign(&mut self, character_or_cluster: Result<char, &str>) -> u32 {
        let code = match character_or_cluster {
            Ok(character) => {
                &mut grown(&mut self.characters, character as usize + 1)[character as usize]
            }
            Err(cluster) => self.clusters.entry(cluster.to_owned()).or_insert(ABSENT),
        };
        if *code == ABSENT {
            self.last += 1;
            *code = self.last;
        }
        *code
    }

    /// Gives the final codes, here and in `encoded`: the lowest to what is commonest in real text.
    pub(super) fn put_in_order(&mut self, alphabet: &Alphabet, encoded: &mut [u32]) {
        let mut ranks = vec![Symbol::MAX; self.last as usize + 1];
        for (&code, point) in self.characters.iter().zip(0..).filter(|&(&code, _)| code != ABSENT) {
            let symbol =
                char::from_u32(point).map(alphabet.lookup()).filter(|&symbol| symbol != UNKNOWN);
            ranks[code as usize] = symbol.unwrap_or(Symbol::MAX);
        }
        let mut order: Vec<usize> = (1..ranks.len()).collect();
        order.sort_by_key(|&code| ranks[code]);
        let mut finals = vec![ABSENT; ranks.len()];
        for (code, last) in order.into_iter().zip(node::codes()) {
            (finals[code], self.last) = (last, last);
        }
        let codes = self.characters.iter_mut().chain(self.clusters.values_mut()).chain(encoded);
        codes.for_each(|code| *code = finals[*code as usize]);
        self.characters.push(ABSENT);
    }

    /// Writes the code of each unit between the margins.
    #[inline(always)]
    pub(super) fn read(&self, haystack: Haystack<'_>, codes: &mut [u32]) {
        let Haystack { text, offsets, points, has_rare } = haystack;
        let (known, points) = (&self.characters[..], &points[MARGIN..][..codes.len()]);
        let Some(last) = known.len().checked_sub(1) else { return };
        for (code, &point) in codes.iter_mut().zip(points) {
            *code = known[usize::from(point).min(last)];
        }
        if has_rare {
            let units = codes.iter_mut().zip(points).zip(offsets[MARGIN..].array_windows());
            for ((code, _), [from, to]) in units.filter(|&((_, &point), _)| point == NO_POINT) {
                *code = self.of_rare(&text[from.byte as usize..to.byte as usize]);
            }
        }
    }

    #[cold]
    fn of_rare(&self, unit: &str) -> u32 {
        let code = match unit.parse::<char>() {
            Ok(character) => self.characters.get(character as usize),
            Err(_) => self.clusters.get(unit),
        };
        code.copied().unwrap_or(ABSENT)
    }
}

//! User words in Korean: found whatever their spacing, spaced as written, and open to particles.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::bare::Bare;
use crate::dictionary::choice::{Choice, break_up_forbidden, cost_of_joining, is_inside_run};
use crate::dictionary::matches::Matches;
use crate::dictionary::{Dictionary, Finder, Haystack};
use crate::gaps::{CUT, JOIN};
use crate::text::kind::Kind;
use crate::text::units::{MARGIN, NO_POINT, Offset, point_of};

/// The log odds from which the network counts as sure that no word starts or ends at a gap.
const SURE: f32 = 2.0;
/// What that grows by for each unit past the second: a long match is seldom an accident.
const GAIN_PER_UNIT: f32 = 2.5;
/// How much surer of a space the network must be before it may part a user word from a particle.
const PARTICLE_PULL: f32 = 4.0;
/// The particles, and the forms of the copula, that follow a noun.
const PARTICLES: &str = "이 가 은 는 을 를 의 에 에서 에게 께서 와 과 도 만 로 으로 부터 까지 보다 처럼 \
    마다 조차 한테 랑 이랑 나 이나 에는 에도 에서는 로는 으로는 라고 이라고 라는 이라는 다 이다 입니다 예요 이에요";

/// A word without its spaces, composed.
pub(super) fn pattern(word: &str) -> Cow<'_, str> {
    word.nfc().filter(|character| !character.is_whitespace()).collect()
}

/// The text in the form of [`pattern`], and where its units start.
#[derive(Default)]
pub(super) struct UserWords {
    text: String,
    offsets: Vec<Offset>,
    points: Vec<u16>,
    finder: Finder,
    matches: Matches,
}

impl UserWords {
    /// Overwrites the margins before and inside each user word that is taken.
    pub(super) fn apply(&mut self, dictionary: &Dictionary, text: &str, bare: &mut Bare) {
        self.compose(text, bare);
        let haystack = Haystack {
            text: &self.text,
            offsets: &self.offsets,
            points: &self.points,
            has_rare: true,
        };
        dictionary.find(haystack, &mut self.finder, &mut self.matches);
        let inner_gaps = |found: &Range<usize>| {
            (found.start + 1..found.end).zip(spacing(dictionary.written(self.text_of(found))))
        };
        let objection = |found: &Range<usize>| {
            let inside = inner_gaps(found).map(|(gap, is_spaced)| {
                cost_of_joining(if is_spaced { -bare.margins[gap] } else { bare.margins[gap] })
            });
            cost_of_joining(-bare.margins[found.start]) + inside.sum::<f32>()
        };
        let may_stand = |found: &Range<usize>| {
            let (start, end) = (found.start, found.end);
            let sure = SURE + GAIN_PER_UNIT * found.len().saturating_sub(2) as f32;
            // 대학교수 must not take the 수 of 대학교 수업.
            let tears_next = inner_gaps(found)
                .any(|(gap, is_spaced)| !is_spaced && bare.margins[gap] > SURE)
                && bare.margins[end] < -SURE
                && !PARTICLES
                    .split(' ')
                    .any(|particle| self.rest_of_word(end, &bare.margins).starts_with(particle));
            let starts_word =
                bare.margins[start] > -sure || bare.units.kinds[start - 1] == Kind::Plain;
            let fuses_protected =
                inner_gaps(found).any(|(gap, is_spaced)| !is_spaced && bare.margins[gap] == CUT);
            let cuts_run = [start, end]
                .into_iter()
                .any(|gap| bare.margins[gap] == JOIN && is_inside_run(&bare.units.kinds, gap));
            starts_word
                && !(tears_next || fuses_protected || cuts_run || bare.margins[start] == JOIN)
        };
        let candidates = self.matches.wanted(bare.units.inner()).filter(may_stand).collect();
        let mut choice = Choice::among(candidates);
        let chosen = choice.choose(objection);
        for found @ &Range { start, .. } in chosen {
            // After a bracket or a quotation mark, only the network knows whether a space belongs.
            if bare.units.kinds[start - 1] != Kind::Plain {
                bare.margins[start] = CUT;
            }
            for (gap, is_spaced) in inner_gaps(found) {
                bare.margins[gap] = if is_spaced { CUT } else { JOIN };
            }
        }
        // Only now, since the space before the next user word may be what ends a particle.
        for &Range { end, .. } in chosen {
            if PARTICLES
                .split(' ')
                .any(|particle| particle == self.rest_of_word(end, &bare.margins))
            {
                bare.margins[end] -= PARTICLE_PULL;
            }
        }
        break_up_forbidden(&self.matches.forbidden, &bare.units.kinds, &mut bare.margins);
    }

    fn compose(&mut self, text: &str, bare: &Bare) {
        self.text.clear();
        self.offsets.clear();
        self.offsets.resize(MARGIN + 1, Offset::default());
        self.points.clear();
        self.points.resize(MARGIN, NO_POINT);
        let mut next = Offset::default();
        for unit in bare.units.inner() {
            if bare.units.kinds[unit] == Kind::Space {
                self.text.push('\n');
            } else {
                let bytes = bare.units.bytes(unit..unit + 1);
                match &text[bytes.start..bytes.end - bare.spaces[unit + 1] as usize] {
                    single if single.chars().nth(1).is_none() => self.text.push_str(single),
                    cluster => self.text.extend(cluster.nfc()),
                }
            }
            let composed = &self.text[next.byte as usize..];
            self.points.push(point_of(composed));
            next.character += composed.chars().count() as u32;
            next.byte = self.text.len() as u32;
            self.offsets.push(next);
        }
        self.offsets.resize(bare.units.kinds.len(), next);
        self.points.resize(self.offsets.len(), NO_POINT);
    }

    fn text_of(&self, units: &Range<usize>) -> &str {
        &self.text[self.offsets[units.start].byte as usize..self.offsets[units.end].byte as usize]
    }

    /// The Hangul from a gap to the next space or mark.
    fn rest_of_word(&self, gap: usize, margins: &[f32]) -> &str {
        const LONGEST_PARTICLE: usize = 4;
        let length = margins[gap + 1..]
            .iter()
            .take(LONGEST_PARTICLE)
            .take_while(|&&margin| margin <= 0.0)
            .count();
        let word = self.text_of(&(gap..gap + 1 + length));
        word.trim_end_matches(|character: char| !character.is_alphabetic())
    }
}

/// For each gap inside a word, whether it is written with a space.
fn spacing(word: &str) -> impl Iterator<Item = bool> + use<'_> {
    word.split_whitespace()
        .flat_map(|part| part.graphemes(true).enumerate().map(|(index, _)| index == 0))
        .skip(1)
}

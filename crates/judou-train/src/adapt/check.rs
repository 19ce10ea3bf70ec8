//! Any text reads as a corpus for any job, so one for another job would silently ruin a model.

use judou::Job;

use crate::corpus::{Corpus, Label, Line};
use crate::{Error, Result};

/// Chinese words have under two characters on average, and Korean ones about three.
const LONGEST_MEAN_WORD: usize = 7;
/// Punctuated books have a mark every five characters or so.
const LONGEST_MEAN_CLAUSE: usize = 60;

/// Refuses text in the wrong script for the job.
pub(super) fn has_script(corpus: &Corpus, job: Job) -> Result<()> {
    let count = |range: std::ops::RangeInclusive<char>| {
        corpus
            .lines
            .iter()
            .flat_map(|line| line.text.chars())
            .filter(|character| range.contains(character))
            .count()
    };
    let (han, hangul) =
        (count('\u{3400}'..='\u{9FFF}'), count('가'..='힣') + count('\u{1100}'..='\u{1112}'));
    let found = match job {
        _ if corpus.lines.iter().all(|line| line.text.is_empty()) => {
            return Err(Error::unusable(&corpus.name, "there is no text in it"));
        }
        _ if han + hangul == 0 => "neither Chinese nor Korean",
        Job::Space if han > hangul => "Chinese",
        Job::Segment | Job::Punctuate if hangul > han => "Korean",
        _ => return Ok(()),
    };
    Err(Error::unusable(
        &corpus.name,
        format!("this text is {found}, and the model is for `{job}`"),
    ))
}

/// Refuses a corpus whose script or labels are not those of the job.
pub(super) fn suits(corpus: &Corpus, job: Job) -> Result<()> {
    has_script(corpus, job)?;
    let whole: Vec<&Line> = corpus.lines.iter().filter(|line| line.is_whole()).collect();
    let sum = |count: fn(&Line) -> usize| whole.iter().copied().map(count).sum::<usize>();
    // A decomposed Hangul syllable counts once.
    let characters = sum(|line| {
        line.text.chars().filter(|jamo| !('\u{1160}'..='\u{11FF}').contains(jamo)).count()
    });
    let words = sum(|line| line.words(true).map_or(0, |words| words.len()));
    let reason = match job {
        _ if corpus
            .lines
            .iter()
            .flat_map(|line| &line.labels)
            .all(|&label| label == Label::UNKNOWN) =>
        {
            "no gap in it is labelled"
        }
        Job::Punctuate if characters > LONGEST_MEAN_CLAUSE * sum(|line| line.marks.len()) => {
            "it has next to no punctuation, which is what `punctuate` learns from"
        }
        Job::Punctuate if 4 * sum(|line| line.spaces) > characters => {
            "it is cut into words, so it is a corpus for `segment` and not for `punctuate`"
        }
        Job::Segment | Job::Space if characters > LONGEST_MEAN_WORD * words => {
            "it has next to no spaces between its words, so it is raw text or a corpus for `punctuate`"
        }
        _ => return Ok(()),
    };
    Err(Error::unusable(&corpus.name, reason))
}

//! Corrections as a partly annotated corpus: each with the text around it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Corrections;
use crate::Job;
use crate::marks::Gap;

/// The characters that a record shows on each side of its corrections, if the line has them.
const CONTEXT: usize = 60;
/// Corrections that lie further apart get records of their own, so that a long line gives many.
const LONGEST_SPREAD: usize = 40;

pub(super) fn write(text: &str, job: Job, corrections: &Corrections) -> String {
    let characters: Vec<char> = text.chars().collect();
    let in_line = |character: &&char| !matches!(character, '\n' | '\r' | '\t');
    let before = |place: usize| characters[..place].iter().rev().take(CONTEXT).take_while(in_line);
    let after = |place: usize| characters[place..].iter().take(CONTEXT).take_while(in_line);
    let mut places = corrections.0.range(..=characters.len()).map(|(&place, _)| place).peekable();
    let mut records = String::new();
    while let Some(first) = places.next() {
        let reach = first + after(first).count().min(LONGEST_SPREAD);
        let last = std::iter::from_fn(|| places.next_if(|&place| place <= reach)).last();
        let last = last.unwrap_or(first);
        let shown = first - before(first).count()..last + after(last).count();
        let own = corrections.0.range(first..=last).collect();
        records.extend([&record(&characters, shown, job, &own), "\n"]);
    }
    records
}

/// The format has no marks in its text, and takes a space there for a boundary that is known.
fn record(
    characters: &[char],
    shown: Range<usize>,
    job: Job,
    corrections: &BTreeMap<&usize, &String>,
) -> String {
    let (mut text, mut length, mut gaps) = (String::new(), 0, BTreeMap::<usize, String>::new());
    for place in shown.start..=shown.end {
        if let Some(holds) = corrections.get(&place) {
            gaps.entry(length).or_default().push_str(holds);
        }
        match (job, characters[..shown.end].get(place)) {
            (_, None) | (Job::Space, Some(' ')) => {}
            (Job::Punctuate, Some(&mark)) if Gap::default().take(mark) => {
                gaps.entry(length).or_default().push(mark);
            }
            (_, Some(&character)) => {
                text.push(character);
                length += 1;
            }
        }
    }
    #[derive(serde::Serialize)]
    struct Record {
        text: String,
        gaps: BTreeMap<usize, String>,
    }
    serde_json::to_string(&Record { text, gaps }).unwrap_or_default()
}

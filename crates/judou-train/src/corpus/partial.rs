//! Partly annotated lines. A key is the number of characters before a gap; its value stands there.

use std::collections::BTreeMap;

use judou::Job;
use judou::internals::{Gap, GapClass};
use serde::Deserialize;

use super::{Label, Line, Reading};

#[derive(Deserialize)]
struct Record {
    text: String,
    gaps: BTreeMap<usize, String>,
}

pub(super) fn parse(source: &str, reading: Reading) -> Result<Line, String> {
    let mut line = Line::default();
    if source.trim().is_empty() {
        return Ok(line);
    }
    let Record { text, gaps } = serde_json::from_str(source).map_err(|error| error.to_string())?;
    // Whitespace in the text is counted by the keys, and is itself a boundary.
    let is_punctuation = reading.job == Job::Punctuate;
    let mut places = vec![0];
    for character in text.chars() {
        if is_punctuation && Gap::default().take(character) {
            return Err(format!("the mark {character} belongs in `gaps`, not in `text`"));
        } else if !character.is_whitespace() {
            line.text.push(character);
            line.labels.push(Label::UNKNOWN);
        } else if let Some(label) = line.labels.last_mut().filter(|_| !is_punctuation) {
            *label = GapClass::Boundary.into();
        }
        places.push(line.labels.len() - 1);
    }
    for (key, value) in gaps {
        let place =
            *places.get(key).ok_or_else(|| format!("gap {key} lies past the end of the text"))?;
        let mut marks = Gap::default();
        if !value
            .chars()
            .all(|character| character.is_whitespace() || is_punctuation && marks.take(character))
        {
            return Err(format!(
                "gap {key} holds {value:?}, which `{}` never puts in a gap",
                reading.job
            ));
        }
        line.marks
            .extend(value.chars().filter(|mark| !mark.is_whitespace()).map(|mark| (place, mark)));
        line.labels[place] =
            if is_punctuation { marks.into() } else { reading.class_of(&value).into() };
    }
    Ok(line)
}

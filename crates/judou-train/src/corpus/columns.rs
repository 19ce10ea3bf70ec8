//! The formats with one character or token a line: BMES columns and CoNLL-U.

use judou::internals::GapClass;

use super::Line;

/// The sentence that is being read. Each `read_` method returns it at its closing blank line.
#[derive(Default)]
pub(super) struct Sentence {
    line: Line,
    /// Whether the next character goes on with the last word.
    is_open: bool,
    /// The last word that a multiword token has already spelt.
    covered: usize,
    lacks_space: bool,
}

impl Sentence {
    pub(super) fn read_bmes(&mut self, source: &str) -> Result<Option<Line>, String> {
        let (character, tag) = match source.split_whitespace().collect::<Vec<_>>()[..] {
            [] => return self.finish(),
            [character, tag] => (character, tag),
            _ => return Err("expected a character and its tag".to_owned()),
        };
        let (goes_on, stays_open) = match tag {
            "B" => (false, true),
            "M" => (true, true),
            "E" => (true, false),
            "S" => (false, false),
            _ => return Err(format!("the tag {tag:?} is not B, M, E or S")),
        };
        if goes_on != self.is_open {
            return Err(format!(
                "the tag {tag} cannot stand {} a word",
                if self.is_open { "inside" } else { "at the start of" }
            ));
        }
        self.line.push(if goes_on { GapClass::Inside } else { GapClass::Boundary }, character);
        self.is_open = stays_open;
        Ok(None)
    }

    /// With `as_spaced`, tokens that the text runs together (`SpaceAfter=No`) stay together.
    pub(super) fn read_conllu(
        &mut self,
        source: &str,
        as_spaced: bool,
    ) -> Result<Option<Line>, String> {
        if source.trim().is_empty() {
            return self.finish();
        }
        if source.starts_with('#') {
            return Ok(None);
        }
        let [id, form, _, _, _, _, _, _, _, misc] = source.split('\t').collect::<Vec<_>>()[..]
        else {
            return Err("expected ten fields, parted by tabs".to_owned());
        };
        let is_empty_node = id.contains('.');
        let last = id.rsplit(['-', '.']).next().and_then(|last| last.parse().ok());
        let last: usize = last.ok_or_else(|| format!("{id:?} is not a word's number"))?;
        if !is_empty_node && last > self.covered {
            self.line
                .push(if self.lacks_space { GapClass::Inside } else { GapClass::Boundary }, form);
            self.lacks_space =
                as_spaced && misc.trim().split('|').any(|item| item == "SpaceAfter=No");
            self.covered = last;
        }
        Ok(None)
    }

    pub(super) fn finish(&mut self) -> Result<Option<Line>, String> {
        match std::mem::take(self) {
            Self { is_open: true, .. } => Err("the sentence ends inside a word".to_owned()),
            Self { line, .. } => Ok(Some(line).filter(|line| !line.text.is_empty())),
        }
    }
}

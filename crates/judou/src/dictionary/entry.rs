//! jieba's line format for user words.

use std::fmt;

use crate::text::pieces::CONTEXT_BYTES;
use crate::{Error, Result, TextReader};

/// The most characters in a user word.
pub(crate) const LONGEST_WORD: usize = CONTEXT_BYTES / char::MAX_LEN_UTF8;

/// The words and the bytes of a dictionary so far. Their limits keep the trie's numbers within their bits.
#[derive(Default)]
pub(super) struct Size {
    words: usize,
    bytes: usize,
}

impl Size {
    pub(super) fn add(&mut self, word: &str) -> Result<(), String> {
        const MOST: Size = Size { words: 10_000_000, bytes: 200_000_000 };
        (self.words, self.bytes) = (self.words + 1, self.bytes + word.len());
        if self.words > MOST.words || self.bytes > MOST.bytes {
            return Err("there may be at most 10 million user words, of 200 MB in all".to_owned());
        }
        Ok(())
    }
}

/// One line of a user dictionary.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The word, which matches exactly as it is written.
    pub word: String,
    /// Whether the word must not come out: frequency 0 in a file.
    pub is_forbidden: bool,
}

impl Entry {
    /// A word that should come out whole.
    pub fn word(word: impl Into<String>) -> Self {
        Self { word: word.into(), is_forbidden: false }
    }

    /// A word that must not come out.
    pub fn forbidden(word: impl Into<String>) -> Self {
        Self { word: word.into(), is_forbidden: true }
    }

    /// The entries of two lists. A word that is in both is forbidden.
    pub fn of_lists(words: Vec<String>, forbidden: Vec<String>) -> Vec<Self> {
        words
            .into_iter()
            .map(Self::word)
            .chain(forbidden.into_iter().map(Self::forbidden))
            .collect()
    }

    /// Fails if the word cannot be a user word, as it otherwise does when it is put to use.
    pub fn check(&self) -> Result<()> {
        check(&self.word).map_err(|reason| Error::Word { reason })
    }

    /// Reads lines of the form `word [frequency] [tag]`, and skips blank ones.
    pub fn read_all(reader: TextReader<'_>) -> Result<Vec<Self>> {
        let (mut entries, mut size) = (Vec::new(), Size::default());
        reader.for_each_line(|line| {
            let Some(entry) = Self::parse(line)? else { return Ok(()) };
            size.add(&entry.word)?;
            entries.push(entry);
            Ok(())
        })?;
        Ok(entries)
    }

    /// Reads one line. A blank one gives `None`, and a bad one the reason.
    pub fn parse(line: &str) -> Result<Option<Self>, String> {
        // Files that were joined with `cat` have byte order marks in the middle.
        let line =
            line.trim_start_matches(|first: char| first == '\u{FEFF}' || first.is_whitespace());
        let (word, frequency) = match line.split_once('\t') {
            Some((first, rest)) if !rest.trim().is_empty() => {
                (first.trim_end(), frequency_column(rest)?)
            }
            _ => split_at_spaces(line.trim_end())?,
        };
        if word.is_empty() {
            return Ok(None);
        }
        check(word)?;
        let is_forbidden =
            frequency.is_some_and(|digits| digits.bytes().all(|digit| digit == b'0'));
        Ok(Some(Self { word: word.to_owned(), is_forbidden }))
    }
}

/// A line that [`Entry::parse`] reads back.
impl fmt::Display for Entry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}\t{}", self.word, u8::from(!self.is_forbidden))
    }
}

fn is_frequency(field: &str) -> bool {
    field.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_tag(field: &str) -> bool {
    field.starts_with(|first: char| first.is_ascii_alphabetic())
        && field.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The frequency among the fields that follow a tab.
fn frequency_column(columns: &str) -> Result<Option<&str>, String> {
    match columns.split_whitespace().collect::<Vec<_>>()[..] {
        [frequency] if is_frequency(frequency) => Ok(Some(frequency)),
        [frequency, tag] if is_frequency(frequency) && is_tag(tag) => Ok(Some(frequency)),
        [tag] if is_tag(tag) => Ok(None),
        _ => Err(format!(
            "expected a whole-number frequency, a tag or both after the word, not {:?}",
            columns.trim()
        )),
    }
}

/// The word and the frequency of a line without tabs, in which the word may hold spaces.
fn split_at_spaces(line: &str) -> Result<(&str, Option<&str>), String> {
    fn last_field(text: &str) -> Option<(&str, &str)> {
        text.rsplit_once(char::is_whitespace).map(|(rest, field)| (rest.trim_end(), field))
    }
    let Some((rest, last)) = last_field(line) else { return Ok((line, None)) };
    if is_frequency(last) {
        return Ok((rest, Some(last)));
    }
    match last_field(rest) {
        Some((word, frequency)) if is_tag(last) && is_frequency(frequency) => {
            Ok((word, Some(frequency)))
        }
        // On its own, only a lower-case field is a tag: "Blue Harbor" is one word.
        _ if !last.bytes().all(|byte| byte.is_ascii_lowercase()) => Ok((line, None)),
        Some((_, number)) if number.parse::<f64>().is_ok_and(f64::is_finite) => {
            Err(format!("the frequency {number:?} is not a whole number of 0 or more"))
        }
        _ => Ok((rest, None)),
    }
}

fn check(word: &str) -> Result<(), String> {
    if word.chars().nth(LONGEST_WORD).is_some() {
        Err(format!("a word may have at most {LONGEST_WORD} characters"))
    } else if word.is_empty() || word.trim() != word {
        Err(format!("{word:?} is empty, or has whitespace at an end"))
    } else if word.contains(char::is_control) {
        Err(format!("{word:?} holds a control character"))
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_may_be_left_out_and_parted_by_any_whitespace() {
        for line in [
            "云杉",
            "云杉 5",
            "云杉 n",
            "云杉 5 n",
            " 云杉  5  NR ",
            "云杉\t5\tn",
            "云杉\t\tn",
            "云杉\t",
            "\u{FEFF}云杉\u{3000}5",
            " \u{FEFF} 云杉",
        ] {
            assert_eq!(Entry::parse(line), Ok(Some(Entry::word("云杉"))), "{line:?}");
        }
        assert_eq!(Entry::parse("云杉 0 n"), Ok(Some(Entry::forbidden("云杉"))));
        assert_eq!(Entry::parse(" \t"), Ok(None));
    }

    #[test]
    fn a_word_may_hold_spaces() {
        let cases = [
            ("Blue Harbor", "Blue Harbor"),
            ("Web 2.0", "Web 2.0"),
            ("Edu Trust认证 2000", "Edu Trust认证"),
            ("iPhone 15", "iPhone"),
            ("iPhone 15 3", "iPhone 15"),
            ("New york\t3", "New york"),
        ];
        for (line, word) in cases {
            assert_eq!(Entry::parse(line), Ok(Some(Entry::word(word))));
        }
    }

    #[test]
    fn a_dictionary_may_not_outgrow_its_limits() {
        for (word, most) in [("a".to_owned(), 10_000_000), ("a".repeat(100), 2_000_000)] {
            let mut size = Size::default();
            assert_eq!((0..).take_while(|_| size.add(&word).is_ok()).count(), most);
        }
    }

    #[test]
    fn a_bad_line_is_reported_with_its_number() {
        for line in ["云杉 -5 n", "云杉\t1.5", "word\tfrequency\ttag", "云\0杉", &"云".repeat(129)]
        {
            let text = format!("科技\n\n{line}\n");
            let error =
                Entry::read_all(TextReader::new("words.txt", text.as_bytes(), Default::default()))
                    .unwrap_err();
            assert!(error.to_string().starts_with("words.txt:3: "), "{error}");
        }
    }
}

//! People's Daily style: `19980101-01-001-002/m  [中央/n  电台/n]nt  江/nr  泽民/nr`.

use judou::internals::GapClass;

use super::{Line, Reading};

const NAME_TAG: &str = "nr";

pub(super) fn parse(source: &str, reading: Reading) -> Result<Line, String> {
    let mut items = source.split_whitespace().peekable();
    // Some copies keep the ids and drop the tags.
    let may_lack_tags = items.next_if(|item| is_id(item)).is_some_and(|id| !id.contains('/'))
        || source.split_whitespace().next().is_some_and(is_id)
            && items.clone().all(|item| split_tag(item).is_none());
    let mut line = Line::default();
    let mut follows_surname = false;
    for item in items {
        let (word, tag) = match split_tag(item) {
            Some(parts) => parts,
            None if may_lack_tags => (item, ""),
            None => return Err(format!("{item:?} is not of the form word/tag")),
        };
        let word = without_readings(
            word.strip_prefix('[').filter(|rest| !rest.is_empty()).unwrap_or(word),
        );
        let is_name = tag.starts_with(NAME_TAG);
        let is_given_name = is_name && follows_surname;
        line.push(if is_given_name { reading.name_gap() } else { GapClass::Boundary }, &word);
        follows_surname = is_name && !is_given_name && word.chars().count() <= 2;
    }
    Ok(line)
}

/// Date, page, article and paragraph.
pub(super) fn is_id(item: &str) -> bool {
    let id = item.strip_suffix("/m").unwrap_or(item);
    id.split('-').map(str::len).eq([8, 2, 3, 3])
        && id.bytes().all(|byte| byte == b'-' || byte.is_ascii_digit())
}

/// The word and its tag, which may be followed by that of a group: `n]nt`.
pub(super) fn split_tag(item: &str) -> Option<(&str, &str)> {
    let is_tag = |tag: &str| {
        tag.starts_with(|first: char| first.is_ascii_alphabetic())
            && tag.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"]!".contains(&byte))
    };
    item.rsplit_once('/').filter(|(word, tag)| !word.is_empty() && is_tag(tag))
}

/// 上{shang5} is 上.
fn without_readings(word: &str) -> String {
    let mut parts = word.split('{');
    let mut bare = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once('}') {
            Some((_, rest)) => bare.push_str(rest),
            None => bare.extend(["{", part]),
        }
    }
    bare
}

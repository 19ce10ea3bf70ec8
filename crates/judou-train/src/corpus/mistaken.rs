//! Any file parses as plain words, so a format left unstated would silently teach a model its tags.

use super::{Line, tagged};

type Test = fn(&[&str]) -> bool;

/// The other format that the first lines of a plain file all look like, if there is one.
pub(super) fn likely_format(lines: &[Line]) -> Option<&'static str> {
    let filled = lines.iter().filter(|line| !line.text.is_empty() && !line.text.starts_with('#'));
    let sample: Vec<Vec<&str>> = filled.take(20).filter_map(|line| line.words(true)).collect();
    let all = |test: Test| !sample.is_empty() && sample.iter().all(|words| test(words));
    let formats: [(&str, Test); 4] = [
        ("jsonl", |words| words[0].starts_with("{\"")),
        ("bmes", |words| matches!(words, [_, "B" | "M" | "E" | "S"])),
        ("conllu", |words| {
            words.len() >= 10
                && words[0].starts_with(|first: char| first.is_ascii_digit())
                && words.contains(&"_")
        }),
        ("tagged", |words| {
            tagged::is_id(words[0]) || words.iter().all(|word| tagged::split_tag(word).is_some())
        }),
    ];
    formats.into_iter().find(|&(_, test)| all(test)).map(|(name, _)| name)
}

//! The cases of `cases.jsonl`: faults that users have reported in other tools.

mod common;

use serde::Deserialize;

const MARKS: &str = "，。；：？！、“”‘’「」『』《》〈〉（）";

#[derive(Debug, Deserialize)]
struct Case {
    kind: String,
    task: String,
    text: String,
    #[serde(default)]
    dict: Vec<String>,
    /// Each must be a token, and none of `not_words` may be.
    #[serde(default)]
    words: Vec<String>,
    #[serde(default)]
    not_words: Vec<String>,
    equals: Option<String>,
}

fn fault(case: &Case) -> Option<String> {
    let folder = common::folder_with(&[("words.txt", case.dict.join("\n").as_bytes())]);
    let run = |arguments| common::output(folder.path(), arguments, format!("{}\n", case.text));
    let is_separator = |character: char| {
        if case.task == "punctuate" { MARKS.contains(character) } else { character.is_whitespace() }
    };
    let output = match case.task.as_str() {
        "segment" => run("segment --json --dict words.txt"),
        "space" => run("space --reset --dict words.txt"),
        "correct" => run("space --dict words.txt"),
        _ => run("punctuate"),
    };
    let output = output.trim_end_matches('\n');
    let tokens: Vec<String> = match serde_json::from_str::<serde_json::Value>(output) {
        Ok(line) => line["tokens"]
            .as_array()
            .expect("tokens")
            .iter()
            .filter_map(|token| token["text"].as_str())
            .map(Into::into)
            .collect(),
        Err(_) => output.split(is_separator).map(Into::into).collect(),
    };
    let is_right = tokens.concat().replace(is_separator, "") == case.text.replace(is_separator, "")
        && case.words.iter().all(|word| tokens.contains(word))
        && !case.not_words.iter().any(|word| tokens.contains(word))
        && case.equals.as_ref().is_none_or(|equals| equals == output);
    (!is_right).then(|| format!("{}: {}", case.kind, tokens.join("|")))
}

fn cases() -> impl Iterator<Item = Case> {
    include_str!("cases.jsonl").lines().map(|line| serde_json::from_str(line).expect("a case"))
}

#[test]
fn every_case_holds() {
    assert_eq!(cases().filter_map(|case| fault(&case)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_words_are_those_of_the_library() {
    let segmenter = judou::Segmenter::new(judou::Model::load("zh").unwrap()).unwrap();
    for case in cases() {
        let folder = common::folder_with(&[("words.txt", case.dict.join("\n").as_bytes())]);
        let entries = case.dict.iter().filter_map(|line| judou::Entry::parse(line).unwrap());
        let tokens = segmenter.clone().user_words(entries).unwrap().segment(&case.text);
        let expected = tokens.iter().flat_map(|token| token.text.split_whitespace());
        let found = common::output(folder.path(), "segment --dict words.txt", &case.text);
        assert!(found.split_whitespace().eq(expected), "{found}");
    }
}

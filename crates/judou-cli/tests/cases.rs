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

#[test]
fn every_case_holds() {
    let cases: Vec<Case> = include_str!("cases.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(cases.iter().filter_map(fault).collect::<Vec<_>>(), [""; 0]);
}

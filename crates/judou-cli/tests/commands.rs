//! The commands beyond the three jobs' plain output, and the examples in the docs.

mod common;

use std::path::Path;

use common::{folder_with, output, run};
use serde_json::Value;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// Runs each `$ echo TEXT | judou ARGUMENTS` in the README and the docs, against the line after it.
#[test]
fn the_examples_in_the_docs_hold() {
    let pages =
        std::fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut count = 0;
    for path in pages
        .chain([Path::new(ROOT).join("README.md")])
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
    {
        let page = std::fs::read_to_string(&path).unwrap();
        for (line, expected) in page.lines().zip(page.lines().skip(1)) {
            if let Some((text, arguments)) =
                line.strip_prefix("$ echo ").and_then(|command| command.split_once(" | judou "))
            {
                assert_eq!(
                    output(Path::new(ROOT), arguments, format!("{}\n", text.trim_matches('\'')))
                        .trim_end(),
                    expected,
                    "{line}"
                );
                count += 1;
            }
        }
    }
    assert!(count >= 10);
}

#[test]
fn a_trained_model_segments_and_carries_its_recipe() {
    let folder = folder_with(&[]);
    let trained =
        run(folder.path(), &format!("train {ROOT}/recipes/sample/zh.toml --set seed=5"), "");
    let model = String::from_utf8(trained.stdout).unwrap();
    assert_eq!(Path::new(model.trim()), Path::new("runs/sample/model.safetensors"));
    assert_eq!(
        output(folder.path(), &format!("segment --model {model}"), "我们去公园散步"),
        "我们 去 公园 散步"
    );
    assert!(output(folder.path(), &format!("info {model} --recipe"), "").contains("seed = 5"));
}

#[test]
fn eval_scores_a_model_as_it_scores_its_output() {
    let folder = folder_with(&[]);
    for (job, name) in [("segment", "zh"), ("space", "ko"), ("punctuate", "lzh")] {
        let gold = format!("{ROOT}/recipes/sample/{name}.train.txt");
        let is_removed = |character: char| {
            " \t".contains(character)
                || name == "lzh" && !character.is_alphabetic() && character != '\n'
        };
        let found = output(
            folder.path(),
            job,
            std::fs::read_to_string(&gold).unwrap().replace(is_removed, ""),
        );
        let scores = |arguments: &str| {
            serde_json::from_str::<Value>(&output(
                folder.path(),
                &format!("eval {gold} --json {arguments}"),
                &found,
            ))
            .unwrap()
        };
        let figure = if name == "lzh" { "break_f1" } else { "f1" };
        let of_model = scores(&format!("--model {name}"))[figure].as_f64().unwrap();
        assert!(
            of_model > 80.0 && scores(&format!("- --job {job}"))[figure] == of_model,
            "{job}: {of_model}"
        );
    }
    output(
        folder.path(),
        &format!("eval {ROOT}/recipes/sample/lzh.dev.txt --job punctuate --plot plot.svg"),
        "",
    );
    assert!(
        std::fs::read_to_string(folder.path().join("plot.svg"))
            .unwrap()
            .contains("confidence of a break")
    );
}

#[test]
fn saved_vectors_start_a_network() {
    let folder = folder_with(&[]);
    let vectors = folder.path().join("vectors.txt").display().to_string();
    for method in ["cbow", "kwse"] {
        output(
            folder.path(),
            &format!(
                "vectors {method} {ROOT}/recipes/sample/ko.train.txt --dimensions 32 --output vectors.txt"
            ),
            "",
        );
        let text = std::fs::read_to_string(&vectors).unwrap();
        assert_eq!(text.lines().next().unwrap(), format!("{} 32", text.lines().count() - 1));
        assert!(text.lines().skip(1).all(|line| line.split(' ').count() == 33));
    }
    let train = |width: usize| {
        let settings = format!(
            "--set pretraining={{method='vectors',file='{vectors}'}} --set training.epochs=1 --set embedding.character.width={width}"
        );
        run(folder.path(), &format!("train {ROOT}/recipes/sample/ko.toml --restart {settings}"), "")
    };
    assert!(train(32).status.success());
    assert!(String::from_utf8_lossy(&train(48).stderr).contains("its vectors have 32 numbers"));
}

#[test]
fn markup_is_recognised_without_an_option() {
    let tei = "<TEI><text><body><p n=\"學而不思則罔\">學而不思則罔</p></body></text></TEI>";
    let folder = folder_with(&[("a.xml", tei.as_bytes())]);
    assert_eq!(
        output(folder.path(), "punctuate a.xml --breaks-only --threshold 0.6", ""),
        tei.replace("</p>", "。</p>")
    );
    let json: Value = serde_json::from_str(&output(
        folder.path(),
        "punctuate --breaks-only --threshold 0.6 --json",
        tei,
    ))
    .unwrap();
    assert_eq!(json["marks"][0]["start"], 37);
}

#[test]
fn a_part_names_the_start_of_its_word() {
    let line: Value =
        serde_json::from_str(&output(Path::new(ROOT), "segment --search --json", "用KX-200"))
            .unwrap();
    let places = line["tokens"]
        .as_array()
        .unwrap()
        .iter()
        .map(|token| format!("{}/{}", token["start"], token["word_start"]));
    assert_eq!(places.collect::<Vec<_>>(), ["0/0", "1/1", "1/1", "4/1"]);
}

//! `adapt` and `distill`, from the embedded models.

mod common;

use std::path::Path;

use common::{folder_with, output, run};
use serde_json::Value;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../recipes/sample");

/// Every line that has one choice from each list.
fn lines(parts: &[&[&str]]) -> String {
    let extend = |lines: Vec<String>, choices: &&[&str]| {
        lines
            .iter()
            .flat_map(|line| choices.iter().map(move |choice| format!("{line}{choice}")))
            .collect()
    };
    parts.iter().fold(vec![String::new()], extend).join("\n") + "\n"
}

/// Its standard joins a verb with 了, and parts 今天.
fn chinese() -> String {
    lines(&[
        &["我", "他", "老师", "学生", "妈妈", "医生"],
        &[" 今 天 "],
        &["买了", "看了", "拿了", "卖了"],
        &[" 书", " 苹果", " 电脑", " 龘"],
    ])
}

fn report(folder: &Path, arguments: &str) -> Value {
    let done = run(folder, &format!("{arguments} --json --output new"), "");
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    serde_json::from_slice(&done.stdout).expect("a report")
}

fn assert_gains(report: &Value, measure: &str) {
    let scores = &report["scores"];
    assert!(
        scores["measure"] == measure && scores["after"].as_f64() > scores["before"].as_f64(),
        "{report}"
    );
    assert_ne!(report["examples"][0]["before"], report["examples"][0]["after"]);
}

#[test]
fn a_corpus_may_part_numbers_from_their_units() {
    let doses =
        lines(&[&["每 次 ", "每 日 ", "口服 "], &["5", "20", "0.5", "100"], &[" mg", " ml", " g"]]);
    let folder = folder_with(&[("doses.txt", doses.as_bytes())]);
    report(folder.path(), "adapt --from zh --corpus doses.txt");
    assert_eq!(output(folder.path(), "segment", "口服30mg KX200"), "口服 30mg KX200");
    assert_eq!(output(folder.path(), "segment --model new", "口服30mg KX200"), "口服 30 mg KX200");
}

#[test]
fn each_job_learns_its_users_habits() {
    let korean = lines(&[
        &["나는", "그는", "엄마는", "친구는", "동생은", "형은"],
        &[" 오늘", " 어제", " 지금"],
        &[" 책 을", " 밥 을", " 물 을"],
        &[" 샀다", " 봤다"],
    ]);
    let classical = lines(&[
        &["王", "公", "帝", "侯", "子", "臣"],
        &["，"],
        &["入", "出", "至", "還"],
        &["齊", "楚", "秦", "魏"],
        &["。"],
    ]);
    for (job, model, corpus, measure, expected) in [
        ("segment", "zh", chinese(), "word_f1", "工人 今 天 买了 书"),
        ("segment", "zh-accurate", chinese(), "word_f1", "工人 今 天 买了 书"),
        ("space", "ko", korean, "word_f1", "누나는 오늘 책 을 샀다"),
        ("punctuate", "lzh", classical, "break_f1", "王，入趙。"),
    ] {
        let folder = folder_with(&[("corpus.txt", corpus.as_bytes())]);
        assert_gains(
            &report(folder.path(), &format!("adapt --from {model} --corpus corpus.txt")),
            measure,
        );
        let input = expected.replace([' ', '，', '。'], "");
        assert_eq!(output(folder.path(), &format!("{job} --model new"), input), expected);
    }
}

#[test]
fn an_adapted_model_keeps_names_and_terms_and_adapts_again() {
    let folder = folder_with(&[
        ("corpus.txt", chinese().as_bytes()),
        ("a.txt", "云杉智能制造科技园".as_bytes()),
        ("b.txt", b"Blue Harbor 5"),
    ]);
    let first = report(folder.path(), "adapt --from zh --dict a.txt");
    assert!(
        first["scores"].is_null() && first["examples"][0]["after"] == "云杉智能制造科技园",
        "{first}"
    );
    let second = report(folder.path(), "adapt --from new --corpus corpus.txt --dict b.txt");
    assert_eq!(second["new_characters"], 1);
    let words = output(
        folder.path(),
        "segment --model new --split-names --json",
        "记者王小明在云杉智能制造科技园的Blue Harbor",
    );
    assert!(
        ["王", "小明", "云杉智能制造科技园", "Blue Harbor"]
            .iter()
            .all(|word| words.contains(&format!("\"{word}\""))),
        "{words}"
    );
    assert!(output(folder.path(), "info new", "").contains("Adapted with 1 terms; corpus.txt."));
}

#[test]
fn corrections_alone_teach_and_leave_the_rest() {
    let correction = |line: &str| format!("{{\"text\": \"{line}\", \"gaps\": {{\"3\": \" \"}}}}\n");
    let texts = lines(&[
        &["我们", "他们", "老师", "学生", "妈妈"],
        &["今天"],
        &["买了", "看了", "拿了"],
        &["书", "苹果", "电脑"],
    ]);
    let folder =
        folder_with(&[("a.jsonl", texts.lines().map(correction).collect::<String>().as_bytes())]);
    assert_gains(&report(folder.path(), "adapt --from zh --corpus a.jsonl"), "gap_accuracy");
    assert_eq!(
        output(folder.path(), "segment --model new", "他们今天买了钢琴学习音乐"),
        "他们 今 天 买 了 钢琴 学习 音乐"
    );
}

#[test]
fn a_model_that_is_already_right_is_kept_and_says_so() {
    let folder = folder_with(&[]);
    let own = output(folder.path(), "segment", chinese().replace(' ', ""));
    std::fs::write(folder.path().join("own.txt"), &own).unwrap();
    let done = run(folder.path(), "adapt --from zh --corpus own.txt --output new", "");
    assert!(
        String::from_utf8_lossy(&done.stdout).contains("could not improve on the starting model")
    );
    let scored = |model: &str| {
        output(folder.path(), &format!("segment --json --model {model}"), "龘他今天买了书")
    };
    assert_eq!(scored("new"), scored("zh"));
}

#[test]
fn a_small_model_learns_from_a_research_model() {
    let folder = folder_with(&[
        ("corpus.txt", chinese().as_bytes()),
        ("raw.txt", chinese().replace(' ', "").as_bytes()),
    ]);
    let settings = "--set network={family='research',layers=1,cells=16,hidden=0,tags='bmes',decoder='attention_and_own_state'} \
        --set train=[{files='corpus.txt'}] --set dev=[{files='corpus.txt'}] --set training={epochs=30,evaluations=1,learning_rate=0.02}";
    assert!(
        run(folder.path(), &format!("train {SAMPLES}/zh.toml --data . --output . {settings}"), "")
            .status
            .success()
    );
    assert_gains(
        &report(folder.path(), "distill --from model.safetensors --raw raw.txt"),
        "agreement",
    );
    assert_eq!(output(folder.path(), "segment --model new", "他今天买了书"), "他 今 天 买了 书");
    assert!(output(folder.path(), "info new", "").contains("model-labelled by model.safetensors"));
}

#[test]
fn unfit_material_is_refused_with_its_cause_and_nothing_is_written() {
    let (tagged, raw) = (
        chinese().replace(' ', "/n ").replace('\n', "/n\n"),
        chinese().replace(' ', "").repeat(2).replace('\n', "，然后回家\n"),
    );
    let punctuated = chinese().replace('\n', " 。\n");
    let files = [
        ("a.txt", &punctuated[..]),
        ("tagged.txt", &tagged),
        ("raw.txt", &raw),
        ("few.txt", &"我 来 了\n".repeat(50)),
        ("empty.txt", ""),
        ("bare.txt", &chinese().replace(' ', "")),
    ];
    let folder = folder_with(&files.map(|(name, text)| (name, text.as_bytes())));
    for (arguments, cause) in [
        ("zh --corpus tagged.txt -o new", "tagged.txt: this looks like the `tagged` format"),
        ("zh --corpus a.txt --format bmes -o new", "a.txt:1: "),
        ("zh --corpus raw.txt -o new", "raw.txt: it has next to no spaces"),
        ("zh --corpus few.txt -o new", "few.txt: 1 different labelled lines are too few"),
        ("zh --corpus empty.txt -o new", "empty.txt: there is no text"),
        ("zh --dict empty.txt -o new", "the dictionary has no words"),
        ("ko --corpus a.txt -o new", "a.txt: this text is Chinese, and the model is for `space`"),
        (&format!("zh --corpus {SAMPLES}/ko.train.txt -o new"), "this text is Korean"),
        ("lzh --corpus a.txt -o new", "a.txt: it is cut into words"),
        ("lzh --corpus bare.txt -o new", "bare.txt: it has next to no punctuation"),
        ("lzh --raw raw.txt -o new", "only a model for `segment` learns from raw text"),
        ("zh --corpus a.txt -o a.txt", "a.txt: this file is not a model"),
        ("zh --corpus a.txt -o missing/new", "missing/new: "),
    ] {
        let done = run(folder.path(), &format!("adapt --from {arguments}"), "");
        let message = String::from_utf8_lossy(&done.stderr);
        assert!(done.status.code() == Some(1) && message.contains(cause), "{arguments}: {message}");
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), files.len());
}

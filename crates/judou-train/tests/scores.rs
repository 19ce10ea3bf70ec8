//! The figures of `eval`, on cases small enough to count by eye.

use std::collections::HashSet;

use judou::Job;
use judou_train::corpus::{Corpus, Reading};
use judou_train::eval::words::Scoring;
use judou_train::eval::{marks, words};

fn corpus(text: &str, job: Job) -> Corpus {
    let file = tempfile::NamedTempFile::new().expect("a file");
    std::fs::write(&file, text).expect("text in it");
    Corpus::read(file.path(), Reading::new(job)).expect("a corpus")
}

#[test]
fn words_are_matched_by_their_places() {
    let [gold, found] = ["的 确 的确\n\n我们 喜欢 音乐家", "的确 的 确\n\n我们 喜欢 音乐 家"]
        .map(|text| corpus(text, Job::Segment));
    let known = HashSet::from(["我们", "的", "确", "的确"].map(String::from));
    let scores =
        words::score(&gold, &found, Scoring { known: Some(&known), ..Scoring::default() }).unwrap();
    assert_eq!(
        [scores.precision, scores.recall, scores.f1, scores.char_accuracy],
        [28.57, 33.33, 30.77, 72.73]
    );
    let vocabulary = scores.vocabulary.unwrap();
    assert_eq!(
        [vocabulary.oov_rate, vocabulary.oov_recall, vocabulary.iv_recall],
        [33.33, 50.0, 25.0]
    );
    assert!(scores.to_string().contains("    1  音乐家 -> 音乐 家\n"));
}

#[test]
fn other_text_is_refused() {
    let gold = corpus("我们\n音乐", Job::Segment);
    let message = |found| {
        words::score(&gold, &corpus(found, Job::Segment), Scoring::default())
            .unwrap_err()
            .to_string()
    };
    assert!(message("我们\n音樂").contains(":2: the characters differ"));
    assert!(message("我们").contains("it has 1 lines of text"));
}

#[test]
fn breaks_marks_and_pairs_are_scored_apart() {
    let [gold, found] = ["子曰：“文、行，忠信。”", "子曰，「文、行忠，信」！"]
        .map(|text| corpus(text, Job::Punctuate));
    let scores = marks::score(&gold, &found).unwrap();
    assert_eq!(
        [scores.break_f1, scores.break_with_end_f1, scores.break_accuracy],
        [50.0, 66.67, 66.67]
    );
    assert_eq!(
        [scores.mark_f1, scores.paired_f1, scores.by_mark[&'、'].f1, scores.by_mark[&'，'].f1],
        [33.33, 100.0, 100.0, 0.0]
    );
}

#[test]
fn lenient_scoring_forgives_only_a_split_that_keeps_a_listed_word() {
    let listed = ["中标".to_owned()].into();
    let f1 = |gold: &str, found: &str| {
        let scoring = Scoring { lenient: Some(&listed), ..Scoring::default() };
        words::score(&corpus(gold, Job::Segment), &corpus(found, Job::Segment), scoring).unwrap().f1
    };
    assert_eq!([f1("中标价 高", "中标 价 高"), f1("中标 价 高", "中标价 高")], [100.0; 2]);
    assert_eq!([f1("中标价 高", "中 标价 高"), f1("中标价格 高", "中标 价格 高")], [40.0; 2]);
}

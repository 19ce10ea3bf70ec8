//! The three jobs. An input is two bytes of options, a text, the byte 0xFF and user words.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use judou::{Corrections, Document, Encoding, Entry, Job, Model, PIECE_BYTES, Tool};

use crate::{STORED, pick, split_at_first, stored};

const MARKS: &str = "，。、；：？！“”‘’《》「」『』";

static MODELS: LazyLock<Vec<Model>> = LazyLock::new(|| {
    let small = STORED[..4].iter().map(|folder| stored(folder).join("model.safetensors"));
    let paths = small.chain(["zh", "ko", "lzh"].map(Into::into));
    paths.map(|path| Model::load(path).expect("a good model")).collect()
});

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let texts = [
        (
            "王小明在北京大学的大学生活动中心等我们的研究生命起源",
            "北京大学\n大学 0\n生活\n活动中心\n中\n学的大学生活动中心等",
        ),
        ("价格-5.5%，v2.10.3-rc1 见https://a.cn/x?y=1，a@b.cn 5mg\r\nＡ股", "Ａ股\n5m\nrc1 见\t1"),
        (
            "나는학교 에간다.  New York에서\t\u{1112}\u{1161}\u{11AB}글할것이다",
            "한 글\n학교\nNew York\n간다 0",
        ),
        (
            "子曰學而時習之不亦說乎，“有朋（自遠）方來《詩》云」\n𠮷葛\u{E0100}",
            "學而\n之不\n葛\u{E0100}",
        ),
        (
            "👩🏽\u{200D}👩🇨🇳e\u{301}\u{600}1\u{FE0F}\u{20E3} \u{301}\0\u{FEFF}カナ",
            "🇨\ne\u{301}\nカナ",
        ),
    ];
    let seed = |((text, words), options): ((&str, &str), u8)| {
        [&[options, options], text.as_bytes(), &[0xFF], words.as_bytes()].concat()
    };
    texts.into_iter().zip(0..).map(seed).collect()
}

pub(crate) fn segment(input: &[u8]) {
    run(Job::Segment, input);
}

pub(crate) fn space(input: &[u8]) {
    run(Job::Space, input);
}

pub(crate) fn punctuate(input: &[u8]) {
    run(Job::Punctuate, input);
}

/// The small model for a job.
pub(crate) fn small_tool(job: Job) -> Tool {
    let model = MODELS.iter().find(|model| model.card().job == job).expect("one for each job");
    Tool::new(model.clone()).expect("a tool")
}

fn run(job: Job, input: &[u8]) {
    let &[choice, options, ref rest @ ..] = input else { return };
    let (text, words) = split_at_first(rest, 0xFF);
    let (mut text, words) = (String::from_utf8_lossy(text), String::from_utf8_lossy(words));
    let models: Vec<&Model> = MODELS.iter().filter(|model| model.card().job == job).collect();
    // Long texts and large models are slow. A checksum keeps them rare, whatever the fuzzer prefers.
    let model = match crc32fast::hash(input) % 1024 {
        0 => {
            text = text.repeat(PIECE_BYTES / text.len().max(1) + 2).into();
            models[0]
        }
        1..64 => models[models.len() - 1],
        _ => *pick(&models[..models.len() - 1], choice),
    };
    let entries = words.lines().filter_map(|line| Entry::parse(line).ok().flatten());
    let tool = Tool::new(model.clone()).and_then(|tool| tool.user_words(entries));
    let tool = tool.expect("what parses is a user word");
    let [first, second, third] = [1, 2, 4].map(|bit| options & bit != 0);
    let tool = match tool {
        Tool::Segmenter(own) => {
            Tool::Segmenter(own.force(first).split_names(second).confidence(third))
        }
        Tool::Spacer(own) => Tool::Spacer(own.reset(first)),
        Tool::Punctuator(own) => {
            Tool::Punctuator(own.breaks_only(first).threshold(if second { 0.01 } else { 0.5 }))
        }
    };
    check(&tool, &text);
    check_proofreading(&tool, &text, words.as_bytes());
}

/// No character of the text is changed, dropped or moved.
pub(crate) fn check(tool: &Tool, text: &str) {
    match tool {
        Tool::Segmenter(segmenter) => {
            let mut end = 0;
            for token in segmenter.segment(text) {
                assert!(text[end..token.bytes.start].trim().is_empty());
                assert_eq!(token.text.chars().count(), token.chars.len());
                assert!(token.confidence.is_none_or(|own| (0.0..=1.0).contains(&own)));
                end = token.bytes.end;
            }
            assert!(text[end..].trim().is_empty());
            let parts = segmenter.clone().search(true).alternatives(true).segment(text);
            for token in parts.iter().chain(&segmenter.all_words(text)) {
                assert!(!token.text.is_empty() && token.text == &text[token.bytes.clone()]);
            }
        }
        Tool::Spacer(spacer) => assert_only_added(text, &spacer.space(text), Job::Space),
        Tool::Punctuator(punctuator) => {
            assert_only_added(text, &punctuator.punctuate(text), Job::Punctuate)
        }
    }
}

pub(crate) fn assert_only_added(text: &str, output: &str, job: Job) {
    if job != Job::Punctuate {
        return assert_eq!(output.replace(' ', ""), text.replace(' ', ""));
    }
    let mut left = text.chars().peekable();
    assert!(output.chars().all(|own| left.next_if_eq(&own).is_some() || MARKS.contains(own)));
    assert_eq!(left.next(), None);
}

fn check_proofreading(tool: &Tool, text: &str, choices: &[u8]) {
    let Ok(document) = Document::read("text", text.as_bytes(), Encoding::default()) else { return };
    let holds: &[&str] = match tool.job() {
        Job::Punctuate => &["", "，", "。”", "：“", "《", "》", "”’"],
        _ => &["", " "],
    };
    let correction =
        |&[place, held]: &[u8; 2]| (usize::from(place % 64), (*pick(holds, held)).to_owned());
    let places: BTreeMap<usize, String> =
        choices.as_chunks().0.iter().take(8).map(correction).collect();
    let corrections = Corrections::new(tool.job(), places).expect("what the job puts in gaps");
    document.corpus(tool.job(), &corrections);
    let finished = document.finish(tool, &corrections);
    if judou::Layout::of_file(text.as_bytes()).is_none() {
        let finished = String::from_utf8(finished.expect("plain text")).expect("UTF-8");
        assert_only_added(document.text(), &finished, tool.job());
    }
}

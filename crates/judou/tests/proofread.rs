//! Proofreading: verdicts, corrections and the two exports.

use judou::{Corrections, Document, Encoding, Job, Model, Tool};

const JOBS: [(Job, &str); 3] = [
    (Job::Segment, "南京市长江大桥，他从小学习钢琴。 iPhone 15"),
    (Job::Space, "아버지가방에 들어 가신다  오늘은날씨가 좋다"),
    (Job::Punctuate, "子曰學而時習之不亦說乎有朋自遠方來不亦樂乎"),
];

fn tool(job: Job) -> Tool {
    Tool::new(Model::load(job.default_model()).expect("a model")).expect("a tool")
}

fn corrections(job: Job, places: &[(usize, &str)]) -> Corrections {
    let places = places.iter().map(|&(place, holds)| (place, holds.to_owned()));
    Corrections::new(job, places.collect()).expect("corrections")
}

fn document(text: &str) -> Document {
    Document::read("text", text.as_bytes(), Encoding::default()).expect("a document")
}

fn finished(job: Job, text: &str, places: &[(usize, &str)]) -> String {
    let bytes = document(text).finish(&tool(job), &corrections(job, places)).expect("a file");
    String::from_utf8(bytes).expect("UTF-8")
}

#[test]
fn without_corrections_the_result_is_the_usual_one() {
    for (job, line) in JOBS {
        let text = format!("{line}\r\n\n{line}").repeat(70);
        let found = finished(job, &text, &[]);
        match tool(job) {
            Tool::Segmenter(segmenter) => {
                let words = segmenter.segment(&text).into_iter().map(|token| token.text);
                assert!(found.split_whitespace().eq(words));
            }
            Tool::Spacer(spacer) => assert_eq!(found, spacer.space(&text)),
            Tool::Punctuator(punctuator) => assert_eq!(found, punctuator.punctuate(&text)),
        }
        assert_eq!(document(line).likely_job(), job);
    }
}

#[test]
fn the_text_around_a_correction_is_decoded_again() {
    assert_eq!(finished(Job::Segment, "他从小学习钢琴", &[]), "他 从小 学习 钢琴");
    assert!(
        finished(Job::Segment, "他从小学习钢琴", &[(2, " "), (3, "")]).starts_with("他 从 小学")
    );
    assert_eq!(finished(Job::Space, "비가 온다", &[(1, " "), (3, "")]), "비 가온다");
    // A quotation that a person opens is closed.
    let quoted = finished(Job::Punctuate, "學而不思則罔思而不學則殆", &[(6, "；“")]);
    assert!(quoted.contains("罔；“思") && quoted.contains('”'), "{quoted}");
}

#[test]
fn any_corrections_keep_the_characters() {
    let mut random = fastrand::Rng::with_seed(8);
    let pieces = [
        "子曰",
        "學而",
        "가방",
        " ",
        "\n",
        "\r\n",
        "\t",
        "e\u{301}",
        "𠮷",
        "👨‍👩‍👧",
        "3.5",
        "（",
        "。",
    ];
    for (job, _) in JOBS.into_iter().cycle().take(150) {
        let text: String = (0..random.usize(..12)).filter_map(|_| random.choice(pieces)).collect();
        let choices: &[&str] =
            if job == Job::Punctuate { &["", "？", "”", "：“"] } else { &["", " "] };
        let places: Vec<(usize, &str)> =
            (0..4).map(|_| (random.usize(..30), choices[random.usize(..choices.len())])).collect();
        let found = finished(job, &text, &places);
        let mut kept = text.chars().filter(|&own| own != ' ' || job != Job::Space).peekable();
        for character in found.chars() {
            let is_added = || " ，。；：？！、“”‘’《》".contains(character);
            assert!(kept.next_if_eq(&character).is_some() || is_added(), "{text:?} {found:?}");
        }
        assert_eq!(kept.next(), None, "{text:?} {places:?}");
        document(&text).corpus(job, &corrections(job, &places));
    }
}

#[test]
fn a_long_line_is_cut_into_passages_that_lose_no_boundary() {
    let text = "비가온다".repeat(2000);
    let passages: Vec<&str> = tool(Job::Space).passages(&text).collect();
    assert!(passages.len() > 3 && passages.concat() == text);
    let longest = finished(Job::Space, &text, &[]).split(' ').map(str::len).max();
    assert_eq!(longest, Some("비가".len()));
}

#[test]
fn a_book_keeps_its_markup() {
    let tei = "<TEI><text><body><p>學而不思<lb/>則罔思而不學則殆</p></body></text></TEI>";
    assert_eq!(
        finished(Job::Punctuate, tei, &[(6, "！")]),
        tei.replace('罔', "罔！").replace('殆', "殆。")
    );
}

#[test]
fn the_corpus_has_only_what_is_known() {
    let corpus = |job, text, places| document(text).corpus(job, &corrections(job, places));
    assert_eq!(
        corpus(Job::Space, "첫줄\n비가 온다", &[(6, "")]),
        "{\"text\":\"비가온다\",\"gaps\":{\"2\":\"\"}}\n"
    );
    let marked = corpus(Job::Punctuate, "子曰：學而", &[(5, "。")]);
    assert_eq!(marked, "{\"text\":\"子曰學而\",\"gaps\":{\"2\":\"：\",\"4\":\"。\"}}\n");
    assert!(Corrections::new(Job::Segment, [(1, "字".to_owned())].into()).is_err());
}

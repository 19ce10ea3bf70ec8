//! Every corpus format gives the same lines, and a bad line is named.

use std::io::Read;

use judou::Job;
use judou::internals::GapClass;
use judou_train::Result;
use judou_train::corpus::{Corpus, Format, Label, Reading};

fn read(name: &str, bytes: impl AsRef<[u8]>, reading: Reading) -> Result<Corpus> {
    let folder = tempfile::tempdir().expect("a folder");
    std::fs::write(folder.path().join(name), bytes).expect("a file");
    Corpus::read(&folder.path().join(name), reading)
}

fn words(corpus: &Corpus, split_names: bool) -> Vec<String> {
    corpus
        .lines
        .iter()
        .filter_map(|line| line.words(split_names))
        .filter(|words| !words.is_empty())
        .map(|words| words.join("|"))
        .collect()
}

fn in_format(format: Format) -> Reading {
    Reading { format: Some(format), ..Reading::new(Job::Segment) }
}

const CONLLU: &str = "# text = 北京欢迎你\n1\t北京\t_\t_\t_\t_\t_\t_\t_\t_\n2-3\t欢迎\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n2\t欢\t_\t_\t_\t_\t_\t_\t_\t_\n\
    3\t迎\t_\t_\t_\t_\t_\t_\t_\t_\n3.1\t着\t_\t_\t_\t_\t_\t_\t_\t_\n4\t你\t_\t_\t_\t_\t_\t_\t_\t_\n\n1\t好\t_\t_\t_\t_\t_\t_\t_\t_\n";

#[test]
fn all_formats_give_the_same_words() {
    let files = [
        ("a.txt", "\u{FEFF}北京  欢迎\u{3000}你  \r\n\r\n好", None),
        (
            "a.txt",
            "19980101-01-001-002/m  [北京/ns  欢迎/v]nt  你{ni3}/r\n好/a\n",
            Some(Format::Tagged),
        ),
        (
            "a.txt",
            "19980101-01-001-002  北京  欢迎  你\n19980101-01-001-003  好\n",
            Some(Format::Tagged),
        ),
        ("a.bmes", "北\tB\n京\tE\n欢 B\n迎\tE\n你\tS\n\n\n好\tS", None),
        ("a.conllu", CONLLU, None),
        (
            "a.jsonl",
            "{\"text\": \"北京 欢迎你\", \"gaps\": {\"1\": \"\", \"4\": \"\", \"5\": \" \"}}\n\n{\"text\": \"好\", \"gaps\": {}}",
            None,
        ),
    ];
    for (name, text, format) in files {
        assert_eq!(
            words(
                &read(name, text, Reading { format, ..Reading::new(Job::Segment) }).unwrap(),
                true
            ),
            ["北京|欢迎|你", "好"],
            "{text}"
        );
    }
}

#[test]
fn for_spacing_conllu_gives_the_text_as_it_was_written() {
    assert_eq!(
        words(&read("a.conllu", CONLLU, Reading::new(Job::Space)).unwrap(), true),
        ["北京|欢迎你", "好"]
    );
}

#[test]
fn compressed_files_are_read_and_cut_off_ones_refused() {
    let text = "北京 欢迎\n".as_bytes();
    let encoders: [Box<dyn Read>; 4] = [
        Box::new(flate2::read::GzEncoder::new(text, Default::default())),
        Box::new(bzip2::read::BzEncoder::new(text, Default::default())),
        Box::new(liblzma::read::XzEncoder::new(text, 1)),
        Box::new(zstd::stream::read::Encoder::new(text, 1).unwrap()),
    ];
    for mut encoder in encoders {
        let mut bytes = Vec::new();
        encoder.read_to_end(&mut bytes).unwrap();
        assert_eq!(
            words(&read("a.z", bytes.repeat(2), Reading::new(Job::Segment)).unwrap(), true),
            ["北京|欢迎"; 2]
        );
        assert!(read("a.z", &bytes[..bytes.len() - 6], Reading::new(Job::Segment)).is_err());
    }
}

#[test]
fn a_tab_is_a_name_only_where_the_recipe_says_so() {
    for (text, format) in
        [("王\t小明 李\t华 来", Format::Plain), ("王/nr 小明/nr 李/nr 华/nr 来/v", Format::Tagged)]
    {
        assert_eq!(
            words(&read("a", text, in_format(format)).unwrap(), false),
            ["王|小明|李|华|来"]
        );
        let marked = read("a", text, Reading { marks_names: true, ..in_format(format) }).unwrap();
        assert_eq!(
            [words(&marked, false), words(&marked, true)],
            [["王小明|李华|来"], ["王|小明|李|华|来"]]
        );
    }
}

#[test]
fn gaps_that_are_not_listed_are_unknown() {
    let corpus = read(
        "a.jsonl",
        r#"{"text": "南京市长", "gaps": {"2": "", "3": " "}}"#,
        Reading::new(Job::Segment),
    )
    .unwrap();
    assert_eq!(
        corpus.lines[0].labels,
        [
            Label::UNKNOWN,
            Label::UNKNOWN,
            GapClass::Inside.into(),
            GapClass::Boundary.into(),
            Label::UNKNOWN
        ]
    );
    let corpus = read(
        "a.jsonl",
        r#"{"text": "子曰善", "gaps": {"2": "：“"}}"#,
        Reading::new(Job::Punctuate),
    )
    .unwrap();
    assert_eq!(corpus.lines[0].marks, [(2, '：'), (2, '“')]);
    assert_eq!(
        corpus.lines[0].labels.iter().map(|&label| label == Label::UNKNOWN).collect::<Vec<_>>(),
        [true, true, false, true]
    );
}

#[test]
fn a_bad_line_is_reported_with_its_number() {
    let files = [
        ("好/a\n好", Format::Tagged),
        ("北\tB\n京\tS", Format::Bmes),
        ("北\tS\n京\tB", Format::Bmes),
        ("北\tS\n京\tO", Format::Bmes),
        ("# a\n1\t北京", Format::Conllu),
        ("\n{\"text\": \"北京\"", Format::Jsonl),
        ("\n{\"text\": \"北京\", \"gaps\": {\"3\": \"\"}}", Format::Jsonl),
        ("\n{\"text\": \"北京\", \"gaps\": {\"1\": \"，\"}}", Format::Jsonl),
    ];
    for (text, format) in files {
        let message = read("bad", text, in_format(format)).unwrap_err().to_string();
        assert!(message.contains("bad:2: "), "{message}");
    }
}

#[test]
fn another_format_is_not_mistaken_for_plain_words() {
    for (text, format) in [
        ("北京/ns 欢迎/v", "tagged"),
        ("北\tB\n京\tE", "bmes"),
        (CONLLU, "conllu"),
        ("{\"text\": \"好\", \"gaps\": {}}", "jsonl"),
    ] {
        assert!(
            read("a.txt", text, Reading::new(Job::Segment))
                .unwrap_err()
                .to_string()
                .contains(format)
        );
    }
}

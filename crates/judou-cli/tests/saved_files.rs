//! Every reader, with files as people save them.

mod common;

use common::{folder_with, output, run};
use encoding_rs::{BIG5, EUC_KR, GBK};

/// All its characters are in each of the three older encodings.
const WORDS: &str = "中山 大 人民 日 月\n人民 大 中山 天下\n天下 人民 中山 日\n";
const ENTRIES: &str = "山大 5 n\n人民 0\n";
const VECTORS: &str = "3 2\n中山 1 0\n大 1 0.1\n人民 0 1\n";
const TEI: &str = "<TEI><text><body>\n<p>天下大中山人民日月</p></body></text></TEI>\n";
const RECIPE: &str = "name = 'a'\njob = 'segment'\nembedding.character.width = 16\n\
    network = { family = 'window', hidden = 16 }\ntraining.epochs = 1\n\
    train = [{ files = 'words' }]\ndev = [{ files = 'words' }]\n";

/// A command that reads `FILE` and prints or writes `out`, the clean file, and its encoding's option.
const READERS: [(&str, &str, Option<&str>); 20] = [
    ("segment FILE", WORDS, Some("--encoding")),
    ("space FILE", WORDS, Some("--encoding")),
    ("punctuate FILE", WORDS, Some("--encoding")),
    ("punctuate --wrapped FILE", WORDS, Some("--encoding")),
    ("punctuate --json FILE", TEI, Some("--encoding")),
    ("punctuate --json FILE", "#+TITLE: 中\n天下大中山人民日月\n", Some("--encoding")),
    ("segment text --force --dict FILE", ENTRIES, Some("--dict-encoding")),
    ("segment text --merge FILE", VECTORS, None),
    ("vectors neighbours FILE 大", VECTORS, None),
    ("eval FILE", WORDS, Some("--encoding")),
    ("eval FILE --format bmes", "中\tB\n山\tE\n\n大\tS\n", Some("--encoding")),
    ("eval FILE --format tagged", "中山/ns 大/a\n人民/n\n", Some("--encoding")),
    ("eval words FILE", WORDS, Some("--predicted-encoding")),
    ("eval words --words FILE", ENTRIES, None),
    ("distance FILE FILE", WORDS, Some("--encoding")),
    ("discover FILE --min-count 2 --min-score 0", WORDS, Some("--encoding")),
    ("vectors kwse FILE --dimensions 2 -o out", WORDS, Some("--encoding")),
    ("vectors glove FILE --dimensions 2 --min-count 1 -o out", WORDS, Some("--encoding")),
    ("adapt --from zh --dict FILE -o out", ENTRIES, Some("--dict-encoding")),
    ("train FILE -o out", RECIPE, None),
];

/// The result without what may follow the input's line ends, or else the message.
fn outcome(command: &str, file: Option<&[u8]>) -> Result<Vec<u8>, String> {
    let folder = folder_with(&[("words", WORDS.as_bytes()), ("text", "中山大人民".as_bytes())]);
    let path = |name: &str| folder.path().join(name);
    let made = file.map_or_else(
        || std::fs::create_dir(path("FILE")),
        |file| std::fs::write(path("FILE"), file),
    );
    made.expect("a file");
    let done = run(folder.path(), command, "");
    if !done.status.success() {
        assert_eq!(done.status.code(), Some(1), "{command}");
        return Err(String::from_utf8_lossy_owned(done.stderr));
    }
    let written =
        std::fs::read(path("out")).or_else(|_| std::fs::read(path("out/model.safetensors")));
    Ok(written.unwrap_or_else(|_| {
        String::from_utf8_lossy(&done.stdout).replace('\r', "").trim_end().into()
    }))
}

#[test]
fn marks_line_ends_and_utf16_change_nothing() {
    for (command, clean, _) in READERS {
        let expected = outcome(command, Some(clean.as_bytes())).expect(command);
        let windows = format!("\u{FEFF}{}", clean.replace('\n', "\r\n"));
        let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
        for saved in [
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            windows.clone().into_bytes(),
            clean.trim_end().into(),
        ] {
            assert!(
                outcome(command, Some(&saved)).expect(command) == expected,
                "{command}: {saved:?}"
            );
        }
    }
}

#[test]
fn an_older_encoding_is_read_if_named_and_else_named_as_the_cause() {
    for (command, clean, option) in READERS.into_iter().filter(|reader| !reader.1.is_ascii()) {
        let expected = outcome(command, Some(clean.as_bytes()));
        for encoding in [GBK, BIG5, EUC_KR] {
            let saved = encoding.encode(clean).0;
            let message = outcome(command, Some(&saved)).expect_err(command);
            assert!(
                message.starts_with("judou: FILE:") && message.contains("not valid UTF-8"),
                "{message}"
            );
            if let Some(option) = option {
                assert!(message.contains(option), "{message}");
                let named = format!("{command} {option} {}", encoding.name());
                assert!(outcome(&named, Some(&saved)) == expected, "{named}");
            }
        }
    }
}

#[test]
fn a_folder_is_named_and_so_is_an_empty_file_where_it_will_not_do() {
    for (command, ..) in READERS {
        let message = outcome(command, None).expect_err(command);
        assert!(message.starts_with("judou: FILE: "), "{command}: {message}");
        if let Err(message) = outcome(command, Some(b"")) {
            assert!(message.contains("FILE"), "{command}: {message}");
        }
    }
}

#[test]
fn an_output_replaces_an_input_only_if_it_holds_its_text() {
    let folder = folder_with(&[("words", WORDS.as_bytes()), ("vectors", VECTORS.as_bytes())]);
    for command in [
        "space words --json -o words",
        "space words --diff -o ./words",
        "punctuate words --json -o words",
        "segment words --search -o words",
        "segment --dict words -o words",
        "segment --merge vectors -o vectors",
        "discover words -o words",
        "vectors cbow words -o words",
        "vectors glove words -o words",
        "eval words --job punctuate --plot words",
        "adapt --from zh --corpus words -o words",
    ] {
        assert_eq!(run(folder.path(), command, "").status.code(), Some(1), "{command}");
        let held = ["words", "vectors"]
            .map(|name| std::fs::read_to_string(folder.path().join(name)).unwrap());
        assert_eq!(held, [WORDS, VECTORS], "{command}");
    }
    let spaced = output(folder.path(), "space words", "");
    output(folder.path(), "space words -o words", "");
    assert_eq!(std::fs::read_to_string(folder.path().join("words")).unwrap(), spaced);
}

//! Files, encodings, pipes and threads, as users meet them.

mod common;

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use common::{folder_with, output, run};
use judou::{Model, PIECE_BYTES, Punctuator, Segmenter, Spacer};
use serde_json::Value;

fn failure(folder: &tempfile::TempDir, arguments: &str, input: &[u8]) -> String {
    let result = run(folder.path(), arguments, input);
    std::assert_matches!(result.status.code(), Some(1 | 2), "judou {arguments}: {result:?}");
    String::from_utf8_lossy_owned(result.stderr)
}

fn spawn(arguments: &[&str]) -> std::process::Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_judou"));
    command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("judou runs")
}

#[test]
fn one_line_comes_out_for_each_line_with_its_own_end() {
    let folder =
        folder_with(&[("a", "我们喜欢".as_bytes()), ("empty", b""), ("b", "音乐".as_bytes())]);
    assert_eq!(
        output(folder.path(), "segment", " 我们喜欢 \r\n\n \n音乐\r电影"),
        "我们 喜欢\r\n\n\n音乐\r电影"
    );
    assert_eq!(output(folder.path(), "segment a empty - b", "电影\n"), "我们 喜欢\n电影\n音乐");
    assert_eq!(
        output(folder.path(), "segment --json", "\r\n a"),
        "{\"tokens\":[]}\r\n{\"tokens\":[{\"text\":\"a\",\"start\":1,\"end\":2,\"confidence\":1.0}]}\n"
    );
    assert!(
        output(folder.path(), "segment", "音乐\r".repeat(PIECE_BYTES))
            == "音乐\r".repeat(PIECE_BYTES)
    );
    for job in ["segment", "space --json", "punctuate", "punctuate --wrapped --json"] {
        assert_eq!(output(folder.path(), job, ""), "");
    }
}

#[test]
fn every_encoding_gives_the_same_result_or_names_the_line() {
    let text = "abc\n我們喜歡音樂\n";
    let utf16: Vec<u8> =
        format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let [gbk, big5] = [encoding_rs::GBK, encoding_rs::BIG5].map(|encoding| encoding.encode(text).0);
    let folder = folder_with(&[
        ("bom", format!("\u{FEFF}{text}").as_bytes()),
        ("utf16", &utf16),
        ("gbk", &gbk),
        ("big5", &big5),
    ]);
    for arguments in ["bom", "utf16", "gbk --encoding gbk", "big5 --encoding Big5"] {
        assert_eq!(
            output(folder.path(), &format!("segment {arguments}"), ""),
            "abc\n我們 喜歡 音樂\n"
        );
    }
    assert!(failure(&folder, "segment gbk", b"").starts_with(
        "judou: gbk:2: the text is not valid UTF-8; name its encoding with --encoding"
    ));
    assert!(
        failure(&folder, "segment --dict gbk", b"")
            .contains("gbk:2: the text is not valid UTF-8; name its encoding with --dict-encoding")
    );
    assert_eq!(output(folder.path(), "segment --dict gbk --dict-encoding gbk", text), text);
}

#[test]
fn what_cannot_be_used_is_named() {
    let folder = folder_with(&[("text", b"not a model")]);
    let faults = [
        ("segment missing", "missing: "),
        ("space .", ".: "),
        ("segment --model text", "text: damaged"),
        ("space --model zh", "not for `space`"),
        ("segment --threads 0", "--threads"),
        ("segment --encoding klingon", "unknown encoding"),
        ("punctuate --threshold 2", "from 0 to 1"),
        ("punctuate --label text", "needs a TEI file"),
    ];
    for (arguments, cause) in faults {
        assert!(failure(&folder, arguments, b"").contains(cause), "{arguments}");
    }
}

#[test]
fn an_output_file_is_written_whole_or_not_at_all() {
    let folder = folder_with(&[("text", "我们喜欢\n".as_bytes()), ("bad", b"abc\n\xFF\n")]);
    failure(&folder, "segment bad --output text", b"");
    assert_eq!(output(folder.path(), "segment text --output text", ""), "");
    assert_eq!(std::fs::read_to_string(folder.path().join("text")).unwrap(), "我们 喜欢\n");
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    assert!(
        failure(&folder_with(&[]), "segment --output /dev/full", b"abc\n")
            .contains("cannot write the output")
    );
}

#[test]
fn a_line_is_answered_before_the_next_comes_and_a_closed_pipe_is_no_error() {
    let mut child = spawn(&["segment"]);
    let (mut input, mut answer) = (child.stdin.take().unwrap(), String::new());
    input.write_all("我们喜欢\n".as_bytes()).unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut answer).unwrap();
    assert_eq!(answer, "我们 喜欢\n");
    _ = input.write_all("音乐\n".repeat(100_000).as_bytes());
    drop(input);
    let result = child.wait_with_output().unwrap();
    assert!(result.status.success() && result.stderr.is_empty(), "{result:?}");
}

/// Short lines, and long ones whose pieces hold words, nothing but spaces, or nothing to change.
fn awkward_text(random: &mut fastrand::Rng) -> String {
    let parts = [
        "我们",
        "喜欢",
        "子曰",
        "學而時習之",
        "나는",
        "학교에",
        "간다.",
        " ",
        "3.5",
        "，",
        "👩‍💻",
        "\"",
        "https://example.com/a",
    ];
    let mut line =
        |count: usize| (0..count).map(|_| parts[random.usize(..parts.len())]).collect::<String>();
    let short: String =
        (0..300).map(|index| line(index % 17) + ["\n", "\r\n"][index % 2]).collect();
    [
        &short,
        &line(12_000),
        "\r\n",
        &" ".repeat(2 * PIECE_BYTES),
        &line(9),
        &"abc ".repeat(PIECE_BYTES / 2),
        &line(9),
        "\n",
        &short,
        &line(6000),
    ]
    .concat()
}

/// Feeds the input in writes of random sizes, so that reads end anywhere, even inside a character.
fn through_pipe(arguments: &[&str], text: &str, random: &mut fastrand::Rng) -> String {
    let (mut child, mut random) = (spawn(arguments), random.fork());
    let (mut input, mut rest) = (child.stdin.take().expect("a pipe"), text.as_bytes());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while let Some(bytes) = rest
                .split_off(..random.usize(1..3000).min(rest.len()))
                .filter(|bytes| !bytes.is_empty())
            {
                input.write_all(bytes).expect("judou reads");
                std::thread::yield_now();
            }
        });
        String::from_utf8(child.wait_with_output().expect("judou ends").stdout).expect("UTF-8")
    })
}

#[test]
fn threads_and_buffers_never_change_a_result() {
    let mut random = fastrand::Rng::with_seed(9);
    let text = awkward_text(&mut random);
    let folder = folder_with(&[("text", text.as_bytes())]);
    let segmenter = Segmenter::new(Model::load("zh").unwrap()).unwrap();
    let spacer = Spacer::new(Model::load("ko").unwrap()).unwrap();
    let punctuator = Punctuator::new(Model::load("lzh").unwrap()).unwrap();
    let words = |line: &str| {
        segmenter.segment(line).iter().map(|token| token.text).collect::<Vec<_>>().join(" ")
            + &line[line.trim_end_matches(['\r', '\n']).len()..]
    };
    let starts = |job: &str, line: &str| -> Vec<usize> {
        match job {
            "segment" => segmenter.segment(line).iter().map(|token| token.chars.start).collect(),
            "space" => spacer.changes(line).iter().map(|change| change.chars.start).collect(),
            _ => punctuator.additions(line).iter().map(|addition| addition.character).collect(),
        }
    };
    let jobs = [
        ("segment", "tokens", text.split_inclusive('\n').map(words).collect()),
        ("space", "changes", spacer.space(&text)),
        ("punctuate", "marks", punctuator.punctuate(&text)),
    ];
    for (job, list, expected) in jobs {
        assert!(output(folder.path(), &format!("{job} text --threads 1"), "") == expected, "{job}");
        assert!(through_pipe(&[job, "--threads", "5"], &text, &mut random) == expected, "{job}");
        let json = through_pipe(&[job, "--json", "--threads", "3"], &text, &mut random);
        assert_eq!(json.lines().count(), text.lines().count());
        for (object, line) in json.lines().zip(text.lines()) {
            let object: Value = serde_json::from_str(object).unwrap();
            let found: Vec<usize> = object[list]
                .as_array()
                .unwrap()
                .iter()
                .map(|item| item["start"].as_u64().unwrap() as usize)
                .collect();
            assert!(found == starts(job, line), "{job}");
        }
    }
}

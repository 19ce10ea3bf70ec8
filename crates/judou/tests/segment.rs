//! The faults that users report in other segmenters, each with its right result.

use std::sync::LazyLock;

use judou::{Entry, Model, PIECE_BYTES, Punctuator, Segmenter, Spacer};

static ZH: LazyLock<Segmenter> =
    LazyLock::new(|| Segmenter::new(Model::load("zh").expect("embedded")).expect("a segmenter"));

fn cut(segmenter: &Segmenter, text: &str) -> String {
    segmenter.segment(text).iter().map(|token| token.text).collect::<Vec<_>>().join("|")
}

fn with(lines: &[&str]) -> Segmenter {
    ZH.clone()
        .user_words(lines.iter().filter_map(|line| Entry::parse(line).expect("a good line")))
        .expect("good words")
}

#[test]
fn literals_are_single_tokens() {
    let literals = [
        "3.14159",
        "1,000,000",
        "12.5%",
        "１２．５％",
        "v2.10.3-rc1",
        "COVID-19",
        "x86_64",
        "192.168.0.1",
        "2031/4/9",
        "2031-04",
        "23:59:59",
        "010-65013467",
        "don't",
        "Node.js",
        "naïve",
        "Ελληνικά",
        "한국어",
        "カタカナ",
        "ftp://example.org/a_(b)",
        "www.example.com/a?b=1",
        "a+b@example.org",
        "🇨🇳",
        "1\u{FE0F}\u{20E3}",
        "👩🏽‍💻",
    ];
    for literal in literals {
        assert_eq!(cut(&ZH, &format!("请看{literal}，谢谢")), format!("请|看|{literal}|，|谢谢"));
    }
}

#[test]
fn punctuation_is_not_part_of_a_literal() {
    assert_eq!(cut(&ZH, "1,2，300,45"), "1|,|2|，|300|,|45");
    assert_eq!(
        cut(&ZH, "1.Linux(see https://example.com/a)."),
        "1|.|Linux|(|see|https://example.com/a|)|."
    );
    assert_eq!(cut(&ZH, "😀😀🇨🇳🇰🇷"), "😀|😀|🇨🇳|🇰🇷");
}

#[test]
fn tokens_are_the_text_as_written() {
    assert_eq!(cut(&ZH, "ＡＢｃ與Rust的發展"), "ＡＢｃ|與|Rust|的|發展");
    assert_eq!(cut(&ZH, "\u{FEFF}我们\0喜欢\u{200B}音乐"), "\u{FEFF}|我们|\0|喜欢|\u{200B}|音乐");
    assert_eq!(cut(&ZH, "北\u{3000}京\t大 学"), "北|京|大|学");
    assert!(ZH.segment("").is_empty() && ZH.segment(" \t\r\n").is_empty());
}

#[test]
fn offsets_count_whitespace_and_astral_characters() {
    let tokens = ZH.segment(" 😀  音乐");
    let places: Vec<_> =
        tokens.into_iter().map(|token| (token.bytes, token.chars, token.position)).collect();
    assert_eq!(places, [(1..5, 1..2, 0), (7..13, 4..6, 1)]);
}

#[test]
fn a_name_is_one_word_unless_names_are_split() {
    assert_eq!(cut(&ZH, "记者王小明报道"), "记者|王小明|报道");
    assert_eq!(cut(&ZH.clone().split_names(true), "记者王小明报道"), "记者|王|小明|报道");
}

#[test]
fn a_long_line_is_cut_as_well_as_a_short_one() {
    let (sentence, times) = ("春天来了我们一起去公园散步", 4 * PIECE_BYTES / 39);
    assert_eq!(cut(&ZH, &sentence.repeat(times)), vec![cut(&ZH, sentence); times].join("|"));
}

#[test]
fn an_endless_run_is_cut_between_graphemes_at_the_limit() {
    for unit in ["a", "e\u{301}"] {
        let text = unit.repeat(3 * PIECE_BYTES);
        let tokens = ZH.segment(&text);
        assert!(
            tokens.len() < 12
                && tokens
                    .iter()
                    .all(|token| token.text.len() <= PIECE_BYTES && token.text.starts_with(unit))
        );
        assert_eq!(tokens.iter().map(|token| token.text).collect::<String>(), text);
    }
}

#[test]
fn search_mode_gives_parts_their_own_spans_and_their_words_position() {
    let tokens = with(&["云杉科技园", "云杉"]).search(true).segment("在云杉科技园用KX-200");
    let found: Vec<_> =
        tokens.iter().map(|token| (token.text, token.chars.start, token.position)).collect();
    let expected = [
        ("在", 0, 0),
        ("云杉科技园", 1, 1),
        ("云杉", 1, 1),
        ("科技", 3, 1),
        ("科技园", 3, 1),
        ("用", 6, 2),
        ("KX-200", 7, 3),
        ("KX", 7, 3),
        ("200", 10, 3),
    ];
    assert_eq!(found, expected);
}

#[test]
fn confidence_comes_only_when_asked_for_and_falls_with_doubt() {
    assert_eq!(ZH.segment("我们")[0].confidence, None);
    let least = |text| {
        ZH.clone()
            .confidence(true)
            .segment(text)
            .iter()
            .filter_map(|token| token.confidence)
            .fold(1.0, f32::min)
    };
    assert!(least("我们的工作") > 0.99);
    assert!(least("兀自嘟囔着魑魅罔两踽踽然") < 0.8);
}

#[test]
fn a_user_word_tears_a_sure_word_only_by_force() {
    assert_eq!(cut(&with(&["大学"]), "大学生在大学里"), "大学生|在|大学|里");
    assert_eq!(cut(&with(&["大学"]).force(true), "大学生在大学里"), "大学|生|在|大学|里");
    assert_eq!(cut(&with(&["art", "12"]).force(true), "startup 128"), "startup|128");
}

#[test]
fn user_words_match_as_written() {
    assert_eq!(
        cut(&with(&["Blue Harbor"]), "Blue Harbor和blue harbor"),
        "Blue Harbor|和|blue|harbor"
    );
}

#[test]
fn many_words_that_a_text_lacks_change_nothing() {
    let syllable = |number: u32| char::from_u32(0xAC00 + number).unwrap();
    let unused: Vec<String> = (0..60_000)
        .map(|number| [number % 250, number / 250, 0].map(syllable).iter().collect())
        .collect();
    let lines: Vec<&str> = unused.iter().map(String::as_str).chain(["云杉科技园"]).collect();
    let (many, one) = (with(&lines).search(true), with(&["云杉科技园"]).search(true));
    let text = "在云杉科技园用KX-200".repeat(4);
    for (start, _) in text.char_indices() {
        assert_eq!(many.segment(&text[start..]), one.segment(&text[start..]));
    }
}

#[test]
fn a_word_inside_a_loser_still_counts() {
    assert_eq!(
        cut(&with(&["甲乙", "甲乙丙", "丙丁戊己庚"]).force(true), "甲乙丙丁戊己庚"),
        "甲乙|丙丁戊己庚"
    );
}

#[test]
fn of_two_crossing_words_one_stands_whatever_their_place_and_length() {
    for length in [2, 8, 9, 40, 128] {
        let characters: Vec<char> = ('一'..).take(2 * length - 1).collect();
        let words = [&characters[..length], &characters[length - 1..]].map(String::from_iter);
        let segmenter = with(&[&words[0], &words[1]]).force(true);
        for blanks in 0..40 {
            let text = " ".repeat(blanks) + &String::from_iter(&characters);
            let tokens = segmenter.segment(&text);
            let found = tokens.iter().filter(|token| words.iter().any(|word| word == token.text));
            assert_eq!(found.count(), 1, "{length} characters after {blanks}");
        }
    }
}

#[test]
fn frequency_zero_removes_that_word_alone_and_the_last_entry_counts() {
    assert_eq!(cut(&with(&["音乐 0"]), "我们喜欢音乐和音乐家"), "我们|喜欢|音|乐|和|音乐家");
    assert_eq!(cut(&with(&["音乐 0", "音乐"]), "喜欢音乐"), "喜欢|音乐");
}

#[test]
fn segmenters_are_independent_and_threads_share_them() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Segmenter, Spacer, Punctuator, Model, judou::Error)>();
    let text = "我买了一盒慢慢来饼干";
    let plain = cut(&ZH, text);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..50).for_each(|_| assert_eq!(cut(&ZH, text), plain)));
            scope.spawn(|| {
                (0..50).for_each(|_| {
                    assert!(cut(&with(&["慢慢来饼干"]), text).ends_with("|慢慢来饼干"))
                })
            });
        }
    });
    assert!(!plain.contains("慢慢来饼干"));
}

#[test]
fn a_callback_may_segment() {
    let mut inner = Vec::new();
    ZH.for_each("我们喜欢音乐", |token| inner.push(cut(&ZH, token.text)));
    assert_eq!(inner, ["我们", "喜欢", "音乐"]);
}

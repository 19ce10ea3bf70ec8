//! Classical Chinese punctuation, through the embedded model.

use std::sync::LazyLock;

use judou::{Model, PIECE_BYTES, Punctuator, Quotes};

static LZH: LazyLock<Punctuator> =
    LazyLock::new(|| Punctuator::new(Model::load("lzh").expect("embedded")).expect("a punctuator"));

#[test]
fn both_scripts_get_marks_and_quotations() {
    assert_eq!(LZH.punctuate("王曰善哉"), "王曰：“善哉！”");
    assert_eq!(LZH.punctuate("子曰学而时习之不亦说乎"), "子曰：“学而时习之，不亦说乎？”");
    assert_eq!(
        LZH.clone().quotes(Quotes::Corner).punctuate("子曰學而時習之不亦說乎"),
        "子曰：「學而時習之，不亦說乎？」"
    );
}

#[test]
fn titles_are_marked() {
    assert_eq!(LZH.punctuate("少好学尤精汉书"), "少好学，尤精《汉书》。");
}

#[test]
fn breaks_only_gives_full_stops() {
    assert_eq!(
        LZH.clone().breaks_only(true).punctuate("子曰学而时习之不亦说乎"),
        "子曰。学而时习之。不亦说乎。"
    );
}

#[test]
fn given_marks_get_no_second_beside_them() {
    for text in
        ["子曰：「學而時習之，不亦說乎？」", "學而時習之,不亦說乎?", "學而時習之；不亦說乎……"]
    {
        assert_eq!(LZH.punctuate(text), text);
    }
    assert_eq!(LZH.punctuate("子曰：「學而時習之不亦說乎」"), "子曰：「學而時習之，不亦說乎？」");
}

#[test]
fn nothing_is_added_inside_a_given_title_or_latin_text() {
    let marked = LZH.punctuate("見《學而時習之不亦說乎》及 Vol 2, p.15 http://example.org/a?b");
    assert!(
        marked.contains("《學而時習之不亦說乎》")
            && marked.contains("Vol 2, p.15 http://example.org/a?b"),
        "{marked}"
    );
    assert_eq!(LZH.punctuate("Chapter 1\n\n  \n123"), "Chapter 1\n\n  \n123");
}

#[test]
fn a_higher_threshold_keeps_only_the_surer_breaks() {
    let text = "晉太元中武陵人捕魚為業緣溪行忘路之遠近忽逢桃花林夾岸數百步中無雜樹芳草鮮美落英繽紛漁人甚異之復前行欲窮其林";
    let breaks = |threshold| LZH.clone().breaks_only(true).threshold(threshold).additions(text);
    let (many, few) = (breaks(0.05), breaks(0.99));
    assert!(
        few.len() < many.len()
            && few.iter().all(|sure| sure.break_confidence >= 0.99 && many.contains(sure))
    );
}

#[test]
fn a_line_of_many_pieces_is_punctuated_to_its_end() {
    let times = 3 * PIECE_BYTES / 36;
    let marked = LZH.clone().breaks_only(true).punctuate(&"學而不思則罔思而不學則殆".repeat(times));
    assert_eq!(marked, "學而不思則罔。思而不學則殆。".repeat(times));
}

#[test]
fn no_mark_parts_a_user_word_unless_the_network_is_sure() {
    let (punctuator, text) = (
        Punctuator::new(Model::load("lzh").unwrap()).unwrap(),
        "是歲遣使者至于大宛康居月氏大夏皆通焉",
    );
    let punctuator = punctuator.threshold(0.02);
    let doubtful = punctuator
        .additions(text)
        .into_iter()
        .find(|added| added.mark_confidence < 0.5 && added.character < 18)
        .unwrap();
    let word: String = text.chars().skip(doubtful.character - 1).take(2).collect();
    assert!(!punctuator.punctuate(text).contains(&word));
    let with = |word: &str| punctuator.clone().user_words([judou::Entry::word(word)]).unwrap();
    assert!(with(&word).punctuate(text).contains(&word));
    assert!(with("也王").punctuate("此天下之大患也王曰善").contains("也。"));
}

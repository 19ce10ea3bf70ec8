//! Korean spacing, through the embedded model.

use std::sync::LazyLock;

use judou::{Edit, Entry, Model, PIECE_BYTES, Spacer};

static KO: LazyLock<Spacer> =
    LazyLock::new(|| Spacer::new(Model::load("ko").expect("embedded")).expect("a spacer"));

fn with(words: &[&str]) -> Spacer {
    KO.clone().user_words(words.iter().copied().map(Entry::word)).expect("good words")
}

#[test]
fn spaces_are_put_in_and_taken_out() {
    for text in [
        "나는오늘학교에갔다.",
        "나는 오늘 학교 에 갔다.",
        "나는 오늘학교에 갔다.",
        "나는 오늘 학교에 갔다.",
    ] {
        assert_eq!(KO.space(text), "나는 오늘 학교에 갔다.");
    }
}

#[test]
fn a_contracted_bound_noun_is_parted_and_its_look_alikes_are_not() {
    for text in ["아마 그럴 겁니다", "내일 갈 거야", "여행은 즐겁다", "즐거운 하루"]
    {
        assert_eq!(KO.space(&text.replace(' ', "")), text);
    }
}

#[test]
fn the_writers_choice_stands_unless_spaces_are_reset() {
    let spellings = ["문을 열어 주었다.", "문을 열어주었다."];
    assert_eq!(spellings.map(|text| KO.space(text)), spellings);
    let [first, second] = spellings.map(|text| KO.clone().reset(true).space(text));
    assert_eq!(first, second);
}

#[test]
fn layout_stays() {
    let text = "  비가온다\t눈이온다 \r\n\n\u{3000}비가\u{A0}온다";
    for spacer in [KO.clone(), KO.clone().reset(true)] {
        assert_eq!(spacer.space(text), "  비가 온다\t눈이 온다 \r\n\n\u{3000}비가\u{A0}온다");
    }
    assert_eq!(KO.space("비가  온다"), "비가  온다");
    assert_eq!(KO.clone().reset(true).space("비가  온다"), "비가 온다");
}

#[test]
fn what_is_not_hangul_is_neither_split_nor_fused() {
    let spaced =
        KO.clone().reset(true).space("New York과iPhone15 Pro와大韓 民國의값은1,200.5 3이다");
    for part in ["New York", "iPhone15 Pro", "大韓 民國", "1,200.5 3"] {
        assert!(spaced.contains(part), "{spaced}");
    }
}

#[test]
fn a_date_with_points_is_spaced_but_a_version_is_not() {
    assert_eq!(
        KO.space("청구인은2020.2.4.헌법소원심판을청구하였다."),
        "청구인은 2020. 2. 4. 헌법소원심판을 청구하였다."
    );
    assert!(KO.space("버전3.13.1을쓴다").contains("3.13.1"));
}

#[test]
fn changes_have_places_in_the_original_text() {
    let changes = KO.changes("😀\n나는 오늘학교 에 갔다.");
    let found: Vec<_> = changes
        .iter()
        .map(|change| (change.edit, change.chars.clone(), change.bytes.clone()))
        .collect();
    assert_eq!(found, [(Edit::Insert, 7..7, 18..18), (Edit::Delete, 9..10, 24..25)]);
    assert!(changes.iter().all(|change| (0.5..=1.0).contains(&change.confidence)));
}

#[test]
fn user_words_are_spaced_as_written_in_either_normal_form() {
    assert_eq!(
        with(&["푸른하늘은하수"]).space("푸른 하늘 은하수를 불렀다"),
        "푸른하늘은하수를 불렀다"
    );
    assert_eq!(with(&["학 교"]).space("나는학교에간다"), "나는 학 교에 간다");
    let decomposed = "\u{1112}\u{1161}\u{11A8} \u{1100}\u{116D}";
    assert_eq!(with(&[decomposed]).space("나는학교에간다"), "나는 학 교에 간다");
    assert_eq!(
        with(&["학 교"]).space(&format!("나는{}에간다", decomposed.replace(' ', ""))),
        format!("나는 {decomposed}에 간다")
    );
}

#[test]
fn a_user_word_does_not_tear_other_words() {
    assert_eq!(
        with(&["대학교수"]).space("오늘은대학교수업이없다"),
        KO.space("오늘은대학교수업이없다")
    );
    assert_eq!(with(&["가비"]).space("친구가비를맞았다"), "친구가 비를 맞았다");
}

#[test]
fn a_line_of_many_pieces_is_spaced_alike_all_along() {
    let times = 3 * PIECE_BYTES / 28;
    let expected = vec!["나는 오늘 학교에 갔다."; times].join(" ");
    assert_eq!(KO.space(&expected.replace(' ', "")), expected);
    assert_eq!(KO.changes(&expected), []);
}

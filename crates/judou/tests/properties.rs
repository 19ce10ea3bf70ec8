//! What holds for every text.

use std::sync::LazyLock;

use judou::{Book, Entry, Kernel, Layout, Model, Punctuator, Segmenter, Spacer};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use unicode_segmentation::UnicodeSegmentation;

static MODELS: LazyLock<[Model; 3]> =
    LazyLock::new(|| ["zh", "ko", "lzh"].map(|name| Model::load(name).expect("embedded")));

const PARTS: &str = "我们|大学|大学生|發展|王小明|子曰|曰|學而時習之|不亦說乎|漢書|詩云|𩽾|학교|에|나는|간다|\u{1112}\u{1161}\u{11AB}|\u{1161}|カナ|abc|Z|12|３|.|,|-|:|/|%|@|://|www.|http| |  |\t|\n|\r\n|\r|\u{3000}|，|。|“|”|「|」|《|》|（|）|(|)|¶|\u{301}|\u{200D}|\u{FE0F}|\u{600}|👩|🏽|🇨|🇳|\0|\u{FEFF}";
const ADDED: &str = "，。、；：？！“”‘’《》";

fn part() -> impl Strategy<Value = String> {
    prop_oneof![20 => select(PARTS.split('|').collect::<Vec<_>>()).prop_map(str::to_owned), 1 => any::<char>().prop_map(String::from)]
}

fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(part(), 0..60).prop_map(|parts| parts.concat())
}

fn entries() -> impl Strategy<Value = Vec<Entry>> {
    let entry = (prop::collection::vec(part(), 1..3), any::<bool>());
    let parsed = entry.prop_map(|(parts, is_forbidden)| {
        Entry::parse(&parts.concat()).ok().flatten().map(|entry| Entry { is_forbidden, ..entry })
    });
    prop::collection::vec(parsed, 0..20).prop_map(|entries| entries.into_iter().flatten().collect())
}

fn is_between_graphemes(text: &str, byte: usize) -> bool {
    byte == text.len() || text.grapheme_indices(true).any(|(start, _)| start == byte)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn tokens_and_whitespace_rebuild_the_input(text in text(), entries in entries(), force: bool) {
        let segmenter = Segmenter::new(MODELS[0].clone())?.user_words(entries)?.force(force).confidence(true);
        let mut end = 0;
        for token in segmenter.segment(&text) {
            prop_assert!(text[end..token.bytes.start].trim().is_empty() && !token.text.trim().is_empty());
            prop_assert_eq!(token.text, &text[token.bytes.clone()]);
            prop_assert_eq!(token.text, text.chars().skip(token.chars.start).take(token.chars.len()).collect::<String>());
            prop_assert!(is_between_graphemes(&text, token.bytes.start) && is_between_graphemes(&text, token.bytes.end));
            prop_assert!(token.confidence.is_some_and(|confidence| (0.0..=1.0).contains(&confidence)));
            end = token.bytes.end;
        }
        prop_assert!(text[end..].trim().is_empty());
        let with_parts = segmenter.search(true).segment(&text);
        prop_assert!(with_parts.is_sorted_by_key(|token| (token.position, token.bytes.start)));
    }

    #[test]
    fn every_way_of_asking_gives_the_same_words(text in text(), entries in entries()) {
        let segmenter = Segmenter::new(MODELS[0].clone())?.user_words(entries)?;
        let mut visited = Vec::new();
        segmenter.for_each(&text, |token| visited.push(token));
        prop_assert_eq!(&segmenter.segment(&text), &visited);
        let (all, searched) = (segmenter.all_words(&text), segmenter.search(true).alternatives(true).segment(&text));
        for word in visited {
            prop_assert!(searched.contains(&word));
            prop_assert!(all.iter().any(|own| own.bytes.start <= word.bytes.start && word.bytes.end <= own.bytes.end));
        }
        prop_assert!(all.iter().chain(&searched).all(|token| token.text == &text[token.bytes.clone()]));
    }

    #[test]
    fn only_spaces_change(text in text(), entries in entries(), reset: bool) {
        let spacer = Spacer::new(MODELS[1].clone())?.user_words(entries)?.reset(reset);
        prop_assert_eq!(spacer.space(&text).replace(' ', ""), text.replace(' ', ""));
        for change in spacer.changes(&text) {
            prop_assert!(is_between_graphemes(&text, change.bytes.start) && is_between_graphemes(&text, change.bytes.end));
            prop_assert_eq!(change.chars.start, text[..change.bytes.start].chars().count());
        }
    }

    #[test]
    fn only_marks_are_added_and_pairs_nest(text in text(), threshold in 0.0_f32..1.0) {
        let punctuator = Punctuator::new(MODELS[2].clone())?.threshold(threshold);
        let additions = punctuator.additions(&text);
        prop_assert!(additions.is_sorted_by_key(|addition| addition.byte));
        let mut open = Vec::new();
        for addition in &additions {
            prop_assert!(ADDED.contains(addition.mark) && is_between_graphemes(&text, addition.byte));
            prop_assert_eq!(addition.character, text[..addition.byte].chars().count());
            prop_assert!([addition.break_confidence, addition.mark_confidence].iter().all(|confidence| (0.0..=1.0).contains(confidence)));
            if addition.opens() {
                open.push(addition);
            } else if let Some(partner) = "”’》".chars().zip("“‘《".chars()).find(|pair| pair.0 == addition.mark) {
                let opening = open.pop().expect("a pair opens before it closes");
                let inside = &text[opening.byte..addition.byte];
                prop_assert!(opening.mark == partner.1 && !inside.is_empty() && !inside.contains('\n'));
                let spans = |marks: &str| inside.graphemes(true).filter(|unit| unit.starts_with(|first| marks.contains(first))).count();
                prop_assert!(inside.contains(['/', '@']) || spans("《（(") == spans("》）)"), "{:?} crosses a given pair", inside);
            }
        }
        prop_assert!(open.is_empty());
    }

    #[test]
    fn taking_the_marks_out_gives_back_the_book(text in text(), layout in select(vec![Layout::Wrapped, Layout::Kanripo, Layout::Tei])) {
        let file = format!("<TEI><text><body><p>{}</p></body></text></TEI>", text.replace(['<', '&'], "").replace('¶', "<lb/>"));
        let book = Book::read("book", file.as_bytes(), layout, Default::default())?;
        let additions = book.additions(&Punctuator::new(MODELS[2].clone())?, 1);
        let mut marked = String::from_utf8(book.write(&additions, false)?)?;
        for addition in additions {
            prop_assert_eq!(marked.remove(addition.byte), addition.mark);
        }
        prop_assert_eq!(marked, file);
    }
}

/// Everything that the three jobs say about a text, confidences included.
fn results(kernel: Kernel, text: &str) -> judou::Result<[Vec<(usize, String)>; 3]> {
    let [zh, ko, lzh] = MODELS.clone().map(|model| model.with_kernel(kernel));
    Ok([
        Segmenter::new(zh)?
            .confidence(true)
            .segment(text)
            .iter()
            .map(|token| (token.bytes.start, format!("{:?}", (token.text, token.confidence))))
            .collect(),
        Spacer::new(ko)?
            .changes(text)
            .iter()
            .map(|change| (change.bytes.start, format!("{:?}", (change.edit, change.confidence))))
            .collect(),
        Punctuator::new(lzh)?
            .additions(text)
            .iter()
            .map(|mark| (mark.byte, format!("{:?}", (mark.mark, mark.mark_confidence))))
            .collect(),
    ])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn kernels_never_change_a_result(text in text()) {
        let expected = results(Kernel::best(), &text)?;
        for kernel in Kernel::available() {
            prop_assert_eq!(&results(kernel, &text)?, &expected, "{}", kernel);
        }
    }

    #[test]
    fn a_line_does_not_depend_on_the_lines_around_it(lines in prop::collection::vec(text(), 1..8)) {
        let (mut apart, mut start) = ([Vec::new(), Vec::new(), Vec::new()], 0);
        for line in &lines {
            for (all, found) in apart.iter_mut().zip(results(Kernel::best(), line)?) {
                all.extend(found.into_iter().map(|(byte, rest)| (start + byte, rest)));
            }
            start += line.len() + 1;
        }
        prop_assert_eq!(results(Kernel::best(), &lines.join("\n"))?, apart);
    }
}

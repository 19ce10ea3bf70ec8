//! The tokenizer in a real index.

use judou_tantivy::JudouTokenizer;
use judou_tantivy::judou::{Entry, Model, Segmenter};
use tantivy::collector::DocSetCollector;
use tantivy::query::{Query, QueryParser};
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::snippet::SnippetGenerator;
use tantivy::tokenizer::{Token, TokenStream, Tokenizer, TokenizerManager};
use tantivy::{Index, Searcher, doc};

const DOCUMENTS: [&str; 5] = [
    "大学生在图书馆学习机器学习",
    "南京市长江大桥，建于1968年",
    "这家公司的产品和服务很好",
    "她穿着和服 参加 Rust 大会",
    "学生喜欢安静的图书馆",
];

struct Library {
    index: Index,
    body: Field,
    searcher: Searcher,
}

fn tokenizer() -> JudouTokenizer {
    JudouTokenizer::new().expect("the model")
}

impl Library {
    fn new(documents: &[&str]) -> tantivy::Result<Self> {
        let indexing = TextFieldIndexing::default()
            .set_tokenizer("judou")
            .set_index_option(IndexRecordOption::WithFreqsAndPositions);
        let mut schema = Schema::builder();
        let body =
            schema.add_text_field("body", TextOptions::default().set_indexing_options(indexing));
        let index = Index::create_in_ram(schema.build());
        index.tokenizers().register("judou", tokenizer());
        let mut writer = index.writer_with_num_threads(1, 15_000_000)?;
        documents.iter().try_for_each(|&text| writer.add_document(doc!(body => text)).map(drop))?;
        writer.commit()?;
        Ok(Self { searcher: index.reader()?.searcher(), index, body })
    }

    fn query(&self, text: &str, tokenizer: JudouTokenizer) -> Box<dyn Query> {
        let tokenizers = TokenizerManager::new();
        tokenizers.register("judou", tokenizer);
        QueryParser::new(self.index.schema(), vec![self.body], tokenizers)
            .parse_query(text)
            .expect("a query")
    }

    /// The same with parts in the query and without.
    fn find(&self, text: &str) -> Vec<u32> {
        let [with, without] = [tokenizer(), tokenizer().without_parts()].map(|tokenizer| {
            let hits = self.searcher.search(&self.query(text, tokenizer), &DocSetCollector);
            let mut found: Vec<u32> = hits.expect("hits").iter().map(|hit| hit.doc_id).collect();
            found.sort_unstable();
            found
        });
        assert_eq!(with, without, "{text}");
        with
    }
}

fn tokens(mut tokenizer: JudouTokenizer, text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    tokenizer.token_stream(text).process(&mut |token| tokens.push(token.clone()));
    tokens
}

#[test]
fn terms_phrases_and_slop_find_their_documents() {
    let library = Library::new(&DOCUMENTS).unwrap();
    let cases: [(&str, &[u32]); 10] = [
        ("图书馆", &[0, 4]),
        ("学生", &[0, 4]),
        ("南京", &[1]),
        ("和服", &[3]),
        ("\"长江大桥\"", &[1]),
        ("\"南京 市\"", &[1]),
        ("\"参加Rust大会\"", &[3]),
        ("\"大桥 长江\"", &[]),
        ("\"产品 服务\"", &[]),
        ("\"产品 服务\"~1", &[2]),
    ];
    for (query, expected) in cases {
        assert_eq!(library.find(query), expected, "{query}");
    }
}

#[test]
fn snippets_of_any_length_mark_the_match() {
    let library = Library::new(&DOCUMENTS).unwrap();
    let snippet = |query: &str, text: &str, bytes: usize| {
        let query = library.query(query, tokenizer());
        let mut generator =
            SnippetGenerator::create(&library.searcher, &query, library.body).unwrap();
        generator.set_max_num_chars(bytes);
        generator.snippet(text).to_html()
    };
    assert_eq!(snippet("图书馆", DOCUMENTS[4], 99), "学生喜欢安静的<b>图书馆</b>");
    for bytes in 9..45 {
        assert!(snippet("图书馆", DOCUMENTS[0], bytes).contains("<b>图书馆</b>"));
        assert!(snippet("南京市", DOCUMENTS[1], bytes).contains("<b>南京市</b>"));
    }
}

#[test]
fn a_long_link_is_found_and_shown() {
    let link = format!("https://example.org/{}end", "some/folder/".repeat(20));
    let text = format!("请看{link}的说明");
    let library = Library::new(&[&text]).unwrap();
    let query = library.query(&format!("\"{link}\""), tokenizer());
    assert_eq!(library.searcher.search(&query, &DocSetCollector).unwrap().len(), 1);
    let generator = SnippetGenerator::create(&library.searcher, &query, library.body).unwrap();
    assert!(generator.snippet(&text).to_html().contains("<b>folder</b>"));
}

#[test]
fn any_run_of_whole_clauses_finds_its_document() {
    let text = include_str!("../../../recipes/sample/zh.train.txt")
        .replace([' ', '\t'], "")
        .replace('\n', "。");
    let (library, clauses) = (Library::new(&[&text]).unwrap(), text.split_inclusive(['，', '。']));
    for pair in
        clauses.collect::<Vec<_>>().windows(2).map(<[&str]>::concat).filter(|pair| pair.len() > 6)
    {
        assert_eq!(library.find(&format!("\"{pair}\"")), [0], "{pair}");
    }
}

#[test]
fn tokens_are_slices_in_order() {
    let mut random = fastrand::Rng::with_seed(7);
    let pieces = [
        "南京市",
        "图书馆",
        "大学生",
        "卡拉OK",
        " ",
        "\n",
        "，",
        "3.5",
        "𠮷",
        "e\u{301}",
        "\0",
        "a@b.cn",
    ];
    for _ in 0..300 {
        let text: String = (0..random.usize(..10)).filter_map(|_| random.choice(pieces)).collect();
        let tokens = tokens(tokenizer(), &text);
        assert!(tokens.iter().all(|token| token.text == text[token.offset_from..token.offset_to]));
        assert!(tokens.is_sorted_by_key(|token| token.offset_from), "{text:?}");
        assert!(tokens.is_sorted_by_key(|token| token.position), "{text:?}");
        let ends = || tokens.iter().map(|token| token.offset_to);
        assert_eq!(ends().next_back(), ends().max(), "{text:?}");
    }
}

#[test]
fn words_of_one_character_are_parts_unless_they_cut_a_number() {
    let words = ["红", "茶", "一", "个"].map(|word| Entry::parse(word).unwrap().unwrap());
    let segmenter = Segmenter::new(Model::load("zh").unwrap()).unwrap().user_words(words).unwrap();
    let mut tokenizer = JudouTokenizer::with_segmenter(segmenter);
    tokenizer.token_stream("一段没有读完的、更长的文字").advance();
    let found = tokens(tokenizer, "红茶\u{3000}一个、红色");
    let found: Vec<_> = found.iter().map(|token| (&token.text[..], token.position)).collect();
    let expected = [
        ("红茶", 0),
        ("红", 0),
        ("茶", 1),
        ("一个", 2),
        ("个", 3),
        ("、", 4),
        ("红色", 5),
        ("红", 5),
        ("色", 6),
    ];
    assert_eq!(found, expected);
}

#[test]
fn the_words_are_those_of_the_library() {
    for line in include_str!("../../judou-cli/tests/cases.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let lines = case["dict"].as_array().into_iter().flatten();
        let entries = lines.filter_map(|line| Entry::parse(line.as_str()?).unwrap());
        let segmenter =
            Segmenter::new(Model::load("zh").unwrap()).unwrap().user_words(entries).unwrap();
        let text = case["text"].as_str().unwrap();
        let found = tokens(JudouTokenizer::with_segmenter(segmenter.clone()).without_parts(), text);
        let expected = segmenter.segment(text).into_iter().map(|token| token.text);
        assert!(found.iter().map(|token| token.text.as_str()).eq(expected), "{text}");
    }
}

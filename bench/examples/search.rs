//! judou-tantivy beside tantivy-jieba: does a search for each gold word find its lines?
//!
//!     search CORPORA [SET...]      the sets are pku/test and wtb/test unless they are named

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};
use judou_bench::Corpora;
use judou_tantivy::JudouTokenizer;
use tantivy::collector::DocSetCollector;
use tantivy::query::QueryParser;
use tantivy::schema::{IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::{TextAnalyzer, TokenizerManager};
use tantivy::{Index, doc};
use tantivy_jieba::JiebaTokenizer;

/// Recall and precision in percent, over all pairs of a word and a line.
fn score(gold: &str, for_lines: TextAnalyzer, for_queries: TextAnalyzer) -> Result<[f64; 2]> {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("own")
        .set_index_option(IndexRecordOption::WithFreqsAndPositions);
    let mut schema = Schema::builder();
    let body = schema.add_text_field("body", TextOptions::default().set_indexing_options(indexing));
    let index = Index::create_in_ram(schema.build());
    index.tokenizers().register("own", for_lines);
    // With one segment, a document's number is that of its line.
    let mut writer = index.writer_with_num_threads(1, 500_000_000)?;
    let mut lines_of = BTreeMap::<&str, BTreeSet<u32>>::new();
    for (line, number) in gold.lines().zip(0..) {
        writer.add_document(doc!(body => line.split_whitespace().collect::<String>()))?;
        for word in line.split_whitespace().filter(|word| word.chars().count() > 1) {
            lines_of.entry(word).or_default().insert(number);
        }
    }
    writer.commit()?;

    let tokenizers = TokenizerManager::new();
    tokenizers.register("own", for_queries);
    let parser = QueryParser::new(index.schema(), vec![body], tokenizers);
    let (searcher, mut right, mut wanted, mut found) = (index.reader()?.searcher(), 0, 0, 0);
    for (word, lines) in lines_of {
        let quoted = format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\""));
        let hits = searcher.search(&parser.parse_query(&quoted)?, &DocSetCollector)?;
        right += hits.iter().filter(|hit| lines.contains(&hit.doc_id)).count();
        (wanted, found) = (wanted + lines.len(), found + hits.len());
    }
    Ok([wanted, found].map(|all| 100.0 * right as f64 / all as f64))
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let corpora =
        Corpora(Path::new(&arguments.next().context("usage: search CORPORA")?).join("zh"));
    let mut sets: Vec<String> = arguments.collect();
    if sets.is_empty() {
        sets = vec!["pku/test".to_owned(), "wtb/test".to_owned()];
    }
    let (judou, jieba) = (JudouTokenizer::new()?, JiebaTokenizer::new());
    let words_alone = JiebaTokenizer::with_search_mode(false);
    let rows: [(&str, TextAnalyzer, TextAnalyzer); 4] = [
        ("judou", judou.clone().into(), judou.clone().into()),
        ("tantivy-jieba", jieba.clone().into(), jieba.clone().into()),
        ("judou, queries without parts", judou.clone().into(), judou.without_parts().into()),
        ("tantivy-jieba, the same", jieba.into(), words_alone.into()),
    ];
    println!("| recall, precision | {} |\n|---|{}", sets.join(" | "), "--:|".repeat(sets.len()));
    for (name, for_lines, for_queries) in &rows {
        print!("| {name} |");
        for set in &sets {
            // A tab parts a name, which is one word.
            let gold = corpora.read(set)?.replace('\t', "");
            let [recall, precision] = score(&gold, for_lines.clone(), for_queries.clone())?;
            print!(" {recall:.2}, {precision:.2} |");
        }
        println!();
    }
    Ok(())
}

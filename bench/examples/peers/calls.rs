//! Library calls on request, so that the script can time them in turn with all the others.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hint::black_box;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use judou_tantivy::JudouTokenizer;
use serde::Deserialize;
use tantivy::tokenizer::TextAnalyzer;
use tantivy_jieba::JiebaTokenizer;

use crate::tools::{Options, Tool};

#[derive(Deserialize)]
struct Request {
    /// Its name and options.
    tool: Vec<String>,
    tantivy: bool,
    /// A JSON list.
    texts: PathBuf,
    /// If not, the tool and the texts are only loaded.
    works: bool,
}

type Call = Box<dyn FnMut(&str)>;

/// Answers each line of standard input with an empty one, once its work is done.
pub fn answer() -> Result<()> {
    let (mut calls, mut texts) = (HashMap::new(), HashMap::<PathBuf, Vec<String>>::new());
    for line in std::io::stdin().lines() {
        let request: Request = serde_json::from_str(&line?)?;
        let call = match calls.entry((request.tool.clone(), request.tantivy)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(call_of(&request)?),
        };
        if request.works {
            texts[&request.texts].iter().for_each(|text| call(text));
        } else if let Entry::Vacant(new) = texts.entry(request.texts) {
            let file = std::fs::read(new.key())?;
            new.insert(serde_json::from_slice(&file)?);
        }
        println!();
    }
    Ok(())
}

fn call_of(request: &Request) -> Result<Call> {
    let arguments = [String::new()].into_iter().chain(request.tool.iter().cloned());
    let options = Options::try_parse_from(arguments)?;
    let mut analyzer: TextAnalyzer = match options.tool()? {
        mut tool if !request.tantivy => {
            return Ok(Box::new(move |text| tool.run(text, |word| _ = black_box(word))));
        }
        Tool::Judou(tool) => JudouTokenizer::with_segmenter(tool.segmenter()?).into(),
        _ => {
            // It has its own, older jieba-rs.
            let mut jieba = tantivy_jieba::jieba_rs::Jieba::new();
            let words = options.dictionary()?;
            if !words.is_empty() {
                jieba.load_dict(&mut &words[..])?;
            }
            JiebaTokenizer::with_jieba(jieba).into()
        }
    };
    Ok(Box::new(move |text| analyzer.token_stream(text).process(&mut |token| _ = black_box(token))))
}

//! The Rust side of `speed.py`: the peers as commands and as a server, and library calls.

mod calls;
mod server;
mod tools;
mod vaporetto;

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use anyhow::{Context, Result};
use clap::Parser;
use judou_bench::Corpora;

use crate::tools::Options;

fn main() -> Result<()> {
    let options = Options::parse();
    match &options.name[..] {
        "calls" => calls::answer(),
        "serve" => server::run(Box::leak(Box::new(options.jieba()?))),
        "train-vaporetto" => {
            vaporetto::train_once(&Corpora(options.path.context("no corpora")?.join("zh")))
        }
        _ => filter(&options),
    }
}

/// The job of `judou segment`: a line out for each line in, with one space between words.
fn filter(options: &Options) -> Result<()> {
    const BUFFER: usize = 1 << 16;
    let input: Box<dyn Read> = match &options.path {
        Some(path) => Box::new(File::open(path)?),
        None => Box::new(io::stdin()),
    };
    let mut output = BufWriter::with_capacity(BUFFER, io::stdout().lock());
    let (mut tool, mut words) = (options.tool()?, String::new());
    for line in BufReader::with_capacity(BUFFER, input).lines() {
        words.clear();
        tool.run(&line?, |word| {
            if !word.starts_with(char::is_whitespace) {
                words.push_str(word);
                words.push(' ');
            }
        });
        words.pop();
        words.push('\n');
        output.write_all(words.as_bytes())?;
    }
    Ok(output.flush()?)
}

//! The `judou` command. It parses, calls the libraries and prints.

mod commands;
mod stream;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

#[cfg(feature = "train")]
use crate::commands::{eval, train, vectors};
use crate::commands::{info, punctuate, segment, space};

/// Finds the boundaries that East Asian text leaves out.
#[derive(Parser)]
#[command(name = "judou", version)]
enum Command {
    /// Cut Chinese text into words
    Segment(segment::Options),
    /// Mend the spacing of Korean text
    Space(space::Options),
    /// Add punctuation to Classical Chinese
    Punctuate(punctuate::Options),
    /// Train a model from a recipe
    #[cfg(feature = "train")]
    Train(train::Options),
    /// Train the models of a study, and print its table
    #[cfg(feature = "train")]
    Compare(train::Compare),
    /// Learn character vectors
    #[cfg(feature = "train")]
    Vectors(vectors::Options),
    /// Score a model, or another tool's output, against a gold corpus
    #[cfg(feature = "train")]
    Eval(eval::Options),
    /// Print a model's card
    Info(info::Options),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

impl Command {
    fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Segment(options) => options.run(),
            Self::Space(options) => options.run(),
            Self::Punctuate(options) => options.run(),
            #[cfg(feature = "train")]
            Self::Train(options) => options.run(),
            #[cfg(feature = "train")]
            Self::Compare(options) => options.run(),
            #[cfg(feature = "train")]
            Self::Vectors(options) => options.run(),
            #[cfg(feature = "train")]
            Self::Eval(options) => options.run(),
            Self::Info(options) => options.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "judou", &mut script);
                Ok(io::stdout().write_all(&script)?)
            }
        }
    }
}

fn main() -> ExitCode {
    match Command::parse().run() {
        Err(error) if !is_closed_pipe(&error) => {
            _ = writeln!(io::stderr(), "judou: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// `judou segment big.txt | head` is no error.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

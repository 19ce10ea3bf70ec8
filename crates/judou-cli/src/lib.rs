//! The `judou` command. It parses, calls the libraries and prints.

mod commands;
mod output;
mod stream;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::{CommandFactory, Parser};

#[cfg(feature = "train")]
use crate::commands::{adapt, discover, distance, eval, train, vectors};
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
    /// Serve the three jobs over HTTP, with a page for proofreading
    #[cfg(feature = "serve")]
    Serve(commands::serve::Options),
    /// List the words of a raw text that the model does not know or cuts apart
    #[cfg(feature = "train")]
    Discover(discover::Options),
    /// Fit a model to a domain, from terms, labelled text or raw text
    #[cfg(feature = "train")]
    Adapt(adapt::Options),
    /// Have a small model learn from another model's labels
    #[cfg(feature = "train")]
    Distill(adapt::Distill),
    /// Train a model from a recipe
    #[cfg(feature = "train")]
    Train(train::Options),
    /// Train the models of a study, and print its table
    #[cfg(feature = "train")]
    Compare(train::Compare),
    /// Learn vectors of characters or words, or look up a word's neighbours
    #[cfg(feature = "train")]
    #[command(subcommand)]
    Vectors(vectors::Command),
    /// Score a model, or another tool's output, against a gold corpus
    #[cfg(feature = "train")]
    Eval(eval::Options),
    /// Measure how far one text lies from another
    #[cfg(feature = "train")]
    Distance(distance::Options),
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
            Self::Discover(options) => options.run(),
            #[cfg(feature = "train")]
            Self::Adapt(options) => options.run(),
            #[cfg(feature = "train")]
            Self::Distill(options) => options.run(),
            #[cfg(feature = "train")]
            Self::Distance(options) => options.run(),
            #[cfg(feature = "train")]
            Self::Train(options) => options.run(),
            #[cfg(feature = "train")]
            Self::Compare(options) => options.run(),
            #[cfg(feature = "train")]
            Self::Vectors(options) => options.run(),
            #[cfg(feature = "train")]
            Self::Eval(options) => options.run(),
            #[cfg(feature = "serve")]
            Self::Serve(options) => options.run(),
            Self::Info(options) => options.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "judou", &mut script);
                Ok(io::stdout().write_all(&script)?)
            }
        }
    }
}

/// Runs a command line, which starts with the program's name, and returns its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    match Command::try_parse_from(arguments).map(Command::run) {
        Err(usage) => {
            _ = usage.print();
            usage.exit_code() as u8
        }
        Ok(Err(error)) if !is_closed_pipe(&error) => {
            _ = writeln!(io::stderr(), "judou: {error:#}");
            1
        }
        Ok(_) => 0,
    }
}

/// `judou segment big.txt | head` is no error.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

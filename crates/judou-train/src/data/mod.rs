//! From a recipe's files to batches of table rows and labels.

pub(crate) mod batch;
mod run;
pub(crate) mod sampler;
pub(crate) mod sources;
pub(crate) mod tag_counts;
pub(crate) mod vocabulary;

use std::path::Path;

use judou::internals::{Alphabet, EDGE, Feature, Lexicon, Symbol, Units};
use rayon::prelude::*;

use crate::Result;
use crate::corpus::{Corpus, Label};
use crate::recipe::{Recipe, Source};

/// The lines of one file as a row of units, with an edge before each line and after the last.
pub(crate) struct Stream {
    pub(crate) symbols: Vec<Symbol>,
    /// The label of the gap before each unit.
    pub(crate) labels: Vec<Label>,
    /// How many times an epoch goes over it.
    pub(crate) weight: f64,
}

impl Stream {
    pub(crate) fn new(corpus: &Corpus, alphabet: &Alphabet, weight: f64) -> Self {
        let mut stream = Self { symbols: vec![EDGE], labels: vec![Label::UNKNOWN], weight };
        let mut units = Units::default();
        for line in corpus.lines.iter().filter(|line| !line.text.is_empty()) {
            units.read(&line.text, alphabet);
            let with_edge = units.inner().start..units.inner().end + 1;
            stream.symbols.extend(&units.symbols[with_edge.clone()]);
            stream.labels.extend(
                units.offsets[with_edge]
                    .iter()
                    .map(|offset| line.labels[offset.character as usize]),
            );
        }
        stream
    }

    /// Whether words part at a gap, if that is known. The parts of a name count as words.
    pub(crate) fn is_boundary(&self, gap: usize) -> Option<bool> {
        if self.symbols[gap - 1] == EDGE || self.symbols[gap] == EDGE {
            Some(true)
        } else {
            self.labels[gap].is_boundary(true)
        }
    }
}

/// A corpus that models are scored on while they train.
pub(crate) struct DevSet {
    /// Its path under the data folder.
    pub(crate) name: String,
    pub(crate) corpus: Corpus,
    pub(crate) source: Source,
}

/// All the data of a run.
pub(crate) struct Dataset {
    pub(crate) alphabet: Alphabet,
    pub(crate) lexicon: Option<Lexicon>,
    pub(crate) streams: Vec<Stream>,
    pub(crate) dev: Vec<DevSet>,
    /// Changes when the training text, or the way that it is folded, does.
    pub(crate) fingerprint: u32,
}

impl Dataset {
    pub(crate) fn load(recipe: &Recipe, folder: &Path) -> Result<Self> {
        let dev = sources::read(&recipe.dev, recipe.job, false, folder)?;
        // Better now than at the first evaluation.
        for (corpus, _) in dev.iter().filter(|_| recipe.job != judou::Job::Punctuate) {
            if let Some(line) = corpus.lines.iter().find(|line| line.words(false).is_none()) {
                return Err(corpus.fault(line, "a development line must be wholly annotated"));
            }
        }
        let dev = dev.into_iter().map(|(corpus, source)| {
            let path = Path::new(&corpus.name);
            let name =
                path.strip_prefix(folder).ok().or(path.file_name().map(Path::new)).unwrap_or(path);
            DevSet { name: name.display().to_string(), corpus, source: source.clone() }
        });
        let train = sources::read(&recipe.train, recipe.job, true, folder)?;
        let (folding, known) = vocabulary::characters(
            &recipe.fold,
            recipe.embedding.contains_key(&Feature::Written),
            folder,
            train.iter().map(|(corpus, _)| corpus),
        )?;
        let alphabet = Alphabet::new(&folding, &known);
        let streams: Vec<Stream> = train
            .into_par_iter()
            .map(|(corpus, source)| Stream::new(&corpus, &alphabet, source.weight))
            .collect();
        let lexicon = recipe
            .has_lexicon()
            .then(|| vocabulary::lexicon(&recipe.lexicon, folder, &alphabet, &streams))
            .transpose()?;

        let mut checksum = crc32fast::Hasher::new();
        for stream in &streams {
            checksum.update(bytemuck::cast_slice(&stream.symbols));
            checksum.update(bytemuck::cast_slice(&stream.labels));
        }
        Ok(Self {
            alphabet,
            lexicon,
            streams,
            dev: dev.collect(),
            fingerprint: checksum.finalize(),
        })
    }
}

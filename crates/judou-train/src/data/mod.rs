//! From a recipe's files to batches of table rows and labels.

pub(crate) mod batch;
mod run;
pub(crate) mod sampler;
pub(crate) mod sources;
pub(crate) mod tag_counts;
pub(crate) mod vocabulary;

use std::path::Path;

use judou::internals::{Alphabet, Archive, EDGE, Feature, Lexicon, Parts, Symbol, Units};
use judou::{Entry, Job, Model};
use rayon::prelude::*;

use crate::Result;
use crate::corpus::{Corpus, Label, Line};
use crate::network::stored;
use crate::recipe::{Fold, Recipe, Source};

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

impl DevSet {
    fn read_all(recipe: &Recipe, folder: &Path) -> Result<Vec<Self>> {
        let set = |(corpus, source): (Corpus, &Source)| {
            // Better now than at the first evaluation.
            let is_partial =
                |line: &&Line| recipe.job != Job::Punctuate && line.words(false).is_none();
            if let Some(line) = corpus.lines.iter().find(is_partial) {
                return Err(corpus.fault(line, "a development line must be wholly annotated"));
            }
            let path = Path::new(&corpus.name);
            let name =
                path.strip_prefix(folder).ok().or(path.file_name().map(Path::new)).unwrap_or(path);
            Ok(Self { name: name.display().to_string(), corpus, source: source.clone() })
        };
        sources::read(&recipe.dev, recipe.job, false, folder)?.into_iter().map(set).collect()
    }
}

/// All the data of a run.
pub(crate) struct Dataset {
    pub(crate) alphabet: Alphabet,
    pub(crate) lexicon: Option<Lexicon>,
    pub(crate) terms: Vec<Entry>,
    pub(crate) streams: Vec<Stream>,
    pub(crate) dev: Vec<DevSet>,
    /// The file of the model whose weights the run starts from.
    pub(crate) start: Option<Archive>,
}

impl Dataset {
    pub(crate) fn load(recipe: &Recipe, folder: &Path) -> Result<Self> {
        let dev = DevSet::read_all(recipe, folder)?;
        let train = sources::read(&recipe.train, recipe.job, true, folder)?;
        let train: Vec<(Corpus, f64)> =
            train.into_iter().map(|(corpus, source)| (corpus, source.weight)).collect();
        let mut dataset = match &recipe.from {
            Some(name) if Model::embedded_names().any(|embedded| embedded == name) => {
                Self::extending(Model::archive(name.as_ref())?, recipe, train)?
            }
            Some(path) => Self::extending(Archive::open(&folder.join(path))?, recipe, train)?,
            None => {
                let keeps_variants = recipe.embedding.contains_key(&Feature::Written);
                let folding = vocabulary::folding(&recipe.fold, keeps_variants, folder)?;
                let known = vocabulary::characters(
                    &recipe.fold,
                    &folding,
                    train.iter().map(|(corpus, _)| corpus),
                );
                Self::new(Alphabet::new(&folding, &known), train)
            }
        };
        if recipe.has_lexicon() && (dataset.lexicon.is_none() || !recipe.lexicon.terms.is_empty()) {
            let Self { alphabet, streams, .. } = &dataset;
            dataset.lexicon =
                Some(vocabulary::lexicon(&recipe.lexicon, folder, alphabet, streams)?);
        }
        Ok(Self { dev, ..dataset })
    }

    /// Weighted corpora, and nothing else.
    pub(crate) fn new(alphabet: Alphabet, train: Vec<(Corpus, f64)>) -> Self {
        let stream = |(corpus, weight)| Stream::new(&corpus, &alphabet, weight);
        let streams = train.into_par_iter().map(stream).collect();
        Self { alphabet, lexicon: None, terms: Vec::new(), streams, dev: Vec::new(), start: None }
    }

    /// Weighted corpora as a model reads them, once its alphabet has their new characters.
    pub(crate) fn extending(
        start: Archive,
        recipe: &Recipe,
        train: Vec<(Corpus, f64)>,
    ) -> Result<Self> {
        let model = stored::read_model(&start)?;
        let Parts { card, alphabet, lexicon, terms, .. } = model.parts();
        if card.job != recipe.job {
            return Err(judou::Error::WrongJob { wanted: recipe.job, found: card.job }.into());
        }
        // The model's alphabet has the variants in it, so their file is not needed.
        let fold = Fold { variants_file: None, ..recipe.fold.clone() };
        let folding = vocabulary::folding(&fold, false, Path::new(""))?;
        let wanted =
            vocabulary::characters(&fold, &folding, train.iter().map(|(corpus, _)| corpus));
        Ok(Self {
            lexicon: lexicon.clone(),
            terms: terms.clone(),
            start: Some(start),
            ..Self::new(alphabet.extended(&folding, &wanted), train)
        })
    }

    /// Changes when the training text, or the way that it is folded, does.
    pub(crate) fn fingerprint(&self) -> u32 {
        let mut checksum = crc32fast::Hasher::new();
        for stream in &self.streams {
            checksum.update(bytemuck::cast_slice(&stream.symbols));
            checksum.update(bytemuck::cast_slice(&stream.labels));
        }
        checksum.finalize()
    }
}

//! A trained model: checked once when it is loaded, then immutable and shared.

pub(crate) mod archive;
pub(crate) mod card;
mod embedded;
pub(crate) mod terms;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use self::archive::Archive;
use self::card::{Card, Family, Job};
use self::embedded::EMBEDDED;
use crate::dictionary::{Dictionary, Pattern};
use crate::network::features::{Feature, Reader};
use crate::network::lexicon::Lexicon;
use crate::network::word_marks::Usage;
use crate::network::{self, Scorer, Scores};
use crate::tags::Chain;
use crate::text::alphabet::{Alphabet, Symbol};
use crate::text::units;
use crate::{Entry, Error, Kernel, Result, gaps};

/// A loaded model. Clones share its tables, and any number of threads may use it at once.
#[derive(Clone)]
pub struct Model {
    parts: Arc<Parts>,
    /// Its terms alone, once a tool has asked for them.
    own_dictionary: Arc<OnceLock<Dictionary>>,
    kernel: Kernel,
}

/// What a model is made of.
pub struct Parts {
    /// Its description.
    pub card: Card,
    /// Its folding.
    pub alphabet: Alphabet,
    /// Its words, if its features use any.
    pub lexicon: Option<Lexicon>,
    /// Its network.
    pub scorer: Box<dyn Scorer>,
    /// Its transitions, if it scores tags.
    pub chain: Option<Chain>,
    /// The user words that it was adapted with.
    pub terms: Vec<Entry>,
}

/// What a model made of the last text. The buffers are reused.
#[derive(Default)]
pub(crate) struct Scored {
    pub(crate) reader: Reader,
    pub(crate) scores: Scores,
}

impl Model {
    /// The embedded model of this name, or else the model file at this path.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Self::archive(name_or_path.as_ref())?)
    }

    /// The opened file of what [`load`](Self::load) would load.
    #[doc(hidden)]
    pub fn archive(path: &Path) -> Result<Archive> {
        match EMBEDDED.iter().find(|(name, _)| path.as_os_str() == *name) {
            Some((name, bytes)) => Archive::embedded(name, bytes),
            None if matches!(path.try_exists(), Ok(false)) => Err(Error::UnknownModel {
                name: path.display().to_string(),
                embedded: Self::embedded_names().collect::<Vec<_>>().join(", "),
            }),
            None => Archive::open(path),
        }
    }

    /// A model from the bytes of its file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::read(&Archive::from_bytes("model".to_owned(), bytes)?)
    }

    /// The names of the models in this build.
    pub fn embedded_names() -> impl Iterator<Item = &'static str> {
        EMBEDDED.iter().map(|&(name, _)| name)
    }

    /// The int8 model in a file.
    #[doc(hidden)]
    pub fn read(archive: &Archive) -> Result<Self> {
        let card: Card = archive.card()?;
        if card.family == Family::Research {
            return Err(Error::ResearchModel { name: archive.name().to_owned() });
        }
        let alphabet = Alphabet::read(archive)?;
        let scorer = network::read(archive, &card, alphabet.size())?;
        let needs_lexicon = [Feature::WordsStarting, Feature::WordsEnding]
            .iter()
            .any(|feature| archive.has(feature.tensor_name()));
        Ok(Self::from_parts(Parts {
            lexicon: needs_lexicon.then(|| Lexicon::read(archive)).transpose()?,
            chain: card.tags.map(|tags| Chain::read(archive, tags)).transpose()?,
            terms: terms::read(archive)?,
            scorer,
            alphabet,
            card,
        }))
    }

    /// A model around any scorer, which is how the trainer runs float networks.
    #[doc(hidden)]
    pub fn from_parts(parts: Parts) -> Self {
        Self { parts: Arc::new(parts), own_dictionary: Arc::default(), kernel: Kernel::best() }
    }

    /// What the model says about itself.
    pub fn card(&self) -> &Card {
        &self.parts.card
    }

    /// The user words that the model was adapted with. They apply beside any others.
    pub fn terms(&self) -> &[Entry] {
        &self.parts.terms
    }

    /// What the model is made of.
    #[doc(hidden)]
    pub fn parts(&self) -> &Parts {
        &self.parts
    }

    /// What the model's lexicon says about a word, if it has it.
    #[doc(hidden)]
    pub fn usage(&self, word: &str) -> Option<Usage> {
        let (mut units, mut reader) = (units::Units::default(), Reader::default());
        units.read(word, self.alphabet());
        reader.read(self.alphabet(), self.parts.lexicon.as_ref(), &units.symbols, || true);
        reader.words.usage(units.inner())
    }

    /// The same model on other vector instructions. The results are the same, bit for bit.
    pub fn with_kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// The units of one line and the network's scores for them, for decoders outside the library.
    #[doc(hidden)]
    pub fn raw_scores(&self, line: &str) -> (units::Units, Scores) {
        let (mut units, mut scored) = (units::Units::default(), Scored::default());
        units.read(line, self.alphabet());
        self.score(&units.symbols, &[], &[], &mut scored);
        (units, scored.scores)
    }

    pub(crate) fn for_job(self, wanted: Job) -> Result<Self> {
        match self.card().job {
            found if found == wanted => Ok(self),
            found => Err(Error::WrongJob { wanted, found }),
        }
    }

    /// The model's terms, then `entries`, which overrule them. Its job has only one `pattern`.
    pub(crate) fn dictionary(
        &self,
        entries: impl IntoIterator<Item = Entry>,
        pattern: Pattern,
    ) -> Result<Dictionary> {
        let mut entries = entries.into_iter().peekable();
        let is_own = entries.peek().is_none();
        if let Some(own) = self.own_dictionary.get().filter(|_| is_own) {
            return Ok(own.clone());
        }
        let dictionary =
            Dictionary::new(self.terms().iter().cloned().chain(entries), pattern, self.alphabet())?;
        Ok(if is_own { self.own_dictionary.get_or_init(|| dictionary).clone() } else { dictionary })
    }

    pub(crate) fn kernel(&self) -> Kernel {
        self.kernel
    }

    pub(crate) fn alphabet(&self) -> &Alphabet {
        &self.parts.alphabet
    }

    /// Scores the gaps of a text. `given` says what stands in each, and is empty if nothing can.
    /// `settled` has the gaps that a person has decided, and whether each is a boundary.
    pub(crate) fn score(
        &self,
        symbols: &[Symbol],
        given: &[u8],
        settled: &[(usize, bool)],
        scored: &mut Scored,
    ) {
        self.read_features(symbols, scored);
        self.score_features(symbols, given, settled, scored);
    }

    /// Starts to load what scoring some symbols will need. For the lexicon that is nearly the work
    /// of a search, which only pays if it has been pushed out of the cache.
    #[inline(always)]
    pub(crate) fn prefetch(&self, symbols: &[Symbol], with_lexicon: bool) {
        self.parts.scorer.prefetch(symbols);
        if with_lexicon && let Some(lexicon) = &self.parts.lexicon {
            lexicon.prefetch(symbols);
        }
    }

    /// The first half of [`score`](Self::score).
    #[inline(always)]
    pub(crate) fn read_features(&self, symbols: &[Symbol], scored: &mut Scored) {
        scored.reader.read(self.alphabet(), self.parts.lexicon.as_ref(), symbols, || true);
    }

    /// The second half.
    #[inline(always)]
    pub(crate) fn score_features(
        &self,
        symbols: &[Symbol],
        given: &[u8],
        settled: &[(usize, bool)],
        Scored { reader, scores }: &mut Scored,
    ) {
        let Parts { card, scorer, .. } = &*self.parts;
        settled.iter().for_each(|&(gap, is_boundary)| reader.words.settle(gap, is_boundary));
        scores.reshape(card.job.classes(card.tags), symbols.len());
        scorer.score(self.kernel, reader.evidence(symbols, given), scores);
    }

    /// Adds the odds of a boundary to `margins`, in which every gap beside an edge is already cut.
    #[inline(always)]
    pub(crate) fn add_margins(
        &self,
        scored: &Scored,
        split_names: bool,
        symbols: &[Symbol],
        margins: &mut [f32],
    ) {
        let Some(chain) = &self.parts.chain else {
            return gaps::add_margins(&scored.scores, split_names, margins);
        };
        units::lines(symbols).for_each(|line| chain.add_margins(&scored.scores, line, margins));
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Model({} on {})", self.card().name, self.kernel)
    }
}

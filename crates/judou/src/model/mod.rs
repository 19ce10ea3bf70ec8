//! A trained model: checked once when it is loaded, then immutable and shared.

pub(crate) mod archive;
pub(crate) mod card;
mod embedded;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use self::archive::Archive;
use self::card::{Card, Job};
use self::embedded::EMBEDDED;
use crate::dictionary::Match;
use crate::network::features::Reader;
use crate::network::lexicon::Lexicon;
use crate::network::{Network, Scorer, Scores};
use crate::tags::Chain;
use crate::text::alphabet::{Alphabet, Symbol};
use crate::text::units;
use crate::{Error, Kernel, Result, gaps};

/// A loaded model. Clones share its tables, and any number of threads may use it at once.
#[derive(Clone)]
pub struct Model {
    parts: Arc<Parts>,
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
        let path = name_or_path.as_ref();
        match EMBEDDED.iter().find(|(name, _)| path.as_os_str() == *name) {
            Some((name, bytes)) => Self::read(&Archive::embedded(name, bytes)?),
            None if matches!(path.try_exists(), Ok(false)) => Err(Error::UnknownModel {
                name: path.display().to_string(),
                embedded: Self::embedded_names().collect::<Vec<_>>().join(", "),
            }),
            None => Self::read(&Archive::open(path)?),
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

    fn read(archive: &Archive) -> Result<Self> {
        let card: Card = archive.card()?;
        let alphabet = Alphabet::read(archive)?;
        let network = Network::read(archive, &card, alphabet.size())?;
        let lexicon = network.needs_lexicon().then(|| Lexicon::read(archive)).transpose()?;
        let chain = card.tags.map(|tags| Chain::read(archive, tags)).transpose()?;
        Ok(Self::from_parts(Parts { card, alphabet, lexicon, scorer: Box::new(network), chain }))
    }

    /// A model around any scorer, which is how the trainer runs float networks.
    #[doc(hidden)]
    pub fn from_parts(parts: Parts) -> Self {
        Self { parts: Arc::new(parts), kernel: Kernel::best() }
    }

    /// What the model says about itself.
    pub fn card(&self) -> &Card {
        &self.parts.card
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

    pub(crate) fn alphabet(&self) -> &Alphabet {
        &self.parts.alphabet
    }

    /// Scores the gaps of a text. `given` says what stands in each, and is empty if nothing can.
    pub(crate) fn score(
        &self,
        symbols: &[Symbol],
        given: &[u8],
        user_words: &[Match],
        Scored { reader, scores }: &mut Scored,
    ) {
        let Parts { card, alphabet, lexicon, scorer, .. } = &*self.parts;
        self.kernel.vectorize(
            #[inline(always)]
            || reader.read(alphabet, lexicon.as_ref(), symbols, || true),
        );
        user_words
            .iter()
            .filter(|found| !found.is_forbidden)
            .for_each(|found| reader.words.add(found.units.clone()));
        scores.reshape(card.job.classes(card.tags), symbols.len());
        scorer.score(self.kernel, reader.evidence(symbols, given), scores);
    }

    /// Adds the odds of a boundary to `margins`, in which every gap beside an edge is already cut.
    pub(crate) fn add_margins(
        &self,
        scored: &Scored,
        split_names: bool,
        symbols: &[Symbol],
        margins: &mut [f32],
    ) {
        let Some(chain) = &self.parts.chain else {
            return self.kernel.vectorize(
                #[inline(always)]
                || gaps::add_margins(&scored.scores, split_names, margins),
            );
        };
        units::lines(symbols).for_each(|line| chain.add_margins(&scored.scores, line, margins));
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Model({} on {})", self.card().name, self.kernel)
    }
}

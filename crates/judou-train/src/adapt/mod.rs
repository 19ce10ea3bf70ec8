//! Fits a trained model to a domain, from what its user has: terms, labelled text or raw text.

mod check;
mod fit;
mod held_out;
mod raw_text;
mod report;
mod settings;

use std::path::{Path, PathBuf};

use judou::internals::{Archive, write_terms};
use judou::{Card, Encoding, Entry, Job, Model, TextReader};

use self::held_out::HeldOut;
use self::raw_text::RawText;
pub use self::report::{Example, Measure, Report, Scores};
use self::settings::Teaching;
use crate::corpus::{Corpus, Format, Reading};
use crate::discover::Discovery;
use crate::network::stored::{model_of, read_model};
use crate::{Error, Event, Result, load_model};

/// What a model is adapted with. Any of the three kinds of material may be missing.
#[derive(Clone, Debug, Default)]
pub struct Adaptation {
    /// The embedded model or the model file to start from.
    pub from: PathBuf,
    /// User words, which the new model carries.
    pub terms: Vec<Entry>,
    /// Labelled text, wholly or partly annotated.
    pub corpora: Vec<PathBuf>,
    /// Text without labels.
    pub raw: Vec<PathBuf>,
    /// The model that labels `raw`. Without one the model teaches itself, with the words that it discovers.
    pub teacher: Option<PathBuf>,
    /// The format of `corpora`, unless their names give it.
    pub format: Option<Format>,
    /// The encoding of `corpora` and `raw`.
    pub encoding: Encoding,
    /// Lines of TOML that override the training settings.
    pub overrides: Vec<String>,
}

impl Adaptation {
    /// Returns the new model's file, and what became of the adaptation.
    pub fn run(&self, report: impl FnMut(Event<'_>)) -> Result<(Vec<u8>, Report)> {
        let archive = Model::archive(&self.from)?;
        let start = read_model(&archive)?;
        let raw = RawText::read(&self.raw, self.encoding)?;
        let labelled = self.labelled(start.card().job, &raw)?;
        self.learn(archive, start, labelled, &raw, report)
    }

    /// The same for a model that is open, and a partly annotated corpus in memory.
    #[doc(hidden)]
    pub fn of_corrections(
        from: &str,
        archive: Archive,
        records: &str,
        report: impl FnMut(Event<'_>),
    ) -> Result<(Vec<u8>, Report)> {
        const NAME: &str = "corrections";
        let start = read_model(&archive)?;
        let reading = Reading { format: Some(Format::Jsonl), ..Reading::new(start.card().job) };
        let text = TextReader::new(NAME, records.as_bytes(), reading.encoding);
        let corpus = Corpus::parse(NAME.to_owned(), text, reading)?;
        check::suits(&corpus, reading.job)?;
        let adaptation = Self { from: from.into(), corpora: vec![NAME.into()], ..Self::default() };
        adaptation.learn(archive, start, Some(corpus), &RawText::default(), report)
    }

    fn learn(
        &self,
        archive: Archive,
        start: Model,
        labelled: Option<Corpus>,
        raw: &RawText,
        report: impl FnMut(Event<'_>),
    ) -> Result<(Vec<u8>, Report)> {
        let job = start.card().job;
        let discovered = self.discover(&start, raw)?;
        let terms = [start.terms(), &discovered, &self.terms].concat();
        let self_labelled =
            self.teaches_itself().then(|| self.self_labelled(&terms, raw)).transpose()?;
        let split = labelled.map(|corpus| HeldOut::split(corpus, job, self.teacher.is_some()));
        let (labelled, held_out) = split.transpose()?.unzip();
        let samples = self.samples(held_out.as_ref(), self_labelled.as_ref());

        let teaching = Teaching { labelled, self_labelled };
        let recipe = settings::recipe(self, &archive, &teaching)?;
        // While the weights are as they were, only their own recipe describes them.
        let Card { recipe: own_recipe, parts_units, .. } = start.card().clone();
        let card = Card { recipe: own_recipe, parts_units, ..recipe.card() };
        let untrained = with_terms(&archive, &terms, &card)?;
        let score =
            |model: &Model| held_out.as_ref().map(|held_out| held_out.score(model)).transpose();
        let to_beat = held_out.as_ref().zip(score(&model_of(&untrained)?)?);
        let trained = fit::fit(&recipe, archive, terms, teaching, to_beat, report)?;

        let is_trained = trained.is_some();
        let bytes = trained.map_or(Ok(untrained), |tensors| tensors.finish(&recipe.card()))?;
        let adapted = model_of(&bytes)?;
        let scores = held_out.as_ref().zip(score(&start)?.zip(score(&adapted)?));
        let report = Report {
            scores: scores.map(|(held_out, (before, after))| Scores {
                measure: held_out.measure,
                lines: held_out.lines().len(),
                before,
                after,
            }),
            is_trained,
            terms: self.terms.len(),
            discovered: discovered.len(),
            new_characters: adapted.parts().alphabet.size() - start.parts().alphabet.size(),
            examples: report::examples(&start, &adapted, &samples)?,
        };
        Ok((bytes, report))
    }

    fn teaches_itself(&self) -> bool {
        !self.raw.is_empty() && self.teacher.is_none()
    }

    /// The user's corpora and the teacher's labels, as one.
    fn labelled(&self, job: Job, raw: &RawText) -> Result<Option<Corpus>> {
        let reading = Reading { format: self.format, encoding: self.encoding, ..Reading::new(job) };
        let mut corpora: Vec<Corpus> =
            self.corpora.iter().map(|path| Corpus::read(path, reading)).collect::<Result<_>>()?;
        corpora.iter().try_for_each(|corpus| check::suits(corpus, job))?;
        if let Some(teacher) = self.teacher.as_ref().map(load_model).transpose()? {
            if teacher.card().job != job {
                return Err(
                    judou::Error::WrongJob { wanted: job, found: teacher.card().job }.into()
                );
            }
            corpora.push(raw.label(&teacher)?);
        }
        Ok(corpora.into_iter().reduce(|mut all, corpus| {
            all.name = format!("{}, {}", all.name, corpus.name);
            all.lines.extend(corpus.lines);
            all
        }))
    }

    /// The new words of the raw text, if the model is to teach itself.
    fn discover(&self, start: &Model, raw: &RawText) -> Result<Vec<Entry>> {
        if !self.teaches_itself() {
            return Ok(Vec::new());
        }
        let job = start.card().job;
        if job != Job::Segment {
            let reason = format!(
                "only a model for `segment` learns from raw text; `{job}` needs a corpus or terms"
            );
            return Err(Error::unusable(self.from.display(), reason));
        }
        let found = Discovery::default().search(start, raw.readers().map(Ok))?;
        Ok(found.into_iter().map(|candidate| Entry::word(candidate.word)).collect())
    }

    /// The model that labels the raw text. `zh` has a better judge of its own standard at hand.
    fn labeller(&self) -> &Path {
        let accurate = Model::embedded_names().find(|&name| name == "zh-accurate");
        let own = accurate.filter(|_| self.from.as_os_str() == "zh").map_or(&*self.from, Path::new);
        self.teacher.as_deref().unwrap_or(own)
    }

    fn self_labelled(&self, terms: &[Entry], raw: &RawText) -> Result<Corpus> {
        let archive = Model::archive(self.labeller())?;
        let labeller = model_of(&with_terms(&archive, terms, &archive.card()?)?)?;
        raw.label(&labeller)
    }

    /// Texts in which to look for examples of what changed.
    fn samples(&self, held_out: Option<&HeldOut>, self_labelled: Option<&Corpus>) -> Vec<String> {
        const MOST: usize = 500;
        match held_out.map(HeldOut::lines).or(self_labelled.map(|corpus| &corpus.lines[..])) {
            Some(lines) => lines.iter().take(MOST).map(|line| line.text.clone()).collect(),
            None => self
                .terms
                .iter()
                .take(MOST)
                .map(|term| term.word.split_whitespace().collect())
                .collect(),
        }
    }
}

/// A model's file with other terms and another card.
fn with_terms(archive: &Archive, terms: &[Entry], card: &Card) -> Result<Vec<u8>> {
    let mut writer = archive.to_writer();
    write_terms(terms, &mut writer);
    Ok(writer.finish(card)?)
}

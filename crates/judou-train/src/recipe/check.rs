//! What a recipe must satisfy beyond its types, so that a run never fails halfway.

use judou::internals::{Feature, LOOKUP_TABLES, PART, WIDTH_STEP};
use judou::{Cell, Family, Job};

use super::{Loss, Pretraining, Recipe, is_name};

impl Recipe {
    pub(super) fn check(&self) -> Result<(), &'static str> {
        let Self { training, network, augment, .. } = self;
        let tables = || self.embedding.values();
        let is_size = |size: usize| size.is_multiple_of(WIDTH_STEP) && size <= 2048;
        let mut rates = tables().map(|table| table.dropout).chain([
            self.lexicon.dropout,
            network.dropout,
            augment.cut_lines,
            augment.join_lines,
            augment.give,
            augment.flawless,
        ]);
        let mut factors = tables().map(|table| table.learning_rate).chain([
            training.learning_rate,
            training.weight_decay,
            training.l2,
            training.divergence,
        ]);
        let demands = [
            (is_name(&self.name), "`name` must be letters, digits, - and _"),
            (self.width() > 0, "`embedding.character` is needed"),
            (
                tables().all(|table| table.width > 0 && is_size(table.width)),
                "each `width` must be a multiple of 16, up to 2048",
            ),
            (
                tables().all(|table| table.width <= self.width()),
                "no table may be wider than `embedding.character`",
            ),
            (
                tables().all(|table| {
                    (1..=28).contains(&table.bits) && table.width << table.bits <= 1 << 28
                }),
                "a table may hold at most 2^28 numbers, and `bits` is at least 1",
            ),
            (is_size(network.hidden), "`network.hidden` must be a multiple of 16, up to 2048"),
            (is_size(network.cells), "`network.cells` must be a multiple of 16, up to 2048"),
            (
                network.last_cells.is_none_or(|cells| {
                    cells > 0
                        && is_size(cells)
                        && network.layers > 1
                        && network.family == Family::Recurrent
                }),
                "`last_cells` is a multiple of 16, up to 2048, for `recurrent` with several `layers`",
            ),
            (
                match network.family.is_recurrent() {
                    true => (1..=8).contains(&network.layers) && network.cells > 0,
                    false => network.layers == 0,
                },
                "a recurrent network needs `cells` and 1 to 8 `layers`, and the others have none",
            ),
            (
                network.family != Family::Lookup
                    || self.job == Job::Segment && network.tags.is_none() && network.hidden == PART,
                "`lookup` is for `segment`, with `hidden = 16` and without `tags`",
            ),
            (
                network.family != Family::Lookup
                    || self
                        .embedding
                        .iter()
                        .map(|(&feature, table)| (feature, table.width))
                        .eq(LOOKUP_TABLES),
                "`lookup` needs `character`, `words_starting` and `words_ending` of width 64, and `bigram` of 32",
            ),
            (
                network.tags.is_some() || network.loss == Loss::Softmax,
                "the `crf` and `svm` losses need `network.tags`",
            ),
            (
                self.job != Job::Punctuate || augment.cut_lines + augment.join_lines == 0.0,
                "`punctuate` can neither cut nor join lines",
            ),
            (
                self.job != Job::Punctuate || !self.has_lexicon(),
                "`punctuate` has no words for a lexicon",
            ),
            (
                rates.all(|rate| (0.0..1.0).contains(&rate)),
                "each dropout and each rate under `augment` must be at least 0 and below 1",
            ),
            (
                factors.all(|factor| (0.0..=10.0).contains(&factor)),
                "each `learning_rate`, `weight_decay`, `l2` and `divergence` must be from 0 to 10",
            ),
            (
                self.train
                    .iter()
                    .chain(&self.dev)
                    .all(|source| source.sample > 0.0 && source.sample <= 1.0),
                "each `sample` must be above 0, up to 1",
            ),
            (
                network.alpha.abs() <= 100.0 && network.beta.abs() <= 100.0,
                "`alpha` and `beta` must be from -100 to 100",
            ),
            (
                match self.pretraining {
                    Some(Pretraining::LanguageModel { .. }) => {
                        self.job == Job::Punctuate && network.layers > 0
                    }
                    Some(Pretraining::Kwse { .. }) => self.job != Job::Punctuate,
                    _ => true,
                },
                "`language_model` needs `punctuate` and a recurrent network, and `kwse` needs words",
            ),
            (
                network.family == Family::Research
                    || !network.windowed && !network.reads_word_bits() && network.decoder.is_none(),
                "`windowed`, `dictionary` and `decoder` need the family `research`",
            ),
            (
                !network.reads_word_bits() || network.cell == Cell::Lstm && network.layers == 1,
                "`dictionary` needs one layer of `lstm`",
            ),
            (
                network.decoder.is_none()
                    || network.tags.is_some()
                        && network.loss == Loss::Softmax
                        && network.hidden == 0,
                "`decoder` needs `tags`, the `softmax` loss and `hidden = 0`",
            ),
            (self.from.is_some() || training.divergence == 0.0, "`divergence` needs `from`"),
            (training.clip > 0.0, "`training.clip` must be above 0"),
            (
                (0.0..=1e5).contains(&training.epochs)
                    && (training.epochs > 0.0 || self.from.is_some()),
                "`training.epochs` must be above 0, up to 100000",
            ),
            ((1..=4096).contains(&training.runs), "`training.runs` must be from 1 to 4096"),
            (
                (8..=1024).contains(&training.run_length),
                "`training.run_length` must be from 8 to 1024",
            ),
            (training.evaluations > 0, "`training.evaluations` must be at least 1"),
            (
                self.train.iter().chain(&self.dev).all(|source| {
                    source.index.is_some() || source.only.len() + source.except.len() == 0
                }),
                "`only` and `except` need an `index`",
            ),
            (
                !(self.has_lexicon() && self.embedding.contains_key(&Feature::Written)),
                "a lexicon cannot be used with `embedding.written`",
            ),
            (
                !self.train.is_empty() && !self.dev.is_empty(),
                "a `[[train]]` and a `[[dev]]` are needed",
            ),
            (
                self.train
                    .iter()
                    .chain(&self.dev)
                    .all(|source| source.weight > 0.0 && source.weight <= 1e3),
                "each `weight` must be above 0, up to 1000",
            ),
        ];
        demands.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, demand)| Err(demand))
    }
}

//! Equally long runs side by side. Everything is stored step by step: `step * lanes + lane`.

use std::ops::Range;

use judou::internals::{EDGE, Evidence, Feature, Reader};

use super::Dataset;
use super::run::{CONTEXT, Run};
use super::sampler::Draw;
use crate::corpus::Label;
use crate::recipe::Recipe;

/// In place of a row that dropout took, or that pads a short lane.
pub(crate) const NO_ROW: u32 = u32::MAX;

/// An embedding table's feature and size.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub(crate) feature: Feature,
    pub(crate) rows: usize,
    pub(crate) width: usize,
}

impl Layout {
    pub(crate) fn all(recipe: &Recipe, alphabet_size: usize) -> Vec<Self> {
        let layouts = recipe.embedding.iter().map(|(&feature, table)| Self {
            feature,
            rows: feature.table_rows(alphabet_size).unwrap_or(1 << table.bits),
            width: table.width,
        });
        layouts.collect()
    }
}

pub(crate) struct Batch {
    pub(crate) steps: usize,
    pub(crate) lanes: usize,
    /// For each table, the row of each unit.
    pub(crate) rows: Vec<Vec<u32>>,
    /// Which units are edges, where a recurrent state starts afresh.
    pub(crate) edges: Vec<bool>,
    /// Which lengths of lexicon words start and end at each unit.
    pub(crate) word_bits: Vec<u8>,
    /// The label of the gap before each unit.
    pub(crate) labels: Vec<Label>,
    /// Only a batch for training has one.
    pub(crate) dropout_seed: Option<u64>,
}

impl Batch {
    /// A batch of nothing but edges.
    pub(crate) fn blank(tables: usize, steps: usize, lanes: usize) -> Self {
        let units = steps * lanes;
        Self {
            steps,
            lanes,
            rows: vec![vec![NO_ROW; units]; tables],
            edges: vec![true; units],
            word_bits: vec![0; units],
            labels: vec![Label::UNKNOWN; units],
            dropout_seed: None,
        }
    }

    /// The units whose gaps get scores: those with `reach` units on each side of the gap.
    pub(crate) fn scored(&self, reach: usize) -> Range<usize> {
        reach * self.lanes..(self.steps + 1 - reach) * self.lanes
    }

    /// Puts some units of a text at the start of a lane. `keep` is asked about each table's rows.
    pub(crate) fn fill(
        &mut self,
        lane: usize,
        layouts: &[Layout],
        evidence: Evidence<'_>,
        units: Range<usize>,
        mut keep: impl FnMut(usize) -> bool,
    ) {
        let mut found = vec![0; units.len()];
        for (table, (rows, layout)) in self.rows.iter_mut().zip(layouts).enumerate() {
            layout.feature.rows(evidence, units.clone(), layout.rows, &mut found);
            for (row, &found) in rows[lane..].iter_mut().step_by(self.lanes).zip(&found) {
                *row = if keep(table) { found } else { NO_ROW };
            }
        }
        for (place, unit) in (lane..).step_by(self.lanes).zip(units) {
            self.edges[place] = evidence.symbols[unit] == EDGE;
            self.word_bits[place] = evidence.word_bits(unit);
        }
    }

    /// A training batch with `run_length` scored gaps in each lane.
    pub(crate) fn sample(
        recipe: &Recipe,
        dataset: &Dataset,
        layouts: &[Layout],
        draws: &[Draw],
    ) -> Self {
        let steps = recipe.training.run_length + 2 * recipe.network.family.reach() - 1;
        let dropouts: Vec<f32> = recipe.embedding.values().map(|table| table.dropout).collect();
        let mut batch = Self::blank(layouts.len(), steps, draws.len());
        let (mut run, mut reader) = (Run::default(), Reader::default());
        for (lane, &draw) in draws.iter().enumerate() {
            let mut random = run.read(recipe, &dataset.streams, draw, steps);
            reader.read(&dataset.alphabet, dataset.lexicon.as_ref(), &run.symbols, || {
                random.f32() >= recipe.lexicon.dropout
            });
            let evidence = reader.evidence(&run.symbols, &run.given);
            let keep = |table: usize| dropouts[table] == 0.0 || random.f32() >= dropouts[table];
            batch.fill(lane, layouts, evidence, CONTEXT..CONTEXT + steps, keep);
            for (label, &given) in
                batch.labels[lane..].iter_mut().step_by(draws.len()).zip(&run.labels[CONTEXT..])
            {
                *label =
                    if recipe.network.tags.is_some() { given.for_tags(recipe.job) } else { given };
            }
            batch.dropout_seed = Some(random.u64(..));
        }
        batch
    }
}

//! Embedding tables. They live outside Burn, so that a step touches only the rows that it used.

use judou::Family;
use judou::internals::Feature;

use super::parameter::{Parameter, Update, add_to, uniform};
use crate::data::batch::{Batch, Layout, NO_ROW};

#[derive(Clone)]
pub(crate) struct Table {
    pub(crate) layout: Layout,
    pub(crate) parameter: Parameter,
    /// For each row, its place among those of the current update.
    places: Vec<u32>,
}

impl Table {
    /// Only characters start out random: an n-gram that was never seen must add nothing.
    pub(crate) fn new(layout: Layout, family: Family, random: &mut fastrand::Rng) -> Self {
        // A signal must be strong to come through a stack of cells at the start.
        let spread = if family == Family::Window { 0.2 } else { 1.0 };
        let count = layout.rows * layout.width;
        let values = if layout.feature == Feature::Character {
            uniform(random, count, spread)
        } else {
            vec![0.0; count]
        };
        Self {
            layout,
            parameter: Parameter::new(layout.feature.tensor_name(), values),
            places: vec![NO_ROW; layout.rows],
        }
    }

    /// Takes a step, given the rows that units used and the gradients of those units' vectors.
    pub(crate) fn update<'a>(
        &mut self,
        update: Update,
        uses: impl Iterator<Item = (u32, &'a [f32])>,
    ) {
        let width = self.layout.width;
        let (mut used, mut gradients) = (Vec::new(), Vec::new());
        for (row, gradient) in uses.filter(|&(row, _)| row != NO_ROW) {
            let place = &mut self.places[row as usize];
            if *place == NO_ROW {
                *place = used.len() as u32;
                used.push(row as usize);
                gradients.extend_from_slice(&gradient[..width]);
            } else {
                add_to(&mut gradients[*place as usize * width..][..width], gradient);
            }
        }
        self.parameter
            .update(update, used.iter().map(|row| row * width).zip(gradients.chunks_exact(width)));
        used.into_iter().for_each(|row| self.places[row] = NO_ROW);
    }
}

/// The vector of each unit of a batch: the sum of its rows.
pub(crate) fn embed(tables: &[Table], batch: &Batch) -> Vec<f32> {
    let width = tables[0].layout.width;
    let mut vectors = vec![0.0; batch.edges.len() * width];
    for (Table { layout, parameter, .. }, rows) in tables.iter().zip(&batch.rows) {
        for (vector, &row) in
            vectors.chunks_exact_mut(width).zip(rows).filter(|&(_, &row)| row != NO_ROW)
        {
            add_to(vector, &parameter.values[row as usize * layout.width..][..layout.width]);
        }
    }
    vectors
}

//! A unit's vector: the saturating sum of one int8 row from each table.

use std::ops::Range;

use super::features::{Evidence, Feature};
use crate::Result;
use crate::kernel::memory::prefetch;
use crate::model::archive::{Archive, Tensor};
use crate::scratch::grown;

/// Every table's width is a multiple of this.
pub const WIDTH_STEP: usize = 16;

struct Table {
    feature: Feature,
    values: Tensor<i8>,
    rows: usize,
    /// A narrow table adds to the first numbers of the vector.
    width: usize,
}

pub(super) struct Embedding {
    /// The characters' table comes first, and is as wide as the vector.
    tables: Vec<Table>,
}

impl Embedding {
    pub(super) fn read(archive: &Archive, alphabet_size: usize) -> Result<Self> {
        let mut tables: Vec<Table> = Vec::new();
        for feature in Feature::ALL {
            if feature == Feature::Character || archive.has(feature.tensor_name()) {
                let (values, [rows, width]) = archive.tensor(feature.tensor_name())?;
                let has_rows = match feature.table_rows(alphabet_size) {
                    Some(needed) => rows == needed,
                    None => rows.is_power_of_two() && (1..u32::BITS).contains(&rows.ilog2()),
                };
                let fits = width.is_multiple_of(WIDTH_STEP)
                    && tables.first().is_none_or(|first| width <= first.width);
                archive.require(has_rows && fits, "an embedding table has the wrong shape")?;
                tables.push(Table { feature, values, rows, width });
            }
        }
        Ok(Self { tables })
    }

    pub(super) fn width(&self) -> usize {
        self.tables[0].width
    }

    /// The tables' numbers, if these are their features and widths.
    pub(super) fn into_tables<const N: usize>(
        self,
        wanted: [(Feature, usize); N],
    ) -> Option<[Tensor<i8>; N]> {
        let fits = self.tables.iter().map(|table| (table.feature, table.width)).eq(wanted);
        let tables = self.tables.into_iter().map(|table| table.values).filter(|_| fits);
        tables.collect::<Vec<_>>().try_into().ok()
    }

    /// Writes the vectors of `units`. `rows` is scratch space for one number a unit.
    #[inline(always)]
    pub(super) fn embed(
        &self,
        evidence: Evidence<'_>,
        units: Range<usize>,
        rows: &mut Vec<u32>,
        vectors: &mut [i8],
    ) {
        let rows = grown(rows, units.len());
        for table in &self.tables {
            table.feature.rows(evidence, units.clone(), table.rows, rows);
            if matches!(table.feature, Feature::Bigram | Feature::Trigram) {
                rows.iter().for_each(|&row| prefetch(&table.values, row as usize * table.width));
            }
            let is_first = table.feature == Feature::Character;
            for (vector, &row) in vectors.chunks_exact_mut(self.width()).zip(&*rows) {
                let row = &table.values[row as usize * table.width..][..table.width];
                let steps = vector.as_chunks_mut::<WIDTH_STEP>().0.iter_mut();
                for (sums, &values) in steps.zip(row.as_chunks().0) {
                    *sums = if is_first { values } else { saturating_sum(*sums, values) };
                }
            }
        }
    }
}

#[inline(always)]
pub(super) fn saturating_sum<const WIDTH: usize>(
    mut sums: [i8; WIDTH],
    values: [i8; WIDTH],
) -> [i8; WIDTH] {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum = sum.saturating_add(value);
    }
    sums
}

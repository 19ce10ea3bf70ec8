//! A unit's vector: the saturating sum of one int8 row from each table.

use std::ops::Range;

use super::features::{Evidence, Feature};
use crate::Result;
use crate::model::archive::{Archive, Tensor};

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

    pub(super) fn has(&self, feature: Feature) -> bool {
        self.tables.iter().any(|table| table.feature == feature)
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
        let rows = super::grown(rows, units.len());
        for table in &self.tables {
            table.feature.rows(evidence, units.clone(), table.rows, rows);
            let is_first = table.feature == Feature::Character;
            // With constant widths, each row of a narrow network is a single instruction.
            match (self.width(), table.width) {
                (16, 16) => add_rows::<16, 16>(&table.values, rows, vectors, is_first),
                (32, 16) => add_rows::<32, 16>(&table.values, rows, vectors, is_first),
                (32, 32) => add_rows::<32, 32>(&table.values, rows, vectors, is_first),
                (stride, width) => {
                    for (vector, &row) in vectors.chunks_exact_mut(stride).zip(&*rows) {
                        let row = table.values[row as usize * width..][..width]
                            .as_chunks::<WIDTH_STEP>()
                            .0;
                        vector
                            .as_chunks_mut()
                            .0
                            .iter_mut()
                            .zip(row)
                            .for_each(|(sums, &values)| add(sums, values, is_first));
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn add_rows<const STRIDE: usize, const WIDTH: usize>(
    table: &[i8],
    rows: &[u32],
    vectors: &mut [i8],
    is_first: bool,
) {
    let table = table.as_chunks::<WIDTH>().0;
    let pairs = vectors
        .as_chunks_mut::<STRIDE>()
        .0
        .iter_mut()
        .map(|vector| &mut vector.as_chunks_mut().0[0])
        .zip(rows);
    if is_first {
        for (sums, &row) in pairs {
            *sums = table[row as usize];
        }
    } else {
        for (sums, &row) in pairs {
            add(sums, table[row as usize], false);
        }
    }
}

#[inline(always)]
fn add<const WIDTH: usize>(sums: &mut [i8; WIDTH], mut values: [i8; WIDTH], is_first: bool) {
    if !is_first {
        for (value, &sum) in values.iter_mut().zip(&*sums) {
            *value = value.saturating_add(sum);
        }
    }
    *sums = values;
}

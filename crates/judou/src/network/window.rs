//! The top of every network: the vectors on both sides of a gap feed one hidden layer.

use std::ops::Range;

use super::Scores;
use super::dense::Dense;
use crate::Result;
use crate::kernel::{Kernel, LANES, Rows, Sums};
use crate::model::archive::Archive;
use crate::scratch::grown;

/// Gaps scored at a time: few enough for their vectors and sums to stay in the first-level cache.
const BLOCK: usize = 192;

pub(super) struct Window {
    /// The units that are seen on each side of a gap.
    reach: usize,
    width: usize,
    hidden: Option<Dense>,
    output: Dense,
}

#[derive(Default)]
pub(super) struct Scratch {
    sums: Vec<Sums>,
    hidden: Vec<i8>,
}

impl Window {
    pub(super) fn read(
        archive: &Archive,
        reach: usize,
        width: usize,
        classes: usize,
    ) -> Result<Self> {
        let inputs = 2 * reach * width;
        let hidden = archive
            .has("hidden.weights")
            .then(|| Dense::read(archive, "hidden", inputs))
            .transpose()?;
        let output = Dense::read(
            archive,
            "output",
            hidden.as_ref().map_or(inputs, |hidden| hidden.outputs),
        )?;
        archive.require(output.outputs == classes, "the classes do not fit the job")?;
        Ok(Self { reach, width, hidden, output })
    }

    /// Cuts `gaps` into blocks, each with the units whose vectors it needs.
    #[inline(always)]
    pub(super) fn blocks(
        &self,
        gaps: Range<usize>,
    ) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        let (reach, end) = (self.reach, gaps.end);
        gaps.step_by(BLOCK).map(move |first| {
            let last = (first + BLOCK).min(end) - 1;
            (first..last + 1, first - reach..last + reach)
        })
    }

    #[inline(always)]
    pub(super) fn score(
        &self,
        kernel: Kernel,
        vectors: &[i8],
        gaps: Range<usize>,
        scratch: &mut Scratch,
        scores: &mut Scores,
    ) {
        let mut rows = Rows { values: vectors, stride: self.width };
        if let Some(hidden) = &self.hidden {
            let sums = grown(&mut scratch.sums, gaps.len() * hidden.matrix.blocks());
            kernel.multiply(&hidden.matrix, rows, sums);
            let values = grown(&mut scratch.hidden, gaps.len() * hidden.outputs);
            hidden.rectify(sums, values);
            rows = Rows { values, stride: hidden.outputs };
        }
        let blocks = self.output.matrix.blocks();
        let sums = grown(&mut scratch.sums, gaps.len() * blocks);
        kernel.multiply(&self.output.matrix, rows, sums);
        for (class, &scale) in
            self.output.scales.as_flattened()[..self.output.outputs].iter().enumerate()
        {
            let scores = &mut scores.class_mut(class)[gaps.clone()];
            for (score, sums) in scores.iter_mut().zip(sums.chunks_exact(blocks)) {
                *score = sums[class / LANES].0[class % LANES] as f32 * scale;
            }
        }
    }
}

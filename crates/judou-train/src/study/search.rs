//! The scored search for breaks: the sum of the tags' log probabilities, α times those of their
//! transitions, and β for each sentence.

use std::fmt;
use std::path::Path;

use judou::internals::{MARGIN, Scores, Units};
use judou::{Job, Model};
use rayon::prelude::*;

use super::decoders::Decoder;
use super::table::Table;
use crate::Result;
use crate::corpus::{Corpus, Line};
use crate::data::tag_counts::TagCounts;
use crate::eval::marks::{self, MarkScores};
use crate::plot::{self, Panel};

type Sweep = Vec<(f64, f64)>;

/// A search whose α is tuned for accuracy, and then its β for F1.
pub(super) struct Search {
    counts: TagCounts,
    alpha: f32,
    beta: f32,
    sweeps: [Sweep; 2],
}

/// A corpus with the tag scores of each line.
struct Scored<'a> {
    gold: &'a Corpus,
    lines: Vec<(&'a Line, Units, Scores)>,
}

impl<'a> Scored<'a> {
    fn new<'m>(gold: &'a Corpus, model_for: impl Fn(&Line) -> &'m Model + Sync) -> Self {
        let score = |line: &'a Line| {
            let (units, scores) = model_for(line).raw_scores(&line.text);
            (line, units, scores)
        };
        Self {
            gold,
            lines: gold.lines.par_iter().filter(|line| !line.text.is_empty()).map(score).collect(),
        }
    }

    fn decode(
        &self,
        counts: &TagCounts,
        decoder: Decoder,
        alpha: f32,
        beta: f32,
    ) -> Result<MarkScores> {
        let chain = counts.chain(alpha, beta);
        let with_stops = |(line, units, scores): &(&Line, Units, Scores)| {
            let ends = decoder.breaks(&chain, scores, units.inner()).into_iter().chain([true]);
            let mut text: String = ends
                .zip(MARGIN..)
                .flat_map(|(ends, unit)| {
                    [&line.text[units.bytes(unit..unit + 1)], if ends { "。" } else { "" }]
                })
                .collect();
            text.push('\n');
            text
        };
        marks::score(
            self.gold,
            &Corpus::of_output(
                &self.lines.par_iter().map(with_stops).collect::<String>(),
                Job::Punctuate,
            ),
        )
    }
}

impl Search {
    pub(super) fn tune(counts: TagCounts, model: &Model, dev: &Corpus) -> Result<Self> {
        let scored = Scored::new(dev, |_| model);
        let sweep = |tenths: std::ops::RangeInclusive<i8>, figure: &dyn Fn(f32) -> Result<f64>| {
            let points: Sweep = tenths
                .step_by(2)
                .map(|tenths| Ok((f64::from(tenths) / 10.0, figure(f32::from(tenths) / 10.0)?)))
                .collect::<Result<_>>()?;
            let best = points
                .iter()
                .rev()
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .map_or(0.0, |point| point.0 as f32);
            Ok::<_, crate::Error>((best, points))
        };
        let (alpha, of_alpha) = sweep(0..=24, &|alpha| {
            Ok(scored.decode(&counts, Decoder::Viterbi, alpha, 0.0)?.break_accuracy)
        })?;
        let (beta, of_beta) = sweep(-20..=30, &|beta| {
            Ok(scored.decode(&counts, Decoder::Viterbi, alpha, beta)?.break_with_end_f1)
        })?;
        Ok(Self { counts, alpha, beta, sweeps: [of_alpha, of_beta] })
    }

    /// The Viterbi figures on a corpus, each line of which may have its own model.
    pub(super) fn score<'m>(
        &self,
        gold: &Corpus,
        model_for: impl Fn(&Line) -> &'m Model + Sync,
    ) -> Result<MarkScores> {
        Scored::new(gold, model_for).decode(&self.counts, Decoder::Viterbi, self.alpha, self.beta)
    }

    /// Adds a row for each decoder on the test text, and plots the sweeps on the development text.
    pub(super) fn compare_decoders(
        &self,
        name: &str,
        model: &Model,
        corpora: [&Corpus; 2],
        plot: &Path,
        table: &mut Table,
    ) -> Result<()> {
        let [dev, test] = corpora.map(|corpus| Scored::new(corpus, |_| model));
        let &Self { alpha, beta, .. } = self;
        for (label, decoder, beta) in [
            ("greedy".to_owned(), Decoder::Greedy, 0.0),
            (format!("beam 50, α {alpha}"), Decoder::Beam(50), 0.0),
            (format!("beam 50, {self}"), Decoder::Beam(50), beta),
            (format!("beam 200, {self}"), Decoder::Beam(200), beta),
            (format!("Viterbi, {self}"), Decoder::Viterbi, beta),
        ] {
            table.add_breaks(
                format!("{name} ({label})"),
                &test.decode(&self.counts, decoder, alpha, beta)?,
            );
        }
        let point = |power: u8, decoder: Decoder| {
            Ok((
                f64::from(power),
                dev.decode(&self.counts, decoder, alpha, beta)?.break_with_end_f1,
            ))
        };
        let of_beam: Sweep =
            (0..=8).map(|power| point(power, Decoder::Beam(1 << power))).collect::<Result<_>>()?;
        let of_viterbi = vec![point(0, Decoder::Viterbi)?, point(8, Decoder::Viterbi)?];
        let [of_alpha, of_beta] = self.sweeps.clone();
        plot::save(
            plot,
            "The search's settings, on the development text",
            &[
                Panel { x: "α", y: "accuracy", curves: vec![("", of_alpha)] },
                Panel { x: "β", y: "F1", curves: vec![("", of_beta)] },
                Panel {
                    x: "log2 of the beam's width",
                    y: "F1",
                    curves: vec![("beam", of_beam), ("Viterbi", of_viterbi)],
                },
            ],
        )
    }
}

impl fmt::Display for Search {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "α {}, β {}", self.alpha, self.beta)
    }
}

//! A training run, from a recipe to a model file.

mod checkpoint;
pub(crate) mod device;
pub(crate) mod snapshot;
pub(crate) mod stepper;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use judou::internals::FORMAT_VERSION;

pub use self::checkpoint::Point;
use self::checkpoint::State;
pub use self::device::Device;
use self::snapshot::Snapshot;
use self::stepper::Stepper;
use crate::data::Dataset;
use crate::network::Network;
use crate::plot::{self, Panel};
use crate::{Recipe, Result, files, pretrain};

/// The most work that a kill can cost.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(120);

/// Where a run reads and writes.
#[derive(Clone, Debug)]
pub struct Run {
    /// The folder that the recipe's paths start from.
    pub data: PathBuf,
    /// The folder for `model.safetensors`, `checkpoint.safetensors` and `curves.svg`.
    pub output: PathBuf,
    /// Starts afresh even if `output` has a checkpoint.
    pub restart: bool,
    /// Where the dense layers run.
    pub device: Device,
}

/// What a run tells its caller as it goes.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// A study turns to the row of this name.
    Row(&'a str),
    /// The data is loaded. `step` is above zero if a checkpoint was resumed.
    #[allow(missing_docs)]
    Started { step: usize, steps: usize, gaps_per_step: usize },
    /// One more step is done.
    Stepped,
    /// The model was scored. If it is the best so far, it was saved.
    #[allow(missing_docs)]
    Evaluated { point: Point, is_best: bool },
}

/// What a finished run leaves.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The file of the best model.
    pub model: PathBuf,
    /// Every evaluation.
    pub history: Vec<Point>,
    /// The development score of the last step's weights in float, to set beside that of int8.
    pub float_score: f64,
}

impl Run {
    /// Trains, or goes on from the checkpoint in the output folder.
    pub fn train(&self, recipe: &Recipe, report: impl FnMut(Event<'_>)) -> Result<Outcome> {
        Ok(self.train_on(recipe, &Dataset::load(recipe, &self.data)?, report)?.0)
    }

    pub(crate) fn train_on(
        &self,
        recipe: &Recipe,
        dataset: &Dataset,
        report: impl FnMut(Event<'_>),
    ) -> Result<(Outcome, Network)> {
        device::reporting_failure(|| self.take_steps(recipe, dataset, report))
    }

    fn take_steps(
        &self,
        recipe: &Recipe,
        dataset: &Dataset,
        mut report: impl FnMut(Event<'_>),
    ) -> Result<(Outcome, Network)> {
        std::fs::create_dir_all(&self.output).map_err(judou::Error::io(self.output.display()))?;
        let (checkpoint, model) =
            (self.output.join("checkpoint.safetensors"), self.output.join("model.safetensors"));
        let mut network = Network::new(recipe, dataset, self.device.open()?)?;
        let mut state = State {
            format: FORMAT_VERSION,
            recipe: recipe.text.clone(),
            data_fingerprint: dataset.fingerprint(),
            shards: self.device.shards(),
            step: 0,
            loss: (0.0, 0),
            history: Vec::new(),
        };
        if !self.restart && checkpoint.exists() {
            state.resume(&mut network, &checkpoint)?;
        } else if dataset.start.is_none() {
            pretrain::start(recipe, dataset, &self.data, &mut network)?;
        }

        let mut stepper = Stepper::new(recipe, dataset);
        let (steps, snapshot) =
            (stepper.steps, Snapshot { recipe, dataset, sample: stepper.sample() });
        report(stepper.started(state.step));
        let mut last_saved = Instant::now();
        while state.step < steps {
            state.step += 1;
            let (loss, gaps) =
                stepper.step(&mut network, state.step, state.shards, &state.history)?;
            state.loss = (state.loss.0 + loss, state.loss.1 + gaps);
            report(Event::Stepped);

            let is_due = stepper.is_evaluated(state.step);
            if is_due {
                let (bytes, score) = snapshot.export(&network)?;
                let point = stepper.point(state.step, std::mem::take(&mut state.loss), score);
                let is_best = state.history.iter().all(|earlier| earlier.score <= score);
                if is_best {
                    files::save(&model, &bytes)?;
                }
                state.history.push(point);
                plot_curves(&self.output.join("curves.svg"), &recipe.name, &state.history)?;
                report(Event::Evaluated { point, is_best });
            }
            if is_due || last_saved.elapsed() > CHECKPOINT_INTERVAL {
                state.save(&mut network, &checkpoint)?;
                last_saved = Instant::now();
            }
        }
        let float_score = snapshot.float_score(&network)?;
        Ok((Outcome { model, history: state.history, float_score }, network))
    }
}

fn plot_curves(path: &Path, name: &str, history: &[Point]) -> Result<()> {
    let panel = |y, value: fn(&Point) -> f64| Panel {
        x: "epoch",
        y,
        curves: vec![(y, history.iter().map(|point| (point.epoch, value(point))).collect())],
    };
    plot::save(
        path,
        name,
        &[panel("training loss", |point| point.loss), panel("development F1", |point| point.score)],
    )
}

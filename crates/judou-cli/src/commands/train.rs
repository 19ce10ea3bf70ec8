//! `judou train` and `judou compare`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};
use judou_train::{Device, Error, Event, Recipe, Run, Study};

use super::suggest_corpus_encoding;

#[derive(clap::Args)]
pub struct Options {
    /// The recipe, in TOML
    recipe: PathBuf,
    /// Override a setting, as in `--set training.epochs=3`; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    run: RunOptions,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let recipe = Recipe::read(&self.recipe, &self.set)?;
        let outcome = self
            .run
            .with_progress(&self.recipe, &recipe.name, |run, report| run.train(&recipe, report))?;
        _ = writeln!(io::stderr(), "the last weights in float: dev F1 {:.2}", outcome.float_score);
        Ok(writeln!(io::stdout(), "{}", outcome.model.display())?)
    }
}

#[derive(clap::Args)]
pub struct Compare {
    /// The study, in TOML
    study: PathBuf,
    #[command(flatten)]
    run: RunOptions,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let study = Study::read(&self.study)?;
        let table = self
            .run
            .with_progress(&self.study, &study.name, |run, report| study.run(run, report))?;
        Ok(io::stdout().write_all(table.as_bytes())?)
    }
}

#[derive(clap::Args)]
struct RunOptions {
    /// The folder that the paths of the data start from [default: that of the TOML file]
    #[arg(long, value_name = "FOLDER")]
    data: Option<PathBuf>,
    /// The folder for models, checkpoints and plots [default: runs/NAME]
    #[arg(long, short, value_name = "FOLDER")]
    output: Option<PathBuf>,
    /// Start afresh, even if the output folder has a checkpoint
    #[arg(long)]
    restart: bool,
    /// cpu, gpu or gpu:N
    #[arg(long, value_name = "NAME", default_value = "cpu")]
    device: Device,
}

impl RunOptions {
    fn with_progress<T>(
        self,
        file: &Path,
        name: &str,
        work: impl FnOnce(&Run, &mut dyn FnMut(Event<'_>)) -> judou_train::Result<T>,
    ) -> Result<T> {
        let run = Run {
            data: self.data.unwrap_or_else(|| file.with_file_name("")),
            output: self.output.unwrap_or_else(|| Path::new("runs").join(name)),
            restart: self.restart,
            device: self.device,
        };
        let outcome = with_bar(|report| work(&run, report))?;
        outcome.map_err(|error| match error {
            Error::OtherRun { .. } => {
                anyhow!("{error}; choose another --output, or overwrite it with --restart")
            }
            other => suggest_corpus_encoding("`encoding` in the recipe")(other),
        })
    }
}

/// Lends `work` something to report its training to.
pub fn with_bar<T>(work: impl FnOnce(&mut dyn FnMut(Event<'_>)) -> T) -> Result<T> {
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?;
    let bar = ProgressBar::no_length().with_style(style);
    let outcome = work(&mut reporter(&bar));
    bar.finish_and_clear();
    Ok(outcome)
}

/// Moves the bar, which only a terminal shows, and logs each evaluation to standard error.
fn reporter(bar: &ProgressBar) -> impl FnMut(Event<'_>) {
    let (mut first_step, mut gaps) = (0, 0);
    let log = |line: String| bar.suspend(|| _ = writeln!(io::stderr(), "{line}"));
    move |event| match event {
        Event::Started { step, steps, gaps_per_step } => {
            (first_step, gaps) = (step, gaps_per_step);
            bar.reset();
            bar.set_length((steps - step.min(steps)) as u64);
            let resumed =
                if step > 0 { format!(", resuming after step {step}") } else { String::new() };
            log(format!("{steps} steps of {gaps} gaps{resumed}"));
        }
        Event::Row(name) => log(format!("== {name}")),
        Event::Stepped => bar.inc(1),
        Event::Evaluated { point, is_best } => {
            let speed = ((point.step - first_step) * gaps) as f64 / bar.elapsed().as_secs_f64();
            let best = if is_best { "  best" } else { "" };
            log(format!(
                "epoch {:6.2}  loss {:.4}  dev {:.2}  {speed:.0} gaps/s{best}",
                point.epoch, point.loss, point.score
            ));
        }
    }
}

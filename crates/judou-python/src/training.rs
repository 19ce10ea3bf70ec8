//! Adaptation, discovery and evaluation. Each gives the JSON that its command prints.

use std::path::PathBuf;

use judou::{Encoding, Entry};
use judou_train::adapt::Adaptation;
use judou_train::corpus::{Corpus, Format, Reading};
use judou_train::discover::Discovery;
use judou_train::eval::Scores;
use judou_train::eval::words::Scoring;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde_json::json;

use crate::engine::{Engine, Model};
use crate::errors::raise;
use crate::threads::{self, Stop};

/// A corpus's format, unless its name gives it, and its encoding.
type Layout = (Option<String>, String);

fn parse((format, encoding): Layout) -> PyResult<(Option<Format>, Encoding)> {
    let format = format.as_deref().map(str::parse).transpose();
    let format = format.map_err(|error| PyValueError::new_err(format!("format: {error}")))?;
    Ok((format, encoding.parse().map_err(raise)?))
}

fn run(
    py: Python<'_>,
    work: impl FnOnce(&Stop) -> judou_train::Result<serde_json::Value> + Send + 'static,
) -> PyResult<String> {
    Ok(threads::run(py, 0, work)?.map_err(raise)?.to_string())
}

#[pyfunction]
pub(crate) fn adapt(
    py: Python<'_>,
    start: PathBuf,
    output: PathBuf,
    words: (Vec<String>, Vec<String>),
    corpora: Vec<PathBuf>,
    raw: Vec<PathBuf>,
    layout: Layout,
) -> PyResult<String> {
    let ((format, encoding), terms) = (parse(layout)?, Entry::of_lists(words.0, words.1));
    let adaptation =
        Adaptation { from: start, terms, corpora, raw, format, encoding, ..Adaptation::default() };
    run(py, move |stop| {
        judou_train::check_model_path(&output)?;
        let (model, report) = adaptation.run(|_| stop.check())?;
        stop.check();
        judou_train::save(&output, &model)?;
        Ok(json!(report))
    })
}

#[pyfunction]
pub(crate) fn discover(
    py: Python<'_>,
    model: &Model,
    files: Vec<PathBuf>,
    encoding: &str,
    min_count: Option<u8>,
    min_score: Option<f32>,
) -> PyResult<String> {
    let (model, encoding, usual) =
        (model.0.clone(), encoding.parse().map_err(raise)?, Discovery::default());
    let discovery = Discovery {
        min_count: min_count.unwrap_or(usual.min_count),
        min_score: min_score.unwrap_or(usual.min_score),
    };
    run(py, move |_| Ok(json!(discovery.run(&model, &files, encoding)?)))
}

/// Scores `predicted`, or else the engine itself.
#[pyfunction]
pub(crate) fn evaluate(
    py: Python<'_>,
    engine: &Engine,
    gold: PathBuf,
    predicted: Option<PathBuf>,
    layout: Layout,
) -> PyResult<String> {
    let (tool, (format, encoding)) = (engine.0.clone(), parse(layout)?);
    run(py, move |_| {
        let plain = Reading::new(tool.job());
        let gold = Corpus::read(&gold, Reading { format, encoding, ..plain })?;
        let predicted = predicted.map(|path| Corpus::read(&path, plain)).transpose()?;
        let scoring = Scoring { split_names: true, ..Scoring::default() };
        Ok(json!(match predicted {
            Some(found) => Scores::of_output(tool.job(), &gold, &found, scoring)?,
            None => Scores::of_tool(&tool, &gold, scoring)?,
        }))
    })
}

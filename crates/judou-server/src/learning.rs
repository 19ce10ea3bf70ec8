//! Adapts a model to a proofreader's corrections, one run at a time.

use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use judou::{Corrections, Job, Tool};
use judou_train::Event;
use judou_train::adapt::{Adaptation, Report};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::failure::{Failure, Result};
use crate::models::{JobName, Offer, Origin};
use crate::proofreading::File;
use crate::work::{file, json};
use crate::{Server, Shared};

/// The runs whose models stay in memory.
const KEPT: usize = 8;

/// The latest runs, the newest first.
#[derive(Default)]
pub(crate) struct Runs(Mutex<VecDeque<Run>>);

#[derive(Clone, Default, Serialize, ToSchema)]
struct Run {
    /// Also the name of its model.
    name: String,
    /// From 0 to 1.
    progress: f32,
    /// Once it has succeeded: what `judou adapt --json` prints.
    #[schema(value_type = Option<Object>)]
    report: Option<Report>,
    /// Once it has failed: why.
    error: Option<String>,
    #[serde(skip)]
    model: Option<Arc<Offer>>,
}

impl Runs {
    fn lock(&self) -> MutexGuard<'_, VecDeque<Run>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn find(&self, name: &str) -> Result<Run> {
        let run = self.lock().iter().find(|run| run.name == name).cloned();
        run.ok_or_else(|| Failure::new(StatusCode::NOT_FOUND, "the server has no such run"))
    }

    pub(crate) fn model(&self, name: &str) -> Option<Arc<Offer>> {
        self.find(name).ok()?.model
    }

    fn begin(&self) -> Result<Run> {
        let mut runs = self.lock();
        if runs.front().is_some_and(|run| run.report.is_none() && run.error.is_none()) {
            return Err(Failure::new(StatusCode::CONFLICT, "another run is in progress"));
        }
        // The name cannot be guessed, which keeps one user's model from the others.
        let name = format!("learnt-{:016x}", getrandom::u64().map_err(Failure::internal)?);
        runs.retain(|run| run.error.is_none());
        runs.truncate(KEPT - 1);
        runs.push_front(Run { name, ..Run::default() });
        Ok(runs[0].clone())
    }

    fn update(&self, change: impl FnOnce(&mut Run)) {
        self.lock().front_mut().map(change);
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct LearningRequest {
    file: File,
    #[schema(value_type = JobName)]
    job: Job,
    /// The model to start from.
    model: Option<String>,
    /// For some places in the running text, what a person has put there.
    corrections: BTreeMap<usize, String>,
}

/// Starts to learn from corrections.
#[utoipa::path(post, path = "/v1/learning", request_body = LearningRequest,
    responses((status = ACCEPTED, body = Run), (status = "4XX", body = Failure)))]
pub(crate) async fn start(State(server): Shared, request: Request) -> Result<Response> {
    if !server.settings.may_learn {
        let reason = "learning is off beyond loopback: start the server with --allow-learning";
        return Err(Failure::new(StatusCode::FORBIDDEN, reason));
    }
    let work = |server: &Arc<Server>, body: LearningRequest| {
        let from = server.model(body.job, body.model.as_deref())?;
        let corpus =
            body.file.read()?.corpus(body.job, &Corrections::new(body.job, body.corrections)?);
        let (run, server) = (server.runs.begin()?, server.clone());
        let name = run.name.clone();
        std::thread::spawn(move || {
            let outcome =
                catch_unwind(AssertUnwindSafe(|| learn(&server.runs, &from, corpus, name)));
            server.runs.update(|run| match outcome {
                Ok(Ok((model, report))) => {
                    (run.progress, run.model, run.report) =
                        (1.0, Some(Arc::new(model)), Some(report));
                }
                Ok(Err(error)) => run.error = Some(error.to_string()),
                Err(_panic) => run.error = Some("learning failed".to_owned()),
            });
        });
        Ok((StatusCode::ACCEPTED, json(run)?).into_response())
    };
    server.answer(request, 1, work).await
}

fn learn(
    runs: &Runs,
    from: &Offer,
    corpus: String,
    name: String,
) -> judou_train::Result<(Offer, Report)> {
    let start = match &from.origin {
        Origin::Loaded(path) => judou::Model::archive(path)?,
        Origin::Learnt(bytes) => judou::internals::Archive::from_bytes(from.name.clone(), bytes)?,
    };
    let mut step_share = 0.0;
    let (bytes, report) =
        Adaptation::of_corrections(&from.name, start, &corpus, |event| match event {
            Event::Started { steps, .. } => step_share = (steps as f32).recip(),
            Event::Stepped => {
                runs.update(|run| run.progress = (run.progress + step_share).min(1.0))
            }
            _ => {}
        })?;
    let tool = Tool::new(judou_train::model_of(&bytes)?)?;
    Ok((Offer { name, tool, origin: Origin::Learnt(bytes) }, report))
}

/// How far a run has come.
#[utoipa::path(get, path = "/v1/learning/{name}", params(("name" = String, Path)),
    responses((status = OK, body = Run), (status = "4XX", body = Failure)))]
pub(crate) async fn progress(State(server): Shared, name: Name) -> Result<Response> {
    json(server.runs.find(&name.map(|name| name.0).unwrap_or_default())?)
}

/// The file of a run's model.
#[utoipa::path(get, path = "/v1/learning/{name}/model", params(("name" = String, Path)), responses(
    (status = OK, content_type = "application/octet-stream"), (status = "4XX", body = Failure)))]
pub(crate) async fn download(State(server): Shared, name: Name) -> Result<Response> {
    let run = server.runs.find(&name.map(|name| name.0).unwrap_or_default())?;
    match run.model.as_ref().map(|model| &model.origin) {
        Some(Origin::Learnt(bytes)) => file(bytes.clone()),
        _ => Err(Failure::new(StatusCode::NOT_FOUND, "this run has no model")),
    }
}

/// One that is not text is only a name that no run has.
type Name = std::result::Result<Path<String>, axum::extract::rejection::PathRejection>;

//! The models on offer. A request names one of these, and never a file.

use std::path::PathBuf;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use judou::{Job, Model, Tool};
use serde::Serialize;
use utoipa::ToSchema;

use crate::failure::{Failure, Result};
use crate::{Server, Shared};

/// The jobs, as the API's description names them.
#[derive(ToSchema)]
#[schema(as = Job, rename_all = "snake_case")]
#[allow(dead_code)]
pub(crate) enum JobName {
    Segment,
    Space,
    Punctuate,
}

/// A model that is ready for use.
pub(crate) struct Offer {
    pub(crate) name: String,
    pub(crate) tool: Tool,
    pub(crate) origin: Origin,
}

pub(crate) enum Origin {
    /// An embedded name, or one of the operator's files.
    Loaded(PathBuf),
    /// The bytes of its file.
    Learnt(Vec<u8>),
}

pub(crate) struct Models(Vec<Arc<Offer>>);

impl Models {
    /// A file takes the place of an embedded model of its name.
    pub(crate) fn load(files: &[PathBuf]) -> judou_train::Result<Self> {
        let mut offers: Vec<Arc<Offer>> = Vec::new();
        for path in Model::embedded_names().map(PathBuf::from).chain(files.iter().cloned()) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let tool = Tool::new(judou_train::load_model(&path)?)?;
            offers.retain(|offer| offer.name != name);
            offers.push(Arc::new(Offer { name, tool, origin: Origin::Loaded(path) }));
        }
        Ok(Self(offers))
    }
}

impl Server {
    /// The model of this name, or the job's own.
    pub(crate) fn model(&self, job: Job, name: Option<&str>) -> Result<Arc<Offer>> {
        let name = name.unwrap_or(job.default_model());
        let loaded = self.models.0.iter().find(|offer| offer.name == name).cloned();
        match loaded.or_else(|| self.runs.model(name)) {
            Some(offer) if offer.tool.job() == job => Ok(offer),
            Some(offer) => {
                Err(judou::Error::WrongJob { wanted: job, found: offer.tool.job() }.into())
            }
            None => {
                Err(Failure::unusable("model: the server has none of this name; see /v1/models"))
            }
        }
    }
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Catalogue {
    /// Learnt models are not listed: only who started a run knows its name.
    models: Vec<Listed>,
    may_learn: bool,
}

#[derive(Serialize, ToSchema)]
struct Listed {
    name: String,
    #[schema(value_type = JobName)]
    job: Job,
}

/// The models that requests may name.
#[utoipa::path(get, path = "/v1/models", responses((status = OK, body = Catalogue)))]
pub(crate) async fn list(State(server): Shared) -> Json<Catalogue> {
    let listed = |offer: &Arc<Offer>| Listed { name: offer.name.clone(), job: offer.tool.job() };
    let models = server.models.0.iter().map(listed).collect();
    Json(Catalogue { models, may_learn: server.settings.may_learn })
}

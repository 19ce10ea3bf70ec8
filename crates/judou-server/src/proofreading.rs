//! What the page needs. The server keeps nothing: each request brings its text and corrections.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::response::Response;
use base64::prelude::{BASE64_STANDARD, Engine};
use judou::{Corrections, Document, Job};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::failure::{Failure, Result};
use crate::models::JobName;
use crate::work::{cost_of, file, json};
use crate::{Server, Shared};

/// Plain text, or a Kanripo or TEI book.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    /// Its bytes.
    #[schema(content_encoding = "base64")]
    base64: String,
    /// Its encoding, if it has no byte order mark and is not UTF-8.
    encoding: Option<String>,
}

impl File {
    pub(crate) fn read(&self) -> Result<Document> {
        let bytes = BASE64_STANDARD.decode(&self.base64);
        let bytes = bytes.map_err(|error| Failure::unusable(format!("file.base64: {error}")))?;
        let encoding = self.encoding.as_deref().map(str::parse).transpose()?;
        Ok(Document::read("file", &bytes, encoding.unwrap_or_default())?)
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct OpenRequest {
    file: File,
    /// Without one, the script suggests it.
    #[schema(value_type = Option<JobName>)]
    job: Option<Job>,
    model: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Opened<'a> {
    #[schema(value_type = JobName)]
    job: Job,
    /// The running text, in stretches for /v1/review.
    passages: Vec<&'a str>,
}

/// Reads a file's running text.
#[utoipa::path(post, path = "/v1/open", request_body = OpenRequest,
    responses((status = OK, body = Opened), (status = "4XX", body = Failure)))]
pub(crate) async fn open(State(server): Shared, request: Request) -> Result<Response> {
    let work = |server: &Arc<Server>, body: OpenRequest| {
        let document = body.file.read()?;
        let job = body.job.unwrap_or_else(|| document.likely_job());
        let model = server.model(job, body.model.as_deref())?;
        json(Opened { job, passages: model.tool.passages(document.text()).collect() })
    };
    server.answer(request, 1, work).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ReviewRequest {
    text: String,
    #[schema(value_type = JobName)]
    job: Job,
    model: Option<String>,
    /// For some places in `text`, what a person has put there.
    #[serde(default)]
    corrections: BTreeMap<usize, String>,
}

#[derive(Serialize, ToSchema)]
struct Gap {
    /// The characters before it, with any spaces of its own.
    place: usize,
    holds: String,
    confidence: f32,
    is_doubtful: bool,
}

/// Decodes a text around its corrections. Gaps that surely stay empty are left out.
#[utoipa::path(post, path = "/v1/review", request_body = ReviewRequest,
    responses((status = OK, body = Vec<Gap>), (status = "4XX", body = Failure)))]
pub(crate) async fn review(State(server): Shared, request: Request) -> Result<Response> {
    let work = |server: &Arc<Server>, body: ReviewRequest| {
        let corrections = Corrections::new(body.job, body.corrections)?;
        let model = server.model(body.job, body.model.as_deref())?;
        let gap = |verdict: judou::Verdict| Gap {
            place: verdict.replaces.end,
            confidence: verdict.confidence,
            is_doubtful: verdict.is_doubtful(),
            holds: verdict.holds,
        };
        json(model.tool.review(&body.text, &corrections).into_iter().map(gap).collect::<Vec<_>>())
    };
    server.answer(request, cost_of(Job::Punctuate), work).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ExportRequest {
    file: File,
    #[schema(value_type = JobName)]
    job: Job,
    model: Option<String>,
    /// For some places in the running text, what a person has put there.
    #[serde(default)]
    corrections: BTreeMap<usize, String>,
    /// Give the corrections as a partly annotated corpus, in place of the finished text.
    #[serde(default)]
    corpus: bool,
}

/// The finished file, in its own format, or the corrections as a corpus.
#[utoipa::path(post, path = "/v1/export", request_body = ExportRequest, responses(
    (status = OK, content_type = "application/octet-stream"), (status = "4XX", body = Failure)))]
pub(crate) async fn export(State(server): Shared, request: Request) -> Result<Response> {
    let work = |server: &Arc<Server>, body: ExportRequest| {
        let (document, corrections) =
            (body.file.read()?, Corrections::new(body.job, body.corrections)?);
        if body.corpus {
            return file(document.corpus(body.job, &corrections).into_bytes());
        }
        file(document.finish(&server.model(body.job, body.model.as_deref())?.tool, &corrections)?)
    };
    server.answer(request, cost_of(Job::Punctuate), work).await
}

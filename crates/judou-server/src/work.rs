//! Reads a request's body, and does its work where it cannot hold up other requests.

use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Bytes, HttpBody};
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use judou::Job;
use serde::de::DeserializeOwned;
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::Semaphore;

use crate::Server;
use crate::failure::{Failure, Result};

const JSON: &str = "application/json";
const MOST_BYTES: usize = 16 << 20;
/// How long the rest of a body that is too large is taken in and thrown away.
const DISCARDING: Duration = Duration::from_secs(5);
/// Up to this cost, about 0.1 ms, work is done on the spot: a hand-over would take as long.
const TRIVIAL: usize = 4 << 10;
/// From this cost on, work waits its turn, which leaves a core to the rest.
const HEAVY: usize = 2 << 20;

/// Roughly the time that a job takes for each byte, beside that of `segment`.
pub(crate) fn cost_of(job: Job) -> usize {
    Job::Segment.bytes_per_millisecond() / job.bytes_per_millisecond()
}

pub(crate) struct Workers {
    pool: Handle,
    turns: Arc<Semaphore>,
}

impl Workers {
    /// Their threads are those of the runtime.
    pub(crate) fn start(cores: usize) -> io::Result<(Self, Runtime)> {
        let runtime =
            Builder::new_current_thread().max_blocking_threads(4 * cores).enable_all().build()?;
        let turns = Arc::new(Semaphore::new((cores - 1).max(1)));
        Ok((Self { pool: runtime.handle().clone(), turns }, runtime))
    }
}

impl Server {
    /// Answers with what `work` makes of the JSON body. `cost` is that of each of its bytes.
    pub(crate) async fn answer<Body: DeserializeOwned + 'static>(
        self: Arc<Self>,
        request: Request,
        cost: usize,
        work: fn(&Arc<Self>, Body) -> Result<Response>,
    ) -> Result<Response> {
        let bytes = read(request).await?;
        let (cost, Workers { pool, turns }) = (cost * bytes.len(), &self.workers);
        if cost <= TRIVIAL {
            return work(&self, parse(&bytes)?);
        }
        let turn = if cost < HEAVY { None } else { turns.clone().acquire_owned().await.ok() };
        let task = pool.clone().spawn_blocking(move || {
            let _turn = turn;
            work(&self, parse(&bytes)?)
        });
        task.await.map_err(Failure::internal)?
    }
}

async fn read(request: Request) -> Result<Vec<u8>> {
    let kind = request.headers().get(header::CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
    let kind = kind.and_then(|kind| kind.split(';').next()).unwrap_or_default();
    // A browser sends this type to another site only if that site agrees, which this one never does.
    if !kind.trim().eq_ignore_ascii_case(JSON) {
        let reason = "the Content-Type must be application/json";
        return Err(Failure::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, reason));
    }
    let waits_for_leave = request.headers().contains_key(header::EXPECT);
    let (mut body, mut bytes) = (request.into_body(), Vec::new());
    while body.size_hint().lower().saturating_add(bytes.len() as u64) <= MOST_BYTES as u64 {
        let Some(part) = next_part(&mut body).await? else { return Ok(bytes) };
        bytes.extend_from_slice(&part);
    }
    // Many clients read the answer only once they have sent everything, and a closed socket hides it.
    if !waits_for_leave || !bytes.is_empty() {
        let discard = async move { while let Ok(Some(_)) = next_part(&mut body).await {} };
        tokio::spawn(tokio::time::timeout(DISCARDING, discard));
    }
    let reason = format!("a body may have at most {} MiB", MOST_BYTES >> 20);
    Err(Failure::new(StatusCode::PAYLOAD_TOO_LARGE, reason))
}

async fn next_part(body: &mut axum::body::Body) -> Result<Option<Bytes>> {
    let frame = poll_fn(|context| Pin::new(&mut *body).poll_frame(context)).await.transpose();
    let frame = frame.map_err(|error| Failure::new(StatusCode::BAD_REQUEST, error))?;
    Ok(frame.map(|frame| frame.into_data().unwrap_or_default()))
}

fn parse<Body: DeserializeOwned>(bytes: &[u8]) -> Result<Body> {
    let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
    serde_json::from_slice(bytes).map_err(|error| {
        if !error.is_data() {
            return Failure::new(StatusCode::BAD_REQUEST, format!("malformed JSON: {error}"));
        }
        // Tracking the path is slow, so it is done only to name the key at fault.
        let again = &mut serde_json::Deserializer::from_slice(bytes);
        let named = serde_path_to_error::deserialize::<_, Body>(again).err();
        Failure::unusable(named.map_or(error.to_string(), |named| named.to_string()))
    })
}

pub(crate) fn json(value: impl serde::Serialize) -> Result<Response> {
    // `axum::Json` writes through a buffer that is far slower than a vector.
    json_response(|bytes| serde_json::to_writer(bytes, &value))
}

pub(crate) fn json_response(
    write: impl FnOnce(&mut Vec<u8>) -> serde_json::Result<()>,
) -> Result<Response> {
    let mut bytes = Vec::with_capacity(1 << 10);
    write(&mut bytes).map_err(Failure::internal)?;
    let mut response = Response::new(bytes.into());
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(JSON));
    Ok(response)
}

/// Bytes that a browser saves and never shows.
pub(crate) fn file(bytes: Vec<u8>) -> Result<Response> {
    Ok(([(header::CONTENT_DISPOSITION, "attachment")], bytes).into_response())
}

//! judou's HTTP API and proofreading page. `docs/serve.md` describes both.

mod failure;
mod guard;
mod jobs;
mod learning;
mod log;
mod models;
mod page;
mod proofreading;
mod work;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use axum::routing::get;
use axum::serve::ListenerExt;
use axum::{Json, Router, middleware};
use tokio::net::TcpListener;
use utoipa::openapi::{Info, OpenApiBuilder};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::failure::Failure;
use crate::learning::Runs;
use crate::log::Log;
use crate::models::Models;
use crate::work::Workers;

/// How long requests may still take once the server is told to stop.
const GRACE: Duration = Duration::from_secs(30);

/// What the operator decides.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Model files to offer beside the embedded ones.
    pub models: Vec<PathBuf>,
    /// The names by which clients may reach the server, beside addresses and `localhost`.
    pub hosts: Vec<String>,
    /// Whether clients may train models.
    pub may_learn: bool,
    /// Whether each request gets a line on standard error.
    pub logs: bool,
}

/// A server with its models loaded.
pub struct Server {
    settings: Settings,
    models: Models,
    runs: Runs,
    workers: Workers,
    log: Option<Log>,
}

type Shared = axum::extract::State<Arc<Server>>;

impl Server {
    /// Loads the models.
    pub fn new(settings: Settings) -> judou_train::Result<Self> {
        Ok(Self {
            models: Models::load(&settings.models)?,
            runs: Runs::default(),
            workers: Workers::new(),
            log: settings.logs.then(Log::start),
            settings,
        })
    }

    /// Calls `ready`, then serves until an interrupt or SIGTERM, and finishes the requests in hand.
    pub fn run(self, listener: std::net::TcpListener, ready: impl FnOnce()) -> io::Result<()> {
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime = builder.max_blocking_threads(self.workers.threads()).enable_all().build()?;
        let server = Arc::new(self);
        let outcome = runtime.block_on(async {
            listener.set_nonblocking(true)?;
            let listener = TcpListener::from_std(listener)?.tap_io(|tcp| _ = tcp.set_nodelay(true));
            let (stop, impatience) = (stop_signal()?, stop_signal()?);
            ready();
            let serving = axum::serve(listener, router(&server)).with_graceful_shutdown(stop);
            let deadline = async {
                impatience.await;
                _ = tokio::time::timeout(GRACE, tokio::signal::ctrl_c()).await;
            };
            tokio::select! {
                outcome = serving => outcome,
                () = deadline => Ok(()),
            }
        });
        runtime.shutdown_background();
        server.log.iter().for_each(Log::flush);
        outcome
    }
}

fn router(server: &Arc<Server>) -> Router {
    let mut info = Info::new("judou", env!("CARGO_PKG_VERSION"));
    info.description = Some("Offsets and places count characters (code points).".to_owned());
    let (api, description) = OpenApiRouter::with_openapi(OpenApiBuilder::new().info(info).build())
        .routes(routes!(health))
        .routes(routes!(jobs::segment))
        .routes(routes!(jobs::space))
        .routes(routes!(jobs::punctuate))
        .routes(routes!(models::list))
        .routes(routes!(proofreading::open))
        .routes(routes!(proofreading::review))
        .routes(routes!(proofreading::export))
        .routes(routes!(learning::start))
        .routes(routes!(learning::progress))
        .routes(routes!(learning::download))
        .split_for_parts();
    api.route("/openapi.json", get(|| async { Json(description) }))
        .merge(page::router())
        .fallback(async || Failure::new(StatusCode::NOT_FOUND, "no such path: see /openapi.json"))
        .method_not_allowed_fallback(async || {
            Failure::new(StatusCode::METHOD_NOT_ALLOWED, "wrong method: see /openapi.json")
        })
        .layer(middleware::from_fn_with_state(server.clone(), guard::screen))
        .layer(middleware::from_fn_with_state(server.clone(), log::record))
        .with_state(server.clone())
}

#[derive(serde::Serialize, utoipa::ToSchema)]
struct Health {
    status: &'static str,
}

/// Answers while the server runs.
#[utoipa::path(get, path = "/health", responses((status = OK, body = Health)))]
async fn health() -> Json<Health> {
    Json(Health { status: "ok" })
}

/// Listens from now on, and completes at the first signal to stop.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}

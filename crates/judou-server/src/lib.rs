//! judou's HTTP API and proofreading page. `docs/serve.md` describes both.

mod connections;
mod failure;
mod guard;
mod jobs;
mod learning;
mod log;
mod models;
mod page;
mod proofreading;
mod work;

use std::error::Error;
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use tower_service::Service;
use utoipa::openapi::{Info, OpenApiBuilder};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::failure::Failure;
use crate::learning::Runs;
use crate::log::Log;
use crate::models::Models;
use crate::work::Workers;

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
struct Server {
    settings: Settings,
    models: Models,
    runs: Runs,
    workers: Workers,
}

type Shared = State<Arc<Server>>;

/// Loads the models and calls `ready`. Then serves until an interrupt or SIGTERM, and finishes the
/// requests in hand.
pub fn serve(
    listener: TcpListener,
    settings: Settings,
    ready: impl FnOnce(),
) -> Result<(), Box<dyn Error + Send + Sync>> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let (models, (workers, runtime)) = (Models::load(&settings.models)?, Workers::start(cores)?);
    let server = Arc::new(Server { models, runs: Runs::default(), workers, settings });
    let (router, routes) = router(&server);
    let log = server.settings.logs.then(|| Log::start(routes)).transpose()?;
    let site = Arc::new(Site { server, router, log });
    let shared = site.clone();
    let answer = move |request| shared.clone().answer(request);
    let outcome = runtime.block_on(connections::serve(listener, cores, answer, ready));
    runtime.shutdown_background();
    site.log.iter().for_each(Log::flush);
    Ok(outcome?)
}

/// The routes, and what every request passes on its way to them.
struct Site {
    server: Arc<Server>,
    router: Router,
    log: Option<Log>,
}

impl Site {
    /// As layers of the router, the guard and the log would take longer than a short text does.
    /// So does the router itself, which the quickest job therefore goes past.
    async fn answer(self: Arc<Self>, request: Request) -> Response {
        let line = self.log.as_ref().map(|log| log.begin(&request));
        let headers = guard::headers(request.method());
        let mut response = match guard::screen(&request, &self.server.settings.hosts) {
            Ok(()) if request.method() == Method::POST && request.uri().path() == jobs::SEGMENT => {
                jobs::segment(State(self.server.clone()), request).await.into_response()
            }
            Ok(()) => self.router.clone().call(request).await.into_response(),
            Err(refusal) => refusal.into_response(),
        };
        response.headers_mut().extend(headers.iter().cloned());
        line.into_iter().for_each(|line| line.finish(response.status()));
        response
    }
}

/// The router, and the pattern of each of its routes.
fn router(server: &Arc<Server>) -> (Router, Vec<String>) {
    const DESCRIPTION: &str = "/openapi.json";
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
    let routes = description.paths.paths.keys().map(String::as_str);
    let routes = routes.chain(page::paths()).chain([DESCRIPTION]).map(str::to_owned).collect();
    let router = api
        .route(DESCRIPTION, get(|| async { Json(description) }))
        .merge(page::router())
        .fallback(async || Failure::new(StatusCode::NOT_FOUND, "no such path: see /openapi.json"))
        .method_not_allowed_fallback(async || {
            Failure::new(StatusCode::METHOD_NOT_ALLOWED, "wrong method: see /openapi.json")
        })
        .with_state(server.clone());
    (router, routes)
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

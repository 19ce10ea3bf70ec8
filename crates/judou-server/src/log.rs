//! A line for each request. It has the route, never the path or the body, so it holds no user text.

use std::io::{self, Write};
use std::sync::mpsc::{self, SyncSender};
use std::time::{Duration, Instant};

use axum::extract::{MatchedPath, Request, State};
use axum::http::Method;
use axum::middleware::Next;
use axum::response::Response;

use crate::Shared;

/// Lines beyond this many are dropped, so that a reader who stalls cannot stall the server.
const BACKLOG: usize = 1 << 14;
/// Lines are gathered for this long, since a write for each would cost as much as a short request.
const PAUSE: Duration = Duration::from_millis(20);

pub(crate) struct Log(SyncSender<String>);

impl Log {
    pub(crate) fn start() -> Self {
        let (sender, lines) = mpsc::sync_channel(BACKLOG);
        std::thread::spawn(move || {
            for mut text in &lines {
                String::extend(&mut text, lines.try_iter().take(BACKLOG));
                _ = io::stderr().write_all(text.as_bytes());
                std::thread::sleep(PAUSE);
            }
        });
        Self(sender)
    }

    /// Gives the last lines time to be written.
    pub(crate) fn flush(&self) {
        std::thread::sleep(2 * PAUSE);
    }
}

pub(crate) async fn record(State(server): Shared, request: Request, next: Next) -> Response {
    let Some(log) = &server.log else { return next.run(request).await };
    let (start, route) = (Instant::now(), request.extensions().get::<MatchedPath>().cloned());
    let method = match *request.method() {
        Method::GET => "GET",
        Method::POST => "POST",
        _ => "-",
    };
    let response = next.run(request).await;
    let (route, status) =
        (route.as_ref().map_or("-", MatchedPath::as_str), response.status().as_u16());
    _ = log.0.try_send(format!("{method} {route} {status} {} us\n", start.elapsed().as_micros()));
    response
}

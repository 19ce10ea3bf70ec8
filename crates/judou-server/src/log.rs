//! A line for each request. It has the route, never the path or the body, so it holds no user text.

use std::io::{self, Write};
use std::sync::mpsc::{self, SyncSender};
use std::time::{Duration, Instant};

use axum::extract::Request;
use axum::http::{Method, StatusCode};

/// Lines beyond this many are dropped, so that a reader who stalls cannot stall the server.
const BACKLOG: usize = 1 << 14;
/// Lines are gathered for this long, since a write for each would cost as much as a short request.
const PAUSE: Duration = Duration::from_millis(20);

pub(crate) struct Log {
    sender: SyncSender<String>,
    routes: matchit::Router<String>,
}

/// A request that is being answered.
pub(crate) struct Line<'a> {
    log: &'a Log,
    method: &'a str,
    route: &'a str,
    start: Instant,
}

impl Log {
    pub(crate) fn start(patterns: Vec<String>) -> Result<Self, matchit::InsertError> {
        let mut routes = matchit::Router::new();
        patterns.into_iter().try_for_each(|pattern| routes.insert(pattern.clone(), pattern))?;
        let (sender, lines) = mpsc::sync_channel(BACKLOG);
        std::thread::spawn(move || {
            for mut text in &lines {
                String::extend(&mut text, lines.try_iter().take(BACKLOG));
                _ = io::stderr().write_all(text.as_bytes());
                std::thread::sleep(PAUSE);
            }
        });
        Ok(Self { sender, routes })
    }

    pub(crate) fn begin(&self, request: &Request) -> Line<'_> {
        let method = match *request.method() {
            Method::GET => "GET",
            Method::POST => "POST",
            _ => "-",
        };
        let route = self.routes.at(request.uri().path()).map_or("-", |found| found.value);
        Line { log: self, method, route, start: Instant::now() }
    }

    /// Gives the last lines time to be written.
    pub(crate) fn flush(&self) {
        std::thread::sleep(2 * PAUSE);
    }
}

impl Line<'_> {
    pub(crate) fn finish(self, status: StatusCode) {
        let Self { log, method, route, start } = self;
        let (status, time) = (status.as_u16(), start.elapsed().as_micros());
        _ = log.sender.try_send(format!("{method} {route} {status} {time} us\n"));
    }
}

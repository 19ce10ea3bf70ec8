//! Keeps other web sites from using the server through a visitor's browser.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderName, HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::Shared;
use crate::failure::Failure;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

static HEADERS: [(HeaderName, HeaderValue); 4] = [
    header("content-security-policy", POLICY),
    header("cross-origin-resource-policy", "same-origin"),
    header("x-content-type-options", "nosniff"),
    header("cache-control", "no-store"),
];

const fn header(name: &'static str, value: &'static str) -> (HeaderName, HeaderValue) {
    (HeaderName::from_static(name), HeaderValue::from_static(value))
}

pub(crate) async fn screen(State(server): Shared, request: Request, next: Next) -> Response {
    let mut response = match objection(&request, &server.settings.hosts) {
        Some(reason) => Failure::new(StatusCode::FORBIDDEN, reason).into_response(),
        None => next.run(request).await,
    };
    response.headers_mut().extend(HEADERS.iter().cloned());
    response
}

fn objection(request: &Request, hosts: &[String]) -> Option<&'static str> {
    let header = |name: &str| request.headers().get(name).map(|value| value.to_str().unwrap_or(""));
    let host = header("host");
    // A site can point its own name at this machine, and then counts as the same origin.
    if host.is_some_and(|host| !is_own_host(host, hosts)) {
        return Some("this host name is not the server's: start it with --allow-host NAME");
    }
    let follows_link = request.method() == Method::GET && request.uri().path() == "/";
    let is_foreign = header("sec-fetch-site")
        .is_some_and(|site| !matches!(site, "same-origin" | "none") && !follows_link);
    let has_other_origin =
        header("origin").is_some_and(|origin| origin.split_once("://").map(|(_, own)| own) != host);
    (is_foreign || has_other_origin).then_some("other web sites may not call this server")
}

fn is_own_host(host: &str, hosts: &[String]) -> bool {
    host.parse().is_ok_and(|authority: Authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.parse::<IpAddr>().is_ok()
            || name.eq_ignore_ascii_case("localhost")
            || hosts.iter().any(|allowed| name.eq_ignore_ascii_case(allowed))
    })
}

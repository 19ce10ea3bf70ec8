//! Keeps other web sites from using the server through a visitor's browser.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::header::{HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderName, HeaderValue, Method, StatusCode};

use crate::failure::{Failure, Result};

const SEC_FETCH_SITE: HeaderName = HeaderName::from_static("sec-fetch-site");
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

static HEADERS: [(HeaderName, HeaderValue); 4] = [
    header("x-content-type-options", "nosniff"),
    header("content-security-policy", POLICY),
    header("cross-origin-resource-policy", "same-origin"),
    header("cache-control", "no-store"),
];

const fn header(name: &'static str, value: &'static str) -> (HeaderName, HeaderValue) {
    (HeaderName::from_static(name), HeaderValue::from_static(value))
}

/// The headers of an answer. What a POST gives is never cached, embedded or shown as a page.
pub(crate) fn headers(method: &Method) -> &'static [(HeaderName, HeaderValue)] {
    if method == Method::POST { &HEADERS[..1] } else { &HEADERS }
}

pub(crate) fn screen(request: &Request, hosts: &[String]) -> Result<()> {
    let refuse = |reason| Err(Failure::new(StatusCode::FORBIDDEN, reason));
    let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or(""));
    let host = header(HOST);
    // A site can point its own name at this machine, and then counts as the same origin.
    if host.is_some_and(|host| !is_own_host(host, hosts)) {
        return refuse("this host name is not the server's: start it with --allow-host NAME");
    }
    let follows_link = request.method() == Method::GET && request.uri().path() == "/";
    let is_foreign = header(SEC_FETCH_SITE)
        .is_some_and(|site| !matches!(site, "same-origin" | "none") && !follows_link);
    let has_other_origin =
        header(ORIGIN).is_some_and(|origin| origin.split_once("://").map(|(_, own)| own) != host);
    if is_foreign || has_other_origin {
        return refuse("other web sites may not call this server");
    }
    Ok(())
}

fn is_own_host(host: &str, hosts: &[String]) -> bool {
    host.parse().is_ok_and(|authority: Authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.parse::<IpAddr>().is_ok()
            || name.eq_ignore_ascii_case("localhost")
            || hosts.iter().any(|allowed| name.eq_ignore_ascii_case(allowed))
    })
}

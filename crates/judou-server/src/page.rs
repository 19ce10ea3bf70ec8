//! The proofreading page. Its files are served as they are written, so building needs no Node.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

const SCRIPT: &str = "text/javascript; charset=utf-8";

const FILES: [(&str, &str, &str); 13] = [
    ("/", "text/html; charset=utf-8", include_str!("../page/index.html")),
    ("/style.css", "text/css; charset=utf-8", include_str!("../page/style.css")),
    ("/icon.svg", "image/svg+xml", include_str!("../page/icon.svg")),
    ("/api.js", SCRIPT, include_str!("../page/api.js")),
    ("/desk.js", SCRIPT, include_str!("../page/desk.js")),
    ("/dom.js", SCRIPT, include_str!("../page/dom.js")),
    ("/labels.js", SCRIPT, include_str!("../page/labels.js")),
    ("/learning.js", SCRIPT, include_str!("../page/learning.js")),
    ("/main.js", SCRIPT, include_str!("../page/main.js")),
    ("/passage.js", SCRIPT, include_str!("../page/passage.js")),
    ("/reader.js", SCRIPT, include_str!("../page/reader.js")),
    ("/storage.js", SCRIPT, include_str!("../page/storage.js")),
    ("/work.js", SCRIPT, include_str!("../page/work.js")),
];

pub(crate) fn paths<'a>() -> impl Iterator<Item = &'a str> {
    FILES.into_iter().map(|(path, ..)| path)
}

pub(crate) fn router<State: Clone + Send + Sync + 'static>() -> Router<State> {
    FILES.into_iter().fold(Router::new(), |router, (path, kind, text)| {
        router.route(path, get(async move || ([(CONTENT_TYPE, kind)], text)))
    })
}

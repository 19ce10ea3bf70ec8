//! jieba-rs has no server. This is the least one that gives the answers of `/v1/segment`.

use anyhow::Result;
use axum::extract::DefaultBodyLimit;
use axum::response::IntoResponse;
use axum::routing::post;
use axum::{Json, Router};
use jieba_rs::Jieba;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
struct Request {
    text: String,
    #[serde(default)]
    search: bool,
}

#[derive(Serialize)]
struct Answer<'a> {
    tokens: Vec<Token<'a>>,
}

#[derive(Serialize)]
struct Token<'a> {
    text: &'a str,
    start: usize,
    end: usize,
}

#[tokio::main]
pub async fn run(jieba: &'static Jieba) -> Result<()> {
    let segment = async move |Json(Request { text, search })| {
        let tokens = crate::tools::cut(jieba, &text, search).into_iter();
        let tokens = tokens.map(|own| Token { text: own.word, start: own.start, end: own.end });
        Json(Answer { tokens: tokens.collect() }).into_response()
    };
    let router =
        Router::new().route("/v1/segment", post(segment)).layer(DefaultBodyLimit::disable());
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    eprintln!("listening on http://{}", listener.local_addr()?);
    Ok(axum::serve(listener, router).await?)
}

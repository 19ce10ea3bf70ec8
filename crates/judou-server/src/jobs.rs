//! The three jobs, for one text or for many.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::response::Response;
use judou::internals::JsonObject;
use judou::{Entry, Job, Quotes, Segmenter, Tool};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::failure::{Failure, Result};
use crate::work::{cost_of, json_response};
use crate::{Server, Shared};

pub(crate) const SEGMENT: &str = "/v1/segment";

/// One text gets one result, and a list gets a list.
#[derive(Deserialize, ToSchema)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum Texts {
    One(String),
    Many(Vec<String>),
}

#[derive(ToSchema)]
#[serde(untagged)]
#[allow(dead_code, reason = "it describes what `Texts::answer` writes")]
enum Results<T> {
    One(T),
    Many(Vec<T>),
}

impl Texts {
    /// `write` appends the JSON for a text.
    fn answer(
        &self,
        write: impl Fn(&str, &mut Vec<u8>) -> serde_json::Result<()>,
    ) -> Result<Response> {
        json_response(|output| match self {
            Self::One(text) => write(text, output),
            Self::Many(texts) => {
                output.push(b'[');
                for text in texts {
                    write(text, output)?;
                    output.push(b',');
                }
                close_list(output);
                Ok(())
            }
        })
    }
}

/// Each item of the list is followed by a comma.
fn close_list(output: &mut Vec<u8>) {
    output.pop_if(|last| *last == b',');
    output.push(b']');
}

impl Server {
    fn tool(&self, job: Job, model: Option<&str>, entries: Vec<Entry>) -> Result<Tool> {
        Ok(self.model(job, model)?.tool.clone().user_words(entries)?)
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SegmentRequest {
    text: Texts,
    /// A name from /v1/models.
    model: Option<String>,
    /// Words that should come out whole.
    #[serde(default)]
    words: Vec<String>,
    /// Words that must not come out.
    #[serde(default)]
    forbidden: Vec<String>,
    /// Make the user words hard rules.
    #[serde(default)]
    force: bool,
    /// Cut between surname and given name.
    #[serde(default)]
    split_names: bool,
    /// Follow each word with the shorter words inside it.
    #[serde(default)]
    search: bool,
    /// Give the probability that each word is right.
    #[serde(default)]
    confidence: bool,
}

#[derive(ToSchema)]
#[allow(dead_code, reason = "it describes what `write_segmented` writes")]
struct Segmented {
    tokens: Vec<Token>,
}

#[derive(ToSchema)]
#[allow(dead_code, reason = "it describes what `write_segmented` writes")]
struct Token {
    text: String,
    start: usize,
    end: usize,
    confidence: Option<f32>,
}

fn write_segmented(segmenter: &Segmenter, text: &str, output: &mut Vec<u8>) {
    /// About what Chinese text grows to.
    const BYTES_PER_BYTE: usize = 9;
    output.reserve(BYTES_PER_BYTE * text.len());
    output.extend_from_slice(br#"{"tokens":["#);
    segmenter.for_each(text, |judou::Token { text, chars, confidence, .. }| {
        let mut token = JsonObject::new(output);
        token.field("text", text).field("start", chars.start).field("end", chars.end);
        if let Some(confidence) = confidence {
            token.field("confidence", confidence);
        }
        drop(token);
        output.push(b',');
    });
    close_list(output);
    output.push(b'}');
}

/// Cuts Chinese text into words.
#[utoipa::path(post, path = SEGMENT, request_body = SegmentRequest,
    responses((status = OK, body = Results<Segmented>), (status = "4XX", body = Failure)))]
pub(crate) async fn segment(State(server): Shared, request: Request) -> Result<Response> {
    let work = |server: &Arc<Server>, body: SegmentRequest| {
        let entries = Entry::of_lists(body.words, body.forbidden);
        let segmenter = server.tool(Job::Segment, body.model.as_deref(), entries)?.segmenter()?;
        let segmenter = segmenter
            .force(body.force)
            .split_names(body.split_names)
            .search(body.search)
            .confidence(body.confidence);
        body.text.answer(|text, output| {
            write_segmented(&segmenter, text, output);
            Ok(())
        })
    };
    server.answer(request, cost_of(Job::Segment), work).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SpaceRequest {
    text: Texts,
    /// A name from /v1/models.
    model: Option<String>,
    /// Words to space as they are written.
    #[serde(default)]
    words: Vec<String>,
    /// Words that must not come out.
    #[serde(default)]
    forbidden: Vec<String>,
    /// Ignore the given spaces.
    #[serde(default)]
    reset: bool,
}

#[derive(Serialize, ToSchema)]
struct Spaced {
    text: String,
    changes: Vec<Change>,
}

/// The offsets are those of the original text.
#[derive(Serialize, ToSchema)]
struct Change {
    /// `insert` or `delete`.
    edit: &'static str,
    start: usize,
    end: usize,
    confidence: f32,
}

/// Mends the spacing of Korean text.
#[utoipa::path(post, path = "/v1/space", request_body = SpaceRequest,
    responses((status = OK, body = Results<Spaced>), (status = "4XX", body = Failure)))]
pub(crate) async fn space(State(server): Shared, request: Request) -> Result<Response> {
    let work = |server: &Arc<Server>, body: SpaceRequest| {
        let entries = Entry::of_lists(body.words, body.forbidden);
        let spacer = server.tool(Job::Space, body.model.as_deref(), entries)?.spacer()?;
        let spacer = spacer.reset(body.reset);
        let described = |judou::Change { edit, chars, confidence, .. }| Change {
            edit: edit.name(),
            start: chars.start,
            end: chars.end,
            confidence,
        };
        body.text.answer(|text, output| {
            let changes = spacer.changes(text);
            let text = judou::Change::apply(text, &changes);
            let changes = changes.into_iter().map(described).collect();
            serde_json::to_writer(output, &Spaced { text, changes })
        })
    };
    server.answer(request, cost_of(Job::Space), work).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PunctuateRequest {
    text: Texts,
    /// A name from /v1/models.
    model: Option<String>,
    /// Names and terms that no mark should part.
    #[serde(default)]
    words: Vec<String>,
    /// Put 。 at every break, and no other mark.
    #[serde(default)]
    breaks_only: bool,
    /// Quote with 「」 and 『』.
    #[serde(default)]
    corner_quotes: bool,
    /// Add a break where its probability reaches this.
    #[schema(minimum = 0, maximum = 1)]
    threshold: Option<f32>,
}

#[derive(Serialize, ToSchema)]
struct Punctuated {
    text: String,
    marks: Vec<Mark>,
}

/// `start` is its place in the original text.
#[derive(Serialize, ToSchema)]
struct Mark {
    mark: char,
    start: usize,
    break_confidence: f32,
    mark_confidence: f32,
}

/// Adds punctuation to Classical Chinese.
#[utoipa::path(post, path = "/v1/punctuate", request_body = PunctuateRequest,
    responses((status = OK, body = Results<Punctuated>), (status = "4XX", body = Failure)))]
pub(crate) async fn punctuate(State(server): Shared, request: Request) -> Result<Response> {
    let work = |server: &Arc<Server>, body: PunctuateRequest| {
        if body.threshold.is_some_and(|threshold| !(0.0..=1.0).contains(&threshold)) {
            return Err(Failure::unusable("threshold: expected a number from 0 to 1"));
        }
        let entries = Entry::of_lists(body.words, Vec::new());
        let punctuator =
            server.tool(Job::Punctuate, body.model.as_deref(), entries)?.punctuator()?;
        let quotes = if body.corner_quotes { Quotes::Corner } else { Quotes::Curly };
        let punctuator = punctuator.breaks_only(body.breaks_only).quotes(quotes);
        let punctuator = body.threshold.into_iter().fold(punctuator, judou::Punctuator::threshold);
        let described =
            |judou::Addition { mark, character, break_confidence, mark_confidence, .. }| Mark {
                mark,
                start: character,
                break_confidence,
                mark_confidence,
            };
        body.text.answer(|text, output| {
            let additions = punctuator.additions(text);
            let text = judou::insert(text, &additions);
            let marks = additions.into_iter().map(described).collect();
            serde_json::to_writer(output, &Punctuated { text, marks })
        })
    };
    server.answer(request, cost_of(Job::Punctuate), work).await
}

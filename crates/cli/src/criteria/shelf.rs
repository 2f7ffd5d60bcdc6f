//! Serving records of decisions to their page.

use axum::Router;
use axum::extract::{Query, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use serde::Deserialize;
use shiai_criteria::Result;
use shiai_decisions::{Shelf, page};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Wanted {
    name: String,
    from: usize,
    start: u64,
    length: u64,
}

fn reply(sort: &'static str, body: Result<impl IntoResponse>) -> Response {
    match body {
        Ok(body) => ([(header::CONTENT_TYPE, sort)], body).into_response(),
        Err(error) => (StatusCode::NOT_FOUND, error.to_string()).into_response(),
    }
}

pub fn routes(shelf: Shelf, live: bool) -> Router {
    let episodes = async |State(shelf): State<Shelf>| {
        let names = shelf.names().map(|names| serde_json::Value::from(names).to_string());
        reply("application/json", names)
    };
    let lines = async move |State(shelf): State<Shelf>, Query(wanted): Query<Wanted>| {
        // A record that is being written is our own; any other is checked first.
        let checked = if live { Ok(None) } else { shelf.read(&wanted.name) };
        let rest = |text: String| text.split_inclusive('\n').skip(wanted.from).collect::<String>();
        reply("text/plain; charset=utf-8", checked.and(shelf.lines(&wanted.name)).map(rest))
    };
    let picture = async |State(shelf): State<Shelf>, Query(wanted): Query<Wanted>| {
        reply("image/jpeg", shelf.jpeg(&wanted.name, [wanted.start, wanted.length]))
    };
    Router::new()
        .route("/", get(Html(page::served(live))))
        .route("/episodes", get(episodes))
        .route("/lines", get(lines))
        .route("/picture", get(picture))
        .with_state(shelf)
}

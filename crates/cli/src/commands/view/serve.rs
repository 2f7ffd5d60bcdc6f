//! Serving a library's games to a browser on this computer.

use std::sync::Arc;

use anyhow::Result;
use axum::Router;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use shiai_viewer::page::{Listing, Source, document};

use super::library::Library;
use crate::output::{count, print};
use crate::serve::Server;

pub fn serve(library: Library, title: &str, server: Server) -> Result<()> {
    let listings: Vec<Listing> = (library.games.iter().enumerate())
        .map(|(index, game)| game.listing(Source::url(format!("games/{index}"))))
        .collect();
    let library = Arc::new(library);
    let routes = Router::new()
        .route("/", get(Html(document(title, &listings))))
        .route("/games/{index}", get(replay))
        .with_state(library.clone());
    let games = count(listings.len() as u64, "game");
    print(format_args!("showing {games} at {} (Ctrl-C stops)", server.url))?;
    server.run(routes, move || library.is_stopped())
}

async fn replay(State(library): State<Arc<Library>>, Path(index): Path<usize>) -> Response {
    if index >= library.games.len() {
        return (StatusCode::NOT_FOUND, "there is no such game").into_response();
    }
    let work = move || Ok(library.replays(&library.games[index..=index])?[0].to_json());
    match tokio::task::spawn_blocking(work)
        .await
        .unwrap_or_else(|panic| Err(anyhow::anyhow!(panic)))
    {
        Ok(json) => ([(header::CONTENT_TYPE, "application/json")], json).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}")).into_response(),
    }
}

//! Serving a library's games to a browser on this computer.

use std::io::{self, IsTerminal};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::{Path, Request, State};
use axum::http::{StatusCode, header, uri::Authority};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use shiai_viewer::page::{Listing, Source, document};

use super::library::Library;
use crate::output::{count, print};

/// A port that stays the same keeps permalinks working from one run to the next.
const USUAL_PORT: u16 = 7447;

pub fn serve(library: Library, title: &str, port: Option<u16>, open: bool) -> Result<()> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = match port {
        Some(port) => bind(port).with_context(|| format!("cannot listen on port {port}"))?,
        None => bind(USUAL_PORT).or_else(|_| bind(0))?,
    };
    listener.set_nonblocking(true)?;

    let listings: Vec<Listing> = (library.games.iter().enumerate())
        .map(|(index, game)| Listing {
            label: game.label.clone(),
            source: Source::url(format!("games/{index}")),
        })
        .collect();
    let library = Arc::new(library);
    let routes = Router::new()
        .route("/", get(Html(document(title, &listings))))
        .route("/games/{index}", get(replay))
        .layer(middleware::from_fn(local_only))
        .with_state(library.clone());
    let stopped = async move {
        while !library.is_stopped() {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    };

    let url = format!("http://{}/", listener.local_addr()?);
    print(format_args!(
        "showing {} at {url} (Ctrl-C stops)",
        count(listings.len() as u64, "game")
    ))?;
    if open && io::stdout().is_terminal() {
        // Where no browser opens, the address has been printed.
        let _ = open::that_detached(url);
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    Ok(runtime.block_on(async {
        axum::serve(tokio::net::TcpListener::from_std(listener)?, routes)
            .with_graceful_shutdown(stopped)
            .await
    })?)
}

/// Refuses a site that has pointed its own name at this computer in order to read the games.
async fn local_only(request: Request, next: Next) -> Response {
    let host = request
        .headers()
        .get(header::HOST)
        .and_then(|host| Authority::try_from(host.as_bytes()).ok());
    match host.as_ref().map(Authority::host) {
        Some("127.0.0.1" | "localhost" | "[::1]") => next.run(request).await,
        _ => (StatusCode::FORBIDDEN, "shiai view answers only as 127.0.0.1 or localhost")
            .into_response(),
    }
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

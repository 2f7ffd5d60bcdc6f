//! The handshake, and who is let in.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep};
use tracing::{info, warn};
use tungstenite::handshake::server::create_response_with_body;

use super::guest::{Guest, Pass, Refusal};
use super::link::Link;
use super::state::Arena;
use super::{lobby, table};
use crate::metrics::Counted;
use crate::secret;
use crate::store::Bot;

pub fn routes() -> Router<Arc<Arena>> {
    Router::new()
        .route("/ws/validate", get(|State(arena), request| enter(arena, request, false)))
        .route("/ws/ranked", get(|State(arena), request| enter(arena, request, true)))
}

async fn enter(arena: Arc<Arena>, mut request: Request, ranked: bool) -> Response {
    /// Sockets that are open only to be told why they are refused.
    static REFUSING: Semaphore = Semaphore::const_new(256);

    let Ok(response) = create_response_with_body(&request, Body::empty) else {
        return (StatusCode::BAD_REQUEST, "this address is for bots, over WebSocket")
            .into_response();
    };
    let upgrade = hyper::upgrade::on(&mut request);
    let link = async { Link::new(upgrade.await.ok()?).await };
    match admit(&arena, request.headers(), ranked).await {
        Ok((bot, pass)) => tokio::spawn(async move {
            let Some(link) = link.await else { return };
            info!(bot = bot.id, ranked, "bot connected");
            let guest = Guest { bot, link, pass };
            if ranked {
                lobby::enqueue(arena, guest)
            } else {
                Box::pin(table::validation(arena, guest)).await
            }
        }),
        Err(refusal) => {
            let Ok(permit) = REFUSING.try_acquire() else {
                return (StatusCode::TOO_MANY_REQUESTS, refusal.to_string()).into_response();
            };
            tokio::spawn(async move {
                if let Some(link) = link.await {
                    refusal.send(&arena.metrics, link).await;
                }
                drop(permit);
            })
        }
    };
    response
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

async fn admit(arena: &Arena, headers: &HeaderMap, ranked: bool) -> Result<(Bot, Pass), Refusal> {
    let token_hash = secret::hash(bearer(headers).ok_or(Refusal::NoToken)?);
    let bot = arena.store.bot_with(&token_hash).await.map_err(|error| {
        warn!(%error, "cannot look a bot up");
        Refusal::Outage
    })?;
    let bot = bot.ok_or(Refusal::BadToken)?;
    if ranked && bot.status != "active" {
        return Err(Refusal::Pending);
    }
    // Its last connection may have ended just now, here or in another process.
    let patience = Instant::now() + Duration::from_millis(800);
    let _visit = loop {
        match arena.presence.claim(bot.id).await.or(Err(Refusal::Outage))? {
            Some(visit) => break visit,
            None if Instant::now() > patience => return Err(Refusal::Duplicate),
            None => sleep(Duration::from_millis(100)).await,
        }
    };
    let permit = arena.room.clone().try_acquire_owned().or(Err(Refusal::Full))?;
    if arena.is_stopping() {
        return Err(Refusal::Stopping);
    }
    Ok((bot, Pass { token_hash, _visit, _counted: Counted::new(&arena.metrics.connected), permit }))
}

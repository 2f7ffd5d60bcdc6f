//! The people's side: pages, the JSON API, and what operators watch.

mod account;
mod api;
mod chart;
mod guide;
mod handler;
mod oauth;
mod pages;
mod query;
mod show;

use std::sync::Arc;

use askama::Template;
use axum::body::{Body, to_bytes};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde_json::json;

use crate::limits;
use crate::play::Arena;
use handler::{Problem, Shared, page};

const STYLE: &str = concat!(
    include_str!("../../../../web/palette.css"),
    include_str!("../../../../web/arena/site.css"),
    include_str!("../../../../web/arena/pages.css")
);

/// Only the site's own files may run or be shown, and no other site may frame it.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
                      connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub fn routes(arena: Arc<Arena>, sockets: Router<Arc<Arena>>) -> Router {
    let file = |kind: &'static str, text: &'static str| {
        get(([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "max-age=600")], text))
    };
    let script = "text/javascript; charset=utf-8";
    (sockets.merge(pages::routes()).merge(api::routes()).merge(guide::routes(&arena)))
        .merge(account::routes())
        .merge(oauth::routes())
        .route("/assets/site.css", file("text/css; charset=utf-8", STYLE))
        .route("/assets/site.js", file(script, include_str!("../../../../web/arena/site.js")))
        .route("/assets/viewer.js", file(script, shiai_viewer::page::SCRIPT))
        .fallback(async || Problem::missing("page"))
        .layer(DefaultBodyLimit::max(limits::FORM_BYTES))
        .layer(middleware::from_fn_with_state(arena.clone(), dress))
        .with_state(arena)
}

#[derive(Template)]
#[template(path = "problem.html")]
struct ProblemPage<'a> {
    status: StatusCode,
    cause: &'a str,
}

/// Gives every answer its time limit and its safe headers, and every error its form.
async fn dress(State(arena): Shared, request: Request, next: Next) -> Response {
    let is_api = request.uri().path().starts_with("/api/");
    let is_socket = request.uri().path().starts_with("/ws/");
    let late =
        |_| Problem(StatusCode::SERVICE_UNAVAILABLE, "that took too long".into()).into_response();
    let mut response =
        tokio::time::timeout(limits::HTTP_PATIENCE, next.run(request)).await.unwrap_or_else(late);
    let status = response.status();
    let class = ["1xx", "2xx", "3xx", "4xx", "5xx"][usize::from(status.as_u16() / 100 - 1).min(4)];
    arena.metrics.http.get_or_create(&[("status", class)]).inc();
    if is_socket {
        return response;
    }

    let kind = response.headers().get(header::CONTENT_TYPE);
    if status.as_u16() >= 400 && kind.is_none_or(|kind| kind.as_bytes().starts_with(b"text/plain"))
    {
        let words = to_bytes(std::mem::replace(response.body_mut(), Body::empty()), 1 << 16).await;
        let cause = String::from_utf8_lossy(words.as_deref().unwrap_or_default());
        let dressed = match is_api {
            true => Json(json!({"error": cause})).into_response(),
            false => page(ProblemPage { status, cause: &cause }).into_response(),
        };
        let (parts, body) = dressed.into_parts();
        response.headers_mut().remove(header::CONTENT_LENGTH);
        response.headers_mut().extend(parts.headers);
        *response.body_mut() = body;
    }
    let always = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    let public = is_api.then_some((header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"));
    let secure =
        arena.is_secure().then_some((header::STRICT_TRANSPORT_SECURITY, "max-age=31536000"));
    for (name, value) in always.into_iter().chain(public).chain(secure) {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

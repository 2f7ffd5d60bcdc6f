//! Signing in with GitHub, and the cookies that go with it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use axum::Router;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::response::{AppendHeaders, IntoResponse, Redirect};
use axum::routing::get;
use cookie::{Cookie, SameSite};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;
use tracing::{info, warn};
use url::Url;

use super::handler::{Problem, Result, Shared};
use crate::play::Arena;
use crate::secret;
use crate::store::SESSION_SECONDS;

pub const SESSION: &str = "shiai_session";
/// Holds a sign-in's PKCE verifier, from which its `state` follows.
const ATTEMPT: &str = "shiai_sign_in";
const CALLBACK: &str = "/auth/github/callback";

pub fn routes() -> Router<Arc<Arena>> {
    Router::new().route("/auth/github", get(begin)).route(CALLBACK, get(finish))
}

/// Over HTTPS the prefix keeps other hosts of the domain from setting the cookie.
fn full_name(arena: &Arena, name: &str) -> String {
    format!("{}{name}", if arena.is_secure() { "__Host-" } else { "" })
}

pub fn set_cookie(arena: &Arena, name: &str, value: &str, seconds: i64) -> (HeaderName, String) {
    let cookie = Cookie::build((full_name(arena, name), value))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(arena.is_secure())
        .max_age(cookie::time::Duration::seconds(seconds));
    (header::SET_COOKIE, cookie.to_string())
}

pub fn cookie(arena: &Arena, headers: &HeaderMap, name: &str) -> Option<String> {
    let lines =
        headers.get_all(header::COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    let (mut cookies, name) =
        (lines.flat_map(Cookie::split_parse).flatten(), full_name(arena, name));
    cookies.find(|cookie| cookie.name() == name).map(|cookie| cookie.value().into())
}

fn app(arena: &Arena) -> Result<(&str, &str)> {
    let app =
        arena.config.github_client_id.as_deref().zip(arena.config.github_client_secret.as_deref());
    app.ok_or_else(|| Problem(StatusCode::NOT_FOUND, "this arena has no sign-in".into()))
}

fn under(base: &Url, path: &str) -> Url {
    let mut url = base.clone();
    url.set_path(&format!("{}{path}", base.path().trim_end_matches('/')));
    url
}

fn state_of(verifier: &str) -> String {
    secret::hash(&format!("state {verifier}"))
}

async fn begin(State(arena): Shared) -> Result<impl IntoResponse> {
    let (verifier, mut url) =
        (secret::fresh(), under(&arena.config.github_url, "/login/oauth/authorize"));
    // No scope is asked for: a user's id and name are public.
    url.query_pairs_mut()
        .append_pair("client_id", app(&arena)?.0)
        .append_pair("redirect_uri", &format!("{}{CALLBACK}", arena.origin))
        .append_pair("state", &state_of(&verifier))
        .append_pair(
            "code_challenge",
            &base64_simd::URL_SAFE_NO_PAD.encode_to_string(Sha256::digest(&verifier)),
        )
        .append_pair("code_challenge_method", "S256");
    Ok(([set_cookie(&arena, ATTEMPT, &verifier, 600)], Redirect::to(url.as_str())))
}

#[derive(Deserialize)]
struct Callback {
    code: Option<String>,
    #[serde(default)]
    state: String,
}

#[derive(Deserialize)]
struct User {
    id: i64,
    login: String,
}

async fn finish(
    State(arena): Shared,
    headers: HeaderMap,
    Query(callback): Query<Callback>,
) -> Result<impl IntoResponse> {
    /// Each exchange holds a thread while GitHub answers.
    static EXCHANGES: Semaphore = Semaphore::const_new(16);

    let verifier = cookie(&arena, &headers, ATTEMPT)
        .filter(|verifier| secret::same(&state_of(verifier), &callback.state));
    let verifier = verifier.ok_or_else(|| {
        Problem::bad("this sign-in has expired, or was not begun in this browser")
    })?;
    let code = callback
        .code
        .ok_or_else(|| Problem(StatusCode::FORBIDDEN, "GitHub did not allow the sign-in".into()))?;
    let (shared, permit) = (arena.clone(), EXCHANGES.acquire().await);
    let user =
        tokio::task::spawn_blocking(move || (identify(&shared, &code, &verifier), permit).0).await;
    let user = user.unwrap_or_else(|panic| Err(panic.into())).map_err(|error| {
        warn!(%error, "a sign-in failed");
        Problem(StatusCode::BAD_GATEWAY, "GitHub did not confirm the sign-in; try again".into())
    })?;
    let session = arena.store.sign_in(user.id, &user.login).await?;
    info!(account = user.id, "signed in");
    let cookies = [
        set_cookie(&arena, SESSION, &session, SESSION_SECONDS),
        set_cookie(&arena, ATTEMPT, "", 0),
    ];
    Ok((AppendHeaders(cookies), Redirect::to("/bots")))
}

/// Trades a code for its user. GitHub's access token is used once, and not kept.
fn identify(arena: &Arena, code: &str, verifier: &str) -> anyhow::Result<User> {
    /// GitHub reports a bad code with status 200.
    #[derive(Deserialize)]
    struct Grant {
        access_token: Option<String>,
        error: Option<String>,
    }

    let (config, (id, secret)) = (&arena.config, app(arena).ok().context("there is no app")?);
    let agent = ureq::Agent::config_builder()
        .timeout_global(Some(Duration::from_secs(6)))
        .max_redirects(0)
        .user_agent("shiai-arena")
        .build()
        .new_agent();
    let redirect = format!("{}{CALLBACK}", arena.origin);
    let form = [
        ("client_id", id),
        ("client_secret", secret),
        ("code", code),
        ("redirect_uri", &redirect),
        ("code_verifier", verifier),
    ];
    let exchange = agent.post(under(&config.github_url, "/login/oauth/access_token").as_str());
    let grant =
        exchange.header("Accept", "application/json").send_form(form)?.body_mut().read_to_vec()?;
    let grant: Grant =
        serde_json::from_slice(&grant).ok().context("GitHub's answer is not a grant")?;
    let token = grant.access_token.with_context(|| grant.error.unwrap_or_default())?;

    let api = match &config.github_api_url {
        Some(api) => api.clone(),
        None if config.github_url.host_str() == Some("github.com") => {
            "https://api.github.com".parse()?
        }
        None => under(&config.github_url, "/api/v3"),
    };
    let user =
        agent.get(under(&api, "/user").as_str()).header("Accept", "application/vnd.github+json");
    let user =
        user.header("Authorization", format!("Bearer {token}")).call()?.body_mut().read_to_vec()?;
    Ok(serde_json::from_slice(&user)?)
}

//! The Bots page, where people who have signed in look after their own.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect};
use axum::routing::{get, post};
use axum::{Form, Router};
use serde::Deserialize;
use shiai_riichi::Players;
use tracing::info;

use super::handler::{Problem, Result, Shared, page};
use super::oauth::{SESSION, cookie, set_cookie};
use super::{query, show};
use crate::play::Arena;
use crate::store::{Account, Bot, StoreError};
use crate::{limits, secret};

pub fn routes() -> Router<Arc<Arena>> {
    Router::new()
        .route("/bots", get(list).post(create))
        .route("/bots/{id}/rotate", post(rotate))
        .route("/bots/{id}/retire", post(retire))
        .route("/auth/logout", post(sign_out))
}

struct Visitor {
    account: Account,
    session: String,
}

#[derive(Deserialize)]
struct Posted {
    #[serde(default)]
    csrf: String,
    #[serde(default)]
    name: String,
    players: Option<usize>,
}

impl Visitor {
    async fn of(arena: &Arena, headers: &HeaderMap) -> Result<Option<Visitor>> {
        let Some(session) = cookie(arena, headers, SESSION) else { return Ok(None) };
        Ok(arena.store.signed_in(&session).await?.map(|account| Visitor { account, session }))
    }

    /// What its forms carry. Only a page of this site can know it.
    fn csrf(&self) -> String {
        secret::hash(&format!("csrf {}", self.session))
    }

    /// Whoever sent a form, if they are signed in and the form is one of ours.
    async fn posting(arena: &Arena, headers: &HeaderMap, form: &Posted) -> Result<Visitor> {
        let forbidden = |cause: &str| Problem(StatusCode::FORBIDDEN, cause.into());
        let visitor =
            Visitor::of(arena, headers).await?.ok_or_else(|| forbidden("sign in first"))?;
        let is_local = headers.get(header::ORIGIN).is_none_or(|origin| *origin == *arena.origin);
        let is_ours = is_local && secret::same(&form.csrf, &visitor.csrf());
        is_ours
            .then_some(visitor)
            .ok_or_else(|| forbidden("that form is not from this site, or is out of date"))
    }

    async fn own(&self, arena: &Arena, id: &str) -> Result<Bot> {
        let bot =
            Some(query::bot(arena, id).await?).filter(|bot| bot.account == Some(self.account.id));
        bot.ok_or_else(|| Problem(StatusCode::FORBIDDEN, "that bot is not yours".into()))
    }

    async fn page(&self, arena: &Arena, news: News) -> Result<Html<String>> {
        let bots = arena.store.bots_of(self.account.id).await?;
        Ok(page(Bots {
            login: &self.account.login,
            csrf: self.csrf(),
            url: arena.socket_url(),
            used: bots.iter().filter(|bot| bot.status != "retired").count(),
            most: arena.config.bots_per_account.into(),
            bots,
            news,
        }))
    }
}

enum News {
    None,
    /// A bot's name and its token.
    Token(String, String),
    /// The name that was typed, and what is wrong.
    Refused(String, String),
}

#[derive(Template)]
#[template(path = "bots.html")]
struct Bots<'a> {
    login: &'a str,
    csrf: String,
    url: String,
    bots: Vec<Bot>,
    used: usize,
    most: usize,
    news: News,
}

#[derive(Template)]
#[template(path = "welcome.html")]
struct Welcome<'a> {
    origin: &'a str,
    url: String,
    has_sign_in: bool,
}

async fn list(State(arena): Shared, headers: HeaderMap) -> Result<Html<String>> {
    match Visitor::of(&arena, &headers).await? {
        Some(visitor) => visitor.page(&arena, News::None).await,
        None => Ok(page(Welcome {
            origin: &arena.origin,
            url: arena.socket_url(),
            has_sign_in: arena.config.github_client_id.is_some(),
        })),
    }
}

async fn create(
    State(arena): Shared,
    headers: HeaderMap,
    Form(form): Form<Posted>,
) -> Result<impl IntoResponse> {
    let visitor = Visitor::posting(&arena, &headers, &form).await?;
    let players =
        Players::new(form.players.unwrap_or(4)).ok_or_else(|| Problem::bad("players is 3 or 4"))?;
    let owner = Some((visitor.account.id, arena.config.bots_per_account));
    let (status, news) = match arena.store.add_bot(&form.name, players, owner).await {
        Ok((bot, token)) => {
            info!(account = visitor.account.id, bot, "bot created");
            (StatusCode::OK, News::Token(form.name, token))
        }
        Err(StoreError::Refused(cause)) => {
            (StatusCode::BAD_REQUEST, News::Refused(form.name, cause))
        }
        Err(error) => return Err(error.into()),
    };
    Ok((status, visitor.page(&arena, news).await?))
}

async fn rotate(
    State(arena): Shared,
    Path(id): Path<String>,
    headers: HeaderMap,
    Form(form): Form<Posted>,
) -> Result<Html<String>> {
    let visitor = Visitor::posting(&arena, &headers, &form).await?;
    let bot = visitor.own(&arena, &id).await?;
    let token = arena.store.rotate_token(bot.id).await?;
    info!(account = visitor.account.id, bot = bot.id, "token rotated");
    visitor.page(&arena, News::Token(bot.name, token)).await
}

async fn retire(
    State(arena): Shared,
    Path(id): Path<String>,
    headers: HeaderMap,
    Form(form): Form<Posted>,
) -> Result<Redirect> {
    let visitor = Visitor::posting(&arena, &headers, &form).await?;
    let bot = visitor.own(&arena, &id).await?;
    arena.store.retire(bot.id).await?;
    info!(account = visitor.account.id, bot = bot.id, "bot retired");
    Ok(Redirect::to("/bots"))
}

async fn sign_out(
    State(arena): Shared,
    headers: HeaderMap,
    Form(form): Form<Posted>,
) -> Result<impl IntoResponse> {
    arena.store.sign_out(&Visitor::posting(&arena, &headers, &form).await?.session).await?;
    Ok(([set_cookie(&arena, SESSION, "", 0)], Redirect::to("/bots")))
}

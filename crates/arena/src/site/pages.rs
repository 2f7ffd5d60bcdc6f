//! The pages that anyone can see.

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use shiai_viewer::Replay;
use tokio::sync::Semaphore;

use super::chart::{Chart, Scale};
use super::handler::{Problem, Result, Shared, page};
use super::query::{self, Listing};
use super::show;
use crate::play::Arena;
use crate::rating::Rating;
use crate::store::{Bot, Game};

pub fn routes() -> Router<Arc<Arena>> {
    Router::new()
        .route("/", get(leaderboard))
        .route("/leaderboard", get(leaderboard))
        .route("/bots/{id}", get(bot))
        .route("/games", get(games))
        .route("/games/{id}", get(game))
        .route("/games/{id}/replay.json", get(replay))
        .route("/mjai-logs/{year}/{month}/{day}/{file}", get(log))
}

#[derive(Template)]
#[template(path = "leaderboard.html")]
struct Leaderboard<'a> {
    players: i64,
    activity: &'a str,
    rows: Vec<(i64, Bot)>,
    scale: Scale,
    /// The offsets of the pages before and after.
    earlier: Option<i64>,
    later: Option<i64>,
    games: i64,
    tables: i64,
    connected: i64,
}

async fn leaderboard(State(arena): Shared, Query(listing): Query<Listing>) -> Result<Html<String>> {
    let (players, offset, size) = (listing.players()?, listing.offset(), listing.limit(50, 100));
    let mut bots = arena.store.leaders(listing.board(players)?, size + 1, offset).await?;
    let later = (bots.len() as i64 > size).then_some(offset + size);
    bots.truncate(size as usize);
    Ok(page(Leaderboard {
        players,
        activity: listing.activity(),
        scale: Scale::of(&bots),
        rows: (offset + 1..).zip(bots).collect(),
        earlier: (offset > 0).then_some((offset - size).max(0)),
        later,
        games: arena.store.game_count().await?,
        tables: arena.metrics.tables.get(),
        connected: arena.metrics.connected.get(),
    }))
}

#[derive(Template)]
#[template(path = "bot.html")]
struct BotPage {
    bot: Bot,
    place: Option<i64>,
    chart: Option<Chart>,
    games: Vec<Game>,
    is_newest: bool,
    older: Option<i64>,
}

async fn bot(
    State(arena): Shared,
    Path(id): Path<String>,
    Query(listing): Query<Listing>,
) -> Result<Html<String>> {
    let (store, bot) = (&arena.store, query::bot(&arena, &id).await?);
    let games = store.games_of(&bot, listing.cursor()?, listing.limit(20, 50)).await?;
    let mut history = vec![(0, if bot.is_house() { bot.rating() } else { Rating::default() })];
    history.extend(store.ratings_of(&bot, 200).await?);
    Ok(page(BotPage {
        place: store.place(listing.board(bot.players)?, &bot).await?,
        chart: (history.len() > 1).then(|| Chart::new(&history)),
        is_newest: listing.cursor()? > bot.games,
        older: games.last().map(|game| game.seat_of(&bot).nth).filter(|&nth| nth > 1),
        games,
        bot,
    }))
}

#[derive(Template)]
#[template(path = "games.html")]
struct GamesPage {
    players: i64,
    games: Vec<Game>,
    is_newest: bool,
    older: Option<i64>,
}

async fn games(State(arena): Shared, Query(listing): Query<Listing>) -> Result<Html<String>> {
    let (players, cursor, size) = (listing.players()?, listing.cursor()?, listing.limit(25, 50));
    let mut games = arena.store.latest(players, cursor, size + 1).await?;
    let older = (games.len() as i64 > size).then(|| games[size as usize - 1].head().game);
    games.truncate(size as usize);
    Ok(page(GamesPage { players, games, is_newest: cursor == i64::MAX, older }))
}

#[derive(Template)]
#[template(path = "game.html")]
struct GamePage {
    game: Game,
}

async fn game(State(arena): Shared, Path(id): Path<String>) -> Result<Html<String>> {
    Ok(page(GamePage { game: query::game(&arena, &id).await? }))
}

async fn replay(State(arena): Shared, Path(id): Path<String>) -> Result<impl IntoResponse> {
    /// A replay takes milliseconds of work, which visitors must not take from the tables.
    static WORKERS: Semaphore = Semaphore::const_new(1);

    let permit = WORKERS.acquire().await;
    let gzip = query::log(&arena, &id).await?;
    let work = move || -> anyhow::Result<String> {
        let _permit = permit;
        let records = shiai_logs::parse(&shiai_logs::decode(&gzip[..])?)?;
        Ok(Replay::new(&shiai_logs::replay(&records[0]), None).to_json())
    };
    let json = tokio::task::spawn_blocking(work).await.unwrap_or_else(|panic| Err(panic.into()));
    let json =
        json.map_err(|error| Problem(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?;
    Ok(([(header::CONTENT_TYPE, "application/json"), (header::CACHE_CONTROL, "max-age=600")], json))
}

/// The date in the address is RiichiLab's layout. The id alone finds the game.
async fn log(
    State(arena): Shared,
    Path([.., file]): Path<[String; 4]>,
) -> Result<impl IntoResponse> {
    let headers = [
        (header::CONTENT_TYPE, "application/gzip"),
        (header::CACHE_CONTROL, "max-age=31536000, immutable"),
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
    ];
    Ok((headers, query::log(&arena, file.strip_suffix(".jsonl.gz").unwrap_or_default()).await?))
}

//! The JSON API, `/status` and `/metrics`.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use serde_json::{Value, json};

use super::handler::{Result, Shared};
use super::query::{self, Listing};
use super::show::stamp;
use crate::play::Arena;
use crate::store::{Bot, Game, Seating};

pub fn routes() -> Router<Arc<Arena>> {
    Router::new()
        .route("/api/v1/leaderboard", get(leaderboard))
        .route("/api/v1/bots/{id}", get(bot))
        .route("/api/v1/bots/{id}/games", get(games_of))
        .route("/api/v1/games/{id}", get(game))
        .route("/status", get(status))
        .route("/metrics", get(metrics))
}

fn data(data: Value) -> Result<Json<Value>> {
    Ok(Json(Value::from_iter([("data", data)])))
}

/// The fields of two objects.
fn joined(mut first: Value, second: Value) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut first, second) {
        fields.extend(more);
    }
    first
}

fn bot_json(bot: &Bot, place: Option<i64>) -> Value {
    joined(bot.to_json(), json!({"leaderboard_rank": place}))
}

impl Bot {
    /// The bot as the API gives it.
    pub fn to_json(&self) -> Value {
        json!({
            "bot_id": self.id,
            "bot_name": self.name,
            "owner": self.owner,
            "players": self.players,
            "status": self.status,
            "is_house": self.is_house(),
            "rating": self.rating().shown(),
            "uncertainty": self.rating().uncertainty(),
            "mu": self.mu,
            "sigma": self.sigma,
            "last_played_at": self.played_at.map(stamp),
            "total_games": self.games,
            "total_1st": self.firsts,
            "total_2nd": self.seconds,
            "total_3rd": self.thirds,
            "total_4th": self.fourths,
            "aggregate_stats": {
                "total_kyoku": self.rounds,
                "agari_count": self.wins,
                "houju_count": self.deal_ins,
                "riichi_count": self.riichis,
            },
        })
    }
}

fn game_json(game: &Game) -> Value {
    json!({
        "game_id": game.head().uuid,
        "game_number": game.head().game,
        "game_type": "ranked",
        "players": game.0.len(),
        "played_at": stamp(game.head().played_at),
        "log_url": game.log_path(),
    })
}

fn seat_json(seat: &Seating) -> Value {
    json!({
        "seat": seat.seat,
        "rank": seat.rank,
        "score": seat.score,
        "rating_before": seat.before().shown(),
        "rating_delta": seat.delta(),
        "mu_before": seat.mu_before,
        "sigma_before": seat.sigma_before,
        "mu_after": seat.mu,
        "sigma_after": seat.sigma,
        "is_disconnected": seat.disconnected != 0,
        "is_penalized": seat.penalized != 0,
    })
}

async fn leaderboard(State(arena): Shared, Query(listing): Query<Listing>) -> Result<Json<Value>> {
    let board = listing.board(listing.players()?)?;
    let bots = arena.store.leaders(board, listing.limit(100, 500), listing.offset()).await?;
    data(
        bots.iter()
            .zip(listing.offset() + 1..)
            .map(|(bot, place)| bot_json(bot, Some(place)))
            .collect(),
    )
}

async fn bot(
    State(arena): Shared,
    Path(id): Path<String>,
    Query(listing): Query<Listing>,
) -> Result<Json<Value>> {
    let bot = query::bot(&arena, &id).await?;
    data(bot_json(&bot, arena.store.place(listing.board(bot.players)?, &bot).await?))
}

async fn games_of(
    State(arena): Shared,
    Path(id): Path<String>,
    Query(listing): Query<Listing>,
) -> Result<Json<Value>> {
    let bot = query::bot(&arena, &id).await?;
    let games = arena.store.games_of(&bot, listing.cursor()?, listing.limit(50, 50)).await?;
    let next = games.last().map(|game| game.seat_of(&bot).nth).filter(|&nth| nth > 1);
    let rows: Value =
        games.iter().map(|game| joined(game_json(game), seat_json(game.seat_of(&bot)))).collect();
    let next_cursor = next.map(|nth| nth.to_string());
    data(
        json!({"games": rows, "total": bot.games, "has_more": next.is_some(), "next_cursor": next_cursor}),
    )
}

async fn game(State(arena): Shared, Path(id): Path<String>) -> Result<Json<Value>> {
    let mut game = query::game(&arena, &id).await?;
    game.0.sort_by_key(|seat| seat.seat);
    let named = |seat: &Seating| {
        let bot =
            json!({"bot_id": seat.bot, "bot_name": seat.name, "is_house": seat.status == "house"});
        joined(bot, seat_json(seat))
    };
    let seats: Value = game.0.iter().map(named).collect();
    data(joined(
        game_json(&game),
        json!({"wall_commitment": game.head().commitment, "seats": seats}),
    ))
}

async fn status(State(arena): Shared) -> impl IntoResponse {
    let games = tokio::time::timeout(Duration::from_secs(2), arena.store.game_count()).await;
    let (games, metrics) = (games.ok().and_then(|games| games.ok()), &arena.metrics);
    let (code, status) = match (arena.is_stopping(), games) {
        (true, _) => (StatusCode::SERVICE_UNAVAILABLE, "stopping"),
        (_, None) => (StatusCode::SERVICE_UNAVAILABLE, "no database"),
        _ => (StatusCode::OK, "online"),
    };
    let report = json!({
        "status": status,
        "online": code.is_success(),
        "version": env!("CARGO_PKG_VERSION"),
        "database": arena.store.kind(),
        "active_games": metrics.tables.get(),
        "connected_bots": metrics.connected.get(),
        "queued_bots": metrics.queued.get(),
        "spooled_games": metrics.spooled.get(),
        "total_games": games,
    });
    (code, Json(report))
}

async fn metrics(State(arena): Shared) -> impl IntoResponse {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, kind)], arena.metrics.text())
}

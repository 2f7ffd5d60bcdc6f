//! Reading finished games. Each query takes a few steps through an index, however many there are.

use sqlx::{AssertSqlSafe, query_as, query_scalar};

use super::{Bot, Result, Store};
use crate::rating::Rating;

/// A query for [`Seating`]s, in the order that [`games`] needs.
macro_rules! seatings {
    ($games:literal) => {
        concat!(
            "SELECT seats.*, uuid, games.played_at, commitment, name, status FROM seats \
             JOIN games ON games.id = game JOIN bots ON bots.id = bot WHERE game IN (",
            $games,
            ") ORDER BY game DESC, rank"
        )
    };
}

row! {
    /// One seat of one game.
    pub struct Seating {
        pub game: i64,
        pub uuid: String,
        pub played_at: i64,
        pub commitment: String,
        pub seat: i64,
        pub bot: i64,
        pub name: String,
        pub status: String,
        pub nth: i64,
        pub rank: i64,
        pub score: i64,
        pub mu_before: f64,
        pub sigma_before: f64,
        pub mu: f64,
        pub sigma: f64,
        pub disconnected: i64,
        pub penalized: i64,
    }
}

impl Seating {
    pub fn before(&self) -> Rating {
        Rating { mu: self.mu_before, sigma: self.sigma_before }
    }

    pub fn after(&self) -> Rating {
        Rating { mu: self.mu, sigma: self.sigma }
    }

    pub fn delta(&self) -> i64 {
        self.after().shown() - self.before().shown()
    }
}

/// A game's seats, the winner first.
pub struct Game(pub Vec<Seating>);

impl Game {
    /// The winner's seat, which like any other has the facts of the game as a whole.
    pub fn head(&self) -> &Seating {
        &self.0[0]
    }

    pub fn seat_of(&self, bot: &Bot) -> &Seating {
        self.0.iter().find(|seat| seat.bot == bot.id).unwrap_or(self.head())
    }
}

fn games(seatings: Vec<Seating>) -> Vec<Game> {
    seatings.chunk_by(|one, next| one.game == next.game).map(|seats| Game(seats.to_vec())).collect()
}

impl Store {
    pub(crate) async fn game(&self, uuid: &str) -> Result<Option<Game>> {
        let seatings = query_as(seatings!("SELECT id FROM games WHERE uuid = $1")).bind(uuid);
        Ok(games(seatings.fetch_all(&self.readers).await?).pop())
    }

    /// A ladder's games with ids under `before`, newest first.
    pub(crate) async fn latest(&self, players: i64, before: i64, limit: i64) -> Result<Vec<Game>> {
        let sql = seatings!(
            "SELECT id FROM games WHERE players = $1 AND id < $2 ORDER BY id DESC LIMIT $3"
        );
        Ok(games(
            query_as(sql).bind(players).bind(before).bind(limit).fetch_all(&self.readers).await?,
        ))
    }

    /// A bot's games before its `before`th, newest first.
    pub(crate) async fn games_of(&self, bot: &Bot, before: i64, limit: i64) -> Result<Vec<Game>> {
        let sql = seatings!(
            "SELECT game FROM seats WHERE bot = $1 AND nth < $2 ORDER BY nth DESC LIMIT $3"
        );
        let seatings = query_as(sql).bind(bot.id).bind(before.min(bot.games + 1)).bind(limit);
        Ok(games(seatings.fetch_all(&self.readers).await?))
    }

    /// A bot's rating after each of up to `points` games, spread evenly over all.
    pub(crate) async fn ratings_of(&self, bot: &Bot, points: i64) -> Result<Vec<(i64, Rating)>> {
        let chosen: Vec<_> =
            (1..=points).map(|point| (bot.games * point / points).to_string()).collect();
        let sql = format!(
            "SELECT nth, mu, sigma FROM seats WHERE bot = $1 AND nth IN ({}) ORDER BY nth",
            chosen.join(",")
        );
        let rows = query_as(AssertSqlSafe(sql)).persistent(false).bind(bot.id);
        let rows = rows.fetch_all(&self.readers).await?.into_iter();
        Ok(rows.map(|(nth, mu, sigma)| (nth, Rating { mu, sigma })).collect())
    }

    /// A game's MJAI log, as gzip.
    pub(crate) async fn log(&self, uuid: &str) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT gzip FROM games JOIN logs ON game = id WHERE uuid = $1";
        Ok(query_scalar(sql).bind(uuid).fetch_optional(&self.readers).await?)
    }
}

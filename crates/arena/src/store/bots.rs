//! Bots, their tokens, and the leaderboard.

use shiai_riichi::Players;
use sqlx::{query, query_as, query_scalar};

use super::{Result, Store, refuse};
use crate::rating::Rating;
use crate::{limits, secret};

/// A query for [`Bot`]s.
macro_rules! bots {
    ($($rest:tt)*) => {
        concat!("SELECT bots.*, login AS owner FROM bots LEFT JOIN accounts ON accounts.id = account ", $($rest)*)
    };
}

/// The condition for being on the [`Board`] whose fields are the first two parameters.
macro_rules! on_board {
    () => {
        "players = $1 AND (status = 'house' OR (status = 'active' AND COALESCE(played_at, 0) >= $2) \
         OR (status = 'retired' AND games > 0 AND $2 <= 0))"
    };
}

row! {
    /// A registered bot, and the sums over its ranked games.
    pub struct Bot {
        /// Its number, which is in its page's address.
        pub id: i64,
        /// Its name, which no other bot has in any letter case.
        pub name: String,
        /// The id of its owner, unless it was added by command.
        pub account: Option<i64>,
        /// That owner's GitHub name.
        pub owner: Option<String>,
        /// Its ladder: 3 or 4.
        pub players: i64,
        /// `pending` until it passes validation, then `active` and perhaps `retired`; or `house`.
        pub status: String,
        /// How many ranked games it has played.
        pub games: i64,
        pub(crate) note: String,
        pub(crate) played_at: Option<i64>,
        pub(crate) mu: f64,
        pub(crate) sigma: f64,
        pub(crate) firsts: i64,
        pub(crate) seconds: i64,
        pub(crate) thirds: i64,
        pub(crate) fourths: i64,
        pub(crate) rounds: i64,
        pub(crate) wins: i64,
        pub(crate) deal_ins: i64,
        pub(crate) riichis: i64,
    }
}

impl Bot {
    /// Its rating now.
    pub fn rating(&self) -> Rating {
        Rating { mu: self.mu, sigma: self.sigma }
    }

    pub(crate) fn ladder(&self) -> Players {
        Players::new(self.players as usize).unwrap_or_default()
    }

    pub(crate) fn is_house(&self) -> bool {
        self.status == "house"
    }

    /// How often it took each place.
    pub(crate) fn places(&self) -> Vec<i64> {
        [self.firsts, self.seconds, self.thirds, self.fourths][..self.ladder().count()].to_vec()
    }
}

/// Which bots a leaderboard has.
#[derive(Clone, Copy)]
pub struct Board {
    pub players: i64,
    /// Those that have played since then. From 0, also the retired and those yet to play.
    pub since: i64,
}

/// The name without the spaces around it, if a bot may have it.
pub fn checked_name(name: &str) -> Result<&str> {
    let name = name.trim();
    // Nothing invisible, and nothing that turns the text around it.
    let is_fit = |c: char| c.is_alphanumeric() || c.is_ascii_graphic() || " ・".contains(c);
    if name.is_empty() || name.chars().count() > limits::NAME_CHARS {
        refuse(format_args!("a bot's name has from 1 to {} characters", limits::NAME_CHARS))
    } else if let Some(unfit) = name.chars().find(|&c| !is_fit(c)) {
        refuse(format_args!(
            "a bot's name has letters, digits, spaces and ASCII marks, but no {unfit:?}"
        ))
    } else if name_key(name).starts_with("house-") {
        refuse("names that begin with house- are kept for the house bots")
    } else {
        Ok(name)
    }
}

/// Names that a page would show alike, or that differ only in case, have one key.
fn name_key(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

fn new_token() -> String {
    format!("shiai_{}", secret::fresh())
}

impl Store {
    /// Registers a pending bot, and returns its id and token. `owner` is an account, and how many
    /// bots that may have.
    pub async fn add_bot(
        &self,
        name: &str,
        players: Players,
        owner: Option<(i64, u16)>,
    ) -> Result<(i64, String)> {
        let (name, token, rating) = (checked_name(name)?, new_token(), Rating::default());
        let mut change = self.change().await?;
        if let Some((account, most)) = owner {
            let owned = query_scalar("SELECT status FROM bots WHERE account = $1").bind(account);
            let owned: Vec<String> = owned.fetch_all(&mut *change).await?;
            let retired = owned.iter().filter(|status| *status == "retired").count();
            if owned.len() - retired >= most.into() {
                return refuse(format_args!("an account may have {most} bots; retire one first"));
            } else if retired >= limits::RETIRED_PER_ACCOUNT {
                return refuse(format_args!(
                    "an account that has retired {retired} bots gets no more"
                ));
            }
        }
        let sql = "INSERT INTO bots (id, name, name_key, account, players, status, token_hash, mu, sigma) \
                   VALUES ((SELECT MAX(id) + 1 FROM bots), $1, $2, $3, $4, 'pending', $5, $6, $7) \
                   ON CONFLICT (name_key) DO NOTHING RETURNING id";
        let added: Vec<i64> = query_scalar(sql)
            .bind(name)
            .bind(name_key(name))
            .bind(owner.map(|(account, _)| account))
            .bind(players.count() as i64)
            .bind(secret::hash(&token))
            .bind(rating.mu)
            .bind(rating.sigma)
            .fetch_all(&mut *change)
            .await?;
        let [id] = added[..] else { return refuse(format_args!("the name {name} is taken")) };
        change.commit().await?;
        Ok((id, token))
    }

    /// Gives a bot a new token, which ends the old one.
    pub async fn rotate_token(&self, bot: i64) -> Result<String> {
        let token = new_token();
        self.set_token(bot, secret::hash(&token), None).await.map(|()| token)
    }

    /// Ends a bot's token for good. Its games stay.
    pub async fn retire(&self, bot: i64) -> Result<()> {
        self.set_token(bot, String::new(), Some("retired")).await
    }

    async fn set_token(&self, bot: i64, hash: String, status: Option<&str>) -> Result<()> {
        let sql = "UPDATE bots SET token_hash = $2, status = COALESCE($3, status) \
                   WHERE id = $1 AND status IN ('pending', 'active')";
        let done = query(sql).bind(bot).bind(hash).bind(status).execute(&self.writers).await?;
        if done.rows_affected() == 0 {
            refuse("a retired bot or a house bot has no token")
        } else {
            Ok(())
        }
    }

    /// Lets a pending bot play ranked games, or notes why its validation failed.
    pub async fn validated(&self, bot: i64, failure: Option<&str>) -> Result<()> {
        let sql = "UPDATE bots SET note = $2, \
                   status = CASE WHEN status = 'pending' AND $2 = '' THEN 'active' ELSE status END \
                   WHERE id = $1";
        // PostgreSQL's text cannot hold a NUL, which a bot's reply may.
        let note = failure.unwrap_or_default().replace('\0', "");
        Ok(query(sql).bind(bot).bind(note).execute(&self.writers).await.map(drop)?)
    }

    pub(crate) async fn bot(&self, id: i64) -> Result<Option<Bot>> {
        Ok(query_as(bots!("WHERE bots.id = $1")).bind(id).fetch_optional(&self.readers).await?)
    }

    /// The bot with this name, in any letter case.
    pub async fn bot_named(&self, name: &str) -> Result<Bot> {
        let bot = query_as(bots!("WHERE name_key = $1")).bind(name_key(name));
        let bot = bot.fetch_optional(&self.readers).await?;
        bot.map_or_else(|| refuse(format_args!("there is no bot named {name}")), Ok)
    }

    /// Every bot, oldest first.
    pub async fn all_bots(&self) -> Result<Vec<Bot>> {
        Ok(query_as(bots!("ORDER BY bots.id")).fetch_all(&self.readers).await?)
    }

    pub(crate) async fn bot_with(&self, token_hash: &str) -> Result<Option<Bot>> {
        let bot = query_as(bots!("WHERE token_hash = $1")).bind(token_hash);
        Ok(bot.fetch_optional(&self.readers).await?)
    }

    pub(crate) async fn bots_of(&self, account: i64) -> Result<Vec<Bot>> {
        let sql = bots!("WHERE account = $1 ORDER BY status = 'retired', bots.id");
        Ok(query_as(sql).bind(account).fetch_all(&self.readers).await?)
    }

    pub(crate) async fn house_bots(&self) -> Result<Vec<Bot>> {
        Ok(query_as(bots!("WHERE status = 'house'")).fetch_all(&self.readers).await?)
    }

    pub(crate) async fn leaders(&self, board: Board, limit: i64, offset: i64) -> Result<Vec<Bot>> {
        let sql = bots!(
            "WHERE ",
            on_board!(),
            " ORDER BY mu - 3 * sigma DESC, bots.id LIMIT $3 OFFSET $4"
        );
        let leaders = query_as(sql).bind(board.players).bind(board.since).bind(limit).bind(offset);
        Ok(leaders.fetch_all(&self.readers).await?)
    }

    /// A bot's place on a board, from 1, if it is on it.
    pub(crate) async fn place(&self, board: Board, bot: &Bot) -> Result<Option<i64>> {
        let sql = concat!(
            "SELECT COUNT(CASE WHEN id = $3 THEN 1 END), COUNT(*) FROM bots WHERE ",
            on_board!(),
            " AND (mu - 3 * sigma, -id) >= (SELECT mu - 3 * sigma, -id FROM bots WHERE id = $3)"
        );
        let counts = query_as(sql).bind(board.players).bind(board.since).bind(bot.id);
        let (listed, place): (i64, i64) = counts.fetch_one(&self.readers).await?;
        Ok((listed > 0).then_some(place))
    }
}

//! What pages and the API read from an address.

use serde::Deserialize;

use super::handler::{Problem, Result};
use crate::play::Arena;
use crate::store::{Board, Bot, Game, now};

#[derive(Deserialize)]
pub struct Listing {
    players: Option<i64>,
    activity: Option<String>,
    limit: Option<u32>,
    offset: Option<u32>,
    cursor: Option<String>,
}

impl Listing {
    pub fn players(&self) -> Result<i64> {
        let players = Some(self.players.unwrap_or(4)).filter(|players| [3, 4].contains(players));
        players.ok_or_else(|| Problem::bad("players is 3 or 4"))
    }

    /// `all`, or a number of days, weeks, months or years.
    pub fn activity(&self) -> &str {
        self.activity.as_deref().unwrap_or("2m")
    }

    pub fn board(&self, players: i64) -> Result<Board> {
        let span = |(unit, days): (char, i64)| {
            let count: u16 = self.activity().strip_suffix(unit)?.parse().ok()?;
            Some((now() - i64::from(count) * days * 86_400).max(1))
        };
        let since = [('d', 1), ('w', 7), ('m', 30), ('y', 365)].into_iter().find_map(span);
        let since = since.or((self.activity() == "all").then_some(0));
        Ok(Board {
            players,
            since: since
                .ok_or_else(|| Problem::bad("activity is all, or like 7d, 2w, 2m or 1y"))?,
        })
    }

    /// The rows on a page: `usual` unless more or fewer are asked for, and never over `most`.
    pub fn limit(&self, usual: u32, most: u32) -> i64 {
        self.limit.unwrap_or(usual).clamp(1, most).into()
    }

    pub fn offset(&self) -> i64 {
        self.offset.unwrap_or(0).into()
    }

    /// Where a page of games begins.
    pub fn cursor(&self) -> Result<i64> {
        let cursor = self.cursor.as_deref().filter(|cursor| !cursor.is_empty());
        cursor.map_or(Ok(i64::MAX), str::parse).map_err(|_| Problem::bad("cursor is a next_cursor"))
    }
}

pub async fn bot(arena: &Arena, id: &str) -> Result<Bot> {
    let missing = || Problem::missing("bot");
    arena.store.bot(id.parse().map_err(|_| missing())?).await?.ok_or_else(missing)
}

/// A game that is still being played is as unknown as one that never was.
fn no_game() -> Problem {
    Problem::missing("finished game")
}

fn uuid(text: &str) -> Result<String> {
    Ok(uuid::Uuid::try_parse(text).map_err(|_| no_game())?.to_string())
}

pub async fn game(arena: &Arena, id: &str) -> Result<Game> {
    arena.store.game(&uuid(id)?).await?.ok_or_else(no_game)
}

pub async fn log(arena: &Arena, id: &str) -> Result<Vec<u8>> {
    arena.store.log(&uuid(id)?).await?.ok_or_else(no_game)
}

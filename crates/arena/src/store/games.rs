//! Committing a finished game.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use shiai_agents::Counts;
use shiai_riichi::{DrawReason, Event, Seat, Standings};
use sqlx::{query, query_as, query_scalar};

use super::{Result, Store};
use crate::rating::Rating;

/// A ranked game that has been played to its end.
#[derive(Serialize, Deserialize)]
pub struct Finished {
    pub uuid: String,
    pub played_at: i64,
    pub commitment: String,
    pub seats: Vec<Tally>,
    /// MJAI.
    pub log: String,
}

/// How one seat did.
#[derive(Default, Serialize, Deserialize)]
pub struct Tally {
    pub bot: i64,
    pub rank: u8,
    pub score: i32,
    pub rounds: i64,
    pub wins: i64,
    pub deal_ins: i64,
    pub riichis: i64,
    pub disconnected: bool,
    pub penalized: bool,
}

impl Tally {
    pub fn new(
        bot: i64,
        seat: Seat,
        events: &[Event],
        standings: &Standings,
        disconnected: bool,
    ) -> Tally {
        let (counts, chombo) = (Counts::of(events), DrawReason::Chombo(seat));
        let is_chombo =
            |event: &Event| matches!(event, Event::Ryukyoku(draw) if draw.reason == chombo);
        Tally {
            bot,
            rank: standings.ranks[seat],
            score: standings.scores[seat].0,
            rounds: counts.rounds.into(),
            wins: counts.wins[seat].into(),
            deal_ins: counts.deal_ins[seat].into(),
            riichis: counts.riichi[seat].into(),
            disconnected,
            penalized: events.iter().any(is_chombo),
        }
    }
}

impl Store {
    /// Stores a game's log and result and rates it, all or nothing. A game that is already there is
    /// left as it is, so this can be tried again.
    pub(crate) async fn commit(&self, game: &Finished) -> Result<()> {
        let mut gzip = GzEncoder::new(Vec::new(), Compression::new(2));
        let gzip = gzip.write_all(game.log.as_bytes()).and_then(|()| gzip.finish());
        let mut change = self.change().await?;
        let sql = "INSERT INTO games VALUES ((SELECT games + 1 FROM arena), $1, $2, $3, $4) \
                   ON CONFLICT (uuid) DO NOTHING RETURNING id";
        let added: Vec<i64> = query_scalar(sql)
            .bind(&game.uuid)
            .bind(game.seats.len() as i64)
            .bind(game.played_at)
            .bind(&game.commitment)
            .fetch_all(&mut *change)
            .await?;
        let [id] = added[..] else { return Ok(()) };
        query("UPDATE arena SET games = $1").bind(id).execute(&mut *change).await?;
        let log = query("INSERT INTO logs VALUES ($1, $2)").bind(id);
        log.bind(gzip.expect("memory takes any write")).execute(&mut *change).await?;

        let (mut before, mut standing) = (Vec::new(), Vec::new());
        for seat in &game.seats {
            let bot = query_as("SELECT mu, sigma, games, status FROM bots WHERE id = $1");
            let (mu, sigma, games, status): (f64, f64, i64, String) =
                bot.bind(seat.bot).fetch_one(&mut *change).await?;
            before.push((Rating { mu, sigma }, seat.rank));
            standing.push((games + 1, status == "house"));
        }
        for (index, rated) in Rating::after(&before).into_iter().enumerate() {
            let (seat, before, (nth, is_fixed)) =
                (&game.seats[index], before[index].0, standing[index]);
            let after = if is_fixed { before } else { rated };
            let insert = query(
                "INSERT INTO seats VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)",
            );
            let whole = [id, index as i64, seat.bot, nth, seat.rank.into(), seat.score.into()];
            let insert = whole.into_iter().fold(insert, |insert, value| insert.bind(value));
            (insert.bind(before.mu).bind(before.sigma).bind(after.mu).bind(after.sigma))
                .bind(i64::from(seat.disconnected))
                .bind(i64::from(seat.penalized))
                .execute(&mut *change)
                .await?;

            let update = query(
                "UPDATE bots SET mu = $1, sigma = $2, games = $3, played_at = $4, \
                 rounds = rounds + $5, wins = wins + $6, deal_ins = deal_ins + $7, riichis = riichis + $8, \
                 firsts = firsts + $9, seconds = seconds + $10, thirds = thirds + $11, fourths = fourths + $12 \
                 WHERE id = $13",
            );
            let sums = [nth, game.played_at, seat.rounds, seat.wins, seat.deal_ins, seat.riichis];
            let places = (1..=4).map(|place| i64::from(seat.rank == place));
            (sums.into_iter().chain(places).chain([seat.bot]))
                .fold(update.bind(after.mu).bind(after.sigma), |update, value| update.bind(value))
                .execute(&mut *change)
                .await?;
        }
        Ok(change.commit().await?)
    }
}

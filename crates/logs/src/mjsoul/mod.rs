//! Mahjong Soul's records, once their protocol buffers have been decoded into JSON.

mod events;
mod results;

use serde::Deserialize;
use serde_json::value::RawValue;
use shiai_riichi::{Event, Length, PerSeat, Points, Preset, Seat};

use crate::claim::Claim;
use crate::error::{LogError, Place};
use crate::json;
use crate::record::{Entry, Record};
use events::Game;

/// How many lists and wrappers may lie around an event. The site's own records have five.
const MAX_DEPTH: usize = 8;
const RANKED: u8 = 2;

/// An event, or any of the wrappers that tools put around events.
#[derive(Deserialize)]
struct Node<'a> {
    name: Option<String>,
    head: Option<Head>,
    #[serde(borrow, alias = "result", alias = "rounds")]
    data: Option<&'a RawValue>,
    #[serde(borrow)]
    actions: Option<&'a RawValue>,
    #[serde(borrow)]
    records: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Head {
    config: Config,
    accounts: Vec<Player>,
    result: Standings,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Config {
    category: u8,
    mode: Mode,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Mode {
    mode: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Standings {
    players: Vec<Player>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Player {
    seat: usize,
    nickname: String,
    part_point_1: Points,
    total_point: Points,
}

/// Reads one game from each record or list, or from a run of single events.
pub(crate) fn parse(text: &str) -> Result<Vec<Record>, LogError> {
    let (mut records, mut game, mut rest) = (Vec::new(), Game::new(text), text.trim_start());
    while !rest.is_empty() {
        let mut head = None;
        let read = json::first::<&RawValue>(rest).and_then(|(value, len)| {
            rest = rest[len..].trim_start();
            walk(value, 0, &mut game, &mut head)
        });
        let is_event = read == Ok(true);
        if let Err(cause) = read {
            (game.record.damage, rest) = (Some((game.place, cause)), "");
        }
        if !is_event || rest.is_empty() {
            let next = game.another();
            records.push(finish(std::mem::replace(&mut game, next), head.unwrap_or_default()));
        }
    }
    records.retain(|record| !record.entries.is_empty() || record.damage.is_some());
    if records.is_empty() && text.contains(".lq.") {
        let place = Place { round: None, event: 1 };
        return Err(place.error("the record's events have not been decoded from protocol buffers"));
    }
    Ok(records)
}

/// Reads the events at or below `value`, and returns whether it is one itself.
fn walk(
    value: &RawValue,
    depth: usize,
    game: &mut Game,
    head: &mut Option<Head>,
) -> Result<bool, String> {
    let text = value.get();
    if depth > MAX_DEPTH {
        return Err(format!("events lie deeper than the limit of {MAX_DEPTH} levels"));
    }
    let inner: Vec<&RawValue> = match text.as_bytes().first() {
        Some(b'[') => json::value(text)?,
        Some(b'{') => {
            let node: Node = json::value(text)?;
            let name = node
                .name
                .as_deref()
                .map(|name| name.trim_start_matches(".lq.").trim_start_matches("Record"));
            let begun = game.place.round.is_some();
            if let Some(name) =
                name.filter(|&name| name == "NewRound" || (begun && !name.is_empty()))
            {
                return game.read(name, node.data.map_or("{}", RawValue::get)).map(|()| true);
            }
            *head = node.head.or(head.take());
            [node.data, node.actions, node.records].into_iter().flatten().collect()
        }
        _ => Vec::new(),
    };
    inner.into_iter().try_for_each(|value| walk(value, depth + 1, game, head).map(drop))?;
    Ok(false)
}

impl Game {
    /// Reads the event with this name, less its `Record`.
    fn read(&mut self, name: &str, data: &str) -> Result<(), String> {
        self.place.event += 1;
        match name {
            "NewRound" => json::value(data).and_then(|round| self.deal(round)),
            "DealTile" | "DiscardTile" | "ChiPengGang" | "AnGangAddGang" | "BaBei" | "LiuJu"
            | "dora" => self.play(name, data),
            "Hule" => json::value(data).and_then(|ending| self.wins(&ending)),
            "NoTile" => json::value(data)
                .and_then(|ending| self.exhaustive_draw(&ending, &json::value(data)?)),
            _ => Err("this event belongs to a variant of mahjong that is not supported".into()),
        }
        .map_err(|cause| format!("{name:.40}: {cause}"))?;
        self.order.close_round(self.place.event, &mut self.record.entries);
        Ok(())
    }
}

fn finish(mut game: Game, head: Head) -> Record {
    let players = game.players;
    if game.record.damage.is_none() && !head.result.players.is_empty() {
        let column = |value: fn(&Player) -> Points| {
            let of =
                |seat: Seat| head.result.players.iter().find(|player| player.seat == seat.index());
            PerSeat::from_fn(players, |seat| of(seat).map(value).unwrap_or_default())
        };
        let mut claims = vec![Claim::Scores(column(|player| player.part_point_1))];
        // Other rooms choose their own uma.
        if head.config.category == RANKED {
            claims.push(Claim::FinalPoints(column(|player| player.total_point)));
        }
        game.push(Entry::new(Event::EndGame(None), 0, claims));
    }
    if !head.accounts.is_empty() {
        let name = |seat: Seat| head.accounts.iter().find(|player| player.seat == seat.index());
        let names = players.seats().into_iter().map(name);
        game.record.header.names =
            names.map(|player| player.map_or("", |player| &player.nickname).into()).collect();
    }
    let lengths: &[Length] = match head.config.mode.mode {
        1 | 11 => &[Length::East],
        2 | 12 => &[Length::Half],
        _ => &[Length::Half, Length::East, Length::Single],
    };
    game.record.guess_rules(players, &[Preset::Mjsoul], lengths);
    game.record
}

//! MJAI objects as entries.

use serde::Deserialize;
use serde_json::Value;
use shiai_riichi::{
    Deal, Event, Length, Meld, MeldKind, Players, Position, Preset, Round, Rules, Seat, Tile,
    Tiles, Wind,
};

use super::line::{Line, Pai, all_shown, field, optional, shown};
use super::state::{Reader, Stated};
use super::{MELDS, VERSION, named};
use crate::claim::Claim;
use crate::record::Entry;
use crate::secret::WallSecret;
use crate::values;

/// How the error for an unknown `type` ends.
pub(super) const UNKNOWN_TYPE: &str = "MJAI has no such event";

impl Reader {
    /// Adds the entries that an object stands for.
    pub fn read(
        &mut self,
        mut line: Line,
        number: usize,
        out: &mut Vec<Entry>,
    ) -> Result<(), String> {
        let mut entry = Entry::new(Event::StartGame, number, Vec::new());
        entry.meta = line.meta.take();
        self.entry(&line, entry, out).map_err(|cause| format!("{:.40}: {cause}", line.kind))
    }

    fn entry(&mut self, line: &Line, mut entry: Entry, out: &mut Vec<Entry>) -> Result<(), String> {
        if self.broken_off && line.kind != "start_game" && line.kind != "end_game" {
            return Err("the game has been broken off".into());
        }
        entry.event = match &*line.kind {
            "tsumo" => Event::Draw { seat: self.actor(line)?, tile: field!(line, pai).0 },
            "dahai" => {
                let tsumogiri = optional!(self, line, tsumogiri).copied();
                entry.omits.tsumogiri = tsumogiri.is_none();
                let (seat, tile) = (self.actor(line)?, shown(field!(line, pai))?);
                Event::Discard { seat, tile, tsumogiri: tsumogiri.unwrap_or_default() }
            }
            "reach" => Event::Riichi { seat: self.actor(line)? },
            "reach_accepted" => {
                entry.claims.extend(self.points(&line.scores)?.map(Claim::Scores));
                Event::RiichiAccepted { seat: self.actor(line)? }
            }
            "dora" => Event::Dora { indicator: shown(field!(line, dora_marker))? },
            "kita" | "nukidora"
                if line.pai.is_none_or(|pai| pai.0.map(Tile::mjai) == Some("N")) =>
            {
                Event::Kita { seat: self.actor(line)? }
            }
            "kita" | "nukidora" => return Err("only a north tile can be set aside".into()),
            "start_game" => {
                *self = Reader {
                    game: stated(line)?,
                    strict: line.shiai.is_some(),
                    ..Reader::default()
                };
                Event::StartGame
            }
            "start_kyoku" => return self.deal(line, entry, out),
            "hora" => Event::Win(self.win(line, &mut entry)?),
            "ryukyoku" => Event::Ryukyoku(self.ryukyoku(line, &mut entry)?),
            "end_kyoku" => Event::EndRound,
            "end_game" if line.unfinished == Some(true) || self.broken_off => {
                self.broken_off = true;
                return Ok(());
            }
            "end_game" => self.end_game(line, &mut entry)?,
            // gimite's server stops a game in which a player breaks the protocol.
            "error" if !self.strict => {
                self.broken_off = true;
                return Ok(());
            }
            "none" | "hello" | "join" | "request_action" | "action_ack" if !self.strict => {
                return Ok(());
            }
            other => Event::Meld {
                meld: self.meld(line, named(&MELDS, other).ok_or(UNKNOWN_TYPE)?)?,
                seat: self.actor(line)?,
            },
        };
        self.push(entry, out);
        Ok(())
    }

    fn deal(&mut self, line: &Line, mut entry: Entry, out: &mut Vec<Entry>) -> Result<(), String> {
        let tehais = field!(line, tehais);
        if self.game.players.is_none() {
            // A fourth seat that only fills the lists has no tiles in sight and no points.
            let no_points = line.scores.as_ref().is_some_and(|scores| {
                scores.get(3).is_none_or(|score| score.0 == 0)
                    && scores.iter().take(3).map(|score| i64::from(score.0)).sum::<i64>() > 100_000
            });
            let absent = |tiles: &Vec<Pai>| {
                tiles.is_empty() || (no_points && tiles.iter().all(|pai| pai.0.is_none()))
            };
            let three = tehais.get(3).is_none_or(absent);
            self.game.players = Some(if three { Players::Three } else { Players::Four });
        }
        let bakaze = shown(field!(line, bakaze))?.kind();
        let wind = Wind::ALL
            .into_iter()
            .find(|wind| wind.kind() == bakaze)
            .ok_or("bakaze is not a wind")?;
        let dealer = self.seat(*field!(line, oya))?;
        if *field!(line, kyoku) != dealer.index() + 1 {
            return Err(format!("{dealer} deals kyoku {}", dealer.index() + 1));
        }
        let (sticks, _) = (optional!(self, line, kyotaku).copied(), optional!(self, line, scores));
        let scores = self.points(&line.scores)?;
        (entry.omits.sticks, entry.omits.scores) = (sticks.is_none(), scores.is_none());
        let position = Position {
            round: Round { wind, dealer },
            honba: *field!(line, honba),
            sticks: sticks.unwrap_or_default(),
            scores: scores.unwrap_or_default(),
        };

        let dealt = tehais.get(dealer.index()).filter(|tiles| tiles.len() == 14 && !self.strict);
        let hands = self.hands(tehais.iter().enumerate().map(|(seat, tiles)| {
            if seat == dealer.index() && dealt.is_some() { &tiles[..13] } else { &tiles[..] }
        }))?;
        let indicator = shown(field!(line, dora_marker))?;
        entry.event = Event::StartRound(Deal { position, indicator, hands });
        self.pons.clear();
        match dealt {
            Some(tiles) => {
                self.game.preset = Some(Preset::Mjsoul);
                self.order.push_deal(entry, tiles[13].0, out);
            }
            None => self.push(entry, out),
        }
        Ok(())
    }

    fn meld(&mut self, line: &Line, kind: MeldKind) -> Result<Meld, String> {
        let consumed = || all_shown(field!(line, consumed));
        let (tiles, from) = match kind {
            MeldKind::ClosedKan => {
                let consumed = consumed()?;
                let held = |pai: Pai| match pai.0 {
                    Some(tile) if self.strict => consumed.contains(&tile),
                    tile => consumed.first().map(|first| first.kind()) == tile.map(Tile::kind),
                };
                if !line.pai.is_none_or(held) {
                    return Err("pai is not one of consumed".into());
                }
                (consumed, self.actor(line)?)
            }
            MeldKind::AddedKan => {
                let kan = values::added_kan(&self.pons, shown(field!(line, pai))?)?;
                let stated = optional!(self, line, consumed).is_some();
                if stated && Tiles::new(&kan.tiles()[..3]) != Tiles::new(&consumed()?) {
                    return Err("there is no pon of the consumed tiles".into());
                }
                return Ok(kan);
            }
            _ => (
                [&[shown(field!(line, pai))?], &consumed()?[..]].concat(),
                match optional!(self, line, target).map(|&seat| self.seat(seat)).transpose()? {
                    // Some converters name the caller itself, but only the last discard can be meant.
                    Some(from) if self.strict || from != self.actor(line)? => from,
                    _ => self.order.discarder(),
                },
            ),
        };
        let meld = values::meld(kind, &tiles, from)?;
        if kind == MeldKind::Pon && self.pons.len() < 16 {
            self.pons.push(meld);
        }
        Ok(meld)
    }
}

/// What `start_game` says.
fn stated(line: &Line) -> Result<Stated, String> {
    let id = line.id.as_deref().and_then(Value::as_u64).and_then(|id| Seat::new(id as usize));
    // A seat's own stream has the commitment alone.
    let commitment = line.wall_commitment.as_deref().filter(|_| id.is_none());
    let secret = WallSecret::revealed(line.wall_secret.as_deref(), commitment)?;
    let names = line.names.clone().unwrap_or_default();
    let game = Stated { names, id, secret, ..Stated::default() };
    match line.shiai {
        Some(VERSION) => {
            let rules = Rules::deserialize(&**field!(line, rules))
                .map_err(|error| format!("rules: {error}"))?;
            rules.check().map_err(|error| error.to_string())?;
            let seed = line.seed.as_deref().map(|seed| match <[u64; 2]>::deserialize(seed) {
                Ok([seed, 0]) => Ok(seed),
                _ => Err("seed is not a 64-bit number and a 0"),
            });
            Ok(Stated {
                rules: Some(rules),
                players: Some(rules.players()),
                seed: seed.transpose()?,
                ..game
            })
        }
        Some(version) => {
            Err(format!("the log has version {version}, and this shiai reads version {VERSION}"))
        }
        None => {
            let majsoul = line.majsoul.as_deref().map(|about| &about["game_length"]);
            let length = match (
                line.kyoku_first,
                line.gametype.as_deref().or(majsoul).and_then(Value::as_str),
            ) {
                (Some(4), _) | (_, Some("tonpu" | "east")) => Some(Length::East),
                (Some(0), _) | (_, Some("tonnan" | "south")) => Some(Length::Half),
                (_, Some("one_kyoku")) => Some(Length::Single),
                _ => None,
            };
            Ok(Stated { length, preset: majsoul.map(|_| Preset::Mjsoul), ..game })
        }
    }
}

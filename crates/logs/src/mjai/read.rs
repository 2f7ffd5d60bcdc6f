//! MJAI as events.

use std::borrow::Cow;

use serde::de::{Deserialize, Deserializer, Error};
use shiai_riichi::{
    Deal, DrawReason, Event, Indicators, Meld, MeldKind, PerSeat, Players, Points, Position, Round,
    Rules, Ryukyoku, Seat, Tile, Tiles, Win, Wind, Yaku,
};

use super::{CHOMBO, MELDS, REASONS, VERSION, named};
use crate::error::{LogError, Place};
use crate::record::{Claim, Entry, Header, Record};

/// Reads the games of a log with one event a line.
pub(crate) fn parse(text: &str) -> Result<Vec<Record>, LogError> {
    let mut records: Vec<Record> = Vec::new();
    let (mut place, mut pons) = (Place::default(), Vec::new());
    for (number, text) in (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty()) {
        place.event = number;
        let line: Line = serde_json::from_str(text).map_err(|error| {
            place.error(error.to_string().replace(" at line 1 column ", " at column "))
        })?;
        if line.kind == "start_game" {
            place.round = None;
            let header = line.header().map_err(|cause| place.error(cause))?;
            records.push(Record { header, entries: Vec::new(), may_be_unfinished: false });
        }
        let record = records
            .last_mut()
            .ok_or_else(|| place.error("the log does not begin with start_game"))?;
        let mut reading = Reading {
            line: &line,
            players: record.header.rules.players(),
            pons: &mut pons,
            claims: Vec::new(),
        };
        let event = reading
            .event()
            .map_err(|cause| place.error(format_args!("{:.40}: {cause}", line.kind)))?;
        if let Event::StartRound(deal) = event {
            place.round = Some(deal.position);
        }
        record.entries.push(Entry { event, number, claims: reading.claims });
    }
    Ok(records)
}

/// A tile, or `None` for `?`.
#[derive(Clone, Copy)]
struct Pai(Option<Tile>);

#[derive(serde::Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Deserialize<'de> for Pai {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Pai, D::Error> {
        match &*Text::deserialize(deserializer)?.0 {
            "?" => Ok(Pai(None)),
            name => name.parse().map(|tile| Pai(Some(tile))).map_err(D::Error::custom),
        }
    }
}

/// Every field of every event. One flat struct reads several times faster than a tagged enum.
#[derive(serde::Deserialize)]
struct Line<'a> {
    #[serde(rename = "type", borrow)]
    kind: Cow<'a, str>,
    actor: Option<usize>,
    target: Option<usize>,
    pai: Option<Pai>,
    tsumogiri: Option<bool>,
    consumed: Option<Vec<Pai>>,
    dora_marker: Option<Pai>,

    shiai: Option<u32>,
    names: Option<Vec<String>>,
    seed: Option<u64>,
    rules: Option<Box<Rules>>,

    bakaze: Option<Pai>,
    kyoku: Option<usize>,
    honba: Option<u16>,
    kyotaku: Option<u16>,
    oya: Option<usize>,
    scores: Option<Vec<Points>>,
    tehais: Option<Vec<Vec<Pai>>>,

    tsumo: Option<bool>,
    tehai: Option<Vec<Pai>>,
    yaku: Option<Vec<(String, u8)>>,
    han: Option<u8>,
    fu: Option<u8>,
    points: Option<serde_json::Value>,
    pao: Option<usize>,
    ura_markers: Option<Vec<Pai>>,
    deltas: Option<Vec<Points>>,
    reason: Option<String>,
    tenpais: Option<Vec<bool>>,
    ranks: Option<Vec<u8>>,
}

/// The value of a field that the event must have.
macro_rules! field {
    ($line:expr, $name:ident) => {
        $line.$name.as_ref().ok_or(concat!(stringify!($name), " is missing"))?
    };
}

impl Line<'_> {
    fn header(&self) -> Result<Header, String> {
        match self.shiai {
            Some(VERSION) => {}
            Some(version) => {
                return Err(format!(
                    "the log has version {version}, and this shiai reads version {VERSION}"
                ));
            }
            None => {
                return Err("start_game has no rules, so this MJAI was not written by shiai".into());
            }
        }
        let rules = **field!(self, rules);
        rules.check().map_err(|error| error.to_string())?;
        Ok(Header { rules, names: self.names.clone().unwrap_or_default(), seed: self.seed })
    }
}

fn shown(pai: &Pai) -> Result<Tile, String> {
    pai.0.ok_or_else(|| "a tile that everyone sees is hidden".into())
}

fn all_shown(tiles: &[Pai]) -> Result<Vec<Tile>, String> {
    tiles.iter().map(shown).collect()
}

/// A hand, which is empty if it is hidden.
fn hand(tiles: &[Pai]) -> Result<Tiles, String> {
    let known: Vec<Tile> = tiles.iter().filter_map(|pai| pai.0).collect();
    Tiles::new(&known).ok_or_else(|| format!("a hand cannot have {} tiles", known.len()))
}

/// One line on its way to an event and its claims.
struct Reading<'a> {
    line: &'a Line<'a>,
    players: Players,
    /// The round's pons. An added kan does not say again where its pon came from.
    pons: &'a mut Vec<Meld>,
    claims: Vec<Claim>,
}

impl Reading<'_> {
    fn seat(&self, index: usize) -> Result<Seat, String> {
        Seat::new(index)
            .filter(|&seat| self.players.seats().contains(seat))
            .ok_or_else(|| format!("there is no seat {index}"))
    }

    fn actor(&self) -> Result<Seat, String> {
        self.seat(*field!(self.line, actor))
    }

    fn per_seat<T: Copy + Default>(&self, values: &[T]) -> Result<PerSeat<T>, String> {
        if values.len() != self.players.count() {
            return Err(format!(
                "a list has {} entries for {} seats",
                values.len(),
                self.players.count()
            ));
        }
        Ok(PerSeat::from_fn(self.players, |seat| values[seat.index()]))
    }

    fn hands(&self) -> Result<PerSeat<Tiles>, String> {
        self.per_seat(
            &field!(self.line, tehais)
                .iter()
                .map(|tiles| hand(tiles))
                .collect::<Result<Vec<_>, _>>()?,
        )
    }

    fn event(&mut self) -> Result<Event, String> {
        let line = self.line;
        Ok(match &*line.kind {
            "tsumo" => Event::Draw { seat: self.actor()?, tile: field!(line, pai).0 },
            "dahai" => Event::Discard {
                seat: self.actor()?,
                tile: shown(field!(line, pai))?,
                tsumogiri: *field!(line, tsumogiri),
            },
            "reach" => Event::Riichi { seat: self.actor()? },
            "reach_accepted" => Event::RiichiAccepted { seat: self.actor()? },
            "dora" => Event::Dora { indicator: shown(field!(line, dora_marker))? },
            "kita" if line.pai.is_none_or(|pai| pai.0.map(Tile::mjai) == Some("N")) => {
                Event::Kita { seat: self.actor()? }
            }
            "kita" => return Err("only a north tile can be set aside".into()),
            "start_game" => Event::StartGame,
            "start_kyoku" => Event::StartRound(self.deal()?),
            "hora" => Event::Win(self.win()?),
            "ryukyoku" => Event::Ryukyoku(self.ryukyoku()?),
            "end_kyoku" => Event::EndRound,
            "end_game" => self.end_game()?,
            other => Event::Meld {
                meld: self.meld(named(&MELDS, other).ok_or("MJAI has no such event")?)?,
                seat: self.actor()?,
            },
        })
    }

    fn deal(&mut self) -> Result<Deal, String> {
        let line = self.line;
        let bakaze = shown(field!(line, bakaze))?.kind();
        let wind = Wind::ALL
            .into_iter()
            .find(|wind| wind.kind() == bakaze)
            .ok_or("bakaze is not a wind")?;
        let dealer = self.seat(*field!(line, oya))?;
        if *field!(line, kyoku) != dealer.index() + 1 {
            return Err(format!("{dealer} deals kyoku {}", dealer.index() + 1));
        }
        self.pons.clear();
        let (honba, sticks, scores) =
            (*field!(line, honba), *field!(line, kyotaku), self.per_seat(field!(line, scores))?);
        let position = Position { round: Round { wind, dealer }, honba, sticks, scores };
        Ok(Deal { position, indicator: shown(field!(line, dora_marker))?, hands: self.hands()? })
    }

    fn meld(&mut self, kind: MeldKind) -> Result<Meld, String> {
        let (line, consumed) = (self.line, all_shown(field!(self.line, consumed))?);
        let (tiles, from) = match kind {
            MeldKind::ClosedKan
                if line
                    .pai
                    .is_some_and(|pai| !consumed.iter().any(|&tile| Some(tile) == pai.0)) =>
            {
                return Err("pai is not one of consumed".into());
            }
            MeldKind::ClosedKan => (consumed, self.actor()?),
            MeldKind::AddedKan => {
                let pon =
                    self.pons.iter().find(|pon| Tiles::new(pon.tiles()) == Tiles::new(&consumed));
                let pon = pon.ok_or("there is no pon of the consumed tiles")?;
                ([pon.tiles(), &[shown(field!(line, pai))?]].concat(), pon.from())
            }
            _ => (
                [&[shown(field!(line, pai))?], &consumed[..]].concat(),
                self.seat(*field!(line, target))?,
            ),
        };
        let meld = Meld::new(kind, &tiles, from).map_err(|error| error.to_string())?;
        if kind == MeldKind::Pon && self.pons.len() < 16 {
            self.pons.push(meld);
        }
        Ok(meld)
    }

    fn win(&mut self) -> Result<Win, String> {
        let line = self.line;
        let (seat, from) = (self.actor()?, self.seat(*field!(line, target))?);
        if line.tsumo.is_some_and(|tsumo| tsumo != (seat == from)) {
            return Err("tsumo does not agree with actor and target".into());
        }
        let ura = Indicators::try_from(&all_shown(field!(line, ura_markers))?[..])
            .map_err(|_| "there are more than 5 ura_markers")?;
        let deltas = self.per_seat(field!(line, deltas))?;
        let yaku = field!(line, yaku).iter().map(|(name, han)| {
            let yaku = Yaku::ALL.iter().find(|yaku| yaku.name() == name);
            yaku.map(|&yaku| (yaku, *han)).ok_or_else(|| format!("there is no yaku {name:.40}"))
        });
        let mut yaku = yaku.collect::<Result<Vec<_>, _>>()?;
        yaku.sort_unstable();
        self.claims = vec![
            Claim::WinningTile(shown(field!(line, pai))?),
            Claim::Hand(hand(field!(line, tehai))?),
            Claim::Ura(ura),
            Claim::Yaku(yaku),
            Claim::Han(*field!(line, han)),
            Claim::Fu(*field!(line, fu)),
            Claim::Points(
                Points::deserialize(field!(line, points))
                    .map_err(|error| format!("points: {error}"))?,
            ),
            Claim::Liable(line.pao.map(|seat| self.seat(seat)).transpose()?),
            Claim::Deltas(deltas),
        ];
        Ok(Win { seat, from, deltas, ura, hand: None })
    }

    fn ryukyoku(&mut self) -> Result<Ryukyoku, String> {
        let (line, name) = (self.line, field!(self.line, reason));
        let reason = match name.strip_prefix(CHOMBO).and_then(|seat| seat.parse().ok()) {
            Some(seat) => DrawReason::Chombo(self.seat(seat)?),
            None => {
                named(&REASONS, name).ok_or_else(|| format!("there is no reason {name:.40}"))?
            }
        };
        let (deltas, hands, tenpai) = (
            self.per_seat(field!(line, deltas))?,
            self.hands()?,
            self.per_seat(field!(line, tenpais))?,
        );
        let tenpai = Seat::ALL.into_iter().filter(|&seat| tenpai[seat]).collect();
        self.claims = vec![
            Claim::Reason(reason),
            Claim::Tenpai(tenpai),
            Claim::Shown(hands),
            Claim::Deltas(deltas),
        ];
        Ok(Ryukyoku { reason, deltas, hands })
    }

    fn end_game(&mut self) -> Result<Event, String> {
        let line = self.line;
        let points = Vec::<f64>::deserialize(field!(line, points))
            .map_err(|error| format!("points: {error}"))?;
        let points: Vec<Points> =
            points.iter().map(|points| Points((points * 1000.0).round() as i32)).collect();
        self.claims = vec![
            Claim::Scores(self.per_seat(field!(line, scores))?),
            Claim::Ranks(self.per_seat(field!(line, ranks))?),
            Claim::FinalPoints(self.per_seat(&points)?),
        ];
        Ok(Event::EndGame(None))
    }
}

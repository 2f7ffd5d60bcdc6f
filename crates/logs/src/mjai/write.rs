//! Events as MJAI.

use std::borrow::Cow;

use serde::ser::{Serialize, SerializeMap, Serializer};
use shiai_riichi::{
    Deal, DrawReason, Event, Meld, MeldKind, Players, Ryukyoku, Seat, Standings, Tile, Tiles, Win,
};

use super::{CHOMBO, MELDS, REASONS, VERSION, name_of, quick};
use crate::decision::Decision;
use crate::record::Header;

/// An event that serialises as its MJAI object, and prints as one line of JSON.
///
/// ```
/// use shiai_logs::mjai::Json;
/// use shiai_riichi::{Event, Players, Seat};
///
/// let draw = Event::Draw { seat: Seat::ALL[1], tile: "0p".parse().ok() };
/// assert_eq!(Json::new(&draw, Players::Four).to_string(), r#"{"type":"tsumo","actor":1,"pai":"5pr"}"#);
/// assert_eq!(Json::for_seat(&draw, Players::Four, Seat::ALL[0]).to_string(), r#"{"type":"tsumo","actor":1,"pai":"?"}"#);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Json<'a> {
    event: &'a Event,
    players: Players,
    audience: Audience<'a>,
    decisions: &'a [Decision],
}

#[derive(Clone, Copy, Debug)]
enum Audience<'a> {
    Anyone,
    Log(&'a Header),
    Seat(Seat),
}

impl<'a> Json<'a> {
    /// The event as it is.
    pub fn new(event: &'a Event, players: Players) -> Json<'a> {
        Json { event, players, audience: Audience::Anyone, decisions: &[] }
    }

    /// The event as a game's log has it: `start_game` holds the names, rules and seed.
    pub fn for_log(event: &'a Event, header: &'a Header) -> Json<'a> {
        Json {
            event,
            players: header.rules.players(),
            audience: Audience::Log(header),
            decisions: &[],
        }
    }

    /// The event as one seat may see it: other seats' tiles are `?`, and `start_game` holds its `id`.
    pub fn for_seat(event: &'a Event, players: Players, seat: Seat) -> Json<'a> {
        Json { event, players, audience: Audience::Seat(seat), decisions: &[] }
    }

    /// The same with the decisions that the event asked for, under `meta`. They tell of hidden
    /// tiles, so a seat's own stream gets only that seat's.
    #[must_use]
    pub fn with(self, decisions: &'a [Decision]) -> Json<'a> {
        Json { decisions, ..self }
    }

    /// Appends the event's JSON, with no line break.
    pub fn write(&self, out: &mut Vec<u8>) {
        if !(self.decisions.is_empty() && quick::write(&self.shown(), out)) {
            serde_json::to_writer(out, self).expect("an event is valid JSON");
        }
    }
}

impl std::fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| std::fmt::Error)?)
    }
}

/// A game's log: one event a line. A game that is not over ends with a line that says so.
pub fn game_text(header: &Header, events: &[Event]) -> String {
    annotated_text(header, events, &[])
}

/// A game's log, with each decision under `meta` in the event that asked for it.
///
/// ```
/// use shiai_logs::{Decision, Header, mjai, parse, replay};
/// use shiai_riichi::{Action, Rules, Seat, Table};
///
/// let (rules, mut events) = (Rules::default(), Vec::new());
/// let mut table = Table::new(rules, 5, &mut events);
/// let (after, seat) = (events.len() - 1, Seat::ALL[0]);
/// let decisions = [Decision { after, seat, opinion: Action::Tsumogiri.into() }];
/// table.step(seat, Action::Tsumogiri, &mut events)?;
///
/// let text = mjai::annotated_text(&Header { rules, names: vec![], seed: None, secret: None }, &events, &decisions);
/// assert_eq!(replay(&parse(&text)?[0]).decisions, decisions);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn annotated_text(header: &Header, events: &[Event], decisions: &[Decision]) -> String {
    let mut decisions = Cow::Borrowed(decisions);
    if !decisions.is_sorted_by_key(|decision| decision.after) {
        decisions.to_mut().sort_by_key(|decision| decision.after);
    }
    let (mut text, mut later) = (Vec::with_capacity(64 * events.len()), &decisions[..]);
    for (index, event) in events.iter().enumerate() {
        let asked;
        (asked, later) = later.split_at(later.iter().take_while(|one| one.after == index).count());
        Json::for_log(event, header).with(asked).write(&mut text);
        text.push(b'\n');
    }
    if !matches!(events.last(), None | Some(Event::EndGame(_))) {
        text.extend(b"{\"type\":\"end_game\",\"unfinished\":true}\n");
    }
    String::from_utf8(text).expect("JSON is UTF-8")
}

/// Serialises as a list of what the iterator gives.
struct List<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

fn names(tiles: &[Tile]) -> impl Serialize {
    List(tiles.iter().map(|tile| tile.mjai()))
}

/// A hand in sorting order, or `hidden` question marks if it is not shown.
fn hand(tiles: Tiles, hidden: usize) -> impl Serialize {
    let (tiles, len) = (tiles.sorted(), tiles.as_slice().len());
    List(
        (0..if len == 0 { hidden } else { len })
            .map(move |i| tiles.as_slice().get(i).map_or("?", |tile| tile.mjai())),
    )
}

macro_rules! fields {
    ($map:expr, $($key:literal: $value:expr),* $(,)?) => {{ $($map.serialize_entry($key, &$value)?;)* }};
}
pub(super) use fields;

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match self.shown() {
            Event::StartGame => self.start_game(&mut map)?,
            Event::StartRound(ref deal) => self.start_round(&mut map, deal)?,
            Event::Draw { seat, tile } => {
                fields!(map, "type": "tsumo", "actor": seat.index(), "pai": tile.map_or("?", Tile::mjai))
            }
            Event::Discard { seat, tile, tsumogiri } => {
                fields!(map, "type": "dahai", "actor": seat.index(), "pai": tile.mjai(), "tsumogiri": tsumogiri);
            }
            Event::Meld { seat, ref meld } => Self::meld(&mut map, seat, meld)?,
            Event::Kita { seat } => fields!(map, "type": "kita", "actor": seat.index(), "pai": "N"),
            Event::Riichi { seat } => fields!(map, "type": "reach", "actor": seat.index()),
            Event::RiichiAccepted { seat } => {
                fields!(map, "type": "reach_accepted", "actor": seat.index())
            }
            Event::Dora { indicator } => {
                fields!(map, "type": "dora", "dora_marker": indicator.mjai())
            }
            Event::Win(ref win) => self.win(&mut map, win)?,
            Event::Ryukyoku(ref draw) => self.ryukyoku(&mut map, draw)?,
            Event::EndRound => fields!(map, "type": "end_kyoku"),
            Event::EndGame(ref standings) => self.end_game(&mut map, standings.as_ref())?,
        }
        let shown = self.decisions.iter().filter(|decision| match self.audience {
            Audience::Seat(seat) => decision.seat == seat,
            _ => true,
        });
        if shown.clone().next().is_some() {
            fields!(map, "meta": crate::meta::Meta::of(shown));
        }
        map.end()
    }
}

impl Json<'_> {
    /// The event as its audience may see it.
    #[inline]
    fn shown(&self) -> Event {
        match self.audience {
            Audience::Seat(seat) => self.event.seen_by(seat),
            _ => *self.event,
        }
    }

    fn start_game<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        fields!(map, "type": "start_game");
        match self.audience {
            Audience::Anyone => {}
            Audience::Seat(seat) => fields!(map, "id": seat.index()),
            Audience::Log(header) => {
                let name = |seat: Seat| header.names.get(seat.index()).map_or("", String::as_str);
                fields!(map, "shiai": VERSION, "names": List(self.players.seats().into_iter().map(name)));
                if let Some(seed) = header.seed {
                    // libriichi refuses a seed that is not a pair.
                    fields!(map, "seed": List([seed, 0].into_iter()));
                }
                if let Some(secret) = header.secret {
                    fields!(map, "wall_commitment": secret.commitment(), "wall_secret": hex::encode(secret.0));
                }
                fields!(map, "rules": header.rules);
            }
        }
        Ok(())
    }

    fn start_round<M: SerializeMap>(&self, map: &mut M, deal: &Deal) -> Result<(), M::Error> {
        let (position, dealer) = (deal.position, deal.position.round.dealer.index());
        fields!(map,
            "type": "start_kyoku",
            "bakaze": Tile::plain(position.round.wind.kind()).mjai(),
            "kyoku": dealer + 1,
            "honba": position.honba,
            "kyotaku": position.sticks,
            "oya": dealer,
            "dora_marker": deal.indicator.mjai(),
            "scores": position.scores.of(self.players),
            "tehais": List(deal.hands.of(self.players).iter().map(|&tiles| hand(tiles, 13))),
        );
        Ok(())
    }

    pub(super) fn meld<M: SerializeMap>(
        map: &mut M,
        seat: Seat,
        meld: &Meld,
    ) -> Result<(), M::Error> {
        fields!(map, "type": name_of(&MELDS, meld.kind()), "actor": seat.index());
        let consumed =
            if meld.kind() == MeldKind::AddedKan { &meld.tiles()[..3] } else { meld.taken() };
        if !matches!(meld.kind(), MeldKind::ClosedKan | MeldKind::AddedKan) {
            fields!(map, "target": meld.from().index());
        }
        fields!(map, "pai": meld.tile().mjai(), "consumed": hand(Tiles::new(consumed).unwrap_or_default(), 0));
        Ok(())
    }

    fn win<M: SerializeMap>(&self, map: &mut M, win: &Win) -> Result<(), M::Error> {
        fields!(map, "type": "hora", "actor": win.seat.index(), "target": win.from.index());
        if win.seat == win.from {
            fields!(map, "tsumo": true);
        }
        if let Some(shown) = win.hand {
            let yaku: Vec<_> = shown.score.yaku().map(|(yaku, han)| (yaku.name(), han)).collect();
            fields!(map,
                "pai": shown.tile.mjai(),
                "tehai": hand(shown.tiles, 0),
                "yaku": yaku,
                "han": shown.score.han,
                "fu": shown.score.fu,
                "points": shown.points,
            );
            if let Some(liable) = shown.liable {
                fields!(map, "pao": liable.index());
            }
        } else if matches!(self.audience, Audience::Log(_)) {
            fields!(map, "unscored": true);
            if win.ura.is_empty() {
                return map.serialize_entry("deltas", win.deltas.of(self.players));
            }
        }
        fields!(map, "ura_markers": names(&win.ura), "deltas": win.deltas.of(self.players));
        Ok(())
    }

    fn ryukyoku<M: SerializeMap>(&self, map: &mut M, draw: &Ryukyoku) -> Result<(), M::Error> {
        fields!(map, "type": "ryukyoku");
        match draw.reason {
            DrawReason::Chombo(seat) => fields!(map, "reason": format!("{CHOMBO}{}", seat.index())),
            reason => fields!(map, "reason": name_of(&REASONS, reason)),
        }
        fields!(map,
            "tenpais": List(self.players.seats().into_iter().map(|seat| draw.tenpai().contains(seat))),
            "tehais": List(draw.hands.of(self.players).iter().map(|&tiles| hand(tiles, 0))),
            "deltas": draw.deltas.of(self.players),
        );
        Ok(())
    }

    fn end_game<M: SerializeMap>(
        &self,
        map: &mut M,
        standings: Option<&Standings>,
    ) -> Result<(), M::Error> {
        fields!(map, "type": "end_game");
        if let Some(Standings { scores, ranks, points }) = standings {
            let points =
                List(points.of(self.players).iter().map(|points| f64::from(points.0) / 1000.0));
            fields!(map, "scores": scores.of(self.players), "ranks": ranks.of(self.players), "points": points);
        }
        Ok(())
    }
}

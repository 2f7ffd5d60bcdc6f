//! Mahjong Soul's deals and moves. Fields that are zero or false may be absent.

use serde::Deserialize;
use shiai_riichi::{
    Deal, DrawReason, Event, KindSet, Meld, MeldKind, PerSeat, Players, Points, Position, Round,
    Rules, Ryukyoku, Seat, Tile, Tiles, Wind,
};

use crate::claim::Claim;
use crate::error::Place;
use crate::order::Order;
use crate::record::{Entry, Extent, Record};
use crate::{json, values};

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Face(pub Tile);

impl TryFrom<String> for Face {
    type Error = shiai_riichi::UnknownTile;

    fn try_from(name: String) -> Result<Face, Self::Error> {
        name.parse().map(Face)
    }
}

pub(super) fn faces(list: &[Face]) -> Vec<Tile> {
    list.iter().map(|face| face.0).collect()
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct NewRound {
    chang: usize,
    ju: usize,
    #[serde(alias = "honba")]
    ben: u16,
    liqibang: u16,
    scores: Vec<Points>,
    tiles0: Vec<Face>,
    tiles1: Vec<Face>,
    tiles2: Vec<Face>,
    tiles3: Vec<Face>,
    #[serde(alias = "dora_indicators")]
    doras: Vec<Face>,
    dora_marker: Option<Face>,
    /// Records from before 2020 have this in place of `doras`.
    dora: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Move {
    seat: usize,
    tile: Option<Face>,
    moqie: bool,
    is_liqi: bool,
    is_wliqi: bool,
    doras: Vec<Face>,
    dora_marker: Option<Face>,
    /// The riichi that is accepted just before this move.
    liqi: Option<Liqi>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Liqi {
    seat: usize,
    failed: bool,
}

#[derive(Deserialize)]
struct Call<T> {
    #[serde(default, rename = "type")]
    sort: u8,
    tiles: T,
    #[serde(default)]
    froms: Vec<usize>,
}

/// A game being read.
pub(super) struct Game {
    pub record: Record,
    pub players: Players,
    pub place: Place,
    pub order: Order,
    /// The seat that moved last.
    pub turn: Seat,
    /// Whether the file marks tsumogiri at all.
    marks_tsumogiri: bool,
    indicators: usize,
    /// The red fives that each seat has been dealt or drawn. A closed kan names only its kind.
    reds: PerSeat<KindSet>,
    pons: Vec<Meld>,
}

impl Game {
    pub fn new(file: &str) -> Game {
        Game::marking(file.contains("\"moqie\""))
    }

    /// The next game of the same file.
    pub fn another(&self) -> Game {
        Game::marking(self.marks_tsumogiri)
    }

    fn marking(marks_tsumogiri: bool) -> Game {
        Game {
            record: Record::new(Rules::default(), Vec::new(), Extent::Excerpt),
            players: Players::Four,
            place: Place::default(),
            order: Order::default(),
            turn: Seat::default(),
            marks_tsumogiri,
            indicators: 0,
            reds: PerSeat::default(),
            pons: Vec::new(),
        }
    }

    pub fn push(&mut self, mut entry: Entry) {
        entry.number = self.place.event;
        self.order.push(entry, &mut self.record.entries);
    }

    fn event(&mut self, event: Event) {
        self.push(Entry::new(event, 0, Vec::new()));
    }

    pub fn seat(&self, index: usize) -> Result<Seat, String> {
        values::seat(index, self.players)
    }

    pub fn deal(&mut self, round: NewRound) -> Result<(), String> {
        let mut tiles = PerSeat(
            [&round.tiles0, &round.tiles1, &round.tiles2, &round.tiles3].map(|list| faces(list)),
        );
        if self.place.round.is_none() && round.tiles3.is_empty() {
            self.players = Players::Three;
        }
        let wind = *Wind::ALL
            .get(round.chang)
            .ok_or_else(|| format!("there is no wind {}", round.chang))?;
        let (dealer, scores) =
            (self.seat(round.ju)?, values::per_seat(&round.scores, self.players)?);
        let position = Position {
            round: Round { wind, dealer },
            honba: round.ben,
            sticks: round.liqibang,
            scores,
        };
        self.place.round = Some(position);
        let indicator = round.doras.first().or(round.dora_marker.as_ref()).map(|face| face.0);
        let indicator = indicator
            .or(round.dora.and_then(|name| name.parse().ok()))
            .ok_or("doras is missing")?;

        (self.turn, self.indicators, self.pons) = (dealer, 1, Vec::new());
        self.reds = PerSeat::from_fn(self.players, |seat| {
            tiles[seat].iter().filter(|tile| tile.is_red()).map(|tile| tile.kind()).collect()
        });
        let fourteenth = if tiles[dealer].len() == 14 { tiles[dealer].pop() } else { None };
        let mut hands = PerSeat::default();
        for seat in self.players.seats() {
            let dealt = Tiles::new(&tiles[seat]).filter(|_| tiles[seat].len() == 13);
            hands[seat] =
                dealt.ok_or_else(|| format!("{seat} is dealt {} tiles", tiles[seat].len()))?;
        }
        let deal = Entry::new(
            Event::StartRound(Deal { position, indicator, hands }),
            self.place.event,
            Vec::new(),
        );
        match fourteenth {
            Some(_) => self.order.push_deal(deal, fourteenth, &mut self.record.entries),
            None => self.push(deal),
        }
        Ok(())
    }

    /// Turns over the indicators in the list that are new.
    pub fn indicators(&mut self, list: &[Face]) {
        for face in list.iter().take(6).skip(self.indicators) {
            self.indicators += 1;
            self.event(Event::Dora { indicator: face.0 });
        }
    }

    pub fn play(&mut self, name: &str, data: &str) -> Result<(), String> {
        let made: Move = json::value(data)?;
        let seat = self.seat(made.seat)?;
        if let Some(liqi) = made.liqi.filter(|liqi| !liqi.failed) {
            self.event(Event::RiichiAccepted { seat: self.seat(liqi.seat)? });
        }
        let tile = made.tile.map(|face| face.0).ok_or("tile is missing");
        match name {
            "DealTile" => {
                self.reds[seat] |= KindSet::of(tile?.kind()).when(tile?.is_red());
                self.event(Event::Draw { seat, tile: Some(tile?) });
            }
            "DiscardTile" => {
                if made.is_liqi || made.is_wliqi {
                    self.event(Event::Riichi { seat });
                }
                let mut entry = Entry::new(
                    Event::Discard { seat, tile: tile?, tsumogiri: made.moqie },
                    0,
                    Vec::new(),
                );
                entry.omits.tsumogiri = !self.marks_tsumogiri;
                self.push(entry);
            }
            "ChiPengGang" => self.call(seat, json::value(data)?)?,
            "AnGangAddGang" => self.kan(seat, json::value(data)?)?,
            "BaBei" => self.event(Event::Kita { seat }),
            "LiuJu" => self.draw(None, PerSeat::default(), vec![Claim::Deltas(PerSeat::default())]),
            _ => {}
        }
        self.turn = if name == "dora" { self.turn } else { seat };
        self.indicators(&made.doras);
        if let Some(Face(indicator)) = made.dora_marker.filter(|_| made.doras.is_empty()) {
            self.indicators += 1;
            self.event(Event::Dora { indicator });
        }
        Ok(())
    }

    /// Ends the round in a draw. Without a reason, the rules work it out.
    pub fn draw(&mut self, reason: Option<DrawReason>, hands: PerSeat<Tiles>, claims: Vec<Claim>) {
        let draw = Ryukyoku {
            reason: reason.unwrap_or(DrawReason::Exhaustive),
            deltas: PerSeat::default(),
            hands,
        };
        let mut entry = Entry::new(Event::Ryukyoku(draw), 0, claims);
        entry.omits.reason = reason.is_none();
        self.push(entry);
    }

    fn call(&mut self, seat: Seat, call: Call<Vec<Face>>) -> Result<(), String> {
        let kind = *[MeldKind::Chi, MeldKind::Pon, MeldKind::OpenKan]
            .get(usize::from(call.sort))
            .ok_or_else(|| format!("there is no call of type {}", call.sort))?;
        let mut tiles = faces(&call.tiles);
        let called = call.froms.iter().take(tiles.len()).position(|&from| from != seat.index());
        let called = called.ok_or("no tile comes from another seat")?;
        tiles.swap(0, called);
        let meld = values::meld(kind, &tiles, self.seat(call.froms[called])?)?;
        if kind == MeldKind::Pon && self.pons.len() < 16 {
            self.pons.push(meld);
        }
        self.event(Event::Meld { seat, meld });
        Ok(())
    }

    fn kan(&mut self, seat: Seat, kan: Call<Face>) -> Result<(), String> {
        let (tile, kind) = (kan.tiles.0, kan.tiles.0.kind());
        let meld = match kan.sort {
            3 => {
                let first = Tile::new(kind, self.reds[seat].contains(kind));
                let plain = kind.into();
                values::meld(MeldKind::ClosedKan, &[first, plain, plain, plain], seat)?
            }
            2 => values::added_kan(&self.pons, tile)?,
            other => return Err(format!("there is no kan of type {other}")),
        };
        self.event(Event::Meld { seat, meld });
        Ok(())
    }
}

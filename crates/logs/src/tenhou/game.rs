//! A game being read from XML: its deals and moves, and where each numbered tile is.

use shiai_riichi::{Deal, Event, PerSeat, Points, Position, Rules, Seat, Tile, Tiles};

use super::meld::Call;
use super::tag::{self, Tag};
use crate::claim::Claim;
use crate::record::{Entry, Extent, Record};
use crate::values;

/// The attributes that hold each seat's tiles.
pub(super) const HANDS: [&str; 4] = ["hai0", "hai1", "hai2", "hai3"];

/// Where one of the 136 numbered tiles is. The engine sees only faces, so copies are followed here.
#[derive(Clone, Copy, PartialEq)]
enum Whereabouts {
    Wall,
    Hand(Seat),
    Table,
}

/// A game being read.
pub(super) struct Game {
    pub record: Record,
    pub private_lobby: bool,
    pub number: usize,
    pub position: Option<Position>,
    tiles: [Whereabouts; 136],
    /// The tile just drawn, until it is no longer the last thing that happened.
    drawn: Option<usize>,
    last_discard: Option<usize>,
}

impl Game {
    pub fn new(rules: Rules, private_lobby: bool, number: usize) -> Game {
        let mut record = Record::new(rules, Vec::new(), Extent::Rounds);
        record.entries.push(Entry::new(Event::StartGame, number, Vec::new()));
        Game {
            record,
            private_lobby,
            number,
            position: None,
            tiles: [Whereabouts::Wall; 136],
            drawn: None,
            last_discard: None,
        }
    }

    pub fn rules(&self) -> &Rules {
        &self.record.header.rules
    }

    pub fn push(&mut self, event: Event, claims: Vec<Claim>) {
        self.record.entries.push(Entry::new(event, self.number, claims));
    }

    pub fn close_round(&mut self) {
        if let Some(Entry { event: Event::Win(_) | Event::Ryukyoku(_), number, .. }) =
            self.record.entries.last()
        {
            self.record.entries.push(Entry::new(Event::EndRound, *number, Vec::new()));
        }
    }

    pub fn seat(&self, index: usize) -> Result<Seat, String> {
        values::seat(index, self.rules().players())
    }

    pub fn tile(&self, id: usize) -> Result<Tile, String> {
        Tile::from_id(id, self.rules().red_fives).ok_or_else(|| format!("there is no tile {id}"))
    }

    pub fn faces(&self, ids: &[usize]) -> Result<Vec<Tile>, String> {
        ids.iter().map(|&id| self.tile(id)).collect()
    }

    pub fn hand(&self, ids: &[usize]) -> Result<Tiles, String> {
        values::hand(&self.faces(ids)?)
    }

    /// Moves a numbered tile, which must be at `from`.
    fn take(&mut self, id: usize, from: Whereabouts, to: Whereabouts) -> Result<Tile, String> {
        let tile = self.tile(id)?;
        match from {
            _ if self.tiles[id] == from => self.tiles[id] = to,
            Whereabouts::Hand(seat) => {
                return Err(format!("{seat} does not hold tile {id} ({tile})"));
            }
            _ => return Err(format!("tile {id} ({tile}) has already left the wall")),
        }
        Ok(tile)
    }

    /// Scores in hundreds, one for each of four seats.
    pub fn scores(
        &self,
        hundreds: impl IntoIterator<Item = i16>,
    ) -> Result<PerSeat<Points>, String> {
        let scores: Vec<Points> =
            hundreds.into_iter().map(|score| Points(100) * i32::from(score)).collect();
        let count = scores.len();
        scores.try_into().map(PerSeat).map_err(|_| format!("there are {count} scores, not 4"))
    }

    pub fn deal(&mut self, tag: &Tag) -> Result<(), String> {
        self.close_round();
        // The two dice do not matter, and some tools leave them out.
        let [round, honba, sticks, _, _, indicator] =
            tag.array::<String, 6>("seed")?.map(|text| tag::number::<u16>(&text));
        let (round, honba, sticks, indicator) = (round?, honba?, sticks?, indicator?);
        let round = values::round(round, self.rules().players())?;
        let position = Position { round, honba, sticks, scores: self.scores(tag.list("ten")?)? };
        if self.position.replace(position).is_none() && self.private_lobby {
            self.record.header.rules.start_points = position.scores[round.dealer];
            self.rules().check().map_err(|error| error.to_string())?;
        }
        if self.seat(tag.number("oya")?)? != round.dealer {
            return Err(format!("the dealer of {round} is {}", round.dealer));
        }

        (self.tiles, self.drawn, self.last_discard) = ([Whereabouts::Wall; 136], None, None);
        let mut hands = PerSeat::default();
        for seat in self.rules().players().seats() {
            let ids = tag.list(HANDS[seat.index()])?;
            hands[seat] = self.hand(&ids)?;
            ids.iter().try_for_each(|&id| {
                self.take(id, Whereabouts::Wall, Whereabouts::Hand(seat)).map(drop)
            })?;
        }
        let indicator = self.take(indicator.into(), Whereabouts::Wall, Whereabouts::Table)?;
        self.push(Event::StartRound(Deal { position, indicator, hands }), Vec::new());
        Ok(())
    }

    pub fn draw(&mut self, seat: Seat, id: usize) -> Result<(), String> {
        let tile = self.take(id, Whereabouts::Wall, Whereabouts::Hand(seat))?;
        self.drawn = Some(id);
        self.push(Event::Draw { seat, tile: Some(tile) }, Vec::new());
        Ok(())
    }

    pub fn discard(&mut self, seat: Seat, id: usize) -> Result<(), String> {
        let tile = self.take(id, Whereabouts::Hand(seat), Whereabouts::Table)?;
        let tsumogiri = self.drawn.take() == Some(id);
        self.last_discard = Some(id);
        self.push(Event::Discard { seat, tile, tsumogiri }, Vec::new());
        Ok(())
    }

    pub fn call(&mut self, seat: Seat, code: u16) -> Result<(), String> {
        let call = Call::decode(code, seat, self.rules())?;
        if call.called.is_some_and(|id| Some(id) != self.last_discard) {
            return Err("the called tile is not the last discard".into());
        }
        call.taken.iter().try_for_each(|&id| {
            self.take(id, Whereabouts::Hand(seat), Whereabouts::Table).map(drop)
        })?;
        self.drawn = None;
        self.push(
            call.meld.map_or(Event::Kita { seat }, |meld| Event::Meld { seat, meld }),
            Vec::new(),
        );
        Ok(())
    }

    pub fn dora(&mut self, id: usize) -> Result<(), String> {
        let indicator = self.take(id, Whereabouts::Wall, Whereabouts::Table)?;
        self.push(Event::Dora { indicator }, Vec::new());
        Ok(())
    }

    pub fn riichi(&mut self, tag: &Tag) -> Result<(), String> {
        let seat = self.seat(tag.number("who")?)?;
        match (tag.number::<u8>("step")?, tag.list("ten")?) {
            (1, _) => self.push(Event::Riichi { seat }, Vec::new()),
            (2, scores) if scores.is_empty() => {
                self.push(Event::RiichiAccepted { seat }, Vec::new())
            }
            (2, scores) => {
                self.push(Event::RiichiAccepted { seat }, vec![Claim::Scores(self.scores(scores)?)])
            }
            (step, _) => return Err(format!("riichi has no step {step}")),
        }
        Ok(())
    }
}

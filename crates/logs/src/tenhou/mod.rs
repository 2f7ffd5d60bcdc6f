//! Tenhou's XML logs (mjlog).

mod lobby;
mod meld;
mod results;
mod tag;

use percent_encoding::percent_decode_str;
use quick_xml::Reader;
use quick_xml::events::Event as Xml;
use shiai_riichi::{Deal, Event, PerSeat, Points, Position, Round, Rules, Seat, Tile, Tiles, Wind};

use crate::claim::Claim;
use crate::error::{LogError, Place};
use crate::record::{Entry, Extent, Header, Record};
pub(crate) use lobby::{as_in_2009, learn_from_result};
use meld::Call;
use tag::Tag;

/// Reads the one game of an XML log.
pub(crate) fn parse(text: &str) -> Result<Record, LogError> {
    let mut game = None;
    match (read_tags(text, &mut game), game) {
        (Ok(()), Some(game)) => Ok(game.record),
        (Err(LogError::At { place, cause }), Some(game)) => {
            Ok(Record { damage: Some((place, cause)), ..game.record })
        }
        (outcome, _) => Err(outcome.err().unwrap_or(LogError::NotALog)),
    }
}

fn read_tags(text: &str, game: &mut Option<Game>) -> Result<(), LogError> {
    let mut xml = Reader::from_str(text);
    let (mut place, mut open, mut old_client) = (Place::default(), false, true);
    loop {
        place.event += 1;
        let element = match xml.read_event().map_err(|error| place.error(error))? {
            Xml::Start(element) | Xml::Empty(element) => element,
            Xml::Eof if place.event == 1 => return Err(LogError::NotALog),
            Xml::Eof => break,
            other => {
                open &= !matches!(other, Xml::End(end) if end.name().as_ref() == "mjloggm");
                place.event -= 1;
                continue;
            }
        };
        let tag = Tag(&element);
        match (tag.name(), &mut *game) {
            ("mjloggm", None) => open = true,
            (_, None) if !open => return Err(LogError::NotALog),
            ("SHUFFLE", None) => old_client = false,
            ("GO", None) => {
                let private_lobby = tag.number("lobby").is_ok_and(|lobby: u32| lobby != 0);
                *game = Some(Game::new(
                    lobby::rules(&tag, old_client, place)?,
                    private_lobby,
                    place.event,
                ));
            }
            ("mjloggm" | "GO", Some(_)) => {
                return Err(place.error("a second game begins, and an XML log holds only one"));
            }
            (name, None) => return Err(place.error(format_args!("<{name}> comes before <GO>"))),
            (name, Some(game)) => {
                game.number = place.event;
                let read = game.read(&tag);
                place.round = game.position;
                read.map_err(|cause| place.error(format_args!("<{name}>: {cause}")))?;
            }
        }
    }
    let game = game.as_mut().ok_or_else(|| place.error("the log holds no game"))?;
    if open {
        return Err(place.error("the file is cut short: it lacks </mjloggm>"));
    }
    game.close_round();
    Ok(())
}

/// Where one of the 136 numbered tiles is. The engine sees only faces, so copies are followed here.
#[derive(Clone, Copy, PartialEq)]
enum Whereabouts {
    Wall,
    Hand(Seat),
    Table,
}

/// A game being read.
struct Game {
    record: Record,
    private_lobby: bool,
    number: usize,
    position: Option<Position>,
    tiles: [Whereabouts; 136],
    /// The tile just drawn, until it is no longer the last thing that happened.
    drawn: Option<usize>,
    last_discard: Option<usize>,
}

impl Game {
    fn new(rules: Rules, private_lobby: bool, number: usize) -> Game {
        let mut record = Record::new(
            Header { rules, names: Vec::new(), seed: None, secret: None },
            Extent::Rounds,
        );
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

    fn rules(&self) -> &Rules {
        &self.record.header.rules
    }

    fn push(&mut self, event: Event, claims: Vec<Claim>) {
        self.record.entries.push(Entry::new(event, self.number, claims));
    }

    fn close_round(&mut self) {
        if let Some(Entry { event: Event::Win(_) | Event::Ryukyoku(_), number, .. }) =
            self.record.entries.last()
        {
            self.record.entries.push(Entry::new(Event::EndRound, *number, Vec::new()));
        }
    }

    fn read(&mut self, tag: &Tag) -> Result<(), String> {
        let name = tag.name();
        match name.as_bytes() {
            &[letter @ (b'T'..=b'W' | b'D'..=b'G'), b'0'..=b'9', ..] => {
                let id = tag::number(&name[1..])?;
                let draws = letter >= b'T';
                let seat = self.seat(usize::from(letter - if draws { b'T' } else { b'D' }))?;
                if draws { self.draw(seat, id) } else { self.discard(seat, id) }
            }
            b"N" => self.call(self.seat(tag.number("who")?)?, tag.number("m")?),
            b"REACH" => self.riichi(tag),
            b"DORA" => {
                let indicator =
                    self.take(tag.number("hai")?, Whereabouts::Wall, Whereabouts::Table)?;
                self.push(Event::Dora { indicator }, Vec::new());
                Ok(())
            }
            b"INIT" => self.deal(tag),
            b"AGARI" => self.win(tag).and_then(|()| self.end_game(tag)),
            b"RYUUKYOKU" => self.ryukyoku(tag).and_then(|()| self.end_game(tag)),
            // A later UN only says that a player has reconnected.
            b"UN" if self.record.header.names.is_empty() => {
                for key in &["n0", "n1", "n2", "n3"][..self.rules().players().count()] {
                    let name = tag.text(key)?.unwrap_or_default();
                    self.record
                        .header
                        .names
                        .push(percent_decode_str(&name).decode_utf8_lossy().into_owned());
                }
                Ok(())
            }
            b"UN" | b"BYE" | b"TAIKYOKU" | b"SHUFFLE" => Ok(()),
            _ => Err("Tenhou's logs have no such tag".into()),
        }
    }

    fn seat(&self, index: usize) -> Result<Seat, String> {
        Seat::new(index)
            .filter(|&seat| self.rules().players().seats().contains(seat))
            .ok_or_else(|| format!("there is no seat {index}"))
    }

    fn tile(&self, id: usize) -> Result<Tile, String> {
        Tile::from_id(id, self.rules().red_fives).ok_or_else(|| format!("there is no tile {id}"))
    }

    fn faces(&self, ids: &[usize]) -> Result<Vec<Tile>, String> {
        ids.iter().map(|&id| self.tile(id)).collect()
    }

    fn hand(&self, ids: &[usize]) -> Result<Tiles, String> {
        Tiles::new(&self.faces(ids)?)
            .ok_or_else(|| format!("a hand cannot have {} tiles", ids.len()))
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
    fn scores(&self, hundreds: impl IntoIterator<Item = i16>) -> Result<PerSeat<Points>, String> {
        let scores: Vec<Points> =
            hundreds.into_iter().map(|score| Points(100) * i32::from(score)).collect();
        let count = scores.len();
        scores.try_into().map(PerSeat).map_err(|_| format!("there are {count} scores, not 4"))
    }

    fn deal(&mut self, tag: &Tag) -> Result<(), String> {
        self.close_round();
        // The two dice do not matter, and some tools leave them out.
        let [round, honba, sticks, _, _, indicator] =
            tag.array::<String, 6>("seed")?.map(|text| tag::number::<u16>(&text));
        let (round, honba, sticks, indicator) = (round?, honba?, sticks?, indicator?);
        let wind = *Wind::ALL
            .get(usize::from(round / 4))
            .ok_or_else(|| format!("there is no round {round}"))?;
        let round = Round { wind, dealer: self.seat(usize::from(round % 4))? };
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

    fn draw(&mut self, seat: Seat, id: usize) -> Result<(), String> {
        let tile = self.take(id, Whereabouts::Wall, Whereabouts::Hand(seat))?;
        self.drawn = Some(id);
        self.push(Event::Draw { seat, tile: Some(tile) }, Vec::new());
        Ok(())
    }

    fn discard(&mut self, seat: Seat, id: usize) -> Result<(), String> {
        let tile = self.take(id, Whereabouts::Hand(seat), Whereabouts::Table)?;
        let tsumogiri = self.drawn.take() == Some(id);
        self.last_discard = Some(id);
        self.push(Event::Discard { seat, tile, tsumogiri }, Vec::new());
        Ok(())
    }

    fn call(&mut self, seat: Seat, code: u16) -> Result<(), String> {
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

    fn riichi(&mut self, tag: &Tag) -> Result<(), String> {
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

/// The attributes that hold each seat's tiles.
const HANDS: [&str; 4] = ["hai0", "hai1", "hai2", "hai3"];

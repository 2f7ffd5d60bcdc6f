//! Tenhou's XML logs (mjlog).

mod game;
mod lobby;
mod meld;
mod results;
mod tag;

use percent_encoding::percent_decode_str;
use quick_xml::Reader;
use quick_xml::events::Event as Xml;

use crate::error::{LogError, Place};
use crate::record::Record;
use game::Game;
pub(crate) use lobby::{as_in_2009, learn_from_result};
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
        let tag = Tag::new(&element);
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

impl Game {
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
            b"DORA" => self.dora(tag.number("hai")?),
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
                        .push(percent_decode_str(name).decode_utf8_lossy().into_owned());
                }
                Ok(())
            }
            b"UN" | b"BYE" | b"TAIKYOKU" | b"SHUFFLE" => Ok(()),
            _ => Err("Tenhou's logs have no such tag".into()),
        }
    }
}

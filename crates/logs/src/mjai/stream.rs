//! Following a live game, one MJAI event at a time.

use serde::{Deserialize, Deserializer};
use shiai_riichi::{BadEvent, Event, Mode, Phase, Rules, Seat, Tracker, View};

use super::line::Line;
use super::quick;
use super::read::UNKNOWN_TYPE;
use super::state::Reader;
use crate::complete::with_results;
use crate::json;
use crate::record::Entry;

/// A [`Tracker`] behind the step that makes every dialect of MJAI alike.
///
/// It takes what servers leave out (`scores`, `reason`, `deltas`, `tsumogiri`, `reach_accepted`,
/// `end_kyoku`), dealers with 14 tiles, `nukidora`, indicators that come early and unknown fields.
/// So an object may stand for no event, or for several. Stated payments are taken as given.
///
/// ```
/// use shiai_logs::mjai::{Json, Stream};
/// use shiai_riichi::{Rules, Seat, Table};
///
/// let (rules, mut events, me) = (Rules::default(), Vec::new(), Seat::ALL[0]);
/// let table = Table::new(rules, 7, &mut events);
/// let mut stream = Stream::default();
/// for event in &events {
///     stream.push(&Json::for_seat(event, rules.players(), me).to_string())?;
/// }
/// assert_eq!(stream.own_view(), Some(table.view(me)));
/// # Ok::<(), shiai_logs::mjai::BadLine>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stream {
    given: Option<Rules>,
    reader: Reader,
    tracker: Tracker,
    entries: Vec<Entry>,
    events: Vec<Event>,
}

/// An object that a [`Stream`] refuses. The stream is left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadLine {
    /// It is not an MJAI event.
    #[error("{0}")]
    Malformed(String),
    /// The event cannot happen where it came.
    #[error("{event}: {cause}")]
    Impossible {
        /// The event, in words.
        event: String,
        /// Why not.
        cause: BadEvent,
    },
}

impl BadLine {
    /// Whether the object's `type` is none of MJAI's, as that of a server's own message may be.
    pub fn is_unknown_type(&self) -> bool {
        matches!(self, BadLine::Malformed(cause) if cause.ends_with(UNKNOWN_TYPE))
    }
}

/// A stream that tells three players from four by the first deal. It takes the rules for Tenhou's
/// hanchan, or Mahjong Soul's if the dealer has 14 tiles, unless `start_game` says otherwise.
impl Default for Stream {
    fn default() -> Stream {
        Stream { given: None, ..Stream::new(Rules::default()) }
    }
}

impl Stream {
    /// A stream of games by these rules. A log of shiai's brings its own.
    pub fn new(rules: Rules) -> Stream {
        let (reader, tracker) = (Reader::default(), Tracker::new(rules));
        Stream { given: Some(rules), reader, tracker, entries: Vec::new(), events: Vec::new() }
    }

    /// The game so far.
    pub fn tracker(&self) -> &Tracker {
        &self.tracker
    }

    /// The seat that the stream is for: the `id` of `start_game`, or else the only seat whose hand
    /// is known.
    pub fn seat(&self) -> Option<Seat> {
        let known = self.tracker.known();
        known.first().filter(|_| known.len() == 1).or(self.reader.game.id)
    }

    /// The view of [`seat`](Self::seat). Its legal actions are the answers to the last event.
    pub fn own_view(&self) -> Option<View<'_>> {
        self.tracker.view(self.seat()?)
    }

    /// Takes one JSON object, and returns the events that were applied for it.
    pub fn push(&mut self, json: &str) -> Result<&[Event], BadLine> {
        match quick::draw_or_discard(json, self.tracker.public().players()) {
            Some((event, len)) if len == json.trim_end().len() => self.take(|reader, out| {
                reader.push(Entry::new(event, 0, Vec::new()), out);
                Ok(())
            }),
            _ => {
                let line = serde_json::from_str(json)
                    .map_err(|error| BadLine::Malformed(json::cause(&error)))?;
                self.take(|reader, out| reader.read(line, 0, out))
            }
        }
    }

    /// The same for an object from any source, such as a `&serde_json::Value` or a Python dict.
    pub fn push_from<'de>(&mut self, object: impl Deserializer<'de>) -> Result<&[Event], BadLine> {
        let line =
            Line::deserialize(object).map_err(|error| BadLine::Malformed(error.to_string()))?;
        self.take(|reader, out| reader.read(line, 0, out))
    }

    fn take(
        &mut self,
        read: impl FnOnce(&mut Reader, &mut Vec<Entry>) -> Result<(), String>,
    ) -> Result<&[Event], BadLine> {
        let (mut reader, mut tracker) = (self.reader.clone(), self.tracker);
        reader.game.players = reader.game.players.or(self.given.map(|rules| rules.players()));
        reader.order.live = true;
        self.entries.clear();
        self.events.clear();
        read(&mut reader, &mut self.entries).map_err(BadLine::Malformed)?;
        // A live game goes on after a server's complaint, and need not have every field.
        (reader.broken_off, reader.strict) = (false, false);
        reader.game.names = Vec::new();

        for entry in &self.entries {
            let playing =
                !matches!(tracker.public().phase(), Phase::Deal | Phase::Result | Phase::Over);
            match entry.event {
                Event::StartGame | Event::StartRound(_)
                    if *tracker.public().rules() != self.rules(&reader) =>
                {
                    tracker = Tracker::new(self.rules(&reader));
                }
                // Bridges to live sites close a round without giving its result.
                Event::EndRound if playing => {
                    tracker = Tracker::new(*tracker.public().rules());
                    continue;
                }
                _ => {}
            }
            let event = with_results(entry, &tracker);
            tracker
                .apply(&event)
                .map_err(|cause| BadLine::Impossible { event: event.to_string(), cause })?;
            self.events.push(event);
        }
        (self.reader, self.tracker) = (reader, tracker);
        Ok(&self.events)
    }

    fn rules(&self, reader: &Reader) -> Rules {
        let game = &reader.game;
        let mode = Mode { players: reader.players(), length: game.length.unwrap_or_default() };
        game.rules.or(self.given).unwrap_or(game.preset.unwrap_or_default().rules(mode))
    }
}

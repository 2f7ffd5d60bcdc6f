//! From a record to the game that it tells of.

mod claims;
mod observer;
mod referee;
mod ura;
mod wall;

use shiai_riichi::{Event, Rules, Standings};

use crate::decision::Decision;
use crate::error::LogError;
use crate::mjai;
use crate::record::{Header, Record};

/// A game that has been replayed through the rules.
#[derive(Debug)]
pub struct Game {
    /// The names and seed, and the rules that fit the log best.
    pub header: Header,
    /// The events in the referee's order, up to the error if there is one. A
    /// [`Tracker`](shiai_riichi::Tracker) accepts them all. Tiles that the log hides stay hidden,
    /// and a win has no hand if the log lacks what it takes to score it.
    pub events: Vec<Event>,
    /// What the players thought, where the log says so, by [`Decision::after`].
    pub decisions: Vec<Decision>,
    /// Why the events stop before the log does.
    pub error: Option<LogError>,
}

impl Game {
    /// The final result, if the events reach the end of the game.
    pub fn standings(&self) -> Option<&Standings> {
        match self.events.last() {
            Some(Event::EndGame(standings)) => standings.as_ref(),
            _ => None,
        }
    }

    /// The game, if nothing is wrong with its log.
    pub fn checked(mut self) -> Result<Game, LogError> {
        self.error.take().map_or(Ok(self), Err)
    }

    /// The game as shiai's MJAI, decisions included.
    pub fn to_mjai(&self) -> String {
        mjai::annotated_text(&self.header, &self.events, &self.decisions)
    }
}

/// Replays any record: a whole game, a single round, one seat's view, or one that is damaged
/// part-way.
///
/// A record that shows every hand goes through a [`Table`](shiai_riichi::Table), which must come to
/// every result that the log states. One that hides hands is checked as far as its seats could. Of
/// the rules that a log may have been played by, the first that fit are taken.
pub fn replay(record: &Record) -> Game {
    let players = record.header.rules.players();
    let hides_tiles = record.entries.iter().any(|entry| match &entry.event {
        Event::StartRound(deal) => {
            deal.hands.of(players).iter().any(|hand| hand.as_slice().is_empty())
        }
        _ => false,
    });
    let by = |rules: Rules| {
        // Only the referee can hold a log to its committed walls.
        let observes = hides_tiles && record.header.secret.is_none();
        let run = if observes { observer::replay } else { referee::replay };
        let (events, error) = run(record, rules);
        (rules, events, error)
    };
    let mut best = by(record.header.rules);
    for &rules in record.possible_rules.iter().skip(1) {
        if best.2.is_none() && best.1.len() >= record.entries.len() {
            break;
        }
        let other = by(rules);
        if (other.2.is_none(), other.1.len()) > (best.2.is_none(), best.1.len()) {
            best = other;
        }
    }
    let (rules, events, error) = best;
    let damage = record.damage.as_ref().map(|(place, cause)| place.error(cause));
    Game {
        header: Header { rules, ..record.header.clone() },
        decisions: mjai::meta::decisions(&record.entries, &events, rules),
        // Without a single round, the damage is what says most.
        error: if record.entries.len() < 2 { damage.or(error) } else { error.or(damage) },
        events,
    }
}

/// The events of a record with which nothing is wrong; see [`replay`].
pub fn verify(record: &Record) -> Result<Vec<Event>, LogError> {
    replay(record).checked().map(|game| game.events)
}

//! Replaying a record through the referee.

mod claims;
mod wall;

use std::fmt;

use shiai_riichi::{Action, DrawReason, Event, Phase, Ryukyoku, Seat, Table, Tracker, Wall};

use crate::error::{LogError, Place};
use crate::record::{Entry, Record};

/// Replays a record through a [`Table`], and returns the table's own events.
///
/// The table is given only the walls and the players' choices. Every draw, indicator, result, next
/// round and the end of the game must then come out as the record has them.
pub fn verify(record: &Record) -> Result<Vec<Event>, LogError> {
    let (rules, entries) = (record.header.rules, &record.entries[..]);
    let Some(Entry { event: Event::StartRound(first), number, .. }) = entries.get(1) else {
        let event = entries.get(1).or(entries.first()).map_or(1, |entry| entry.number);
        return Err(Place { round: None, event }.error("the game does not begin with a deal"));
    };
    let mut events = Vec::with_capacity(entries.len());
    let table = Table::at(rules, first.position, None, &mut events);
    let table = table.map_err(|error| Place { round: None, event: *number }.error(error))?;
    let mut replay =
        Replay { record, table, events, tracker: Tracker::new(rules), repeat: 0, at: 0 };
    while replay.at < entries.len() {
        if replay.at == replay.events.len() {
            replay.advance()?;
        }
        replay.compare()?;
        replay.at += 1;
    }
    replay.finish()
}

struct Replay<'a> {
    record: &'a Record,
    table: Table,
    /// The table's events. They run ahead of `at` until the table needs a wall or a choice.
    events: Vec<Event>,
    /// Follows the table's events up to `at`, to give the state that claims are about.
    tracker: Tracker,
    /// How often the current round has been dealt before.
    repeat: u32,
    /// The entry to be compared next.
    at: usize,
}

impl Replay<'_> {
    fn error_at(&self, at: usize, cause: impl fmt::Display) -> LogError {
        let entries = &self.record.entries;
        let round = entries[..=at].iter().rev().find_map(|entry| match entry.event {
            Event::StartRound(deal) => Some(deal.position),
            _ => None,
        });
        Place { round, event: entries[at].number }.error(cause)
    }

    fn mismatch(&self, by_the_rules: impl fmt::Display) -> LogError {
        let logged = &self.record.entries[self.at].event;
        self.error_at(self.at, format_args!("in the log {logged}, but by the rules {by_the_rules}"))
    }

    /// Gives the table what it waits for, so that it has a next event.
    fn advance(&mut self) -> Result<(), LogError> {
        let (logged, turn) = (self.record.entries[self.at].event, self.table.public().turn());
        match (self.table.public().phase(), logged) {
            (Phase::Over, _) => Err(self.mismatch("the game is over")),
            (Phase::Deal, Event::StartRound(_)) => self.deal(),
            (Phase::Deal, _) => {
                Err(self.mismatch(format_args!("{} comes next", self.table.public().position())))
            }
            (_, Event::Ryukyoku(Ryukyoku { reason: DrawReason::Chombo(seat), .. })) => {
                self.table.chombo(seat, &mut self.events).map_err(|reason| {
                    self.mismatch(format_args!("{seat} cannot be at fault: {reason}"))
                })
            }
            (Phase::Claim, _) => self.answer_offer(),
            _ => {
                // A kan's indicator is logged before the discard that turns it over.
                let at = self.skipping(|event| matches!(event, Event::Dora { .. }));
                match self
                    .record
                    .entries
                    .get(at)
                    .and_then(|entry| Some((entry.event.actor(), entry.event.action()?)))
                {
                    Some((seat, action)) => self.step(at, seat.unwrap_or(turn), action),
                    None => Err(self.mismatch(format_args!("{turn} must first make its move"))),
                }
            }
        }
    }

    /// The first entry from `at` on that is not one to skip.
    fn skipping(&self, skip: impl Fn(&Event) -> bool) -> usize {
        self.at
            + self.record.entries[self.at..].iter().take_while(|entry| skip(&entry.event)).count()
    }

    fn step(&mut self, at: usize, seat: Seat, action: Action) -> Result<(), LogError> {
        self.table.step(seat, action, &mut self.events).map_err(|error| self.error_at(at, error))
    }

    fn deal(&mut self) -> Result<(), LogError> {
        let (header, round) = (&self.record.header, self.table.public().position().round);
        let again = self.at > 1 && self.tracker.public().position().round == round;
        self.repeat = if again { self.repeat + 1 } else { 0 };
        let wall = match header.seed {
            Some(seed) => Wall::seeded(seed, round, self.repeat, &header.rules),
            None => wall::rebuild(&self.record.entries[self.at..], &header.rules)
                .map_err(|(offset, cause)| self.error_at(self.at + offset, cause))?,
        };
        self.table.deal(&wall, &mut self.events).map_err(|error| self.error_at(self.at, error))
    }

    /// Makes the claims that the log shows on the tile on offer, and lets the other seats pass.
    fn answer_offer(&mut self) -> Result<(), LogError> {
        let (entries, turn) = (&self.record.entries, self.table.public().turn());
        let mut at = self.skipping(|event| matches!(event, Event::RiichiAccepted { .. }));
        let mut claims = Vec::new();
        while let Some(entry) = entries.get(at) {
            match (entry.event, entry.event.actor().zip(entry.event.action())) {
                (Event::Ryukyoku(Ryukyoku { reason: DrawReason::TripleRon, .. }), _) => {
                    claims.extend(
                        Seat::ALL
                            .into_iter()
                            .filter(|&seat| seat != turn)
                            .map(|seat| (at, seat, Action::Ron)),
                    );
                }
                (_, Some((seat, action))) => claims.push((at, seat, action)),
                _ => {}
            }
            at += 1;
            if !matches!(
                (entry.event, entries.get(at).map(|next| next.event)),
                (Event::Win(_), Some(Event::Win(_)))
            ) {
                break;
            }
        }
        // The last answer moves the table on, so every claim is checked before any is made.
        for &(at, seat, action) in &claims {
            self.table.view(seat).check(action).map_err(|error| self.error_at(at, error))?;
        }
        self.table.asked().into_iter().try_for_each(|seat| {
            let claim = claims.iter().find(|claim| claim.1 == seat);
            self.step(self.at, seat, claim.map_or(Action::Pass, |claim| claim.2))
        })
    }

    /// Compares the next entry with the table's next event.
    fn compare(&mut self) -> Result<(), LogError> {
        let (entry, event) = (&self.record.entries[self.at], &self.events[self.at]);
        let same = match (&entry.event, event) {
            (Event::Win(logged), Event::Win(win)) => {
                (logged.seat, logged.from) == (win.seat, win.from)
            }
            (Event::Ryukyoku(_), Event::Ryukyoku(_)) | (Event::EndGame(_), Event::EndGame(_)) => {
                true
            }
            (logged, event) => logged == event,
        };
        if !same {
            return Err(self.difference(&entry.event, event));
        }
        let before = (!entry.claims.is_empty()).then(|| *self.tracker.public());
        self.tracker.apply(event).map_err(|error| self.error_at(self.at, error))?;
        let Some(before) = before else { return Ok(()) };
        for claim in &entry.claims {
            let answer = claims::answer(claim, event, &before, self.tracker.public());
            if answer.as_ref() != Some(claim) {
                let answer = answer.map_or("nothing".into(), |answer| answer.to_string());
                let cause = format!(
                    "{event}: the log has {} {claim}, but the rules give {answer}",
                    claim.subject()
                );
                return Err(self.error_at(self.at, cause));
            }
        }
        Ok(())
    }

    #[cold]
    fn difference(&self, logged: &Event, event: &Event) -> LogError {
        let (Event::StartRound(logged), Event::StartRound(deal)) = (logged, event) else {
            return self.refusal(logged).unwrap_or_else(|| self.mismatch(event));
        };
        let describe = |deal: &shiai_riichi::Deal| {
            let scores = deal.position.scores.of(self.record.header.rules.players());
            format!("{}, {} sticks and scores {scores:?}", deal.position, deal.position.sticks)
        };
        let cause = if logged.position == deal.position {
            "the tiles dealt are not those of the log's seed".into()
        } else {
            format!("the log deals {}, but the rules give {}", describe(logged), describe(deal))
        };
        self.error_at(self.at, cause)
    }

    /// Why the logged event is not legal, where the table had no reason to ask its seat.
    fn refusal(&self, logged: &Event) -> Option<LogError> {
        let error =
            self.tracker.clone().apply(logged).err().filter(|_| logged.action().is_some())?;
        Some(self.error_at(self.at, error))
    }

    fn finish(self) -> Result<Vec<Event>, LogError> {
        let missing = match self.events.get(self.at) {
            None if self.table.is_over()
                || (self.table.needs_wall() && self.record.may_be_unfinished) =>
            {
                return Ok(self.events);
            }
            None if self.table.needs_wall() => {
                "the log stops here, but the game is not over".into()
            }
            None => "the log stops here, in the middle of a round".into(),
            Some(event) => format!("the log stops here, but by the rules {event}"),
        };
        Err(self.error_at(self.at - 1, missing))
    }
}

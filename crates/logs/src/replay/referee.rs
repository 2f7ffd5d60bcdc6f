//! Replaying a record that shows every hand through the referee.

use std::fmt;

use shiai_riichi::{
    Action, DrawReason, Event, Phase, Rules, Ryukyoku, Seat, Table, Tracker, Wall, Win,
};

use super::{claims, ura, wall};
use crate::complete::completed;
use crate::error::LogError;
use crate::record::{Entry, Extent, Record};

/// Replays a record through a [`Table`], and returns the table's own events as far as they agree
/// with the record, and why they stop agreeing.
///
/// The table is given only the walls and the players' choices. Every draw, indicator, result, next
/// round and the end of the game must then come out as the record has them.
pub(super) fn replay(record: &Record, rules: Rules) -> (Vec<Event>, Option<LogError>) {
    let (tracker, mut events) = (Tracker::new(rules), Vec::with_capacity(record.entries.len() + 4));
    let Some(Event::StartRound(first)) =
        record.entries.get(1).map(|deal| completed(deal, &tracker))
    else {
        return (events, Some(record.error_at(1, "the game does not begin with a deal")));
    };
    let table = match Table::at(rules, first.position, None, &mut events) {
        Ok(table) => table,
        Err(error) => return (events, Some(record.error_at(1, error))),
    };
    let mut replay =
        Replay { record, table, events, tracker, followed: 0, repeat: 0, at: 0, bad_tile: None };
    let error = replay.run().err();
    replay.events.truncate(replay.at);
    (replay.events, error)
}

struct Replay<'a> {
    record: &'a Record,
    table: Table,
    /// The table's events. They run ahead of `at` until the table needs a wall or a choice.
    events: Vec<Event>,
    /// Gives the state that some claims and omissions are about. Most rounds have none, so it is
    /// told only of the deal until an entry needs it to [follow](Self::follow).
    tracker: Tracker,
    /// The first of the table's events that the tracker is not past.
    followed: usize,
    /// How often the current round has been dealt before.
    repeat: u32,
    /// The entry to be compared next.
    at: usize,
    /// The entry whose tile the round's wall cannot hold, and why.
    bad_tile: Option<(usize, String)>,
}

impl Replay<'_> {
    fn run(&mut self) -> Result<(), LogError> {
        while self.at < self.record.entries.len() {
            if let Some((at, cause)) = self.bad_tile.take_if(|(at, _)| *at == self.at) {
                return Err(self.error_at(at, cause));
            }
            if self.at == self.events.len() {
                let ends = matches!(self.record.entries[self.at].event, Event::EndGame(_));
                if ends && self.table.needs_wall() && self.record.extent >= Extent::Excerpt {
                    return self.end_early();
                }
                // Only the discard that is missing could turn these indicators over.
                let rest = self.skipping(|event| matches!(event, Event::Dora { .. }));
                if rest == self.record.entries.len() && self.table.public().phase() == Phase::Turn {
                    break;
                }
                self.advance()?;
            }
            self.compare()?;
            self.at += 1;
        }
        self.finish()
    }

    fn error_at(&self, at: usize, cause: impl fmt::Display) -> LogError {
        self.record.error_at(at, cause)
    }

    /// Brings the tracker to just before the event at `end`.
    fn follow(&mut self, end: usize) -> Result<(), LogError> {
        for at in std::mem::replace(&mut self.followed, end)..end {
            self.tracker.apply(&self.events[at]).map_err(|error| self.error_at(at, error))?;
        }
        Ok(())
    }

    /// An entry's event, with what the log leaves out filled in.
    #[inline]
    fn logged(&mut self, at: usize) -> Result<Option<Event>, LogError> {
        match self.record.entries.get(at) {
            Some(entry) if entry.omits.needs_state() => {
                self.follow(self.at).map(|()| Some(completed(entry, &self.tracker)))
            }
            entry => Ok(entry.map(|entry| entry.event)),
        }
    }

    fn mismatch(&self, by_the_rules: impl fmt::Display) -> LogError {
        let logged = &self.record.entries[self.at].event;
        self.error_at(self.at, format_args!("in the log {logged}, but by the rules {by_the_rules}"))
    }

    /// Gives the table what it waits for, so that it has a next event.
    fn advance(&mut self) -> Result<(), LogError> {
        let (logged, turn) = (&self.record.entries[self.at].event, self.table.public().turn());
        match (self.table.public().phase(), logged) {
            (Phase::Over, _) => Err(self.mismatch("the game is over")),
            (Phase::Deal, Event::StartRound(_)) => self.deal(),
            (Phase::Deal, _) => {
                Err(self.mismatch(format_args!("{} comes next", self.table.public().position())))
            }
            (_, &Event::Ryukyoku(Ryukyoku { reason: DrawReason::Chombo(seat), .. })) => {
                self.table.chombo(seat, &mut self.events).map_err(|reason| {
                    self.mismatch(format_args!("{seat} cannot be at fault: {reason}"))
                })
            }
            (Phase::Claim, _) => self.answer_offer(),
            _ => {
                // A kan's indicator is logged before the discard that turns it over.
                let at = self.skipping(|event| matches!(event, Event::Dora { .. }));
                match self.logged(at)?.and_then(|event| Some((event.actor(), event.action()?))) {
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
        let (rules, position) = (self.table.public().rules(), self.table.public().position());
        let again = self.at > 1 && self.tracker.public().position().round == position.round;
        self.repeat = if again { self.repeat + 1 } else { 0 };
        let mut entries = &self.record.entries[self.at..];
        let wall = match (self.record.header.secret, self.record.header.seed) {
            (Some(secret), _) => {
                let deals =
                    self.events.iter().filter(|event| matches!(event, Event::StartRound(_)));
                secret.wall(deals.count() as u32, rules)
            }
            (None, Some(seed)) => Wall::seeded(seed, position.round, self.repeat, rules),
            // The round is played up to a tile that cannot be there.
            (None, None) => loop {
                match wall::rebuild(entries, position, rules) {
                    Ok(wall) => break wall,
                    Err((0, cause)) => return Err(self.error_at(self.at, cause)),
                    Err((offset, cause)) => {
                        (entries, self.bad_tile) =
                            (&entries[..offset], Some((self.at + offset, cause)));
                    }
                }
            },
        };
        self.table.deal(&wall, &mut self.events).map_err(|error| self.error_at(self.at, error))
    }

    /// Makes the claims that the log shows on the tile on offer, and lets the other seats pass.
    fn answer_offer(&mut self) -> Result<(), LogError> {
        let turn = self.table.public().turn();
        let mut at = self.skipping(|event| matches!(event, Event::RiichiAccepted { .. }));
        let mut claims = Vec::new();
        while let Some(event) = self.logged(at)? {
            match (event, event.actor().zip(event.action())) {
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
                (event, self.record.entries.get(at).map(|next| &next.event)),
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
    #[inline]
    fn compare(&mut self) -> Result<(), LogError> {
        let entry = &self.record.entries[self.at];
        if entry.omits.needs_state() {
            self.follow(self.at)?;
        }
        let same = match (&entry.event, &self.events[self.at]) {
            (Event::Win(logged), Event::Win(win)) => {
                (logged.seat, logged.from) == (win.seat, win.from)
            }
            (Event::Ryukyoku(_), Event::Ryukyoku(_)) | (Event::EndGame(_), Event::EndGame(_)) => {
                true
            }
            (_, event) if entry.omits.needs_state() => completed(entry, &self.tracker) == *event,
            (logged, event) => logged == event,
        };
        if !same {
            self.follow(self.at)?;
            return Err(self.difference(&completed(entry, &self.tracker), &self.events[self.at]));
        }
        if let Event::StartRound(_) = entry.event {
            debug_assert!(entry.claims.is_empty(), "a deal is compared whole");
            (self.tracker, self.followed) = (Tracker::new(*self.table.public().rules()), self.at);
            return self.follow(self.at + 1);
        }
        if entry.claims.is_empty() && !entry.omits.ura { Ok(()) } else { self.check_claims(entry) }
    }

    fn check_claims(&mut self, entry: &Entry) -> Result<(), LogError> {
        let (mut before, event) = (*self.tracker.public(), self.events[self.at]);
        if entry.claims.iter().any(claims::needs_state) {
            self.follow(self.at)?;
            before = *self.tracker.public();
            self.follow(self.at + 1)?;
        }
        claims::check(&entry.claims, &event, &before, self.tracker.public())
            .map_err(|cause| self.error_at(self.at, cause))?;
        if let Event::Win(win) = event
            && !win.ura.is_empty()
            && ura::is_omitted(&self.record.entries, self.at)
        {
            // The wall's ura indicators are only one choice among those that fit the payment.
            self.events[self.at] = Event::Win(Win { ura: Default::default(), hand: None, ..win });
        }
        Ok(())
    }

    #[cold]
    fn difference(&self, logged: &Event, event: &Event) -> LogError {
        let (Event::StartRound(logged), Event::StartRound(deal)) = (logged, event) else {
            return self.refusal(logged).unwrap_or_else(|| self.mismatch(event));
        };
        let describe = |deal: &shiai_riichi::Deal| {
            let scores = deal.position.scores.of(self.table.public().players());
            format!("{}, {} sticks and scores {scores:?}", deal.position, deal.position.sticks)
        };
        let cause = if logged.position == deal.position && self.record.header.secret.is_some() {
            "the tiles dealt are not those of the committed walls".into()
        } else if logged.position == deal.position {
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

    /// The log closes a game that is not over, so it has to give the standings so far.
    fn end_early(&mut self) -> Result<(), LogError> {
        self.follow(self.at)?;
        let (mut after, end) = (self.tracker, Event::EndGame(Some(self.table.standings())));
        after.apply(&end).map_err(|error| self.error_at(self.at, error))?;
        claims::check(
            &self.record.entries[self.at].claims,
            &end,
            self.tracker.public(),
            after.public(),
        )
        .map_err(|cause| self.error_at(self.at, cause))?;
        match self.record.entries.get(self.at + 1) {
            Some(_) => Err(self.error_at(self.at + 1, "the log goes on after the end of the game")),
            None => Ok(()),
        }
    }

    fn finish(&mut self) -> Result<(), LogError> {
        let extent = self.record.extent;
        let missing = match self.events.get(self.at) {
            _ if extent == Extent::BrokenOff || self.record.damage.is_some() => return Ok(()),
            None if self.table.is_over() => return Ok(()),
            None if self.table.needs_wall() && extent >= Extent::Rounds => return Ok(()),
            Some(Event::EndGame(_)) if extent == Extent::Excerpt => {
                self.at += 1;
                return Ok(());
            }
            None if self.table.needs_wall() => {
                "the log stops here, but the game is not over".into()
            }
            Some(event @ (Event::EndRound | Event::EndGame(_))) => {
                format!("the log stops here, but by the rules {event}")
            }
            _ => "the log stops here, in the middle of a round".into(),
        };
        Err(self.error_at(self.at - 1, missing))
    }
}

//! One connected bot at a table: its stream, its requests and its clock.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::task::{Context, Poll};
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use shiai_logs::mjai::{ActionJson, read_action};
use shiai_riichi::{Action, Event, Players, Seat, Snapshot, View};
use shiai_wire::{ActionType, Dialect, Reply, choices};
use tokio::time::Instant;
use tungstenite::Bytes;

use super::frames::{self, Ack, Status};
use super::guest::Pass;
use super::link::{Link, Lost};
use crate::config::Config;
use crate::limits;

/// How many requests that timed out are remembered, for replies that come late and have no id.
const OWED: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Move(Action),
    Chombo,
}

pub struct Chair {
    seat: Seat,
    /// `None` once it is lost.
    pub link: Option<Link>,
    pub pass: Pass,
    pub lost: Option<Lost>,
    /// Its first chombo, or else how it was lost, in words.
    pub fault: Option<String>,
    /// Its answer to the last request, until the table takes it.
    pub answer: Option<Answer>,
    /// The acks of each [`Status`] that are not yet in the metrics.
    pub acks: [u64; 5],
    /// How many events it has been sent, and how many there were at its last request.
    streamed: usize,
    observed: usize,
    /// Ids count this seat's requests alone: gaps would show when others were offered a call.
    last_id: u32,
    /// When the request that is open was made.
    open: Option<Instant>,
    /// The requests that timed out and have had no reply: their ids, times and views.
    owed: VecDeque<(u32, Instant, Snapshot)>,
    chombos: u8,
    grace_ms: u32,
    bank_ms: u32,
}

#[derive(Deserialize)]
struct Envelope {
    request_id: Option<i64>,
}

fn millis(duration: Duration) -> u32 {
    duration.as_millis().try_into().unwrap_or(u32::MAX)
}

impl Chair {
    pub fn new(seat: Seat, link: Link, pass: Pass, config: &Config) -> Chair {
        Chair {
            seat,
            link: Some(link),
            pass,
            lost: None,
            fault: None,
            answer: None,
            acks: [0; 5],
            // The stream has a `start_game` of its own.
            streamed: 1,
            observed: 0,
            last_id: 0,
            open: None,
            owed: VecDeque::new(),
            chombos: 0,
            grace_ms: config.grace_ms,
            bank_ms: config.bank_ms,
        }
    }

    pub fn refill(&mut self, config: &Config) {
        self.bank_ms = config.bank_ms;
    }

    pub fn send(&mut self, json: impl Into<Bytes>) {
        if let Some(link) = &mut self.link {
            link.send(json);
        }
    }

    /// Sends those of `events`, the game's first ones, that it has not had.
    pub fn stream(&mut self, events: &[Event], players: Players) {
        let Some(link) = &mut self.link else { return };
        for event in events.iter().skip(self.streamed) {
            match Dialect::RiichiEnv.line(event, players, self.seat) {
                Cow::Borrowed(line) => link.send(line.json.as_bytes()),
                Cow::Owned(line) => link.send(line.json),
            }
        }
        self.streamed = self.streamed.max(events.len());
    }

    /// Asks for a decision. A bot that is gone has made the default one at once.
    pub fn ask(&mut self, view: &View, events: &[Event]) {
        if self.link.is_none() {
            return self.answer = view.default_action().map(Answer::Move);
        }
        self.stream(events, view.public().players());
        self.last_id += 1;
        let news = &events[std::mem::replace(&mut self.observed, events.len())..];
        self.send(frames::request_action(view, news, self.last_id, self.grace_ms, self.bank_ms));
        self.open = Some(Instant::now());
    }

    /// When the open request times out.
    pub fn deadline(&self) -> Option<Instant> {
        let allowed = Duration::from_millis(u64::from(self.grace_ms) + u64::from(self.bank_ms));
        self.open.map(|asked| asked + allowed)
    }

    /// Reads all that the bot has sent. Returns when it was that it answered the open request, if it did.
    pub fn listen(&mut self, view: &View, cx: &mut Context) -> Option<Instant> {
        let mut answered = None;
        while let Some(link) = &mut self.link
            && let Poll::Ready(message) = link.poll(cx)
        {
            let now = link.heard();
            match message {
                Ok(reply) if self.take(&String::from_utf8_lossy(&reply), view, now) => {
                    answered = Some(now)
                }
                Ok(_) => self.link.iter_mut().for_each(Link::count_unasked),
                Err(lost) => self.lose(lost, view),
            }
        }
        answered
    }

    fn lose(&mut self, lost: Lost, view: &View) {
        if let Some(link) = self.link.take() {
            tokio::spawn(link.abandon(lost));
        }
        self.lost = Some(lost);
        self.fault.get_or_insert_with(|| format!("{lost}, at request {}", self.last_id));
        if self.open.take().is_some() {
            self.answer = view.default_action().map(Answer::Move);
        }
    }

    /// Takes a message, and tells whether it answered the open request.
    fn take(&mut self, reply: &str, view: &View, now: Instant) -> bool {
        let envelope = serde_json::from_str::<Envelope>(reply);
        let id = envelope.as_ref().ok().and_then(|envelope| envelope.request_id);
        if let Some(id) = self.late(id, reply, view) {
            let place = self.owed.iter().position(|owed| owed.0 == id);
            let asked =
                place.and_then(|place| self.owed.drain(..=place).next_back()).map(|owed| owed.1);
            let elapsed_ms = asked.map_or(0, |asked| millis(now - asked));
            let reason = Some("that request is closed");
            self.ack(Ack {
                request_id: id,
                status: Status::Stale,
                elapsed_ms,
                reason,
                ..Ack::default()
            });
            return false;
        } else if self.open.is_none() {
            return false;
        }
        self.owed.clear();
        let action = match (envelope, id) {
            (_, Some(id)) if id != i64::from(self.last_id) => {
                Err((Status::Rejected, format!("no request has the id {id}")))
            }
            (Err(error), _) if reply.trim_start().starts_with('{') => {
                Err((Status::Unparseable, error.to_string()))
            }
            _ => read_action(view, reply).map_err(|error| {
                let is_action = serde_json::from_str::<Reply>(reply)
                    .is_ok_and(|reply| ActionType::named(&reply.r#type).is_some());
                (if is_action { Status::Rejected } else { Status::Unparseable }, error.to_string())
            }),
        };
        match action {
            Ok(action) => self.close(Answer::Move(action), Ack::default(), now),
            Err((status, reason)) => {
                self.penalize(reply, status, &format!("{reason:.200}"), view, now)
            }
        }
        true
    }

    /// The closed request that a reply is for, if it is for one. Without an id, that is the oldest
    /// that timed out and has had no reply, unless the reply fits only a later one: the bot has then
    /// skipped some, and would otherwise lag behind for the rest of the game.
    fn late(&self, id: Option<i64>, reply: &str, view: &View) -> Option<u32> {
        if let Some(id) = id {
            let closed = self.last_id - u32::from(self.open.is_some());
            return u32::try_from(id).ok().filter(|id| (1..=closed).contains(id));
        }
        let (oldest, fits) = (self.owed.front()?.0, |view: &View| read_action(view, reply).is_ok());
        match self.owed.iter().find(|owed| fits(&owed.2.view())) {
            Some(owed) => Some(owed.0),
            None => (self.open.is_none() || !fits(view)).then_some(oldest),
        }
    }

    fn penalize(&mut self, reply: &str, status: Status, reason: &str, view: &View, now: Instant) {
        let mut legal_types: Vec<_> =
            choices(view).iter().map(|choice| choice.action_type.mjai()).collect();
        legal_types.dedup();
        self.fault.get_or_insert_with(|| {
            format!(
                "chombo at request {} in {}: the reply {reply:.200} was {}: {reason}. The legal types were {}",
                self.last_id,
                view.public().position(),
                <&str>::from(status),
                legal_types.join(", ")
            )
        });
        let attempted =
            Some(reply).filter(|reply| reply.len() < 1024).and_then(|reply| reply.parse().ok());
        let ack = Ack { status, attempted, legal_types, reason: Some(reason), ..Ack::default() };
        self.close(Answer::Chombo, ack, now);
        self.chombos += 1;
        if self.chombos == limits::CHOMBOS {
            self.lose(Lost::Chombos, view);
        }
    }

    /// Makes the default move if the open request has timed out.
    pub fn check_clock(&mut self, view: &View, now: Instant) {
        self.link.iter_mut().for_each(|link| link.check_pulse(now));
        let Some(asked) = self.open.filter(|_| self.deadline() <= Some(now)) else { return };
        if self.owed.len() == OWED {
            self.owed.pop_front();
        }
        self.owed.push_back((self.last_id, asked, view.snapshot()));
        let default = view.default_action().expect("the seat is asked");
        let action = ActionJson::new(view, default).ok().map(|action| json!(action));
        let reason = Some("no reply came in time");
        self.close(
            Answer::Move(default),
            Ack { status: Status::Defaulted, action, reason, ..Ack::default() },
            now,
        );
    }

    /// Ends the open request, and charges its time.
    fn close(&mut self, answer: Answer, ack: Ack, now: Instant) {
        let elapsed_ms = self.open.take().map_or(0, |asked| millis(now - asked));
        let bank_consumed_ms = elapsed_ms.saturating_sub(self.grace_ms).min(self.bank_ms);
        (self.bank_ms, self.answer) = (self.bank_ms - bank_consumed_ms, Some(answer));
        self.ack(Ack { request_id: self.last_id, elapsed_ms, bank_consumed_ms, ..ack });
    }

    fn ack(&mut self, ack: Ack) {
        self.acks[ack.status as usize] += 1;
        self.send(Ack { bank_ms: self.bank_ms, ..ack }.json());
    }
}

//! One game. A table is one task that owns its bots' sockets, so a decision crosses no thread.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use shiai_agents::{Agent, BotKind};
use shiai_logs::{Header, WallSecret, mjai};
use shiai_riichi::{Event, Length, Mode, Players, Rules, Seat, Table};
use tokio::time::{Instant, Sleep, sleep};
use tracing::{info, warn};
use tungstenite::protocol::frame::coding::CloseCode;

use super::chair::{Answer, Chair};
use super::frames::{self, Status};
use super::guest::Guest;
use super::state::Arena;
use crate::metrics::Counted;
use crate::secret::random;
use crate::store::{Bot, Finished, Tally, now};

/// How often the seats that are not asked get the events that have settled.
const TICK: Duration = Duration::from_millis(200);

/// Who takes a seat.
pub enum Player {
    Guest(Box<Guest>),
    House(Box<Bot>),
}

#[allow(clippy::large_enum_variant, reason = "most seats are chairs")]
enum Sitter {
    Chair(Chair),
    BuiltIn(shiai_agents::Bot),
}

struct Game {
    arena: Arc<Arena>,
    uuid: String,
    secret: WallSecret,
    table: Table,
    events: Vec<Event>,
    sitters: Vec<Sitter>,
    timer: Pin<Box<Sleep>>,
    /// When the reply was read whose consequences are not yet sent.
    replied: Option<Instant>,
    turnarounds: Vec<f32>,
    _counted: Counted,
}

/// Plays a hanchan with the seats drawn by lot, and has it stored before any bot sees it end.
pub async fn ranked(arena: Arc<Arena>, ladder: Players, mut players: Vec<Player>) {
    players.sort_by_cached_key(|_| random::<8>());
    let seat = |(player, seat)| match player {
        Player::Guest(guest) => {
            let Guest { bot, link, pass } = *guest;
            (bot, Sitter::Chair(Chair::new(seat, link, pass, &arena.config)))
        }
        Player::House(bot) => {
            let kind = bot.name.split('-').nth(1).and_then(|kind| kind.parse().ok());
            (*bot, Sitter::BuiltIn(kind.unwrap_or(BotKind::Greedy).bot(0)))
        }
    };
    let (bots, sitters): (Vec<Bot>, _) = players.into_iter().zip(Seat::ALL).map(seat).unzip();
    let mut game =
        Game::new(arena.clone(), Mode { players: ladder, length: Length::Half }, sitters);
    game.play().await;

    let (standings, rules) = (game.table.standings(), *game.table.public().rules());
    let tally = |((bot, sitter), seat): ((&Bot, &Sitter), Seat)| {
        let disconnected = matches!(sitter, Sitter::Chair(chair) if chair.lost.is_some());
        Tally::new(bot.id, seat, &game.events, &standings, disconnected)
    };
    let names = bots.iter().map(|bot| bot.name.clone()).collect();
    let header = Header { rules, names, seed: None, secret: Some(game.secret) };
    let finished = Finished {
        uuid: game.uuid.clone(),
        played_at: now(),
        commitment: game.secret.commitment(),
        seats: bots.iter().zip(&game.sitters).zip(Seat::ALL).map(tally).collect(),
        log: mjai::game_text(&header, &game.events),
    };
    arena.spool.keep(finished).await;
    let ids: Vec<i64> = bots.iter().map(|bot| bot.id).collect();
    info!(game = game.uuid, bots = ?ids, scores = ?standings.scores.of(ladder), "game finished");
    game.end("ranked", None);
}

/// Plays an east-only game in the first seat against bots that discard what they draw.
pub async fn validation(arena: Arc<Arena>, Guest { bot, link, pass }: Guest) {
    let mut sitters = vec![Sitter::Chair(Chair::new(Seat::ALL[0], link, pass, &arena.config))];
    sitters.resize_with(bot.ladder().count(), || Sitter::BuiltIn(BotKind::Tsumogiri.bot(0)));
    let mut game =
        Game::new(arena.clone(), Mode { players: bot.ladder(), length: Length::East }, sitters);
    game.play().await;

    let mut failure = chairs(&mut game.sitters).find_map(|(_, chair)| chair.fault.take());
    if let Err(error) = arena.store.validated(bot.id, failure.as_deref()).await {
        warn!(bot = bot.id, %error, "cannot note a validation");
        failure.get_or_insert("the bot did well, but the database is away; try again".into());
    }
    info!(bot = bot.id, passed = failure.is_none(), "validation finished");
    game.end("validation", Some(frames::validation_result(failure.as_deref())));
}

fn chairs(sitters: &mut [Sitter]) -> impl Iterator<Item = (Seat, &mut Chair)> {
    Seat::ALL.into_iter().zip(sitters).filter_map(|(seat, sitter)| match sitter {
        Sitter::Chair(chair) => Some((seat, chair)),
        Sitter::BuiltIn(_) => None,
    })
}

/// The events that a seat gets without being asked: all but the turn that is under way. So a draw
/// and its discard arrive together once nobody can call it, and no pause shows that somebody could.
fn settled<'a>(events: &'a [Event], table: &Table) -> &'a [Event] {
    let is_open = |event: &&Event| {
        matches!(event, Event::Dora { .. } | Event::RiichiAccepted { .. })
            || event.actor() == Some(table.public().turn())
    };
    &events[..events.len() - events.iter().rev().take_while(is_open).count()]
}

impl Game {
    fn new(arena: Arc<Arena>, mode: Mode, sitters: Vec<Sitter>) -> Game {
        let (rules, mut events) = (Rules::tenhou(mode), Vec::new());
        Game {
            uuid: uuid::Builder::from_random_bytes(random()).into_uuid().to_string(),
            secret: WallSecret(random()),
            table: Table::at(rules, rules.opening(), None, &mut events).expect("it is the opening"),
            events,
            sitters,
            timer: Box::pin(sleep(TICK)),
            replied: None,
            turnarounds: Vec::new(),
            _counted: Counted::new(&arena.metrics.tables),
            arena,
        }
    }

    /// Plays to the end. The last round's result is not sent yet.
    async fn play(&mut self) {
        let (commitment, rules) = (self.secret.commitment(), *self.table.public().rules());
        for (seat, chair) in chairs(&mut self.sitters) {
            chair.send(frames::start_game(&self.uuid, seat, &commitment));
        }
        for deal in 0.. {
            let wall = self.secret.wall(deal, &rules);
            self.table.deal(&wall, &mut self.events).expect("a round is due");
            for (_, chair) in chairs(&mut self.sitters) {
                chair.refill(&self.arena.config);
                chair.stream(settled(&self.events, &self.table), rules.players());
            }
            while !self.table.asked().is_empty() {
                if self.ask() {
                    poll_fn(|cx| self.poll_answers(cx)).await;
                } else {
                    // The built-in bots must not keep other tables waiting.
                    tokio::task::yield_now().await;
                }
                self.step();
            }
            self.count();
            if self.table.is_over() {
                break;
            }
        }
        poll_fn(|cx| {
            self.flush(cx);
            Poll::Ready(())
        })
        .await;
    }

    /// Sends the requests, and tells whether there is an answer to wait for.
    fn ask(&mut self) -> bool {
        let asked = self.table.asked();
        let mut first = None;
        for (seat, chair) in chairs(&mut self.sitters).filter(|(seat, _)| asked.contains(*seat)) {
            chair.ask(&self.table.view(seat), &self.events);
            first = first.into_iter().chain(chair.deadline()).min();
        }
        if let Some(first) = first.filter(|&first| first < self.timer.deadline()) {
            self.timer.as_mut().reset(first);
        }
        first.is_some()
    }

    fn flush(&mut self, cx: &mut Context) {
        // The seat that has to think goes first.
        for waits in [true, false] {
            let chairs =
                chairs(&mut self.sitters).filter(|(_, chair)| chair.deadline().is_some() == waits);
            chairs.flat_map(|(_, chair)| &mut chair.link).for_each(|link| link.flush(cx));
        }
        self.turnarounds.extend(self.replied.take().map(|replied| replied.elapsed().as_secs_f32()));
    }

    /// Serves every socket and the clock, until no request is open.
    fn poll_answers(&mut self, cx: &mut Context) -> Poll<()> {
        loop {
            let mut waits = false;
            for (seat, chair) in chairs(&mut self.sitters) {
                self.replied = chair.listen(&self.table.view(seat), cx).or(self.replied);
                waits |= chair.deadline().is_some();
            }
            if !waits {
                return Poll::Ready(());
            }
            self.flush(cx);
            std::task::ready!(self.timer.as_mut().poll(cx));

            let (now, players) = (Instant::now(), self.table.public().players());
            let mut next = now + TICK;
            for (seat, chair) in chairs(&mut self.sitters) {
                chair.check_clock(&self.table.view(seat), now);
                chair.stream(settled(&self.events, &self.table), players);
                next = chair.deadline().map_or(next, |deadline| deadline.min(next));
            }
            self.timer.as_mut().reset(next);
        }
    }

    /// Gives the table the answers of all seats that it asked.
    fn step(&mut self) {
        let (asked, before, players) =
            (self.table.asked(), self.events.len(), self.table.public().players());
        let mut answers = [None; 4];
        for seat in asked {
            answers[seat.index()] = match &mut self.sitters[seat.index()] {
                Sitter::Chair(chair) => chair.answer.take(),
                Sitter::BuiltIn(bot) => Some(Answer::Move(bot.act(&self.table.view(seat)))),
            };
        }
        if let Some(offender) =
            asked.into_iter().find(|seat| answers[seat.index()] == Some(Answer::Chombo))
        {
            return self.table.chombo(offender, &mut self.events).expect("the seat is asked");
        }
        for seat in asked {
            if let Some(Answer::Move(action)) = answers[seat.index()] {
                self.table.step(seat, action, &mut self.events).expect("answers are checked");
            }
        }
        // A seat's own move goes out with its ack.
        for (seat, chair) in chairs(&mut self.sitters).filter(|_| !self.table.is_over()) {
            let is_own = |event: &Event| event.actor() == Some(seat) && event.action().is_some();
            if let Some(own) = self.events[before..].iter().position(is_own) {
                chair.stream(&self.events[..=before + own], players);
            }
        }
    }

    /// Adds a round to the metrics.
    fn count(&mut self) {
        let metrics = &self.arena.metrics;
        self.turnarounds.drain(..).for_each(|seconds| metrics.turnaround.observe(seconds.into()));
        for (_, chair) in chairs(&mut self.sitters) {
            for (status, count) in Status::NAMES.into_iter().zip(std::mem::take(&mut chair.acks)) {
                metrics.acks.get_or_create(&[("status", status)]).inc_by(count);
            }
        }
    }

    /// Lets the bots go, and sends them the end and then `verdict`.
    fn end(self, kind: &'static str, verdict: Option<String>) {
        let (players, metrics) = (self.table.public().players(), &self.arena.metrics);
        metrics.games.get_or_create(&[("kind", kind)]).inc();
        let end = frames::end_game(self.table.standings().scores.of(players));
        for sitter in self.sitters {
            let Sitter::Chair(mut chair) = sitter else { continue };
            if let Some(lost) = chair.lost {
                metrics.disconnects.get_or_create(&[("cause", lost.label())]).inc();
            }
            chair.stream(&self.events[..self.events.len() - 1], players);
            [&end].into_iter().chain(&verdict).for_each(|frame| chair.send(frame.clone()));
            // First, so that a bot that comes back the moment it sees the end is let in.
            let permit = chair.pass.leave();
            tokio::spawn(async move {
                if let Some(link) = chair.link {
                    link.close(CloseCode::Normal).await;
                }
                drop(permit);
            });
        }
    }
}

//! One seat of a riichi game against built-in bots.

use std::time::Duration;

use shiai_agents::{Agent, Bot, BotKind, CRITERIA, Dilemma, SCHEMA};
use shiai_criteria::{Error, Event, Figures, Game, Games, Outcome, Picture, Result, Schema, State};
use shiai_eval::derive_seed;
use shiai_gym::Options;
use shiai_riichi::{self as riichi, Action, Mode, Rules, Seat, Table, choose};

use super::venue::{Venue, as_text, picture, setup};
use crate::options::named_rules;

#[derive(Clone, Copy)]
struct Setup {
    rules: Rules,
    opponents: BotKind,
    seat: Option<Seat>,
}

struct Riichi {
    setup: Setup,
    table: Table,
    seat: Seat,
    bot: Bot,
    dilemma: Option<Dilemma>,
    /// What has happened since the last step.
    events: Vec<Event>,
    wins: u32,
    deal_ins: u32,
}

pub fn venue(options: Options) -> Result<Venue> {
    let (mut mode, mut rule) = (Mode::default(), "tenhou".to_owned());
    let (mut opponents, mut seat) = (BotKind::Greedy, None);
    for (name, value) in as_text(&options) {
        match choose("option", &name, ["game_mode", "rule", "opponents", "seat"]).map_err(setup)? {
            "game_mode" => mode = value.parse().map_err(setup)?,
            "rule" => rule = value,
            "opponents" => opponents = value.parse().map_err(setup)?,
            _ => seat = Some(value),
        }
    }
    let rules = named_rules(&rule, mode).map_err(setup)?;
    let seats = 0..rules.players().count();
    let seat = seat.map(|seat| choose("seat", &seat, seats)).transpose().map_err(setup)?;
    let setup = Setup { rules, opponents, seat: seat.and_then(Seat::new) };
    Ok(Venue {
        id: "shiai/Riichi-v0".into(),
        options,
        games: Games::new(Box::new(move || Ok(Box::new(Riichi::new(setup, 0))))),
        pace: Duration::from_millis(700),
        reward_threshold: None,
        is_truncated: |_| false,
        race_episodes: 512,
        schema: &SCHEMA,
        bundled: &CRITERIA,
    })
}

impl Riichi {
    fn new(setup: Setup, seed: u64) -> Riichi {
        let drawn = Seat::ALL[derive_seed(seed, 0) as usize % setup.rules.players().count()];
        Riichi {
            setup,
            table: Table::new(setup.rules, seed, &mut ()),
            seat: setup.seat.unwrap_or(drawn),
            bot: setup.opponents.bot(derive_seed(seed, 1)),
            dilemma: None,
            events: Vec::new(),
            wins: 0,
            deal_ins: 0,
        }
    }

    fn apply(&mut self, seat: Seat, action: Action) -> Result<()> {
        let (mut events, own) = (Vec::new(), self.seat);
        self.table
            .step(seat, action, &mut events)
            .map_err(|error| Error::Game(error.to_string()))?;
        for event in events {
            let (kind, text) = match event {
                riichi::Event::Win(win) if win.seat == own => {
                    self.wins += 1;
                    ("win", format!("Won {} points", win.deltas[own].0))
                }
                riichi::Event::Win(win) if win.from == own => {
                    self.deal_ins += 1;
                    ("deal-in", format!("Dealt in for {} points", -win.deltas[own].0))
                }
                riichi::Event::Riichi { seat } if seat == own => {
                    ("riichi", "Declared riichi".into())
                }
                riichi::Event::Riichi { .. } => ("threat", "An opponent declared riichi".into()),
                riichi::Event::StartRound(deal) => ("round", deal.position.to_string()),
                _ => continue,
            };
            self.events.push(Event::new(kind, text));
        }
        Ok(())
    }

    /// Plays on to the next decision that is left to the criteria.
    fn advance(&mut self) -> Result<()> {
        self.dilemma = None;
        while let Some(view) = self.table.next_view() {
            let action = match (view.seat() == self.seat).then(|| Dilemma::of(&view)) {
                None => self.bot.act(&view),
                Some(Err(action)) => action,
                Some(Ok(dilemma)) => {
                    self.dilemma = Some(dilemma);
                    break;
                }
            };
            self.apply(view.seat(), action)?;
        }
        Ok(())
    }

    fn dilemma(&self) -> Result<&Dilemma> {
        self.dilemma.as_ref().ok_or_else(|| Error::Game("no decision is due".into()))
    }
}

impl Game for Riichi {
    fn schema(&self) -> &'static Schema {
        &SCHEMA
    }

    fn reset(&mut self, mut seed: u64) -> Result<()> {
        // A single round can end before the seat has had a choice.
        loop {
            *self = Riichi::new(self.setup, seed);
            self.advance()?;
            if self.dilemma.is_some() {
                return Ok(());
            }
            seed = derive_seed(seed, 2);
        }
    }

    fn state(&mut self) -> Result<State> {
        Ok(self.dilemma()?.state.clone())
    }

    fn step(&mut self, choices: &[Option<usize>]) -> Result<Outcome> {
        self.apply(self.seat, self.dilemma()?.action(choices))?;
        self.advance()?;
        let done = self.table.is_over();
        let points = if done { self.table.standings().points[self.seat].0 } else { 0 };
        Ok(Outcome {
            reward: f64::from(points) / 1e3,
            done,
            events: std::mem::take(&mut self.events),
        })
    }

    fn screen(&mut self) -> Result<Option<Picture>> {
        let view = self.table.view(self.seat);
        let hand = |seat| (seat == self.seat).then(|| *view.private());
        Ok(Some(picture(shiai_table_art::draw(view.public(), hand, Some(self.seat)))))
    }

    fn figures(&self) -> Figures {
        let rank = self.table.standings().ranks[self.seat].into();
        let figures = [("rank", rank), ("wins", self.wins), ("deal_ins", self.deal_ins)];
        figures.into_iter().map(|(name, number)| (name.into(), number.into())).collect()
    }
}

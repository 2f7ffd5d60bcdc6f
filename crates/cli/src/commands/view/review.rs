//! An agent's opinions on a game that others played.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use shiai_agents::{Entrant, Fault};
use shiai_logs::{Decision, Game};
use shiai_riichi::{Seat, Tracker};
use shiai_viewer::Review;

use crate::outcome::usage;
use crate::output::{count, harmless};

pub struct Reviewer {
    pub agent: Entrant,
    /// The only seat to review, if not all.
    pub seat: Option<Seat>,
    /// Raised once a decision is left out for a fault.
    pub faulted: AtomicBool,
}

impl Reviewer {
    pub fn review(&self, game: &Game) -> Result<Review> {
        let rules = game.header.rules;
        if let Some(seat) = self.seat {
            let seated = rules.players().seats().contains(seat);
            ensure!(seated, usage(format_args!("there is no {seat} in a three-player game")));
        }
        self.agent.check(&rules)?;
        let seats = rules.players().seats().into_iter();
        let seats: Vec<Seat> =
            seats.filter(|&seat| self.seat.is_none_or(|only| only == seat)).collect();
        let opinions = seats.into_par_iter().map(|seat| self.follow(game, seat));
        let mut decisions = opinions.collect::<Result<Vec<_>>>()?.concat();
        decisions.sort_by_key(|decision| decision.after);
        Ok(Review { agent: self.agent.name().into(), decisions })
    }

    /// Shows the agent the game from one seat, and asks it wherever that seat had a choice.
    fn follow(&self, game: &Game, seat: Seat) -> Result<Vec<Decision>> {
        let rules = game.header.rules;
        let (mut player, mut tracker) = (self.agent.sit(rules, seat, 0), Tracker::new(rules));
        let (mut decisions, mut faults) = (Vec::new(), Vec::new());
        for (after, event) in game.events.iter().enumerate() {
            tracker.apply(event)?;
            player.observe(event);
            let Some(view) = tracker.view(seat).filter(|view| view.legal().len() > 1) else {
                continue;
            };
            match player.decide(&view) {
                Ok(opinion) => decisions.push(Decision { after, seat, opinion }),
                Err(fault) if fault.lasting => bail!(self.describe(seat, after, &fault)),
                Err(fault) => faults.push(self.describe(seat, after, &fault)),
            }
        }
        player.leave();
        if let Some(first) = faults.first() {
            self.faulted.store(true, Relaxed);
            eprintln!("warning: {} not reviewed; {first}", count(faults.len() as u64, "decision"));
        }
        Ok(decisions)
    }

    fn describe(&self, seat: Seat, step: usize, fault: &Fault) -> String {
        let summary = format!("{} failed in {seat} at step {step}: {fault}", self.agent.name());
        let lines = [&*summary].into_iter().chain(fault.stderr.lines());
        lines.map(harmless).collect::<Vec<_>>().join("\n")
    }
}

//! The built-in bots.

mod greedy;
mod sensei;

pub use greedy::Greedy;
pub use sensei::{Dilemma, SCHEMA, Sensei, Style};

use std::str::FromStr;

use derive_more::Display;
use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use shiai_logs::Opinion;
use shiai_riichi::{Action, UnknownName, View, choose};

use crate::agent::Agent;

/// Picks uniformly among the legal actions.
#[derive(Clone, Debug)]
pub struct Random(Xoshiro128PlusPlus);

impl Random {
    /// A bot whose choices follow from `seed`.
    pub fn new(seed: u64) -> Random {
        Random(Xoshiro128PlusPlus::seed_from_u64(seed))
    }
}

impl Agent for Random {
    #[inline(always)]
    fn act(&mut self, view: &View) -> Action {
        view.legal().pick(self.0.next_u32()).unwrap_or(Action::Pass)
    }
}

/// Discards every tile that it draws, and passes on everything.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tsumogiri;

impl Agent for Tsumogiri {
    #[inline]
    fn act(&mut self, view: &View) -> Action {
        view.default_action().unwrap_or(Action::Pass)
    }
}

/// The name of a built-in bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[display(rename_all = "lowercase")]
pub enum BotKind {
    /// [`Random`].
    Random,
    /// [`Tsumogiri`].
    Tsumogiri,
    /// [`Greedy`].
    Greedy,
    /// [`Sensei`].
    Sensei,
}

impl BotKind {
    /// Every built-in bot, weakest first.
    pub const ALL: [BotKind; 4] =
        [BotKind::Random, BotKind::Tsumogiri, BotKind::Greedy, BotKind::Sensei];

    /// A bot of this kind, for one seat of one game.
    pub fn bot(self, seed: u64) -> Bot {
        match self {
            BotKind::Random => Bot::Random(Random::new(seed)),
            BotKind::Tsumogiri => Bot::Tsumogiri,
            BotKind::Greedy => Bot::Greedy,
            BotKind::Sensei => Bot::Sensei(Sensei::default()),
        }
    }
}

impl FromStr for BotKind {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<BotKind, UnknownName> {
        choose("agent", name, BotKind::ALL)
    }
}

/// Any built-in bot, without the cost of a virtual call.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Bot {
    Random(Random),
    Tsumogiri,
    Greedy,
    Sensei(Sensei),
}

impl Bot {
    #[inline(never)]
    fn think(&mut self, view: View) -> Action {
        match self {
            Bot::Random(bot) => bot.act(&view),
            Bot::Tsumogiri => Tsumogiri.act(&view),
            Bot::Greedy => Greedy.act(&view),
            Bot::Sensei(bot) => bot.act(&view),
        }
    }
}

impl Agent for Bot {
    #[inline(always)]
    fn act(&mut self, view: &View) -> Action {
        // Only a random choice is so quick that a jump among the kinds would show.
        if let Bot::Random(bot) = self { bot.act(view) } else { self.think(*view) }
    }

    fn explain(&mut self, view: &View) -> Opinion {
        match self {
            Bot::Sensei(bot) => bot.explain(view),
            _ => self.act(view).into(),
        }
    }
}

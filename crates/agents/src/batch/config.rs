//! What all games of a batch have in common.

use std::str::FromStr;

use derive_more::Display;
use shiai_riichi::{PerSeat, Rules, UnknownName, choose};

use crate::bots::BotKind;
use crate::features::Encoder;

/// What a seat is rewarded with, in thousands of points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display)]
#[display(rename_all = "lowercase")]
pub enum Reward {
    /// Its final points with uma and oka, when the game ends.
    #[default]
    Placement,
    /// The change of its score, when each round ends.
    Score,
}

impl FromStr for Reward {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Reward, UnknownName> {
        choose("reward", name, [Reward::Placement, Reward::Score])
    }
}

/// What all games of a batch have in common.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Config {
    /// The rules.
    pub rules: Rules,
    /// What makes the features.
    pub encoder: Encoder,
    /// What is rewarded.
    pub reward: Reward,
    /// The bot in each seat, or `None` where the caller plays.
    pub bots: PerSeat<Option<BotKind>>,
    /// Whether game `i` has that seating moved on by `i` seats.
    pub rotate: bool,
}

impl Config {
    /// How many games are worth waking a thread for: those that take about 50 µs, or a few.
    pub(super) fn pace(&self) -> usize {
        let has = |kind| self.bots.0.contains(&Some(kind));
        match (has(BotKind::Sensei) || self.encoder != Encoder::Planes, has(BotKind::Greedy)) {
            (true, _) => 2,
            (false, true) => 32,
            (false, false) => 128,
        }
    }
}

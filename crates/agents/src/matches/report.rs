//! The result of a match. It serialises as the object that `shiai match --json` prints.

use serde::ser::{Serialize, SerializeMap, Serializer};
use shiai_eval::Estimate;
use shiai_riichi::Mode;

use super::outcome::FaultReport;

/// The result of a match.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Report {
    /// Games counted, which make whole blocks.
    pub games: u64,
    /// Their rounds.
    pub rounds: u64,
    /// Their actions, passes included.
    pub decisions: u64,
    /// How many of the games were read from their logs.
    pub resumed: u64,
    /// Whether the match was stopped before its end.
    pub interrupted: bool,
    /// The players and length of each game.
    pub mode: Mode,
    /// The match's seed.
    pub seed: u64,
    /// How the first agent compares with the others; `None` if it played itself.
    pub verdict: Option<Verdict>,
    /// Each agent's results, in the order that the agents were given.
    pub agents: Vec<AgentReport>,
    /// How much of the first agent's luck was taken out.
    pub rank_variance: RankVariance,
    /// The first agent's adjusted rank after ever more games.
    #[serde(skip)]
    pub history: Vec<(u64, Estimate)>,
}

/// The variance of a mean rank times the number of games, to which the games needed for a given
/// interval are proportional.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct RankVariance {
    /// If each game had its own deal.
    pub unpaired: f64,
    /// With each deal played from every seat.
    pub paired: f64,
    /// With measured luck taken out as well.
    pub adjusted: f64,
}

/// How the first agent compares with the others, by its adjusted rank.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Verdict {
    /// The finding.
    pub result: Finding,
    /// The finding in a sentence.
    pub text: String,
    /// If it is undecided, about how many more games it would take.
    pub more_games: Option<u64>,
    /// The least difference from the average rank that counts as one.
    pub margin: f64,
    /// Whether the test was the sequential one.
    pub sequential: bool,
}

/// What a match found about its first agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Finding {
    /// It ranks ahead of the others.
    Better,
    /// It ranks behind them.
    Worse,
    /// Its mean rank is within the margin of the average.
    Equal,
    /// There were too few games to tell.
    Undecided,
}

/// One agent's results, over all the seats that it held.
#[derive(Clone, Debug, PartialEq)]
pub struct AgentReport {
    /// Its name.
    pub name: String,
    /// Its mean place, from 1.
    pub mean_rank: Estimate,
    /// A closer estimate of the same, with measured luck taken out; equal to it where none was.
    pub adjusted_rank: Estimate,
    /// Its mean final points a game, with uma and oka, in thousands.
    pub mean_points: Estimate,
    /// The share of its games that it ended in each place.
    pub places: Vec<Estimate>,
    /// The share of its rounds that it won.
    pub win_rate: Estimate,
    /// The share of its rounds in which another seat won on its tile.
    pub deal_in_rate: Estimate,
    /// The share of its rounds in which it declared riichi.
    pub riichi_rate: Estimate,
    /// The share of its rounds in which it called a discard.
    pub call_rate: Estimate,
    /// How often it failed to give a legal answer.
    pub faults: u64,
    /// Its first fault in each of the first few games that had one.
    pub first_faults: Vec<FaultReport>,
}

impl Report {
    /// The faults of all agents.
    pub fn faults(&self) -> u64 {
        self.agents.iter().map(|agent| agent.faults).sum()
    }

    /// The mean rank of an agent that is no better or worse than the others.
    pub fn par(&self) -> f64 {
        (self.mode.players.count() + 1) as f64 / 2.0
    }
}

impl Serialize for AgentReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &self.name)?;
        for (key, estimate) in [
            ("mean_rank", self.mean_rank),
            ("adjusted_rank", self.adjusted_rank),
            ("mean_points", self.mean_points),
            ("win_rate", self.win_rate),
            ("deal_in_rate", self.deal_in_rate),
            ("riichi_rate", self.riichi_rate),
            ("call_rate", self.call_rate),
        ] {
            map.serialize_entry(key, &estimate.mean)?;
            map.serialize_entry(&format!("{key}_ci95"), &estimate.interval())?;
        }
        let (shares, intervals): (Vec<_>, Vec<_>) =
            self.places.iter().map(|place| (place.mean, place.interval())).unzip();
        map.serialize_entry("places", &shares)?;
        map.serialize_entry("places_ci95", &intervals)?;
        map.serialize_entry("faults", &self.faults)?;
        map.serialize_entry("first_faults", &self.first_faults)?;
        map.end()
    }
}

//! Which games are for training, and which are held out.

use std::fmt;
use std::str::FromStr;

use shiai_logs::Game;
use shiai_riichi::{Event, UnknownName, choose};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A part of a dataset. All of a game's samples are in one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Split {
    Train,
    Validation,
    Test,
}

impl Split {
    /// The three parts.
    pub const ALL: [Split; 3] = [Split::Train, Split::Validation, Split::Test];
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["train", "validation", "test"][*self as usize])
    }
}

impl FromStr for Split {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Split, UnknownName> {
        choose("split", name, Split::ALL)
    }
}

/// The shares of games that are held out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Splits {
    validation: f64,
    test: f64,
    seed: u64,
}

/// Shares that cannot be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the validation and test shares must be from 0 to 1, and add up to at most 1")]
pub struct BadSplits;

impl Splits {
    /// The share that is for validation unless the user says otherwise.
    pub const VALIDATION: f64 = 0.05;

    /// Holds out these shares of the games. Another `seed` holds out other games.
    pub fn new(validation: f64, test: f64, seed: u64) -> Result<Splits, BadSplits> {
        let possible = validation >= 0.0 && test >= 0.0 && validation + test <= 1.0;
        if possible { Ok(Splits { validation, test, seed }) } else { Err(BadSplits) }
    }

    /// A game's part. It depends on the first deal alone, so it stays when logs are added, renamed
    /// or converted, and the games of a duplicate block stay together.
    pub fn of(&self, game: &Game) -> Split {
        let mut tiles = Vec::new();
        if let Some(Event::StartRound(deal)) = game.events.get(1) {
            let hands = deal.hands.0.map(|hand| hand.sorted());
            let dealt = hands.iter().flat_map(|hand| hand.as_slice()).chain([&deal.indicator]);
            tiles.extend(dealt.map(|tile| tile.index() as u8));
        }
        match (xxh3_64_with_seed(&tiles, self.seed) >> 11) as f64 / (1u64 << 53) as f64 {
            share if share < self.validation => Split::Validation,
            share if share >= 1.0 - self.test => Split::Test,
            _ => Split::Train,
        }
    }
}

impl Default for Splits {
    fn default() -> Splits {
        Splits { validation: Splits::VALIDATION, test: 0.0, seed: 0 }
    }
}

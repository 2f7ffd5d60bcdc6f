//! A game as a log states it, whatever the format.

use shiai_riichi::{Event, Length, Mode, Players, Preset, Rules, Tile};

use crate::claim::Claim;
use crate::error::Place;
use crate::mjai::meta::Meta;

/// What a log says about a game as a whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// The rules that it was played by.
    pub rules: Rules,
    /// The players' names by seat; empty if they are not known.
    pub names: Vec<String>,
    /// The seed of its walls, if they came from [`Wall::seeded`](shiai_riichi::Wall::seeded).
    pub seed: Option<u64>,
}

/// One game as a log states it. Nothing in it is checked against the rules yet:
/// [`replay`](crate::replay()) does that.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// The rules, names and seed.
    pub header: Header,
    /// Where the log does not state its rules, the others that it may have been played by, the
    /// likeliest first.
    pub other_rules: Vec<Rules>,
    /// The events, from [`Event::StartGame`] on. Each round's results end with [`Event::EndRound`].
    pub entries: Vec<Entry>,
    /// Where the log may stop.
    pub extent: Extent,
    /// Where and why reading failed, after the last entry.
    pub damage: Option<(Place, String)>,
}

/// How much of a game a log has to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    /// All up to the end of the game.
    Whole,
    /// Whole rounds, and the end of the game if they reach it.
    Rounds,
    /// Whole rounds. The end of the game may be missing, or come early.
    Excerpt,
    /// The log says that the game was broken off, which may be anywhere.
    BrokenOff,
}

/// One event of a [`Record`].
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The event. Of a result, verification takes only who won from whom; the rest is in `claims`.
    pub event: Event,
    /// Its number in the file; see [`Place::event`](crate::Place::event).
    pub number: usize,
    /// What the log states about it.
    pub claims: Vec<Claim>,
    pub(crate) omits: Omits,
    pub(crate) meta: Option<Box<Meta>>,
}

/// The parts of an entry's event that the log leaves out, and that hold a stand-in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Omits {
    pub tsumogiri: bool,
    pub scores: bool,
    pub sticks: bool,
    pub reason: bool,
    pub ura: bool,
}

impl Omits {
    #[inline]
    pub fn nothing(self) -> bool {
        self == Omits::default()
    }
}

impl Entry {
    #[inline]
    pub(crate) fn new(event: Event, number: usize, claims: Vec<Claim>) -> Entry {
        Entry { event, number, claims, omits: Omits::default(), meta: None }
    }
}

/// The value of an entry's claim of one sort, if it makes one.
macro_rules! claimed {
    ($entry:expr, $sort:ident) => {
        $entry.claims.iter().find_map(|claim| match claim {
            $crate::claim::Claim::$sort(value) => Some(*value),
            _ => None,
        })
    };
}
pub(crate) use claimed;

impl Record {
    pub(crate) fn new(header: Header, extent: Extent) -> Record {
        let entries = Vec::with_capacity(1 << 7);
        Record { header, other_rules: Vec::new(), entries, extent, damage: None }
    }

    /// Says which rules a log was played by, given its mode. A log that states its own keeps them.
    /// The length of the game and the red fives are still told from the log.
    pub fn assume(&mut self, rules_for: impl Fn(Mode) -> Rules) {
        if self.other_rules.is_empty() {
            return;
        }
        let mut guesses: Vec<Rules> = Vec::new();
        for guess in [self.header.rules].iter().chain(&self.other_rules) {
            let rules = Rules { red_fives: guess.red_fives, ..rules_for(guess.mode) };
            if !guesses.contains(&rules) {
                guesses.push(rules);
            }
        }
        self.set_rules(guesses);
    }

    /// Lists the rules that the entries may have been played by: each preset at each length, the
    /// likeliest first.
    pub(crate) fn guess_rules(&mut self, players: Players, presets: &[Preset], lengths: &[Length]) {
        let is_red = |tile: &Tile| tile.is_red();
        let shows_red = self.entries.iter().any(|entry| match &entry.event {
            Event::StartRound(deal) => {
                deal.indicator.is_red()
                    || deal.hands.0.iter().any(|hand| hand.as_slice().iter().any(is_red))
            }
            Event::Draw { tile: Some(tile), .. }
            | Event::Discard { tile, .. }
            | Event::Dora { indicator: tile } => tile.is_red(),
            Event::Meld { meld, .. } => meld.has_red(),
            _ => false,
        });
        // A round or two may pass with no red five in sight.
        let reds: &[bool] = match (shows_red, self.entries.len()) {
            (true, _) => &[true],
            (false, ..400) => &[true, false],
            (false, _) => &[false, true],
        };
        let mut guesses = Vec::new();
        for &red_fives in reds {
            for &preset in presets {
                for &length in lengths {
                    guesses.push(Rules { red_fives, ..preset.rules(Mode { players, length }) });
                }
            }
        }
        // Until 2010 a dealer on Tenhou could not stop by being tenpai.
        let older = guesses.iter().map(|&rules| Rules { dealer_stops_on_tenpai: false, ..rules });
        self.set_rules(guesses.iter().copied().chain(older).collect());
    }

    fn set_rules(&mut self, mut guesses: Vec<Rules>) {
        self.header.rules = guesses.remove(0);
        self.other_rules = guesses;
    }
}

//! A game as a log states it, whatever the format.

use std::fmt;

use shiai_riichi::{Event, Position, Rules};

use crate::claim::Claim;
use crate::error::{LogError, Place};
use crate::meta::Meta;
use crate::secret::WallSecret;

/// What a log says about a game as a whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// The rules that it was played by.
    pub rules: Rules,
    /// The players' names by seat; empty if they are not known.
    pub names: Vec<String>,
    /// The seed of its walls, if they came from [`Wall::seeded`](shiai_riichi::Wall::seeded).
    pub seed: Option<u64>,
    /// The secret of its walls, if a server committed to them.
    pub secret: Option<WallSecret>,
}

/// One game as a log states it. Nothing in it is checked against the rules yet:
/// [`replay`](crate::replay()) does that.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// The rules, names and seed.
    pub header: Header,
    /// Where the log does not state its rules, all that it may have been played by. The first is
    /// the likeliest, and is in the header.
    pub(crate) possible_rules: Vec<Rules>,
    /// The events, from [`Event::StartGame`] on. Each round's results end with [`Event::EndRound`].
    pub(crate) entries: Vec<Entry>,
    /// Where the log may stop.
    pub(crate) extent: Extent,
    /// Where and why reading failed, after the last entry.
    pub(crate) damage: Option<(Place, String)>,
}

/// How much of a game a log has to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Extent {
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
pub(crate) struct Entry {
    /// The event. Of a result, verification takes only who won from whom; the rest is in `claims`.
    pub event: Event,
    /// Its number in the file; see [`Place::event`].
    pub number: usize,
    /// What the log states about it.
    pub claims: Vec<Claim>,
    pub omits: Omits,
    pub meta: Option<Box<Meta>>,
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
    /// Whether something is left out that the state of the game tells.
    #[inline]
    pub fn needs_state(self) -> bool {
        self.tsumogiri | self.scores | self.sticks | self.reason
    }
}

impl Entry {
    #[inline]
    pub fn new(event: Event, number: usize, claims: Vec<Claim>) -> Entry {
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
    /// A record with no entries yet, of a log that has no seed.
    pub(crate) fn new(rules: Rules, names: Vec<String>, extent: Extent) -> Record {
        let header = Header { rules, names, seed: None, secret: None };
        let entries = Vec::with_capacity(1 << 7);
        Record { header, possible_rules: Vec::new(), entries, extent, damage: None }
    }

    /// An error at an entry, or at the last one if there are fewer.
    #[cold]
    pub(crate) fn error_at(&self, at: usize, cause: impl fmt::Display) -> LogError {
        let so_far = &self.entries[..self.entries.len().min(at + 1)];
        let event = so_far.last().map_or(1, |entry| entry.number);
        Place { round: rounds(so_far).next_back(), event }.error(cause)
    }
}

/// Where each round among the entries begins.
pub(crate) fn rounds(entries: &[Entry]) -> impl DoubleEndedIterator<Item = Position> {
    entries.iter().filter_map(|entry| match &entry.event {
        Event::StartRound(deal) => Some(deal.position),
        _ => None,
    })
}

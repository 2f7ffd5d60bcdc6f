//! A game as a log states it, whatever the format.

use shiai_riichi::{Event, Rules};

use crate::claim::Claim;
use crate::error::Place;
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
    pub possible_rules: Vec<Rules>,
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
    /// Its number in the file; see [`Place::event`].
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
        Record { header, possible_rules: Vec::new(), entries, extent, damage: None }
    }
}

//! How far a hand is from winning, and which tiles bring it closer.
//!
//! Everything here looks at concealed tiles alone: at most 14, with a meld assumed for every three
//! that are missing. A hand never waits on a kind of which it conceals all four.

mod counts;
mod tables;
mod useful;

pub use counts::{BadCounts, shanten_of_counts};
pub use useful::{Distance, Efficiency, Prospect};

use crate::hand::Hand;
use crate::kind_set::KindSet;
use crate::seat::Players;
use tables::{Class, Shape, Summary, shapes_of};

/// The shanten of a hand towards each winning form: −1 is complete and 0 is tenpai.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Forms {
    /// Four sets and a pair.
    pub standard: i8,
    /// Seven pairs; [`Forms::IMPOSSIBLE`] for a hand with melds.
    pub seven_pairs: i8,
    /// Thirteen orphans; [`Forms::IMPOSSIBLE`] for a hand with melds.
    pub thirteen_orphans: i8,
}

impl Forms {
    /// Stands for a form that the hand cannot reach.
    pub const IMPOSSIBLE: i8 = i8::MAX;

    #[inline(always)]
    fn new(standard: i8, hand: Summary) -> Forms {
        let [kinds, pairs, orphans, orphan_pairs] = hand.spread();
        let unless_melded = |shanten| if hand.size() >= 13 { shanten } else { Forms::IMPOSSIBLE };
        Forms {
            standard,
            seven_pairs: unless_melded(6 - pairs + (7 - kinds).max(0)),
            thirteen_orphans: unless_melded(13 - orphans - orphan_pairs.min(1)),
        }
    }

    /// The shanten of the nearest form.
    #[inline]
    pub fn least(self) -> i8 {
        self.seven_pairs.min(self.thirteen_orphans).min(self.standard)
    }
}

/// A hand's four shapes, looked up.
#[derive(Clone, Copy)]
struct Suits {
    /// Of all four together.
    summary: Summary,
    classes: [Class; 4],
}

impl Suits {
    #[inline(always)]
    fn of([man, pin, sou, honours]: [Shape; 4]) -> Suits {
        let [man, pin, sou, honours] =
            [Summary::of(man), Summary::of(pin), Summary::of(sou), Summary::of(honours)];
        let classes = [man.class(), pin.class(), sou.class(), honours.class()];
        Suits { summary: man + pin + sou + honours, classes }
    }

    #[inline(always)]
    fn forms(&self) -> Forms {
        let [man, pin, sou, honours] = self.classes;
        let finish = man.join(pin).finish(sou.join(honours), self.summary.size());
        Forms::new(finish.shanten(), self.summary)
    }
}

impl Hand {
    /// How many more useful tiles the hand needs to be tenpai: 0 is tenpai and −1 is complete.
    ///
    /// ```
    /// use shiai_riichi::{Hand, Players};
    ///
    /// let hand: Hand = "1111m234p567s111z".parse()?;
    /// assert_eq!(hand.shanten(Players::Four), 1); // there is no fifth 1m to wait on
    /// # Ok::<(), shiai_riichi::NotationError>(())
    /// ```
    #[inline]
    pub fn shanten(&self, players: Players) -> i8 {
        self.forms(players).least()
    }

    /// The shanten towards each winning form.
    #[inline]
    pub fn forms(&self, players: Players) -> Forms {
        Suits::of(shapes_of(self, players)).forms()
    }

    /// The kinds that complete a hand of 3n + 1 tiles; empty unless it is tenpai.
    ///
    /// ```
    /// use shiai_riichi::{Hand, Players};
    ///
    /// let hand: Hand = "2223m456p789s111z".parse()?;
    /// assert_eq!(hand.waits(Players::Four).to_string(), "134m");
    /// # Ok::<(), shiai_riichi::NotationError>(())
    /// ```
    #[inline]
    pub fn waits(&self, players: Players) -> KindSet {
        if self.may_be_tenpai(0) { self.exact_waits(players) } else { KindSet::EMPTY }
    }

    #[inline(never)]
    fn exact_waits(&self, players: Players) -> KindSet {
        if self.shanten(players) == 0 { self.prospect(players).useful } else { KindSet::EMPTY }
    }

    /// A quick test that most hands fail, and every hand passes that is tenpai after `spare`
    /// discards. A single tile in no complete run is *stranded*, and a tenpai hand has at most two,
    /// unless it waits for thirteen orphans.
    #[inline]
    pub(crate) fn may_be_tenpai(&self, spare: usize) -> bool {
        let stranded = self.kinds() - self.at_least(2) - self.kinds().run_starts().runs_from();
        stranded.has_at_most(2 + spare) | (self.kinds() - KindSet::ORPHANS).has_at_most(spare)
    }
}

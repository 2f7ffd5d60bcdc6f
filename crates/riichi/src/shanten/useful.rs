//! Useful tiles: the draws that lower a hand's shanten.

use super::tables::{Class, Finish, Shape, Summary, shapes_of, steps};
use super::{Forms, Suits};
use crate::hand::Hand;
use crate::kind_set::KindSet;
use crate::seat::Players;
use crate::tile::Kind;

/// Where a hand of 3n + 1 tiles stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prospect {
    /// The hand's shanten.
    pub shanten: i8,
    /// The kinds whose draw lowers it. At shanten 0 these are the waits.
    pub useful: KindSet,
}

/// One in each of five 12-bit fields.
const FIELDS: u64 = 0x001_001_001_001_001;

/// One suit, with the targets that each draw helps: a field for each rank, five to a word.
#[derive(Clone, Copy)]
struct Draws {
    class: Class,
    helps: [u64; 2],
}

impl Draws {
    #[inline(always)]
    fn new(shape: Shape, suit: usize, players: Players) -> Draws {
        let (class, steps) = (Summary::of(shape).class(), steps(suit, players));
        let after =
            |rank: usize| Summary::of(shape + steps[rank]).class().parity() << (12 * (rank % 5));
        let before = class.parity() * FIELDS;
        let (low, high) = (
            after(0) | after(1) | after(2) | after(3) | after(4),
            after(5) | after(6) | after(7) | after(8),
        );
        Draws { class, helps: [before ^ low, (before >> 12) ^ high] }
    }

    /// The ranks whose draw helps one of the best ways, as nine bits.
    #[inline(always)]
    fn useful(&self, finish: Finish) -> u64 {
        // A field that is not zero carries into its eleventh bit, and a product gathers those.
        const GATHER: u64 = 1 << 48 | 1 << 37 | 1 << 26 | 1 << 15 | 1 << 4;
        let targets = finish.targets() * FIELDS;
        let ranks = |helps: u64| {
            (((helps & targets) + 0x3ff * FIELDS) >> 10 & FIELDS).wrapping_mul(GATHER) >> 48 & 31
        };
        ranks(self.helps[0]) | ranks(self.helps[1]) << 5
    }
}

/// For each suit, the class of the other three.
#[inline(always)]
fn others([man, pin, sou, honours]: [Class; 4]) -> [Class; 4] {
    let (low, high) = (man.join(pin), sou.join(honours));
    [pin.join(high), man.join(high), low.join(honours), low.join(sou)]
}

#[inline(always)]
fn prospect(hand: &Hand, summary: Summary, suits: [&Draws; 4], players: Players) -> Prospect {
    let others = others([suits[0].class, suits[1].class, suits[2].class, suits[3].class]);
    let finish = |suit: usize| suits[suit].class.finish(others[suit], summary.size());
    let lane = |suit: usize| suits[suit].useful(finish(suit)) << (16 * suit);
    let standard = lane(0) | lane(1) | lane(2) | lane(3);

    let (forms, [kinds, _, _, orphan_pairs]) =
        (Forms::new(finish(0).shanten(), summary), summary.spread());
    let shanten = forms.least();
    let (held, fresh) = (hand.kinds(), players.kinds() - hand.kinds());
    let seven_pairs = (held - hand.at_least(2)) | fresh.when(kinds < 7);
    let thirteen_orphans = KindSet::ORPHANS - held.when(orphan_pairs > 0);
    let useful = KindSet(standard).when(forms.standard == shanten)
        | seven_pairs.when(forms.seven_pairs == shanten)
        | thirteen_orphans.when(forms.thirteen_orphans == shanten);
    Prospect { shanten, useful: useful - hand.at_least(4) }
}

impl Hand {
    /// The shanten and useful tiles of a hand of 3n + 1 tiles.
    ///
    /// ```
    /// use shiai_riichi::{Hand, Players};
    ///
    /// let prospect = "123m46p2389s11z77z".parse::<Hand>()?.prospect(Players::Four);
    /// assert_eq!((prospect.shanten, prospect.useful.to_string()), (2, "5p147s17z".into()));
    /// # Ok::<(), shiai_riichi::NotationError>(())
    /// ```
    pub fn prospect(&self, players: Players) -> Prospect {
        Efficiency::new(self, players).prospect()
    }
}

/// A hand's shanten and best discards, with its suits looked up once for both.
///
/// ```
/// use shiai_riichi::{Distance, Players};
///
/// let distance = Distance::new(&"123456m3456p789s1z".parse()?, Players::Four);
/// assert_eq!((distance.forms().least(), distance.best_discards().to_string()), (0, "36p1z".into()));
/// # Ok::<(), shiai_riichi::NotationError>(())
/// ```
#[derive(Clone, Copy)]
pub struct Distance {
    hand: Hand,
    players: Players,
    shapes: [Shape; 4],
    suits: Suits,
}

impl Distance {
    /// Looks up the suits of `hand`.
    #[inline(always)]
    pub fn new(hand: &Hand, players: Players) -> Distance {
        let shapes = shapes_of(hand, players);
        Distance { hand: *hand, players, shapes, suits: Suits::of(shapes) }
    }

    /// The shanten towards each winning form.
    #[inline(always)]
    pub fn forms(&self) -> Forms {
        self.suits.forms()
    }

    /// The suit of a held kind, and that suit's shape without it.
    #[inline(always)]
    fn shape_without(&self, kind: Kind) -> (usize, Shape) {
        let suit = kind.suit() as usize;
        let step = steps(suit, self.players)[usize::from(kind.number() - 1)];
        (suit, self.shapes[suit] - step)
    }

    /// The discards from 3n + 2 tiles that leave the least shanten.
    #[inline(always)]
    pub fn best_discards(&self) -> KindSet {
        let Suits { summary, classes } = self.suits;
        let (hand, size, others) = (&self.hand, summary.size(), others(classes));
        let forms = self.forms();
        let shanten = forms.least();
        if shanten < 0 {
            // Whatever a complete hand discards, it waits on that tile.
            return hand.kinds();
        }

        let standard = hand.kinds().into_iter().fold(KindSet::EMPTY, |spare, kind| {
            let (suit, shape) = self.shape_without(kind);
            let finish = Summary::of(shape).class().finish(others[suit], size);
            spare | KindSet::of(kind).when(finish.shanten() == forms.standard)
        });
        let seven_pairs =
            hand.at_least(3) | (hand.kinds() - hand.at_least(2)).when(summary.spread()[0] > 7);
        let orphan_pairs = hand.at_least(2) & KindSet::ORPHANS;
        let thirteen_orphans = (hand.kinds() - KindSet::ORPHANS)
            | hand.at_least(3)
            | orphan_pairs.when(!orphan_pairs.has_at_most(1));
        standard.when(forms.standard == shanten)
            | seven_pairs.when(forms.seven_pairs == shanten)
            | thirteen_orphans.when(forms.thirteen_orphans == shanten)
    }

    /// Looks up each suit's draws too.
    #[inline(always)]
    pub fn efficiency(&self) -> Efficiency {
        let draws = |suit: usize| Draws::new(self.shapes[suit], suit, self.players);
        Efficiency { distance: *self, suits: [draws(0), draws(1), draws(2), draws(3)] }
    }
}

/// Weighs the discards of a hand of 3n + 2 tiles, sharing the work between them.
///
/// ```
/// use shiai_riichi::{Efficiency, Hand, Players};
///
/// let hand: Hand = "123456m3456p789s1z".parse()?;
/// let efficiency = Efficiency::new(&hand, Players::Four);
/// assert_eq!(efficiency.best_discards().to_string(), "36p1z");
/// assert_eq!(efficiency.after("1z".parse()?).useful.to_string(), "36p");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Efficiency {
    distance: Distance,
    suits: [Draws; 4],
}

impl Efficiency {
    /// Prepares to weigh the discards of `hand`.
    #[inline]
    pub fn new(hand: &Hand, players: Players) -> Efficiency {
        Distance::new(hand, players).efficiency()
    }

    /// Where the hand stands, if it has 3n + 1 tiles.
    #[inline]
    pub fn prospect(&self) -> Prospect {
        let Distance { hand, players, suits, .. } = &self.distance;
        prospect(hand, suits.summary, self.suits.each_ref(), *players)
    }

    /// Where the hand stands after discarding a tile of this kind.
    ///
    /// # Panics
    ///
    /// If the hand holds none.
    #[inline]
    pub fn after(&self, discard: Kind) -> Prospect {
        let Distance { hand, players, shapes, suits: Suits { summary, .. } } = &self.distance;
        assert!(hand.kinds().contains(discard), "the hand holds no {discard}");
        let (suit, shape) = self.distance.shape_without(discard);
        let changed = Draws::new(shape, suit, *players);
        let mut suits = self.suits.each_ref();
        suits[suit] = &changed;
        let summary = *summary - Summary::of(shapes[suit]) + Summary::of(shape);
        prospect(&hand.without_one_each(KindSet::of(discard)), summary, suits, *players)
    }

    /// Every kind that could be discarded, with where the hand then stands.
    #[inline]
    pub fn discards(&self) -> impl Iterator<Item = (Kind, Prospect)> {
        self.distance.hand.kinds().into_iter().map(|kind| (kind, self.after(kind)))
    }

    /// The discards that leave the least shanten.
    #[inline]
    pub fn best_discards(&self) -> KindSet {
        self.distance.best_discards()
    }
}

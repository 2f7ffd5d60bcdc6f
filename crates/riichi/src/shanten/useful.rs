//! Useful tiles: the draws that lower a hand's shanten.

use super::tables::{Class, Shapes, steps};
use super::{Forms, Spread};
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

/// One suit's class, and its class after each draw.
#[derive(Clone, Copy)]
struct Draws {
    class: Class,
    after: [Class; 9],
}

impl Draws {
    #[inline]
    fn new(shape: u32, suit: usize, players: Players) -> Draws {
        Draws {
            class: Class::of(shape),
            after: steps(suit, players).map(|step| Class::of(shape + step)),
        }
    }
}

/// For each suit, the class of the other three.
#[inline]
fn others([man, pin, sou, honours]: [Class; 4]) -> [Class; 4] {
    let (low, high) = (man.join(pin), sou.join(honours));
    [pin.join(high), man.join(high), low.join(honours), low.join(sou)]
}

#[inline]
fn prospect(hand: &Hand, size: usize, suits: [&Draws; 4], players: Players) -> Prospect {
    let (sets, others) = (size / 3, others(suits.map(|suit| suit.class)));
    let lacking = others[0].lacking(suits[0].class, sets);
    let mut standard = 0;
    for (suit, others) in suits.iter().zip(others).rev() {
        let after =
            suit.after.iter().rev().map(|&after| u64::from(others.lacking(after, sets) < lacking));
        standard = standard << 16 | after.fold(0, |bits, bit| bits * 2 + bit);
    }

    let spread = Spread::of(hand);
    let forms = Forms::new(lacking as i8 - 1, size, spread);
    let shanten = forms.least();
    let (held, fresh) = (hand.kinds(), players.kinds() - hand.kinds());
    let seven_pairs = (held - hand.at_least(2)) | fresh.when(spread.kinds < 7);
    let thirteen_orphans = KindSet::ORPHANS - held.when(spread.orphan_pair);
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
        let Efficiency { shapes, suits, .. } = Efficiency::new(self, players);
        prospect(self, shapes.size, suits.each_ref(), players)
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
    hand: Hand,
    players: Players,
    shapes: Shapes,
    suits: [Draws; 4],
}

impl Efficiency {
    /// Prepares to weigh the discards of `hand`.
    #[inline]
    pub fn new(hand: &Hand, players: Players) -> Efficiency {
        let shapes = Shapes::of(hand, players);
        let suits = [0, 1, 2, 3].map(|suit| Draws::new(shapes.suits[suit], suit, players));
        Efficiency { hand: *hand, players, shapes, suits }
    }

    /// The suit of a held kind, and that suit's shape without it.
    #[inline]
    fn shape_without(&self, kind: Kind) -> (usize, u32) {
        let suit = kind.suit() as usize;
        let step = steps(suit, self.players)[usize::from(kind.number() - 1)];
        (suit, self.shapes.suits[suit].wrapping_sub(step))
    }

    /// Where the hand stands after discarding a tile of this kind.
    ///
    /// # Panics
    ///
    /// If the hand holds none.
    #[inline]
    pub fn after(&self, discard: Kind) -> Prospect {
        assert!(self.hand.kinds().contains(discard), "the hand holds no {discard}");
        let (suit, shape) = self.shape_without(discard);
        let changed = Draws::new(shape, suit, self.players);
        let mut suits = self.suits.each_ref();
        suits[suit] = &changed;
        let hand = self.hand.without_one_each(KindSet::of(discard));
        prospect(&hand, self.shapes.size - 1, suits, self.players)
    }

    /// Every kind that could be discarded, with where the hand then stands.
    #[inline]
    pub fn discards(&self) -> impl Iterator<Item = (Kind, Prospect)> {
        self.hand.kinds().into_iter().map(|kind| (kind, self.after(kind)))
    }

    /// The discards that leave the least shanten.
    #[inline]
    pub fn best_discards(&self) -> KindSet {
        let (hand, sets) = (&self.hand, self.shapes.size / 3);
        let others = others(self.suits.map(|suit| suit.class));
        let lacking = others[0].lacking(self.suits[0].class, sets);
        let spread = Spread::of(hand);
        let forms = Forms::new(lacking as i8 - 1, self.shapes.size, spread);
        let shanten = forms.least();
        if shanten < 0 {
            // Whatever a complete hand discards, it waits on that tile.
            return hand.kinds();
        }

        let standard = hand.kinds().into_iter().fold(KindSet::EMPTY, |spare, kind| {
            let (suit, shape) = self.shape_without(kind);
            spare | KindSet::of(kind).when(others[suit].lacking(Class::of(shape), sets) == lacking)
        });
        let seven_pairs =
            hand.at_least(3) | (hand.kinds() - hand.at_least(2)).when(spread.kinds > 7);
        let orphan_pairs = hand.at_least(2) & KindSet::ORPHANS;
        let thirteen_orphans = (hand.kinds() - KindSet::ORPHANS)
            | hand.at_least(3)
            | orphan_pairs.when(!orphan_pairs.has_at_most(1));
        standard.when(forms.standard == shanten)
            | seven_pairs.when(forms.seven_pairs == shanten)
            | thirteen_orphans.when(forms.thirteen_orphans == shanten)
    }
}

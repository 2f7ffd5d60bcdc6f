//! What a seat can do, and the fixed ids of those actions.

use std::fmt;
use std::ops::Sub;

use derive_more::{BitAnd, BitOr, BitOrAssign};

use crate::kind_set::KindSet;
use crate::tile::{Kind, Tile};

/// Where the called tile lies in a chi.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChiPlace {
    /// It is the lowest: 3 with 45.
    Low,
    /// It is the middle one: 4 with 35.
    Middle,
    /// It is the highest: 5 with 34.
    High,
}

impl ChiPlace {
    /// The three places, lowest first.
    pub const ALL: [ChiPlace; 3] = [ChiPlace::Low, ChiPlace::Middle, ChiPlace::High];

    /// The two kinds from the hand that go with `called`, if the run exists.
    #[inline]
    pub fn partners(self, called: Kind) -> Option<[Kind; 2]> {
        let [a, b] = [[1, 2], [-1, 1], [-2, -1]][self as usize];
        Some([called.offset(a)?, called.offset(b)?])
    }
}

/// One decision by one seat. Each action has a fixed [`id`](Self::id), the same for three and four
/// players, and different moves never share one.
///
/// | ids | action |
/// |---|---|
/// | 0–36 | [`Discard`](Self::Discard), by [`Tile::index`] |
/// | 37 | [`Tsumogiri`](Self::Tsumogiri) |
/// | 38, 39, 40, 41 | [`Riichi`](Self::Riichi), [`Tsumo`](Self::Tsumo), [`Ron`](Self::Ron), [`Pass`](Self::Pass) |
/// | 42–44, 45–47 | [`Chi`](Self::Chi) low, middle and high; then the same with a red five |
/// | 48, 49 | [`Pon`](Self::Pon); with a red five |
/// | 50, 51, 52 | [`OpenKan`](Self::OpenKan), [`Kita`](Self::Kita), [`NineTerminals`](Self::NineTerminals) |
/// | 53–86 | [`Kan`](Self::Kan), by [`Kind::index`] |
// A plain tag is told apart sooner than one that shares a byte with a chi's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Action {
    /// Discard a tile that was in the hand before the draw (tedashi).
    Discard(Tile),
    /// Discard the tile just drawn.
    Tsumogiri,
    /// Declare riichi. The discard is the seat's next action.
    Riichi,
    /// Win on the tile just drawn.
    Tsumo,
    /// Win on the tile on offer.
    Ron,
    /// Let the tile on offer go.
    Pass,
    /// Call the discard for a run.
    Chi {
        /// Where the called tile lies.
        place: ChiPlace,
        /// Whether a red five from the hand is used.
        red: bool,
    },
    /// Call the discard for a triplet.
    Pon {
        /// Whether a red five from the hand is used.
        red: bool,
    },
    /// Call the discard for a quad.
    OpenKan,
    /// Set a north tile aside (three players).
    Kita,
    /// Abort the round, showing nine different terminals and honours on the first turn.
    NineTerminals,
    /// On the seat's own turn, declare a closed kan or add to its pon. Only one of the two can be
    /// possible for a kind.
    Kan(Kind),
}

const KAN: usize = 53;

static BY_ID: [Action; Action::COUNT] = {
    use Action::*;
    use ChiPlace::*;
    #[rustfmt::skip]
    let between = [
        Tsumogiri, Riichi, Tsumo, Ron, Pass,
        Chi { place: Low, red: false }, Chi { place: Middle, red: false }, Chi { place: High, red: false },
        Chi { place: Low, red: true }, Chi { place: Middle, red: true }, Chi { place: High, red: true },
        Pon { red: false }, Pon { red: true }, OpenKan, Kita, NineTerminals,
    ];
    let (mut table, mut id) = ([Pass; Action::COUNT], 0);
    while id < Action::COUNT {
        table[id] = match id {
            ..Tile::COUNT => Discard(Tile::from_index(id).unwrap()),
            Tile::COUNT..KAN => between[id - Tile::COUNT],
            KAN.. => Kan(Kind::from_index(id - KAN).unwrap()),
        };
        id += 1;
    }
    table
};

impl Action {
    /// The number of ids.
    pub const COUNT: usize = KAN + Kind::COUNT;

    /// The action with this id.
    #[inline]
    pub fn from_id(id: usize) -> Option<Action> {
        BY_ID.get(id).copied()
    }

    /// The action's id, under [`Action::COUNT`].
    #[inline]
    pub const fn id(self) -> usize {
        match self {
            Action::Discard(tile) => tile.index(),
            Action::Tsumogiri => 37,
            Action::Riichi => 38,
            Action::Tsumo => 39,
            Action::Ron => 40,
            Action::Pass => 41,
            Action::Chi { place, red } => 42 + place as usize + 3 * red as usize,
            Action::Pon { red } => 48 + red as usize,
            Action::OpenKan => 50,
            Action::Kita => 51,
            Action::NineTerminals => 52,
            Action::Kan(kind) => KAN + kind.index(),
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let with_red = |red| if red { " with a red five" } else { "" };
        match *self {
            Action::Discard(tile) => write!(f, "discard {tile} from the hand"),
            Action::Tsumogiri => write!(f, "discard the drawn tile"),
            Action::Riichi => write!(f, "declare riichi"),
            Action::Tsumo => write!(f, "win by tsumo"),
            Action::Ron => write!(f, "win by ron"),
            Action::Pass => write!(f, "pass"),
            Action::Chi { place, red } => {
                let place = ["lowest", "middle", "highest"][place as usize];
                write!(f, "call chi as the {place} tile{}", with_red(red))
            }
            Action::Pon { red } => write!(f, "call pon{}", with_red(red)),
            Action::OpenKan => write!(f, "call an open kan"),
            Action::Kita => write!(f, "set a north tile aside"),
            Action::NineTerminals => write!(f, "abort with nine terminals"),
            Action::Kan(kind) => write!(f, "declare a kan of {kind}"),
        }
    }
}

/// A set of [`Action`]s. It iterates by rising id.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, BitAnd, BitOr, BitOrAssign)]
pub struct ActionSet(u128);

impl ActionSet {
    /// No action.
    pub const EMPTY: ActionSet = ActionSet(0);
    /// Every discard, tsumogiri included.
    pub const DISCARDS: ActionSet = ActionSet((2 << Action::Tsumogiri.id()) - 1);

    /// The set of one action.
    #[inline]
    pub const fn of(action: Action) -> ActionSet {
        ActionSet(1 << action.id())
    }

    /// The discards from the hand of these plain kinds and these red fives.
    #[inline]
    pub(crate) const fn discards(plain: KindSet, reds: KindSet) -> ActionSet {
        let reds = reds.0 >> 4 & 1 | reds.0 >> 19 & 2 | reds.0 >> 34 & 4;
        ActionSet((plain.bits() | reds << Kind::COUNT) as u128)
    }

    /// The kinds of the set's discards from the hand.
    #[inline]
    pub(crate) const fn discarded_kinds(self) -> KindSet {
        let (ids, reds) = (self.0 as u64, (self.0 >> Kind::COUNT) as u64);
        KindSet(KindSet::from_bits(ids).0 | (reds & 1) << 4 | (reds & 2) << 19 | (reds & 4) << 34)
    }

    /// The kans of these kinds.
    #[inline]
    pub(crate) const fn kans(kinds: KindSet) -> ActionSet {
        ActionSet((kinds.bits() as u128) << KAN)
    }

    /// The set itself if `condition` holds, else the empty set.
    #[inline]
    pub const fn when(self, condition: bool) -> ActionSet {
        ActionSet(self.0 & (condition as u128).wrapping_neg())
    }

    /// The set as bits, by id.
    #[inline]
    pub const fn bits(self) -> u128 {
        self.0
    }

    /// Whether `action` is in the set.
    #[inline]
    pub const fn contains(self, action: Action) -> bool {
        self.0 >> action.id() & 1 != 0
    }

    /// Whether the set has no action.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The number of actions.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The action that lies `fraction` / 2³² of the way through the set, so that a uniform
    /// `fraction` picks uniformly.
    #[inline]
    pub fn pick(self, fraction: u32) -> Option<Action> {
        let place = |len: u64| (u64::from(fraction) * len) >> 32;
        match u64::try_from(self.0) {
            Ok(0) | Err(_) => self.into_iter().nth(place(self.len() as u64) as usize),
            Ok(bits) => Some(BY_ID[nth_bit(bits, place) % 64]),
        }
    }
}

/// The place of the nth set bit, where n is chosen from their number. It takes no branch and needs
/// no special instruction: the byte is found from running totals, and the bit from a table.
#[inline]
fn nth_bit(bits: u64, choose: impl Fn(u64) -> u64) -> usize {
    const ONES: u64 = u64::MAX / 255;
    static IN_BYTE: [[u8; 8]; 256] = {
        let (mut table, mut i) = ([[0; 8]; 256], 0);
        while i < 256 * 8 {
            let (byte, bit) = (i / 8, i % 8);
            if byte >> bit & 1 == 1 {
                table[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u8;
            }
            i += 1;
        }
        table
    };
    let twos = bits - (bits >> 1 & (0x55 * ONES));
    let fours = (twos & (0x33 * ONES)) + (twos >> 2 & (0x33 * ONES));
    let totals = ((fours + (fours >> 4)) & (0x0f * ONES)).wrapping_mul(ONES);
    let n = choose(totals >> 56);
    let beyond = (totals + (0x7f - n) * ONES) & (0x80 * ONES);
    let shift = beyond.trailing_zeros() & 56;
    let before = (totals << 8) >> shift;
    shift as usize
        + usize::from(IN_BYTE[(bits >> shift) as usize & 255][n.wrapping_sub(before) as usize & 7])
}

impl Sub for ActionSet {
    type Output = ActionSet;

    #[inline]
    fn sub(self, other: ActionSet) -> ActionSet {
        ActionSet(self.0 & !other.0)
    }
}

/// The actions of an [`ActionSet`], by rising id.
#[derive(Clone, Debug)]
pub struct Actions(u128);

impl Iterator for Actions {
    type Item = Action;

    #[inline]
    fn next(&mut self) -> Option<Action> {
        let action = Action::from_id(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(action)
    }
}

impl IntoIterator for ActionSet {
    type Item = Action;
    type IntoIter = Actions;

    #[inline]
    fn into_iter(self) -> Actions {
        Actions(self.0)
    }
}

impl FromIterator<Action> for ActionSet {
    fn from_iter<I: IntoIterator<Item = Action>>(actions: I) -> ActionSet {
        actions.into_iter().fold(ActionSet::EMPTY, |set, action| set | ActionSet::of(action))
    }
}

impl fmt::Debug for ActionSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}

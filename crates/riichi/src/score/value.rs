//! From han and fu to points.

use derive_more::Display;

use crate::round::Points;
use crate::seat::Players;

/// The caps on a hand's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display)]
#[display(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Limit {
    Mangan,
    Haneman,
    Baiman,
    Sanbaiman,
    Yakuman,
}

/// A hand's value in basic points, of which every payment is a multiple, rounded up to 100.
///
/// ```
/// use shiai_riichi::{Points, Value};
///
/// let value = Value::new(3, 30, false);
/// assert_eq!(value.ron(false), Points(3900));
/// assert_eq!((value.tsumo_share(true), value.tsumo_share(false)), (Points(2000), Points(1000)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);

impl Value {
    /// A mangan.
    pub const MANGAN: Value = Value(2000);

    /// The value of a hand with no yakuman; 13 han and more count as one. `round_up` makes 4 han
    /// 30 fu and 3 han 60 fu a mangan.
    #[inline]
    pub fn new(han: u8, fu: u8, round_up: bool) -> Value {
        const CAPS: [u32; 14] =
            [0, 0, 0, 0, 0, 2000, 3000, 3000, 4000, 4000, 4000, 6000, 6000, 8000];
        let counted = u32::from(fu) << (2 + han.min(5));
        let counted = if counted >= if round_up { 1920 } else { 2000 } { 2000 } else { counted };
        Value(counted.max(CAPS[usize::from(han.min(13))]))
    }

    /// The value of `count` yakuman.
    #[inline]
    pub fn yakuman(count: u8) -> Value {
        Value(8000 * u32::from(count))
    }

    /// The cap that the value reaches, if any.
    pub fn limit(self) -> Option<Limit> {
        match self.0 {
            ..2000 => None,
            2000..3000 => Some(Limit::Mangan),
            3000..4000 => Some(Limit::Haneman),
            4000..6000 => Some(Limit::Baiman),
            6000..8000 => Some(Limit::Sanbaiman),
            8000.. => Some(Limit::Yakuman),
        }
    }

    /// What the discarder pays.
    #[inline]
    pub fn ron(self, dealer_wins: bool) -> Points {
        self.times(if dealer_wins { 6 } else { 4 })
    }

    /// What one seat pays for a self-draw. The dealer pays and receives double.
    #[inline]
    pub fn tsumo_share(self, dealer_pays_or_wins: bool) -> Points {
        self.times(if dealer_pays_or_wins { 2 } else { 1 })
    }

    /// What the winner receives, before honba and sticks. With three players a self-draw lacks
    /// the fourth seat's share.
    #[inline]
    pub fn total(self, dealer_wins: bool, tsumo: bool, players: Players) -> Points {
        let others = self.tsumo_share(dealer_wins) * (players.count() as i32 - 2);
        if tsumo { self.tsumo_share(true) + others } else { self.ron(dealer_wins) }
    }

    #[inline]
    fn times(self, factor: u32) -> Points {
        Points((self.0 * factor).next_multiple_of(100) as i32)
    }
}

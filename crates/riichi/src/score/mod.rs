//! Scoring a winning hand.

mod patterns;
mod reading;
mod value;
mod yaku;

pub use value::{Limit, Value};
pub use yaku::Yaku;

use crate::hand::Hand;
use crate::kind_set::KindSet;
use crate::meld::Meld;
use crate::round::Wind;
use crate::rules::Rules;
use crate::seat::Players;
use crate::tile::{Kind, Tile};
use patterns::Winner;
use reading::{Melded, Reading};
use yaku::Tally;

/// Whether a seat is in riichi.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Declared {
    /// It is not.
    #[default]
    Nothing,
    /// Riichi.
    Riichi,
    /// Riichi on the seat's first discard, before any call.
    DoubleRiichi,
}

impl Declared {
    /// From a flag for each. A double riichi needs no flag for riichi.
    #[inline]
    pub fn of(riichi: bool, double: bool) -> Declared {
        match (double, riichi) {
            (true, _) => Declared::DoubleRiichi,
            (_, true) => Declared::Riichi,
            _ => Declared::Nothing,
        }
    }
}

/// All that counts in a win besides the tiles. The default is the dealer's plain ron in East.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Situation<'a> {
    /// The winner drew the tile.
    pub tsumo: bool,
    /// The winner's wind; the dealer's is east.
    pub seat_wind: Wind,
    /// The round's wind.
    pub round_wind: Wind,
    /// The winner's riichi.
    pub riichi: Declared,
    /// The win comes within one uninterrupted turn of the riichi.
    pub ippatsu: bool,
    /// No tile is left to draw.
    pub last_tile: bool,
    /// The tile was drawn to replace a kan or a kita.
    pub replacement: bool,
    /// The tile was being added to another seat's pon.
    pub robbed_kan: bool,
    /// The tile is the winner's first draw, and nobody has called.
    pub first_draw: bool,
    /// The north tiles that the winner has set aside.
    pub kita: u8,
    /// The dora indicators.
    pub dora: &'a [Tile],
    /// The ura-dora indicators, which count only in riichi.
    pub ura: &'a [Tile],
}

/// Why a hand does not win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoWin {
    /// The tiles are in no winning form.
    #[error("the hand is not complete")]
    Incomplete,
    /// The hand is complete, but has nothing besides dora.
    #[error("the hand has no yaku")]
    NoYaku,
}

/// What a winning hand is worth, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Score {
    tally: Tally,
    /// Dora, red fives, ura dora and kita, in the order of their ids.
    dora: [u8; 4],
    /// Which of [`DOUBLE_YAKUMAN`] count twice.
    doubled: [bool; 4],
    /// The han, dora included; 13 for each yakuman.
    pub han: u8,
    /// The fu, rounded up. Thirteen orphans has none.
    pub fu: u8,
    /// How many yakuman the hand has. A hand that only counts up to 13 han has none.
    pub yakuman: u8,
    /// What the han and fu are worth.
    pub value: Value,
}

const DORA: [Yaku; 4] = [Yaku::Dora, Yaku::RedFive, Yaku::UraDora, Yaku::Kita];
const DOUBLE_YAKUMAN: [Yaku; 4] =
    [Yaku::JunseiChuuren, Yaku::SuuankouTanki, Yaku::Kokushi13, Yaku::Daisuushii];

impl Score {
    /// The han that this yaku or sort of dora gives the hand; 0 if it does not apply.
    #[inline]
    pub fn han_of(&self, yaku: Yaku) -> u8 {
        if let Some(sort) = DORA.iter().position(|&dora| dora == yaku) {
            return self.dora[sort];
        }
        let doubled = DOUBLE_YAKUMAN.iter().zip(self.doubled).any(|pair| pair == (&yaku, true));
        if self.tally.contains(yaku) { yaku.han(self.tally.open) << u8::from(doubled) } else { 0 }
    }

    /// Each yaku and sort of dora that applies, with its han, by rising id.
    #[inline]
    pub fn yaku(&self) -> impl Iterator<Item = (Yaku, u8)> + use<> {
        let (score, mut found) = (*self, self.tally);
        DORA.into_iter().zip(self.dora).for_each(|(sort, han)| found.add(sort, han > 0));
        found.yaku().map(move |yaku| (yaku, score.han_of(yaku)))
    }

    fn of_yakuman(tally: Tally, fu: u8, rules: &Rules) -> Score {
        let doubled = [
            rules.is_junsei_chuurenpoutou_double,
            rules.is_suuankou_tanki_double,
            rules.is_kokushi_musou_13machi_double,
            rules.is_daisuushii_double,
        ];
        let twice = DOUBLE_YAKUMAN
            .iter()
            .zip(doubled)
            .filter(|&(&yaku, doubled)| doubled && tally.contains(yaku));
        let yakuman = tally.han / 13 + twice.count() as u8;
        Score {
            tally,
            dora: [0; 4],
            doubled,
            han: 13 * yakuman,
            fu,
            yakuman,
            value: Value::yakuman(yakuman),
        }
    }
}

impl Tile {
    /// The kind that is dora when this tile is an indicator.
    ///
    /// ```
    /// use shiai_riichi::{Players, Tile};
    ///
    /// let indicator: Tile = "1m".parse()?;
    /// assert_eq!(indicator.indicates(Players::Four).to_string(), "2m");
    /// assert_eq!(indicator.indicates(Players::Three).to_string(), "9m");
    /// # Ok::<(), shiai_riichi::UnknownTile>(())
    /// ```
    #[inline]
    pub fn indicates(self, players: Players) -> Kind {
        const NEXT: [Kind; 64] = {
            let (mut next, mut kind) = ([Kind(0); 64], 0);
            while kind < 55 {
                next[kind as usize] = Kind(match kind {
                    8 | 24 | 40 => kind - 8,
                    51 => Kind::EAST.0,
                    54 => Kind::WHITE.0,
                    _ => kind + 1,
                });
                kind += 1;
            }
            next
        };
        let kind = self.kind().0;
        if players == Players::Three && kind == 0 { Kind(8) } else { NEXT[usize::from(kind)] }
    }
}

/// Scores the win of `hand` and `melds` on `tile`, which is not part of `hand`. Of several
/// readings, the one with the most points is taken, then the most han, then the most fu.
///
/// ```
/// use shiai_riichi::{Points, Rules, Situation, Wind, Yaku, score};
///
/// let situation = Situation { seat_wind: Wind::South, ..Situation::default() };
/// let win = score(&"234m234p23678s55s".parse()?, &[], "4s".parse()?, &situation, &Rules::default())?;
/// assert_eq!(win.yaku().collect::<Vec<_>>(), [(Yaku::Tanyao, 1), (Yaku::Pinfu, 1), (Yaku::Sanshoku, 2)]);
/// assert_eq!((win.han, win.fu, win.value.ron(false)), (4, 30, Points(7700)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn score(
    hand: &Hand,
    melds: &[Meld],
    tile: Tile,
    situation: &Situation,
    rules: &Rules,
) -> Result<Score, NoWin> {
    let sets = 4usize.checked_sub(melds.len()).ok_or(NoWin::Incomplete)?;
    if hand.at_least(4).contains(tile.kind()) {
        return Err(NoWin::Incomplete);
    }
    let (concealed, melded) = (hand.with(tile), Melded::of(melds));
    let all = concealed.plus(&melded.tiles);
    let winner =
        Winner { concealed, melded, all, won_on: KindSet::of(tile.kind()), situation, rules };

    let common = winner.common_yaku();
    // One more han is never worth less than the fu of another reading, so points need no comparing.
    let mut best: Option<(Tally, u8)> = None;
    let mut four_concealed = false;
    Reading::for_each(&concealed, sets, |reading| {
        let mut tally = common;
        let fu = winner.read(reading, &mut tally);
        four_concealed |= !winner.concealed_triplets(reading).has_at_most(3);
        if best.is_none_or(|(other, other_fu)| (tally.han, fu) > (other.han, other_fu)) {
            best = Some((tally, fu));
        }
    });
    // Seven pairs that are also sets are ryanpeikou, which is worth more.
    let (tally, fu) = match best {
        Some(best) => best,
        None if winner.is_seven_pairs() => {
            let mut tally = common;
            tally.add(Yaku::Chiitoitsu, true);
            (tally, 25)
        }
        None if winner.is_thirteen_orphans() => (common, 0),
        None => return Err(NoWin::Incomplete),
    };

    if winner.may_be_yakuman() {
        let yakuman = winner.yakuman(four_concealed);
        if yakuman.han > 0 {
            return Ok(Score::of_yakuman(yakuman, fu, rules));
        }
    }
    if tally.han == 0 {
        return Err(NoWin::NoYaku);
    }

    let kita = situation.kita.min(4);
    let count = |indicators: &[Tile]| {
        let kinds = indicators.iter().take(5).map(|indicator| indicator.indicates(rules.players()));
        kinds.map(|kind| all.count(kind) as u8 + kita * u8::from(kind == Kind::NORTH)).sum()
    };
    let ura = if situation.riichi == Declared::Nothing || tally.open { &[] } else { situation.ura };
    let dora = [count(situation.dora), all.reds().len() as u8, count(ura), kita];
    let han = tally.han + dora.iter().sum::<u8>();
    let value = Value::new(han, fu, rules.round_up_mangan);
    Ok(Score { tally, dora, doubled: [false; 4], han, fu, yakuman: 0, value })
}

//! Finding the yaku and fu of a complete hand.

use super::reading::{Melded, Reading};
use super::yaku::{Tally, Yaku};
use super::{Declared, Situation};
use crate::hand::Hand;
use crate::kind_set::KindSet;
use crate::round::Wind;
use crate::rules::Rules;
use crate::tile::{Kind, Suit};

/// 23468s and the green dragon.
const GREENS: KindSet = KindSet(0b0_1010_1110 << 32 | KindSet::of(Kind::GREEN).0);
/// The lowest kinds of 123 and 789.
const OUTER_RUNS: KindSet = KindSet::in_each_suit(0b0_0100_0001);
const ONES: KindSet = KindSet::in_each_suit(0b0_0000_0001);
const SEVENS: KindSet = KindSet::in_each_suit(0b0_0100_0000);

/// A complete hand, and how it was won.
pub(super) struct Winner<'a> {
    /// The concealed tiles, the winning one included.
    pub concealed: Hand,
    pub melded: Melded,
    /// Concealed and melded tiles together.
    pub all: Hand,
    /// The winning tile's kind.
    pub won_on: KindSet,
    pub situation: &'a Situation<'a>,
    pub rules: &'a Rules,
}

/// Whether some rank is in the set in all three suits.
#[inline]
fn in_three_suits(kinds: KindSet) -> bool {
    kinds.ranks(Suit::Man) & kinds.ranks(Suit::Pin) & kinds.ranks(Suit::Sou) != 0
}

impl Winner<'_> {
    #[inline]
    fn in_one_suit(&self) -> bool {
        let numbers = self.all.kinds() - KindSet::HONOURS;
        Suit::ALL[..3]
            .iter()
            .fold(false, |found, &suit| found | numbers.within(KindSet::suit(suit)))
    }

    #[inline]
    pub fn is_seven_pairs(&self) -> bool {
        let pairs = self.concealed.at_least(2) - self.concealed.at_least(3);
        pairs == self.concealed.kinds() && pairs.len() == 7 && self.melded.tiles.is_empty()
    }

    #[inline]
    pub fn is_thirteen_orphans(&self) -> bool {
        self.concealed.kinds() == KindSet::ORPHANS
            && self.concealed.len() == 14
            && self.melded.tiles.is_empty()
    }

    /// The yaku that do not depend on how the tiles are read.
    #[inline]
    pub fn common_yaku(&self) -> Tally {
        let situation = self.situation;
        let (kinds, triplets) = (self.all.kinds(), self.all.at_least(3));
        let mut tally = Tally::new(self.melded.is_open());
        tally.add(Yaku::MenzenTsumo, situation.tsumo);
        tally.add(Yaku::Riichi, situation.riichi == Declared::Riichi);
        tally.add(Yaku::DoubleRiichi, situation.riichi == Declared::DoubleRiichi);
        tally.add(Yaku::Ippatsu, situation.ippatsu & (situation.riichi != Declared::Nothing));
        if situation.robbed_kan | situation.replacement | situation.last_tile {
            tally.add(Yaku::Chankan, situation.robbed_kan & !situation.tsumo);
            tally.add(Yaku::Rinshan, situation.replacement & situation.tsumo);
            tally.add(Yaku::Haitei, situation.last_tile & situation.tsumo & !situation.replacement);
            tally.add(Yaku::Houtei, situation.last_tile & !situation.tsumo & !situation.robbed_kan);
        }

        tally.add(Yaku::Haku, triplets.contains(Kind::WHITE));
        tally.add(Yaku::Hatsu, triplets.contains(Kind::GREEN));
        tally.add(Yaku::Chun, triplets.contains(Kind::RED));
        tally.add(Yaku::SeatWind, triplets.contains(situation.seat_wind.kind()));
        tally.add(Yaku::RoundWind, triplets.contains(situation.round_wind.kind()));
        tally.add(
            Yaku::Tanyao,
            !kinds.meets(KindSet::ORPHANS) & (self.rules.open_tanyao | !tally.open),
        );
        if self.in_one_suit() {
            tally.add(Yaku::Honitsu, kinds.meets(KindSet::HONOURS));
            tally.add(Yaku::Chinitsu, !kinds.meets(KindSet::HONOURS));
        }
        if KindSet::DRAGONS.within(kinds) {
            tally.add(Yaku::Shousangen, triplets.meets(KindSet::DRAGONS));
        }
        if kinds.within(KindSet::ORPHANS) {
            tally.add(Yaku::Honroutou, true);
        }
        if !self.melded.kans.has_at_most(2) {
            tally.add(Yaku::Sankantsu, true);
        }
        tally
    }

    /// The triplets and kans that count as concealed. One that a ron completes does not, unless
    /// the winning tile can be put in a run instead.
    #[inline]
    pub fn concealed_triplets(&self, reading: &Reading) -> KindSet {
        let completed = (self.won_on - reading.runs[0].runs_from()).when(!self.situation.tsumo);
        (reading.triplets - completed) | self.melded.closed_kans
    }

    /// Adds the yaku of one reading to `tally`, and returns its fu. Of the places where the
    /// winning tile fits, the one that scores most is taken.
    #[inline]
    pub fn read(&self, reading: &Reading, tally: &mut Tally) -> u8 {
        let (situation, own_runs) = (self.situation, reading.runs[0]);
        let runs = own_runs | self.melded.runs;
        let triplets = reading.triplets | self.melded.triplets;
        let concealed = self.concealed_triplets(reading);

        let two_sided = self.won_on.meets((own_runs - SEVENS) | (own_runs - ONES).shifted(2));
        let edges = (own_runs & SEVENS) | (own_runs & ONES).shifted(2);
        let one_sided = self.won_on.meets(reading.pair | own_runs.shifted(1) | edges);
        let pair_values = [
            KindSet::DRAGONS,
            KindSet::of(situation.seat_wind.kind()),
            KindSet::of(situation.round_wind.kind()),
        ];
        let pair_fu: u8 =
            pair_values.iter().map(|&value| 2 * u8::from(reading.pair.meets(value))).sum();
        let pinfu = !tally.open & triplets.is_empty() & (pair_fu == 0) & two_sided;
        tally.add(Yaku::Pinfu, pinfu);

        let two_twins = !reading.runs[1].has_at_most(1) | !reading.runs[3].is_empty();
        tally.add(Yaku::Iipeikou, !reading.runs[1].is_empty() & !two_twins);
        tally.add(Yaku::Sanshoku, in_three_suits(runs));
        tally.add(Yaku::Ittsu, runs.meets(KindSet(runs.0 >> 3 & runs.0 >> 6) & ONES));
        if two_twins {
            tally.add(Yaku::Ryanpeikou, true);
        }
        if runs.within(OUTER_RUNS) {
            let outside = !runs.is_empty() & (triplets | reading.pair).within(KindSet::ORPHANS);
            tally.add(Yaku::Chanta, outside & self.all.kinds().meets(KindSet::HONOURS));
            tally.add(Yaku::Junchan, outside & !self.all.kinds().meets(KindSet::HONOURS));
        }
        if !triplets.has_at_most(2) {
            tally.add(Yaku::Toitoi, runs.is_empty());
            tally.add(Yaku::Sanankou, !concealed.has_at_most(2));
            tally.add(Yaku::SanshokuDoukou, in_three_suits(triplets));
        }

        let set_fu = |kind: Kind| {
            let doublings = [KindSet::ORPHANS, concealed, self.melded.kans, self.melded.kans];
            2 << doublings.iter().map(|kinds| u8::from(kinds.contains(kind))).sum::<u8>()
        };
        let sets_fu: u8 = triplets.into_iter().map(set_fu).sum();
        let closed_ron_fu = 10 * u8::from(!situation.tsumo & !tally.open);
        let hand_fu = sets_fu + pair_fu + 2 * u8::from(one_sided) + 2 * u8::from(situation.tsumo);
        // An open hand has at least 30 fu.
        let hand_fu = hand_fu.max(u8::from(tally.open)) * u8::from(!pinfu);
        (20 + closed_ron_fu + hand_fu).next_multiple_of(10)
    }

    /// Whether [`yakuman`](Self::yakuman) could find any. Nearly every hand fails this quickly.
    #[inline]
    pub fn may_be_yakuman(&self) -> bool {
        self.situation.first_draw
            | !self.all.at_least(3).has_at_most(2)
            | self.all.kinds().within(KindSet::ORPHANS)
            | self.in_one_suit()
    }

    /// The hand's yakuman, given whether it can be read as four concealed triplets.
    #[cold]
    pub fn yakuman(&self, four_concealed: bool) -> Tally {
        let situation = self.situation;
        let (kinds, pairs, triplets) =
            (self.all.kinds(), self.all.at_least(2), self.all.at_least(3));
        let mut tally = Tally::new(self.melded.is_open());

        let blessed = situation.first_draw && situation.tsumo && self.melded.tiles.is_empty();
        let dealer = situation.seat_wind == Wind::East;
        tally.add(Yaku::Tenhou, blessed && dealer);
        tally.add(Yaku::Chiihou, blessed && !dealer);
        // A dealer who is dealt 14 tiles may take any of them as the winning one.
        let any_tile = blessed && dealer && self.rules.dealer_first_discard_is_tedashi;
        let won_on = if any_tile { kinds } else { self.won_on };

        let mut by_wait = |found: bool, spare: KindSet, plain: Yaku, widest: Yaku| {
            tally.add(if won_on.meets(spare) { widest } else { plain }, found);
        };
        by_wait(self.is_thirteen_orphans(), pairs, Yaku::Kokushi, Yaku::Kokushi13);
        by_wait(four_concealed, kinds - triplets, Yaku::Suuankou, Yaku::SuuankouTanki);
        let ends = kinds & KindSet::TERMINALS;
        let gates = self.melded.tiles.is_empty()
            && self.in_one_suit()
            && !kinds.meets(KindSet::HONOURS)
            && kinds.len() == 9
            && ends.within(triplets);
        by_wait(gates, (pairs - ends) | self.all.at_least(4), Yaku::Chuuren, Yaku::JunseiChuuren);

        let winds = (triplets & KindSet::WINDS).len();
        tally.add(Yaku::Daisuushii, winds == 4);
        tally.add(Yaku::Shousuushii, winds == 3 && KindSet::WINDS.within(pairs));
        tally.add(Yaku::Daisangen, KindSet::DRAGONS.within(triplets));
        tally.add(Yaku::Tsuuiisou, kinds.within(KindSet::HONOURS));
        tally.add(Yaku::Ryuuiisou, kinds.within(GREENS));
        tally.add(Yaku::Chinroutou, kinds.within(KindSet::TERMINALS));
        tally.add(Yaku::Suukantsu, self.melded.kans.len() == 4);
        tally
    }
}

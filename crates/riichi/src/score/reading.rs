//! The ways to read a complete hand as sets and a pair.

use crate::hand::Hand;
use crate::kind_set::KindSet;
use crate::meld::{Meld, MeldKind};

/// One division of the concealed tiles.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub pair: KindSet,
    pub triplets: KindSet,
    /// `runs[n]` is the lowest kinds of the runs that are held more than `n` times.
    pub runs: [KindSet; 4],
}

impl Reading {
    #[inline]
    fn add_run(&mut self, start: KindSet) {
        let [a, b, c, d] = self.runs;
        self.runs = [a | start, b | a & start, c | b & start, d | c & start];
    }

    /// Divides what is left without `pair` into `sets` sets, with as many triplets as possible.
    #[inline]
    fn with_pair(hand: &Hand, pair: KindSet, sets: usize) -> Option<Reading> {
        let mut rest = hand.without_one_each(pair).without_one_each(pair);
        let mut reading = Reading { pair, triplets: KindSet::EMPTY, runs: [KindSet::EMPTY; 4] };
        let mut broken = false;
        for _ in 0..sets {
            let lowest = rest.kinds().lowest();
            let triplet = lowest & rest.at_least(3);
            let run = lowest - triplet;
            broken |= lowest.is_empty() | !run.within(rest.kinds().run_starts());
            rest = rest.without_one_each(run.runs_from()).without_three_each(triplet);
            reading.triplets |= triplet;
            reading.add_run(run);
        }
        (!broken & rest.is_empty()).then_some(reading)
    }

    /// Calls `visit` with each reading of `hand` as `sets` sets and a pair.
    #[inline]
    pub fn for_each(hand: &Hand, sets: usize, mut visit: impl FnMut(&Reading)) {
        for pair in possible_pairs(hand) {
            let Some(reading) = Reading::with_pair(hand, KindSet::of(pair), sets) else { continue };
            // Three triplets in a row are also three equal runs.
            let mut rows = reading.triplets.run_starts().into_iter().map(KindSet::of);
            let mut next = Some(reading);
            while let Some(current) = next {
                visit(&current);
                next = rows.next().map(|start| {
                    let mut other =
                        Reading { triplets: reading.triplets - start.runs_from(), ..reading };
                    (0..3).for_each(|_| other.add_run(start));
                    other
                });
            }
        }
    }
}

/// The kinds that could be the pair. Count a suit's tiles on the lines 147, 258 and 369: a run adds
/// one to each line and a triplet three to one, so modulo 3 only the pair's line stands out.
#[inline]
fn possible_pairs(hand: &Hand) -> KindSet {
    const LINE: u64 = KindSet::in_each_suit(0b001_001_001).0;
    let on_line = |line: u32| {
        // Each line's three counts are summed in 3-bit fields, and then into the suit's lane.
        let fields: u64 = hand.planes.iter().map(|plane| plane.0 >> line & LINE).sum();
        let field = |n: u32| fields >> (3 * n) & KindSet::in_each_suit(7).0;
        field(0) + field(1) + field(2)
    };
    let lines = [0, 1, 2].map(on_line);
    // All ones in the lanes where `a - b` is 2 modulo 3. `x * 11 >> 5` is `x / 3` below 32.
    let two_ahead = |a: u64, b: u64| {
        let difference = a + KindSet::in_each_suit(15).0 - b;
        let thirds = (difference * 11) >> 5 & KindSet::in_each_suit(15).0;
        ((difference - 3 * thirds) >> 1 & KindSet::in_each_suit(1).0) * 0b001_001_001
    };
    let numbers = two_ahead(lines[0], lines[1])
        | two_ahead(lines[1], lines[2]) << 1
        | two_ahead(lines[2], lines[0]) << 2;
    hand.at_least(2) & (KindSet(numbers) | (KindSet::HONOURS - hand.at_least(3)))
}

/// A hand's melds, summed up.
#[derive(Clone, Copy, Default)]
pub(super) struct Melded {
    /// The lowest kind of each chi.
    pub runs: KindSet,
    /// Pons and kans.
    pub triplets: KindSet,
    pub kans: KindSet,
    pub closed_kans: KindSet,
    pub tiles: Hand,
}

impl Melded {
    #[inline]
    pub fn of(melds: &[Meld]) -> Melded {
        let mut sum = Melded::default();
        for meld in melds {
            let lowest = KindSet::of(meld.lowest());
            sum.runs |= lowest.when(meld.kind() == MeldKind::Chi);
            sum.triplets |= lowest.when(meld.kind() != MeldKind::Chi);
            sum.kans |= lowest.when(meld.is_kan());
            sum.closed_kans |= lowest.when(!meld.is_open());
            sum.tiles = sum.tiles.plus(&meld.hand());
        }
        sum
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        !(self.runs | (self.triplets - self.closed_kans)).is_empty()
    }
}

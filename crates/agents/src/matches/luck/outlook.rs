//! What a hand is likely to come to.

use shiai_odds::melded;
use shiai_riichi::{
    Declared, Efficiency, Hand, KindSet, Prospect, Public, Seat, Situation, Tile, score,
};

/// The share that ura dora add to a riichi, and the most points that they add.
const URA: (f32, f32) = (0.3, 1800.0);
/// The points of an unfinished hand with no dora: closed, and open.
const PLAIN: [f32; 2] = [4200.0, 2000.0];
/// The points that each dora adds to it.
pub(super) const DORA: f32 = 2000.0;
/// What self-draws add to the points of a tenpai hand.
const TSUMO: f32 = 1.1;

/// A hand that waits for its next draw.
#[derive(Clone, Copy, Default)]
pub(super) struct Outlook {
    pub hand: Hand,
    /// Its shanten, up to 4.
    pub stage: usize,
    /// The kinds that would lower that.
    pub useful: KindSet,
    /// Whether it is tenpai, and could win on a discard.
    pub may_ron: bool,
    /// What it would be worth as a ron by a seat that is not the dealer.
    pub points: f32,
}

/// A seat of a round in progress.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub public: &'a Public,
    pub seat: Seat,
}

impl Place<'_> {
    pub fn in_riichi(self) -> bool {
        self.public.riichi().contains(self.seat)
    }

    pub fn dora(self) -> KindSet {
        let indicated = |tile: &Tile| KindSet::of(tile.indicates(self.public.players()));
        self.public.indicators().iter().map(indicated).fold(KindSet::EMPTY, |all, one| all | one)
    }

    /// What a win on this tile is worth, with what ura dora add on average; `None` without a yaku.
    pub fn worth(self, hand: &Hand, tile: Tile, tsumo: bool, riichi: bool) -> Option<f32> {
        let known = self.public.ron_now(self.seat);
        let declared = if riichi && !self.in_riichi() { Declared::Riichi } else { known.riichi };
        let situation = Situation { tsumo, riichi: declared, ..known };
        let melds = self.public.melds(self.seat);
        let value = score(hand, melds, tile, &situation, self.public.rules()).ok()?.value;
        let points = value.ron(false).0 as f32;
        Some(if riichi { points + (points * URA.0).min(URA.1) } else { points })
    }

    pub fn outlook(self, hand: Hand, wall: &Hand) -> Outlook {
        self.weigh(hand, hand.prospect(self.public.players()), wall)
    }

    /// The hand after it has drawn `tile`, and the discard that leaves the most useful tiles.
    pub fn best_with(self, hand: &Hand, tile: Tile, wall: &Hand) -> (Outlook, Tile) {
        let hand = hand.with(tile);
        let efficiency = Efficiency::new(&hand, self.public.players());
        let options =
            efficiency.best_discards().into_iter().map(|kind| (kind, efficiency.after(kind)));
        let unseen = self.public.rules().tile_set().minus(&self.public.seen().plus(&hand));
        let best = options.max_by_key(|(_, prospect)| unseen.count_in(prospect.useful));
        let (kind, prospect) = best.expect("a hand has a best discard");
        let discard = Tile::new(kind, !hand.plain(1).contains(kind));
        (self.weigh(hand.without(discard), prospect, wall), discard)
    }

    fn weigh(self, hand: Hand, Prospect { shanten, useful }: Prospect, wall: &Hand) -> Outlook {
        let is_closed = !self.public.open().contains(self.seat);
        let mut outlook =
            Outlook { hand, stage: shanten.clamp(0, 4) as usize, useful, ..Outlook::default() };
        if shanten > 0 {
            let all = hand.plus(&melded(self.public.melds(self.seat)));
            let dora = all.count_in(self.dora()) + all.reds().len();
            let dora = (dora + usize::from(self.public.kita(self.seat))) as f32;
            outlook.points = (PLAIN[usize::from(!is_closed)] + DORA * dora).min(13_000.0);
            return outlook;
        }
        let (mut total, mut tiles) = (0.0, 0.0);
        for kind in useful {
            if let Some(points) = self.worth(&hand, kind.into(), false, is_closed) {
                let copies = wall.count(kind) as f32 + 0.1;
                (total, tiles) = (total + copies * points, tiles + copies);
            }
        }
        outlook.may_ron = tiles > 0.0 && !useful.meets(self.public.safe_against(self.seat));
        outlook.points = if tiles > 0.0 { TSUMO * total / tiles } else { 1000.0 };
        outlook
    }
}

/// The kinds in a hand that are neither paired nor near another tile.
pub(super) fn loose(hand: &Hand) -> KindSet {
    hand.kinds() - hand.at_least(2) - near(hand.kinds())
}

/// The kinds that could share a run with one of these.
pub(super) fn near(kinds: KindSet) -> KindSet {
    kinds.shifted(1) | kinds.shifted(-1) | kinds.shifted(2) | kinds.shifted(-2)
}

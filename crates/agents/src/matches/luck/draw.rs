//! What each tile that a seat might draw would do.

use shiai_riichi::{KindSet, PerSeat, Seat, SeatSet, Tile};

use super::ladder::Ranks;
use super::outlook::{DORA, Outlook, Place, near};
use super::round::{Bid, Round, SPARE, expected};

/// Up to this stage, a useful draw is followed to the best discard.
const FOLLOWED: usize = 2;
/// The chance that the seat does make that discard.
const AS_FORESEEN: f32 = 0.8;
/// Past that stage, the share of its useful tiles that a hand keeps as it advances.
const NARROWING: f32 = 0.7;
/// The chance to discard a tile that is not useful: when tenpai, if it stands alone, and otherwise.
const LET_GO: [f32; 3] = [0.85, 0.85, 0.45];
/// The points that a dora adds which is not useful, but may become so.
const STRAY_DORA: f32 = 800.0;
/// How much of a winning tile is lost once another seat has drawn it.
const TAKEN: f32 = 0.8;

/// A draw that is about to happen. It must not know the tile, or luck would be biased.
struct Draw<'a> {
    round: &'a Round,
    place: Place<'a>,
    own: &'a Outlook,
    bids: PerSeat<Bid>,
    undecided: Ranks,
    /// The other seats that are tenpai.
    waiting: SeatSet,
    dora: KindSet,
    /// The kinds in the hand, or near one that is.
    linked: KindSet,
}

/// The ranks after `drawn`, less their mean over the wall.
pub(super) fn luck(round: &Round, place: Place, drawn: Tile) -> Ranks {
    let (wall, own) = (&round.wall, &round.outlooks[place.seat]);
    let others = place.public.players().seats().without(place.seat).into_iter();
    let draw = Draw {
        round,
        place,
        own,
        bids: round.bids(place.public),
        undecided: round.ladder.as_it_is(),
        waiting: others.filter(|&other| round.outlooks[other].stage == 0).collect(),
        dora: place.dora(),
        linked: own.hand.kinds() | near(own.hand.kinds()),
    };
    // Any other tile changes nothing.
    let own_use = own.useful | ((draw.dora | wall.reds()) & draw.linked);
    let waits = draw.waiting.into_iter().map(|other| round.outlooks[other].useful);
    let matters = waits.fold(own_use, |all, waits| all | waits);

    let (usual, size) = (expected(draw.undecided, &draw.bids), wall.len() as f32);
    let mut luck = Ranks::default();
    for kind in matters & wall.kinds() {
        let reds = usize::from(wall.reds().contains(kind));
        let tiles = [(Tile::plain(kind), wall.count(kind) - reds), (Tile::new(kind, true), reds)];
        for (tile, copies) in tiles.into_iter().filter(|&(_, copies)| copies > 0) {
            luck += (draw.after(tile) - usual) * (f32::from(tile == drawn) - copies as f32 / size);
        }
    }
    luck
}

impl Draw<'_> {
    fn after(&self, tile: Tile) -> Ranks {
        let Draw { round, place, own, mut bids, .. } = *self;
        let (seat, kind) = (place.seat, tile.kind());
        let is_useful = own.useful.contains(kind);
        if is_useful
            && own.stage == 0
            && let Some(points) = place.worth(&own.hand, tile, true, place.in_riichi())
        {
            return round.ladder.after_win(seat, seat, points);
        }

        let (is_dora, is_linked) =
            (tile.is_red() || self.dora.contains(kind), self.linked.contains(kind));
        let (mut discard, mut chance, mut stage) = (tile, 1.0, own.stage);
        if is_useful && (1..=FOLLOWED).contains(&own.stage) {
            let next;
            (next, discard) = place.best_with(&own.hand, tile, &round.wall);
            (bids[seat], stage, chance) = (round.bid(place, &next), next.stage, AS_FORESEEN);
        } else if is_useful && own.stage > 0 {
            let points = own.points + DORA * f32::from(is_dora);
            bids[seat] = round.bid(place, &Outlook { stage: own.stage - 1, points, ..*own });
            bids[seat].odds *= NARROWING;
            chance = 0.0;
        } else if !place.in_riichi() {
            chance = LET_GO[if own.stage == 0 { 0 } else { 1 + usize::from(is_linked) }];
            if is_dora && is_linked {
                bids[seat] = round.bid(place, &Outlook { points: own.points + STRAY_DORA, ..*own });
            }
        }
        for other in self.waiting {
            let waits = round.outlooks[other].useful;
            if waits.contains(kind) {
                bids[other].odds *= 1.0 - TAKEN / (round.wall.count_in(waits) as f32 + SPARE[0]);
            }
        }

        let ranks = expected(self.undecided, &bids);
        let ron = self.waiting.into_iter().find_map(|other| self.ron(other, discard));
        ron.map_or(ranks, |ron| ranks + (ron - ranks) * (chance * round.boldness(place, stage)))
    }

    /// The ranks if `winner` wins on this discard.
    fn ron(&self, winner: Seat, discard: Tile) -> Option<Ranks> {
        let (theirs, place) = (&self.round.outlooks[winner], Place { seat: winner, ..self.place });
        let hits = theirs.may_ron && theirs.useful.contains(discard.kind());
        let points =
            hits.then(|| place.worth(&theirs.hand, discard, false, place.in_riichi()))??;
        Some(self.round.ladder.after_win(winner, self.place.seat, points))
    }
}

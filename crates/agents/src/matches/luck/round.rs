//! A round as a race between its hands.

use shiai_odds::melded;
use shiai_riichi::{Deal, Hand, KindSet, PerSeat, Public, Seat, Tile, Tracker, Value, Win, score};

use super::ladder::{Ladder, Ranks};
use super::outlook::{Outlook, Place, loose};

/// By stage, the odds of winning for each share of the wall that is useful, with 40 tiles to go.
const PACE: [f32; 5] = [70.0, 7.0, 1.8, 0.6, 0.25];
/// The same for a tenpai hand that cannot win on a discard.
const PACE_WITHOUT_RON: f32 = 20.0;
/// The power by which the odds fall with the tiles to go: for any hand, and for each shanten.
const HASTE: (f32, f32) = (0.8, 0.6);
/// By stage, the useful tiles that are added for the ways in which a hand can still change.
pub(super) const SPARE: [f32; 5] = [1.0, 2.0, 10.0, 10.0, 10.0];
/// How many tiles in the wall a winning tile is worth that another seat has no use for.
const LOOSE: f32 = 3.0;
/// How often a win is self-drawn, and paid by a seat in riichi, for each that a bold seat pays.
const PAYERS: (f32, f32) = (1.5, 1.3);
/// The share of its odds that a hand keeps when it folds.
const FOLDED: f32 = 0.3;
/// The share of risky discards that a seat is assumed to have shown, and in how many.
const ASSUMED: (f32, f32) = (0.45, 4.0);
/// The share of risky discards of a seat that always folds, and how fast boldness rises above it.
const HABIT: (f32, f32) = (0.2, 2.2);
/// The least boldness, by stage.
const LEAST_BOLD: [f32; 5] = [0.75, 0.25, 0.0, 0.0, 0.0];

/// A round as one who sees every hand knows it.
#[derive(Default)]
pub(super) struct Round {
    /// The tiles that nobody has seen.
    pub wall: Hand,
    pub ladder: Ladder,
    pub outlooks: PerSeat<Outlook>,
    /// How many risky tiles each seat has discarded against a riichi while it was not tenpai, and
    /// how many tiles in all. These carry over from round to round.
    pushes: PerSeat<(f32, f32)>,
}

/// A seat's odds of winning the round rather than nobody, and the ranks if it does.
#[derive(Clone, Copy, Default)]
pub(super) struct Bid {
    pub odds: f32,
    ranks: Ranks,
}

/// The ranks to expect from a race with these bids, and `undecided` if nobody wins it.
pub(super) fn expected(undecided: Ranks, bids: &PerSeat<Bid>) -> Ranks {
    let ranks: Ranks = bids.0.iter().map(|bid| bid.ranks * bid.odds).sum();
    (ranks + undecided) * (1.0 / (1.0 + bids.0.iter().map(|bid| bid.odds).sum::<f32>()))
}

impl Round {
    /// Catches up with the game, just before a draw.
    pub fn refresh(&mut self, tracker: &Tracker) {
        let public = tracker.public();
        self.ladder = Ladder::of(public);
        for view in public.players().seats().into_iter().filter_map(|seat| tracker.view(seat)) {
            let (seat, hand) = (view.seat(), *view.private().hand());
            if hand != self.outlooks[seat].hand || self.outlooks[seat].stage == 0 {
                self.outlooks[seat] = Place { public, seat }.outlook(hand, &self.wall);
            }
        }
    }

    pub fn note_discard(&mut self, public: &Public, seat: Seat, tile: Tile) {
        let threats = public.riichi().without(seat);
        if self.outlooks[seat].stage > 0 && !threats.is_empty() {
            let is_safe =
                |other| (public.safe_against(other) | KindSet::HONOURS).contains(tile.kind());
            self.pushes[seat].0 += f32::from(!threats.into_iter().all(is_safe));
            self.pushes[seat].1 += 1.0;
        }
    }

    /// The chance that a seat plays on at this stage as if nobody were in riichi.
    pub fn boldness(&self, Place { public, seat }: Place, stage: usize) -> f32 {
        if public.riichi().is_empty() || public.riichi().contains(seat) {
            return 1.0;
        }
        let (risky, all) = self.pushes[seat];
        let share = (risky + ASSUMED.0 * ASSUMED.1) / (all + ASSUMED.1);
        let habit = ((share - HABIT.0) * HABIT.1).clamp(0.02, 1.0);
        LEAST_BOLD[stage] + (1.0 - LEAST_BOLD[stage]) * habit
    }

    pub fn bid(&self, place: Place, outlook: &Outlook) -> Bid {
        let (Place { public, seat }, stage) = (place, outlook.stage);
        let mut live = self.wall.count_in(outlook.useful) as f32 + SPARE[stage];
        let (mut ranks, mut weights) = (Ranks::default(), 0.0);
        for payer in public.players().seats() {
            let theirs = &self.outlooks[payer];
            let bold = self.boldness(Place { public, seat: payer }, theirs.stage);
            let weight = match (payer == seat, public.riichi().contains(payer)) {
                (true, _) => PAYERS.0,
                (_, true) => PAYERS.1,
                _ => bold,
            };
            ranks += self.ladder.after_win(seat, payer, outlook.points) * weight;
            weights += weight;
            if outlook.may_ron && payer != seat && theirs.stage > 0 {
                live += LOOSE * bold * (loose(&theirs.hand) & outlook.useful).len() as f32;
            }
        }
        let pace = if stage == 0 && !outlook.may_ron { PACE_WITHOUT_RON } else { PACE[stage] };
        let time = (public.tiles_left() as f32 / 40.0).powf(HASTE.0 + HASTE.1 * stage as f32);
        let nerve = FOLDED + (1.0 - FOLDED) * self.boldness(place, stage);
        Bid {
            odds: pace * time * nerve * live / self.wall.len() as f32,
            ranks: ranks * (1.0 / weights),
        }
    }

    pub fn bids(&self, public: &Public) -> PerSeat<Bid> {
        let bid = |seat| self.bid(Place { public, seat }, &self.outlooks[seat]);
        PerSeat::from_fn(public.players(), bid)
    }

    /// Begins a round, and returns the luck of its deal.
    pub fn deal(&mut self, public: &Public, deal: &Deal) -> Ranks {
        let (players, hands) = (public.players(), PerSeat(deal.hands.0.map(|tiles| tiles.hand())));
        let unseen = public.rules().tile_set().without(deal.indicator);
        self.wall = hands.0.iter().fold(unseen, |wall, hand| wall.minus(hand));
        self.ladder = Ladder::of(public);
        let (mut dealt, mut sum) = (Ranks::default(), Ranks::default());
        // The last rotation is the real deal.
        for turns in (0..players.count()).rev() {
            self.outlooks = PerSeat::from_fn(players, |seat| {
                Place { public, seat }.outlook(hands[players.after(seat, turns)], &self.wall)
            });
            dealt = expected(self.ladder.as_it_is(), &self.bids(public));
            sum += dealt;
        }
        dealt - sum * (1.0 / players.count() as f32)
    }

    /// Each indicator is taken alone. Nothing else here may depend on the real ones, so the ladder
    /// is still that of the last draw, even for the second winner of a double ron.
    pub fn ura_luck(&self, tracker: &Tracker, win: &Win) -> Option<Ranks> {
        win.ura.first()?;
        let (public, tile, view) = (tracker.public(), win.hand?.tile, tracker.view(win.seat)?);
        let (hand, melds) = (view.private().hand(), public.melds(win.seat));
        let plain = score(hand, melds, tile, &public.situation(win.seat), public.rules()).ok()?;
        let all = hand.with(tile).plus(&melded(melds));
        let with = |indicator: Tile| {
            let han = plain.han + all.count(indicator.indicates(public.players())) as u8;
            let value = Value::new(han, plain.fu, false).max(plain.value);
            self.ladder.after_win(win.seat, win.from, value.ron(false).0 as f32)
        };
        let mean = self.wall.iter().map(with).sum::<Ranks>() * (1.0 / self.wall.len() as f32);
        Some(win.ura.iter().map(|&indicator| with(indicator) - mean).sum())
    }
}

//! Who pays whom at the end of a round.

use crate::kind_set::KindSet;
use crate::public::Public;
use crate::round::Points;
use crate::score::{Score, Value, Yaku};
use crate::seat::{PerSeat, Seat, SeatSet};

/// Changes of score, built from payments between seats.
#[derive(Default)]
struct Ledger(PerSeat<Points>);

impl Ledger {
    fn pay(&mut self, from: Seat, to: Seat, amount: Points) {
        self.0[from] -= amount;
        self.0[to] += amount;
    }
}

impl Public {
    /// Each other seat, with its share of a self-draw by `winner`.
    fn shares(&self, winner: Seat, value: Value) -> impl Iterator<Item = (Seat, Points)> {
        let dealer = self.dealer();
        let others = self.players().seats().without(winner).into_iter();
        others.map(move |seat| (seat, value.tsumo_share(seat == dealer || winner == dealer)))
    }

    /// The seat that is liable for `seat`'s yakuman, and that yakuman: the one whose discard became
    /// the last set of the dragons or of the winds, when the others already lay on the table.
    pub fn liable_for(&self, seat: Seat) -> Option<(Seat, Yaku)> {
        [(KindSet::DRAGONS, Yaku::Daisangen), (KindSet::WINDS, Yaku::Daisuushii)]
            .into_iter()
            .find_map(|(kinds, yaku)| {
                let last = self
                    .melds(seat)
                    .iter()
                    .filter(|meld| kinds.contains(meld.lowest()))
                    .nth(kinds.len() - 1)?;
                last.is_open().then_some((last.from(), yaku))
            })
    }

    /// The changes of score for a win by `seat` on the current draw or offer. Honba and sticks go
    /// to the round's first winner.
    pub fn win_deltas(&self, seat: Seat, score: &Score) -> PerSeat<Points> {
        let (from, dealer_wins) = (self.turn(), seat == self.dealer());
        let honba =
            Points(100) * i32::from(self.position().honba) * i32::from(self.winners().is_empty());
        let (liable, fed, rest) = match self.liable_for(seat) {
            Some((liable, yaku)) => {
                let only_that = self.rules().yakuman_pao_is_liability_only;
                let fed = if only_that { score.han_of(yaku) / 13 } else { score.yakuman };
                (Some(liable), Value::yakuman(fed), Value::yakuman(score.yakuman - fed))
            }
            None => (None, Value::default(), score.value),
        };

        let mut ledger = Ledger::default();
        if seat == from {
            self.shares(seat, rest).for_each(|(payer, share)| ledger.pay(payer, seat, share));
            self.shares(seat, fed).for_each(|(payer, share)| {
                ledger.pay(liable.unwrap_or(payer), seat, share + honba)
            });
        } else {
            let (half, honba) =
                (fed.ron(dealer_wins) / 2, honba * (self.players().count() as i32 - 1));
            ledger.pay(from, seat, rest.ron(dealer_wins) + half);
            ledger.pay(liable.unwrap_or(from), seat, half + honba);
        }
        ledger.0[seat] += Points::STICK * i32::from(self.position().sticks);
        ledger.0
    }

    /// The seats that have discarded only terminals and honours, with none of them called.
    pub fn nagashi(&self) -> SeatSet {
        let seats = self.players().seats().into_iter();
        let pure = seats.filter(|&seat| self.discarded(seat).within(KindSet::ORPHANS));
        pure.filter(|&seat| !self.river(seat).any(|discard| discard.is_called())).collect()
    }

    /// A self-drawn mangan for each of `seats`, with no honba or sticks.
    pub fn mangan_deltas(&self, seats: SeatSet) -> PerSeat<Points> {
        let mut ledger = Ledger::default();
        for seat in seats {
            self.shares(seat, Value::MANGAN)
                .for_each(|(payer, share)| ledger.pay(payer, seat, share));
        }
        ledger.0
    }

    /// The noten seats pay the tenpai ones 3,000 points in all, or 2,000 with three players.
    pub fn noten_deltas(&self, tenpai: SeatSet) -> PerSeat<Points> {
        let seats = self.players().count() as i32;
        let (pool, ready) = (Points(1000) * (seats - 1), tenpai.len() as i32);
        PerSeat::from_fn(self.players(), |seat| match tenpai.contains(seat) {
            _ if ready == 0 || ready == seats => Points(0),
            true => pool / ready,
            false => -pool / (seats - ready),
        })
    }
}

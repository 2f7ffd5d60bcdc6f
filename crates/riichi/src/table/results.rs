//! The end of a round, and the step to the next.

use super::Table;
use crate::event::{DrawReason, Event, Indicators, Ryukyoku, Sink, Tiles, Win, WinningHand};
use crate::illegal::{Reason, require};
use crate::public::Public;
use crate::round::Points;
use crate::score::{Situation, score};
use crate::seat::{PerSeat, Seat, SeatSet};
use crate::standings::Outcome;
use crate::wall::Slot;

impl Table {
    #[inline(never)]
    pub(super) fn end_in_rons(&mut self, rons: SeatSet, sink: &mut impl Sink) {
        let rules = self.public.rules();
        if rons.len() == 3 && rules.sanchaho_is_draw {
            self.abort(DrawReason::TripleRon, rons, sink);
        } else {
            let winners =
                self.in_turn_order(rons).take(if rules.head_bump { 1 } else { 3 }).collect();
            self.end_in_wins(winners, sink);
        }
    }

    fn in_turn_order(&self, seats: SeatSet) -> impl Iterator<Item = Seat> + use<> {
        self.public
            .players()
            .starting_at(self.public.turn())
            .filter(move |&seat| seats.contains(seat))
    }

    #[inline(never)]
    pub(super) fn end_in_wins(&mut self, winners: SeatSet, sink: &mut impl Sink) {
        for seat in self.in_turn_order(winners) {
            self.emit(&Event::Win(self.win(seat)), sink);
        }
        let dealer_won = winners.contains(self.public.dealer());
        self.end_round(if dealer_won { Outcome::DealerWon } else { Outcome::OtherWon }, sink);
    }

    fn win(&self, seat: Seat) -> Win {
        let (public, private) = (&self.public, &self.privates[seat]);
        let tile = private.drawn().unwrap_or(public.last_move().tile());
        let turned_over =
            if public.riichi().contains(seat) { public.indicators().len() } else { 0 };
        let ura: Indicators = (0..turned_over).map(|nth| self.wall.at(Slot::Ura(nth))).collect();
        let situation = Situation { ura: &ura, ..public.situation(seat) };
        let score = score(private.hand(), public.melds(seat), tile, &situation, public.rules())
            .expect("the win was legal");
        let hand = WinningHand {
            tiles: Tiles::of(private.hand()),
            tile,
            score,
            points: score.value.total(seat == public.dealer(), situation.tsumo, public.players()),
            liable: public.liable_for(seat).map(|(liable, _)| liable),
        };
        Win {
            seat,
            from: public.turn(),
            deltas: public.win_deltas(seat, &score),
            ura,
            hand: Some(hand),
        }
    }

    /// Ends the round for a reason that came with a discard that nobody took.
    #[inline(never)]
    pub(super) fn end_in_draw(&mut self, reason: DrawReason, sink: &mut impl Sink) {
        let public = &self.public;
        if reason.is_abortive() {
            let shown =
                if reason == DrawReason::FourRiichi { public.riichi() } else { SeatSet::EMPTY };
            return self.abort(reason, shown, sink);
        }
        let tenpai = SeatSet::matching(|seat| !self.privates[seat].waits().is_empty());
        let outcome = if tenpai.contains(public.dealer()) {
            Outcome::DealerTenpai
        } else {
            Outcome::DealerNoten
        };
        match public.nagashi() {
            SeatSet::EMPTY => self.announce(reason, public.noten_deltas(tenpai), tenpai, sink),
            seats => {
                self.announce(DrawReason::NagashiMangan, public.mangan_deltas(seats), tenpai, sink)
            }
        }
        self.end_round(outcome, sink);
    }

    pub(super) fn abort(&mut self, reason: DrawReason, shown: SeatSet, sink: &mut impl Sink) {
        self.announce(reason, PerSeat::default(), shown, sink);
        self.end_round(Outcome::Aborted, sink);
    }

    /// Penalises a seat that is asked, in place of an action: it pays the others a self-drawn mangan
    /// in reverse, and the round is played again with one more honba. The table never does this by
    /// itself; it is for a caller that punishes illegal actions rather than refusing them.
    pub fn chombo(&mut self, seat: Seat, sink: &mut impl Sink) -> Result<(), Reason> {
        require(
            self.asked.contains(seat),
            if self.is_over() { Reason::GameOver } else { Reason::NotAsked },
        )?;
        (self.asked, self.rons, self.call) = Default::default();
        let deltas = PerSeat(self.public.mangan_deltas(SeatSet::of(seat)).0.map(|gain| -gain));
        self.announce(DrawReason::Chombo(seat), deltas, SeatSet::EMPTY, sink);
        self.end_round(Outcome::Aborted, sink);
        Ok(())
    }

    fn announce(
        &mut self,
        reason: DrawReason,
        deltas: PerSeat<Points>,
        shown: SeatSet,
        sink: &mut impl Sink,
    ) {
        let mut hands = PerSeat::default();
        shown.into_iter().for_each(|seat| hands[seat] = Tiles::of(&self.privates[seat].tiles()));
        self.emit(&Event::Ryukyoku(Ryukyoku { reason, deltas, hands }), sink);
    }

    fn end_round(&mut self, outcome: Outcome, sink: &mut impl Sink) {
        self.emit(&Event::EndRound, sink);
        let (position, rules) = (*self.public.position(), *self.public.rules());
        let Some(next) = position.after(outcome, &rules) else {
            return self.emit(&Event::EndGame(Some(self.standings())), sink);
        };
        self.repeat = if next.round == position.round { self.repeat.wrapping_add(1) } else { 0 };
        self.public = Public::new(rules, next);
        if self.seeded {
            self.deal_from_seed(sink);
        } else {
            self.privates = PerSeat::default();
        }
    }
}

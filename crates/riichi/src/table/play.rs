//! The course of a round: turns, and the claims between them.

use super::Table;
use crate::action::Action;
use crate::event::{DrawReason, Event, Sink};
use crate::kind_set::KindSet;
use crate::meld::MeldKind;
use crate::public::MoveKind;
use crate::seat::{Players, Seat, SeatSet};
use crate::tile::Tile;
use crate::wall::Slot;

impl Table {
    #[inline(always)]
    pub(super) fn draw(&mut self, seat: Seat, slot: Slot, sink: &mut impl Sink) {
        let tile = self.wall.at(slot);
        self.emit(&Event::Draw { seat, tile: Some(tile) }, sink);
        self.ask(seat, self.player(seat).after_draw(tile));
    }

    #[inline(always)]
    pub(super) fn discard(
        &mut self,
        seat: Seat,
        tile: Tile,
        tsumogiri: bool,
        sink: &mut impl Sink,
    ) {
        if self.public.indicators_due() > 0 {
            self.turn_over_indicators(0, sink);
        }
        // This comes first, since it need not wait for the tile.
        let [next, across, previous] = self.wants(seat);
        let wanted = (next | across | previous).contains(tile.kind());
        self.emit(&Event::Discard { seat, tile, tsumogiri }, sink);
        if wanted {
            self.offer(tile);
            if !self.asked.is_empty() {
                return;
            }
        }
        self.after_discard(seat, sink);
    }

    /// What each of the three seats after this one might take from it. An empty seat wants nothing.
    #[inline(always)]
    fn wants(&self, from: Seat) -> [KindSet; 3] {
        let of = |turns| self.player(Players::Four.after(from, turns)).wants(turns == 1);
        [of(1), of(2), of(3)]
    }

    #[inline(never)]
    pub(super) fn declare(&mut self, seat: Seat, action: Action, sink: &mut impl Sink) {
        let event = match (action, self.player(seat).meld(action)) {
            (Action::Tsumo, _) => return self.end_in_wins(SeatSet::of(seat), sink),
            (Action::NineTerminals, _) => {
                return self.abort(DrawReason::NineTerminals, SeatSet::of(seat), sink);
            }
            (Action::Riichi, _) => {
                self.emit(&Event::Riichi { seat }, sink);
                return self.ask(seat, self.player(seat).legal());
            }
            (_, Some(meld)) => Event::Meld { seat, meld },
            (_, None) => Event::Kita { seat },
        };
        self.emit(&event, sink);
        self.offer(self.public.last_move().tile());
        if self.asked.is_empty() {
            self.draw_replacement(sink);
        }
    }

    /// Asks each seat that can do something with the tile on offer.
    #[inline(always)]
    pub(super) fn offer(&mut self, tile: Tile) {
        let (from, mut interested) = (self.public.turn(), SeatSet::EMPTY);
        for (turns, kinds) in (1..).zip(self.wants(from)) {
            let seat = Players::Four.after(from, turns);
            interested = interested.with_if(seat, kinds.contains(tile.kind()));
        }
        for seat in interested {
            let claims = self.player(seat).claims();
            self.legal[seat] = claims;
            self.asked = self.asked.with_if(seat, !claims.is_empty());
        }
    }

    /// Notes an answer to the tile on offer. After the last one, ron goes before pon and kan, and
    /// those before chi.
    #[inline]
    pub(super) fn answer(&mut self, seat: Seat, action: Action, sink: &mut impl Sink) {
        match action {
            Action::Pass => {}
            Action::Ron => self.rons = self.rons.with(seat),
            Action::Chi { .. } => self.call = self.call.or(Some((seat, action))),
            _ => self.call = Some((seat, action)),
        }
        if self.asked.is_empty() {
            self.close_offer(sink);
        }
    }

    #[inline]
    pub(super) fn close_offer(&mut self, sink: &mut impl Sink) {
        let (rons, call) = (std::mem::take(&mut self.rons), self.call.take());
        if !rons.is_empty() {
            self.end_in_rons(rons, sink);
        } else if let Some((seat, meld)) =
            call.and_then(|(seat, call)| Some((seat, self.player(seat).meld(call)?)))
        {
            self.accept_riichi(sink);
            self.emit(&Event::Meld { seat, meld }, sink);
            if meld.is_kan() {
                self.draw_replacement(sink);
            } else {
                self.ask(seat, self.player(seat).after_call());
            }
        } else if self.public.last_move().is_discard() {
            self.after_discard(self.public.turn(), sink);
        } else {
            self.draw_replacement(sink);
        }
    }

    /// Nobody took the discard.
    #[inline(always)]
    fn after_discard(&mut self, seat: Seat, sink: &mut impl Sink) {
        self.accept_riichi(sink);
        match self.public.draw_after_discard() {
            None => {
                self.draw(self.public.players().next(seat), Slot::Draw(self.public.drawn().0), sink)
            }
            Some(reason) => self.end_in_draw(reason, sink),
        }
    }

    #[inline(always)]
    fn accept_riichi(&mut self, sink: &mut impl Sink) {
        if let Some(seat) = self.public.unpaid().first() {
            self.emit(&Event::RiichiAccepted { seat }, sink);
        }
    }

    /// A closed kan's indicator is turned over at once. That of an open or added kan waits for the
    /// seat's discard, or for its next kan or kita to stand.
    #[inline(never)]
    pub(super) fn draw_replacement(&mut self, sink: &mut impl Sink) {
        let waits = matches!(
            self.public.last_move().kind(),
            MoveKind::Meld(MeldKind::OpenKan | MeldKind::AddedKan)
        );
        self.turn_over_indicators(usize::from(waits), sink);
        self.draw(self.public.turn(), Slot::Replacement(self.public.drawn().1), sink);
    }

    /// Turns over the indicators that are due, all but `kept` of them.
    #[cold]
    fn turn_over_indicators(&mut self, kept: usize, sink: &mut impl Sink) {
        while self.public.indicators_due() > kept {
            let indicator = self.wall.at(Slot::Dora(self.public.indicators().len()));
            self.emit(&Event::Dora { indicator }, sink);
        }
    }
}

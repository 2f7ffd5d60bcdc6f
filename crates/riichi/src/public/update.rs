//! How each event changes what everyone knows. The referee and the tracker both come through here.

use super::{Move, MoveKind, Phase, Public};
use crate::event::{Deal, Event};
use crate::kind_set::KindSet;
use crate::meld::{Meld, MeldKind};
use crate::round::Points;
use crate::seat::{PerSeat, Players, Seat, SeatSet};
use crate::tile::{Kind, Tile};

impl Public {
    /// Applies an event that is known to be possible.
    #[inline(always)]
    pub(crate) fn apply(&mut self, event: &Event) {
        match *event {
            Event::StartGame => *self = Public::new(self.rules, self.rules.opening()),
            Event::StartRound(ref deal) => self.start_round(deal),
            Event::Draw { seat, .. } => self.draw(seat),
            Event::Discard { seat, tile, tsumogiri } => self.discard(seat, tile, tsumogiri),
            Event::Meld { seat, meld } => self.meld(seat, meld),
            Event::Kita { seat } => self.set_north_aside(seat),
            Event::Riichi { .. } => self.phase = Phase::RiichiDiscard,
            Event::RiichiAccepted { seat } => self.accept_riichi(seat),
            Event::Dora { indicator } => self.turn_over(indicator),
            Event::Win(ref win) => {
                self.winners = self.winners.with(win.seat);
                self.position.sticks = 0;
                self.settle(&win.deltas);
            }
            Event::Ryukyoku(ref draw) => self.settle(&draw.deltas),
            Event::EndRound => self.phase = Phase::Deal,
            Event::EndGame(_) => {
                self.position.scores = self.position.standings(&self.rules).scores;
                self.position.sticks = 0;
                self.phase = Phase::Over;
            }
        }
    }

    fn start_round(&mut self, deal: &Deal) {
        *self = Public::new(self.rules, deal.position);
        self.turn_over(deal.indicator);
        self.phase = Phase::Draw;
    }

    fn turn_over(&mut self, indicator: Tile) {
        self.indicators.push(indicator);
        self.seen = self.seen.with(indicator);
    }

    #[inline(always)]
    fn draw(&mut self, seat: Seat) {
        let replacement = self.last_move().earns_replacement();
        if self.phase == Phase::Claim {
            self.let_offer_by();
        }
        if replacement {
            // Only now has the kan or kita stood, so a seat that robs it keeps its ippatsu.
            self.interrupt();
            self.replacements += 1;
        }
        self.tiles_left -= 1;
        (self.turn, self.phase) = (seat, Phase::Turn);
    }

    #[inline(always)]
    fn discard(&mut self, seat: Seat, tile: Tile, tsumogiri: bool) {
        let declares = self.phase == Phase::RiichiDiscard;
        self.moves.push(Move::discard(seat, tile, tsumogiri, declares));
        self.seen = self.seen.with(tile);
        self.discarded[seat] |= KindSet::of(tile.kind());
        self.passed[seat] = self.passed[seat].when(self.riichi.contains(seat));
        self.ippatsu = self.ippatsu.without(seat);
        if declares {
            self.riichi = self.riichi.with(seat);
            self.ippatsu = self.ippatsu.with(seat);
            self.unpaid = self.unpaid.with(seat);
            if self.first_turn.contains(seat) {
                self.double_riichi = self.double_riichi.with(seat);
            }
        }
        self.first_turn = self.first_turn.without(seat);
        self.phase = Phase::Claim;
    }

    #[inline]
    fn meld(&mut self, seat: Seat, meld: Meld) {
        let (kind, lowest) = (meld.kind(), KindSet::of(meld.lowest()));
        if matches!(kind, MeldKind::Chi | MeldKind::Pon | MeldKind::OpenKan) {
            self.let_offer_by();
            self.interrupt();
            self.moves.last_mut().into_iter().for_each(Move::mark_called);
            self.open = self.open.with(seat);
        }
        match kind {
            MeldKind::AddedKan => {
                self.pons[seat] -= lowest;
                let is_pon =
                    |old: &&mut Meld| old.kind() == MeldKind::Pon && old.lowest() == meld.lowest();
                self.melds[seat].iter_mut().filter(is_pon).for_each(|pon| *pon = meld);
            }
            _ => self.melds[seat].push(meld),
        }
        self.pons[seat] |= lowest.when(kind == MeldKind::Pon);
        self.kans += u8::from(meld.is_kan());
        self.seen = meld.taken().iter().fold(self.seen, |seen, &tile| seen.with(tile));
        self.moves.push(Move::new(seat, MoveKind::Meld(kind), meld.tile()));
        self.turn = seat;
        self.phase = match kind {
            MeldKind::Chi | MeldKind::Pon => Phase::CallDiscard,
            MeldKind::OpenKan => Phase::Draw,
            MeldKind::ClosedKan | MeldKind::AddedKan => Phase::Claim,
        };
    }

    fn set_north_aside(&mut self, seat: Seat) {
        self.kita[seat] += 1;
        self.seen = self.seen.with(Kind::NORTH.into());
        self.moves.push(Move::new(seat, MoveKind::Kita, Kind::NORTH.into()));
        self.phase = Phase::Claim;
    }

    fn accept_riichi(&mut self, seat: Seat) {
        self.unpaid = self.unpaid.without(seat);
        self.position.scores[seat] -= Points::STICK;
        self.position.sticks = self.position.sticks.saturating_add(1);
    }

    /// Nobody won on the tile on offer. A closed kan's tile makes nobody furiten.
    #[inline(always)]
    fn let_offer_by(&mut self) {
        let (offer, from) = (self.last_move(), self.turn);
        let kind = KindSet::of(offer.tile().kind())
            .when(offer.kind() != MoveKind::Meld(MeldKind::ClosedKan));
        for turns in 1..4 {
            self.passed[Players::Four.after(from, turns)] |= kind;
        }
    }

    /// A call, kan or kita ends every ippatsu and the first go-around.
    #[inline]
    fn interrupt(&mut self) {
        (self.ippatsu, self.first_turn) = (SeatSet::EMPTY, SeatSet::EMPTY);
    }

    fn settle(&mut self, deltas: &PerSeat<Points>) {
        for seat in self.players().seats() {
            self.position.scores[seat] += deltas[seat];
        }
        self.phase = Phase::Result;
    }
}

//! The conditions on actions that can be judged without seeing a hand.

use super::{Phase, Public};
use crate::action::Action;
use crate::event::DrawReason;
use crate::illegal::{Reason, require};
use crate::kind_set::KindSet;
use crate::round::Points;
use crate::seat::{Players, Seat};

impl Public {
    /// Whether `seat` could take `action` now, if it held the right tiles.
    #[inline(always)]
    pub(crate) fn permits(&self, seat: Seat, action: Action) -> Result<(), Reason> {
        let in_riichi = self.riichi.contains(seat);
        match action {
            Action::Discard(tile) => {
                self.may_discard(seat)?;
                require(!in_riichi, Reason::InRiichi)?;
                require(!self.swaps().contains(tile.kind()), Reason::SwapCall)
            }
            Action::Tsumogiri => {
                self.may_discard(seat)?;
                require(self.has_drawn_tile(), Reason::NothingDrawn)
            }
            Action::Riichi => {
                self.may_declare(seat)?;
                require(!in_riichi, Reason::AlreadyRiichi)?;
                require(!self.open.contains(seat), Reason::OpenHand)?;
                require(self.tiles_left() >= self.players().count(), Reason::TooLateForRiichi)?;
                require(
                    self.position.scores[seat] >= Points::STICK || !self.rules.bust,
                    Reason::TooFewPoints,
                )
            }
            Action::Tsumo => self.may_declare(seat),
            Action::Kan(_) => self.may_declare(seat).and_then(|()| self.may_kan()),
            Action::Kita => {
                require(self.players() == Players::Three, Reason::NoKita)?;
                self.may_declare(seat)?;
                require(self.tiles_left > 0, Reason::WallEmpty)
            }
            Action::NineTerminals => {
                self.may_declare(seat)?;
                require(self.first_turn.contains(seat), Reason::NotFirstTurn)
            }
            Action::Ron | Action::Pass => self.may_answer(seat),
            Action::Chi { .. } => {
                require(self.players() == Players::Four, Reason::NoChi)?;
                self.may_call(seat)?;
                require(seat == self.players().next(self.turn), Reason::NotPreviousSeat)
            }
            Action::Pon { .. } => self.may_call(seat),
            Action::OpenKan => self.may_call(seat).and_then(|()| self.may_kan()),
        }
    }

    #[inline]
    fn may_discard(&self, seat: Seat) -> Result<(), Reason> {
        let holds_turn =
            matches!(self.phase, Phase::Turn | Phase::RiichiDiscard | Phase::CallDiscard);
        require(holds_turn && seat == self.turn, Reason::NotOnTurn)
    }

    #[inline]
    fn may_declare(&self, seat: Seat) -> Result<(), Reason> {
        self.may_discard(seat)?;
        require(self.phase == Phase::Turn, Reason::MustDiscard)
    }

    #[inline]
    fn may_answer(&self, seat: Seat) -> Result<(), Reason> {
        require(self.phase == Phase::Claim && seat != self.turn, Reason::NothingOffered)
    }

    #[inline(always)]
    fn may_call(&self, seat: Seat) -> Result<(), Reason> {
        self.may_answer(seat)?;
        require(self.last_move().is_discard(), Reason::NotADiscard)?;
        require(!self.riichi.contains(seat), Reason::InRiichi)?;
        require(self.tiles_left > 0, Reason::WallEmpty)?;
        require(!self.four_kans_abort(), Reason::FourKans)
    }

    #[inline]
    fn may_kan(&self) -> Result<(), Reason> {
        require(self.tiles_left > 0, Reason::WallEmpty)?;
        require(self.kans < 4, Reason::FourKans)
    }

    /// The kinds that the seat on turn may not discard because of the call that it just made.
    #[inline]
    pub(crate) fn swaps(&self) -> KindSet {
        match self.melds[self.turn].last() {
            Some(meld) if self.phase == Phase::CallDiscard && self.rules.kuikae_forbidden => {
                meld.swaps()
            }
            _ => KindSet::EMPTY,
        }
    }

    /// Whether the seat on turn has a tile that counts as just drawn.
    #[inline]
    pub(crate) fn has_drawn_tile(&self) -> bool {
        let dealt_fourteen = self.rules.dealer_first_discard_is_tedashi && self.moves.is_empty();
        self.phase != Phase::CallDiscard && !dealt_fourteen
    }

    #[inline(always)]
    fn four_kans_abort(&self) -> bool {
        self.kans == 4 && !self.one_seat_has_four_kans()
    }

    #[cold]
    fn one_seat_has_four_kans(&self) -> bool {
        self.melds.0.iter().any(|melds| melds.iter().filter(|meld| meld.is_kan()).count() == 4)
    }

    /// The draw that ends the round if nobody takes the discard on offer. An exhaustive one may
    /// turn out to be a nagashi mangan.
    #[inline(always)]
    pub(crate) fn draw_after_discard(&self) -> Option<DrawReason> {
        if self.moves.len() == 4 && self.players() == Players::Four && self.four_winds() {
            Some(DrawReason::FourWinds)
        } else if self.four_kans_abort() {
            Some(DrawReason::FourKans)
        } else if self.riichi == Players::Four.seats() {
            Some(DrawReason::FourRiichi)
        } else {
            (self.tiles_left == 0).then_some(DrawReason::Exhaustive)
        }
    }

    #[inline(never)]
    fn four_winds(&self) -> bool {
        let kinds: KindSet = self.moves.iter().map(|made| made.tile().kind()).collect();
        kinds.has_at_most(1)
            && kinds.within(KindSet::WINDS)
            && self.moves.iter().all(|made| made.is_discard())
    }
}

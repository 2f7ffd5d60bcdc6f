//! The game as one seat knows it.

use crate::action::{Action, ActionSet};
use crate::hand::Hand;
use crate::illegal::{IllegalAction, Reason};
use crate::kind_set::KindSet;
use crate::legal::Player;
use crate::meld::Meld;
use crate::private::Private;
use crate::public::{Phase, Public};
use crate::seat::Seat;
use crate::tile::Tile;

/// All that one seat knows, and what it may do. It is an agent's only input, and cannot reach
/// another seat's tiles or the wall.
///
/// ```
/// use shiai_riichi::{Action, Rules, Table};
///
/// let table = Table::new(Rules::default(), 7, &mut ());
/// let view = table.next_view().unwrap();
/// assert_eq!(view.private().tiles().len(), 14);
/// assert_eq!(view.public().tiles_left(), 69);
/// assert!(view.legal().contains(Action::Tsumogiri));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View<'a> {
    pub(crate) player: Player<'a>,
    pub(crate) legal: ActionSet,
}

impl<'a> View<'a> {
    /// Whose view it is.
    #[inline]
    pub fn seat(&self) -> Seat {
        self.player.seat
    }

    /// What every seat knows.
    #[inline]
    pub fn public(&self) -> &'a Public {
        self.player.public
    }

    /// The seat's own tiles.
    #[inline]
    pub fn private(&self) -> &'a Private {
        self.player.private
    }

    /// What the seat may do now; empty if it is not being asked.
    #[inline]
    pub fn legal(&self) -> ActionSet {
        self.legal
    }

    /// Whether the seat is barred from ron: it waits on a tile that it has discarded or let by.
    #[inline]
    pub fn is_furiten(&self) -> bool {
        self.player.is_furiten()
    }

    /// The tiles that the seat has not seen: those in the wall and in other hands.
    #[inline(always)]
    pub fn unseen(&self) -> Hand {
        self.public()
            .seen()
            .plus(&self.private().tiles())
            .rest_of(&self.public().rules().tile_set())
    }

    /// The move of a seat that does not decide: pass, else discard the drawn tile, else the last
    /// tile that it may. `None` if it is not being asked.
    #[inline]
    pub fn default_action(&self) -> Option<Action> {
        let idle = [Action::Pass, Action::Tsumogiri]
            .into_iter()
            .chain(self.private().drawn().map(Action::Discard));
        let mut idle = idle.filter(|&action| self.legal.contains(action));
        idle.next().or_else(|| (self.legal & ActionSet::DISCARDS).into_iter().last())
    }

    /// The kinds that the seat may discard now.
    #[inline]
    pub fn discardable(&self) -> KindSet {
        let drawn = self.private().drawn().filter(|_| self.legal.contains(Action::Tsumogiri));
        self.legal.discarded_kinds() | drawn.map_or(KindSet::EMPTY, |tile| KindSet::of(tile.kind()))
    }

    /// The legal action that discards this very tile, if there is one. It is the tsumogiri if the
    /// seat has just drawn such a tile.
    #[inline]
    pub fn discard_of(&self, tile: Tile) -> Option<Action> {
        let just_drawn =
            self.private().drawn() == Some(tile) && self.legal.contains(Action::Tsumogiri);
        Some(if just_drawn { Action::Tsumogiri } else { Action::Discard(tile) })
            .filter(|&action| self.legal.contains(action))
    }

    /// The tile that an action discards, if it is a discard.
    #[inline]
    pub fn discarded_by(&self, action: Action) -> Option<Tile> {
        match action {
            Action::Discard(tile) => Some(tile),
            Action::Tsumogiri => self.private().drawn(),
            _ => None,
        }
    }

    /// The meld that an action makes, if it is a legal chi, pon or kan.
    #[inline]
    pub fn meld_of(&self, action: Action) -> Option<Meld> {
        if self.legal.contains(action) { self.player.meld(action) } else { None }
    }

    /// Checks an action without taking it.
    ///
    /// ```
    /// use shiai_riichi::{Action, Rules, Table};
    ///
    /// let table = Table::new(Rules::default(), 7, &mut ());
    /// let error = table.next_view().unwrap().check(Action::Tsumo).unwrap_err();
    /// assert_eq!(error.to_string(), "seat 0 cannot win by tsumo: the hand is not complete");
    /// ```
    #[inline]
    pub fn check(&self, action: Action) -> Result<(), IllegalAction> {
        if self.legal.contains(action) { Ok(()) } else { Err(self.refusal(action)) }
    }

    #[cold]
    fn refusal(&self, action: Action) -> IllegalAction {
        let (seat, public) = (self.seat(), self.public());
        let reason = match public.phase() {
            Phase::Over => Reason::GameOver,
            _ if !public.players().seats().contains(seat)
                || self.player.legal().contains(action) =>
            {
                Reason::NotAsked
            }
            _ => self.player.why_not(action),
        };
        IllegalAction { seat, action, reason }
    }
}

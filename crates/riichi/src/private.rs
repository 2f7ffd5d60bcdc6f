//! What only one seat knows.

use crate::event::Event;
use crate::hand::Hand;
use crate::kind_set::KindSet;
use crate::seat::Players;
use crate::tile::{Kind, Tile};

/// One seat's concealed tiles. It changes only by that seat's own events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Private {
    hand: Hand,
    drawn: Option<Tile>,
    waits: KindSet,
}

impl Private {
    /// For a hand of 3n + 1 tiles.
    #[inline(always)]
    pub(crate) fn new(hand: Hand, players: Players) -> Private {
        Private { hand, drawn: None, waits: hand.waits(players) }
    }

    /// For the 3n + 2 tiles that are left after a chi or pon.
    #[inline]
    pub(crate) fn after_call(hand: Hand) -> Private {
        Private { hand, drawn: None, waits: KindSet::EMPTY }
    }

    #[inline]
    pub(crate) fn draw(&mut self, tile: Tile) {
        self.drawn = Some(tile);
    }

    /// The concealed tiles, without the one just drawn.
    #[inline]
    pub fn hand(&self) -> &Hand {
        &self.hand
    }

    /// The tile just drawn, until the seat discards or declares a kan or kita.
    #[inline]
    pub fn drawn(&self) -> Option<Tile> {
        self.drawn
    }

    /// The concealed tiles, with the one just drawn.
    #[inline]
    pub fn tiles(&self) -> Hand {
        self.drawn.map_or(self.hand, |drawn| self.hand.with(drawn))
    }

    /// The kinds that complete [`hand`](Self::hand); empty if it is not tenpai, and between a chi
    /// or pon and its discard.
    #[inline]
    pub fn waits(&self) -> KindSet {
        self.waits
    }

    /// Applies one of the seat's own events, which is known to be possible.
    #[inline(always)]
    pub(crate) fn apply(&mut self, event: &Event, players: Players) {
        match *event {
            Event::Draw { tile, .. } => self.drawn = tile,
            Event::Discard { tile, tsumogiri, .. } => {
                (self.hand, self.drawn) = (self.tiles().without(tile), None);
                // Few hands are near tenpai, so this asks about tsumogiri, which is hard to
                // predict, only for those.
                if !self.hand.may_be_tenpai(0) {
                    self.waits = KindSet::EMPTY;
                } else if !tsumogiri {
                    self.waits = self.hand.waits(players);
                }
            }
            Event::Kita { .. } => {
                *self = Private::new(self.tiles().without(Kind::NORTH.into()), players)
            }
            Event::Meld { meld, .. } => {
                let rest = meld.taken().iter().fold(self.tiles(), |rest, &tile| rest.without(tile));
                *self = if meld.is_kan() {
                    Private::new(rest, players)
                } else {
                    Private::after_call(rest)
                };
            }
            _ => {}
        }
    }
}

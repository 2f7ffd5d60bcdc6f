//! What a hand is weighed against: the board, the stakes, the time left and each tile's danger.

use shiai_odds::{Board, Threats};
use shiai_riichi::{Hand, Kind, Meld, Players, Situation};
use tinyvec::ArrayVec;

use super::Style;
use super::clock::Clock;
use super::stakes::Stakes;

/// What the seat could hold next, with or without a call, and all that bears on its value.
#[derive(Clone)]
pub(super) struct Outlook<'a> {
    pub board: &'a Board<'a>,
    pub stakes: &'a Stakes,
    pub clock: &'a Clock,
    pub style: &'a Style,
    pub dangers: &'a Dangers,
    /// The concealed tiles.
    pub tiles: Hand,
    pub melds: ArrayVec<[Meld; 4]>,
    pub open: bool,
    /// The situation of a plain ron.
    pub situation: Situation<'a>,
    /// The chance to draw one particular unseen tile.
    pub draw_chance: f32,
}

/// For each kind held, by index: the chance that it deals in, and what that loses on average.
pub(super) struct Dangers {
    pub chance: [f32; Kind::COUNT],
    pub loss: [f32; Kind::COUNT],
}

impl Dangers {
    pub fn new(board: &Board, threats: &Threats, stakes: &Stakes, style: &Style) -> Dangers {
        let mut dangers = Dangers { chance: [0.0; Kind::COUNT], loss: [0.0; Kind::COUNT] };
        for kind in board.own.kinds() {
            let risk = threats.risk(kind);
            (dangers.chance[kind.index()], dangers.loss[kind.index()]) =
                (risk.total(), style.caution * stakes.expected_loss(&risk));
        }
        dangers
    }
}

impl<'a> Outlook<'a> {
    pub fn new(
        board: &'a Board<'a>,
        stakes: &'a Stakes,
        clock: &'a Clock,
        style: &'a Style,
        dangers: &'a Dangers,
    ) -> Outlook<'a> {
        let (public, seat) = (board.public, board.seat);
        let situation = public.plain_ron(seat);
        let (melds, open) =
            (public.melds(seat).iter().copied().collect(), public.open().contains(seat));
        let draw_chance = 1.0 / board.unseen.len() as f32;
        Outlook {
            board,
            stakes,
            clock,
            style,
            dangers,
            tiles: board.own,
            melds,
            open,
            situation,
            draw_chance,
        }
    }

    /// The outlook once the seat has made this meld.
    pub fn with_meld(&self, meld: Meld) -> Outlook<'a> {
        let mut melds = self.melds;
        melds.retain(|old| !meld.is_kan() || old.hand().kinds() != meld.hand().kinds());
        melds.push(meld);
        let tiles = meld.taken().iter().fold(self.tiles, |rest, &tile| rest.without(tile));
        Outlook { tiles, melds, open: self.open || meld.is_open(), ..*self }
    }

    #[inline]
    pub fn players(&self) -> Players {
        self.board.public.players()
    }
}

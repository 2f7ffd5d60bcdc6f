//! What everyone at the table knows.

mod moves;
mod permits;
mod update;

pub use moves::{Move, MoveKind};

use tinyvec::ArrayVec;

use crate::event::Indicators;
use crate::hand::Hand;
use crate::kind_set::KindSet;
use crate::meld::{Meld, MeldKind};
use crate::round::{Position, Wind};
use crate::rules::{Length, Rules};
use crate::score::{Declared, Situation};
use crate::seat::{PerSeat, Players, Seat, SeatSet};
use crate::tile::Tile;
use crate::wall::Wall;

/// What a game is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// A round is to be dealt.
    Deal,
    /// The seat on turn is to draw: the dealer first, or a seat that called an open kan.
    Draw,
    /// The seat on turn has drawn, and is to discard or declare something.
    Turn,
    /// The seat on turn has declared riichi, and is to discard.
    RiichiDiscard,
    /// The seat on turn has called chi or pon, and is to discard.
    CallDiscard,
    /// The tile of the last move is on offer to the other seats.
    Claim,
    /// The round has its result.
    Result,
    /// The game is over.
    Over,
}

/// Each of the 70 draws leads to one move, and each of 16 calls to at most two.
const MAX_MOVES: usize = 70 + 2 * 16;

/// All that every seat knows. It changes only by events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Public {
    rules: Rules,
    position: Position,
    phase: Phase,
    turn: Seat,
    tiles_left: u8,
    kans: u8,
    replacements: u8,
    indicators: Indicators,
    moves: ArrayVec<[Move; MAX_MOVES]>,
    seen: Hand,
    melds: PerSeat<ArrayVec<[Meld; 4]>>,
    pons: PerSeat<KindSet>,
    discarded: PerSeat<KindSet>,
    passed: PerSeat<KindSet>,
    kita: PerSeat<u8>,
    open: SeatSet,
    first_turn: SeatSet,
    riichi: SeatSet,
    double_riichi: SeatSet,
    ippatsu: SeatSet,
    unpaid: SeatSet,
    winners: SeatSet,
}

impl Public {
    pub(crate) fn new(rules: Rules, position: Position) -> Public {
        Public {
            rules,
            position,
            phase: Phase::Deal,
            turn: position.round.dealer,
            tiles_left: Wall::draws(rules.players()) as u8,
            kans: 0,
            replacements: 0,
            indicators: Indicators::new(),
            moves: ArrayVec::new(),
            seen: Hand::EMPTY,
            melds: PerSeat::default(),
            pons: PerSeat::default(),
            discarded: PerSeat::default(),
            passed: PerSeat::default(),
            kita: PerSeat::default(),
            open: SeatSet::EMPTY,
            first_turn: rules.players().seats(),
            riichi: SeatSet::EMPTY,
            double_riichi: SeatSet::EMPTY,
            ippatsu: SeatSet::EMPTY,
            unpaid: SeatSet::EMPTY,
            winners: SeatSet::EMPTY,
        }
    }

    /// The same round, with the parts that its moves do not tell.
    pub(crate) fn settled(self, position: Position, phase: Phase, winners: SeatSet) -> Public {
        Public { position, phase, winners, ..self }
    }

    /// The rules of the game.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// How many play.
    #[inline]
    pub fn players(&self) -> Players {
        self.rules.players()
    }

    /// The round, honba, sticks and scores, as they stand now.
    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The dealer of this round.
    #[inline]
    pub fn dealer(&self) -> Seat {
        self.position.round.dealer
    }

    /// A seat's wind in this round.
    #[inline]
    pub fn seat_wind(&self, seat: Seat) -> Wind {
        self.position.round.seat_wind(seat, self.players())
    }

    /// What the game is waiting for.
    #[inline]
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The seat on turn. While a tile is on offer, the seat that offers it.
    #[inline]
    pub fn turn(&self) -> Seat {
        self.turn
    }

    /// How many more tiles can be drawn: 69 on the dealer's first turn, or 54 with three players.
    #[inline]
    pub fn tiles_left(&self) -> usize {
        usize::from(self.tiles_left)
    }

    /// The dora indicators that have been turned over.
    #[inline]
    pub fn indicators(&self) -> &[Tile] {
        &self.indicators
    }

    /// The round's discards, melds and kita, in order.
    #[inline]
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// A seat's discards in order, called ones included.
    #[inline]
    pub fn river(&self, seat: Seat) -> impl Iterator<Item = Move> {
        self.moves.iter().copied().filter(move |made| made.is_discard() && made.seat() == seat)
    }

    /// The move whose tile is on offer, if one is.
    #[inline]
    pub fn offer(&self) -> Option<Move> {
        (self.phase == Phase::Claim).then(|| self.last_move())
    }

    /// Every tile that lies face up: discards, melds, kita and indicators.
    #[inline]
    pub fn seen(&self) -> &Hand {
        &self.seen
    }

    /// A seat's melds, in the order that it made them.
    #[inline]
    pub fn melds(&self, seat: Seat) -> &[Meld] {
        &self.melds[seat]
    }

    /// How many north tiles a seat has set aside.
    #[inline]
    pub fn kita(&self, seat: Seat) -> u8 {
        self.kita[seat]
    }

    /// How many kans have been made in this round.
    #[inline]
    pub fn kans(&self) -> usize {
        usize::from(self.kans)
    }

    /// The kinds that a seat has discarded.
    #[inline]
    pub fn discarded(&self, seat: Seat) -> KindSet {
        self.discarded[seat]
    }

    /// The kinds that a seat has let by since its last discard, or since its riichi.
    #[inline]
    pub fn passed(&self, seat: Seat) -> KindSet {
        self.passed[seat]
    }

    /// The kinds on which a seat cannot win by ron, since waiting on one makes it furiten.
    #[inline]
    pub fn safe_against(&self, seat: Seat) -> KindSet {
        self.discarded[seat] | self.passed[seat]
    }

    /// The seats that have called a discard.
    #[inline]
    pub fn open(&self) -> SeatSet {
        self.open
    }

    /// The seats that have not yet discarded, as long as nobody has called or declared a kan or kita.
    #[inline]
    pub fn first_turn(&self) -> SeatSet {
        self.first_turn
    }

    /// The seats in riichi, from their riichi discard on.
    #[inline]
    pub fn riichi(&self) -> SeatSet {
        self.riichi
    }

    /// The seats whose win would have ippatsu.
    #[inline]
    pub fn ippatsu(&self) -> SeatSet {
        self.ippatsu
    }

    /// The seats that have won this round.
    #[inline]
    pub fn winners(&self) -> SeatSet {
        self.winners
    }

    /// How many rounds are scheduled after this one.
    #[inline]
    pub fn rounds_left(&self) -> usize {
        let (seats, round) = (self.players().count(), self.position.round);
        let scheduled = match self.rules().mode.length {
            Length::Single => 0,
            Length::East => seats,
            Length::Half => 2 * seats,
        };
        scheduled.saturating_sub(seats * round.wind as usize + round.dealer.index() + 1)
    }

    /// How a ron by `seat` would count with no riichi and nothing special about the moment.
    #[inline]
    pub fn plain_ron(&self, seat: Seat) -> Situation<'_> {
        Situation {
            seat_wind: self.seat_wind(seat),
            round_wind: self.position.round.wind,
            kita: self.kita[seat],
            dora: &self.indicators,
            ..Situation::default()
        }
    }

    /// How a ron by `seat` would count if its winning tile were discarded now.
    #[inline]
    pub fn ron_now(&self, seat: Seat) -> Situation<'_> {
        let Situation { riichi, ippatsu, last_tile, .. } = self.situation(seat);
        Situation { riichi, ippatsu, last_tile, ..self.plain_ron(seat) }
    }

    /// How a win by `seat` on the tile that it drew, or else on the tile on offer, would count.
    /// Ura-dora indicators are not public and are left out.
    #[inline]
    pub fn situation(&self, seat: Seat) -> Situation<'_> {
        let tsumo = seat == self.turn;
        Situation {
            tsumo,
            riichi: Declared::of(self.riichi.contains(seat), self.double_riichi.contains(seat)),
            ippatsu: self.ippatsu.contains(seat),
            last_tile: self.tiles_left == 0,
            replacement: tsumo && self.last_move().earns_replacement(),
            robbed_kan: !tsumo && self.last_move().kind() == MoveKind::Meld(MeldKind::AddedKan),
            first_draw: tsumo && self.first_turn.contains(seat),
            ..self.plain_ron(seat)
        }
    }

    /// The last move; before the first, a stand-in discard.
    #[inline]
    pub(crate) fn last_move(&self) -> Move {
        self.moves.last().copied().unwrap_or_default()
    }

    /// The kinds of a seat's pons that could still become kans.
    #[inline]
    pub(crate) fn pons(&self, seat: Seat) -> KindSet {
        self.pons[seat]
    }

    /// The seats that have made their riichi discard but not yet paid for it.
    #[inline]
    pub(crate) fn unpaid(&self) -> SeatSet {
        self.unpaid
    }

    /// How many kans still lack their dora indicator.
    #[inline]
    pub(crate) fn indicators_due(&self) -> usize {
        1 + self.kans() - self.indicators.len()
    }

    /// How many ordinary and how many replacement tiles have been drawn.
    #[inline]
    pub(crate) fn drawn(&self) -> (usize, usize) {
        let replacements = usize::from(self.replacements);
        (Wall::draws(self.players()) - self.tiles_left() - replacements, replacements)
    }

    /// Who draws next, in [`Phase::Draw`] or if the tile on offer is let by.
    #[inline]
    pub(crate) fn next_to_draw(&self) -> Seat {
        if self.offer().is_some_and(Move::is_discard) {
            self.players().next(self.turn)
        } else {
            self.turn
        }
    }
}

//! What happens in a game, one MJAI event at a time.

use std::fmt;

use derive_more::Display;
use tinyvec::ArrayVec;

use crate::action::{Action, ChiPlace};
use crate::hand::Hand;
use crate::meld::{Meld, MeldKind};
use crate::round::{Points, Position};
use crate::score::Score;
use crate::seat::{PerSeat, Seat, SeatSet};
use crate::standings::Standings;
use crate::tile::{Tile, mpsz};

/// Dora or ura-dora indicators, in the order that they were turned over.
pub type Indicators = ArrayVec<[Tile; 5]>;

/// The concealed tiles of one seat, packed small for an [`Event`]. Their order has no meaning.
#[derive(Clone, Copy, Default, Eq)]
pub struct Tiles {
    len: u8,
    tiles: [Tile; 14],
}

impl Tiles {
    /// Packs up to 14 tiles.
    #[inline]
    pub fn new(tiles: &[Tile]) -> Option<Tiles> {
        let mut packed = Tiles { len: tiles.len() as u8, ..Tiles::default() };
        packed.tiles.get_mut(..tiles.len())?.copy_from_slice(tiles);
        Some(packed)
    }

    /// Packs a seat's hand, in sorting order.
    pub(crate) fn of(hand: &Hand) -> Tiles {
        let mut packed = Tiles::default();
        for (slot, tile) in packed.tiles.iter_mut().zip(hand.iter()) {
            *slot = tile;
            packed.len += 1;
        }
        packed
    }

    /// The tiles.
    #[inline]
    pub fn as_slice(&self) -> &[Tile] {
        &self.tiles[..usize::from(self.len)]
    }

    /// The same tiles in sorting order.
    #[must_use]
    pub fn sorted(mut self) -> Tiles {
        self.tiles[..usize::from(self.len)].sort_unstable();
        self
    }

    /// The tiles as a [`Hand`].
    #[inline]
    pub fn hand(&self) -> Hand {
        self.as_slice().iter().copied().collect()
    }
}

impl PartialEq for Tiles {
    fn eq(&self, other: &Tiles) -> bool {
        self.as_slice() == other.as_slice() || self.sorted().as_slice() == other.sorted().as_slice()
    }
}

impl fmt::Display for Tiles {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&mpsz(self.sorted().as_slice().iter().copied()))
    }
}

debug_as_display!(Tiles);

/// The start of a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deal {
    /// Where the game stands.
    pub position: Position,
    /// The first dora indicator.
    pub indicator: Tile,
    /// Each seat's 13 tiles; empty where they are hidden.
    pub hands: PerSeat<Tiles>,
}

/// One seat's win. A double ron is two of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Win {
    /// The winner.
    pub seat: Seat,
    /// Who offered the tile; the winner itself for a self-draw.
    pub from: Seat,
    /// The change of each score, with honba and sticks.
    pub deltas: PerSeat<Points>,
    /// The ura-dora indicators, if the winner is in riichi.
    pub ura: Indicators,
    /// The hand and its score. A [`Table`](crate::Table) always gives them; other sources may not.
    pub hand: Option<WinningHand>,
}

/// The hand that a winner shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WinningHand {
    /// The concealed tiles, without the winning one.
    pub tiles: Tiles,
    /// The winning tile.
    pub tile: Tile,
    /// Yaku, han and fu.
    pub score: Score,
    /// What the hand is paid, before honba and sticks.
    pub points: Points,
    /// The seat that is liable for a yakuman (pao).
    pub liable: Option<Seat>,
}

/// Why a round ends with no winner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
pub enum DrawReason {
    /// The wall ran out.
    #[display("exhaustive draw")]
    Exhaustive,
    /// The wall ran out, and a seat had discarded only terminals and honours, none of them called.
    #[display("nagashi mangan")]
    NagashiMangan,
    /// A seat showed nine different terminals and honours on its first turn.
    #[display("nine terminals")]
    NineTerminals,
    /// The first four discards were the same wind.
    #[display("four winds")]
    FourWinds,
    /// All four seats are in riichi.
    #[display("four riichi")]
    FourRiichi,
    /// Two or more seats made four kans between them.
    #[display("four kans")]
    FourKans,
    /// Three seats called ron on one tile.
    #[display("triple ron")]
    TripleRon,
    /// A seat was penalised for an illegal action; see [`Table::chombo`](crate::Table::chombo).
    #[display("chombo by {_0}")]
    Chombo(Seat),
}

impl DrawReason {
    /// Whether the round was cut short, and so is played again.
    pub fn is_abortive(self) -> bool {
        !matches!(self, DrawReason::Exhaustive | DrawReason::NagashiMangan)
    }
}

/// The end of a round with no winner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ryukyoku {
    /// Why the round ends.
    pub reason: DrawReason,
    /// The change of each score. Riichi deposits were paid earlier and are not in it.
    pub deltas: PerSeat<Points>,
    /// The hands that are shown, and empty for the others. When the wall ran out, these are the
    /// tenpai hands.
    pub hands: PerSeat<Tiles>,
}

impl Ryukyoku {
    /// The seats that are tenpai when the wall runs out. An abortive draw has none.
    pub fn tenpai(&self) -> SeatSet {
        SeatSet::matching(|seat| {
            !self.reason.is_abortive() && !self.hands[seat].as_slice().is_empty()
        })
    }
}

/// Something that happens in a game. Events hold every seat's tiles until
/// [`seen_by`](Self::seen_by) hides them, and never hold the seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant's description covers its fields")]
pub enum Event {
    /// The game begins.
    StartGame,
    /// A round is dealt.
    StartRound(Deal),
    /// A seat draws a tile, which is `None` where it is hidden.
    Draw { seat: Seat, tile: Option<Tile> },
    /// A seat discards; `tsumogiri` says that it is the tile just drawn.
    Discard { seat: Seat, tile: Tile, tsumogiri: bool },
    /// A seat calls a discard or declares a kan.
    Meld { seat: Seat, meld: Meld },
    /// A seat sets a north tile aside.
    Kita { seat: Seat },
    /// A seat declares riichi; its discard follows.
    Riichi { seat: Seat },
    /// Nobody won on the riichi discard, and the seat pays its deposit.
    RiichiAccepted { seat: Seat },
    /// A kan's dora indicator is turned over.
    Dora { indicator: Tile },
    /// A seat wins.
    Win(Win),
    /// The round ends with no winner.
    Ryukyoku(Ryukyoku),
    /// The round's last result has been given.
    EndRound,
    /// The game is over. A [`Table`](crate::Table) always gives the standings.
    EndGame(Option<Standings>),
}

impl Event {
    /// The seat that the event is about, if it is about one.
    #[inline]
    pub fn actor(&self) -> Option<Seat> {
        match *self {
            Event::Draw { seat, .. }
            | Event::Discard { seat, .. }
            | Event::Meld { seat, .. }
            | Event::Kita { seat }
            | Event::Riichi { seat }
            | Event::RiichiAccepted { seat }
            | Event::Win(Win { seat, .. }) => Some(seat),
            _ => None,
        }
    }

    /// The action that the event reports, or `None` if it is the referee's doing. The seat is the
    /// event's [`actor`](Self::actor), or for nine terminals the seat on turn.
    #[inline]
    pub fn action(&self) -> Option<Action> {
        Some(match *self {
            Event::Discard { tsumogiri: true, .. } => Action::Tsumogiri,
            Event::Discard { tile, .. } => Action::Discard(tile),
            Event::Meld { meld, .. } => {
                let red = meld.taken().iter().any(|tile| tile.is_red());
                let below =
                    meld.taken().iter().filter(|own| own.kind() < meld.tile().kind()).count();
                match meld.kind() {
                    MeldKind::Chi => Action::Chi { place: ChiPlace::ALL[below], red },
                    MeldKind::Pon => Action::Pon { red },
                    MeldKind::OpenKan => Action::OpenKan,
                    MeldKind::ClosedKan | MeldKind::AddedKan => Action::Kan(meld.lowest()),
                }
            }
            Event::Kita { .. } => Action::Kita,
            Event::Riichi { .. } => Action::Riichi,
            Event::Win(win) if win.seat == win.from => Action::Tsumo,
            Event::Win(_) => Action::Ron,
            Event::Ryukyoku(Ryukyoku { reason: DrawReason::NineTerminals, .. }) => {
                Action::NineTerminals
            }
            _ => return None,
        })
    }

    /// The event as `viewer` sees it, without the other seats' deals and draws.
    ///
    /// ```
    /// use shiai_riichi::{Event, Seat};
    ///
    /// let [me, other, ..] = Seat::ALL;
    /// let draw = Event::Draw { seat: other, tile: "1m".parse().ok() };
    /// assert_eq!(draw.seen_by(me), Event::Draw { seat: other, tile: None });
    /// assert_eq!(draw.seen_by(other), draw);
    /// ```
    #[inline]
    #[must_use]
    pub fn seen_by(&self, viewer: Seat) -> Event {
        match *self {
            Event::Draw { seat, .. } if seat != viewer => Event::Draw { seat, tile: None },
            Event::StartRound(deal) => {
                let mut hands = PerSeat::default();
                hands[viewer] = deal.hands[viewer];
                Event::StartRound(Deal { hands, ..deal })
            }
            public => public,
        }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Event::StartGame => write!(f, "the game starts"),
            Event::StartRound(deal) => write!(f, "{} is dealt", deal.position),
            Event::Draw { seat, tile: Some(tile) } => write!(f, "{seat} draws {tile}"),
            Event::Draw { seat, tile: None } => write!(f, "{seat} draws"),
            Event::Discard { seat, tile, tsumogiri: true } => {
                write!(f, "{seat} discards the drawn {tile}")
            }
            Event::Discard { seat, tile, tsumogiri: false } => {
                write!(f, "{seat} discards {tile} from the hand")
            }
            Event::Meld { seat, meld } if meld.is_open() => write!(f, "{seat} melds {meld:?}"),
            Event::Meld { seat, meld } => write!(f, "{seat} melds {} {meld}", meld.kind()),
            Event::Kita { seat } => write!(f, "{seat} sets a north tile aside"),
            Event::Riichi { seat } => write!(f, "{seat} declares riichi"),
            Event::RiichiAccepted { seat } => write!(f, "{seat} pays for its riichi"),
            Event::Dora { indicator } => write!(f, "{indicator} is turned over as an indicator"),
            Event::Win(win) if win.seat == win.from => write!(f, "{} wins by tsumo", win.seat),
            Event::Win(win) => write!(f, "{} wins by ron from {}", win.seat, win.from),
            Event::Ryukyoku(draw) => write!(f, "the round ends in {}", draw.reason),
            Event::EndRound => write!(f, "the round is closed"),
            Event::EndGame(_) => write!(f, "the game ends"),
        }
    }
}

/// Receives a game's events. `()` drops them at no cost, and a `Vec` keeps them.
pub trait Sink {
    /// Takes the next event.
    fn push(&mut self, event: &Event);
}

impl Sink for () {
    #[inline]
    fn push(&mut self, _: &Event) {}
}

impl Sink for Vec<Event> {
    #[inline]
    fn push(&mut self, event: &Event) {
        Vec::push(self, *event);
    }
}

impl<A: Sink, B: Sink> Sink for (&mut A, &mut B) {
    #[inline]
    fn push(&mut self, event: &Event) {
        self.0.push(event);
        self.1.push(event);
    }
}

//! A view that owns what it shows, and can be stored or sent.

use serde::{Deserialize, Serialize};
use tinyvec::ArrayVec;

use crate::action::ActionSet;
use crate::event::{Deal, Event};
use crate::hand::Hand;
use crate::legal::Player;
use crate::meld::{Meld, MeldKind};
use crate::private::Private;
use crate::public::{Move, MoveKind, Phase, Public};
use crate::round::{Points, Position, Round, Wind};
use crate::rules::Rules;
use crate::seat::{PerSeat, Seat};
use crate::tile::Tile;
use crate::tracker::Tracker;
use crate::view::View;

/// A copy of all that a [`View`] shows, which outlives the game.
///
/// It serialises to a few hundred bytes. Reading plays the round's moves again through the rules,
/// so damaged data is an error and never an impossible view. The form has no version of its own:
/// whoever stores it adds one.
///
/// ```
/// use shiai_riichi::{Rules, Table};
///
/// let table = Table::new(Rules::default(), 7, &mut ());
/// let view = table.next_view().unwrap();
/// assert_eq!(view.snapshot().view(), view);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Snapshot {
    seat: Seat,
    public: Public,
    private: Private,
    legal: ActionSet,
}

impl View<'_> {
    /// A copy of the view that borrows nothing.
    #[inline]
    pub fn snapshot(&self) -> Snapshot {
        let (public, private) = (*self.public(), *self.private());
        Snapshot { seat: self.seat(), public, private, legal: self.legal() }
    }
}

impl Snapshot {
    /// For a seat whose tiles are not known: it holds none, and may do nothing.
    pub fn without_hand(public: &Public, seat: Seat) -> Snapshot {
        Snapshot { seat, public: *public, private: Private::default(), legal: ActionSet::EMPTY }
    }

    /// The view that was copied.
    #[inline]
    pub fn view(&self) -> View<'_> {
        let player = Player { seat: self.seat, public: &self.public, private: &self.private };
        View { player, legal: self.legal }
    }
}

/// Seats, tiles, winds and phases are stored as their indexes.
#[derive(Serialize, Deserialize)]
struct Stored {
    rules: Rules,
    round: [u8; 2],
    honba: u16,
    sticks: u16,
    scores: [Points; 4],
    phase: u8,
    tiles_left: u8,
    indicators: Indexes,
    moves: Vec<StoredMove>,
    /// The tiles of each move that is a meld.
    melds: Vec<ArrayVec<[u8; 4]>>,
    unpaid: Vec<u8>,
    winners: Vec<u8>,
    seat: u8,
    hand: Indexes,
    drawn: Option<u8>,
    asked: bool,
}

/// A byte of the seat and one of the kinds below, and then a discard's tile or a meld's source.
type StoredMove = [u8; 2];
const SEAT: u8 = 3;
/// The first four kinds are discards, with these marks.
const TSUMOGIRI: u8 = 4;
const RIICHI: u8 = 8;
const KITA: u8 = 16;
/// Melds follow in the order of [`MELDS`].
const MELD: u8 = 20;

const PHASES: [Phase; 8] = {
    use Phase::*;
    [Deal, Draw, Turn, RiichiDiscard, CallDiscard, Claim, Result, Over]
};
const MELDS: [MeldKind; 5] = {
    use MeldKind::*;
    [Chi, Pon, OpenKan, ClosedKan, AddedKan]
};

type Indexes = ArrayVec<[u8; 14]>;

fn indexes(tiles: impl IntoIterator<Item = Tile>) -> Indexes {
    tiles.into_iter().map(|tile| tile.index() as u8).collect()
}

fn tiles(indexes: &[u8]) -> Option<ArrayVec<[Tile; 14]>> {
    indexes.iter().map(|&index| Tile::from_index(index.into())).collect()
}

impl From<Snapshot> for Stored {
    fn from(Snapshot { seat, public, private, legal }: Snapshot) -> Stored {
        let mut melds = PerSeat(Seat::ALL.map(|seat| public.melds(seat).iter()));
        let mut laid = Vec::new();
        let mut store = |made: Move| match made.kind() {
            MoveKind::Discard => (
                TSUMOGIRI * u8::from(made.is_tsumogiri()) + RIICHI * u8::from(made.is_riichi()),
                made.tile().index(),
            ),
            MoveKind::Kita => (KITA, 0),
            MoveKind::Meld(kind) => {
                let extended = |meld: &&Meld| meld.kind() == kind && meld.tile() == made.tile();
                let meld = match kind {
                    MeldKind::AddedKan => public.melds(made.seat()).iter().find(extended),
                    _ => melds[made.seat()].next(),
                };
                let meld = meld.expect("each move has its meld");
                let size = if kind == MeldKind::Pon { 3 } else { meld.tiles().len() };
                laid.push(meld.tiles()[..size].iter().map(|tile| tile.index() as u8).collect());
                (MELD + 4 * kind as u8, meld.from().index())
            }
        };
        let (position, index) = (public.position(), |seat: Seat| seat.index() as u8);
        let moves = public.moves().iter().map(|&made| {
            let (kind, detail) = store(made);
            [kind | index(made.seat()), detail as u8]
        });
        Stored {
            rules: *public.rules(),
            round: [position.round.wind as u8, index(position.round.dealer)],
            honba: position.honba,
            sticks: position.sticks,
            scores: position.scores.0,
            phase: public.phase() as u8,
            tiles_left: public.tiles_left() as u8,
            indicators: indexes(public.indicators().iter().copied()),
            moves: moves.collect(),
            melds: laid,
            unpaid: public.unpaid().into_iter().map(index).collect(),
            winners: public.winners().into_iter().map(index).collect(),
            seat: index(seat),
            hand: indexes(private.hand().iter()),
            drawn: private.drawn().map(|tile| tile.index() as u8),
            asked: !legal.is_empty(),
        }
    }
}

impl TryFrom<Stored> for Snapshot {
    type Error = &'static str;

    fn try_from(stored: Stored) -> Result<Snapshot, &'static str> {
        stored.restore().ok_or("no game can be in this state")
    }
}

impl Stored {
    fn restore(&self) -> Option<Snapshot> {
        self.rules.check().ok()?;
        let (public, players) = (self.public()?, self.rules.players());
        let seat = Seat::new(self.seat.into()).filter(|&seat| players.seats().contains(seat))?;
        if self.hand.is_empty() {
            return Some(Snapshot::without_hand(&public, seat));
        }
        let (held, drawn) = (tiles(&self.hand)?, tiles(self.drawn.as_slice())?.pop());
        let mut unseen = self.rules.tile_set().minus(public.seen());
        for &tile in held.iter().chain(&drawn) {
            unseen = unseen.contains(tile).then(|| unseen.without(tile))?;
        }
        let spare = held.len().checked_sub(13 - 3 * public.melds(seat).len())?;
        let fits = match (public.phase(), seat == public.turn()) {
            (Phase::Deal | Phase::Result | Phase::Over, _) => spare + drawn.iter().len() <= 1,
            (Phase::Turn | Phase::RiichiDiscard, true) => spare == 0 && drawn.is_some(),
            (Phase::CallDiscard, true) => spare == 1 && drawn.is_none(),
            _ => spare == 0 && drawn.is_none(),
        };
        let hand = fits.then(|| held.into_iter().collect::<Hand>())?;
        let mut private =
            if spare == 0 { Private::new(hand, players) } else { Private::after_call(hand) };
        drawn.into_iter().for_each(|tile| private.draw(tile));
        let legal = Player { seat, public: &public, private: &private }.legal().when(self.asked);
        Some(Snapshot { seat, public, private, legal })
    }

    fn public(&self) -> Option<Public> {
        let round = Round {
            wind: *Wind::ALL.get(usize::from(self.round[0]))?,
            dealer: Seat::new(self.round[1].into())?,
        };
        let position = Position {
            round,
            honba: self.honba,
            sticks: self.sticks,
            scores: PerSeat(self.scores),
        };
        position.check(self.rules.players()).ok()?;
        let phase = *PHASES.get(usize::from(self.phase))?;
        let public = match tiles(&self.indicators)?.split_first() {
            Some((&first, later)) => self.replay(round, first, later, phase)?,
            None => Public::new(self.rules, position),
        };
        let ended = matches!(phase, Phase::Deal | Phase::Result | Phase::Over);
        let winners = self.winners.iter().map(|&seat| Seat::new(seat.into()));
        let winners = winners.collect::<Option<_>>()?;
        (ended || phase == public.phase()).then(|| public.settled(position, phase, winners))
    }

    /// Plays the moves with every hand hidden, adding the draws and deposits that they imply.
    fn replay(&self, round: Round, indicator: Tile, later: &[Tile], end: Phase) -> Option<Public> {
        let scores = PerSeat([Points::STICK; 4]);
        let position = Position { round, scores, ..Position::default() };
        let mut tracker = Tracker::new(self.rules);
        let deal = Deal { position, indicator, hands: PerSeat::default() };
        tracker.apply(&Event::StartRound(deal)).ok()?;
        let mut melds = self.melds.iter();
        for &[head, detail] in &self.moves {
            let (seat, kind) = (Seat::new((head & SEAT).into())?, head & !SEAT);
            let calls = (MELD..=MELD + 4 * MeldKind::OpenKan as u8).contains(&kind);
            if !calls && tracker.public().phase() != Phase::CallDiscard {
                tracker.apply_inline(&Event::Draw { seat, tile: None }).ok()?;
            }
            if kind < KITA {
                if kind & RIICHI != 0 {
                    tracker.apply(&Event::Riichi { seat }).ok()?;
                }
                let (tile, tsumogiri) = (Tile::from_index(detail.into())?, kind & TSUMOGIRI != 0);
                tracker.apply_inline(&Event::Discard { seat, tile, tsumogiri }).ok()?;
            } else if kind == KITA {
                tracker.apply(&Event::Kita { seat }).ok()?;
            } else {
                let (kind, from) =
                    (*MELDS.get(usize::from(kind - MELD) / 4)?, Seat::new(detail.into())?);
                let meld = Meld::new(kind, &tiles(melds.next()?)?, from).ok()?;
                tracker.apply(&Event::Meld { seat, meld }).ok()?;
            }
        }
        let paid = |seat: &Seat| !self.unpaid.contains(&(seat.index() as u8));
        for seat in tracker.public().unpaid().into_iter().filter(paid) {
            tracker.apply(&Event::RiichiAccepted { seat }).ok()?;
        }
        for &indicator in later {
            tracker.apply(&Event::Dora { indicator }).ok()?;
        }
        let seat = tracker.public().next_to_draw();
        if tracker.public().tiles_left() > usize::from(self.tiles_left) {
            tracker.apply(&Event::Draw { seat, tile: None }).ok()?;
        }
        if end == Phase::RiichiDiscard {
            tracker.apply(&Event::Riichi { seat }).ok()?;
        }
        Some(*tracker.public())
    }
}

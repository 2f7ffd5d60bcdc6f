//! Following a game that someone else referees.

use crate::action::{Action, ActionSet};
use crate::event::{Deal, DrawReason, Event, Ryukyoku, Win};
use crate::hand::Hand;
use crate::illegal::{IllegalAction, Reason, require};
use crate::legal::Player;
use crate::meld::{Meld, MeldKind};
use crate::private::Private;
use crate::public::{Move, Phase, Public};
use crate::round::{BadPosition, check_points};
use crate::rules::Rules;
use crate::seat::{PerSeat, Seat, SeatSet};
use crate::tile::{Kind, Tile};
use crate::view::View;

/// Follows a game from its events, as a remote bot or a reader of logs does. It checks each event,
/// and then applies it just as a [`Table`](crate::Table) would.
///
/// It knows the hands that each deal shows: one for a live stream, all for a log. Servers differ in
/// when they announce a kan's indicator and a riichi's acceptance, so those may come at any time
/// that they are due. Payments are taken as given.
///
/// ```
/// use shiai_riichi::{Rules, Seat, Table, Tracker};
///
/// let (mut events, me) = (Vec::new(), Seat::ALL[0]);
/// let table = Table::new(Rules::default(), 7, &mut events);
/// let mut tracker = Tracker::new(Rules::default());
/// for event in &events {
///     tracker.apply(&event.seen_by(me))?;
/// }
/// assert_eq!(tracker.view(me), Some(table.view(me)));
/// assert_eq!(tracker.view(Seat::ALL[1]), None);
/// # Ok::<(), shiai_riichi::BadEvent>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tracker {
    public: Public,
    privates: PerSeat<Private>,
    known: SeatSet,
    /// The tiles that are neither face up nor in a known hand.
    unseen: Hand,
    /// Whether the last event is one that seats respond to.
    prompts: bool,
}

/// An event that cannot happen where it came. The tracker is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadEvent {
    /// The event reports an action that the rules do not allow.
    #[error(transparent)]
    Illegal(#[from] IllegalAction),
    /// The event does not fit the state of the game.
    #[error("{0}")]
    Misplaced(&'static str),
    /// The fourth seat, in a three-player game.
    #[error("there is no {0} in a three-player game")]
    NoSuchSeat(Seat),
    /// A tile of which every copy is somewhere else, or that these rules do not use.
    #[error("the set of tiles has no further {0}")]
    NoSuchTile(Tile),
    /// A deal of other than 13 tiles.
    #[error("{0} is dealt {1} tiles, not 13")]
    DealSize(Seat, usize),
    /// Impossible scores or counters.
    #[error(transparent)]
    Position(#[from] BadPosition),
}

fn expect(condition: bool, otherwise: &'static str) -> Result<(), BadEvent> {
    require(condition, BadEvent::Misplaced(otherwise))
}

/// `unseen` without `tiles`, all of which must be in it.
#[inline]
fn reveal(unseen: Hand, tiles: &[Tile]) -> Result<Hand, BadEvent> {
    tiles.iter().try_fold(unseen, |rest, &tile| {
        require(rest.contains(tile), BadEvent::NoSuchTile(tile)).map(|()| rest.without(tile))
    })
}

impl Tracker {
    /// A tracker that waits for the start of a game or of any round.
    pub fn new(rules: Rules) -> Tracker {
        Tracker {
            public: Public::new(rules, rules.opening()),
            privates: PerSeat::default(),
            known: SeatSet::EMPTY,
            unseen: rules.tile_set(),
            prompts: false,
        }
    }

    /// What every seat knows.
    #[inline]
    pub fn public(&self) -> &Public {
        &self.public
    }

    /// The seats whose hands are known in this round.
    #[inline]
    pub fn known(&self) -> SeatSet {
        self.known
    }

    /// The game as `seat` knows it, if its hand is known. Its legal actions are the answers to the
    /// last event, so there are none after an indicator or a riichi's acceptance.
    #[inline]
    pub fn view(&self, seat: Seat) -> Option<View<'_>> {
        let player = self.player(seat)?;
        Some(View { player, legal: if self.prompts { player.legal() } else { ActionSet::EMPTY } })
    }

    #[inline]
    fn player(&self, seat: Seat) -> Option<Player<'_>> {
        self.known.contains(seat).then(|| Player {
            seat,
            public: &self.public,
            private: &self.privates[seat],
        })
    }

    /// Checks the next event, and applies it.
    pub fn apply(&mut self, event: &Event) -> Result<(), BadEvent> {
        self.apply_inline(event)
    }

    /// The same for a caller that knows the kind of event, so that the other kinds compile away.
    #[inline(always)]
    pub(crate) fn apply_inline(&mut self, event: &Event) -> Result<(), BadEvent> {
        self.unseen = self.check(event)?;
        let players = self.public.players();
        self.public.apply(event);
        match (event, event.actor()) {
            (Event::StartGame, _) => *self = Tracker::new(*self.public.rules()),
            (Event::StartRound(deal), _) => {
                self.known = players
                    .seats()
                    .into_iter()
                    .filter(|&seat| !deal.hands[seat].as_slice().is_empty())
                    .collect();
                self.privates = PerSeat::default();
                self.known.into_iter().for_each(|seat| {
                    self.privates[seat] = Private::new(deal.hands[seat].hand(), players)
                });
            }
            (_, Some(seat)) if self.known.contains(seat) => {
                self.privates[seat].apply(event, players)
            }
            _ => {}
        }
        self.prompts = !matches!(event, Event::Dora { .. } | Event::RiichiAccepted { .. });
        Ok(())
    }

    /// Checks an event, and returns the tiles that are still unseen after it.
    #[inline(always)]
    fn check(&self, event: &Event) -> Result<Hand, BadEvent> {
        let (public, phase) = (&self.public, self.public.phase());
        let between_rounds = matches!(phase, Phase::Deal | Phase::Result | Phase::Over);
        if let Some(seat) = event.actor() {
            require(public.players().seats().contains(seat), BadEvent::NoSuchSeat(seat))?;
        }
        match *event {
            Event::StartGame => {}
            Event::StartRound(ref deal) => {
                expect(between_rounds, "a round is still being played")?;
                return self.check_deal(deal);
            }
            Event::EndRound => expect(phase == Phase::Result, "the round has no result yet")?,
            Event::EndGame(_) => expect(between_rounds, "a round is still being played")?,
            Event::Win(ref win) => self.check_win(win)?,
            _ if between_rounds => expect(false, "no round is being played")?,
            Event::Ryukyoku(ref draw) => self.check_ryukyoku(draw)?,
            Event::Draw { seat, tile } => return self.check_draw(seat, tile),
            Event::Dora { indicator } => {
                expect(public.indicators_due() > 0, "no kan is waiting for its indicator")?;
                return reveal(self.unseen, &[indicator]);
            }
            Event::RiichiAccepted { seat } => {
                expect(public.unpaid().contains(seat), "that seat has no riichi to pay for")?
            }
            Event::Discard { seat, .. }
            | Event::Meld { seat, .. }
            | Event::Kita { seat }
            | Event::Riichi { seat } => {
                return self.check_move(seat, event);
            }
        }
        Ok(self.unseen)
    }

    fn check_deal(&self, deal: &Deal) -> Result<Hand, BadEvent> {
        let rules = self.public.rules();
        deal.position.check(rules.players())?;
        let mut unseen = reveal(rules.tile_set(), &[deal.indicator])?;
        for seat in Seat::ALL {
            let tiles = deal.hands[seat].as_slice();
            require(
                tiles.is_empty() || rules.players().seats().contains(seat),
                BadEvent::NoSuchSeat(seat),
            )?;
            require(tiles.is_empty() || tiles.len() == 13, BadEvent::DealSize(seat, tiles.len()))?;
            unseen = reveal(unseen, tiles)?;
        }
        Ok(unseen)
    }

    #[inline(always)]
    fn check_draw(&self, seat: Seat, tile: Option<Tile>) -> Result<Hand, BadEvent> {
        let public = &self.public;
        let due =
            matches!(public.phase(), Phase::Draw | Phase::Claim) && seat == public.next_to_draw();
        expect(due, "it is not that seat's turn to draw")?;
        expect(self.draw_due().is_none(), "the round has ended in a draw")?;
        match tile {
            _ if !self.known.contains(seat) => Ok(self.unseen),
            Some(tile) => reveal(self.unseen, &[tile]),
            None => Err(BadEvent::Misplaced("the draw is hidden, but that seat's deal was not")),
        }
    }

    #[inline(always)]
    fn draw_due(&self) -> Option<DrawReason> {
        self.public
            .offer()
            .filter(|offer| offer.is_discard())
            .and_then(|_| self.public.draw_after_discard())
    }

    /// Checks an action fully if the seat's hand is known, and otherwise as far as anyone can.
    #[inline(always)]
    fn check_action(&self, seat: Seat, action: Action) -> Result<(), IllegalAction> {
        match self.player(seat) {
            Some(player) => View { player, legal: player.legal() }.check(action),
            None => self.public.permits(seat, action).map_err(|reason| IllegalAction {
                seat,
                action,
                reason,
            }),
        }
    }

    /// Checks a discard, meld, kita or riichi.
    #[inline(always)]
    fn check_move(&self, seat: Seat, event: &Event) -> Result<Hand, BadEvent> {
        let Some(action) = event.action() else { return Ok(self.unseen) };
        self.check_action(seat, action)?;
        let (player, north) = (self.player(seat), Tile::plain(Kind::NORTH));
        let shown: &[Tile] = match event {
            Event::Discard { tile, tsumogiri, .. } => {
                let drawn = player.is_none_or(|player| player.private.drawn() == Some(*tile));
                expect(
                    drawn || !tsumogiri,
                    "the discard is marked as tsumogiri, but is not the tile just drawn",
                )?;
                std::slice::from_ref(tile)
            }
            Event::Meld { meld, .. } => {
                self.check_meld(seat, meld)?;
                let held = player.is_none_or(|player| player.meld(action) == Some(*meld));
                require(held, IllegalAction { seat, action, reason: Reason::NotHeld })?;
                meld.taken()
            }
            Event::Kita { .. } => std::slice::from_ref(&north),
            _ => &[],
        };
        if player.is_some() { Ok(self.unseen) } else { reveal(self.unseen, shown) }
    }

    fn check_meld(&self, seat: Seat, meld: &Meld) -> Result<(), BadEvent> {
        let (melds, offer) = (self.public.melds(seat), self.public.offer());
        if meld.kind() == MeldKind::AddedKan {
            let extends =
                |pon: &Meld| pon.kind() == MeldKind::Pon && pon.extended(meld.tile()) == *meld;
            return expect(melds.iter().any(extends), "that seat has no such pon to add to");
        }
        expect(melds.len() < 4, "that seat already has four melds")?;
        let source = (offer.map(Move::tile), offer.map_or(seat, Move::seat));
        expect(
            (meld.called(), meld.from()) == source,
            "the called tile or its seat is not that of the last discard",
        )
    }

    fn check_win(&self, win: &Win) -> Result<(), BadEvent> {
        let (public, seat) = (&self.public, win.seat);
        check_points(&win.deltas)?;
        if public.phase() == Phase::Result {
            let earlier = public.winners();
            let another_ron =
                !earlier.is_empty() && !earlier.contains(public.turn()) && !earlier.contains(seat);
            expect(another_ron && seat != public.turn(), "the round already has its result")?;
            let verdict = self.player(seat).map_or(Ok(()), |player| player.ron());
            verdict.map_err(|reason| IllegalAction { seat, action: Action::Ron, reason })?;
        } else {
            self.check_action(seat, if win.from == seat { Action::Tsumo } else { Action::Ron })?;
        }
        expect(win.from == public.turn(), "the winning tile came from another seat")
    }

    fn check_ryukyoku(&self, draw: &Ryukyoku) -> Result<(), BadEvent> {
        check_points(&draw.deltas)?;
        match draw.reason {
            DrawReason::Chombo(_) => Ok(()),
            DrawReason::NineTerminals => {
                Ok(self.check_action(self.public.turn(), Action::NineTerminals)?)
            }
            DrawReason::TripleRon => {
                let mut others = Seat::ALL.into_iter().filter(|&seat| seat != self.public.turn());
                Ok(others.try_for_each(|seat| self.check_action(seat, Action::Ron))?)
            }
            DrawReason::NagashiMangan => {
                expect(self.draw_due() == Some(DrawReason::Exhaustive), "the wall has not run out")
            }
            reason => {
                expect(self.draw_due() == Some(reason), "the round cannot end in that way here")
            }
        }
    }
}

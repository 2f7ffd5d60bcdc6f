//! The referee.

mod play;
mod results;
mod sample;

pub use sample::NoSample;

use std::hint::select_unpredictable;

use crate::action::{Action, ActionSet};
use crate::event::{Deal, Event, Sink, Tiles};
use crate::illegal::IllegalAction;
use crate::legal::Player;
use crate::private::Private;
use crate::public::{Phase, Public};
use crate::round::{BadPosition, Position};
use crate::rules::Rules;
use crate::seat::{PerSeat, Seat, SeatSet};
use crate::standings::Standings;
use crate::view::View;
use crate::wall::{Slot, Wall};

/// A whole game: it knows every tile, asks seats for their actions, and plays on to the next
/// decision. It is under 1 KB and `Copy`, so a search copies it, and a step allocates nothing.
///
/// ```
/// use shiai_riichi::{Rules, Table};
///
/// let mut log = Vec::new();
/// let mut table = Table::new(Rules::default(), 42, &mut log);
/// while let Some(view) = table.next_view() {
///     let action = view.default_action().unwrap();
///     table.step(view.seat(), action, &mut log)?;
/// }
/// assert!(table.is_over());
/// assert_eq!(table.standings().scores.0.iter().map(|score| score.0).sum::<i32>(), 100_000);
/// # Ok::<(), shiai_riichi::IllegalAction>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table {
    public: Public,
    privates: PerSeat<Private>,
    wall: Wall,
    /// Meaningful only for the seats in `asked`.
    legal: PerSeat<ActionSet>,
    asked: SeatSet,
    /// The answers so far to the tile on offer: every ron, and the call that ranks highest.
    rons: SeatSet,
    call: Option<(Seat, Action)>,
    seed: u64,
    /// Whether walls come from `seed`, rather than from the caller.
    seeded: bool,
    /// How often the current round has been dealt before.
    repeat: u32,
}

/// A wall that a [`Table`] cannot take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadDeal {
    /// A round is being played, or the game is over.
    #[error("no round is waiting to be dealt")]
    NotDue,
    /// The wall was made for other rules.
    #[error("the wall holds another set of tiles than these rules use")]
    OtherTiles,
}

impl Table {
    /// Starts a game whose walls all come from `seed`, and plays up to the dealer's first decision.
    #[inline]
    pub fn new(rules: Rules, seed: u64, sink: &mut impl Sink) -> Table {
        let mut table = Table::waiting(Public::new(rules, rules.opening()), Some(seed));
        sink.push(&Event::StartGame);
        table.deal_from_seed(sink);
        table
    }

    /// Starts a game at any position, and waits for [`deal`](Self::deal) to begin its first round.
    /// Later walls come from `seed`; without one, the table waits for each of them too.
    ///
    /// ```
    /// use shiai_riichi::{Rules, Slot, Table, Wall};
    ///
    /// let rules = Rules::default();
    /// let mut table = Table::at(rules, rules.opening(), None, &mut ())?;
    /// table.deal(&Wall::stacked([(Slot::Draw(0), "7z".parse()?)], &rules)?, &mut ())?;
    /// assert_eq!(table.next_view().unwrap().private().drawn(), "7z".parse().ok());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn at(
        rules: Rules,
        position: Position,
        seed: Option<u64>,
        sink: &mut impl Sink,
    ) -> Result<Table, BadPosition> {
        position.check(rules.players())?;
        let scores = PerSeat::from_fn(rules.players(), |seat| position.scores[seat]);
        sink.push(&Event::StartGame);
        Ok(Table::waiting(Public::new(rules, Position { scores, ..position }), seed))
    }

    fn waiting(public: Public, seed: Option<u64>) -> Table {
        Table {
            public,
            privates: PerSeat::default(),
            wall: Wall::of_unseen([], public.players()),
            legal: PerSeat::default(),
            asked: SeatSet::EMPTY,
            rons: SeatSet::EMPTY,
            call: None,
            seed: seed.unwrap_or(0),
            seeded: seed.is_some(),
            repeat: 0,
        }
    }

    /// Whether the table waits for [`deal`](Self::deal). The coming round is `public().position()`.
    #[inline]
    pub fn needs_wall(&self) -> bool {
        self.public.phase() == Phase::Deal
    }

    /// Deals the round that is waiting, and plays up to the dealer's first decision.
    pub fn deal(&mut self, wall: &Wall, sink: &mut impl Sink) -> Result<(), BadDeal> {
        if !self.needs_wall() {
            return Err(BadDeal::NotDue);
        }
        if !wall.suits(self.public.rules()) {
            return Err(BadDeal::OtherTiles);
        }
        self.wall = *wall;
        self.start_round(sink);
        Ok(())
    }

    fn deal_from_seed(&mut self, sink: &mut impl Sink) {
        self.wall =
            Wall::seeded(self.seed, self.public.position().round, self.repeat, self.public.rules());
        self.start_round(sink);
    }

    fn start_round(&mut self, sink: &mut impl Sink) {
        let players = self.public.players();
        let hands = PerSeat::from_fn(players, |seat| {
            Tiles::new(&self.wall.dealt(players.turns_between(self.public.dealer(), seat)))
                .unwrap_or_default()
        });
        self.privates = PerSeat::from_fn(players, |seat| Private::new(hands[seat].hand(), players));
        let deal = Deal {
            position: *self.public.position(),
            indicator: self.wall.at(Slot::Dora(0)),
            hands,
        };
        self.emit(&Event::StartRound(deal), sink);
        self.draw(self.public.dealer(), Slot::Draw(0), sink);
    }

    /// What every seat knows.
    #[inline]
    pub fn public(&self) -> &Public {
        &self.public
    }

    /// The current round's wall, drawn tiles included.
    pub fn wall(&self) -> &Wall {
        &self.wall
    }

    /// The seats that have a decision to make. Several may be asked about one tile, and they can
    /// answer in any order. Who is asked is secret from the other seats.
    #[inline]
    pub fn asked(&self) -> SeatSet {
        self.asked
    }

    /// The game as `seat` knows it.
    #[inline]
    pub fn view(&self, seat: Seat) -> View<'_> {
        View { player: self.player(seat), legal: self.legal[seat].when(self.asked.contains(seat)) }
    }

    /// The view of the lowest seat that is asked, or `None` if the game is over or needs a wall.
    #[inline]
    pub fn next_view(&self) -> Option<View<'_>> {
        self.asked.first().map(|seat| View { player: self.player(seat), legal: self.legal[seat] })
    }

    /// Whether the game is over.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.public.phase() == Phase::Over
    }

    /// The result of the game, or what it would be if the game ended now.
    pub fn standings(&self) -> Standings {
        self.public.position().standings(self.public.rules())
    }

    /// Takes one seat's action and plays on to the next decision, handing what happens to `sink`.
    /// An illegal action changes nothing.
    #[inline(always)]
    pub fn step(
        &mut self,
        seat: Seat,
        action: Action,
        sink: &mut impl Sink,
    ) -> Result<(), IllegalAction> {
        // Both sorts of discard take one path, since a branch between them is hard to predict.
        let held = if let Action::Discard(tile) = action { Some(tile) } else { None };
        let tsumogiri = matches!(action, Action::Tsumogiri);
        if !(held.is_some() | tsumogiri) {
            return self.step_aside(seat, action, sink);
        }
        let drawn = self.privates[seat].drawn();
        let tile =
            select_unpredictable(tsumogiri, drawn.unwrap_or_default(), held.unwrap_or_default());
        let id = select_unpredictable(tsumogiri, Action::Tsumogiri.id(), tile.index());
        self.accept(seat, action, id % 64)?;
        self.discard(seat, tile, tsumogiri, sink);
        Ok(())
    }

    /// A step that is no discard.
    #[inline(never)]
    fn step_aside(
        &mut self,
        seat: Seat,
        action: Action,
        sink: &mut impl Sink,
    ) -> Result<(), IllegalAction> {
        self.accept(seat, action, action.id())?;
        match self.public.phase() {
            Phase::Claim => self.answer(seat, action, sink),
            _ => self.declare(seat, action, sink),
        }
        Ok(())
    }

    /// Takes the seat off those that are asked, if it may take the action with this id.
    #[inline(always)]
    fn accept(&mut self, seat: Seat, action: Action, id: usize) -> Result<(), IllegalAction> {
        if !(self.asked.contains(seat) & (self.legal[seat].bits() >> id & 1 == 1)) {
            return self.refuse(seat, action);
        }
        self.asked = self.asked.without(seat);
        Ok(())
    }

    #[cold]
    fn refuse(&self, seat: Seat, action: Action) -> Result<(), IllegalAction> {
        self.view(seat).check(action)
    }

    #[inline(always)]
    fn player(&self, seat: Seat) -> Player<'_> {
        Player { seat, public: &self.public, private: &self.privates[seat] }
    }

    /// Makes an event happen.
    #[inline(always)]
    fn emit(&mut self, event: &Event, sink: &mut impl Sink) {
        self.public.apply(event);
        if let Some(seat) = event.actor() {
            self.privates[seat].apply(event, self.public.players());
        }
        sink.push(event);
    }

    /// Asks one seat alone.
    #[inline(always)]
    fn ask(&mut self, seat: Seat, legal: ActionSet) {
        self.legal[seat] = legal;
        self.asked = SeatSet::of(seat);
    }
}

//! Dealing the tiles that a seat has not seen, to get a game that can be played on.

use super::Table;
use crate::hand::Hand;
use crate::kind_set::KindSet;
use crate::private::Private;
use crate::public::{Phase, Public};
use crate::seat::{PerSeat, Seat};
use crate::tile::{Kind, Tile};
use crate::view::View;
use crate::wall::{Random, Slot, Wall};

/// How often to deal again before giving up. Real positions need a few tries at most.
const ATTEMPTS: usize = 2000;

/// Why [`View::sample`] has no game to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoSample {
    /// The view is from before, between or after rounds.
    #[error("no round is being played")]
    NoRound,
    /// The events behind the view were impossible.
    #[error("the unseen tiles cannot make the hands that the other seats must have")]
    Impossible,
}

impl View<'_> {
    /// A game that agrees with all that this seat knows, with the unseen tiles dealt at random.
    /// A seat in riichi gets a tenpai hand, if possible not a furiten one. Later walls come from
    /// `seed` too.
    ///
    /// If this seat is being asked, its view of the new table equals this one. If not, and no other
    /// seat can use the tile on offer, the table has moved on to the next decision.
    ///
    /// ```
    /// use shiai_riichi::{Rules, Table};
    ///
    /// let table = Table::new(Rules::default(), 7, &mut ());
    /// let view = table.next_view().unwrap();
    /// let guess = view.sample(1)?;
    /// assert_eq!(guess.view(view.seat()), view);
    /// assert_ne!(guess.wall(), table.wall());
    /// # Ok::<(), shiai_riichi::NoSample>(())
    /// ```
    pub fn sample(&self, seed: u64) -> Result<Table, NoSample> {
        let public = self.public();
        if matches!(public.phase(), Phase::Deal | Phase::Result | Phase::Over) {
            return Err(NoSample::NoRound);
        }
        let mut dealer = Dealer { public, random: Random::new(seed), pool: Vec::new() };
        let mut table = Table::waiting(*public, Some(seed));
        let dealt = (0..ATTEMPTS).find_map(|attempt| dealer.hands(self, attempt < ATTEMPTS / 2));
        table.privates = dealt.ok_or(NoSample::Impossible)?;
        table.wall = dealer.wall();

        match public.phase() {
            Phase::Draw if public.moves().is_empty() => {
                table.draw(public.turn(), Slot::Draw(0), &mut ())
            }
            Phase::Draw => table.draw_replacement(&mut ()),
            Phase::Claim => {
                table.offer(public.last_move().tile());
                if self.legal().is_empty() {
                    table.asked = table.asked.without(self.seat());
                }
                if table.asked.is_empty() {
                    table.close_offer(&mut ());
                }
            }
            _ => table.ask(public.turn(), table.player(public.turn()).legal()),
        }
        Ok(table)
    }
}

struct Dealer<'a> {
    public: &'a Public,
    random: Random,
    /// The unseen tiles that are not dealt yet.
    pool: Vec<Tile>,
}

impl Dealer<'_> {
    /// One try at every hand; those that must be tenpai come first.
    fn hands(&mut self, view: &View, avoid_furiten: bool) -> Option<PerSeat<Private>> {
        let (public, players) = (self.public, self.public.players());
        self.pool.clear();
        self.pool.extend(view.unseen().iter());
        let declaring = |seat| seat == public.turn() && public.phase() == Phase::RiichiDiscard;
        let tenpai = |seat| public.riichi().contains(seat) || declaring(seat);
        let others = || players.seats().without(view.seat()).into_iter();

        let mut privates = PerSeat::<Private>::default();
        privates[view.seat()] = *view.private();
        for seat in others().filter(|&seat| tenpai(seat)) {
            privates[seat] = Private::new(self.tenpai_hand(seat)?, players);
            let waits = privates[seat].waits();
            if waits.is_empty() || (avoid_furiten && waits.meets(public.safe_against(seat))) {
                return None;
            }
        }
        self.random.shuffle(&mut self.pool);
        for seat in others() {
            let (size, on_turn) = (13 - 3 * public.melds(seat).len(), seat == public.turn());
            if on_turn && public.phase() == Phase::CallDiscard {
                let hand = self.deal(size + 1)?;
                privates[seat] = Private::after_call(
                    Some(hand).filter(|hand| !hand.kinds().within(public.swaps()))?,
                );
            } else if !tenpai(seat) {
                privates[seat] = Private::new(self.deal(size)?, players);
            }
            if on_turn && matches!(public.phase(), Phase::Turn | Phase::RiichiDiscard) {
                privates[seat].draw(self.pool.pop()?);
            }
        }
        Some(privates)
    }

    fn deal(&mut self, size: usize) -> Option<Hand> {
        Some(self.pool.drain(self.pool.len().checked_sub(size)?..).collect())
    }

    /// A random complete hand less one tile. A set or pair is grown around a random unseen tile.
    fn tenpai_hand(&mut self, seat: Seat) -> Option<Hand> {
        let sets = 4 - self.public.melds(seat).len();
        // About as often as in real riichi hands, it is seven pairs; and one set in six is a triplet.
        let (sets, pairs) =
            if sets == 4 && self.random.below(12) == 0 { (0, 7) } else { (sets, 1) };
        let incomplete = self.random.below(sets + pairs);
        let mut hand = Hand::EMPTY;
        for group in 0..sets + pairs {
            let shapes: &[&[i8]] = match (group < sets, self.random.below(6) == 0) {
                (false, _) => &[&[0, 0]],
                (true, true) => &[&[0, 0, 0]],
                (true, false) => {
                    &[&[0, 1, 2], &[0, -1, 1], &[0, -1, -2], &[0, -2, -1], &[0, 2, 1], &[0, 1, -1]]
                }
            };
            let available: Hand = self.pool.iter().copied().collect();
            let kinds = (0..16).find_map(|_| {
                let (first, shape) =
                    (self.random_tile()?.kind(), shapes[self.random.below(shapes.len())]);
                let kinds = shape
                    .iter()
                    .map(|&steps| if steps == 0 { Some(first) } else { first.offset(steps) });
                let mut kinds: Vec<Kind> = kinds.collect::<Option<_>>()?;
                kinds.truncate(shape.len() - usize::from(group == incomplete));
                let copies = kinds.iter().filter(|&&kind| kind == first).count();
                kinds
                    .iter()
                    .copied()
                    .collect::<KindSet>()
                    .within(available.at_least(copies))
                    .then_some(kinds)
            })?;
            for kind in kinds {
                let copy =
                    self.random.below(self.pool.iter().filter(|tile| tile.kind() == kind).count());
                let (index, _) = self
                    .pool
                    .iter()
                    .enumerate()
                    .filter(|(_, tile)| tile.kind() == kind)
                    .nth(copy)?;
                hand = hand.with(self.pool.swap_remove(index));
            }
        }
        Some(hand)
    }

    fn random_tile(&mut self) -> Option<Tile> {
        self.pool.get(self.random.below(self.pool.len())).copied()
    }

    /// The rest of the pool, in the places that have not been drawn or turned over.
    fn wall(&self) -> Wall {
        let (public, players) = (self.public, self.public.players());
        let index = |slot: Slot| slot.index(players);
        let (draws, replacements) = public.drawn();
        let turned_over = public
            .indicators()
            .iter()
            .enumerate()
            .filter_map(|(nth, &tile)| Some((index(Slot::Dora(nth))?, tile)));
        let unseen = (13 * players.count() + draws..Wall::len(players) - replacements)
            .filter(|&place| turned_over.clone().all(|(taken, _)| taken != place));
        Wall::of_unseen(unseen.zip(self.pool.iter().copied()).chain(turned_over.clone()), players)
    }
}

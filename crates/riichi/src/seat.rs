//! Seats, sets of seats and values kept per seat.

use std::fmt;
use std::ops::{Index, IndexMut};

use crate::kind_set::KindSet;

/// A place at the table, 0 to 3. Seat 0 deals first, and play goes in rising order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seat(u8);

impl Seat {
    /// The four seats. Three players use the first three.
    pub const ALL: [Seat; 4] = [Seat(0), Seat(1), Seat(2), Seat(3)];

    /// The seat with this index, if it is under 4.
    #[inline]
    pub const fn new(index: usize) -> Option<Seat> {
        if index < 4 { Some(Seat(index as u8)) } else { None }
    }

    /// The seat's number.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize & 3
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "seat {}", self.0)
    }
}

debug_as_display!(Seat);

/// How many play. Knows the order of turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Players {
    /// Sanma: no 2m to 8m, no chi, and north tiles are set aside.
    Three = 3,
    /// The usual game.
    #[default]
    Four = 4,
}

impl Players {
    /// The variant for 3 or 4 players.
    pub const fn new(count: usize) -> Option<Players> {
        match count {
            3 => Some(Players::Three),
            4 => Some(Players::Four),
            _ => None,
        }
    }

    /// 3 or 4.
    #[inline]
    pub const fn count(self) -> usize {
        self as usize
    }

    /// The seats in use.
    #[inline]
    pub const fn seats(self) -> SeatSet {
        SeatSet((1 << self as u8) - 1)
    }

    /// The kinds of tile in use.
    #[inline]
    pub const fn kinds(self) -> KindSet {
        match self {
            Players::Three => KindSet::THREE_PLAYER,
            Players::Four => KindSet::ALL,
        }
    }

    /// The seat that plays after `seat`.
    #[inline]
    pub const fn next(self, seat: Seat) -> Seat {
        Seat(if seat.0 + 1 >= self as u8 { 0 } else { seat.0 + 1 })
    }

    /// The seat that plays `turns` turns after `seat`.
    #[inline]
    pub const fn after(self, seat: Seat, turns: usize) -> Seat {
        Seat(match self {
            Players::Three => (seat.index() + turns) % 3,
            Players::Four => (seat.index() + turns) % 4,
        } as u8)
    }

    /// How many turns after `from` it is `to`'s turn.
    #[inline]
    pub const fn turns_between(self, from: Seat, to: Seat) -> usize {
        self.after(to, self.count() - from.index()).index()
    }

    /// Every seat in playing order, starting at `first`.
    #[inline]
    pub fn starting_at(self, first: Seat) -> impl Iterator<Item = Seat> + Clone {
        (0..self.count()).map(move |turns| self.after(first, turns))
    }
}

/// A set of [`Seat`]s. It iterates in rising order.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct SeatSet(u8);

impl SeatSet {
    /// No seat.
    pub const EMPTY: SeatSet = SeatSet(0);

    /// The set of one seat.
    #[inline]
    pub const fn of(seat: Seat) -> SeatSet {
        SeatSet(1 << seat.index())
    }

    /// Whether `seat` is in the set.
    #[inline]
    pub const fn contains(self, seat: Seat) -> bool {
        self.0 >> seat.index() & 1 != 0
    }

    /// Whether the set has no seat.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The number of seats.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The lowest seat.
    #[inline]
    pub const fn first(self) -> Option<Seat> {
        if self.0 == 0 { None } else { Some(Seat(self.0.trailing_zeros() as u8)) }
    }

    /// The set with `seat` in it.
    #[inline]
    #[must_use]
    pub const fn with(self, seat: Seat) -> SeatSet {
        SeatSet(self.0 | SeatSet::of(seat).0)
    }

    #[inline]
    pub(crate) const fn with_if(self, seat: Seat, condition: bool) -> SeatSet {
        SeatSet(self.0 | (condition as u8) << seat.index())
    }

    /// The set without `seat`.
    #[inline]
    #[must_use]
    pub const fn without(self, seat: Seat) -> SeatSet {
        SeatSet(self.0 & !SeatSet::of(seat).0)
    }

    /// The seats for which `test` holds. It is asked about all four, without branching.
    #[inline]
    pub(crate) fn matching(mut test: impl FnMut(Seat) -> bool) -> SeatSet {
        SeatSet(Seat::ALL.iter().fold(0, |bits, &seat| bits | u8::from(test(seat)) << seat.0))
    }
}

/// The seats of a [`SeatSet`], lowest first.
#[derive(Clone, Debug)]
pub struct Seats(SeatSet);

impl Iterator for Seats {
    type Item = Seat;

    #[inline]
    fn next(&mut self) -> Option<Seat> {
        let seat = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(seat)
    }
}

impl IntoIterator for SeatSet {
    type Item = Seat;
    type IntoIter = Seats;

    #[inline]
    fn into_iter(self) -> Seats {
        Seats(self)
    }
}

impl FromIterator<Seat> for SeatSet {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> SeatSet {
        seats.into_iter().fold(SeatSet::EMPTY, SeatSet::with)
    }
}

impl fmt::Debug for SeatSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.into_iter().map(Seat::index)).finish()
    }
}

/// One value for each [`Seat`]. With three players the fourth keeps its default.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct PerSeat<T>(pub [T; 4]);

impl<T> PerSeat<T> {
    /// Computes the value of each seat in use.
    #[inline]
    pub fn from_fn(players: Players, mut value: impl FnMut(Seat) -> T) -> PerSeat<T>
    where
        T: Default,
    {
        PerSeat(
            Seat::ALL.map(
                |seat| if players.seats().contains(seat) { value(seat) } else { T::default() },
            ),
        )
    }

    /// The values of the seats in use.
    #[inline]
    pub fn of(&self, players: Players) -> &[T] {
        &self.0[..players.count()]
    }
}

impl<T> Index<Seat> for PerSeat<T> {
    type Output = T;

    #[inline]
    fn index(&self, seat: Seat) -> &T {
        &self.0[seat.index()]
    }
}

impl<T> IndexMut<Seat> for PerSeat<T> {
    #[inline]
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self.0[seat.index()]
    }
}

//! The `planes` encoder: 96 planes with a byte for each kind of tile. Divided by 255, every value
//! lies between 0 and 1. `docs/features.md` describes each plane.

use std::ops::Range;

use shiai_riichi::{
    Distance, Hand, Kind, KindSet, MeldKind, Move, PerSeat, Phase, Players, Public, Seat, Suit,
    Tile, View,
};

use crate::prefetch::prefetch;

type Plane = [u8; Kind::COUNT];

/// Gives each name a constant that counts from 0.
macro_rules! planes {
    ($list:ident: $($name:ident)*) => {
        const $list: &[&str] = &[$(stringify!($name)),*];
        planes!(0, $($name)*);
    };
    ($index:expr, $name:ident $($rest:ident)*) => {
        #[allow(dead_code, reason = "a numbered plane is reached from the first of its group")]
        const $name: usize = $index;
        planes!($name + 1, $($rest)*);
    };
    ($index:expr,) => {};
}

planes!(COMMON:
    HAND_1 HAND_2 HAND_3 HAND_4 HAND_RED DRAWN DISCARDABLE
    SHANTEN KEEPS_SHANTEN ACCEPTANCE USEFUL WAITS FURITEN
    OFFER OFFER_RED TURN DORA SEEN UNSEEN TILES_LEFT
    ROUND_WIND ROUNDS_LEFT HONBA STICKS
);
planes!(PER_SEAT:
    RIVER_1 RIVER_2 RIVER_3 RIVER_4 TSUMOGIRI CALLED RIVER_RED RIICHI_TILE SAFE
    CHI PON DECLARED MELD_RED
    RIICHI IPPATSU WIND SCORE RANK
);

const SEATS: [&str; 4] = ["self", "next", "across", "previous"];

/// The number of planes.
pub const COUNT: usize = COMMON.len() + SEATS.len() * PER_SEAT.len();

const YES: u8 = 255;
/// What each copy of a tile adds to a plane that counts them.
const COPY: u8 = 63;

/// Useful tiles are given up to this shanten. Further out most discards keep it and most draws
/// lower it, and weighing them all would take a third of the encoder's time.
const NEAR: i8 = 2;

/// The name of each plane, in order: `hand_1`, ..., `self.river_1`, ..., `previous.rank`.
pub fn names() -> impl Iterator<Item = String> {
    let of_seat = |seat| PER_SEAT.iter().map(move |name| format!("{seat}.{name}"));
    let common = COMMON.iter().map(|name| name.to_string());
    common.chain(SEATS.into_iter().flat_map(of_seat)).map(|name| name.to_lowercase())
}

/// Writes into `out`, which holds exactly [`COUNT`] planes of zeros.
pub(super) fn encode(view: &View, earlier: Option<&mut Rivers>, out: &mut [u8]) {
    // The memory after `out` is mostly the next to be written, so it is fetched bit by bit.
    let (next, part) = (out.as_ptr_range().end, (COUNT * Kind::COUNT).div_ceil(4));
    let fetch = |nth: usize| prefetch(next.wrapping_add(nth * part), part);
    let (common, seats) = out.as_chunks_mut().0.split_first_chunk_mut().expect("there are planes");
    let seats: &mut [_; 4] =
        seats.as_chunks_mut().0.try_into().expect("there are planes for each seat");
    let public = view.public();
    let slots = Seat::ALL.map(|seat| slot(public.players(), view.seat(), seat));
    fetch(0);
    rivers(public, earlier, slots, seats);
    fetch(1);
    others(public, slots, seats);
    fetch(2);
    table(view, slots, common);
    fetch(3);
    hand(view, common);
}

/// Where `seat` sits in [`SEATS`]. With three players nobody is across.
#[inline]
pub(super) fn slot(players: Players, viewer: Seat, seat: Seat) -> usize {
    match (players, players.turns_between(viewer, seat)) {
        (Players::Three, 2) => 3,
        (_, turns) => turns,
    }
}

#[inline]
fn hand(view: &View, planes: &mut [Plane; COMMON.len()]) {
    let (private, players) = (view.private(), view.public().players());
    let tiles = private.tiles();
    for copies in 0..4 {
        flags(&mut planes[HAND_1 + copies], tiles.at_least(copies + 1));
    }
    flags(&mut planes[HAND_RED], tiles.reds());
    if let Some(drawn) = private.drawn() {
        planes[DRAWN][drawn.kind().index()] = if drawn.is_red() { YES } else { 128 };
    }
    let (discardable, unseen) = (view.discardable(), view.unseen());
    flags(&mut planes[DISCARDABLE], discardable);
    counts(&mut planes[UNSEEN], &unseen);

    let distance = Distance::new(&tiles, players);
    let (shanten, mut useful) = (distance.forms().least(), KindSet::EMPTY);
    if !discardable.is_empty() {
        let best = distance.best_discards() & discardable;
        flags(&mut planes[KEEPS_SHANTEN], best);
        if shanten <= NEAR {
            let efficiency = distance.efficiency();
            for kind in best {
                let after = efficiency.after(kind).useful;
                planes[ACCEPTANCE][kind.index()] = scaled(unseen.count_in(after), 3);
                useful |= after;
            }
        }
    } else if shanten <= NEAR && private.drawn().is_none() {
        useful = distance.efficiency().prospect().useful;
    }
    planes[SHANTEN].fill(scaled((shanten + 1) as usize, 36));
    flags(&mut planes[USEFUL], useful);
    flags(&mut planes[WAITS], useful.when(shanten <= 0));
    planes[FURITEN].fill(YES * u8::from(view.is_furiten()));
}

#[inline]
fn table(view: &View, slots: [usize; 4], planes: &mut [Plane; COMMON.len()]) {
    let public = view.public();
    let (players, position) = (public.players(), public.position());
    if let Some(offer) = public.offer() {
        planes[OFFER][offer.tile().kind().index()] = YES;
        planes[OFFER_RED].fill(YES * u8::from(offer.tile().is_red()));
    }
    planes[TURN].fill(scaled(slots[public.turn().index()], 85));
    for indicator in public.indicators() {
        planes[DORA][indicator.indicates(players).index()] += COPY;
    }
    counts(&mut planes[SEEN], public.seen());
    planes[TILES_LEFT].fill(scaled(public.tiles_left(), 3));
    planes[ROUND_WIND][position.round.wind.kind().index()] = YES;
    planes[ROUNDS_LEFT].fill(scaled(public.rounds_left(), 36));
    planes[HONBA].fill(scaled(position.honba.into(), 25));
    planes[STICKS].fill(scaled(position.sticks.into(), 25));
}

/// The planes of a seat that show its river.
type River = [Plane; RIICHI_TILE + 1];

/// The rivers of one round so far, for a caller that encodes its positions in order. It must be
/// new for each round.
#[derive(Clone, Debug)]
pub struct Rivers {
    /// How many moves they show. In place of an age, a discard has its move's number from 1.
    moves: usize,
    seats: PerSeat<River>,
}

impl Default for Rivers {
    fn default() -> Rivers {
        Rivers { moves: 0, seats: PerSeat([[[0; Kind::COUNT]; _]; 4]) }
    }
}

/// The nth newest copy of a kind has its age in the nth river plane, and its marks in the nth
/// highest bit of the planes for marks.
#[inline(always)]
fn discard(river: &mut River, made: Move, age: u8) {
    let kind = made.tile().kind().index();
    let mark = |marks: &mut u8, marked: bool| *marks = *marks >> 1 | u8::from(marked) << 7;
    let rare = [
        (CALLED, made.is_called()),
        (RIVER_RED, made.tile().is_red()),
        (RIICHI_TILE, made.is_riichi()),
    ];
    // Most discards have no such mark and no earlier copy that has, and are not a third copy.
    let any = |any, &(plane, marked): &(usize, bool)| any | river[plane][kind] | u8::from(marked);
    if rare.iter().fold(river[RIVER_2][kind], any) != 0 {
        rare.into_iter().for_each(|(plane, marked)| mark(&mut river[plane][kind], marked));
        river[RIVER_4][kind] = river[RIVER_3][kind];
        river[RIVER_3][kind] = river[RIVER_2][kind];
    }
    river[RIVER_2][kind] = river[RIVER_1][kind];
    river[RIVER_1][kind] = age;
    mark(&mut river[TSUMOGIRI][kind], made.is_tsumogiri());
}

#[inline]
fn rivers(
    public: &Public,
    earlier: Option<&mut Rivers>,
    slots: [usize; 4],
    seats: &mut [[Plane; PER_SEAT.len()]; 4],
) {
    let moves = public.moves();
    let discards = |range: Range<usize>| {
        (moves[range.clone()].iter().copied().zip(range.start as u8 + 1..))
            .filter(|(made, _)| made.is_discard())
    };
    let oldest = YES - 2 * moves.len() as u8;
    let age = |number: u8| oldest.wrapping_add(number.wrapping_mul(2));
    let mut shown = 0;
    if let Some(earlier) = earlier {
        // The last discard may yet be called.
        shown = moves.len().saturating_sub(1);
        for (made, number) in discards(earlier.moves..shown) {
            discard(&mut earlier.seats[made.seat()], made, number);
        }
        earlier.moves = shown;
        for seat in public.players().seats() {
            let (from, to) = (&earlier.seats[seat], &mut seats[slots[seat.index()] & 3]);
            let numbers = from[..=RIVER_4].as_flattened();
            for (to, &number) in to.as_flattened_mut().iter_mut().zip(numbers) {
                *to = if number == 0 { 0 } else { age(number) };
            }
            to[TSUMOGIRI..=RIICHI_TILE].copy_from_slice(&from[TSUMOGIRI..]);
        }
    }
    for (made, number) in discards(shown..moves.len()) {
        let river = seats[slots[made.seat().index()] & 3].first_chunk_mut();
        discard(river.expect("a seat's planes begin with its river"), made, age(number));
    }
}

/// What is known of each seat besides its river.
#[inline]
fn others(public: &Public, slots: [usize; 4], seats: &mut [[Plane; PER_SEAT.len()]; 4]) {
    let (players, position) = (public.players(), public.position());
    let ranks = position.ranks(players);
    for seat in players.seats() {
        let planes = &mut seats[slots[seat.index()]];
        flags(&mut planes[SAFE], public.safe_against(seat));
        planes[DECLARED][Kind::NORTH.index()] = COPY * public.kita(seat);
        for meld in public.melds(seat) {
            let lowest = meld.lowest().index();
            match meld.kind() {
                MeldKind::Chi => planes[CHI][lowest..][..3].iter_mut().for_each(|n| *n += COPY),
                MeldKind::Pon => planes[PON][lowest] = 3 * COPY,
                MeldKind::OpenKan | MeldKind::AddedKan => planes[PON][lowest] = 4 * COPY,
                MeldKind::ClosedKan => planes[DECLARED][lowest] = 4 * COPY,
            }
            if meld.has_red() {
                let five = meld.tiles().iter().copied().find(|tile: &Tile| tile.is_red());
                planes[MELD_RED][five.unwrap_or_default().kind().index()] = YES;
            }
        }
        let declaring = public.phase() == Phase::RiichiDiscard && public.turn() == seat;
        if public.riichi().contains(seat) | declaring {
            planes[RIICHI].fill(if declaring { 128 } else { YES });
            planes[IPPATSU].fill(YES * u8::from(public.ippatsu().contains(seat)));
        }
        planes[WIND][public.seat_wind(seat).kind().index()] = YES;
        planes[SCORE].fill((position.scores[seat].0 / 400).clamp(0, 255) as u8);
        planes[RANK].fill(COPY * ranks[seat]);
    }
}

#[inline]
fn scaled(number: usize, step: usize) -> u8 {
    (number * step).min(255) as u8
}

/// For any nine bits, a byte each that is [`YES`] where the bit is set.
static BYTES: [[u8; 16]; 512] = {
    let (mut table, mut bits) = ([[0; 16]; 512], 1usize);
    while bits < 512 {
        table[bits] = table[bits & (bits - 1)];
        table[bits][bits.trailing_zeros() as usize] = YES;
        bits += 1;
    }
    table
};

/// Writes each suit's bytes whole, over the padding of the suit before.
#[inline(always)]
fn write(plane: &mut Plane, bytes: impl Fn(Suit) -> [u8; 16]) {
    plane[..16].copy_from_slice(&bytes(Suit::Man));
    plane[9..25].copy_from_slice(&bytes(Suit::Pin));
    plane[18..].copy_from_slice(&bytes(Suit::Sou));
    plane[27..].copy_from_slice(&bytes(Suit::Honour)[..7]);
}

#[inline(always)]
fn flags(plane: &mut Plane, kinds: KindSet) {
    write(plane, |suit| BYTES[kinds.ranks(suit)]);
}

#[inline(always)]
fn counts(plane: &mut Plane, tiles: &Hand) {
    let [a, b, c, d] = [1, 2, 3, 4].map(|copies| tiles.at_least(copies));
    write(plane, |suit| {
        // The three binary digits of each count.
        let digit = |kinds: KindSet, worth: u8| {
            u128::from_le_bytes(BYTES[kinds.ranks(suit)]) & u128::from_le_bytes([worth * COPY; 16])
        };
        (digit(a ^ b ^ c ^ d, 1) + digit(b ^ d, 2) + digit(d, 4)).to_le_bytes()
    });
}

//! The `planes` encoder: 96 planes with a byte for each kind of tile. Divided by 255, every value
//! lies between 0 and 1. `docs/features.md` describes each plane.

use shiai_riichi::{
    Efficiency, Hand, Kind, KindSet, MeldKind, Phase, Players, Public, Seat, Tile, View,
};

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

/// Overwrites `out`, which holds exactly [`COUNT`] planes.
pub(super) fn encode(view: &View, out: &mut [u8]) {
    out.fill(0);
    let (common, seats) = out.as_chunks_mut().0.split_first_chunk_mut().expect("there are planes");
    let seats: &mut [_; 4] =
        seats.as_chunks_mut().0.try_into().expect("there are planes for each seat");
    let public = view.public();
    let slots = Seat::ALL.map(|seat| slot(public.players(), view.seat(), seat));
    hand(view, common);
    table(view, slots, common);
    rivers(public, slots, seats);
    others(public, slots, seats);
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

    let (shanten, mut useful) = (tiles.shanten(players), KindSet::EMPTY);
    if !discardable.is_empty() {
        let best = tiles.best_discards(players) & discardable;
        flags(&mut planes[KEEPS_SHANTEN], best);
        if shanten <= NEAR {
            let efficiency = Efficiency::new(&tiles, players);
            for kind in best {
                let after = efficiency.after(kind).useful;
                planes[ACCEPTANCE][kind.index()] = scaled(unseen.count_in(after), 3);
                useful |= after;
            }
        }
    } else if shanten <= NEAR && private.drawn().is_none() {
        useful = tiles.prospect(players).useful;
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

/// Every discard, newest first. The nth newest copy of a kind has its age in the nth river plane,
/// and its marks in the nth highest bit of the planes for marks.
#[inline]
fn rivers(public: &Public, slots: [usize; 4], seats: &mut [[Plane; PER_SEAT.len()]; 4]) {
    let (mut newer, mut value) = ([[0u8; Kind::COUNT]; 4], 1u8);
    for made in public.moves().iter().rev() {
        value = value.wrapping_sub(2);
        if !made.is_discard() {
            continue;
        }
        let (slot, kind) = (slots[made.seat().index()] & 3, made.tile().kind().index());
        let (planes, copy) = (&mut seats[slot], newer[slot][kind] & 3);
        newer[slot][kind] = copy + 1;
        let mark = |marked: bool| u8::from(marked) << 7 >> copy;
        planes[RIVER_1 + usize::from(copy)][kind] = value;
        planes[TSUMOGIRI][kind] |= mark(made.is_tsumogiri());
        planes[CALLED][kind] |= mark(made.is_called());
        if made.is_riichi() | made.tile().is_red() {
            planes[RIICHI_TILE][kind] |= mark(made.is_riichi());
            planes[RIVER_RED][kind] |= mark(made.tile().is_red());
        }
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

/// A byte for each kind, eight to a word: 1 where the kind is in the set.
#[inline]
fn spread(kinds: KindSet) -> [u64; 5] {
    static BYTES: [u64; 256] = {
        let (mut table, mut bits) = ([0; 256], 1usize);
        while bits < 256 {
            table[bits] = table[bits & (bits - 1)] | 1 << (8 * bits.trailing_zeros());
            bits += 1;
        }
        table
    };
    let bits = kinds.bits();
    std::array::from_fn(|word| BYTES[(bits >> (8 * word)) as usize & 255])
}

/// Writes word by word: building the plane first would stall on reading it back.
#[inline(always)]
fn write(plane: &mut Plane, words: [u64; 5], step: u8) {
    for (bytes, word) in plane.chunks_mut(8).zip(words) {
        bytes.copy_from_slice(&(word * u64::from(step)).to_le_bytes()[..bytes.len()]);
    }
}

#[inline(always)]
fn flags(plane: &mut Plane, kinds: KindSet) {
    write(plane, spread(kinds), YES);
}

#[inline(always)]
fn counts(plane: &mut Plane, tiles: &Hand) {
    let of = |copies| spread(tiles.at_least(copies));
    let (a, b, c, d) = (of(1), of(2), of(3), of(4));
    write(plane, std::array::from_fn(|word| a[word] + b[word] + c[word] + d[word]), COPY);
}

//! The order of the tiles in a round.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng as _, SeedableRng};

use crate::hand::Hand;
use crate::round::Round;
use crate::rules::Rules;
use crate::seat::Players;
use crate::tile::Tile;

/// The tiles of one round in order: 136, or 108 for three players.
///
/// The deal comes first: three times four tiles for each seat, starting with the dealer, and then
/// one each. Draws follow. Replacement tiles come from the far end, last tile first. Before those
/// 4 (8 for three players) lie the indicators, each dora indicator just after its ura.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Wall {
    tiles: [Tile; 136],
    players: Players,
}

/// A place in a [`Wall`], by what the tile there is used for. Each counts from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// A dealt tile.
    Deal {
        /// How many turns after the dealer its seat plays.
        turns: usize,
        /// Which of that seat's 13 tiles it is.
        nth: usize,
    },
    /// An ordinary draw.
    Draw(usize),
    /// The draw after a kan or a kita.
    Replacement(usize),
    /// A dora indicator.
    Dora(usize),
    /// An ura-dora indicator.
    Ura(usize),
}

impl Slot {
    /// The slot's index in a wall, if the wall has such a slot.
    #[inline]
    pub fn index(self, players: Players) -> Option<usize> {
        let (seats, len) = (players.count(), Wall::len(players));
        let replacements = if players == Players::Three { 8 } else { 4 };
        match self {
            Slot::Deal { turns, nth: nth @ ..12 } if turns < seats => {
                Some(nth / 4 * 4 * seats + 4 * turns + nth % 4)
            }
            Slot::Deal { turns, nth: 12 } if turns < seats => Some(12 * seats + turns),
            Slot::Draw(nth) if nth < Wall::draws(players) => Some(13 * seats + nth),
            Slot::Replacement(nth) if nth < replacements => Some(len - 1 - nth),
            Slot::Dora(nth @ ..5) => Some(len - replacements - 1 - 2 * nth),
            Slot::Ura(nth @ ..5) => Some(len - replacements - 2 - 2 * nth),
            _ => None,
        }
    }
}

/// Tiles that are not a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadWall {
    /// Too few or too many tiles.
    #[error("a wall has {expected} tiles, not {found}")]
    Length {
        /// How many the rules call for.
        expected: usize,
        /// How many were given.
        found: usize,
    },
    /// A tile that the set lacks, or has fewer copies of.
    #[error("the set of tiles has no further {tile}")]
    Tile {
        /// The tile.
        tile: Tile,
        /// Its index among those given.
        index: usize,
    },
    /// A slot that no wall has, or that is given two tiles.
    #[error("the wall has no place left for this tile")]
    Slot {
        /// Its index among those given.
        index: usize,
    },
}

impl Wall {
    /// The number of tiles in a wall.
    #[inline]
    pub const fn len(players: Players) -> usize {
        match players {
            Players::Three => 108,
            Players::Four => 136,
        }
    }

    /// How many draws a round has, replacements included: 70, or 55 for three players.
    #[inline]
    pub const fn draws(players: Players) -> usize {
        Wall::len(players) - 13 * players.count() - 14
    }

    /// A wall of exactly these tiles, which must be the whole set.
    pub fn new(tiles: &[Tile], rules: &Rules) -> Result<Wall, BadWall> {
        let expected = Wall::len(rules.players());
        if tiles.len() != expected {
            return Err(BadWall::Length { expected, found: tiles.len() });
        }
        Wall::filled(tiles.iter().enumerate().map(|(index, &tile)| (Some(index), tile)), rules)
    }

    /// A wall with these tiles in these slots, and the rest of the set in sorting order elsewhere.
    ///
    /// ```
    /// use shiai_riichi::{Rules, Slot, Wall};
    ///
    /// let wall = Wall::stacked([(Slot::Dora(0), "7z".parse()?)], &Rules::default())?;
    /// assert_eq!(wall.tiles()[131].to_string(), "7z");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn stacked(
        known: impl IntoIterator<Item = (Slot, Tile)>,
        rules: &Rules,
    ) -> Result<Wall, BadWall> {
        Wall::filled(
            known.into_iter().map(|(slot, tile)| (slot.index(rules.players()), tile)),
            rules,
        )
    }

    fn filled(
        known: impl Iterator<Item = (Option<usize>, Tile)>,
        rules: &Rules,
    ) -> Result<Wall, BadWall> {
        let mut places = [None; 136];
        let mut rest = rules.tile_set();
        for (index, (place, tile)) in known.enumerate() {
            let place =
                place.filter(|&place| places[place].is_none()).ok_or(BadWall::Slot { index })?;
            if !rest.contains(tile) {
                return Err(BadWall::Tile { tile, index });
            }
            (places[place], rest) = (Some(tile), rest.without(tile));
        }
        let mut rest = rest.iter();
        Ok(Wall {
            tiles: places.map(|tile| tile.or_else(|| rest.next()).unwrap_or_default()),
            players: rules.players(),
        })
    }

    /// The wall of a seeded game, for the round's first deal (`repeat` 0) or a later one.
    ///
    /// The three numbers are hashed together, so neighbouring seeds share nothing, and games with
    /// one seed share as many deals as they can. Logs rely on this function never changing.
    pub fn seeded(seed: u64, round: Round, repeat: u32, rules: &Rules) -> Wall {
        let round = 4 * round.wind as u128 + round.dealer.index() as u128;
        let key = u128::from(seed) | round << 64 | u128::from(repeat) << 96;
        let mut random = Random::new(xxhash_rust::xxh3::xxh3_64(&key.to_le_bytes()));
        let players = rules.players();
        let mut tiles = SORTED[usize::from(players == Players::Four)][usize::from(rules.red_fives)];
        random.shuffle(&mut tiles[..Wall::len(players)]);
        Wall { tiles, players }
    }

    /// A wall whose unseen places hold `unseen`, in that order. Other places are never read.
    pub(crate) fn of_unseen(
        unseen: impl IntoIterator<Item = (usize, Tile)>,
        players: Players,
    ) -> Wall {
        let mut tiles = [Tile::default(); 136];
        unseen.into_iter().for_each(|(index, tile)| tiles[index] = tile);
        Wall { tiles, players }
    }

    /// Every tile, in order.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles[..Wall::len(self.players)]
    }

    /// Whether this is a wall for these rules.
    pub(crate) fn suits(&self, rules: &Rules) -> bool {
        self.tiles().iter().copied().collect::<Hand>() == rules.tile_set()
    }

    /// The 13 tiles of the seat that plays `turns` turns after the dealer.
    #[inline]
    pub(crate) fn dealt(&self, turns: usize) -> [Tile; 13] {
        std::array::from_fn(|nth| self.at(Slot::Deal { turns, nth }))
    }

    #[inline]
    pub(crate) fn at(&self, slot: Slot) -> Tile {
        self.tiles[slot.index(self.players).expect("the rules keep within the wall")]
    }
}

impl std::fmt::Debug for Wall {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&crate::tile::mpsz(self.tiles().iter().copied()))
    }
}

/// The tiles in order, for three and four players, without and with red fives.
static SORTED: [[[Tile; 136]; 2]; 2] = {
    const fn sorted(players: Players, red_fives: bool) -> [Tile; 136] {
        let (mut tiles, mut len, mut id) = ([Tile::from_index(0).unwrap(); 136], 0, 0);
        while let Some(tile) = Tile::from_id(id, red_fives) {
            if players.kinds().contains(tile.kind()) {
                tiles[len] = tile;
                len += 1;
            }
            id += 1;
        }
        tiles
    }
    [
        [sorted(Players::Three, false), sorted(Players::Three, true)],
        [sorted(Players::Four, false), sorted(Players::Four, true)],
    ]
};

/// Random choices that stay the same in every release.
pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        split(self.0.next_u64(), bound).0
    }

    /// Fisher-Yates, with four choices taken from each 64-bit number. For a wall, that leaves each
    /// four within 2⁻³⁵ of uniform.
    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        let mut len = items.len();
        while len > 1 {
            let mut bits = self.0.next_u64();
            for _ in 0..len.min(4) {
                let chosen;
                (chosen, bits) = split(bits, len);
                len -= 1;
                items.swap(chosen, len);
            }
        }
    }
}

/// A number below `bound` from the top of `bits`, and the randomness that is left.
#[inline]
fn split(bits: u64, bound: usize) -> (usize, u64) {
    let product = u128::from(bits) * bound as u128;
    ((product >> 64) as usize, product as u64)
}

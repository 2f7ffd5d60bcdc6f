//! Called and declared sets.

use std::fmt;

use derive_more::Display;

use crate::hand::Hand;
use crate::kind_set::KindSet;
use crate::seat::Seat;
use crate::tile::{Kind, Tile, mpsz};

/// The five ways to lay down a set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display)]
pub enum MeldKind {
    /// A run, completed by the previous seat's discard.
    #[default]
    #[display("chi")]
    Chi,
    /// A triplet, completed by a discard.
    #[display("pon")]
    Pon,
    /// A quad, completed by a discard (daiminkan).
    #[display("open kan")]
    OpenKan,
    /// A quad from the hand (ankan).
    #[display("closed kan")]
    ClosedKan,
    /// A pon with its fourth tile added (kakan).
    #[display("added kan")]
    AddedKan,
}

/// A set that lies on the table.
///
/// ```
/// use shiai_riichi::{Meld, MeldKind, Seat, parse_tiles};
///
/// let chi = Meld::new(MeldKind::Chi, &parse_tiles("4p30p")?, Seat::ALL[3])?;
/// assert_eq!((chi.called().unwrap().to_string(), chi.lowest().to_string()), ("4p".into(), "3p".into()));
/// assert!(Meld::new(MeldKind::Pon, &parse_tiles("345p")?, Seat::ALL[3]).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Meld {
    kind: MeldKind,
    from: Seat,
    /// The called tile, the tiles from the hand in sorting order, and last an added tile.
    tiles: [Tile; 4],
}

/// Tiles that do not form the meld that they are said to.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{tiles} is not a valid {kind}")]
pub struct BadMeld {
    kind: MeldKind,
    tiles: String,
}

impl Meld {
    /// A meld of `tiles`: the called tile comes first and an added tile last. `from` is the seat
    /// that discarded the called tile, or for a closed kan the seat itself.
    pub fn new(kind: MeldKind, tiles: &[Tile], from: Seat) -> Result<Meld, BadMeld> {
        let size = if matches!(kind, MeldKind::Chi | MeldKind::Pon) { 3 } else { 4 };
        let forms_set = |held: Hand| match kind {
            MeldKind::Chi => !held.kinds().run_starts().is_empty(),
            _ => held.kinds().has_at_most(1),
        };
        if tiles.len() != size || !Hand::from_tiles(tiles.iter().copied()).is_ok_and(forms_set) {
            return Err(BadMeld { kind, tiles: mpsz(tiles.iter().copied().take(20)) });
        }
        let mut sorted = [tiles[0], tiles[1], tiles[2], tiles.get(3).copied().unwrap_or_default()];
        match kind {
            MeldKind::ClosedKan => sorted.sort_unstable(),
            MeldKind::OpenKan => sorted[1..].sort_unstable(),
            _ => sorted[1..3].sort_unstable(),
        }
        Ok(Meld { kind, from, tiles: sorted })
    }

    /// A chi or pon whose two tiles from the hand are already in sorting order.
    #[inline]
    pub(crate) fn of_three(kind: MeldKind, called: Tile, [a, b]: [Tile; 2], from: Seat) -> Meld {
        Meld { kind, from, tiles: [called, a, b, Tile::default()] }
    }

    /// An open or closed kan of `first` and three more, of which one is red if `red` is set.
    pub(crate) fn of_four(kind: MeldKind, first: Tile, red: bool, from: Seat) -> Meld {
        let plain = Tile::plain(first.kind());
        Meld { kind, from, tiles: [first, Tile::new(first.kind(), red), plain, plain] }
    }

    /// This pon with its fourth tile.
    pub(crate) fn extended(self, added: Tile) -> Meld {
        let [a, b, c, _] = self.tiles;
        Meld { kind: MeldKind::AddedKan, tiles: [a, b, c, added], ..self }
    }

    /// How the set was laid down.
    #[inline]
    pub fn kind(&self) -> MeldKind {
        self.kind
    }

    /// The seat whose discard was called; for a closed kan, the meld's owner.
    #[inline]
    pub fn from(&self) -> Seat {
        self.from
    }

    /// Every tile: the called one first, and an added one last.
    #[inline]
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles[..3 + usize::from(self.is_kan())]
    }

    /// The discard that was called. A closed kan has none.
    #[inline]
    pub fn called(&self) -> Option<Tile> {
        self.is_open().then_some(self.tiles[0])
    }

    /// The tiles that left the hand when the meld took this form.
    #[inline]
    pub fn taken(&self) -> &[Tile] {
        match self.kind {
            MeldKind::Chi | MeldKind::Pon => &self.tiles[1..3],
            MeldKind::OpenKan => &self.tiles[1..],
            MeldKind::ClosedKan => &self.tiles,
            MeldKind::AddedKan => &self.tiles[3..],
        }
    }

    /// The tile that the move is about: the called one, the added one, or the first of a closed kan.
    #[inline]
    pub fn tile(&self) -> Tile {
        self.tiles[if self.kind == MeldKind::AddedKan { 3 } else { 0 }]
    }

    /// The kind of a triplet or quad, or the lowest kind of a run.
    #[inline]
    pub fn lowest(&self) -> Kind {
        self.tiles[0].kind().min(self.tiles[1].kind())
    }

    /// Whether the meld opens the hand; all but a closed kan do.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.kind != MeldKind::ClosedKan
    }

    /// Whether the meld has four tiles.
    #[inline]
    pub fn is_kan(&self) -> bool {
        !matches!(self.kind, MeldKind::Chi | MeldKind::Pon)
    }

    /// Whether the meld holds a red five.
    #[inline]
    pub fn has_red(&self) -> bool {
        self.tiles.iter().fold(false, |red, tile| red | tile.is_red())
    }

    /// The meld's tiles, in no order.
    #[inline]
    pub fn hand(&self) -> Hand {
        let kinds: KindSet = self.tiles[..3].iter().map(|tile| tile.kind()).collect();
        let triplet = kinds.when(self.kind != MeldKind::Chi);
        Hand {
            planes: [kinds, triplet, triplet, kinds.when(self.is_kan())],
            reds: (kinds & KindSet::FIVES).when(self.has_red()),
        }
    }

    /// The kinds that may not be discarded straight after this chi or pon (kuikae): the called
    /// kind, and the other end of a two-sided run.
    #[inline]
    pub fn swaps(&self) -> KindSet {
        let called = KindSet::of(self.tiles[0].kind());
        let own = KindSet::of(self.tiles[1].kind()) | KindSet::of(self.tiles[2].kind());
        called | own.run_completions()
    }
}

/// Prints as the notation that [`Holding`](crate::Holding) reads.
impl fmt::Display for Meld {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let tiles = mpsz(self.tiles().iter().copied());
        if self.is_open() { write!(f, "({tiles})") } else { write!(f, "[{tiles}]") }
    }
}

impl fmt::Debug for Meld {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {self} from {}", self.kind, self.from)
    }
}

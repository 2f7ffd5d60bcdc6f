//! What one seat can see, summed up once for every estimate.

use shiai_riichi::{Hand, Kind, KindSet, Meld, MeldKind, PerSeat, Public, Seat, Suit, Tile, View};

/// A position as one seat sees it.
#[derive(Clone, Copy)]
pub struct Board<'a> {
    /// What every seat knows.
    pub public: &'a Public,
    /// Whose view it is.
    pub seat: Seat,
    /// The seat's concealed tiles, with the one just drawn.
    pub own: Hand,
    /// The tiles that the seat has not seen.
    pub unseen: Hand,
    /// Each kind that is dora, once for each indicator of it.
    pub dora: Hand,
    pub(crate) trails: PerSeat<Trail>,
}

/// What a seat's discards give away. Those after its riichi say nothing, and are left out.
#[derive(Clone, Copy, Default)]
pub(crate) struct Trail {
    pub discards: usize,
    /// The first six discards.
    pub early: KindSet,
    /// The later discards from the hand, and the later ones of a drawn tile.
    pub late: [KindSet; 2],
    pub reds: KindSet,
    /// The last two discards from the hand, latest first. A riichi tile always counts as one.
    pub from_hand: [Option<Kind>; 2],
    /// The last three discards, latest first, and whether each was a tsumogiri.
    pub recent: [Option<(Kind, bool)>; 3],
    /// What the others have discarded since this hand last changed.
    pub let_by: KindSet,
    pub by_suit: [u8; 4],
    /// By [`centrality`].
    pub by_centrality: [u8; 6],
    pub tsumogiri_run: usize,
    pub changes_since_call: usize,
    /// Discards that were not safe against a riichi.
    pub pushes: usize,
    /// The last discard against a riichi: 1 if safe and drawn, 2 if safe from the hand, 3 if a risky
    /// honour or terminal, and 4 if riskier.
    pub stance: usize,
}

/// 0 for an honour, 1 for a terminal, and so on up to 5 for a five.
#[inline]
pub fn centrality(kind: Kind) -> usize {
    if kind.suit() == Suit::Honour { 0 } else { usize::from(kind.number().min(10 - kind.number())) }
}

impl<'a> Board<'a> {
    /// Sums up a view.
    pub fn of(view: &View<'a>) -> Board<'a> {
        let public = view.public();
        let dora = public
            .indicators()
            .iter()
            .map(|indicator| Tile::plain(indicator.indicates(public.players())))
            .collect();
        Board {
            public,
            seat: view.seat(),
            own: view.private().tiles(),
            unseen: view.unseen(),
            dora,
            trails: trails(public),
        }
    }

    /// The other seats.
    #[inline]
    pub fn opponents(&self) -> impl Iterator<Item = Seat> + use<> {
        self.public.players().seats().without(self.seat).into_iter()
    }

    /// The honours whose triplet is a yaku for `seat`.
    #[inline]
    pub fn value_honours(&self, seat: Seat) -> KindSet {
        KindSet::DRAGONS
            | KindSet::of(self.public.seat_wind(seat).kind())
            | KindSet::of(self.public.position().round.wind.kind())
    }

    /// The dora and red fives among `tiles`.
    #[inline]
    pub fn dora_in(&self, tiles: &Hand) -> usize {
        let layers =
            (1..=4).map(|copies| self.dora.at_least(copies)).take_while(|kinds| !kinds.is_empty());
        tiles.reds().len() + layers.map(|kinds| tiles.count_in(kinds)).sum::<usize>()
    }

    /// The han that a seat's north tiles are worth.
    #[inline]
    pub fn kita_han(&self, seat: Seat) -> usize {
        usize::from(self.public.kita(seat)) * (1 + self.dora.count(Kind::NORTH))
    }
}

/// The tiles of melds.
#[inline]
pub fn melded(melds: &[Meld]) -> Hand {
    melds.iter().fold(Hand::EMPTY, |tiles, meld| tiles.plus(&meld.hand()))
}

pub(crate) fn has_chi(melds: &[Meld]) -> bool {
    melds.iter().any(|meld| meld.kind() == MeldKind::Chi)
}

fn trails(public: &Public) -> PerSeat<Trail> {
    let mut trails = PerSeat::<Trail>::default();
    // For each seat, what is safe against it; and what is safe against every riichi so far.
    let (mut safe, mut in_riichi) = (PerSeat::<KindSet>::default(), PerSeat::<bool>::default());
    let mut safe_against_riichi: Option<KindSet> = None;
    for made in public.moves() {
        let (seat, kind) = (made.seat(), made.tile().kind());
        let bit = KindSet::of(kind);
        if !made.is_discard() {
            let trail = &mut trails[seat];
            trail.let_by = trail.let_by.when(in_riichi[seat]);
            trail.changes_since_call *= usize::from(kind == Kind::NORTH);
            continue;
        }
        trails.0.iter_mut().for_each(|trail| trail.let_by |= bit);
        safe[seat] |= bit;
        if !in_riichi[seat] {
            let risky = safe_against_riichi.map(|safe| !safe.contains(kind));
            trails[seat].note(made.tile(), made.is_tsumogiri(), made.is_riichi(), risky);
        }
        safe_against_riichi = safe_against_riichi.map(|safe| safe | bit);
        if made.is_riichi() {
            in_riichi[seat] = true;
            safe_against_riichi = Some(safe_against_riichi.unwrap_or(KindSet::ALL) & safe[seat]);
        }
    }
    trails
}

impl Trail {
    #[inline]
    fn note(&mut self, tile: Tile, tsumogiri: bool, riichi: bool, risky: Option<bool>) {
        let (kind, bit) = (tile.kind(), KindSet::of(tile.kind()));
        self.early |= bit.when(self.discards < 6);
        self.late[usize::from(tsumogiri)] |= bit.when(self.discards >= 6);
        self.reds |= bit.when(tile.is_red());
        self.discards += 1;
        self.by_suit[kind.suit() as usize] += 1;
        self.by_centrality[centrality(kind)] += 1;
        self.recent = [Some((kind, tsumogiri)), self.recent[0], self.recent[1]];
        self.tsumogiri_run = (self.tsumogiri_run + 1) * usize::from(tsumogiri);
        self.changes_since_call += usize::from(!tsumogiri);
        self.let_by = self.let_by.when(tsumogiri);
        if !tsumogiri || riichi {
            self.from_hand = [Some(kind), self.from_hand[0]];
        }
        if let Some(risky) = risky {
            self.pushes += usize::from(risky && centrality(kind) > 0);
            self.stance = if risky {
                3 + usize::from(centrality(kind) > 1)
            } else {
                2 - usize::from(tsumogiri)
            };
        }
    }
}

/// The fewest concealed tiles that stand in the way of a flush, or `None` if the melds rule one out.
#[inline]
pub fn off_suit(hand: &Hand, melded: &Hand) -> Option<usize> {
    let others = Suit::ALL[..3].iter().map(|&suit| KindSet::NUMBERS - KindSet::suit(suit));
    others.filter(|&others| !melded.kinds().meets(others)).map(|others| hand.count_in(others)).min()
}

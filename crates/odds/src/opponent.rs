//! The inputs that describe an opponent, and a tile's danger against it.

use shiai_riichi::{Kind, KindSet, Players, Seat, Suit};

use crate::board::{Board, Trail, centrality, has_chi, melded};
use crate::net::Inputs;
use crate::shapes::Shapes;

/// One opponent, as the board shows it.
#[derive(Clone, Copy)]
pub(crate) struct Opponent<'a> {
    board: &'a Board<'a>,
    pub seat: Seat,
    pub shapes: Shapes,
    trail: &'a Trail,
    unseen: [u8; Kind::COUNT],
    /// The weight of all the waits that are open to it.
    total_weight: f32,
    /// 0 in riichi, 1 closed, and 2 open.
    style: usize,
    melded: KindSet,
    has_value_triplet: bool,
    /// The suit of its melds, if they leave room for a flush.
    flush: Option<Suit>,
}

impl<'a> Opponent<'a> {
    pub fn new(board: &'a Board<'a>, seat: Seat, unseen: &[u8; Kind::COUNT]) -> Opponent<'a> {
        let (public, shapes, trail) = (board.public, Shapes::of(board, seat), &board.trails[seat]);
        let melded = melded(public.melds(seat)).kinds();
        let suits = Suit::ALL[..3]
            .iter()
            .copied()
            .filter(|&suit| suit != Suit::Man || public.players() == Players::Four);
        let suits = suits.filter(|&suit| (melded - KindSet::HONOURS).within(KindSet::suit(suit)));
        Opponent {
            board,
            seat,
            shapes,
            trail,
            unseen: *unseen,
            total_weight: shapes
                .possible
                .into_iter()
                .map(|kind| shapes.ways(kind, unseen).weight())
                .sum(),
            style: if public.riichi().contains(seat) {
                0
            } else {
                1 + usize::from(public.open().contains(seat))
            },
            melded,
            has_value_triplet: melded.meets(board.value_honours(seat)),
            flush: suits.min_by_key(|&suit| trail.by_suit[suit as usize]),
        }
    }

    /// Whether the table shows that it is tenpai.
    pub fn is_surely_tenpai(&self) -> bool {
        self.style == 0 || self.board.public.melds(self.seat).len() == 4
    }

    /// The inputs that do not depend on a tile.
    pub fn describe(&self, inputs: &mut impl Inputs) {
        let (board, public, seat, trail) = (self.board, self.board.public, self.seat, self.trail);
        let (melds, sanma) = (public.melds(seat), usize::from(public.players() == Players::Three));
        let calls = melds.iter().filter(|meld| meld.is_open()).count();
        inputs.cell((sanma, 2), (if self.style == 2 { 1 + calls } else { self.style }, 6));
        inputs.curve(
            (if self.style == 0 { 4 } else { calls.min(3) }, 5),
            trail.discards as f32 / 3.0,
            7,
        );
        inputs.curve((sanma, 2), public.tiles_left() as f32 / 10.0, 8);
        inputs.flag(public.tiles_left() == 0);
        inputs.flag(melds.len() > calls);
        inputs.flag(seat == public.dealer());
        inputs.flag(public.ippatsu().contains(seat));
        inputs.flag(
            public.position().ranks(public.players())[seat] == 1
                && public.position().round.wind as u8 > 0,
        );
        inputs.case(public.indicators().len().saturating_sub(1), 3);

        inputs.cell((self.style, 3), (trail.tsumogiri_run, 6));
        inputs.cell((calls, 4), (trail.changes_since_call * calls.min(1), 4));
        for discard in trail.recent {
            inputs.cases(
                discard.map(|(kind, tsumogiri)| 2 * centrality(kind) + usize::from(tsumogiri)),
                12,
            );
        }
        for kind in trail.from_hand {
            inputs.cases(
                kind.map(|kind| {
                    2 * centrality(kind).min(3) + usize::from(board.dora.kinds().contains(kind))
                }),
                8,
            );
        }
        inputs.flag(trail.from_hand[0].is_some() && trail.from_hand[0] == trail.from_hand[1]);
        inputs.flag(trail.from_hand[0].is_some_and(|kind| Some(kind.suit()) == self.flush));
        trail.by_centrality.iter().for_each(|&count| inputs.number(f32::from(count) / 4.0));
        inputs.number((trail.early - KindSet::ORPHANS).len() as f32 / 3.0);
        inputs.flag(public.discarded(seat).meets(board.dora.kinds()));
        inputs.flag(!trail.reds.is_empty());
        inputs.cell((usize::from(calls > 0), 2), (trail.stance, 5));
        inputs.case(trail.pushes, 4);

        inputs.curve((0, 1), (board.dora_in(&melded(melds)) + board.kita_han(seat)) as f32, 6);
        inputs.number(board.dora_in(&board.unseen) as f32 / 6.0);
        inputs.case((self.melded & board.value_honours(seat)).len(), 3);
        inputs.flag(calls > 0 && !self.melded.meets(KindSet::ORPHANS));
        inputs.flag(calls > 1 && !has_chi(melds));
        inputs.cases(
            self.flush
                .map(|suit| usize::from(trail.by_suit[suit as usize]).min(3) + 4 * calls.min(2)),
            12,
        );
    }

    /// The inputs for a ron on this kind, which follow those of [`describe`](Self::describe).
    #[inline]
    pub fn describe_tile(&self, kind: Kind, inputs: &mut impl Inputs) {
        let (board, trail, bit) = (self.board, self.trail, KindSet::of(kind));
        let (centrality, ways) = (centrality(kind), self.shapes.ways(kind, &self.unseen));
        let honour = centrality == 0;
        let class = if board.value_honours(self.seat).contains(kind) { 6 } else { centrality };
        inputs.cell((self.style, 3), (class, 7));
        inputs.cell((if honour { 0 } else { centrality.div_ceil(2) }, 4), (ways.copies, 4));
        inputs.cell((centrality, 6), (ways.two_sided.iter().filter(|&&ways| ways > 0).count(), 3));
        inputs.number((ways.two_sided[0] + ways.two_sided[1]) as f32 / 16.0);
        inputs.number(ways.one_sided as f32 / 16.0);
        inputs.flag(ways.weight() == 0.0);
        inputs.curve(
            (usize::from(honour), 2),
            14.0 * (ways.weight() / self.total_weight.max(1.0)).sqrt(),
            7,
        );
        inputs.case(board.own.count(kind), 4);

        // Distances are counted towards the middle of the suit, so 1 and 9 share their weights.
        let near = |kinds: KindSet, reach: usize| {
            let suit = if honour { bit } else { KindSet::suit(kind.suit()) };
            let inwards = if kind.number() > 5 { -1 } else { 1 };
            let places = (kinds & suit).into_iter().map(move |other| {
                reach as i32 + inwards * (other.index() as i32 - kind.index() as i32)
            });
            places.filter_map(move |place| {
                usize::try_from(place).ok().filter(|&place| place <= 2 * reach)
            })
        };
        let outside = 9 * usize::from(centrality <= 3);
        for kinds in [trail.early, trail.late[0], trail.late[1]] {
            inputs.cases(near(kinds, 4).map(|place| outside + place), 18);
        }
        for last in trail.from_hand {
            inputs.cases(near(last.into_iter().collect(), 4).map(|place| outside + place), 18);
        }
        inputs.cases(near(trail.reds, 4), 9);
        inputs.cases(near(board.dora.kinds(), 3), 7);
        inputs.cases(near(self.melded, 3), 7);
        inputs.cases(near(trail.let_by.when(self.style > 0), 3), 7);
        inputs.flag(KindSet::FIVES.meets(bit & board.own.reds()));

        inputs.cases((!honour).then(|| usize::from(trail.by_suit[kind.suit() as usize])), 6);
        let in_flush =
            self.flush.map(|suit| if honour { 2 } else { usize::from(suit == kind.suit()) });
        let spared = self.flush.is_some_and(|suit| trail.by_suit[suit as usize] <= 1);
        inputs.cases(
            in_flush.map(|case| case + 3 * usize::from(spared) + 6 * usize::from(self.style == 2)),
            12,
        );
        let needs_yaku = self.style == 2 && !self.has_value_triplet;
        inputs.cases(
            needs_yaku.then(|| class + 7 * usize::from(self.melded.meets(KindSet::ORPHANS))),
            14,
        );
    }
}

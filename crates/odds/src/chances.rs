//! The inputs that describe the seat's own chances after each discard.

use shiai_riichi::{
    Declared, Efficiency, Hand, Kind, KindSet, Phase, Players, Prospect, Situation, Tile, score,
};

use crate::board::{Board, centrality, has_chi, melded, off_suit};
use crate::danger::{Risk, Threats};
use crate::net::Inputs;

/// A seat that is about to discard.
pub(crate) struct Chances<'a> {
    board: &'a Board<'a>,
    efficiency: Efficiency,
    melded: Hand,
    riichi: bool,
    /// The expected number of tenpai opponents.
    pressure: f32,
    /// The risk of each kind held, by index.
    pub risks: [Risk; Kind::COUNT],
}

impl<'a> Chances<'a> {
    pub fn new(board: &'a Board<'a>, threats: &Threats) -> Chances<'a> {
        let public = board.public;
        let mut risks = [Risk::default(); Kind::COUNT];
        board.own.kinds().into_iter().for_each(|kind| risks[kind.index()] = threats.risk(kind));
        Chances {
            board,
            efficiency: Efficiency::new(&board.own, public.players()),
            melded: melded(public.melds(board.seat)),
            riichi: public.riichi().contains(board.seat) || public.phase() == Phase::RiichiDiscard,
            pressure: threats.tenpai.0.iter().sum(),
            risks,
        }
    }

    /// The inputs that every discard shares.
    pub fn describe(&self, inputs: &mut impl Inputs) {
        let (board, public, seat) = (self.board, self.board.public, self.board.seat);
        let (players, position) = (public.players(), public.position());
        inputs.curve(
            (usize::from(players == Players::Three), 2),
            public.tiles_left() as f32 / 8.0,
            10,
        );
        inputs.cell((usize::from(self.riichi), 2), (public.riichi().without(seat).len(), 3));
        inputs.flag(public.riichi().without(seat).contains(public.dealer()));
        inputs.curve((0, 1), 3.0 * self.pressure, 7);
        inputs.number(
            board.opponents().map(|other| public.melds(other).len()).sum::<usize>() as f32 / 4.0,
        );
        let middles = |other| board.trails[other].by_centrality[3..].iter().sum::<u8>();
        inputs.number(f32::from(board.opponents().map(middles).sum::<u8>()) / 10.0);
        inputs.number(
            board.opponents().filter(|&other| board.trails[other].stance == 2).count() as f32
        );
        inputs.case(board.trails[seat].stance, 5);
        inputs.number(
            board.opponents().map(|other| board.kita_han(other)).sum::<usize>() as f32 / 4.0,
        );
        inputs.number(
            board.opponents().map(|other| board.trails[other].pushes.min(4)).sum::<usize>() as f32
                / 4.0,
        );
        inputs.flag(seat == public.dealer());
        inputs.cell(
            (usize::from(position.round.wind as u8 > 0), 2),
            (usize::from(position.ranks(players)[seat]) - 1, 4),
        );
        inputs.case(public.indicators().len().saturating_sub(1), 3);
        inputs.number(board.dora_in(&board.unseen) as f32 / 6.0);
        let dangers = board.own.kinds().into_iter().map(|kind| self.risks[kind.index()].total());
        inputs.number(20.0 * dangers.sum::<f32>() / board.own.kinds().len() as f32);
    }

    /// The inputs for one discard, which follow those of [`describe`](Self::describe).
    pub fn describe_discard(&self, tile: Tile, inputs: &mut impl Inputs) {
        let (board, public, seat) = (self.board, self.board.public, self.board.seat);
        let (hand, melds) = (board.own.without(tile), public.melds(seat));
        let Prospect { shanten, useful } = self.efficiency.after(tile.kind());
        let (stage, live) = (shanten.max(0) as usize, |kinds| board.unseen.count_in(kinds) as f32);
        let open = public.open().contains(seat);
        inputs.curve((stage, 5), live(useful) / [2.0, 6.0, 10.0, 14.0, 16.0][stage.min(4)], 7);
        inputs.curve((stage, 4), public.tiles_left() as f32 / 14.0, 6);
        inputs.cell(
            (stage, 7),
            (if self.riichi { 4 } else { melds.len().min(3) * usize::from(open) }, 5),
        );
        inputs.curve((stage, 3), 2.0 * self.pressure, 4);
        inputs.cell((usize::from(public.players() == Players::Three), 2), (stage, 6));
        inputs.number(10.0 * self.risks[tile.kind().index()].total());

        let (all, values) = (hand.plus(&self.melded), board.value_honours(seat));
        let (held, pairs) = (hand.kinds(), hand.at_least(2) - hand.at_least(3));
        inputs.curve((0, 1), (board.dora_in(&all) + board.kita_han(seat)) as f32, 7);
        let value_triplets = (all.at_least(3) & values).len();
        inputs.cell((usize::from(open), 2), (value_triplets, 3));
        inputs.cell(
            (usize::from(open), 2),
            (if value_triplets > 0 { 0 } else { live(pairs & values) as usize }, 4),
        );
        inputs.number(live((held - hand.at_least(2)) & values) / 6.0);
        let simples_possible = !self.melded.kinds().meets(KindSet::ORPHANS);
        inputs.cases(
            simples_possible
                .then(|| hand.count_in(KindSet::ORPHANS).min(5) + 6 * usize::from(open)),
            12,
        );
        let off_suit = off_suit(&hand, &self.melded);
        inputs.cases(off_suit.map(|count| count.min(4) + 5 * usize::from(open)), 10);
        inputs.cell((usize::from(has_chi(melds)), 2), (pairs.len(), 7));
        inputs.case(all.at_least(3).len(), 4);
        let joined = held.shifted(1) & held.shifted(-1) & held;
        let loose = held - joined - joined.shifted(1) - joined.shifted(-1) - KindSet::ORPHANS;
        inputs.cell((stage, 4), ((loose & loose.shifted(1)).len(), 4));
        inputs.number(live(useful & pairs) / 4.0);
        inputs.number(live(useful & KindSet::HONOURS) / 8.0);

        self.describe_waits(&hand, tile, useful.when(shanten == 0), inputs);
    }

    /// The live tiles that would win, by how they can be won and how readily others discard them.
    fn describe_waits(&self, hand: &Hand, discard: Tile, waits: KindSet, inputs: &mut impl Inputs) {
        let (board, public, seat) = (self.board, self.board.public, self.board.seat);
        let discarded = public.discarded(seat) | KindSet::of(discard.kind());
        let furiten =
            waits.meets(discarded | public.passed(seat).when(public.riichi().contains(seat)));
        let riichi = if self.riichi { Declared::Riichi } else { Declared::Nothing };
        let situation = Situation { riichi, ..public.plain_ron(seat) };
        let looks_safe = (discarded.shifted(3) | discarded.shifted(-3))
            | public
                .riichi()
                .without(seat)
                .into_iter()
                .fold(KindSet::EMPTY, |kinds, other| kinds | public.safe_against(other));
        let (mut by_ron, mut by_tsumo_only, mut disguised, mut points) = ([0.0; 6], 0.0, 0.0, 0.0);
        for kind in waits {
            let live = board.unseen.count(kind) as f32;
            let win = score(hand, public.melds(seat), kind.into(), &situation, public.rules());
            if win.is_ok() && !furiten {
                by_ron[centrality(kind)] += live;
                disguised += live * f32::from(u8::from(looks_safe.contains(kind)));
            } else if win.is_ok() || !public.open().contains(seat) {
                by_tsumo_only += live;
            }
            points += live * win.map_or(1000, |win| win.value.ron(false).0) as f32;
        }
        by_ron.iter().for_each(|live| inputs.number(live / 4.0));
        inputs.number(by_tsumo_only / 4.0);
        inputs.number(disguised / 4.0);
        inputs.flag(furiten);
        inputs.flag(!waits.is_empty() && by_ron.iter().sum::<f32>() + by_tsumo_only == 0.0);
        let mean_points = points / board.unseen.count_in(waits).max(1) as f32;
        inputs.curve(
            (0, 1),
            if points > 0.0 { 1.0 + libm::log2f(mean_points / 1000.0) } else { 0.0 },
            7,
        );
    }
}

//! The value of a hand that is too far from tenpai to search: a chain of usual steps, scaled by
//! the hand's own useful tiles, that ends in the han that its tiles suggest.

use shiai_odds::{melded, off_suit};
use shiai_riichi::{Hand, KindSet, Prospect};

use super::clock::{Curve, Finish, better};
use super::outlook::Outlook;

/// The useful tiles of a usual closed hand at each shanten.
const USUAL_USEFUL: [f32; 7] = [5.5, 16.0, 30.0, 44.0, 56.0, 68.0, 80.0];
/// The chance to end all simples, by the terminals and honours held.
const TANYAO: [f32; 5] = [0.8, 0.6, 0.3, 0.12, 0.04];
/// The chance to end in one suit, by the tiles held of the other two.
const FLUSH: [f32; 5] = [0.9, 0.7, 0.45, 0.2, 0.05];
/// The chance to make a triplet of a value honour, by the copies held and the copies unseen.
const VALUE_TRIPLET: [[f32; 4]; 2] = [[0.0, 0.0, 0.035, 0.09], [0.0, 0.35, 0.6, 0.6]];

impl Outlook<'_> {
    pub(super) fn estimate(&self, hand: &Hand, prospect: Prospect) -> Curve {
        let (board, stakes, style) = (self.board, self.stakes, self.style);
        let exposed = melded(&self.melds);
        let (all, values) = (hand.plus(&exposed), board.value_honours(board.seat));
        let chance = |table: &[f32], index: usize| table.get(index).copied().unwrap_or(0.0);

        let triplets = (all.at_least(3) & values).len() as f32;
        let hopes = (hand.kinds() & values) - all.at_least(3);
        let hoped: f32 = hopes
            .into_iter()
            .map(|kind| chance(&VALUE_TRIPLET[hand.count(kind) - 1], board.unseen.count(kind)))
            .sum();
        let tanyao = if exposed.kinds().meets(KindSet::ORPHANS) {
            0.0
        } else {
            chance(&TANYAO, hand.count_in(KindSet::ORPHANS))
        };
        let flush = off_suit(hand, &exposed).map_or(0.0, |count| chance(&FLUSH, count));
        // A lone honour dora is seldom kept to the end.
        let loose_dora = (hand.kinds() - all.at_least(2)) & board.dora.kinds() & KindSet::HONOURS;
        let dora = (board.dora_in(&all) + board.kita_han(board.seat)) as f32
            - 0.7 * loose_dora.len() as f32;

        let shanten = (prospect.shanten.max(0) as usize).min(USUAL_USEFUL.len() - 1);
        let useful = board.unseen.count_in(prospect.useful) as f32;
        let loose = hand.kinds() - KindSet::ORPHANS;
        let two_sided = (loose & loose.shifted(1)).len().min(5) as f32;
        // Hands with many useful tiles and two-sided shapes have better steps to come, too.
        let shape = (useful / USUAL_USEFUL[shanten]).sqrt().sqrt() * (0.88 + 0.04 * two_sided);
        let chain = |last: Curve, speed: f32| {
            (1..=shanten).fold(last, |next, stage| {
                let tiles = if stage == shanten { useful } else { USUAL_USEFUL[stage] * shape };
                self.clock.advancing([(tiles * speed * self.draw_chance, &next)].into_iter())
            })
        };
        let finish = |rons: f32, gain: f32| {
            let rate = if shanten == 0 { useful } else { USUAL_USEFUL[0] * shape }
                * self.draw_chance
                * (1.0 + rons);
            Finish { rate, gain: rate * gain }
        };
        let between = |han: f32, gain: &dyn Fn(u8) -> f32| {
            gain(han as u8) * (1.0 - han.fract()) + gain(han as u8 + 1) * han.fract()
        };

        let open_tanyao = if board.public.rules().open_tanyao { tanyao } else { 0.0 };
        let yaku_han = triplets + hoped + open_tanyao + 2.0 * flush;
        let has_yaku = 1.0
            - (1.0 - triplets.min(1.0))
                * (1.0 - hoped.min(0.85))
                * (1.0 - open_tanyao)
                * (1.0 - flush);
        let gain = has_yaku
            * between(dora + 0.2 + yaku_han / has_yaku.max(0.01), &|han| {
                stakes.win(han.max(1), 30)
            });
        let opened = chain(
            self.clock.waiting(finish(style.silent_rons, gain)),
            1.0 + 0.7 * style.call_supply,
        );
        if self.open {
            return opened;
        }
        let han = 1.8 + dora + triplets + 0.4 * hoped + 0.8 * tanyao + 1.5 * flush;
        let closed = chain(
            self.clock.in_riichi(finish(
                style.riichi_rons,
                between(han, &|han| stakes.riichi_win(han, 30)),
            )),
            1.0,
        );
        // Having both ways is worth a little more than the better one.
        let best = better(&closed, &opened);
        std::array::from_fn(|left| best[left] + 0.15 * (closed[left] + opened[left] - best[left]))
    }
}

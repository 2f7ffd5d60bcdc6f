//! Weighing the discards of a hand: what each leaves to play for, against what it risks.

use shiai_odds::centrality;
use shiai_riichi::{Efficiency, Hand, Kind, KindSet, Prospect, Tile};
use tinyvec::ArrayVec;

use super::outlook::Outlook;
use super::search::{DEPTH, Search};

/// The most discards that are searched at [`DEPTH`], where a search is costly.
const DEEP_CANDIDATES: usize = 5;
/// A hand that steps back is only estimated, and this allows for the doubt.
const STEP_BACK: f32 = 0.8;

/// One discard, weighed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Weighed {
    pub tile: Tile,
    pub prospect: Prospect,
    /// What the hand is worth if the tile passes, with no regard for danger.
    pub attack: f32,
    /// The discard's worth in all, and the same if it declares riichi.
    pub score: f32,
    pub riichi: Option<f32>,
}

impl Outlook<'_> {
    /// The worth of holding the tiles as they are, 3n + 1 of them, with `draws` to come.
    pub fn holding(&self, draws: usize, search: bool) -> f32 {
        let prospect = self.tiles.prospect(self.players());
        let curve = if search && prospect.shanten <= DEPTH {
            Search::new(self).values(&self.tiles).as_is
        } else {
            self.estimate(&self.tiles, prospect)
        };
        self.net_of_safety(
            curve[draws.min(self.clock.draws)] * self.flexibility(&self.tiles),
            &self.tiles,
            None,
        )
    }

    /// Weighs discarding each of these kinds, of 3n + 2 tiles. A plain five goes before a red one.
    pub fn discards(&self, kinds: KindSet, search: bool) -> Vec<Weighed> {
        let draws = self.board.public.tiles_left() / self.players().count();
        let efficiency = Efficiency::new(&self.tiles, self.players());
        let estimated = kinds.into_iter().map(|kind| {
            let (tile, prospect) =
                (Tile::new(kind, !self.tiles.contains(kind.into())), efficiency.after(kind));
            let hand = self.tiles.without(tile);
            let attack = self.estimate(&hand, prospect)[draws] * self.flexibility(&hand);
            Weighed { tile, prospect, attack, score: 0.0, riichi: None }
        });
        let mut discards: Vec<Weighed> = estimated.collect();
        let hope =
            |discard: &Weighed| discard.attack - self.dangers.loss[discard.tile.kind().index()];
        discards.sort_by(|a, b| {
            a.prospect.shanten.cmp(&b.prospect.shanten).then(hope(b).total_cmp(&hope(a)))
        });
        if search {
            self.refine(&mut discards, draws);
        }
        for discard in &mut discards {
            let (hand, kind) = (self.tiles.without(discard.tile), discard.tile.kind());
            // Among discards that are otherwise equal, the hand stays as near to tenpai as it can.
            let nearness = self.board.unseen.count_in(discard.prospect.useful) as f32 / 100.0
                - f32::from(discard.prospect.shanten);
            let (passes, loss) =
                (1.0 - self.dangers.chance[kind.index()], self.dangers.loss[kind.index()]);
            discard.score =
                passes * self.net_of_safety(discard.attack, &hand, Some(kind)) - loss + nearness;
            discard.riichi = discard.riichi.map(|value| passes * value - loss + nearness);
        }
        discards
    }

    /// Replaces the estimates of the nearest hands by a search, and scales the others to match.
    fn refine(&self, discards: &mut [Weighed], draws: usize) {
        let Some(least) =
            discards.first().map(|best| best.prospect.shanten).filter(|&shanten| shanten <= DEPTH)
        else {
            return;
        };
        let nearest =
            discards.iter().take_while(|discard| discard.prospect.shanten == least).count();
        // A poor tenpai may be worth breaking, and an open hand may have to step back for a yaku.
        let searched = match least {
            DEPTH => nearest.min(DEEP_CANDIDATES),
            _ if least == 0 || self.open => (nearest + 3).min(discards.len()),
            _ => nearest,
        };
        let (searched, rest) = discards.split_at_mut(searched);
        let best = |discards: &[Weighed]| {
            discards.iter().map(|discard| discard.attack).fold(1.0, f32::max)
        };
        let estimated = best(searched);
        let mut search = Search::new(self);
        for discard in searched.iter_mut() {
            let hand = self.tiles.without(discard.tile);
            if discard.prospect.shanten == 0 && !self.open {
                let finishes = search.finishes(&hand, discard.prospect.useful);
                discard.attack = self.clock.waiting(finishes.silent)[draws];
                discard.riichi = Some(self.clock.in_riichi(finishes.riichi)[draws]);
            } else {
                discard.attack = search.values(&hand).as_is[draws];
            }
            discard.attack *= self.flexibility(&hand);
        }
        let scale = STEP_BACK * (best(searched) / estimated).min(1.2);
        rest.iter_mut().for_each(|discard| discard.attack *= scale);
    }

    /// A factor for the tiles that would improve a hand without lowering its shanten, which the
    /// search does not follow. They are those next to its own, central ones above all.
    fn flexibility(&self, hand: &Hand) -> f32 {
        let (held, unseen) = (hand.kinds(), &self.board.unseen);
        let simples = held - KindSet::ORPHANS;
        let adjacent = (simples.shifted(1) | simples.shifted(-1)) - KindSet::TERMINALS;
        let near = held | held.shifted(1) | held.shifted(-1) | held.shifted(2) | held.shifted(-2);
        let central: usize = held.into_iter().map(|kind| centrality(kind).min(3)).sum();
        let reach = (unseen.count_in(adjacent) + unseen.count_in(near)) as f32 * self.draw_chance;
        let per_tile = 13.0 / hand.len() as f32;
        1.0 + self.style.flexibility
            * (0.5 * (reach * per_tile.sqrt() - 1.1) + 0.02 * (central as f32 * per_tile - 20.0))
    }

    /// A hand's worth less what its next discards would cost if it had to give up.
    fn net_of_safety(&self, attack: f32, hand: &Hand, just_passed: Option<Kind>) -> f32 {
        let losses = hand.iter().map(|tile| {
            if Some(tile.kind()) == just_passed {
                0.0
            } else {
                self.dangers.loss[tile.kind().index()]
            }
        });
        let mut losses: ArrayVec<[f32; 14]> = losses.collect();
        losses.sort_unstable_by(f32::total_cmp);
        // New safe tiles turn up, and the round may end, so later ones count for less.
        let weights = [0.55, 0.3, 0.15].into_iter().take(self.clock.draws);
        let retreat: f32 = losses.iter().zip(weights).map(|(loss, weight)| loss * weight).sum();
        let pushing = attack / (attack + retreat + 1.0);
        attack - retreat * (1.0 - pushing * (1.0 - self.style.safety_reserve))
    }
}

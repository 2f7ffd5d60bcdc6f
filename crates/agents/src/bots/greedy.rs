//! A bot that only races to tenpai.

use shiai_riichi::{Action, Efficiency, Kind, KindSet, Tile, View};

use crate::agent::Agent;

/// Always wins, declares riichi and sets north tiles aside, and never calls. It discards for the
/// least shanten, then for the most useful tiles that it has not seen, then from the outside in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Greedy;

impl Agent for Greedy {
    fn act(&mut self, view: &View) -> Action {
        let legal = view.legal();
        let urgent = [Action::Tsumo, Action::Ron, Action::Pass, Action::Kita, Action::Riichi];
        if let Some(action) = urgent.into_iter().find(|&action| legal.contains(action)) {
            return action;
        }
        if view.public().riichi().contains(view.seat()) {
            return Action::Tsumogiri;
        }

        let efficiency = Efficiency::new(&view.private().tiles(), view.public().players());
        let allowed = view.discardable();
        // Only after a call, which another agent may have made, can the best discards be barred.
        let candidates = Some(efficiency.best_discards() & allowed)
            .filter(|best| !best.is_empty())
            .unwrap_or(allowed);
        let unseen = view.unseen();
        let merit = |kind: Kind| {
            let prospect = efficiency.after(kind);
            let outside =
                if KindSet::HONOURS.contains(kind) { 5 } else { kind.number().abs_diff(5) };
            (-prospect.shanten, unseen.count_in(prospect.useful), outside)
        };
        let kind = candidates.into_iter().max_by_key(|&kind| merit(kind)).unwrap_or_default();
        view.discard_of(Tile::plain(kind))
            .or(view.discard_of(Tile::new(kind, true)))
            .unwrap_or(Action::Pass)
    }
}

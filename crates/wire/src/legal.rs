//! A seat's legal actions, once for each physical tile that they could use.

use shiai_riichi::{Action, ActionSet, ChiPlace, Efficiency, Kind, KindSet, MeldKind, View};
use tinyvec::ArrayVec;

use crate::choice::{ActionType, Choice};
use crate::ids::{HandIds, TileId};
use crate::layout::{Layout, MeldType};

/// The legal actions in RiichiEnv's order: a win first, then discards in the order of the hand, or
/// pon, kan and chi; and a pass last.
pub fn choices(view: &View) -> Vec<Choice> {
    let mut choices = Vec::with_capacity(16);
    for_each_choice(view, |choice| choices.push(choice));
    choices
}

/// Hands each of [`choices`] to `take`, with no list in between.
#[inline(always)]
pub fn for_each_choice(view: &View, mut take: impl FnMut(Choice)) {
    let (legal, hand) = (view.legal(), TileId::hand(view));
    let base = Choice {
        actor: Some(view.seat().index() as u8),
        no_reds: !view.public().rules().red_fives,
        ..Choice::default()
    };
    if legal.contains(Action::Tsumo) {
        take(Choice { action_type: ActionType::Tsumo, tile: TileId::drawn(view), ..base });
    }
    if !(legal & ActionSet::DISCARDS).is_empty() {
        let drawn = TileId::drawn(view).filter(|_| legal.contains(Action::Tsumogiri));
        for id in hand {
            let tsumogiri = Some(id) == drawn;
            if tsumogiri || legal.contains(Action::Discard(base.face(id))) {
                let (tile, tsumogiri) = (Some(id), Some(tsumogiri));
                take(Choice { action_type: ActionType::Discard, tile, tsumogiri, ..base });
            }
        }
    }
    if !(legal - ActionSet::DISCARDS).is_empty() {
        others(view, hand, base, &mut take);
    }
}

fn others(view: &View, mut hand: HandIds, base: Choice, take: &mut dyn FnMut(Choice)) {
    let legal = view.legal();
    hand.sort_unstable();
    let copies = |kind: Kind| hand.into_iter().filter(move |id| id.kind() == kind);
    let mut offer = |action_type, tile, consume_tiles| {
        let choice = Choice { action_type, tile, consume_tiles, ..base };
        if choice.action().is_some_and(|action| legal.contains(action)) {
            take(choice);
        }
    };
    let (none, pair) = (ArrayVec::new(), |a, b| [a, b].into_iter().collect());

    if let Some(called) = TileId::offered(view.public()) {
        let (tile, kind) = (Some(called), called.kind());
        offer(ActionType::Ron, tile, none);
        for (nth, a) in copies(kind).enumerate() {
            copies(kind).skip(nth + 1).for_each(|b| offer(ActionType::Pon, tile, pair(a, b)));
        }
        offer(ActionType::Daiminkan, tile, copies(kind).collect());
        let runs = ChiPlace::ALL.into_iter().rev();
        for [low, high] in runs.filter_map(|place| place.partners(kind)) {
            for a in copies(low) {
                copies(high).for_each(|b| offer(ActionType::Chi, tile, pair(a, b)));
            }
        }
        return offer(ActionType::Pass, None, none);
    }

    offer(ActionType::Riichi, None, none);
    let kans = (legal - ActionSet::DISCARDS).into_iter().filter_map(|action| view.meld_of(action));
    for kan in kans.clone().filter(|kan| kan.kind() == MeldKind::ClosedKan) {
        offer(ActionType::Ankan, copies(kan.lowest()).next(), copies(kan.lowest()).collect());
    }
    for kind in kans.filter(|kan| kan.kind() == MeldKind::AddedKan).map(|kan| kan.lowest()) {
        let melds = Layout::of(view.public()).melds[view.seat()].into_iter();
        for pon in melds.filter(|m| m.meld_type == MeldType::Pon && m.tiles[0].kind() == kind) {
            offer(ActionType::Kakan, copies(kind).next(), pon.tiles);
        }
    }
    offer(ActionType::KyushuKyuhai, None, none);
    let in_riichi = view.public().riichi().contains(view.seat());
    for north in copies(Kind::NORTH).filter(|&id| !in_riichi || Some(id) == TileId::drawn(view)) {
        offer(ActionType::Kita, Some(north), none);
    }
}

/// The kinds that the seat waits on. On its own turn, those that some legal discard would leave.
pub fn waits(view: &View) -> KindSet {
    if view.discardable().is_empty() {
        return view.private().waits();
    }
    let efficiency = Efficiency::new(&view.private().tiles(), view.public().players());
    let after = view.discardable().into_iter().map(|kind| efficiency.after(kind));
    after.filter(|hand| hand.shanten == 0).flat_map(|hand| hand.useful).collect()
}

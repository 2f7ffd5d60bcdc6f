//! The options of a position, each with its value.

use shiai_odds::{Board, Model, Threats};
use shiai_riichi::{Action, Kind, KindSet, Phase, View};

use super::Style;
use super::clock::Clock;
use super::discards::Weighed;
use super::outlook::{Dangers, Outlook};
use super::search::DEPTH;
use super::stakes::Stakes;

/// An action with its value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    pub action: Action,
    pub score: f32,
    /// The discard that the action is or leads to, and its chance to deal in.
    pub discard: Option<(Weighed, f32)>,
}

/// The options that are worth weighing, best first; there is at least one.
pub(super) fn choices(view: &View, style: &Style) -> Vec<Choice> {
    let board = Board::of(view);
    let threats = Threats::new(Model::built_in(), &board);
    let stakes = Stakes::new(&board, style);
    let clock = Clock::new(&board, &threats, &stakes, style);
    let dangers = Dangers::new(&board, &threats, &stakes, style);
    let outlook = Outlook::new(&board, &stakes, &clock, style, &dangers);
    let mut choices = match view.public().phase() {
        Phase::Claim => on_offer(view, &outlook),
        _ => on_turn(view, &outlook),
    };
    choices.sort_by(|a, b| b.score.total_cmp(&a.score));
    choices
}

/// The action that needs no weighing, if there is one.
pub(super) fn obvious(view: &View) -> Option<Action> {
    let (legal, public, tiles) = (view.legal(), view.public(), view.private().tiles());
    let first_of =
        |actions: &[Action]| actions.iter().copied().find(|&action| legal.contains(action));
    if let Some(win) = first_of(&[Action::Tsumo, Action::Ron]) {
        return Some(win);
    }
    if public.riichi().contains(view.seat()) {
        // A kan or a kita, whose ids come after the discard's, only adds to a hand in riichi.
        return legal.into_iter().last();
    }
    let orphans = (tiles.kinds() & KindSet::ORPHANS).len();
    if orphans < 10 && legal.contains(Action::NineTerminals) {
        return Some(Action::NineTerminals);
    }
    if legal.contains(Action::Kita) {
        let shanten = tiles.shanten(public.players());
        let needed = tiles.without(Kind::NORTH.into()).shanten(public.players()) > shanten
            && (shanten <= 0 || orphans >= 10);
        return (!needed).then_some(Action::Kita);
    }
    let no_call_helps = legal.contains(Action::Pass) && helpful_calls(view).next().is_none();
    no_call_helps.then_some(Action::Pass)
}

/// The calls that bring the hand nearer to tenpai, or at no loss of ground make a kan or a yaku.
fn helpful_calls(view: &View) -> impl Iterator<Item = (Action, shiai_riichi::Meld)> {
    let (public, hand) = (view.public(), *view.private().hand());
    let shanten = hand.shanten(public.players());
    let calls = view.legal().into_iter().filter_map(|action| Some((action, view.meld_of(action)?)));
    calls.filter(move |(_, meld)| {
        let rest = meld.taken().iter().fold(hand, |rest, &tile| rest.without(tile));
        let gains_anyway = meld.is_kan() || KindSet::HONOURS.contains(meld.lowest());
        rest.shanten(public.players()) < shanten + i8::from(gains_anyway)
    })
}

fn with_discard(action: Action, score: f32, discard: Weighed, outlook: &Outlook) -> Choice {
    Choice {
        action,
        score,
        discard: Some((discard, outlook.dangers.chance[discard.tile.kind().index()])),
    }
}

/// A kan's worth: its new dora helps the hand, and every opponent in riichi more.
fn kan(action: Action, outlook: &Outlook, search: bool) -> Choice {
    let (public, value) = (outlook.board.public, outlook.holding(outlook.clock.draws, search));
    let opponents = outlook.stakes.small(100.0 + 700.0 * public.riichi().len() as f32);
    Choice { action, score: value * outlook.style.kan_bonus - opponents, discard: None }
}

fn on_turn(view: &View, outlook: &Outlook) -> Vec<Choice> {
    let declared = view.public().phase() == Phase::RiichiDiscard;
    let discards = outlook.discards(view.discardable(), true);
    let plain = discards.iter().filter_map(|&discard| {
        let score = discard.riichi.filter(|_| declared).unwrap_or(discard.score);
        Some(with_discard(view.discard_of(discard.tile)?, score, discard, outlook))
    });
    let riichi = discards.iter().filter_map(|&discard| {
        Some(with_discard(Action::Riichi, discard.riichi?, discard, outlook))
    });
    let riichi = riichi
        .filter(|_| view.legal().contains(Action::Riichi))
        .min_by(|a, b| b.score.total_cmp(&a.score));
    let kans = view
        .legal()
        .into_iter()
        .filter_map(|action| Some(kan(action, &outlook.with_meld(view.meld_of(action)?), true)));
    plain.chain(riichi).chain(kans).collect()
}

fn on_offer(view: &View, outlook: &Outlook) -> Vec<Choice> {
    let (public, players) = (view.public(), outlook.players());
    // Both sides of the comparison are searched, or neither is.
    let search = outlook.tiles.shanten(players) <= DEPTH;
    let draws = (public.tiles_left() + players.count()
        - players.turns_between(public.turn(), view.seat()))
        / players.count();
    let pass =
        Choice { action: Action::Pass, score: outlook.holding(draws, search), discard: None };
    let calls = helpful_calls(view).filter_map(|(action, meld)| {
        let called = outlook.with_meld(meld);
        let mut choice = if meld.is_kan() {
            kan(action, &called, search)
        } else {
            let kinds = called.tiles.kinds() - meld.swaps().when(public.rules().kuikae_forbidden);
            let best = called
                .discards(kinds, search)
                .into_iter()
                .min_by(|a, b| b.score.total_cmp(&a.score))?;
            with_discard(action, best.score, best, outlook)
        };
        // With nothing to gain, the hand keeps its tiles for defence.
        choice.score -= 10.0
            + if outlook.open { 0.0 } else { (1.0 - outlook.style.openness) * choice.score.abs() };
        Some(choice)
    });
    [pass].into_iter().chain(calls).collect()
}

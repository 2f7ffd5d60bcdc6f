//! The strong built-in bot. It puts a value on each option, in points, and takes the best.

mod clock;
mod dilemma;
mod estimate;
mod outlook;
mod reason;
mod search;
mod stakes;
mod style;

pub use dilemma::{Dilemma, SCHEMA};
pub use style::Style;

use shiai_logs::Opinion;
use shiai_odds::{Board, Model, Threats};
use shiai_riichi::{Action, Kind, KindSet, Phase, View};

use crate::agent::Agent;
use clock::Clock;
use outlook::{Dangers, Outlook, Weighed};
use search::DEPTH;
use stakes::Stakes;

/// The gap in value at which an option gets 1/e of the weight of a better one.
const TEMPERATURE: f32 = 100.0;

/// Searches for the fastest and most valuable hand, calls for a yaku, weighs each discard's danger
/// by the odds, and plays for its final place. It has no randomness, and no memory between moves.
///
/// ```
/// use shiai_agents::{Agent, Sensei};
/// use shiai_riichi::{Rules, Table};
///
/// let table = Table::new(Rules::default(), 7, &mut ());
/// let opinion = Sensei::default().explain(&table.next_view().unwrap());
/// assert_eq!(opinion.action, opinion.candidates[0].action);
/// assert!(opinion.reason.contains("useful tiles"));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Sensei {
    style: Style,
}

/// An action with its value.
#[derive(Clone, Copy, Debug)]
struct Choice {
    action: Action,
    score: f32,
    /// The discard that the action is or leads to, and its chance to deal in.
    discard: Option<(Weighed, f32)>,
}

impl Sensei {
    /// A sensei with another temperament.
    pub fn new(style: Style) -> Sensei {
        Sensei { style }
    }

    /// The options that are worth weighing, best first; there is at least one.
    fn choices(&self, view: &View) -> Vec<Choice> {
        let board = Board::of(view);
        let threats = Threats::new(Model::built_in(), &board);
        let stakes = Stakes::new(&board, &self.style);
        let (clock, dangers) = (
            Clock::new(&board, &threats, &stakes, &self.style),
            Dangers::new(&board, &threats, &stakes, &self.style),
        );
        let outlook = Outlook::new(&board, &stakes, &clock, &self.style, &dangers);
        let mut choices = if view.public().phase() == Phase::Claim {
            on_offer(view, &outlook)
        } else {
            on_turn(view, &outlook)
        };
        choices.sort_by(|a, b| b.score.total_cmp(&a.score));
        choices
    }
}

impl Agent for Sensei {
    fn act(&mut self, view: &View) -> Action {
        obvious(view).or_else(|| Some(self.choices(view).first()?.action)).unwrap_or(Action::Pass)
    }

    fn explain(&mut self, view: &View) -> Opinion {
        let (scores, reason) = match obvious(view) {
            Some(action) => (vec![(action, 0.0)], reason::for_obvious(view, action)),
            None => {
                let choices = self.choices(view);
                (
                    choices.iter().map(|choice| (choice.action, choice.score.round())).collect(),
                    reason::for_best(view, &choices),
                )
            }
        };
        Opinion::of_scores(scores, TEMPERATURE, reason).unwrap_or(Action::Pass.into())
    }
}

/// The action that needs no weighing, if there is one.
fn obvious(view: &View) -> Option<Action> {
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

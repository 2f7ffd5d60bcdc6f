//! Sensei's options as questions for criteria: push or fold, declare or not, call or pass.

use shiai_criteria::{Action as Answer, Field, Question, Schema, State, Value};
use shiai_odds::Odds;
use shiai_riichi::{Action, Phase, View};

use super::Style;
use super::choices::{Choice, choices, obvious};

/// What criteria can say about riichi.
#[rustfmt::skip]
pub static SCHEMA: Schema = Schema {
    fields: &[
        Field::number("shanten", "After the pushing discard or the call; 0 is tenpai"),
        Field::number("useful_tiles", "Unseen tiles that would then lower the shanten, or win"),
        Field::number("dora", "Dora and red fives held"),
        Field::flag("open", "The hand has an open meld"),
        Field::number("win_chance", "The chance to win after the pushing discard, in percent; 0 at a call"),
        Field::number("hand_value", "The points to expect from that win, without a riichi; 0 at a call"),
        Field::number("push_risk", "The chance that the pushing discard, or the one after the call, deals in, in percent"),
        Field::number("fold_risk", "The same for the safest discard; 0 at a call"),
        Field::number("riichi_opponents", "Opponents in riichi"),
        Field::number("threat", "The highest chance that an opponent is tenpai, in percent"),
        Field::number("tiles_left", "Tiles left to draw"),
        Field::flag("dealer", "The seat is the dealer"),
        Field::number("rank", "The present place, from 1"),
        Field::number("lead", "Points ahead of the best opponent; negative if behind"),
        Field::number("rounds_left", "Rounds scheduled after this one"),
        Field::number("push_gain", "The points by which sensei prefers pushing to folding"),
        Field::number("riichi_gain", "The points by which it prefers riichi to dama"),
        Field::number("call_gain", "The points by which it prefers its best call to passing"),
    ],
    questions: &[
        Question {
            name: "discard",
            about: "Should the hand be pushed or folded?",
            actions: &[
                Answer::new("push", "The discard that is best for the hand, whatever its danger"),
                Answer::new("fold", "The safest discard, with no riichi or kan"),
                Answer::new("balance", "Sensei's own discard, which weighs the two"),
            ],
        },
        Question {
            name: "declare",
            about: "Should riichi be declared?",
            actions: &[Answer::new("riichi", "Declares riichi"), Answer::new("dama", "Stays silent")],
        },
        Question {
            name: "claim",
            about: "Should the tile on offer be called?",
            actions: &[Answer::new("call", "Makes sensei's best call"), Answer::new("pass", "Lets the tile go")],
        },
    ],
};

/// A decision that leaves something to criteria. What they leave open, sensei decides.
pub struct Dilemma {
    /// What the criteria read.
    pub state: State,
    /// Sensei's own choice.
    usual: Action,
    /// The move behind each answer to each question, if it is legal.
    moves: [Vec<Option<Action>>; 3],
}

fn risk(choice: &Choice) -> f32 {
    choice.discard.map_or(0.0, |(_, risk)| risk)
}

impl Dilemma {
    /// The dilemma of this view, or else the move that needs no criteria.
    pub fn of(view: &View) -> Result<Dilemma, Action> {
        obvious(view).map_or(Ok(()), Err)?;
        let choices = choices(view, &Style::default());
        let usual = choices.first().map_or(Action::Pass, |best| best.action);
        if view.public().phase() == Phase::RiichiDiscard || choices.len() < 2 {
            return Err(usual);
        }
        // Choices come best first, and of equal ones `min_by` takes the first.
        let find = |wanted: &dyn Fn(Action) -> bool| choices.iter().find(|one| wanted(one.action));
        let discards = choices.iter().filter(|choice| view.discarded_by(choice.action).is_some());
        let attack = |choice: &Choice| choice.discard.map_or(0.0, |(weighed, _)| weighed.attack);
        let push = discards.clone().min_by(|a, b| attack(b).total_cmp(&attack(a)));
        let fold = discards.min_by(|a, b| risk(a).total_cmp(&risk(b)));
        let (riichi, pass) = (find(&|it| it == Action::Riichi), find(&|it| it == Action::Pass));
        let balance = push.and(find(&|action| action != Action::Riichi));
        let call = pass.and(find(&|action| action != Action::Pass));
        let options =
            [vec![push, fold, balance], vec![riichi, riichi.and(balance)], vec![call, pass]];

        let gains = [(push, fold), (riichi, balance), (call, pass)];
        let gains = gains.map(|(a, b)| a.zip(b).map_or(0.0, |(a, b)| a.score - b.score));
        let facts = Facts::of(view, push.or(call), fold.map_or(0.0, risk));
        let moves =
            options.map(|each| each.iter().map(|one| Some((*one)?.action)).collect::<Vec<_>>());
        let legal = moves.iter().map(|each| each.iter().map(Option::is_some).collect()).collect();
        let state = State { values: facts.values(view, gains), prose: facts.prose(view), legal };
        Ok(Dilemma { state, usual, moves })
    }

    /// The move that these answers come to. Folding goes before declaring.
    pub fn action(&self, answers: &[Option<usize>]) -> Action {
        const FOLD: Option<usize> = Some(1);
        let [discard, declare, claim] =
            [0, 1, 2].map(|question| *self.moves[question].get((*answers.get(question)?)?)?);
        let riichi = Some(declare.unwrap_or(self.usual)).filter(|&it| it == Action::Riichi);
        let riichi = riichi.filter(|_| answers.first() != Some(&FOLD));
        claim.or(riichi).or(discard).or(declare).unwrap_or(self.usual)
    }

    /// The move behind one answer to one question.
    pub fn move_of(&self, question: usize, answer: usize) -> Option<Action> {
        self.moves[question][answer]
    }
}

/// What holds if the hand goes forward.
struct Facts {
    shanten: i8,
    useful: usize,
    win: f32,
    value: f32,
    push_risk: f32,
    fold_risk: f32,
    threat: f32,
}

impl Facts {
    fn of(view: &View, forward: Option<&Choice>, fold_risk: f32) -> Facts {
        let (odds, discard) = (Odds::of(view), forward.and_then(|choice| choice.discard));
        let now = || view.private().hand().prospect(view.public().players());
        let prospect = discard.map_or_else(now, |(weighed, _)| weighed.prospect);
        let own = discard.and_then(|(weighed, _)| odds.discard(weighed.tile));
        Facts {
            shanten: prospect.shanten,
            useful: view.unseen().count_in(prospect.useful),
            win: own.map_or(0.0, |odds| odds.win),
            value: own.map_or(0.0, |odds| odds.value),
            push_risk: forward.map_or(0.0, risk),
            fold_risk,
            threat: odds.tenpai.0.into_iter().fold(0.0, f32::max),
        }
    }

    fn values(&self, view: &View, gains: [f32; 3]) -> Vec<Value> {
        let (public, seat, board) = (view.public(), view.seat(), shiai_odds::Board::of(view));
        let (position, whole) = (public.position(), |number: f32| f64::from(number.round()).into());
        let percent = |chance: f32| (f64::from((1000.0 * chance).round()) / 10.0).into();
        let held = board.own.plus(&shiai_odds::melded(public.melds(seat)));
        let rival = board.opponents().map(|other| position.scores[other]).max().unwrap_or_default();
        let values = [
            whole(self.shanten.into()),
            whole(self.useful as f32),
            whole((board.dora_in(&held) + board.kita_han(seat)) as f32),
            public.open().contains(seat).into(),
            percent(self.win),
            whole((self.value / 100.0).round() * 100.0),
            percent(self.push_risk),
            percent(self.fold_risk),
            whole(public.riichi().without(seat).len() as f32),
            percent(self.threat),
            whole(public.tiles_left() as f32),
            (public.dealer() == seat).into(),
            whole(position.ranks(public.players())[seat].into()),
            whole((position.scores[seat] - rival).0 as f32),
            whole(public.rounds_left() as f32),
        ];
        values.into_iter().chain(gains.map(whole)).collect()
    }

    fn prose(&self, view: &View) -> String {
        let public = view.public();
        let hand = match self.shanten {
            ..=0 if self.useful >= 6 => "The hand is ready, with a wide wait.",
            ..=0 => "The hand is ready, with a narrow wait.",
            1 => "The hand is one step from ready.",
            _ => "The hand is far from ready.",
        };
        let worth = match self.value {
            0.0 => "",
            ..5000.0 => " It is cheap.",
            _ => " It is valuable.",
        };
        let threat = match self.threat {
            _ if !public.riichi().without(view.seat()).is_empty() => "An opponent is in riichi.",
            0.5.. => "An opponent is probably ready.",
            _ => "No opponent seems ready.",
        };
        let risk = if self.push_risk >= 0.03 { "dangerous" } else { "fairly safe" };
        let stage = if public.tiles_left() > 30 { "early" } else { "late" };
        format!("{hand}{worth} {threat} The best discard is {risk}. It is {stage} in the round.")
    }
}

//! Small random changes to criteria, made to fit the states that really come up.

use std::collections::HashSet;
use std::ops::Range;

use fastrand::Rng;

use super::trial::Trial;
use crate::rules::condition::{Condition, Operand, Relation, Test};
use crate::rules::sentence::Place;
use crate::rules::words::{self, sentences};
use crate::{Agent, Backend, Criteria, Criterion, Kind, Section, State, Value};

/// Changes that are tried for one proposal.
const ATTEMPTS: usize = 200;
/// The most states that a change is tried on, and the share of them that it must alter.
const STATES: usize = 400;
const NOTICEABLE: f64 = 0.005;

type Behaviour = Vec<Vec<Option<usize>>>;

pub(super) struct Mutator<'a> {
    parent: &'a Criteria,
    states: Vec<&'a State>,
    random: Rng,
    /// What `rules` makes of the parent, if it can read it.
    usual: Option<Behaviour>,
    behaviours: HashSet<Behaviour>,
    files: HashSet<String>,
}

/// A sentence of a criterion: its place, and its condition's if `rules` can read one.
struct Found {
    span: Range<usize>,
    condition: Option<(Range<usize>, Condition)>,
}

/// A number with two significant digits.
fn rounded(number: f64) -> f64 {
    format!("{number:.1e}").parse().unwrap_or(number)
}

impl<'a> Mutator<'a> {
    pub fn new(parent: &'a Criteria, trials: &'a [Trial], seed: u64) -> Mutator<'a> {
        let mut random = Rng::with_seed(seed);
        let kept = |trial: &'a Trial| trial.sampled.iter().chain(trial.last.front().map(|l| &l.0));
        let states = random.choose_multiple(trials.iter().flat_map(kept), STATES);
        let (behaviours, files) = (HashSet::new(), HashSet::from([parent.to_string()]));
        let mut mutator = Mutator { parent, states, random, usual: None, behaviours, files };
        mutator.usual = mutator.behaviour(parent);
        mutator
    }

    fn behaviour(&self, criteria: &Criteria) -> Option<Behaviour> {
        let agent = Agent::new(criteria.clone(), Backend::Rules).ok()?;
        self.states.iter().map(|state| Some(agent.decide(state, 0).ok()?.choices())).collect()
    }

    /// Whether these criteria have not been seen before.
    pub fn is_new(&mut self, criteria: &Criteria) -> bool {
        self.files.insert(criteria.to_string())
    }

    /// Criteria that act differently from the parent and from each earlier proposal. Trying them on
    /// stored states costs next to nothing, and spares episodes for changes that do something.
    pub fn propose(&mut self) -> Option<Criteria> {
        for _ in 0..ATTEMPTS {
            let mut child = self.parent.clone();
            if self.take_up_questions(&mut child) {
                if self.is_new(&child) {
                    return Some(child);
                }
                continue;
            }
            let changes = 1 + usize::from(self.random.u8(..4) == 0);
            if (0..changes).any(|_| self.change(&mut child).is_none()) || !self.is_new(&child) {
                continue;
            }
            let Some(usual) = &self.usual else { return Some(child) };
            let Some(own) = self.behaviour(&child) else { continue };
            let altered = own.iter().zip(usual).filter(|(own, usual)| own != usual).count();
            if altered as f64 > NOTICEABLE * own.len() as f64 && self.behaviours.insert(own) {
                return Some(child);
            }
        }
        None
    }

    /// Now and then answers the questions that the criteria leave open, mostly in place of the others,
    /// since a game may offer several ways to play it. The actions come in a random order, of which
    /// the first legal one is taken, and later changes give them conditions.
    fn take_up_questions(&mut self, child: &mut Criteria) -> bool {
        let is_open =
            |&(question, _): &(usize, _)| child.sections.iter().all(|it| it.question != question);
        let open: Vec<_> = child.schema.questions.iter().enumerate().filter(is_open).collect();
        if open.is_empty() || self.usual.is_none() || self.random.u8(..8) > 0 {
            return false;
        }
        if self.random.u8(..4) > 0 {
            child.sections.clear();
        }
        for (question, asked) in open {
            let always = |action| Criterion { action, text: "Otherwise.".into(), line: 0 };
            let mut criteria: Vec<_> = (0..asked.actions.len()).map(always).collect();
            self.random.shuffle(&mut criteria);
            child.sections.push(Section { question, criteria });
        }
        true
    }

    fn change(&mut self, child: &mut Criteria) -> Option<()> {
        let schema = child.schema;
        let section = self.random.choice(&mut child.sections)?;
        let index = self.random.choice(0..section.criteria.len())?;
        let (criterion, place) =
            (&section.criteria[index], self.random.usize(..section.criteria.len()));
        let reader = Place { schema, section, action: criterion.action };
        let found = sentences(&criterion.text).into_iter().map(|words| Found {
            span: words::span(&words),
            condition: reader.read(&words).ok().and_then(|sentence| sentence.condition),
        });
        let mut found: Vec<Found> = found.collect();
        let (count, one) = (found.len(), self.random.choice(0..found.len())?);
        let (Found { span, condition }, text) =
            (found.swap_remove(one), &mut section.criteria[index].text);
        match self.random.u8(..20) {
            0..9 => {
                let (span, mut condition) = condition?;
                self.alter(&mut condition)?;
                text.replace_range(span, &condition.spelt(schema).to_string());
            }
            9..14 => {
                let opening = self.random.choice(["Also when", "Also whenever", "Never when"])?;
                let stop = if text.ends_with(['.', ';', '!']) { "" } else { "." };
                *text += &format!("{stop} {opening} {}.", self.condition()?.spelt(schema));
            }
            14 if count > 1 => {
                let end = text[span.end..].find(' ').map_or(text.len(), |at| span.end + at + 1);
                text.replace_range(span.start..end, "");
                text.truncate(text.trim_end().len());
            }
            15 => {
                let said = &text[span.clone()];
                let (from, to) = ("henever ", "hen ");
                let (from, to) = if said.contains(from) { (from, to) } else { (to, from) };
                text.replace_range(span, &said.replacen(from, to, 1));
            }
            16 | 17 => {
                let moved = section.criteria.remove(index);
                section.criteria.insert(place, moved);
            }
            18 if section.criteria.len() > 2 => drop(section.criteria.remove(index)),
            _ => {
                let is_unused =
                    |&action: &usize| section.criteria.iter().all(|c| c.action != action);
                let actions = 0..schema.questions[section.question].actions.len();
                let action = self.random.choice(actions.filter(is_unused).collect::<Vec<_>>())?;
                let text = format!("When {}.", self.condition()?.spelt(schema));
                section.criteria.insert(place, Criterion { action, text, line: 0 });
            }
        }
        Some(())
    }

    fn alter(&mut self, Condition(cases): &mut Condition) -> Option<()> {
        let case = self.random.choice(0..cases.len())?;
        let (test, state) = (self.random.choice(0..cases[case].len())?, self.state()?);
        match (self.random.u8(..10), cases[case][test]) {
            (0..5, old @ Test { operand: Operand::Value(Value::Number(number)), .. }) => {
                let number = match state.values[old.field] {
                    Value::Number(seen) if self.random.bool() => (number + seen) / 2.0,
                    _ => number * (1.6 * self.random.f64() - 0.8).exp(),
                };
                cases[case][test].operand = Operand::Value(rounded(number).into());
            }
            (0..3, old) => cases[case][test] = self.test(old.field, state)?,
            (3..6, _) => cases[case].push(self.any_test(state)?),
            (6 | 7, _) if cases[case].len() > 1 => drop(cases[case].remove(test)),
            (6 | 7, _) if cases.len() > 1 => drop(cases.remove(case)),
            (8, _) => cases[case][test] = self.any_test(state)?,
            _ => cases.extend(self.condition()?.0),
        }
        Some(())
    }

    fn state(&mut self) -> Option<&'a State> {
        self.random.choice(&self.states).copied()
    }

    /// One or two tests that some state passes.
    fn condition(&mut self) -> Option<Condition> {
        let (state, count) = (self.state()?, self.random.usize(1..=2));
        let mut tests = (0..count).map(|_| self.any_test(state)).collect::<Option<Vec<_>>>()?;
        tests.dedup();
        Some(Condition(vec![tests]))
    }

    fn any_test(&mut self, state: &State) -> Option<Test> {
        let fields = state.values.len();
        (0..8).find_map(|_| {
            let field = self.random.choice(0..fields)?;
            self.test(field, state)
        })
    }

    /// A test of this field that tells `state` from some other.
    fn test(&mut self, field: usize, state: &State) -> Option<Test> {
        let own = state.values[field];
        let other =
            (0..32).filter_map(|_| Some(self.state()?.values[field])).find(|v| *v != own)?;
        let (relation, value) = match (own, other, self.parent.schema.fields[field].kind) {
            (Value::Number(own), Value::Number(other), _) => {
                let relation = if own < other { Relation::Below } else { Relation::Above };
                (relation, rounded((own + other) / 2.0).into())
            }
            (.., Kind::Word(_)) if self.random.u8(..3) == 0 => (Relation::IsNot, other),
            _ => (Relation::Is, own),
        };
        Some(Test { field, relation, operand: Operand::Value(value) })
    }
}

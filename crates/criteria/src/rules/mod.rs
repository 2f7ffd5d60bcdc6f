//! The `rules` back end, which reads criteria by a fixed grammar. `docs/criteria.md` states it.

pub(crate) mod condition;
pub(crate) mod sentence;
pub(crate) mod words;

use std::fmt;

use serde::Serialize;

use crate::file::{Criteria, Section};
use crate::game::State;
use crate::{Error, Result};
use condition::{Flaw, Test};
use sentence::{Meaning, Place, Urge};

/// A sentence that `rules` cannot act on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Unread {
    /// The line of its criterion.
    pub line: usize,
    /// Its action.
    pub action: &'static str,
    /// The sentence.
    pub sentence: String,
    /// Why not.
    pub cause: String,
}

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Unread { line, action, sentence, cause } = self;
        write!(f, "line {line}: {action}: rules cannot act on {sentence:?}: {cause}")
    }
}

/// The sentences of one criterion, each with its text.
type Rule = Vec<(Meaning, String)>;

/// Criteria as `rules` understands them: a rule for each criterion of each section.
#[derive(Debug, Default)]
pub(crate) struct Rulebook {
    sections: Vec<Vec<Rule>>,
    unread: Vec<Unread>,
}

/// A reason to take an action now.
struct Claim<'a> {
    action: usize,
    urge: Urge,
    tests: &'a [Test],
    sentence: &'a str,
    rule: &'a Rule,
}

impl Claim<'_> {
    /// Whether it is an exception to the other: it has all of its tests, and more.
    fn narrows(&self, other: &Claim) -> bool {
        let covers = |a: &Claim, b: &Claim| b.tests.iter().all(|test| a.tests.contains(test));
        let both_count = !other.tests.is_empty() && self.urge != Urge::Otherwise;
        both_count && self.action != other.action && covers(self, other) && !covers(other, self)
    }

    fn goes_before(&self, other: &Claim) -> bool {
        let names = |meaning: &Meaning| matches!(meaning, Meaning::Before(actions) if actions.contains(&other.action));
        self.urge != Urge::Otherwise && self.rule.iter().any(|(meaning, _)| names(meaning))
    }
}

impl Rulebook {
    pub fn read(criteria: &Criteria) -> Result<Rulebook> {
        let mut book = Rulebook::default();
        for section in &criteria.sections {
            let (question, mut rules) = (criteria.question(section), Vec::new());
            for criterion in &section.criteria {
                let place = Place { schema: criteria.schema, section, action: criterion.action };
                let (line, action) = (criterion.line, question.actions[criterion.action].name);
                let mut rule = Rule::new();
                for words in words::sentences(&criterion.text) {
                    let sentence = criterion.text[words::span(&words)].to_owned();
                    match place.read(&words) {
                        Ok(read) => rule.push((read.meaning, sentence + ".")),
                        Err(Flaw::Unread(cause)) => {
                            book.unread.push(Unread { line, action, sentence, cause });
                        }
                        Err(Flaw::Wrong(cause)) => {
                            return Err(Error::Setup(format!("line {line}: {action}: {cause}")));
                        }
                    }
                }
                rules.push(rule);
            }
            book.sections.push(rules);
        }
        let mut meanings = book.sections.iter().flatten().flatten();
        if !meanings.any(|(meaning, _)| matches!(meaning, Meaning::Call { .. })) {
            let unread: String = book.unread.iter().map(|unread| format!("\n{unread}")).collect();
            return Err(Error::Setup(format!(
                "no sentence tells rules when to act; free wording needs --backend jev or nli{unread}"
            )));
        }
        Ok(book)
    }

    pub fn unread(&self) -> &[Unread] {
        &self.unread
    }

    /// The action that the section of this index calls for, and the sentence that does.
    pub fn winner(&self, index: usize, section: &Section, state: &State) -> Option<(usize, &str)> {
        let (values, mut claims) = (&state.values[..], Vec::new());
        for (criterion, rule) in section.criteria.iter().zip(&self.sections[index]) {
            let action = criterion.action;
            let is_forbidden = rule.iter().any(|(meaning, _)| match meaning {
                Meaning::Forbid(when) => when.holds(values),
                Meaning::Call { only, when, .. } => *only && !when.holds(values),
                Meaning::Before(_) => false,
            });
            if is_forbidden || !state.legal[section.question][action] {
                continue;
            }
            // "Only when" limits the other sentences, and calls for the action if none does.
            let has_other =
                rule.iter().any(|one| matches!(one.0, Meaning::Call { only: false, .. }));
            for (meaning, sentence) in rule {
                if let &Meaning::Call { urge, only, ref when } = meaning
                    && !(only && has_other)
                {
                    let claim = |tests| Claim { action, urge, tests, sentence, rule };
                    claims.extend(when.cases(values).map(claim));
                }
            }
        }
        // A claim that is beaten hands its place in the order to the one that beat it.
        let mut best = claims.iter().min_by_key(|claim| claim.urge)?;
        for _ in 0..claims.len() {
            let beats = |other: &&Claim| {
                other.goes_before(best) || (other.narrows(best) && !best.goes_before(other))
            };
            match claims.iter().filter(beats).min_by_key(|claim| claim.urge) {
                Some(better) => best = better,
                None => break,
            }
        }
        Some((best.action, best.sentence))
    }
}

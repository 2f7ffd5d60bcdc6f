//! What one sentence says of its action.

use std::ops::Range;

use super::condition::{Condition, Flaw, compares};
use super::words::{Word, span};
use crate::file::Section;
use crate::game::{Question, Schema};

/// The words that bring in a condition.
const LINKS: &[&str] = &["when", "whenever", "if", "while", "unless"];
const NEGATIONS: &[&str] = &["not", "never", "don't", "dont", "avoid", "stop", "no"];
/// Words that say nothing of which action is meant.
const FILLERS: &[&str] = &[
    "do",
    "only",
    "always",
    "select",
    "choose",
    "pick",
    "try",
    "prefer",
    "then",
    "to",
    "this",
    "it",
    "instead",
    "but",
    ",",
    "otherwise",
    "else",
];

/// How strongly a sentence calls for its action, from the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Urge {
    Whenever,
    When,
    Otherwise,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Meaning {
    /// The action is called for. With `only`, it is also ruled out at other times.
    Call { urge: Urge, only: bool, when: Condition },
    /// The action is ruled out.
    Forbid(Condition),
    /// The action goes before these others.
    Before(Vec<usize>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sentence {
    pub meaning: Meaning,
    /// Its condition as written, and where that stands in the criterion.
    pub condition: Option<(Range<usize>, Condition)>,
}

/// The place of a sentence: under `action`, among the other criteria of `section`.
pub(crate) struct Place<'a> {
    pub schema: &'a Schema,
    pub section: &'a Section,
    pub action: usize,
}

fn has(words: &[Word], any: &[&str]) -> bool {
    words.iter().any(|word| word.is(any))
}

/// The words that carry meaning, joined as in an action's name.
fn gist(words: &[Word]) -> String {
    let words = words.iter().filter(|word| !word.is(FILLERS) && !word.is(NEGATIONS));
    words.map(|word| word.text.replace('-', "_") + "_").collect()
}

impl Place<'_> {
    fn question(&self) -> &Question {
        &self.schema.questions[self.section.question]
    }

    pub fn read(&self, words: &[Word]) -> Result<Sentence, Flaw> {
        let Some(link) = words.iter().position(|word| word.is(LINKS)) else {
            return Ok(Sentence { meaning: self.without_condition(words)?, condition: None });
        };
        let (mut order, mut tests) = (words[..link].to_vec(), &words[link + 1..]);
        // "When ..., do this": the condition ends at a comma that does not go on with it.
        let ends = |pair: &[Word]| {
            pair[0].is(&["then"]) || (pair[0].is(&[","]) && !pair[1].is(&["and", "or", "but"]))
        };
        if gist(&order).is_empty()
            && let Some(end) = tests.windows(2).position(ends)
        {
            let rest = &tests[end + 1..];
            let is_field = |word: &Word| {
                let mut names = self.schema.fields.iter().flat_map(|field| field.names());
                names.any(|name| name == word.text) && word.text.contains('_')
            };
            if has(rest, LINKS) || compares(rest, self.schema) || rest.iter().any(is_field) {
                return Err(Flaw::Unread("join its conditions with \"and\" or \"or\"".into()));
            }
            order.extend_from_slice(rest);
            tests = &tests[..end];
        }
        let mut when = Condition::read(tests, self.schema)?;
        let condition = Some((span(tests), when.clone()));
        self.check_subject(&order)?;
        if compares(&order, self.schema) || has(&order, &["except", "even"]) {
            return Err(Flaw::Unread("its conditions must all follow one \"when\"".into()));
        }
        let (negative, unless) = (has(&order, NEGATIONS), words[link].is(&["unless"]));
        if unless {
            when = when.not()?;
        }
        let meaning = if negative {
            Meaning::Forbid(when)
        } else {
            let urge = match words[link].is(&["whenever"]) {
                true => Urge::Whenever,
                false if has(&order, &["otherwise", "else"]) => Urge::Otherwise,
                false => Urge::When,
            };
            Meaning::Call { urge, only: has(&order, &["only"]), when }
        };
        Ok(Sentence { meaning, condition })
    }

    /// A sentence that begins by naming another action is not about this one.
    fn check_subject(&self, order: &[Word]) -> Result<(), Flaw> {
        let (gist, actions) = (gist(order), self.question().actions);
        let begins = |name: &&str| gist.starts_with(&format!("{name}_"));
        match actions.iter().map(|action| action.name).filter(begins).max_by_key(|name| name.len())
        {
            Some(other) if other != actions[self.action].name => {
                Err(Flaw::Unread(format!("it speaks of {other}, so it belongs under that action")))
            }
            _ => Ok(()),
        }
    }

    fn without_condition(&self, words: &[Word]) -> Result<Meaning, Flaw> {
        let none = || Flaw::Unread("it has no condition".into());
        let call = |urge| Ok(Meaning::Call { urge, only: false, when: Condition::always() });
        if compares(words, self.schema) {
            return Err(Flaw::Unread("its condition must follow \"when\" or \"if\"".into()));
        }
        if has(words, NEGATIONS) {
            let name = self.question().actions[self.action].name;
            let is_plain = [String::new(), format!("{name}_")].contains(&gist(words));
            return is_plain.then(|| Meaning::Forbid(Condition::always())).ok_or_else(none);
        }
        self.check_subject(words)?;
        if let Some(link) = words.iter().position(|word| word.is(&["before"])) {
            return self.others(&words[link + 1..]).map(Meaning::Before);
        }
        match words {
            _ if has(words, &["otherwise", "else", "default"]) => call(Urge::Otherwise),
            _ if words[0].is(&["always"]) || words[words.len() - 1].is(&["always"]) => {
                call(Urge::When)
            }
            _ => Err(none()),
        }
    }

    /// The other actions that these words name, or else those whose first word they share, so that
    /// "turning away" means both `turn_left` and `turn_right`.
    fn others(&self, words: &[Word]) -> Result<Vec<usize>, Flaw> {
        let (gist, actions) = (format!("_{}", gist(words)), self.question().actions);
        let matching = |matches: &dyn Fn(&str) -> bool| -> Vec<usize> {
            let listed = self.section.criteria.iter().map(|criterion| criterion.action);
            listed.filter(|&other| other != self.action && matches(actions[other].name)).collect()
        };
        let by_name = matching(&|name| gist.contains(&format!("_{name}_")));
        let by_stem = matching(&|name| {
            let stem = name.split('_').next().unwrap_or(name).trim_end_matches('e');
            ["", "e", "ing"].iter().any(|ending| gist.contains(&format!("_{stem}{ending}_")))
        });
        let found = [by_name, by_stem].into_iter().find(|found| !found.is_empty());
        found
            .ok_or_else(|| Flaw::Unread("what follows \"before\" is no action of this file".into()))
    }
}

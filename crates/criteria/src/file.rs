//! Criteria files.

use std::fmt::{self, Display};

use shiai_names::choose;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use crate::game::{Question, Schema};
use crate::{Error, Result};

/// The version of the file format, which a file may state as `version`.
pub const VERSION: u32 = 1;

/// The largest file. A model's request has room for little more.
const MAX_BYTES: usize = 64 << 10;

/// A goal, and sentences that say when each action is right. It prints as its file.
#[derive(Clone, Debug, PartialEq)]
pub struct Criteria {
    /// The game's fields and questions.
    pub schema: &'static Schema,
    /// What the agent is after. Only models read it.
    pub goal: String,
    /// The questions that it answers.
    pub sections: Vec<Section>,
}

/// The criteria of one question.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    /// The question's index in the schema.
    pub question: usize,
    /// The actions that may be chosen, in the file's order.
    pub criteria: Vec<Criterion>,
}

/// The sentences for one action.
#[derive(Clone, Debug, PartialEq)]
pub struct Criterion {
    /// The action's index in its question.
    pub action: usize,
    /// The sentences, with single spaces between words.
    pub text: String,
    /// Its line in the file.
    pub line: usize,
}

type Entry<'a> = (&'a Spanned<DeString<'a>>, &'a Spanned<DeValue<'a>>);

fn in_order<'a>(table: &'a DeTable<'a>) -> Vec<Entry<'a>> {
    let mut entries: Vec<Entry> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}

/// A string, or a list of strings as sentences.
fn sentences(value: &DeValue) -> Option<String> {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let DeValue::Array(list) = value else { return value.as_str().map(words) };
    let sentence = |item: &Spanned<DeValue>| {
        let text = words(item.get_ref().as_str()?);
        Some(if text.ends_with(['.', ';', '!']) { text } else { text + "." })
    };
    list.iter().map(sentence).collect::<Option<Vec<_>>>().map(|list| list.join(" "))
}

/// The index of the name that was meant.
fn index_of(
    what: &'static str,
    name: &str,
    names: impl Iterator<Item = &'static str> + Clone,
) -> Result<usize, shiai_names::UnknownName> {
    let found = choose(what, name, names.clone())?;
    Ok(names.take_while(|&name| name != found).count())
}

impl Criteria {
    /// Reads a criteria file for the game of `schema`.
    pub fn parse(text: &str, schema: &'static Schema) -> Result<Criteria> {
        if text.len() > MAX_BYTES {
            return Err(Error::Setup(format!("criteria are limited to {} KiB", MAX_BYTES >> 10)));
        }
        let table = DeTable::parse(text).map_err(|error| Error::Setup(error.to_string()))?;
        let line = |key: &Spanned<DeString>| 1 + text[..key.span().start].matches('\n').count();
        let bad = |key, cause: &dyn Display| Error::Setup(format!("line {}: {cause}", line(key)));
        let questions = schema.questions.iter().map(|question| question.name);
        let mut criteria = Criteria { schema, goal: String::new(), sections: Vec::new() };
        for (key, value) in in_order(table.get_ref()) {
            let (name, value) = (key.get_ref(), value.get_ref());
            let Some(table) = value.as_table() else {
                let advice = "an action belongs in the table of its question, such as";
                let setting = choose("key", name, ["goal", "version"]).map_err(|error| {
                    bad(key, &format_args!("{error} ({advice} [{}])", schema.questions[0].name))
                })?;
                if setting == "goal" {
                    criteria.goal = sentences(value).ok_or(bad(key, &"the goal must be text"))?;
                } else if value.as_integer().is_none_or(|v| v.as_str() != VERSION.to_string()) {
                    return Err(bad(key, &format_args!("this shiai reads version {VERSION}")));
                }
                continue;
            };
            let question =
                index_of("question", name, questions.clone()).map_err(|error| bad(key, &error))?;
            if criteria.sections.iter().any(|section| section.question == question) {
                return Err(bad(key, &format_args!("[{name}] stands twice")));
            }
            let actions = schema.questions[question].actions.iter().map(|action| action.name);
            let mut section = Section { question, criteria: Vec::new() };
            for (key, value) in in_order(table) {
                let name = key.get_ref();
                let action =
                    index_of("action", name, actions.clone()).map_err(|error| bad(key, &error))?;
                if section.criteria.iter().any(|criterion| criterion.action == action) {
                    return Err(bad(key, &format_args!("{name} stands twice")));
                }
                let text = sentences(value.get_ref()).filter(|text| !text.is_empty());
                let cause = format_args!("{name} needs a sentence, or a list of sentences");
                let text = text.ok_or_else(|| bad(key, &cause))?;
                section.criteria.push(Criterion { action, text, line: line(key) });
            }
            if section.criteria.is_empty() {
                return Err(bad(key, &format_args!("[{name}] has no action")));
            }
            criteria.sections.push(section);
        }
        if criteria.sections.is_empty() {
            let tables = questions.map(|name| format!("[{name}]")).collect::<Vec<_>>().join(", ");
            return Err(Error::Setup(format!("no question is answered; this game has {tables}")));
        }
        Ok(criteria)
    }

    /// The question that a section answers.
    pub fn question(&self, section: &Section) -> &'static Question {
        &self.schema.questions[section.question]
    }
}

impl Display for Criteria {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "version = {VERSION}\ngoal = {}", toml::Value::from(&*self.goal))?;
        for section in &self.sections {
            let question = self.question(section);
            writeln!(f, "\n[{}]", question.name)?;
            for Criterion { action, text, .. } in &section.criteria {
                writeln!(f, "{} = {}", question.actions[*action].name, toml::Value::from(&**text))?;
            }
        }
        Ok(())
    }
}

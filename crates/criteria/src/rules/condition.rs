//! Conditions on a state, such as `health < 30 and enemy_visible`.

use std::fmt;

use shiai_names::choose;

use super::words::Word;
use crate::game::{Field, Kind, Schema, Value};

/// The most alternatives that a condition may come to, and its deepest nesting.
const MAX_CASES: usize = 256;
const MAX_DEPTH: usize = 16;

/// Why a sentence has no effect.
#[derive(Debug)]
pub(crate) enum Flaw {
    /// It is outside the grammar.
    Unread(String),
    /// It is in the grammar, and mistaken.
    Wrong(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Below,
    AtMost,
    Is,
    IsNot,
    AtLeast,
    Above,
}
use Relation::*;

const SYMBOLS: [(&str, Relation); 10] = [
    ("<", Below),
    ("<=", AtMost),
    ("=", Is),
    ("!=", IsNot),
    (">=", AtLeast),
    (">", Above),
    ("==", Is),
    ("≤", AtMost),
    ("≥", AtLeast),
    ("≠", IsNot),
];

const PHRASES: [(&[&str], Relation); 11] = [
    (&["below"], Below),
    (&["under"], Below),
    (&["less", "than"], Below),
    (&["fewer", "than"], Below),
    (&["at", "most"], AtMost),
    (&["at", "least"], AtLeast),
    (&["above"], Above),
    (&["over"], Above),
    (&["more", "than"], Above),
    (&["greater", "than"], Above),
    (&["equals"], Is),
];

impl Relation {
    pub fn opposite(self) -> Relation {
        [AtLeast, Above, IsNot, Is, Below, AtMost][self as usize]
    }
}

/// What a field is compared with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operand {
    Value(Value),
    Field(usize),
}

/// One comparison.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Test {
    pub field: usize,
    pub relation: Relation,
    pub operand: Operand,
}

impl Test {
    /// The opposite test. A flag's is again an equality, so that equal tests are spelt alike.
    pub fn not(self) -> Test {
        match self.operand {
            Operand::Value(Value::Flag(flag)) => {
                Test { operand: Operand::Value(Value::Flag(!flag)), ..self }
            }
            _ => Test { relation: self.relation.opposite(), ..self },
        }
    }

    fn holds(&self, values: &[Value]) -> bool {
        let other = match self.operand {
            Operand::Value(value) => value,
            Operand::Field(field) => values[field],
        };
        match (values[self.field], self.relation, other) {
            (Value::Number(a), Below, Value::Number(b)) => a < b,
            (Value::Number(a), AtMost, Value::Number(b)) => a <= b,
            (Value::Number(a), AtLeast, Value::Number(b)) => a >= b,
            (Value::Number(a), Above, Value::Number(b)) => a > b,
            (a, relation, b) => (a == b) == (relation == Is),
        }
    }
}

/// Cases, of which one must hold. A case is tests that all hold.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Condition(pub Vec<Vec<Test>>);

impl Condition {
    pub fn always() -> Condition {
        Condition(vec![Vec::new()])
    }

    /// The condition that these words are, all of them.
    pub fn read(words: &[Word], schema: &Schema) -> Result<Condition, Flaw> {
        let mut reader = Reader { words, schema, last: None };
        let condition = reader.any(0)?;
        match reader.words.first() {
            Some(word) => Err(Flaw::Unread(format!("{:?} is no part of a condition", word.text))),
            None => Ok(condition),
        }
    }

    /// The cases that hold.
    pub fn cases<'a>(&'a self, values: &[Value]) -> impl Iterator<Item = &'a [Test]> {
        self.0.iter().map(Vec::as_slice).filter(|case| case.iter().all(|test| test.holds(values)))
    }

    pub fn holds(&self, values: &[Value]) -> bool {
        self.cases(values).next().is_some()
    }

    fn limited(cases: impl Iterator<Item = Vec<Test>>) -> Result<Condition, Flaw> {
        let cases: Vec<_> = cases.take(MAX_CASES + 1).collect();
        if cases.len() > MAX_CASES {
            return Err(Flaw::Wrong(format!("a condition has over {MAX_CASES} alternatives")));
        }
        Ok(Condition(cases))
    }

    pub fn and(&self, other: &Condition) -> Result<Condition, Flaw> {
        let with = |case| other.0.iter().map(move |more| [case, &more[..]].concat());
        Condition::limited(self.0.iter().map(Vec::as_slice).flat_map(with))
    }

    pub fn not(&self) -> Result<Condition, Flaw> {
        self.0.iter().try_fold(Condition::always(), |so_far, case| {
            so_far.and(&Condition(case.iter().map(|test| vec![test.not()]).collect()))
        })
    }

    /// Words that read as this condition.
    pub fn spelt<'a>(&'a self, schema: &'a Schema) -> impl fmt::Display + 'a {
        let tests = self.0.iter().flat_map(|case| case.iter().enumerate()).enumerate();
        fmt::from_fn(move |f| {
            for (index, (within, test)) in tests.clone() {
                let joint =
                    [[" and ", " or "][usize::from(within == 0)], ""][usize::from(index == 0)];
                let (name, symbol) =
                    (schema.fields[test.field].name, SYMBOLS[test.relation as usize].0);
                write!(f, "{joint}{name}")?;
                match test.operand {
                    Operand::Field(other) => write!(f, " {symbol} {}", schema.fields[other].name),
                    Operand::Value(Value::Number(number)) => write!(f, " {symbol} {number}"),
                    Operand::Value(value) => write!(f, "{symbol}{value}"),
                }?;
            }
            Ok(())
        })
    }
}

/// Whether a comparison stands among these words: any symbol, or a test such as `health is below 3`.
pub(crate) fn compares(words: &[Word], schema: &Schema) -> bool {
    (0..words.len()).any(|at| {
        let mut reader = Reader { words: &words[at..], schema, last: None };
        // A flag alone may be plain English, so a test counts from three words on.
        SYMBOLS.iter().any(|(symbol, _)| words[at].text == *symbol)
            || (reader.test().is_ok() && words.len() - at - reader.words.len() >= 3)
    })
}

struct Reader<'a> {
    words: &'a [Word],
    schema: &'a Schema,
    /// The test read last, whose field a bare value goes on to speak of.
    last: Option<Test>,
}

fn unread(cause: impl fmt::Display) -> Flaw {
    Flaw::Unread(cause.to_string())
}

impl<'a> Reader<'a> {
    fn take(&mut self, phrase: &[&str]) -> bool {
        let found = self.words.iter().map(|word| &word.text).take(phrase.len()).eq(phrase);
        self.words = &self.words[if found { phrase.len() } else { 0 }..];
        found
    }

    fn take_joint(&mut self, joints: &[&str]) -> bool {
        joints.iter().any(|joint| self.take(&[joint]) || self.take(&[",", joint]))
    }

    fn next(&mut self) -> Result<&'a Word, Flaw> {
        self.words.split_off_first().ok_or_else(|| unread("the condition ends too early"))
    }

    fn any(&mut self, depth: usize) -> Result<Condition, Flaw> {
        let mut condition = self.all(depth)?;
        while self.take_joint(&["or", "||"]) {
            let _ = self.take(&["when"]) || self.take(&["if"]);
            condition = Condition::limited(condition.0.into_iter().chain(self.all(depth)?.0))?;
        }
        Ok(condition)
    }

    fn all(&mut self, depth: usize) -> Result<Condition, Flaw> {
        let mut condition = self.one(depth)?;
        while self.take_joint(&["and", "but", "&&"]) {
            condition = condition.and(&self.one(depth)?)?;
        }
        Ok(condition)
    }

    fn one(&mut self, depth: usize) -> Result<Condition, Flaw> {
        if depth > MAX_DEPTH {
            return Err(Flaw::Wrong(format!("a condition is nested over {MAX_DEPTH} deep")));
        }
        if self.take(&["not"]) {
            return self.one(depth + 1)?.not();
        }
        if self.take(&["("]) {
            let inner = self.any(depth + 1)?;
            return self.take(&[")"]).then_some(inner).ok_or(unread("a bracket is not closed"));
        }
        // `side = left or right` is two cases of one test, which binds tighter than `and`.
        let mut cases = vec![vec![self.test()?]];
        while let (Some(test @ Test { relation: Is, .. }), [or, word, rest @ ..]) =
            (self.last, self.words)
            && or.is(&["or"])
            && self.field(word).is_none()
            && let Ok(operand) = self.operand(&self.schema.fields[test.field], word)
        {
            cases.push(vec![Test { operand, ..test }]);
            self.words = rest;
        }
        Ok(Condition(cases))
    }

    fn field(&self, word: &Word) -> Option<usize> {
        let text = word.text.replace('-', "_");
        self.schema.fields.iter().position(|field| field.names().any(|name| name == text))
    }

    /// The relation that follows a field, and whether it was a symbol.
    fn relation(&mut self) -> Option<(Relation, bool)> {
        if let Some(&(_, relation)) = SYMBOLS.iter().find(|(symbol, _)| self.take(&[symbol])) {
            return Some((relation, true));
        }
        let is = self.take(&["is"]) || self.take(&["are"]);
        let not = is && self.take(&["not"]);
        let phrase = PHRASES.iter().find(|(phrase, _)| self.take(phrase)).map(|found| found.1);
        let relation = phrase.or(is.then_some(Is))?;
        Some((if not { relation.opposite() } else { relation }, false))
    }

    fn test(&mut self) -> Result<Test, Flaw> {
        let _ = self.take(&["the"]);
        let (word, relation) = (self.next()?, self.relation());
        let Some(index) = self.field(word) else {
            // Plain English is reported, but what was plainly meant as a field is an error.
            let before_number = self.words.first().is_some_and(|next| next.number().is_some());
            let is_meant = word.text.contains('_')
                || relation.is_some_and(|(_, is_symbol)| is_symbol || before_number);
            let names = self.schema.fields.iter().flat_map(Field::names);
            return Err(match choose("field", &word.text, names) {
                Err(error) if is_meant => Flaw::Wrong(error.to_string()),
                _ => unread(format_args!("{:?} is not a field", word.text)),
            });
        };
        let field = &self.schema.fields[index];
        let (relation, operand) = match relation {
            None if field.kind == Kind::Flag => (Is, Operand::Value(true.into())),
            None => return Err(unread(format_args!("{} is compared with nothing", field.name))),
            Some((relation, is_symbol)) => {
                let word = self.next()?;
                let operand = self.operand(field, word).map_err(|cause| match field.kind {
                    Kind::Number if !is_symbol => Flaw::Unread(cause),
                    _ => Flaw::Wrong(cause),
                })?;
                (relation, operand)
            }
        };
        if field.kind != Kind::Number && !matches!(relation, Is | IsNot) {
            return Err(Flaw::Wrong(format!("{} is no number: use = or !=", field.name)));
        }
        let test = Test { field: index, relation, operand };
        let test = if relation == IsNot { Test { relation: Is, ..test }.not() } else { test };
        self.last = (relation == Is).then_some(test);
        Ok(test)
    }

    fn operand(&self, field: &Field, word: &Word) -> Result<Operand, String> {
        let wrong = |error| format!("{}: {error}", field.name);
        let value = match (field.kind, word.number(), self.field(word)) {
            (Kind::Flag, ..) => {
                let word = choose("value", &word.text, ["yes", "no", "true", "false"]);
                matches!(word.map_err(wrong)?, "yes" | "true").into()
            }
            (Kind::Word(words), ..) => (*choose("value", &word.text, words).map_err(wrong)?).into(),
            (_, Some(number), _) => number.into(),
            (.., Some(other)) if self.schema.fields[other].kind == Kind::Number => {
                return Ok(Operand::Field(other));
            }
            _ => return Err(format!("{} needs a number, not {:?}", field.name, word.text)),
        };
        Ok(Operand::Value(value))
    }
}

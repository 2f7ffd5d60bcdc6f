//! Criteria with a back end that reads them.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::file::{Criteria, Criterion, Section};
use crate::game::{Field, State};
use crate::model::{Asked, Model, Request};
use crate::rules::{Rulebook, Unread};
use crate::{Error, Result};

/// What reads the criteria.
#[derive(Clone)]
pub enum Backend {
    /// A fixed grammar, offline.
    Rules,
    /// Nothing: each legal action of the file is as likely as the others. It is the control that
    /// shows how much of a result is owed to the sentences.
    Random,
    /// A model.
    Model(Arc<dyn Model>),
}

impl Backend {
    /// What users call it.
    pub fn name(&self) -> &str {
        match self {
            Backend::Rules => "rules",
            Backend::Random => "random",
            Backend::Model(model) => model.backend(),
        }
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Decides by criteria. It keeps nothing between decisions, so threads can share it.
pub struct Agent {
    criteria: Criteria,
    backend: Backend,
    /// Empty unless the back end is `rules`.
    rules: Rulebook,
    /// Each field's name, as the criteria spell it.
    names: Vec<&'static str>,
}

/// What an agent made of one state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decision {
    /// An answer for each question of the schema.
    pub answers: Vec<Answer>,
    /// The model that answered; empty if none was asked.
    pub model: String,
    /// How long it took.
    pub latency: Duration,
    /// What it cost, in US dollars.
    pub cost: f64,
}

/// The answer to one question.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    /// Each legal action that has a criterion, by its index, with its probability. They add up to
    /// 1, or to 0 if no action is called for.
    pub probabilities: Vec<(usize, f64)>,
    /// The action to take.
    pub choice: Option<usize>,
    /// The words that won: for `rules` the sentence that applied, for a model the whole criterion.
    pub criterion: String,
}

impl Decision {
    /// The choice for each question, as [`Game::step`](crate::Game::step) takes them.
    pub fn choices(&self) -> Vec<Option<usize>> {
        self.answers.iter().map(|answer| answer.choice).collect()
    }
}

fn legal<'a>(section: &'a Section, state: &State) -> Vec<&'a Criterion> {
    let legal = &state.legal[section.question];
    section.criteria.iter().filter(|criterion| legal[criterion.action]).collect()
}

/// The answer that takes the likeliest option, and the first of equals.
fn likeliest(options: &[&Criterion], probabilities: &[f64]) -> Answer {
    let weighed = options.iter().zip(probabilities.iter().copied());
    let best = weighed.clone().min_by(|a, b| b.1.total_cmp(&a.1)).map(|best| best.0);
    Answer {
        probabilities: weighed.map(|(option, chance)| (option.action, chance)).collect(),
        choice: best.map(|best| best.action),
        criterion: best.map(|best| best.text.clone()).unwrap_or_default(),
    }
}

impl Agent {
    /// Fails if the back end is `rules` and the criteria name an unknown field or value.
    pub fn new(criteria: Criteria, backend: Backend) -> Result<Agent> {
        let rules = match backend {
            Backend::Rules => Rulebook::read(&criteria)?,
            _ => Rulebook::default(),
        };
        let text = criteria.to_string().to_lowercase();
        let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let spelling =
            |field: &Field| field.names().find(|name| words.contains(name)).unwrap_or(field.name);
        let names = criteria.schema.fields.iter().map(spelling).collect();
        Ok(Agent { criteria, backend, rules, names })
    }

    /// Its criteria.
    pub fn criteria(&self) -> &Criteria {
        &self.criteria
    }

    /// Its back end.
    pub fn backend(&self) -> &Backend {
        &self.backend
    }

    /// The sentences that `rules` cannot act on. Show them to the user.
    pub fn unread(&self) -> &[Unread] {
        self.rules.unread()
    }

    /// Answers each question that the criteria cover. Only `random` uses the seed.
    pub fn decide(&self, state: &State, seed: u64) -> Result<Decision> {
        let (start, sections) = (Instant::now(), &self.criteria.sections);
        let mut decision = Decision::default();
        decision.answers.resize(self.criteria.schema.questions.len(), Answer::default());
        match &self.backend {
            Backend::Rules => {
                for (index, section) in sections.iter().enumerate() {
                    let winner = self.rules.winner(index, section, state);
                    let choice = winner.map(|(action, _)| action);
                    let weigh = |option: &Criterion| {
                        (option.action, f64::from(Some(option.action) == choice))
                    };
                    decision.answers[section.question] = Answer {
                        probabilities: legal(section, state).into_iter().map(weigh).collect(),
                        choice,
                        criterion: winner.map_or("", |(_, sentence)| sentence).into(),
                    };
                }
            }
            Backend::Random => {
                let mut random = fastrand::Rng::with_seed(seed);
                for section in sections {
                    let options = legal(section, state);
                    let share = 1.0 / options.len() as f64;
                    decision.answers[section.question] = Answer {
                        probabilities: options.iter().map(|one| (one.action, share)).collect(),
                        choice: random.choice(&options).map(|option| option.action),
                        criterion: String::new(),
                    };
                }
            }
            Backend::Model(model) => self.ask(&**model, state, &mut decision)?,
        }
        Ok(Decision { latency: start.elapsed(), ..decision })
    }

    /// Puts all the questions that leave a choice to the model, in one call.
    fn ask(&self, model: &dyn Model, state: &State, decision: &mut Decision) -> Result<()> {
        let (mut open, mut questions) = (Vec::new(), Vec::new());
        for section in &self.criteria.sections {
            let (question, options) = (self.criteria.question(section), legal(section, state));
            if options.len() < 2 {
                decision.answers[section.question] = likeliest(&options, &[1.0]);
                continue;
            }
            let named = options.iter().map(|one| (question.actions[one.action].name, &*one.text));
            let (name, about) = (question.name, question.about);
            questions.push(Asked { name, about, options: named.collect() });
            open.push((section.question, options));
        }
        if open.is_empty() {
            return Ok(());
        }
        let pairs = self.names.iter().zip(&state.values);
        let fields = pairs.map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>();
        let (goal, prose) = (&self.criteria.goal, &state.prose);
        let reply = model.ask(&Request { goal, fields: fields.join(", "), prose, questions })?;
        if !reply.probabilities.iter().map(Vec::len).eq(open.iter().map(|open| open.1.len())) {
            return Err(Error::Model("the model did not weigh every option".into()));
        }
        for ((question, options), probabilities) in open.iter().zip(&reply.probabilities) {
            decision.answers[*question] = likeliest(options, probabilities);
        }
        (decision.model, decision.cost) = (reply.model, reply.cost);
        Ok(())
    }
}

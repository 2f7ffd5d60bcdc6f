//! From an agent's name to something that plays.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::{fmt, fs};

use shiai_logs::Opinion;
use shiai_riichi::{Action, Event, Rules, Seat, UnknownName, View, choose};

use crate::agent::Agent;
use crate::bots::{Bot, BotKind};
use crate::outside::{self, Ask, Chair, Driver, Fault, Options};

/// Any agent, built in or outside, ready to take seats in any number of games at once.
///
/// ```
/// use shiai_agents::{Entrant, Options};
/// use shiai_riichi::{Rules, Seat, Table};
///
/// let (rules, mut events) = (Rules::default(), Vec::new());
/// let table = Table::new(rules, 7, &mut events);
///
/// let mut player = Entrant::load("greedy", &Options::default())?.sit(rules, Seat::ALL[0], 0);
/// events.iter().for_each(|event| player.observe(event));
/// let view = table.view(Seat::ALL[0]);
/// assert!(view.legal().contains(player.decide(&view)?.action));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Entrant {
    name: String,
    source: Source,
}

#[derive(Clone)]
enum Source {
    BuiltIn(BotKind),
    Outside(Arc<dyn Driver>),
}

/// An agent that cannot play at all.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadAgent {
    /// No agent or kind of agent has that name.
    #[error(
        "{0} (outside agents are mjai:COMMAND, py:FILE.py:Class, onnx:FILE and criteria:FILE.toml)"
    )]
    Unknown(#[from] UnknownName),
    /// Its program, class or model is missing or unfit.
    #[error("{name}: {cause}")]
    Unfit {
        /// The agent.
        name: String,
        /// What is wrong.
        cause: String,
    },
}

/// Makes a driver from what follows the colon in an agent's name.
pub type Loader = fn(&str, &Options) -> Result<Arc<dyn Driver>, String>;

static PYTHON: OnceLock<Loader> = OnceLock::new();

/// Makes `py:` agents available. The Python package calls it when it is imported.
pub fn provide_python(loader: Loader) {
    PYTHON.get_or_init(|| loader);
}

/// The advice for an agent's name that lacks its kind, such as `policy.onnx`, or the name of one of
/// the `bundled` criteria.
pub fn missing_kind(name: &str, bundled: &[(&str, &str)]) -> Option<String> {
    let (file, class) = name.split_once(':').unwrap_or((name, "Class"));
    let is_bundled = choose("criteria", name, bundled.iter().map(|(name, _)| name)).is_ok();
    let meant = match Path::new(&file.to_lowercase()).extension().and_then(OsStr::to_str) {
        Some("py") => format!("py:{file}:{class}"),
        Some("onnx") => format!("onnx:{name}"),
        ending if is_bundled || ending == Some("toml") => format!("criteria:{name}"),
        _ => return None,
    };
    Some(format!("did you mean {meant}?"))
}

impl Entrant {
    /// The agent that users call `name`: a built-in bot, `mjai:COMMAND`, `py:FILE.py:Class`,
    /// `py:module:Class`, `onnx:FILE`, `criteria:FILE.toml` or `criteria:riichi`.
    pub fn load(name: &str, options: &Options) -> Result<Entrant, BadAgent> {
        if let Some(cause) = missing_kind(name, &outside::criteria::CRITERIA) {
            return Err(BadAgent::Unfit { name: name.into(), cause });
        }
        let Some((kind, rest)) = name.split_once(':') else {
            return Ok(name.parse::<BotKind>()?.into());
        };
        let driver =
            match (choose("kind of agent", kind, ["mjai", "py", "onnx", "criteria"])?, rest.trim())
            {
                (_, "") => Err("nothing follows the colon".into()),
                ("mjai", command) => Ok(outside::mjai::load(command, options)),
                ("criteria", name) => outside::criteria::load(name, &options.backend)
                    .map_err(|error| error.to_string()),
                #[cfg(feature = "onnx")]
                ("onnx", path) => outside::onnx::load(path).map_err(|error| error.to_string()),
                #[cfg(not(feature = "onnx"))]
                ("onnx", _) => Err("this build lacks the feature onnx".into()),
                (_, class) => PYTHON.get().map_or_else(
                    || {
                        Err("this needs the Python package's shiai command: pip install shiai"
                            .into())
                    },
                    |load| load(class, options),
                ),
            };
        let driver = driver.map_err(|cause| BadAgent::Unfit { name: name.into(), cause })?;
        Ok(Entrant::outside(name, driver))
    }

    /// An agent that `driver` speaks for.
    pub fn outside(name: impl Into<String>, driver: Arc<dyn Driver>) -> Entrant {
        Entrant { name: name.into(), source: Source::Outside(driver) }
    }

    /// An [`Agent`] of your own. `make` gets a seed, and makes one for a seat of one game.
    pub fn custom<A: Agent + Send + 'static>(
        name: impl Into<String>,
        make: impl Fn(u64) -> A + Send + Sync + 'static,
    ) -> Entrant {
        Entrant::outside(name, Arc::new(outside::Custom(make)))
    }

    /// The name that it was loaded by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What its user should know, such as sentences of its criteria that have no effect.
    pub fn warnings(&self) -> Vec<String> {
        let own = self.driver().map(Driver::warnings).unwrap_or_default();
        own.iter().map(|warning| format!("{}: {warning}", self.name)).collect()
    }

    /// Finds out now what would keep it from playing any game by these rules. Without this call,
    /// that comes as a [`Fault`] of its first decision.
    pub fn check(&self, rules: &Rules) -> Result<(), BadAgent> {
        let checked = self.driver().map_or(Ok(()), |driver| driver.check(rules));
        checked.map_err(|cause| BadAgent::Unfit { name: self.name.clone(), cause })
    }

    /// Takes a seat for one game. A built-in bot's random choices follow from `seed`.
    pub fn sit(&self, rules: Rules, seat: Seat, seed: u64) -> Player {
        Player(match &self.source {
            Source::BuiltIn(kind) => Seated::Bot(kind.bot(seed)),
            Source::Outside(driver) => {
                Seated::Outside(driver.clone(), Chair::new(rules, seat, seed))
            }
        })
    }

    pub(crate) fn built_in(&self) -> Option<BotKind> {
        match self.source {
            Source::BuiltIn(kind) => Some(kind),
            Source::Outside(_) => None,
        }
    }

    pub(crate) fn driver(&self) -> Option<&dyn Driver> {
        match &self.source {
            Source::BuiltIn(_) => None,
            Source::Outside(driver) => Some(&**driver),
        }
    }

    /// A hash of the scripts and models that its name mentions, to tell its versions apart.
    pub(crate) fn version(&self) -> String {
        let is_code = |word: &&str| {
            let extension = Path::new(word).extension().unwrap_or_default();
            ["py", "js", "mjs", "sh", "onnx"].iter().any(|known| extension == *known)
        };
        let parts = self.name.split(':');
        let words = parts.clone().chain(parts.flat_map(|part| part.split([' ', '\'', '"'])));
        let files = words.filter(is_code).filter_map(|path| fs::read(path).ok());
        let own = self.driver().map(Driver::version).filter(|own| !own.is_empty());
        let files = files.chain(own.map(String::into_bytes));
        let hash = files.fold(0, |hash, bytes| xxhash_rust::xxh3::xxh3_64_with_seed(&bytes, hash));
        format!("{hash:x}")
    }
}

impl From<BotKind> for Entrant {
    fn from(kind: BotKind) -> Entrant {
        Entrant { name: kind.to_string(), source: Source::BuiltIn(kind) }
    }
}

impl fmt::Debug for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// An agent in one seat of one game. It follows the events, whoever chose them, so it can as well
/// give its opinion on a game that others played. Dropping it ends its process, if it has one.
pub struct Player(pub(crate) Seated);

pub(crate) enum Seated {
    Bot(Bot),
    Outside(Arc<dyn Driver>, Chair),
    /// After a lasting fault.
    Absent,
}

impl Player {
    /// Tells it the next event, from [`Event::StartGame`] on. What its seat may not see is hidden.
    pub fn observe(&mut self, event: &Event) {
        if let Seated::Outside(_, chair) = &mut self.0 {
            chair.news.push(event.seen_by(chair.seat));
        }
    }

    /// Its answer to the last event, which is one of `view.legal()`. After a fault, play
    /// [`View::default_action`]; after a [lasting](Fault::lasting) one, that is all that it answers.
    pub fn decide(&mut self, view: &View) -> Result<Opinion, Fault> {
        match &mut self.0 {
            Seated::Bot(bot) => Ok(bot.explain(view)),
            Seated::Absent => Ok(default_move(view).into()),
            Seated::Outside(driver, chair) => {
                let answer = driver.decide(&mut [Ask { view: *view, chair, explain: true }]).pop();
                self.accept(view, answer)
            }
        }
    }

    /// Checks what its driver answered.
    pub(crate) fn accept(
        &mut self,
        view: &View,
        answer: Option<Result<Opinion, Fault>>,
    ) -> Result<Opinion, Fault> {
        if let Seated::Outside(_, chair) = &mut self.0 {
            chair.news.clear();
        }
        let answer = answer.unwrap_or_else(|| Err(Fault::new("it gave no answer")));
        let opinion = answer.inspect_err(|fault| {
            if fault.lasting {
                self.0 = Seated::Absent;
            }
        })?;
        view.check(opinion.action).map_err(Fault::new)?;
        Ok(opinion)
    }

    /// Hands it the events since its last decision, once the game is over.
    pub fn leave(&mut self) {
        if let Seated::Outside(driver, mut chair) = std::mem::replace(&mut self.0, Seated::Absent) {
            driver.leave(&mut chair);
        }
    }
}

/// The move of a seat that is asked and does not decide.
pub(crate) fn default_move(view: &View) -> Action {
    view.default_action().unwrap_or(Action::Pass)
}

//! Games read from logs. `shiai.riichi.replay` gives them RiichiEnv's names.

use std::fmt::Display;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use pyo3::create_exception;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use shiai_logs::{Game, Record, choices, find_logs, parse, replay};
use shiai_riichi::{Declared, Event, Mode, PerSeat, Rules, View};
use shiai_wire::Journal;

use super::action::Action;
use super::conditions::Conditions;
use super::observation::Observation;
use super::rule::{GameRule, rules};

create_exception!(
    shiai.riichi,
    LogError,
    PyValueError,
    "A log that cannot be read, or that breaks the rules. The message names the file and the place."
);

/// The rules that a `rule` argument stands for, in each mode that it suits.
pub fn in_each_mode(rule: Option<&Bound<'_, PyAny>>) -> PyResult<Vec<Rules>> {
    let Some(rule) = rule else { return Ok(Vec::new()) };
    let suited: Vec<Rules> =
        Mode::ALL.into_iter().flat_map(|mode| rules(None, mode, Some(rule))).collect();
    if suited.is_empty() {
        rules(None, Mode::default(), Some(rule)).map(|rules| vec![rules])
    } else {
        Ok(suited)
    }
}

/// A game that has been replayed through the rules.
#[pyclass(module = "shiai._native", frozen)]
pub struct LoggedGame {
    game: Game,
    /// What is wrong with the log, if its events stop early.
    #[pyo3(get)]
    error: Option<String>,
    /// For each seat, the events that asked it for a decision.
    asked: OnceLock<PerSeat<Vec<usize>>>,
}

impl LoggedGame {
    fn all(
        records: Vec<Record>,
        rules: &[Rules],
        name: impl Display,
    ) -> impl Iterator<Item = LoggedGame> {
        records.into_iter().map(move |mut record| {
            record.assume(rules);
            let game = replay(&record);
            let error = game.error.as_ref().map(|error| format!("{name}: {error}"));
            LoggedGame { game, error, asked: OnceLock::new() }
        })
    }

    /// The events of a round, by its number from 0.
    fn round(&self, round: usize) -> Range<usize> {
        let events = &self.game.events;
        let deals = (0..events.len()).filter(|&at| matches!(events[at], Event::StartRound(_)));
        let mut later = deals.skip(round);
        later.next().unwrap_or(events.len())..later.next().unwrap_or(events.len())
    }

    /// The round's decisions that are `wanted`, each with the observation that live play gives.
    fn decisions<T>(
        &self,
        round: usize,
        wanted: impl Fn(&View, shiai_riichi::Action) -> Option<T>,
    ) -> Vec<(Observation, shiai_riichi::Action, T)> {
        let (events, rules, round) = (&self.game.events, self.game.header.rules, self.round(round));
        let asked = self.asked.get_or_init(|| {
            let mut asked = PerSeat::<Vec<usize>>::default();
            choices(rules, events, |choice| asked[choice.view.seat()].push(choice.after));
            asked
        });
        let news_from = |asked: &[usize], at: usize| {
            asked[..asked.partition_point(|&earlier| earlier < at)]
                .last()
                .map_or(0, |last| last + 1)
        };
        let seats = asked.0.iter().filter(|asked| !asked.is_empty());
        let first = seats.map(|asked| news_from(asked, round.start)).min().unwrap_or_default();
        let (mut log, mut found) = (Journal::default(), Vec::new());
        choices(rules, &events[round.clone()], |choice| {
            let Some(extra) = wanted(&choice.view, choice.action) else { return };
            let at = round.start + choice.after;
            log.extend(events[first + log.len()..=at].iter().copied());
            let from = news_from(&asked[choice.view.seat()], at) - first;
            found.push((
                Observation::in_log(choice.view.snapshot(), log.clone(), from),
                choice.action,
                extra,
            ));
        });
        found
    }
}

#[pymethods]
impl LoggedGame {
    /// The game as MJAI, one event a line.
    fn text(&self) -> String {
        self.game.to_mjai()
    }

    /// The rules that fit the log.
    #[getter]
    fn rule(&self) -> GameRule {
        GameRule::of(&self.game.header.rules)
    }

    /// The number of rounds that were dealt.
    #[getter]
    fn rounds(&self) -> usize {
        self.game.events.iter().filter(|event| matches!(event, Event::StartRound(_))).count()
    }

    /// Each decision of a round, as its seat, observation and action.
    fn steps<'py>(
        &self,
        py: Python<'py>,
        round: usize,
        seat: Option<usize>,
        skip_forced: bool,
    ) -> PyResult<Vec<(usize, Observation, Bound<'py, Action>)>> {
        let found = self.decisions(round, |view, _| {
            let index = view.seat().index();
            (seat.is_none_or(|seat| seat == index) && !(skip_forced && view.legal().len() == 1))
                .then_some(index)
        });
        let step = |(seen, action, seat): (Observation, _, _)| {
            seen.listed(py, action).map(|action| (seat, seen, action))
        };
        found.into_iter().map(step).collect()
    }

    /// Each call of a win in a round, as its observation, action and conditions.
    fn wins<'py>(
        &self,
        py: Python<'py>,
        round: usize,
    ) -> PyResult<Vec<(Observation, Bound<'py, Action>, Conditions)>> {
        use shiai_riichi::Action::{Ron, Tsumo};
        let found = self.decisions(round, |view, action| {
            matches!(action, Ron | Tsumo).then(|| conditions(view))
        });
        let win = |(seen, action, conditions): (Observation, _, _)| {
            seen.listed(py, action).map(|action| (seen, action, conditions))
        };
        found.into_iter().map(win).collect()
    }
}

fn conditions(view: &View) -> Conditions {
    let (public, situation) = (view.public(), view.public().situation(view.seat()));
    Conditions {
        tsumo: situation.tsumo,
        riichi: situation.riichi != Declared::Nothing,
        double_riichi: situation.riichi == Declared::DoubleRiichi,
        ippatsu: situation.ippatsu,
        haitei: situation.last_tile && situation.tsumo && !situation.replacement,
        houtei: situation.last_tile && !situation.tsumo,
        rinshan: situation.replacement,
        chankan: situation.robbed_kan,
        tsumo_first_turn: situation.first_draw,
        player_wind: situation.seat_wind as _,
        round_wind: situation.round_wind as _,
        riichi_sticks: public.position().sticks.into(),
        honba: public.position().honba.into(),
        kita_count: situation.kita.into(),
        is_sanma: public.players().count() == 3,
        num_players: public.players().count() as _,
    }
}

fn unreadable(path: &Path, error: shiai_logs::LogError) -> PyErr {
    use io::ErrorKind::{NotFound, PermissionDenied};
    let message = format!("{}: {error}", path.display());
    match error {
        shiai_logs::LogError::Io(error) if matches!(error.kind(), NotFound | PermissionDenied) => {
            io::Error::new(error.kind(), message).into()
        }
        _ => LogError::new_err(message),
    }
}

/// The games in a file, a folder or a zip archive.
#[pyfunction]
fn read_games(
    py: Python<'_>,
    path: PathBuf,
    rule: Option<&Bound<'_, PyAny>>,
) -> PyResult<Vec<LoggedGame>> {
    let rules = in_each_mode(rule)?;
    py.detach(|| {
        let mut games = Vec::new();
        for source in find_logs(&path) {
            let records = source.read().map_err(|error| unreadable(&source.path, error))?;
            games.extend(LoggedGame::all(records, &rules, source.path.display()));
        }
        if games.is_empty() {
            Err(unreadable(&path, shiai_logs::LogError::NoLogs))
        } else {
            Ok(games)
        }
    })
}

/// The games in the text of a log.
#[pyfunction]
fn parse_games(text: &str, rule: Option<&Bound<'_, PyAny>>) -> PyResult<Vec<LoggedGame>> {
    let records = parse(text).map_err(|error| LogError::new_err(error.to_string()))?;
    Ok(LoggedGame::all(records, &in_each_mode(rule)?, "the log").collect())
}

/// The id of each yaku, by the name that logs use.
#[pyfunction]
fn yaku_ids() -> std::collections::BTreeMap<&'static str, u8> {
    shiai_riichi::Yaku::ALL.iter().map(|yaku| (yaku.name(), yaku.id())).collect()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("LogError", module.py().get_type::<LogError>())?;
    module.add_class::<LoggedGame>()?;
    module.add_function(wrap_pyfunction!(yaku_ids, module)?)?;
    module.add_function(wrap_pyfunction!(read_games, module)?)?;
    module.add_function(wrap_pyfunction!(parse_games, module)?)
}

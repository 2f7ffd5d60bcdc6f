//! Games and logs for the tests.

use std::path::PathBuf;

use serde_json::Value;
use shiai_logs::{Game, Header, LogError, mjai, parse, replay};
use shiai_riichi::{Action, ActionSet, Efficiency, Event, Mode, Preset, Rules, Seat, Table, View};

/// A game, with each answer and the index of the event that asked for it.
pub struct Played {
    pub header: Header,
    pub events: Vec<Event>,
    pub answers: Vec<(usize, Seat, Action)>,
}

/// Races for tenpai, and now and then calls, so that games have riichi, kans and wins.
pub fn choose(view: &View, random: &mut fastrand::Rng) -> Action {
    let eager = |action: &Action| match action {
        Action::Chi { .. } | Action::Pon { .. } => random.u8(..8) == 0,
        Action::Discard(_) | Action::Tsumogiri | Action::Pass => false,
        _ => random.u8(..10) > 0,
    };
    view.legal().into_iter().find(eager).unwrap_or_else(|| {
        let discards: Vec<Action> = (view.legal() & ActionSet::DISCARDS).into_iter().collect();
        if discards.is_empty() {
            return Action::Pass;
        }
        let best =
            Efficiency::new(&view.private().tiles(), view.public().players()).best_discards();
        let is_best = |&action: &Action| best.contains(view.discarded_by(action).unwrap().kind());
        random
            .choice(discards.iter().copied().filter(is_best).collect::<Vec<_>>())
            .unwrap_or(discards[0])
    })
}

pub fn play(rules: Rules, seed: u64) -> Played {
    let (mut events, mut answers, mut random) =
        (Vec::new(), Vec::new(), fastrand::Rng::with_seed(seed));
    let mut table = Table::new(rules, seed, &mut events);
    while let Some(view) = table.next_view() {
        let (seat, action) = (view.seat(), choose(&view, &mut random));
        answers.push((events.len() - 1, seat, action));
        table.step(seat, action, &mut events).unwrap();
    }
    let names =
        ["a", "\"b\"\n", "東", "d"][..rules.players().count()].iter().map(|&name| name.into());
    Played {
        header: Header { rules, names: names.collect(), seed: Some(seed), secret: None },
        events,
        answers,
    }
}

/// Games in every mode and preset.
pub fn all_kinds(each: u64) -> impl Iterator<Item = Played> {
    let kinds = [Preset::Tenhou, Preset::Mjsoul]
        .into_iter()
        .flat_map(|preset| Mode::ALL.map(|mode| preset.rules(mode)));
    kinds.zip(0..).flat_map(move |(rules, kind)| {
        (0..each).map(move |seed| play(rules, 1_000_003 * (kind + 1) + seed))
    })
}

/// Whole hanchan for four and three players.
pub fn hanchan(preset: Preset, each: u64) -> impl Iterator<Item = Played> {
    let modes = ["4p-red-half", "3p-red-half"].map(|mode| preset.rules(mode.parse().unwrap()));
    modes.into_iter().flat_map(move |rules| (0..each).map(move |seed| play(rules, seed)))
}

impl Played {
    pub fn text(&self) -> String {
        mjai::game_text(&self.header, &self.events)
    }

    pub fn objects(&self) -> Vec<Value> {
        self.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub fn lines(objects: &[Value]) -> String {
    objects.iter().map(|object| format!("{object}\n")).collect()
}

/// The one game of a log.
pub fn read(text: &str) -> Result<Game, LogError> {
    let games: Result<Vec<Game>, _> =
        parse(text)?.iter().map(|record| replay(record).checked()).collect();
    let [game] = games?.try_into().expect("the log holds one game");
    Ok(game)
}

pub fn corpus(path: &str) -> PathBuf {
    let root = std::env::var_os("SHIAI_TEST_DATA").expect("SHIAI_TEST_DATA names the test data");
    let path = PathBuf::from(root).join("corpus").join(path);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

/// Like `assert_eq`, but shows only the first difference.
#[track_caller]
pub fn assert_same(found: &[Event], expected: &[Event], what: impl std::fmt::Debug) {
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert_eq!(found, expected, "event {at} of {what:?}");
    }
    assert_eq!(found.len(), expected.len(), "{what:?}");
}

//! A match's folder of logs, from which it can resume.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shiai_logs::{Header, mjai, parse, read_text, verify, write_whole};
use shiai_riichi::{Event, Rules};

use super::error::MatchError;
use super::lockstep::Game;
use super::outcome::{Notes, Outcome};
use super::setup::Fixture;
use crate::entrant::Entrant;

/// The version of [`Footer`].
const VERSION: u32 = 1;

/// What a log's `end_game` holds under `match`.
#[derive(Serialize, Deserialize)]
struct Footer<N> {
    version: u32,
    /// The version of each seat's agent.
    agents: Vec<String>,
    #[serde(flatten)]
    notes: N,
}

/// What a match's logs say of its rules and agents.
#[derive(Serialize, Deserialize)]
pub(super) struct Labels {
    rules: Rules,
    names: Vec<String>,
    versions: Vec<String>,
}

impl Labels {
    fn by_seat(&self, by_agent: &[String], fixture: &Fixture) -> Vec<String> {
        let seating = fixture.seating.of(self.rules.players());
        seating.iter().map(|&agent| by_agent[agent].clone()).collect()
    }

    fn header(&self, fixture: &Fixture) -> Header {
        let names = self.by_seat(&self.names, fixture);
        Header { rules: self.rules, names, seed: Some(fixture.seed), secret: None }
    }

    /// The log of a game that is over.
    pub fn text(&self, game: &Game) -> String {
        let agents = self.by_seat(&self.versions, &game.fixture);
        let footer = Footer { version: VERSION, agents, notes: &game.notes };
        let decisions = game.decisions.as_deref().unwrap_or_default();
        let mut text = mjai::annotated_text(&self.header(&game.fixture), &game.events, decisions);
        text.truncate(text.len() - "}\n".len());
        text + &format!(",\"match\":{}}}\n", serde_json::json!(footer))
    }
}

pub(super) struct Folder {
    path: PathBuf,
    seed: u64,
    labels: Labels,
}

fn failure(path: &Path, cause: impl Display) -> MatchError {
    MatchError::Log { path: path.into(), cause: cause.to_string() }
}

impl Folder {
    pub fn open(
        path: &Path,
        rules: Rules,
        seed: u64,
        agents: &[Entrant],
    ) -> Result<Folder, MatchError> {
        fs::create_dir_all(path).map_err(|cause| failure(path, cause))?;
        let names = agents.iter().map(|agent| agent.name().into()).collect();
        let versions = agents.iter().map(Entrant::version).collect();
        Ok(Folder { path: path.into(), seed, labels: Labels { rules, names, versions } })
    }

    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    fn path(&self, fixture: &Fixture) -> PathBuf {
        self.path.join(format!(
            "{}_{:06}_{}.jsonl",
            self.seed,
            fixture.block,
            fixture.first.index()
        ))
    }

    /// Whether a file stands in the place of this game's log.
    pub fn has(&self, fixture: &Fixture) -> bool {
        self.path(fixture).exists()
    }

    /// Writes the game's log, if that is still to be done.
    pub fn save(&self, (fixture, outcome): &mut (Fixture, Outcome)) -> Result<(), MatchError> {
        let Some(text) = outcome.unsaved.take() else { return Ok(()) };
        let path = self.path(fixture);
        write_whole(&path, text.as_bytes()).map_err(|cause| failure(&path, cause))
    }

    /// The game, if it has been played before. Any other file in its place is an error.
    pub fn read(&self, fixture: &Fixture) -> Result<Option<(Vec<Event>, Notes)>, MatchError> {
        #[derive(Deserialize)]
        struct LastLine {
            r#match: Footer<Notes>,
        }

        let path = self.path(fixture);
        if !path.exists() {
            return Ok(None);
        }
        let damaged = |cause| failure(&path, format_args!("{cause}; delete it to play it again"));
        let other = |what| failure(&path, format_args!("{what}; choose another folder or seed"));
        let text = read_text(&path).map_err(damaged)?;
        let records = parse(&text).map_err(damaged)?;
        let record = match &records[..] {
            [record] if record.header == self.labels.header(fixture) => record,
            _ => return Err(other("it holds a game of other agents or rules")),
        };
        let events = verify(record).map_err(damaged)?;
        let footer = serde_json::from_str(text.trim_end().lines().last().unwrap_or_default());
        match footer.map(|line: LastLine| line.r#match) {
            Ok(Footer { version: VERSION, agents, notes })
                if matches!(events.last(), Some(Event::EndGame(Some(_)))) =>
            {
                match agents == self.labels.by_seat(&self.labels.versions, fixture) {
                    true => Ok(Some((events, notes))),
                    false => Err(other("an agent's file has changed since it was played")),
                }
            }
            _ => Err(other("it was not written by a match of this version")),
        }
    }
}

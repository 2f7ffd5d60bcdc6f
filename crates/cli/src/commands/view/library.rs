//! The games at a path. Only their places are kept; a replay is made when it is wanted.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Error, Result, bail, ensure};
use rayon::prelude::*;
use shiai_logs::{LogError, Record, Source, find_logs, replay};
use shiai_viewer::Replay;
use shiai_viewer::page::{self, Listing};

use super::deal_ins::{DealIn, is_called, largest};
use super::review::Reviewer;
use crate::outcome::usage;
use crate::output::{harmless, progress};

/// The most files that a folder may hold, since a browser lists them all.
const MAX_FILES: usize = 20_000;

/// The most players that an error lists.
const MAX_NAMES: usize = 20;

pub struct Library {
    pub games: Vec<Listed>,
    reviewer: Option<Reviewer>,
    /// Raised by Ctrl-C.
    stop: Arc<AtomicBool>,
}

/// One game, or a file that ought to hold one.
pub struct Listed {
    source: Source,
    /// Its place among the file's games.
    index: usize,
    /// The path below the folder, and the game's number if the file has several.
    pub label: String,
    players: Vec<String>,
    /// The deal-in that it is listed for, if any.
    deal_in: Option<DealIn>,
}

impl Listed {
    pub fn path(&self) -> &Path {
        &self.source.path
    }

    pub fn listing(&self, source: page::Source) -> Listing {
        let opening = self.deal_in.map(|DealIn { step, seat, .. }| (step, seat));
        Listing { label: self.label.clone(), source, opening }
    }
}

impl Library {
    /// Fails unless a round of some game can be shown. It notes the deal-ins of `player`.
    pub fn open(
        root: &Path,
        player: Option<&str>,
        reviewer: Option<Reviewer>,
        stop: Arc<AtomicBool>,
    ) -> Result<Library> {
        let sources: Vec<Source> = find_logs(root).take(MAX_FILES + 1).collect();
        ensure!(
            sources.len() <= MAX_FILES,
            "{} holds more than the limit of {MAX_FILES} files; name a smaller folder",
            root.display()
        );
        let bar = progress(sources.len() as u64, "files");
        let listed = sources.into_par_iter().inspect(|_| bar.inc(1));
        let games: Vec<Listed> =
            listed.flat_map_iter(|source| list(source, root, player)).collect();
        ensure!(!games.is_empty(), "{}: {}", root.display(), LogError::NoLogs);

        let mut problems = Vec::new();
        for game in &games {
            match game
                .source
                .read()
                .map_err(Error::from)
                .and_then(|records| Ok(replay(pick(&records, game)?)))
            {
                Ok(found) if found.events.len() > 1 => {
                    return Ok(Library { games, reviewer, stop });
                }
                Ok(found) => problems.extend(found.error.map(|error| (game, error.to_string()))),
                Err(error) => problems.push((game, error.to_string())),
            }
        }
        match problems.first() {
            Some((game, cause)) => bail!(harmless(&format!("{}: {cause}", game.path().display()))),
            None => bail!("{}: no round has been dealt", root.display()),
        }
    }

    /// Keeps the games with a deal-in of the player `name`, the largest loss first.
    pub fn keep_deal_ins(&mut self, name: &str) -> Result<()> {
        let players = self.games.iter().flat_map(|game| &game.players);
        let players: BTreeSet<_> = players.filter(|player| !player.is_empty()).collect();
        if !players.iter().any(|player| is_called(player, name)) {
            let mut shown: Vec<_> = players.iter().take(MAX_NAMES).map(|it| harmless(it)).collect();
            shown.extend((players.len() > MAX_NAMES).then(|| "and more".into()));
            let shown = if shown.is_empty() { "not named".into() } else { shown.join(", ") };
            bail!(usage(format_args!(
                "nobody has {name:?} in their name; the players are {shown}"
            )));
        }
        self.games.retain_mut(|game| {
            let label = game.deal_in.map(|it| format!("{} in {}", it.points, game.label));
            label.map(|label| game.label = label).is_some()
        });
        self.games.sort_by_key(|game| game.deal_in.map(|deal_in| deal_in.points));
        ensure!(!self.games.is_empty(), "no player with {name:?} in its name has dealt in");
        Ok(())
    }

    /// Whether the reviewer has had a fault.
    pub fn has_faults(&self) -> bool {
        self.reviewer.as_ref().is_some_and(|reviewer| reviewer.faulted.load(Relaxed))
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    /// Whether `file` is one of the logs that were read.
    pub fn holds(&self, file: &Path) -> bool {
        let Ok(file) = fs::canonicalize(file) else { return false };
        // A log in a zip archive lies below that file.
        let on_disk =
            |game: &Listed| game.path().ancestors().find_map(|path| fs::canonicalize(path).ok());
        self.games.iter().filter_map(on_disk).any(|path| path == file)
    }

    /// The replays of `games`, which are all in one file.
    pub fn replays(&self, games: &[Listed]) -> Result<Vec<Replay>> {
        let records = match games[0].source.read() {
            Ok(records) => records,
            Err(error) => return Ok(vec![Replay::failed(error); games.len()]),
        };
        let make = |listed| {
            ensure!(!self.is_stopped(), "interrupted");
            let game = replay(pick(&records, listed)?);
            let review =
                self.reviewer.as_ref().map(|reviewer| reviewer.review(&game)).transpose()?;
            Ok(Replay::new(&game, review.as_ref()))
        };
        games.par_iter().map(make).collect()
    }
}

fn pick<'a>(records: &'a [Record], game: &Listed) -> Result<&'a Record> {
    let Some(record) = records.get(game.index) else { bail!("the file has changed") };
    Ok(record)
}

fn list(source: Source, root: &Path, player: Option<&str>) -> impl Iterator<Item = Listed> + use<> {
    let deal_in = |record: &Record| player.and_then(|name| largest(&replay(record), name));
    let found: Vec<_> = match source.read() {
        Ok(records) => records.into_iter().map(|it| (deal_in(&it), it.header.names)).collect(),
        // The viewer's own pages, among others, may lie beside the logs.
        Err(_) if !source.expected => Vec::new(),
        Err(_) => vec![(None, Vec::new())],
    };
    let games = found.len();
    let below = source.path.strip_prefix(root).ok().filter(|below| below.file_name().is_some());
    let name =
        below.or(source.path.file_name().map(Path::new)).unwrap_or(root).display().to_string();
    found.into_iter().enumerate().map(move |(index, (deal_in, players))| Listed {
        source: source.clone(),
        index,
        players,
        deal_in,
        label: if games == 1 { name.clone() } else { format!("{name}, game {}", index + 1) },
    })
}

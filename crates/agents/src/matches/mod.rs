//! Duplicate matches: each deal is played from every seat.

mod lockstep;
mod logs;
mod luck;
mod outcome;
mod report;
mod tally;

pub use outcome::FaultReport;
pub use report::{AgentReport, Finding, RankVariance, Report, Verdict};

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use shiai_eval::{derive_seed, run_in_order};
use shiai_riichi::{Event, PerSeat, Rules, Seat, Sink, Standings, Table};

use crate::agent::play;
use crate::bots::BotKind;
use crate::entrant::{BadAgent, Entrant};
use lockstep::Game;
use logs::Folder;
use outcome::{Counts, Notes, Outcome};
use tally::Tally;

/// Games between agents, in blocks. A block is one seed, played once for each rotation of the
/// seats, so every agent gets every seat's tiles. Results depend on the seed alone, and not on the
/// number of threads.
#[derive(Clone, Debug)]
pub struct Match {
    rules: Rules,
    agents: Vec<Entrant>,
    blocks: Range<u64>,
    seed: u64,
    logs: Option<PathBuf>,
    threads: Option<usize>,
    margin: f64,
    until_decided: bool,
    stop: Arc<AtomicBool>,
}

/// A match that cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadMatch {
    /// The agents do not fill the seats.
    #[error(
        "{agents} agents do not fill {seats} seats: give one for each seat, or two for one against copies of the other"
    )]
    Agents {
        /// How many were given.
        agents: usize,
        /// How many play.
        seats: usize,
    },
    /// No games, or more than [`Match::MAX_GAMES`].
    #[error("a match has from 1 to {} games", Match::MAX_GAMES)]
    Games,
    /// A first block past the last that a match can have.
    #[error("the first block must be under {}", Match::MAX_GAMES)]
    Block,
    /// A margin that is no difference of rank.
    #[error("the margin must be from 0.001 to 1")]
    Margin,
    /// A sequential test of one agent.
    #[error("there is nothing to decide about an agent that plays itself")]
    NothingToDecide,
}

/// Why a match could not go on.
#[derive(Debug, thiserror::Error)]
pub enum MatchError {
    /// An agent cannot play at all.
    #[error(transparent)]
    Agent(#[from] BadAgent),
    /// A log cannot be written, or another file is in its place.
    #[error("{path}: {cause}")]
    Log {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong.
        cause: String,
    },
}

/// Which game of a match it is, and who sits where.
#[derive(Clone, Copy)]
struct Fixture {
    block: u64,
    /// The seed of the block's walls.
    seed: u64,
    /// The first agent's seat.
    first: Seat,
    /// Each seat's agent.
    seating: PerSeat<usize>,
}

impl Fixture {
    fn agent_seed(&self, seat: Seat) -> u64 {
        derive_seed(self.seed, (4 * self.first.index() + seat.index()) as u64)
    }
}

/// The games of some blocks in order. If the match was stopped, the last ones are missing.
type Played = Vec<(Fixture, Outcome)>;

impl Match {
    /// The most games in one match.
    pub const MAX_GAMES: u64 = 1_000_000_000_000;
    /// The least difference from the average rank that counts as one, unless another is chosen.
    pub const MARGIN: f64 = 0.05;

    /// A match of at least `games` games, rounded up to whole blocks. There is an agent for each
    /// seat; or two, of which the first meets copies of the second; or one, which plays itself.
    pub fn new(
        rules: Rules,
        agents: impl IntoIterator<Item = impl Into<Entrant>>,
        games: u64,
        seed: u64,
    ) -> Result<Match, BadMatch> {
        let agents: Vec<Entrant> = agents.into_iter().map(Into::into).collect();
        let seats = rules.players().count();
        if ![1, 2, seats].contains(&agents.len()) {
            return Err(BadMatch::Agents { agents: agents.len(), seats });
        }
        if !(1..=Self::MAX_GAMES).contains(&games) {
            return Err(BadMatch::Games);
        }
        Ok(Match {
            rules,
            agents,
            blocks: 0..games.div_ceil(seats as u64),
            seed,
            logs: None,
            threads: None,
            margin: Self::MARGIN,
            until_decided: false,
            stop: Arc::default(),
        })
    }

    /// Also writes each game's MJAI log into this folder, which is created if need be. A game whose
    /// log is there already is read and not played again. No file is ever overwritten.
    #[must_use]
    pub fn with_logs(self, folder: PathBuf) -> Match {
        Match { logs: Some(folder), ..self }
    }

    /// Plays on this many threads, instead of as many as rayon's current pool has.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Match {
        Match { threads: Some(threads), ..self }
    }

    /// Stops soon after this flag is raised, and reports the blocks that are complete.
    #[must_use]
    pub fn with_stop(self, stop: Arc<AtomicBool>) -> Match {
        Match { stop, ..self }
    }

    /// Begins with this block instead of block 0.
    pub fn with_first_block(self, first: u64) -> Result<Match, BadMatch> {
        let blocks = first..first.saturating_add(self.blocks.end - self.blocks.start);
        if first < Self::MAX_GAMES { Ok(Match { blocks, ..self }) } else { Err(BadMatch::Block) }
    }

    /// Sets the least difference from the average rank that counts as one.
    pub fn with_margin(self, margin: f64) -> Result<Match, BadMatch> {
        let is_valid = (0.001..=1.0).contains(&margin);
        if is_valid { Ok(Match { margin, ..self }) } else { Err(BadMatch::Margin) }
    }

    /// Stops at the first block after which a sequential [test](shiai_eval::Test) has a verdict.
    pub fn until_decided(self) -> Result<Match, BadMatch> {
        match self.agents.len() {
            1 => Err(BadMatch::NothingToDecide),
            _ => Ok(Match { until_decided: true, ..self }),
        }
    }

    /// The most games that will be played.
    pub fn games(&self) -> u64 {
        (self.blocks.end - self.blocks.start) * self.seats() as u64
    }

    fn seats(&self) -> usize {
        self.rules.players().count()
    }

    /// Plays the match. `progress` is told how many more games have been counted.
    pub fn run(&self, mut progress: impl FnMut(u64)) -> Result<Report, MatchError> {
        self.agents.iter().try_for_each(|agent| agent.check(&self.rules))?;
        let open = |path: &PathBuf| Folder::open(path, self.rules, self.seed, &self.agents);
        let folder = self.logs.as_ref().map(open).transpose()?;
        let simple = self.simple_bots().filter(|_| folder.is_none());

        let (Range { start, end }, seats) = (self.blocks.clone(), self.seats());
        let batch = match simple {
            // Large enough that threads seldom meet, and small enough that they finish together.
            Some(_) if !self.until_decided => ((end - start) / 256).clamp(1, 64),
            _ => self.games_at_once().div_ceil(seats) as u64,
        };
        let batches = (start..end).step_by(batch as usize).map(|from| from..end.min(from + batch));
        let work = |blocks: Range<u64>, unwanted: &AtomicBool| {
            let stopped = || self.stop.load(Relaxed) || unwanted.load(Relaxed);
            let fixtures: Vec<_> = blocks.flat_map(|block| self.fixtures(block)).collect();
            let played = match &simple {
                Some(bots) => self.play_simple(bots, &fixtures, &stopped),
                None => self.play_any(&fixtures, folder.as_ref(), &stopped)?,
            };
            Ok((played.len() == fixtures.len(), played))
        };

        let mut tally = Tally::new(self);
        // Breaks with whether the match was interrupted.
        let take = |played: Result<(bool, Played), MatchError>| {
            let (is_whole, played) = or_break(played)?;
            for block in played.chunks_exact(seats) {
                for (fixture, outcome) in block {
                    if let (Some(folder), Some(text)) = (&folder, &outcome.unsaved) {
                        or_break(folder.write(fixture, text))?;
                    }
                }
                tally.add_block(block);
                if self.until_decided && tally.is_decided() {
                    return Break(Ok(false));
                }
            }
            progress(played.len() as u64);
            if is_whole { Continue(()) } else { Break(Ok(true)) }
        };
        let threads = self.threads.unwrap_or_else(rayon::current_num_threads);
        let interrupted = run_in_order(batches, threads, work, take).break_value();
        Ok(tally.report(interrupted.unwrap_or(Ok(false))?))
    }

    fn fixtures(&self, block: u64) -> impl Iterator<Item = Fixture> {
        let (players, seed) = (self.rules.players(), derive_seed(self.seed, block));
        players.seats().into_iter().map(move |first| {
            let agent = |seat| players.turns_between(first, seat).min(self.agents.len() - 1);
            Fixture { block, seed, first, seating: PerSeat::from_fn(players, agent) }
        })
    }

    /// The agents, if all are bots so quick that more games cost less than measuring their luck.
    fn simple_bots(&self) -> Option<Vec<BotKind>> {
        let is_simple =
            |kind: &BotKind| matches!(kind, BotKind::Random | BotKind::Tsumogiri | BotKind::Greedy);
        self.agents.iter().map(|agent| agent.built_in().filter(is_simple)).collect()
    }

    fn games_at_once(&self) -> usize {
        let wishes = self.agents.iter().filter_map(|agent| agent.driver()?.games_at_once());
        wishes.min().unwrap_or(1).max(1)
    }

    fn play_simple(
        &self,
        bots: &[BotKind],
        fixtures: &[Fixture],
        stopped: &impl Fn() -> bool,
    ) -> Played {
        let play = |fixture: &Fixture| {
            let mut counts = Counts::default();
            let (table, decisions) = self.play_game(bots, fixture, &mut counts);
            let (standings, notes) = (table.standings(), Notes { decisions, ..Notes::default() });
            let luck = PerSeat::default();
            (*fixture, Outcome { standings, counts, luck, notes, resumed: false, unsaved: None })
        };
        fixtures.iter().take_while(|_| !stopped()).map(play).collect()
    }

    fn play_game(&self, bots: &[BotKind], fixture: &Fixture, sink: &mut impl Sink) -> (Table, u64) {
        let bot = |seat: Seat| bots[fixture.seating[seat]].bot(fixture.agent_seed(seat));
        let mut table = Table::new(self.rules, fixture.seed, sink);
        let decisions = play(&mut table, &mut Seat::ALL.map(bot), sink)
            .expect("built-in bots keep to the rules");
        (table, decisions)
    }

    fn play_any(
        &self,
        fixtures: &[Fixture],
        folder: Option<&Folder>,
        stopped: &impl Fn() -> bool,
    ) -> Result<Played, MatchError> {
        let mut played = Played::new();
        for fixtures in fixtures.chunks(self.games_at_once()).take_while(|_| !stopped()) {
            let (mut outcomes, mut games) = (Played::new(), Vec::new());
            for fixture in fixtures {
                match folder.map(|folder| folder.read(fixture)).transpose()?.flatten() {
                    Some((events, notes)) => {
                        let outcome = Outcome { resumed: true, ..self.outcome(&events, notes) };
                        outcomes.push((*fixture, outcome));
                    }
                    None => games.push(Game::new(*fixture, self)),
                }
            }
            if !lockstep::play(&mut games, self, stopped) {
                break;
            }
            for game in games {
                let mut unsaved = folder.map(|folder| folder.text(&game));
                // A sequential test may stop before this game, and then it must leave no log.
                if let Some((folder, text)) = folder.zip(unsaved.take_if(|_| !self.until_decided)) {
                    folder.write(&game.fixture, &text)?;
                }
                let outcome = Outcome { unsaved, ..self.outcome(&game.events, game.notes) };
                outcomes.push((game.fixture, outcome));
            }
            outcomes.sort_by_key(|(fixture, _)| (fixture.block, fixture.first));
            played.append(&mut outcomes);
        }
        Ok(played)
    }

    /// The outcome of a game with these events.
    fn outcome(&self, events: &[Event], notes: Notes) -> Outcome {
        let mut counts = Counts::default();
        events.iter().for_each(|event| counts.push(event));
        let standings: Standings = match events.last() {
            Some(Event::EndGame(Some(standings))) => *standings,
            _ => unreachable!("a game is only counted once it is over"),
        };
        let luck = match self.simple_bots() {
            None => luck::measure(self.rules, events),
            Some(_) => PerSeat::default(),
        };
        Outcome { standings, counts, luck, notes, resumed: false, unsaved: None }
    }
}

fn or_break<T, B, E>(result: Result<T, E>) -> ControlFlow<Result<B, E>, T> {
    result.map_or_else(|error| Break(Err(error)), Continue)
}

//! From games to a report. Games that share a deal are not independent, so a block is one sample.

use shiai_eval::{Bounds, Controlled, Mean, Rate, Test};

use super::outcome::{FaultReport, Outcome};
use super::report::{AgentReport, Finding, RankVariance, Report, Verdict};
use super::setup::{Fixture, Match};

/// How many of an agent's faults are described.
const FAULTS_SHOWN: usize = 3;

pub(super) struct Tally<'a> {
    contest: &'a Match,
    agents: Vec<AgentTally>,
    games: u64,
    rounds: u64,
    decisions: u64,
    resumed: u64,
    /// The largest gain or loss of any game. The rules set no bound, so this stands in for one.
    most_points: i32,
    /// The first agent's adjusted ranks, each time that they had grown by a twentieth.
    history: Vec<Mean>,
}

#[derive(Clone, Default)]
struct AgentTally {
    rank: Controlled,
    points: Mean,
    places: [Mean; 4],
    /// Wins, deal-ins, riichi and calls.
    rates: [Rate; 4],
    faults: u64,
    first_faults: Vec<FaultReport>,
}

/// One agent's sums over a block.
#[derive(Clone, Copy, Default)]
struct Sample {
    games: u32,
    ranks: u32,
    luck: f64,
    points: i64,
    places: [u32; 4],
    rounds: u32,
    hits: [u32; 4],
}

impl AgentTally {
    fn add(&mut self, sample: Sample) {
        let games = f64::from(sample.games);
        self.rank.add(f64::from(sample.ranks) / games, sample.luck / games);
        self.points.add(sample.points as f64 / 1000.0 / games);
        for (place, count) in self.places.iter_mut().zip(sample.places) {
            place.add(f64::from(count) / games);
        }
        for (rate, hits) in self.rates.iter_mut().zip(sample.hits) {
            rate.add(hits.into(), sample.rounds.into());
        }
    }
}

impl Tally<'_> {
    pub fn new(contest: &Match) -> Tally<'_> {
        Tally {
            contest,
            agents: vec![AgentTally::default(); contest.agents.len()],
            games: 0,
            rounds: 0,
            decisions: 0,
            resumed: 0,
            most_points: 0,
            history: Vec::new(),
        }
    }

    pub fn add_block(&mut self, block: &[(Fixture, Outcome)]) {
        let mut samples = [Sample::default(); 4];
        for (fixture, Outcome { standings, counts, luck, notes, resumed, .. }) in block {
            for seat in self.contest.rules.players().seats() {
                let (agent, rank) = (fixture.seating[seat], standings.ranks[seat]);
                let sample = &mut samples[agent];
                sample.games += 1;
                sample.ranks += u32::from(rank);
                sample.luck += luck[seat];
                sample.points += i64::from(standings.points[seat].0);
                sample.places[usize::from(rank) - 1] += 1;
                sample.rounds += counts.rounds;
                let hits = [counts.wins, counts.deal_ins, counts.riichi, counts.calls];
                sample.hits.iter_mut().zip(hits).for_each(|(sum, hits)| *sum += hits[seat]);
                self.most_points = self.most_points.max(standings.points[seat].0.abs());

                let agent = &mut self.agents[agent];
                agent.faults += notes.faults[seat.index()];
                let own = notes.first_faults.iter().filter(|fault| fault.seat == seat.index());
                agent
                    .first_faults
                    .extend(own.take(FAULTS_SHOWN - agent.first_faults.len()).cloned());
            }
            self.games += 1;
            self.rounds += u64::from(counts.rounds);
            self.decisions += notes.decisions;
            self.resumed += u64::from(*resumed);
        }
        self.agents.iter_mut().zip(samples).for_each(|(agent, sample)| agent.add(sample));
        let ranks = *self.agents[0].rank.adjusted();
        if self.history.last().is_none_or(|last| 20 * ranks.count() >= 21 * last.count()) {
            self.history.push(ranks);
        }
    }

    /// How many seats an agent holds in each game.
    fn seats_of(&self, agent: usize) -> f64 {
        let is_last = agent == self.agents.len() - 1;
        (if is_last { self.contest.seats() - agent } else { 1 }) as f64
    }

    fn rank_bounds(&self, agent: usize) -> Bounds {
        let best = (self.seats_of(agent) + 1.0) / 2.0;
        [best, (self.contest.seats() + 1) as f64 - best]
    }

    fn test(&self) -> Test {
        Test {
            par: (self.contest.seats() + 1) as f64 / 2.0,
            margin: self.contest.margin,
            bounds: self.rank_bounds(0),
            sequential: self.contest.until_decided,
        }
    }

    pub fn is_decided(&self) -> bool {
        self.test().verdict(self.agents[0].rank.adjusted()).is_some()
    }

    fn verdict(&self) -> Verdict {
        let (test, ranks) = (self.test(), self.agents[0].rank.adjusted());
        let (first, others) = match &self.contest.agents[..] {
            [first, second] => (first.name(), second.name()),
            agents => (agents[0].name(), "the others on average"),
        };
        let verdict = test.verdict(ranks);
        let more_games = test.samples_needed(ranks).filter(|_| verdict.is_none()).map(|blocks| {
            let games = blocks * self.contest.seats() as u64;
            games.next_multiple_of(10_u64.pow(games.max(10).ilog10() - 1))
        });
        let (result, text) = match verdict {
            Some(shiai_eval::Verdict::Below) => {
                (Finding::Better, format!("{first} is better than {others}"))
            }
            Some(shiai_eval::Verdict::Above) => {
                (Finding::Worse, format!("{first} is worse than {others}"))
            }
            Some(shiai_eval::Verdict::Level) => (
                Finding::Equal,
                format!("{first} is as good as {others}, to within {} of a rank", test.margin),
            ),
            None => {
                let more = more_games.map(|games| format!("; about {games} more games"));
                (Finding::Undecided, format!("cannot tell yet{}", more.unwrap_or_default()))
            }
        };
        Verdict { result, text, more_games, margin: test.margin, sequential: test.sequential }
    }

    fn agent_report(&self, index: usize) -> AgentReport {
        let (agent, seats) = (&self.agents[index], self.contest.seats());
        let most_points = f64::from(self.most_points) / 1000.0;
        let share = |place: &Mean| place.estimate([0.0, 1.0 / self.seats_of(index)]);
        let [win_rate, deal_in_rate, riichi_rate, call_rate] =
            agent.rates.map(|rate| rate.estimate(seats));
        AgentReport {
            name: self.contest.agents[index].name().into(),
            mean_rank: agent.rank.raw().estimate(self.rank_bounds(index)),
            adjusted_rank: agent.rank.adjusted().estimate(self.rank_bounds(index)),
            mean_points: agent.points.estimate([-most_points, most_points]),
            places: agent.places[..seats].iter().map(share).collect(),
            win_rate,
            deal_in_rate,
            riichi_rate,
            call_rate,
            faults: agent.faults,
            first_faults: agent.first_faults.clone(),
        }
    }

    fn rank_variance(&self) -> RankVariance {
        let (AgentTally { rank, places, .. }, seats) = (&self.agents[0], self.contest.seats());
        let square = |(share, place): (&Mean, u8)| {
            share.mean() * (f64::from(place) - rank.raw().mean()).powi(2)
        };
        RankVariance {
            unpaired: places.iter().zip(1..).map(square).sum(),
            paired: rank.raw().variance() * seats as f64,
            adjusted: rank.adjusted().variance() * seats as f64,
        }
    }

    pub fn report(&self, interrupted: bool) -> Report {
        let last = self.agents[0].rank.adjusted();
        let history =
            self.history.iter().filter(|ranks| ranks.count() < last.count()).chain([last]);
        let point = |ranks: &Mean| {
            (ranks.count() * self.contest.seats() as u64, ranks.estimate(self.rank_bounds(0)))
        };
        Report {
            games: self.games,
            rounds: self.rounds,
            decisions: self.decisions,
            resumed: self.resumed,
            interrupted,
            mode: self.contest.rules.mode,
            seed: self.contest.seed,
            verdict: (self.agents.len() > 1).then(|| self.verdict()),
            agents: (0..self.agents.len()).map(|index| self.agent_report(index)).collect(),
            rank_variance: self.rank_variance(),
            history: history.map(point).collect(),
        }
    }
}

//! Timing two contestants in turn, in CPU time, and printing the row.

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

const ROUNDS: usize = 5;
/// The least time, in seconds, for which a contestant runs in each round.
const SPELL: f64 = 0.25;

/// The CPU time of this process and of the commands that it has run.
fn cpu_seconds() -> f64 {
    let usage = [UsageWho::RUSAGE_SELF, UsageWho::RUSAGE_CHILDREN]
        .map(|who| getrusage(who).expect("rusage"));
    usage
        .iter()
        .map(|usage| (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6)
        .sum()
}

/// Seconds for each unit of `work`, which returns how many units it did.
fn time(work: &mut impl FnMut() -> u64) -> f64 {
    let (start, mut units) = (cpu_seconds(), 0);
    loop {
        units += work();
        let seconds = cpu_seconds() - start;
        if seconds >= SPELL {
            return seconds / units as f64;
        }
    }
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-6 => format!("{:.1} ns", seconds * 1e9),
        ..1e-3 => format!("{:.2} µs", seconds * 1e6),
        _ => format!("{:.1} ms", seconds * 1e3),
    }
}

pub struct Bench {
    filter: String,
}

impl Bench {
    pub fn start(filter: String) -> Bench {
        println!("| job | shiai | peer | ratio |\n|---|--:|--:|--:|");
        Bench { filter }
    }

    pub fn wants(&self, job: &str) -> bool {
        job.contains(&self.filter)
    }

    /// Prints the median time of a job that has no peer.
    pub fn alone(&self, job: &str, mut work: impl FnMut() -> u64) {
        if self.wants(job) {
            println!("| {job} | {} | | |", duration(median((0..ROUNDS).map(|_| time(&mut work)))));
        }
    }

    /// Prints the median time of each contestant, and the median of their ratios.
    pub fn compare(&self, job: &str, mut ours: impl FnMut() -> u64, mut peer: impl FnMut() -> u64) {
        if self.wants(job) {
            let rounds = [(); ROUNDS].map(|()| (time(&mut ours), time(&mut peer)));
            let ratio = median(rounds.iter().map(|(ours, peer)| peer / ours));
            let (ours, peer) = (
                median(rounds.iter().map(|round| round.0)),
                median(rounds.iter().map(|round| round.1)),
            );
            println!("| {job} | {} | {} | {ratio:.1}× |", duration(ours), duration(peer));
        }
    }
}

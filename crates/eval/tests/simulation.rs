//! Simulated runs whose true mean is known. `-- --nocapture` prints the rates.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use shiai_eval::{Controlled, Mean, Rate, Test, Verdict, derive_seed, run_in_order};

const RANKS: [f64; 2] = [1.0, 4.0];
const RUNS: u32 = 4000;
/// Three standard errors of a share near 5% or 95%.
const SLACK: f64 = 0.0104;

struct Dice(u64);

impl Dice {
    fn uniform(&mut self) -> f64 {
        self.0 += 1;
        derive_seed(1, self.0) as f64 / (1_u64 << 53) as f64
    }
}

/// A player, by its chance of each place.
#[derive(Clone, Copy)]
struct Places {
    chances: [f64; 4],
    /// Whether a block's four games all end alike, which is the worst that a shared deal can do.
    alike: bool,
}

impl Places {
    fn ahead_by(lead: f64) -> Places {
        Places { chances: [0.25 + lead / 3.0, 0.25, 0.25, 0.25 - lead / 3.0], alike: false }
    }

    fn mean(self) -> f64 {
        self.chances.iter().zip(1..).map(|(chance, rank)| chance * f64::from(rank)).sum()
    }

    fn block(self, dice: &mut Dice) -> f64 {
        let mut game = || {
            let [a, b, c, _] = self.chances;
            let roll = dice.uniform();
            1.0 + [a, a + b, a + b + c].iter().filter(|&&edge| roll >= edge).count() as f64
        };
        if self.alike { game() } else { (game() + game() + game() + game()) / 4.0 }
    }
}

fn share(mut run: impl FnMut(&mut Dice) -> bool) -> f64 {
    let mut dice = Dice(0);
    (0..RUNS).filter(|_| run(&mut dice)).count() as f64 / f64::from(RUNS)
}

fn test(sequential: bool) -> Test {
    Test { par: 2.5, margin: 0.1, bounds: RANKS, sequential }
}

fn until_decided(mut block: impl FnMut() -> (f64, f64)) -> (Verdict, u64) {
    let mut ranks = Controlled::default();
    loop {
        let (rank, luck) = block();
        ranks.add(rank, luck);
        if let Some(verdict) = test(true).verdict(ranks.adjusted()) {
            return (verdict, ranks.raw().count());
        }
    }
}

#[test]
fn intervals_cover_the_mean() {
    for (name, places) in [
        ("even", Places::ahead_by(0.0)),
        ("strong", Places { chances: [0.6, 0.25, 0.1, 0.05], alike: false }),
        ("nearly always first", Places { chances: [0.995, 0.005, 0.0, 0.0], alike: false }),
        ("rare disasters", Places { chances: [0.98, 0.0, 0.0, 0.02], alike: true }),
        ("all or nothing", Places { chances: [0.7, 0.0, 0.0, 0.3], alike: true }),
    ] {
        let coverage = [1, 2, 5, 25, 250, 1000].map(|blocks| {
            share(|dice| {
                let mut ranks = Mean::default();
                (0..blocks).for_each(|_| ranks.add(places.block(dice)));
                let [low, high] = ranks.estimate(RANKS).interval();
                (low..=high).contains(&places.mean())
            })
        });
        println!("coverage, {name}, of 1, 2, 5, 25, 250 and 1000 blocks: {coverage:.3?}");
        assert!(coverage.iter().all(|&share| share > 0.95 - SLACK), "{name}: {coverage:?}");
        assert!(name != "even" || coverage[5] < 0.95 + SLACK, "wider than need be: {coverage:?}");
    }
}

#[test]
fn intervals_cover_a_rate_of_trials_that_go_together() {
    for rate in [0.002, 0.2] {
        let coverage = [2, 25, 250].map(|blocks| {
            share(|dice| {
                let mut wins = Rate::default();
                for _ in 0..blocks {
                    // Long blocks have more hits a trial: 20 at half the rate, or 40 at 1.25 times.
                    let (trials, factor) =
                        if dice.uniform() < 0.5 { (20, 0.5) } else { (40, 1.25) };
                    let hits = (0..trials).filter(|_| dice.uniform() < rate * factor).count();
                    wins.add(hits as f64, f64::from(trials));
                }
                let [low, high] = wins.estimate(4).interval();
                (low..=high).contains(&rate)
            })
        });
        println!("coverage, rate {rate}, of 2, 25 and 250 blocks: {coverage:.3?}");
        assert!(coverage.iter().all(|&share| share > 0.95 - SLACK), "{rate}: {coverage:?}");
    }
}

/// A rank of mean 2.5 whose luck is skewed and acts on it in a curve. A slope fitted to the very
/// samples that it corrects would be biased here.
fn lucky_block(dice: &mut Dice) -> (f64, f64) {
    let roll = dice.uniform();
    let luck = roll.powi(3) - 0.25;
    (2.5 + 1.2 * (roll.powi(5) - 1.0 / 6.0) + 0.4 * (dice.uniform() - 0.5), luck)
}

#[test]
fn luck_is_taken_out_without_bias() {
    for blocks in [8, 250] {
        let (mut raw, mut adjusted) = (Mean::default(), Mean::default());
        let coverage = share(|dice| {
            let mut ranks = Controlled::default();
            (0..blocks).map(|_| lucky_block(dice)).for_each(|(rank, luck)| ranks.add(rank, luck));
            raw.add(ranks.raw().mean());
            adjusted.add(ranks.adjusted().mean());
            let [low, high] = ranks.adjusted().estimate(RANKS).interval();
            (low..=high).contains(&2.5)
        });
        let (bias, error) = (adjusted.mean() - 2.5, (adjusted.variance() / f64::from(RUNS)).sqrt());
        let left = adjusted.variance() / raw.variance();
        println!(
            "{blocks} blocks: bias {bias:.4} ± {error:.4}, coverage {coverage:.3}, {left:.2} left"
        );
        assert!(bias.abs() < 3.0 * error && coverage > 0.95 - SLACK);
        assert!(left < if blocks == 8 { 0.75 } else { 0.25 });
    }
}

#[test]
fn luck_that_explains_nothing_costs_nothing() {
    let (mut ranks, mut always_first, mut dice) =
        (Controlled::default(), Controlled::default(), Dice(0));
    for _ in 0..1000 {
        ranks.add(Places::ahead_by(0.0).block(&mut dice), dice.uniform() - 0.5);
        always_first.add(1.0, dice.uniform() - 0.5);
    }
    assert!(ranks.adjusted().variance() < 1.02 * ranks.raw().variance());
    assert!((always_first.adjusted().mean() - 1.0).abs() < 1e-12);
}

#[test]
fn the_sequential_test_keeps_its_error_rates() {
    let skewed = |chances| Places { chances, alike: true };
    for (name, places) in [
        ("at par", Places::ahead_by(0.0)),
        ("at par, skewed", skewed([0.0, 0.75, 0.0, 0.25])),
        ("ahead by the margin", Places::ahead_by(0.1)),
        ("behind by the margin", Places::ahead_by(-0.1)),
        ("behind by the margin, skewed", skewed([0.0, 0.7, 0.0, 0.3])),
    ] {
        let right = match places.mean() {
            ..2.49 => Verdict::Below,
            2.51.. => Verdict::Above,
            _ => Verdict::Level,
        };
        let mut length = Mean::default();
        let errors = share(|dice| {
            let (verdict, blocks) = until_decided(|| (places.block(dice), 0.0));
            length.add(blocks as f64);
            verdict != right
        });
        println!("sequential, {name}: {errors:.3} wrong, after {:.0} blocks", length.mean());
        assert!(errors < 0.05, "{name}: {errors}");
    }
    let errors = share(|dice| until_decided(|| lucky_block(dice)).0 != Verdict::Level);
    println!("sequential, at par, luck taken out: {errors:.3} wrong");
    assert!(errors < 0.05);
}

#[test]
fn a_rare_difference_is_not_taken_for_none() {
    // Two agents that play alike but for a few blocks, which make up the whole margin.
    let block = |dice: &mut Dice| (if dice.uniform() < 0.1 / 1.5 { 4.0 } else { 2.5 }, 0.0);
    let errors = share(|dice| until_decided(|| block(dice)).0 == Verdict::Level);
    println!("sequential, rare difference: {errors:.3} wrong");
    assert!(errors < 0.05);
}

#[test]
fn a_run_of_fixed_length_keeps_its_error_rates() {
    let wrong = |lead: f64, is_wrong: fn(Verdict) -> bool| {
        share(|dice| {
            let mut ranks = Mean::default();
            (0..500).for_each(|_| ranks.add(Places::ahead_by(lead).block(dice)));
            test(false).verdict(&ranks).is_some_and(is_wrong)
        })
    };
    let errors = [wrong(0.0, |it| it != Verdict::Level), wrong(0.1, |it| it != Verdict::Below)];
    println!("fixed length, at par and ahead by the margin: {errors:.3?} wrong");
    assert!(errors.iter().all(|&errors| errors < 0.05 + SLACK));
}

#[test]
fn the_samples_said_to_be_needed_bring_a_verdict() {
    let pattern = [1.5, 3.25, 2.0, 3.0];
    let after = |blocks: u64| {
        let mut ranks = Mean::default();
        pattern.iter().cycle().take(blocks as usize / 4 * 4).for_each(|&rank| ranks.add(rank));
        ranks
    };
    for test in [test(false), test(true)] {
        let needed = test.samples_needed(&after(40)).unwrap();
        assert_eq!(test.verdict(&after(40 + needed + 4)), Some(Verdict::Below));
        assert_eq!(test.verdict(&after(40 + needed * 8 / 10)), None);
        assert_eq!(test.samples_needed(&after(0)), None);
    }
}

#[test]
fn results_come_in_order_and_work_stops_soon_after_a_break() {
    let (started, mut seen) = (AtomicU64::new(0), Vec::new());
    let work = |job: u64, _: &_| {
        started.fetch_add(1, Relaxed);
        std::thread::sleep(std::time::Duration::from_micros(derive_seed(0, job) % 500));
        job
    };
    let take = |job| {
        seen.push(job);
        if job == 99 { Break(()) } else { Continue(()) }
    };
    assert!(run_in_order(0.., 5, work, take).is_break());
    assert_eq!(seen, Vec::from_iter(0..100));
    assert!(started.into_inner() <= 120);
}

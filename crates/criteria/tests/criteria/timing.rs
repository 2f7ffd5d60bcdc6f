use std::sync::Arc;

use super::*;

/// Always picks the first option, after this long.
struct Slow(Duration);

impl Model for Slow {
    fn backend(&self) -> &str {
        "slow"
    }

    fn ask(&self, _: &Request) -> Result<Reply> {
        std::thread::sleep(self.0);
        Ok(Reply { probabilities: vec![vec![0.9, 0.1]], model: "slow-1".into(), cost: 0.5 })
    }
}

/// The episode, how many attacks took effect, and the game's time.
fn run(thinking: Duration, timing: Timing) -> (Episode, u64, Duration) {
    let criteria = agent("attack = 'Always'\nuse = 'Never'").unwrap().criteria().clone();
    let agent = Agent::new(criteria, Backend::Model(Arc::new(Slow(thinking)))).unwrap();
    let (mut game, mut attacks) = (Drill::new(|_| false), 0);
    let mut count = |turn: &Turn| {
        attacks += u64::from(turn.outcome.reward != 0.0);
        Ok(())
    };
    let episode = play(&mut game, &agent, 1, timing, &mut count).unwrap();
    (episode, attacks, game.clock)
}

#[test]
fn a_paused_game_waits_and_a_delayed_one_runs_for_the_delay() {
    let (episode, attacks, clock) = run(Duration::ZERO, Timing::Paused);
    assert_eq!((episode.cost, attacks, clock), (10.0, 20, 20 * STEP));
    let (_, attacks, clock) = run(Duration::ZERO, Timing::Delayed(25 * STEP));
    assert_eq!((attacks, clock), (20, 20 * 26 * STEP));
}

#[test]
fn in_real_time_the_game_runs_on_and_stale_answers_are_dropped() {
    let (episode, attacks, clock) = run(3 * STEP, Timing::RealTime { stale: STEP });
    assert_eq!((episode.dropped, attacks), (episode.steps, 0));
    assert!(clock >= 40 * STEP, "{clock:?}");
    let (episode, attacks, _) = run(STEP, Timing::RealTime { stale: Duration::MAX });
    assert!(episode.dropped == 0 && attacks >= 19, "{episode:?}");
}

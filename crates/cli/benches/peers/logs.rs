//! Reading logs: parsing MJAI and replaying it, beside riichienv-core.

use std::hint::black_box;

use riichienv_core::replay::MjaiEvent;
use riichienv_core::rule::GameRule;
use riichienv_core::state::GameState;
use serde_json::Value;
use shiai_agents::{Greedy, play};
use shiai_logs::{Header, mjai, parse, verify};
use shiai_riichi::{Rules, Table};

use crate::timing::Bench;

fn log(seed: u64) -> String {
    let (rules, mut events) = (Rules::default(), Vec::new());
    play(&mut Table::new(rules, seed, &mut events), &mut [Greedy; 4], &mut events)
        .expect("greedy is legal");
    mjai::game_text(&Header { rules, names: Vec::new(), seed: None, secret: None }, &events)
}

/// The log as most converters write it: with no rules, and results that hold only the payments.
fn bare(log: &str) -> String {
    let line = |line: &str| {
        let mut event: Value = serde_json::from_str(line).expect("a log is JSON");
        let kept: &[&str] = match event["type"].as_str() {
            Some("start_game" | "end_game" | "ryukyoku" | "hora") => {
                &["type", "actor", "target", "deltas", "ura_markers"]
            }
            _ => return format!("{line}\n"),
        };
        event
            .as_object_mut()
            .expect("an event is an object")
            .retain(|key, _| kept.contains(&key.as_str()));
        format!("{event}\n")
    };
    log.lines().map(line).collect()
}

pub fn run(bench: &Bench) {
    let own: Vec<String> = (0..100).map(log).collect();
    let foreign: Vec<String> = own.iter().map(|log| bare(log)).collect();
    let ours =
        |log: &String| verify(&parse(log).expect("a log")[0]).expect("a legal game").len() as u64;
    let live = |log: &String| {
        let mut stream = mjai::Stream::default();
        log.lines().map(|line| stream.push(line).expect("a legal event").len() as u64).sum::<u64>()
    };
    // The peer checks nothing, and always gets the shorter logs.
    let peer = |log: &String| {
        let mut state = GameState::new(2, true, Some(0), 0, GameRule::default_tenhou());
        let events =
            log.lines().map(|line| serde_json::from_str::<MjaiEvent>(line).expect("an event"));
        let count = events.map(|event| state.apply_mjai_event(event)).count();
        black_box(&state);
        count as u64
    };
    let peer = || foreign.iter().map(peer).sum();
    bench.compare("MJAI parse and verify, an event", || foreign.iter().map(ours).sum(), peer);
    bench.compare("MJAI with full results", || own.iter().map(ours).sum(), peer);
    bench.compare("MJAI as a live stream", || foreign.iter().map(live).sum(), peer);
}

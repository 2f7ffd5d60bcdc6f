//! Whole games: the `shiai match` command beside riichienv-core.

use std::collections::HashMap;
use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use riichienv_core::action::{Action, ActionType};
use riichienv_core::rule::GameRule;
use riichienv_core::shanten::{calc_shanten_from_counts, calc_shanten_from_counts_3p};
use riichienv_core::state::GameState;
use riichienv_core::state_3p::GameState3P;
use shiai_agents::{Greedy, play};
use shiai_eval::derive_seed;
use shiai_riichi::{Rules, Table};

use crate::timing::{Bench, median};

/// Runs `shiai match` and returns its number of decisions.
pub fn command(arguments: &str) -> u64 {
    let output = Command::new(env!("CARGO_BIN_EXE_shiai"))
        .args(["match", "--json"])
        .args(arguments.split(' '))
        .output();
    let report: serde_json::Value =
        serde_json::from_slice(&output.expect("shiai runs").stdout).expect("a report");
    report["decisions"].as_u64().expect("a count")
}

/// Plays one game of the peer as its users do, with the log off, and returns its number of decisions.
macro_rules! peer_game {
    ($state:expr, $choose:expr) => {{
        let (mut state, mut decisions) = ($state, 0);
        while !state.is_done {
            let mut actions = HashMap::new();
            for seat in state.active_players.clone() {
                let mut legal: Vec<Action> = state
                    .get_observation(seat)
                    .legal_actions_method()
                    .into_iter()
                    .map(Action::from)
                    .collect();
                let chosen = $choose(&legal, &state.players[usize::from(seat)].hand);
                actions.insert(seat, legal.swap_remove(chosen));
                decisions += 1;
            }
            state.step(&actions);
        }
        decisions
    }};
}

/// The peer's greedy agent. It has less to do than ours, as it does not count useful tiles.
fn least_shanten(legal: &[Action], hand: &[u8], shanten: fn(&[u8; 34], u8) -> i8) -> usize {
    let mut counts = [0; 34];
    hand.iter().for_each(|&id| counts[usize::from(id / 4)] += 1);
    let cost = |action: &Action| match (action.action_type, action.tile) {
        (ActionType::Tsumo | ActionType::Ron, _) => -3,
        (ActionType::Riichi | ActionType::Kita | ActionType::Pass, _) => -2,
        (ActionType::Discard, Some(id)) => {
            let mut rest = counts;
            rest[usize::from(id / 4)] -= 1;
            shanten(&rest, hand.len() as u8 / 3)
        }
        _ => i8::MAX,
    };
    (0..legal.len()).min_by_key(|&index| cost(&legal[index])).expect("a legal action")
}

pub fn run(bench: &Bench) {
    let counter = std::cell::Cell::new(0);
    let fresh = || derive_seed(0, counter.replace(counter.get() + 1));
    let ours = |arguments: &'static str| {
        move || command(&format!("{arguments} --threads 1 --seed {}", fresh()))
    };
    let four = || GameState::new(2, true, Some(fresh()), 0, GameRule::default_tenhou());
    let three = || GameState3P::new(5, true, Some(fresh()), 0, GameRule::default_tenhou());
    let random = |legal: &[Action], _: &[u8]| fresh() as usize % legal.len();
    let greedy =
        |legal: &[Action], hand: &[u8]| least_shanten(legal, hand, calc_shanten_from_counts);
    let greedy_3p =
        |legal: &[Action], hand: &[u8]| least_shanten(legal, hand, calc_shanten_from_counts_3p);

    bench.compare("random hanchan, a decision", ours("random random --games 8000"), || {
        peer_game!(four(), random)
    });
    bench.compare(
        "random hanchan, 3p",
        ours("random random --games 9000 --mode 3p-red-half"),
        || peer_game!(three(), random),
    );
    bench.compare("greedy hanchan, a decision", ours("greedy greedy --games 2000"), || {
        peer_game!(four(), greedy)
    });
    bench.compare(
        "greedy hanchan, 3p",
        ours("greedy greedy --games 3000 --mode 3p-red-half"),
        || peer_game!(three(), greedy_3p),
    );
    // Four copies of one deterministic bot play a block's deal four times alike, which warms caches.
    let new_deal = || {
        play(&mut Table::new(Rules::default(), fresh(), &mut ()), &mut [Greedy; 4], &mut ())
            .expect("legal")
    };
    bench
        .compare("greedy hanchan, library, no deal twice", new_deal, || peer_game!(four(), greedy));

    let (table, state) = (Table::new(Rules::default(), 1, &mut ()), four());
    bench.compare(
        "copying a game",
        || (0..100_000).map(|_| _ = black_box(&{ *black_box(&table) })).count() as u64,
        || (0..10_000).map(|_| _ = black_box(&black_box(&state).clone())).count() as u64,
    );

    let wall_seconds = |arguments: &str| {
        let start = Instant::now();
        command(arguments);
        start.elapsed().as_secs_f64()
    };
    if bench.wants("two threads") {
        let on =
            |threads: u8| wall_seconds(&format!("random random --games 20000 --threads {threads}"));
        println!(
            "| two threads against one, by the clock | | | {:.2}× |",
            median((0..5).map(|_| on(1) / on(2)))
        );
    }
    if bench.wants("start") {
        let seconds = median((0..21).map(|_| wall_seconds("random random --games 1")));
        println!("| start, play one block and exit, by the clock | {:.1} ms | | |", seconds * 1e3);
    }
}

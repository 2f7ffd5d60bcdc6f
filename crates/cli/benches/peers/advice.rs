//! Odds and sensei, which have no peer in a registry.

use std::hint::black_box;

use shiai_agents::{Agent, Odds, Sensei};
use shiai_riichi::{Mode, Rules, Table};

use crate::games::command;
use crate::timing::Bench;

/// Every position of some games between senseis in which a seat has a choice of discards.
fn positions(mode: Mode) -> Vec<Table> {
    let mut positions = Vec::new();
    for seed in 0..10 {
        let mut table = Table::new(Rules::tenhou(mode), seed, &mut ());
        while let Some(view) = table.next_view() {
            positions.extend((view.discardable().len() > 1).then_some(table));
            table.step(view.seat(), Sensei::default().act(&view), &mut ()).expect("legal");
        }
    }
    positions
}

pub fn run(bench: &Bench) {
    for mode in [Mode::ALL[2], Mode::ALL[5]] {
        let (players, job) =
            (mode.players.count(), format!("odds of every discard, {}p", mode.players.count()));
        let positions = if bench.wants(&job) { positions(mode) } else { Vec::new() };
        let views = || positions.iter().filter_map(Table::next_view);
        bench.alone(&job, || views().map(|view| _ = black_box(Odds::of(&view))).count() as u64);

        let mut seed = 0;
        bench.alone(&format!("a hanchan of {players} senseis"), || {
            seed += 1;
            command(&format!("sensei sensei --games 24 --mode {mode} --threads 1 --seed {seed}"));
            24
        });
    }
}

//! Computes the shanten tables that `src/shanten/tables.rs` embeds.
//!
//! A *shape* is the tile counts of one suit, read as a base-5 number. Its *needs* say how many
//! tiles it lacks to hold 0 to 4 sets, without and with a pair. Few distinct needs exist, so each
//! gets a one-byte *class*, and joining two suits is a lookup by their two classes.

use std::collections::HashMap;
use std::path::PathBuf;
use std::{env, fs};

/// Tiles lacking, at `sets + 5 * pair`. Padded to one vector register.
type Needs = [u8; 16];

const FAR: u8 = 100;
const MAX_TILES: usize = 14;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let mut classes = Classes::default();
    let mut shapes = classes.of_shapes(9, true);
    shapes.extend(classes.of_shapes(7, false));

    let mut join = vec![0; 256 * 256];
    let mut a = 0;
    while a < classes.list.len() {
        for b in 0..=a {
            let joined = classes.id(joined(&classes.list[a], &classes.list[b]));
            (join[a * 256 + b], join[b * 256 + a]) = (joined, joined);
        }
        a += 1;
    }

    let lacking: Vec<u8> = (5..10)
        .flat_map(|target| join.iter().map(move |&class| (usize::from(class), target)))
        .map(|(class, target)| classes.list[class][target])
        .collect();

    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for (name, table) in [("class", shapes), ("join", join), ("lacking", lacking)] {
        fs::write(out.join(name), table).expect("OUT_DIR is writable");
    }
}

#[derive(Default)]
struct Classes {
    list: Vec<Needs>,
    ids: HashMap<Needs, u8>,
}

impl Classes {
    fn id(&mut self, needs: Needs) -> u8 {
        *self.ids.entry(needs).or_insert_with(|| {
            self.list.push(needs);
            u8::try_from(self.list.len() - 1).expect("a class fits a byte")
        })
    }

    /// The class of every shape of a suit. Shapes too large for a hand get class 0.
    fn of_shapes(&mut self, ranks: u32, runs: bool) -> Vec<u8> {
        let steps: Vec<usize> = (0..ranks).map(|rank| 5usize.pow(rank)).collect();
        let mut needs = vec![[FAR; 16]; 5usize.pow(ranks)];
        mark_complete(&mut needs, &mut vec![0; steps.len()], 0, runs);
        for &step in &steps {
            for block in needs.chunks_mut(5 * step) {
                // A spare tile costs nothing, and a missing one costs 1.
                for i in step..block.len() {
                    block[i] = least(block[i], block[i - step], 0);
                }
                for i in (step..block.len()).rev() {
                    block[i - step] = least(block[i - step], block[i], 1);
                }
            }
        }
        let mut sizes = vec![0; needs.len()];
        (0..needs.len())
            .map(|shape| {
                sizes[shape] = sizes[shape / 5] + shape % 5;
                if sizes[shape] <= MAX_TILES { self.id(needs[shape]) } else { 0 }
            })
            .collect()
    }
}

fn least(mut best: Needs, other: Needs, cost: u8) -> Needs {
    for (best, other) in best.iter_mut().zip(other) {
        *best = (*best).min(other + cost);
    }
    best
}

/// Marks `counts`, which is `sets` sets, and every shape made by adding sets and a pair to it.
fn mark_complete(needs: &mut [Needs], counts: &mut Vec<usize>, sets: usize, runs: bool) {
    if counts.iter().any(|&count| count > 4) {
        return;
    }
    let shape = counts.iter().rev().fold(0, |shape, count| shape * 5 + count);
    if needs[shape][sets] == 0 {
        return;
    }
    needs[shape][sets] = 0;
    for rank in 0..counts.len() {
        if counts[rank] <= 2 {
            needs[shape + 2 * 5usize.pow(rank as u32)][sets + 5] = 0;
        }
        let run = (runs && rank + 2 < counts.len()).then_some([rank, rank + 1, rank + 2]);
        for set in [Some([rank; 3]), run].into_iter().flatten().filter(|_| sets < 4) {
            set.iter().for_each(|&rank| counts[rank] += 1);
            mark_complete(needs, counts, sets + 1, runs);
            set.iter().for_each(|&rank| counts[rank] -= 1);
        }
    }
}

/// The needs of two suits together: the cheapest way to share the sets and the pair between them.
fn joined(a: &Needs, b: &Needs) -> Needs {
    let mut best = [FAR; 16];
    for i in 0..10 {
        for j in (0..10).filter(|j| i % 5 + j % 5 <= 4 && i / 5 + j / 5 <= 1) {
            best[i + j] = best[i + j].min(a[i] + b[j]);
        }
    }
    best
}

//! Computes the shanten tables that `src/shanten/tables.rs` embeds.
//!
//! A *shape* is the tile counts of one suit, read as a base-5 number. A *target* is 0 to 4 sets,
//! without or with a pair, and a shape's *needs* say how many tiles it lacks for each. Few distinct
//! needs exist, so each gets a one-byte *class*, and joining two suits is a lookup by their classes.
//!
//! | file | for each | holds |
//! |---|---|---|
//! | `parts` | low four and high five ranks of a numbered suit; the same for honours | a `u64`; the two of a shape add up to its place in `class` and its counts |
//! | `class` | shape of at most 14 tiles | its class |
//! | `parity` | class | a `u16` of the lowest bit of each need |
//! | `join` | two classes | the class of both together |
//! | `finish` | number of sets, and two classes | a `u16`: the tiles that both lack together, and the targets of the second by which that is reached |

use std::collections::HashMap;
use std::path::PathBuf;
use std::{env, fs};

/// Tiles lacking, at `sets + 5 * pair`. Padded to one vector register.
type Needs = [u8; 16];

const FAR: u8 = 100;
const MAX_TILES: usize = 14;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let (mut classes, mut parts, mut packed) = (Classes::default(), Vec::new(), Vec::new());
    pack(&classes.of_shapes(9, true), &[0, 8], &mut parts, &mut packed);
    pack(&classes.of_shapes(7, false), &[0, 1, 2, 3, 4, 5, 6], &mut parts, &mut packed);
    parts.resize(8192, 0);
    packed.resize(1 << 19, 0);

    let mut join = vec![0; 256 * 256];
    let mut a = 0;
    while a < classes.list.len() {
        for b in 0..=a {
            let joined = classes.id(joined(&classes.list[a], &classes.list[b]));
            (join[a * 256 + b], join[b * 256 + a]) = (joined, joined);
        }
        a += 1;
    }

    let needs = |class: usize| classes.list.get(class % 256).unwrap_or(&[FAR; 16]);
    let parity = (0..256).map(|class| targets(|target| needs(class)[target] % 2 == 1));
    let finish = (0..5 << 16).map(|index| finish(needs(index >> 8), needs(index), index >> 16));
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for (name, table) in [
        ("parts", parts.into_iter().flat_map(u64::to_le_bytes).collect()),
        ("class", packed),
        ("parity", parity.flat_map(u16::to_le_bytes).collect()),
        ("join", join),
        ("finish", finish.flat_map(u16::to_le_bytes).collect()),
    ] {
        fs::write(out.join(name), table).expect("OUT_DIR is writable");
    }
}

/// Lays out the classes of a suit's shapes in a row for each high part. A row lists the low parts
/// from the fewest tiles up, so that the common shapes share cache lines, and stops at 14 tiles.
fn pack(classes: &[u8], orphans: &[usize], parts: &mut Vec<u64>, packed: &mut Vec<u8>) {
    const LOWS: usize = 5usize.pow(4);
    let counts = |shape: usize| (0..9).map(move |rank| shape / 5usize.pow(rank) % 5);
    let size = |shape| counts(shape).sum::<usize>();
    let part = |place: usize, shape: usize| {
        let held = |copies, orphans_only: bool| {
            let ranks = counts(shape).enumerate().filter(|&(_, count)| count >= copies);
            ranks.filter(|(rank, _)| !orphans_only || orphans.contains(rank)).count()
        };
        let bytes = [size(shape), held(1, false), held(2, false), held(1, true), held(2, true)];
        bytes.iter().rev().fold(0, |word, &byte| word << 8 | byte as u64) << 24 | place as u64
    };

    let mut lows: Vec<(usize, usize)> = (0..LOWS).map(|low| (size(low), low)).collect();
    lows.sort_unstable();
    parts.extend(
        (0..LOWS).map(|low| part(lows.partition_point(|&other| other < (size(low), low)), low)),
    );
    for high in (0..classes.len()).step_by(LOWS) {
        parts.push(part(packed.len(), high));
        let room = MAX_TILES.checked_sub(size(high));
        packed.extend(
            lows.iter().take_while(|low| Some(low.0) <= room).map(|low| classes[high + low.1]),
        );
    }
}

/// The targets for which `test` holds, as bits.
fn targets(test: impl Fn(usize) -> bool) -> u16 {
    (0..10).map(|target| u16::from(test(target)) << target).sum()
}

/// The tiles lacking for `sets` sets and a pair, above the targets of `own` that lack no more.
fn finish(rest: &Needs, own: &Needs, sets: usize) -> u16 {
    let lacking = |target: usize| {
        if target % 5 <= sets { own[target] + rest[5 + sets - target] } else { u8::MAX }
    };
    let least = (0..10).map(lacking).min().unwrap_or(0);
    u16::from(least.min(63)) << 10 | targets(|target| lacking(target) == least)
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

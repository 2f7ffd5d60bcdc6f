use shiai_eval::{Controlled, Mean};
use shiai_riichi::{Event, Rules, Seat, Table};

use super::measure;
use crate::{BotKind, play};

/// The first agent's rank and luck in games with a deal each.
fn games(mode: &str, kinds: [BotKind; 4], count: u64) -> impl Iterator<Item = (f64, f64)> {
    let rules = Rules::tenhou(mode.parse().unwrap());
    (0..count).map(move |seed| {
        let mut events: Vec<Event> = Vec::new();
        let mut table = Table::new(rules, seed, &mut events);
        play(&mut table, &mut kinds.map(|kind| kind.bot(seed)), &mut events).unwrap();
        (table.standings().ranks[Seat::ALL[0]].into(), measure(rules, &events)[Seat::ALL[0]])
    })
}

/// A model that saw the wall, or weighed its tiles wrongly, would find luck in playing well or badly.
#[test]
fn luck_has_a_mean_of_zero_whoever_plays() {
    use BotKind::{Greedy, Random, Tsumogiri};
    let count = std::env::var("LUCK_GAMES").map_or(2000, |count| count.parse().unwrap());
    for (mode, kinds) in [
        ("4p-red-single", [Greedy, Tsumogiri, Tsumogiri, Tsumogiri]),
        ("4p-red-single", [Random, Greedy, Greedy, Greedy]),
        ("3p-red-single", [Greedy, Greedy, Random, Random]),
    ] {
        let mut luck = Mean::default();
        games(mode, kinds, count).for_each(|(_, sample)| luck.add(sample));
        let error = (luck.variance() / count as f64).sqrt();
        println!("{mode}, {kinds:?}: {:.4} ± {error:.4}", luck.mean());
        assert!(luck.mean().abs() < 3.5 * error);
    }
}

#[test]
fn luck_explains_much_of_a_rank() {
    for mode in ["4p-red-east", "3p-red-east"] {
        let mut ranks = Controlled::default();
        games(mode, [BotKind::Greedy; 4], 400).for_each(|(rank, luck)| ranks.add(rank, luck));
        assert!(ranks.adjusted().variance() < 0.6 * ranks.raw().variance(), "{mode}");
    }
}

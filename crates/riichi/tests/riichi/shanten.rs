//! Shanten and useful tiles against xiangting, brute force and a public corpus.

use fastrand::Rng;
use shiai_riichi::*;

/// A hand of `size` tiles. Most come from few kinds, so that long runs and quads are common.
fn random_hand(size: usize, players: Players, rng: &mut Rng) -> Hand {
    let suit = KindSet::suit(Suit::ALL[rng.usize(..4)]);
    let kinds = match rng.u8(..6) {
        0 => KindSet::ALL,
        1 => KindSet::ORPHANS | KindSet::FIVES,
        2 => suit | KindSet::HONOURS,
        3 => suit,
        4 => KindSet::ALL.into_iter().filter(|_| rng.u8(..7) == 0).collect(),
        _ => KindSet::ALL.into_iter().filter(|_| rng.u8(..4) == 0).collect(),
    };
    let mut tiles: Vec<Tile> = Hand::full_set(kinds & players.kinds(), true).iter().collect();
    if tiles.len() < size {
        return random_hand(size, players, rng);
    }
    rng.shuffle(&mut tiles);
    tiles[..size].iter().copied().collect()
}

fn hands(sizes: &[usize], each: usize) -> impl Iterator<Item = (Hand, Players)> {
    let mut rng = Rng::with_seed(each as u64);
    let cases = sizes.iter().flat_map(|&size| [(size, Players::Four), (size, Players::Three)]);
    let cases = cases.flat_map(move |case| std::iter::repeat_n(case, each));
    cases.map(move |(size, players)| (random_hand(size, players, &mut rng), players))
}

fn theirs(players: Players) -> xiangting::PlayerCount {
    match players {
        Players::Four => xiangting::PlayerCount::Four,
        Players::Three => xiangting::PlayerCount::Three,
    }
}

fn less(hand: &Hand, kind: Kind) -> Hand {
    hand.without(hand.iter().find(|tile| tile.kind() == kind).unwrap())
}

/// Whether the counts are sets and `pairs` pairs, by trying every way.
fn divides(counts: [u8; 34], pairs: u8) -> bool {
    let Some(low) = counts.iter().position(|&count| count > 0) else { return pairs == 0 };
    let without = |kinds: &[usize], pairs| {
        let mut rest = counts;
        let held = kinds
            .iter()
            .all(|&kind| rest[kind].checked_sub(1).map(|left| rest[kind] = left).is_some());
        held && divides(rest, pairs)
    };
    without(&[low; 3], pairs)
        || (pairs > 0 && without(&[low; 2], pairs - 1))
        || (low < 27 && low % 9 < 7 && without(&[low, low + 1, low + 2], pairs))
}

fn is_complete(hand: &Hand) -> bool {
    divides(hand.counts(), 1)
        || hand.counts().iter().filter(|&&count| count == 2).count() == 7
        || (hand.kinds() == KindSet::ORPHANS && hand.len() == 14)
}

fn draws_that(hand: &Hand, players: Players, test: impl Fn(Hand) -> bool) -> KindSet {
    let left = players.kinds() - hand.at_least(4);
    left.into_iter().filter(|&kind| test(hand.with(kind.into()))).collect()
}

#[test]
fn shanten_and_useful_tiles_equal_xiangtings() {
    let mut with_quads = 0;
    for (hand, players) in hands(&[1, 4, 7, 10, 13], 20_000) {
        let (lacking, useful) =
            xiangting::calculate_necessary_tiles(&hand.counts(), theirs(players)).unwrap();
        let (shanten, prospect) = (lacking as i8 - 1, hand.prospect(players));
        assert_eq!(
            (prospect.shanten, prospect.useful.bits()),
            (shanten, useful),
            "{hand} {players:?}"
        );
        assert_eq!(hand.shanten(players), shanten, "{hand} {players:?}");
        assert_eq!(shanten_of_counts(&hand.counts(), players), Ok(shanten), "{hand} {players:?}");
        assert_eq!(hand.waits(players), prospect.useful.when(shanten == 0), "{hand} {players:?}");
        with_quads += hand.at_least(4).len();
    }
    assert!(with_quads > 5000);
}

#[test]
fn shanten_and_best_discards_equal_xiangtings() {
    for (hand, players) in hands(&[2, 5, 8, 11, 14], 20_000) {
        let (lacking, spare) =
            xiangting::calculate_unnecessary_tiles(&hand.counts(), theirs(players)).unwrap();
        let shanten = lacking as i8 - 1;
        assert_eq!(hand.shanten(players), shanten, "{hand} {players:?}");
        assert_eq!(shanten_of_counts(&hand.counts(), players), Ok(shanten), "{hand} {players:?}");
        // A complete hand has no unnecessary tile, and stays tenpai whatever it discards.
        let spare = if shanten < 0 { hand.kinds().bits() } else { spare };
        assert_eq!(
            Efficiency::new(&hand, players).best_discards().bits(),
            spare,
            "{hand} {players:?}"
        );
    }
}

#[test]
fn waits_and_useful_tiles_equal_trying_every_draw() {
    let mut tenpai = 0;
    for (hand, players) in hands(&[1, 4, 7, 10, 13], 5000) {
        let (waits, shanten) =
            (draws_that(&hand, players, |full| is_complete(&full)), hand.shanten(players));
        assert_eq!(
            (hand.waits(players), shanten == 0),
            (waits, !waits.is_empty()),
            "{hand} {players:?}"
        );
        let useful = draws_that(&hand, players, |full| full.shanten(players) < shanten);
        assert_eq!(hand.prospect(players), Prospect { shanten, useful }, "{hand} {players:?}");
        tenpai += usize::from(shanten == 0 && hand.len() == 13);
    }
    assert!(tenpai > 500);
}

#[test]
fn efficiency_equals_trying_every_discard() {
    for (hand, players) in hands(&[2, 5, 8, 11, 14], 5000) {
        let efficiency = Efficiency::new(&hand, players);
        let expected: Vec<_> = hand
            .kinds()
            .into_iter()
            .map(|kind| (kind, less(&hand, kind).prospect(players)))
            .collect();
        assert_eq!(efficiency.discards().collect::<Vec<_>>(), expected, "{hand} {players:?}");
        let least = expected.iter().map(|(_, after)| after.shanten).min();
        let best = expected.iter().filter(|(_, after)| Some(after.shanten) == least);
        assert_eq!(
            efficiency.best_discards(),
            best.map(|pair| pair.0).collect(),
            "{hand} {players:?}"
        );
        assert_eq!(hand.shanten(players) < 0, is_complete(&hand), "{hand} {players:?}");
    }
}

#[test]
fn thirteen_orphans_has_its_waits() {
    for (hand, waits) in [("19m19p19s1234567z", "19m19p19s1234567z"), ("119m19p19s123456z", "7z")] {
        for players in [Players::Four, Players::Three] {
            assert_eq!(hand.parse::<Hand>().unwrap().waits(players).to_string(), waits);
        }
    }
}

#[test]
fn counts_that_are_no_hand_are_refused() {
    for kind in 0..34 {
        for count in 5..=255 {
            let counts = std::array::from_fn(|at| if at == kind { count } else { 0 });
            assert_eq!(shanten_of_counts(&counts, Players::Four), Err(BadCounts::Copies));
        }
        let counts = std::array::from_fn(|at| u8::from(at == kind));
        let expected = if (1..8).contains(&kind) { Err(BadCounts::NotInSet) } else { Ok(0) };
        assert_eq!(shanten_of_counts(&counts, Players::Three), expected);
    }
    for size in 15..=136usize {
        let counts = std::array::from_fn(|at| size.saturating_sub(4 * at).min(4) as u8);
        assert_eq!(shanten_of_counts(&counts, Players::Four), Err(BadCounts::Size));
    }
}

#[test]
#[ignore = "needs SHIAI_TEST_DATA"]
fn each_form_equals_the_corpus() {
    let data = std::env::var("SHIAI_TEST_DATA").expect("SHIAI_TEST_DATA names the test data");
    let mut hands = 0;
    for file in std::fs::read_dir(format!("{data}/corpus/shanten")).unwrap() {
        for line in std::fs::read_to_string(file.unwrap().path()).unwrap().lines() {
            let numbers: Vec<i8> = line.split_whitespace().map(|n| n.parse().unwrap()).collect();
            let tiles = numbers[..14].iter().map(|&kind| Tile::from_index(kind as usize).unwrap());
            let forms = Hand::from_tiles(tiles).unwrap().forms(Players::Four);
            assert_eq!(
                [forms.standard, forms.thirteen_orphans, forms.seven_pairs],
                numbers[14..],
                "{line}"
            );
            hands += 1;
        }
    }
    assert!(hands >= 40_000);
}

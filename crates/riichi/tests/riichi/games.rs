//! Whole games: their walls, their end and their standings.

use std::collections::HashSet;

use shiai_riichi::Wind::*;
use shiai_riichi::*;

use crate::scene::*;

const EVEN: [i32; 4] = [25000; 4];
const DEALER_LEADS: [i32; 4] = [20000, 20000, 20000, 40000];
const DEALER_TRAILS: [i32; 4] = [40000, 20000, 20000, 20000];

/// Seat 1 wins 1,000 from seat 3, which deals.
fn dealer_loses(scene: Scene) -> Game {
    scene.hand(1, PINFU).draws("1s").play("3 -, 1 ron")
}

/// Seat 3, which deals, wins 1,500 from seat 0.
fn dealer_wins(scene: Scene) -> Game {
    scene.hand(3, PINFU).draws("7z 1s").play("3 -, 0 -, 3 ron")
}

fn dealer_tenpai(scene: Scene) -> Game {
    scene.hand(3, PINFU).deal().run_out()
}

fn last_round(file: &str, scores: [i32; 4]) -> Scene {
    four(file).round(South, 4).scores(scores)
}

#[test]
fn a_game_ends_after_its_last_wind_if_someone_has_the_target() {
    assert_eq!(
        dealer_loses(four("").round(East, 4).scores(DEALER_TRAILS)).next(),
        "South 1, 0 honba"
    );
    assert_eq!(dealer_loses(last_round("", [23000, 29000, 23000, 25000])).next(), "over");
    assert_eq!(
        dealer_loses(last_round("", [23100, 28900, 23000, 25000])).next(),
        "West 1, 0 honba"
    );
    assert_eq!(dealer_loses(last_round("sudden_death_winds = 0", EVEN)).next(), "over");
    assert_eq!(dealer_loses(last_round("target_points = 26000", EVEN)).next(), "over");

    let east = |scores| {
        dealer_loses(Scene::new(rules("4p-red-east", "")).round(East, 4).scores(scores)).next()
    };
    assert_eq!([east(DEALER_TRAILS), east(EVEN)], ["over", "South 1, 0 honba"]);
    assert_eq!(dealer_wins(Scene::new(rules("4p-red-single", "")).round(East, 4)).next(), "over");
}

#[test]
fn three_players_need_forty_thousand_after_south_three() {
    let next = |own| {
        three("")
            .round(South, 3)
            .scores([33000, own, 33000, 0])
            .hand(1, PINFU_3P)
            .draws("1s")
            .play("2 -, 1 ron")
            .next()
    };
    assert_eq!([next(39000), next(38900)], ["over", "West 1, 0 honba"]);
}

#[test]
fn sudden_death_ends_at_the_target_or_after_one_wind() {
    let west_one = |own| {
        four("")
            .round(West, 1)
            .scores([24000, own, 24000, 23000])
            .hand(1, PINFU)
            .draws("1s")
            .play("0 -, 1 ron")
            .next()
    };
    assert_eq!([west_one(29000), west_one(28900)], ["over", "West 2, 0 honba"]);
    assert_eq!(dealer_loses(four("").round(West, 4)).next(), "over");
    assert_eq!(dealer_wins(four("").round(West, 4)).next(), "West 4, 1 honba");
    let longer = |wind| dealer_loses(four("sudden_death_winds = 3").round(wind, 4)).next();
    assert_eq!([longer(West), longer(North)], ["North 1, 0 honba", "over"]);
    let no_stop = four("dealer_stops_on_win = false\ndealer_stops_on_tenpai = false")
        .round(West, 4)
        .scores([24000, 24000, 23000, 29000]);
    assert_eq!(dealer_wins(no_stop.clone()).next(), "over");
    assert_eq!(dealer_tenpai(no_stop).next(), "West 4, 1 honba");
}

#[test]
fn a_leading_dealer_stops_in_the_last_round() {
    let again = "South 4, 1 honba";
    for (file, on_win, on_tenpai) in [
        ("", "over", "over"),
        ("dealer_stops_on_win = false", again, "over"),
        ("dealer_stops_on_tenpai = false", "over", again),
    ] {
        assert_eq!(dealer_wins(last_round(file, DEALER_LEADS)).next(), on_win, "{file}");
        assert_eq!(dealer_tenpai(last_round(file, DEALER_LEADS)).next(), on_tenpai, "{file}");
    }
    assert_eq!(dealer_wins(last_round("", DEALER_TRAILS)).next(), again);
    assert_eq!(dealer_wins(last_round("", EVEN)).next(), again, "it leads, but under the target");
    assert_eq!(
        dealer_wins(last_round("", [15000, 35000, 16500, 33500])).next(),
        again,
        "it loses a tie"
    );
}

#[test]
fn an_abortive_draw_never_ends_a_game() {
    for wind in [South, West] {
        let game = four("").round(wind, 4).scores(DEALER_LEADS).hand(3, ORPHANS).play("3 abort");
        assert_eq!(game.next(), format!("{wind} 4, 1 honba"));
    }
}

#[test]
fn a_score_below_zero_ends_the_game() {
    let next = |file, own| {
        dealer_loses(four(file).round(East, 4).scores([33000, 33000, 33000, own])).next()
    };
    assert_eq!([next("", 900), next("", 1000)], ["over", "South 1, 0 honba"]);
    assert_eq!(next("bust = false", 900), "South 1, 0 honba");
}

#[test]
fn sticks_that_are_left_go_to_first_place() {
    let game = last_round("", [19000, 35000, 35000, 9000]).counters(0, 2).deal().run_out();
    assert_eq!((game.next().as_str(), game.scores()), ("over", [19000, 37000, 35000, 9000]));
    assert_eq!(game.events.last(), Some(&Event::EndGame(Some(game.table.standings()))));
    assert_eq!(game.table.standings().ranks.0, [3, 1, 2, 4]);
}

#[test]
fn final_points() {
    let scores = PerSeat([24500, 41300, 9600, 24600].map(Points));
    for (file, points) in [
        ("", [-15500, 51300, -40400, 4600]),
        ("oka = false", [-10500, 36300, -35400, 9600]),
        ("uma = [30, 10, -10, -30]", [-15500, 61300, -50400, 4600]),
        ("round_final_points = true", [-15000, 50000, -40000, 5000]),
        ("target_points = 40000", [-25500, 81300, -50400, -5400]),
        ("preset = 'mjsoul'", [-5500, 31300, -30400, 4600]),
    ] {
        let standings =
            Position { scores, ..Position::default() }.standings(&rules("4p-red-half", file));
        assert_eq!(standings.points.0, points.map(Points), "{file}");
    }
    let three = rules("3p-red-half", "");
    assert_eq!(three.opening().standings(&three).points.0, [30000, -5000, -25000, 0].map(Points));
}

#[test]
fn start_points_and_red_fives_are_options() {
    let table = |file| Table::new(rules("4p-red-half", file), 1, &mut ());
    let reds = |file| table(file).wall().tiles().iter().filter(|tile| tile.is_red()).count();
    assert_eq!([reds(""), reds("red_fives = false")], [3, 0]);
    assert_eq!(table("start_points = 30000").public().position().scores.0, [Points(30000); 4]);
}

/// A game in which nobody ever calls or wins.
fn idle_game(rules: Rules, seed: u64) -> Vec<Event> {
    let mut events = Vec::new();
    let mut table = Table::new(rules, seed, &mut events);
    while let Some(view) = table.next_view() {
        table.step(view.seat(), view.default_action().unwrap(), &mut events).unwrap();
    }
    events
}

#[test]
fn a_seed_gives_one_game_and_no_two_rounds_share_a_deal() {
    assert_eq!(idle_game(Rules::default(), 5), idle_game(Rules::default(), 5));
    for mode in ["4p-red-half", "3p-red-half"] {
        let mut dealt = HashSet::new();
        for event in (0..1000).flat_map(|seed| idle_game(rules(mode, ""), seed)) {
            if let Event::StartRound(deal) = event {
                assert!(dealt.insert(deal.hands[deal.position.round.dealer].hand()));
            }
        }
        assert!(dealt.len() >= 6000);
    }
}

#[test]
fn a_repeated_round_has_a_new_wall() {
    let mut table = Table::new(rules("4p-red-half", "bust = false"), 1, &mut ());
    let mut walls = HashSet::new();
    for _ in 0..300 {
        assert!(walls.insert(table.wall().tiles().to_vec()));
        table.chombo(Seat::ALL[0], &mut ()).unwrap();
    }
}

#[test]
fn seeded_walls_never_change() {
    let round = Round { wind: South, dealer: Seat::ALL[2] };
    let walls = [
        Wall::seeded(0, Round::default(), 0, &Rules::default()),
        Wall::seeded(u64::MAX, round, 3, &rules("3p-red-half", "red_fives = false")),
    ];
    let pinned = [
        "9m9s15p9m5z916m2z6m2s2p5z3s3m3z8s42m6p1z8m5p6373z8s1p5s1m7s3p1m62s1z141s3z9p4s1p28m4z\
         3s44p5m9s7m6z6p1s46m1z9s2z5s9p6z59s75p2z4p41z9p46s7m027p5m4z88p2z45m3p8s54z6p6z7p7m2p\
         1s4p7s7m9p7z3s9m1p6s1m27s63m3p28m4s4m7s2m2p3m6p8s0m60s7z87p5z3p2s8p38m3s7z",
        "8846s4z19m2z1p94s675p15s23z2p6z5p2s2z2p29s174p6z3s4z7p51z5p3s8p7s6p5z5p7z3s9m3z8s7z5s\
         84p1m35z8p99m212p4z6p5s3p5z63p2s3z4s1z18s3p56s4p1z1m9s99p4s1p3s76z9s4p12s9p4z39p6s6z1\
         m67s8p7s7p2z7s17z1s",
    ];
    assert_eq!(walls.map(|wall| wall.tiles().to_vec()), pinned.map(tiles));
    assert_eq!(Table::new(Rules::default(), 0, &mut ()).wall(), &walls[0]);
}

#[test]
fn every_tile_is_as_likely_in_every_place() {
    const WALLS: usize = 34_000;
    let mut counts = [[0.0f64; 34]; 136];
    for seed in 0..WALLS {
        let wall = Wall::seeded(seed as u64, Round::default(), 0, &Rules::default());
        counts
            .iter_mut()
            .zip(wall.tiles())
            .for_each(|(place, tile)| place[tile.kind().index()] += 1.0);
    }
    let expected = (WALLS / 34) as f64;
    let chi_squared: f64 =
        counts.as_flattened().iter().map(|count| (count - expected).powi(2) / expected).sum();
    // The mean is 136 × 33 = 4488, and the standard deviation 95.
    assert!((4100.0..4900.0).contains(&chi_squared), "{chi_squared}");
}

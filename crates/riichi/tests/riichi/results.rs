//! How a round ends, and who pays.

use shiai_riichi::*;

use crate::scene::*;

/// Seats 1, 2 and 3 all wait on 1s.
fn three_waiting(file: &str) -> Scene {
    four(file).hand(1, PINFU).hand(2, ALSO_PINFU[0]).hand(3, ALSO_PINFU[1])
}

#[test]
fn honba_and_sticks_go_to_the_winner() {
    let scene = four("").counters(2, 1).hand(1, PINFU);
    let ron = scene.clone().draws("1s").play("0 -, 1 ron");
    assert_eq!((ron.deltas(), ron.next().as_str()), ([-1600, 2600, 0, 0], "East 2, 0 honba"));
    assert_eq!(ron.table.public().position().sticks, 0);
    let tsumo = scene.draws("77766z1s").deal().idle_until(64).play("1 tsumo");
    assert_eq!(tsumo.deltas(), [-900, 3100, -600, -600]);
    let dealer = four("").counters(2, 0).hand(0, PINFU).draws("7z 1s").play("0 -, 1 -, 0 ron");
    assert_eq!((dealer.deltas(), dealer.next().as_str()), ([2100, -2100, 0, 0], "East 1, 3 honba"));
}

#[test]
fn three_players_lose_the_fourth_share_of_a_tsumo_and_of_honba() {
    let scene = three("").counters(1, 0).hand(1, PINFU_3P);
    assert_eq!(scene.clone().draws("1s").play("0 -, 1 ron").deltas(), [-1200, 1200, 0, 0]);
    let tsumo = scene.draws("7776z1s").deal().idle_until(50).play("1 tsumo");
    assert_eq!(tsumo.deltas(), [-800, 1300, -500, 0]);
}

#[test]
fn in_a_double_ron_the_nearer_seat_takes_honba_and_sticks() {
    let play = |file| {
        three_waiting(file)
            .round(Wind::East, 3)
            .counters(1, 1)
            .draws("1s")
            .play("2 -, 1 ron, 3 ron")
    };
    assert_eq!(
        (play("").deltas(), play("").next().as_str()),
        ([0, 1000, -2300, 2300], "East 4, 0 honba")
    );
    assert_eq!(play("head_bump = true").deltas(), [0, 0, -1300, 2300]);
}

#[test]
fn a_dealer_among_the_winners_deals_again() {
    let play = |file| {
        three_waiting(file).round(Wind::East, 4).draws("7z 1s").play("3 -, 0 -, 1 ron, 3 ron")
    };
    assert_eq!(play("").next(), "East 4, 1 honba");
    assert_eq!(play("head_bump = true").next(), "South 1, 0 honba");
}

#[test]
fn triple_ron_aborts_and_takes_no_deposit_or_pays_all_three() {
    let play = |file| {
        let scene = three_waiting(file).hand(0, "1122334455667z").draws("1s");
        scene.play("0 riichi, 0 -, 1 ron, 2 ron, 3 ron")
    };
    let aborted = play("");
    assert_eq!((aborted.draw(), aborted.scores()), (Some(DrawReason::TripleRon), [25000; 4]));
    assert_eq!(aborted.next(), "East 1, 1 honba");
    assert_eq!(play("sanchaho_is_draw = false").deltas(), [-3000, 1000, 1000, 1000]);
}

#[test]
fn nine_terminals_aborts_on_an_uninterrupted_first_turn() {
    let scene = four("").hand(2, "19m19p19s12z23456m").hand(1, "77z47m258p36s3456z");
    let game = scene.clone().draws("7z 6z 3z").play("0 -, 1 -, 2 abort");
    assert_eq!((game.draw(), game.deltas()), (Some(DrawReason::NineTerminals), [0; 4]));
    assert_eq!(game.next(), "East 1, 1 honba");
    let attempt = |draws, moves| scene.clone().draws(draws).play(moves).pass().attempt("2 abort");
    assert_eq!(attempt("7z 6z 1z", "0 -, 1 -"), Err(Reason::TooFewTerminals));
    assert_eq!(attempt("7z 3z", "0 -, 1 pon, 1 4z"), Err(Reason::NotFirstTurn));
    assert_eq!(attempt("7z 6z 3z", "0 -, 1 -, 2 2m, 3 -, 0 -, 1 -"), Err(Reason::NotFirstTurn));
}

#[test]
fn four_of_one_wind_abort() {
    let draw = |draws| four("").draws(draws).play("0 -, 1 -, 2 -, 3 -").pass().draw();
    assert_eq!(["3333z", "3334z", "5555z"].map(draw), [Some(DrawReason::FourWinds), None, None]);
    assert_eq!(three("").draws("3333z").play("0 -, 1 -, 2 -, 0 -").pass().draw(), None);
    let with_kan = four("").hand(0, "1111m258p369s127z").replacements("3z").draws("7z 333z");
    assert_eq!(with_kan.play("0 kan 1m, 0 -, 1 -, 2 -, 3 -").pass().draw(), None);
}

#[test]
fn four_riichi_abort_once_the_last_stands_and_three_players_play_on() {
    let moves = "0 riichi, 0 -, 1 riichi, 1 -, 2 riichi, 2 -";
    let scene = three_waiting("").hand(0, "1122334455667z");
    let game = scene.clone().draws("9999s").play(moves).play("3 riichi, 3 -");
    assert_eq!((game.draw(), game.scores()), (Some(DrawReason::FourRiichi), [24000; 4]));
    assert_eq!(game.table.public().position().sticks, 4);
    assert_eq!(scene.draws("999s 1s").play(moves).play("3 riichi, 3 -, 1 ron").draw(), None);

    let scene = three("").hand(0, PINFU_3P).hand(1, PINFU_3P).hand(2, "1122334455667z");
    assert_eq!(scene.draws("111m").play(moves).draw(), None);
}

#[test]
fn the_noten_pay_the_tenpai_and_a_tenpai_dealer_stays() {
    let result = |scene: Scene| {
        let game = scene.deal().run_out();
        assert_eq!(game.draw(), Some(DrawReason::Exhaustive));
        (game.deltas(), game.next())
    };
    let (stays, moves) = ("East 1, 1 honba".to_string(), "East 2, 1 honba".to_string());
    assert_eq!(result(four("")), ([0; 4], moves.clone()));
    assert_eq!(result(four("").hand(0, NO_YAKU)), ([3000, -1000, -1000, -1000], stays.clone()));
    assert_eq!(result(four("").hand(1, PINFU).hand(2, ORPHANS)).0, [-1500, 1500, 1500, -1500]);
    assert_eq!(result(three_waiting("")), ([-3000, 1000, 1000, 1000], moves));
    assert_eq!(result(three_waiting("").hand(0, "1122334455667z")), ([0; 4], stays));
    assert_eq!(result(three("").hand(1, PINFU_3P)).0, [-1000, 2000, -1000, 0]);
    assert_eq!(result(three("").hand(1, PINFU_3P).hand(2, ORPHANS)).0, [-2000, 1000, 1000, 0]);
    assert_eq!(result(four("").hand(0, "1111m234p567s222z")).0, [0; 4], "no fifth 1m to wait on");
}

#[test]
fn a_riichi_deposit_is_paid_once_and_stays_after_a_draw() {
    let game = four("").hand(0, PINFU).play("0 riichi, 0 -").run_out();
    assert_eq!(
        (game.deltas(), game.scores()),
        ([3000, -1000, -1000, -1000], [27000, 24000, 24000, 24000])
    );
    assert_eq!(game.table.public().position().sticks, 1);
}

/// Seat 1 draws only terminals and honours.
fn nagashi(scene: Scene) -> Scene {
    scene.stack(|nth| Slot::Draw(1 + 4 * nth), "7z 1111222233334444z 5z")
}

#[test]
fn nagashi_mangan_replaces_the_noten_payments_and_leaves_the_deal_to_tenpai() {
    let game = nagashi(four("").counters(1, 1)).deal().run_out();
    assert_eq!(
        (game.draw(), game.deltas()),
        (Some(DrawReason::NagashiMangan), [-4000, 8000, -2000, -2000])
    );
    assert_eq!(
        (game.next().as_str(), game.table.public().position().sticks),
        ("East 2, 2 honba", 1)
    );
    let game = nagashi(four("").hand(0, PINFU)).deal().run_out();
    assert_eq!(
        (game.deltas(), game.next().as_str()),
        ([-4000, 8000, -2000, -2000], "East 1, 1 honba")
    );
}

#[test]
fn a_called_discard_voids_nagashi_mangan() {
    let scene = four("").hand(0, "77z147m258p23569s").draws("2m 7z");
    let scene = scene.stack(|nth| Slot::Draw(2 + 4 * nth), "1111222233334444z 5z");
    assert_eq!(scene.play("0 -, 1 -, 0 pon, 0 2s").run_out().draw(), Some(DrawReason::Exhaustive));
}

#[test]
fn a_seats_own_call_does_not_void_nagashi_mangan() {
    let scene = four("").hand(1, "77z147m258p23569s").draws("7z");
    let scene = scene.stack(|nth| Slot::Draw(4 + 4 * nth), "1111222233334444z 5z");
    assert_eq!(scene.play("0 -, 1 pon, 1 9s").run_out().draw(), Some(DrawReason::NagashiMangan));
}

/// Seat 1 pons the three dragons, the last from seat 2, and is left with `rest`. The `draws`
/// follow, from seat 2's on.
fn fed_dragons(scene: Scene, rest: &str, draws: &str) -> Game {
    let scene = scene
        .counters(1, 0)
        .hand(1, &format!("556677z 123p {rest}"))
        .draws(&format!("5z 6z 7z {draws}"));
    scene.play("0 -, 1 pon, 1 1p, 2 -, 1 pon, 1 2p, 2 -, 1 pon, 1 3p")
}

#[test]
fn the_seat_that_feeds_the_last_dragon_pays_a_tsumo_and_half_a_ron() {
    let game = |draws| fed_dragons(four(""), "123s9s", draws);
    let tsumo = game("888s 9s").play("2 -, 3 -, 0 -, 1 tsumo");
    assert_eq!(tsumo.deltas(), [0, 32300, -32300, 0]);
    assert_eq!(tsumo.wins()[0].hand.unwrap().liable, Some(Seat::ALL[2]));
    assert_eq!(game("8s 9s").play("2 -, 3 -, 1 ron").deltas(), [0, 32300, -16300, -16000]);
    assert_eq!(game("9s").play("2 -, 1 ron").deltas(), [0, 32300, -32300, 0]);
}

#[test]
fn pao_with_three_players() {
    let game = |draws| fed_dragons(three(""), "123s9s", draws);
    assert_eq!(game("88s 9s").play("2 -, 0 -, 1 tsumo").deltas(), [0, 24200, -24200, 0]);
    assert_eq!(game("8s 9s").play("2 -, 0 -, 1 ron").deltas(), [-16000, 32200, -16200, 0]);
}

#[test]
fn pao_covers_a_second_yakuman_unless_the_rules_limit_it() {
    let tsumo =
        |file| fed_dragons(four(file), "1112z", "888s 2z").play("2 -, 3 -, 0 -, 1 tsumo").deltas();
    let ron = |file| fed_dragons(four(file), "1112z", "8s 2z").play("2 -, 3 -, 1 ron").deltas();
    assert_eq!((tsumo(""), ron("")), ([0, 64300, -64300, 0], [0, 64300, -32300, -32000]));
    let limited = "yakuman_pao_is_liability_only = true";
    assert_eq!(
        (tsumo(limited), ron(limited)),
        ([-16000, 64300, -40300, -8000], [0, 64300, -16300, -48000])
    );
}

#[test]
fn the_fourth_wind_brings_pao_too() {
    let win = |file| {
        let scene = four(file).hand(1, "11223344z1234p9s").draws("1234z 9s");
        scene.play("0 -, 1 pon, 1 1p, 2 -, 1 pon, 1 2p, 2 -, 1 pon, 1 3p, 2 -, 1 pon, 1 4p, 2 -, 1 ron").wins()[0]
    };
    assert_eq!(win("").hand.unwrap().liable, Some(Seat::ALL[2]));
    assert_eq!(win("is_daisuushii_double = true").deltas.0, [0, 64000, -64000, 0].map(Points));
}

#[test]
fn a_concealed_dragon_triplet_brings_no_pao() {
    let scene = four("").hand(1, "5566777z12p1239s").draws("5z 6z 8s 9s");
    let game = scene.play("0 -, 1 pon, 1 1p, 2 -, 1 pon, 1 2p, 2 -, 3 -, 1 ron");
    assert_eq!((game.yaku().as_str(), game.deltas()), ("daisangen", [0, 32000, 0, -32000]));
}

#[test]
fn a_chombo_pays_a_mangan_and_replays_the_round() {
    let mut game = four("").hand(1, PINFU).hand(2, ALSO_PINFU[0]).draws("1s").play("0 -");
    assert_eq!(game.table.chombo(Seat::ALL[0], &mut game.events), Err(Reason::NotAsked));
    game.table.step(Seat::ALL[2], Action::Ron, &mut game.events).unwrap();
    game.table.chombo(Seat::ALL[1], &mut game.events).unwrap();
    assert_eq!(
        (game.draw(), game.deltas()),
        (Some(DrawReason::Chombo(Seat::ALL[1])), [4000, -8000, 2000, 2000])
    );
    assert_eq!(game.next(), "East 1, 1 honba");

    game.table
        .deal(&Wall::seeded(1, Round::default(), 0, &Rules::default()), &mut game.events)
        .unwrap();
    assert!(game.run_out().wins().is_empty(), "the earlier ron is forgotten");
}

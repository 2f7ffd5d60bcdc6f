//! Kans and kita: their replacement tiles, their dora, and robbing them.

use shiai_riichi::Reason::*;
use shiai_riichi::*;

use crate::scene::*;

/// Can make a kan of 1p and of 2s, and is then tenpai on 7z.
const TWO_TRIPLETS: &str = "111p222s345678m7z";

/// Seat 1 pons 1s and is about to add to it. Seat 2 holds `hand`.
fn before_an_added_kan(scene: Scene, hand: &str) -> Game {
    scene
        .hand(1, "111s147m258p1234z")
        .hand(2, hand)
        .draws("1s 7z 7z 7z 6z 4s")
        .play("0 -, 1 pon, 1 1z")
}

#[test]
fn a_closed_kans_indicator_comes_at_once_and_counts_for_rinshan() {
    let scene = four("").hand(0, TWO_TRIPLETS).draws("1p").replacements("7z");
    let game = scene.stack(Slot::Dora, "1z 9p").play("0 kan 1p, 0 tsumo");
    assert_eq!(game.course(), "Draw Meld Dora Draw Win EndRound");
    assert_eq!(game.yaku(), "menzen_tsumo rinshan dora:4");
}

#[test]
fn an_open_kans_indicator_waits_for_the_discard() {
    let scene =
        four("").hand(1, TWO_TRIPLETS).hand(2, PINFU).draws("1p").stack(Slot::Dora, "1z 8m");
    let game = scene.clone().replacements("7z").play("0 -, 1 kan, 1 tsumo");
    assert_eq!(game.course(), "Draw Discard Meld Draw Win EndRound");
    assert_eq!((game.yaku().as_str(), game.deltas()), ("rinshan", [-800, 1600, -400, -400]));
    let game = scene.replacements("4s").play("0 -, 1 kan, 1 -, 2 ron");
    assert_eq!(game.course(), "Draw Discard Meld Draw Dora Discard Win EndRound");
    assert_eq!(game.yaku(), "pinfu dora:2");
}

#[test]
fn a_waiting_indicator_comes_with_the_next_kan() {
    let game =
        four("").hand(1, TWO_TRIPLETS).draws("1p").replacements("2s").play("0 -, 1 kan, 1 kan 2s");
    assert_eq!(game.course(), "Draw Discard Meld Draw Meld Dora Dora Draw");
}

#[test]
fn a_waiting_indicator_does_not_count_for_robbing_the_next_kita() {
    let scene = three("").hand(1, "222s456p777z19m99s").hand(2, "123456789p345s4z").draws("2s");
    let game = scene.replacements("4z").stack(Slot::Dora, "1z 3z").play("0 -, 1 kan, 1 kita");
    assert_eq!(game.clone().play("2 ron").yaku(), "ittsu");
    assert_eq!(game.pass().course(), "Draw Discard Meld Draw Kita Dora Draw");
}

#[test]
fn an_added_kan_can_be_robbed_keeping_ippatsu_and_turning_no_indicator() {
    let game = before_an_added_kan(four(""), PINFU).play("2 riichi, 2 -, 3 -, 0 -, 1 kan 1s");
    assert_eq!(game.attempt("2 chi low"), Err(NotADiscard));
    let game = game.play("2 ron");
    assert_eq!(game.yaku(), "riichi chankan pinfu ippatsu");
    assert_eq!(game.wins()[0].hand.unwrap().tile, tiles("1s")[0], "not the last discard");
    assert_eq!((game.wins()[0].ura.len(), game.deltas()), (1, [0, -7700, 8700, 0]));
}

#[test]
fn an_added_kan_that_stands_ends_ippatsu_and_makes_furiten() {
    let game = before_an_added_kan(four("").replacements("4s"), PINFU);
    let game = game.play("2 riichi, 2 -, 3 -, 0 -, 1 kan 1s, 1 -");
    assert!(game.course().contains("Meld Draw Dora Discard"));
    assert_eq!(game.answer("2 ron"), Err(Furiten));
    assert_eq!(game.play("2 tsumo").yaku(), "menzen_tsumo riichi pinfu");
}

#[test]
fn only_thirteen_orphans_robs_a_closed_kan_and_only_where_allowed() {
    let allowed = "allows_ron_on_ankan_for_kokushi_musou = true";
    let game =
        |file| four(file).hand(0, "777z234567m2345p").hand(1, ORPHANS).draws("7z").play("0 kan 7z");
    assert_eq!(game("").answer("1 ron"), Err(ClosedKan));
    assert_eq!(game(allowed).play("1 ron").deltas(), [-32000, 32000, 0, 0]);

    let scene =
        four(allowed).hand(0, "111s147m258p1234z").hand(1, PINFU).draws("1s").replacements("4s");
    let game = scene.play("0 kan 1s");
    assert_eq!(game.answer("1 ron"), Err(ClosedKan));
    assert_eq!(game.play("0 -").answer("1 ron"), Ok(()), "a closed kan makes nobody furiten");
}

#[test]
fn a_kan_in_riichi_takes_the_drawn_tile_and_keeps_the_waits() {
    let attempt = |hand, draw: &str, kan: &str| {
        let scene = four("").hand(0, hand).draws(&format!("6z 6z 6z 5z {draw}"));
        scene.play("0 riichi, 0 -, 1 -, 2 -, 3 -").pass().attempt(&format!("0 kan {kan}"))
    };
    assert_eq!(attempt(TWO_TRIPLETS, "1p", "1p"), Ok(()));
    assert_eq!(attempt("1113p222s345678m", "1p", "1p"), Err(ChangesWaits));
    assert_eq!(attempt("111123p345678m7z", "4p", "1p"), Err(ChangesWaits));
    assert_eq!(attempt("111222333p345m7z", "1p", "1p"), Ok(()), "the reading may change");
}

#[test]
fn no_kan_or_kita_on_the_last_tile_even_in_riichi() {
    let scene = four("").hand(1, TWO_TRIPLETS).last_draws("1p");
    assert_eq!(scene.play("0 -, 1 riichi, 1 -").idle_until(0).attempt("1 kan 1p"), Err(WallEmpty));
    assert_eq!(three("").last_draws("4z").deal().idle_until(0).attempt("0 kita"), Err(WallEmpty));
}

#[test]
fn a_kan_shortens_the_wall_and_its_last_replacement_is_no_haitei() {
    let scene = four("").hand(0, TWO_TRIPLETS).hand(1, NO_YAKU).last_draws("1p 1z");
    let game = |tile| scene.clone().replacements(tile).deal().idle_until(1).play("0 kan 1p");
    assert_eq!(game("7z").play("0 tsumo").yaku(), "menzen_tsumo rinshan");
    assert_eq!(game("2s").play("0 -, 1 ron").yaku(), "houtei");
    assert_eq!(game("6z").play("0 -").pass().draw(), Some(DrawReason::Exhaustive));
}

#[test]
fn four_kans_by_two_seats_abort_after_a_discard_that_can_only_be_won_on() {
    let scene = four("")
        .hand(0, "111122223333z5z")
        .hand(1, "666z147m258p3699s")
        .hand(2, PINFU)
        .draws("7z 6z");
    let game = |last: &str| {
        scene
            .clone()
            .replacements(&format!("7z 7z 7z {last}"))
            .play("0 kan 1z, 0 kan 2z, 0 kan 3z, 0 -, 1 kan 6z, 1 -")
    };
    assert_eq!(game("9m").answer("2 pon"), Err(FourKans));
    assert_eq!(
        (game("9m").draw(), game("9m").next().as_str()),
        (Some(DrawReason::FourKans), "East 1, 1 honba")
    );
    assert_eq!(game("1s").play("2 ron").draw(), None);
}

#[test]
fn four_kans_by_one_seat_play_on_with_no_fifth() {
    let scene = four("").hand(0, "111122223333z5z").hand(1, "666z777z258p3699s").draws("5z 7z 1m");
    let game =
        scene.replacements("5z 5z 1m 6z").play("0 kan 1z, 0 kan 2z, 0 kan 3z, 0 kan 5z, 0 -");
    assert_eq!(["1 kan", "1 pon"].map(|m| game.attempt(m)), [Err(FourKans), Ok(())]);
    let game = game.pass();
    assert_eq!(game.attempt("1 kan 7z"), Err(FourKans));
    assert_eq!(game.play("1 -, 2 -, 0 ron").yaku(), "suukantsu suuankou_tanki");
}

#[test]
fn kita_takes_a_north_from_the_hand_and_turns_no_indicator() {
    let game = three("").hand(0, "123456p7892s99m4z").draws("3s").replacements("1s").play("0 kita");
    assert_eq!(game.table.view(Seat::ALL[0]).private().tiles().to_string(), "99m123456p123789s");
    assert_eq!(game.attempt("0 kita"), Err(NotHeld));
    assert_eq!(game.course(), "Draw Kita Draw");
    assert_eq!(
        game.play("0 tsumo").yaku(),
        "menzen_tsumo rinshan pinfu kita:1",
        "and so no tenhou"
    );
}

#[test]
fn eight_replacements_leave_the_indicators_alone() {
    let scene = three("").hand(0, "111122223333z4z").draws("4z").replacements("44z5555z 1p 1p");
    let scene = scene.stack(Slot::Dora, "12345s");
    let game = scene.play("0 kita, 0 kita, 0 kita, 0 kita, 0 kan 1z, 0 kan 2z, 0 kan 3z, 0 kan 5z");
    assert_eq!(game.table.public().indicators(), tiles("12345s"));
    assert_eq!(game.table.view(Seat::ALL[0]).private().tiles().to_string(), "11p");
    assert_eq!(game.table.public().tiles_left(), 54 - 8);
}

#[test]
fn in_riichi_only_a_drawn_north_is_set_aside() {
    let game = |draw: &str| {
        let scene = three("").hand(0, "123456p78923s44z").draws(&format!("7z 7z 7z {draw}"));
        scene.replacements("1s").play("0 riichi, 0 -, 1 -, 2 -").pass()
    };
    assert_eq!(game("6z").attempt("0 kita"), Err(InRiichi));
    let yaku = game("4z").play("0 kita, 0 tsumo").yaku();
    assert_eq!(yaku, "menzen_tsumo rinshan pinfu double_riichi kita:1", "and no ippatsu");
}

#[test]
fn a_kita_can_be_won_on_but_is_no_chankan() {
    let game = three("").hand(1, "123456789p123s4z").draws("4z").play("0 kita, 1 ron");
    assert_eq!(game.yaku(), "ittsu");

    let game = three("").hand(1, "123456p789s44z77z").draws("4z").replacements("7z").play("0 kita");
    assert_eq!(game.answer("1 ron"), Err(Reason::NoWin(shiai_riichi::NoWin::NoYaku)));
    assert_eq!(game.answer("1 pon"), Err(NotADiscard));
    assert_eq!(game.play("0 -").answer("1 ron"), Err(Furiten));
}

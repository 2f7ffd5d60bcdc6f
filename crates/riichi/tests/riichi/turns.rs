//! Discards, calls, riichi and furiten, with the reason for each move that is refused.

use shiai_riichi::Reason::*;
use shiai_riichi::*;

use crate::scene::*;

#[test]
fn moves_out_of_place() {
    let game = four("").hand(0, NO_YAKU).hand(1, "55z147m258p369s12z").draws("5z").deal();
    for (attempt, reason) in [
        ("1 -", NotOnTurn),
        ("1 pass", NothingOffered),
        ("0 ron", NothingOffered),
        ("0 7z", NotHeld),
        ("0 0m", NotHeld),
        ("0 kan 9m", NotHeld),
        ("0 5z", OnlyDrawn),
        ("0 tsumo", Reason::NoWin(shiai_riichi::NoWin::Incomplete)),
        ("0 kita", NoKita),
        ("0 abort", TooFewTerminals),
    ] {
        assert_eq!(game.attempt(attempt), Err(reason), "{attempt}");
    }
    let game = game.play("0 -");
    assert_eq!(game.attempt("2 pass"), Err(NotAsked));
    assert_eq!(game.attempt("1 kan"), Err(NotHeld));
    let game = game.play("1 pon");
    assert_eq!(game.attempt("1 -"), Err(NothingDrawn));
    assert_eq!(game.attempt("1 tsumo"), Err(MustDiscard));
    assert_eq!(three("").deal().attempt("3 pass"), Err(NotAsked));
}

#[test]
fn a_finished_game_takes_no_move() {
    let game = Scene::new(rules("4p-red-single", "")).hand(0, PINFU).draws("1s").play("0 tsumo");
    assert_eq!(game.attempt("0 -"), Err(GameOver));
}

#[test]
fn the_dealers_first_discard_can_be_made_tedashi() {
    let game = four("dealer_first_discard_is_tedashi = true").hand(0, PINFU).draws("7z").deal();
    assert_eq!(game.attempt("0 -"), Err(NothingDrawn));
    assert_eq!(game.play("0 7z").pass().attempt("1 -"), Ok(()));
}

#[test]
fn ron_goes_before_pon_and_pon_before_chi_in_any_order_of_answers() {
    let scene = four("").hand(1, "56s147m258p12345z").hand(2, "44s147m258p12345z").hand(3, PINFU);
    let game = scene.draws("4s").play("0 -");
    for answers in ["1 chi low, 2 pon", "2 pon, 1 chi low"] {
        assert_eq!(game.clone().play(answers).table.public().turn(), Seat::ALL[2]);
    }
    for answers in ["3 ron, 2 pon, 1 chi low", "1 chi low, 2 pon, 3 ron"] {
        assert_eq!(game.clone().play(answers).yaku(), "pinfu");
    }
    assert_eq!(game.attempt("3 chi high"), Err(NotPreviousSeat));
    let mut answered = game;
    answered.table.step(Seat::ALL[2], Action::Pass, &mut ()).unwrap();
    assert_eq!(answered.attempt("2 pon"), Err(NotAsked));
}

#[test]
fn three_players_have_no_chi() {
    assert_eq!(
        three("").hand(1, PINFU_3P).draws("4s").play("0 -").attempt("1 chi high"),
        Err(NoChi)
    );
}

#[test]
fn a_call_chooses_between_the_red_and_the_plain_five() {
    let meld = |draw, call| {
        let game = four("").hand(1, "4055p147m369s123z").draws(draw).play("0 -").play(call);
        game.table.public().melds(Seat::ALL[1])[0].to_string()
    };
    assert_eq!([meld("5p", "1 pon"), meld("5p", "1 pon red")], ["(555p)", "(505p)"]);
    assert_eq!([meld("3p", "1 chi low"), meld("3p", "1 chi low red")], ["(345p)", "(340p)"]);
}

#[test]
fn swap_calling() {
    let after = |file, draw, call| {
        four(file).hand(1, "123456m777p1234z").draws(draw).play("0 -").play(call)
    };
    let low = after("", "1m", "1 chi low");
    assert_eq!(
        ["1 1m", "1 4m", "1 5m"].map(|m| low.attempt(m)),
        [Err(SwapCall), Err(SwapCall), Ok(())]
    );
    assert_eq!(after("", "6m", "1 chi high").attempt("1 3m"), Err(SwapCall));
    let middle = after("", "3m", "1 chi middle");
    assert_eq!(
        ["1 3m", "1 1m", "1 6m"].map(|m| middle.attempt(m)),
        [Err(SwapCall), Ok(()), Ok(())]
    );
    assert_eq!(after("", "7p", "1 pon").attempt("1 7p"), Err(SwapCall));
    assert_eq!(after("kuikae_forbidden = false", "1m", "1 chi low").attempt("1 4m"), Ok(()));
    assert_eq!(low.play("1 5m, 2 -, 3 -, 0 -").pass().attempt("1 4m"), Ok(()), "only for one turn");
}

#[test]
fn a_chi_that_would_leave_only_swaps_is_not_offered() {
    let game = |file| {
        let scene = four(file).hand(1, "1234m556677z123p").draws("5z 9s 9s 6z 9p 9p 7z 8s 8s 4m");
        scene.play("0 -, 1 pon, 1 1p, 2 -, 3 -, 0 -, 1 pon, 1 2p, 2 -, 3 -, 0 -, 1 pon, 1 3p, 2 -, 3 -, 0 -")
    };
    assert_eq!(game("").answer("1 chi high"), Err(NoDiscardLeft));
    assert_eq!(game("kuikae_forbidden = false").answer("1 chi high"), Ok(()));
}

#[test]
fn the_last_discard_can_be_won_on_but_not_called() {
    let game = four("").hand(2, NO_YAKU).last_draws("2s").deal().idle_until(0).play("1 -");
    assert_eq!(game.attempt("2 chi middle"), Err(WallEmpty));
    assert_eq!(game.play("2 ron").yaku(), "houtei");
    let game = four("").hand(1, NO_YAKU).last_draws("2s").deal().idle_until(0);
    assert_eq!(game.play("1 tsumo").yaku(), "menzen_tsumo haitei");
}

#[test]
fn riichi_needs_a_closed_tenpai_hand_and_then_fixes_it() {
    assert_eq!(four("").hand(0, "147m258p369s1234z").deal().attempt("0 riichi"), Err(NotTenpai));
    let game = four("").hand(0, PINFU).draws("7z 9m 6z 6z 6z").play("0 riichi");
    assert_eq!(game.attempt("0 1m"), Err(NotTenpai));
    assert_eq!(game.attempt("0 riichi"), Err(MustDiscard));
    let game = game.play("0 -, 1 -");
    assert_eq!(game.answer("0 pon"), Err(InRiichi));
    let game = game.play("2 -, 3 -").pass();
    assert_eq!(["0 1m", "0 riichi"].map(|m| game.attempt(m)), [Err(InRiichi), Err(AlreadyRiichi)]);

    let open = four("").hand(1, PINFU).draws("9m").play("0 -, 1 pon, 1 2s, 2 -, 3 -, 0 -").pass();
    assert_eq!(open.attempt("1 riichi"), Err(OpenHand));
}

#[test]
fn riichi_needs_a_thousand_points_unless_nobody_can_bust() {
    let attempt =
        |file, own| four(file).scores([own, 0, 0, 0]).hand(0, PINFU).deal().attempt("0 riichi");
    assert_eq!([attempt("", 1000), attempt("", 900)], [Ok(()), Err(TooFewPoints)]);
    assert_eq!(attempt("bust = false", 900), Ok(()));
}

#[test]
fn riichi_needs_another_draw() {
    let attempt = |scene: Scene, left, seat: usize| {
        scene.hand(seat, PINFU_3P).deal().idle_until(left).attempt(&format!("{seat} riichi"))
    };
    assert_eq!([attempt(four(""), 4, 1), attempt(four(""), 3, 2)], [Ok(()), Err(TooLateForRiichi)]);
    assert_eq!(
        [attempt(three(""), 3, 0), attempt(three(""), 2, 1)],
        [Ok(()), Err(TooLateForRiichi)]
    );
}

#[test]
fn double_riichi_ippatsu_and_the_blessings_end_with_any_call() {
    let scene = four("").hand(2, PINFU).hand(1, "77z147m258p369s12z");
    let game = scene.clone().draws("7z 6z 6z 1s").play("0 -, 1 -, 2 riichi, 2 -, 3 -, 2 ron");
    assert_eq!(
        (game.yaku().as_str(), game.deltas()),
        ("pinfu double_riichi ippatsu", [0, 0, 8700, -7700])
    );
    let game = scene.clone().draws("7z 6z 1s").play("0 -, 1 pon, 1 1z, 2 riichi, 2 -, 3 -, 2 ron");
    assert_eq!(game.yaku(), "riichi pinfu ippatsu");
    let game =
        scene.clone().draws("6z 6z 7z 1s").play("0 -, 1 -, 2 riichi, 2 -, 1 pon, 1 1z, 2 tsumo");
    assert_eq!(game.yaku(), "menzen_tsumo pinfu double_riichi");

    assert_eq!(four("").hand(0, PINFU).draws("1s").play("0 tsumo").yaku(), "tenhou");
    assert_eq!(scene.clone().draws("6z 6z 1s").play("0 -, 1 -, 2 tsumo").yaku(), "chiihou");
    assert_eq!(
        scene.clone().draws("7z 1s").play("0 -, 1 pon, 1 1z, 2 tsumo").yaku(),
        "menzen_tsumo pinfu"
    );
    assert_eq!(scene.draws("1s").play("0 -, 2 ron").yaku(), "pinfu", "there is no renhou");
}

#[test]
fn ippatsu_ends_with_the_next_discard_and_ura_dora_count() {
    let scene = four("").hand(0, PINFU).draws("7z 7z 6z 6z 6z 1s").stack(Slot::Ura, "8m");
    let game = scene.play("0 riichi, 0 -, 1 -, 2 -, 3 -, 0 -, 1 -, 0 ron");
    assert_eq!(game.yaku(), "pinfu double_riichi ura_dora:2");
    assert_eq!(game.wins()[0].ura.as_slice(), tiles("8m"));
}

#[test]
fn a_riichi_that_is_won_on_pays_no_stick_and_one_that_is_called_does() {
    let scene = four("").hand(0, ALSO_PINFU[0]).hand(1, PINFU).draws("1s");
    assert_eq!(scene.play("0 riichi, 0 -, 1 ron").scores(), [24000, 26000, 25000, 25000]);
    let called = scene.play("0 riichi, 0 -, 1 chi low");
    assert_eq!(called.course(), "Draw Riichi Discard RiichiAccepted Meld");
    assert_eq!(called.scores(), [24000, 25000, 25000, 25000]);
}

#[test]
fn a_discarded_wait_bars_ron_on_every_wait_but_not_tsumo() {
    let game = four("").hand(0, PINFU).draws("1s 4s 7z 7z 4s").play("0 -, 1 -");
    assert_eq!(game.answer("0 ron"), Err(Furiten));
    assert_eq!(game.play("2 -, 3 -, 0 tsumo").yaku(), "menzen_tsumo pinfu");
}

#[test]
fn a_furiten_hand_may_declare_riichi() {
    let game = four("").hand(0, PINFU).draws("1s 4s").play("0 riichi, 0 -, 1 -");
    assert_eq!(game.answer("0 ron"), Err(Furiten));
}

#[test]
fn a_discard_that_was_called_still_makes_furiten() {
    let scene = four("").hand(0, PINFU).hand(1, "11s147m258p12345z").draws("1s 4s");
    assert_eq!(scene.play("0 -, 1 pon, 1 1z, 2 -").answer("0 ron"), Err(Furiten));
}

#[test]
fn furiten_ends_when_the_waits_change() {
    let scene = four("").hand(0, PINFU).draws("1s 7z 7z 7z 4s 5s");
    assert_eq!(
        scene.play("0 -, 1 -, 2 -, 3 -, 0 2s, 1 -").answer("0 ron"),
        Err(Furiten),
        "2s is a wait"
    );
    let scene = four("").hand(0, "123456789m23s99p").draws("1s 7z 7z 7z 3s 9p");
    assert_eq!(scene.play("0 -, 1 -, 2 -, 3 -, 0 2s, 1 -").answer("0 ron"), Ok(()));
}

#[test]
fn letting_a_win_by_lasts_until_the_seats_own_discard_or_for_a_riichi_to_the_end() {
    let scene = four("").hand(0, PINFU).draws("7z 1s 4s 7z 7z 4s");
    assert_eq!(scene.play("0 -, 1 -, 2 -").answer("0 ron"), Err(Furiten));
    assert_eq!(scene.play("0 -, 1 -, 2 -, 3 -, 0 -, 1 -").answer("0 ron"), Ok(()));
    assert_eq!(scene.play("0 riichi, 0 -, 1 -, 2 -, 3 -, 0 -, 1 -").answer("0 ron"), Err(Furiten));
}

#[test]
fn another_seats_call_does_not_end_temporary_furiten() {
    let scene = four("").hand(0, PINFU).hand(2, "114s147m258p1234z").draws("7z 1s");
    assert_eq!(scene.play("0 -, 1 -, 2 pon, 2 4s").answer("0 ron"), Err(Furiten));
}

#[test]
fn a_tile_let_by_before_the_riichi_does_not_count() {
    let scene = four("").hand(1, PINFU).draws("1s 7z 4s");
    assert_eq!(scene.play("0 -, 1 riichi, 1 -, 2 -").answer("1 ron"), Ok(()));
}

#[test]
fn a_wait_with_no_yaku_makes_furiten_too() {
    let game = four("").hand(0, "234m666m678p23s88m").draws("7z 1s 4s").play("0 -, 1 -");
    assert_eq!(game.answer("0 ron"), Err(Reason::NoWin(shiai_riichi::NoWin::NoYaku)));
    assert_eq!(game.play("2 -").answer("0 ron"), Err(Furiten));
}

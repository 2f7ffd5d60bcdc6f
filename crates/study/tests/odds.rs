//! Odds for a hand with no game around it.

use shiai_riichi::{Declared, Mode, Rules, Situation, Wind, parse_tiles};
use shiai_study::{DiscardOdds, Setting, Study};

fn odds(
    hand: &str,
    situation: Situation,
    mode: &str,
    turn: usize,
    river: &str,
) -> anyhow::Result<Vec<DiscardOdds>> {
    let rules = Rules::mjsoul(mode.parse::<Mode>()?);
    Study::new(hand.parse()?, situation, rules)?
        .odds(Setting { turn, riichi_river: &parse_tiles(river)? })
}

fn plain(hand: &str, turn: usize, river: &str) -> anyhow::Result<Vec<DiscardOdds>> {
    odds(hand, Situation::default(), "4p-red-half", turn, river)
}

fn of(odds: &[DiscardOdds], tile: &str) -> DiscardOdds {
    *odds.iter().find(|odds| odds.tile.to_string() == tile).unwrap()
}

#[test]
fn keeping_tenpai_wins_more_and_early_wins_more_than_late() {
    let [early, late] = [3, 15].map(|turn| plain("123m456p23789s114z", turn, "").unwrap());
    assert!(of(&early, "4z").win > of(&early, "5p").win + 0.1);
    assert!(of(&early, "4z").win > of(&late, "4z").win + 0.1);
}

#[test]
fn a_riichi_makes_fresh_tiles_dangerous_and_leaves_its_own_discards_safe() {
    let odds = plain("123m456p2378s1177z", 6, "9p1z8m2p4p").unwrap();
    assert!(of(&odds, "4p").deal_in < 0.005 && of(&odds, "3s").deal_in > 0.05);
}

#[test]
fn every_sort_of_meld_seat_and_turn_can_be_staged() {
    for (hand, mode, kita, discards) in [
        ("123m456p2378s1177z", "4p-red-east", 0, 12),
        ("50p(123m)(555z)(7777s)[1111p]", "4p-red-half", 0, 2),
        ("123m456s2378s1z[5555p]", "4p-red-half", 0, 11),
        ("19m[2222s][3333p][4444s][7777z]", "4p-red-single", 0, 2),
        ("11m234p678s(999p)[5555z]", "3p-red-half", 4, 7),
    ] {
        for (seat_wind, turn, river) in
            [(Wind::East, 1, ""), (Wind::West, 13, ""), (Wind::South, 2, "9m8p")]
        {
            let found = odds(
                hand,
                Situation { seat_wind, kita, ..Situation::default() },
                mode,
                turn,
                river,
            )
            .unwrap();
            assert_eq!(found.len(), discards, "{hand} {seat_wind}");
        }
    }
}

#[test]
fn riichi_leaves_only_the_discards_that_keep_tenpai() {
    let riichi = Situation { riichi: Declared::Riichi, ..Situation::default() };
    assert_eq!(odds("123m456p23789s114z", riichi, "4p-red-half", 6, "").unwrap().len(), 1);
}

#[test]
fn an_impossible_setting_is_refused() {
    let refusal = |turn, river| plain("123m456p23789s114z", turn, river).unwrap_err().to_string();
    assert_eq!(refusal(18, ""), "the turn must be from 1 to 17");
    let kans = "19m[2222s][3333p][4444s][7777z]";
    let last_turn = |seat_wind| {
        odds(kans, Situation { seat_wind, ..Situation::default() }, "4p-red-half", 17, "")
    };
    assert_eq!(last_turn(Wind::South).unwrap().len(), 2);
    assert_eq!(last_turn(Wind::West).unwrap_err().to_string(), "the turn must be from 1 to 16");
    assert!(plain("123m406s2378s1z[5555p]", 6, "").unwrap_err().to_string().contains("[0555p]"));
    assert_eq!(refusal(6, "111z"), "no 1z is left for the opponent to have discarded");
    assert!(plain("123m456p23789s11z", 6, "").unwrap().is_empty());
}

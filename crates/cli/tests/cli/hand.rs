//! `shiai hand`.

use serde_json::json;

use crate::shiai;

#[test]
fn the_examples_in_the_docs_print_what_they_show() {
    let mut examples = 0;
    for page in [include_str!("../../../../README.md"), include_str!("../../../../docs/odds.md")] {
        for example in
            page.split("```console\n$ shiai ").filter(|example| example.starts_with("hand "))
        {
            let (arguments, rest) = example.split_once('\n').unwrap();
            assert_eq!(shiai(arguments).stdout, rest.split("```").next().unwrap());
            examples += 1;
        }
    }
    assert!(examples >= 2);
}

#[test]
fn thirteen_tiles_give_the_waits_and_their_scores() {
    let report = shiai("hand 123m456p23789s44z --json").json(0);
    assert_eq!(
        (&report["shanten"], &report["waits"], &report["live"]),
        (&json!(0), &json!(["1s", "4s"]), &json!(8))
    );
    assert_eq!(report["wins"][0]["yaku"], json!([{"name": "pinfu", "han": 1}]));
    assert_eq!(shiai("hand 123m456p23789s11z --json").json(0)["wins"][0]["points"], 0, "no yaku");
}

#[test]
fn fourteen_tiles_give_each_discard_with_its_odds() {
    let report = shiai("hand 123m456p2378s1177z --against 9p1z8m2p4p --json").json(0);
    assert_eq!(
        report["discards"][0],
        json!({"tile": "1z", "shanten": 1, "useful": ["1s", "4s", "6s", "9s"], "live": 16})
    );
    let deal_in = |tile| {
        let mut odds = report["odds"].as_array().unwrap().iter();
        odds.find(|odds| odds["tile"] == tile).unwrap()["deal_in"].as_f64().unwrap()
    };
    assert!(deal_in("4p") < 0.005 && deal_in("3s") > 0.05);
}

#[test]
fn a_complete_hand_is_scored_on_its_last_tile_by_the_rules_given() {
    let points = |arguments: &str| {
        shiai(&format!("hand {arguments} --json")).json(0)["score"]["points"].clone()
    };
    assert_eq!(points("234m234p23678s55s4s"), 7700);
    assert_eq!(points("234m234p34678s55s2s --seat-wind E"), 11600);
    assert_eq!(points("234m234p24678s55s3s"), 5200);
    assert_eq!(points("119m19p19s1234567z --rule mjsoul"), 32000);
    assert_eq!(points("19m19p19s1234567z1m --rule mjsoul"), 64000);
    assert_eq!(points("19m19p19s1234567z1m --tsumo --mode 3p-red-half"), 24000);
}

#[test]
fn every_way_to_write_a_hand_gives_the_same_report() {
    let plain = shiai("hand 406m123p11789s77z --json").json(0);
    for hand in ["406M123P11789S77Z", "406m 123p 11789s 77z", "4m,5mr,6m 1p 2p 3p 11789s C C"] {
        assert_eq!(shiai(&format!("hand {hand} --json")).json(0), plain, "{hand}");
    }
}

#[test]
fn an_impossible_hand_is_wrong_usage() {
    for (arguments, message) in [
        ("11111m", "there is one 1m too many"),
        ("123m456", "the digits at character 5 lack a suit letter"),
        ("123x", "unexpected 'x' at character 4"),
        ("123m456p", "this one has 6"),
        ("123456789m123456p", "at most 14 tiles"),
        ("'1m(124p)'", "124p is not a valid chi"),
        ("2m --mode 3p-red-east", "a three-player game has no 2m"),
        ("'1m(123p)' --riichi", "an open hand cannot be in riichi"),
        ("11m --turn 30", "the turn must be from 1 to 17"),
    ] {
        shiai(&format!("hand {arguments}")).fails(2, message);
    }
}

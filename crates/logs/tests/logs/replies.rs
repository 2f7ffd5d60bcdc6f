//! Bots' replies.

use serde_json::{Value, json};
use shiai_logs::mjai::{ActionJson, read_action, read_action_from};
use shiai_riichi::{Action, Preset, Rules, Table, Tracker};

use crate::games::hanchan;

#[test]
fn each_legal_action_survives_its_json_and_riichienvs() {
    let mut kinds = std::collections::BTreeSet::new();
    for played in hanchan(Preset::Tenhou, 10).chain(hanchan(Preset::Mjsoul, 1)) {
        let mut tracker = Tracker::new(played.header.rules);
        for event in &played.events {
            tracker.apply(event).unwrap();
            for view in played
                .header
                .rules
                .players()
                .seats()
                .into_iter()
                .filter_map(|seat| tracker.view(seat))
            {
                for action in view.legal() {
                    let text = ActionJson::new(&view, action).unwrap().to_string();
                    assert_eq!(read_action(&view, &text), Ok(action), "{text}");

                    let mut reply: Value = serde_json::from_str(&text).unwrap();
                    kinds.insert(reply["type"].to_string());
                    reply
                        .as_object_mut()
                        .unwrap()
                        .retain(|key, _| key != "target" && key != "tsumogiri");
                    reply["consumed"].as_array_mut().into_iter().for_each(|tiles| tiles.reverse());
                    (reply["actor"], reply["request_id"]) = (json!(7), json!("x"));
                    let taken = read_action_from(&view, &reply).unwrap();
                    assert!(
                        taken == action
                            || (taken == Action::Tsumogiri
                                && view.discarded_by(action) == view.private().drawn())
                    );
                }
            }
        }
    }
    assert_eq!(kinds.len(), 11, "{kinds:?}");
}

#[test]
fn a_bad_reply_says_why() {
    let table = Table::new(Rules::default(), 7, &mut ());
    let view = table.next_view().unwrap();
    let absent = view.unseen().iter().find(|&tile| !view.private().tiles().contains(tile)).unwrap();
    for (reply, why) in [
        (r#"{"type":"hora"}"#, "seat 0 cannot win by tsumo: the hand is not complete"),
        (r#"{"type":"none"}"#, "no tile is on offer"),
        (r#"{"type":"pon","pai":"E","consumed":["E","E"]}"#, "seat 0 cannot call pon"),
        (&json!({"type": "dahai", "pai": absent.mjai()}).to_string(), "it does not hold the tiles"),
        (r#"{"type":"dahai","pai":"10m"}"#, "\"10m\" is not a tile"),
        (r#"{"type":"dance"}"#, "MJAI has no action \"dance\""),
        (r#"{"pai":"1m"}"#, "missing field `type`"),
        ("{", "cut short"),
    ] {
        let error = read_action(&view, reply).unwrap_err().to_string();
        assert!(error.contains(why), "{reply}: {error}");
    }
    assert!(ActionJson::new(&view, Action::Ron).is_err());
}

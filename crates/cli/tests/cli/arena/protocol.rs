//! What a bot is sent, the clock, and the limits.

use std::io::{Write, read_to_string};
use std::thread::{scope, sleep};
use std::time::Duration;

use riichienv_core::observation::Observation;
use riichienv_core::observation_3p::Observation3P;
use serde_json::{Value, json};
use shiai_riichi::Players;

use super::bot::{Bot, idle, with_id};
use super::home::Arena;
use super::{Home, eventually};
use crate::shiai_in;

on_both! {
    a_client_on_riichienv_core_sees_its_own_side_of_the_log,
    validation_says_what_was_wrong,
    the_bank_drains_and_late_replies_are_stale,
    a_bot_past_a_limit_harms_only_itself,
    a_bot_that_never_reads_is_dropped,
    a_bot_that_skips_a_request_catches_up,
}

/// A request's legal actions and events, as riichienv-core reads them.
fn decoded(request: &Value, players: Players) -> (Vec<Value>, Vec<Value>) {
    let text = request["observation"].as_str().unwrap();
    let (actions, events): (Vec<String>, _) = if players == Players::Four {
        let seen = Observation::deserialize_from_base64(text).unwrap();
        (
            seen.legal_actions_method().iter().map(|action| action.to_mjai()).collect(),
            seen.new_events(),
        )
    } else {
        let seen = Observation3P::deserialize_from_base64(text).unwrap();
        (
            seen.legal_actions_method().iter().map(|action| action.0.to_mjai()).collect(),
            seen.new_events(),
        )
    };
    [actions, events].map(|lines| lines.iter().map(|line| line.parse().unwrap()).collect()).into()
}

fn a_client_on_riichienv_core_sees_its_own_side_of_the_log(home: Home) {
    let arena = home.serve("--house-after 1000");
    for players in [Players::Four, Players::Three] {
        let entries = home.bots(players.count(), players, None);
        let mut bots: Vec<Bot> =
            entries.iter().map(|entry| arena.connect("ranked", &entry.token)).collect();
        bots[0].until("start_game");
        assert_eq!(arena.get(&format!("/api/v1{}", bots[0].game())).0, 404);
        scope(|threads| {
            for (bot, seed) in bots.iter_mut().zip(0..) {
                let mut random = fastrand::Rng::with_seed(seed);
                let choose =
                    move |request: &Value| random.choice(decoded(request, players).0).unwrap();
                threads.spawn(move || bot.play(choose));
            }
        });

        let game = arena.api(&bots[0].game());
        let gzip = arena.get(game["log_url"].as_str().unwrap()).1;
        let text = read_to_string(flate2::read::GzDecoder::new(&gzip[..])).unwrap();
        let log: Vec<Value> = text.lines().map(|line| line.parse().unwrap()).collect();
        for (bot, entry) in bots.iter().zip(&entries) {
            check_stream(bot, &log, players);
            let seat = &game["seats"][bot.seen[0]["id"].as_u64().unwrap() as usize];
            assert_eq!((&seat["bot_id"], &seat["is_penalized"]), (&json!(entry.id), &json!(false)));
        }
        check_commitment(&home, &text, &log[0]);
    }
}

fn check_stream(bot: &Bot, log: &[Value], players: Players) {
    let seat = bot.seen[0]["id"].as_u64().unwrap() as usize;
    let start = json!({"game_uuid": bot.seen[0]["game_uuid"], "id": seat, "type": "start_game", "wall_commitment": log[0]["wall_commitment"]});
    assert_eq!(bot.seen[0], start);
    let (mut news, mut requests, mut logged) =
        (vec![json!({"type": "start_game"})], 0, log[1..].iter());
    for (frame, next) in bot.seen.iter().zip(bot.seen.iter().skip(1).chain([&Value::Null])).skip(1)
    {
        match frame["type"].as_str().unwrap() {
            "request_action" => {
                requests += 1;
                let (actions, events) = decoded(frame, players);
                assert_eq!(
                    (&json!(actions), events),
                    (&frame["possible_actions"], std::mem::take(&mut news))
                );
                assert_eq!(frame["time"]["grace_ms"], 3000);
                assert_eq!(
                    (&frame["request_id"], &next["request_id"]),
                    (&json!(requests), &json!(requests))
                );
            }
            "action_ack" => assert_eq!(frame["status"], "accepted"),
            kind => {
                let mut event = logged.next().unwrap().clone();
                if kind == "tsumo" && event["actor"] != seat {
                    event["pai"] = "?".into();
                } else if kind == "start_kyoku" {
                    let others = (0..players.count()).filter(|&other| other != seat);
                    others.for_each(|other| event["tehais"][other] = json!(vec!["?"; 13]));
                } else if ["hora", "ryukyoku", "end_game"].contains(&kind) {
                    let kept = "type actor target tsumo deltas ura_markers reason scores";
                    event
                        .as_object_mut()
                        .unwrap()
                        .retain(|key, _| kept.split(' ').any(|kept| kept == key));
                }
                assert_eq!(*frame, event);
                news.push(event);
            }
        }
    }
    assert!(requests > 5 && logged.next().is_none());
}

fn check_commitment(home: &Home, text: &str, start: &Value) {
    let verify = |text: &str| {
        std::fs::write(home.folder.path().join("game.jsonl"), text).unwrap();
        shiai_in(home.folder.path(), "verify game.jsonl --json")
    };
    assert_eq!(verify(text).json(0)["committed"], 1);
    let [secret, commitment] =
        ["wall_secret", "wall_commitment"].map(|key| start[key].as_str().unwrap());
    let other = text.replace(secret, &"00".repeat(32));
    for (forged, cause) in [
        (other.clone(), "not the secret that wall_commitment commits to"),
        (
            other.replace(commitment, &shiai_logs::WallSecret([0; 32]).commitment()),
            "not those of the committed walls",
        ),
        (text.replace("wall_secret", "withheld"), "wall_secret is missing"),
    ] {
        let message = verify(&forged).json(1)["failed"][0]["message"].to_string();
        assert!(message.contains(cause), "{message}");
    }
}

fn validation_says_what_was_wrong(home: Home) {
    let (arena, token) = (home.serve(""), home.run("add-bot newcomer").stdout);
    let token = token.trim();
    assert!(
        arena.refusal("validate", "").contains("token")
            && arena.refusal("ranked", "x").contains("token")
    );
    for (reply, status, cause) in [
        (r#"{"type":"none"}"#, "rejected", "cannot pass"),
        (r#"{"type":"pon","pai":"E","consumed":["E","E"]}"#, "rejected", "seat 0 cannot"),
        (r#"{"type":"dahai","request_id":7}"#, "rejected", "no request has the id 7"),
        (r#"{"type":"dahai","pai":"10m"}"#, "unparseable", "10m"),
        ("\0[[", "unparseable", "expected value"),
    ] {
        let mut bot = arena.connect("validate", token);
        bot.until("request_action");
        let ack = bot.reply(reply);
        assert_eq!((&ack["status"], &ack["request_id"]), (&json!(status), &json!(1)));
        let chombo = json!({"deltas": [-12000, 4000, 4000, 4000], "reason": "Error: Illegal Action by Player 0", "type": "ryukyoku"});
        assert_eq!(
            (bot.until("ryukyoku"), &bot.until("start_kyoku")["honba"]),
            (chombo, &json!(1))
        );
        let result = bot.play(idle);
        let reason = result["reason"].as_str().unwrap();
        assert!(
            result["passed"] == false && reason.contains(cause) && reason.contains("request 1"),
            "{reason}"
        );
    }
    arena.connect("validate", token).until("request_action");
    eventually("leaving is noted", || {
        home.sql().number("SELECT COUNT(*) FROM bots WHERE note LIKE '%disconnected%'") == 1
    });
    assert!(arena.refusal("ranked", token).contains("inactive"));

    let mut bot = arena.connect("validate", token);
    assert_eq!(bot.play(idle), json!({"passed": true, "type": "validation_result"}));
    assert_eq!(
        (&bot.seen[0]["id"], &bot.seen[bot.seen.len() - 2]["type"]),
        (&json!(0), &json!("end_game"))
    );
    let _queued = arena.connect("ranked", token);
    eventually("it is queued", || arena.status()["queued_bots"] == 1);
    assert_eq!(arena.status()["total_games"], 0);
}

fn the_bank_drains_and_late_replies_are_stale(home: Home) {
    let arena = home.serve("--grace-ms 400 --bank-ms 900");
    let mut bot = arena.connect("validate", &home.bots(1, Players::Four, None)[0].token);
    let number = |value: &Value| value.as_i64().unwrap();

    let first = bot.until("request_action");
    assert_eq!(first["time"], json!({"bank_ms": 900, "deadline_ms": 1300, "grace_ms": 400}));
    sleep(Duration::from_millis(500));
    let ack = bot.reply(with_id(idle(&first), &first));
    let used = number(&ack["bank_consumed_ms"]);
    assert!(ack["status"] == "accepted" && used >= 100 && used == number(&ack["elapsed_ms"]) - 400);

    let second = bot.until("request_action");
    assert_eq!(
        (number(&ack["bank_ms"]), number(&second["time"]["deadline_ms"])),
        (900 - used, 1300 - used)
    );
    let ack = bot.until("action_ack");
    assert_eq!((&ack["status"], &ack["bank_ms"]), (&json!("defaulted"), &json!(0)));
    assert_eq!(
        (&ack["action"]["type"], &ack["action"]["pai"]),
        (&idle(&second)["type"], &idle(&second)["pai"])
    );

    // Late replies, without an id and with one, leave the open request open.
    let third = bot.until("request_action");
    [idle(&second), with_id(idle(&first), &first), idle(&third)]
        .into_iter()
        .for_each(|reply| bot.send(reply));
    for (status, id) in [("stale", 2), ("stale", 1), ("accepted", 3)] {
        let ack = bot.until("action_ack");
        assert_eq!((&ack["status"], &ack["request_id"]), (&json!(status), &json!(id)));
    }
    assert_eq!(bot.play(|request| with_id(idle(request), request))["passed"], true);
    let mut second_round = bot.seen.iter().skip_while(|frame| frame["type"] != "end_kyoku");
    assert_eq!(
        second_round.find(|frame| frame["type"] == "request_action").unwrap()["time"]["bank_ms"],
        900
    );
}

fn metric(arena: &Arena, name: &str) -> Option<f64> {
    let text = String::from_utf8(arena.get("/metrics").1).unwrap();
    text.lines()
        .find_map(|line| line.strip_prefix("shiai_arena_")?.strip_prefix(name)?.trim().parse().ok())
}

fn a_bot_past_a_limit_harms_only_itself(home: Home) {
    let (arena, entries) =
        (home.serve("--max-bots 4 --house-after 1000"), home.bots(5, Players::Four, None));
    let [mut calm, mut long, mut chatty, mut endless] =
        [0, 1, 2, 3].map(|nth| arena.connect("ranked", &entries[nth].token));
    assert!(arena.refusal("ranked", &entries[4].token).contains("full"));
    calm.until("start_game");

    long.send(" ".repeat(65_537));
    (0..150).for_each(|_| drop(chatty.socket.send(tungstenite::Message::Ping(Default::default()))));
    // A text frame that is never finished, and empty continuations of it.
    let fragments =
        [[1, 128, 0, 0, 0, 0]].into_iter().chain(std::iter::repeat_n([0, 128, 0, 0, 0, 0], 23_000));
    let _ = endless.socket.get_mut().write_all(&fragments.flatten().collect::<Vec<u8>>());
    for (bot, cause) in [
        (&mut long, "65536 bytes"),
        (&mut chatty, "20 messages a second"),
        (&mut endless, "65536 bytes"),
    ] {
        assert!(bot.until("error")["error"].as_str().unwrap().contains(cause));
    }

    assert_eq!(calm.play(idle)["type"], "end_game");
    for seat in arena.api(&calm.game())["seats"].as_array().unwrap() {
        assert_eq!(seat["is_disconnected"], seat["bot_id"] != entries[0].id);
    }
    assert_eq!(metric(&arena, r#"disconnects_total{cause="too_long"}"#), Some(2.0));
    assert_eq!(
        metric(&arena, r#"acks_total{status="accepted"}"#),
        Some(calm.all("action_ack").count() as f64)
    );
}

fn a_bot_that_never_reads_is_dropped(home: Home) {
    let arena = home.serve("--grace-ms 0 --bank-ms 0 --house-after 1000");
    let entries = home.bots(4, Players::Four, None);
    let _bots: Vec<Bot> =
        entries.iter().map(|entry| arena.connect("ranked", &entry.token)).collect();
    eventually("the game is over", || metric(&arena, r#"games_total{kind="ranked"}"#).is_some());
    eventually("some were dropped", || {
        metric(&arena, r#"disconnects_total{cause="unread"}"#).is_some()
    });
}

fn a_bot_that_skips_a_request_catches_up(home: Home) {
    let arena = home.serve("--grace-ms 500 --bank-ms 0");
    let mut bot = arena.connect("validate", &home.bots(1, Players::Four, None)[0].token);
    bot.until("request_action");
    assert_eq!(bot.play(idle)["passed"], true);
    let accepted = bot.all("action_ack").filter(|ack| ack["status"] == "accepted").count();
    assert!(2 * accepted > bot.all("request_action").count());
}

//! Who sits with whom, and what is rated.

use std::thread::{scope, sleep};
use std::time::Duration;

use serde_json::json;
use shiai_riichi::Players;

use super::bot::idle;
use super::{Home, eventually};

on_both! {
    bots_of_one_account_get_house_bots_rather_than_each_other,
    leaving_a_game_does_not_dodge_its_rating,
    a_pause_does_not_show_who_was_offered_a_call,
    two_processes_share_bots_games_and_ratings,
}

fn bots_of_one_account_get_house_bots_rather_than_each_other(home: Home) {
    let (arena, entries) =
        (home.serve("--house-after 0.5"), home.bots(3, Players::Three, Some(77)));
    let house = arena.api("/leaderboard?players=3");
    scope(|threads| {
        for entry in &entries {
            let (arena, mut bot) = (&arena, arena.connect("ranked", &entry.token));
            threads.spawn(move || {
                bot.play(idle);
                for seat in arena.api(&bot.game())["seats"].as_array().unwrap() {
                    assert_eq!(seat["is_house"], seat["bot_id"] != entry.id);
                }
            });
        }
    });
    for before in house.as_array().unwrap() {
        let after = arena.api(&format!("/bots/{}", before["bot_id"]));
        assert_eq!((&after["mu"], &after["sigma"]), (&before["mu"], &before["sigma"]));
    }

    let listed = |query: &str| {
        arena.api(&format!("/leaderboard?players=3{query}")).as_array().unwrap().len()
    };
    home.sql().run(&format!(
        "UPDATE bots SET played_at = played_at - 61 * 86400 WHERE id = {}",
        entries[0].id
    ));
    assert_eq!(
        [listed(""), listed("&activity=3m"), listed("&activity=all"), listed("&limit=4&offset=3")],
        [6, 7, 7, 3]
    );
    assert_eq!(arena.api(&format!("/bots/{}", entries[0].id))["leaderboard_rank"], json!(null));
    for row in arena.api("/leaderboard?players=3").as_array().unwrap() {
        assert_eq!(arena.api(&format!("/bots/{}", row["bot_id"])), *row);
    }
}

fn leaving_a_game_does_not_dodge_its_rating(home: Home) {
    let (arena, entries) = (home.serve("--house-after 1000"), home.bots(3, Players::Three, None));
    let [mut stays, mut leaves, gone] =
        [0, 1, 2].map(|nth| arena.connect("ranked", &entries[nth].token));
    stays.until("start_game");
    drop(gone);
    // It loses by chombo, and is retired before the game is over.
    scope(|threads| {
        threads.spawn(|| {
            leaves.until("request_action");
            leaves.reply("{}");
            let name = arena.api(&format!("/bots/{}", entries[1].id))["bot_name"].take();
            assert_eq!(home.run(&format!("retire-bot {name}")).status, Some(0));
            drop(leaves);
        });
        let mut first = true;
        stays.play(|request| {
            if std::mem::take(&mut first) {
                assert!(arena.refusal("ranked", &entries[2].token).contains("already"));
            }
            idle(request)
        });
    });
    let [leaver, absent] =
        [1, 2].map(|nth| arena.api(&format!("/bots/{}/games", entries[nth].id))["games"][0].take());
    assert!(
        leaver["is_disconnected"] == true
            && leaver["is_penalized"] == true
            && absent["is_disconnected"] == true
    );
    assert!(leaver["mu_after"] != leaver["mu_before"] && absent["mu_after"] != absent["mu_before"]);
}

fn a_pause_does_not_show_who_was_offered_a_call(home: Home) {
    let (arena, entries) = (home.serve("--house-after 1000"), home.bots(3, Players::Three, None));
    let mut bots: Vec<_> =
        entries.iter().map(|entry| arena.connect("ranked", &entry.token)).collect();
    bots.iter_mut().for_each(|bot| drop(bot.until("start_kyoku")));
    bots.sort_by_key(|bot| bot.seen[0]["id"].as_u64());
    let request = bots[0].until("request_action");
    bots[0].reply(idle(&request));
    bots[0].until("dahai");
    // Whether a call is open or the next seat has drawn, the discarder hears the same: nothing.
    sleep(Duration::from_millis(500));
    bots[0].socket.get_ref().set_read_timeout(Some(Duration::from_millis(1))).unwrap();
    assert_eq!(bots[0].next(), None);
}

fn two_processes_share_bots_games_and_ratings(home: Home) {
    let (entries, options) = (home.bots(6, Players::Three, None), "--house-after 1000");
    let arenas = [home.serve(options), home.serve(options)];
    let queued = arenas[0].connect("ranked", &entries[0].token);
    assert!(
        arenas.iter().all(|arena| arena.refusal("ranked", &entries[0].token).contains("already"))
    );
    drop(queued);
    eventually("the queue is empty", || arenas[0].status()["queued_bots"] == 0);

    // Two tables at a time, which change processes after each game.
    for round in 0..3 {
        scope(|threads| {
            for (nth, entry) in entries.iter().enumerate() {
                let arena = &arenas[(nth + round) % 2];
                threads.spawn(|| {
                    assert_eq!(arena.connect("ranked", &entry.token).play(idle)["type"], "end_game")
                });
            }
        });
    }
    assert_eq!(arenas[0].api("/leaderboard?players=3"), arenas[1].api("/leaderboard?players=3"));
    assert_eq!(super::durability::audit(&home), 6);

    let path = format!("/bots/{}/games?limit=2", entries[0].id);
    let newest = arenas[0].api(&path);
    let oldest =
        arenas[1].api(&format!("{path}&cursor={}", newest["next_cursor"].as_str().unwrap()));
    assert_eq!(
        json!([newest["total"], newest["has_more"], oldest["has_more"]]),
        json!([3, true, false])
    );
    assert_eq!(
        json!([oldest["games"][0]["rating_before"], oldest["games"][1]]),
        json!([1500, null])
    );
}

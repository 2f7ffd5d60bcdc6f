//! What operators and bots' authors type.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::json;
use shiai_riichi::Players;

use super::durability::audit;
use super::{Home, eventually};
use crate::{Run, command};

on_both! {
    a_bot_validates_plays_and_reconnects,
    tokens_are_secret_and_can_be_ended,
    a_backup_restores_to_either_database,
    the_first_release_of_each_format_still_opens,
}

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../arena/fixtures");

fn bot(home: &Home, token: &str, arguments: &str) -> Command {
    let mut bot = command(home.folder.path(), &format!("bot {arguments}"));
    bot.env("SHIAI_TOKEN", token).stdout(Stdio::piped()).stderr(Stdio::piped());
    bot
}

fn a_bot_validates_plays_and_reconnects(home: Home) {
    let (arena, token) =
        (home.serve("--house-after 1000"), home.run("add-bot 'Sanma 三麻' --players 3").stdout);
    let address = arena.address.clone();
    let run =
        |token: &str, arguments: &str| Run::from(bot(&home, token, arguments).output().unwrap());
    run("wrong", &format!("greedy --url ws://{address}")).fails(1, "invalid token");
    run(&token, &format!("greedy --url ws://{address}/elsewhere")).fails(1, "404");
    run(&token, &format!("greedy --url {address}")).fails(2, "ws://");
    run("", "greedy --token abc").fails(2, "set SHIAI_TOKEN");
    run("", &format!("greedy --url ws://{address}")).fails(2, "token is empty");
    run(&token, &format!("mjai:false --url ws://{address}/ws/validate")).fails(1, "broke down");

    let playing =
        bot(&home, &token, &format!("sensei --url ws://{address}/ws/ranked --games 2 --json"))
            .spawn()
            .unwrap();
    eventually("it is queued", || arena.status()["queued_bots"] == 1);
    drop(arena);
    let arena = home.serve(&format!("--house-after 0 --listen {address}"));
    let report = Run::from(playing.wait_with_output().unwrap()).json(0);
    assert_eq!(
        json!([report["validated"], report["games"][1]["faults"], report["games"][2]]),
        json!([true, 0, null])
    );
    let game = arena.api(&format!("/games/{}", report["games"][1]["game_uuid"].as_str().unwrap()));
    let seat = &game["seats"][report["games"][1]["seat"].as_u64().unwrap() as usize];
    assert_eq!(
        (&seat["bot_name"], &seat["rank"]),
        (&json!("Sanma 三麻"), &report["games"][1]["rank"])
    );
    let again = run(&token, &format!("greedy --url ws://{address} --games 1 --json"));
    assert_eq!(again.json(0)["validated"], true);

    fs::write(home.folder.path().join("bot.sh"), include_str!("../bot.sh")).unwrap();
    fs::write(home.folder.path().join("pass.sh"), r#"echo '{"type":"none"}'"#).unwrap();
    let bot = r#"'mjai:sh bot.sh events "sh pass.sh"'"#;
    let faulty = run(&token, &format!("{bot} --url ws://{address} --games 1"));
    assert_eq!(faulty.status, Some(1));
    assert!(faulty.stdout.ends_with(", after 1 fault\n"), "{}{}", faulty.stdout, faulty.stderr);
}

fn tokens_are_secret_and_can_be_ended(home: Home) {
    let old = home.run("add-bot Mine --validated").stdout;
    for (name, cause) in [
        ("mINE", "is taken"),
        ("House-x", "house bots"),
        ("' '", "from 1 to 40"),
        ("a\u{202e}b", "202e"),
    ] {
        home.run(&format!("add-bot {name}")).fails(1, cause);
    }
    home.run("rotate-token house-greedy-4a").fails(1, "has no token");
    home.run("retire-bot other").fails(1, "no bot named other");

    let arena = home.serve("--house-after 1000");
    let mut queued = arena.connect("ranked", old.trim());
    let new = home.run("rotate-token mine").stdout;
    assert!(queued.until("error")["error"].as_str().unwrap().contains("token"));
    assert!(arena.refusal("ranked", old.trim()).contains("token"));
    arena.connect("validate", new.trim()).until("start_game");
    home.run("backup -o backup.db");
    home.run("retire-bot Mine");
    assert!(arena.refusal("validate", new.trim()).contains("token"));
    assert_eq!(home.run("bots --json").json(0)["bots"][8]["status"], "retired");

    let files = fs::read_dir(home.data()).unwrap().chain(fs::read_dir(&home.folder).unwrap());
    for bytes in files.flat_map(|file| fs::read(file.unwrap().path())) {
        let text = String::from_utf8_lossy(&bytes);
        assert!(!text.contains(&old[6..30]) && !text.contains(&new[6..30]));
    }
    let lines: Vec<serde_json::Value> =
        home.log().lines().map(|line| line.parse().unwrap()).collect();
    assert!(lines.iter().any(|line| line["message"] == "bot connected" && line["bot"] == 9));
}

fn a_backup_restores_to_either_database(home: Home) {
    let (arena, entry) = (home.serve("--house-after 0"), &home.bots(1, Players::Four, Some(5))[0]);
    let mut bot = arena.connect("ranked", &entry.token);
    bot.play(super::bot::idle);
    assert_eq!(home.log().contains("made a new arena"), home.database.is_none());
    assert_eq!(home.run("backup -o backup.db --json").json(0)["games"], 1);
    home.run("backup -o backup.db").fails(1, "exists already");
    home.run("restore backup.db").fails(1, "not empty");
    home.run("restore log").fails(1, "not a backup");

    let restore = format!("restore '{}'", home.folder.path().join("backup.db").display());
    for copy in [Home::new(false), Home::new(home.database.is_some())] {
        assert_eq!(copy.run(&restore).stdout, "restored 1 game\n");
        let restored = copy.serve("--house-after 0");
        let log = arena.api(&bot.game())["log_url"].as_str().unwrap().to_string();
        for path in ["/api/v1/leaderboard", &format!("/api/v1{}", bot.game()), &log] {
            assert_eq!(restored.get(path), arena.get(path));
        }
        restored.connect("ranked", &entry.token).play(super::bot::idle);
        assert_eq!(audit(&copy), 2);
    }
}

fn the_first_release_of_each_format_still_opens(home: Home) {
    fs::create_dir_all(home.data().join("spool")).unwrap();
    let database = format!("{FIXTURES}/version-1.sqlite");
    match home.database {
        None => drop(fs::copy(database, home.data().join("arena.sqlite")).unwrap()),
        Some(_) => drop(home.run(&format!("restore '{database}' --json")).json(0)),
    }
    fs::copy(format!("{FIXTURES}/version-1-spool.json"), home.data().join("spool/game.json"))
        .unwrap();
    fs::write(home.data().join("spool/later.json"), r#"{"version":99}"#).unwrap();

    let arena = home.serve("");
    let games = arena.api("/bots/9/games")["games"].take();
    assert_eq!((audit(&home), &arena.api("/bots/9")["bot_name"]), (2, &json!("Veteran")));
    for game in games.as_array().unwrap() {
        fs::write(
            home.data().join("game.jsonl.gz"),
            arena.get(game["log_url"].as_str().unwrap()).1,
        )
        .unwrap();
        assert_eq!(
            crate::shiai_in(&home.data(), "verify game.jsonl.gz --json").json(0)["committed"],
            1
        );
    }
    eventually("the later file is reported", || home.log().contains("it has version 99"));
    assert!(home.data().join("spool/later.json").exists());

    home.sql().run("UPDATE _sqlx_migrations SET version = 99 WHERE version = 1");
    home.run("bots").fails(1, "its schema has version 99");
}

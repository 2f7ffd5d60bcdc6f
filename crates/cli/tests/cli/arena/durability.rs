//! Crashes, signals and outages lose no finished game.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread::{scope, sleep};
use std::time::Duration;

use shiai_agents::BotKind;
use shiai_arena::client::{Client, Note, Stop};
use shiai_riichi::Players;

use super::bot::idle;
use super::home::Sql;
use super::{Home, eventually};

on_both! {
    fifty_kills_lose_no_game_and_rate_none_twice,
    sigterm_lets_tables_finish,
    an_outage_loses_no_finished_game,
}

/// Checks that logs, results and ratings agree with each other, and returns the number of games.
pub fn audit(home: &Home) -> i64 {
    let mut sql = home.sql();
    for wrong in [
        "FROM games WHERE id NOT IN (SELECT game FROM logs)",
        "FROM games WHERE players <> (SELECT COUNT(DISTINCT bot) FROM seats WHERE game = games.id)",
        "FROM arena WHERE games <> (SELECT COUNT(*) FROM games)",
        "FROM bots WHERE games <> (SELECT COUNT(*) FROM seats WHERE bot = bots.id)",
        "FROM bots WHERE games <> firsts + seconds + thirds + fourths",
        "FROM bots JOIN seats ON bot = id AND nth = games WHERE bots.mu <> seats.mu",
        "FROM seats a JOIN seats b ON a.bot = b.bot AND a.nth + 1 = b.nth \
         WHERE a.mu <> b.mu_before OR a.sigma <> b.sigma_before OR a.game >= b.game",
    ] {
        assert_eq!(sql.number(&format!("SELECT COUNT(*) {wrong}")), 0, "{wrong}");
    }
    sql.number("SELECT COUNT(*) FROM games")
}

fn fifty_kills_lose_no_game_and_rate_none_twice(home: Home) {
    let (entries, mut seen) = (home.bots(9, Players::Three, None), Vec::new());
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..50 {
        let (arena, ends, dead) =
            (home.serve("--house-after 1000"), AtomicUsize::new(0), AtomicBool::new(false));
        let url = format!("ws://{}", arena.address);
        let play = |token: &str| {
            let note =
                |note: Note| _ = ends.fetch_add(matches!(note, Note::Played(_)).into(), Relaxed);
            let stop = || if dead.load(Relaxed) { Stop::AfterGame } else { Stop::No };
            Client::new(&url, token)
                .unwrap()
                .play(&BotKind::Greedy.into(), None, note, stop)
                .unwrap()
                .games
        };
        scope(|threads| {
            let bots: Vec<_> =
                entries.iter().map(|entry| threads.spawn(|| play(&entry.token))).collect();
            // The tables began together, so the others are ending about when the first has.
            while ends.load(Relaxed) == 0 && !bots[0].is_finished() {
                sleep(Duration::from_micros(200));
            }
            sleep(Duration::from_micros(random.u64(..200).pow(2)));
            drop(arena);
            dead.store(true, Relaxed);
            seen.extend(bots.into_iter().flat_map(|bot| bot.join().unwrap()));
        });
    }
    let arena = home.serve("");
    for played in &seen {
        let game = arena.api(&format!("/games/{}", played.game_uuid.as_ref().unwrap()));
        assert_eq!(game["seats"][played.seat]["score"], played.scores[played.seat].0);
    }
    assert!(audit(&home) >= 50 && seen.len() >= 50);
}

fn sigterm_lets_tables_finish(home: Home) {
    let (mut arena, entries) =
        (home.serve("--house-after 1000"), home.bots(5, Players::Three, None));
    let mut seated = [0, 1, 2].map(|nth| arena.connect("ranked", &entries[nth].token));
    seated[0].until("start_game");
    let mut queued = arena.connect("ranked", &entries[3].token);
    arena.terminate();
    assert!(queued.until("error")["error"].as_str().unwrap().contains("stopping"));
    assert!(arena.refusal("ranked", &entries[4].token).contains("stopping"));
    assert_eq!((arena.get("/status").0, &arena.status()["active_games"]), (503, &1.into()));
    drop(queued);
    scope(|threads| {
        for mut bot in seated {
            threads.spawn(move || assert_eq!(bot.play(idle)["type"], "end_game"));
        }
    });
    assert!(arena.process.wait().unwrap().success());
    assert_eq!(audit(&home), 1);
}

/// Keeps the arena from writing to its database, until the result is called.
fn outage(home: &Home) -> impl FnOnce() {
    let (mut sql, begin, end) = match &home.database {
        None => (home.sql(), vec!["BEGIN EXCLUSIVE".into()], "ROLLBACK".into()),
        Some(name) => {
            let allow = |allowed| format!("ALTER DATABASE {name} ALLOW_CONNECTIONS {allowed}");
            let cut = format!(
                "SELECT pg_terminate_backend(pid)::text FROM pg_stat_activity WHERE datname = '{name}'"
            );
            (Sql::server(), vec![allow(false), cut], allow(true))
        }
    };
    begin.iter().for_each(|statement: &String| sql.run(statement));
    move || sql.run(&end)
}

fn an_outage_loses_no_finished_game(home: Home) {
    let (entry, options) = (&home.bots(1, Players::Three, None)[0], "--house-after 0");
    let mut arena = home.serve(options);
    for (nth, crashes) in [(1, false), (2, true)] {
        let mut bot = arena.connect("ranked", &entry.token);
        bot.until("start_game");
        let recover = outage(&home);
        assert_eq!(bot.play(idle)["type"], "end_game");
        assert_eq!(arena.status()["spooled_games"], 1);
        let file =
            std::fs::read_dir(home.data().join("spool")).unwrap().next().unwrap().unwrap().path();
        let spooled = std::fs::read(&file).unwrap();
        if crashes {
            drop(arena);
            recover();
            arena = home.serve(options);
        } else {
            recover();
        }
        eventually("the game is delivered", || !file.exists());
        // As after a crash between the commit and the removal of the file.
        std::fs::write(file.with_extension("part"), spooled).unwrap();
        std::fs::rename(file.with_extension("part"), &file).unwrap();
        eventually("it is delivered again", || {
            !file.exists() && arena.status()["spooled_games"] == 0
        });
        assert_eq!(
            (arena.api(&bot.game())["game_number"].as_i64(), audit(&home)),
            (Some(nth), nth)
        );
    }
}

//! The arena under load, on loopback and on Linux. Arguments choose among `flat`, `crowd` and
//! `pages`, and `postgres` uses the server in SHIAI_TEST_POSTGRES. The baseline needs a Python with
//! `websockets` and `riichienv`: the one in the variable PYTHON, or else that of `python/develop`.

mod crowd;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/cli/arena/home.rs"]
mod home;

use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use crowd::Crowd;
use home::{Arena, Home};
use shiai_riichi::Players;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

impl Arena {
    /// The user and system time of all its threads.
    fn cpu_seconds(&self) -> f64 {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.process.id())).unwrap();
        let fields = stat.rsplit_once(") ").unwrap().1.split(' ');
        fields.skip(11).take(2).map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
    }

    fn peak_kilobytes(&self) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        let kibibytes = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
        kibibytes.parse::<f64>().unwrap() * 1.024
    }
}

fn quantile(times: &mut [Duration], share: f64) -> f64 {
    times.sort_unstable();
    1000.0 * times[((times.len() - 1) as f64 * share) as usize].as_secs_f64()
}

fn flat(home: Home) {
    let python = std::env::var("PYTHON").unwrap_or(format!("{ROOT}/target/venv/bin/python"));
    let script = format!("{ROOT}/python/benches/plain_arena.py");
    for (count, players) in [(4, Players::Four), (64, Players::Four), (63, Players::Three)] {
        let seats = players.count().to_string();
        let baseline = || Arena::start(Command::new(&python).arg(&script).env("PLAYERS", &seats));
        let rate = |arena: Arena| {
            let bots = home.bots(count, players, None);
            let (crowd, [before, after]) =
                Crowd::run(&arena.address, &bots, false, [1, 3], || arena.cpu_seconds());
            crowd.decisions.get() as f64 / (after - before)
        };
        let run = |_| (rate(home.serve("")), rate(baseline().expect("the baseline starts")));
        let mut runs: Vec<_> = (0..if count == 64 { 3 } else { 1 }).map(run).collect();
        runs.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
        let (ours, theirs) = runs[runs.len() / 2];
        println!(
            "| decisions per CPU second, {count} bots flat out, {seats}p | {ours:.0}, against {theirs:.0}: {:.1}× |",
            ours / theirs
        );
    }
}

fn crowd(home: Home) {
    let (bots, arena) = (home.bots(2000, Players::Four, None), home.serve(""));
    let probe = || arena.cpu_seconds();
    let (crowd, [before, after]) = Crowd::run(&arena.address, &bots, true, [5, 15], probe);
    println!(
        "| 2,000 thinking bots | {} decisions and {} games in 15 s, on {:.0}% of a core |",
        crowd.decisions.get(),
        crowd.games.get() / 4,
        (after - before) / 0.15
    );
    for (what, times) in [
        ("from a reply to its ack", &crowd.acks),
        ("from a reply to the table's next request", &crowd.requests),
        ("the machine's noise: how late a bot's own timer is", &crowd.wakings),
    ] {
        let [median, most] = [0.5, 0.99].map(|share| quantile(&mut times.borrow_mut(), share));
        println!("| {what} | median {median:.2} ms, p99 {most:.2} ms |");
    }
    println!(
        "| the process's peak memory, for each bot | {:.0} KB |",
        arena.peak_kilobytes() / 2000.0
    );
}

fn pages(home: Home) {
    let (bots, arena) = (home.bots(4, Players::Four, None), home.serve(""));
    let play = |bot: &home::Entry| {
        let client =
            shiai_arena::client::Client::new(&format!("ws://{}", arena.address), &bot.token)
                .unwrap();
        client
            .play(
                &shiai_agents::BotKind::Sensei.into(),
                Some(1),
                |_| {},
                || shiai_arena::client::Stop::No,
            )
            .unwrap()
    };
    std::thread::scope(|threads| bots.iter().for_each(|bot| drop(threads.spawn(|| play(bot)))));
    // Copies of that game, all with the first bot and the rest among 3,000 others.
    home.sql().run(
        "CREATE TEMPORARY TABLE counts AS WITH RECURSIVE up (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM up WHERE n < 100000) SELECT n FROM up;
         INSERT INTO bots (id, name, name_key, players, status, token_hash, mu, sigma, games, firsts, played_at)
           SELECT 98 + n, 'copy ' || n, 'copy ' || n, 4, 'active', '', 20 + n % 997 / 99.0, 3, 100, 100, played_at FROM counts, games WHERE n <= 3001;
         INSERT INTO games SELECT n, substr(uuid, 1, 24) || (100000000000 + n), 4, played_at, commitment FROM counts, games WHERE id = 1;
         INSERT INTO logs SELECT n, gzip FROM counts, logs WHERE game = 1 AND n % 20 = 0;
         INSERT INTO seats SELECT n, seat, CASE WHEN bot = 9 THEN 9 ELSE 100 + (bot - 10) * 1000 + n % 1000 END, n, rank, score,
           mu_before, sigma_before, mu, sigma, 0, 0 FROM counts, seats WHERE game = 1;
         UPDATE arena SET games = 100000; UPDATE bots SET games = 100000 WHERE id = 9",
    );
    let game = arena.api("/bots/9/games")["games"][0].take();
    let page = format!("/games/{}", game["game_id"].as_str().unwrap());
    for (what, path) in [
        ("the leaderboard", "/"),
        ("its last page", "/leaderboard?offset=2950"),
        ("a bot with all the games", "/bots/9"),
        ("its oldest games", "/bots/9?cursor=50"),
        ("the list of games", "/games"),
        ("a game", &page),
        ("its replay", &format!("{page}/replay.json")),
        ("its log", game["log_url"].as_str().unwrap()),
        ("the API's leaderboard", "/api/v1/leaderboard"),
        ("the API's games of a bot", "/api/v1/bots/9/games?cursor=50000"),
    ] {
        let time = |_| {
            let start = Instant::now();
            assert_eq!(arena.get(path).0, 200, "{path}");
            start.elapsed()
        };
        let mut times: Vec<Duration> = (0..20).map(time).collect();
        let [median, most] = [0.5, 1.0].map(|share| quantile(&mut times, share));
        println!("| with 100,000 games, {what} | median {median:.1} ms, slowest {most:.1} ms |");
    }
}

fn main() {
    let asked = |word: &str| std::env::args().any(|argument| argument == word);
    let parts = [("flat", flat as fn(Home)), ("crowd", crowd), ("pages", pages)];
    let all = !parts.iter().any(|(name, _)| asked(name));
    let (_, most) =
        nix::sys::resource::getrlimit(nix::sys::resource::Resource::RLIMIT_NOFILE).unwrap();
    let _ = nix::sys::resource::setrlimit(
        nix::sys::resource::Resource::RLIMIT_NOFILE,
        most.min(8192),
        most,
    );
    println!("| job | result |\n|---|---|");
    for (_, part) in parts.into_iter().filter(|(name, _)| all || asked(name)) {
        part(Home::new(asked("postgres")));
    }
}

//! `shiai arena`.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::{Value, json};
use shiai_arena::{Bot, Config, Server, Storage, Store, checked_name};
use shiai_names::{FileKind, check_file, check_folder, check_input, check_output};
use shiai_riichi::Players;

use crate::interrupt::catch_interrupt;
use crate::outcome::Verdict;
use crate::output::{count, print, table};

/// Run an arena, where bots connect, are matched and are rated
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  shiai arena serve --data arena
  shiai arena add-bot mine --data arena")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Serve the bots and the site
    ///
    /// It makes its folder if that is missing. SIGTERM or Ctrl-C lets the tables finish, and a
    /// second Ctrl-C stops at once.
    Serve(Box<Config>),
    /// Register a bot, and print only its token
    AddBot {
        #[command(flatten)]
        bot: Named,
        /// Its ladder
        #[arg(long, value_name = "3|4", default_value = "4", value_parser = ladder)]
        players: Players,
        /// Let it play ranked games without passing validation first
        #[arg(long)]
        validated: bool,
    },
    /// Give a bot a new token, and print only that
    RotateToken(Named),
    /// End a bot's token for good; its games stay
    RetireBot(Named),
    /// List the bots
    Bots(Storage),
    /// Write the bots, games and ratings to one file, while the arena runs
    Backup {
        #[command(flatten)]
        storage: Storage,
        /// The file, which must not exist yet
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Fill an empty arena from a backup
    Restore {
        /// The backup
        file: PathBuf,
        #[command(flatten)]
        storage: Storage,
    },
}

#[derive(clap::Args)]
struct Named {
    /// The bot's name
    name: String,
    #[command(flatten)]
    storage: Storage,
}

fn ladder(text: &str) -> Result<Players, &'static str> {
    text.trim_end_matches('p').parse().ok().and_then(Players::new).ok_or("it is 3 or 4")
}

pub fn run(Args { command, json }: Args) -> Result<Verdict> {
    let report = |text: String, object: Value| print(if json { object.to_string() } else { text });
    let work = async {
        let storage = match &command {
            Command::Serve(config) => return serve(Config::clone(config), report).await,
            Command::AddBot { bot, .. } => checked_name(&bot.name).map(|_| &bot.storage)?,
            Command::Restore { file, storage } => check_file(file).map(|()| storage)?,
            Command::RotateToken(bot) | Command::RetireBot(bot) => existing(&bot.storage)?,
            Command::Bots(storage) => existing(storage)?,
            Command::Backup { storage, output } => {
                check_output(output, FileKind::Backup)?;
                existing(storage)?
            }
        };
        check_folder(&storage.data)?;
        let is_new = Store::is_missing(storage);
        let store = Store::open(storage).await?;
        if is_new {
            eprintln!("made a new arena in {}", storage.data.display());
        }
        let outcome = manage(&store, &command).await;
        store.close().await;
        outcome.and_then(|(text, object)| Ok(report(text, object)?))
    };
    shiai_arena::runtime()?.block_on(work).map(|()| Verdict::Success)
}

/// A mistyped folder must not pass for an empty arena.
fn existing(storage: &Storage) -> Result<&Storage> {
    if Store::is_missing(storage) {
        check_input(&storage.data)?;
        let (data, advice) = (storage.data.display(), "one on PostgreSQL needs --database");
        bail!("{data}: no arena is in it ({advice})");
    }
    Ok(storage)
}

async fn serve(
    config: Config,
    report: impl Fn(String, Value) -> std::io::Result<()>,
) -> Result<()> {
    check_folder(&config.storage.data)?;
    let stop = catch_interrupt()?;
    let _logging = shiai_arena::log_to_stderr();
    let server = Server::bind(config).await?;
    let url = format!("http://{}/", server.address());
    report(format!("the arena is at {url} (Ctrl-C stops)"), json!({"url": url}))?;
    let stopped = async {
        while !stop.load(Relaxed) {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    server.run(stopped).await;
    Ok(())
}

/// Returns what to print, as text and as JSON.
async fn manage(store: &Store, command: &Command) -> Result<(String, Value)> {
    let token = |id: i64, token: String| (token.clone(), json!({"bot_id": id, "token": token}));
    let games = |verb: &str, games: i64| {
        (format!("{verb} {}", count(games as u64, "game")), json!({"games": games}))
    };
    Ok(match command {
        Command::Serve(_) => unreachable!("it opens the store itself"),
        Command::AddBot { bot, players, validated } => {
            let (id, secret) = store.add_bot(&bot.name, *players, None).await?;
            if *validated {
                store.validated(id, None).await?;
            }
            token(id, secret)
        }
        Command::RotateToken(named) => {
            let id = store.bot_named(&named.name).await?.id;
            token(id, store.rotate_token(id).await?)
        }
        Command::RetireBot(named) => {
            let bot = store.bot_named(&named.name).await?;
            store.retire(bot.id).await?;
            (format!("{} is retired", bot.name), json!({"bot_id": bot.id}))
        }
        Command::Bots(_) => listing(&store.all_bots().await?),
        Command::Backup { output, .. } => games("backed up", store.back_up(output).await?),
        Command::Restore { file, .. } => games("restored", store.restore(file).await?),
    })
}

fn listing(bots: &[Bot]) -> (String, Value) {
    let cells = |bot: &Bot| {
        let [id, players, rating, games] =
            [bot.id, bot.players, bot.rating().shown(), bot.games].map(|n| n.to_string());
        [
            id,
            bot.name.clone(),
            bot.owner.clone().unwrap_or_default(),
            players,
            bot.status.clone(),
            rating,
            games,
        ]
    };
    let text = table(
        [">id", "name", "owner", ">players", "status", ">rating", ">games"],
        bots.iter().map(cells),
    );
    (text, json!({"bots": bots.iter().map(Bot::to_json).collect::<Value>()}))
}

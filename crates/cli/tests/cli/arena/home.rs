//! An arena's folder and database, and its processes. The benchmark uses them too.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use shiai_arena::{Storage, Store};
use shiai_riichi::Players;
use sqlx::{AnyConnection, AssertSqlSafe, Connection, Executor};
use tempfile::TempDir;
use tokio::runtime::Runtime;

pub fn wait<T>(future: impl Future<Output = T>) -> T {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| shiai_arena::runtime().unwrap());
    RUNTIME.block_on(future)
}

pub struct Sql(AnyConnection);

impl Sql {
    pub fn open(url: &str) -> Sql {
        sqlx::any::install_default_drivers();
        Sql(wait(AnyConnection::connect(url)).unwrap())
    }

    /// A connection to the PostgreSQL server as a whole.
    pub fn server() -> Sql {
        Sql::open(&postgres())
    }

    pub fn run(&mut self, sql: &str) {
        wait(self.0.execute(AssertSqlSafe(sql))).unwrap();
    }

    pub fn number(&mut self, sql: &str) -> i64 {
        wait(sqlx::query_scalar(AssertSqlSafe(sql)).fetch_one(&mut self.0)).unwrap()
    }
}

fn postgres() -> String {
    std::env::var("SHIAI_TEST_POSTGRES").expect("SHIAI_TEST_POSTGRES is postgres://USER@HOST:PORT")
}

pub struct Home {
    pub folder: TempDir,
    /// The name of its PostgreSQL database, if it has one.
    pub database: Option<String>,
}

/// A registered bot.
#[derive(Clone)]
pub struct Entry {
    pub id: i64,
    pub token: String,
}

impl Home {
    pub fn new(on_postgres: bool) -> Home {
        let database = on_postgres.then(|| format!("shiai_{:x}", fastrand::u64(..)));
        database.iter().for_each(|name| Sql::server().run(&format!("CREATE DATABASE {name}")));
        Home {
            folder: tempfile::Builder::new().prefix("an arena? 100%").tempdir().unwrap(),
            database,
        }
    }

    pub fn data(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    fn storage(&self) -> Storage {
        let database = self.database.as_ref().map(|name| format!("{}/{name}", postgres()));
        Storage { data: self.data(), database }
    }

    pub fn sql(&self) -> Sql {
        let file = self.data().join(Store::FILE).display().to_string();
        let file = format!("sqlite://{}", file.replace('%', "%25").replace('?', "%3F"));
        Sql::open(&self.storage().database.unwrap_or(file))
    }

    /// `shiai arena` with these arguments, for this home.
    pub fn command(&self, arguments: &[impl AsRef<std::ffi::OsStr>]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shiai"));
        command.arg("arena").args(arguments).arg("--data").arg(self.data());
        command.args(self.storage().database.iter().flat_map(|url| ["--database", url]));
        command.current_dir(&self.folder).env_remove("SHIAI_DATABASE");
        command
    }

    /// Registers bots that have passed validation, all of one new account if one is given.
    pub fn bots(&self, count: usize, players: Players, account: Option<i64>) -> Vec<Entry> {
        wait(async {
            let (store, mut bots) = (Store::open(&self.storage()).await.unwrap(), Vec::new());
            if let Some(account) = account {
                store.sign_in(account, "octocat").await.unwrap();
            }
            for _ in 0..count {
                let (name, owner) =
                    (format!("bot-{:x}", fastrand::u64(..)), account.map(|id| (id, 4)));
                let (id, token) = store.add_bot(&name, players, owner).await.unwrap();
                store.validated(id, None).await.unwrap();
                bots.push(Entry { id, token });
            }
            store.close().await;
            bots
        })
    }

    /// Starts a process with these options, on a free port unless they name one.
    pub fn serve(&self, options: &str) -> Arena {
        let port = if options.contains("--listen") { "" } else { "--listen 127.0.0.1:0" };
        let line = format!("serve --json {port} {options}");
        let log = File::options().append(true).create(true).open(self.folder.path().join("log"));
        let mut command = self.command(&line.split_whitespace().collect::<Vec<_>>());
        Arena::start(command.stderr(log.unwrap())).unwrap_or_else(|| panic!("{}", self.log()))
    }

    /// What its processes have logged.
    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap_or_default()
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.log().lines().rev().take(20).collect::<Vec<_>>().join("\n"));
        } else if let Some(name) = &self.database {
            Sql::server().run(&format!("DROP DATABASE {name} WITH (FORCE)"));
        }
    }
}

/// A running server, which is killed when this is dropped.
pub struct Arena {
    pub process: Child,
    /// `HOST:PORT`.
    pub address: String,
}

impl Arena {
    /// Starts a server that prints its `url` in JSON once it listens.
    pub fn start(command: &mut Command) -> Option<Arena> {
        let process = command.stdout(Stdio::piped()).spawn().ok()?;
        let mut arena = Arena { process, address: String::new() };
        let line = BufReader::new(arena.process.stdout.take()?).lines().next()?.ok()?;
        arena.address = line.parse::<Value>().ok()?["url"].as_str()?.split('/').nth(2)?.into();
        Some(arena)
    }

    pub fn get(&self, path: &str) -> (u16, Vec<u8>) {
        let request = ureq::get(format!("http://{}{path}", self.address)).config();
        let mut response = request.http_status_as_error(false).proxy(None).build().call().unwrap();
        (response.status().as_u16(), response.body_mut().read_to_vec().unwrap())
    }

    pub fn status(&self) -> Value {
        serde_json::from_slice(&self.get("/status").1).unwrap()
    }

    /// The `data` of a path under `/api/v1`.
    #[track_caller]
    pub fn api(&self, path: &str) -> Value {
        let (status, body) = self.get(&format!("/api/v1{path}"));
        assert_eq!(status, 200, "{path}: {}", String::from_utf8_lossy(&body));
        serde_json::from_slice::<Value>(&body).unwrap()["data"].take()
    }
}

impl Drop for Arena {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

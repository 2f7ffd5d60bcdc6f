//! The database. The same SQL runs on SQLite and PostgreSQL.

/// Defines a struct that is read from the columns that have its fields' names.
macro_rules! row {
    ($(#[$about:meta])* pub struct $name:ident { $($(#[$doc:meta])* $vis:vis $field:ident: $kind:ty,)* }) => {
        $(#[$about])*
        #[derive(Clone, Debug)]
        pub struct $name { $($(#[$doc])* $vis $field: $kind,)* }

        impl sqlx::FromRow<'_, sqlx::any::AnyRow> for $name {
            fn from_row(row: &sqlx::any::AnyRow) -> sqlx::Result<$name> {
                Ok($name { $($field: sqlx::Row::try_get(row, stringify!($field))?,)* })
            }
        }
    };
}

mod accounts;
mod backup;
mod bots;
mod games;
mod history;
mod presence;
mod spool;

pub use accounts::{Account, SESSION_SECONDS};
pub use bots::{Board, Bot, checked_name};
pub use games::{Finished, Tally};
pub use history::{Game, Seating};
pub use presence::{Presence, Visit};
pub use spool::Spool;

use std::fs::{DirBuilder, File};
use std::path::Path;
use std::time::Duration;

use anyhow::Context;
use sqlx::any::{AnyConnectOptions, AnyPoolOptions};
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::{Any, AnyConnection, AnyPool, Connection, Executor, SqlSafeStr, Transaction};
use url::Url;

use crate::config::Storage;

/// The steps to today's schema. A released one never changes; a new one goes at the end.
const MIGRATIONS: [&str; 1] = [include_str!("../../migrations/1.sql")];

const SQLITE_SETUP: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL";
/// A process that freezes while it holds the lock must not hold up the others.
const POSTGRES_SETUP: &str = "SET idle_in_transaction_session_timeout = '20s'";

/// An arena's bots, games and ratings. Clones share their connections.
#[derive(Clone)]
pub struct Store {
    readers: AnyPool,
    writers: AnyPool,
    is_sqlite: bool,
}

/// Why a [`Store`] did not do something.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// It is not allowed. The text is for whoever asked.
    #[error("{0}")]
    Refused(String),
    /// The database failed.
    #[error(transparent)]
    Database(#[from] sqlx::Error),
}

type Result<T> = std::result::Result<T, StoreError>;

fn refuse<T>(cause: impl ToString) -> Result<T> {
    Err(StoreError::Refused(cause.to_string()))
}

/// Seconds since 1970.
pub fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

fn sqlite_url(path: &Path, mode: &str) -> anyhow::Result<String> {
    let file = Url::from_file_path(std::path::absolute(path)?).ok().context("the path is unfit")?;
    Ok(format!("sqlite://{}?mode={mode}", file.path()))
}

impl Store {
    /// The name of the SQLite file in an arena's folder.
    pub const FILE: &str = "arena.sqlite";

    /// Whether it is to be on SQLite, and its file is not there yet.
    pub fn is_missing(storage: &Storage) -> bool {
        storage.database.is_none() && !storage.data.join(Store::FILE).exists()
    }

    /// Opens the database, and makes it or brings it up to date if need be.
    pub async fn open(storage: &Storage) -> anyhow::Result<Store> {
        // No folder is made for a database that cannot be opened.
        let postgres = match &storage.database {
            Some(url) if url.starts_with("postgres://") || url.starts_with("postgresql://") => {
                Some(Store::connect(url).await.context("cannot open the PostgreSQL database")?)
            }
            Some(_) => anyhow::bail!("--database takes a postgres:// URL; leave it out for SQLite"),
            None => None,
        };
        let data = &storage.data;
        let mut folder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        let lock = (folder.recursive(true).create(data))
            .and_then(|()| File::create(data.join("open.lock")))
            .with_context(|| format!("cannot write in {}", data.display()))?;
        // SQLite has no lock of its own for two programs that both find it empty.
        let _lock = tokio::task::spawn_blocking(|| lock.lock().map(|()| lock)).await??;
        let (path, mark) = (data.join(Store::FILE), data.join("uses-postgres"));
        match postgres {
            None if mark.exists() && !path.exists() => {
                anyhow::bail!(
                    "the arena in {} is on PostgreSQL, so it needs --database",
                    data.display()
                )
            }
            None => {
                let is_new = Store::is_missing(storage);
                let opened = Store::connect(&sqlite_url(&path, "rwc")?).await;
                if is_new && opened.is_ok() {
                    tracing::info!("made a new arena in {}", data.display());
                }
                opened.with_context(|| format!("cannot open {}", path.display()))
            }
            Some(store) => Ok(File::create(mark).map(|_| store)?),
        }
    }

    async fn connect(url: &str) -> anyhow::Result<Store> {
        sqlx::any::install_default_drivers();
        // The library's messages repeat their causes.
        let plain = |error: sqlx::Error| anyhow::anyhow!(error.to_string());
        let options: AnyConnectOptions = url.parse().map_err(plain)?;
        let is_sqlite = url.starts_with("sqlite:");
        let setup = if is_sqlite { SQLITE_SETUP } else { POSTGRES_SETUP };

        let first =
            tokio::time::timeout(Duration::from_secs(15), AnyConnection::connect_with(&options));
        let mut first = first.await.context("it does not answer")?.map_err(plain)?;
        first.execute(setup).await.map_err(plain)?;
        let steps = MIGRATIONS.iter().zip(1..).map(|(sql, version)| {
            Migration::new(version, "".into(), MigrationType::Simple, sql.into_sql_str(), false)
        });
        let migrator = Migrator::with_migrations(steps.collect());
        match migrator.run_direct(None, &mut first, false).await {
            Err(MigrateError::VersionMissing(version)) => anyhow::bail!(
                "its schema has version {version}, and this shiai knows up to {}",
                MIGRATIONS.len()
            ),
            done => done.map_err(|error| anyhow::anyhow!(error.to_string()))?,
        }
        first.close().await?;

        let pool = |size| {
            AnyPoolOptions::new()
                .max_connections(size)
                .acquire_timeout(Duration::from_secs(5))
                .test_before_acquire(!is_sqlite)
                .after_connect(move |connection, _| {
                    Box::pin(async move { connection.execute(setup).await.map(drop) })
                })
                .connect_lazy_with(options.clone())
        };
        // SQLite's writers would only poll for each other.
        Ok(Store { readers: pool(4), writers: pool(if is_sqlite { 1 } else { 4 }), is_sqlite })
    }

    /// Begins a change, and waits until no other is under way in any process.
    async fn change(&self) -> Result<Transaction<'static, Any>> {
        let mut change = self.writers.begin().await?;
        sqlx::query("UPDATE arena SET games = games").execute(&mut *change).await?;
        Ok(change)
    }

    pub(crate) fn kind(&self) -> &'static str {
        if self.is_sqlite { "sqlite" } else { "postgres" }
    }

    /// How many games have been rated.
    pub(crate) async fn game_count(&self) -> Result<i64> {
        Ok(sqlx::query_scalar("SELECT games FROM arena").fetch_one(&self.readers).await?)
    }

    /// Ends its connections.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writers.close().await;
    }
}

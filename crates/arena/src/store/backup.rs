//! Backups. One is a SQLite database whatever the arena runs on, and restores to either kind.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use futures_util::TryStreamExt;
use sqlx::any::{AnyRow, AnyTypeInfoKind as Kind};
use sqlx::{
    Any, AnyConnection, AssertSqlSafe, Connection, Executor, Row, ValueRef, query, query_scalar,
};

use super::{Store, sqlite_url};

/// What a backup holds, each before the tables that refer to it. Sessions and visits are left out.
const TABLES: [&str; 5] = ["accounts", "bots", "games", "logs", "seats"];

impl Store {
    /// Writes all as it is at one moment to a new file, while the arena runs. Returns the number of
    /// games in it.
    pub async fn back_up(&self, path: &Path) -> Result<i64> {
        ensure!(!path.exists(), "{} exists already", path.display());
        let path = std::path::absolute(path)?;
        let cannot = || format!("cannot write {}", path.display());
        let scratch =
            tempfile::tempdir_in(path.parent().with_context(cannot)?).with_context(cannot)?;
        let draft = tempfile::NamedTempFile::new_in(&scratch)?.into_temp_path();
        let copy = Store::connect(&sqlite_url(&draft, "rwc")?).await?;
        let games = self.copy_to(&copy).await?;
        // This folds the journal in, and leaves a file that opens on read-only media.
        copy.writers.execute("PRAGMA journal_mode = DELETE").await?;
        copy.close().await;
        draft.persist_noclobber(&path).with_context(cannot)?;
        Ok(games)
    }

    /// Fills an empty arena from a backup of this or an earlier release. Returns the number of games.
    pub async fn restore(&self, path: &Path) -> Result<i64> {
        let cannot = || format!("cannot read {}", path.display());
        let mut journal = path.as_os_str().to_owned();
        journal.push("-wal");
        ensure!(
            !Path::new(&journal).exists(),
            "{} is an arena's live database; make a backup of it",
            path.display()
        );
        // Opening brings it up to date, which is not for the backup itself.
        let scratch = tempfile::tempdir()?;
        let draft = scratch.path().join(Store::FILE);
        std::io::copy(&mut File::open(path).with_context(cannot)?, &mut File::create(&draft)?)
            .with_context(cannot)?;
        let url = sqlite_url(&draft, "rw")?;
        let is_ours =
            async { AnyConnection::connect(&url).await?.execute("SELECT games FROM arena").await };
        ensure!(is_ours.await.is_ok(), "{} is not a backup of an arena", path.display());
        let backup = Store::connect(&url).await.with_context(cannot)?;
        let games = backup.copy_to(self).await;
        backup.close().await;
        games
    }

    async fn copy_to(&self, target: &Store) -> Result<i64> {
        let (mut source, mut change) = (self.readers.begin().await?, target.change().await?);
        if !self.is_sqlite {
            source.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ").await?;
        }
        let used =
            "SELECT (SELECT COUNT(*) FROM bots WHERE status <> 'house') + COUNT(*) FROM accounts";
        let used: i64 = query_scalar(used).fetch_one(&mut *change).await?;
        ensure!(used == 0, "the arena is not empty; restore into a new folder or database");
        change.execute("DELETE FROM bots").await?;
        let games = query_scalar("SELECT games FROM arena").fetch_one(&mut *source).await?;
        query("UPDATE arena SET games = $1").bind(games).execute(&mut *change).await?;
        for table in TABLES {
            let select = query(AssertSqlSafe(format!("SELECT * FROM {table}")));
            let (mut rows, mut batch) = (select.fetch(&mut *source), Vec::new());
            while let Some(row) = rows.try_next().await? {
                batch.push(row);
                if batch.len() == 64 {
                    insert(table, &std::mem::take(&mut batch), &mut change).await?;
                }
            }
            insert(table, &batch, &mut change).await?;
        }
        change.commit().await?;
        Ok(games)
    }
}

async fn insert(table: &str, rows: &[AnyRow], into: &mut AnyConnection) -> Result<()> {
    let Some(width) = rows.first().map(Row::len) else { return Ok(()) };
    let places =
        |row| (1..=width).map(|at| format!("${}", row * width + at)).collect::<Vec<_>>().join(",");
    let places: Vec<_> = (0..rows.len()).map(places).collect();
    let mut insert =
        query::<Any>(AssertSqlSafe(format!("INSERT INTO {table} VALUES ({})", places.join("),("))));
    for (row, at) in rows.iter().flat_map(|row| (0..width).map(move |at| (row, at))) {
        // Only whole numbers can be null.
        insert = match row.try_get_raw(at)?.type_info().kind() {
            Kind::Double => insert.bind(row.try_get::<f64, _>(at)?),
            Kind::Text => insert.bind(row.try_get::<String, _>(at)?),
            Kind::Blob => insert.bind(row.try_get::<Vec<u8>, _>(at)?),
            _ => insert.bind(row.try_get::<Option<i64>, _>(at)?),
        };
    }
    Ok(insert.execute(into).await.map(drop)?)
}

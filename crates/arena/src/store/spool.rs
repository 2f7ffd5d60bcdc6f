//! Finished games wait on disk while the database is away.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use prometheus_client::metrics::gauge::Gauge;
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};
use tracing::{error, info, warn};

use super::{Finished, Store, StoreError};

/// The version of the files.
const VERSION: u32 = 1;
/// How long a table waits for the database before its game goes to disk.
const PATIENCE: Duration = Duration::from_secs(2);

/// The way of each finished game into the database.
pub struct Spool {
    folder: PathBuf,
    store: Store,
    waiting: Gauge,
    /// The files that cannot be read, and have been reported.
    unfit: Mutex<HashSet<PathBuf>>,
}

fn write(folder: &Path, game: &Finished) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(json!({"version": VERSION, "game": game}).to_string().as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(folder.join(format!("{}-{}.json", game.played_at, game.uuid)))?;
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

fn read(bytes: &[u8]) -> Result<Finished> {
    let mut file: Value = serde_json::from_slice(bytes)?;
    let version = file.get("version").context("it has no version")?;
    anyhow::ensure!(
        *version == VERSION,
        "it has version {version}, and this shiai reads {VERSION}"
    );
    Ok(serde_json::from_value(file["game"].take())?)
}

impl Spool {
    pub fn open(data: &Path, store: Store, waiting: Gauge) -> Result<Spool> {
        let folder = data.join("spool");
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(Spool { folder, store, waiting, unfit: Mutex::default() })
    }

    /// Returns once the game is safe: in the database, or else on disk.
    pub async fn keep(&self, game: Finished) {
        let game = Arc::new(game);
        loop {
            // A slow commit goes on by itself, and then the file is found to be needless.
            let (store, sent) = (self.store.clone(), game.clone());
            let commit =
                tokio::spawn(timeout(15 * PATIENCE, async move { store.commit(&sent).await }));
            let error = match timeout(PATIENCE, commit).await {
                Ok(Ok(Ok(Ok(())))) => return,
                Ok(Ok(Ok(Err(error)))) => error.to_string(),
                _ => "no answer".into(),
            };
            warn!(game = game.uuid, error, "the database did not take a game, so it goes to disk");
            let (folder, sent) = (self.folder.clone(), game.clone());
            let written = tokio::task::spawn_blocking(move || write(&folder, &sent)).await;
            match written.unwrap_or_else(|panic| Err(panic.into())) {
                Ok(()) => {
                    self.waiting.inc();
                    return;
                }
                Err(error) => error!(game = game.uuid, %error, "the disk did not take it either"),
            }
            sleep(PATIENCE).await;
        }
    }

    /// Commits the games on disk, oldest first, for as long as the database takes them.
    pub async fn deliver(&self) {
        let mut unfit = self.unfit.lock().await;
        let files =
            fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|file| file.path());
        let mut files: Vec<_> =
            files.filter(|path| path.extension() == Some("json".as_ref())).collect();
        files.sort();
        self.waiting.set(files.len() as i64);
        for path in files {
            // Another process may have delivered it.
            let Some(bytes) = (!unfit.contains(&path)).then(|| fs::read(&path).ok()).flatten()
            else {
                continue;
            };
            let error = match read(&bytes) {
                Err(error) => error.to_string(),
                Ok(game) => match timeout(15 * PATIENCE, self.store.commit(&game)).await {
                    Ok(Ok(())) => {
                        info!(game = game.uuid, "a game from the disk is in the database");
                        let _ = fs::remove_file(&path);
                        self.waiting.dec();
                        continue;
                    }
                    Ok(Err(StoreError::Database(sqlx::Error::RowNotFound))) => {
                        "its bots are not in this database".into()
                    }
                    _ => return,
                },
            };
            error!(file = %path.display(), error, "a game on disk is left there");
            unfit.insert(path);
        }
    }
}

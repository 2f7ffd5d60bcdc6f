//! One connection for each bot, across all processes.

use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::Context;
use sqlx::query;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, MissedTickBehavior, interval, timeout};
use tracing::warn;

use super::{Result, Store, now};
use crate::secret;

/// How often a process shows that it lives, and after how many seconds it is taken for dead.
const HEARTBEAT: Duration = Duration::from_secs(3);
const LEASE_SECONDS: i64 = 15;
/// How long a bot that has left stays ours. One that comes straight back then costs no write.
const LINGER: Duration = Duration::from_millis(250);

/// Knows which bots are connected.
pub struct Presence(mpsc::UnboundedSender<Request>);

/// A bot's right to be connected here, until this is dropped.
pub struct Visit(i64, mpsc::UnboundedSender<Request>);

impl Drop for Visit {
    fn drop(&mut self) {
        let _ = self.1.send(Request::Release(self.0));
    }
}

enum Request {
    /// The answer is dropped if the database fails.
    Claim(i64, oneshot::Sender<Option<Visit>>),
    Release(i64),
    Leave(oneshot::Sender<()>),
}

/// The first name in the folder that no running process has locked. A process that is started
/// again thus gets its old name, and can clear what it left behind at once.
fn take_name(data: &Path) -> io::Result<(String, File)> {
    for slot in 0.. {
        let path = data.join(format!("process-{slot}.lock"));
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => continue,
            locked => locked?,
        }
        let mut name = String::new();
        if file.read_to_string(&mut name)? == 0 {
            name = secret::fresh();
            file.write_all(name.as_bytes())?;
        }
        return Ok((name, file));
    }
    unreachable!("there are fewer processes than numbers")
}

impl Presence {
    pub async fn start(data: &Path, store: Store) -> anyhow::Result<Presence> {
        let (name, _lock) =
            take_name(data).with_context(|| format!("cannot write in {}", data.display()))?;
        let (sender, requests) = mpsc::unbounded_channel();
        let (here, left) = Default::default();
        let register = Register { store, name, _lock, here, left, sender: sender.downgrade() };
        register.clear().await?;
        tokio::spawn(register.run(requests));
        Ok(Presence(sender))
    }

    /// `None` if the bot is connected already, and an error if the database cannot tell.
    pub async fn claim(
        &self,
        bot: i64,
    ) -> std::result::Result<Option<Visit>, oneshot::error::RecvError> {
        let (answer, answered) = oneshot::channel();
        let _ = self.0.send(Request::Claim(bot, answer));
        answered.await
    }

    /// Takes this process off the register.
    pub async fn leave(&self) {
        let (done, finished) = oneshot::channel();
        let _ = self.0.send(Request::Leave(done));
        let _ = finished.await;
    }
}

/// Takes all requests that have come in as one change, so that a crowd costs few writes.
struct Register {
    store: Store,
    name: String,
    _lock: File,
    here: HashSet<i64>,
    /// Bots that are gone, and whose visits are still in the database.
    left: HashSet<i64>,
    sender: mpsc::WeakUnboundedSender<Request>,
}

impl Register {
    async fn run(mut self, mut requests: mpsc::UnboundedReceiver<Request>) {
        let (mut batch, mut ticks) = (Vec::new(), interval(LINGER));
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let (mut written, mut failing) = (Instant::now(), false);
        loop {
            let is_tick = tokio::select! {
                count = requests.recv_many(&mut batch, 4096) => if count == 0 { return } else { false },
                _ = ticks.tick() => true,
            };
            let mut claims = Vec::new();
            for request in batch.drain(..) {
                match request {
                    Request::Claim(bot, answer) if self.here.contains(&bot) => {
                        drop(answer.send(None))
                    }
                    Request::Claim(bot, answer) if !failing && self.left.contains(&bot) => {
                        drop(answer.send(self.admit(bot)))
                    }
                    Request::Claim(bot, answer) => claims.push((bot, answer)),
                    Request::Release(bot) => _ = (self.here.remove(&bot), self.left.insert(bot)),
                    Request::Leave(_done) => {
                        let _ = self.clear().await;
                        return drop(self);
                    }
                }
            }
            let is_due =
                !self.left.is_empty() || (!self.here.is_empty() && written.elapsed() > HEARTBEAT);
            if claims.is_empty() && !(is_tick && is_due) {
                continue;
            }
            let bots: Vec<i64> = claims.iter().map(|claim| claim.0).collect();
            let outcome = timeout(Duration::from_secs(10), self.write(&bots)).await;
            match outcome.unwrap_or(Err(sqlx::Error::PoolTimedOut.into())) {
                Ok(granted) => {
                    (written, failing) = (Instant::now(), false);
                    self.left.clear();
                    for ((bot, answer), granted) in claims.into_iter().zip(granted) {
                        drop(answer.send(if granted { self.admit(bot) } else { None }));
                    }
                }
                Err(error) => {
                    if !std::mem::replace(&mut failing, true) {
                        warn!(%error, "cannot note which bots are connected");
                    }
                    // The change may have been made all the same.
                    self.left.extend(bots.into_iter().filter(|bot| !self.here.contains(bot)));
                }
            }
        }
    }

    fn admit(&mut self, bot: i64) -> Option<Visit> {
        let sender = self.sender.upgrade()?;
        self.left.remove(&bot);
        self.here.insert(bot).then(|| Visit(bot, sender))
    }

    /// Renews the lease, ends the visits of those who left, and tells which of `bots` are now ours.
    async fn write(&self, bots: &[i64]) -> Result<Vec<bool>> {
        let mut change = self.store.change().await?;
        let renew =
            query("INSERT INTO processes VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET seen = $2");
        renew.bind(&self.name).bind(now()).execute(&mut *change).await?;
        for &bot in &self.left {
            let release = query("DELETE FROM visits WHERE bot = $1 AND process = $2");
            release.bind(bot).bind(&self.name).execute(&mut *change).await?;
        }
        let mut granted = Vec::new();
        for &bot in bots {
            let claim = query(
                "INSERT INTO visits VALUES ($1, $2) ON CONFLICT (bot) DO UPDATE SET process = $2 \
                 WHERE visits.process = $2 OR visits.process NOT IN (SELECT id FROM processes WHERE seen > $3)",
            );
            let claim = claim.bind(bot).bind(&self.name).bind(now() - LEASE_SECONDS);
            granted.push(claim.execute(&mut *change).await?.rows_affected() == 1);
        }
        change.commit().await?;
        Ok(granted)
    }

    async fn clear(&self) -> Result<()> {
        let mut change = self.store.change().await?;
        for sql in ["DELETE FROM visits WHERE process = $1", "DELETE FROM processes WHERE id = $1"]
        {
            query(sql).bind(&self.name).execute(&mut *change).await?;
        }
        Ok(change.commit().await?)
    }
}

//! One arena process: how it starts, its listener, and how it stops.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket, lookup_host};
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tracing::{info, warn};
use tracing_appender::non_blocking::NonBlockingBuilder;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::config::Config;
use crate::metrics::Metrics;
use crate::play::{Arena, Lobby};
use crate::store::{Presence, Spool, Store};
use crate::{limits, play, site};

/// An arena that has its database and its port, and is ready to run.
pub struct Server {
    arena: Arc<Arena>,
    listener: TcpListener,
    address: SocketAddr,
}

/// A runtime that suits a [`Server`] and a [`Store`].
pub fn runtime() -> io::Result<Runtime> {
    tokio::runtime::Builder::new_multi_thread().enable_all().build()
}

/// Sends the arena's log to standard error, one JSON object a line, until the result is dropped.
/// No table waits for a reader of that. Libraries are left out, as they may print what they were sent.
pub fn log_to_stderr() -> impl Drop {
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(16_384).finish(io::stderr());
    let lines = tracing_subscriber::fmt::layer().json().flatten_event(true).with_target(false);
    let own = Targets::new().with_target("shiai_arena", LevelFilter::INFO);
    let _ = tracing_subscriber::registry().with(lines.with_writer(writer)).with(own).try_init();
    guard
}

async fn listen(address: &str) -> io::Result<TcpListener> {
    let address = lookup_host(address).await?.next().ok_or(io::ErrorKind::NotFound)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(limits::HTTP_CONNECTIONS as u32)
}

impl Server {
    /// Takes the port, opens the database, and brings that up to date.
    pub async fn bind(config: Config) -> Result<Server> {
        let wanted = u64::from(config.max_bots) + limits::HTTP_CONNECTIONS as u64 + 512;
        let files = rlimit::increase_nofile_limit(wanted).unwrap_or(wanted);
        if files < wanted {
            warn!(files, wanted, "the limit on open files is too low for --max-bots");
        }
        let listener = (listen(&config.listen).await)
            .with_context(|| format!("cannot listen on {}", config.listen))?;
        let store = Store::open(&config.storage).await?;
        let (address, metrics) = (listener.local_addr()?, Metrics::new());
        let public = config.public_url.as_ref().map(|url| url.origin().ascii_serialization());
        let arena = Arena {
            origin: public.unwrap_or_else(|| format!("http://{address}")),
            spool: Spool::open(&config.storage.data, store.clone(), metrics.spooled.clone())?,
            presence: Presence::start(&config.storage.data, store.clone()).await?,
            lobby: Lobby::new(store.house_bots().await?),
            room: Arc::new(Semaphore::new(config.max_bots as usize)),
            stopping: AtomicBool::new(false),
            config,
            store,
            metrics,
        };
        arena.spool.deliver().await;
        Ok(Server { arena: Arc::new(arena), listener, address })
    }

    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Its database.
    pub fn store(&self) -> &Store {
        &self.arena.store
    }

    /// Serves until `stop` is done, and then until every table has finished.
    pub async fn run(self, stop: impl Future<Output = ()>) {
        let Server { arena, listener, address } = self;
        info!(%address, database = arena.store.kind(), "listening");
        let finish = async {
            stop.await;
            arena.stopping.store(true, Relaxed);
            info!(tables = arena.metrics.tables.get(), "stopping once the tables have finished");
            while arena.room.available_permits() < arena.config.max_bots as usize {
                sleep(Duration::from_millis(20)).await;
            }
        };
        let deliver = async {
            loop {
                sleep(Duration::from_secs(1)).await;
                arena.spool.deliver().await;
            }
        };
        let routes = site::routes(arena.clone(), play::routes());
        let work =
            [tokio::spawn(accept(listener, routes)), tokio::spawn(play::pair(arena.clone()))];
        tokio::select! { () = finish => {}, () = deliver => {} }
        work.iter().for_each(|task| task.abort());
        let tidy = async {
            arena.spool.deliver().await;
            arena.presence.leave().await;
            arena.store.close().await;
        };
        let _ = timeout(Duration::from_secs(5), tidy).await;
        info!(spooled = arena.metrics.spooled.get(), "stopped");
    }
}

async fn accept(listener: TcpListener, routes: Router) {
    let room = Arc::new(Semaphore::new(limits::HTTP_CONNECTIONS));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(limits::HTTP_PATIENCE);
    http.max_buf_size(limits::HEAD_BYTES);
    while let Ok(permit) = room.clone().acquire_owned().await {
        let socket = match listener.accept().await {
            Ok((socket, _)) => socket,
            Err(error) => {
                warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        let _ = socket.set_nodelay(true);
        let service = TowerToHyperService::new(routes.clone());
        let connection = http.serve_connection(TokioIo::new(socket), service).with_upgrades();
        tokio::spawn(async move {
            let mut connection = std::pin::pin!(connection);
            if timeout(limits::HTTP_LIFE, &mut connection).await.is_err() {
                connection.as_mut().graceful_shutdown();
                let _ = timeout(limits::HTTP_PATIENCE, connection).await;
            }
            drop(permit);
        });
    }
}

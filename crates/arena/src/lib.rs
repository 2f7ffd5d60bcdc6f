//! A server that matches and rates riichi bots over RiichiLab's protocol, its site, and a client
//! that puts any agent on such a server.
//!
//! ```
//! use clap::Parser;
//! use shiai_agents::BotKind;
//! use shiai_arena::client::{Client, Stop};
//! use shiai_arena::{Config, Server};
//! use shiai_riichi::Players;
//!
//! let folder = tempfile::tempdir()?;
//! let data = folder.path().to_str().unwrap();
//! let config = Config::parse_from(["", "--data", data, "--listen", "127.0.0.1:0", "--house-after", "0"]);
//! let runtime = shiai_arena::runtime()?;
//! let server = runtime.block_on(Server::bind(config))?;
//! let (_, token) = runtime.block_on(server.store().add_bot("mine", Players::Four, None))?;
//! let client = Client::new(&format!("ws://{}", server.address()), &token)?;
//! runtime.spawn(server.run(std::future::pending()));
//!
//! let report = client.play(&BotKind::Greedy.into(), Some(1), |_| {}, || Stop::No)?;
//! assert_eq!((report.validated, report.games.len()), (true, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod client;
mod config;
mod limits;
mod metrics;
mod play;
mod rating;
mod secret;
mod server;
mod site;
mod store;

pub use config::{Config, Storage};
pub use rating::Rating;
pub use server::{Server, log_to_stderr, runtime};
pub use store::{Bot, Store, StoreError, checked_name};

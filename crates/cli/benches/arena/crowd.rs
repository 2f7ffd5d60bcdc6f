//! The load: bots on one thread, which do as little as a bot can.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::task::{LocalSet, spawn_local};
use tokio::time::{sleep, sleep_until};
use tungstenite::Message;
use tungstenite::client::IntoClientRequest;
use tungstenite::protocol::WebSocketConfig;

use crate::home::Entry;

#[derive(Default)]
pub struct Crowd {
    /// Whether bots think for 0.2 to 1 s. Until they are measured, each table first hurries to a
    /// random point of its game, so that the tables are as spread out as in a long run.
    thinks: bool,
    measuring: Cell<bool>,
    /// The decisions made in a hurry lately.
    hurried: Cell<u64>,
    pub decisions: Cell<u64>,
    pub games: Cell<u64>,
    /// From sending a reply to receiving its ack, and to the table's next request.
    pub acks: RefCell<Vec<Duration>>,
    pub requests: RefCell<Vec<Duration>>,
    /// How late the bots woke from thinking, which shows how busy the machine is.
    pub wakings: RefCell<Vec<Duration>>,
    /// When each table last had a reply that no request has followed.
    replied: RefCell<HashMap<String, Instant>>,
}

/// The text after the last `key`, up to `end`.
fn between<'a>(text: &'a str, key: &str, end: char) -> Option<&'a str> {
    text.rsplit_once(key)?.1.split(end).next()
}

impl Crowd {
    /// Lets the bots play, and returns what `probe` gives at the start and end of the measured time.
    pub fn run<T>(
        address: &str,
        bots: &[Entry],
        thinks: bool,
        seconds: [u64; 2],
        probe: impl Fn() -> T,
    ) -> (Rc<Crowd>, [T; 2]) {
        let (crowd, tasks) = (Rc::new(Crowd { thinks, ..Crowd::default() }), LocalSet::new());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let probed = tasks.block_on(&runtime, async {
            for bot in bots {
                let (crowd, address, token) =
                    (crowd.clone(), address.to_string(), bot.token.clone());
                spawn_local(async move {
                    loop {
                        crowd.play(&address, &token).await.expect("the arena serves every bot");
                    }
                });
            }
            sleep(Duration::from_secs(seconds[0])).await;
            while thinks && crowd.hurried.take() > 1000 {
                sleep(Duration::from_secs(1)).await;
            }
            let before = probe();
            crowd.measuring.set(true);
            sleep(Duration::from_secs(seconds[1])).await;
            [before, probe()]
        });
        (crowd, probed)
    }

    fn note(&self, times: &RefCell<Vec<Duration>>, since: Option<Instant>) {
        times
            .borrow_mut()
            .extend(since.filter(|_| self.measuring.get()).map(|since| since.elapsed()));
    }

    async fn play(&self, address: &str, token: &str) -> anyhow::Result<()> {
        let mut request = format!("ws://{address}/ws/ranked").into_client_request()?;
        request.headers_mut().insert("authorization", format!("Bearer {token}").parse()?);
        let (stream, config) =
            (TcpStream::connect(address).await?, WebSocketConfig::default().read_buffer_size(8192));
        stream.set_nodelay(true)?;
        let (mut socket, _) =
            tokio_tungstenite::client_async_with_config(request, stream, Some(config)).await?;
        let (mut game, mut hurry, mut sent) = (String::new(), 0, None);
        while let Some(frame) = socket.next().await {
            let Message::Text(text) = frame? else { continue };
            if text.len() > 600 {
                self.note(&self.requests, self.replied.borrow_mut().remove(&game));
                let listed = text.split_once("possible_actions").unwrap().1;
                let reply = match between(listed, r#""pai":""#, '"') {
                    _ if listed.contains(r#""hora""#) => r#"{"type":"hora"}"#.into(),
                    Some(_) if !listed.contains(r#""none""#) => {
                        let discards = listed.rsplit_once(r#""dahai""#).unwrap().0;
                        format!(
                            r#"{{"type":"dahai","pai":"{}"}}"#,
                            between(discards, r#""pai":""#, '"').unwrap()
                        )
                    }
                    _ => r#"{"type":"none"}"#.into(),
                };
                hurry -= 1;
                if self.thinks && (hurry < 0 || self.measuring.get()) {
                    let due = Instant::now() + Duration::from_millis(fastrand::u64(200..=1000));
                    sleep_until(due.into()).await;
                    self.note(&self.wakings, Some(due));
                } else {
                    self.hurried.set(self.hurried.get() + 1);
                }
                sent = Some(Instant::now());
                self.replied.borrow_mut().insert(game.clone(), Instant::now());
                socket.send(Message::text(reply)).await?;
            } else if text.contains("action_ack") {
                anyhow::ensure!(text.contains("accepted"), "{text}");
                self.note(&self.acks, sent.take());
                self.decisions.set(self.decisions.get() + u64::from(self.measuring.get()));
            } else if text.contains("start_game") {
                game = text.parse::<serde_json::Value>()?["game_uuid"].as_str().unwrap().into();
                hurry = i32::from_str_radix(&game[..4], 16)? % 300;
            } else if text.contains("end_game") {
                self.games.set(self.games.get() + u64::from(self.measuring.get()));
                let _ = socket.close(None).await;
                return Ok(());
            }
        }
        anyhow::bail!("the arena closed the socket")
    }
}

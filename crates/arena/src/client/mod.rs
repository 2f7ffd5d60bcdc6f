//! Playing on an arena: shiai's, or any other that speaks RiichiLab's protocol.

mod frame;
mod report;
mod seat;
mod socket;

pub use report::{Note, Played, Report};

use std::time::{Duration, Instant};

use shiai_agents::{Entrant, Fault};
use shiai_riichi::{Mode, Rules};
use tungstenite::http::HeaderValue;
use url::Url;

use frame::{Frame, printable};
use seat::Seated;
use socket::{Broken, Socket};

/// How long an arena that has never answered is tried.
const FIRST_PATIENCE: Duration = Duration::from_secs(10);
/// The pause before the first and the longest before any later try.
const PAUSES: (Duration, Duration) = (Duration::from_millis(200), Duration::from_secs(10));
/// After so many games running in which the agent broke down, it plays no more.
const BREAKDOWNS: u32 = 3;

/// A bot's way to an arena.
pub struct Client {
    ranked: Url,
    validate: Url,
    only_validates: bool,
    authorization: HeaderValue,
}

/// Why a [`Client`] gives up.
#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    /// The address, the token's form or the agent is unfit.
    #[error("{0}")]
    Usage(String),
    /// The arena cannot be reached or refuses the bot, or the bot fails.
    #[error("{0}")]
    Failed(String),
}

/// Whether to go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// Go on.
    No,
    /// Finish the game that has begun.
    AfterGame,
    /// Leave it to default moves.
    Now,
}

impl Client {
    /// `url` is an arena's address, or its `/ws/ranked`. With `/ws/validate`, the bot only validates.
    pub fn new(url: &str, token: &str) -> Result<Client, ClientError> {
        let unfit = || {
            ClientError::Usage("the URL must begin with ws://, wss://, http:// or https://".into())
        };
        let mut base = Url::parse(url).map_err(|_| unfit())?;
        match base.scheme() {
            "ws" | "http" => base.set_scheme("ws"),
            "wss" | "https" => base.set_scheme("wss"),
            _ => Err(()),
        }
        .map_err(|()| unfit())?;
        let path = base.path().trim_end_matches('/');
        let only_validates = path.ends_with("/ws/validate");
        let root = path.trim_end_matches("/ws/validate").trim_end_matches("/ws/ranked");
        let [ranked, validate] = ["ranked", "validate"].map(|end| {
            let mut url = base.clone();
            url.set_path(&format!("{root}/ws/{end}"));
            url
        });
        let authorization = HeaderValue::try_from(format!("Bearer {}", token.trim()));
        let mut authorization = (authorization.ok().filter(|_| !token.trim().is_empty()))
            .ok_or_else(|| {
                ClientError::Usage("the token is empty, or is not one line of text".into())
            })?;
        authorization.set_sensitive(true);
        Ok(Client { ranked, validate, only_validates, authorization })
    }

    /// Plays that many ranked games, or plays until `stop` says so, which is asked several times a
    /// second. It validates first if the arena demands that, and reconnects after each game or failure.
    pub fn play(
        &self,
        agent: &Entrant,
        games: Option<u64>,
        mut note: impl FnMut(Note),
        mut stop: impl FnMut() -> Stop,
    ) -> Result<Report, ClientError> {
        // The ladder is known only at the table.
        let suits = |mode: Mode| agent.check(&Rules::tenhou(mode));
        (suits(Mode::ALL[2]).or_else(|error| suits(Mode::ALL[5]).or(Err(error))))
            .map_err(|error| ClientError::Usage(error.to_string()))?;

        let (mut report, mut validates) = (Report::default(), self.only_validates);
        let (start, mut reached, mut pause, mut breakdowns) = (Instant::now(), false, PAUSES.0, 0);
        let mut has_passed = false;
        while if self.only_validates {
            !report.validated
        } else {
            Some(report.games.len() as u64) != games
        } {
            let url = if validates { &self.validate } else { &self.ranked };
            let outcome = Socket::connect(url, &self.authorization).and_then(|socket| {
                reached = true;
                attend(socket, agent, validates, &mut note, &mut stop)
            });
            match outcome {
                Ok((played, _)) if validates => {
                    (report.validated, has_passed, validates) = (true, true, false);
                    note(Note::Validated(&played));
                }
                Ok((played, broke_down)) => {
                    (pause, breakdowns) = (PAUSES.0, if broke_down { breakdowns + 1 } else { 0 });
                    note(Note::Played(&played));
                    report.games.push(played);
                    report.validated = true;
                }
                Err(Broken::Inactive) if !validates && !has_passed => validates = true,
                Err(Broken::Inactive) => {
                    return Err(ClientError::Failed(
                        "the arena says that the bot is inactive".into(),
                    ));
                }
                Err(Broken::Fatal(cause)) => return Err(ClientError::Failed(cause)),
                Err(Broken::Unfit(cause)) if !reached => return Err(ClientError::Failed(cause)),
                Err(Broken::Retry(cause)) if !reached && start.elapsed() > FIRST_PATIENCE => {
                    return Err(ClientError::Failed(cause));
                }
                Err(Broken::Retry(cause) | Broken::Unfit(cause)) => {
                    note(Note::Retrying(&cause));
                    // Spread out, so that a crowd does not come back all at once.
                    let until = Instant::now()
                        + pause.mul_f32(0.5 + f32::from(crate::secret::random::<1>()[0]) / 512.0);
                    while Instant::now() < until && stop() == Stop::No {
                        std::thread::sleep(Duration::from_millis(20));
                    }
                    pause = PAUSES.1.min(2 * pause);
                }
                Err(Broken::Stopped) => {}
            }
            if breakdowns == BREAKDOWNS {
                return Err(ClientError::Failed(format!(
                    "the agent broke down in {BREAKDOWNS} games running"
                )));
            } else if stop() != Stop::No {
                return Ok(Report { interrupted: true, ..report });
            }
        }
        Ok(report)
    }
}

/// Plays the one game of a connection. Returns it, and whether the agent broke down in it.
fn attend(
    mut socket: Socket,
    agent: &Entrant,
    validates: bool,
    note: &mut impl FnMut(Note),
    stop: &mut impl FnMut() -> Stop,
) -> Result<(Played, bool), Broken> {
    let (mut seated, mut ended) = (None::<Seated>, None);
    loop {
        let text = socket.read()?;
        if stop() == Stop::Now || (seated.is_none() && text.is_none() && stop() != Stop::No) {
            return Err(Broken::Stopped);
        }
        let Some((text, Ok(frame))) =
            text.as_deref().map(|text| (text, serde_json::from_str::<Frame>(text)))
        else {
            continue;
        };
        let fault = match (frame.r#type, frame.error.as_deref().map(printable), &mut seated) {
            (_, Some(error), None) if error.contains("inactive") => return Err(Broken::Inactive),
            (_, Some(error), _) if error.to_lowercase().contains("token") => {
                return Err(Broken::Fatal(error));
            }
            (_, Some(error), None) => return Err(Broken::Retry(error)),
            (_, Some(error), _) => Some(Fault::new(error)),
            ("start_game", ..) => seated.insert(Seated::new(agent, &frame)).follow(text),
            ("validation_result", ..) => {
                let failed = || Broken::Fatal(format!("validation failed: {}", frame.why()));
                return ended.filter(|_| frame.passed == Some(true)).ok_or_else(failed);
            }
            (_, _, None) => None,
            ("request_action", _, Some(seated)) => {
                let (reply, fault) = seated.answer(&frame);
                socket.send(reply)?;
                fault
            }
            ("action_ack", ..) => (frame
                .status
                .filter(|status| !["accepted", "stale"].contains(status)))
            .map(|status| {
                Fault::new(format_args!("a reply was {}: {}", printable(status), frame.why()))
            }),
            ("end_game", _, Some(seated)) if validates => {
                ended = Some(seated.finish(text, frame.scores));
                None
            }
            ("end_game", _, Some(seated)) => return Ok(seated.finish(text, frame.scores)),
            (_, _, Some(seated)) => seated.follow(text),
        };
        if let Some((fault, seated)) = fault.zip(seated.as_mut()) {
            if seated.count(&fault) {
                note(Note::Fault(&fault));
            }
            if fault.lasting && validates {
                return Err(Broken::Fatal(format!("the agent broke down: {fault}")));
            }
        }
    }
}

//! Calls to a JSON service, with a key, retries, a deadline and a rate.

use std::fmt::Display;
use std::net::IpAddr;
use std::sync::{Mutex, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use serde_json::Value;
use ureq::http::{HeaderMap, HeaderValue, Uri};

use crate::{Error, Result, Wallet};

const RETRIES: u32 = 2;
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const MAX_REPLY: u64 = 4 << 20;

/// How a service is reached. It has no `Debug`, so that the key cannot end up in a log.
#[derive(Clone)]
pub struct Access {
    /// The address up to the path that the protocol adds.
    pub url: String,
    /// The bearer key, if the service wants one.
    pub key: Option<String>,
    /// The model to ask for.
    pub model: String,
    /// The longest that a call may take, retries included.
    pub deadline: Duration,
    /// The most requests in a second.
    pub rate: f64,
    /// US dollars for a million billed tokens, for replies that do not state their cost.
    pub price: f64,
    /// What pays for the calls.
    pub wallet: Wallet,
}

pub(super) struct Service {
    pub access: Access,
    client: ureq::Agent,
    uri: Uri,
    bearer: Option<HeaderValue>,
    /// The longest that one attempt may take.
    patience: Duration,
    /// When the next request may leave.
    next: Mutex<Instant>,
}

/// An attempt that failed, and the wait before another if that is worth making.
struct Miss(Error, Option<Duration>);

impl Service {
    pub fn new(mut access: Access, path: &str, patience: Duration) -> Result<Service> {
        let bad = |cause: &str| Error::Setup(format!("the model's address {cause}"));
        let uri = format!("{}{path}", access.url.trim().trim_end_matches('/')).parse::<Uri>();
        let uri = uri.ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let uri = uri.ok_or_else(|| bad("must begin with https:// or http://"))?;
        let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
        let is_local = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        access.key = access.key.map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
        if access.key.is_some() && uri.scheme_str() == Some("http") && !is_local {
            return Err(bad("must be https://, or the key would cross the network unencrypted"));
        }
        let bearer = access.key.as_ref().map(|key| HeaderValue::try_from(format!("Bearer {key}")));
        let bearer = bearer.transpose().map_err(|_| Error::Setup("the key is malformed".into()))?;
        let client = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_connections(1024)
            .max_idle_connections_per_host(1024)
            .proxy(ureq::Proxy::try_from_env().filter(|_| !is_local))
            .user_agent(concat!("shiai/", env!("CARGO_PKG_VERSION")));
        let (client, next) = (client.build().into(), Mutex::new(Instant::now()));
        Ok(Service { access, client, uri, bearer, patience, next })
    }

    /// A message about this service. Whatever the service echoed, it does not hold the key.
    pub fn says(&self, cause: impl Display) -> String {
        let text = format!("{}: {cause}", self.uri.host().unwrap_or_default());
        self.without_key(&text).chars().filter(|c| !c.is_control()).take(400).collect()
    }

    pub fn without_key(&self, text: &str) -> String {
        self.access.key.as_ref().map_or(text.into(), |key| text.replace(key, "[key]"))
    }

    /// The reply to `body`, and its cost. Besides the request, up to `more_tokens` may be billed;
    /// `billed` names the count in the reply's `usage` that says how many were.
    pub fn call(&self, body: &str, more_tokens: usize, billed: &str) -> Result<(Value, f64)> {
        let Access { wallet, price, deadline, .. } = &self.access;
        // A token has at least a byte.
        let most = (body.len() + more_tokens) as f64 * price / 1e6;
        wallet.reserve(most)?;
        sleep(self.turn());
        let (end, mut retries) = (Instant::now() + *deadline, 0);
        let reply = loop {
            let backoff = (FIRST_BACKOFF * (1 << retries)).mul_f64(1.0 - fastrand::f64() / 4.0);
            let Miss(error, wait) = match self.attempt(body, end, backoff) {
                Ok(reply) => break reply,
                Err(miss) => miss,
            };
            let left = end.saturating_duration_since(Instant::now());
            match wait.filter(|_| retries < RETRIES).map(|wait| wait.max(self.turn())) {
                Some(wait) if wait < left => sleep(wait),
                wait => {
                    // A call that timed out may still be billed.
                    wallet.adjust(if matches!(error, Error::Late(_)) { 0.0 } else { -most });
                    let late = || Error::Late(format!("{error}; the deadline allows no retry"));
                    return Err(if wait.is_some() { late() } else { error });
                }
            }
            retries += 1;
        };
        let usage = |name: &str| reply["usage"][name].as_f64().filter(|number| *number >= 0.0);
        let cost = usage("cost").or(usage(billed).map(|count| count * price / 1e6)).unwrap_or(most);
        wallet.adjust(cost - most);
        Ok((reply, cost))
    }

    /// Books the next request that the rate allows, and returns the wait for it.
    fn turn(&self) -> Duration {
        let mut next = self.next.lock().unwrap_or_else(PoisonError::into_inner);
        let (now, gap) = (Instant::now(), Duration::from_secs_f64(1.0 / self.access.rate));
        let turn = now.max(*next);
        *next = turn + gap;
        turn - now
    }

    fn attempt(&self, body: &str, end: Instant, backoff: Duration) -> Result<Value, Miss> {
        let limit = self.patience.min(end.saturating_duration_since(Instant::now()));
        let mut request = self.client.post(&self.uri).content_type("application/json");
        if let Some(bearer) = &self.bearer {
            request = request.header("authorization", bearer);
        }
        let lost = |error| match error {
            ureq::Error::Timeout(_) => {
                let cause = format_args!("no answer in {:.2} s", limit.as_secs_f64());
                Miss(Error::Late(self.says(cause)), Some(backoff))
            }
            error => Miss(Error::Model(self.says(error)), Some(backoff)),
        };
        let request = request.config().timeout_global(Some(limit)).build();
        let mut response = request.send(body).map_err(lost)?;
        let text = response.body_mut().with_config().limit(MAX_REPLY).lossy_utf8(true);
        let text = text.read_to_string().map_err(lost)?;
        let (status, json) = (response.status().as_u16(), serde_json::from_str::<Value>(&text));
        let id = header(response.headers(), "x-typesafe-request-id");
        let id = id.map(|id| format!(" (request {id})")).unwrap_or_default();
        if response.status().is_success() {
            let says = |error| self.says(format_args!("the reply is not JSON{id}: {error}"));
            return json.map_err(|error| Miss(Error::Model(says(error)), None));
        }
        let cause = json.ok().as_ref().and_then(complaint).unwrap_or(text);
        let message = self.says(format_args!("HTTP {status}{id}: {cause}"));
        Err(match status {
            408 | 429 | 500.. => {
                Miss(Error::Model(message), retry_after(response.headers()).or(Some(backoff)))
            }
            _ => Miss(Error::Refused(message), None),
        })
    }
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    Some(headers.get(name)?.to_str().ok()?.trim())
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let number = |name, unit: f64| {
        Duration::try_from_secs_f64(header(headers, name)?.parse::<f64>().ok()? * unit).ok()
    };
    let date = || {
        let date = httpdate::parse_http_date(header(headers, "retry-after")?).ok()?;
        Some(date.duration_since(SystemTime::now()).unwrap_or_default())
    };
    number("retry-after-ms", 1e-3).or(number("retry-after", 1.0)).or_else(date)
}

/// The message in an error's body, in any of the shapes that these services use.
fn complaint(body: &Value) -> Option<String> {
    let places = ["/detail/message", "/detail", "/error/message", "/error", "/message"];
    let text = places.iter().find_map(|place| body.pointer(place)?.as_str());
    let each = |flaw: &Value| format!("{} at {}", flaw["msg"], flaw["loc"]);
    let list = || Some(body["detail"].as_array()?.iter().map(each).collect::<Vec<_>>().join("; "));
    text.map(str::to_owned).or_else(list)
}

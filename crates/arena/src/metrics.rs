//! What `/metrics` and `/status` report.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

/// Counters that one label tells apart.
type Counters = Family<[(&'static str, &'static str); 1], Counter>;

pub struct Metrics {
    registry: Registry,
    pub connected: Gauge,
    pub queued: Gauge,
    pub tables: Gauge,
    pub spooled: Gauge,
    pub games: Counters,
    pub refusals: Counters,
    pub disconnects: Counters,
    pub http: Counters,
    /// This and the next grow only when a round ends. Live, they would tell a seat that another
    /// was offered a call.
    pub acks: Counters,
    pub turnaround: Histogram,
}

impl Metrics {
    pub fn new() -> Metrics {
        fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("shiai_arena");
        let mut gauge = |name, help| add(&mut registry, name, help, Gauge::default());
        let connected = gauge("bots", "Bots that are queued or seated");
        let queued = gauge("queued_bots", "Bots that wait for a table");
        let tables = gauge("tables", "Games being played");
        let spooled = gauge("spooled_games", "Finished games that wait for the database");
        let mut counters = |name, help| add(&mut registry, name, help, Counters::default());
        let games = counters("games", "Games finished");
        let refusals = counters("refusals", "Connections refused");
        let disconnects = counters("disconnects", "Bots lost in a game");
        let http = counters("http_responses", "HTTP responses");
        let acks = counters("acks", "Decisions of connected bots");
        let turnaround = add(
            &mut registry,
            "turnaround_seconds",
            "From reading a reply to sending what follows",
            Histogram::new(exponential_buckets(0.000_078_125, 2.0, 14)),
        );
        Metrics {
            registry,
            connected,
            queued,
            tables,
            spooled,
            games,
            refusals,
            disconnects,
            http,
            acks,
            turnaround,
        }
    }

    /// All of them in the OpenMetrics format.
    pub fn text(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a string takes any write");
        text
    }
}

/// Adds one to a gauge for as long as it lives.
pub struct Counted(Gauge);

impl Counted {
    pub fn new(gauge: &Gauge) -> Counted {
        gauge.inc();
        Counted(gauge.clone())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}

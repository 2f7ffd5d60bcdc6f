//! The `jev` back end: TypeSafe's System One API, and servers that speak it.

use std::time::Duration;

use quick_cache::sync::Cache;
use serde_json::{Map, Value, json};
use xxhash_rust::xxh3::xxh3_128;

use super::service::{Access, Service};
use crate::model::{Asked, Model, Reply, Request};
use crate::{Error, Result};

/// How many replies are kept.
const CACHED: usize = 200_000;

/// A decision model behind `POST /v1/systemone`. A repeated request is answered from memory.
pub struct Jev {
    service: Service,
    cache: Cache<u128, Reply>,
}

impl Jev {
    /// TypeSafe's own address.
    pub const URL: &str = "https://api.typesafe.ai";
    /// The alias of its newest model.
    pub const MODEL: &str = "jev-latest";
    /// Its price for a million input tokens, in US dollars. Output is free.
    pub const PRICE: f64 = 0.042;

    /// Checks the address. Nothing is sent yet.
    pub fn new(mut access: Access) -> Result<Jev> {
        access.url = access.url.trim().trim_end_matches('/').trim_end_matches("/v1").into();
        let service = Service::new(access, "/v1/systemone", Duration::from_secs(10))?;
        Ok(Jev { service, cache: Cache::new(CACHED) })
    }

    fn body(&self, request: &Request) -> String {
        let question = |asked: &Asked| {
            let options = asked.options.iter().map(|&(name, text)| (name.into(), text.into()));
            let instructions = format!("{} {}", request.goal, asked.about);
            let (instructions, criteria) = (instructions.trim(), options.collect::<Map<_, _>>());
            let question =
                json!({"type": "choice", "instructions": instructions, "criteria": criteria});
            (asked.name.into(), question)
        };
        let questions: Map<_, _> = request.questions.iter().map(question).collect();
        let state = format!("{}\n{}", request.prose, request.fields);
        json!({"model": self.service.access.model, "state": state, "questions": questions})
            .to_string()
    }
}

/// The probabilities of a question's options, which add up to 1.
fn distribution(asked: &Asked, reply: &Value) -> Result<Vec<f64>, String> {
    let answer = reply["answers"].get(asked.name).ok_or("it is missing")?;
    let chance = |&(name, _): &(&str, _)| {
        let chance = answer["probabilities"][name].as_f64();
        chance.filter(|p| (0.0..=1.0).contains(p)).ok_or(format!("{name} has no probability"))
    };
    let chances = asked.options.iter().map(chance).collect::<Result<Vec<_>, _>>()?;
    // Each is rounded to two decimals.
    let (sum, slack) =
        (chances.iter().sum::<f64>(), f64::max(0.0501, chances.len() as f64 / 200.0));
    if (sum - 1.0).abs() > slack || sum == 0.0 {
        return Err(format!("its probabilities add up to {sum:.2}"));
    }
    Ok(chances.iter().map(|chance| chance / sum).collect())
}

impl Model for Jev {
    fn backend(&self) -> &str {
        "jev"
    }

    fn ask(&self, request: &Request) -> Result<Reply> {
        let body = self.body(request);
        let key = xxh3_128(body.as_bytes());
        if let Some(reply) = self.cache.get(&key) {
            return Ok(Reply { cost: 0.0, ..reply });
        }
        let (reply, cost) = self.service.call(&body, 0, "input_tokens")?;
        let weigh = |asked: &Asked| {
            distribution(asked, &reply).map_err(|cause| {
                let cause = format_args!("the answer to {:?} is unusable: {cause}", asked.name);
                Error::Model(self.service.says(cause))
            })
        };
        let probabilities = request.questions.iter().map(weigh).collect::<Result<_>>()?;
        let model = reply["model"].as_str().unwrap_or(&self.service.access.model);
        let reply = Reply { probabilities, model: self.service.without_key(model), cost };
        self.cache.insert(key, reply.clone());
        Ok(reply)
    }
}

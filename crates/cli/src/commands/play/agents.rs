//! From an agent's name to a player of an environment.

use anyhow::Result;
use shiai_agents::{BotKind, missing_kind};
use shiai_gym::{Agent, RandomAgent, Spec, host};

use super::policy::Policy;
use crate::criteria::games;
use crate::outcome::usage;

const KINDS: &str = "random, py:FILE.py:Class, py:module:Class, onnx:FILE or criteria:FILE.toml";

pub fn load(name: &str, spec: &Spec) -> Result<Box<dyn Agent>> {
    let (kind, rest) = name.split_once(':').unwrap_or((name, ""));
    let loaded: Result<Box<dyn Agent>, String> = match (&*kind.trim().to_lowercase(), rest.trim()) {
        ("random", "") => Ok(Box::new(RandomAgent::default())),
        ("py" | "onnx", "") => Err("a colon and a file must follow".into()),
        ("py", class) => match host() {
            Some(host) => host.agent(class).map_err(|error| error.to_string()),
            None => Err("this needs the Python package's shiai command: pip install shiai".into()),
        },
        ("onnx", path) => match Policy::load(path, spec) {
            Ok(policy) => Ok(Box::new(policy)),
            Err(error) => Err(error.to_string()),
        },
        (bot, "") if bot.parse::<BotKind>().is_ok() => {
            Err("the riichi bots play in shiai match, or here as --set opponents=NAME".into())
        }
        _ => {
            let venue = games::describe(&spec.id, Default::default());
            let advice = missing_kind(name, venue.map_or(&[], |venue| venue.bundled));
            Err(advice.unwrap_or_else(|| format!("an agent is {KINDS}")))
        }
    };
    loaded.map_err(|cause| usage(format_args!("{name}: {cause}")))
}

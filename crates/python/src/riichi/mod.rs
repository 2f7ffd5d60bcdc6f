//! The names of `shiai.riichi`.

mod action;
mod arena;
mod batch;
mod bot;
mod conditions;
mod dataset;
mod enums;
mod env;
mod events;
mod features;
mod hand;
mod logs;
mod matches;
mod meld;
mod observation;
mod odds;
mod outside;
mod rule;
mod score;
mod tiles;
mod viewer;
mod yaku;

use pyo3::prelude::*;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<action::Action>()?;
    module.add_class::<bot::Bot>()?;
    module.add_class::<conditions::Conditions>()?;
    module.add_class::<env::RiichiEnv>()?;
    module.add_class::<meld::Meld>()?;
    module.add_class::<observation::Observation>()?;
    module.add_class::<odds::DiscardOdds>()?;
    module.add_class::<rule::GameRule>()?;
    module.add_function(wrap_pyfunction!(matches::run_match, module)?)?;
    module.add_function(wrap_pyfunction!(arena::run_bot, module)?)?;
    shiai_agents::provide_python(outside::load);
    module.add_class::<viewer::Replay>()?;
    batch::register(module)?;
    dataset::register(module)?;
    features::register(module)?;
    hand::register(module)?;
    logs::register(module)?;
    score::register(module)?;
    tiles::register(module)?;
    yaku::register(module)
}

//! The engine's speed beside its peers. `cargo bench -p shiai --bench peers -- WORD` runs only the
//! jobs whose name contains WORD.

mod advice;
mod games;
mod hands;
mod logs;
mod timing;

fn main() {
    let filter =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let bench = timing::Bench::start(filter);
    games::run(&bench);
    hands::run(&bench);
    advice::run(&bench);
    logs::run(&bench);
}

//! The proof that the rules are exact: comparisons with other engines, rule tests and properties.

mod docs;
mod games;
mod input;
mod kans;
mod lockstep;
mod play;
mod properties;
mod results;
mod riichienv;
mod scene;
mod scoring;
mod shanten;
mod turns;
mod yaku;

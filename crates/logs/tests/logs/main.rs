//! Tests of the readers, on self-play and on real games.

mod choices;
mod corpus;
mod damage;
mod dialects;
mod files;
mod games;
mod mjsoul;
mod own;
mod replies;

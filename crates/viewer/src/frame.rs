//! The table after one event.

use serde::Serialize;
use shiai_riichi::{Event, Points, Public};

use crate::act::Act;
use crate::decision::{DiscardOdds, Thought};
use crate::outcome::Outcome;
use crate::{Face, faces, is_default};

/// The table after one event. Lists are by seat.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Frame {
    /// The event's index in the game, which is its line in shiai's MJAI, from 0.
    pub step: usize,
    /// The event.
    pub act: Act,
    /// The seat that the event is about.
    #[serde(skip_serializing_if = "is_default")]
    pub actor: Option<usize>,
    /// The seat on turn.
    pub turn: usize,
    /// How many more tiles can be drawn.
    pub left: usize,
    /// The riichi sticks on the table.
    pub sticks: u16,
    /// The dora indicators.
    pub indicators: Vec<Face>,
    /// The tiles that they indicate.
    pub dora: Vec<Face>,
    /// The scores.
    pub scores: Vec<Points>,
    /// Indices into the round's [`states`](crate::RoundReplay::states).
    pub seats: Vec<usize>,
    /// The odds of each discard, if the seat on turn is to choose one and its hand is known.
    #[serde(skip_serializing_if = "is_default")]
    pub odds: Vec<DiscardOdds>,
    /// What agents thought of the choices that the event gives.
    #[serde(skip_serializing_if = "is_default")]
    pub thoughts: Vec<Thought>,
    /// The result, if the event is one.
    #[serde(skip_serializing_if = "is_default")]
    pub outcome: Option<Outcome>,
}

impl Frame {
    /// The part of a frame that every seat knows.
    pub(crate) fn new(step: usize, event: &Event, act: Act, public: &Public) -> Frame {
        let (players, indicators) = (public.players(), public.indicators().iter().copied());
        Frame {
            step,
            act,
            actor: event.actor().map(|seat| seat.index()),
            turn: public.turn().index(),
            left: public.tiles_left(),
            sticks: public.position().sticks,
            dora: faces(indicators.clone().map(|indicator| indicator.indicates(players))),
            indicators: faces(indicators),
            scores: public.position().scores.of(players).to_vec(),
            seats: Vec::new(),
            odds: Vec::new(),
            thoughts: Vec::new(),
            outcome: None,
        }
    }
}

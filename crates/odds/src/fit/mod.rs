//! Fitting the model to games, and judging it on others.
//!
//! A game is its events with every hand shown. The program that reads a folder of logs, fits,
//! judges and draws the plot is `cargo run --release -p shiai-odds --example fit -- FOLDER`.

mod judge;
mod moments;
mod train;

pub use judge::{Judgement, Scored, judge};

use shiai_riichi::{Event, Rules};

use crate::board::Board;
use crate::chances::Chances;
use crate::danger::Threats;
use crate::model::Model;
use crate::opponent::Opponent;
use moments::for_each_discard;
use train::{Listed, Samples};

/// A game with every hand shown.
pub struct Game {
    /// Its rules.
    pub rules: Rules,
    /// Its events, as a [`Table`](shiai_riichi::Table) gave them.
    pub events: Vec<Event>,
}

impl Game {
    /// Whether the game is in the fifth that is kept for judging. That depends only on its first
    /// deal, so two copies of a game are never on both sides.
    pub fn is_held_out(&self) -> bool {
        let Some(Event::StartRound(deal)) = self.events.get(1) else { return false };
        deal.hands.0[0].as_slice().iter().map(|tile| tile.index()).sum::<usize>() % 5 == 0
    }
}

/// Fits a model. The same games give the same weights.
pub fn fit(games: &[&Game]) -> Model {
    let (mut tenpai, mut wait) = (Samples::default(), Samples::default());
    let mut turn = 0usize;
    for_each_discard(games, |moment| {
        let board = Board::of(&moment.view);
        let unseen = board.unseen.counts();
        turn += 1;
        for (nth, seat) in board.opponents().enumerate() {
            // Three seats in a row see nearly the same opponent, so one of them is enough.
            let (is_tenpai, sampled) = (moment.is_tenpai(seat), (turn / 4 + nth).is_multiple_of(3));
            if !sampled {
                continue;
            }
            let (opponent, mut inputs) = (Opponent::new(&board, seat, &unseen), Listed::default());
            opponent.describe(&mut inputs);
            if !opponent.is_surely_tenpai() {
                tenpai.push(&inputs, is_tenpai, None);
            }
            // The hand is known, so every tile that the seat held is a sample, discarded or not.
            for kind in (board.own.kinds() & opponent.shapes.possible).when(is_tenpai) {
                let (mut inputs, points) = (inputs.clone(), moment.ron_points(seat, kind, turn));
                opponent.describe_tile(kind, &mut inputs);
                wait.push(
                    &inputs,
                    points.is_some(),
                    points.map(|points| points / board.dealer_bonus(seat)),
                );
            }
        }
    });
    let (tenpai, wait) = (tenpai.train(3), wait.train(2));
    // The third net is not read until it is fitted.
    let mut model = Model { win: tenpai.clone(), tenpai, wait };

    let (mut win, mut stories) = (Samples::default(), Vec::new());
    for_each_discard(games, |moment| {
        let board = Board::of(&moment.view);
        // The net gives the chance for a discard that passes.
        if !moment.dealt_in && board.public.tiles_left() > 0 {
            let (chances, mut inputs) =
                (Chances::new(&board, &Threats::new(&model, &board)), Listed::default());
            chances.describe(&mut inputs);
            chances.describe_discard(moment.tile, &mut inputs);
            stories.push(4 * moment.round + board.seat.index());
            win.push(
                &inputs,
                moment.won.is_some(),
                moment.won.map(|points| points / board.dealer_bonus(board.seat)),
            );
        }
    });
    win.smooth(&win.train(2), &stories);
    model.win = win.train(4);
    model
}

//! How well a model's odds match what happened.

use super::Game;
use super::moments::for_each_discard;
use crate::board::Board;
use crate::model::Model;

/// Predictions, each with what really happened.
#[derive(Default)]
pub struct Scored(Vec<(f32, f32)>);

impl Scored {
    fn push(&mut self, predicted: f32, happened: bool) {
        self.0.push((predicted, f32::from(u8::from(happened))));
    }

    /// The number of predictions.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The chance that a case where the thing happened is rated above one where it did not.
    pub fn auc(&self) -> f64 {
        let (mut wins, mut below, mut above) = (0.0, 0.0, 0.0);
        for tied in self.0.chunk_by(|a, b| a.0 == b.0) {
            let happened: f64 = tied.iter().map(|case| f64::from(case.1)).sum();
            let others = tied.len() as f64 - happened;
            wins += happened * (below + others / 2.0);
            (below, above) = (below + others, above + happened);
        }
        wins / (below * above)
    }

    /// The mean prediction and the mean outcome in each of ten bins of equal count.
    pub fn bins(&self) -> Vec<(f64, f64)> {
        let mean = |bin: &[(f32, f32)], pick: fn(&(f32, f32)) -> f32| {
            bin.iter().map(|case| f64::from(pick(case))).sum::<f64>() / bin.len() as f64
        };
        self.0
            .chunks(self.0.len().div_ceil(10).max(1))
            .map(|bin| (mean(bin, |case| case.0), mean(bin, |case| case.1)))
            .collect()
    }

    /// The mean gap between prediction and outcome over the [`bins`](Self::bins).
    pub fn error(&self) -> f64 {
        let bins = self.bins();
        bins.iter().map(|(predicted, happened)| (predicted - happened).abs()).sum::<f64>()
            / bins.len() as f64
    }
}

/// A model's predictions for the discards that were made, and for some that were not.
#[derive(Default)]
pub struct Judgement {
    /// Whether the discard was won on.
    pub deal_in: Scored,
    /// Whether each legal discard, made or not, could have been won on.
    pub any_deal_in: Scored,
    /// Whether the seat won the round.
    pub win: Scored,
    /// Whether each opponent who is not in riichi was tenpai.
    pub tenpai: Scored,
    /// The points of the seat's win.
    pub value: Scored,
    /// The points paid for a deal-in.
    pub loss: Scored,
    /// The tiles that were given a chance of exactly 0 but could be won on.
    pub false_zeros: usize,
}

/// Runs a model over every discard of these games.
pub fn judge(model: &Model, games: &[&Game]) -> Judgement {
    let mut all = Judgement::default();
    for_each_discard(games, |moment| {
        let (odds, public) = (model.odds(&moment.view), moment.view.public());
        let opponents = public.players().seats().without(moment.view.seat());
        for seat in opponents.into_iter().filter(|&seat| !public.riichi().contains(seat)) {
            all.tenpai.push(odds.tenpai[seat], moment.is_tenpai(seat));
        }
        for discard in &odds.discards {
            let mut winners = opponents
                .into_iter()
                .filter(|&seat| moment.ron_points(seat, discard.tile.kind(), 0).is_some());
            all.any_deal_in.push(discard.deal_in, winners.clone().next().is_some());
            all.false_zeros += usize::from(winners.any(|seat| discard.deal_in_to[seat] == 0.0));
        }
        let made = odds.discard(moment.tile).expect("the discard was legal");
        all.deal_in.push(made.deal_in, moment.dealt_in);
        all.win.push(made.win, moment.won.is_some());
        let honba = Board::of(&moment.view).honba_points();
        all.value.0.extend(moment.won.map(|points| (made.value, points + honba)));
        all.loss.0.extend(moment.dealt_in.then_some((made.loss, moment.paid)));
    });
    for scored in [
        &mut all.deal_in,
        &mut all.any_deal_in,
        &mut all.win,
        &mut all.tenpai,
        &mut all.value,
        &mut all.loss,
    ] {
        scored.0.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
    all
}

//! The geometry of the site's charts. The templates draw them as SVG.

use std::ops::RangeInclusive;

use crate::rating::Rating;
use crate::store::Bot;

/// Maps ratings to a stretch of a drawing.
pub struct Scale {
    low: f64,
    high: f64,
    onto: RangeInclusive<f64>,
}

impl Scale {
    /// A scale that holds three deviations on both sides of each rating.
    fn new(ratings: impl Iterator<Item = Rating> + Clone, onto: RangeInclusive<f64>) -> Scale {
        let low = ratings.clone().map(|rating| rating.at(-3.0)).fold(f64::INFINITY, f64::min);
        let high = ratings.map(|rating| rating.at(3.0)).fold(f64::NEG_INFINITY, f64::max);
        Scale { low: low - 10.0, high: high + 10.0, onto }
    }

    /// For a leaderboard's bars, in percent.
    pub fn of(bots: &[Bot]) -> Scale {
        Scale::new(bots.iter().map(Bot::rating), 0.0..=100.0)
    }

    fn place(&self, value: f64) -> f64 {
        let share = (value - self.low) / (self.high - self.low);
        (10.0 * (self.onto.start() + share * (self.onto.end() - self.onto.start()))).round() / 10.0
    }

    /// Where a bot's range begins, its middle, and where it ends.
    pub fn range(&self, bot: &Bot) -> [f64; 3] {
        [-3.0, 0.0, 3.0].map(|deviations| self.place(bot.rating().at(deviations)))
    }
}

/// A bot's rating over its games, in a box of 100 by 100.
pub struct Chart {
    /// Points of the rating, of the estimated skill, and of the outline of the range.
    pub rating: String,
    pub skill: String,
    pub band: String,
    /// Each tick's position and label.
    pub levels: Vec<(f64, i64)>,
    pub counts: Vec<(f64, i64)>,
}

/// The multiples of 1, 2 or 5 times a power of ten in a range, six at most.
fn ticks(low: f64, high: f64) -> impl Iterator<Item = i64> {
    let steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
    let step = steps.into_iter().find(|&step| (high - low) / (step as f64) < 6.0).unwrap_or(1);
    ((low / step as f64).ceil() as i64..=(high / step as f64).floor() as i64)
        .map(move |nth| nth * step)
}

impl Chart {
    /// `history` is ratings by the number of games played, of which the last is at least 1.
    pub fn new(history: &[(i64, Rating)]) -> Chart {
        let scale = Scale::new(history.iter().map(|point| point.1), 100.0..=0.0);
        let games = history.last().map_or(1, |point| point.0) as f64;
        let across = |nth: i64| (1000.0 * nth as f64 / games).round() / 10.0;
        let line = |deviations: f64| -> Vec<String> {
            let point = |(nth, rating): &(i64, Rating)| {
                format!("{},{}", across(*nth), scale.place(rating.at(deviations)))
            };
            history.iter().map(point).collect()
        };
        let outline: Vec<_> = line(-3.0).into_iter().chain(line(3.0).into_iter().rev()).collect();
        Chart {
            rating: line(-3.0).join(" "),
            skill: line(0.0).join(" "),
            band: outline.join(" "),
            levels: ticks(scale.low, scale.high)
                .map(|level| (scale.place(level as f64), level))
                .collect(),
            counts: ticks(0.0, games).map(|nth| (across(nth), nth)).collect(),
        }
    }
}

//! OpenSkill's Plackett-Luce model: algorithm 4 of Weng and Lin, "A Bayesian Approximation Method
//! for Online Ranking" (JMLR 12, 2011), for teams of one and no ties.

const BETA: f64 = 25.0 / 6.0;
const KAPPA: f64 = 0.0001;
const TAU: f64 = 0.3;

/// What is believed about a bot's skill: a normal distribution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    /// The mean.
    pub mu: f64,
    /// The standard deviation.
    pub sigma: f64,
}

/// A newcomer's.
impl Default for Rating {
    fn default() -> Rating {
        Rating { mu: 25.0, sigma: 25.0 / 3.0 }
    }
}

impl Rating {
    /// The skill this many deviations from the mean, on the scale that is shown.
    pub fn at(self, deviations: f64) -> f64 {
        1500.0 + 20.0 * (self.mu + deviations * self.sigma)
    }

    /// The rating that is shown: a skill that the bot almost surely has.
    pub fn shown(self) -> i64 {
        self.at(-3.0).round() as i64
    }

    /// One deviation on that scale.
    pub fn uncertainty(self) -> i64 {
        (20.0 * self.sigma).round() as i64
    }

    /// The ratings after a game, from each seat's rating and place.
    ///
    /// ```
    /// use shiai_arena::Rating;
    ///
    /// let after = Rating::after(&[1, 2, 3, 4].map(|rank| (Rating::default(), rank)));
    /// assert_eq!((Rating::default().shown(), after[0].shown()), (1500, 1560));
    /// ```
    pub fn after(seats: &[(Rating, u8)]) -> Vec<Rating> {
        let variance = |rating: &Rating| rating.sigma.powi(2) + TAU.powi(2);
        let c = seats.iter().map(|(rating, _)| variance(rating) + BETA.powi(2)).sum::<f64>().sqrt();
        let strength = |rating: &Rating| (rating.mu / c).exp();
        let contenders = |place: u8| seats.iter().filter(move |(_, rank)| *rank >= place);
        let update = |(rating, rank): &(Rating, u8)| {
            // Its chance to take each place that it was still in for.
            let chances = (1..=*rank).map(|place| {
                strength(rating) / contenders(place).map(|(other, _)| strength(other)).sum::<f64>()
            });
            let omega = (1.0 - chances.clone().sum::<f64>()) * variance(rating) / c;
            let sigma = variance(rating).sqrt();
            let delta = chances.map(|p| p * (1.0 - p)).sum::<f64>() * (sigma / c).powi(3);
            Rating { mu: rating.mu + omega, sigma: sigma * (1.0 - delta).max(KAPPA).sqrt() }
        };
        seats.iter().map(update).collect()
    }
}

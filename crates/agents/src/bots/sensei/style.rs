//! The numbers that shape sensei's play.

/// Sensei's temperament, and what it assumes of its opponents. The defaults were tuned in matches.
///
/// ```
/// use shiai_agents::{Sensei, Style};
///
/// let reckless = Sensei::new(Style { caution: 0.5, ..Style::default() });
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// Multiplies what a deal-in on this discard costs.
    pub caution: f32,
    /// The chance that a later discard deals in to an opponent who is tenpai now.
    pub later_danger: f32,
    /// The same for an opponent who only becomes tenpai later.
    pub unseen_danger: f32,
    /// How much a lack of safe tiles counts against a hand that is being pushed; 1 when folding.
    pub safety_reserve: f32,
    /// The chance a turn that a tenpai opponent wins.
    pub opponent_speed: f32,
    /// What a round costs a seat that does not win it, in points.
    pub losing_cost: f32,
    /// What being tenpai when the wall runs out is worth, in points.
    pub tenpai_bonus: f32,
    /// How many rons come for each self-draw, in riichi.
    pub riichi_rons: f32,
    /// The same for a hand that is not in riichi.
    pub silent_rons: f32,
    /// How often one opponent's discard supplies a call, for each time that the tile is drawn.
    pub call_supply: f32,
    /// Multiplies the value of opening a closed hand.
    pub openness: f32,
    /// How much tiles that could improve the hand's shape count.
    pub flexibility: f32,
    /// Multiplies the value of a hand that makes a kan, for the new dora and the extra draw.
    pub kan_bonus: f32,
    /// The share of plain points, rather than of final place, in what it plays for.
    pub greed: f32,
}

impl Default for Style {
    fn default() -> Style {
        Style {
            caution: 1.0,
            later_danger: 0.042,
            unseen_danger: 0.02,
            safety_reserve: 0.25,
            opponent_speed: 0.12,
            losing_cost: 1700.0,
            tenpai_bonus: 2400.0,
            riichi_rons: 1.9,
            silent_rons: 2.15,
            call_supply: 0.75,
            openness: 0.95,
            flexibility: 0.3,
            kan_bonus: 1.2,
            greed: 0.1,
        }
    }
}

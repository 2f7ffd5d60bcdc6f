//! How many games duplicate deals and measured luck need, for each that unpaired play needs.
//!
//! `cargo run --release -p shiai-agents --example variance [GAMES]`

use shiai_agents::{BotKind, Entrant, Match, RankVariance, Sensei, Style};
use shiai_riichi::Rules;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let games = std::env::args().nth(1).map_or(Ok(2000), |games| games.parse())?;
    let bold = |_| Sensei::new(Style { caution: 0.5, ..Style::default() });
    for (opponent, mode) in [
        (BotKind::Greedy.into(), "4p-red-half"),
        (Entrant::custom("sensei with half its caution", bold), "4p-red-half"),
        (BotKind::Greedy.into(), "3p-red-half"),
    ] {
        let (rules, agents) = (Rules::tenhou(mode.parse()?), [BotKind::Sensei.into(), opponent]);
        let report = Match::new(rules, agents, games, 1)?.run(|_| {})?;
        let RankVariance { unpaired, paired, adjusted } = report.rank_variance;
        println!(
            "{mode}, against {}: rank {:.3}, adjusted {:.3}; duplicate {:.2}, without luck {:.2}",
            report.agents[1].name,
            report.agents[0].mean_rank.mean,
            report.agents[0].adjusted_rank.mean,
            paired / unpaired,
            adjusted / unpaired,
        );
    }
    Ok(())
}

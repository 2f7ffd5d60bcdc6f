//! The built-in odds: on real games that they were not fitted to, and on self-play.

#[path = "../examples/fit/corpus.rs"]
mod corpus;

use std::path::Path;

use shiai_odds::fit::{Game, judge};
use shiai_odds::{Model, Odds};
use shiai_riichi::{Action, Efficiency, Mode, Players, Rules, Seat, Table, View};

#[test]
#[ignore = "needs SHIAI_TEST_DATA"]
fn held_out_games_are_ranked_and_calibrated() {
    let data = std::env::var_os("SHIAI_TEST_DATA").expect("SHIAI_TEST_DATA is set");
    let games = corpus::games(&Path::new(&data).join("corpus/tenhou-xml"));
    for (players, least_win_auc) in [(Players::Four, 0.76), (Players::Three, 0.755)] {
        let held_out: Vec<&Game> = games
            .iter()
            .filter(|game| game.is_held_out() && game.rules.players() == players)
            .collect();
        let all = judge(Model::built_in(), &held_out);
        assert!(all.deal_in.count() > 40_000);
        assert_eq!(all.false_zeros, 0);
        assert!(all.deal_in.auc() >= 0.92 && all.deal_in.error() <= 0.002, "{players:?}");
        assert!(all.any_deal_in.error() <= 0.002, "{players:?}");
        assert!(all.win.auc() >= least_win_auc && all.win.error() <= 0.015, "{players:?}");
        assert!(all.tenpai.auc() >= 0.9 && all.tenpai.error() <= 0.01, "{players:?}");
        assert!(all.value.error() < 400.0 && all.loss.error() < 900.0, "{players:?}");
    }
}

/// Plays games that reach riichi, calls and kans, and shows each decision.
fn self_play(games: u64, mut visit: impl FnMut(&Table, &View)) {
    for seed in 0..games {
        let mode = Mode::ALL[[1, 4][seed as usize % 2]];
        let mut table =
            Table::new([Rules::tenhou, Rules::mjsoul][seed as usize / 2 % 2](mode), seed, &mut ());
        let mut luck = seed as u32;
        while let Some(view) = table.next_view() {
            visit(&table, &view);
            luck = luck.wrapping_mul(2_654_435_761).wrapping_add(12_345);
            let best = Efficiency::new(&view.private().tiles(), mode.players).best_discards()
                & view.discardable();
            let riichi = Some(Action::Riichi).filter(|&riichi| view.legal().contains(riichi));
            let discard = best
                .into_iter()
                .last()
                .and_then(|kind| view.discard_of(kind.into()))
                .filter(|_| luck >> 28 != 0);
            let action = riichi.or(discard).or(view.legal().pick(luck)).unwrap();
            table.step(view.seat(), action, &mut ()).unwrap();
        }
    }
}

#[test]
fn exactly_the_legal_discards_have_odds_and_all_are_in_range() {
    self_play(12, |_, view| {
        let odds = Odds::of(view);
        let mut legal: Vec<_> =
            view.legal().into_iter().filter_map(|action| view.discarded_by(action)).collect();
        legal.sort();
        legal.dedup();
        assert_eq!(odds.discards.iter().map(|odds| odds.tile).collect::<Vec<_>>(), legal);
        assert_eq!(odds.tenpai[view.seat()], 0.0);
        for discard in odds.discards {
            assert!(
                discard.win >= 0.0
                    && discard.deal_in >= 0.0
                    && discard.win + discard.deal_in <= 1.0
            );
            assert!((1000.0..200_000.0).contains(&discard.value));
            assert_eq!(discard.loss >= 1000.0, discard.deal_in > 0.0);
        }
    });
}

#[test]
fn a_tile_gets_zero_if_it_is_safe_and_never_if_it_could_be_won_on() {
    let (mut safe, mut deadly) = (0, 0);
    self_play(40, |table, view| {
        let (odds, public) = (Odds::of(view), view.public());
        for seat in public.players().seats().without(view.seat()) {
            assert!(!public.riichi().contains(seat) || odds.tenpai[seat] == 1.0);
            for discard in odds.discards {
                let (kind, opponent) = (discard.tile.kind(), table.view(seat));
                if public.safe_against(seat).contains(kind) {
                    safe += 1;
                    assert_eq!(discard.deal_in_to[seat], 0.0);
                } else if opponent.private().waits().contains(kind) && !opponent.is_furiten() {
                    deadly += 1;
                    assert!(discard.deal_in_to[seat] > 0.0);
                }
            }
        }
    });
    assert!(safe > 1000 && deadly > 1000, "{safe} {deadly}");
}

#[test]
fn a_seat_with_no_tiles_has_no_odds() {
    let rules = Rules::default();
    let table = Table::at(rules, rules.opening(), None, &mut ()).unwrap();
    assert_eq!(Odds::of(&table.view(Seat::ALL[0])), Odds::default());
}

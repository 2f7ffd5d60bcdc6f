//! Plays the same games on our referee and on RiichiEnv's, comparing every legal set, payment and
//! next round. Logs cannot show a move that is offered wrongly; this can.

use std::collections::HashMap;

use fastrand::Rng;
use shiai_riichi::*;

use crate::play::{Coverage, choose_action, lively_wall};
use crate::riichienv::Peer;

/// For each of the four tests.
const DECISIONS: usize = 260_000;

fn play_round(table: &mut Table, peer: &mut Peer, rng: &mut Rng, seen: &mut Coverage) {
    let wall = lively_wall(table.public().rules(), rng);
    peer.deal(table.public().position(), &wall);
    table.deal(&wall, &mut ()).unwrap();
    let (calls, mut events) = ([0, 15, 60][rng.usize(..3)], Vec::new());

    while !table.asked().is_empty() {
        let (before, mut answers) = (*table, HashMap::new());
        let public = before.public();
        if public.phase() == Phase::Turn {
            assert_eq!(public.indicators(), peer.indicators(), "{before:?}");
        }
        for seat in public.players().seats() {
            let (view, legal) = (before.view(seat), peer.legal(seat, public));
            assert_eq!(view.legal(), legal.iter().map(|pair| pair.0).collect(), "{view:?}");
            let waited_for = |offer: Move| {
                offer.seat() != seat && view.private().waits().contains(offer.tile().kind())
            };
            if public.offer().is_some_and(waited_for) && view.is_furiten() {
                seen.add("furiten", 1);
            }
            if before.asked().contains(seat) {
                let action = choose_action(&view, calls, rng);
                table.step(seat, action, &mut events).unwrap();
                answers.insert(
                    seat.index() as u8,
                    legal.into_iter().find(|pair| pair.0 == action).unwrap().1,
                );
            }
        }
        seen.add("decisions", answers.len());
        peer.step(&answers);
    }
    events.iter().for_each(|event| seen.note(event));
    assert_eq!(
        (table.is_over(), *table.public().position()),
        (peer.is_over(), peer.position()),
        "{events:#?}"
    );
}

fn compare(players: Players, preset: Preset) {
    let mut rng = Rng::with_seed(players.count() as u64 * 10 + preset as u64);
    let mut seen = Coverage::default();
    while seen.of("decisions") < DECISIONS {
        let length = if rng.bool() { Length::East } else { Length::Half };
        let rules = preset.rules(Mode { players, length });
        // Lively walls bust someone early, so games also start late.
        let dealer = Seat::ALL[rng.usize(..players.count())];
        let round = Round { wind: Wind::ALL[rng.usize(..=length as usize)], dealer };
        let mut table =
            Table::at(rules, Position { round, ..rules.opening() }, None, &mut ()).unwrap();
        let mut peer = Peer::new(&rules, preset);
        while table.needs_wall() {
            play_round(&mut table, &mut peer, &mut rng, &mut seen);
        }
    }
    println!("{players:?} {preset}: {seen:?}");
    seen.require(500, &["riichi stick", "tsumo", "ron", "game", "pon"]);
    seen.require(100, &["open kan", "closed kan", "added kan", "furiten", "ippatsu"]);
    seen.require(3, &["chankan", "rinshan", "haitei", "houtei", "four kans", "nine terminals"]);
    seen.require(
        1000,
        &["exhaustive draw", if players == Players::Four { "chi" } else { "north set aside" }],
    );
}

#[test]
fn four_players_by_tenhou_rules() {
    compare(Players::Four, Preset::Tenhou);
}

#[test]
fn four_players_by_mjsoul_rules() {
    compare(Players::Four, Preset::Mjsoul);
}

#[test]
fn three_players_by_tenhou_rules() {
    compare(Players::Three, Preset::Tenhou);
}

#[test]
fn three_players_by_mjsoul_rules() {
    compare(Players::Three, Preset::Mjsoul);
}

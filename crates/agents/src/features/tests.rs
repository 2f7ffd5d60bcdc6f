//! Each plane is compared with a slow and plain reading of its description.

use std::collections::HashSet;

use shiai_riichi::{
    Action, Hand, Kind, KindSet, MeldKind, Mode, Phase, Rules, Seat, Table, Tile, Tracker, View,
};

use super::{Encoder, Rivers, mask, planes};
use crate::{Agent, Greedy, Random};

/// Shows `check` each decision of games in which two seats race and the others call at random.
fn decisions(mode: &str, games: u64, mut check: impl FnMut(&View, &[shiai_riichi::Event])) {
    for seed in 0..games {
        let rules = Rules::tenhou(mode.parse::<Mode>().unwrap());
        let (mut events, mut random) = (Vec::new(), Random::new(seed));
        let mut table = Table::new(rules, seed, &mut events);
        while let Some(view) = table.next_view() {
            check(&view, &events);
            events.clear();
            let races = (view.seat().index() as u64 + seed).is_multiple_of(2);
            let action = if races { Greedy.act(&view) } else { random.act(&view) };
            table.step(view.seat(), action, &mut events).unwrap();
        }
    }
}

fn encoded(encoder: Encoder, view: &View) -> Vec<u8> {
    let mut bytes = vec![77; encoder.size()];
    encoder.encode(view, &mut bytes);
    bytes
}

fn flag(condition: bool) -> usize {
    255 * usize::from(condition)
}

fn useful(hand: &Hand, view: &View) -> KindSet {
    let players = view.public().players();
    let helps = |&kind: &Kind| {
        hand.count(kind) < 4 && hand.with(kind.into()).shanten(players) < hand.shanten(players)
    };
    players.kinds().into_iter().filter(helps).collect()
}

fn common(name: &str, view: &View) -> [usize; Kind::COUNT] {
    let (public, tiles) = (view.public(), view.private().tiles());
    let (players, position) = (public.players(), public.position());
    let shanten = tiles.shanten(players);
    let after = |kind: Kind| tiles.without(Tile::plain(kind));
    let keeps =
        |kind| view.discardable().contains(kind) && after(kind).shanten(players) == shanten.max(0);
    let all_useful = match (name, tiles.len() % 3) {
        _ if shanten > 2 => KindSet::EMPTY,
        ("useful" | "waits", 1) => useful(&tiles, view),
        ("useful" | "waits", _) => (KindSet::ALL.into_iter().filter(|&kind| keeps(kind)))
            .flat_map(|kind| useful(&after(kind), view))
            .collect(),
        _ => KindSet::EMPTY,
    };
    std::array::from_fn(|index| {
        let kind = Kind::from_index(index).unwrap();
        match name {
            "hand_1" | "hand_2" | "hand_3" | "hand_4" => {
                flag(tiles.count(kind) >= name[5..].parse().unwrap())
            }
            "hand_red" => flag(tiles.iter().any(|tile| tile.is_red() && tile.kind() == kind)),
            "drawn" => (view.private().drawn().filter(|tile| tile.kind() == kind))
                .map_or(0, |tile| if tile.is_red() { 255 } else { 128 }),
            "discardable" => flag(
                (view.legal().into_iter().filter_map(|action| view.discarded_by(action)))
                    .any(|tile| tile.kind() == kind),
            ),
            "shanten" => 36 * (shanten + 1) as usize,
            "keeps_shanten" => flag(keeps(kind)),
            "acceptance" if keeps(kind) && shanten <= 2 => {
                3 * view.unseen().count_in(useful(&after(kind), view))
            }
            "acceptance" => 0,
            "useful" => flag(all_useful.contains(kind)),
            "waits" => flag(all_useful.contains(kind) && shanten <= 0),
            "furiten" => flag(view.is_furiten()),
            "offer" => flag(public.offer().is_some_and(|offer| offer.tile().kind() == kind)),
            "offer_red" => flag(public.offer().is_some_and(|offer| offer.tile().is_red())),
            "turn" if public.turn() == view.seat() => 0,
            "turn" if public.turn() == players.next(view.seat()) => 85,
            "turn" => {
                if players.next(public.turn()) == view.seat() {
                    255
                } else {
                    170
                }
            }
            "dora" => {
                63 * public.indicators().iter().filter(|t| t.indicates(players) == kind).count()
            }
            "seen" => 63 * public.seen().count(kind),
            "unseen" if !players.kinds().contains(kind) => 0,
            "unseen" => 63 * (4 - public.seen().count(kind) - tiles.count(kind)),
            "tiles_left" => 3 * public.tiles_left(),
            "round_wind" => flag(position.round.wind.kind() == kind),
            "rounds_left" => {
                let later =
                    std::iter::successors(position.round.next(players), |r| r.next(players));
                36 * later.filter(|round| (round.wind as usize) < 2).count()
            }
            "honba" => 25 * usize::from(position.honba),
            "sticks" => 25 * usize::from(position.sticks),
            _ => panic!("{name} is not described"),
        }
    })
}

fn of_seat(name: &str, view: &View, seat: Seat) -> [usize; Kind::COUNT] {
    let public = view.public();
    let mut river: Vec<_> = public.moves().iter().rev().enumerate().collect();
    river.retain(|(_, made)| made.is_discard() && made.seat() == seat);
    std::array::from_fn(|index| {
        let kind = Kind::from_index(index).unwrap();
        let copies = || river.iter().filter(|(_, made)| made.tile().kind() == kind);
        let marks = |marked: fn(shiai_riichi::Move) -> bool| {
            copies().zip([128, 64, 32, 16]).filter(|(copy, _)| marked(*copy.1)).map(|x| x.1).sum()
        };
        let melded = |kinds: &[MeldKind]| {
            let melds = public.melds(seat).iter().filter(|meld| kinds.contains(&meld.kind()));
            63 * melds.flat_map(|meld| meld.tiles()).filter(|tile| tile.kind() == kind).count()
        };
        match name {
            "river_1" | "river_2" | "river_3" | "river_4" => copies()
                .nth(name[6..].parse::<usize>().unwrap() - 1)
                .map_or(0, |(age, _)| 255 - 2 * age),
            "tsumogiri" => marks(|made| made.is_tsumogiri()),
            "called" => marks(|made| made.is_called()),
            "river_red" => marks(|made| made.tile().is_red()),
            "riichi_tile" => marks(|made| made.is_riichi()),
            "safe" => flag(copies().count() > 0 || public.passed(seat).contains(kind)),
            "chi" => melded(&[MeldKind::Chi]),
            "pon" => melded(&[MeldKind::Pon, MeldKind::OpenKan, MeldKind::AddedKan]),
            "declared" => {
                let kita = if kind == Kind::NORTH { public.kita(seat) } else { 0 };
                melded(&[MeldKind::ClosedKan]) + 63 * usize::from(kita)
            }
            "meld_red" => flag(
                (public.melds(seat).iter().flat_map(|meld| meld.tiles()))
                    .any(|tile| tile.is_red() && tile.kind() == kind),
            ),
            "riichi" if public.phase() == Phase::RiichiDiscard && public.turn() == seat => 128,
            "riichi" => flag(public.riichi().contains(seat)),
            "ippatsu" => flag(public.ippatsu().contains(seat)),
            "wind" => flag(public.seat_wind(seat).kind() == kind),
            "score" => public.position().scores[seat].0.max(0) as usize / 400,
            "rank" => 63 * usize::from(public.position().ranks(public.players())[seat]),
            _ => panic!("{name} is not described"),
        }
    })
}

fn described(name: &str, view: &View) -> [u8; Kind::COUNT] {
    let (players, me) = (view.public().players(), view.seat());
    let values = match name.split_once('.') {
        None => common(name, view),
        Some(("self", name)) => of_seat(name, view, me),
        Some(("next", name)) => of_seat(name, view, players.next(me)),
        Some(("previous", name)) => of_seat(name, view, players.after(me, players.count() - 1)),
        Some(_) if players.count() == 3 => [0; Kind::COUNT],
        Some((_, name)) => of_seat(name, view, players.after(me, 2)),
    };
    values.map(|value| value.min(255) as u8)
}

#[test]
fn each_plane_is_as_described() {
    let names: Vec<String> = planes::names().collect();
    for mode in ["4p-red-half", "3p-red-half"] {
        decisions(mode, 3, |view, _| {
            for (name, plane) in names.iter().zip(encoded(Encoder::Planes, view).chunks(34)) {
                assert_eq!(plane, described(name, view), "{name} in {view:?}");
            }
        });
    }
}

#[test]
fn no_plane_is_constant() {
    let mut values = vec![HashSet::new(); planes::COUNT];
    decisions("4p-red-half", 100, |view, _| {
        for (seen, plane) in values.iter_mut().zip(encoded(Encoder::Planes, view).chunks(34)) {
            if seen.len() < 2 {
                seen.insert(plane.to_vec());
            }
        }
    });
    let constant = planes::names().zip(values).filter(|(_, seen)| seen.len() < 2);
    assert_eq!(constant.map(|(name, _)| name).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_seat_that_follows_its_own_stream_gets_the_same_bytes() {
    for mode in ["4p-red-half", "3p-red-half"] {
        let mut trackers = [Tracker::new(Rules::tenhou(mode.parse().unwrap())); 4];
        decisions(mode, 2, |view, events| {
            for seat in view.public().players().seats() {
                let tracker = &mut trackers[seat.index()];
                events.iter().for_each(|event| tracker.apply(&event.seen_by(seat)).unwrap());
            }
            let remote = trackers[view.seat().index()].view(view.seat()).unwrap();
            for &encoder in Encoder::ALL {
                assert_eq!(encoded(encoder, &remote), encoded(encoder, view));
            }
        });
    }
}

#[test]
fn the_mask_holds_the_legal_ids() {
    decisions("4p-red-half", 5, |view, _| {
        let legal = |id| view.legal().contains(Action::from_id(id).unwrap());
        assert_eq!(mask(view.legal()), std::array::from_fn(legal));
    });
}

#[test]
fn an_id_of_another_version_is_refused() {
    assert_eq!("planes-v1".parse(), Ok(Encoder::Planes));
    assert!("planes-v2".parse::<Encoder>().is_err());
}

#[test]
fn the_tokens_hold_the_hand_the_rivers_and_the_melds() {
    use super::tokens::{Token, WIDTH};
    let mut sorts = HashSet::new();
    for mode in ["4p-red-half", "3p-red-half"] {
        decisions(mode, 12, |view, _| {
            let (bytes, public) = (encoded(Encoder::Tokens, view), view.public());
            let rows = bytes.as_chunks::<WIDTH>().0;
            assert!(rows.is_sorted_by_key(|row| *row == [0; WIDTH]));
            sorts.extend(rows.iter().map(|row| row[0]));
            let of = |tokens: &[Token], slot: u8| -> Vec<(Tile, u8)> {
                let is_it = |row: &&[u8; WIDTH]| {
                    row[1] == slot && tokens.iter().any(|&token| token as u8 == row[0])
                };
                rows.iter()
                    .filter(is_it)
                    .map(|row| (Tile::from_index(usize::from(row[2]) - 1).unwrap(), row[3]))
                    .collect()
            };
            let held = of(&[Token::Hand, Token::Drawn], 1);
            assert_eq!(held.iter().map(|tile| tile.0).collect::<Hand>(), view.private().tiles());
            let slots: &[u8] =
                if public.players().count() == 3 { &[1, 2, 4] } else { &[1, 2, 3, 4] };
            for (seat, &slot) in public.players().starting_at(view.seat()).zip(slots) {
                let river = public.river(seat).map(|made| {
                    (
                        made.tile(),
                        u8::from(made.is_tsumogiri())
                            + 2 * u8::from(made.is_riichi())
                            + 4 * u8::from(made.is_called()),
                    )
                });
                assert_eq!(of(&[Token::Discard], slot), river.collect::<Vec<_>>());
                let melds = of(&[Token::Chi, Token::Pon, Token::OpenKan, Token::ClosedKan], slot);
                assert_eq!(melds.len(), public.melds(seat).len());
                for ((tile, value), meld) in melds.into_iter().zip(public.melds(seat)) {
                    assert_eq!(tile.kind().index() - usize::from(value / 2), meld.lowest().index());
                    let added = meld.kind() == MeldKind::AddedKan && meld.tile().is_red();
                    assert_eq!(tile.is_red() || value % 2 == 1 || added, meld.has_red());
                }
                assert_eq!(of(&[Token::Kita], slot).len(), usize::from(public.kita(seat)));
                let score = (public.position().scores[seat].0 / 400).clamp(0, 255) as u8;
                assert_eq!(
                    of(&[Token::Score], slot),
                    [(public.seat_wind(seat).kind().into(), score)]
                );
            }
        });
    }
    assert_eq!(sorts.len(), Token::Kita as usize + 1);
}

#[test]
fn the_odds_follow_the_planes() {
    let names: Vec<String> = super::odds::names().collect();
    for mode in ["4p-red-east", "3p-red-east"] {
        decisions(mode, 1, |view, _| {
            let (bytes, odds) = (encoded(Encoder::PlanesAndOdds, view), shiai_odds::Odds::of(view));
            assert!(bytes.starts_with(&encoded(Encoder::Planes, view)));
            let at = |name: &str, kind: Kind| {
                f32::from(
                    bytes
                        [34 * names.iter().position(|known| known == name).unwrap() + kind.index()],
                ) / 255.0
            };
            let near = |stored: f32, exact: f32| (stored - exact.min(1.0)).abs() < 1.01 / 255.0;
            let players = view.public().players();
            let previous = players.after(view.seat(), players.count() - 1);
            assert!(near(at("previous.tenpai", Kind::EAST), odds.tenpai[previous]));
            for discard in &odds.discards {
                let (kind, red) =
                    (discard.tile.kind(), if discard.tile.is_red() { "red_" } else { "" });
                assert!(near(at(&format!("{red}win"), kind), discard.win));
                assert!(near(at(&format!("{red}value"), kind), discard.value / 51_000.0));
                assert!(near(at("loss", kind), discard.loss / 51_000.0));
                assert!(near(at("deal_in", kind), discard.deal_in.sqrt()));
                assert!(near(at("previous.deal_in", kind), discard.deal_in_to[previous].sqrt()));
                assert_eq!(at("deal_in", kind) == 0.0, discard.deal_in == 0.0);
            }
        });
    }
}

#[test]
fn the_rivers_of_earlier_positions_change_nothing() {
    for mode in ["4p-red-east", "3p-red-east"] {
        let (mut rivers, mut turn) = (Rivers::default(), 0);
        decisions(mode, 12, |view, events| {
            if events.iter().any(|event| matches!(event, shiai_riichi::Event::StartRound(_))) {
                rivers = Rivers::default();
            }
            // A caller need not see every decision.
            turn += 1;
            if turn % 7 < 4 {
                let mut bytes = vec![77];
                Encoder::Planes.append(Some(&mut rivers), view, &mut bytes);
                assert_eq!(bytes[1..], encoded(Encoder::Planes, view));
            }
        });
    }
}

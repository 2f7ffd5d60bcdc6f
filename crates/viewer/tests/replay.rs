//! Replays of bots' games, checked against the engine.

use std::collections::HashSet;

use shiai_agents::{Agent, BotKind, Greedy, play};
use shiai_logs::{Decision, Game, Header, Opinion};
use shiai_riichi::{Action, Event, MeldKind, Mode, Rules, Seat, Table, Tracker, View};
use shiai_viewer::{ActKind, Frame, KeyKind, Outcome, Replay, Review, RoundReplay, SeatState};

/// Plays as `Greedy` does, but now and then at random, so that it calls and breaks tenpai.
struct Erratic(Box<dyn Agent>, u32);

impl Agent for Erratic {
    fn act(&mut self, view: &View) -> Action {
        self.1 += 1;
        if self.1.is_multiple_of(4) { self.0.act(view) } else { Greedy.act(view) }
    }
}

fn game(mode: &str, seed: u64) -> Game {
    let (rules, mut events) = (Rules::tenhou(mode.parse::<Mode>().unwrap()), Vec::new());
    let mut bots = [0, 1, 2, 3].map(|seat| Erratic(Box::new(BotKind::Random.bot(seed + seat)), 0));
    play(&mut Table::new(rules, seed, &mut events), &mut bots, &mut events).unwrap();
    Game {
        header: Header { rules, names: vec![], seed: None, secret: None },
        events,
        decisions: vec![],
        error: None,
    }
}

fn games() -> impl Iterator<Item = Game> {
    (0..12).flat_map(|seed| [game("4p-red-half", seed), game("3p-red-half", seed)])
}

fn state<'a>(round: &'a RoundReplay, frame: &Frame, seat: usize) -> &'a SeatState {
    &round.states[frame.seats[seat]]
}

/// The tracker after each event.
fn trackers(game: &Game) -> Vec<Tracker> {
    let mut tracker = Tracker::new(game.header.rules);
    game.events.iter().map(|event| tracker.apply(event).map(|()| tracker).unwrap()).collect()
}

fn opinions(game: &Game, opinion: impl Fn(&View) -> Opinion) -> Review {
    let mut decisions = Vec::new();
    for (after, tracker) in trackers(game).iter().enumerate() {
        let asked = Seat::ALL
            .into_iter()
            .filter_map(|seat| tracker.view(seat))
            .filter(|view| view.legal().len() > 1);
        decisions.extend(asked.map(|view| Decision {
            after,
            seat: view.seat(),
            opinion: opinion(&view),
        }));
    }
    Review { agent: "test".into(), decisions }
}

#[test]
fn a_tile_is_marked_exactly_if_its_discard_offers_a_ron() {
    let mut rons = 0;
    for game in games() {
        let (replay, trackers) = (Replay::new(&game, None), trackers(&game));
        for round in &replay.rounds {
            for pair in round.frames.windows(2).filter(|pair| pair[1].act.kind == ActKind::Discard)
            {
                let marked = &state(round, &pair[0], pair[1].turn).deals_in;
                let mut views =
                    Seat::ALL.into_iter().filter_map(|seat| trackers[pair[1].step].view(seat));
                let ron = views.any(|view| view.legal().contains(Action::Ron));
                assert_eq!(marked.contains(&pair[1].act.tiles[0]), ron, "step {}", pair[1].step);
                rons += usize::from(ron);
            }
        }
    }
    assert!(rons > 50, "{rons}");
}

#[test]
fn key_events_are_the_changes_between_frames() {
    let mut seen = HashSet::new();
    for game in games() {
        for round in &Replay::new(&game, None).rounds {
            for seat in 0..round.winds.len() {
                let (mut waits, mut expected) = (Vec::new(), Vec::new());
                for (index, frame) in round.frames.iter().enumerate() {
                    let (now, own) = (state(round, frame, seat), frame.actor == Some(seat));
                    let mut expect =
                        |kind, when: bool| expected.extend(when.then_some((frame.step, kind)));
                    expect(KeyKind::Chi, own && frame.act.kind == ActKind::Chi);
                    expect(KeyKind::Pon, own && frame.act.kind == ActKind::Pon);
                    expect(KeyKind::Kan, own && frame.act.kind == ActKind::Kan);
                    expect(KeyKind::Tsumo, own && frame.act.kind == ActKind::Tsumo);
                    expect(KeyKind::Ron, own && frame.act.kind == ActKind::Ron);
                    if now.hand.len() % 3 == 1 {
                        let new: Vec<_> = now.waits.iter().map(|wait| wait.tile).collect();
                        expect(KeyKind::Tenpai, waits.is_empty() && !new.is_empty());
                        expect(KeyKind::TenpaiBroken, !waits.is_empty() && new.is_empty());
                        expect(
                            KeyKind::WaitChanged,
                            !waits.is_empty() && !new.is_empty() && waits != new,
                        );
                        waits = new;
                    }
                    expect(
                        KeyKind::Riichi,
                        now.riichi && !state(round, &round.frames[index - 1], seat).riichi,
                    );
                    let next = round.frames.get(index + 1).map(|next| next.act.kind);
                    expect(
                        KeyKind::DealIn,
                        own && next == Some(ActKind::Ron) && frame.outcome.is_none(),
                    );
                }
                let keys = round.key_events.iter().filter(|key| key.seat == seat);
                assert_eq!(keys.map(|key| (key.step, key.kind)).collect::<Vec<_>>(), expected);
                seen.extend(expected.iter().map(|&(_, kind)| kind as u8));
            }
        }
    }
    assert_eq!(seen.len(), 10, "the games have every sort of key event");
}

#[test]
fn wins_and_deal_ins_have_the_change_of_the_score() {
    let (rules, mut double_rons) = (Rules::default(), 0);
    for seed in 0..40 {
        let mut events = Vec::new();
        play(&mut Table::new(rules, seed, &mut events), &mut [Greedy; 4], &mut events).unwrap();
        let header = Header { rules, names: vec![], seed: None, secret: None };
        let game = Game { header, events, decisions: vec![], error: None };
        for round in &Replay::new(&game, None).rounds {
            let is_win = |frame: &Frame| matches!(frame.outcome, Some(Outcome::Win { .. }));
            let Some(first) = round.frames.iter().position(is_win) else { continue };
            let last = round.frames.iter().rposition(is_win).unwrap();
            double_rons += last - first;
            for key in &round.key_events {
                let [before, after] = [first - 1, last].map(|at| round.frames[at].scores[key.seat]);
                let pays = matches!(key.kind, KeyKind::DealIn | KeyKind::Ron | KeyKind::Tsumo);
                assert_eq!(key.points, pays.then_some(after - before));
            }
        }
    }
    assert!(double_rons > 0);
}

#[test]
fn a_wait_counts_the_copies_that_are_not_on_the_table() {
    for game in games().take(6) {
        for round in &Replay::new(&game, None).rounds {
            for frame in &round.frames {
                let states: Vec<_> =
                    frame.seats.iter().map(|&index| &round.states[index]).collect();
                let closed_kans =
                    states.iter().flat_map(|state| &state.melds).filter(|meld| meld[0].tile == "?");
                let mut open: Vec<_> = closed_kans.flat_map(|kan| [kan[2].tile; 2]).collect();
                for state in &states {
                    let laid = state
                        .melds
                        .iter()
                        .flatten()
                        .chain(&state.river)
                        .filter(|laid| !laid.called);
                    open.extend(laid.flat_map(|laid| laid.added.into_iter().chain([laid.tile])));
                    open.extend(vec!["N"; state.kita.into()]);
                }
                open.extend(&frame.indicators);
                for (own, wait) in
                    states.iter().flat_map(|own| own.waits.iter().map(move |wait| (own, wait)))
                {
                    let same = |tile: &&&str| tile.trim_end_matches('r') == wait.tile;
                    let held = |state: &&SeatState| {
                        state.hand.iter().chain(&state.drawn).filter(same).count()
                    };
                    let hidden = 4 - open.iter().filter(same).count();
                    assert_eq!(wait.live, hidden - held(own));
                    assert_eq!(wait.in_wall, Some(hidden - states.iter().map(held).sum::<usize>()));
                }
            }
        }
    }
}

#[test]
fn a_called_tile_lies_towards_its_seat() {
    let mut seen = HashSet::new();
    for game in games() {
        for round in &Replay::new(&game, None).rounds {
            for frame in &round.frames {
                let Event::Meld { seat, meld } = game.events[frame.step] else { continue };
                let melds = &state(round, frame, seat.index()).melds;
                let added = |laid: &&Vec<shiai_viewer::LaidTile>| {
                    laid.iter().any(|tile| tile.added == Some(meld.tile().mjai()))
                };
                let laid = melds.iter().find(added).or(melds.last()).unwrap();
                let shape: String = laid
                    .iter()
                    .map(|tile| match tile {
                        _ if tile.added.is_some() => '=',
                        _ if tile.sideways => '-',
                        _ if tile.tile == "?" => '#',
                        _ => '|',
                    })
                    .collect();
                // From itself, the right, across and the left.
                let shapes = match meld.kind() {
                    MeldKind::Chi | MeldKind::Pon => ["", "||-", "|-|", "-||"],
                    MeldKind::OpenKan => ["", "|||-", "|-||", "-|||"],
                    MeldKind::AddedKan => ["", "||=", "|=|", "=||"],
                    MeldKind::ClosedKan => ["#||#"; 4],
                };
                assert_eq!(shape, shapes[(4 + meld.from().index() - seat.index()) % 4]);
                assert_eq!(
                    laid.iter().find(|tile| tile.sideways).map(|tile| tile.tile),
                    meld.called().map(|tile| tile.mjai())
                );
                seen.insert(shape);
            }
        }
    }
    assert!(seen.len() >= 6, "{seen:?}");
}

#[test]
fn one_seats_view_has_the_same_table_with_other_hands_face_down() {
    for whole in games().take(6) {
        let events = whole.events.iter().map(|event| event.seen_by(Seat::ALL[1])).collect();
        let seen = Game { header: whole.header.clone(), events, decisions: vec![], error: None };
        let (whole, seen) = (Replay::new(&whole, None), Replay::new(&seen, None));
        assert_eq!((seen.error, seen.rounds.len()), (None, whole.rounds.len()));
        for (whole, seen) in whole.rounds.iter().zip(&seen.rounds) {
            for (all, own) in whole.frames.iter().zip(&seen.frames) {
                assert_eq!(own.odds, if own.turn == 1 { &all.odds[..] } else { &[] });
                for seat in 0..all.seats.len() {
                    let (all, own) = (state(whole, all, seat), state(seen, own, seat));
                    let hand = if seat == 1 || own.shown {
                        all.hand.clone()
                    } else {
                        vec!["?"; all.hand.len()]
                    };
                    assert_eq!(
                        (&own.hand, &own.river, &own.melds),
                        (&hand, &all.river, &all.melds)
                    );
                    assert_eq!(own.drawn.is_some(), all.drawn.is_some());
                    assert!(own.waits.iter().all(|wait| seat == 1 && wait.in_wall.is_none()));
                }
            }
        }
    }
}

#[test]
fn a_review_lists_its_largest_disagreements_first() {
    let game = game("4p-red-half", 1);
    // It likes high ids best, so its lead is the distance between two ids.
    let by_id = |view: &View| {
        let scores = view.legal().into_iter().map(|action| (action, action.id() as f32));
        Opinion::of_scores(scores, 10.0, String::new()).unwrap()
    };
    let replay = Replay::new(&game, Some(&opinions(&game, by_id)));
    let (review, trackers) = (replay.review.unwrap(), trackers(&game));
    let keys = replay.rounds.iter().flat_map(|round| &round.key_events);
    assert_eq!(keys.filter(|key| key.kind == KeyKind::Disagreement).count(), 12);
    let leads = review.disagreements.iter().map(|key| {
        let best = by_id(&trackers[key.step].view(Seat::ALL[key.seat]).unwrap()).action;
        let played = game.events[key.step + 1].action().unwrap_or(Action::Pass);
        best.id() - played.id()
    });
    let leads: Vec<usize> = leads.collect();
    assert!(leads.is_sorted_by(|a, b| a >= b) && leads[11] >= 30, "{leads:?}");
}

#[test]
fn a_player_agrees_with_itself() {
    let (rules, mut events) = (Rules::default(), Vec::new());
    play(&mut Table::new(rules, 5, &mut events), &mut [Greedy; 4], &mut events).unwrap();
    let game = Game { events, ..game("4p-red-half", 0) };
    let review =
        Replay::new(&game, Some(&opinions(&game, |view| Greedy.act(view).into()))).review.unwrap();
    assert!(review.seats.iter().all(|seat| seat.decisions > 50 && seat.agreed == seat.decisions));
    assert_eq!(review.disagreements, []);
}

#[test]
#[ignore = "needs the real games in SHIAI_TEST_DATA"]
fn real_games_replay_to_their_results() {
    let data = std::path::PathBuf::from(std::env::var("SHIAI_TEST_DATA").expect("SHIAI_TEST_DATA"));
    let mut wins = 0;
    for source in shiai_logs::find_logs(&data.join("corpus/tenhou-xml/3p"))
        .step_by(20)
        .chain(shiai_logs::find_logs(&data.join("corpus/tenhou-xml/4p")).step_by(40))
    {
        let replay =
            Replay::new(&shiai_logs::replay(&shiai_logs::read(&source.path).unwrap()[0]), None);
        assert_eq!(replay.error, None, "{:?}", source.path);
        for round in &replay.rounds {
            for frame in &round.frames {
                let Some(Outcome::Win { seat, yaku, han, .. }) = &frame.outcome else { continue };
                let waits = &state(round, frame, *seat).waits;
                assert!(waits.iter().any(|wait| frame.act.tiles[0].starts_with(wait.tile)));
                assert_eq!(yaku.iter().map(|line| line.han).sum::<u8>(), *han);
                wins += 1;
            }
        }
    }
    assert!(wins > 300);
}

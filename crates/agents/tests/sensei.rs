//! The built-in bots' play: positions with a plain best move, and whole games.

use shiai_agents::{Agent, Bot, BotKind, Greedy, Odds, Sensei, play};
use shiai_eval::derive_seed;
use shiai_logs::Opinion;
use shiai_riichi::{
    Action, Deal, Event, Mode, PerSeat, Points, Position, Round, Rules, Seat, Table, Tiles,
    Tracker, Wind, parse_tiles,
};

const ME: Seat = Seat::ALL[1];

/// A game as seat 1 sees it.
struct Scene(Tracker);

impl Scene {
    fn at(position: Position, hand: &str, indicator: &str) -> Scene {
        let mut hands = PerSeat::default();
        hands[ME] = Tiles::new(&parse_tiles(hand).unwrap()).unwrap();
        Scene(Tracker::new(Rules::default())).then(Event::StartRound(Deal {
            position,
            indicator: indicator.parse().unwrap(),
            hands,
        }))
    }

    fn new(hand: &str, indicator: &str) -> Scene {
        Scene::at(Rules::default().opening(), hand, indicator)
    }

    fn then(mut self, event: Event) -> Scene {
        self.0.apply(&event).unwrap();
        self
    }

    /// Seats take turns to draw and discard these tiles; `!` marks a riichi, and `+` a draw to keep.
    fn turns(self, moves: &str) -> Scene {
        moves.split(' ').zip(Seat::ALL.into_iter().cycle()).fold(self, |scene, (word, seat)| {
            let tile = word[..2].parse().unwrap();
            let (drawn, discard) = (
                scene.then(Event::Draw { seat, tile: Some(tile) }),
                Event::Discard { seat, tile, tsumogiri: true },
            );
            match &word[2..] {
                "+" => drawn,
                "!" => drawn
                    .then(Event::Riichi { seat })
                    .then(discard)
                    .then(Event::RiichiAccepted { seat }),
                _ => drawn.then(discard),
            }
        })
    }

    fn opinion(&self) -> Opinion {
        Sensei::default().explain(&self.0.view(ME).unwrap())
    }

    fn discard(&self, mut agent: impl Agent) -> String {
        let view = self.0.view(ME).unwrap();
        view.discarded_by(agent.act(&view)).unwrap().to_string()
    }
}

/// Six quiet turns, then the dealer's riichi on 9p, with 2m among its discards.
const RIICHI: &str = "1z 1z 1z 2z 2z 2z 3z 3z 3z 9m 9m 9m 2m 1p 1p 1p 4z 4z 4z 9s 9p!";

#[test]
fn greedy_takes_the_widest_wait_and_keeps_its_red_five() {
    assert_eq!(Scene::new("1459m2367p2389s1z", "1z").turns("9p 4m+").discard(Greedy), "1z");
    assert_eq!(
        Scene::new("3405m123p789s112z", "3z")
            .turns("9p 2z+")
            .then(Event::Riichi { seat: ME })
            .discard(Greedy),
        "5m"
    );
}

#[test]
fn it_declares_riichi_on_a_good_early_wait() {
    let scene = Scene::new("123m456p23789s14z", "7z").turns("9p 1z+");
    assert_eq!(scene.opinion().action, Action::Riichi);
    assert!(scene.opinion().reason.starts_with("Riichi, tenpai on 14s (8 left)"));
    assert_eq!(scene.then(Event::Riichi { seat: ME }).discard(Sensei::default()), "4z");
}

#[test]
fn it_keeps_a_dora_among_equal_tiles() {
    for (indicator, discard) in [("2p", "7s"), ("6s", "3p")] {
        assert_eq!(
            Scene::new("123789m3p1237s22z", indicator)
                .turns("9p 2z+")
                .then(Event::Riichi { seat: ME })
                .discard(Sensei::default()),
            discard
        );
    }
}

#[test]
fn it_calls_for_a_yaku_and_not_without_one() {
    assert_eq!(
        Scene::new("23m4568p3478s9m55z", "2z").turns("5z").opinion().action,
        Action::Pon { red: false }
    );
    assert_eq!(Scene::new("23m789p123479s44z", "2z").turns("1m").opinion().action, Action::Pass);
}

#[test]
fn it_folds_a_poor_hand_and_pushes_a_rich_one() {
    let poor = Scene::new("2234m468p24679s7z", "7z").turns(&format!("{RIICHI} 7m+"));
    assert_eq!(poor.discard(Sensei::default()), "2m");
    let rich = Scene::new("22340m406p3478s9s", "1m").turns(&format!("{RIICHI} 6s+"));
    let opinion = rich.opinion();
    assert!(
        opinion.action == Action::Riichi || rich.discard(Sensei::default()) == "9s",
        "{opinion:?}"
    );
}

#[test]
fn in_the_last_round_it_plays_for_its_place() {
    let last_round = |scores: [i32; 4]| {
        let round = Round { wind: Wind::South, dealer: Seat::ALL[3] };
        let position =
            Position { round, scores: PerSeat(scores.map(Points)), ..Position::default() };
        let first =
            Event::Discard { seat: round.dealer, tile: "9p".parse().unwrap(), tsumogiri: true };
        let scene = Scene::at(position, "234m456p23678s58p", "7z")
            .then(Event::Draw { seat: round.dealer, tile: None })
            .then(first);
        scene.turns("1z 8p+").opinion().action
    };
    assert_ne!(
        last_round([30_000, 30_500, 24_500, 15_000]),
        Action::Riichi,
        "any win keeps the lead"
    );
    assert_eq!(
        last_round([30_000, 24_000, 31_000, 15_000]),
        Action::Riichi,
        "only a large win gains a place"
    );
}

#[test]
fn every_opinion_is_legal_ranked_and_true() {
    let mut folds = 0;
    for (seed, mode) in (0..).zip(Mode::ALL.into_iter().cycle().take(18)) {
        let mut table =
            Table::new([Rules::tenhou, Rules::mjsoul][seed as usize / 6 % 2](mode), seed, &mut ());
        while let Some(view) = table.next_view() {
            let opinion = Sensei::default().explain(&view);
            assert_eq!(opinion.action, Sensei::default().act(&view));
            assert!(
                opinion
                    .candidates
                    .iter()
                    .all(|option| view.legal().contains(option.action) && option.score.is_finite())
            );
            assert!(opinion.candidates.is_sorted_by(|a, b| a.score >= b.score));
            assert!((1..120).contains(&opinion.reason.len()), "{}", opinion.reason);
            if let (true, Some(tile)) =
                (opinion.reason.starts_with("Folds"), view.discarded_by(opinion.action))
            {
                let chance = 100.0 * Odds::of(&view).discard(tile).unwrap().deal_in;
                let stated: f32 = opinion.reason.split([' ', '%']).nth(4).unwrap().parse().unwrap();
                assert!((chance - stated).abs() < 0.06, "{chance}: {}", opinion.reason);
                folds += 1;
            }
            table.step(view.seat(), opinion.action, &mut ()).unwrap();
        }
    }
    assert!(folds > 100);
}

#[test]
fn it_finishes_well_ahead_of_greedy() {
    for (mode, worst) in [(Mode::ALL[2], 2.35), (Mode::ALL[5], 1.95)] {
        let (seats, games) = (mode.players.count(), 240);
        let ranks = (0..games).map(|game| {
            let mut bots: Vec<Bot> = (0..seats)
                .map(|seat| {
                    if seat == game % seats { BotKind::Sensei } else { BotKind::Greedy }.bot(0)
                })
                .collect();
            let mut table =
                Table::new(Rules::tenhou(mode), derive_seed(99, (game / seats) as u64), &mut ());
            play(&mut table, &mut bots, &mut ()).unwrap();
            f64::from(table.standings().ranks.0[game % seats])
        });
        let mean = ranks.sum::<f64>() / games as f64;
        assert!(mean < worst, "{mode}: {mean}");
    }
}

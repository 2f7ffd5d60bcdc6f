//! Single hands, taken from self-play: shanten, useful tiles and scoring.

use std::hint::black_box;

use riichienv_core::hand_evaluator::HandEvaluator;
use riichienv_core::shanten::calc_shanten_from_counts;
use riichienv_core::types::{Conditions, Meld as PeerMeld, MeldType};
use shiai_agents::{Agent, Greedy};
use shiai_riichi::{
    Action, Declared, Efficiency, Hand, MeldKind, Players, Private, Public, Rules, Seat, Table,
    Tile, score, shanten_of_counts,
};
use xiangting::{PlayerCount, calculate_necessary_tiles};

use crate::timing::Bench;

/// Far more hands than a branch predictor can learn.
const HANDS: usize = 50_000;
const WINS: usize = 10_000;

struct Win {
    public: Public,
    private: Private,
    seat: Seat,
    tile: Tile,
}

/// Closed 14-tile hands and wins from greedy games in which a third of the calls are taken.
fn collect() -> (Vec<Hand>, Vec<Win>) {
    let (mut hands, mut wins, mut offers) = (Vec::new(), Vec::new(), 0);
    for seed in 0.. {
        let mut table = Table::new(Rules::default(), seed, &mut ());
        while let Some(view) = table.next_view() {
            let (seat, public, private) = (view.seat(), *view.public(), *view.private());
            let mut action = Greedy.act(&view);
            if action == Action::Pass {
                offers += 1;
                action =
                    view.legal().into_iter().last().filter(|_| offers % 3 == 0).unwrap_or(action);
            }
            hands.extend(Some(private.tiles()).filter(|hand| hand.len() == 14));
            if matches!(action, Action::Tsumo | Action::Ron) {
                let tile = private
                    .drawn()
                    .or(public.offer().map(|offer| offer.tile()))
                    .expect("a winning tile");
                wins.push(Win { public, private, seat, tile });
            }
            table.step(seat, action, &mut ()).expect("legal");
        }
        if wins.len() >= WINS {
            break;
        }
    }
    // Hands that follow each other in a game are alike, so they are taken far apart.
    let step = hands.len() / HANDS;
    (hands.into_iter().step_by(step).collect(), wins)
}

/// One pass of `work` over `inputs`.
fn pass<T, R>(inputs: &[T], work: impl Fn(&T) -> R) -> impl FnMut() -> u64 {
    move || inputs.iter().map(|input| _ = black_box(work(black_box(input)))).count() as u64
}

/// The peer's arguments for the same win.
fn for_peer(win: &Win) -> (HandEvaluator, u8, Vec<u8>, Conditions) {
    let id = |tile: Tile| 4 * tile.kind().index() as u8 + u8::from(!tile.is_red());
    let melds = win.public.melds(win.seat).iter().map(|meld| {
        let kind = match meld.kind() {
            MeldKind::Chi => MeldType::Chi,
            MeldKind::Pon => MeldType::Pon,
            MeldKind::OpenKan => MeldType::Daiminkan,
            MeldKind::ClosedKan => MeldType::Ankan,
            MeldKind::AddedKan => MeldType::Kakan,
        };
        PeerMeld::new(
            kind,
            meld.hand().iter().map(id).collect(),
            meld.is_open(),
            meld.from().index() as i8,
            meld.called().map(id),
        )
    });
    let situation = win.public.situation(win.seat);
    let conditions = Conditions {
        tsumo: situation.tsumo,
        riichi: situation.riichi != Declared::Nothing,
        ippatsu: situation.ippatsu,
        player_wind: (situation.seat_wind as u8).into(),
        round_wind: (situation.round_wind as u8).into(),
        ..Conditions::default()
    };
    let evaluator =
        HandEvaluator::new(win.private.hand().iter().map(id).collect(), melds.collect());
    (evaluator, id(win.tile), situation.dora.iter().copied().map(id).collect(), conditions)
}

pub fn run(bench: &Bench) {
    let (hands, wins) = collect();
    let counts: Vec<[u8; 34]> = hands.iter().map(Hand::counts).collect();
    bench.compare(
        "shanten from 34 counts",
        pass(&counts, |counts| shanten_of_counts(counts, Players::Four)),
        pass(&counts, |counts| calc_shanten_from_counts(counts, 4)),
    );
    bench.compare(
        "useful tiles of every discard (peer: xiangting)",
        pass(&hands, |hand| {
            Efficiency::new(hand, Players::Four)
                .discards()
                .for_each(|discard| _ = black_box(discard))
        }),
        pass(&counts, |counts| {
            for kind in (0..34).filter(|&kind| counts[kind] > 0) {
                let mut rest = *counts;
                rest[kind] -= 1;
                _ = black_box(calculate_necessary_tiles(&rest, PlayerCount::Four));
            }
        }),
    );

    let rules = Rules::default();
    let ours = wins.iter().map(|win| {
        (
            *win.private.hand(),
            win.public.melds(win.seat).to_vec(),
            win.tile,
            win.public.situation(win.seat),
        )
    });
    let (ours, peers): (Vec<_>, Vec<_>) = (ours.collect(), wins.iter().map(for_peer).collect());
    bench.compare(
        "scoring a win",
        pass(&ours, |(hand, melds, tile, situation)| score(hand, melds, *tile, situation, &rules)),
        pass(&peers, |(hand, tile, dora, conditions)| {
            hand.calc(*tile, dora.clone(), Vec::new(), Some(conditions.clone()))
        }),
    );
}

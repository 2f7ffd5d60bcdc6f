//! Scores random complete hands here and with RiichiEnv's evaluator.

use fastrand::Rng;
use riichienv_core::hand_evaluator::HandEvaluator;
use riichienv_core::hand_evaluator_3p::HandEvaluator3P;
use riichienv_core::types::{self as peer, Conditions, MeldType, WinResult};
use shiai_riichi::*;

use crate::play::Coverage;
use crate::riichienv::ids;

/// A complete hand whose last concealed tile wins, or `None` if it would need a fifth copy.
fn random_hand(players: Players, rng: &mut Rng) -> Option<Holding> {
    let suit = KindSet::suit(Suit::ALL[rng.usize(..3)]);
    let greens = "23468s6z".parse::<Hand>().unwrap().kinds();
    let from = [
        KindSet::ALL,
        KindSet::NUMBERS,
        suit,
        suit | KindSet::HONOURS,
        KindSet::ORPHANS,
        KindSet::HONOURS,
        KindSet::TERMINALS,
        greens,
    ];
    let from: Vec<Kind> = (from[rng.usize(..from.len())] & players.kinds()).into_iter().collect();
    let (runs, melded, kans) =
        ([0, 5, 9][rng.usize(..3)], [0, 0, 3, 10][rng.usize(..4)], [2, 8][rng.usize(..2)]);
    let mut left: Vec<Tile> = Hand::full_set(players.kinds(), true).iter().collect();
    rng.shuffle(&mut left);
    let mut take = |kinds: &[Kind]| -> Option<Vec<Tile>> {
        kinds
            .iter()
            .map(|&kind| {
                left.iter().position(|tile| tile.kind() == kind).map(|at| left.swap_remove(at))
            })
            .collect()
    };
    let any = |rng: &mut Rng| from[rng.usize(..from.len())];

    let (mut tiles, mut melds) = (take(&[any(rng); 2])?, Vec::new());
    match rng.u8(..20) {
        0 => tiles.extend(
            take(
                &(KindSet::ORPHANS - KindSet::of(tiles[0].kind())).into_iter().collect::<Vec<_>>(),
            )
            .filter(|rest| rest.len() == 12)?,
        ),
        1 if rng.u8(..5) == 0 => {
            tiles = parse_tiles(&format!(
                "1112345678999{}p",
                [0, 1, 2, 3, 4, 6, 7, 8, 9][rng.usize(..9)]
            ))
            .unwrap();
        }
        1..4 => (0..6).try_for_each(|_| take(&[any(rng); 2]).map(|pair| tiles.extend(pair)))?,
        _ => {
            for _ in 0..4 {
                let (kind, is_run, is_meld) =
                    (any(rng), rng.u8(..10) < runs, rng.u8(..10) < melded);
                let step = if kind.number() > 7 { -1 } else { 1 };
                let (sort, set) = match kind.offset(step).zip(kind.offset(2 * step)) {
                    Some((b, c)) if is_run => (MeldKind::Chi, take(&[kind, b, c])?),
                    _ if is_meld && rng.u8(..10) < kans => (
                        [MeldKind::OpenKan, MeldKind::ClosedKan][rng.usize(..2)],
                        take(&[kind; 4])?,
                    ),
                    _ => (MeldKind::Pon, take(&[kind; 3])?),
                };
                if is_meld && (sort != MeldKind::Chi || players == Players::Four) {
                    melds.push(Meld::new(sort, &set, Seat::ALL[0]).unwrap());
                } else {
                    tiles.extend(set);
                }
            }
        }
    }
    rng.shuffle(&mut tiles);
    Some(Holding { tiles, melds })
}

fn their_score(hand: &Holding, at: &Situation, players: Players) -> WinResult {
    let mut rest = ids(hand.all_tiles()).into_iter();
    let mut tiles: Vec<u8> = rest.by_ref().take(hand.tiles.len()).collect();
    let melds = hand.melds.iter().map(|meld| {
        let kind = [MeldType::Chi, MeldType::Pon, MeldType::Daiminkan, MeldType::Ankan]
            [meld.kind() as usize];
        peer::Meld::new(
            kind,
            rest.by_ref().take(meld.tiles().len()).collect(),
            meld.is_open(),
            0,
            None,
        )
    });
    let conditions = Conditions {
        tsumo: at.tsumo,
        riichi: at.riichi != Declared::Nothing,
        double_riichi: at.riichi == Declared::DoubleRiichi,
        ippatsu: at.ippatsu,
        haitei: at.last_tile && at.tsumo && !at.replacement,
        houtei: at.last_tile && !at.tsumo,
        rinshan: at.replacement,
        chankan: at.robbed_kan,
        tsumo_first_turn: at.first_draw,
        player_wind: (at.seat_wind as u8).into(),
        round_wind: (at.round_wind as u8).into(),
        kita_count: at.kita,
        is_sanma: players == Players::Three,
        num_players: players.count() as u8,
        ..Conditions::default()
    };
    let [dora, ura] = [at.dora, at.ura].map(|tiles| ids(tiles.iter().copied()));
    let (tile, melds) = (tiles.pop().unwrap(), melds.collect());
    match players {
        Players::Four => HandEvaluator::new(tiles, melds).calc(tile, dora, ura, Some(conditions)),
        Players::Three => {
            HandEvaluator3P::new(tiles, melds).calc(tile, dora, ura, Some(conditions))
        }
    }
}

fn random_situation<'a>(
    hand: &Holding,
    indicators: &'a [Tile],
    players: Players,
    rng: &mut Rng,
) -> Situation<'a> {
    let (tsumo, riichi) = (rng.bool(), !hand.melds.iter().any(Meld::is_open) && rng.bool());
    let (dora, ura) = indicators.split_at(indicators.len() / 2);
    let rarity = rng.u8(..40);
    Situation {
        tsumo,
        seat_wind: Wind::ALL[rng.usize(..players.count())],
        round_wind: Wind::ALL[rng.usize(..3)],
        riichi: [Declared::Nothing, Declared::Riichi, Declared::DoubleRiichi]
            [usize::from(riichi) * rng.usize(1..3)],
        ippatsu: riichi && rng.bool(),
        last_tile: rarity < 2,
        replacement: tsumo && (1..3).contains(&rarity),
        robbed_kan: !tsumo && rarity == 3,
        first_draw: tsumo && !riichi && hand.melds.is_empty() && rarity == 4,
        kita: if players == Players::Three { rng.u8(..3) } else { 0 },
        dora,
        ura: if riichi { ura } else { &[] },
    }
}

#[test]
fn yaku_han_fu_and_points_equal_riichienvs() {
    let (mut rng, mut seen) = (Rng::with_seed(1), Coverage::default());
    for players in [Players::Four, Players::Three].into_iter().cycle().take(400_000) {
        // Its evaluator always doubles the four yakuman, and leaves the rule to its referee.
        let rules = Rules::mjsoul(Mode { players, ..Mode::default() });
        let Some(hand) = random_hand(players, &mut rng) else { continue };
        let count = 2 * rng.usize(1..3);
        let indicators = rng.choose_multiple(players.kinds().into_iter().map(Tile::plain), count);
        let at = random_situation(&hand, &indicators, players, &mut rng);
        let (&tile, rest) = hand.tiles.split_last().unwrap();
        let ours = score(&rest.iter().copied().collect(), &hand.melds, tile, &at, &rules);
        let mut theirs = their_score(&hand, &at, players);
        let context = || format!("{hand} on {tile}, {players:?}, {at:?}");
        seen.add("hands", 1);

        assert_eq!(ours.is_ok(), theirs.is_win, "{}", context());
        let Ok(ours) = ours else { continue };
        ours.yaku().for_each(|(yaku, _)| seen.add(yaku, 1));
        let has = |yaku| ours.han_of(yaku) > 0;
        let they_have = |yaku: Yaku| theirs.yaku.contains(&yaku.id().into());
        // It takes a reading that counts up to 13 han before four concealed triplets.
        if has(Yaku::Suuankou) && !theirs.yakuman && theirs.han >= 13 {
            seen.add("counted yakuman first", 1);
            continue;
        }
        // Of a dealer's 14 dealt tiles it takes the best as the winning one for thirteen orphans only.
        let narrower = (has(Yaku::SuuankouTanki) && they_have(Yaku::Suuankou))
            || (has(Yaku::JunseiChuuren) && they_have(Yaku::Chuuren));
        if has(Yaku::Tenhou) && narrower {
            seen.add("narrower wait", 1);
            continue;
        }

        theirs.yaku.sort_unstable();
        let yaku: Vec<u32> = ours.yaku().map(|(yaku, _)| yaku.id().into()).collect();
        let dealer = at.seat_wind == Wind::East;
        let (points, their_points) = match at.tsumo {
            true => (ours.value.tsumo_share(dealer), theirs.tsumo_agari_ko),
            false => (ours.value.ron(dealer), theirs.ron_agari),
        };
        let fu = if theirs.yakuman { ours.fu.into() } else { theirs.fu };
        assert_eq!(
            (yaku, ours.han.into(), ours.fu.into(), points.0),
            (theirs.yaku, theirs.han, fu, their_points as i32),
            "{}",
            context()
        );
    }
    println!("{seen:?}");
    seen.require(3, &Yaku::ALL.iter().map(|yaku| yaku.name()).collect::<Vec<_>>());
}

//! Every yaku, the corners of fu, and the table of points.

use shiai_riichi::*;

use crate::scene::{names, rules, tiles};

/// Scores a hand whose last concealed tile wins, for South in the East round unless `how` differs.
fn value(hand: &str, how: &str, rules: &Rules) -> Result<Score, NoWin> {
    let hand: Holding = hand.parse().unwrap();
    let has = |word| how.split(' ').any(|given| given == word);
    let listed = |key| tiles(how.split(' ').find_map(|word| word.strip_prefix(key)).unwrap_or(""));
    let situation = Situation {
        tsumo: has("tsumo"),
        seat_wind: if has("dealer") { Wind::East } else { Wind::South },
        round_wind: Wind::East,
        riichi: [Declared::Nothing, Declared::Riichi, Declared::DoubleRiichi]
            [usize::from(has("riichi")) + 2 * usize::from(has("double"))],
        ippatsu: has("ippatsu"),
        last_tile: has("last"),
        replacement: has("replacement"),
        robbed_kan: has("robbed"),
        first_draw: has("first"),
        kita: listed("kita=").len() as u8,
        dora: &listed("dora="),
        ura: &listed("ura="),
    };
    let (&tile, rest) = hand.tiles.split_last().unwrap();
    score(&rest.iter().copied().collect(), &hand.melds, tile, &situation, rules)
}

/// Has no yaku of its own.
const PLAIN: &str = "123456m789p99m13s 2s";

#[rustfmt::skip]
const YAKU: &[(&str, &str, &str, u8)] = &[
    (PLAIN, "tsumo", "menzen_tsumo", 1),
    (PLAIN, "riichi", "riichi", 1),
    (PLAIN, "riichi ippatsu", "riichi ippatsu", 2),
    (PLAIN, "double", "double_riichi", 2),
    (PLAIN, "robbed", "chankan", 1),
    (PLAIN, "last", "houtei", 1),
    (PLAIN, "tsumo last", "menzen_tsumo haitei", 2),
    (PLAIN, "tsumo last replacement", "menzen_tsumo rinshan", 2),
    (PLAIN, "riichi dora=8m8m1m ura=9s", "riichi dora:5 ura_dora:1", 7),
    (PLAIN, "tsumo ura=9s", "menzen_tsumo", 1),
    ("123406m789p99m13s 2s", "riichi dora=4m", "riichi dora:1 aka_dora:1", 3),
    ("123m456p789s1z(555z) 1z", "dora=7z4z", "haku dora:5", 6),
    ("123m456p789s9m(666z) 9m", "", "hatsu", 1),
    ("123m456p789s9m(7777z) 9m", "dora=6z", "chun dora:4", 5),
    ("123m456p789s9m(222z) 9m", "", "seat_wind", 1),
    ("123m456p789s9m(111z) 9m", "", "round_wind", 1),
    ("123m456p789s9m(111z) 9m", "dealer", "seat_wind round_wind", 2),
    ("234m456p678s8m(333s) 8m", "", "tanyao", 1),
    ("112233m456p789s3z 3z", "", "iipeikou", 1),
    ("123456m789p99m23s 4s", "", "pinfu", 1),
    ("123456m789p33z23s 4s", "tsumo", "menzen_tsumo pinfu", 2),
    ("123m789p999s123s3z 3z", "", "chanta", 2),
    ("123m789p999s3z(123s) 3z", "", "chanta", 1),
    ("123m789p999s123s1p 1p", "", "junchan", 3),
    ("123m789p999s1p(123s) 1p", "", "junchan", 2),
    ("123456789m234p3z 3z", "", "ittsu", 2),
    ("123456m234p3z(789m) 3z", "", "ittsu", 1),
    ("234m234p234s789s3z 3z", "", "sanshoku", 2),
    ("234m234p789s3z(234s) 3z", "", "sanshoku", 1),
    ("222m222p789s3z(222s) 3z", "", "sanshoku_doukou", 2),
    ("789s3z(2222m)(3333p)[4444s] 3z", "", "sankantsu", 2),
    ("222m333p3z(444s)(999s) 3z", "", "toitoi", 2),
    ("222m333p444s3z(789s) 3z", "", "sanankou", 2),
    ("222m333p444s33z99s 9s", "", "toitoi sanankou", 4),
    ("222m333p44456s33z 4s", "", "sanankou", 2),
    ("555666z123m456p7z 7z", "", "haku hatsu shousangen", 4),
    ("111m999p3z(111s)(444z) 3z", "", "toitoi honroutou", 4),
    ("1199m11p99s11223z 3z", "", "honroutou chiitoitsu", 4),
    ("1133m55p2277s113z 3z", "", "chiitoitsu", 2),
    ("112233m556677p3z 3z", "", "ryanpeikou", 3),
    ("111122223333m5p 5p", "", "ryanpeikou", 3),
    ("123345789m333z4z 4z", "", "honitsu", 3),
    ("123345789m4z(333z) 4z", "", "honitsu", 2),
    ("123345666789m9m 9m", "", "chinitsu", 6),
    ("123345789m9m(666m) 9m", "", "chinitsu", 5),
    // Three runs are worth more here than three triplets.
    ("111222333m99s78p 9p", "", "iipeikou pinfu junchan", 5),
    (PLAIN, "tsumo first dealer", "tenhou", 13),
    (PLAIN, "tsumo first", "chiihou", 13),
    ("555666z123m9p(777z) 9p", "dora=4z", "daisangen", 13),
    ("222m333p444s33z99s 9s", "tsumo riichi", "suuankou", 13),
    ("222m333p444s3z[9999s] 3z", "", "suuankou_tanki", 13),
    ("1122334455667z 7z", "", "tsuuiisou", 13),
    ("223344s888s6z(666s) 6z", "", "ryuuiisou", 13),
    ("223344s666s8s(234s) 8s", "", "ryuuiisou", 13),
    ("111999m111p9p(111s) 9p", "", "chinroutou", 13),
    ("119m19p19s123456z 7z", "", "kokushi", 13),
    ("19m19p19s1234567z 7z", "", "kokushi_13", 13),
    ("111222z123m4z(333z) 4z", "", "shousuushii", 13),
    ("111222333z1m(444z) 1m", "", "daisuushii", 13),
    ("3z(2222m)(3333p)[4444s](9999s) 3z", "", "suukantsu", 13),
    ("1112245678999m 3m", "", "chuuren", 13),
    ("1111234567899m 9m", "", "chuuren", 13),
    ("1112345678999m 0m", "", "junsei_chuuren", 13),
    ("1112345678999m 1m", "", "junsei_chuuren", 13),
    ("2345678999m[1111m] 8m", "", "chinitsu", 6),
    ("111222333444z5z 5z", "", "tsuuiisou suuankou_tanki daisuushii", 39),
    // A yakuman goes before a reading that counts up to 13 han.
    ("22444555666777s", "tsumo double ippatsu dora=3s", "suuankou", 13),
];

#[test]
fn every_yaku_has_its_han() {
    let mut missing = Yaku::ALL.to_vec();
    for &(hand, how, yaku, han) in YAKU {
        let score = value(hand, how, &Rules::default()).expect(hand);
        assert_eq!((names(&score).as_str(), score.han), (yaku, han), "{hand} {how}");
        missing.retain(|&yaku| score.han_of(yaku) == 0);
    }
    assert_eq!(missing, [Yaku::Kita]);
}

#[test]
fn kita_is_a_dora_and_counts_again_when_north_is_one() {
    let three = rules("3p-red-half", "");
    let yaku = |how| value("123456p78913s99m 2s", how, &three).map(|score| names(&score));
    assert_eq!(yaku("kita=44z"), Err(NoWin::NoYaku));
    assert_eq!(yaku("riichi kita=44z dora=3z ura=3z").unwrap(), "riichi dora:2 ura_dora:2 kita:2");
    assert_eq!(yaku("riichi dora=1m").unwrap(), "riichi dora:2", "9m follows 1m");
}

#[test]
fn near_misses_do_not_win() {
    for (hand, how, reason) in [
        (PLAIN, "dora=8m", NoWin::NoYaku),
        ("456m789p99m23s(123m) 4s", "tsumo", NoWin::NoYaku),
        ("123456m789p11z23s 4s", "", NoWin::NoYaku),
        ("123456m789p99m12s 3s", "", NoWin::NoYaku),
        ("112233m456p3z(789s) 3z", "", NoWin::NoYaku),
        ("222m333p789s33z44s 4s", "", NoWin::NoYaku),
        ("123m456p789s9m(333z) 9m", "", NoWin::NoYaku),
        ("1111m55p2277s113z 3z", "tsumo", NoWin::Incomplete),
        ("891m456p789s11m12z 3z", "tsumo", NoWin::Incomplete),
        ("123m456p789s9m 9m", "tsumo", NoWin::Incomplete),
    ] {
        assert_eq!(value(hand, how, &Rules::default()), Err(reason), "{hand}");
    }
}

#[test]
fn fu() {
    for (hand, how, fu, why) in [
        ("123456m789p99m23s 4s", "", 30, "pinfu by ron"),
        ("123456m789p99m23s 4s", "tsumo", 20, "pinfu has no fu for tsumo"),
        ("456m678p88m23s(234m) 4s", "", 30, "an open hand has at least 30"),
        ("1133m55p2277s113z 3z", "tsumo", 25, "seven pairs is never rounded"),
        (PLAIN, "riichi", 40, "a closed wait"),
        ("123456m789p99m12s 3s", "riichi", 40, "an edge wait"),
        ("123456m789p1234s 4s", "riichi", 40, "a pair wait"),
        ("123456m789p55z23s 4s", "riichi", 40, "a pair of dragons"),
        ("999m456m789p11z23s 4s", "riichi", 40, "a pair of the round wind is 2"),
        ("999m456m789p11z23s 4s", "riichi dealer", 50, "a pair of both winds is 4"),
        ("999m456m789p22s11s 1s", "riichi", 50, "a triplet that ron completes is open"),
        ("222m456m789p22s11s 1s", "riichi", 40, "and so 4, not 8"),
        ("123456m99p12345s 3s", "riichi", 30, "pinfu goes before the edge wait's fu"),
        ("999m456m99p12345s 3s", "tsumo", 40, "without pinfu, the edge wait counts"),
        ("456m789p99m23s[1111z] 4s", "", 70, "a closed kan of honours is 32"),
        ("456m678p88m23s(2222p) 4s", "", 30, "an open kan of simples is 8"),
        ("456m678p88m23s[2222p] 4s", "", 50, "a closed kan of simples is 16"),
        ("456m789p99m23s(5555z) 4s", "tsumo replacement", 40, "rinshan has the fu for tsumo"),
        ("234m11z77z[9999p][1111s] 7z", "dealer", 110, "the most with one han"),
    ] {
        assert_eq!(value(hand, how, &Rules::default()).expect(why).fu, fu, "{why}");
    }
}

#[test]
fn points() {
    // Han and fu; ron for a non-dealer and the dealer; the two shares of a tsumo.
    for (han, fu, expected) in [
        (1, 30, [1000, 1500, 300, 500]),
        (1, 110, [3600, 5300, 900, 1800]),
        (2, 25, [1600, 2400, 400, 800]),
        (3, 60, [7700, 11600, 2000, 3900]),
        (3, 70, [8000, 12000, 2000, 4000]),
        (4, 20, [5200, 7700, 1300, 2600]),
        (4, 30, [7700, 11600, 2000, 3900]),
        (5, 20, [8000, 12000, 2000, 4000]),
        (6, 30, [12000, 18000, 3000, 6000]),
        (7, 110, [12000, 18000, 3000, 6000]),
        (8, 30, [16000, 24000, 4000, 8000]),
        (10, 30, [16000, 24000, 4000, 8000]),
        (11, 30, [24000, 36000, 6000, 12000]),
        (12, 30, [24000, 36000, 6000, 12000]),
        (13, 30, [32000, 48000, 8000, 16000]),
        (30, 30, [32000, 48000, 8000, 16000]),
    ] {
        let value = Value::new(han, fu, false);
        let paid =
            [value.ron(false), value.ron(true), value.tsumo_share(false), value.tsumo_share(true)];
        assert_eq!(paid, expected.map(Points), "{han} han {fu} fu");
    }
}

#[test]
fn each_scoring_option_changes_its_own_hands_only() {
    let cases = [
        ("open_tanyao = false", "234m456p678s8m(333s) 8m", 1000, 0),
        ("round_up_mangan = true", "234m234p23678s55s 4s", 7700, 8000),
        ("is_kokushi_musou_13machi_double = true", "19m19p19s1234567z 7z", 32000, 64000),
        ("is_suuankou_tanki_double = true", "222m333p444999s3z 3z", 32000, 64000),
        ("is_junsei_chuurenpoutou_double = true", "1112345678999m 1m", 32000, 64000),
        ("is_daisuushii_double = true", "111222333z1m(444z) 1m", 32000, 64000),
    ];
    for (option, ..) in cases {
        for (own, hand, without, with) in cases {
            let points = value(hand, "", &rules("4p-red-half", option))
                .map_or(0, |score| score.value.ron(false).0);
            assert_eq!(points, if own == option { with } else { without }, "{hand} with {option}");
        }
    }
}

#[test]
fn a_dealer_who_is_dealt_fourteen_tiles_wins_on_the_best_of_them() {
    let yaku = |file| {
        names(
            &value("119m19p19s123456z 7z", "tsumo first dealer", &rules("4p-red-half", file))
                .unwrap(),
        )
    };
    assert_eq!(yaku(""), "tenhou kokushi");
    assert_eq!(yaku("dealer_first_discard_is_tedashi = true"), "tenhou kokushi_13");
}

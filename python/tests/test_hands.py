import copy
import pickle

import pytest
from shiai.riichi import (
    Action,
    ActionType,
    Conditions,
    GameRule,
    GameType,
    HandEvaluator,
    HandEvaluator3P,
    Meld,
    MeldType,
    Phase,
    RiichiEnv,
    Wind,
    calculate_score,
    calculate_shanten,
    calculate_shanten_3p,
    convert,
    get_yaku_by_id,
    parse_hand,
    parse_tile,
)
from shiai.riichi.agents import BuiltInAgent, RandomAgent

HAND = HandEvaluator.hand_from_text("111m33p12s111666z")


def test_a_hand_is_scored():
    result = HAND.calc(parse_tile("3s"), dora_indicators=[], ura_indicators=[])
    assert (HAND.is_tenpai(), HAND.get_waits()) == (True, [20])
    assert (result.han, result.fu, result.ron_agari, result.yaku) == (
        5,
        60,
        12_000,
        [8, 11, 10, 22],
    )
    assert result == HandEvaluator.calc_from_text("111m33p12s111666z3s")
    assert not HAND.calc(parse_tile("4s")).has_win_shape


def test_conditions_and_ura_indicators_come_in_either_order():
    riichi, ura = Conditions(riichi=True, player_wind=Wind.South), [parse_tile("9m")]
    assert HAND.calc(80, [], riichi, ura) == HAND.calc(80, [], ura, riichi)
    assert HAND.calc(80, [], riichi, ura).han == HAND.calc(80, [], riichi).han + 3


def test_the_rule_decides_what_counts_double():
    hand = HandEvaluator.hand_from_text("19m19p19s1234567z")
    assert (hand.calc(1).han, hand.calc(1, rule="tenhou").han) == (26, 13)


def test_three_players_have_other_tiles_and_payments():
    tiles, _ = parse_hand("1111m111122233z")
    assert (calculate_shanten(tiles), calculate_shanten_3p(tiles)) == (1, 2)
    hand = HandEvaluator3P.hand_from_text("999m33p12s111666z")
    plain, dora = hand.calc(80), hand.calc(80, [0], Conditions(kita_count=1))
    assert dora.han == plain.han + 4


def test_text_reads_back():
    hand = HandEvaluator.hand_from_text("1z(340p0)(p5z1)(k5s)(s0m1)")
    assert HandEvaluator.hand_from_text(hand.to_text()) == hand


def test_enums_have_both_spellings_and_are_ints():
    assert ActionType.KyushuKyuhai is ActionType.KYUSHU_KYUHAI is ActionType(10)
    assert (ActionType.Pon == 2, ActionType.Pon.name, len(ActionType)) == (True, "PON", 12)
    assert (str(MeldType.Chi), GameType["SAN_HANCHAN"].value) == ("MeldType.Chi", 5)


@pytest.mark.parametrize(
    "value",
    [
        Action(ActionType.PON, 1, [3, 2], 0),
        ActionType.KITA,
        Phase.WaitAct,
        Meld(MeldType.Pon, [0, 1, 2], True, 1, 2),
        GameRule.default_mjsoul(),
        Conditions(tsumo=True),
        HAND,
        HandEvaluator3P([0, 1]),
        HAND.calc(80),
        calculate_score(3, 30, False, True, 1),
        get_yaku_by_id(2),
        RiichiEnv(seed=1).reset()[0],
        RiichiEnv(seed=1).reset()[0].odds()[0],
    ],
    ids=lambda value: type(value).__name__,
)
def test_everything_pickles_copies_and_compares(value):
    pickled = [pickle.loads(pickle.dumps(value, protocol)) for protocol in (0, 5)]
    for duplicate in copy.copy(value), copy.deepcopy(value), *pickled:
        assert (duplicate, type(duplicate), repr(duplicate)) == (value, type(value), repr(value))
    assert value != object()


@pytest.mark.parametrize("agent", [RandomAgent(1), BuiltInAgent("random", 1)])
def test_a_pickled_agent_chooses_alike(agent):
    obs, twin = RiichiEnv(seed=1).reset()[0], pickle.loads(pickle.dumps(agent))
    choices = [agent.act(obs) for _ in range(20)]
    assert choices == [twin.act(obs) for _ in range(20)]
    assert len(set(choices)) > 3


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: calculate_shanten([0] * 14), "one 1m too many"),
        (lambda: calculate_shanten([200]), "not 200"),
        (lambda: calculate_shanten(range(15)), "at most 14"),
        (lambda: calculate_shanten_3p([4]), "has no 2m"),
        (lambda: calculate_score(0, 30, True, True, 0), "han"),
        (lambda: calculate_score(1, 30, True, True, 0, 5), "num_players"),
        (lambda: parse_hand("11111m"), "one 1m too many"),
        (lambda: parse_hand("8z"), "not a tile"),
        (lambda: convert.tid_to_mjai(136), "not 136"),
        (lambda: convert.mjai_to_tid_list(["5mr"] * 2), "one 0m too many"),
        (lambda: Meld(MeldType.Chi, [0, 4, 12], True), "not a valid chi"),
        (lambda: Action(99), "ActionType"),
        (lambda: Action(ActionType.CHI, 0, [1] * 5), "consume_tiles"),
        (lambda: HandEvaluator(range(14), parse_hand("(p7z1)")[1]), "at most 14"),
        (lambda: HandEvaluator.hand_from_text("123m"), "13 tiles"),
        (lambda: HandEvaluator([0]).calc(1), "cannot win"),
        (lambda: HandEvaluator(range(13)).calc(0), "one 1m too many"),
        (lambda: HandEvaluator(range(14)).calc(100), "is not one"),
        (lambda: HAND.calc(80, range(6)), "at most 5"),
        (lambda: HAND.calc(80, [], Conditions(player_wind=4)), "player_wind"),
    ],
)
def test_an_impossible_hand_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()

"""The real `riichienv` package as the other end of the bridge, and as a second opinion."""

import base64
import json
import pickle
import random

import numpy as np
import pytest
import shiai.riichi as ours
from games import MODES, observations, played
from shiai.riichi import Observation, RiichiEnv, convert
from shiai.riichi.agents import RiichiEnvAgent

SAME = """player_id hand hands discards dora_indicators scores riichi_declared honba riichi_sticks
round_wind oya kyoku_index riichi_sutehais last_tedashis last_discard drawn_tile events""".split()  # noqa: SIM905


def fields(obs):
    melds = [
        [(int(m.meld_type), list(m.tiles), m.opened, m.from_who, m.called_tile) for m in melds]
        for melds in obs.melds
    ]
    actions = [
        (a.to_mjai(), a.tile, list(a.consume_tiles), int(a.action_type))
        for a in obs.legal_actions()
    ]
    return {name: getattr(obs, name) for name in SAME} | {"melds": melds, "actions": actions}


def decoded(riichienv, obs):
    kind = riichienv.Observation if obs.num_players == 4 else riichienv.Observation3P
    return kind.deserialize_from_base64(obs.serialize_to_base64())


def their_observations(riichienv, mode, seed):
    env, rng = riichienv.RiichiEnv(game_mode=mode, seed=seed), random.Random(seed)
    asked = env.reset()
    while not env.done():
        yield from asked.values()
        asked = env.step({seat: rng.choice(obs.legal_actions()) for seat, obs in asked.items()})


@pytest.mark.parametrize("mode", MODES)
def test_it_reads_our_payload_and_so_do_we(riichienv, mode):
    for obs in observations(mode, 2):
        assert fields(decoded(riichienv, obs)) == fields(obs)
        again = pickle.loads(pickle.dumps(obs))
        assert again == obs
        assert np.array_equal(again.features(), obs.features())


@pytest.mark.parametrize("mode", MODES)
def test_we_read_its_payload_and_select_as_it_does(riichienv, mode):
    for theirs in their_observations(riichienv, mode.replace("half", "east"), 1):
        obs = Observation.deserialize_from_base64(theirs.serialize_to_base64())
        assert fields(obs) == fields(theirs)
        assert (obs.waits, obs.new_events()) == (list(theirs.waits), theirs.new_events())
        assert obs.serialize_to_base64() == theirs.serialize_to_base64()
        for action in obs.legal_actions():
            assert obs.action_mask()[action.id]
            for hint in {}, {"tsumogiri": True}, {"tsumogiri": False}:
                reply = json.loads(action.to_mjai()) | hint
                selected, expected = (o.select_action_from_mjai(reply) for o in (obs, theirs))
                assert selected.to_mjai() == expected.to_mjai()
                assert selected.tile == expected.tile
    with pytest.raises(ValueError, match="observe_event"):
        obs.features()


@pytest.mark.parametrize("mode", MODES)
def test_following_its_games_offers_its_moves_in_its_order(riichienv, mode):
    for seed in range(3):
        followers = [RiichiEnv(mode) for _ in range(4)]
        for theirs in their_observations(riichienv, mode, seed):
            seat = theirs.player_id
            obs = [followers[seat].observe_event(event, seat) for event in theirs.events][-1]
            moves, expected = ([a.to_mjai() for a in o.legal_actions()] for o in (obs, theirs))
            assert sorted(moves) == sorted(expected)
            kinds = ([int(a.action_type) for a in o.legal_actions()] for o in (obs, theirs))
            assert next(kinds) == next(kinds)


class Encoding:
    """An agent in the style of that package's models."""

    def __init__(self):
        self.rng = random.Random(0)

    def act(self, obs):
        assert len(obs.encode()) > 0
        return obs.find_action(self.rng.choice([i for i, legal in enumerate(obs.mask()) if legal]))


@pytest.mark.parametrize("rule", [None, "mjsoul", ours.GameRule(red_fives=False)])
@pytest.mark.parametrize("mode", MODES)
def test_its_agents_play_here(riichienv, mode, rule):
    assert played(RiichiEnv(mode, seed=1, rule=rule), RiichiEnvAgent(Encoding())).done()


def test_a_bad_payload_names_its_cause():
    good = json.loads(base64.b64decode(RiichiEnv(seed=1).reset()[0].serialize_to_base64()))
    for change, cause in [
        ({"player_id": 4}, "player_id"),
        ({"hands": [[200], [], [], []]}, "not 200"),
        ({"discards": []}, "discards"),
        ({"shiai": {"version": 1, "view": "AAAA"}}, "damaged"),
    ]:
        with pytest.raises(ValueError, match=cause):
            Observation.deserialize_from_base64(
                base64.b64encode(json.dumps(good | change).encode()).decode()
            )
    with pytest.raises(ValueError, match="base64"):
        Observation.deserialize_from_base64("not a payload")


def test_tiles_convert_alike(riichienv):
    ids = list(range(136))
    for kind in "mpsz", "mjai":
        names = getattr(riichienv.convert, f"tid_to_{kind}_list")(ids)
        assert getattr(convert, f"tid_to_{kind}_list")(ids) == names
        for target in {"tid", "mpsz", "mjai"} - {kind}:
            one, many = f"{kind}_to_{target}", f"{kind}_to_{target}_list"
            assert getattr(convert, many)(names) == getattr(riichienv.convert, many)(names)
            for name in names:
                assert getattr(convert, one)(name) == getattr(riichienv.convert, one)(name)
    wall = "".join(convert.tid_to_mpsz_list(random.Random(1).sample(ids, 136)))
    assert convert.paishan_to_wall(wall) == riichienv.convert.paishan_to_wall(wall)


@pytest.mark.parametrize(
    "text", ["123m406m789m777z", "5555m", "11z(340p0)(p5z1)(k5s)(k0m2)", "9m(s3z1)"]
)
def test_hands_parse_alike(riichienv, text):
    def parsed(package):
        tiles, melds = package.parse_hand(text)
        return tiles, [(int(m.meld_type), list(m.tiles), m.opened) for m in melds]

    assert parsed(ours) == parsed(riichienv)


def test_yaku_and_scores_are_alike(riichienv):
    assert list(map(repr, ours.get_all_yaku())) == list(map(repr, riichienv.get_all_yaku()))
    for han in range(1, 14):
        for fu in 25, 30, 40, 70:
            for case in np.ndindex(2, 2, 2, 2):
                arguments = han, fu, bool(case[0]), bool(case[1]), case[2], 3 + case[3]
                a, b = (package.calculate_score(*arguments) for package in (ours, riichienv))
                assert (a.total, a.pay_ron, a.pay_tsumo_ko) == (b.total, b.pay_ron, b.pay_tsumo_ko)
                assert a.pay_tsumo_oya == (0 if case[0] else b.pay_tsumo_oya)


def test_hands_from_play_are_evaluated_alike(riichienv):
    wins, rng = 0, random.Random(0)
    for obs in observations(MODES[0], 12):
        assert ours.calculate_shanten(obs.hand) == riichienv.calculate_shanten(obs.hand)
        if obs.shanten > 0:
            continue
        if len(obs.hand) % 3 == 2:
            if len(obs.hand) == 14:
                candidates = ours.check_riichi_candidates(obs.hand)
                assert candidates == list(riichienv.check_riichi_candidates(obs.hand))
            continue
        other = decoded(riichienv, obs)
        hand = ours.HandEvaluator(obs.hand, obs.melds[obs.player_id])
        theirs = riichienv.HandEvaluator(other.hand, other.melds[obs.player_id])
        held = obs.hand + [tile for meld in hand.melds for tile in meld.tiles]
        for tile in (t for t in range(136) if t // 4 in hand.get_waits() and t not in held):
            assert tile // 4 in theirs.get_waits()
            given = {
                "tsumo": rng.random() < 0.5,
                "riichi": not hand.melds,
                "player_wind": rng.randrange(4),
            }
            a = hand.calc(tile, obs.dora_indicators, ours.Conditions(**given))
            b = theirs.calc(tile, obs.dora_indicators, riichienv.Conditions(**given))
            assert (a.is_win, a.has_win_shape) == (b.is_win, True)
            if a.is_win:
                assert (a.han, sorted(a.yaku), a.ron_agari) == (b.han, sorted(b.yaku), b.ron_agari)
                assert (a.tsumo_agari_oya, a.tsumo_agari_ko) == (
                    b.tsumo_agari_oya,
                    b.tsumo_agari_ko,
                )
                wins += 1
    assert wins > 200

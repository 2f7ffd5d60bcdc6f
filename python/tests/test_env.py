import copy
import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
from games import MODES, Lively, observations, played, turns
from shiai.riichi import (
    Action,
    ActionType,
    BadEventError,
    GameRule,
    GameType,
    IllegalActionError,
    RiichiEnv,
    convert,
)
from shiai.riichi.agents import BuiltInAgent, GreedyAgent, RandomAgent, SenseiAgent


def test_the_articles_listings_run_with_only_their_imports_changed(test_data, capsys):
    def run(name):
        text = (test_data / "articles/listings" / name).read_text(encoding="utf-8")
        exec(text.replace("riichienv", "shiai.riichi"), names := {})
        return names

    assert run("self_play.py")["env"].done()
    assert capsys.readouterr().out.startswith("[")
    for agent in run("random_agent.py")["RandomAgent"](1), run("my_agent.py")["MyAgent"]():
        for mode in MODES:
            assert played(RiichiEnv(mode, seed=1), agent).mjai_log[-1]["type"] == "end_game"


@pytest.mark.parametrize("mode", list(GameType))
def test_every_mode_plays_to_an_end_that_adds_up(mode):
    env = played(RiichiEnv(mode, seed=3))
    players = env.num_players
    assert (env.game_mode, players) == (mode, 4 if mode < 3 else 3)
    assert sum(env.scores()) == {4: 100_000, 3: 105_000}[players]
    assert sorted(env.ranks()) == list(range(1, players + 1))
    assert env.points() == env.mjai_log[-1]["points"]
    assert sum(env.points("basic")) == pytest.approx(0)


def test_a_seed_gives_one_game_however_it_is_given():
    def log(env, **start):
        env.reset(**start)
        return played(env).mjai_log

    used = RiichiEnv("4p-red-east", seed=5)
    first, second = log(used), log(used)
    assert first == played(RiichiEnv("4p-red-east", seed=5)).mjai_log
    assert first == log(used, seed=5) == log(RiichiEnv("4p-red-east"), seed=5)
    assert second[1] != first[1]
    assert second == log(used) == log(RiichiEnv("4p-red-east"), seed=second[0]["seed"][0])
    assert RiichiEnv().wall != RiichiEnv().wall


def test_neighbouring_seeds_share_no_deal():
    logs = [played(RiichiEnv("4p-red-east", seed=seed)).mjai_log for seed in range(20)]
    deals = [
        str(event["tehais"])
        for log in logs
        for event in log
        if "dora_marker" in event and "oya" in event
    ]
    assert len(set(deals)) == len(deals) > 80


def test_seats_come_lowest_first():
    asked = [list(o) for seed in range(5) for o, _ in turns(RiichiEnv(MODES[0], seed=seed))]
    assert all(seats == sorted(seats) for seats in asked)
    assert any(len(seats) > 1 for seats in asked)


def test_reset_takes_a_position_and_a_wall():
    env = RiichiEnv("4p-red-half", round_wind=1)
    assert env.reset()[0].round_wind == 1
    scores = [10_000, 20_000, 30_000, 38_000]
    obs = env.reset(oya=2, wall=list(range(136)), scores=scores, honba=3, kyotaku=2)[2]
    assert (obs.oya, obs.kyoku_index, obs.honba, obs.riichi_sticks) == (2, 2, 3, 2)
    assert obs.scores == scores
    assert obs.hand == [0, 1, 2, 3, 16, 17, 18, 19, 32, 33, 34, 35, 48, 52]
    assert convert.tid_to_mpsz_list(obs.dora_indicators) == ["6z"]
    assert env.wall == list(range(136))


@pytest.mark.parametrize("mode", MODES)
def test_each_seat_gets_each_event_once_however_often_it_is_looked_at(mode):
    env = RiichiEnv(mode, seed=2)
    streams = [[] for _ in range(env.num_players)]
    for asked, _ in turns(env):
        looks = env.get_observations()
        for seat, obs in asked.items():
            assert looks[seat] == obs
            assert [json.loads(line) for line in obs.new_events()] == obs.events
            streams[seat] += obs.events
    for seat, stream in enumerate(streams):
        stream += env.get_observation(seat).events
        assert stream[0] == {"type": "start_game", "id": seat}
        for seen, event in zip(stream[1:], env.mjai_log[1:], strict=True):
            if event["type"] == "tsumo" and event["actor"] != seat:
                event["pai"] = "?"
            if event["type"] == "start_kyoku":
                hands = enumerate(event["tehais"])
                event["tehais"] = [hand if s == seat else ["?"] * 13 for s, hand in hands]
            assert seen == event


@pytest.mark.parametrize("mode", MODES)
def test_live_play_logs_and_remote_play_give_the_same_observation(mode):
    env = RiichiEnv(mode, seed=4)
    remote = [RiichiEnv(mode) for _ in range(env.num_players)]
    live = []
    for asked, _ in turns(env):
        for seat, obs in asked.items():
            *earlier, last = [remote[seat].observe_event(event, seat) for event in obs.events]
            assert last == obs
            assert not any(earlier)
            live.append(obs)
    replay, replayed = RiichiEnv(), []
    for event in env.mjai_log:
        replay.apply_event(event)
        if event["type"] != "dora":
            replayed += [o for o in replay.get_observations().values() if o.legal_actions()]
    assert replayed == live
    assert all(
        np.array_equal(a.features(), b.features()) for a, b in zip(replayed, live, strict=True)
    )
    assert replay.done()
    assert replay.scores() == env.scores()


@pytest.mark.parametrize("mode", MODES)
def test_observations_agree_with_the_events(mode):
    env, seen = RiichiEnv(mode, seed=1), set()
    for asked, _ in turns(env):
        log = env.mjai_log
        log = log[max(i for i, event in enumerate(log) if event["type"] == "start_kyoku") :]
        for seat, obs in asked.items():
            count = lambda kind, log=log: sum(event["type"] == kind for event in log)  # noqa: E731
            assert obs.tiles_left == {4: 70, 3: 55}[obs.num_players] - count("tsumo")
            assert sum(obs.kita_counts) == count("kita")
            assert sum(map(sum, obs.called_flags)) == sum(map(count, ["chi", "pon", "daiminkan"]))
            for other in range(obs.num_players):
                river = [e for e in log if e["type"] == "dahai" and e["actor"] == other]
                assert convert.tid_to_mjai_list(obs.discards[other]) == [e["pai"] for e in river]
                assert obs.tsumogiri_flags[other] == [e["tsumogiri"] for e in river]
                assert obs.riichi_declared[other] or not obs.ippatsu[other]
            assert (obs.hand, obs.melds, obs.discards) == (env.hands[seat], env.melds, env.discards)
            if Action(ActionType.RIICHI, actor=seat) in obs.legal_actions():
                assert obs.is_tenpai
                assert obs.shanten <= 0
                seen.add("riichi")
            if obs.drawn_tile is None and {t // 4 for t in obs.discards[seat]} & set(obs.waits):
                assert obs.is_furiten or env.current_player == seat
            seen |= {"ippatsu"} if any(obs.ippatsu) else set()
    assert seen == {"riichi", "ippatsu"}


@pytest.mark.parametrize("rule", [None, "mjsoul", GameRule(red_fives=False)])
@pytest.mark.parametrize("mode", MODES)
def test_action_ids_are_lossless(mode, rule):
    for obs in observations(mode, 2, rule=rule):
        moves = {}
        for action in obs.legal_actions():
            move = (action.to_mjai(), action.tsumogiri)
            assert moves.setdefault(action.id, move) == move
            reply = json.loads(action.to_mjai()) | {"tsumogiri": action.tsumogiri}
            assert obs.select_action_from_mjai(reply).id == action.id
            assert obs.select_action_from_mjai(action.to_mjai()).to_mjai() == action.to_mjai()
            assert obs.action(action.id).id == action.id
            assert pickle.loads(pickle.dumps(action)).id == action.id
        assert len(set(moves.values())) == len(moves)
        assert sorted(moves) == list(np.flatnonzero(obs.action_mask()))


def test_the_drawn_tiles_id_is_tsumogiri_and_another_copy_is_not():
    wall = list(range(136))
    wall[48], wall[53] = wall[53], wall[48]
    wall[52], wall[54] = wall[54], wall[52]
    for tile, tsumogiri in (53, False), (54, True):
        env = RiichiEnv()
        assert env.reset(wall=wall)[0].hand[-2:] == [53, 54]
        env.step({0: Action(ActionType.DISCARD, tile)})
        assert env.mjai_log[3] == {"type": "dahai", "actor": 0, "pai": "5p", "tsumogiri": tsumogiri}


@pytest.mark.parametrize(
    "junk", [None, "", "{", 5, {}, {"type": "hora"}, {"type": "dahai", "pai": "8z"}, "\ud800"]
)
def test_a_reply_that_names_no_legal_action_selects_none(junk):
    assert RiichiEnv(seed=1).reset()[0].select_action_from_mjai(junk) is None


@pytest.mark.parametrize("mode", MODES)
def test_a_sampled_game_agrees_with_the_seat_and_can_be_played(mode):
    riichi = 0
    for turn, obs in enumerate(observations(mode)):
        env = obs.sample_env(turn)
        again = env.get_observation(obs.player_id)
        assert again.legal_actions() == obs.legal_actions()
        assert np.array_equal(again.features(), obs.features())
        for seat in np.flatnonzero(obs.riichi_declared):
            assert env.get_observation(seat).is_tenpai
            riichi += 1
        if turn % 100 == 0:
            assert env.hands == obs.sample_env(turn).hands != obs.sample_env(turn + 1).hands
            assert played(pickle.loads(pickle.dumps(env))).scores() == played(env).scores()
    assert riichi


@pytest.mark.parametrize(
    "duplicate",
    [RiichiEnv.clone, copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))],
)
def test_a_copy_is_equal_and_goes_its_own_way(duplicate):
    env = RiichiEnv("4p-red-east", seed=8)
    whole = played(env.clone(), GreedyAgent()).mjai_log
    for turn, _ in enumerate(turns(env, GreedyAgent())):
        if turn % 40 == 1:
            same, other = duplicate(env), duplicate(env)
            assert same == env
            assert same.get_observations() == env.get_observations()
            assert played(other, RandomAgent(turn)) != env
            assert played(same, GreedyAgent()).mjai_log == whole
    assert env.mjai_log == whole


def test_a_game_that_is_cloned_at_every_step_keeps_its_log():
    env, agent = RiichiEnv("4p-red-half", seed=1), GreedyAgent()
    whole = played(env.clone(), agent).mjai_log
    while not env.done():
        actions = {seat: agent.act(env.get_observation(seat)) for seat in env.active_players}
        env.clone().step(actions)
        env.step(actions)
    assert env.mjai_log == whole


def test_a_followed_game_pickles():
    log, follower = played(RiichiEnv(MODES[1], seed=1)).mjai_log, RiichiEnv()
    for index, event in enumerate(log):
        follower.apply_event(event)
        if index % 50 == 0:
            follower = pickle.loads(pickle.dumps(follower))
    assert follower.mjai_log[1:] == log[1:]


def test_a_pickle_of_another_version_is_refused():
    restore, (state,) = RiichiEnv().__reduce__()
    with pytest.raises(ValueError, match="has version 2"):
        restore(b"\2" + state[1:])
    with pytest.raises(ValueError, match="damaged"):
        restore(state[:-3])


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda env: env.step({0: Action(ActionType.TSUMO)}), IllegalActionError, "not complete"),
        (
            lambda env: env.step({0: Action(ActionType.DISCARD, 135)}),
            IllegalActionError,
            "not hold",
        ),
        (
            lambda env: env.step({0: Action(ActionType.DISCARD)}),
            IllegalActionError,
            "name the tiles",
        ),
        (
            lambda env: env.step({0: Action(ActionType.KAKAN, 0)}),
            IllegalActionError,
            "name the tiles",
        ),
        (
            lambda env: env.step({0: Action(0, 0), 1: Action()}),
            IllegalActionError,
            "seat 1 is not being asked",
        ),
        (lambda env: env.step({9: Action()}), IllegalActionError, "not 9"),
        (lambda env: env.step({}), IllegalActionError, "turn of seat 0"),
        (lambda env: env.step({0: 37}), TypeError, "not int"),
        (lambda env: env.get_observation(7), ValueError, "not 7"),
        (lambda env: env.get_observation(0).action(41), IllegalActionError, "cannot pass"),
        (lambda env: env.get_observation(0).action(87), ValueError, "not 87"),
        (lambda env: env.get_observation(0).features("plane"), ValueError, 'mean "planes"'),
        (
            lambda env: GreedyAgent().act(env.get_observation(1)),
            IllegalActionError,
            "not being asked",
        ),
        (lambda env: env.reset(wall=[0] * 136), ValueError, "no further 1m"),
        (lambda env: env.reset(wall=[1, 2]), ValueError, "136 tiles, not 2"),
        (lambda env: env.reset(wall=[200] * 136), ValueError, "not 200"),
        (lambda env: env.reset(oya=9), ValueError, "oya"),
        (lambda env: env.reset(scores=[1, 2]), ValueError, "each of the 4 seats"),
        (lambda env: env.reset(scores=[2**31 - 1] * 4), ValueError, "past the limit"),
        (lambda env: env.reset(seed=-1), ValueError, "a seed is"),
        (lambda env: env.points("basik"), ValueError, 'mean "basic"'),
        (
            lambda env: env.apply_event({"type": "tsumo", "actor": 7, "pai": "1m"}),
            BadEventError,
            "7",
        ),
        (lambda env: env.apply_event({"type": "reach", "actor": 0}), BadEventError, "round"),
        (lambda env: env.apply_event({"type": "bogus"}), BadEventError, "bogus"),
        (lambda env: env.apply_event({"type": object()}), BadEventError, "JSON"),
        (lambda env: env.apply_event([]), TypeError, "not list"),
        (lambda env: env.observe_event({"type": "start_game"}, 4), ValueError, "not 4"),
        (lambda env: RiichiEnv("4p-red-hanchan"), ValueError, 'mean "4p-red-half"'),
        (lambda env: RiichiEnv(99), ValueError, "not 99"),
        (lambda env: RiichiEnv(rule="mjsol"), ValueError, 'mean "mjsoul"'),
        (lambda env: RiichiEnv(rule=GameRule(start_points=1)), ValueError, "start_points"),
        (lambda env: RiichiEnv(rule=GameRule(uma=[1] * 9)), ValueError, "uma"),
        (lambda env: GameRule(red_five=False), TypeError, 'mean "red_fives"'),
        (lambda env: BuiltInAgent("gredy"), ValueError, 'mean "greedy"'),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(call, error, cause):
    env = RiichiEnv(seed=1)
    env.reset(wall=list(range(136)))
    before = env.clone()
    with pytest.raises(error, match=cause):
        call(env)
    assert env == before
    assert played(env).mjai_log == played(before).mjai_log


def test_an_impossible_event_leaves_a_followed_game_as_it_was():
    env = RiichiEnv()
    for event in RiichiEnv(seed=1).mjai_log:
        env.apply_event(event)
    before = env.get_observation(0)
    with pytest.raises(BadEventError, match="not its turn"):
        env.apply_event({"type": "dahai", "actor": 2, "pai": "1m", "tsumogiri": False})
    with pytest.raises(IllegalActionError, match="follows outside events"):
        env.step({0: before.legal_actions()[0]})
    assert env.get_observation(0) == before


def test_a_finished_game_refuses_steps():
    with pytest.raises(IllegalActionError, match="over"):
        played(RiichiEnv(seed=1)).step({})


def test_a_seat_that_is_left_out_passes():
    env, passing = RiichiEnv(seed=1), RiichiEnv(seed=1)
    for _, actions in turns(env, GreedyAgent()):
        passing.step({s: a for s, a in actions.items() if a.action_type != ActionType.PASS})
    assert passing == env


def test_chombo_is_paid_if_asked_for_and_the_game_goes_on():
    env = RiichiEnv("4p-red-half", seed=1, chombo=True)
    obs = env.step({0: Action(ActionType.TSUMO)})[0]
    assert (obs.scores, obs.honba, obs.oya) == ([13_000, 29_000, 29_000, 29_000], 1, 0)
    assert played(pickle.loads(pickle.dumps(env))).done()


def test_rules_come_from_objects_names_and_files(tmp_path):
    (path := tmp_path / "rule.toml").write_text("preset = 'mjsoul'\nstart_points = 30000")
    rule = GameRule.default_mjsoul()
    rule.start_points = 30_000
    assert RiichiEnv(seed=1, rule=path) == RiichiEnv(seed=1, rule=rule)
    assert RiichiEnv(rule=rule).scores() == [30_000] * 4
    assert GameRule() == GameRule.default_tenhou() != GameRule(True)


def test_without_the_log_the_game_is_the_same():
    quiet = played(RiichiEnv(MODES[0], skip_mjai_logging=True, seed=1))
    assert quiet.mjai_log == []
    assert quiet.scores() == played(RiichiEnv(MODES[0], seed=1)).scores()


def test_win_results_are_the_logs():
    envs = [played(RiichiEnv(seed=seed), Lively(seed)) for seed in range(20)]
    for env in envs:
        wins = {e["actor"]: e["han"] for e in env.mjai_log if e["type"] == "hora"}
        assert {seat: result.han for seat, result in env.win_results.items()} == wins
    assert any(env.win_results for env in envs)


def test_odds_cover_each_discard_and_know_a_safe_tile():
    safe = 0
    for obs in observations(MODES[0]):
        discards = [a for a in obs.legal_actions() if a.action_type == ActionType.DISCARD]
        assert [(o.tile, o.action_id) for o in obs.odds()] == [(a.tile, a.id) for a in discards]
        for odds in obs.odds():
            assert 0 <= odds.win <= 1
            for seat, river in enumerate(obs.discards):
                if odds.tile // 4 in {tile // 4 for tile in river}:
                    assert odds.deal_in_to[seat] == 0
                    safe += 1
    assert safe


def test_sensei_explains_its_choice():
    obs = RiichiEnv(seed=1).reset()[0]
    opinion = SenseiAgent().explain(obs)
    assert opinion.action == SenseiAgent().act(obs) == opinion.candidates[0].action
    assert opinion.reason


def test_importing_does_not_load_numpy():
    code = "import sys, shiai.riichi as r; r.RiichiEnv().reset(); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

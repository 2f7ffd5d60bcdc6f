"""Reading logs, and the commands that read them."""

import gzip
import json
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from conftest import need
from games import MODES, played, turns
from shiai.riichi import (
    ActionType,
    GameRule,
    LogError,
    MjaiReplay,
    MjSoulReplay,
    RiichiEnv,
    read_log,
)

ASIDES = ("dora", "reach_accepted")


def write(path, events):
    path.write_text("".join(json.dumps(event) + "\n" for event in events), encoding="utf-8")
    return path


def shiai(*arguments):
    command = [sys.executable, "-m", "shiai", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


@pytest.fixture(scope="module")
def log():
    return played(RiichiEnv("4p-red-half", seed=1)).mjai_log


@pytest.mark.parametrize("mode", MODES)
def test_steps_are_the_observations_and_actions_of_live_play(mode, tmp_path):
    env = RiichiEnv(mode, seed=2)
    live = [(seat, asked[seat], did[seat]) for asked, did in turns(env) for seat in sorted(asked)]
    path = write(tmp_path / "game.jsonl", env.mjai_log)
    assert read_log(path) == env.mjai_log

    steps = [step for kyoku in MjaiReplay.from_jsonl(path).take_kyokus() for step in kyoku.steps()]
    assert len(live) - 15 < len(steps) <= len(live)
    assert any(action.action_type == ActionType.PASS for _, _, action in steps)
    remaining, same_events = iter(live), 0
    for seat, obs, action in steps:
        tokens = obs.features("tokens")
        _, seen, did = next(
            step for step in remaining if np.array_equal(step[1].features("tokens"), tokens)
        )
        assert (seat, action.id) == (seen.player_id, did.id)
        for name in ("planes", "planes+odds"):
            assert np.array_equal(obs.features(name), seen.features(name))
        assert obs.new_events()[-len(seen.new_events()) :] == seen.new_events()
        same_events += obs == seen
    assert same_events > len(steps) - 15


def test_a_seat_skips_its_forced_moves(log):
    kyokus = list(MjaiReplay.from_events(log).take_kyokus())
    free, every = (
        [obs for kyoku in kyokus for obs, _ in kyoku.steps(0, skip_single_action=skip)]
        for skip in (None, False)
    )
    assert free == [obs for obs in every if obs.action_mask().sum() > 1] != every
    with pytest.raises(ValueError, match="no seat 4"):
        kyokus[0].steps(4)


def test_rounds_agree_with_riichienvs(test_data, riichienv):
    path = test_data / "corpus/mjai/selfplay-mortal/smly_126_204_0_mjai.jsonl"
    ours, theirs = MjaiReplay.from_jsonl(path), riichienv.MjaiReplay.from_jsonl(str(path))
    assert ours.num_rounds() == theirs.num_rounds() == 12
    for own, peer in zip(ours.take_kyokus(), theirs.take_kyokus(), strict=True):
        assert own.grp_features() == peer.grp_features()
        assert own.take_grp_features().keys() == peer.take_grp_features().keys()
        assert (
            own.take_grp_features()["round_end_ranks"]
            == peer.take_grp_features()["round_end_ranks"]
        )
        assert [e["name"] for e in own.events()] == [e["name"] for e in peer.events()]
        assert [[t // 4 for t in sorted(h)] for h in own.hands] == [
            [t // 4 for t in sorted(h)] for h in peer.hands
        ]
        assert (own.left_tile_count, own.rule) == (peer.left_tile_count, GameRule())


def test_riichienvs_own_logs_verify(riichienv):
    for mode in MODES:
        env, agent = (
            riichienv.RiichiEnv(game_mode=mode, seed=3),
            need("riichienv.agents").RandomAgent(3),
        )
        observations = env.reset()
        while not env.done():
            observations = env.step({seat: agent.act(obs) for seat, obs in observations.items()})
        *_, last = MjaiReplay.from_events(env.mjai_log).take_kyokus()
        assert last.game_end_scores == env.scores()


@pytest.mark.parametrize("mode", MODES)
def test_wins_are_scored_again_from_their_context(mode):
    replay = MjaiReplay.from_events(played(RiichiEnv(mode, seed=4)).mjai_log)
    wins = [win for kyoku in replay.take_kyokus() for win in kyoku.take_win_result_contexts()]
    assert replay.verify() == (len(wins), 0) != (0, 0)
    for win in wins:
        assert (win.actual.han, win.actual.fu) == (win.expected_han, win.expected_fu)
        assert sorted(win.actual.yaku) == sorted(win.expected_yaku)


def test_mahjong_soul_records(test_data):
    (path,) = (test_data / "corpus/majsoul/records").iterdir()
    record = json.loads(path.read_text(encoding="utf-8"))
    for replay in (MjSoulReplay.from_json(path), MjSoulReplay.from_dict(record)):
        *_, last = replay.take_kyokus()
        assert (replay.num_rounds(), last.game_end_scores) == (9, [-3600, 23600, 39500, 40500])
        assert last.rule == GameRule.default_mjsoul()


def test_a_bad_log_names_its_file_and_place(log, tmp_path):
    path = write(tmp_path / "bad.jsonl", [*log[:9], log[2], *log[9:]])
    with pytest.raises(LogError, match=r"bad\.jsonl: East 1, 0 honba, event 10: "):
        read_log(path)
    assert read_log(path, strict=False)[:-1] == log[:9]
    with pytest.raises(FileNotFoundError, match=r"none\.xml"):
        read_log(tmp_path / "none.xml")


def test_libriichi_accepts_our_mjai(test_data, log):
    state = need("mjai.mlibriichi").state.PlayerState
    corpus = test_data / "corpus"
    paths = sorted((corpus / "tenhou-xml/4p").iterdir())[::100]
    paths += [corpus / "mjai/selfplay-mortal/mortal_example.jsonl", corpus / "majsoul/decoded"]
    for events in [log, *map(read_log, paths)]:
        for seat in range(4):
            player = state(seat)
            for at, event in enumerate(events):
                asked = player.update(json.dumps(event)).can_act
                later = (e for e in events[at + 1 : at + 5] if e["type"] not in ASIDES)
                reply = next(later, event)
                if event["type"] in ASIDES or reply.get("actor") != seat:
                    continue
                if reply["type"] in ("dahai", "chi", "pon", "reach", "ankan", "kakan"):
                    assert asked
                    player.validate_reaction(json.dumps(reply))


def test_convert_writes_a_file_a_folder_or_standard_output(log, tmp_path):
    source = write(tmp_path / "game.json", [log])
    assert [json.loads(line) for line in shiai("convert", source).stdout.splitlines()] == log
    assert shiai("convert", source, "-o", tmp_path / "out.jsonl.gz").returncode == 0
    assert gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()).count(b"\n") == len(log)

    with zipfile.ZipFile(tmp_path / "logs.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("a/game.json", "a/game.xml", "../../up.json"):
            archive.writestr(name, source.read_text(encoding="utf-8"))
        archive.writestr("broken.json", '{"type":"dahai"}')
    done = shiai("convert", tmp_path / "logs.zip", "-o", tmp_path / "out", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["games"], len(report["failed"])) == (1, 3, 1)
    written = sorted(path.name for path in (tmp_path / "out").rglob("*.jsonl"))
    assert written == ["game.2.jsonl", "game.jsonl", "up.jsonl"]
    assert json.loads(shiai("verify", tmp_path / "out", "--json").stdout)["games"] == 3


def test_convert_loses_nothing(log, tmp_path):
    source, broken = write(tmp_path / "game.jsonl", log), write(tmp_path / "bad.jsonl", log[:9])
    before = source.read_bytes()
    assert shiai("convert", source, "-o", source).returncode == 2
    assert shiai("convert", broken, "-o", source).returncode == 1
    assert shiai("convert", source, "-o", tmp_path).returncode == 0
    assert source.read_bytes() == before
    assert len(list(tmp_path.iterdir())) == 3


def test_a_rule_can_be_given_for_a_log_that_states_none(tmp_path):
    rule = tmp_path / "rule.toml"
    rule.write_text("uma = [30, 10, -10, -30]")
    log = played(RiichiEnv("4p-red-east", seed=1, rule=rule)).mjai_log
    path = write(tmp_path / "game.jsonl", [{"type": "start_game"}, *log[1:]])
    assert read_log(path, rule)[-1] == log[-1] != read_log(path)[-1]
    assert json.loads(shiai("convert", path, "--rule", rule).stdout.splitlines()[-1]) == log[-1]

"""GameViewer. web/tests/notebook.test.js shows it in JupyterLab."""

import base64
import gzip
import json
import re

import pytest
from shiai.riichi import RiichiEnv
from shiai.riichi.agents import GreedyAgent
from shiai.riichi.visualizer import GameViewer


def played(mode, steps=10_000):
    env, agent = RiichiEnv(mode, seed=4), GreedyAgent()
    observations = env.reset()
    while steps and not env.done():
        observations = env.step({seat: agent.act(obs) for seat, obs in observations.items()})
        steps -= 1
    return env


def replay_in(html):
    return json.loads(gzip.decompress(base64.b64decode(re.search('data[^ ]*="(.*?)"', html)[1])))


@pytest.mark.parametrize("mode", ["4p-red-half", "3p-red-east"])
def test_every_source_gives_the_same_replay(mode, tmp_path):
    env = played(mode)
    lines = [json.dumps(event) for event in env.mjai_log]
    (tmp_path / "game.gz").write_bytes(gzip.compress("\r\n".join(lines).encode("utf-8-sig")))
    expected = replay_in(env.get_viewer().show().data)
    for viewer in [
        GameViewer(env.mjai_log),
        GameViewer.from_list(iter(lines)),
        GameViewer.from_env(env),
        GameViewer.from_jsonl(tmp_path / "game.gz"),
    ]:
        assert replay_in(viewer._repr_html_()) == expected
    with pytest.raises(ValueError, match=r"must end in \.html"):
        viewer.save(tmp_path / "game.gz")
    viewer.save(tmp_path / "game.html")
    assert replay_in((tmp_path / "game.html").read_text(encoding="utf-8")) == expected


def test_summary_results_and_key_events_follow_the_log():
    env = played("4p-red-half")
    log, viewer = env.mjai_log, env.get_viewer()
    deals = [event for event in log if event["type"] == "start_kyoku"]
    keys = ["bakaze", "kyoku", "honba", "oya", "scores"]
    assert viewer.summary() == [
        {"round_idx": index} | {key: deal[key] for key in keys} for index, deal in enumerate(deals)
    ]
    wins = [win for index in range(len(deals)) for win in viewer.get_results(index)]
    assert [win.han for win in wins] == [event["han"] for event in log if event["type"] == "hora"]
    assert wins
    riichis = [key["step"] for key in viewer.key_events(0) if key["kind"] == "riichi"]
    assert {log[step - 1]["type"] for step in riichis} == {"reach"}


def test_a_game_in_progress_is_no_error():
    env = played("4p-red-half", steps=20)
    html = env.get_viewer().show(step=-1, perspective=3, freeze=True).data
    assert replay_in(html)["error"] is None
    assert f'step="{len(env.mjai_log) - 1}" seat="3" frozen' in html


def test_bad_arguments_are_named(tmp_path):
    viewer = played("3p-red-single").get_viewer()
    (tmp_path / "notes").write_text("hello")
    unlogged = RiichiEnv(skip_mjai_logging=True)
    unlogged.reset()
    for call, message in [
        (lambda: viewer.show(perspective=3), "perspective"),
        (lambda: viewer.show(step=10_000), "step"),
        (lambda: viewer.get_results(9), "round_idx"),
        (lambda: GameViewer([]), "no events"),
        (lambda: GameViewer([{"type": "start_game"}, {"type": "start_kyoku"}]), "event 2"),
        (lambda: GameViewer.from_jsonl(tmp_path / "notes"), "notes: "),
        (unlogged.get_viewer, "no round has been logged"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    with pytest.raises(TypeError, match="from_jsonl"):
        GameViewer("game.jsonl")

"""`shiai.riichi.match`, and `py:` agents."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
import warnings
from pathlib import Path

import numpy as np
import pytest
from shiai.riichi import Action, ActionType, GameRule, match
from shiai.riichi.agents import Candidate, GreedyAgent, Opinion, RandomAgent, TsumogiriAgent

SHORT = {"mode": "4p-red-single", "games": 40}


class Greedy:
    def __init__(self):
        self.bot = GreedyAgent()

    def act(self, obs):
        return self.bot.act(obs)


class GreedyInBatches(Greedy):
    largest = 0

    def act_batch(self, observations):
        GreedyInBatches.largest = max(GreedyInBatches.largest, len(observations))
        return np.array([self.act(obs).id for obs in observations])


def games(result):
    return result["decisions"], [agent["mean_points"] for agent in result["agents"]]


def shiai(folder, *arguments):
    command = [sys.executable, "-m", "shiai", "match", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_it_gives_what_the_command_prints(tmp_path):
    result = match("greedy", "random", games=100, seed=3, rule="mjsoul", html=tmp_path / "a.html")
    options = ["greedy", "random", "--games=100", "--seed=3", "--rule=mjsoul"]
    assert result == json.loads(shiai(tmp_path, *options, "--json", "--html=b.html").stdout)
    assert shiai(tmp_path, *options).stdout.startswith(str(result))
    assert (tmp_path / "a.html").read_text() == (tmp_path / "b.html").read_text()
    assert result == match([GreedyAgent(), "random"], games=100, seed=3, rule="mjsoul")
    assert match("greedy", "random", until_decided=True, rule=GameRule())["games"] < 100


@pytest.mark.parametrize("mode", ["4p-red-east", "3p-red-east"])
@pytest.mark.parametrize("agent", [Greedy, Greedy(), GreedyInBatches, GreedyInBatches()])
def test_python_agents_play_the_same_games(agent, mode):
    options = {"mode": mode, "games": 24, "threads": 2}
    expected = match("random", "greedy", **options)
    assert games(match("random", agent, **options)) == games(expected)


def test_act_batch_gets_many_games_at_once():
    match(GreedyInBatches, "random", mode="4p-red-single", games=300)
    assert GreedyInBatches.largest == 256


def test_an_agent_with_its_own_dice_plays_alike_on_any_threads():
    class Seeded(RandomAgent):
        def __init__(self):
            super().__init__(1)

    for make in [lambda: Seeded, Seeded]:
        one, many = (match(make(), "random", threads=threads, **SHORT) for threads in [1, 4])
        assert one == many


def test_each_seat_has_its_own_object_and_sees_only_its_own_tiles():
    seen = []

    class Watcher(Greedy):
        def act(self, obs):
            if not hasattr(self, "events"):
                self.events = []
                seen.append((obs.player_id, self.events))
            self.events += map(json.loads, obs.new_events())
            return super().act(obs)

    match("greedy", Watcher, mode="4p-red-east", games=4)
    assert len(seen) == 12
    for seat, events in seen:
        assert [event["type"] for event in events].count("start_game") == 1
        draws = [event for event in events if event["type"] == "tsumo"]
        assert all((draw["pai"] == "?") == (draw["actor"] != seat) for draw in draws)


def test_logs_hold_what_an_agent_explains(tmp_path):
    class Talker(Greedy):
        def explain(self, obs):
            action = self.act(obs)
            return Opinion(action, "because", [Candidate(action, 2.0, 1.0)])

    match(Talker, "random", logs=tmp_path, **SHORT)
    first_draw = json.loads((tmp_path / "0_000000_0.jsonl").read_text().splitlines()[2])
    (decision,) = first_draw["meta"]["decisions"]
    assert decision["reason"] == "because"
    assert decision["candidates"] == [[decision["action"], 2.0, 1.0]]


def spin():
    while True:
        pass


@pytest.mark.parametrize(
    ("misdeed", "message"),
    [
        (lambda: 1 / 0, r"(?s)it raised ZeroDivisionError.*test_match.py"),
        (sys.exit, "it raised SystemExit"),
        (lambda: None, "an answer is an Action or its id, not NoneType"),
        (lambda: 87, "the number 87, which is taken as an action id: ids are from 0 to 86"),
        (lambda: 40, "the number 40, which is taken as an action id: .*cannot win by ron"),
        (lambda: Action(ActionType.TSUMO), "cannot win by tsumo"),
        (lambda: time.sleep(600), "no answer in 0.5 s"),
        (spin, "no answer in 0.5 s"),
    ],
)
def test_a_fault_gets_the_default_move(misdeed, message):
    class Faulty:
        calls = 0

        def act(self, obs):
            self.calls += 1
            return misdeed() if self.calls == 3 else TsumogiriAgent().act(obs)

    options = {"mode": "4p-red-single", "games": 8, "threads": 1}
    with pytest.warns(RuntimeWarning, match=message):
        result = match(Faulty, "greedy", timeout=0.5, **options)
    assert [agent["faults"] for agent in result["agents"]] == [8, 0]
    assert games(result) == games(match("tsumogiri", "greedy", **options))


def test_a_short_batch_and_a_failing_constructor_are_faults():
    class Short:
        def act_batch(self, observations):
            return []

    class Needy(Greedy):
        def __init__(self, weights):
            pass

    for agent, message in [(Short, "one answer for each"), (Needy, "weights")]:
        with pytest.warns(RuntimeWarning, match=message):
            assert match(agent, "greedy", **SHORT)["agents"][0]["faults"] >= 40


def test_ctrl_c_returns_the_result_so_far():
    # A shell starts background jobs with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    result = match("greedy", "random", games=10**6)
    assert result["interrupted"]
    assert result["games"] < 10**6


@pytest.mark.parametrize(
    ("agents", "options", "error", "message"),
    [
        (["gredy"], {}, ValueError, 'did you mean "greedy"'),
        ([], {}, ValueError, "0 agents"),
        ([3], {}, TypeError, "neither act nor act_batch"),
        (["greedy"], {"games": -1}, ValueError, "games is from 1"),
        (["greedy"], {"seed": -1}, ValueError, "a seed is from 0"),
        (["greedy"], {"timeout": 0}, ValueError, "timeout"),
        (["greedy"], {"html": "missing/a.html"}, ValueError, "existing folder"),
        (["greedy"], {"html": "bot.py"}, ValueError, "must end in .html"),
        (["bot.py:Mine"], {}, ValueError, "did you mean py:bot.py:Mine"),
        (["greedy"], {"logs": __file__}, OSError, "test_match.py"),
    ],
)
def test_bad_arguments_are_named(agents, options, error, message):
    with pytest.raises(error, match=message):
        match(*agents, **options)


def test_the_command_seats_classes_from_files_and_modules(tmp_path):
    (tmp_path / "my bots").mkdir()
    (tmp_path / "my bots/neighbour.py").write_text("from shiai.riichi.agents import GreedyAgent\n")
    (tmp_path / "my bots/bot.py").write_text(
        "\ufeffimport neighbour\r\nprint('hello')\r\nclass Bot(neighbour.GreedyAgent): pass\r\n"
    )
    (tmp_path / "broken.py").write_text("\n1 / 0")
    (tmp_path / "idle.py").write_text("class NoAct: pass")
    for name in ["py:my bots/bot.py:Bot", "py:shiai.riichi.agents:GreedyAgent"]:
        run = shiai(tmp_path, name, "random", "--games=8", "--json")
        assert games(json.loads(run.stdout)) == games(match("greedy", "random", games=8))
    for name, message in [
        ("py:missing.py:Bot", "missing.py: there is no such file"),
        ("py:my bots/bot.py", "write py:FILE.py:Class"),
        ("py:my bots/bot.py:bot", "has no class bot; it has Bot"),
        ("py:idle.py:NoAct", "py:idle.py:NoAct: NoAct has neither"),
        ("py:broken:Bot", 'broken.py", line 2'),
    ]:
        run = shiai(tmp_path, name, "random")
        assert (run.returncode, run.stdout) == (2, "")
        assert message in run.stderr


@pytest.mark.parametrize("agent", ["'py:bot:Mine'", "bot.Mine", "bot.Mine()"])
def test_a_match_does_not_resume_once_the_module_of_a_class_has_changed(tmp_path, agent):
    source = "from shiai.riichi.agents import GreedyAgent\nclass Mine(GreedyAgent): pass\n"
    play = f"print(shiai.riichi.match({agent}, 'random', games=4, logs='logs')['resumed'])"
    command = [sys.executable, "-c", f"import bot, shiai.riichi; {play}"]

    def run(text):
        (tmp_path / "bot.py").write_text(text)
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    assert [run(source).stdout for _ in range(2)] == ["0\n", "4\n"]
    assert "an agent's file has changed" in run(source + "Mine.mended = True").stderr


def test_the_examples_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs/matches.md").read_text(encoding="utf-8")
    blocks = [block.split("```")[0] for block in manual.split("```python\n")[1:]]
    assert len(blocks) == 2
    with warnings.catch_warnings(action="error"):
        for block in blocks:
            exec(block, {})

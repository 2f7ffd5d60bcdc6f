"""The classic API."""

import copy
import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from conftest import frames_of, need
from shiai import gym
from shiai.gym import envs, wrappers


@pytest.fixture
def python(tmp_path, monkeypatch):
    """Runs a program with no display, and returns what it printed to both streams."""
    monkeypatch.delenv("DISPLAY", raising=False)

    def run(code, status=0):
        command = [sys.executable, "-c", code]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stdout, done.stderr

    return run


def test_every_listing_of_the_article_runs(test_data, python, tmp_path):
    need("mujoco"), need("imageio_ffmpeg")
    article = (test_data / "articles/2-openai-gym.txt").read_text(encoding="utf-8")
    listings = re.findall(r"^(?:import gym|from gym import).*?\n\n", article, re.M | re.S)
    assert len(listings) == 8
    code = "".join(listings).replace("import gym", "from shiai import gym")
    out, said = python(code.replace("from gym import", "from shiai.gym import"))
    assert out.startswith("Discrete(2)\nBox(4,)\n[4.8")
    assert "3.4028235e+38" in out
    assert "[EnvSpec(CartPole-v0), " in out
    assert out.count("Episode finished") >= 19
    assert [said.count(text) for text in ("no display", "opens Humanoid-v4")] == [1, 1]
    assert (tmp_path / "path-to-video").is_dir()


def test_the_face_gives_gymnasiums_episodes_in_four_values():
    ours, theirs = gym.make("MountainCar-v0"), gymnasium.make("MountainCar-v0")
    assert ours.seed(4) == [4]
    for seed in 4, None:
        assert ours.reset().tolist() == theirs.reset(seed=seed)[0].tolist()
    steps = [ours.step(2) for _ in range(200)]
    assert steps[0][0].tolist() == theirs.step(2)[0].tolist()
    assert [step[1:] for step in steps[-2:]] == [
        (-1, False, {}),
        (-1, True, {"TimeLimit.truncated": True}),
    ]
    assert (ours.spec.id, ours.spec.max_episode_steps) == ("MountainCar-v0", 200)


@pytest.mark.parametrize("name", ["CartPole-v0", "Pendulum-v1", "FrozenLake-v1"])
def test_stepping_past_done_warns_once_and_goes_on(name, recwarn):
    env = gym.make(name)
    for _ in range(2):
        env.reset()
        dones = [env.step(env.action_space.sample())[2] for _ in range(300)]
        assert dones == sorted(dones)
    assert [(str(w.message)[:28], w.filename) for w in recwarn] == [
        ("step() was called after done", __file__)
    ]


def test_a_face_copies_and_shares_its_attributes():
    env = gym.make("CartPole-v1", gravity=2)
    env.reset()
    env.unwrapped.state, env.length, env.note = [0, 0, 0.1, 0], 2, "mine"
    assert (env.gravity, env.gymnasium.unwrapped.length, env.state[2]) == (2, 2, 0.1)
    copies = [env, copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    assert len({(each.step(1)[0].tobytes(), each.note) for each in copies}) == 1


def test_spaces():
    box = gym.spaces.Box(np.array([-1.0, -2.0]), np.array([2.0, 4.0]))
    assert (repr(box), box.low.tolist(), box.shape) == ("Box(2,)", [-1, -2], (2,))
    assert all(map(box.contains, [box.sample(), np.array([0.1, 4.0]), [0, 0]]))
    assert not any(map(box.contains, [[3, 0], [0, np.nan], [1e300, 0], [0], "ab", [[0], 0], None]))
    assert repr(gym.spaces.Box(0, 1, (3, 4))) == "Box(3, 4)"
    env = gym.make("CartPole-v0")
    assert isinstance(env.observation_space, gym.spaces.Box)
    assert isinstance(env.action_space, gymnasium.spaces.Discrete)
    assert env.observation_space.sample() in env.observation_space


@pytest.mark.parametrize(
    ("name", "action"),
    [
        ("CartPole-v0", 2),
        ("FrozenLake-v1", 4),
        ("Hopper-v5", [0, 0, np.nan]),
        ("Hopper-v5", [0, 2, 0]),
    ],
)
def test_a_step_before_reset_and_a_bad_action_are_errors(name, action):
    if name == "Hopper-v5":
        need("mujoco")
    env = gym.make(name)
    for call in env.render, lambda: env.step(env.action_space.sample()):
        with pytest.raises(gym.error.ResetNeeded, match="call reset"):
            call()
    env.reset()
    with pytest.raises(ValueError, match="outside"):
        env.step(action)


def test_the_registry_has_ours_and_then_gymnasiums():
    ids = [spec.id for spec in envs.registry.all()]
    assert len(ids) == len(set(ids))
    assert ids.index("CartPole-v1") < ids.index("Riichi-v0") < ids.index("FrozenLake-v1")
    assert type(gym.spec("CartPole-v1").make().gymnasium.unwrapped).__module__.startswith("shiai")


def test_atari_is_found_where_it_is_installed(python):
    need("ale_py")
    make = "from shiai import gym; env = gym.make('ALE/Pong-v5'); env.reset()"
    show = "print(env.observation_space, env.step(0)[2], env.render('rgb_array').shape)"
    out, _ = python(f"{make}; {show}")
    assert out == "Box(210, 160, 3) False (210, 160, 3)\n"


@pytest.mark.parametrize(
    ("typed", "hint"),
    [("cartpole", "CartPole-v1"), ("Pendulum-v0", "Pendulum-v1"), ("shiai/Richi", "Riichi-v0")],
)
def test_an_unknown_id_suggests_the_nearest(typed, hint):
    with pytest.raises(gym.error.NameNotFound, match=f'did you mean "{hint}"'):
        gym.make(typed)
    assert gym.spec(hint.lower()).id == hint


def test_a_near_miss_is_not_taken_for_an_atari_game(python):
    hide = "import sys; sys.modules['ale_py'] = None"
    _, said = python(f"{hide}; from shiai import gym; gym.make('Humanod-v5')", 1)
    assert said.rstrip().endswith('did you mean "Humanoid-v5"?')


@pytest.mark.parametrize(
    ("module", "call", "command"),
    [
        ("mujoco", "gym.make('Humanoid-v1')", "shiai[mujoco]"),
        ("ale_py", "gym.make('Pong-v4')", "gymnasium[atari]"),
        ("imageio_ffmpeg", "wrappers.Monitor(gym.make('CartPole-v0'), 'x')", "shiai[video]"),
    ],
)
def test_a_missing_extra_names_its_command(python, module, call, command):
    hide = f"import os, sys; sys.modules[{module!r}] = None; os.environ['PATH'] = ''"
    _, said = python(f"{hide}; from shiai import gym, wrappers; {call}", 1)
    assert f"pip install '{command}'" in said


@pytest.mark.filterwarnings("ignore:.*opens")
def test_the_first_mujoco_versions_open_with_their_observations():
    need("mujoco")
    sizes = {"Humanoid-v1": 376, "Ant-v1": 111, "Pusher-v2": 23, "Hopper-v1": 11}
    assert {name: len(gym.make(name).reset()) for name in sizes} == sizes


def test_a_copy_of_a_mujoco_task_goes_on_alike():
    need("mujoco")
    env = gym.make("Ant-v5")
    actions = [env.action_space.sample() for _ in range(6)]
    env.reset(), [env.step(action) for action in actions[:3]]
    copies = [copy.deepcopy(env), pickle.loads(pickle.dumps(env)), env]
    futures = [[*(each.step(a)[0] for a in actions[3:]), each.reset()] for each in copies]
    assert len({np.array(future).tobytes() for future in futures}) == 1


def play(env, episodes):
    with env:
        for _ in range(episodes):
            env.reset()
            while not env.step(0)[2]:
                pass
    return env


def test_a_monitor_replaces_only_its_own_files_and_only_by_force(tmp_path):
    need("imageio_ffmpeg")
    theirs = ["notes.txt", "video.mp4", "shiai-episode-000000.mp4.bak", "shiai-episode-best.mp4"]
    for name in theirs:
        (tmp_path / name).write_text("keep")

    def monitor(**how):
        return wrappers.Monitor(gym.make("CartPole-v0"), tmp_path, **how)

    def files():
        return {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    first, before = play(monitor(), 3), files()
    lines = [json.loads(line) for line in before["shiai-episodes.jsonl"].splitlines()]
    assert [line["return"] for line in lines] == first.get_episode_rewards()
    assert len(frames_of(tmp_path / "shiai-episode-000001.mp4")) == lines[1]["steps"] + 1
    with pytest.raises(FileExistsError, match="force=True"):
        monitor()
    assert files() == before

    play(monitor(resume=True, video_callable=lambda episode: True), 1)
    assert files().keys() - before.keys() == {"shiai-episode-000003.mp4"}
    play(monitor(force=True, video_callable=False), 1)
    assert files().keys() == {*theirs, "shiai-episodes.jsonl"}
    assert {files()[name] for name in theirs} == {b"keep"}


@pytest.mark.parametrize(("ending", "status"), [("", 0), ("1 / 0", 1)])
def test_a_video_is_complete_at_exit_without_close(python, tmp_path, ending, status):
    need("imageio_ffmpeg")
    make = "from shiai import gym; env = gym.wrappers.Monitor(gym.make('CartPole-v0'), 'videos')"
    python(f"{make}; env.reset(); [env.step(0) for _ in range(30)]; {ending}", status)
    frames = frames_of(tmp_path / "videos/shiai-episode-000000.mp4")
    assert (len(frames), frames[0].shape) == (31, (400, 600, 3))
    assert np.abs(frames[0].astype(int) - frames[20]).max() > 100


def test_the_examples_in_the_guide(python):
    need("imageio_ffmpeg"), need("mujoco")
    guide = (Path(__file__).parents[2] / "docs/gym.md").read_text(encoding="utf-8")
    blocks = [block.split("```")[0] for block in guide.split("```python\n")[1:]]
    out, _ = python("\n".join(blocks))
    assert "Discrete(2) Box(4,)" in out

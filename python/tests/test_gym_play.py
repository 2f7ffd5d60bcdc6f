"""`shiai play` and `shiai envs`, with what only the Python package brings."""

import base64
import io
import json
import re
import signal
import subprocess
import sys
import time

import gymnasium
import numpy as np
import pytest
from conftest import frames_of, need

AGENTS = """
import random
import gymnasium
import numpy as np

class Balancer:
    def act(self, obs):
        print("thinking")
        return obs @ [0.1, 0.5, 10, 2] > 0

class Dice:
    def act(self, obs):
        return [random.uniform(-1, 1) + np.random.uniform(-1, 1)]

class First:
    def act(self, obs, info):
        assert obs.shape == (96, 34)
        return info["action_mask"].argmax()

class Broken:
    def act(self, obs):
        return 1 / 0

class Wild:
    def act(self, obs):
        return 7

class Picker:
    def act(self, obs):
        return np.array([obs["count"] % 2, 2])

class Counter(gymnasium.Env):
    metadata = {"render_modes": [], "figures": ["even", "sum"]}
    observation_space = gymnasium.spaces.Dict(count=gymnasium.spaces.Discrete(99))
    action_space = gymnasium.spaces.MultiDiscrete([2, 3])

    def __init__(self, length=3):
        self.length = length

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.count = self.sum = 0
        return {"count": 0}, {}

    def step(self, action):
        assert action in self.action_space
        self.count, self.sum = self.count + 1, self.sum + action.sum()
        info = {"even": self.sum % 2 == 0, "sum": self.sum, "other": object()}
        return {"count": self.count}, 1, self.count == self.length, False, info

gymnasium.register("Counter-v0", "mine:Counter")
"""


@pytest.fixture
def shiai(tmp_path):
    (tmp_path / "mine.py").write_text(AGENTS)

    def run(arguments, status=0):
        command = [sys.executable, "-Pm", "shiai", *arguments.split()]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout) if "--json" in arguments else done.stdout + done.stderr

    return run


def test_a_python_agent_solves_cart_pole_on_film(shiai, tmp_path):
    report = shiai("play CartPole-v0 py:mine.py:Balancer --episodes 2 --video a.mp4 --json")
    assert [episode["return"] for episode in report["episodes"]] == [200, 200]
    assert len(frames_of(tmp_path / "a.mp4")) == 2 * 201


def test_an_episode_can_be_played_again_from_its_seed(shiai):
    again = "play Pendulum-v1 py:mine:Dice --episodes 3 --seed 5 --json"
    assert shiai(again) == shiai(again) != shiai(again + " --set g=1")
    episode = shiai("play CartPole-v1 py:mine:Balancer --set force_mag=1 --json")["episodes"][4]
    env = gymnasium.make("CartPole-v1")
    env.unwrapped.force_mag, obs, total, done = 1, env.reset(seed=episode["seed"])[0], 0, False
    while not done:
        obs, reward, terminated, truncated, _ = env.step(int(obs @ [0.1, 0.5, 10, 2] > 0))
        total, done = total + reward, terminated or truncated
    assert total == episode["return"]


def test_riichi_is_played_by_its_mask_and_filmed(shiai, tmp_path):
    options = "--set game_mode=3p-red-single --set illegal=raise --episodes 2 --json"
    shiai(f"play Riichi-v0 py:mine.py:First {options}")
    report = shiai(f"play shiai/Riichi-v0 random {options} --video a.mp4")
    assert len(frames_of(tmp_path / "a.mp4")) == sum(e["steps"] + 1 for e in report["episodes"])


def test_any_gymnasium_environment_plays_and_reports_its_figures(shiai):
    report = shiai("play mine:Counter-v0 py:mine:Picker --set length=4 --episodes 1 --json")
    assert {"return": 4, "even": True, "sum": 10}.items() <= report["episodes"][0].items()
    assert re.search(r"steps +even +sum.*mean sum", shiai("play mine:Counter-v0 random"), re.S)
    assert shiai("play FrozenLake-v1 random --set is_slippery=False --json")["mean_return"] < 1


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("CartPole-v1 py:mine.py:Broken", 1, r"episode 0 .*step 0.*mine.py.*ZeroDivisionError"),
        ("CartPole-v1 py:mine.py:Wild", 1, r"action 7 is outside Discrete\(2\)"),
        ("FrozenLake-v1 py:mine.py:Wild", 1, r"action 7 is outside Discrete\(4\)"),
        ("CartPole-v1 py:mine.py:Nobody", 2, "no class Nobody; it has Balancer"),
        ("cartpol-v1 random", 2, r'did you mean "CartPole-v1"\?'),
        ("Riichi-v0 random --set mode=3", 2, "unexpected keyword argument 'mode'"),
        ("mine:Counter-v0 random --video a.mp4", 2, "no rgb_array"),
    ],
)
def test_a_failure_names_its_cause(shiai, arguments, status, message):
    assert re.search(message, shiai(f"play {arguments}", status), re.S)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_leaves_a_report_and_a_whole_video(tmp_path):
    need("imageio_ffmpeg")
    video, arguments = tmp_path / "a.mp4", "play CartPole-v1 random --episodes 999999 --json"
    command = [sys.executable, "-m", "shiai", *arguments.split(), "--video", video]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            while not video.exists() and process.poll() is None:
                time.sleep(0.02)
            process.send_signal(signal.SIGINT)
            assert json.loads(process.communicate(timeout=60)[0])["interrupted"]
        finally:
            process.kill()
    assert process.returncode == 130
    assert frames_of(video)


def test_mujoco_is_played_and_filmed_with_no_set_up(shiai, tmp_path, monkeypatch):
    need("mujoco")
    for variable in "MUJOCO_GL", "DISPLAY":
        monkeypatch.delenv(variable, raising=False)
    options = "--episodes 1 --set max_episode_steps=4 --set width=200 --set height=150"
    said = shiai(f"play Humanoid-v1 random {options} --video a.mp4")
    assert said.count("Humanoid-v1 opens Humanoid-v4") == 1
    frames = frames_of(tmp_path / "a.mp4")
    assert (len(frames), frames[0].shape, frames[0].std() > 10) == (5, (150, 200, 3), True)


def test_the_list_has_every_kind_of_environment(shiai, tmp_path):
    need("mujoco")
    envs = {env["id"]: env for env in shiai("envs --json")["envs"]}
    assert [path.name for path in tmp_path.iterdir()] == ["mine.py"]
    assert envs["Humanoid-v5"]["action_space"]["shape"] == [17]
    assert envs["shiai/Riichi-v0"]["action_space"]["n"] == 87
    assert all(env["summary"] and env["reward"] for env in envs.values() if env["available"])


def test_the_gallery_moves_and_names_what_is_missing(shiai, tmp_path, monkeypatch):
    # MuJoCo takes long to draw without a graphics card.
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['mujoco'] = None")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    shiai("envs --html a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "shiai[mujoco]" in page
    pictures = re.findall(r'base64,([^"]+)" alt="Random play of ([^"]+)', page)
    assert {"shiai/Riichi-v0", "shiai/Acrobot-v1"} < {name for _, name in pictures}
    for text, name in pictures:
        image = need("PIL.Image").open(io.BytesIO(base64.b64decode(text)))
        frames = {np.asarray(f).tobytes() for f in need("PIL.ImageSequence").Iterator(image)}
        assert len(frames) > 10, name

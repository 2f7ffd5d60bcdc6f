"""Frames, the window and the notebook."""

import base64
import io
import os
import shutil
import struct
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from conftest import missing, need
from shiai import gym

PLAY = "from shiai import gym; env = gym.make('CartPole-v1'); env.seed(1); env.reset()\n"
PLAY += "for _ in range(5): env.step(0); env.render()\n"


def last_frame():
    env = gym.make("CartPole-v1")
    env.seed(1), env.reset(), [env.step(0) for _ in range(5)]
    return env.render("rgb_array")


@pytest.mark.parametrize(
    "name",
    ["CartPole-v1", "MountainCar-v0", "MountainCarContinuous-v0", "Pendulum-v1", "Acrobot-v1"],
)
def test_a_frame_shows_the_state_even_one_that_is_far_out(name):
    env = gymnasium.make(f"shiai/{name}", render_mode="rgb_array").unwrapped
    env.reset(seed=1)
    first = env.render()
    assert (first.dtype, first.ndim, first.flags.writeable) == (np.uint8, 3, True)
    assert np.array_equal(first, env.render())
    for shift in 0.2, 1e300:
        env.state = env.state + shift
        assert 100 < (first != env.render()).any(axis=2).sum() < first.size / 30


@pytest.mark.parametrize(("mode", "height"), [("4p-red-single", 556), ("3p-red-single", 432)])
def test_a_riichi_frame_changes_with_each_move(mode, height):
    env = gymnasium.make("shiai/Riichi-v0", game_mode=mode, render_mode="rgb_array")
    (_, info), done, frames = env.reset(seed=1), False, []
    while not done:
        frames.append(env.render())
        _, _, done, _, info = env.step(info["action_mask"].argmax())
    assert {frame.shape for frame in frames} == {(height, 880, 3)}
    assert len({frame.tobytes() for frame in frames}) == len(frames) > 3


def test_two_mujoco_environments_draw_in_turns():
    need("mujoco")
    pair = [gym.make(name, width=64, height=64) for name in ("Swimmer-v5", "Reacher-v5")]
    first = [(env.reset(), env.render("rgb_array"))[1] for env in pair]
    for env, frame in zip(pair, first, strict=True):
        assert np.array_equal(env.render("rgb_array"), frame)
        assert frame.std() > 5
        env.close()


@pytest.fixture
def display():
    if not (shutil.which("Xvfb") and shutil.which("xwd")):
        missing("Xvfb or xwd")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}"}
        server.terminate()


def test_the_window_shows_the_frame(display):
    shoot = "import os; os.system('xwd -silent -nobdrs -name CartPole-v1')"
    shot = subprocess.check_output([sys.executable, "-Werror", "-c", PLAY + shoot], env=display)
    assert struct.unpack(">2I", shot[16:24]) == (600, 400)
    pixels = np.frombuffer(shot[-600 * 400 * 4 :], np.uint8).reshape(400, 600, 4)
    assert np.array_equal(pixels[..., 2::-1], last_frame())


def test_a_notebook_shows_the_frames_in_one_place():
    nbformat, client = need("nbformat"), need("nbclient").NotebookClient
    cells = [nbformat.v4.new_code_cell(code) for code in (PLAY, "env.render()")]
    client(nbformat.v4.new_notebook(cells=cells), kernel_name="python3").execute()
    for cell in cells:
        [output] = cell.outputs
        image = need("PIL.Image").open(io.BytesIO(base64.b64decode(output.data["image/png"])))
        assert np.array_equal(image, last_frame())

"""Gymnasium's MuJoCo tasks, with nothing to set up."""

from __future__ import annotations

import functools
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from gymnasium.error import DependencyNotInstalled

from shiai._screen import has_display, say_once

_RUN = "forward speed, less the cost of control"
_RUN_UPRIGHT = "forward speed and staying up, less the cost of control"

#: The task and the reward of each.
TASKS = {
    "Ant": ("Make a four-legged robot run.", _RUN_UPRIGHT),
    "HalfCheetah": ("Make a flat two-legged animal run.", _RUN),
    "Hopper": ("Make one leg hop forwards.", _RUN_UPRIGHT),
    "Humanoid": ("Make a human figure run.", _RUN_UPRIGHT),
    "HumanoidStandup": ("Make a human figure get up.", "height, less the cost of control"),
    "InvertedDoublePendulum": ("Balance two poles on a cart.", "10 a step, less the tip's sway"),
    "InvertedPendulum": ("Balance a pole on a cart.", "1 a step, until the pole falls"),
    "Pusher": ("Push a cylinder to its goal with an arm.", "minus the distances and the control"),
    "Reacher": ("Touch a target with a two-jointed arm.", "minus the distance and the control"),
    "Swimmer": ("Make three links swim.", _RUN),
    "Walker2d": ("Make two legs walk.", _RUN_UPRIGHT),
}


def successor(env_id: str) -> tuple[str, dict[str, Any]]:
    """Return the id to open and its arguments. Versions 1 to 3 need a MuJoCo that is retired."""
    name, _, version = env_id.rpartition("-v")
    if name not in TASKS:
        return env_id, {}
    if not find_spec("mujoco"):
        raise DependencyNotInstalled("this needs MuJoCo: pip install 'shiai[mujoco]'")
    if version not in ("1", "2", "3"):
        return env_id, {}
    # Pusher-v4 does not run on MuJoCo 3 or later.
    newer = f"{name}-v{5 if name == 'Pusher' else 4}"
    say_once(f"{env_id} opens {newer}, which has the same observations")
    return newer, {"use_contact_forces": True} if name == "Ant" else {}


def state_of(env: Any) -> Any:
    """Return what Gymnasium leaves out of a copy of a MuJoCo task. For any other, return None."""
    return (env.data, env.np_random) if hasattr(env, "mujoco_renderer") else None


def restore(env: Any, state: Any) -> None:
    """Give a copy what `state_of` returned."""
    if state:
        data, env.np_random = state
        import_module("mujoco").mj_copyData(env.data, env.model, data)


@contextmanager
def tidy_warnings() -> Iterator[None]:
    """Keep MuJoCo from leaving a log file, over deprecated attributes in Gymnasium's own models."""
    mujoco = import_module("mujoco")
    before = mujoco.get_mju_user_warning()
    mujoco.set_mju_user_warning(lambda text: "deprecated" in text or say_once(text))
    try:
        yield
    finally:
        mujoco.set_mju_user_warning(before)


@functools.cache
def choose_opengl() -> None:
    """Set `MUJOCO_GL` to a way of drawing that works here, unless it is set."""
    if sys.platform != "linux" or os.environ.get("MUJOCO_GL"):
        return
    # A way that fails can end the process or spoil it for the next, so each is tried in another.
    trial = "from mujoco import *; Renderer(MjModel.from_xml_string('<mujoco/>'), 8, 8).close()"
    for way in ["glfw"] * has_display() + ["egl", "osmesa"]:
        variables = os.environ | {"MUJOCO_GL": way}
        run = subprocess.run([sys.executable, "-Pc", trial], env=variables, capture_output=True)
        if run.returncode == 0:
            os.environ["MUJOCO_GL"] = way
            return
    raise DependencyNotInstalled(
        "MuJoCo draws with OpenGL, and this system has none: apt install libosmesa6"
    )

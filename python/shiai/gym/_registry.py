"""From an id to a Gymnasium environment that can be drawn."""

from __future__ import annotations

import difflib
import importlib
import inspect
import textwrap
from contextlib import nullcontext
from importlib.util import find_spec
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec, load_env_creator
from numpy.typing import NDArray

from shiai._native import choose_env
from shiai.gym import _mujoco

PREFIX = "shiai/"


def specs() -> dict[str, EnvSpec]:
    """Return every spec by its id, ours first and without their prefix."""
    if find_spec("ale_py"):
        importlib.import_module("ale_py")  # It registers the Atari games.
    every = gymnasium.registry
    ours = {key.removeprefix(PREFIX): every[key] for key in every if key.startswith(PREFIX)}
    return ours | {key: every[key] for key in every if key not in ours and PREFIX not in key}


def find(env_id: str) -> tuple[EnvSpec, dict[str, Any]]:
    """Return the spec that an id opens, and the arguments that it needs."""
    module, _, name = env_id.rpartition(":")
    if module:
        importlib.import_module(module)
    name, arguments = _mujoco.successor(name)
    registry = gymnasium.registry
    if spec := registry.get(PREFIX + name) or registry.get(name) or specs().get(name):
        return spec, arguments
    return find(_meant(name.removeprefix(PREFIX)))


def _meant(name: str) -> str:
    """Return the id that is spelt nearly so, or raise an error that suggests one."""
    every = specs()
    # Of equally near ids, ours and the latest version are suggested.
    known = sorted(every, key=lambda key: (key == every[key].id, -(every[key].version or 0)))
    try:
        return choose_env(name, known)
    except ValueError as error:
        message = textwrap.shorten(str(error), 200, placeholder=" and more: see shiai envs")
    typed, *stems = (key.lower().split("-v")[0] for key in [name, *known])
    if not difflib.get_close_matches(typed, stems, cutoff=0.75) and not find_spec("ale_py"):
        message += "\nAtari games need: pip install 'gymnasium[atari]'"
    raise gymnasium.error.NameNotFound(message)


def make(env_id: str, **arguments: Any) -> gymnasium.Env[Any, Any]:
    """Return the environment of an id, in the render mode `rgb_array` if it has that."""
    spec, needed = find(env_id)
    if _can_draw(spec):
        needed["render_mode"] = "rgb_array"
    with _mujoco.tidy_warnings() if spec.name in _mujoco.TASKS else nullcontext():
        return gymnasium.make(spec, **needed | arguments)


def _can_draw(spec: EnvSpec) -> bool:
    named = spec.entry_point
    creator = load_env_creator(named) if isinstance(named, str) else named
    metadata = getattr(creator, "metadata", None)
    if isinstance(metadata, dict) and metadata.get("render_modes"):
        return "rgb_array" in metadata["render_modes"]
    return creator is not None and "render_mode" in inspect.signature(creator).parameters


def draw(env: gymnasium.Env[Any, Any]) -> NDArray[Any]:
    """Return a picture of an environment that `make` gave."""
    if env.render_mode != "rgb_array":
        raise gymnasium.error.UnsupportedMode(f"{env.unwrapped} gives no rgb_array pictures")
    if renderer := getattr(env.unwrapped, "mujoco_renderer", None):
        _mujoco.choose_opengl()
        # Gymnasium leaves the context of whichever environment drew last.
        if renderer.viewer:
            renderer.viewer.make_context_current()
    frame: Any = env.render()
    return frame  # type: ignore[no-any-return]

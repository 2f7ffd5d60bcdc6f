"""What the `shiai` command needs from Python: Gymnasium's environments, and `py:` agents."""

from __future__ import annotations

import inspect
import json
import random
import sys
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from shiai._native import built_in_envs
from shiai.gym import _mujoco, _registry
from shiai.riichi import Observation
from shiai.riichi._outside import find_class, traceback_of

#: An action as Rust has it: a discrete one, or the numbers of any other.
Plain = int | list[float]


class SetupError(Exception):
    """What the user asked for cannot be had. The message says it all."""


class ActionError(Exception):
    """An agent's answer is no action."""


def explain(error: BaseException) -> tuple[bool, str]:
    """Return whether an exception is one of usage or installation, and what to print."""
    kinds = SetupError, gymnasium.error.DependencyNotInstalled, gymnasium.error.UnsupportedMode
    is_setup = isinstance(error, kinds)
    return is_setup, str(error) if is_setup or type(error) is ActionError else traceback_of(error)


def ids() -> list[str]:
    """Return the ids to list beside those of Rust."""
    rust = {env_id for env_id, *_ in built_in_envs()}
    ours = [key for key in gymnasium.registry if key.startswith(_registry.PREFIX)]
    return [key for key in ours if key not in rust] + [f"{name}-v5" for name in _mujoco.TASKS]


def _is_plain(space: spaces.Space[Any]) -> bool:
    return isinstance(space, spaces.Discrete) and bool(space.start == 0)


def _told(space: spaces.Space[Any]) -> dict[str, Any]:
    if isinstance(space, spaces.Box):
        low, high = space.low.ravel().astype(float), space.high.ravel().astype(float)
        return {"Box": {"low": low.tolist(), "high": high.tolist(), "shape": space.shape}}
    if isinstance(space, spaces.Discrete) and _is_plain(space):
        return {"Discrete": int(space.n)}
    return {"Other": str(space)}


def _plain(values: dict[str, Any]) -> Any:
    """Return the values as JSON can hold them."""

    def convert(value: Any) -> Any:
        return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)

    return json.loads(json.dumps(values, default=convert, skipkeys=True))


class Hosted:
    """A Gymnasium environment with its last observation and info, for Rust's `Env`."""

    def __init__(self, env_id: str, options: dict[str, Any]) -> None:
        if ":" in env_id and "" not in sys.path:
            sys.path.append("")  # The module that registers it may be in the current folder.
        try:
            self.env = _registry.make(env_id, **options)
        except (gymnasium.error.Error, ImportError, OSError, TypeError, ValueError) as error:
            raise SetupError(str(error).split(" was raised from the environment")[0]) from error
        self.observation: Any = None
        self.info: dict[str, Any] = {}

    def spec(self) -> dict[str, Any]:
        """Return the fields of Rust's `Spec`."""
        spec, metadata = self.env.spec or self.env.unwrapped.spec, self.env.metadata
        assert spec is not None
        summary, reward = _mujoco.TASKS.get(spec.name, ("", ""))
        return {
            "id": spec.id,
            "summary": metadata.get("summary", summary),
            "reward": metadata.get("reward", reward),
            "observation_space": _told(self.env.observation_space),
            "observation_names": list(metadata.get("observation_names", ())),
            "action_space": _told(self.env.action_space),
            "action_names": list(metadata.get("action_names", ())),
            "max_episode_steps": spec.max_episode_steps,
            "reward_threshold": spec.reward_threshold and float(spec.reward_threshold),
            "fps": float(metadata.get("render_fps") or 30),
        }

    def reset(self, seed: int | None) -> None:
        """Start an episode."""
        if seed is not None:
            self.env.action_space.seed(seed + 1)
        self.observation, self.info = self.env.reset(seed=seed)

    def step(self, plain: Plain) -> tuple[float, bool, bool]:
        """Take an action, and return its reward and whether it terminated or truncated."""
        space = self.env.action_space
        action = plain if isinstance(plain, int) else spaces.unflatten(space, np.array(plain))
        self.observation, reward, terminated, truncated, self.info = self.env.step(action)
        return float(reward), bool(terminated), bool(truncated)

    def plain_action(self, action: Any) -> Plain:
        """Return an action as Rust has it. Rust checks the bounds of a `Box`."""
        space = self.env.action_space
        if isinstance(space, spaces.Box):
            array = np.asarray(action)
            fits = array.shape == space.shape and array.dtype.kind in "iuf"
        else:
            fits = space.contains(action)
        if not fits:
            raise ActionError(f"the action {action!r} is outside {space}")
        if _is_plain(space):
            return int(action)
        return [float(number) for number in np.asarray(spaces.flatten(space, action))]

    def sample(self) -> Plain:
        """Return a random action."""
        return self.plain_action(self.env.action_space.sample())

    def flattened(self) -> NDArray[np.float32]:
        """Return the observation's numbers."""
        space, seen = self.env.observation_space, self.observation
        numbers = seen if _is_plain(space) else spaces.flatten(space, seen)
        return np.array(numbers, np.float32).ravel()

    def mask(self) -> list[bool] | None:
        """Return which actions are legal, if the environment tells."""
        mask = self.info.get("action_mask") if _is_plain(self.env.action_space) else None
        return None if mask is None else [bool(flag) for flag in np.asarray(mask).tolist()]

    def figures(self) -> Any:
        """Return the keys of the last info that `metadata["figures"]` names."""
        return _plain({key: self.info.get(key) for key in self.env.metadata.get("figures", ())})

    def draw(self) -> NDArray[Any]:
        """Return a picture."""
        return _registry.draw(self.env)

    def close(self) -> None:
        """Close the environment."""
        self.env.close()


class Player:
    """A `py:` agent: a class with `act(observation)` or `act(observation, info)`."""

    def __init__(self, name: str) -> None:
        try:
            self._class = find_class(name)
        except ValueError as error:
            raise SetupError(error) from error
        if not hasattr(self._class, "act"):
            raise SetupError(f"{self._class.__name__} has no method act")

    def begin(self, seed: int) -> None:
        """Make the agent of an episode, and seed the global generators that it may use."""
        random.seed(seed)
        np.random.seed(seed % 2**32)
        self._act = self._class().act
        wanted = list(inspect.signature(self._act).parameters.values())[1:2]
        self._takes_info = any(p.name == "info" or _is_required(p) for p in wanted)

    def act(self, observation: Any, info: dict[str, Any] | None = None) -> Any:
        """Return the agent's answer."""
        return self._act(observation, info or {}) if self._takes_info else self._act(observation)

    def play(self, hosted: Hosted) -> Plain:
        """Return the agent's action in a hosted environment."""
        try:
            return hosted.plain_action(self.act(hosted.observation, hosted.info))
        except AttributeError as error:
            if error.obj is hosted.observation and hasattr(Observation, error.name or ""):
                error.add_note("shiai play passes arrays; shiai match passes an Observation.")
            raise


def _is_required(parameter: inspect.Parameter) -> bool:
    is_single = parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD)
    return is_single and parameter.default is parameter.empty

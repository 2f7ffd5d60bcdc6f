"""The classic API, as a face on a Gymnasium environment."""

from __future__ import annotations

import math
import operator
import secrets
import warnings
from typing import TYPE_CHECKING, Any, Self

import gymnasium
import numpy as np

from shiai._screen import Screen
from shiai.gym import _mujoco, _registry, spaces
from shiai.gym._rust import RustEnv

if TYPE_CHECKING:
    from shiai.gym.envs import EnvSpec

Step = tuple[Any, float, bool, dict[str, Any]]


class Env:
    """An environment with the classic API: `reset`, a four-value `step`, `render` and `seed`."""

    action_space: Any
    observation_space: Any
    metadata: dict[str, Any]
    spec: EnvSpec
    reward_range: tuple[float, float]

    def reset(self) -> Any:
        """Start an episode, and return its first observation."""
        raise NotImplementedError

    def step(self, action: Any) -> Step:
        """Take an action, and return the observation, the reward, `done` and `info`."""
        raise NotImplementedError

    def render(self, mode: str = "human", close: bool = False) -> Any:
        """Show the present state, or with `"rgb_array"` return it. `close` closes the window."""
        raise NotImplementedError

    def seed(self, seed: int | None = None) -> list[int]:
        """Seed the next reset, and so all that follow. Return a list of the seed."""
        return []

    def close(self) -> None:
        """Close its window and files."""

    @property
    def unwrapped(self) -> Env:
        """The environment inside all wrappers."""
        return self

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _classic(space: Any, *, finite: bool = False) -> Any:
    if not isinstance(space, gymnasium.spaces.Box):
        return space
    low, high = (np.nan_to_num(x) if finite else x for x in (space.low, space.high))
    return spaces.Box(low, high, dtype=space.dtype)


class Face(Env):
    """What `make` returns. `gymnasium` is the environment behind it, whose attributes it shares."""

    def __init__(self, env: gymnasium.Env[Any, Any], spec: EnvSpec) -> None:
        fps = env.metadata.get("render_fps") or 30
        self._checks_itself = isinstance(env.unwrapped, RustEnv)
        self._screen, self._seed = Screen(spec.id, fps), None
        self._is_started = self._is_done = self._has_warned = False
        self.spec, self.reward_range = spec, (-math.inf, math.inf)
        modes = ["human", "rgb_array"] if env.render_mode == "rgb_array" else []
        self.metadata = {"render.modes": modes, "video.frames_per_second": fps}
        self.action_space = _classic(env.action_space)
        # Gym wrote the largest float32 where classic control has no bound.
        self.observation_space = _classic(env.observation_space, finite=self._checks_itself)
        self.gymnasium = env

    def reset(self) -> Any:
        observation, _ = self.gymnasium.reset(seed=self._seed)
        vars(self).update(_seed=None, _is_started=True, _is_done=False)
        return observation

    def step(self, action: Any) -> Step:
        if not self._checks_itself:
            action = self._checked(action)
        if self._is_done:
            observation, reward, _, _, info = self._step_past_done(action)
            return observation, float(reward), True, info
        observation, reward, terminated, truncated, info = self.gymnasium.step(action)
        if terminated or truncated:
            vars(self)["_is_done"] = True
            if truncated:
                info["TimeLimit.truncated"] = not terminated
        return observation, float(reward), self._is_done, info

    def render(self, mode: str = "human", close: bool = False) -> Any:
        if mode not in ("human", "rgb_array"):
            raise ValueError(f"unknown mode {mode!r}; choose from human, rgb_array")
        if close:
            return self._screen.close()
        self._require_start()
        if mode == "rgb_array":
            return _registry.draw(self.gymnasium)
        return self._screen.show(lambda: _registry.draw(self.gymnasium))

    def seed(self, seed: int | None = None) -> list[int]:
        number = secrets.randbits(53) if seed is None else operator.index(seed)
        if number < 0:
            raise ValueError(f"a seed is at least 0, not {seed}")
        vars(self)["_seed"] = number
        return [number]

    def close(self) -> None:
        self._screen.close()
        self.gymnasium.close()

    def _require_start(self) -> None:
        if not self._is_started:
            raise gymnasium.error.ResetNeeded("no episode has started: call reset() first")

    def _checked(self, action: Any) -> Any:
        self._require_start()
        if action not in self.action_space:
            raise ValueError(f"the action {action!r} is outside {self.gymnasium.action_space}")
        return np.asarray(action) if isinstance(self.action_space, spaces.Box) else action

    def _step_past_done(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        if not self._has_warned:
            self._has_warned = True
            warnings.warn("step() was called after done: call reset() first", stacklevel=3)
        # The environment may have a warning of its own.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return self.gymnasium.step(action)

    def __getstate__(self) -> tuple[dict[str, Any], Any]:
        return vars(self), _mujoco.state_of(self.gymnasium.unwrapped)

    def __setstate__(self, state: tuple[dict[str, Any], Any]) -> None:
        vars(self).update(state[0])
        _mujoco.restore(self.gymnasium.unwrapped, state[1])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or "gymnasium" not in vars(self):
            raise AttributeError(name)
        return self.gymnasium.get_wrapper_attr(name)

    def __setattr__(self, name: str, value: Any) -> None:
        is_own = name in vars(self) or hasattr(type(self), name) or "gymnasium" not in vars(self)
        if is_own or not self.gymnasium.set_wrapper_attr(name, value, force=False):
            super().__setattr__(name, value)

    def __repr__(self) -> str:
        return f"<Env<{self.spec.id}>>"


class Wrapper(Env):
    """Passes everything on to `env`. Subclass it to change a method."""

    def __init__(self, env: Env) -> None:
        if isinstance(env, gymnasium.Env):
            raise TypeError("this wraps what shiai.gym.make gives; here use gymnasium.wrappers")
        self.env = env

    def reset(self) -> Any:
        return self.env.reset()

    def step(self, action: Any) -> Step:
        return self.env.step(action)

    def render(self, mode: str = "human", close: bool = False) -> Any:
        return self.env.render(mode, close)

    def seed(self, seed: int | None = None) -> list[int]:
        return self.env.seed(seed)

    def close(self) -> None:
        self.env.close()

    @property
    def unwrapped(self) -> Env:
        return self.env.unwrapped

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or "env" not in vars(self):
            raise AttributeError(name)
        return getattr(self.env, name)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}{self.env!r}>"

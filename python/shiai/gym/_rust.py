"""The Rust environments as Gymnasium's, single and vector."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any, Literal

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from shiai._native import GymBatch, GymEnv, built_in_envs
from shiai._screen import Screen, check_render_mode

Array = NDArray[Any]


def register_built_in() -> None:
    """Register each Rust environment with Gymnasium."""
    for env_id, max_episode_steps, reward_threshold in built_in_envs():
        for name in GymEnv(env_id).settings():
            setattr(RustEnv, name, _setting(name))
        gymnasium.register(
            env_id,
            entry_point=f"{__name__}:RustEnv",
            vector_entry_point=f"{__name__}:RustVectorEnv",
            max_episode_steps=max_episode_steps,
            reward_threshold=reward_threshold,
            kwargs={"env_id": env_id},
            # They check their own calls, and either wrapper would take as long as the step.
            order_enforce=False,
            disable_env_checker=True,
        )


def _space(told: dict[str, Any]) -> spaces.Space[Any]:
    if "Discrete" in told:
        return spaces.Discrete(told["Discrete"])
    box = told["Box"]
    low, high = (np.reshape(np.float32(box[key]), box["shape"]) for key in ("low", "high"))
    return spaces.Box(low, high)


class RustEnv(gymnasium.Env[Array, Any]):
    """One Rust environment. Each setting is an argument, and an attribute that can be set."""

    metadata = {"render_modes": ["human", "rgb_array"]}  # noqa: RUF012

    def __init__(self, env_id: str, render_mode: str | None = None, **settings: Any) -> None:
        core = GymEnv(env_id, settings)
        spec = core.spec()
        self._core, self._screen = core, Screen(env_id, spec["fps"])
        self.metadata = self.metadata | {"render_fps": round(spec["fps"])}
        self.render_mode = check_render_mode(render_mode, self.metadata)
        self.observation_space = _space(spec["observation_space"])
        self.action_space = _space(spec["action_space"])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Start an episode."""
        if seed is not None:
            super().reset(seed=seed)
        observation = self._core.reset(self, options)
        if self.render_mode == "human":
            self.render()
        return observation, {}

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Take an action."""
        step = self._core.step(self, action)
        if self.render_mode == "human":
            self.render()
        return step

    def render(self) -> Any:
        """Return a picture or show it, as `render_mode` says."""
        if self.render_mode == "rgb_array":
            return self._core.draw()
        if self.render_mode == "human":
            return self._screen.show(self._core.draw)
        return gymnasium.logger.warn("render() does nothing unless make() is given a render_mode")

    def close(self) -> None:
        """Close its window."""
        self._screen.close()

    @property
    def state(self) -> Array | None:
        """The physical state, which can be set. It is None before the first reset."""
        numbers = self._core.state()
        if numbers is None:
            return None
        state = np.array(numbers)
        state.flags.writeable = False  # It is a copy, so a change in place would be lost.
        return state

    @state.setter
    def state(self, state: ArrayLike) -> None:
        self._core.set_state(np.asarray(state, float).ravel().tolist())


def _setting(name: str) -> property:
    """Return the attribute for a setting. A `__getattr__` would slow down every step."""

    def get(env: RustEnv) -> Any:
        try:
            return env._core.settings()[name]
        except KeyError:
            raise AttributeError(f"{env} has no attribute {name!r}") from None

    return property(get, lambda env, value: env._core.configure({name: value}))


class RustVectorEnv(VectorEnv[Array, Array, Array]):
    """Many of `RustEnv`, stepped in one call.

    `reset(seed=n)` gives environment `i` the seed `n + i`, as `SyncVectorEnv` does. With
    `seeding="shared"` one generator serves all, as in Gymnasium's NumPy CartPole.
    """

    metadata = {"render_modes": ["rgb_array"]}  # noqa: RUF012

    def __init__(
        self,
        env_id: str,
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        seeding: Literal["each", "shared"] = "each",
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        if seeding not in ("each", "shared"):
            raise ValueError(f"seeding is 'each' or 'shared', not {seeding!r}")
        if num_envs < 1:
            raise ValueError(f"num_envs is at least 1, not {num_envs}")
        model, self.autoreset_mode = GymEnv(env_id, settings), AutoresetMode(autoreset_mode)
        spec = model.spec()
        self._batch = GymBatch(model, num_envs, self.autoreset_mode.value)
        self._shares_seed, self.num_envs = seeding == "shared", num_envs
        more = {"render_fps": round(spec["fps"]), "autoreset_mode": self.autoreset_mode}
        self.metadata = self.metadata | more
        self.render_mode = check_render_mode(render_mode, self.metadata)
        self.single_observation_space = _space(spec["observation_space"])
        self.single_action_space = _space(spec["action_space"])
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Array, dict[str, Any]]:
        """Start an episode in each, or in those that `options["reset_mask"]` picks."""
        options = dict(options or {})
        if (mask := options.pop("reset_mask", None)) is not None:
            mask = np.asarray(mask)
            if mask.dtype != bool or mask.ndim != 1:
                raise ValueError("reset_mask is a bool array with a flag for each environment")
            mask = mask.tolist()
        seeds = [_seed(each) for each in seed] if np.iterable(seed) else _seed(seed)
        observations = self._batch.reset(seeds, self._shares_seed, mask, options)
        if isinstance(seeds, int):
            super().reset(seed=seeds)
        return observations, {}

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Take an action in each."""
        observations, rewards, terminated, truncated, finals = self._batch.step(actions)
        if finals is None:
            return observations, rewards, terminated, truncated, {}
        done, last = terminated | truncated, np.empty(self.num_envs, object)
        last[done] = np.fromiter(finals, object, len(finals))
        info = {"final_obs": last, "_final_obs": done, "final_info": {}, "_final_info": done.copy()}
        return observations, rewards, terminated, truncated, info

    def render(self) -> Any:
        """Return a picture of each, if `render_mode` is `"rgb_array"`."""
        return tuple(self._batch.draw()) if self.render_mode else None


def _seed(seed: Any) -> int | None:
    if seed is None:
        return None
    if not 0 <= (number := operator.index(seed)) < 2**128:
        raise ValueError(f"a seed is from 0 to 2**128 - 1, not {seed}")
    return number

"""The classic registry: shiai's environments, and then all of Gymnasium's."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import gymnasium

from shiai.gym import _registry
from shiai.gym._classic import Env, Face

__all__ = ["EnvRegistry", "EnvSpec", "make", "registry", "spec"]


@dataclass(frozen=True, repr=False)
class EnvSpec:
    """An id, its time limit, and the mean return at which it counts as solved."""

    id: str
    max_episode_steps: int | None
    reward_threshold: float | None

    def make(self, **options: Any) -> Env:
        """Return a new environment of this id."""
        return make(self.id, **options)

    def __repr__(self) -> str:
        return f"EnvSpec({self.id})"


def _classic(found: gymnasium.envs.registration.EnvSpec) -> EnvSpec:
    env_id = found.id.removeprefix(_registry.PREFIX)
    return EnvSpec(env_id, found.max_episode_steps, found.reward_threshold)


def spec(env_id: str) -> EnvSpec:
    """Return the spec of the environment that an id opens."""
    return _classic(_registry.find(env_id)[0])


def make(env_id: str, **options: Any) -> Env:
    """Return an environment with the classic API: shiai's own, or else Gymnasium's of that id."""
    if "render_mode" in options:
        raise TypeError("the classic API has render(mode); render_mode is for gymnasium.make")
    env = _registry.make(env_id, **options)
    return Face(env, _classic(env.spec) if env.spec else spec(env_id))


class EnvRegistry:
    """Every environment that `make` knows."""

    make = staticmethod(make)
    spec = staticmethod(spec)

    @property
    def env_specs(self) -> dict[str, EnvSpec]:
        """The specs by their ids."""
        return {env_id: _classic(found) for env_id, found in _registry.specs().items()}

    def all(self) -> list[EnvSpec]:
        """Return every spec."""
        return list(self.env_specs.values())


registry = EnvRegistry()

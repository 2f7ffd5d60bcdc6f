"""A lab for game-playing agents: riichi mahjong in `shiai.riichi`, and more in `shiai.gym`."""

from importlib import import_module
from types import ModuleType

from shiai._native import __version__

__all__ = ["__version__"]


def __getattr__(name: str) -> ModuleType:
    """Let `from shiai import envs, wrappers` stand for `from gym import envs, wrappers`."""
    if name not in ("envs", "wrappers"):
        raise AttributeError(f"module 'shiai' has no attribute {name!r}")
    return import_module(f"shiai.gym.{name}")

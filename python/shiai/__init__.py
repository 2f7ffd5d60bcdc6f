"""A lab for game-playing agents. Riichi mahjong is in `shiai.riichi`."""

from shiai._native import __version__

__all__ = ["__version__"]

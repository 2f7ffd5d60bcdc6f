"""DOOM on ViZDoom. It needs the extra `doom`."""

from shiai.doom._env import BUTTONS, FIELDS, INTENTS, DoomEnv

__all__ = ["BUTTONS", "FIELDS", "INTENTS", "DoomEnv"]

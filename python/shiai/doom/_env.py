"""`shiai/Doom-v0`, for Gymnasium."""

from __future__ import annotations

import importlib
from typing import Any, Literal

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from shiai._native import DoomGame
from shiai._screen import Screen, check_render_mode

_WORDS = dict(DoomGame.fields())
_QUESTIONS = DoomGame.actions()

FIELDS = tuple(_WORDS)
"""The names of the numbers in `observation["state"]`."""
INTENTS = tuple(_QUESTIONS[0])
"""The actions with `actions="intents"`."""
BUTTONS = tuple(_QUESTIONS[2])
"""The actions with `actions="buttons"`."""

_LARGEST = 1e6
Observation = dict[str, Any]


class DoomEnv(gymnasium.Env[Observation, Any]):
    """An episode is one map, until the exit, death or the time limit.

    An observation has the `screen`, and the `state` as one number for each of `FIELDS`: a flag is 0
    or 1, and a word is its place among the field's words. `info` has the same `fields` by name, the
    `prose`, the step's `events` and the `action_mask`. The last `info` also has the results, such
    as `exited`, `died`, `kills` and `seconds`.

    An action is a place in `BUTTONS` or, with `actions="intents"`, in `INTENTS`. Under an intent
    the player shoots at the monsters in sight. An intent that has no target stands still.

    The other options are `map`, `wad`, `skill`, `seconds`, `frame_skip`, `knows_map`, `resolution`,
    `kill_reward`, `exit_reward` and `death_reward`.
    """

    metadata = {  # noqa: RUF012
        "render_modes": ["human", "rgb_array"],
        "render_fps": 35 / 8,
        "summary": "Find the exit of a DOOM level, and shoot what is in the way.",
        "reward": "1 a kill, 10 for the exit and -5 for death",
        "figures": (
            *("exited", "died", "kills", "monsters", "seconds", "health", "damage"),
            *("unseen_damage", "stuck", "map", "knows_map"),
        ),
    }

    def __init__(
        self,
        actions: Literal["buttons", "intents"] = "buttons",
        render_mode: str | None = None,
        **options: object,
    ) -> None:
        if actions not in ("buttons", "intents"):
            raise ValueError(f"actions is 'buttons' or 'intents', not {actions!r}")
        self.render_mode = check_render_mode(render_mode, self.metadata)
        importlib.import_module("shiai.doom._engine")  # It says what to install.
        given = {name: str(value) for name, value in options.items() if value is not None}
        self._game = DoomGame(list(given.items()))
        self._game.reset(0)
        self._intents, fps = actions == "intents", 35 / int(given.get("frame_skip", 8))
        names, self._window = INTENTS if self._intents else BUTTONS, Screen("DOOM", fps)
        self.metadata = self.metadata | {"render_fps": fps, "action_names": names}
        self.action_space = spaces.Discrete(len(names))
        self._mask = np.ones(len(names), bool)
        screen = spaces.Box(0, 255, self._game.screen().shape, np.uint8)
        state = spaces.Box(0, _LARGEST, (len(FIELDS),), np.float32)
        self.observation_space = spaces.Dict({"screen": screen, "state": state})

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start the map anew."""
        super().reset(seed=seed)
        self._game.reset(int(self.np_random.integers(2**32)))
        return self._observe([])

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Play `frame_skip` tics."""
        if not self.action_space.contains(action):
            raise ValueError(f"{action!r} is not an action of {self.action_space}")
        choices = [int(action), 0, None] if self._intents else [None, None, int(action)]
        reward, done, events = self._game.step(choices)
        observation, info = self._observe(events)
        results = self._game.figures() if done else {}
        ended = done and bool(results["exited"] or results["died"])
        return observation, reward, ended, done and not ended, info | results

    def action_masks(self) -> NDArray[np.bool_]:
        """Return which actions have something to act on."""
        return self._mask.copy()

    def render(self) -> Any:
        """Return the screen, or show it, as `render_mode` says."""
        if self.render_mode == "human":
            self._window.show(self._game.screen)
        return self._game.screen() if self.render_mode == "rgb_array" else None

    def explored_map(self) -> NDArray[np.uint8]:
        """Return a picture of what the player knows."""
        return self._game.map()

    def close(self) -> None:
        """Stop the engine."""
        self._game.close()
        self._window.close()

    def _observe(self, events: list[tuple[str, str]]) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        fields, prose, legal = self._game.state()
        numbers = [
            _WORDS[name].index(value) if isinstance(value, str) else min(value, _LARGEST)
            for name, value in fields.items()
        ]
        self._mask = np.array(legal[0 if self._intents else 2])
        observation = {"screen": self._game.screen(), "state": np.array(numbers, np.float32)}
        mask = self._mask.astype(np.int8)
        return observation, {
            "fields": fields,
            "prose": prose,
            "events": events,
            "action_mask": mask,
        }

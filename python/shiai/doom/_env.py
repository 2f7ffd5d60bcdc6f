"""`shiai/Doom-v0`, for Gymnasium."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from shiai._native import DoomGame

try:
    import gymnasium
    from gymnasium import spaces
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("DOOM needs ViZDoom: pip install 'shiai[doom]'") from error

_WORDS = dict(DoomGame.fields())
_QUESTIONS = DoomGame.actions()

FIELDS = tuple(_WORDS)
"""The names of the numbers in `observation["state"]`."""
INTENTS = tuple(_QUESTIONS[0])
"""The actions with `actions="intents"`."""
BUTTONS = tuple(_QUESTIONS[2])
"""The actions with `actions="buttons"`."""

_LARGEST = 1e6
Observation = dict[str, NDArray[Any]]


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

    metadata = {"render_modes": ["rgb_array"], "render_fps": 35 / 8}  # noqa: RUF012

    def __init__(
        self,
        actions: Literal["buttons", "intents"] = "buttons",
        render_mode: str | None = None,
        **options: object,
    ) -> None:
        if actions not in ("buttons", "intents"):
            raise ValueError(f"actions is 'buttons' or 'intents', not {actions!r}")
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode is 'rgb_array' or None, not {render_mode!r}")
        given = {name: str(value) for name, value in options.items() if value is not None}
        self._game = DoomGame(list(given.items()))
        self._game.reset(0)
        self._intents, self.render_mode = actions == "intents", render_mode
        self.metadata = self.metadata | {"render_fps": 35 / int(given.get("frame_skip", 8))}
        self.action_space = spaces.Discrete(len(INTENTS if self._intents else BUTTONS))
        screen = spaces.Box(0, 255, self._game.screen().shape, np.uint8)
        state = spaces.Box(0, _LARGEST, (len(FIELDS),), np.float32)
        self.observation_space = spaces.Dict(screen=screen, state=state)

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
        """Return the screen, if `render_mode` is `"rgb_array"`."""
        return self._game.screen() if self.render_mode else None

    def explored_map(self) -> NDArray[np.uint8]:
        """Return a picture of what the player knows."""
        return self._game.map()

    def close(self) -> None:
        """Stop the engine."""
        self._game.close()

    def _observe(self, events: list[tuple[str, str]]) -> tuple[Observation, dict[str, Any]]:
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

"""The handle of a ViZDoom engine. All that is done with it is decided in Rust."""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import Any

from shiai.doom._process import Process, folder, vizdoom

__all__ = ["Handle", "folder"]

Answer = tuple[bool, list[float], Any]

# Seconds to wait for the engine. It may have to build a map's nodes when it loads it.
LOADING, PLAYING = 60, 10


class Handle:
    """One game. `buttons` and `variables` are ViZDoom's names, with spaces between them."""

    def __init__(
        self,
        game: Path,
        addition: Path | None,
        level: str,
        skill: int,
        resolution: str,
        buttons: str,
        variables: str,
    ) -> None:
        self._what = f"{level} of {addition or game}"
        self._settings = {
            "doom_game_path": str(game),
            "doom_map": level,
            "doom_skill": skill,
            "window_visible": False,
            # The engine would never take this message off the screen again.
            "game_args": "+cl_showsecretmessage 0",
            "screen_resolution": getattr(vizdoom.ScreenResolution, f"RES_{resolution.upper()}"),
            "screen_format": vizdoom.ScreenFormat.RGB24,
            "depth_buffer_enabled": True,
            "labels_buffer_enabled": True,
            "sectors_info_enabled": True,
            "available_buttons": [getattr(vizdoom.Button, name) for name in buttons.split()],
        } | ({"doom_scenario_path": str(addition)} if addition else {})
        self._variables = [getattr(vizdoom.GameVariable, name) for name in variables.split()]
        self._start()

    def reset(self, seed: int) -> Answer:
        """Start the map anew, on a new engine if the last one has failed."""
        if self._process.close.alive:
            with contextlib.suppress(Exception):
                return self._process.call(PLAYING, _begin, seed, self._variables)
        self._start()
        return self._process.call(LOADING, _begin, seed, self._variables)

    def advance(self, buttons: list[float], tics: int, look: bool) -> Answer:
        """Hold the buttons. Return whether that ended it, the variables, and the state if asked."""
        return self._process.call(PLAYING, _advance, buttons, tics, look, self._variables)

    def close(self) -> None:
        """Stop the engine and remove its files."""
        self._process.close()

    def _start(self) -> None:
        self._process = Process()
        try:
            self._process.call(LOADING, _load, self._settings)
        except Exception as error:
            raise RuntimeError(f"ViZDoom cannot play {self._what}: {error}") from error


def _load(game: Any, settings: dict[str, object]) -> None:
    for name, value in settings.items():
        getattr(game, f"set_{name}")(value)
    game.init()


def _begin(game: Any, seed: int, variables: list[Any]) -> Answer:
    game.set_seed(seed)
    game.new_episode()
    return _answer(game, True, variables)


def _advance(
    game: Any, buttons: list[float], tics: int, look: bool, variables: list[Any]
) -> Answer:
    game.make_action(buttons, tics)
    return _answer(game, look, variables)


def _answer(game: Any, look: bool, variables: list[Any]) -> Answer:
    values = list(map(game.get_game_variable, variables))
    return game.is_episode_finished(), values, game.get_state() if look else None

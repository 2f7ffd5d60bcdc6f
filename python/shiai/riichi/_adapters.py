"""What the Gymnasium and PettingZoo environments have in common."""

from __future__ import annotations

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from shiai._native import Observation, RiichiEnv, encoder_info, tid_to_mpsz
from shiai._screen import Screen, check_render_mode

ACTIONS = 87
_FPS = 3
RENDERING = {"render_modes": ["human", "rgb_array", "ansi"], "render_fps": _FPS}


class Features:
    """An encoder's arrays in the form that learners expect: planes as floats from 0 to 1."""

    def __init__(self, name: str) -> None:
        self.id, self.shape = encoder_info(name)
        self.name, self.scaled = name, self.id.startswith("planes")

    def space(self) -> spaces.Box:
        """Return a new space for one seat's array."""
        if self.scaled:
            return spaces.Box(0.0, 1.0, self.shape, np.float32)
        return spaces.Box(0, 255, self.shape, np.uint8)

    def convert(self, features: NDArray[np.uint8]) -> NDArray[Any]:
        """Return the encoder's bytes in that form."""
        return np.divide(features, np.float32(255)) if self.scaled else features

    def of(self, obs: Observation) -> NDArray[Any]:
        """Return a seat's array."""
        return self.convert(obs.features(self.name))


class Rewards:
    """Tells what each seat has earned since it was last asked, as `BatchEnv` counts it."""

    def __init__(self, kind: str, game: RiichiEnv) -> None:
        if kind not in ("placement", "score"):
            raise ValueError(f"unknown reward {kind!r}; choose from placement, score")
        self.kind, self.scores, self.round = kind, game.scores(), _round(game)

    def collect(self, game: RiichiEnv) -> list[float] | None:
        """Return the rewards of the step just made, or None if it earned nothing."""
        if self.kind == "placement":
            return game.points() if game.done() else None
        if self.round == _round(game):
            return None
        before, self.scores, self.round = self.scores, game.scores(), _round(game)
        return [(now - then) / 1000 for now, then in zip(self.scores, before, strict=True)]


def _round(game: RiichiEnv) -> tuple[int, int, bool]:
    """Every end of a round changes one of these."""
    return game.oya, game.honba, game.done()


class Renderer:
    """Gives the whole table as text or as a picture, or shows it, as a `render_mode` says."""

    def __init__(self, mode: str | None) -> None:
        self.mode, self.screen = check_render_mode(mode, RENDERING), Screen("Riichi", _FPS)

    def render(self, game: RiichiEnv, seat: int | None = None) -> Any:
        """Return what `render()` is to return."""
        if self.mode == "human":
            return self.screen.show(lambda: game.draw(seat))
        if self.mode == "rgb_array":
            return game.draw(seat)
        return table_text(game) if self.mode else None

    def follow(self, game: RiichiEnv, seat: int | None = None) -> None:
        """Show the game after a reset or a step, if a person is watching."""
        if self.mode == "human":
            self.render(game, seat)


def table_text(game: RiichiEnv) -> str:
    """Return the whole table as text, with nothing hidden."""

    def tiles(ids: list[int]) -> str:
        return " ".join(map(tid_to_mpsz, ids))

    wind = ("East", "South", "West", "North")[game.round_wind]
    lines = [f"{wind} {game.oya + 1}, {game.honba} honba, indicators {tiles(game.dora_indicators)}"]
    for seat, score in enumerate(game.scores()):
        melds = "".join(f" ({tiles(meld.tiles)})" for meld in game.melds[seat])
        riichi = " riichi" if game.riichi_declared[seat] else ""
        lines.append(f"seat {seat} {score:>6}{riichi}: {tiles(game.hands[seat])}{melds}")
        lines.append(f"  river: {tiles(game.discards[seat])}")
    return "\n".join(lines)

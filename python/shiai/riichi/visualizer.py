"""The replay viewer, for notebooks. It needs no package beyond shiai."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

from shiai._native import Replay, RiichiEnv, WinResult, check_page

__all__ = ["HTML", "GameViewer"]


class HTML:
    """What a notebook shows as HTML. It holds all that it needs, in `data`."""

    def __init__(self, data: str) -> None:
        self.data = data

    def _repr_html_(self) -> str:
        return self.data

    def __repr__(self) -> str:
        return "<a replay: show it in a trusted notebook, or use GameViewer.save>"


class GameViewer:
    """A replay of one game, from its MJAI events as dicts or JSON texts.

    A log that is damaged part-way shows its error and what came before it. If no round can be
    read, it is a `ValueError`.
    """

    def __init__(self, log: Iterable[dict[str, Any] | str] | Replay) -> None:
        if isinstance(log, str | bytes | PathLike):
            raise TypeError("GameViewer takes a list of events; for a file, use from_jsonl")
        self._replay = log if isinstance(log, Replay) else Replay.from_events(log)

    @classmethod
    def from_env(cls, env: RiichiEnv) -> "GameViewer":
        """The game so far."""
        return env.get_viewer()

    @classmethod
    def from_list(cls, events: Iterable[dict[str, Any] | str]) -> Self:
        """The same as the constructor."""
        return cls(events)

    @classmethod
    def from_jsonl(cls, path: str | PathLike[str], game: int = 0) -> Self:
        """One of the games in a file of any format and compression that shiai reads."""
        try:
            return cls(Replay.from_bytes(Path(path).read_bytes(), game))
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    def show(
        self, step: int | None = None, perspective: int | None = None, freeze: bool = False
    ) -> HTML:
        """The viewer, for a cell's last line or `display`.

        It opens at the event `step`, which counts from the end if it is negative, with the seat
        `perspective` at the bottom. With `freeze` it is the table alone, with no controls.
        """
        name = f"shiai-{uuid4().hex[:8]}"
        return HTML(self._replay.fragment(name, step or 0, perspective or 0, bool(freeze)))

    def _repr_html_(self) -> str:
        return self.show().data

    def save(self, path: str | PathLike[str]) -> None:
        """Writes one page that works offline. Its name must end in `.html`."""
        check_page(path)
        file = Path(path)
        file.write_text(self._replay.document(file.stem), encoding="utf-8")

    def summary(self) -> list[dict[str, Any]]:
        """Each round's `round_idx`, `bakaze`, `kyoku`, `honba`, `oya` and starting `scores`."""
        return [
            {
                "round_idx": index,
                "bakaze": wind,
                "kyoku": dealer + 1,
                "honba": honba,
                "oya": dealer,
                "scores": scores,
            }
            for index, (wind, dealer, honba, scores) in enumerate(self._replay.rounds())
        ]

    def get_results(self, round_idx: int) -> list[WinResult]:
        """A round's wins, before honba and sticks. A draw has none."""
        return self._replay.wins(round_idx)

    def key_events(self, round_idx: int) -> list[dict[str, Any]]:
        """A round's key events, each with its `kind`, `step`, `seat`, `turn` and `tiles`."""
        return self._replay.key_events(round_idx)

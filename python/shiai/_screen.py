"""Showing frames: in a notebook, in a window, or nowhere."""

from __future__ import annotations

import functools
import inspect
import itertools
import os
import sys
import time
import traceback
import warnings
from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from shiai._native import Window, frame_png


@functools.cache
def say_once(message: str) -> None:
    """Warn at the user's own line, unless this process has said the same before."""
    stack = traceback.walk_stack(inspect.currentframe())
    callers = (frame.f_globals.get("__name__", "") for frame, _ in stack)
    inner = itertools.takewhile(lambda name: name.startswith(("shiai.", "gymnasium.")), callers)
    warnings.warn(message, stacklevel=len(list(inner)) + 1)


def check_render_mode(render_mode: str | None, metadata: dict[str, Any]) -> str | None:
    """Return the mode, if an environment with this metadata has it."""
    if render_mode not in (None, *metadata["render_modes"]):
        known = ", ".join(metadata["render_modes"])
        raise ValueError(f"unknown render_mode {render_mode!r}; choose from {known}")
    return render_mode


def has_display() -> bool:
    """Return whether a window might open."""
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY"))


def _notebook() -> Any:
    """Return IPython's shell, if this is the kernel of a notebook."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell if getattr(shell, "kernel", None) else None


class Screen:
    """Shows one environment's frames, at most `fps` a second. A copy of it is a new screen."""

    def __init__(self, title: str, fps: float) -> None:
        self._title, self._fps, self._due = title, fps, 0.0
        self._window: Window | None = None
        self._cell: tuple[int, Any] | None = None
        self._is_unwatched = False

    def __reduce__(self) -> tuple[type[Screen], tuple[str, float]]:
        return Screen, (self._title, self._fps)

    def show(self, draw: Callable[[], NDArray[Any]]) -> None:
        """Show the frame that `draw` makes. If nobody can see it, it is not made."""
        if self._is_unwatched:
            return
        if shell := _notebook():
            self._show_inline(shell.execution_count, draw())
        elif has_display():
            self._show_in_window(draw())
        else:
            self._give_up()
        time.sleep(max(0.0, self._due - time.monotonic()))
        self._due = time.monotonic() + 1 / self._fps

    def close(self) -> None:
        """Close the window. The next frame opens another."""
        self._window, self._cell, self._is_unwatched = None, None, False

    def _show_inline(self, cell: int, frame: NDArray[Any]) -> None:
        display: Any = sys.modules["IPython.display"]
        image = display.Image(frame_png(frame))
        if self._cell and self._cell[0] == cell:
            self._cell[1].update(image)
        else:
            self._cell = cell, display.display(image, display_id=True)

    def _show_in_window(self, frame: NDArray[Any]) -> None:
        try:
            self._window = self._window or Window(self._title, frame)
        except RuntimeError:
            return self._give_up()
        if not self._window.show(frame):
            self._window, self._is_unwatched = None, True

    def _give_up(self) -> None:
        self._is_unwatched = True
        say_once("there is no display, so render() shows nothing; rgb_array and video still work")

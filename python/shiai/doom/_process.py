"""A ViZDoom process that leaves nothing behind, and cannot hang its caller.

The engine writes files into its working directory, talks through shared memory, and would wait for
ever for a program that has been killed. So it starts in a temporary folder, and a janitor process
removes all three when this program lets go of its pipe, however it ends.

If the engine is killed while it holds a lock in that memory, a call to ViZDoom never returns. So
calls are made on a thread of their own, which can be abandoned.
"""

from __future__ import annotations

import contextlib
import os
import shlex
import shutil
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Callable
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

try:
    import vizdoom
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("DOOM needs ViZDoom: pip install 'shiai[doom]'") from error

__all__ = ["Process", "folder", "vizdoom"]

T = TypeVar("T")

# The launcher notes what the janitor will need. If the janitor has been, there is nothing to start.
_LAUNCHER = """#!/bin/sh
cd {home} || exit 1
for argument; do
  [ "$previous" = +viz_instance_id ] && echo $$ "$argument" > engine
  previous=$argument
done
exec {engine} "$@"
"""

_JANITOR = """
trap '' HUP INT TERM
read -r state
if [ "$state" != closed ]; then
  sleep 0.1
  if read -r pid id < "$1/engine"; then
    # If the engine has gone, its number may belong to another process by now.
    ps -ww -o args= -p "$pid" | grep -qv "$id" || kill -KILL "$pid"
    rm -f "/dev/shm/ViZDoomSM$id" "/dev/shm/ViZDoomMQCtr$id" "/dev/shm/ViZDoomMQDoom$id"
  fi
fi
rm -rf "$1"
"""


def folder() -> Path:
    """Return the folder that has the engine and the Freedoom files."""
    return Path(vizdoom.__file__).parent


class _Caller:
    """Makes calls on a game, from a thread of its own."""

    def __init__(self, game: Any) -> None:
        self._calls: SimpleQueue[Any] = SimpleQueue()
        self._answers: SimpleQueue[Any] = SimpleQueue()
        self.busy = False
        threading.Thread(target=self._serve, args=[game], name="shiai-doom", daemon=True).start()

    def call(self, seconds: int, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        self.busy = True
        self._calls.put((function, arguments))
        # Counting short waits leaves out the time for which the program was suspended.
        for _ in range(seconds):
            try:
                answer = self._answers.get(timeout=1)
            except Empty:
                continue
            self.busy = False
            if isinstance(answer, Exception):
                raise answer
            return answer
        raise TimeoutError(f"no answer in {seconds} seconds")

    def stop(self) -> None:
        self._calls.put(None)

    def _serve(self, game: Any) -> None:
        for function, arguments in iter(self._calls.get, None):
            try:
                self._answers.put(function(game, *arguments))
            except Exception as error:
                self._answers.put(error)


class Process:
    """A `vizdoom.DoomGame` that is yet to be set up. It closes when a call fails, or at exit."""

    def __init__(self) -> None:
        game, janitor = vizdoom.DoomGame(), None
        home = Path(tempfile.mkdtemp(prefix="shiai-doom-")).resolve()
        game.set_doom_config_path(str(home / "vizdoom.ini"))
        if os.name == "posix":
            janitor = subprocess.Popen(
                ["/bin/sh", "-c", _JANITOR, "shiai-doom-janitor", home],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            launcher, engine = home / "vizdoom", shlex.quote(str(folder() / "vizdoom"))
            launcher.write_text(_LAUNCHER.format(home=shlex.quote(str(home)), engine=engine))
            launcher.chmod(0o700)
            game.set_vizdoom_path(str(launcher))
        self._caller = _Caller(game)
        self.close = weakref.finalize(self, _close, self._caller, home, janitor, os.getpid())

    def call(self, seconds: int, function: Callable[..., T], *arguments: Any) -> T:
        """Return `function(game, *arguments)`, unless that takes longer than `seconds`."""
        try:
            answer: T = self._caller.call(seconds, function, arguments)
        except BaseException:
            self.close()
            raise
        return answer


def _close(caller: _Caller, home: Path, janitor: subprocess.Popen[bytes] | None, pid: int) -> None:
    if os.getpid() != pid:
        return  # A forked copy does not own the engine.
    state = b"stuck\n"
    if not caller.busy:
        with contextlib.suppress(Exception):
            caller.call(2, vizdoom.DoomGame.close, ())
            state = b"closed\n"
    caller.stop()
    if janitor:
        janitor.communicate(state)
    shutil.rmtree(home, ignore_errors=True)

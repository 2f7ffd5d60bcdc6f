"""The handle of a ViZDoom engine. All that is done with it is decided in Rust.

The engine is a process of its own. It writes files into its working directory, talks through shared
memory, and would wait for ever for a program that has been killed. So it is started in a temporary
folder, and a janitor process removes all three when this one lets go of its pipe, however it ends.
"""

from __future__ import annotations

import contextlib
import os
import shlex
import shutil
import subprocess
import tempfile
import weakref
from pathlib import Path
from typing import Any

try:
    import vizdoom
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("DOOM needs ViZDoom: pip install 'shiai[doom]'") from error

Answer = tuple[bool, list[float], Any]

# The launcher notes what the janitor will need. If the janitor has been, there is nothing to start.
_LAUNCHER = """#!/bin/sh
cd {folder} || exit 1
for argument; do
  [ "$previous" = +viz_instance_id ] && echo $$ "$argument" > engine
  previous=$argument
done
exec {engine} "$@"
"""

# A line on its input says that the engine has closed by itself.
_JANITOR = """
trap '' HUP INT TERM
if ! read -r closed; then
  sleep 0.1
  if read -r pid id < "$1/engine"; then
    kill -KILL "$pid"
    rm -f "/dev/shm/ViZDoomSM$id" "/dev/shm/ViZDoomMQCtr$id" "/dev/shm/ViZDoomMQDoom$id"
  fi
fi
rm -rf "$1"
"""


def folder() -> Path:
    """Return the folder that has the Freedoom files."""
    return Path(vizdoom.__file__).parent


def _close(game: Any, home: Path, janitor: subprocess.Popen[bytes] | None, owner: int) -> None:
    if os.getpid() != owner:
        return
    game.close()
    if janitor:
        janitor.communicate(b"\n")
    shutil.rmtree(home, ignore_errors=True)


class Handle:
    """One engine. `buttons` and `variables` are ViZDoom's names, with spaces between them."""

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
        self._game = doom = vizdoom.DoomGame()
        home, janitor = Path(tempfile.mkdtemp(prefix="shiai-doom-")).resolve(), None
        if os.name == "posix":
            janitor = subprocess.Popen(
                ["/bin/sh", "-c", _JANITOR, "shiai-doom-janitor", home],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            launcher = home / "vizdoom"
            paths = {"folder": home, "engine": folder() / "vizdoom"}
            launcher.write_text(
                _LAUNCHER.format_map({key: shlex.quote(str(path)) for key, path in paths.items()})
            )
            launcher.chmod(0o700)
            doom.set_vizdoom_path(str(launcher))
        self.close = weakref.finalize(self, _close, doom, home, janitor, os.getpid())

        doom.set_doom_config_path(str(home / "vizdoom.ini"))
        doom.set_doom_game_path(str(game))
        if addition:
            doom.set_doom_scenario_path(str(addition))
        doom.set_doom_map(level)
        doom.set_doom_skill(skill)
        doom.set_window_visible(False)
        doom.set_screen_resolution(getattr(vizdoom.ScreenResolution, f"RES_{resolution.upper()}"))
        doom.set_screen_format(vizdoom.ScreenFormat.RGB24)
        doom.set_depth_buffer_enabled(True)
        doom.set_labels_buffer_enabled(True)
        doom.set_sectors_info_enabled(True)
        doom.set_available_buttons([getattr(vizdoom.Button, name) for name in buttons.split()])
        self._variables = [getattr(vizdoom.GameVariable, name) for name in variables.split()]
        try:
            doom.init()
        except Exception as error:
            self.close()
            cause = f"ViZDoom cannot play {level} of {addition or game}: {error}"
            raise RuntimeError(cause) from error

    def reset(self, seed: int) -> Answer:
        """Start the map anew, on a new engine if the last one has died."""
        with contextlib.suppress(
            vizdoom.ViZDoomUnexpectedExitException,
            vizdoom.ViZDoomErrorException,
            vizdoom.ViZDoomIsNotRunningException,
        ):
            return self._begin(seed)
        self._game.close()
        self._game.init()
        return self._begin(seed)

    def advance(self, buttons: list[float], tics: int, look: bool) -> Answer:
        """Hold the buttons. Return whether that ended it, the variables, and the state if asked."""
        self._game.make_action(buttons, tics)
        return self._answer(look)

    def _begin(self, seed: int) -> Answer:
        self._game.set_seed(seed)
        self._game.new_episode()
        return self._answer(True)

    def _answer(self, look: bool) -> Answer:
        game = self._game
        variables = list(map(game.get_game_variable, self._variables))
        return game.is_episode_finished(), variables, game.get_state() if look else None

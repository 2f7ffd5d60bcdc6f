"""The tasks of `match`, `dataset` and `tune`, which Rust writes and Rust answers."""

import contextlib
import functools
import os
import re
import tempfile
import time
from pathlib import Path
from typing import Any

from shiai import _native
from shiai._ray.connection import RETRIES, connect, count_cores, results
from shiai._ray.luggage import Luggage, find_files, pack


@functools.cache
def _worker(version: str, luggage: Luggage) -> _native.Worker:
    if version != _native.__version__:
        raise RuntimeError(f"it has shiai {_native.__version__}, and this machine has {version}")
    # Ray has put the process in its copy of the folder.
    line, folder = luggage.unpack(Path.cwd())
    os.chdir(folder)
    return _native.Worker(line)


def _answer(version: str, luggage: Luggage, task: bytes) -> bytes:
    return _worker(version, luggage).answer(task)


class Ticket:
    """A task that has been submitted."""

    def __init__(self, reference: Any) -> None:
        self._reference, self._done = reference, False

    def wait(self, seconds: float) -> bytes | None:
        """Its answer, if that comes in time."""
        import ray

        self._done = bool(ray.wait([self._reference], timeout=seconds)[0])
        try:
            return results([self._reference])[0] if self._done else None
        except RuntimeError as error:
            # Paths are shown as they are on this machine.
            text = re.sub(r"/[^\s'\"]*/_ray_pkg_\w+", "", str(error))
            hint = "; send it with --ray-file" if "no such file" in text.lower() else ""
            raise RuntimeError(text + hint) from error

    def close(self) -> None:
        """Withdraw it."""
        import ray

        if not self._done:
            ray.cancel(self._reference)


class Scheduler:
    """Has Ray run the tasks of the command `line`, with the files that its `names` mention."""

    def __init__(
        self, address: str, line: list[str], names: list[str], files: list[str], cores: int
    ) -> None:
        with contextlib.ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            luggage = pack(line, find_files(names, files), folder)
            stack.enter_context(connect(address, cores, folder))
            self.close = stack.pop_all().close
        import ray

        task = ray.remote(max_retries=RETRIES)(_answer)
        self._submit = functools.partial(task.remote, _native.__version__, luggage)
        self._cores = functools.lru_cache(1)(lambda _period: count_cores())

    def cores(self) -> int:
        """How many tasks can run at once. Nodes may come and go."""
        return self._cores(time.monotonic() // 5)

    def submit(self, task: bytes) -> Ticket:
        """Queue a task."""
        return Ticket(self._submit(task))

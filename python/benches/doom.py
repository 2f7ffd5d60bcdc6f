"""What shiai adds to ViZDoom's time a step. `results [EPISODES]` says how far the criteria get."""

import json
import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

from shiai import _native
from shiai.doom import _engine

KNOWS = "--set knows_map=true"
LONG = "--set seconds=300"
TIMED = ["doom-article", "doom-exit", f"doom-exit {KNOWS}", f"doom-clear {KNOWS}"]
MEASURED = [
    "doom-exit",
    f"doom-exit {KNOWS}",
    f"doom-clear {KNOWS} {LONG}",
    f"doom-clear {LONG}",
    "doom-article",
    "doom-exit --backend random",
    f"doom-exit {KNOWS} --backend random",
    f"doom-clear {KNOWS} {LONG} --backend random",
    "doom-exit --delay 250",
    f"doom-exit {KNOWS} --delay 250",
    f"doom-clear {KNOWS} {LONG} --delay 250",
    *(f"doom-exit --set map=MAP0{n} {LONG} {knows}" for n in (2, 3) for knows in ("", KNOWS)),
]


def command(run: str, episodes: int) -> list[str]:
    """Return the arguments that play a run, on seeds that the criteria were not tuned on."""
    return f"play Doom-v0 criteria:{run} --episodes {episodes} --seed 1 --json".split()


def results(most: int) -> None:
    """Print a row for each run. The later maps take long, so they get two fifths of the seeds."""
    print("| run | exits | median time | deaths | kills | all killed | stuck |\n|---|" + "--:|" * 6)
    for run in MEASURED:
        episodes = -(-2 * most // 5) if "MAP0" in run else most
        report = subprocess.check_output([sys.executable, "-m", "shiai", *command(run, episodes)])
        played = json.loads(report)["episodes"]
        times = [one["seconds"] for one in played if one["exited"]]
        stuck = statistics.fmean([one["stuck"] for one in played], [it["steps"] for it in played])
        cells = [
            f"`{run.strip()}`",
            f"{len(times)}/{episodes}",
            f"{statistics.median(times):.1f} s" if times else "",
            sum(one["died"] for one in played),
            f"{statistics.mean(one['kills'] for one in played):.1f}",
            sum(one["kills"] >= one["monsters"] for one in played),
            f"{stuck:.1%}",
        ]
        print("|", " | ".join(map(str, cells)), "|", flush=True)


class Stopwatch:
    """Adds up the CPU time inside calls to ViZDoom, with the freeing of the states they return."""

    def __init__(self) -> None:
        self.inside, self.tics, self._state = 0.0, 0, None

    def around(self, call: Callable[..., Any]) -> Callable[..., Any]:
        """Return the call, timed."""

        def timed(game: Any, *arguments: Any) -> Any:
            start = time.thread_time()
            answer = call(game, *arguments)
            self._state = answer[2] or self._state
            self.inside += time.thread_time() - start
            self.tics += arguments[1] if isinstance(arguments[1], int) else 0
            return answer

        return timed

    def read(self, arguments: list[str]) -> tuple[float, float, float]:
        """Run the command here. Return ViZDoom's CPU seconds, the other ones, and the tics."""

        def now() -> tuple[float, float, float]:
            engine = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            return engine + self.inside, time.process_time() - self.inside, self.tics

        before, output = now(), os.dup(1)
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 1)
            status = _native.run_command(["shiai", *arguments, "--threads", "1"])
            os.dup2(output, 1)
        assert status == 0
        after = now()
        return after[0] - before[0], after[1] - before[1], after[2] - before[2]


def speed() -> None:
    """Print the microseconds of a step of 8 tics, less those of starting the engine."""
    watch = Stopwatch()
    _engine._advance, _engine._begin = watch.around(_engine._advance), watch.around(_engine._begin)
    print("| run | ViZDoom | shiai | added |\n|---|--:|--:|--:|")
    for run in TIMED:
        start = watch.read([*command(run, 1), "--set", "seconds=0.1"])
        whole = watch.read(command(run, 5))
        engine, ours, tics = (late - early for early, late in zip(start, whole, strict=True))
        step = 8e6 / tics
        print(f"| `{run}` | {engine * step:.0f} µs | {ours * step:.0f} µs | {ours / engine:.0%} |")


if __name__ == "__main__":
    if sys.argv[1:2] == ["results"]:
        results(int(sys.argv[2]) if sys.argv[2:] else 50)
    else:
        speed()

"""What the benchmarks share: CPU time, medians of runs in turn, and a table's row."""

import json
import resource
import statistics
import subprocess
import sys
from collections.abc import Callable
from typing import Any

Job = Callable[[], int]
"""Does some work, and returns how many operations that was."""

ROUNDS, SECONDS = 5, 0.1


def shiai(*arguments: object) -> Any:
    """Run the command, and return its report."""
    command = [sys.executable, "-m", "shiai", *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def cpu_seconds() -> float:
    """Return the CPU time of this process and of the commands that it has run."""
    usage = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(used.ru_utime + used.ru_stime for used in usage)


def rate(job: Job) -> float:
    """Return the operations in a CPU second."""
    start, done = cpu_seconds(), 0
    while (spent := cpu_seconds() - start) < SECONDS:
        done += job()
    return done / spent


def medians(*jobs: Job) -> list[float]:
    """Return each job's median rate, taking the jobs in turn."""
    runs = [[rate(job) for job in jobs] for _ in range(ROUNDS)]
    return [statistics.median(rates) for rates in zip(*runs, strict=True)]


def short(number: float) -> str:
    """Return a number in three digits, such as `12.3k`."""
    number = float(f"{number:.3g}")
    unit, letter = next(
        pair for pair in ((1e6, "M"), (1e3, "k"), (1, "")) if pair[0] <= max(number, 1)
    )
    return f"{number / unit:g}{letter}"


def compare(name: str, job: Job, peer: Job) -> None:
    """Print a row with the job's rate, the peer's, and their ratio."""
    ours, theirs = medians(job, peer)
    print(f"| {name} | {short(ours)} | {short(theirs)} | {ours / theirs:,.1f}\u00d7 |", flush=True)

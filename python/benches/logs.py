"""Times samples from logs beside `riichienv`: CPU time, one thread, medians of runs in turn.

python/develop --release && target/venv/bin/python python/benches/logs.py [LOGS]

LOGS is a folder of logs in any format, of which about 300 are taken; by default, self-play.
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import riichienv
from shiai import riichi
from shiai.dataset import Batches

GAMES = 300


def shiai(*arguments: object) -> Any:
    """Run the command on one thread, and return its report."""
    command = [sys.executable, "-m", "shiai", *map(str, arguments), "--threads", "1", "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def cpu_seconds() -> float:
    """Return the CPU time of this process and of the commands that it has run."""
    usage = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(used.ru_utime + used.ru_stime for used in usage)


def rate(job: Callable[[], int]) -> float:
    """Return the samples in a CPU second."""
    start = cpu_seconds()
    return job() / (cpu_seconds() - start)


def steps(package: Any, paths: list[Path]) -> int:
    """Get the features, mask and action id of each decision through `Kyoku.steps`."""
    samples = 0
    for path in paths:
        for kyoku in package.MjaiReplay.from_jsonl(str(path)).take_kyokus():
            for _, obs, action in kyoku.steps():
                if package is riichi:
                    _ = obs.features(), obs.action_mask(), action.id
                else:
                    _ = np.frombuffer(obs.encode(), np.float32), obs.mask(), action.encode()
                samples += 1
    return samples


def main(folder: Path) -> None:
    """Print a Markdown table."""
    logs, shards = folder / "logs", folder / "shards"
    if sys.argv[1:]:
        logs.mkdir()
        found = sorted(Path(sys.argv[1]).iterdir())
        for path in found[:: max(1, len(found) // GAMES)]:
            shiai("convert", path, "-o", logs)
    else:
        shiai("match", "greedy", "random", "--games", GAMES, "--logs", logs)
    paths = sorted(logs.iterdir())
    shiai("dataset", logs, "-o", shards)

    def command(*options: str) -> int:
        with tempfile.TemporaryDirectory(dir=folder) as out:
            return int(shiai("dataset", logs, "-o", out, *options)["samples"])

    def iterate(where: Path | list[Path], **options: Any) -> int:
        return sum(len(batch["action"]) for batch in Batches(where, **options))

    jobs: dict[str, Callable[[], int]] = {
        "`shiai dataset`": command,
        "`shiai dataset --format arrow`": lambda: command("--format", "arrow"),
        "`Batches` from logs": lambda: iterate(logs),
        "`Batches` from shards": lambda: iterate(shards),
        "`Batches` from logs, `tokens`": lambda: iterate(logs, features="tokens"),
        "`Batches` from logs, `planes+odds`": lambda: iterate(paths[:20], features="planes+odds"),
        "`Kyoku.steps()` with features": lambda: steps(riichi, paths[:50]),
    }
    print("| samples from logs | shiai, per second | riichienv | ratio |\n|---|--:|--:|--:|")
    for name, job in jobs.items():
        runs = [(rate(job), rate(lambda: steps(riichienv, paths[:3]))) for _ in range(3)]
        ours, theirs = map(statistics.median, zip(*runs, strict=True))
        print(
            f"| {name} | {ours / 1000:,.0f}k | {theirs / 1000:,.1f}k | {ours / theirs:.1f}\u00d7 |"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

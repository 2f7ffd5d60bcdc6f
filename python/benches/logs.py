"""Times samples from logs beside `riichienv`.

The argument is a folder of logs in any format, of which about 300 are taken; by default, self-play.
"""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import riichienv
from shiai import riichi
from shiai.dataset import Batches
from timing import Job, compare, shiai

GAMES = 300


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
        (folder / "taken").mkdir()
        for path in found[:: max(1, len(found) // GAMES)]:
            shutil.copy(path, folder / "taken")
        shiai("convert", folder / "taken", "-o", logs)
    else:
        shiai("match", "greedy", "random", "--games", GAMES, "--logs", logs)
    paths = sorted(logs.iterdir())
    shiai("dataset", logs, "-o", shards)

    def command(*options: str) -> int:
        with tempfile.TemporaryDirectory(dir=folder) as out:
            return int(shiai("dataset", logs, "-o", out, "--threads", 1, *options)["samples"])

    def iterate(where: Path | list[Path], **options: Any) -> int:
        return sum(len(batch["action"]) for batch in Batches(where, **options))

    jobs: dict[str, Job] = {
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
        compare(name, job, lambda: steps(riichienv, paths[:3]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

"""Times samples from logs beside `riichienv`.

The argument is a folder with logs of any format in `4p` and `3p`, of which about 300 each are
taken; by default, self-play.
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


def games(folder: Path, players: int) -> Path:
    """Return a new folder of MJAI logs."""
    logs, taken = folder / f"logs{players}", folder / f"taken{players}"
    if sys.argv[1:]:
        found = sorted(Path(sys.argv[1], f"{players}p").iterdir())
        taken.mkdir()
        for path in found[:: max(1, len(found) // GAMES)]:
            shutil.copy(path, taken)
        shiai("convert", taken, "-o", logs)
    else:
        mode = f"{players}p-red-half"
        shiai("match", "greedy", "random", "--games", GAMES, "--mode", mode, "--logs", logs)
    return logs


def main(folder: Path) -> None:
    """Print a Markdown table."""
    logs, sanma, shards = games(folder, 4), games(folder, 3), folder / "shards"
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
    few = sorted(sanma.iterdir())[:3]
    compare("`Batches` from logs, 3p", lambda: iterate(sanma), lambda: steps(riichienv, few))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

"""Times jobs of about a minute by the clock, on threads and on a private Ray of the same size."""

import os
import tempfile
import time
from pathlib import Path

from timing import shiai


def main(folder: Path) -> None:
    """Print a Markdown table."""
    cores = os.cpu_count() or 1
    shiai("match", "greedy", "random", "--games", 2400 * cores, "--logs", folder / "logs")
    jobs = {
        "match sensei sensei": f"--games {1100 * cores}",
        "match random random": f"--games {800_000 * cores}",
        "dataset --features planes+odds": f"{folder}/logs -o {folder}/{{}}",
    }
    print("| command | threads | `--ray local` | added |\n|---|--:|--:|--:|")
    for name, rest in jobs.items():
        times = []
        for output, options in ("here", ""), ("there", "--ray local"):
            start = time.monotonic()
            shiai(*f"{name} {rest.format(output)} {options}".split())
            times.append(time.monotonic() - start)
        here, there = times
        print(f"| `{name}` | {here:.1f} s | {there:.1f} s | {there / here - 1:.0%} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

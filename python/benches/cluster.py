"""Times jobs of about a minute by the clock, on threads and on Ray with a node for each core."""

import os
import secrets
import tempfile
import time
from pathlib import Path

from shiai._ray.connection import loopback_only
from timing import shiai


def timed(line: str) -> float:
    """Return the seconds that a command takes."""
    start = time.monotonic()
    shiai(*line.split())
    return time.monotonic() - start


def main(folder: Path) -> None:
    """Print a Markdown table."""
    os.environ["RAY_AUTH_TOKEN"], os.environ["RAY_TMPDIR"] = secrets.token_hex(), str(folder)
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    from ray.cluster_utils import Cluster

    cores = os.cpu_count() or 1
    shiai("match", "greedy", "random", "--games", 4000 * cores, "--logs", folder / "logs")
    jobs = {
        "match sensei sensei": f"--games {1200 * cores}",
        "match random random": f"--games {920_000 * cores}",
        "dataset --features planes+odds": f"{folder}/logs -o {folder}/{{}}",
    }
    alone = {name: timed(f"{name} {rest.format('here')}") for name, rest in jobs.items()}
    nodes = Cluster()
    with loopback_only():
        for _ in range(cores):
            nodes.add_node(node_ip_address="127.0.0.1", num_cpus=1, include_dashboard=False)
    print("| command | threads | Ray | added |\n|---|--:|--:|--:|")
    for name, here in alone.items():
        there = timed(f"{name} {jobs[name].format('there')} --ray {nodes.address}")
        print(f"| `{name}` | {here:.1f} s | {there:.1f} s | {there / here - 1:.0%} |", flush=True)
    nodes.shutdown()
    private = timed("match random random --games 1 --ray local")
    print(f"| one block with `--ray local` | | {private:.1f} s | |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

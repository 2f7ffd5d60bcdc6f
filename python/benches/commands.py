"""Times whole commands of the Python package, start included, on a small and a large input."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import cpu_seconds, shiai, short

AGENT = """
class First:
    def act(self, obs):
        return obs.legal_actions()[0]

class Firsts:
    def act_batch(self, observations):
        return [obs.legal_actions()[0] for obs in observations]
"""


def row(name: str, unit: str, sizes: tuple[int, int], line: Callable[[int], str]) -> None:
    """Print the time of each size, and the rate of the large one."""
    times = []
    for size in sizes:
        command, start = [sys.executable, "-m", "shiai", *line(size).split()], cpu_seconds()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        times.append(cpu_seconds() - start)
    cells = (f"{size:,} in {time:.2f} s" for size, time in zip(sizes, times, strict=True))
    print(f"| {name} | {unit} | {' | '.join(cells)} | {short(sizes[1] / times[1])} |", flush=True)


def main(folder: Path) -> None:
    """Print a Markdown table."""

    def match(name: str, agents: str, large: int) -> None:
        row(f"`match {name}`", "games", (12, large), f"match {agents} --games {{}}".format)

    def play(line: str, large: int) -> None:
        row(f"`play {line}`", "episodes", (1, large), f"play {line} --episodes {{}}".format)

    print("| command | counts | small | large | per second |\n|---|---|--:|--:|--:|")
    (folder / "agent.py").write_text(AGENT)
    shiai("train", "ppo", "-o", folder / "policy.onnx", "--minutes", 0.02)
    for agents, large in [
        ("greedy random", 12_000),
        ("sensei greedy", 240),
        ("sensei greedy --mode 3p-red-half", 240),
        ("criteria:riichi greedy", 240),
    ]:
        match(agents, agents, large)
    match("py:… greedy", f"py:{folder}/agent.py:First greedy", 1200)
    match("py:… greedy`, with `act_batch", f"py:{folder}/agent.py:Firsts greedy", 1200)
    match("onnx:… greedy", f"onnx:{folder}/policy.onnx greedy", 240)

    sizes, logs = (12, 1200), f"{folder}/logs{{0}}"
    for name, line in [
        ("match greedy random --logs", f"match greedy random --games {{0}} --logs {logs}"),
        ("verify", f"verify {logs}"),
        ("convert", f"convert {logs} -o {folder}/converted{{0}}/"),
        ("dataset", f"dataset {logs} -o {folder}/data{{0}}"),
    ]:
        row(f"`{name}`", "games", sizes, line.format)

    play("CartPole-v1 random", 100_000)
    play("CartPole-v1 criteria:cartpole", 1000)
    play("Doom-v0 criteria:doom-exit", 5)
    record = f"play Doom-v0 criteria:doom-exit --episodes {{0}} --record {folder}/runs{{0}}"
    row("the same with `--record`", "episodes", (1, 5), record.format)
    row(
        "`export`",
        "episodes",
        (1, 5),
        f"export {folder}/runs{{0}} -o {folder}/{{0}}.parquet".format,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

"""Times whole commands of the Python package, start included, on a small and a large input."""

import contextlib
import subprocess
import sys
import tempfile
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


PEERS = {
    "match": """
from riichienv import RiichiEnv
for seed in range({0}):
    env = RiichiEnv(game_mode="4p-red-half", seed=seed)
    seen = env.reset()
    while not env.done():
        seen = env.step({{seat: obs.legal_actions()[0] for seat, obs in seen.items()}})
""",
    "verify": """
import pathlib, riichienv
for path in pathlib.Path("logs{0}").iterdir():
    for kyoku in riichienv.MjaiReplay.from_jsonl(str(path)).take_kyokus():
        list(kyoku.steps())
""",
    "play": """
import gymnasium
env = gymnasium.make("CartPole-v1")
for seed in range({0}):
    env.reset(seed=seed)
    while not any(env.step(env.action_space.sample())[2:4]):
        pass
""",
}


def seconds(*arguments: str) -> float:
    """Return the CPU time of a Python with these arguments."""
    start = cpu_seconds()
    subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True)
    return cpu_seconds() - start


def row(name: str, unit: str, sizes: tuple[int, int], line: str, peer: str | None = None) -> None:
    """Print the time of each size, the rate of the large one, and the ratios to a peer's script."""
    times = {size: seconds("-m", "shiai", *line.format(size).split()) for size in sizes}
    cells = [f"{size:,} in {time:.2f} s" for size, time in times.items()]
    ratios = [
        f"{seconds('-c', peer.format(size)) / time:.1f}\u00d7"
        for size, time in times.items()
        if peer
    ]
    cells += [short(sizes[1] / times[sizes[1]]), ", ".join(ratios)]
    print(f"| {name} | {unit} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    """Print a Markdown table, with the current folder for scratch."""

    def match(agents: str, large: int, peer: str | None = None) -> None:
        row(f"`match {agents}`", "games", (12, large), f"match {agents} --games {{}}", peer)

    def play(line: str, large: int, peer: str | None = None) -> None:
        row(f"`play {line}`", "episodes", (1, large), f"play {line} --episodes {{}}", peer)

    print("| command | counts | small | large | per second | ratios |\n|---|---|--:|--:|--:|--:|")
    Path("agent.py").write_text(AGENT)
    shiai("train", "ppo", "-o", "policy.onnx", "--minutes", 0.02)
    match("greedy random", 12_000)
    match("sensei greedy", 240)
    match("sensei greedy --mode 3p-red-half", 240)
    match("criteria:riichi greedy", 240)
    match("py:agent.py:First py:agent.py:First", 240, PEERS["match"])
    match("py:agent.py:First greedy", 1200)
    match("py:agent.py:Firsts greedy", 1200)
    match("onnx:policy.onnx greedy", 240)

    for name, line in [
        ("`match greedy random --logs`", "match greedy random --games {0} --logs logs{0}"),
        ("`verify`", "verify logs{0}"),
        ("`convert`", "convert logs{0} -o converted{0}/"),
        ("`dataset`", "dataset logs{0} -o data{0}"),
        (
            "`match … --logs`, 3p",
            "match greedy random --mode 3p-red-half --games {0} --logs sanma{0}",
        ),
        ("`verify`, 3p", "verify sanma{0}"),
        ("`dataset`, 3p", "dataset sanma{0} -o sanma-data{0}"),
    ]:
        row(name, "games", (12, 1200), line, PEERS["verify"] if name == "`verify`" else None)

    play("CartPole-v1 random", 20_000, PEERS["play"])
    play("CartPole-v1 criteria:cartpole", 1000)
    play("Doom-v0 criteria:doom-exit", 5)
    record = "play Doom-v0 criteria:doom-exit --episodes {0} --record runs{0}"
    row("the same with `--record`", "episodes", (1, 5), record)
    row("`export`", "episodes", (1, 5), "export runs{0} -o {0}.parquet")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        main()

"""Runs the benchmarks, and writes their tables and chart into docs/benchmarks.md.

Arguments choose among the parts. `./bench` builds what they need, and then calls this.
"""

import html
import math
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs/benchmarks.md"
DATA = os.environ.get("SHIAI_TEST_DATA")


def script(name: str, *arguments: str) -> list[str]:
    """Return the command that runs a file of this folder."""
    return [sys.executable, str(Path(__file__).with_name(name)), *arguments]


PARTS = {
    "engine": ["cargo", "bench", "--quiet", "--bench", "peers"],
    "python": script("peers.py"),
    "logs": script("logs.py", *([f"{DATA}/corpus/tenhou-xml"] if DATA else [])),
    "gym": script("envs.py"),
    "commands": script("commands.py"),
    "arena": ["cargo", "bench", "--quiet", "--bench", "arena"],
    "web": ["node", "web/tests/bench.js"],
    "doom": script("doom.py"),
    "ray": script("cluster.py"),
}

# The chart's title for each of some rows.
CHARTED = {
    "random hanchan, a decision": "Rust: random games",
    "greedy hanchan, a decision": "Rust: greedy games",
    "copying a game": "Rust: copying a game",
    "scoring a win": "Rust: scoring a win",
    "MJAI parse and verify, an event": "Rust: reading MJAI",
    "shanten from 34 counts": "Rust: shanten",
    "loop, random agent": "Python: the plain loop",
    "batch of 4,096, with features": "Python: 4,096 games with features",
    "`Batches` from logs": "Python: samples from logs",
    "CartPole, 1 at once": "Python: one CartPole",
    "CartPole, 4,096 at once": "Python: 4,096 CartPoles",
    "`shiai dataset`": "Command: writing a dataset",
    "decisions per CPU second, 64 bots flat out, 4p": "Socket: arena decisions",
}


def chart(page: str) -> str:
    """Return an SVG image of the charted rows' ratios, on a logarithmic scale."""
    rows = dict(re.findall(r"^\| (.*?) \|.* ([\d.]+)\u00d7 \|$", page, re.MULTILINE))
    bottom = 48 + 24 * len(CHARTED)

    def x(ratio: float) -> float:
        return round(250 + 170 * math.log10(max(ratio, 1)), 1)

    parts = [
        f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 760 {bottom + 32}' "
        "font-family='sans-serif' font-size='13' fill='#1d2528'>",
        "<rect width='100%' height='100%' fill='white'/>",
        "<text x='250' y='26' font-weight='bold'>Times as fast as the peer, on one core</text>",
    ]
    for tick in 1, 3, 10, 30, 100, 300:
        parts.append(f"<path d='M{x(tick)} 42V{bottom}' stroke='#dde3e5'/>")
        parts.append(f"<text x='{x(tick)}' y='{bottom + 18}' text-anchor='middle'>{tick}</text>")
    for place, (row, title) in enumerate(CHARTED.items()):
        y, ratio = 48 + 24 * place, float(rows.get(row, 1))
        parts.append(f"<text x='240' y='{y + 13}' text-anchor='end'>{html.escape(title)}</text>")
        parts.append(f"<path d='M250 {y + 8}H{x(ratio)}' stroke='#0c7561' stroke-width='16'/>")
        parts.append(f"<text x='{x(ratio) + 6}' y='{y + 13}'>{ratio:.3g}\u00d7</text>")
    return "\n".join([*parts, "</svg>\n"])


def main(names: list[str]) -> None:
    """Run these parts. Each prints one table, which replaces that below its mark on the page."""
    if unknown := [name for name in names if name not in PARTS]:
        sys.exit(f"there is no part {unknown[0]}; choose among {', '.join(PARTS)}")
    for name in names:
        table = subprocess.check_output(PARTS[name], cwd=ROOT, encoding="utf-8")
        print(table, flush=True)
        mark = f"<!-- {name} -->\n"
        before, after = re.split(rf"{mark}(?:\|.*\n)*", PAGE.read_text(encoding="utf-8"))
        page = before + mark + table + after
        PAGE.write_text(page, encoding="utf-8")
        PAGE.with_suffix(".svg").write_text(chart(page), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:] or list(PARTS))

import doctest
import importlib
import json
import re
import signal
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import pytest
import shiai
from conftest import need

ROOT = Path(__file__).parents[2]
COMMAND = Path(sysconfig.get_path("scripts")) / "shiai"


def test_the_command_is_installed():
    run = subprocess.run(
        [COMMAND, "match", "greedy", "random", "--games", "4", "--json"], capture_output=True
    )
    assert (run.returncode, json.loads(run.stdout)["games"]) == (0, 4)
    assert (
        subprocess.run([sys.executable, "-m", "shiai", "nonsense"], capture_output=True).returncode
        == 2
    )
    assert (
        subprocess.check_output([COMMAND, "--version"], text=True) == f"shiai {shiai.__version__}\n"
    )


@pytest.mark.skipif(sys.platform == "win32", reason="needs bash")
def test_bash_completes_commands_and_options():
    def complete(*words):
        script = f"source <({COMMAND} completions bash); COMP_WORDS=(shiai {' '.join(words)});"
        script += f"COMP_CWORD={len(words)}; _shiai shiai {words[-1]} x; echo ${{COMPREPLY[*]}}"
        return subprocess.check_output(["bash", "-c", script], text=True).split()

    assert complete("ma") == ["match"]
    assert complete("train", "ppo", "--opp") == ["--opponents"]


def test_links_between_pages_lead_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
        return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}

    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        links = re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text(encoding="utf-8"))
        for path, anchor in links:
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_ends_a_long_command(tmp_path):
    arguments = [COMMAND, "match", "sensei", "greedy", "--games", "1000000", "--logs", tmp_path]
    with subprocess.Popen(
        arguments,
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            while not any(tmp_path.iterdir()) and process.poll() is None:
                time.sleep(0.02)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) != 2
            assert any(tmp_path.iterdir())
        finally:
            process.kill()


@pytest.mark.parametrize("module", ["shiai.gym", "shiai.riichi", "shiai.riichi.convert"])
def test_the_examples_in_docstrings(module):
    failed, tried = doctest.testmod(importlib.import_module(module))
    assert (failed, tried > 0) == (0, True)


def test_the_examples_in_the_guide():
    for package in "gymnasium", "pettingzoo", "riichienv":
        need(package)
    blocks = (ROOT / "docs/python.md").read_text(encoding="utf-8").split("```python\n")[1:]
    names = {}
    for block in blocks:
        exec(block.split("```")[0], names)
    assert len(blocks) > 5


def test_the_example_in_the_readme():
    readme, names = (ROOT / "README.md").read_text(encoding="utf-8"), {}
    exec(readme.split("```python\n")[1].split("```")[0], names)
    assert sum(names["env"].scores()) == 100_000


def test_every_native_name_has_a_docstring():
    native = importlib.import_module("shiai._native")
    public = lambda holder: [(k, v) for k, v in vars(holder).items() if k[0] != "_"]  # noqa: E731
    members = [
        (f"{name}.{key}", getattr(value, key))
        for name, value in public(native)
        if isinstance(value, type)
        for key, _ in public(value)
    ]
    assert [name for name, value in public(native) + members if not value.__doc__] == []

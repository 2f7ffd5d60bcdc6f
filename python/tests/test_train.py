"""Training, on games of our own bots."""

import base64
import gzip
import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from command import argv, report, shiai
from conftest import need
from shiai.dataset import Batches
from shiai.riichi import match, read_log

ROOT = Path(__file__).parents[2]
SMALL = {"width": 16, "blocks": 1, "threads": 1}
FLAGS = "--width 16 --blocks 1 --threads 1"


@pytest.fixture(scope="module")
def train():
    for package in "torch", "onnxscript", "tensorboard":
        need(package)
    return need("shiai.train")


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")
    match("greedy", "greedy", games=160, mode="4p-red-east", logs=folder, seed=1)
    return folder


@pytest.fixture(scope="module")
def taught(train, logs, tmp_path_factory):
    output = tmp_path_factory.mktemp("taught") / "方策 1.onnx"
    return report(f"train imitate {logs} -o '{output}' --epochs 4 --minutes 60 {FLAGS}")


def test_imitation_learns_and_ends_after_its_epochs(taught, logs):
    one_pass = sum(len(b["action"]) for b in Batches(logs, split="train", skip_forced=True))
    assert taught["samples"] == 4 * one_pass
    assert taught["discard_agreement"] > 0.6
    assert 0 < taught["data_share"] < 1
    played = match(f"onnx:{taught['output']}", "random", games=40)
    assert played["verdict"]["result"] == "better"


@pytest.mark.parametrize("mode", ["4p-red-east", "3p-red-east"])
def test_onnx_chooses_as_pytorch_does(train, taught, tmp_path, mode):
    def moves(agent, folder):
        match(agent, "greedy", games=12, mode=mode, logs=tmp_path / folder)
        logs = [read_log(path) for path in sorted((tmp_path / folder).iterdir())]
        return [[(e["type"], e.get("actor"), e.get("pai")) for e in log] for log in logs]

    assert moves(f"onnx:{taught['output']}", "a") == moves(train.load(taught["output"]), "b")
    assert str(ROOT).encode() not in Path(taught["output"]).read_bytes()


def test_tensorboard_reads_the_curves(taught):
    curves = need("tensorboard.backend.event_processing.event_accumulator")
    losses = curves.EventAccumulator(taught["curves"]).Reload().Scalars("policy_loss")
    assert losses[-1].value < losses[0].value / 2


def test_shards_teach_with_their_own_encoder(train, logs, tmp_path):
    report(f"dataset {min(logs.iterdir())} -o {tmp_path}/d --features planes+odds --validation 0")
    done = train.imitate(tmp_path / "d", output=tmp_path / "p.onnx", epochs=1, **SMALL)
    assert (done["encoder"], "agreement" in done) == ("planes+odds-v1", False)
    assert match(f"onnx:{done['output']}", "random", games=4)["agents"][0]["faults"] == 0


def test_ctrl_c_writes_the_policy_and_the_same_command_goes_on(train, tmp_path):
    line = f"train ppo -o {tmp_path}/p.onnx --games 4 --opponents past --json {FLAGS} --minutes"
    with subprocess.Popen(argv(f"{line} 60"), stdout=subprocess.PIPE) as process:
        curves = tmp_path / "p.curves"
        while process.poll() is None and sum(f.stat().st_size for f in curves.glob("*")) < 500:
            time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        first = json.loads(process.communicate()[0])
    assert (process.returncode, first["interrupted"], first["resumed"]) == (130, True, False)
    assert (tmp_path / "p.onnx").exists()

    minutes = (first["seconds"] + 2) / 60
    second = train.ppo(output=tmp_path / "p.onnx", games=4, opponents="past", minutes=minutes)
    assert (second["resumed"], second["samples"] > first["samples"] > 0) == (True, True)


def test_self_play_learns_to_reach_tenpai(train, tmp_path, monkeypatch):
    # Measured in samples, so that a slow machine learns as much.
    progress = property(lambda run: run.state["samples"] / 150_000)
    monkeypatch.setattr("shiai.train.run.Run.progress", progress)
    monkeypatch.setattr("shiai.train.selfplay.RATE", 1e-2)
    done = train.ppo(output=tmp_path / "p.onnx", **SMALL)
    played = match(f"onnx:{done['output']}", "tsumogiri", games=40)
    assert played["verdict"]["result"] == "better"


def test_advantages_follow_each_seat_within_its_round(train, monkeypatch):
    monkeypatch.setattr("shiai.train.rollout.DISCOUNT", 1.0)
    monkeypatch.setattr("shiai.train.rollout.TRACE", 1.0)
    steps = {
        "seat": [0, 1, 0, 1, 0, 0],
        "value": [1, 2, 3, 4, 5, 7],
        "shanten": [3, 2, 1, 2, 4, 3],
        "ended": [False, False, False, True, False, False],
        "reward": [[0, 0], [0, 0], [0, 0], [-10, 10], [0, 0], [0, 0]],
    }
    steps = {name: np.array(column)[:, None] for name, column in steps.items()}
    advantage, is_judged = need("shiai.train.rollout").advantages(steps, 0.5)
    assert advantage[:, 0].tolist() == [-10 + 1 - 1, 10 - 2, -10 - 3, 10 - 4, 0.5 + 7 - 5, 0]
    assert is_judged[:, 0].tolist() == [True] * 5 + [False]


def test_a_checkpoint_runs_no_code(train, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    need("torch").save({"shiai_checkpoint": 1, "weights": Trap()}, tmp_path / "trap.pt")
    with pytest.raises(ValueError, match=r"trap\.pt cannot be read"):
        train.load(tmp_path / "trap.pt")
    assert not (tmp_path / "sprung").exists()


def test_the_first_version_of_a_checkpoint_still_trains(train, tmp_path):
    shutil.copy(ROOT / "python/tests/stored/policy-v1.checkpoint.pt", tmp_path / "p.checkpoint.pt")
    before = train.load(tmp_path / "p.onnx")
    done = train.ppo(output=tmp_path / "p.onnx", games=4, minutes=0.1)
    assert (done["resumed"], before.shape["width"]) == (True, 4)
    assert not before.kinds.equal(train.load(done["output"]).kinds)


def test_what_would_lose_or_mix_up_work_is_refused(train, taught, logs, tmp_path):
    (tmp_path / "mine.onnx").write_text("mine")
    (tmp_path / "cut.checkpoint.pt").write_bytes(Path(taught["checkpoint"]).read_bytes()[:999])
    new = tmp_path / "new.onnx"
    for options, message in [
        ({"output": tmp_path / "mine.onnx"}, "exists, with no checkpoint"),
        ({"output": tmp_path / "cut.onnx"}, "cut.checkpoint.pt cannot be read"),
        ({"output": taught["output"]}, "has method imitate, not ppo"),
        ({"output": new, "start": taught["output"], "width": 8}, "has width 16, not 8"),
        ({"output": new, "features": "tokens"}, "tokens has no planes"),
        ({"output": new, "device": "abacus"}, "abacus cannot be used"),
        ({"output": tmp_path / "run.2"}, "must end in .onnx"),
        ({"output": tmp_path / "no/p.onnx"}, "not a file in an existing folder"),
        ({"output": tmp_path / "mine.onnx/p.onnx"}, "not a file in an existing folder"),
    ]:
        with pytest.raises(ValueError, match=message):
            train.ppo(**options)
    with pytest.raises(ValueError, match="no samples"), pytest.warns(match="skipped"):
        train.imitate(tmp_path / "mine.onnx", output=new)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cut.checkpoint.pt", "mine.onnx"]
    with pytest.raises(ValueError, match="has paths"):
        train.imitate(min(logs.iterdir()), output=taught["output"])
    with pytest.raises(ValueError, match="has start None"):
        train.imitate(logs, output=taught["output"], start=new)


def test_the_command_and_the_functions_have_the_same_defaults(train, tmp_path):
    run = need("shiai.train.run").Run({}, {"output": tmp_path / "p.onnx"}, "planes")
    shared = {"minutes": run.limit // 60, "seed": run.seed} | run.policy.shape
    del shared["features"]
    for function in train.imitate, train.ppo:
        text = shiai(f"train {function.__name__} --help").stdout
        shown = dict(re.findall(r"--(\S+) <[^<]*\[default:\s+(\S+)\]", text))
        own = {key: value for key, value in function.__kwdefaults__.items() if value}
        assert shown == {key: str(value) for key, value in (shared | own).items()}


def test_a_new_training_takes_the_encoder_of_its_start(train, logs, tmp_path):
    need("shiai.train.checkpoint").save(tmp_path / "a.pt", train.Policy("planes+odds", 4, 1))
    done = train.imitate(logs, start=tmp_path / "a.pt", output=tmp_path / "p.onnx", minutes=0.01)
    assert (done["encoder"], "agreement" in done) == ("planes+odds-v1", True)


def test_a_finished_training_says_so(taught, logs):
    done = shiai(f"train imitate {logs} -o '{taught['output']}' --epochs 4 --minutes 60")
    assert "Earlier runs had finished" in done.stdout


def test_the_example_in_the_manual(train, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual, names = (ROOT / "docs/training.md").read_text(encoding="utf-8"), {}
    exec(manual.split("```python\n")[1].split("```")[0], names)
    assert names["report"]["samples"] > 0
    assert names["network"].shape == train.load("policy.onnx").shape


def test_the_notebook_shows_a_replay(taught, tmp_path):
    shutil.copy(taught["output"], tmp_path / "policy.onnx")
    notebook = need("nbformat").read(ROOT / "examples/policy.ipynb", as_version=4)
    need("nbclient").execute(notebook, cwd=tmp_path)
    table, replay = (output for cell in notebook.cells for output in cell.get("outputs", []))
    assert "onnx:policy.onnx" in table.text
    packed = re.search(r'<shiai-viewer [^>]*data="(.*?)"', replay.data["text/html"])[1]
    assert b"onnx:policy.onnx" in gzip.decompress(base64.b64decode(packed))

"""`shiai dataset` and `shiai.dataset`."""

import json
import os
import pickle
import re
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import need
from shiai.dataset import Batches, LogError

SHIAI = [sys.executable, "-m", "shiai"]


def shiai(*arguments):
    done = subprocess.run([*SHIAI, *map(str, arguments), "--json"], capture_output=True, check=True)
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")
    shiai("match", "greedy", "random", "--games", 80, "--mode", "4p-red-single", "--logs", folder)
    return folder


def joined(batches):
    batches = list(batches)
    return {
        key: np.concatenate([np.asarray(batch[key]) for batch in batches]) for key in batches[0]
    }


def rows(batches):
    samples = joined(batches)
    return [
        b"".join(column[row].tobytes() for column in samples.values())
        for row in range(len(samples["seat"]))
    ]


def test_batches_are_numpy_arrays_in_a_seeded_order(logs):
    batches = Batches(logs, 256)
    batch = next(iter(batches))
    assert (batch["features"].shape, batch["features"].dtype) == ((256, 96, 34), np.uint8)
    assert (batch["mask"].shape, batch["mask"].dtype, batches.encoder) == (
        (256, 87),
        bool,
        "planes-v1",
    )
    assert batch["mask"][np.arange(256), batch["action"]].all()
    assert len(set(batch["game"])) > 40

    batches = Batches(logs, features="tokens")
    first, second = rows(batches), rows(batches)
    assert first != second
    assert sorted(first) == sorted(second)
    batches.epoch = 0
    assert rows(pickle.loads(pickle.dumps(batches))) == first


@pytest.mark.parametrize("kind", ["parquet", "arrow"])
def test_pandas_and_polars_open_the_shards(logs, tmp_path, kind):
    pandas, polars = need("pandas"), need("polars")
    report = shiai("dataset", logs, "-o", tmp_path, "--format", kind, "--validation", 0.3)
    expected = joined(Batches(logs, split="train", validation=0.3, shuffle=False))
    assert 0 < report["splits"]["train"]["samples"] == len(expected["seat"]) < report["samples"]
    assert rows(Batches(tmp_path, split="train", shuffle=False)) == rows([expected])

    paths = sorted(tmp_path.glob("train-*"))
    read = pandas.read_parquet if kind == "parquet" else pandas.read_feather
    scan = polars.read_parquet if kind == "parquet" else polars.read_ipc
    for frame in (pandas.concat(map(read, paths)), scan(tmp_path / "train-*")):
        for key, column in expected.items():
            if column.ndim > 1:
                assert b"".join(frame[key]) == column.tobytes()
            else:
                assert list(frame[key]) == list(column)
    schema = next(
        need("pyarrow.dataset").dataset(tmp_path, format=kind).get_fragments()
    ).physical_schema
    assert (schema.metadata[b"encoder"], schema.metadata[b"shape"]) == (b"planes-v1", b"[96, 34]")


def test_a_killed_run_leaves_whole_shards_and_resumes(logs, tmp_path):
    arguments = ["dataset", logs, "--features", "planes+odds", "--threads", 1, "-o"]
    whole = shiai(*arguments, tmp_path / "whole")
    with subprocess.Popen([*SHIAI, *map(str, arguments), tmp_path / "killed"]) as run:
        while not list(tmp_path.glob("killed/*-00001.parquet")) and run.poll() is None:
            time.sleep(0.001)
        run.kill()
    assert rows(Batches(tmp_path / "killed", errors="raise"))
    resumed = shiai(*arguments, tmp_path / "killed")
    assert resumed["resumed"] > 0
    assert resumed | {"resumed": 0} == whole
    assert sorted(os.listdir(tmp_path / "killed")) == sorted(os.listdir(tmp_path / "whole"))
    assert rows(Batches(tmp_path / "killed")) == rows(Batches(tmp_path / "whole"))


def test_bad_input_is_named(logs, tmp_path):
    bad = tmp_path / "bad.json"
    bad.write_text('{"type":"dahai"}')
    with pytest.warns(UserWarning, match=r"bad\.json: event 1"):
        assert rows(Batches([bad, logs], features="tokens"))
    with pytest.raises(LogError, match=r"bad\.json"):
        list(Batches(bad, errors="raise"))
    with pytest.raises(FileNotFoundError):
        Batches(tmp_path / "none")
    for options in ({"batch_size": 0}, {"split": "dev"}, {"features": "pixels"}, {"test": 2}):
        with pytest.raises(ValueError, match=r"batch_size|split|encoder|share"):
            Batches(logs, **options)


@pytest.mark.parametrize("page", ["logs", "datasets"])
def test_the_examples_in_the_docs(page, logs, tmp_path, monkeypatch):
    need("pandas")
    monkeypatch.chdir(tmp_path)
    Path("logs").symlink_to(logs)
    Path("game.jsonl").symlink_to(next(logs.iterdir()))
    shiai("dataset", "logs", "-o", "data")
    text = (Path(__file__).parents[2] / f"docs/{page}.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", text, re.S)
    assert blocks
    for block in blocks:
        if not re.search(r"loader\(|load_dataset", block):
            exec(block, {})


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_a_pytorch_loader_with_workers_gives_each_sample_once(logs, start):
    data = need("torch.utils.data")
    batches = Batches(logs, 100, features="tokens")
    expected = sorted(rows(batches))
    loader = data.DataLoader(batches, batch_size=None, num_workers=2, multiprocessing_context=start)
    first, second = rows(loader), rows(loader)
    assert sorted(first) == sorted(second) == expected
    assert first != second
    assert sorted(rows(batches.loader(num_workers=1))) == expected


@pytest.mark.parametrize("kind", ["parquet", "arrow"])
def test_hugging_face_datasets_finds_the_splits(logs, tmp_path, monkeypatch, kind):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    datasets = need("datasets")
    report = shiai("dataset", logs, "-o", tmp_path / "data", "--format", kind, "--validation", 0.3)
    found = datasets.load_dataset(str(tmp_path / "data"), cache_dir=tmp_path / "cache")
    assert found.num_rows == {
        name: report["splits"][name]["samples"] for name in ("train", "validation")
    }
    assert len(found["train"][0]["features"]) == 96 * 34

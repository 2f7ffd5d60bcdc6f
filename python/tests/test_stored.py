"""Logs and shards of each released version still open. Other formats are tested with their own."""

import shutil
from pathlib import Path

from shiai.dataset import Batches
from shiai.riichi import match

STORED = Path(__file__).parent / "stored"


def test_a_match_resumes_from_logs_of_version_1(tmp_path):
    logs = shutil.copytree(STORED / "match-v1", tmp_path / "logs")
    result = match("greedy", "tsumogiri", games=3, mode="3p-red-single", logs=logs)
    assert (result["resumed"], result["agents"][0]["win_rate"] > 0) == (3, True)


def test_shards_of_version_1_hold_the_samples_of_their_logs():
    [expected] = Batches(min((STORED / "match-v1").iterdir()), shuffle=False)
    for name in "train-00000.parquet", "train-00000.arrow":
        [batch] = Batches(STORED / "dataset-v1" / name, shuffle=False)
        assert {key for key in expected if not (batch[key] == expected[key]).all()} == set()

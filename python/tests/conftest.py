"""What the tests share. One that lacks its data or a package is skipped, or fails under CI=true."""

import importlib
import os
from pathlib import Path

import numpy as np
import pytest


def missing(what):
    if os.environ.get("CI") == "true":
        pytest.fail(f"{what} is missing")
    pytest.skip(f"{what} is missing")


def need(module):
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError:
        missing(f"the package {module}")


def frames_of(video):
    """The frames of an mp4 file."""
    reader = need("imageio_ffmpeg").read_frames(str(video))
    width, height = next(reader)["size"]
    return [np.frombuffer(frame, np.uint8).reshape(height, width, 3) for frame in reader]


@pytest.fixture(scope="session")
def test_data():
    """The folder in SHIAI_TEST_DATA."""
    folder = os.environ.get("SHIAI_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        missing("the folder in SHIAI_TEST_DATA")
    return Path(folder)


@pytest.fixture(scope="session")
def riichienv():
    return need("riichienv")

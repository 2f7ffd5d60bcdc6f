"""The files of a training: its checkpoint, and the policy as ONNX."""

import contextlib
import copy
import logging
import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import onnx
import torch

from shiai.riichi import encoder_info
from shiai.train.network import Policy

VERSION = 1
"""The version of a checkpoint, stored as `shiai_checkpoint`."""

Place = str | os.PathLike[str]


def beside(policy: Place) -> Path:
    """Where the checkpoint of this policy is."""
    return Path(policy).with_suffix(".checkpoint.pt")


@contextlib.contextmanager
def _whole(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is on disk."""
    partial = path.with_name(f".{path.name}.partial")
    with partial.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def save(path: Path, policy: Policy, **more: Any) -> None:
    """Write a checkpoint. `more` holds only tensors and plain values."""
    network = {"shape": policy.shape, "weights": policy.state_dict()}
    with _whole(path) as file:
        torch.save({"shiai_checkpoint": VERSION, **network, **more}, file)


def read(path: Path) -> tuple[Policy, dict[str, Any]]:
    """Return a checkpoint's policy, and all that it holds. No code in the file is run."""
    if not path.is_file():
        raise ValueError(f"there is no {path}, the checkpoint that holds the policy's network")
    with path.open("rb") as file:
        try:
            stored = torch.load(file, map_location="cpu", weights_only=True)
        except Exception as error:
            cause = "it is damaged, or holds more than tensors and plain values"
            raise ValueError(f"{path} cannot be read: {cause}") from error
    version = stored.get("shiai_checkpoint") if isinstance(stored, dict) else None
    if version != VERSION:
        found = "not a checkpoint of shiai" if version is None else f"of version {version}"
        raise ValueError(f"{path} is {found}; this shiai reads version {VERSION}")
    try:
        policy = Policy(**stored["shape"])
        policy.load_state_dict(stored["weights"])
    except (KeyError, RuntimeError, TypeError, ValueError) as error:
        raise ValueError(f"{path} does not fit the network: {error}") from error
    return policy, stored


def load(path: Place) -> Policy:
    """Return the network of a training, given its checkpoint or the ONNX file beside that."""
    return read(Path(path) if Path(path).suffix.lower() == ".pt" else beside(path))[0]


def export(path: Path, policy: Policy) -> None:
    """Write the policy as `onnx:` agents take it."""
    _, shape = encoder_info(policy.encoder)
    example = (torch.zeros(2, *shape, dtype=torch.uint8), torch.ones(2, 87, dtype=torch.bool))
    batch = {0: torch.export.Dim("batch")}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        model = torch.onnx.export(
            copy.deepcopy(policy).cpu().eval(),
            example,
            input_names=["features", "mask"],
            output_names=["logits", "value"],
            dynamic_shapes=(batch, batch),
            verbose=False,
        ).model_proto
    # The exporter's notes hold paths of this machine.
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        del part.metadata_props[:]
    onnx.helper.set_model_props(model, {"encoder": policy.encoder})
    with _whole(path) as file:
        file.write(model.SerializeToString())

"""Training a riichi policy with PyTorch. It is small, so that you can copy it and change it."""

from importlib.util import find_spec

if not all(map(find_spec, ("onnxscript", "tensorboard", "torch", "tqdm"))):
    raise ModuleNotFoundError("training needs PyTorch and more: pip install 'shiai[train]'")

from shiai.train.checkpoint import load
from shiai.train.imitation import imitate
from shiai.train.network import Policy
from shiai.train.selfplay import ppo

__all__ = ["Policy", "imitate", "load", "ppo"]

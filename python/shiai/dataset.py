"""Shuffled batches of training samples, straight from logs or from `shiai dataset`'s shards."""

import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from numpy.typing import NDArray

from shiai._native import GameRule, LogError, SampleFiles

__all__ = ["Batch", "Batches", "LogError"]

Batch = dict[str, NDArray[Any]]
_Path = str | os.PathLike[str]


class Batches:
    """Batches of samples from log files, shards, folders and zip archives.

    A batch is a dict of NumPy arrays with a row for each sample: `features`, `mask`, `action`,
    `seat`, `outcome`, `won`, `dealt_in`, `rank`, `game` and `round`. Each pass gives every sample
    once, in a new order. Under a PyTorch `DataLoader` the workers share out the files.

    Args:
        paths: Where the logs or shards are.
        batch_size: The samples in a batch; the last may have fewer.
        features: The encoder. By default it is that of the shards, or `planes` for logs.
        split: `train`, `validation` or `test`; by default all games.
        shuffle: How many samples wait to be drawn at random. True is 32,768; False keeps the order.
        seed: Decides the order of each pass.
        validation: The share of games in logs that is held out for validation.
        test: The same for the test split. Shards keep the splits that they were written with.
        split_seed: Decides which games are held out, as `shiai dataset --seed` does.
        skip_forced: Leave out decisions with only one legal action.
        rule: The rules of logs that do not state theirs; by default the preset that fits.
        errors: Whether a log that does not verify is skipped with a warning, or raises `LogError`.
    """

    def __init__(
        self,
        paths: _Path | Iterable[_Path],
        batch_size: int = 1024,
        *,
        features: str | None = None,
        split: str | None = None,
        shuffle: bool | int = True,
        seed: int = 0,
        validation: float = 0.05,
        test: float = 0.0,
        split_seed: int = 0,
        skip_forced: bool = False,
        rule: GameRule | _Path | None = None,
        errors: Literal["warn", "raise"] = "warn",
    ) -> None:
        if errors not in ("warn", "raise"):
            raise ValueError(f"errors is 'warn' or 'raise', not {errors!r}")
        listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        if not listed:
            raise ValueError("paths is empty")
        for path in listed:
            os.stat(path)
        pool = 1 << 15 if shuffle is True else int(shuffle)
        splits = (validation, test, split_seed)
        self._arguments = (
            listed,
            batch_size,
            pool,
            seed,
            features,
            split,
            splits,
            skip_forced,
            rule,
        )
        self._files = SampleFiles(*self._arguments)
        self._errors = errors
        self.epoch = 0
        """The number of the next pass. Set it to repeat an order, or to resume training."""
        _register_with_torch()

    @property
    def encoder(self) -> str:
        """The name and version of the features, such as `planes-v1`."""
        return self._files.encoder

    def __iter__(self) -> Iterator[Batch]:
        """Begins the next pass."""
        epoch, self.epoch = self.epoch, self.epoch + 1
        data = sys.modules.get("torch.utils.data")
        worker = data.get_worker_info() if data else None
        if worker is None:
            return self.share(0, 1, epoch)
        # Workers count passes on their own copy, but PyTorch seeds them anew for each.
        return self.share(worker.id, worker.num_workers, (epoch + worker.seed) % 2**64)

    def share(self, worker: int, workers: int, epoch: int = 0) -> Iterator[Batch]:
        """One pass over the files of one of several workers, who together give each sample once."""
        if not 0 <= worker < workers:
            raise ValueError(f"worker is from 0 to workers - 1, not {worker} of {workers}")
        batches = self._files.batches(epoch, worker, workers)
        while True:
            try:
                batch = batches.take()
            except LogError as error:
                if self._errors == "raise":
                    raise
                warnings.warn(f"skipped {error}", stacklevel=2)
                continue
            if batch is None:
                return
            yield batch

    def loader(self, **options: Any) -> Iterable[dict[str, Any]]:
        """A PyTorch `DataLoader` of these batches, as tensors. `options` are its own."""
        from torch.utils.data import DataLoader

        _register_with_torch()
        loader: Iterable[dict[str, Any]] = DataLoader(self, batch_size=None, **options)
        return loader

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_files"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._files = SampleFiles(*self._arguments)
        _register_with_torch()


def _register_with_torch() -> None:
    """Makes `Batches` an `IterableDataset` if PyTorch is in use, without importing it."""
    if data := sys.modules.get("torch.utils.data"):
        data.IterableDataset.register(Batches)

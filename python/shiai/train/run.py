"""What every way of training shares: the clock, the optimiser, curves, checkpoints and Ctrl-C."""

from __future__ import annotations

import contextlib
import functools
import os
import signal
import threading
import time
from pathlib import Path
from typing import Any, NotRequired, Self, TypedDict

import torch
from torch import Tensor
from torch.utils.tensorboard import SummaryWriter
from tqdm.auto import tqdm

from shiai._native import check_policy
from shiai.riichi import encoder_info
from shiai.train import checkpoint
from shiai.train.checkpoint import Place
from shiai.train.network import Policy

SAVE_SECONDS = 30
WARM_UP_STEPS = 100


class Options(TypedDict):
    """The keywords of both trainings, which are the options of `shiai train`.

    `start` is `--from`.
    """

    output: Place
    minutes: NotRequired[float]
    start: NotRequired[Place]
    features: NotRequired[str]
    width: NotRequired[int]
    blocks: NotRequired[int]
    seed: NotRequired[int]
    device: NotRequired[str]
    threads: NotRequired[int]
    restart: NotRequired[bool]


def _device(name: str | None) -> torch.device:
    try:
        found = torch.accelerator.current_accelerator(check_available=True)
        return torch.empty(0, device=name or found or "cpu").device
    except (AssertionError, RuntimeError) as error:
        raise ValueError(f"the device {name} cannot be used: {error}") from error


class Run:
    """One sitting of a training, which goes on from the checkpoint beside its output.

    Leaving it as a context writes the checkpoint and the policy.
    """

    def __init__(self, settings: dict[str, Any], options: Options, features: str) -> None:
        """`settings` must be those of the checkpoint. `features` is the encoder, if none is set."""
        self.output, self.seed = Path(options["output"]), options.get("seed", 0)
        self.checkpoint = checkpoint.beside(self.output)
        self.curves = self.output.with_suffix(".curves")
        check_policy(self.output)
        self.device, self.limit = _device(options.get("device")), 60 * options.get("minutes", 10)
        torch.set_num_threads(options.get("threads", torch.get_num_threads()))
        torch.manual_seed(self.seed)

        self.settings = settings | {"seed": self.seed}
        if "start" in options:
            self.settings["start"] = os.path.abspath(options["start"])
        self.resumed = self.checkpoint.exists() and not options.get("restart")
        self.policy, stored = self._network(options, features)
        self.optimizer = torch.optim.AdamW(self.policy.to(self.device).parameters(), fused=True)
        if self.resumed:
            self.optimizer.load_state_dict(stored["optimizer"])
            self.settings = stored["settings"]
        self.state: dict[str, Any] = stored.get("state", {"steps": 0, "samples": 0})
        """What the training keeps in its checkpoint."""
        self._earlier, data_seconds = stored.get("seconds", (0.0, 0.0))
        self.data_seconds: float = data_seconds
        """The time spent on making samples, to which the training adds."""
        self._earlier_samples, self.interrupted = self.state["samples"], False

    def _network(self, options: Options, features: str) -> tuple[Policy, dict[str, Any]]:
        asked: dict[str, Any] = {key: options.get(key) for key in ("features", "width", "blocks")}
        asked = {key: value for key, value in asked.items() if value is not None}
        if "features" in asked:
            asked["features"], _ = encoder_info(asked["features"])
        advice = "choose another -o, or pass --restart"
        if self.resumed:
            try:
                source, (policy, stored) = self.checkpoint, checkpoint.read(self.checkpoint)
            except ValueError as error:
                raise ValueError(f"{error}; {advice}") from error
            found, asked = stored["settings"] | policy.shape, self.settings | asked
        elif self.output.exists() and not options.get("restart"):
            raise ValueError(f"{self.output} exists, with no checkpoint to go on from; {advice}")
        elif "start" in options:
            source, policy, stored = Path(options["start"]), checkpoint.load(options["start"]), {}
            found, advice = policy.shape, "leave that option out"
        else:
            return Policy(asked.pop("features", features), **asked), {}
        for key, value in asked.items():
            if found.get(key) != value:
                raise ValueError(f"{source} has {key} {found.get(key)}, not {value}; {advice}")
        return policy, stored

    def __enter__(self) -> Self:
        self._began = self._saved = time.monotonic()
        self._exits = contextlib.ExitStack()
        shape = "{bar:30} {percentage:3.0f}%, {remaining} left{postfix}"
        done = min(self.progress, 1)
        bar = tqdm(total=1.0, initial=done, bar_format=shape, leave=False, disable=None)
        self._bar = self._exits.enter_context(bar)
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                self._exits.callback(signal.signal, number, signal.signal(number, self._interrupt))
        return self

    @functools.cached_property
    def _writer(self) -> SummaryWriter:
        """It makes its folder, so it waits for the first point."""
        # What was drawn after the checkpoint, or by a training that is replaced, is hidden.
        writer = SummaryWriter(self.curves, purge_step=self._earlier_samples, flush_secs=10)
        return self._exits.enter_context(writer)

    def _interrupt(self, *_: object) -> None:
        # Wrappers such as `timeout` pass one Ctrl-C on twice, so the second must come later.
        if not self.interrupted:
            self.interrupted, self._asked = True, time.monotonic()
        elif time.monotonic() - self._asked > 1:
            raise KeyboardInterrupt("stopped at once; the last checkpoint is kept")

    def __exit__(self, error: object, *_: object) -> None:
        with self._exits:
            if error is None:
                self._earlier, self._began = self.seconds, time.monotonic()
                self.save()
        if error is None:
            checkpoint.export(self.output, self.policy)

    @property
    def seconds(self) -> float:
        """The time of all sittings so far."""
        return float(self._earlier + time.monotonic() - self._began)

    @property
    def progress(self) -> float:
        """From 0 to 1: the share used of the time, or of the samples if `state` has a `quota`."""
        quota = self.state.get("quota")
        return float(max(self.seconds / self.limit, self.state["samples"] / quota if quota else 0))

    @property
    def is_over(self) -> bool:
        """Whether it is time to stop."""
        return self.interrupted or self.progress >= 1

    def learn(self, loss: Tensor, rate: float, decay: float = 0.0) -> None:
        """Take one step. The learning rate rises to `rate`, and falls to 0 by the end."""
        self.state["steps"] += 1
        scale = min(self.state["steps"] / WARM_UP_STEPS, 1) * max(1 - self.progress, 0)
        self.optimizer.param_groups[0].update(lr=rate * scale, weight_decay=decay)
        self.optimizer.zero_grad()
        loss.backward()
        norm = torch.nn.utils.clip_grad_norm_(self.policy.parameters(), 1.0)
        if not norm.isfinite():
            raise RuntimeError(f"the loss is no longer a number; {self.checkpoint} is as it was")
        self.optimizer.step()

    def note(self, **figures: float) -> None:
        """Add a point to each curve, show the first, and write a checkpoint now and then."""
        for name, value in figures.items():
            self._writer.add_scalar(name, value, self.state["samples"])
        self._bar.set_postfix(dict(list(figures.items())[:1]), refresh=False)
        self._bar.update(min(self.progress, 1) - self._bar.n)
        if time.monotonic() - self._saved > SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        """Write the checkpoint."""
        checkpoint.save(
            self.checkpoint,
            self.policy,
            settings=self.settings,
            optimizer=self.optimizer.state_dict(),
            state=self.state,
            seconds=(self.seconds, self.data_seconds),
        )
        self._saved = time.monotonic()

    def report(self, **figures: float | None) -> dict[str, Any]:
        """What `--json` prints, once the run has been left."""
        return figures | {
            "samples": self.state["samples"],
            "new_samples": self.state["samples"] - self._earlier_samples,
            "seconds": self._earlier,
            "data_share": self.data_seconds / self._earlier,
            "encoder": self.policy.encoder,
            "device": str(self.device),
            "resumed": self.resumed,
            "interrupted": self.interrupted,
            "output": str(self.output),
            "checkpoint": str(self.checkpoint),
            "curves": str(self.curves),
        }

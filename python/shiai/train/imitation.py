"""Learning to choose as the players of some games did."""

import functools
import itertools
import os
import time
from collections.abc import Iterable, Iterator
from typing import Any, Unpack

import torch
from torch import Tensor
from torch.nn import functional

from shiai.dataset import Batch, Batches
from shiai.riichi import plane_names
from shiai.train.checkpoint import Place
from shiai.train.network import POINTS, Policy
from shiai.train.run import Options, Run

BATCH = 256
RATE = 3e-3
DECAY = 0.05
VALUE_WEIGHT = 0.25
SHUFFLE = 1 << 17
JUDGE_SECONDS = 60
"""How often the curves get a point from held-out games."""

_TSUMOGIRI = 37


def imitate(
    paths: Place | Iterable[Place], *, epochs: int = 8, **options: Unpack[Options]
) -> dict[str, Any]:
    """Do what `shiai train imitate` does, and return what its `--json` prints."""
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    read = functools.partial(Batches, listed, BATCH, skip_forced=True)
    settings = {"method": "imitate", "paths": sorted(map(os.path.abspath, listed))}
    read_held_out = functools.partial(read, split="validation", shuffle=False)
    held_out = read_held_out(features=options.get("features"))
    run = Run(settings, options, held_out.encoder)
    if held_out.encoder != run.policy.encoder:
        held_out = read_held_out(features=run.policy.encoder)
    train = read(features=run.policy.encoder, split="train", shuffle=SHUFFLE, seed=run.seed)

    with run:
        judged, losses = time.monotonic(), []
        for batch in _passes(train, epochs, run):
            logits, value = run.policy(batch["features"], batch["mask"])
            policy_loss = functional.cross_entropy(logits, batch["action"])
            value_loss = functional.huber_loss(value, batch["outcome"] / POINTS)
            run.learn(policy_loss + VALUE_WEIGHT * value_loss, RATE, DECAY)
            run.state["samples"] += len(value)

            losses.append(torch.stack([policy_loss, value_loss]).detach())
            if run.state["steps"] % 20 == 1:
                means, losses = torch.stack(losses).mean(0).tolist(), []
                run.note(policy_loss=means[0], value_loss=means[1])
            if time.monotonic() - judged > JUDGE_SECONDS:
                run.note(**judge(run.policy, itertools.islice(held_out, 32)))
                judged = time.monotonic()
        figures = judge(run.policy, itertools.islice(held_out, 32 if run.interrupted else 512))
        run.note(**figures)
    return run.report(**figures)


def _tensors(batch: Batch, device: torch.device) -> dict[str, Tensor]:
    names = ("features", "mask", "action", "outcome")
    return {name: torch.from_numpy(batch[name]).to(device) for name in names}


def _passes(train: Batches, epochs: int, run: Run) -> Iterator[dict[str, Tensor]]:
    """Batches until the run is over. A resumed run begins a new pass."""
    while True:
        if "pass_size" in run.state:
            run.state["quota"] = epochs * run.state["pass_size"]
        train.epoch, before = run.state["steps"], run.state["samples"]
        batches = iter(train)
        while True:
            if run.is_over:
                return
            began = time.monotonic()
            batch = next(batches, None)
            run.data_seconds += time.monotonic() - began
            if batch is None:
                break
            yield _tensors(batch, run.device)
        if run.state["samples"] == before:
            raise ValueError("there are no samples to learn from, beside the held-out games")
        run.state["pass_size"] = run.state["samples"] - before


@torch.inference_mode()
def judge(policy: Policy, batches: Iterable[Batch]) -> dict[str, float]:
    """How often the policy's first choice is the player's: in all, and in discards outside riichi.

    A discard agrees if it is the same tile, from the hand or as drawn. A red five is another tile.
    """
    riichi, counts = plane_names(policy.encoder).index("self.riichi"), torch.zeros(4)
    for batch in batches:
        features, mask, action, _ = _tensors(batch, policy.kinds.device).values()
        logits, _ = policy(features, mask)
        is_discard = (action <= _TSUMOGIRI) & (features[:, riichi, 0] == 0)
        # The id of discarding the drawn tile from the hand.
        mark, kind = features[:, policy.drawn].max(1)
        drawn = torch.where(mark == 255, 34 + kind // 9, kind)
        ours, theirs = (
            torch.where(ids == _TSUMOGIRI, drawn, ids)
            for ids in (logits[:, : _TSUMOGIRI + 1].argmax(1), action)
        )
        hits = (logits.argmax(1) == action, action >= 0, (ours == theirs) & is_discard, is_discard)
        counts += torch.stack(hits).sum(1).cpu()
    agreed, decisions, same, discards = counts.tolist()
    if not discards:
        return {}
    return {"discard_agreement": same / discards, "agreement": agreed / decisions}

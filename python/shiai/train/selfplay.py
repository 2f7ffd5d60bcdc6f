"""Learning by playing, with proximal policy optimisation (Schulman et al., 2017)."""

import contextlib
import copy
from collections.abc import Callable, Iterator
from typing import Any, Unpack

import numpy as np
import torch
from torch.nn import functional

from shiai.riichi import BatchEnv
from shiai.train.checkpoint import Place
from shiai.train.network import Policy
from shiai.train.rollout import Arrays, Rollout, Tables, play
from shiai.train.run import Options, Run

BATCH = 512
RATE = 1e-3
FINE_RATE = 1e-4
"""The learning rate for a network that plays well already."""
CLIP = 0.2
VALUE_WEIGHT = 0.5
ENTROPY_WEIGHT = 0.01
PAST_VERSIONS = 8
ROLLOUTS_A_VERSION = 10
GAMES_A_TASK = 32
"""Fewer games than this would keep a cluster's core waiting on Python."""

Player = Callable[[list[tuple[Any, ...]]], list[Rollout]]


def ppo(
    *,
    opponents: str = "self",
    mode: str = "4p-red-half",
    rule: Place = "tenhou",
    games: int = 64,
    shanten_reward: float | None = None,
    ray: str | None = None,
    **options: Unpack[Options],
) -> dict[str, Any]:
    """Do what `shiai train ppo` does, and return what its `--json` prints."""
    run = Run({"method": "ppo"}, options, "planes")
    is_new = "start" not in run.settings
    shaping = shanten_reward if shanten_reward is not None else 1000 if is_new else 0
    bots = None if opponents in ("self", "past") else opponents
    random = np.random.default_rng([run.seed, run.state["steps"]])

    def deal(count: int) -> Tables:
        seed, threads = int(random.integers(2**63)), 1 if ray else torch.get_num_threads()
        env = BatchEnv(count, mode, rule, seed, threads, run.policy.encoder, "score", bots)
        return Tables(env, env.reset())

    deal(1)  # Refuses a bad mode, rule or opponent before a cluster or a file is made.
    with _players(ray) as (cores, play_all), run:
        parts = np.array_split(range(games), min(cores, max(games // GAMES_A_TASK, 1)))
        tables = [deal(len(part)) for part in parts]
        while not run.is_over:
            rival = _past_version(run, random) if opponents == "past" else None
            reward = shaping * (1 - run.progress)
            seeds = random.integers(2**63, size=len(tables)).tolist()
            pairs = zip(tables, seeds, strict=True)
            rollouts = play_all([(one, run.policy, rival, reward, seed) for one, seed in pairs])
            tables = [rollout.tables for rollout in rollouts]
            run.data_seconds += max(rollout.seconds for rollout in rollouts)
            run.state["figures"] = {
                name: float(np.mean([rollout.figures[name] for rollout in rollouts]))
                for name in rollouts[0].figures
            }
            samples = {
                name: np.concatenate([rollout.samples[name] for rollout in rollouts])
                for name in rollouts[0].samples
            }
            run.note(**run.state["figures"], **_learn(run, samples, RATE if is_new else FINE_RATE))
    return run.report(**run.state.get("figures", {}))


def _learn(run: Run, samples: Arrays, rate: float) -> dict[str, float]:
    """One pass over the samples. Games are so cheap that none is worth a second."""
    tensors = {name: torch.from_numpy(array).to(run.device) for name, array in samples.items()}
    count, figures = len(tensors["action"]), []
    if count < 2:
        return {}
    advantages = tensors["advantage"]
    tensors["advantage"] = (advantages - advantages.mean()) / (advantages.std() + 1e-6)
    for rows in torch.randperm(count).tensor_split(-(-count // BATCH)):
        batch = {name: tensor[rows] for name, tensor in tensors.items()}
        logits, value = run.policy(batch["features"], batch["mask"])
        chances = torch.distributions.Categorical(logits=logits, validate_args=False)
        ratio = (chances.log_prob(batch["action"]) - batch["log_chance"]).exp()
        clipped = ratio.clamp(1 - CLIP, 1 + CLIP)
        gain = torch.minimum(ratio * batch["advantage"], clipped * batch["advantage"]).mean()
        value_loss, entropy = (
            functional.huber_loss(value, batch["target"]),
            chances.entropy().mean(),
        )
        run.learn(VALUE_WEIGHT * value_loss - gain - ENTROPY_WEIGHT * entropy, rate)
        run.state["samples"] += len(rows)
        figures.append(torch.stack([value_loss, entropy, (ratio != clipped).float().mean()]))
        if run.is_over:
            break
    means = torch.stack(figures).mean(0).tolist()
    return dict(zip(("value_loss", "entropy", "clipped"), means, strict=True))


def _past_version(run: Run, random: np.random.Generator) -> Policy:
    """One of the latest versions that were set aside, at random."""
    past, rollouts = run.state.setdefault("past", []), run.state.get("rollouts", 0)
    if rollouts % ROLLOUTS_A_VERSION == 0:
        past[:] = [*past, copy.deepcopy(run.policy.state_dict())][-PAST_VERSIONS:]
    run.state["rollouts"] = rollouts + 1
    rival = copy.deepcopy(run.policy)
    rival.load_state_dict(past[random.integers(len(past))])
    return rival


@contextlib.contextmanager
def _players(address: str | None) -> Iterator[tuple[int, Player]]:
    """How many rollouts can be played at once, and what plays them: this process, or Ray."""
    if address is None:
        yield 1, lambda jobs: [play(*job) for job in jobs]
        return
    from shiai._ray import RETRIES, connect, count_cores, results

    with connect(address, torch.get_num_threads()):
        import ray

        # A task is a function of its arguments alone, so Ray can repeat it anywhere.
        task = ray.remote(max_retries=RETRIES)(play)

        def play_all(jobs: list[tuple[Any, ...]]) -> list[Rollout]:
            networks = [ray.put(one and copy.deepcopy(one).cpu()) for one in jobs[0][1:3]]
            return results([task.remote(job[0], *networks, *job[3:]) for job in jobs])

        yield count_cores(), play_all

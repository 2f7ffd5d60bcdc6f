"""Playing with a policy, and judging each of its decisions by what followed."""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from shiai.riichi import BatchEnv, BatchStep, plane_names
from shiai.train.network import POINTS, Policy

STEPS = 128
DISCOUNT = 0.995
TRACE = 0.9
"""The lambda of generalised advantage estimation (Schulman et al., 2016)."""

Arrays = dict[str, NDArray[Any]]


@dataclass
class Tables:
    """Games in progress, and where they stand."""

    env: BatchEnv
    now: BatchStep


@dataclass
class Rollout:
    """The decisions of some steps, and the games after them."""

    tables: Tables
    samples: Arrays
    figures: dict[str, float]
    seconds: float
    """The time that the games took, without the network."""


@torch.inference_mode()
def _choose(policy: Policy, now: BatchStep, rows: Any, random: np.random.Generator) -> Arrays:
    device = policy.kinds.device
    inputs = (torch.tensor(array[rows], device=device) for array in (now.features, now.mask))
    logits, value = policy(*inputs)
    log_chances = logits.log_softmax(1).cpu().numpy()
    # The largest after Gumbel noise is a draw by those chances.
    action = (log_chances + random.gumbel(size=log_chances.shape)).argmax(1)
    log_chance = log_chances[np.arange(len(action)), action]
    return {"action": action, "log_chance": log_chance, "value": value.cpu().numpy()}


def play(
    tables: Tables, policy: Policy, rival: Policy | None, shanten_reward: float, seed: int
) -> Rollout:
    """Play `STEPS` decisions in each game. A `rival` has all seats of a game but one."""
    env, now, random = tables.env, tables.now, np.random.default_rng(seed)
    planes, games, steps, seconds = plane_names(policy.encoder), np.arange(len(env)), [], 0.0
    shanten, tiles_left = planes.index("shanten"), planes.index("tiles_left")
    for _ in range(STEPS):
        own = (now.seat == games % env.num_players) | (rival is None)
        step: Arrays = {"features": now.features, "mask": now.mask, "seat": now.seat, "own": own}
        for player, rows in ((policy, own), (rival, ~own)):
            if player is not None and rows.any():
                for name, chosen in _choose(player, now, rows, random).items():
                    step.setdefault(name, np.zeros(len(env), chosen.dtype))[rows] = chosen
        began = time.monotonic()
        before, now = now, env.step(step["action"])
        seconds += time.monotonic() - began
        is_refilled = now.features[:, tiles_left, 0] > before.features[:, tiles_left, 0]
        step["ended"] = now.done | is_refilled | now.reward.any(1)
        step["reward"] = now.reward * 1000 / POINTS
        step["shanten"] = before.features[:, shanten, 0] // 36 - 1.0
        steps.append(step)

    all_steps = {name: np.stack([step[name] for step in steps]) for name in steps[0]}
    advantage, is_judged = advantages(all_steps, shanten_reward / POINTS)
    all_steps |= {"advantage": advantage, "target": advantage + all_steps["value"]}
    kept = is_judged & all_steps["own"] & (all_steps["mask"].sum(2) > 1)
    names = ("features", "mask", "action", "log_chance", "advantage", "target")
    figures = {
        "tenpai_rate": float(np.mean(all_steps["shanten"][all_steps["own"]] <= 0)),
        "shanten": float(np.mean(all_steps["shanten"][all_steps["own"]])),
    }
    samples = {name: all_steps[name][kept] for name in names}
    return Rollout(Tables(env, now), samples, figures, seconds)


def advantages(steps: Arrays, shanten_reward: float) -> tuple[NDArray[Any], NDArray[Any]]:
    """How much better than foreseen each decision turned out, and whether that is known yet.

    Arrays are (step, game). An episode is one seat's decisions in one round. Each earns the points
    up to the seat's next decision, and `shanten_reward` for each step of shanten gained by then.
    """
    length, count, seats = steps["reward"].shape
    # For each seat of each game: its next decision, and what it earns before that.
    value, trace, shanten, earned = np.zeros((4, count, seats), np.float32)
    has_next, has_ended = np.zeros((2, count, seats), bool)
    advantage, is_judged = np.zeros((length, count), np.float32), np.zeros((length, count), bool)
    for step in reversed(range(length)):
        ended, at = steps["ended"][step], (np.arange(count), steps["seat"][step])
        value[ended] = trace[ended] = earned[ended] = has_next[ended] = 0
        has_ended |= ended[:, None]
        earned += steps["reward"][step]

        nearer = has_next[at] * (steps["shanten"][step] - shanten[at])
        surprise = (
            earned[at] + shanten_reward * nearer + DISCOUNT * value[at] - steps["value"][step]
        )
        is_judged[step] = has_next[at] | has_ended[at]
        advantage[step] = is_judged[step] * (surprise + DISCOUNT * TRACE * trace[at])
        value[at], trace[at] = steps["value"][step], advantage[step]
        shanten[at], earned[at], has_next[at] = steps["shanten"][step], 0, True
    return advantage, is_judged

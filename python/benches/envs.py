"""The Gym environments' speed from Python, beside Gymnasium and EnvPool. Arguments choose ids."""

import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import gymnasium
import numpy as np
import shiai.gym
from timing import Job, medians, short

NAMES = ["CartPole-v1", "MountainCar-v0", "MountainCarContinuous-v0", "Pendulum-v1", "Acrobot-v1"]


def alone(env: Any) -> Job:
    """Random actions in one environment, with its resets."""
    actions = [env.action_space.sample() for _ in range(500)]
    env.reset(seed=0)

    def job() -> int:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return len(actions)

    return job


def batched(envs: Any, name: str, count: int, steps: int = 64) -> Job:
    """Random actions in a vector env, so many steps at a time."""
    space = gymnasium.vector.utils.batch_space(shiai.gym.make(name).action_space, count)
    actions, rng = [space.sample() for _ in range(256)], np.random.default_rng(0)
    envs.reset()

    def job() -> int:
        first = int(rng.integers(len(actions) - steps))
        for batch in actions[first : first + steps]:
            envs.step(batch)
        return steps * count

    return job


def drawing(env_id: str) -> Job:
    """Frames of one state."""
    env = gymnasium.make(env_id, render_mode="rgb_array")
    env.reset(seed=0)
    return lambda: sum(env.render() is not None for _ in range(5))


def contenders(name: str, count: int) -> dict[str, Job]:
    """Return shiai's job and those of its peers."""
    if count == 1:
        jobs = {"shiai": alone(gymnasium.make(f"shiai/{name}"))}
        jobs["Gymnasium"] = alone(gymnasium.make(name))
    else:
        jobs = {"shiai": batched(gymnasium.make_vec(f"shiai/{name}", count), name, count)}
        theirs = gymnasium.make_vec(name, count)
        is_slow = isinstance(theirs, gymnasium.vector.SyncVectorEnv)
        jobs["Gymnasium"] = batched(theirs, name, count, 1 if is_slow else 64)
    if find_spec("envpool"):
        pool = import_module("envpool").make_gymnasium(name, num_envs=count, num_threads=1)
        jobs["EnvPool"] = batched(pool, name, count, 4 if count > 64 else 64)
    return jobs


def report(title: str, jobs: dict[str, Job]) -> None:
    """Print a line of rates, and shiai's ratio to the faster peer."""
    found = dict(zip(jobs, medians(*jobs.values()), strict=True))
    ours = found.pop("shiai")
    peer = max(found, key=found.__getitem__)
    cells = f"{short(ours)} | {short(found[peer])}, {peer} | {ours / found[peer]:.1f}\u00d7"
    print(f"| {title} | {cells} |", flush=True)


if __name__ == "__main__":
    print("| job | shiai, per second | the faster peer | ratio |\n|---|--:|--:|--:|")
    for name in sys.argv[1:] or NAMES:
        title = name.partition("-")[0]
        for count in 1, 64, 4096:
            report(f"{title}, {count:,} at once", contenders(name, count))
        jobs = {"shiai": drawing(f"shiai/{name}"), "Gymnasium": drawing(name)}
        report(f"{title}, frames", jobs)

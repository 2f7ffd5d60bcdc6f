"""Environments for one agent, with the classic Gym API.

    >>> from shiai import gym
    >>> env = gym.make("CartPole-v0")
    >>> env.action_space, env.observation_space
    (Discrete(2), Box(4,))
    >>> observation = env.reset()
    >>> observation, reward, done, info = env.step(env.action_space.sample())

Importing this also registers each environment with Gymnasium, under `shiai/`.
"""

import gymnasium
from gymnasium import error

from shiai.gym import envs, spaces, wrappers
from shiai.gym._classic import Env, Wrapper
from shiai.gym._rust import register_built_in
from shiai.gym.envs import make, spec
from shiai.gym.spaces import Space

__all__ = ["Env", "Space", "Wrapper", "envs", "error", "make", "spaces", "spec", "wrappers"]

register_built_in()
gymnasium.register("shiai/Doom-v0", entry_point="shiai.doom:DoomEnv")
gymnasium.register(
    "shiai/Riichi-v0",
    entry_point="shiai.riichi.gymnasium:RiichiGymEnv",
    vector_entry_point="shiai.riichi.gymnasium:vector_env",
)

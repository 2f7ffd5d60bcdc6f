"""`shiai/Riichi-v0`: one learner against bots, for Gymnasium."""

from __future__ import annotations

from os import PathLike
from typing import Any, Literal

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from shiai._native import (
    Action,
    BatchEnv,
    BatchStep,
    GameRule,
    IllegalActionError,
    Observation,
    RiichiEnv,
)
from shiai.riichi._adapters import ACTIONS, RENDERING, Features, Renderer, Rewards
from shiai.riichi.agents import Agent, BuiltInAgent, TsumogiriAgent

Array = NDArray[Any]
_IDLE = TsumogiriAgent()


def _is_strict(illegal: str) -> bool:
    if illegal not in ("default", "raise"):
        raise ValueError(f"illegal is 'default' or 'raise', not {illegal!r}")
    return illegal == "raise"


class RiichiGymEnv(gymnasium.Env[Array, Any]):
    """An episode is one game in one seat, which is drawn anew unless `seat` is given.

    An observation is the seat's features, with planes as floats from 0 to 1. An action is an id
    from 0 to 86. The legal ones are `action_masks()`, and `info["action_mask"]` as int8.

    Gymnasium's tools send any id, so an illegal one plays the default move (pass, or discard the
    drawn tile) and sets `info["illegal_action"]`. With `illegal="raise"` it raises instead.

    `opponents` is a built-in bot's name or an agent. The other arguments are those of `BatchEnv`.
    `game` is the `RiichiEnv` being played, with its log.
    """

    metadata = RENDERING | {
        "summary": "Play a game of riichi mahjong against three bots.",
        "reward": "the final points with uma and oka, in thousands",
    }

    def __init__(
        self,
        game_mode: str | int = "4p-red-half",
        rule: GameRule | str | PathLike[str] | None = None,
        opponents: str | Agent = "greedy",
        features: str = "planes",
        reward: Literal["placement", "score"] = "placement",
        seat: int | None = None,
        illegal: Literal["default", "raise"] = "default",
        render_mode: str | None = None,
    ) -> None:
        self.game = RiichiEnv(game_mode, rule=rule)
        self.metadata = dict(self.metadata)  # A vector env writes its autoreset mode here.
        self.render_mode, self._renderer = render_mode, Renderer(render_mode)
        self.seat = self.game.get_observation(seat or 0).player_id
        self._opponents, self._draws_seat, self._strict = (
            opponents,
            seat is None,
            _is_strict(illegal),
        )
        self._features, self._rewards = Features(features), Rewards(reward, self.game)
        self._bot = self._new_bot(0)
        self._asked: dict[int, Observation] = {}
        self.observation_space = self._features.space()
        self.action_space = spaces.Discrete(ACTIONS)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Start a game, and play up to the learner's first decision."""
        super().reset(seed=seed)
        if self._draws_seat:
            self.seat = int(self.np_random.integers(self.game.num_players))
        self._asked = {}
        while self.seat not in self._asked:
            game_seed = int(self.np_random.integers(2**53))
            self._bot, self._asked = self._new_bot(game_seed), self.game.reset(seed=game_seed)
            self._rewards = Rewards(self._rewards.kind, self.game)
            self._play(None)
        return self._observe()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Take an action id, and play up to the learner's next decision or the end."""
        if self.seat not in self._asked:
            raise IllegalActionError("no game is being played; reset() starts one")
        obs, illegal = self._asked[self.seat], False
        try:
            chosen = obs.action(action)
        except IllegalActionError:
            if self._strict:
                raise
            chosen, illegal = _IDLE.act(obs), True
        reward = self._play(chosen)
        features, info = self._observe()
        return features, reward, self.game.done(), False, info | {"illegal_action": illegal}

    def action_masks(self) -> NDArray[np.bool_]:
        """Return which action ids are legal."""
        return self.game.get_observation(self.seat).action_mask()

    def render(self) -> Any:
        """Return the table as a picture or as text, or show it, as `render_mode` says."""
        return self._renderer.render(self.game, self.seat)

    def close(self) -> None:
        """Close its window."""
        self._renderer.screen.close()

    def _new_bot(self, seed: int) -> Agent:
        named = self._opponents
        return BuiltInAgent(named, seed) if isinstance(named, str) else named

    def _play(self, action: Action | None) -> float:
        earned = 0.0
        while self._asked and (action or self.seat not in self._asked):
            self._asked = self.game.step(
                {
                    seat: action if action and seat == self.seat else self._bot.act(obs)
                    for seat, obs in self._asked.items()
                }
            )
            action = None
            if rewards := self._rewards.collect(self.game):
                earned += rewards[self.seat]
        return earned

    def _observe(self) -> tuple[Array, dict[str, Any]]:
        self._renderer.follow(self.game, self.seat)
        obs = self.game.get_observation(self.seat)
        mask = obs.action_mask().view(np.int8)
        return self._features.of(obs), {"action_mask": mask, "seat": self.seat}


class RiichiVectorEnv(VectorEnv[Array, Array, Array]):
    """Many of `RiichiGymEnv` on one `BatchEnv`. Game `i` has the learner in seat `i % players`.

    A game that ends is replaced in the same step. No decision is left in it, so its
    `info["final_obs"]` is all zeros.
    """

    metadata = {"render_modes": [], "autoreset_mode": AutoresetMode.SAME_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        game_mode: str | int = "4p-red-half",
        rule: GameRule | str | PathLike[str] | None = None,
        opponents: str = "greedy",
        features: str = "planes",
        reward: Literal["placement", "score"] = "placement",
        illegal: Literal["default", "raise"] = "default",
        threads: int | None = None,
    ) -> None:
        if not isinstance(opponents, str):
            raise TypeError(
                "opponents is a bot's name; for an agent, use vectorization_mode='sync'"
            )
        self.batch = BatchEnv(num_envs, game_mode, rule, None, threads, features, reward, opponents)
        self._features, self._strict = Features(features), _is_strict(illegal)
        self._last, self._rows = self.batch.reset(), np.arange(num_envs)
        self.num_envs = num_envs
        self.single_observation_space = self._features.space()
        self.single_action_space = spaces.Discrete(ACTIONS)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Start every game."""
        super().reset(seed=seed)
        return self._observe(self.batch.reset(seed))

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Take an action id for each game."""
        ids, illegal = np.array(actions), np.zeros(self.num_envs, bool)
        well_formed = ids.shape == illegal.shape and ids.dtype.kind in "iu"
        if not self._strict and well_formed and ids.min() >= 0 and ids.max() < ACTIONS:
            illegal = ~self._last.mask[self._rows, ids]
            for game in np.flatnonzero(illegal):
                ids[game] = _IDLE.act(self.batch.observation(int(game))).id
        step = self.batch.step(ids)
        features, info = self._observe(step, illegal_action=illegal)
        if step.done.any():
            final = np.full(self.num_envs, None, object)
            for game in np.flatnonzero(step.done):
                final[game] = np.zeros_like(features[game])
            info |= {"final_obs": final, "final_info": {}}
            info |= {"_final_obs": step.done.copy(), "_final_info": step.done.copy()}
        reward = step.reward[self._rows, step.seat]
        return features, reward, step.done, np.zeros(self.num_envs, bool), info

    def action_masks(self) -> NDArray[np.bool_]:
        """Return which action ids are legal in each game."""
        return self._last.mask.copy()

    def _observe(self, step: BatchStep, **more: Array) -> tuple[Array, dict[str, Any]]:
        self._last = step
        info = {"action_mask": step.mask.astype(np.int8), "seat": step.seat, **more}
        present = {f"_{key}": np.ones(self.num_envs, bool) for key in info}
        return self._features.convert(step.features), info | present


def vector_env(
    num_envs: int = 1,
    autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
    **options: Any,
) -> VectorEnv[Any, Any, Any]:
    """Return a `RiichiVectorEnv`, or for what that cannot do, a slower one of single games."""
    mode = AutoresetMode(autoreset_mode)
    if mode == AutoresetMode.SAME_STEP and not options.get("render_mode"):
        options.pop("render_mode", None)
        return RiichiVectorEnv(num_envs, **options)
    return SyncVectorEnv([lambda: RiichiGymEnv(**options)] * num_envs, autoreset_mode=mode)

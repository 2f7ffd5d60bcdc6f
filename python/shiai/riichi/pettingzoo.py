"""Riichi for PettingZoo, with an agent in every seat. It needs `pip install shiai[pettingzoo]`."""

from __future__ import annotations

from os import PathLike
from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from shiai._native import Action, GameRule, Observation, RiichiEnv
from shiai.riichi._adapters import ACTIONS, RENDERING, Features, Renderer, Rewards

__all__ = ["RiichiAECEnv", "env", "raw_env"]


class RiichiAECEnv(AECEnv):  # type: ignore[misc]
    """An episode is one game between `player_0` to `player_3`, who are named by seat.

    An observation has the seat's features as `"observation"`, with planes as floats from 0 to 1,
    and its legal action ids as `"action_mask"`. An illegal id raises `IllegalActionError`. Seats
    that are offered one tile answer in turn, and none sees another's answer before giving its own.

    The arguments are those of `BatchEnv`. `game` is the `RiichiEnv` being played, with its log.
    """

    metadata = RENDERING | {"name": "riichi_v0", "is_parallelizable": False}
    agent_selection: str

    def __init__(
        self,
        game_mode: str | int = "4p-red-half",
        rule: GameRule | str | PathLike[str] | None = None,
        features: str = "planes",
        reward: Literal["placement", "score"] = "placement",
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self.game = RiichiEnv(game_mode, rule=rule)
        self.render_mode, self._renderer = render_mode, Renderer(render_mode)
        self._features, self._rewards = Features(features), Rewards(reward, self.game)
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.num_players)]
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(ACTIONS) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=self._features.space(),
                action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        """Return an agent's space of observations."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """Return an agent's space of action ids."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a game."""
        self._ask(self.game.reset(seed=seed))
        self._rewards = Rewards(self._rewards.kind, self.game)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, Any]:
        """Return what an agent sees. Its mask is empty unless it is the one to act."""
        obs = self.game.get_observation(self.possible_agents.index(agent))
        mask = obs.action_mask() & (agent == self.agent_selection)
        return {"observation": self._features.of(obs), "action_mask": mask.view(np.int8)}

    def step(self, action: Any) -> None:
        """Take the action id of `agent_selection`; None, once the game is over."""
        if self.game.done():
            self._was_dead_step(action)
            return
        seat = self.possible_agents.index(self.agent_selection)
        self._answers[seat] = self._asked[seat].action(action)
        self._cumulative_rewards[self.agent_selection] = 0.0
        earned = None
        if waiting := [seat for seat in self._asked if seat not in self._answers]:
            self.agent_selection = self.possible_agents[waiting[0]]
        else:
            self._ask(self.game.step(self._answers))
            earned = self._rewards.collect(self.game)
            self.terminations = dict.fromkeys(self.agents, self.game.done())
        self.rewards = dict(zip(self.agents, earned or [0.0] * len(self.agents), strict=True))
        self._accumulate_rewards()
        self._renderer.follow(self.game)

    def render(self) -> Any:
        """Return the table as a picture or as text, or show it, as `render_mode` says."""
        return self._renderer.render(self.game)

    def close(self) -> None:
        """Close its window."""
        self._renderer.screen.close()

    def _ask(self, asked: dict[int, Observation]) -> None:
        self._asked = asked
        self._answers: dict[int, Action] = {}
        self.agent_selection = self.possible_agents[next(iter(asked), 0)]


raw_env = RiichiAECEnv


def env(**options: Any) -> Any:
    """Return a `RiichiAECEnv` with these options, wrapped to refuse calls before `reset`."""
    return OrderEnforcingWrapper(RiichiAECEnv(**options))

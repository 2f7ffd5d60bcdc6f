"""Agents for `RiichiEnv`. An agent is any object with `act(observation) -> Action`."""

from __future__ import annotations

import random
from typing import Any, NamedTuple, Protocol

from shiai._native import Action, Bot, Observation

__all__ = [
    "Agent",
    "BuiltInAgent",
    "Candidate",
    "GreedyAgent",
    "Opinion",
    "RandomAgent",
    "RiichiEnvAgent",
    "SenseiAgent",
    "TsumogiriAgent",
]


class Agent(Protocol):
    """Something that plays riichi."""

    def act(self, obs: Observation, /) -> Action:
        """Return one of `obs.legal_actions()`."""
        ...


class Candidate(NamedTuple):
    """An option that an agent weighed: its score on the agent's own scale, and its weight."""

    action: Action
    score: float
    probability: float


class Opinion(NamedTuple):
    """An agent's choice, why it chose so, and the options that it weighed, best first."""

    action: Action
    reason: str
    candidates: list[Candidate]


class RandomAgent:
    """Picks uniformly among the legal actions."""

    def __init__(self, seed: int | None = None) -> None:
        self._rng = random.Random(seed)

    def act(self, obs: Observation) -> Action:
        """Return one of `obs.legal_actions()`."""
        return self._rng.choice(obs.legal_actions())


class BuiltInAgent:
    """The bot that `shiai match` knows by this name. One object can play any number of seats."""

    def __init__(self, name: str, seed: int | None = None) -> None:
        self.name = name
        self._bot = Bot(name)
        self._rng = random.Random(seed)

    def act(self, obs: Observation) -> Action:
        """Return the bot's choice."""
        return self._bot.act(obs, self._rng.getrandbits(64))

    def explain(self, obs: Observation) -> Opinion:
        """Return the bot's choice, with its reason and the options, if it gives them."""
        action, reason, options = self._bot.explain(obs, self._rng.getrandbits(64))
        return Opinion(action, reason, [Candidate(*option) for option in options])


class TsumogiriAgent(BuiltInAgent):
    """Discards every tile that it draws, and passes on everything."""

    def __init__(self) -> None:
        super().__init__("tsumogiri", 0)


class GreedyAgent(BuiltInAgent):
    """Races to tenpai, always declares riichi and wins, and never calls."""

    def __init__(self) -> None:
        super().__init__("greedy", 0)


class SenseiAgent(BuiltInAgent):
    """The strong built-in bot."""

    def __init__(self) -> None:
        super().__init__("sensei", 0)


class RiichiEnvAgent:
    """Runs an agent that was written for the `riichienv` package, which must be installed.

    The agent gets a real `riichienv.Observation` (or `Observation3P`), with that package's
    encoders and action ids, and returns a `riichienv.Action`.
    """

    def __init__(self, agent: Any) -> None:
        _riichienv()
        self.agent = agent

    def act(self, obs: Observation) -> Action:
        """Return the agent's choice."""
        riichienv = _riichienv()
        kind = riichienv.Observation if obs.num_players == 4 else riichienv.Observation3P
        action = self.agent.act(kind.deserialize_from_base64(obs.serialize_to_base64()))
        if not isinstance(action, riichienv.Action | riichienv.Action3P):
            raise TypeError(f"the agent must return a riichienv.Action, not {action!r}")
        own = Action(
            int(action.action_type), action.tile, list(action.consume_tiles), obs.player_id
        )
        return next((legal for legal in obs.legal_actions() if legal == own), own)


def _riichienv() -> Any:
    try:
        import riichienv
    except ModuleNotFoundError as error:
        error.add_note("RiichiEnvAgent needs the real package: pip install riichienv")
        raise
    return riichienv

"""Duplicate matches."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from shiai._native import Action, GameRule, Observation, check_page, run_match
from shiai.riichi.agents import Agent, BuiltInAgent


class BatchAgent(Protocol):
    """Something that decides for many games at once."""

    def act_batch(self, observations: list[Observation], /) -> Sequence[Action | int]:
        """Return a legal action, or its id, for each observation."""
        ...


Entrant: TypeAlias = str | Agent | BatchAgent | type[Agent] | type[BatchAgent]
Place: TypeAlias = str | os.PathLike[str]


class MatchResult(dict[str, Any]):
    """The object that `shiai match --json` prints. `print` shows it as the command's table."""

    text: str

    def __str__(self) -> str:
        return self.text


def match(
    *agents: Entrant | Sequence[Entrant],
    games: int | None = None,
    seed: int = 0,
    mode: str | int = "4p-red-half",
    rule: GameRule | Place = "tenhou",
    threads: int | None = None,
    logs: Place | None = None,
    html: Place | None = None,
    until_decided: bool = False,
    margin: float = 0.05,
    first_block: int = 0,
    timeout: float = 10.0,
    reuse_processes: bool = False,
) -> MatchResult:
    """Play what `shiai match` plays, with its options as keywords.

    An agent is a name such as `"sensei"` or `"onnx:policy.onnx"`, a class with `act` or
    `act_batch`, or an object of such a class. They may also come as one list. Faults are counted
    in the result and shown as a `RuntimeWarning`. Ctrl-C returns the result so far, with
    `interrupted` set.

    >>> print(match("greedy", "random", games=100)["verdict"]["text"])
    greedy is better than random
    """
    if html is not None:
        check_page(html)
    listed = [
        one for some in agents for one in (some if isinstance(some, list | tuple) else [some])
    ]
    report, text, page_text, faults = run_match(
        {
            "agents": [_named(agent) for agent in listed],
            "games": games if games is not None else 1_000_000 if until_decided else 1000,
            "seed": seed,
            "mode": mode,
            "rule": rule,
            "rule_name": "custom" if isinstance(rule, GameRule) else str(rule),
            "threads": threads,
            "logs": logs,
            "until_decided": until_decided,
            "margin": margin,
            "first_block": first_block,
            "timeout": timeout,
            "reuse_processes": reuse_processes,
        }
    )
    if html is not None:
        Path(html).write_text(page_text, encoding="utf-8")
    if faults:
        warnings.warn(faults.rstrip(), RuntimeWarning, stacklevel=2)
    result = MatchResult(json.loads(report))
    result.text = text
    return result


def _named(agent: object) -> tuple[str, object]:
    if isinstance(agent, str):
        return agent, None
    if isinstance(agent, BuiltInAgent) and type(agent).__module__ == BuiltInAgent.__module__:
        return agent.name, None
    return (agent if isinstance(agent, type) else type(agent)).__name__, agent

"""Playing on an arena."""

from __future__ import annotations

import json
import logging
import os
from typing import Any

from shiai._native import run_bot
from shiai.riichi._match import Entrant, _named


def play_online(
    agent: Entrant,
    url: str,
    *,
    token: str | None = None,
    games: int | None = None,
    timeout: float = 10.0,
) -> dict[str, Any]:
    """Put an agent on an arena as `shiai bot` does, and return what its `--json` prints.

    The agent is anything that `match` takes, and the token defaults to the variable `SHIAI_TOKEN`.
    The bot validates if it has to, and plays `games` ranked games or until Ctrl-C, which lets it
    finish its game. It reconnects by itself. Results and faults go to the logger `shiai.arena`.

    Raises `ConnectionError` if the arena is never reached, refuses the token or fails the bot's
    validation.
    """
    token = os.environ.get("SHIAI_TOKEN") if token is None else token
    if token is None:
        raise ValueError("pass token=, or set SHIAI_TOKEN to the bot's token")
    log = logging.getLogger("shiai.arena").log
    report: dict[str, Any] = json.loads(run_bot(_named(agent), url, token, games, timeout, log))
    return report

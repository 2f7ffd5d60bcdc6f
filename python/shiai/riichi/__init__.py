"""Riichi mahjong for four and three players, under the names that RiichiEnv uses.

>>> from shiai.riichi import RiichiEnv
>>> env = RiichiEnv("4p-red-half", seed=1)
>>> observations = env.reset()
>>> while not env.done():
...     observations = env.step({seat: o.legal_actions()[0] for seat, o in observations.items()})
>>> sum(env.scores())
100000
"""

from shiai._native import (
    Action,
    BadEventError,
    BatchEnv,
    BatchStep,
    Conditions,
    DiscardOdds,
    GameRule,
    HandEvaluator,
    HandEvaluator3P,
    IllegalActionError,
    LogError,
    Meld,
    Observation,
    RiichiEnv,
    Score,
    WinResult,
    Yaku,
    calculate_score,
    calculate_shanten,
    calculate_shanten_3p,
    check_riichi_candidates,
    encoder_info,
    get_all_yaku,
    get_yaku_by_id,
    parse_hand,
    parse_tile,
    plane_names,
)
from shiai.riichi import consts, convert
from shiai.riichi._enums import ActionType, GameType, MeldType, Phase, Wind
from shiai.riichi._match import MatchResult, match
from shiai.riichi._online import play_online
from shiai.riichi.replay import Kyoku, MjaiReplay, MjSoulReplay, WinResultContext, read_log

# Three players need no classes of their own.
Action3P = Action
Observation3P = Observation

EAST, SOUTH, WEST, NORTH = Wind.East, Wind.South, Wind.West, Wind.North

__all__ = [
    "EAST",
    "NORTH",
    "SOUTH",
    "WEST",
    "Action",
    "Action3P",
    "ActionType",
    "BadEventError",
    "BatchEnv",
    "BatchStep",
    "Conditions",
    "DiscardOdds",
    "GameRule",
    "GameType",
    "HandEvaluator",
    "HandEvaluator3P",
    "IllegalActionError",
    "Kyoku",
    "LogError",
    "MatchResult",
    "Meld",
    "MeldType",
    "MjSoulReplay",
    "MjaiReplay",
    "Observation",
    "Observation3P",
    "Phase",
    "RiichiEnv",
    "Score",
    "WinResult",
    "WinResultContext",
    "Wind",
    "Yaku",
    "calculate_score",
    "calculate_shanten",
    "calculate_shanten_3p",
    "check_riichi_candidates",
    "consts",
    "convert",
    "encoder_info",
    "get_all_yaku",
    "get_yaku_by_id",
    "match",
    "parse_hand",
    "parse_tile",
    "plane_names",
    "play_online",
    "read_log",
]

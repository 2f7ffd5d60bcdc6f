"""Reading logs: Tenhou XML, tenhou.net/6 JSON, Mahjong Soul records and MJAI.

Each reader here takes every format, plain, gzip or zstd, and verifies what it reads.
"""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from shiai._native import (
    Action,
    Conditions,
    GameRule,
    HandEvaluator,
    HandEvaluator3P,
    LogError,
    LoggedGame,
    Meld,
    Observation,
    WinResult,
    parse_games,
    read_games,
)
from shiai.riichi import _soul, convert

Event = dict[str, Any]
_Path = str | os.PathLike[str]
_Rule = GameRule | _Path | None


def _checked(games: list[LoggedGame]) -> list[LoggedGame]:
    for game in games:
        if game.error:
            raise LogError(game.error)
    return games


def _events(game: LoggedGame) -> list[Event]:
    events: list[Event] = json.loads("[" + game.text().rstrip("\n").replace("\n", ",") + "]")
    return events


def read_log(path: _Path, rule: _Rule = None, *, strict: bool = True) -> list[Event]:
    """Any log as a list of MJAI events. Several games follow one another.

    `rule` is for a log that does not state its rules; by default the preset that fits is taken. A
    log that is damaged or breaks the rules raises `LogError`, or with `strict=False` gives its
    events up to that place.
    """
    games = read_games(path, rule)
    return [event for game in (_checked(games) if strict else games) for event in _events(game)]


@dataclass(frozen=True)
class WinResultContext:
    """All that it takes to score one win. The expected values are those of the verified log."""

    seat: int
    tiles: list[int]
    melds: list[Meld]
    agari_tile: int
    dora_indicators: list[int]
    ura_indicators: list[int]
    conditions: Conditions
    expected_han: int
    expected_fu: int
    expected_yaku: list[int]
    rule: GameRule

    def create_calculator(self) -> HandEvaluator:
        """An evaluator of the winner's hand."""
        kind = HandEvaluator3P if self.conditions.is_sanma else HandEvaluator
        return kind(self.tiles, self.melds)

    def calculate(
        self, calculator: HandEvaluator, conditions: Conditions | None = None
    ) -> WinResult:
        """What the hand is worth, under its own conditions or others."""
        return calculator.calc(
            self.agari_tile,
            self.dora_indicators,
            conditions or self.conditions,
            self.ura_indicators,
            rule=self.rule,
        )

    @property
    def actual(self) -> WinResult:
        """What the hand is worth."""
        return self.calculate(self.create_calculator())


def _ranks(scores: list[int]) -> list[int]:
    order = sorted(range(len(scores)), key=lambda seat: -scores[seat])
    return [order.index(seat) for seat in range(len(scores))]


def _scores_after(events: list[Event]) -> list[int]:
    scores = list(events[0]["scores"])
    for event in events:
        if event["type"] == "reach_accepted":
            scores[event["actor"]] -= 1000
        for seat, delta in enumerate(event.get("deltas", ())):
            scores[seat] += delta
    return scores


class _Game:
    """A game whose events become dicts only if they are asked for."""

    def __init__(self, logged: LoggedGame) -> None:
        self.logged = logged

    @cached_property
    def events(self) -> list[Event]:
        return _events(self.logged)

    @cached_property
    def rounds(self) -> list[list[Event]]:
        rounds: list[list[Event]] = []
        for event in self.events[1:-1]:
            if event["type"] == "start_kyoku":
                rounds.append([])
            rounds[-1].append(event)
        return rounds


class Kyoku:
    """One round of a log. Lists with an entry for each seat are in absolute seat order."""

    paishan = None
    """The wall, which is not kept."""

    def __init__(self, game: _Game, index: int) -> None:
        self._game, self._index = game, index

    def steps(
        self, seat: int | None = None, rule: object = None, skip_single_action: bool | None = None
    ) -> Iterator[tuple[int, Observation, Action]] | Iterator[tuple[Observation, Action]]:
        """Each decision as `(seat, observation, action)`, or without the seat if one is given.

        Observations are those of live play. A declined call is a pass, and an answer that a higher
        call hides is left out. `skip_single_action` leaves out decisions with one legal action,
        which by default happens only if a seat is given. `rule` is unused: give it to the reader.
        """
        if seat is not None and not 0 <= seat < len(self.scores):
            raise ValueError(f"there is no seat {seat}")
        skip = seat is not None if skip_single_action is None else skip_single_action
        steps = self._game.logged.steps(self._index, seat, skip)
        return iter(steps) if seat is None else (step[1:] for step in steps)

    @property
    def mjai_events(self) -> list[Event]:
        """The round's MJAI events, from `start_kyoku` on."""
        return self._game.rounds[self._index]

    def events(self) -> list[Event]:
        """The round's events as `{name, data}`, in Mahjong Soul's words."""
        return _soul.events(self.mjai_events, self.wliqi)

    def _all(self, kind: str) -> list[Event]:
        return [event for event in self.mjai_events if event["type"] == kind]

    @property
    def rule(self) -> GameRule:
        """The rules that fit the log."""
        return self._game.logged.rule

    @property
    def chang(self) -> int:
        """The round wind, from 0 for east."""
        return "ESWN".index(self.mjai_events[0]["bakaze"])

    @property
    def ju(self) -> int:
        """The dealer's seat."""
        return int(self.mjai_events[0]["oya"])

    @property
    def ben(self) -> int:
        """The honba."""
        return int(self.mjai_events[0]["honba"])

    @property
    def liqibang(self) -> int:
        """The riichi sticks on the table at the deal."""
        return int(self.mjai_events[0]["kyotaku"])

    @property
    def scores(self) -> list[int]:
        """The scores at the deal."""
        return list(self.mjai_events[0]["scores"])

    @property
    def end_scores(self) -> list[int]:
        """The scores after the round."""
        return _scores_after(self.mjai_events)

    @property
    def game_end_scores(self) -> list[int] | None:
        """The final scores, if the log reaches the end of the game."""
        scores: list[int] | None = self._game.events[-1].get("scores")
        return scores

    @property
    def hands(self) -> list[list[int]]:
        """The ids of each seat's 13 dealt tiles; none where they are hidden."""
        hands = self.mjai_events[0]["tehais"]
        return [[] if "?" in hand else _ids(hand) for hand in hands]

    @property
    def doras(self) -> list[int]:
        """The ids of the dora indicators that the round turned over."""
        return _ids([event["dora_marker"] for event in self.mjai_events if "dora_marker" in event])

    @property
    def ura_doras(self) -> list[int]:
        """The ids of the ura-dora indicators, if a win shows them."""
        shown = [event.get("ura_markers", []) for event in self._all("hora")]
        return _ids(max(shown, key=len, default=[]))

    @property
    def left_tile_count(self) -> int:
        """How many tiles were left to draw at the end."""
        return (70 if len(self.scores) == 4 else 55) - len(self._all("tsumo"))

    @property
    def wliqi(self) -> list[bool]:
        """Whether each seat declared a double riichi."""
        double, discarded = [False] * len(self.scores), set()
        for event in self.mjai_events:
            if event["type"] in ("chi", "pon", "daiminkan", "ankan", "kita"):
                break
            if event["type"] == "reach" and event["actor"] not in discarded:
                double[event["actor"]] = True
            elif event["type"] == "dahai":
                discarded.add(event["actor"])
        return double

    def _counters(self) -> dict[str, Any]:
        return {"chang": self.chang, "ju": self.ju, "ben": self.ben, "liqibang": self.liqibang}

    def grp_features(self) -> dict[str, Any]:
        """The round's counters and scores, for predicting final ranks."""
        before, after = self.scores, self.end_scores
        deltas = [end - start for start, end in zip(before, after, strict=True)]
        scores = {"scores": before, "end_scores": after, "delta_scores": deltas}
        return self._counters() | scores | {"wliqi": self.wliqi}

    def take_grp_features(self) -> dict[str, Any]:
        """The same with ranks, from 0, and the dealt hands. Unfinished logs end where they stop."""
        features = self._counters()
        scores = (self.scores, self.end_scores)
        for name, (before, after) in (("scores", scores), ("ranks", map(_ranks, scores))):
            features[f"round_initial_{name}"], features[f"round_end_{name}"] = before, after
            features[f"round_delta_{name}"] = [b - a for a, b in zip(before, after, strict=True)]
        features["final_ranks"] = _ranks(_scores_after(self._game.rounds[-1]))
        for seat, hand in enumerate(self.hands):
            features[f"player{seat}_initial_hand_tids"] = hand
        return features

    def take_win_result_contexts(self) -> Iterator[WinResultContext]:
        """The round's wins whose hand and score are known."""
        calls = {call[0].player_id: call for call in self._game.logged.wins(self._index)}
        for win in self._all("hora"):
            if "han" not in win or win["actor"] not in calls:
                continue
            seen, action, conditions = calls[win["actor"]]
            assert action.tile is not None
            yield WinResultContext(
                seat=win["actor"],
                tiles=seen.hand if conditions.tsumo else [*seen.hand, action.tile],
                melds=seen.melds[win["actor"]],
                agari_tile=action.tile,
                dora_indicators=seen.dora_indicators,
                ura_indicators=_ids(win["ura_markers"]),
                conditions=conditions,
                expected_han=win["han"],
                expected_fu=win["fu"],
                expected_yaku=[_soul.YAKU_IDS[name] for name, _ in win["yaku"]],
                rule=self.rule,
            )


def _ids(names: list[str]) -> list[int]:
    try:
        return convert.mjai_to_tid_list(names)
    except ValueError:
        # Without red fives there is a fourth plain one, which has the red one's id.
        return [convert.mjai_to_tid(name) for name in names]


class _Replay:
    def __init__(self, games: list[LoggedGame]) -> None:
        self._games = [_Game(game) for game in games]

    def num_rounds(self) -> int:
        """The number of rounds."""
        return sum(game.logged.rounds for game in self._games)

    def take_kyokus(self) -> Iterator[Kyoku]:
        """Each round, in order."""
        return (Kyoku(game, index) for game in self._games for index in range(game.logged.rounds))

    def verify(self) -> tuple[int, int]:
        """The number of wins, and of mismatches: none, since reading raises at the first."""
        return sum(event["type"] == "hora" for game in self._games for event in game.events), 0


class MjaiReplay(_Replay):
    """The rounds of a log."""

    @classmethod
    def from_jsonl(cls, path: _Path, rule: _Rule = None) -> Self:
        """Reads a log of any format. `rule` is as for `read_log`."""
        return cls(_checked(read_games(path, rule)))

    @classmethod
    def from_events(cls, events: list[Event], rule: _Rule = None) -> Self:
        """Reads a list of MJAI events, such as `RiichiEnv.mjai_log`."""
        return cls(_checked(parse_games(json.dumps(events), rule)))


class MjSoulReplay(_Replay):
    """The rounds of a Mahjong Soul record."""

    @classmethod
    def from_json(cls, path: _Path, rule: _Rule = None) -> Self:
        """Reads a log of any format. `rule` is as for `read_log`."""
        return cls(_checked(read_games(path, rule)))

    @classmethod
    def from_dict(cls, paifu: dict[str, Any] | list[Any], rule: _Rule = None) -> Self:
        """Reads a decoded record, or a list of its events or rounds."""
        return cls(_checked(parse_games(json.dumps(paifu), rule)))

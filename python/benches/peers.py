"""Times `shiai.riichi` beside `riichienv`. An argument chooses the jobs with it in their name."""

import json
import random
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import riichienv
from shiai import riichi
from timing import Job, compare

MODE, SANMA = "4p-red-half", "3p-red-half"


def loop(package: Any, agent: Callable[[Any], Callable[[Any], Any]], mode: str = MODE) -> Job:
    """Play whole games with the log on, making a new env for each."""
    act, seeds = agent(package), iter(range(0, 2**40, 1000))

    def job() -> int:
        env, decisions = package.RiichiEnv(game_mode=mode, seed=next(seeds)), 0
        observations = env.reset()
        while not env.done():
            decisions += len(observations)
            observations = env.step({seat: act(obs) for seat, obs in observations.items()})
        return decisions

    return job


def at_random(package: Any) -> Callable[[Any], Any]:
    """Choose any legal action."""
    rng = random.Random(0)
    return lambda obs: rng.choice(obs.legal_actions())


def reading(package: Any) -> Callable[[Any], Any]:
    """Get the new events, and answer by way of MJAI, as a bridge to a bot does."""
    return lambda obs: (
        obs.new_events() and obs.select_action_from_mjai(obs.legal_actions()[-1].to_mjai())
    )


def sending(package: Any) -> Callable[[Any], Any]:
    """Pack the observation and unpack it, as a server and its client do."""
    return lambda obs: obs.deserialize_from_base64(obs.serialize_to_base64()).legal_actions()[-1]


def scanning(package: Any) -> Callable[[Any], Any]:
    """Look through the actions for a win and then for riichi, and else take the last."""
    kinds = package.ActionType

    def act(obs: Any) -> Any:
        actions = obs.legal_actions()
        for action in actions:
            if action.action_type == kinds.TSUMO or action.action_type == kinds.RON:
                return action
        for action in actions:
            if action.action_type == kinds.RIICHI:
                return action
        return actions[-1]

    return act


def greedy(package: Any) -> Callable[[Any], Any]:
    """Win, declare riichi or pass if possible, and else discard for the least shanten."""
    kinds, shanten = package.ActionType, package.calculate_shanten
    urgent = {kinds.TSUMO, kinds.RON, kinds.RIICHI, kinds.PASS}

    def act(obs: Any) -> Any:
        actions, hand = obs.legal_actions(), obs.hand
        for action in actions:
            if action.action_type in urgent:
                return action

        def after(action: Any) -> int:
            rest = hand.copy()
            rest.remove(action.tile)
            return int(shanten(rest))

        return min((action for action in actions if action.action_type == kinds.DISCARD), key=after)

    return act


def encoding(package: Any) -> Callable[[Any], Any]:
    """Get the features and the mask as arrays, and choose the lowest legal id."""

    def ours(obs: Any) -> Any:
        obs.features()
        return obs.action(obs.action_mask().argmax())

    def theirs(obs: Any) -> Any:
        np.frombuffer(obs.encode(), np.float32)
        return obs.find_action(np.frombuffer(obs.mask(), np.uint8).argmax())

    return ours if package is riichi else theirs


def batch(package: Any, games: int, mode: str = MODE) -> Job:
    """Do as `encoding` does, in a batch if the package has one. Arrays are new in each step."""
    if package is not riichi:
        return loop(package, encoding, mode)
    env = riichi.BatchEnv(games, mode, seed=0, threads=1)
    step = env.reset()

    def job() -> int:
        nonlocal step
        for _ in range(4096 // games):
            step = env.step(step.mask.argmax(axis=1))
        return 4096

    # The first steps all have empty rivers.
    for _ in range(100 * games // 4096):
        job()
    return job


def decisions(package: Any) -> Iterator[tuple[Any, Any, Any]]:
    """Yield a copy of the env, an observation and its action, for each decision of a game."""
    env, act = package.RiichiEnv(game_mode=MODE, seed=1), at_random(package)
    observations = env.reset()
    while not env.done():
        actions = {seat: act(obs) for seat, obs in observations.items()}
        yield from ((env.clone(), obs, actions[seat]) for seat, obs in observations.items())
        observations = env.step(actions)


def calls(package: Any, bind: Callable[[Any, Any, Any], Callable[[], object]]) -> Job:
    """Make one call for each decision of a game."""
    return repeated([bind(*decision) for decision in decisions(package)])


def repeated(bound: list[Callable[[], object]]) -> Job:
    """Make each of these calls."""

    def job() -> int:
        for call in bound:
            call()
        return len(bound)

    return job


def hands(package: Any, bind: Callable[[Any, list[int], int], Callable[[], object]]) -> Job:
    """Make one call for each of some tenpai hands, with a tile that completes it."""
    texts = [
        "111m33p12s111666z3s",
        "234m234p23678s55s4s",
        "1112345678999p5p",
        "1133m5577p22s336z6z",
    ]
    parsed = [package.parse_hand(text)[0] for text in texts]
    return repeated([bind(package, tiles[:13], tiles[13]) for tiles in parsed] * 100)


def follow(package: Any) -> Job:
    """Feed one seat's events of a game to `observe_event`."""
    mine = (obs for _, obs, _ in decisions(riichienv) if obs.player_id == 0)
    events, env = [event for obs in mine for event in obs.events], package.RiichiEnv(game_mode=MODE)
    return repeated([partial(env.observe_event, event, 0) for event in events])


JOBS: dict[str, Callable[[Any], Job]] = {
    "loop, random agent": partial(loop, agent=at_random),
    "loop, random agent, single rounds": partial(loop, agent=at_random, mode="4p-red-single"),
    "loop, random agent, three players": partial(loop, agent=at_random, mode=SANMA),
    "loop, agent that scans the actions": partial(loop, agent=scanning),
    "loop, greedy agent in Python": partial(loop, agent=greedy),
    "loop by way of MJAI": partial(loop, agent=reading),
    "loop by way of payloads": partial(loop, agent=sending),
    "loop with features and mask": partial(loop, agent=encoding),
    "loop with features and mask, three players": partial(loop, agent=encoding, mode=SANMA),
    "batch of 16, with features": partial(batch, games=16),
    "batch of 256, with features": partial(batch, games=256),
    "batch of 4,096, with features": partial(batch, games=4096),
    "batch of 256, three players": partial(batch, games=256, mode=SANMA),
    "new_events()": partial(calls, bind=lambda env, obs, action: obs.new_events),
    "to_mjai()": partial(calls, bind=lambda env, obs, action: action.to_mjai),
    "select_action_from_mjai(str)": partial(
        calls, bind=lambda env, obs, action: partial(obs.select_action_from_mjai, action.to_mjai())
    ),
    "select_action_from_mjai(dict)": partial(
        calls,
        bind=lambda env, obs, a: partial(obs.select_action_from_mjai, json.loads(a.to_mjai())),
    ),
    "serialize_to_base64()": partial(calls, bind=lambda env, obs, action: obs.serialize_to_base64),
    "deserialize_from_base64()": partial(
        calls,
        bind=lambda env, obs, a: partial(obs.deserialize_from_base64, obs.serialize_to_base64()),
    ),
    "observe_event()": follow,
    "clone()": partial(calls, bind=lambda env, obs, action: env.clone),
    "HandEvaluator(tiles).calc()": partial(
        hands, bind=lambda package, tiles, win: lambda: package.HandEvaluator(tiles).calc(win)
    ),
    "get_waits()": partial(hands, bind=lambda p, tiles, win: p.HandEvaluator(tiles).get_waits),
    "calculate_shanten()": partial(
        hands, bind=lambda p, tiles, win: partial(p.calculate_shanten, tiles)
    ),
}


def main() -> None:
    """Print a Markdown table of the jobs whose names have the first argument in them."""
    print("| job | shiai, per second | riichienv | ratio |\n|---|--:|--:|--:|")
    for name, make in JOBS.items():
        if "".join(sys.argv[1:2]) in name:
            compare(name, make(riichi), make(riichienv))


if __name__ == "__main__":
    main()

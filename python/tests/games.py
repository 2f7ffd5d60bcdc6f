"""Games for tests to look at."""

import random

from shiai.riichi import ActionType, RiichiEnv
from shiai.riichi.agents import GreedyAgent

MODES = ["4p-red-half", "3p-red-half"]


class Lively:
    """Races for tenpai, but makes every kan and, in odd seats, many calls."""

    def __init__(self, seed=0):
        self.rng, self.greedy = random.Random(seed), GreedyAgent()

    def act(self, obs):
        kans = {ActionType.ANKAN, ActionType.KAKAN, ActionType.DAIMINKAN, ActionType.KYUSHU_KYUHAI}
        wanted = kans | ({ActionType.PON, ActionType.CHI} if obs.player_id % 2 else set())
        options = [action for action in obs.legal_actions() if action.action_type in wanted]
        return self.rng.choice(options) if options else self.greedy.act(obs)


def turns(env, agent=None):
    """Plays to the end, and yields each dict of observations with the answers to it."""
    agent = agent or Lively()
    observations = env.get_observations(env.active_players)
    while not env.done():
        actions = {seat: agent.act(obs) for seat, obs in observations.items()}
        yield observations, actions
        observations = env.step(actions)


def played(env, agent=None):
    for _ in turns(env, agent):
        pass
    return env


def observations(mode, games=1, **options):
    for seed in range(games):
        for asked, _ in turns(RiichiEnv(mode, seed=seed, **options), Lively(seed)):
            yield from asked.values()

import copy
import pickle

import numpy as np
import pytest
from conftest import need
from games import MODES
from shiai.riichi import IllegalActionError
from shiai.riichi.agents import GreedyAgent

ID = "shiai.gym:shiai/Riichi-v0"


@pytest.fixture
def gymnasium():
    return need("gymnasium")


@pytest.fixture
def zoo():
    need("pettingzoo")
    return need("shiai.riichi.pettingzoo")


@pytest.mark.filterwarnings("error", "ignore:there is no display")
@pytest.mark.parametrize("mode", MODES)
def test_gymnasium_finds_nothing_wrong(gymnasium, mode):
    env = gymnasium.make(ID, game_mode=mode, opponents="random", render_mode="ansi")
    need("gymnasium.utils.env_checker").check_env(env.unwrapped)


@pytest.mark.parametrize("reward", ["placement", "score"])
@pytest.mark.parametrize("opponents", ["greedy", GreedyAgent()])
def test_an_episodes_rewards_add_up_to_the_result(gymnasium, reward, opponents):
    env = gymnasium.make(ID, reward=reward, opponents=opponents, illegal="raise")
    seats = set()
    for seed in range(6):
        (_, info), total, done = env.reset(seed=seed), 0.0, False
        while not done:
            assert np.array_equal(env.unwrapped.action_masks(), info["action_mask"])
            _, earned, done, _, info = env.step(env.action_space.sample(info["action_mask"]))
            total += earned
        game, seat = env.unwrapped.game, info["seat"]
        result = game.points()[seat] if reward == "placement" else game.scores()[seat] / 1000 - 25
        assert total == pytest.approx(result)
        seats.add(seat)
    assert len(seats) > 1
    with pytest.raises(IllegalActionError, match="reset"):
        env.step(41)


def test_an_illegal_id_plays_the_default_move_or_raises(gymnasium):
    lenient, strict = (gymnasium.make(ID, seat=0, illegal=how) for how in ("default", "raise"))
    lenient.reset(seed=1), strict.reset(seed=1)
    with pytest.raises(IllegalActionError, match="cannot win by ron"):
        strict.step(40)
    with pytest.raises(ValueError, match="not 87"):
        lenient.step(87)
    replaced, meant = lenient.step(40), pickle.loads(pickle.dumps(strict.unwrapped)).step(37)
    assert np.array_equal(replaced[0], meant[0])
    assert (replaced[4]["illegal_action"], meant[4]["illegal_action"]) == (True, False)


@pytest.mark.parametrize("mode", ["NextStep", "Disabled"])
def test_the_vector_env_has_the_other_autoreset_modes(gymnasium, mode):
    envs = gymnasium.make_vec(ID, 2, game_mode="3p-red-single", autoreset_mode=mode)
    (_, info), done = envs.reset(seed=1), np.zeros(2, bool)
    while not done.any():
        last, _, done, _, info = envs.step(info["action_mask"].argmax(axis=1))
    assert (envs.metadata["autoreset_mode"].value, "final_obs" in info) == (mode, False)
    assert last[done].any()


def test_the_vector_env_rewards_the_learner_when_a_game_ends(gymnasium):
    envs = gymnasium.make_vec(ID, num_envs=8, game_mode="4p-red-single")
    envs = gymnasium.wrappers.vector.DictInfoToList(envs)
    features, _ = envs.reset(seed=1)
    assert np.array_equal(features, envs.reset(seed=1)[0])
    envs.action_space.seed(1)
    ended = 0
    for _ in range(80):
        features, reward, done, truncated, infos = envs.step(envs.action_space.sample())
        assert features in envs.observation_space
        assert not reward[~done].any()
        assert not truncated.any()
        assert [("final_obs" in info) for info in infos] == list(done)
        assert [info["seat"] for info in infos] == [0, 1, 2, 3] * 2
        ended += np.count_nonzero(reward)
    assert ended >= 8


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("mode", MODES)
def test_pettingzoo_finds_nothing_wrong(zoo, mode):
    checks = need("pettingzoo.test")
    checks.api_test(zoo.env(game_mode=mode, reward="score"), num_cycles=300)
    checks.seed_test(lambda: zoo.env(game_mode=mode))


def test_pettingzoo_agents_get_the_games_points(zoo):
    env, greedy = zoo.env(render_mode="ansi"), GreedyAgent()
    env.reset(seed=3)
    assert env.render().startswith("East 1, 0 honba")
    with pytest.raises(IllegalActionError):
        env.step(40)
    env, totals = copy.deepcopy(env), dict.fromkeys(env.agents, 0.0)
    for agent in env.agent_iter():
        _, reward, done, _, _ = env.last()
        totals[agent] += reward
        obs = env.unwrapped.game.get_observation(int(agent[-1]))
        env.step(None if done else greedy.act(obs).id)
    assert list(totals.values()) == env.unwrapped.game.points()

"""The Rust environments beside Gymnasium's own. `./check` runs this on Gymnasium 1.2 as well."""

import copy
import pickle
import re

import gymnasium
import numpy as np
import pytest
import shiai.gym  # noqa: F401
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from numpy.testing import assert_allclose, assert_array_equal

pytestmark = pytest.mark.filterwarnings("ignore:.*out of date", "ignore:there is no display")
NAMES = [
    "CartPole-v0",
    "CartPole-v1",
    "MountainCar-v0",
    "MountainCarContinuous-v0",
    "Pendulum-v1",
    "Acrobot-v1",
]
each_env = pytest.mark.parametrize("name", NAMES)


def skilled(name, obs):
    """An action that takes the task to where errors grow fastest, or to its goal."""
    if name.startswith("CartPole"):
        return int(obs @ [0.1, 0.5, 10, 2] > 0)
    if name == "MountainCar-v0":
        return 2 * int(obs[1] > 0)
    if name == "MountainCarContinuous-v0":
        return np.float32([0.93 if obs[1] > 0 else -0.97])
    if name == "Pendulum-v1":
        torque = -10 * obs[1] - 2 * obs[2] if obs[0] > 0.8 else 1.9 * np.sign(obs[2])
        return np.clip(np.float32([torque]), -2, 2)
    return 2 * int(obs[5] > 0)


def assert_same(name, ours, theirs):
    assert ours.dtype == theirs.dtype
    # NumPy takes the sines of Acrobot's first observation in 32 bits, by its own method.
    assert_allclose(ours, theirs, rtol=2e-7 if name == "Acrobot-v1" else 0)


@each_env
def test_check_env_finds_nothing_wrong(name, recwarn):
    check_env(gymnasium.make(f"shiai/{name}").unwrapped)
    # Gymnasium's own spaces draw the first two.
    expected = "infinity|symmetric and normalized|out of date|no display"
    assert [w.message for w in recwarn if not re.search(expected, str(w.message))] == []


@each_env
@pytest.mark.parametrize("policy", ["random", "skilled", "double"])
def test_the_trajectory_is_gymnasiums_to_the_last_bit(name, policy):
    ours, theirs = gymnasium.make(f"shiai/{name}"), gymnasium.make(name)
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space
    assert ours.spec.reward_threshold == theirs.spec.reward_threshold
    assert ours.metadata["render_fps"] == theirs.metadata["render_fps"]
    theirs.action_space.seed(1)
    seed, done = 2**70 + len(policy), True
    for _ in range(1500):
        if done:
            (a, _), (b, _), seed = ours.reset(seed=seed), theirs.reset(seed=seed), None
            assert_same(name, a, b)
        action = skilled(name, b) if policy == "skilled" else theirs.action_space.sample()
        if policy == "double" and np.ndim(action):
            action = action.astype(float) * 3 / np.pi
        (a, *rest), (b, *expected) = ours.step(action), theirs.step(action)
        assert rest == expected
        assert a.tobytes() == b.tobytes()
        assert ours.unwrapped.state.tolist() == [float(x) for x in theirs.unwrapped.state]
        done = rest[1] or rest[2]
    assert ours.np_random.random() == theirs.np_random.random()


@pytest.mark.parametrize(
    ("name", "settings", "options"),
    [
        ("CartPole-v1", {"sutton_barto_reward": True}, {"low": -0.2, "high": np.float64(0.1)}),
        ("CartPole-v1", {"max_episode_steps": 7}, {}),
        ("MountainCar-v0", {"goal_velocity": 0.06}, {"low": 0.3, "high": 0.5}),
        ("Pendulum-v1", {"g": 3}, {"x_init": 0.1, "y_init": 5}),
        ("Acrobot-v1", {}, {"low": -3, "high": 3}),
    ],
)
@pytest.mark.filterwarnings("ignore:.*step")
def test_settings_options_and_steps_past_the_end(name, settings, options):
    ours, theirs = (gymnasium.make(prefix + name, **settings) for prefix in ("shiai/", ""))
    assert_same(name, *(env.reset(seed=3, options=options)[0] for env in (ours, theirs)))
    for _ in range(60):
        action = theirs.action_space.sample()
        (a, *rest), (b, *expected) = ours.step(action), theirs.step(action)
        assert (a.tolist(), rest) == (b.tolist(), expected)


def test_the_state_and_the_settings_can_be_set():
    ours, theirs = (gymnasium.make(id).unwrapped for id in ("shiai/CartPole-v1", "CartPole-v1"))
    for env in ours, theirs:
        env.reset()
        env.state, env.gravity = np.array([1, 0, 0.1, 0]), 1.6
    assert_array_equal(ours.step(0)[0], theirs.step(0)[0])
    assert ours.x_threshold == theirs.x_threshold
    with pytest.raises(ValueError, match="4 finite numbers"):
        ours.state = [0, 0, np.nan, 0]


@each_env
@pytest.mark.parametrize("mode", AutoresetMode)
def test_a_vector_env_is_gymnasiums_sync_vector_env(name, mode):
    ours = gymnasium.make_vec(f"shiai/{name}", 5, autoreset_mode=mode, max_episode_steps=23)
    theirs = gymnasium.make_vec(name, 5, "sync", {"autoreset_mode": mode}, max_episode_steps=23)
    assert (ours.metadata["autoreset_mode"], ours.action_space) == (mode, theirs.action_space)
    theirs.action_space.seed(1)
    for seed in 11, [5, None, 2**65, 0, 5]:
        assert_same(name, ours.reset(seed=seed)[0], theirs.reset(seed=seed)[0])
        for _ in range(60):
            actions = theirs.action_space.sample()
            (a, *rest, info), (b, *expected, told) = ours.step(actions), theirs.step(actions)
            assert_same(name, a, b)
            assert [(x.dtype, x.tolist()) for x in rest] == [
                (x.dtype, x.tolist()) for x in expected
            ]
            assert repr(sorted(info.items())) == repr(sorted(told.items()))
            if mode == AutoresetMode.DISABLED and (done := rest[1] | rest[2]).any():
                with pytest.raises(gymnasium.error.ResetNeeded, match=f"{done.argmax()} is over"):
                    ours.step(actions)
                pair = (env.reset(options={"reset_mask": done})[0] for env in (ours, theirs))
                assert_same(name, *pair)


@pytest.mark.parametrize("policy", ["random", "skilled"])
def test_shared_seeding_gives_gymnasiums_numpy_cart_pole(policy):
    ours = gymnasium.make_vec("shiai/CartPole-v1", 150, seeding="shared")
    theirs = gymnasium.make_vec("CartPole-v1", 150)
    obs, expected = (env.reset(seed=9, options={"high": 0.02})[0] for env in (ours, theirs))
    theirs.action_space.seed(1)
    for _ in range(600):
        assert_array_equal(obs, expected)
        actions = theirs.action_space.sample()
        if policy == "skilled":
            actions = (obs @ [0.1, 0.5, 10, 2] > 0).astype(int)
        (obs, *rest, _), (expected, *theirs_rest, _) = ours.step(actions), theirs.step(actions)
        assert_array_equal(rest, theirs_rest)


@pytest.mark.parametrize("name", [*NAMES, "Riichi-v0"])
@pytest.mark.parametrize("make", [gymnasium.make, lambda id: gymnasium.make_vec(id, 3)])
def test_copies_and_pickles_go_on_alike(name, make):
    env = make(f"shiai/{name}")
    env.reset(seed=1)
    actions = [env.action_space.sample() for _ in range(6)]
    env.step(actions[0])

    def future(env):
        return pickle.dumps([[env.step(a)[0].tolist() for a in actions], env.reset()[0].tolist()])

    assert future(copy.deepcopy(env)) == future(pickle.loads(pickle.dumps(env))) == future(env)


@pytest.mark.parametrize(
    ("name", "count", "action", "message"),
    [
        ("CartPole-v1", None, 2, r"action 2 is outside Discrete\(2\)"),
        ("CartPole-v1", None, -1, "outside"),
        ("CartPole-v1", None, 2**70, "whole numbers"),
        ("CartPole-v1", None, 1.0, "whole numbers, not 1.0"),
        ("CartPole-v1", None, None, "whole numbers, not None"),
        ("CartPole-v1", None, [1], r"shape \(\), not \(1,\)"),
        ("Pendulum-v1", None, [2.5], r"\[2.5\] is outside Box\(-2, 2"),
        ("Pendulum-v1", None, np.float32([np.nan]), "NaN"),
        ("Pendulum-v1", None, 0.5, r"shape \(1,\), not \(\)"),
        ("Acrobot-v1", 3, [0, 3, 1], "action 3 of environment 1"),
        ("Acrobot-v1", 3, [0, 1], r"shape \(3,\), not \(2,\)"),
        ("Acrobot-v1", 3, np.zeros((3, 1), int), r"not \(3, 1\)"),
        ("Acrobot-v1", 3, [0, np.nan, 1], "whole numbers"),
        ("Pendulum-v1", 2, [[0], [np.nan]], "NaN. of environment 1"),
        ("Pendulum-v1", 2, [0.0, 0.0], r"shape \(2, 1\)"),
    ],
)
def test_a_bad_action_is_an_error_and_changes_nothing(name, count, action, message):
    env = gymnasium.make_vec(f"shiai/{name}", count) if count else gymnasium.make(f"shiai/{name}")
    good = env.action_space.sample()
    with pytest.raises(gymnasium.error.ResetNeeded, match="call reset"):
        env.step(good)
    env.reset(seed=1)
    untouched = copy.deepcopy(env)
    with pytest.raises(ValueError, match=message):
        env.step(action)
    assert_array_equal(env.step(good)[0], untouched.step(good)[0])


def test_actions_may_be_of_any_layout():
    envs = gymnasium.make_vec("shiai/CartPole-v1", 4)
    forms = [[1, 0, 0, 1], np.int8([1, 0, 0, 1]), np.array([1, 7, 0, 7, 0, 7, 1, 7])[::2]]
    forms += [np.array([1, 0, 0, 1], ">i8"), np.array([True, False, False, True])]
    results = {(envs.reset(seed=1), envs.step(form))[1][0].tobytes() for form in forms}
    assert len(results) == 1


def test_bad_settings_name_their_cause():
    with pytest.raises(ValueError, match=r'unknown option "gravity"; choose from g,'):
        gymnasium.make("shiai/Pendulum-v1", gravity=1)
    with pytest.raises(ValueError, match=r"option g of .*invalid type"):
        gymnasium.make("shiai/Pendulum-v1", g="low")
    with pytest.raises(ValueError, match="above high"):
        gymnasium.make("shiai/CartPole-v1").reset(options={"low": 1, "high": 0})
    with pytest.raises(ValueError, match="2 seeds for 3"):
        gymnasium.make_vec("shiai/CartPole-v1", 3).reset(seed=[1, 2])


def test_gymnasiums_vector_wrappers_fit():
    wrappers = gymnasium.wrappers.vector
    envs = gymnasium.make_vec("shiai/MountainCar-v0", 2, render_mode="rgb_array")
    envs = wrappers.RecordEpisodeStatistics(wrappers.NormalizeObservation(envs))
    envs.reset(seed=1)
    info = [envs.step(np.ones(2, int)) for _ in range(200)][-1][-1]
    assert info["episode"]["r"].tolist() == [-200, -200]
    assert [frame.shape for frame in envs.render()] == [(400, 600, 3)] * 2

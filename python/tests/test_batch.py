import copy
import multiprocessing
import pickle
import signal
import subprocess
import sys

import numpy as np
import pytest
from games import MODES
from shiai.riichi import BatchEnv, BatchStep, IllegalActionError, encoder_info, plane_names
from shiai.riichi.agents import GreedyAgent


def pick(step, rng):
    return (rng.random(step.mask.shape) * step.mask).argmax(axis=1)


def run(env, steps, step=None):
    rng, step = np.random.default_rng(0), step or env.reset()
    return [step := env.step(pick(step, rng)) for _ in range(steps)]


@pytest.mark.parametrize("mode", MODES)
def test_rows_are_each_games_observation(mode):
    env, rng = BatchEnv(5, mode, seed=1), np.random.default_rng(0)
    step = env.reset()
    assert (env.encoder, env.feature_shape) == encoder_info() == ("planes-v1", (96, 34))
    assert len(plane_names()) == 96
    assert step.reward.shape == (5, env.num_players)
    for _ in range(300):
        for game in range(len(env)):
            obs = env.observation(game)
            assert np.array_equal(step.features[game], obs.features())
            assert np.array_equal(step.mask[game], obs.action_mask())
            assert step.seat[game] == obs.player_id
        step = env.step(pick(step, rng))


def test_games_depend_on_the_seed_alone():
    one = run(BatchEnv(600, "4p-red-single", seed=1, threads=1), 100)
    assert one == run(BatchEnv(600, "4p-red-single", seed=1, threads=3), 100)
    assert any(step.done.any() for step in one)
    used = BatchEnv(600, "4p-red-single", seed=2)
    first, second = used.reset(), used.reset()
    assert first != second
    assert one == run(used, 100, used.reset(seed=1))
    hands = np.concatenate([first.features, second.features, used.reset(seed=1).features])
    assert len(np.unique(hands[:, :4].reshape(1800, -1), axis=0)) == 1800
    assert np.array_equal(BatchEnv(3, "4p-red-single", seed=2).reset().features, first.features[:3])


@pytest.mark.parametrize("opponents", [None, "greedy", ["greedy", None, "random", None]])
def test_the_two_rewards_tell_of_the_same_result(opponents):
    envs = [
        BatchEnv(4, seed=1, reward=kind, opponents=opponents) for kind in ("placement", "score")
    ]
    placement, score = (env.reset() for env in envs)
    greedy, gained, games, rounds = GreedyAgent(), np.zeros((4, 4)), 0, 0
    while games < 8:
        ids = [greedy.act(envs[0].observation(game)).id for game in range(4)]
        placement, score = (env.step(ids) for env in envs)
        gained += score.reward
        rounds += np.count_nonzero(score.reward.any(axis=1))
        assert not placement.reward[~placement.done].any()
        if opponents:
            assert (
                list(score.seat) == [0, 1, 2, 3] if opponents == "greedy" else all(score.seat % 2)
            )
        for game in np.flatnonzero(placement.done):
            order = np.argsort(-gained[game].round(1), kind="stable")
            points = gained[game][order] - 5 + [40, 10, -10, -20]
            assert placement.reward[game][order] == pytest.approx(points, abs=1e-3)
            gained[game], games = 0, games + 1
    assert rounds > 3 * games


def test_results_are_new_arrays_or_the_callers():
    env, twin = BatchEnv(3, seed=1), BatchEnv(3, seed=1)
    first = env.reset()
    kept = copy.deepcopy(first)
    buffers = np.full((2, 3, 96, 34), 9, np.uint8)
    out = BatchStep(
        buffers[1], *(np.ones_like(a) for a in (kept.mask, kept.seat, kept.reward, kept.done))
    )
    assert twin.reset(out=out) is out
    assert out == first
    assert twin.step(np.full(3, 37, np.int32), out=out) == env.step([37] * 3)
    assert np.array_equal(buffers[1], out.features)
    assert (buffers[0] == 9).all()
    assert first == kept


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_alike(duplicate):
    env = BatchEnv(6, "3p-red-east", seed=1, reward="score", opponents="random")
    last = run(env, 150)[-1]
    twin = duplicate(env)
    assert twin == env
    assert run(env, 150, last) == run(twin, 150, last)
    run(twin, 1)
    assert twin != env


def changed(step, **arrays):
    names = ["features", "mask", "seat", "reward", "done"]
    return BatchStep(**{name: getattr(step, name) for name in names} | arrays)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda env, s: env.step([37, 37, 40]), IllegalActionError, "game 2: seat 0 cannot win"),
        (lambda env, s: env.step([37, -1, 37]), IllegalActionError, "game 1: .* not -1"),
        (lambda env, s: env.step([37]), ValueError, "each of the 3 games, not 1"),
        (lambda env, s: env.step([37.0] * 3), TypeError, "float64"),
        (lambda env, s: env.step([[37]] * 3), TypeError, "one row"),
        (lambda env, s: env.step([37] * 3, out=changed(s, seat=s.done)), ValueError, "out.seat"),
        (
            lambda env, s: env.reset(out=changed(s, mask=np.asfortranarray(s.mask))),
            ValueError,
            "C-contig",
        ),
        (lambda env, s: env.reset(out=changed(s, done=s.mask.ravel()[:3])), ValueError, "out.done"),
        (lambda env, s: env.observation(3), ValueError, "not 3"),
        (lambda env, s: BatchEnv(0), ValueError, "not 0"),
        (lambda env, s: BatchEnv(10**9), ValueError, "1048576"),
        (lambda env, s: BatchEnv(1, threads=0), ValueError, "threads"),
        (lambda env, s: BatchEnv(1, reward="rank"), ValueError, "placement, score"),
        (lambda env, s: BatchEnv(1, opponents=["greedy"] * 4), ValueError, "none to play"),
        (lambda env, s: BatchEnv(1, opponents=["greedy"] * 3), ValueError, "each of the 4 seats"),
        (lambda env, s: BatchEnv(1, opponents=GreedyAgent()), TypeError, "a bot's name"),
    ],
)
def test_bad_input_names_its_cause_and_changes_no_game(call, error, cause):
    env = BatchEnv(3, seed=1)
    step, before = env.reset(), env.clone()
    with pytest.raises(error, match=cause):
        call(env, step)
    assert env == before


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_process_can_step_a_batch_that_has_threads():
    env = BatchEnv(600, threads=2)
    env.reset()
    child = multiprocessing.get_context("fork").Process(target=run, args=(env, 3), daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_game_takes_under_16_kb_with_its_features():
    code = """
import numpy, shiai.riichi
size = lambda: int(open("/proc/self/statm").read().split()[1]) * __import__("mmap").PAGESIZE
before, env = size(), shiai.riichi.BatchEnv(4000, seed=1)
step = env.reset()
for _ in range(20):
    step = env.step(step.mask.argmax(axis=1))
print((size() - before) // 4000)
"""
    assert 3000 < int(subprocess.check_output([sys.executable, "-c", code])) < 16_000


@pytest.mark.skipif(sys.platform == "win32", reason="needs an interval timer")
def test_ctrl_c_interrupts_a_long_step_and_changes_no_game():
    env = BatchEnv(1200, seed=1, threads=1, opponents=[None, "sensei", "sensei", "sensei"])
    before = env.clone()
    handler = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.005)
        with pytest.raises(KeyboardInterrupt):
            env.step(np.full(1200, 37))
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)
    assert env == before
    assert env.reset() == before.reset()

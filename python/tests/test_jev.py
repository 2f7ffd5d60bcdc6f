"""The `jev` back end, against jevcompat's mock and servers that misbehave on purpose."""

import email.utils
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from command import report, serving, shiai
from conftest import need

KEY = "sk-very-secret"
CART = "play CartPole-v1 criteria:cartpole --backend jev --max-rate 100000 --threads 1 --episodes"
DOOM = (
    "play Doom-v0 criteria:doom-exit --backend jev --max-rate 100000 --episodes 1 --set seconds=5"
)


def first_option(body, usage=None):
    def answer(options):
        chances = dict.fromkeys(options, 0.0) | {next(iter(options)): 1.0}
        return {"type": "choice", "choice": next(iter(options)), "probabilities": chances}

    answers = {name: answer(one["criteria"]) for name, one in body["questions"].items()}
    return 200, {"model": "m-1", "answers": answers, "usage": usage or {"input_tokens": 100}}, {}


def test_every_fault_of_the_mock_is_harmless_or_named():
    mock = need("jevcompat.mock")
    named = {
        "wrong-route": "HTTP 404",
        "xssi-200": "the reply is not JSON",
        "nan": "the reply is not JSON",
        "auth-x-api-key": "HTTP 403",
        "reject-jev-latest": "Model not served",
        "choice-sum": "add up to",
    }
    leaks = {"id-leaks", "batch-leaks", "order-leaks"}

    def play(*faults):
        with mock.Running(mock.MockConfig(key=KEY, faults=frozenset(faults))) as server:
            server.server.RequestHandlerClass.disable_nagle_algorithm = True
            return shiai(f"{CART} 1 --api-url {server.url}", TYPESAFE_API_KEY=KEY)

    with ThreadPoolExecutor(6) as pool:
        clean, runs = play().stdout, list(pool.map(play, mock.FAULTS))
    for fault, done in zip(mock.FAULTS, runs, strict=True):
        if fault in named:
            assert (done.returncode, named[fault] in done.stderr) == (1, True), (fault, done.stderr)
        else:
            assert done.returncode == 0, (fault, done.stderr)
            assert fault in leaks or done.stdout == clean, fault


def test_several_questions_go_in_one_call_and_each_needs_its_answer(tmp_path):
    mock, _ = need("jevcompat.mock"), need("vizdoom")
    with mock.Running(mock.MockConfig(busy_every=3)) as server:
        result = report(f"{DOOM} --record {tmp_path}", TYPESAFE_BASE_URL=server.url)
    assert result["backend"] == "jev"
    assert result["cost"] == pytest.approx(result["episodes"][0]["cost"])
    assert result["cost"] > 0
    steps = report(f"view {tmp_path}")["episodes"][0]["decisions"]
    assert {(step["backend"], bool(step["model"])) for step in steps} == {("jev", True)}
    assert sum(steps[0]["answers"]["trigger"]["probabilities"].values()) == pytest.approx(1)
    with mock.Running(mock.MockConfig(faults=frozenset(["first-question-only"]))) as server:
        assert '"trigger" is unusable' in shiai(f"{DOOM} --api-url {server.url}").stderr


def test_one_connection_carries_the_key_and_a_state_is_paid_for_once(tmp_path):
    with serving(lambda body, _: first_option(body, {"cost": 0.001})) as (url, requests):
        line = f"match criteria:riichi criteria:riichi --backend jev --api-url {url}/api/v1/"
        line += f" --max-rate 100000 --games 4 --mode 4p-red-single --threads 1 --logs {tmp_path}"
        done = shiai(line, TYPESAFE_API_KEY=KEY)
    assert done.returncode == 0, done.stderr
    assert {(path, headers["authorization"]) for path, headers, *_ in requests} == {
        ("/api/v1/systemone", f"Bearer {KEY}")
    }
    # The four games of the block are alike, so each agent asks each question once.
    bodies = [str(body) for _, _, body, _ in requests]
    assert len(bodies) == 2 * len(set(bodies)) > 20
    assert len({client for *_, client in requests}) == 2
    assert list(requests[0][2]["questions"]["discard"]["criteria"]) == ["fold", "push", "balance"]
    assert not any(KEY in path.read_text() for path in tmp_path.iterdir())


@pytest.mark.parametrize(
    ("status", "headers", "calls", "message"),
    [
        (529, {"retry-after-ms": "1", "retry-after": "999"}, 3, "HTTP 529"),
        (408, {"retry-after": "0"}, 3, "HTTP 408"),
        (503, {"retry-after": email.utils.formatdate(0, usegmt=True)}, 3, "HTTP 503"),
        (429, {"retry-after": "999"}, 1, "the deadline allows no retry"),
        (401, {"x-typesafe-request-id": "r-7"}, 1, "HTTP 401 (request r-7): bad [key]"),
        (402, {}, 1, "HTTP 402"),
        (307, {"location": "/elsewhere"}, 1, "HTTP 307"),
    ],
)
def test_errors_are_retried_as_documented_and_never_show_the_key(status, headers, calls, message):
    refusal = (status, {"detail": {"message": f"bad {KEY}"}}, headers)
    with serving(lambda *_: refusal) as (url, requests):
        done = shiai(f"{CART} 1 --api-url {url}", TYPESAFE_API_KEY=KEY)
    assert (done.returncode, len(requests)) == (1, calls)
    assert message in done.stderr
    assert KEY not in done.stderr + done.stdout


def test_the_cap_stops_the_calls_and_keeps_the_result_so_far():
    with serving(lambda body, _: first_option(body, {"input_tokens": 500})) as (url, requests):
        done = shiai(f"{CART} 1000 --api-url {url} --max-cost 0.001")
    assert (done.returncode, "--max-cost" in done.stderr) == (1, True)
    assert 0.0009 < len(requests) * 500 * 0.042e-6 <= 0.001
    assert "mean return" in done.stdout


def test_a_late_answer_ends_paused_play_and_is_dropped_in_real_time():
    need("vizdoom")

    def slow(body, _):
        time.sleep(3)
        return first_option(body)

    with serving(slow) as (url, _):
        assert "no answer in" in shiai(f"{CART} 1 --api-url {url} --deadline 0.1").stderr
        [episode] = report(f"{DOOM} --api-url {url} --real-time --deadline 0.1")["episodes"]
    assert episode["dropped"] == episode["steps"] > 0
    assert episode["seconds"] == pytest.approx(5, abs=0.1)


def test_a_key_is_not_sent_unencrypted_over_a_network():
    # The cap of 0 would stop any call before it left.
    done = shiai(f"{CART} 1 --api-url http://jev.invalid --max-cost 0", TYPESAFE_API_KEY=KEY)
    assert (done.returncode, "must be https" in done.stderr) == (2, True)

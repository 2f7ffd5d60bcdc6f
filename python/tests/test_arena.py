"""The arena with other people's bots and libraries, and our client on another arena."""

import contextlib
import gzip
import hashlib
import json
import os
import signal
import subprocess
import sys
import threading
import urllib.request
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import missing, need
from shiai.riichi import convert, play_online
from shiai.riichi.agents import GreedyAgent

ROOT = Path(__file__).parents[2]
SHIAI = [sys.executable, "-m", "shiai"]


@contextlib.contextmanager
def serving(*command):
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            yield json.loads(server.stdout.readline())["url"].rstrip("/")
        finally:
            server.kill()


class Arena:
    def __init__(self, storage, site):
        self.storage, self.site, self.url = storage, site, site.replace("http", "ws")

    def token(self, *options):
        command = [*SHIAI, "arena", "add-bot", uuid.uuid4().hex, *options, *self.storage]
        return subprocess.check_output(command, text=True).strip()

    def get(self, path):
        with urllib.request.urlopen(self.site + path) as response:
            return response.read()

    def api(self, path):
        return json.loads(self.get(f"/api/v1{path}"))["data"]


@pytest.fixture(params=["sqlite", "postgres"])
def arena(request, tmp_path):
    storage = ["--data", tmp_path / "arena"]
    if request.param == "postgres":
        server = os.environ.get("SHIAI_TEST_POSTGRES") or missing("SHIAI_TEST_POSTGRES")
        name = f"shiai_{uuid.uuid4().hex}"
        subprocess.run(["psql", server, "-qc", f"CREATE DATABASE {name}"], check=True)
        storage += ["--database", f"{server}/{name}"]
    options = ["--json", "--listen", "127.0.0.1:0", "--house-after", "0.2"]
    with serving(*SHIAI, "arena", "serve", *options, *storage) as site:
        yield Arena(storage, site)


def run(*command, **variables):
    return subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, timeout=120
    )


@pytest.mark.parametrize("listing", ["event_bot.py", "observation_bot.py"])
def test_the_bots_of_the_article(arena, listing, test_data, riichienv):
    need("websockets")
    token, script = arena.token(), test_data / "articles/listings" / listing
    for path in "validate", "ranked":
        url = f"{arena.url}/ws/{path}"
        done = run(sys.executable, "-B", script, SHIAI_URL=url, SHIAI_TOKEN=token)
        assert done.returncode == 0, done.stderr
    [game] = arena.api("/bots/9/games")["games"]
    assert (game["is_penalized"], game["is_disconnected"]) == (False, False)


def test_the_bot_of_the_guide(arena):
    need("websockets")
    code = (ROOT / "docs/protocol.md").read_text(encoding="utf-8").split("```python\n")[1]
    token = arena.token("--players", "3")
    done = run(sys.executable, "-c", code.split("```")[0], SHIAI_URL=arena.url, SHIAI_TOKEN=token)
    assert "'passed': True" in done.stdout, done.stderr
    assert arena.api("/bots/9")["total_games"] == 1


def test_the_call_in_the_manual(arena, monkeypatch):
    monkeypatch.setenv("SHIAI_TOKEN", arena.token())
    code = (ROOT / "docs/arena.md").read_text(encoding="utf-8").split("```python\n")[1]
    names = {}
    exec(code.split("```")[0].replace("ws://127.0.0.1:7480", arena.url), names)
    assert arena.api("/bots/9/games")["games"][0]["rank"] == names["report"]["games"][0]["rank"]


def test_ratings_equal_openskills_and_logs_hold_what_the_guide_says(arena):
    model = need("openskill.models").PlackettLuce(tau=0.3)
    tokens = [arena.token("--players", players) for players in "44433"]
    with ThreadPoolExecutor(5) as pool:
        reports = list(
            pool.map(lambda t: play_online("greedy", arena.url, token=t, games=4), tokens)
        )
    ids = {game["game_uuid"] for report in reports for game in report["games"]}
    games = sorted((arena.api(f"/games/{id}") for id in ids), key=lambda game: game["game_number"])
    ratings, counts = {}, {}
    for game in games:
        seats = game["seats"]
        for seat in seats:
            fixed = model.rating(seat["mu_before"], 3)
            ratings.setdefault(seat["bot_id"], fixed if seat["is_house"] else model.rating())
        teams = [[ratings[seat["bot_id"]]] for seat in seats]
        log = [
            json.loads(line) for line in gzip.decompress(arena.get(game["log_url"])).splitlines()
        ]
        for seat, [after] in zip(seats, model.rate(teams, [s["rank"] for s in seats]), strict=True):
            if not seat["is_house"]:
                ratings[seat["bot_id"]] = after
            counts.setdefault(seat["bot_id"], []).append(counted(log, seat["seat"]))
        check_first_draws(log, len(seats))
    for bot_id, rating in ratings.items():
        bot = arena.api(f"/bots/{bot_id}")
        assert (bot["mu"], bot["sigma"]) == pytest.approx((rating.mu, rating.sigma), abs=1e-9)
        assert bot["rating"] == round(1500 + 20 * rating.ordinal())
        assert [*bot["aggregate_stats"].values()] == [*map(sum, zip(*counts[bot_id], strict=True))]


def counted(log, seat):
    rounds = wins = riichis = 0
    dealt_in = set()
    for event in log:
        rounds += event["type"] == "start_kyoku"
        riichis += event["type"] == "reach" and event["actor"] == seat
        wins += event["type"] == "hora" and event["actor"] == seat
        if event["type"] == "hora" and event["actor"] != seat == event["target"]:
            dealt_in.add(rounds)
    return rounds, wins, len(dealt_in), riichis


def check_first_draws(log, players):
    secret = bytes.fromhex(log[0]["wall_secret"])
    assert hashlib.sha256(secret).hexdigest() == log[0]["wall_commitment"]
    tiles = [id for id in range(136) if players == 4 or not 4 <= id < 32]
    draws = [log[at + 1]["pai"] for at, event in enumerate(log) if event["type"] == "start_kyoku"]
    for deal, draw in enumerate(draws):
        keys = {
            hashlib.sha256(secret + deal.to_bytes(4) + bytes([id])).digest(): id for id in tiles
        }
        assert convert.tid_to_mjai(keys[sorted(keys)[13 * players]]) == draw


def test_a_python_agent_plays_with_one_call(arena, monkeypatch, caplog):
    class Interrupting(GreedyAgent):
        games = 0

        def act(self, obs):
            if obs.events[0]["type"] == "start_game":
                Interrupting.games += 1
                if Interrupting.games == 3:
                    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
                raise RuntimeError("the first move")
            return super().act(obs)

        def explain(self, obs):
            self.act(obs)
            return super().explain(obs)

    monkeypatch.setenv("SHIAI_TOKEN", arena.token())
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        report = play_online(Interrupting, arena.url)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert (report["validated"], report["interrupted"]) == (True, True)
    assert [game["faults"] for game in report["games"]] == [1, 1]
    assert "the first move" in caplog.text
    with pytest.raises(ConnectionError, match="invalid token"):
        play_online("greedy", arena.url, token="wrong")
    with pytest.raises(ValueError, match="sensei"):
        play_online("sensai", arena.url)


def test_the_command_plays_on_riichienvs_own_server_over_tls(tmp_path, riichienv):
    need("websockets")
    pem = tmp_path / "server.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=arena"
    request += " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    run("openssl", *request.split(), "-keyout", pem, "-out", pem).check_returncode()
    with serving(sys.executable, ROOT / "python/benches/plain_arena.py", pem) as url:

        def play(agent, **variables):
            command = [*SHIAI, "bot", agent, "--url", url, "--games", "3", "--json"]
            return run(*command, SHIAI_TOKEN="any", **variables)

        untrusted = play("greedy")
        assert (untrusted.returncode, "certificate" in untrusted.stderr) == (1, True)
        with ThreadPoolExecutor(4) as pool:
            agents = ["sensei", "greedy", "random", "random"]
            runs = list(pool.map(lambda agent: play(agent, SSL_CERT_FILE=str(pem)), agents))
    assert [done.stderr for done in runs] == [""] * 4
    for games in zip(*(json.loads(done.stdout)["games"] for done in runs), strict=True):
        assert sorted(game["rank"] for game in games) == [1, 2, 3, 4]
        assert sum(games[0]["scores"]) == 100_000

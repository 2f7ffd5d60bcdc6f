"""Criteria agents through the command: playing, records and the search."""

import gzip
import json
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from command import argv, report, serving, shiai
from conftest import need

ROOT = Path(__file__).parents[2]
STORED = Path(__file__).with_name("stored")
WEAK = "[push]\nright = 'Push right when angle > 0.'\nleft = 'Otherwise.'\n"


def test_the_bundled_criteria_solve_cartpole_and_chance_does_not():
    line = "play CartPole-v1 criteria:cartpole --episodes 100 --seed 7"
    result = report(line)
    assert (result["mean_return"], result["backend"], result["unread"]) == (500, "rules", [])
    assert all(episode["truncated"] for episode in result["episodes"])
    control = report(f"{line} --backend random")
    assert control["mean_return"] < 40
    assert control == report(f"{line} --backend random --threads 1")


@pytest.mark.parametrize("mode", ["4p-red-east", "3p-red-east"])
def test_riichi_criteria_steer_the_play(tmp_path, mode):
    (tmp_path / "shy.toml").write_text("[declare]\ndama = 'Always.'\n[claim]\npass = 'Always.'")
    line = f"greedy --games 24 --mode {mode}"
    shy = report(f"match criteria:shy.toml {line}", tmp_path)["agents"][0]
    usual = report(f"match criteria:riichi {line} --logs logs", tmp_path)["agents"][0]
    assert shy["riichi_rate"] == shy["call_rate"] == shy["faults"] == usual["faults"] == 0
    assert min(usual["riichi_rate"], usual["call_rate"]) > 0.05
    assert "Fold when" in "".join(path.read_text() for path in tmp_path.glob("logs/*.jsonl"))
    played = report(f"play Riichi-v0 criteria:riichi --set game_mode={mode}")["episodes"]
    assert all((episode["return"] > 20) == (episode["rank"] == 1) for episode in played)


def test_the_first_published_criteria_are_read_as_written(test_data, tmp_path):
    need("vizdoom")
    article = (test_data / "articles/3-jev-plays-doom.txt").read_text()
    texts = {"move_forward": re.search(r"Only advance.*?is far\.", article, re.S)[0]}
    texts |= dict(re.findall(r'^"(\w+)": "(.*)",$', article, re.M))
    table = "".join(f"{name} = {json.dumps(text)}\n" for name, text in texts.items())
    (tmp_path / "a.toml").write_text(f"[button]\n{table}")
    line = "play Doom-v0 criteria:a.toml --episodes 4 --set seconds=60 --record r --no-pictures"
    unread = report(line, tmp_path)["unread"]
    assert [one["action"] for one in unread] == ["move_forward", "attack", "use"]
    steps = [s for episode in report("view r", tmp_path)["episodes"] for s in episode["decisions"]]
    for step in steps:
        state = step["state"]
        wanted = [
            ("move_backward", state["health"] < 30 and state["enemy_visible"]),
            ("attack", state["enemy_visible"]),
            ("use", state["front_blocked"]),
            ("move_forward", state["open_center"] != "near"),
        ]
        assert step["answers"]["button"]["choice"] == next((a for a, on in wanted if on), None)
    assert len({step["answers"]["button"]["choice"] for step in steps}) >= 3


def test_an_entailment_model_reads_free_wording(tmp_path):
    need("transformers")
    agent = f"criteria:{ROOT}/examples/criteria/cartpole-prose.toml"
    assert "free wording needs" in shiai(f"play CartPole-v1 {agent}").stderr
    result = report(f"play CartPole-v1 {agent} --backend nli --episodes 3")
    assert (result["backend"], result["mean_return"] > 475) == ("nli", True)


def test_records_are_appended_survive_a_kill_and_export(tmp_path):
    pandas = need("pandas")
    report("play CartPole-v0 criteria:cartpole --episodes 1 --record r", tmp_path)
    line = "play CartPole-v1 criteria:cartpole --episodes 1000 --record r --threads 1"
    with subprocess.Popen(argv(line), cwd=tmp_path) as run:
        second = tmp_path / "r/episode-000001.jsonl"
        while run.poll() is None and not (second.exists() and second.stat().st_size > 9000):
            time.sleep(0.005)
        run.kill()
    lines = [path.read_text().splitlines() for path in sorted(tmp_path.glob("r/*.jsonl"))]
    with max(tmp_path.glob("r/*.jsonl")).open("a") as torn:
        torn.write('{"type":"deci')
    decisions = sum('"type":"decision"' in line for file in lines for line in file)
    assert report("export r -o t.parquet", tmp_path)["rows"] == decisions > 205
    table = pandas.read_parquet(tmp_path / "t.parquet")
    assert list(table.episode_return[[0, decisions - 1]].fillna(-1)) == [200, -1]
    assert set(table.backend) == {"rules"}
    for row in table.itertuples():
        assert row.choice == ("right" if json.loads(row.state)["lean"] > 0 else "left")
        assert row.criterion == row.criteria[list(row.probabilities).index(1)]


def test_a_damaged_record_is_named_and_the_others_go_on(tmp_path):
    text = (STORED / "decisions-v1.jsonl").read_text()
    (tmp_path / "a.jsonl").write_text(text.replace('"prose"', '"verse"', 1))
    (tmp_path / "b.jsonl.gz").write_bytes(gzip.compress(f"\ufeff{text}\n\n".encode()))
    done = shiai("export . -o t.parquet --json", tmp_path)
    assert (done.returncode, json.loads(done.stdout)["episodes"]) == (1, 1)
    assert "a.jsonl: line 2: missing field `prose`" in done.stderr
    assert shiai("export . -o a.jsonl", tmp_path).returncode == 2


def test_a_video_has_a_frame_for_each_decision_live_or_from_the_record(tmp_path):
    ffmpeg = need("imageio_ffmpeg")
    (tmp_path / "weak.toml").write_text(WEAK)
    line = "play CartPole-v1 criteria:weak.toml --episodes 1 --record r --video a.mp4"
    [episode] = report(line, tmp_path)["episodes"]
    report("view r --video b.mp4", tmp_path)
    for name in ("a.mp4", "b.mp4"):
        assert ffmpeg.count_frames_and_secs(tmp_path / name)[0] == episode["steps"]


def test_a_search_goes_on_after_a_kill_and_finds_better_criteria(tmp_path):
    (tmp_path / "weak.toml").write_text(WEAK)
    line, state = "tune CartPole-v1 weak.toml --episodes 16 -o", tmp_path / "best.search.json"
    with subprocess.Popen(argv(f"{line} best.toml"), cwd=tmp_path) as run:
        while run.poll() is None and not (state.exists() and '"lead"' in state.read_text()):
            time.sleep(0.005)
        run.send_signal(signal.SIGKILL)
    count = 200 + 8 * len(json.loads(state.read_text())["progress"]["generations"])
    resumed = report(f"{line} best.toml --candidates {count}", tmp_path)
    whole = report(f"{line} whole.toml --candidates {count}", tmp_path)
    assert (resumed["resumed"], resumed["after"]) == (True, whole["after"])
    assert whole["before"]["ci95"][1] < whole["after"]["ci95"][0]
    assert "\n+" in whole["diff"]
    assert "candidates tried" in (tmp_path / whole["chart"]).read_text()
    assert report("play CartPole-v1 criteria:best.toml", tmp_path)["mean_return"] > 150
    assert "other seed" in shiai(f"{line} best.toml --seed 1", tmp_path).stderr
    assert shiai(f"{line} weak.toml", tmp_path).returncode == 2


def test_a_chat_model_proposes_within_the_budget(tmp_path):
    (tmp_path / "weak.toml").write_text(WEAK)
    message = {"content": f"```toml\n{WEAK.replace('angle', 'lean')}```"}
    reply = {"choices": [{"message": message}], "usage": {"total_tokens": 1000}}
    with serving(lambda *_: (200, reply, {})) as (url, requests):
        line = f"tune CartPole-v1 weak.toml -o b.toml --episodes 8 --chat-url {url}/v1"
        result = report(f"{line} --chat-model m --max-cost 0.2", tmp_path, SHIAI_CHAT_KEY="k-1")
    assert result["after"]["mean"] == 500
    assert result["cost"] == pytest.approx(0.01 * len(requests))
    assert 0.1 < result["cost"] <= 0.2
    path, headers, body, _ = requests[0]
    assert (path, headers["authorization"]) == ("/v1/chat/completions", "Bearer k-1")
    assert "The pole fell" in body["messages"][1]["content"]


def test_stored_files_of_version_1_open(tmp_path):
    [episode] = report(f"view {STORED}/decisions-v1.jsonl")["episodes"]
    assert len(episode["decisions"]) == episode["end"]["return"] > 0
    (tmp_path / "b.search.json").write_bytes((STORED / "search-v1.json").read_bytes())
    line = f"tune CartPole-v1 {STORED}/criteria-v1.toml -o b.toml --episodes 8 --candidates 24"
    result = report(line, tmp_path)
    assert (result["resumed"], result["candidates"]) == (True, 24)


@pytest.mark.parametrize("page", ["criteria.md", "decisions.md"])
def test_the_examples_of_the_docs_run(tmp_path, page):
    need("vizdoom"), need("pandas"), need("imageio_ffmpeg")
    blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)
    for language, code in blocks:
        if language == "toml":
            (tmp_path / "mine.toml").write_text(code)
        elif language == "python":
            subprocess.run([argv("")[0], "-c", code], cwd=tmp_path, check=True)
        elif language == "sh":
            for line in re.findall(r"^shiai ([^#\n]*)", code, re.M):
                # These wait for a person, call a service, or take minutes; other tests cover them.
                if not re.search(r"--watch|--backend (jev|nli)|--minutes|^view \w+ *$", line):
                    done = shiai(line, tmp_path)
                    assert (done.returncode, done.stderr) == (0, ""), line

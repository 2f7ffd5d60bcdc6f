"""Work on real Ray clusters, all on loopback."""

import json
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import pytest
from command import argv, report, shiai
from conftest import need
from shiai.riichi import match

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Ray has no test cluster there")

ROOT = Path(__file__).parents[2]

AGENT = """
import json, os, time
from pathlib import Path
from taste import choose

STRIDE = json.loads(Path(__file__).with_name("stride.json").read_text())
TRACE = Path({trace!r})

class Agent:
    def __init__(self):
        (TRACE / str(os.getpid())).write_text(__file__)
        while (TRACE / "hold").exists():
            time.sleep(0.05)

    def act(self, obs):
        return choose(obs.legal_actions(), STRIDE)
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def add_node(nodes, **options):
    """Start a node with one core, which knows nothing of the tests' folders."""
    with need("shiai._ray.connection").loopback_only():
        return nodes.add_node(node_ip_address="127.0.0.1", num_cpus=1, **options)


@pytest.fixture(scope="module", autouse=True)
def settings():
    # The paths of Ray's sockets must be short.
    with (
        tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as folder,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("RAY_TMPDIR", folder)
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        need("ray")
        yield


@pytest.fixture(scope="module")
def nodes():
    nodes = need("ray.cluster_utils").Cluster(shutdown_at_exit=False)
    add_node(nodes, include_dashboard=False)
    yield nodes
    nodes.shutdown()


@pytest.fixture(scope="module")
def cluster(nodes):
    add_node(nodes)
    return nodes.address


def both(line, address, cwd=None):
    """The reports of a command with `{}` as `here`, and on the cluster with it as `there`."""
    here = report(line.format("here"), cwd)
    return here, report(f"{line.format('there')} --ray {address}", cwd)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def write_agent(folder):
    for name in "bot", "trace":
        (folder / name).mkdir()
    (folder / "bot/agent.py").write_text(AGENT.format(trace=str(folder / "trace")))
    (folder / "bot/taste.py").write_text(
        "choose = lambda legal, stride: legal[stride % len(legal)]"
    )
    (folder / "bot/stride.json").write_text("5")


def test_a_node_that_is_killed_loses_and_repeats_nothing(nodes, tmp_path):
    write_agent(tmp_path)
    line = "match py:bot/agent.py:Agent greedy --games 96 --timeout 600 --json --logs"
    (tmp_path / "trace/hold").touch()
    doomed, command = add_node(nodes), argv(f"{line} there --ray {nodes.address}")
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as run:
        # Each node is in the middle of a game by now.
        while len(traces := list(tmp_path.glob("trace/[0-9]*"))) < 2:
            assert run.poll() is None
            time.sleep(0.05)
        nodes.remove_node(doomed, allow_graceful=False)
        (tmp_path / "trace/hold").unlink()
        there = json.loads(run.communicate()[0])
    assert not any(trace.read_text().startswith(str(tmp_path)) for trace in traces)
    assert there == json.loads(shiai(f"{line} here", tmp_path).stdout)
    assert files(tmp_path / "there") == files(tmp_path / "here")
    assert len(files(tmp_path / "there")) == there["games"] == 96


def test_a_match_equals_the_local_one(cluster, tmp_path):
    (tmp_path / "my rules.toml").write_text('preset = "mjsoul"\n')
    rule = f"--rule='{tmp_path}/my rules.toml'"
    here, there = both(f"match greedy random --games 20000 --mode 3p-red-east {rule}", cluster)
    assert here == there
    here, there = both("match sensei random --until-decided --logs {}", cluster, tmp_path)
    assert (here, files(tmp_path / "here")) == (there, files(tmp_path / "there"))


def test_a_match_resumes_and_reports_faults_as_it_does_locally(cluster, tmp_path):
    shutil.copy(ROOT / "crates/cli/tests/cli/bot.sh", tmp_path)
    line = (
        f"match 'mjai:sh {tmp_path}/bot.sh events exit' greedy --mode 4p-red-single --json --logs"
    )
    shiai(f"{line} there --games 8", tmp_path)
    min((tmp_path / "there").iterdir()).unlink()
    there = shiai(f"{line} there --games 16 --ray {cluster}", tmp_path)
    here = shiai(f"{line} here --games 16", tmp_path)
    assert json.loads(there.stdout) == json.loads(here.stdout) | {"resumed": 7}
    assert (there.returncode, here.returncode, here.stderr in there.stderr) == (1, 1, True)
    assert files(tmp_path / "there") == files(tmp_path / "here")


def test_a_file_that_was_not_found_can_be_sent(cluster, tmp_path):
    (tmp_path / "w1.dat").touch()
    agent = "open('w' + '1.dat').close()\nclass A:\n act = lambda _, obs: obs.legal_actions()[0]"
    (tmp_path / "a.py").write_text(agent)
    line = f"match py:a.py:A greedy --games 4 --ray {cluster}"
    assert "'w1.dat'; send it with --ray-file" in shiai(line, tmp_path).stderr
    assert report(f"{line} --ray-file w1.dat", tmp_path)["games"] == 4


def test_a_dataset_equals_the_local_one(cluster, tmp_path):
    match("greedy", "random", games=60, mode="4p-red-single", logs=tmp_path / "logs")
    with zipfile.ZipFile(tmp_path / "logs/more.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(min((tmp_path / "logs").iterdir()), "one.jsonl")
        archive.writestr("notes.txt", "no log")
    (tmp_path / "logs/broken.jsonl").write_text('{"type":"start_game"}\n{"type":')
    line = "dataset logs --validation 0.3 --test 0.2 --json -o"
    here = shiai(f"{line} here", tmp_path)
    there = shiai(f"{line} there --ray {cluster}", tmp_path)
    assert (there.returncode, there.stdout) == (1, here.stdout)
    assert (json.loads(here.stdout)["games"], len(json.loads(here.stdout)["failed"])) == (61, 1)
    assert files(tmp_path / "there") == files(tmp_path / "here")

    min((tmp_path / "there").iterdir()).unlink()
    again = shiai(f"{line} there --ray {cluster}", tmp_path)
    assert 0 < json.loads(again.stdout)["resumed"] < len(files(tmp_path / "here"))
    assert files(tmp_path / "there") == files(tmp_path / "here")


def test_a_search_equals_the_local_one(cluster, tmp_path):
    (tmp_path / "weak.toml").write_text("[push]\nright = 'When angle > 0.'\nleft = 'Otherwise.'")
    here, there = both("tune CartPole-v1 weak.toml -o {}.toml --candidates 24", cluster, tmp_path)
    assert here["gain"]["mean"] > 0
    assert [here[key] for key in ("before", "after")] == [there["before"], there["after"]]
    assert (tmp_path / "here.toml").read_text() == (tmp_path / "there.toml").read_text()


def test_self_play_and_its_policy_run_on_the_cluster(cluster, tmp_path):
    need("shiai.train")
    line = "train ppo -o p.onnx --width 8 --blocks 1 --opponents past --minutes 0.01"
    assert report(f"{line} --ray {cluster}", tmp_path)["samples"] > 0
    here, there = both(f"match onnx:{tmp_path}/p.onnx random --games 8", cluster)
    assert here == there


def test_a_private_cluster_calls_no_other_host(tmp_path):
    line = (ROOT / "docs/ray.md").read_text().split("```sh\nshiai ")[1].split("#")[0]
    # Whatever it asked over HTTP would come here.
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        url = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        names = {"http_proxy": url, "https_proxy": url, "no_proxy": "127.0.0.1,localhost"}
        there = report(
            line,
            RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="1",
            **names,
            **{name.upper(): value for name, value in names.items()},
        )
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()
    assert there == report(line.replace("--ray local", ""))


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--ray 127.0.0.1:{port}", 1, "no Ray cluster is at 127.0.0.1:{port}"),
        ("--ray ray://127.0.0.1:{port}", 1, "no Ray cluster is at ray://"),
        ("--ray 127.0.0.1", 2, "--ray is HOST:PORT"),
        ("--ray local --ray-file absent", 2, "absent: there is no such file"),
        ("--ray local --backend jev --api-url http://127.0.0.1:{port}", 2, "--max-cost"),
    ],
)
def test_a_clear_error(options, status, message):
    port = free_port()
    done = shiai("match greedy random " + options.format(port=port))
    assert (done.returncode, done.stderr.count("\n")) == (status, 1)
    assert message.format(port=port) in done.stderr


def test_a_script_brings_what_it_names_and_no_more(tmp_path, monkeypatch):
    texts = {
        "bots/a.py": "import helper\nfrom nets.deep import x\nopen('w/n.bin'); open('.env')",
        "bots/helper.py": "open('table.csv')",
        "bots/nets/__init__.py": "",
        "bots/nets/deep.py": "",
        "bots/table.csv": "unrelated",
        "w/n.bin": "",
        "more/x.txt": "",
    }
    for name, text in (texts | {"bots/.env": "", "bots/unrelated.py": "", "w/big": ""}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    find = need("shiai._ray.luggage").find_files
    for name in "py:bots/a.py:A", "py:bots.a:A", f"mjai:{sys.executable} bots/a.py {{seat}}":
        found = find([name, "greedy", "tenhou"], ["more"])
        assert {str(path) for path in found if path.is_file()} == set(texts)


def test_a_whole_path_leads_to_the_copy_when_its_folder_is_sent_too(tmp_path):
    luggage, agent = need("shiai._ray.luggage"), tmp_path / "bot/a.py"
    for folder in "bot", "copy":
        (tmp_path / folder).mkdir()
    agent.touch()
    names = [f"py:{agent}:A"]
    packed = luggage.pack(names, luggage.find_files(names, [str(agent.parent)]), tmp_path / "copy")
    assert packed.unpack(tmp_path / "copy")[0] == [f"py:{tmp_path}/copy{agent}:A"]

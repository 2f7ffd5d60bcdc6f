import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from command import report
from conftest import need
from doom_maps import Tile, write_map


@pytest.fixture(scope="module")
def doom():
    need("vizdoom")
    return need("shiai.doom")


def play(doom, env, seed=0):
    """Leave if that is possible, else fetch a key, try a switch or explore. Yields each info."""
    _, info = env.reset(seed=seed)
    done = False
    while not done:
        fields = info["fields"]
        wishes = {
            "exit": fields["exit_found"],
            "collect": fields["item"] == "key",
            "use": fields["switch_distance"] < 9999,
            "explore": True,
        }
        intent = next(intent for intent, wished in wishes.items() if wished)
        _, reward, ended, cut, info = env.step(doom.INTENTS.index(intent))
        done = ended or cut
        yield info | {"reward": reward, "intent": intent}


def test_it_is_a_gymnasium_environment(doom):
    gymnasium = need("gymnasium")
    check_env = need("gymnasium.utils.env_checker").check_env
    with gymnasium.make("shiai.gym:shiai/Doom-v0", render_mode="rgb_array", seconds=1) as env:
        check_env(env.unwrapped, skip_render_check=True)
        env.reset(seed=1)
        assert env.render().shape == (120, 160, 3)
        assert env.unwrapped.explored_map().shape == (480, 480, 3)
        steps = [env.step(0) for _ in range(5)]
        assert [step[2:4] for step in steps] == [(False, False)] * 4 + [(False, True)]
        assert steps[-1][4].items() >= {"exited": False, "seconds": 1, "monsters": 18}.items()
        with pytest.raises(RuntimeError, match="reset"):
            env.step(0)


def test_the_guide_is_true(doom):
    guide = (Path(__file__).parents[2] / "docs/doom.md").read_text(encoding="utf-8")
    names = {}
    exec(guide.split("```python\n")[1].split("```")[0], names)
    assert names["info"]["exited"]
    listed = [*doom.FIELDS, *doom.INTENTS, *doom.BUTTONS]
    assert [name for name in listed if f"`{name}`" not in guide] == []


def test_the_first_state_and_the_buttons(doom):
    with doom.DoomEnv() as env:
        _, info = env.reset(seed=0)
        expected = {"health": 100, "ammo": 50, "enemy_visible": False, "visited": 1, "keys": "none"}
        assert info["fields"].items() >= expected.items()
        assert not info["fields"]["exit_found"]
        for button in ["attack"] * 3 + ["turn_right"] * 4 + ["move_forward"] * 14:
            *_, info = env.step(doom.BUTTONS.index(button))
        expected = {"front_blocked": True, "open_center": "near", "stuck_timeout": True}
        assert info["fields"].items() >= expected.items()
        assert info["fields"]["ammo"] < 50


@pytest.mark.parametrize("knows_map", [False, True])
def test_the_first_map_is_finished_and_a_seed_repeats(doom, knows_map):
    with doom.DoomEnv("intents", knows_map=knows_map, exit_reward=100) as env:
        first = list(play(doom, env, seed=3))
        next(play(doom, env, seed=4))
        again = list(play(doom, env, seed=3))
    assert [info["fields"] for info in first] == [info["fields"] for info in again]
    last = first[-1]
    assert (last["exited"], last["died"], last["knows_map"]) == (True, False, knows_map)
    assert sum(info["reward"] for info in first) == 100 + last["kills"]
    kinds = [kind for info in first for kind, _ in info["events"]]
    assert kinds.count("kill") == last["kills"] > 0
    assert kinds.count("door") >= 3
    assert kinds[-1] == "exit"


CORRIDOR = """
    ###########
    #...###...#
    #@..a.b...X
    #.k.###...#
    ##s########
"""
ASCENT = """
    ###########
    #....##^^^#
    #@..ab^^^^Y
    #....##^^^#
    ##s########
"""
ISLANDS = """
    ############
    #....##....#
    #@..a##.b..X
    #....##....#
    ############
"""
DOOR = {"ceiling": 0, "tag": 1}


def by(special):
    """The tiles that carry a special: `s` for a switch or a target, `a` for a line to cross."""
    walk = special in (2, 4, 8, 19, 38, 86, 88, 90, 109, 120, 0x3C21)
    return {"a" if walk else "s": Tile(wall=not walk, special=special, acts_on=1)}


MECHANISMS = {
    **{f"door {n}": (CORRIDOR, {"b": Tile(ceiling=0, special=n)}) for n in (1, 31, 117)},
    **{
        f"locked door {n}": (CORRIDOR, {"b": Tile(ceiling=0, special=n), "k": Tile(thing=key)})
        for n, key in ((26, 5), (34, 39), (28, 13))
    },
    **{f"remote door {n}": (CORRIDOR, {"b": Tile(**DOOR)} | by(n)) for n in (2, 46, 63, 90, 103)},
    "locked switch": (CORRIDOR, {"b": Tile(**DOOR), "k": Tile(thing=6)} | by(137)),
    "generalised door": (CORRIDOR, {"b": Tile(**DOOR)} | by(0x3C21)),
    **{f"lowered wall {n}": (CORRIDOR, {"b": Tile(floor=128, tag=1)} | by(n)) for n in (23, 38)},
    "lift": (ASCENT, {"b": Tile(floor=96, tag=1, special=62, acts_on=1)}),
    **{f"remote lift {n}": (ASCENT, {"b": Tile(floor=96, tag=1)} | by(n)) for n in (21, 88, 123)},
    "bridge": (CORRIDOR, {"b": Tile(floor=-64, tag=1)} | by(18)),
    "teleporter": (ISLANDS, {"a": Tile(special=97, acts_on=1), "b": Tile(tag=1, thing=14)}),
    "exit line": (ISLANDS, {"a": Tile(special=52)}),
    "exit floor": (ISLANDS, {"a": Tile(sector_special=11)}),
}


@pytest.mark.parametrize("knows_map", [False, True])
@pytest.mark.parametrize("mechanism", MECHANISMS)
def test_intents_work_each_kind_of_mechanism(doom, tmp_path, mechanism, knows_map):
    drawing, tiles = MECHANISMS[mechanism]
    plain = {"a": Tile(), "b": Tile(), "k": Tile(), "s": Tile(wall=True)}
    plain["Y"] = Tile(wall=True, special=11)
    wad = write_map(tmp_path / "test.wad", drawing, **plain | tiles)
    with doom.DoomEnv("intents", wad=wad, knows_map=knows_map, seconds=25) as env:
        *_, last = play(doom, env)
    assert last["exited"]


def test_a_locked_door_without_its_key_is_no_way(doom, tmp_path):
    tiles = {
        "a": Tile(),
        "b": Tile(ceiling=0, special=26),
        "k": Tile(thing=13),
        "s": Tile(wall=True),
    }
    wad = write_map(tmp_path / "test.wad", CORRIDOR, "E1M1", **tiles)
    with doom.DoomEnv("intents", wad=wad, knows_map=True, seconds=5) as env:
        infos = list(play(doom, env))
    assert not any(info["fields"]["exit_found"] for info in infos)
    assert (infos[-1]["fields"]["keys"], infos[-1]["map"]) == ("red", "E1M1")


def test_armour_is_picked_up_on_the_way_to_a_key(doom, tmp_path):
    tiles = {"a": Tile(thing=2018), "k": Tile(thing=5), "b": Tile(ceiling=0, special=26)}
    drawing = " ".join(["#" * 16, "#a...@.....k.b.X", "#" * 16])
    wad = write_map(tmp_path / "test.wad", drawing, **tiles)
    with doom.DoomEnv("intents", wad=wad, knows_map=True, seconds=20) as env:
        *_, last = play(doom, env)
    assert (last["exited"], last["fields"]["armor"]) == (True, 100)


def test_a_fight_with_a_monster_out_of_range_and_reach_is_no_standstill(doom, tmp_path):
    hall = "#" * 23, "#" + "." * 18 + "^^^#", "#@" + "." * 17 + "^z^#"
    drawing = " ".join([*hall, *hall[1::-1]])
    wad = write_map(tmp_path / "test.wad", drawing, z=Tile(floor=96, thing=3004))
    with doom.DoomEnv("intents", wad=wad, seconds=4, resolution="640x480") as env:
        fields = env.reset(seed=0)[1]["fields"]
        assert (fields["threatened"], fields["enemy_distance"] > 1000) == (True, True)
        for _ in range(8):
            fields = env.step(doom.INTENTS.index("fight"))[-1]["fields"]
    assert fields["max_dist"] > 100


def test_a_search_finds_that_intents_beat_buttons(doom, tmp_path):
    line = "tune Doom-v0 doom-article -o better.toml --set seconds=10 --episodes 8 --candidates 16"
    assert report(line, tmp_path)["gain"]["ci95"][0] > 0
    assert "[intent]" in (tmp_path / "better.toml").read_text()


FORK = """
    #############
    #####{0}{1}{0}#####
    #####.{2}.#####
    #####.n.#####
    ######N######
    #@..........#
    ######S######
    #####.s.#####
    #####...#####
    #####{3}{3}{3}#####
    #############
"""


@pytest.mark.parametrize("knows_map", [False, True])
def test_what_is_behind_doors_makes_no_difference_until_one_opens(doom, tmp_path, knows_map):
    doors = {letter: Tile(ceiling=0, special=1) for letter in "NS"}
    tiles = doors | {"n": Tile(), "s": Tile(), "g": Tile(thing=2001)}
    runs = []
    for rooms in ("#Xg#", "...X"):
        wad = write_map(tmp_path / f"{len(runs)}.wad", FORK.format(*rooms), **tiles)
        with doom.DoomEnv("intents", wad=wad, knows_map=knows_map, seconds=20) as env:
            run = []
            for info in play(doom, env):
                if any(kind == "door" for kind, _ in info["events"]):
                    break
                run.append((info["fields"], info["intent"], env.explored_map().tobytes()))
        runs.append(run)
    assert len(runs[0]) >= 3
    assert (runs[0] == runs[1]) != knows_map


def test_a_hit_from_behind_is_felt_from_behind(doom, tmp_path):
    wad = write_map(tmp_path / "test.wad", "######### #.......# #m..@...# #.......# #########")
    with doom.DoomEnv(wad=wad, seconds=60) as env:
        _, info = env.reset(seed=0)
        while not info["fields"]["took_damage"]:
            *_, info = env.step(doom.BUTTONS.index("use"))
        assert (info["fields"]["damage_side"], info["fields"]["enemy_visible"]) == ("back", False)
        assert info["fields"]["enemies_left"] == 0
        while "died" not in info:
            _, reward, ended, _, info = env.step(doom.BUTTONS.index("use"))
        assert (info["died"], info["exited"], ended, reward) == (True, False, True, -5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"skil": 3}, 'did you mean "skill"'),
        ({"skill": 6}, "skill is a whole number from 1 to 5"),
        ({"seconds": np.nan}, "seconds is a number"),
        ({"knows_map": "maybe"}, "knows_map"),
        ({"map": "MAP99"}, "no map MAP99; it has MAP01 MAP02"),
        ({"wad": "freedoom1", "map": "map01"}, "it has E1M1"),
        ({"wad": "missing.wad"}, "missing.wad: "),
        ({"wad": __file__}, "not a WAD file"),
        ({"actions": "keys"}, "'buttons' or 'intents'"),
    ],
)
def test_bad_options_name_their_cause(doom, options, message):
    with pytest.raises(ValueError, match=message):
        doom.DoomEnv(**options)


def processes(mark):
    """The processes whose environment or command names the path."""
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if bytes(mark) in (process / "environ").read_bytes():
                found[int(process.name)] = (process / "cmdline").read_text().split("\0")
        except OSError:
            pass
    return found


PROGRAM = """
import sys
from shiai.doom import DoomEnv, _engine
_engine.PLAYING = 3
env = DoomEnv()
env.reset()
print(flush=True)
while sys.argv[1] != "return":
    try:
        if env.step(2)[3]:
            env.reset()
    except RuntimeError:
        if sys.argv[1] not in ("crash", "hang"):
            raise
        env.reset()
        env.step(0)
        break
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize(
    "end", ["return", "crash", "hang", "ctrl-c", "terminate", "kill", "kill group"]
)
def test_nothing_is_left_behind(doom, tmp_path, end):
    work, temporary = tmp_path / "work", tmp_path / "it's temporary"
    work.mkdir()
    temporary.mkdir()
    with subprocess.Popen(
        [sys.executable, "-c", PROGRAM, end],
        cwd=work,
        env=os.environ | {"TMPDIR": str(temporary)},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as program:
        program.stdout.readline()
        shared = []
        if end != "return":
            running = processes(temporary).items()
            [(engine, command)] = [it for it in running if "+viz_instance_id" in it[1]]
            instance = command[command.index("+viz_instance_id") + 1]
            shared = list(Path("/dev/shm").glob(f"*{instance}"))
            assert shared
            stop, pid, number = {
                "crash": (os.kill, engine, signal.SIGKILL),
                "hang": (os.kill, engine, signal.SIGSTOP),
                "ctrl-c": (os.killpg, program.pid, signal.SIGINT),
                "terminate": (os.kill, program.pid, signal.SIGTERM),
                "kill": (os.kill, program.pid, signal.SIGKILL),
                "kill group": (os.killpg, program.pid, signal.SIGKILL),
            }[end]
            stop(pid, number)
        try:
            status = program.wait(60)
        finally:
            program.kill()
        assert status == (0 if end in ("return", "crash", "hang") else -number)
    deadline = time.monotonic() + 20
    while processes(temporary) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert processes(temporary) == {}
    assert [*work.iterdir(), *temporary.iterdir(), *filter(Path.exists, shared)] == []

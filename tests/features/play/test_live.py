"""Playing live in real Godot: steering, keeping matches, the editor, and what happens when a side dies."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import workbench
from tests.support.helpers import program, write
from tests.support.live import Probe, live_yard, settled, until
from workbench.backends.processes import child_process
from workbench.features.replay.api import read_synopsis


def preset(limit):
    return write("mine.toml", f'format = 1\ngame = "yard"\nbrain = "enemy"\n[params]\nlimit = {limit}\n')


def kept(game, count):
    return until(lambda: len(found := game.status.matches) == count and found[-1].path and found[-1])


def xdotool(*words):
    subprocess.run([program("xdotool"), *words])


def keys(*words):
    xdotool("mousemove", "600", "450", *words)


def begin(probe):
    """Presses a key until the match runs, and returns what the game then reports."""
    known = len(probe.lines())
    until(lambda: keys("key", "b") or len(probe.lines()) > known + 3)
    return probe.next()


def test_real_keys_play_and_rate_one_match_after_another_and_each_is_kept_with_its_settings(screen):
    probe = Probe()
    with workbench.live(live_yard(probe, windowed=True)) as game:
        settled(game)
        first = begin(probe)
        assert first["x"] == 500
        until(lambda: keys("keyup", "Right", "keydown", "Right") or probe.next()["x"] > 520)
        game.change(set={"a.limit": 1})
        assert (kept(game, 1).changed, kept(game, 1).text[:8]) == (True, "You lost")
        game.change(set={"a.limit": 7})
        until(lambda: keys("key", "3") or game.status.matches[0].felt)
        settled(game)
        again = probe.next()
        until(lambda: probe.next()["x"] > again["x"] + 20)  # The arrow has been held all along.
        keys("keyup", "Right")
        game.change(set={"a.limit": 1})
        kept(game, 2)
        until(lambda: keys("key", "1") or game.status.matches[1].felt == "too easy")
    assert (again["limit"], again["pid"]) == (7, first["pid"])
    assert again["x"] <= 500 + 5 * again["steps"]
    replay = workbench.open_replay(game.status.matches[0].path)
    about = replay.synopsis
    assert (about.felt, about.person, about.names[1], about.winner) == ("too hard", 1, "You", 0)
    script = replay.script(game.setup.game)
    in_force = script.setup, *(cue.what for cue in script.cues)
    assert [each.matchup.players[0].params["limit"] for each in in_force] == [5, 1]
    assert about.frames > 1


def test_a_match_waits_for_the_person_and_the_window_stays_put_but_may_not_be_resized(screen):
    probe = Probe()
    path = live_yard(probe, windowed=True)
    path.write_text(path.read_text().replace("limit < 2 and steps > 3", "steps > 20"))
    script = Path("yard/hero.gd")
    where = '"left": get_window().position.x, "wide": get_window().size.x, "x"'
    write(script, script.read_text().replace('"x"', where))

    def play(count):
        until(lambda: keys("key", "b") or len(game.status.matches) == count)
        return kept(game, count), json.loads(probe.lines()[-1])

    with workbench.live(path) as game:
        settled(game)
        until(lambda: xdotool("search", "--name", "DEBUG", "windowmove", "7", "9") or game._window == [7, 9])
        game.change(set={"a.limit": 7})
        settled(game)
        assert len(probe.lines()) <= 2
        match, seen = play(1)
        assert (match.changed, seen["limit"]) == (False, 7)
        write(script, script.read_text().replace('"x"', '"across"'))
        game.restart()
        settled(game)
        match, seen = play(2)
        assert (match.changed, seen["across"], seen["left"]) == (False, 500, 7)
        xdotool("search", "--name", "DEBUG", "windowsize", "--sync", "900", "600")
        game.restart()
        settled(game)
        match, seen = play(3)
        assert (match.changed, seen["wide"], read_synopsis(match.path).changed) == (True, 900, True)


def test_it_pauses_restarts_and_counts_only_matches_with_steady_settings():
    probe = Probe()
    path = live_yard(probe)
    path.write_text(path.read_text().replace("limit < 2 and steps > 3", "steps > 30 * limit - 20"))
    with workbench.live(path, set={"a.limit": 1}) as game:
        first = kept(game, 1)
        game.set_speed(2)
        game.restart()
        assert (first.changed, kept(game, 2).changed) == (False, True)
        game.change(set={"a.limit": 9, "b.reaction": 0.5})
        game.set_speed(0.1)
        game.restart()
        game.pause()
        settled(game)
        game.change(set={"a.limit": 8})
        settled(game)
        steps = len(probe.lines())
        for limit in 7, 8, 9:
            game.change(set={"a.limit": limit})
            settled(game)
        assert len(probe.lines()) <= steps + 1  # It may finish the frame that it was in.
        game.pause(False)
        assert probe.next()["limit"] == 9
    assert workbench.measure(first.path.parent).replays == 1


def test_the_bot_plays_the_matches_of_a_run_and_none_is_kept(home):
    path = live_yard(Probe())
    path.write_text(path.read_text().replace("limit < 2 and steps > 3", "position.x > 510 or steps > 90"))
    with workbench.live(path, bot="random", speed=8, seed=4) as game:
        watched = until(lambda: game.status.matches[1:] and game.status.matches[:2])
    recorded = [workbench.record(path, "default", "random", match=n, seed=4).synopsis for n in (0, 1)]
    assert [each.result.seconds for each in watched] == [each.totals[0]["seconds"] for each in recorded]
    assert not [*home.rglob("*.replay")]


def test_a_constant_that_must_stay_one_comes_with_the_next_match():
    probe = Probe()
    path = live_yard(probe)
    write("yard/hero.gd", Path("yard/hero.gd").read_text().replace('"limit": limit', '"twice": TWICE'))
    with workbench.live(path) as game:
        settled(game)
        game.change(set={"a.pace": 3})
        assert (settled(game).held_back, probe.next()["twice"]) == (("pace",), 4)
        game.restart()
        assert (settled(game).held_back, probe.next()["twice"]) == ((), 6)


def test_saving_the_preset_changes_the_game_and_a_broken_one_does_not():
    probe = Probe()
    with workbench.live(live_yard(probe), preset(6)) as game:
        settled(game)
        assert probe.next()["limit"] == 6
        preset("oops")
        assert "mine.toml" in until(lambda: game.status.problem)
        assert probe.next()["limit"] == 6
        preset(8)
        until(lambda: probe.next()["limit"] == 8)
        until(lambda: not game.status.problem)


def test_only_declared_places_are_set_and_only_this_user_can_give_orders():
    probe = Probe()
    with workbench.live(live_yard(probe)) as game:
        settled(game)
        folder = game._link.folder
        order = json.loads((folder / "orders.jsonl").read_text().split("\n")[0])
        places = {"limit": 'Object(Node, "name": "x")', "steps": "-9000", "pace": "9"}
        with (folder / "orders.jsonl").open("a") as orders:
            print(json.dumps(order | {"serial": 99, "places": places}), file=orders)
        until(lambda: '"heard":99' in (folder / "results.jsonl").read_text())
        seen = probe.next()
        assert (seen["limit"], seen["steps"] > 0, folder.stat().st_mode & 0o077) == (5, True, 0)
    assert not folder.exists()


def test_if_the_game_dies_the_workbench_says_so_and_has_the_values():
    probe = Probe()
    with workbench.live(live_yard(probe), set={"a.limit": 7}) as game:
        os.kill(probe.next()["pid"], signal.SIGKILL)
        status = game.wait()
        game.change(set={"a.pace": 4})
    assert (status.stage, "signal 9" in status.failure) == ("closed", True)
    assert dict(game.setup.matchup.players[0].params) == {"limit": 7, "pace": 4}


def test_if_the_workbench_dies_a_paused_game_goes_on(monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # Nobody is left to remove the link's folder.
    probe = Probe()
    path = live_yard(probe)
    orders = Path("yard/addons/workbench/live/orders.gd")
    write(orders, orders.read_text().replace("SILENCE_MSEC := 5000", "SILENCE_MSEC := 1500"))
    script = (
        "import os, sys, workbench\nfrom tests.support.live import settled\n"
        "game = workbench.live(sys.argv[1], set={'a.limit': 7})\nsettled(game)\ngame.pause()\nsettled(game)\n"
        "os.kill(os.getpid(), 9)"
    )
    root = str(Path(__file__).parents[3])
    died = subprocess.run([sys.executable, "-c", script, path], env=os.environ | {"PYTHONPATH": root})
    try:
        probe.next()
        assert (died.returncode, probe.next()["limit"]) == (-9, 7)
    finally:
        os.kill(json.loads(probe.lines()[0])["pid"], signal.SIGKILL)


@contextmanager
def run_from_the_editor():
    command = [program("godot4"), "--headless", "--max-fps", "60", "--path", "yard", "res://yard.tscn"]
    with child_process(command, stdout=subprocess.DEVNULL):
        yield


@pytest.mark.parametrize("own", [None, '[application]\r\nconfig/name="Yärd"'.encode()])
def test_a_game_from_the_editor_joins_and_the_project_is_left_as_it_was(own):
    probe = Probe()
    path = live_yard(probe)
    if own:
        write("yard/override.cfg", own)
    before = {each: each.read_bytes() for each in Path("yard").iterdir() if each.is_file()}
    with workbench.live(path, set={"a.limit": 7}, editor=True) as game:
        until(lambda: game._link)
        assert Path("yard/project.godot").read_bytes() == before[Path("yard/project.godot")]
        with run_from_the_editor():
            assert probe.next()["limit"] == 7
            game.change(set={"a.limit": 3, "a.pace": 5})
            assert (settled(game).held_back, probe.next()["limit"]) == (("pace",), 3)
        left_by_a_crash = Path("yard/override.cfg").read_bytes()
    assert {each: each.read_bytes() for each in Path("yard").iterdir() if each.is_file()} == before
    write("yard/override.cfg", left_by_a_crash)
    with run_from_the_editor():
        assert probe.next()["limit"] == 5


def test_the_link_to_the_editor_outlasts_an_edit_of_the_very_number():
    probe = Probe()
    with workbench.live(live_yard(probe), set={"a.limit": 7}, editor=True) as game:
        link = until(lambda: game._link)
        write("yard/hero.gd", Path("yard/hero.gd").read_text().replace("limit := 5", "limit := 3"))
        game.mark_outdated()
        until(lambda: '"first": "3"' in (link.folder / "plan.json").read_text())
        with run_from_the_editor():
            assert (probe.next()["limit"], game._link) == (7, link)


def test_the_command_tells_of_each_match_until_the_game_closes(command):
    path = live_yard(Probe())
    with Path("yard/hero.gd").open("a") as script:
        script.write("func _process(_delta):\n    if steps > 9: get_tree().quit()\n")
    printed = command(f"live {path} {preset(1)} --json")
    (match,) = json.loads(printed.out)["matches"]
    assert (match["outcome"], match["changed"]) == ("lost", False)
    assert read_synopsis(Path(match["replay"])).start["a"]["params"]["limit"] == 1
    assert "You lost after" in printed.err
    assert "The game has closed." in printed.err
    header, _, wins, *_ = command(f"measure {match['replay']}").out.strip().splitlines()
    assert (header.split()[1], wins.split()[:2]) == ("Player", ["win_rate", "0.0%"])


def test_what_cannot_be_played_live_is_refused(command):
    path = live_yard(Probe())
    assert "Play tab" in command("live bump", status=2).err
    assert "speed" in command(f"live {path} --speed 99", status=2).err
    assert "only values" in command(f"live {path} --editor --bot idle", status=2).err

"""A stepped game of the user's own has all that a built-in one has."""

import gc
import json
import os
import re
import subprocess
import sys
import weakref
from importlib import import_module
from pathlib import Path

import pytest

import workbench
from tests.support.helpers import ROOT, write
from workbench.backends.compiled import caches, compilation
from workbench.backends.loading import installed
from workbench.storage import games

CROSSING = ROOT / "examples/crossing"


@pytest.mark.usefixtures("qapp")
def test_the_example_has_every_command(command):
    game = f"'{CROSSING}'"
    assert "It has two roles" in command(f"check-game {game}").out
    easy, hard = (json.loads(command(f"run {game} {a} regular -n 500 --json").out) for a in ("easy", "hard"))
    assert easy["metrics"]["accuracy"]["high"] < hard["metrics"]["accuracy"]["low"]
    assert "Hard" in command(f"compare {game} easy hard --against regular -n 200").out
    assert "win_rate" in command(f"sweep {game} medium regular --vary a.spread=0:3:3 -n 100").out
    assert "confirmed" in command(f"tune '{CROSSING / 'design.toml'}' --game {game} -o tuned.toml").out
    command(f"export {game} tuned.toml --format lua -o ai")
    assert "spread = " in next(Path("ai").glob("*.lua")).read_text()
    command(f"record {game} tuned.toml regular --match 3 -o three.replay")
    assert "Ending" in command("replay three.replay").out
    command("gif three.replay --stock 1 -o three.gif")
    assert Path("three.gif").read_bytes().startswith(b"GIF8")


def test_a_person_can_play_the_example():
    match = workbench.watch(workbench.set_up(CROSSING, "easy"), person=1)
    before = match.scene().sprites[1].position
    match.gesture(next(button.code for button in match.buttons if button.label == "Up"))
    match.play(10)
    assert match.scene().sprites[1].position[1] == pytest.approx(before[1] + 1)


def test_a_built_in_game_takes_another_brain_and_keeps_its_presets_and_design():
    built_in, path = workbench.run("bump", "hard", "easy", matches=2), ROOT / "examples/bump_brain.py"
    workbench.set_compiling(False)  # it would take as long as Bump! does, twice
    assert workbench.run(path, "hard", "easy", matches=2).to_dict() == built_in.to_dict()
    assert workbench.run("bump", "default", "medium", set={"a.brain": "careful"}, matches=2).wins == 2
    assert "careful" in workbench.open_design("bump").game.brains


def test_the_names_that_the_guide_makes_public_are_there():
    guide = (ROOT / "docs/stepped-games.md").read_text("utf-8")
    rows = re.findall(r"^\| `(\w+\.\w+)` \| (.+?) \|", guide, re.M)
    assert len(rows) == 7
    for module, names in rows:
        assert set(re.findall(r"`(\w+)`", names)) <= set(vars(import_module(f"workbench.games.{module}")))


def test_a_game_is_vetted_once_and_old_versions_are_let_go(dice, monkeypatch):
    game = workbench.load_game(dice())
    wins = workbench.run(game, set={"a.skill": 0.6}, matches=100).wins
    old, parent = weakref.ref(game), caches.CodeCache(game).folder.parent
    for number in range(20):
        os.utime(write(parent / f"old_{number}" / "complete", "").parent, (0, 0))

    assert not compilation.is_cached(workbench.load_game(dice("0.5, 0, 1", "0.5, 0, 2")))
    monkeypatch.setattr(compilation, "trial", None)
    game = workbench.load_game(dice())
    assert compilation.is_cached(game)
    assert workbench.run(game, set={"a.skill": 0.6}, matches=100).wins == wins
    assert len(list(parent.iterdir())) == 10
    gc.collect()
    assert old() is None


def test_uncompiled_it_plays_the_same_and_stops_at_a_breakpoint(dice, command):
    line = f"run '{dice()}' default default -n 100 --json"
    assert command(line).out == command(f"{line} --uncompiled").out
    path = dice("    tally.pips +=", "    breakpoint()\n    tally.pips +=")
    debugged = subprocess.run(
        [sys.executable, "-m", "workbench", "run", path, "default", "default", "-n", "1", "--uncompiled"],
        input="p f'seat {seat} at {state.tick}'\nc\nc\n",
        env=os.environ | {"PYTHONBREAKPOINT": "", "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert "seat 0 at 25" in debugged.stdout
    assert "win_rate" in debugged.stdout


COIN = """\
import random
from workbench.model import PythonGame, Settings, role_of

def play(seed):
    return {"scores": [1, random.random() * 2]}

GAME = PythonGame(name="coin", title="Coin", roles=(role_of(Settings),), play=play)
"""
ENTRY_POINTS = """\
[workbench.games]
aardvark = arcade.broken:GAME
bump = arcade.coin:GAME
coin = arcade.coin:GAME
dice = arcade.dice:GAME
misnamed = arcade.coin:GAME
"""


def test_packages_register_games_and_a_broken_one_spoils_no_other(command, monkeypatch, request):
    write("site/arcade/__init__.py", "print('Welcome')")
    write("site/arcade/dice.py", (ROOT / "tests/support/dice.py").read_text())
    write("site/arcade/coin.py", COIN)
    write("site/arcade/broken.py", "\nimport nowhere")
    write("site/arcade-1.dist-info/METADATA", "Name: arcade\nVersion: 1\n")
    write("site/arcade-1.dist-info/entry_points.txt", ENTRY_POINTS)
    monkeypatch.syspath_prepend(site := Path("site").resolve())
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    installed.cache_clear()
    request.addfinalizer(installed.cache_clear)

    assert {"aardvark", "dice", "nectar"} < {each["name"] for each in json.loads(command("list --json").out)}
    assert games.find_game(None).title == games.game_titles()["bump"] == "Bump!"
    assert workbench.open_design("bump")
    assert "broken.py, line 2: ModuleNotFoundError" in command("list aardvark", status=2).err
    assert "whose name is 'misnamed'" in command("list misnamed", status=2).err
    assert workbench.check_game("aardvark").first_failure.name == "loads"
    for game in "dice", "coin":
        assert 0 < workbench.run(game, matches=20).wins < 20
    assert not caches.is_built_in(games.find_game("dice"))

"""From `new-game` to a tuned export, through the workbench and the real engines."""

import json
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import workbench
from tests.support.engines import run
from tests.support.helpers import ROOT, program, write

HERE = Path(__file__).parent


def build(made):
    for command in map(shlex.split, made.commands):
        if command[0] != "workbench":
            subprocess.run([program(command[0]), *command[1:]], check=True, capture_output=True, timeout=120)


def edit(path, old, new):
    text = Path(path).read_text("utf-8")
    assert old in text
    write(path, text.replace(old, new))


@pytest.mark.parametrize(("kind", "better"), [("godot", {"a.speed": 600}), ("unity", {"a.wobble": 0.5})])
def test_a_template_runs_as_generated(kind, better, request):
    if kind == "godot":
        request.getfixturevalue("godot")
    made = workbench.new_game("trial", kind, "my gäme")
    build(made)
    even, uneven = (
        workbench.run(made.path, "default", "default", set=each, matches=100) for each in ({}, better)
    )
    assert 0.3 < even.metrics["win_rate"].value < 0.6
    assert uneven.metrics["win_rate"].value > 0.8
    assert workbench.record(made.path, "default", "default", match=3).synopsis.frames > 100


@pytest.mark.usefixtures("godot")
def test_a_project_needs_only_the_end_of_a_match_written():
    project = shutil.copytree(HERE / "dungeon", Path("My dungéon"))
    before = {path: path.read_bytes() for path in project.rglob("*.*")}
    made = workbench.new_game("goblin", "godot", into=project, script="actors/goblin.gd")
    assert {path: path.read_bytes() for path in before} == before
    assert "default = 90.0" in made.path.read_text("utf-8"), "as goblin.tscn has it"

    def play(**changes):
        return workbench.run(made.path, "default", "default", matches=10, set=changes)

    assert "write _tick in workbench_match.gd" in play(**{"a.size": 1.1}).failures.first[0].reason

    script = project / "workbench_match.gd"
    edit(script, "\tstart(scene)", "\tEvents.hero_died.connect(finish.bind([1, 0]))\n\tstart(scene)")
    edit(script, "\tfail(", "\tif seconds > 1.0:\n\t\tfinish([0, 1])\n\t# ")
    fast = {"a.moveSpeed": 300, "a.temper": "fierce"}
    assert [play(**each).metrics["win_rate"].value for each in ({"a.moveSpeed": 20}, fast)] == [0, 1]
    replay = workbench.record(made.path, "default", "default", set={"a.moveSpeed": 20})
    assert [len(replay.scene(frame).sprites) for frame in (0, 20)] == [0, 1], (
        "the goblin is drawn once it is there"
    )


@pytest.mark.usefixtures("godot")
def test_sumo_is_tuned_and_exported_and_godot_plays_the_export():
    shutil.copytree(ROOT / "examples" / "sumo", "sumo")
    game = workbench.load_game("sumo/game.toml")
    others = {"a.aim": "inside", "a.urges": "dodge, recover, attack", "a.attacks": "7:2:1", "a.dashes": 2}
    others["rules.closing_seconds"] = 5  # as in bouts.gd
    tuned = workbench.tune("sumo/design.toml", set=others, matches=800, output="tuned.toml")
    assert tuned.met
    assert tuned.params["effort"] > 0.7, "the default is too weak"

    workbench.export(game, "tuned.toml", "godot", "sumo/ai")
    shutil.copy(HERE / "hosts" / "bouts.gd", "sumo")
    options = "--headless", "--no-header", "--fixed-fps", "60", "--path", "sumo", "--script", "bouts.gd"
    loaded, wins = map(json.loads, run("godot", *options, "--", "res://ai/tuned.tres", "200").splitlines())
    assert loaded[:2] == pytest.approx([tuned.params["effort"], tuned.params["reaction_seconds"]])
    assert loaded[2:] == [2, True, 2, [1, 0, 2], pytest.approx([0.7, 0.2, 0.1])]
    assert wins / 200 == pytest.approx(tuned.scorecard.metrics["win_rate"].value, abs=0.12)


@pytest.mark.usefixtures("godot", "qapp")
def test_a_floor_is_drawn_under_both_players_when_the_seats_are_swapped():
    path = workbench.new_game("trial", "godot").path
    replay = workbench.record(path, "default", "default", match=1, set={"rules.coins_to_win": 1})
    workbench.save_gif(replay, "match.gif")
    with Image.open("match.gif") as gif:
        pixels = np.array(gif.convert("RGB"), int)[gif.height // 4 :]  # below the scoreboard
    warmth = pixels[..., 0] - pixels[..., 2]
    assert warmth.min() < -100, "A, in blue"
    assert warmth.max() > 150, "B, in orange"

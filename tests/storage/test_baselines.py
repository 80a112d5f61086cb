"""A pinned baseline keeps its figures, whatever becomes of the game."""

import json
import shutil
from pathlib import Path

import pytest

import workbench
from tests.support.helpers import quick_game, write

TABLES = """
[roles.bot]
params.skill = { min = 0, max = 1, default = 0.5 }
metrics.hits = { per = "matches" }
[roles.foe]
params.skill = { min = 0.0, max = 1.0, default = 0.50 }
"""
PLAY = """
def play(players):
    won = random.random() < players[0]["skill"] - players[1]["skill"] + 0.8
    return {"scores": [int(won), int(not won)], "metrics": [{"hits": 2 * won, "shots": 3}, {}]}
"""
PROJECT = 'format = 1\ngame = "edge"  # mine\nmatches = 400\n'
FIGURES = Path("workbench.baseline.json")


@pytest.fixture
def run(command):
    quick_game("edge", TABLES, PLAY)
    write("workbench.toml", PROJECT)
    return lambda more="": json.loads(command(f"run --game game.toml --workers 1 --json {more}").out)


def change(printed, metric="win_rate"):
    return printed["difference_from_baseline"][metric]["value"]


@pytest.mark.parametrize("edit", [("+ 0.8", "+ 0.3"), ("default = 0.5 ", "default = 0.3 ")])
def test_a_baseline_written_by_hand_keeps_the_figures_of_its_first_run(run, edit):
    write("workbench.toml", PROJECT + "[baseline]\nmatches = 400\n")
    first = run()
    assert (change(first), first["baseline"]["also_changed"]) == (0, [])
    quick_game("edge", TABLES.replace(*edit), PLAY.replace(*edit))
    after = run()
    assert after["baseline"]["metrics"] == first["metrics"]
    assert after["baseline"]["a"] == first["a"]
    assert after["difference_from_baseline"]["win_rate"]["high"] < 0
    assert "game" in after["baseline"]["also_changed"]

    write("workbench.toml", PROJECT + "[baseline]\nmatches = 40\n")
    assert run()["baseline"]["matches"] == 40


def test_a_difference_says_what_it_is_between(run, command):
    run("--pin")
    assert "# mine" in Path("workbench.toml").read_text()
    assert run("--set a.skill=0.4")["baseline"]["also_changed"] == []
    assert run("--set a.skill=0.4 --set b.skill=0.2")["baseline"]["also_changed"] == ["opponent"]
    printed = " ".join(command("run --game game.toml --set b.skill=0.2").out.split())
    assert "Default v Default (Skill 0.2) · 400 matches, minus the baseline Default v Default" in printed
    assert "Differences include the effect of another opponent." in printed


def test_a_metric_that_was_redefined_has_no_difference_and_pinning_again_starts_afresh(run):
    run("--pin")
    quick_game("edge", TABLES.replace("matches", "shots"), PLAY)
    assert (change(run()), change(run(), "hits")) == (0, None)
    run("--pin")
    assert change(run(), "hits") == 0


def test_a_clone_has_every_figure_of_the_baseline():
    write("game/workbench.toml", 'format = 1\ngame = "nectar"')
    setup = workbench.set_up("nectar", "hard", "easy", matches=30)
    workbench.pin_baseline(setup, result := workbench.run(setup), "game")
    shutil.move("game", "clone")
    kept = workbench.open_project("clone").pinned.result
    kept, result = (each.to_dict(distributions=True) | {"death_map": None} for each in (kept, result))
    assert kept == result


@pytest.mark.parametrize("damage", [('"wins"', '"winz"'), ('"xx": "', '"xx": "x'), ("{", "<<<<<<< HEAD\n{")])
def test_damaged_figures_are_named_and_never_replaced_in_silence(run, command, damage):
    run("--pin")
    write(FIGURES, FIGURES.read_text().replace(*damage, 1))
    assert "workbench.baseline.json" in command("run --game game.toml", status=2).err

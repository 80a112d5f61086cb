import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import workbench
from tests.support import duel
from tests.support.designer import DESIGN
from tests.support.helpers import PRESET, write
from workbench import system_libraries
from workbench.cli.commands import all_commands
from workbench.storage.projects import Project, write_project

pytestmark = pytest.mark.quick


def test_list_shows_games_and_all_that_a_game_declares(command):
    assert "bump" in command("list").out
    listing = command("list bump").out
    for word in "chaser", "player_model", "random_reduction", "top_speed", "inertial_suicide_rate", "expert":
        assert word in listing
    assert json.loads(command("list bump --json").out) == workbench.describe_game("bump")


def test_list_shows_the_designs_of_that_game_and_what_is_wrong_with_one(command, home):
    for name, text in {"mine": DESIGN, "odd": DESIGN.replace("hard", "soft"), "duel": duel.DESIGN}.items():
        write(home / f"designs/{name}.toml", text)
    mine, odd, shipped = json.loads(command("list bump --json").out)["designs"]
    assert (mine["title"], mine["against"], shipped["name"]) == ("Level 1", ["beginner", "easy"], "bump")
    assert "unknown preset 'soft'" in odd["problem"]
    assert "Level 1" in command("list bump").out.partition("Designs")[2]


def test_run_prints_the_documented_json(command):
    printed = json.loads(command("run bump hard default -n 500 --seed 3 --set b.max_t=0.4 --json").out)
    assert printed == workbench.run("bump", "hard", set={"b.max_t": 0.4}, matches=500, seed=3).to_dict()
    assert (printed["game"], printed["seed"], printed["matches"]) == ("bump", 3, 500)
    assert printed["wins"] + printed["draws"] + printed["losses"] == 500
    assert list(printed["metrics"]) == [
        metric["name"] for metric in workbench.describe_game("bump")["metrics"]
    ]
    ours, theirs = printed["metrics"]["win_rate"], printed["opponent_metrics"]["win_rate"]
    assert ours["low"] < ours["value"] == printed["wins"] / 500 < ours["high"]
    assert theirs["low"] == pytest.approx(1 - ours["high"])


def test_a_metric_without_cases_is_null_or_a_dash(command):
    line = "run bump default default -n 50 --set a.brain=idle"
    assert json.loads(command(f"{line} --json").out)["metrics"]["aggression"]["value"] is None
    assert next(row for row in command(line).out.splitlines() if "aggression" in row).split()[1] == "–"


def test_changes_apply_together_in_any_order(command):
    line = "run bump medium medium -n 9 --json --set a.min_t=0.5 --set a.focus=1 --set A.maxT=0,6"
    played = json.loads(command(f"{line} --set a.brain=wanderer").out)["a"]
    assert played == {"brain": "wanderer", "params": {"min_t": 0.5, "max_t": 0.6, "focus": 1}}


def test_the_csv_has_one_row_for_each_match(command):
    wins = json.loads(command("run bump easy hard -n 700 --csv out/rows.csv --json").out)["wins"]
    rows = list(csv.DictReader(Path("out/rows.csv").read_text().splitlines()))
    assert [int(row["match"]) for row in rows] == list(range(700))
    assert sum(int(row["a_score"]) > int(row["b_score"]) for row in rows) == wins


def test_run_alone_plays_the_project_against_its_baseline(command):
    setup, baseline = (workbench.set_up("bump", name, matches=400, seed=4) for name in ("hard", "medium"))
    write_project(Path(), Project(None, setup, baseline))
    printed = json.loads(command("run --json").out)
    assert printed["wins"] == workbench.run(setup).wins
    assert printed["difference_from_baseline"]["win_rate"]["low"] > 0.2
    assert "(noise)" in command("run").out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run chess easy easy", "unknown game 'chess'; use one of: bump"),
        ("run bump easy nope", "unknown preset 'nope'; use a path, or one of: easy, medium"),
        ("run bump easy gone.toml", "gone.toml: cannot read it"),
        ("run bump easy", "name two presets"),
        ("run hard easy", "unknown game 'hard'"),
        ("run dodgeball easy easy --set a.ball_order=0,1,2,2", "0, 1, 2, 3 in any order, each once"),
        ("run nectar easy easy --set a.healthy_mix=1:2", "a ratio of random : offensive : defensive"),
        ("run nectar easy easy --set rules.ladybird_cost=1", "are: ladybug_cost"),
        ("run", "name a game and its presets"),
        ("run bump easy easy --set a.max_t=99", "a: max_t must be a number from 0 to 60 s, not '99'"),
        ("run bump easy easy --set a.speed=1", "unknown parameter 'speed'; use one of: min_t, max_t"),
        ("run bump easy easy --set max_t=1", "must start with a., b. or rules."),
        ("run bump easy easy --set a.max_t", "has no value"),
        ("run bump easy easy --set rules.radius=9", "rules: the discs must start apart"),
        ("run bump easy easy -n 0", "matches must be a whole number from 1 to 1,000,000,000"),
        ("run bump easy easy -n 1e12", "matches must be"),
        ("run bump easy easy --seed -1", "seed must be a whole number from 0"),
        ("run bump easy easy --workers 0", "workers must be a whole number from 1 to 256"),
        ("run bump easy easy --csv .", "cannot write it"),
        ("rnu bump easy easy", "unknown command 'rnu'; use one of: list, run"),
    ],
)
def test_bad_input_gets_one_message(command, line, message):
    printed = command(line, status=2)
    assert message in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)


def test_a_refused_run_leaves_an_earlier_csv_alone(command):
    path = write("rows.csv", "precious")
    command("run bump easy easy --csv rows.csv --force --workers 0", status=2)
    assert path.read_text() == "precious"


def test_a_presets_text_is_printed_as_text(command, home):
    write(home / "presets/odd.toml", PRESET.replace('"Snappy"', r'"[red]:smile:\u001b[2J"'))
    printed = command("run bump odd odd -n 5").out
    assert "[red]:smile: [2J" in printed


def test_commands_import_no_qt_and_listing_no_numba():
    listing = "w.command_line('list')(['list', 'bump'], standalone_mode=False)"
    script = f"import sys, workbench.launcher as w; {listing}; print(*sys.modules)"
    modules = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | {"PYTHONUTF8": "1"}
    ).split()
    assert b"workbench.games.bump" in modules
    assert not {b"PySide6", b"numba", b"scipy.special", b"scipy.linalg"} & set(modules)


def test_help_lists_every_command_and_imports_none():
    printed = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "workbench", "--help"], capture_output=True, text=True
    )
    assert all(f"\n  {name} " in printed.stdout for name in all_commands())
    listed = [line.split()[0] for line in printed.stdout.partition("Commands:\n")[2].splitlines()]
    assert listed[:4] == ["list", "run", "check", "tune"]
    assert "typer" in printed.stderr
    assert "numpy" not in printed.stderr


@pytest.mark.parametrize("name", all_commands())
def test_every_command_has_its_own_help(command, name):
    assert "--uncompiled" in command(f"{name} --help").out


def test_missing_libraries_are_named_with_the_command_that_installs_them(command, monkeypatch):
    monkeypatch.setattr(system_libraries, "missing", lambda: ["libEGL.so.1"])
    monkeypatch.setattr(system_libraries.shutil, "which", lambda name: name == "apt-get")
    commands = "  sudo apt-get update\n  sudo apt-get install -y libegl1"
    advice = f"The window needs libEGL.so.1. Install with:\n{commands}"
    command("", status=advice)


def test_a_file_is_replaced_only_on_request(command):
    write("mine.csv", "mine")
    assert "--force" in command("run bump easy easy -n 5 --csv mine.csv", status=2).err
    assert Path("mine.csv").read_text() == "mine"
    command("run bump easy easy -n 5 --csv mine.csv --force")
    assert Path("mine.csv").read_text().startswith("match,")

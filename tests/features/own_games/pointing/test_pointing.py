"""`new-game` sets up Graveyard by pointing, in real Godot."""

import json
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

import workbench
from tests.support.helpers import ROOT, program, write
from workbench.backends.cancellation import CancelToken
from workbench.backends.external.godot.installs import find_godot
from workbench.cli.commands import command_line
from workbench.features.own_games.pointing.checks import checked
from workbench.features.own_games.pointing.choices import NamedPlace, ProjectChoices
from workbench.features.own_games.pointing.numbers import find_tunable, tunables
from workbench.features.own_games.pointing.surveys import survey

MATCH = {"scene": "level.tscn", "player": "Hero", "start": ".:new_game", "lost": "Hero:died"}
EXTRAS = {
    ".godot/global_script_class_cache.cfg": "list=[]",  # This spares the import.
    "rules.gd": "extends Node\nconst GRACE := 2.5\nvar loot = {'gold': 30}\nvar coins := 0\n",
    "wave.gd": "extends Resource\n@export_range(1, 40) var count := 5\n",
    "waves.gd": "extends Node\n@export var waves: Array[Resource]\n@export var turn := PI / 2\n",
    "wäves.tscn": """[gd_scene format=3]
[ext_resource type="Script" path="res://waves.gd" id="1"]
[ext_resource type="Script" path="res://wave.gd" id="2"]
[ext_resource type="PackedScene" path="res://bat.tscn" id="3"]
[sub_resource type="Resource" id="1"]
script = ExtResource("2")
[node name="Waves" type="Node2D"]
script = ExtResource("1")
waves = Array[Resource]([SubResource("1")])
[node name="Queen" parent="." instance=ExtResource("3")]
damage = 4
""",
}


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def graveyard(folder, extras=EXTRAS):
    shutil.copytree(ROOT / "examples/graveyard", folder, ignore=shutil.ignore_patterns(".godot"))
    for name, text in extras.items():
        write(Path(folder, name), text)
    return Path(folder)


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    project = graveyard(tmp_path_factory.mktemp("survey") / "g")
    with (project / "project.godot").open("a") as settings:
        settings.write('\n[autoload]\nRules="*res://rules.gd"\n')
    return survey(project, str(program("godot4")), CancelToken())


def test_it_only_guesses_until_told_and_then_plays_a_match(capsys):
    program("godot4")
    project = graveyard("my gäme", {})
    before = contents(project)
    with pytest.raises(workbench.InputError, match="give --scene"):
        command_line("new-game")(
            ["new-game", "yard", "--kind", "godot", "--into", str(project), "--json"], standalone_mode=False
        )
    told = json.loads(capsys.readouterr().out)
    tuned = told["guesses"].pop("tune")
    assert told["guesses"] == {
        "scene": "level.tscn",
        "player": "Hero",
        "start": ["HUD/StartButton:pressed"],
        "won": [".:won"],
        "lost": ["Hero:died"],
        "score": ".:score",
    }
    assert {"level.tscn:Spawner:wait_time", "bat.tscn:.:speed", "zombie.tscn:.:speed"} <= set(tuned)
    assert {path.parts[1] for path in contents(project).keys() - before.keys()} == {".godot"}

    command_line("new-game")(shlex.split(told["command"])[1:], standalone_mode=False)
    printed = capsys.readouterr().out
    assert "The random player lost after" in printed
    assert "workbench train-bot 'my gäme/game.toml'" in printed
    assert before.items() < contents(project).items()
    speed = workbench.load_game(project / "game.toml").role(0).brains[0].params.parameters()["zombie_speed"]
    assert (speed.default, speed.group, speed.help) == (60, "Zombie", "Pixels a second.")
    assert "player.win_rate" in (project / "design.toml").read_text()


def test_a_second_run_updates_the_add_on_and_changes_only_what_is_given():
    program("godot4")
    project = graveyard("g")
    tune = ["gap=level.tscn:Spawner:wait_time"]
    game = workbench.new_game(
        "yard", "godot", into=project, tune=tune, metric=[".:kills", ".:score"], **MATCH
    ).path
    assert "match_seconds.median" in (project / "design.toml").read_text()
    write(game, game.read_text().replace("max = 1.8", "max = 3  # mine").replace("\n", "\r\n"))
    write(project / "addons/workbench/errors.gd", "# my edit")
    made = workbench.new_game("yard", "godot", into=project, won=".:kills >= 3", tune="bat.tscn:Health:hp")
    assert made.first_match.outcome in ("won", "lost")
    assert made.choices.to_dict() == {
        "scene": "level.tscn",
        "player": "Hero",
        "start": [".:new_game"],
        "won": [".:kills >= 3"],
        "lost": ["Hero:died"],
        "seconds": 120,
        "score": "",
        "tune": [*tune, "bat_health_hp=bat.tscn:Health:hp"],
        "metric": ["kills=.:kills", "final_score=.:score"],
    }
    assert "max = 3  # mine" in game.read_text()
    assert "player.win_rate" in (project / "design.toml").read_text()
    assert [path.read_text() for path in project.glob(".workbench/*/errors.gd")] == ["# my edit"]

    before = contents(project)
    with pytest.raises(workbench.InputError, match="a parameter's name"):
        workbench.new_game("yard", "godot", into=project, tune="no good=bat.tscn:.:speed")
    assert not workbench.new_game("yard", "godot", into=project).files
    assert contents(project) == before
    assert tomllib.loads(game.read_text())["name"] == "yard"


def test_each_number_is_offered_where_the_project_sets_it(found):
    offered = {str(each.address): each.number.value for each in tunables(found)}
    assert (
        offered.items()
        >= {
            "rules.gd:.:GRACE": 2.5,
            "rules.gd:.:loot:gold": 30,
            "wäves.tscn:.:waves:0:count": 5,
            "wäves.tscn:Queen:damage": 4,
            "bat.tscn:.:damage": 1,
            "zombie.tscn:Health:hp": 2,
        }.items()
    )
    assert not offered.keys() & {"wäves.tscn:Queen:speed", "rules.gd:.:coins", "enemy.gd:.:speed"}


@pytest.mark.parametrize(
    ("typed", "table"),
    [
        ("wäves.tscn:.:waves:0:count", {"kind": "whole", "min": 1, "max": 40}),
        ("wäves.tscn:Waves:turn", {"at": "wäves.tscn:.:turn", "default": pytest.approx(1.570796)}),
        ("res://zombie.tscn:$Shape:shape:radius", {"kind": "number", "min": 6, "max": 24}),
        ("level.tscn:Hero:weapon:damage", {"at": "pistol.tres:.:damage", "kind": "whole"}),
        ("level.tscn:Spawner:one_shot", {"default": False}),
    ],
)
def test_a_number_gets_its_slider(found, typed, table):
    made = find_tunable(found, typed).table(found)
    assert {key: made[key] for key in table} == table


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        ({"scene": "levle.tscn"}, "nearest are level.tscn"),
        ({"scene": "../level.tscn"}, "outside the project"),
        ({"player": "hero"}, "no node 'hero'; the nearest are Hero"),
        ({"start": ("StartButton:pressed",)}, "nearest are HUD/StartButton"),
        ({"start": (".:newgame",)}, "nearest are new_game"),
        ({"start": ("Hero:hurt",)}, "hurt needs arguments"),
        ({"start": ("shot",)}, "nearest are shoot"),
        ({"lost": ("Hero:dead",)}, "nearest are died"),
        ({"lost": ("Hero:hurt",)}, "no signal or property"),
        ({"lost": ("Hero:hpp <= 0",)}, "no property 'hpp'; the nearest are hp"),
        ({"won": ("Rules:coins = 3",)}, "has =="),
        ({"metric": (NamedPlace("", "bat.tscn:.:kiled"),)}, "nearest are killed"),
    ],
)
def test_a_slip_is_refused_with_the_nearest_names(found, slip, message):
    with pytest.raises(workbench.InputError, match=message):
        checked(found, ProjectChoices(**{"scene": "level.tscn", "player": "Hero"} | slip))


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("bat.tscn:.:sped", "nearest are speed"),
        ("level.tscn:Spawner:wait", "wait_time"),
        ("level.tscn:Hero:hp", "as the game runs"),
    ],
)
def test_what_is_no_number_is_refused(found, typed, message):
    with pytest.raises(workbench.InputError, match=message):
        find_tunable(found, typed)


def fake_godot(path, version="4.6.stable.official"):
    write(path, f"#!/bin/sh\necho {version}").chmod(0o755)
    return str(Path(path).absolute())


def test_godot_is_found_where_people_have_it(monkeypatch):
    for name in "PATH", "GODOT", "GODOT4", "GODOT_BIN":
        monkeypatch.setenv(name, "")
    monkeypatch.setenv("HOME", str(Path.cwd()))
    old = fake_godot("Downloads/Godot_v4.4.1-stable_linux.x86_64", "4.4.1.stable.official")
    with pytest.raises(workbench.InputError, match=r"is Godot 4\.4, and the add-on needs Godot 4\.5"):
        find_godot(old)
    new = fake_godot("Downloads/Godot_v4.10-stable/Godot_v4.10-stable_linux.x86_64", "4.10.stable.official")
    assert find_godot() == new
    inner = fake_godot("My Apps/Godot.app/Contents/MacOS/Godot")
    assert find_godot("My Apps/Godot.app") == find_godot(f' & "{inner}" ') == inner
    with pytest.raises(workbench.InputError, match=r"not a \.NET build"):
        find_godot(inner, csharp=True)
    with pytest.raises(workbench.InputError, match="there is no Godot at"):
        find_godot(r'"C:\Program Files\Godot\Godot.exe"')

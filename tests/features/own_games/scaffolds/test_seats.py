"""What `new-game` writes for each shape plays as that shape, in the real engines."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import workbench
from tests.support.helpers import program, write
from workbench.backends.cancellation import CancelToken
from workbench.features.own_games.checking.samples import Sampler
from workbench.storage.designs import read_design

pytestmark = pytest.mark.usefixtures("godot")

HERE = Path(__file__).parent
RIVAL = "extends Node2D\n@export_range(0, 9) var speed := 2.0\n"
SCENE = """\
[gd_scene format=3]
[ext_resource type="Script" path="res://rival.gd" id="1"]
[node name="Main" type="Node"]
"""


def built(kind, seats):
    made = workbench.new_game("trial", kind, seats=seats)
    for first, *rest in map(shlex.split, made.commands):
        if first != "workbench":
            subprocess.run([program(first), *rest], check=True, timeout=120)
    return made.path


def edit(path, pattern, new):
    text, count = re.subn(pattern, new, Path(path).read_text("utf-8"))
    assert count
    write(path, text)


def played(game, matches, changes):
    """Plays only these matches, without the audits of a run, which start the engine many more times."""
    setup = workbench.set_up(game, set=changes, matches=matches)
    return Sampler(setup.game, 1, CancelToken()).play([setup.job])[0].rows


def values(game, *names, **changes):
    """Returns the means of A's totals."""
    totals = played(game, 8, changes).totals(0)
    return [totals[name].mean() for name in names]


def target(game):
    """Returns the only target of the design beside the game."""
    (goal,) = read_design(
        Path(game).with_name("design.toml"), None, lambda _: workbench.load_game(game)
    ).goals
    return goal.gauge.name, goal.band.low


@pytest.mark.parametrize(
    ("kind", "seats", "changes", "win_rate"),
    [
        ("python", 1, {"a.speed": 5, "a.reaction": 0.1}, 0),
        ("godot", 1, {"a.speed": 400, "a.reaction_seconds": 0.1}, 0),
        ("unity", 1, {"a.health": 1}, 1),
        ("python", 8, {"rules.coins": 20, "a.reaction": 0.05, "b.reaction": 1.5, "b.wobble": 90}, 1),
        ("godot", 4, {"a.speed": 600, "a.reaction_seconds": 0, "b.speed": 100}, 1),
        ("unity", 3, {"a.wobble": 0.5, "b.wobble": 3}, 1),
    ],
)
def test_a_template_has_its_seats_and_a_design_for_them(kind, seats, changes, win_rate):
    game = built(kind, seats)
    assert values(game, "points", **changes) == [win_rate]
    assert target(game) == (("player.win_rate", 0.2) if seats == 1 else ("win_rate", round(1.25 / seats, 2)))
    assert len(workbench.record(game).scene(1).sides) == seats


@pytest.mark.parametrize("seats", [1, 2])
@pytest.mark.parametrize(
    ("kind", "script"),
    [("python", "game.py"), ("godot", "workbench_match.gd"), ("unity", "Assets/Workbench/WorkbenchMatch.cs")],
)
def test_a_template_s_time_limit_is_nobody_s_win(kind, script, seats):
    made = workbench.new_game("trial", kind, seats=seats)
    edit(f"trial/{script}", r"(TIME_LIMIT :?=|TimeLimit =) [\d.]+", r"\1 1")
    if kind == "unity":
        subprocess.run([program("mcs"), *shlex.split(made.commands[0])[1:]], check=True)
    assert values(made.path, "timeouts", "points", "draws") == [1, 0, 0]


def test_godot_reports_outcomes_scores_and_metrics_of_one_seat(project, answers):
    path = project("""
func _begin():
\tmatch match_seed:
\t\t1: finish(&"won")
\t\t2: finish("lost", {"hits": 7}, 0)
\t\t3: finish(12)
""")
    assert answers(path, [{"seed": seed, "players": [{}]} for seed in (1, 2, 3)]) == [
        {"outcome": "won", "seconds": 0, "metrics": [{}]},
        {"outcome": "lost", "scores": 0, "seconds": 0, "metrics": {"hits": 7}},
        {"scores": 12, "seconds": 0, "metrics": [{}]},
    ]


def into_godot(seats, nodes):
    write("p/project.godot", 'config_version=5\n[application]\nrun/main_scene="res://main.tscn"\n')
    write("p/.godot/global_script_class_cache.cfg", "list=[]")  # This spares the import.
    write("p/rival.gd", RIVAL)
    node = '[node name="R{}" type="Node2D" parent="."]\nscript = ExtResource("1")\n'
    write("p/main.tscn", SCENE + "".join(map(node.format, range(nodes))))
    return workbench.new_game("trial", "godot", into="p", script="rival.gd", seats=seats).path


@pytest.mark.parametrize(("seats", "win_rate"), [(1, 0), (None, 1)])
def test_a_godot_project_is_a_level_whose_design_is_about_the_player(seats, win_rate):
    game = into_godot(seats, 1)
    edit("p/workbench_match.gd", r"\tfail\(", '\tfinish("lost" if scene.get_child(0).speed > 5 else "won") #')
    assert values(game, "points", **{"a.speed": 9}) == [win_rate]
    assert target(game) == ("player.win_rate", 0.2)


def test_a_godot_project_s_rivals_take_a_seat_each():
    game = into_godot(4, 4)
    edit("p/workbench_match.gd", r'\tfail\("write', "\tfinish(seated.map(func(each): return each.speed)) #")
    assert values(game, "placing", "score", **{"a.speed": 1}) == [4, 1]
    edit(game, "seats = 4", "seats = 3")
    with pytest.raises(workbench.InputError, match="has 4 nodes with the AI's script, for 3 seats"):
        values(game)


@pytest.mark.parametrize("seats", [1, 4])
def test_rules_are_scaled_by_their_own_defaults_with_any_number_of_seats(seats):
    game = workbench.new_game("trial", "godot", seats=seats).path
    write("trial/goal.gd", "extends Node\nvar coins_to_win := 1\n")
    edit(game, r"max = 10\ndefault = \d", "max = 10\ndefault = 2")
    edit(game, r"\[.*metrics.*\]\n(\w.*\n)*", "")
    match = """extends "res://addons/workbench/match.gd"
func _begin():
\tvar goal = preload("goal.gd").new()
\tgoal.coins_to_win = 50
\tapply_to_all(rules, goal.get_script())
\tstart(goal)
\tfinish(players.map(func(_each): return goal.coins_to_win))
"""
    write("trial/workbench_match.gd", match)
    assert values(game, "score", **{"rules.coins_to_win": 4}) == [100]


@pytest.mark.parametrize(("edited", "ending"), [(False, '"lost"'), (True, "[1, 0]")])
def test_the_second_add_on_learns_outcomes_or_if_edited_plays_as_it_is(edited, ending):
    game = into_godot(None, 1)
    shutil.rmtree("p/addons")
    shutil.unpack_archive(HERE / "second_addon.zip", "p")
    if edited:
        edit("p/addons/workbench/match.gd", "var match_seed", "var mine\nvar match_seed")
    edit("p/workbench_match.gd", r"\tfail\(", f"\t{'mine = 1; ' * edited}finish({ending}) #")
    assert values(game, "points") == [1]


def test_a_unity_project_has_an_enemy_and_a_player():
    write("p/Assets/Foe.cs", "// mine")
    game = workbench.new_game("trial", "unity", into="p").path
    main = shutil.copy(HERE.parents[3] / "workbench/templates/unity/Program.cs", "p")
    subprocess.run([program("mcs"), "-out:p/game.exe", main, "-recurse:p/Assets/*.cs"], check=True)
    edit(game, "command = .*", 'command = ["mono", "game.exe"]')
    edit(game, '"Build", ', "")
    assert values(game, "points", **{"a.health": 1}) == [0]
    assert target(game) == ("player.win_rate", 0.2)

"""What `new-game --into` writes plays the project as it is, and its sliders always count."""

import shutil
import tomllib
from pathlib import Path

import pytest

import workbench
from tests.support.helpers import write

pytestmark = pytest.mark.usefixtures("godot")

FOE = """\
extends Node
@export var hp := 10
@export var speed := 2.0
@export var bold := false
@onready var health := hp
func _ready():
	pass
"""
FOE_SCENE = """\
[gd_scene format=3]
[ext_resource type="Script" path="res://foe.gd" id="1"]
[node name="Foe" type="Node"]
script = ExtResource("1")
hp = 100
speed = 4.0
"""
OGRE_SCENE = """\
[gd_scene format=3]
[ext_resource type="PackedScene" path="res://foe.tscn" id="1"]
[node name="Ogre" instance=ExtResource("1")]
hp = 300
bold = true
"""
MAIN_SCENE = """\
[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[ext_resource type="PackedScene" path="res://foe.tscn" id="2"]
[ext_resource type="PackedScene" path="res://ogre.tscn" id="3"]
[node name="Main" type="Node"]
script = ExtResource("1")
[node name="Foe" parent="." instance=ExtResource("2")]
[node name="Ogre" parent="." instance=ExtResource("3")]
"""
SPAWNER = """\
extends Node
func spawn(): return preload("res://foe.tscn").instantiate()
func _ready():
	var early = spawn()
	early.hp = 50
	add_child(early)
	var late = spawn()
	add_child(late)
	late.set("hp", 70)
	var doubled = spawn()
	add_child(doubled)
	doubled.hp *= 2
	add_child($Ogre.duplicate())
	var moved = $Ogre
	remove_child(moved)
	add_child(moved)
	move_child(moved, 1)
"""


def wired(foe=FOE, main="extends Node"):
    files = {"foe.gd": foe, "foe.tscn": FOE_SCENE, "ogre.tscn": OGRE_SCENE, "main.tscn": MAIN_SCENE}
    files["project.godot"] = 'config_version=5\n[application]\nrun/main_scene="res://main.tscn"\n'
    files[".godot/global_script_class_cache.cfg"] = "list=[]"  # This spares the import.
    for name, text in (files | {"main.gd": main}).items():
        write(f"p/{name}", text)
    made = workbench.new_game("foe", "godot", into="p", script="foe.gd")
    script = Path("p/workbench_match.gd")
    report = "scene.get_children().map(func(foe): return [foe.hp, foe.health, foe.speed, foe.bold])"
    ending = f"\tif seconds > 0.1:\n\t\tfail(JSON.stringify({report}))\n\t# "
    write(script, script.read_text("utf-8").replace("\tfail(", ending))
    return made


def ship(function, scaling):
    """Has the foe apply an exported preset with an hp of 120."""
    write("tuned.toml", 'format = 1\ngame = "foe"\nbrain = "enemy"\nname = "Tuned"\n[params]\nhp = 120\n')
    workbench.export("p/game.toml", "tuned.toml", "godot", "p/ai")
    call = f'Parameters.apply_preset(preload("res://ai/tuned.tres"), self{scaling})'
    constant = 'const Parameters := preload("res://addons/workbench/parameters.gd")'
    write("p/foe.gd", FOE.replace("pass", call).replace("_ready(", f"{function}(") + constant)


def defaults():
    tables = tomllib.loads(Path("p/game.toml").read_text("utf-8"))["roles"]["enemy"]["params"]
    return {name: table["default"] for name, table in tables.items()}


@pytest.fixture
def play(told):
    """For each foe: its hp, the health that it took from that as it got ready, its speed and its boldness."""
    return lambda **moved: told("p/game.toml", [1], **defaults() | moved)[0]


def test_instances_keep_their_values_at_the_defaults_and_their_ratios_otherwise(play):
    made = wired(main=SPAWNER)
    assert defaults() == {"hp": 100, "speed": 4.0, "bold": False}
    assert 'apply_preset(preset, self, {"hp": 100, "bold": false})' in made.notes[-1]
    hp, health, speed, bold = zip(*play(), strict=True)
    assert (hp, health) == ((100, 300, 50, 70, 200, 300), (100, 300, 50, 100, 100, 300))
    assert (set(speed), bold) == ({4}, (False, True, False, False, False, True))
    hp, health, speed, bold = zip(*play(hp=150, speed=3.0, bold=True), strict=True)
    assert (hp, health) == ((150, 450, 75, 105, 300, 450), (150, 450, 75, 150, 150, 450))
    assert (set(speed), set(bold)) == ({3}, {True})


def test_a_value_that_ready_overwrites_or_works_on_follows_its_slider(play):
    wired(FOE.replace("\tpass", "\thp = 40\n\thealth = hp\n\tspeed = speed * 2"))
    assert play()[0] == [40, 40, 8, False]
    assert play(hp=200, speed=5.0)[0] == [80, 80, 10, False]


@pytest.mark.parametrize("function", ["_ready", "_enter_tree"])
@pytest.mark.parametrize(("scaling", "ogre"), [("", 1), (', {"hp": 100}', 3)])
def test_sliders_play_what_their_export_will_in_place_of_a_preset(play, function, scaling, ogre):
    wired()
    ship(function, scaling)
    shipped, same, other = ([foe[0] for foe in play(**moved)] for moved in ({}, {"hp": 120}, {"hp": 60}))
    assert shipped == same == [120, 120 * ogre]
    assert other == [60, 60 * ogre]


@pytest.mark.parametrize(("scaling", "ogre"), [("", 1), (', {"hp": 100}', 3)])
def test_a_duplicate_or_a_foe_that_enters_again_is_not_given_its_preset_twice(play, scaling, ogre):
    main = "extends Node\nfunc _ready():\n\tadd_child($Ogre.duplicate())\n\t$Ogre.reparent($Foe)\n"
    wired(main=main + "\t$Foe/Ogre.reparent(self)\n")
    ship("_enter_tree", scaling)
    assert [foe[0] for foe in play()] == [120, 120 * ogre, 120 * ogre]
    assert [foe[0] for foe in play(hp=60)] == [60, 60 * ogre, 60 * ogre]


def test_a_value_that_comes_from_another_foe_s_is_not_scaled_again(play):
    wired(main="extends Node\nfunc _ready():\n\t$Foe.hp = $Ogre.hp / 2\n")
    assert [foe[0] for foe in play(hp=200)] == [300, 600]


def test_a_plain_string_gets_an_option_from_a_preset_as_it_does_from_a_slider(project, told):
    path = project("""
var tactic := "flank"
func _begin():
	Parameters.apply_preset(load("res://ai/tuned.tres"), self)
	fail(JSON.stringify([tactic]))
""")
    heading = path.read_text("utf-8").partition("[params.")[0]
    write(path, f'{heading}params.tactic = {{ options = ["flank", "head_on"], default = "flank" }}')
    write("tuned.toml", 'format = 1\ngame = "trial"\nname = "Tuned"\n[params]\ntactic = "head_on"\n')
    workbench.export(path, "tuned.toml", "godot", "trial/ai")
    assert told(path, [1]) == [["head_on"]]


def test_the_match_script_has_the_last_word(project, told):
    path = project("""
func _begin():
	var collector = preload("collector.gd").new()
	apply(players[0], collector)
	collector.speed = players[0].speed / 2
	start(collector)
	fail(JSON.stringify([collector.speed]))
""")
    assert told(path, [1], speed=100) == [[50]]


def test_a_shared_resource_is_scaled_once_in_each_match(project, told):
    stats = (
        '[gd_resource type="Resource" format=3]\n[ext_resource type="Script" path="res://stats.gd" id="1"]\n'
    )
    files = {
        "stats.gd": "extends Resource\n@export var speed := 1.0\n",
        "stats.tres": f'{stats}[resource]\nscript = ExtResource("1")\nspeed = 30.0\n',
        "holder.gd": 'extends Node\nvar kinds := [preload("stats.tres")]\n',
    }
    match = """
func _begin():
	apply_to_all(players[0], preload("stats.gd"))
	for each in 3:
		add_child(preload("holder.gd").new())
	fail(JSON.stringify([get_child(2).kinds[0].speed]))
"""
    assert told(project(match, files), [1, 2], speed=600.0) == [[60]] * 2  # the default is 300


def test_the_first_add_on_plays_rightly_unless_it_was_edited_and_then_is_added_anew(play):
    wired()
    shutil.rmtree("p/addons")
    shutil.unpack_archive(Path(__file__).with_name("first_addon.zip"), "p")
    before = {path: path.read_bytes() for path in Path("p").rglob("*.*") if path.is_file()}
    assert [foe[0] for foe in play()] == [100, 300]
    assert {path: path.read_bytes() for path in before} == before

    write("p/addons/workbench/errors.gd", "# mine")
    with pytest.raises(workbench.GameError, match="which updates it"):
        play()
    workbench.new_game("foe", "godot", into="p")
    assert [foe[0] for foe in play()] == [100, 300]

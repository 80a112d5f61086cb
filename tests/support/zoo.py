"""A Godot project that keeps its values in every kind of place."""

import json
from pathlib import Path

from tests.support.engines import godot
from tests.support.helpers import write

FILES = {
    "project.godot": 'config_version=5\n\n[autoload]\n\nRun="*res://run.gd"\n',
    "run.gd": "extends Node\n\nstatic var rounds := 3\nvar lives = 5  # for each player\n",
    "actor.gd": '''\
extends Node2D

const HELP := """
var speed = 1.0
"""
const ARMOUR := 2
# var speed = 2.0
@export_range(0, 500, 1, "suffix:(px)") var speed := 100.0  # a second
@export
var hp: int = 10:
	set(value):
		hp = value
@export var flies: bool
@export var reach := Vector2(4, 5)
@export var größe := 1.5
@export var stats: Resource
@export var jump = 30 * 2.0
var patience = 7
@onready var wait := 0.5
var drops = {
	"coin": 0.5,  # it's the usual one, (mostly
	"gem": 0.25,
}
var odds := {"coin": 0.5, 2: [1, 8]}
''',
    "beast.gd": 'extends "actor.gd"\n\n@export var rage := 1.0\n',
    "stats.gd": "extends Resource\n\n@export var damage := 1\n@export var count := 2\n",
    "level.gd": 'extends Node\n\nconst Stats := preload("stats.gd")\n@export var waves: Array[Stats]\n',
    "claws.tres": """\
[gd_resource type="Resource" format=3]

[ext_resource type="Script" path="res://stats.gd" id="1_a"]

[resource]
resource_local_to_scene = true
script = ExtResource("1_a")
damage = 4
""",
    "goblin.tscn": """\
[gd_scene format=3]

[ext_resource type="Script" path="res://beast.gd" id="1_b"]
[ext_resource type="Resource" path="res://claws.tres" id="2_c"]

[sub_resource type="CircleShape2D" id="Circle_1"]
radius = 12.0

[node name="Goblin" type="Node2D"]
editor_description = "It's not this one:
[node name=\\"Gun\\" parent=\\".\\"]
speed = 1.0"
script = ExtResource("1_b")
hp = 20 ; it's (about right
stats = ExtResource("2_c")

[node name="Shape" type="CollisionShape2D" parent="."]
shape = SubResource("Circle_1")

[node name="Left Händ" type="Node2D" parent="."]
position = Vector2(3, -4)

[node name="Gun" type="Timer" parent="Left Händ"]
""",
    "big ogre.tscn": """\
[gd_scene format=3]

[ext_resource type="PackedScene" path="res://goblin.tscn" id="1_g"]

[node name="Ogre" instance=ExtResource("1_g")]
speed = 40.0
""",
    "level.tscn": """\
[gd_scene format=3]

[ext_resource type="Script" path="res://level.gd" id="1_l"]
[ext_resource type="PackedScene" path="res://goblin.tscn" id="2_g"]
[ext_resource type="PackedScene" path="res://big ogre.tscn" id="3_o"]
[ext_resource type="Script" path="res://stats.gd" id="4_s"]

[sub_resource type="Resource" id="Wave_1"]
script = ExtResource("4_s")

[sub_resource type="Resource" id="Wave_2"]
script = ExtResource("4_s")
count = 6

[node name="Level" type="Node"]
script = ExtResource("1_l")
waves = Array[ExtResource("4_s")]([SubResource("Wave_1"), SubResource("Wave_2")])

[node name="Spawner" type="Timer" parent="."]
wait_time = 2.0

[node name="Plain" parent="." instance=ExtResource("2_g")]

[node name="Chief" parent="." groups=["chiefs"] instance=ExtResource("2_g")]
hp = 99

[node name="Ogre" parent="." instance=ExtResource("3_o")]

[connection signal="timeout" from="Spawner" to="Spawner" method="stop"]
""",
}

# Each has its value, a new one, and the file that is to hold that.
CASES = {
    "goblin.tscn:.:hp": (20, 21, "goblin.tscn"),
    "goblin.tscn:.:speed": (100.0, 120.5, "goblin.tscn"),
    "goblin.tscn:.:flies": (False, True, "goblin.tscn"),
    "goblin.tscn:.:größe": (1.5, 2.5, "goblin.tscn"),
    "goblin.tscn:.:reach:y": (5.0, 6.5, "goblin.tscn"),
    "goblin.tscn:.:jump": (None, 70.0, "goblin.tscn"),
    "goblin.tscn:.:patience": (7, 9, "actor.gd"),
    "goblin.tscn:.:stats:damage": (4, 5, "claws.tres"),
    "goblin.tscn:Shape:shape:radius": (12.0, 0.00001, "goblin.tscn"),
    "goblin.tscn:Left Händ:position:y": (-4.0, -8.5, "goblin.tscn"),
    "goblin.tscn:Left Händ/Gun:wait_time": (None, 0.25, "goblin.tscn"),
    "big ogre.tscn:.:speed": (40.0, 45.0, "big ogre.tscn"),
    "big ogre.tscn:.:hp": (20, 60, "big ogre.tscn"),
    "big ogre.tscn:Left Händ:position:x": (3.0, 9.0, "big ogre.tscn"),
    "level.tscn:Spawner:wait_time": (2.0, 3.0, "level.tscn"),
    "level.tscn:.:waves:0:count": (2, 3, "level.tscn"),
    "level.tscn:.:waves:1:count": (6, 7, "level.tscn"),
    "level.tscn:Ogre:rage": (1.0, 4.0, "level.tscn"),
    "level.tscn:Ogre/Left Händ/Gun:wait_time": (None, 0.75, "level.tscn"),
    "claws.tres:.:count": (2, 8, "claws.tres"),
    "beast.gd:.:ARMOUR": (2, 3, "actor.gd"),
    "actor.gd:.:hp": (10, 11, "actor.gd"),
    "actor.gd:.:speed": (100.0, 90.0, "actor.gd"),
    "actor.gd:.:flies": (False, True, "actor.gd"),
    "actor.gd:.:drops:gem": (0.25, 0.125, "actor.gd"),
    "actor.gd:.:odds:2:1": (8, 16, "actor.gd"),
    "run.gd:.:lives": (5, 1, "run.gd"),
    "run.gd:.:rounds": (3, 4, "run.gd"),
}

GAME = """\
format = 1
name = "zoo"
command = ["godot4", "--headless", "--path", ".", "--script", "res://addons/workbench/runner.gd"]
"""
TABLES = """
[roles.enemy.params]
speed = { at = "goblin.tscn:.:speed", min = 10, max = 300 }
hp = { at = "goblin.tscn:.:hp", Default=20, min = 1, max = 200 }  # default = 20
patience = { at = "actor.gd:.:patience", min = 1, max = 20 }
jump = { at = "actor.gd:.:jump", default = 60, min = 1, max = 200 }
mood = { default = 1, min = 0, max = 5 }

[roles.player.params]
aim = { default = 1, min = 0, max = 5 }

[rules.gap]
at = "level.tscn:Spawner:wait_time"
default = 2.0
min = 0.5
max = 5
"""


def zoo(tables=TABLES, folder="."):
    """Writes the project, and returns its game.toml."""
    Path(folder).mkdir(exist_ok=True)
    for name, text in (FILES | {"game.toml": GAME + tables}).items():
        Path(folder, name).write_bytes(text.encode())
    return Path(folder, "game.toml")


def edit(path, old, new):
    content = Path(path).read_bytes()
    assert old.encode() in content
    Path(path).write_bytes(content.replace(old.encode(), new.encode(), 1))


def contents(folder="."):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


# It prints the value at each address, as Godot has it. An address with no file starts at the tree's root.
READER = """\
extends SceneTree

func _initialize() -> void:
	var values := []
	for address in OS.get_cmdline_user_args():
		if address.ends_with(".tres"):
			load("res://" + address).apply_to_game()
			continue
		var file := address.get_slice(":", 0)
		var found: Variant = load("res://" + file) if file else root
		if found is Script or found is PackedScene:
			found = found.new() if found is Script else found.instantiate()
			if found is Node:
				root.add_child(found)
		if found is Node:
			found = found.get_node(address.get_slice(":", 1))
		for key in address.split(":").slice(2):
			found = found[int(key) if key.is_valid_int() else key]
		values.append(found)
	print(var_to_str(values))
"""


def read_in_godot(addresses, *presets):
    """Puts the exported presets in place first, one after another."""
    arguments = (each.replace(" ", "%20") for each in (*presets, *addresses))
    return dict(zip(addresses, json.loads(godot(write("read.gd", READER), *arguments)), strict=True))

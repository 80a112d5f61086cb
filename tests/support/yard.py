"""A small Godot game for the supplied bot, whose hero runs any code. It has one wall and one prize."""

import json
import shutil
from pathlib import Path

from tests.support.helpers import ROOT, program, write

GAME = """format = 1
name = "yard"
command = [{godot}, "--headless", "--script", "res://addons/workbench/runner.gd", "--",
    "res://addons/workbench/pointed/match.gd"]
[match]
scene = "yard.tscn"
player = "Hero"
{match}
[roles.enemy]
[roles.player]
{metrics}
"""
SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://hero.gd" id="1"]
[ext_resource type="PackedScene" path="res://thing.tscn" id="2"]
[sub_resource type="CircleShape2D" id="1"]
[sub_resource type="RectangleShape2D" id="2"]
size = Vector2({wall})
[node name="Yard" type="Node2D"]
[node name="Hero" type="CharacterBody2D" parent="."]
position = Vector2(500, 300)
script = ExtResource("1")
[node name="Shape" type="CollisionShape2D" parent="Hero"]
shape = SubResource("1")
[node name="Wall" type="StaticBody2D" parent="."]
position = Vector2(500, 320)
[node name="Shape" type="CollisionShape2D" parent="Wall"]
shape = SubResource("2")
[node name="Prize" parent="." instance=ExtResource("2")]
position = Vector2(500, 450)
"""
THING = """[gd_scene format=3]
[ext_resource type="Script" path="res://thing.gd" id="1"]
[sub_resource type="CircleShape2D" id="1"]
[node name="Thing" type="Area2D"]
script = ExtResource("1")
[node name="Shape" type="CollisionShape2D" parent="."]
shape = SubResource("1")
"""
THING_SCRIPT = """extends Area2D
var velocity := Vector2.ZERO
func _physics_process(delta):
    position += velocity * delta
"""
HERO = """extends CharacterBody2D
signal stepped
var steps := 0
func shoot(way: Vector2):
    var shot = preload("res://thing.tscn").instantiate()
    shot.position = position
    shot.velocity = way.normalized() * 300
    add_sibling(shot)
func _physics_process(delta):
    steps += 1
    stepped.emit()
    {code}
    move_and_slide()
"""


def yard(*code, match="", metrics="", wall="400, 20"):
    """The wall is just below the hero, and the prize below that."""
    if not Path("yard").exists():
        shutil.copytree(ROOT / "workbench/templates/godot/addons", "yard/addons")
    write("yard/project.godot", "config_version=5\n")
    write("yard/yard.tscn", SCENE.format(wall=wall))
    write("yard/thing.tscn", THING)
    write("yard/thing.gd", THING_SCRIPT)
    write("yard/hero.gd", HERO.format(code="\n    ".join(code)))
    godot = json.dumps(str(program("godot4")))
    return write("yard/game.toml", GAME.format(godot=godot, match=match, metrics=metrics))

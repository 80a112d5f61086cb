"""Nothing of one Godot match reaches the next, or the user's own files."""

import os
from pathlib import Path

import pytest

from tests.support.helpers import write


def test_every_match_finds_the_game_as_at_its_launch(project, told):
    files = {path.name: path.read_text() for path in Path(__file__).with_name("leaky").iterdir()}
    autoloads = '[autoload]\nState="*res://state.gd"\nMusic="*res://music.tscn"\n'
    results = told(project("leaking.gd", files, autoloads), [1, 2, 1, 1])
    assert len({each.pop("process") for each in results}) == 1, "all this is reset without a new start"
    rolls = [each.pop("roll") for each in results]
    assert rolls[0] == rolls[2] != rolls[1]
    assert results == 4 * [
        {
            "scene": True,
            "autoload": [["dragon"], 1, 30, 1, False],
            "scene autoload": [3, 8, 5, True, "Field"],
            "statics": [0, {"rooms": [1]}, 1, 0],
            "resources": [30, 4, [], 0],
            "input": [False, 0, False],
            "pointer": 0,
            "engine": [60, False, 30],
            "settings": [980, 0],
        }
    ]


@pytest.mark.parametrize(
    ("files", "leaving"),
    [
        ({"held.gd": "static var roll := randi()"}, "pass"),
        ({}, "get_tree().create_timer(1.0).timeout.connect(get_tree().quit)"),
        ({}, "State.free()"),
    ],
)
def test_what_cannot_be_reset_gets_a_new_process(project, told, files, leaving):
    files = {"held.gd": "static var roll := 0", "state.gd": "extends Node"} | files
    match = f"""
func _begin():
	fail(JSON.stringify([OS.get_process_id(), preload("held.gd").roll, State.name]))
	{leaving}
"""
    first, second = told(project(match, files, '[autoload]\nState="*res://state.gd"\n'), [1, 2])
    assert first[0] != second[0]
    assert (first[1] != second[1]) == ("randi" in files["held.gd"])


def test_the_user_s_saves_and_logs_are_neither_read_nor_changed(project, told):
    own = Path(os.environ["XDG_DATA_HOME"], "godot", "app_userdata", "Trial")
    before = {write(own / name, "mine"): "mine" for name in ("save", "logs/godot.log")}
    saver = """extends Node
var found := FileAccess.file_exists("user://save")
func _init():
	FileAccess.open("user://save", FileAccess.WRITE).store_string("a match's")
"""
    match = "func _begin():\n\tfail(JSON.stringify([Saver.found]))\n"
    path = project(match, {"saver.gd": saver}, '[autoload]\nSaver="*res://saver.gd"\n')
    assert told(path, [1, 2]) == [[False], [False]]
    assert {file: file.read_text() for file in own.rglob("*") if file.is_file()} == before


def test_a_game_that_saves_into_its_project_changes_nothing_there(project, told):
    saver = """extends RefCounted
var options := ConfigFile.new()
func save():
	var best := int(FileAccess.get_file_as_string("res://best.txt"))
	FileAccess.open("best.txt", FileAccess.WRITE).store_string(str(best + 1))
	var had_options := options.load("res://options.cfg") == OK
	options.save("res://options.cfg")
	ProjectSettings.save()
	ResourceSaver.save(Curve.new(), "res://curve.tres")
	DirAccess.remove_absolute("res://old.txt")
	var has_options := options.load("res://options.cfg") == OK
	return [FileAccess.get_file_as_string("res://best.txt"), had_options, has_options]
"""
    match = 'func _begin():\n\tfail(JSON.stringify(preload("saver.gd").new().save()))\n'
    path = project(match, {"saver.gd": saver, "best.txt": "7", "old.txt": ""})

    def files():
        return {file: file.read_bytes() for file in path.parent.iterdir() if file.is_file()}

    before = files()
    assert told(path, [1, 2]) == [["8", False, True]] * 2
    assert files() == before


def test_autoloads_that_look_for_the_scene_find_it_as_at_a_launch(project, told):
    files = {
        "scenes.gd": "extends Node\nvar found\nfunc _ready():\n\tlook()\n"
        "func look():\n\tfound = get_tree().root.get_child(-1).name\n",
        "hud.gd": "extends Node\n@onready var title = Scenes.found\n",
    }
    match = """
func _begin():
	start(preload("field.tscn").instantiate())
	var is_translated := TranslationServer.get_locale() == "eo"
	fail(JSON.stringify([Scenes.found, Hud.title, AudioServer.bus_count, is_translated]))
	AudioServer.add_bus()
	TranslationServer.set_locale("eo")
"""
    path = project(match, files, '[autoload]\nScenes="*res://scenes.gd"\nHud="*res://hud.gd"\n')
    assert told(path, [1, 2]) == [["Field", "Field", 1, False]] * 2

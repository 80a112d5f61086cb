import json
import shutil

import workbench
from tests.support.helpers import ROOT, program, write

GAME = """format = 1
name = "graveyard"
command = [{godot}, "--headless", "--script", "res://addons/workbench/runner.gd", "--",
    "res://addons/workbench/pointed/match.gd"]
sources = ["*.gd", "*.tscn", "*.tres"]
match = {{ scene = "level.tscn", player = "Hero", start = [".:new_game"], lost = ["Hero:died"] }}

[roles.enemy.params]
gap = {{ at = "level.tscn:Spawner:wait_time", min = 0.1, max = 2 }}
bat_speed = {{ at = "bat.tscn:.:speed", min = 20, max = 300 }}
bat_size = {{ at = "bat.tscn:Shape:shape:radius", min = 5, max = 60 }}
zombie_speed = {{ at = "zombie.tscn:.:speed", min = 20, max = 300 }}
damage = {{ at = "enemy.gd:.:damage", min = 1, max = 5 }}

[roles.player]
"""
VALUES = {"a.gap": 0.55, "a.bat_speed": 200, "a.bat_size": 40, "a.zombie_speed": 150, "a.damage": 2}


def test_the_project_plays_after_apply_as_the_preset_did_before():
    shutil.copytree(ROOT / "examples/graveyard", "g")
    shutil.copytree(ROOT / "workbench/templates/godot/addons", "g/addons")
    game = write("g/game.toml", GAME.format(godot=json.dumps(str(program("godot4")))))
    workbench.save_preset(workbench.set_up(game, set=VALUES), "hard.toml")
    workbench.save_preset(workbench.set_up(game), "usual.toml")

    def seconds(preset):
        return workbench.run(game, preset, "random", matches=2, workers=1).metrics["match_seconds"].value

    usual, hard = seconds("default"), seconds("hard.toml")
    workbench.apply(game, "hard.toml")
    assert seconds("default") == hard != usual == seconds("usual.toml")

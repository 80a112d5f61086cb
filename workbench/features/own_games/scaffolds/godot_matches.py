"""The match script that a user's Godot project starts with."""

import json

from workbench.features.own_games.scaffolds.templates import Lineup

MATCH = "workbench_match.gd"
ABOUT_TICK = "which says when a match is over and who won"

_HEAD = """\
## One match for the workbench. {who}
extends "res://addons/workbench/match.gd"

## It should go straight into play, with no menu.
const SCENE := preload({scene})

"""
_LEVEL = """\
var enemy_script: Script = load({script})
var scene: Node


func _begin() -> void:
\tscene = SCENE.instantiate()
\tapply_to_all(players[0], enemy_script)
\t# Unless you are playing live, nobody is at the keyboard. Put a bot in the player's place here, as in:
\t#   if not is_person(players.size() - 1):
\t#   \tscene.get_node("Player").add_child(preload("res://bot.gd").new())
\tstart(scene)


func _tick() -> void:
\t# Replace the last line with the ways in which a match ends for the player, such as:
\t#   if scene.get_node("Player").health <= 0:
\t#   \tfinish("lost")
\t#   elif get_tree().get_nodes_in_group("enemies").is_empty():
\t#   \tfinish("won")
\t#   elif seconds >= 60.0:
\t#   \tfinish("timeout")
\tfail("{unwritten}")


func _sketch(frame: Sketch) -> void:
\tframe.shapes(get_tree().root, [enemy_script])
"""
_RIVALS = """\
var ai_script: Script = load({script})
var scene: Node
var seated: Array  # a node for each seat


func _begin() -> void:
\tscene = SCENE.instantiate()
\tseated = scene.find_children("*", "", true, false)
\tseated = seated.filter(func(node): return is_instance_of(node, ai_script))
\tif seated.size() != players.size():
\t\tvar counts := [seated.size(), players.size()]
\t\tfail("the scene has %d nodes with the AI's script, for %d seats; fill `seated` in _begin" % counts)
\t\treturn
\tfor seat in players.size():
\t\tapply(players[seat], seated[seat])
\tstart(scene)


func _tick() -> void:
\t# Replace the last line with the ways in which a match ends. The highest score wins, as in:
\t#   if seated.any(func(each): return each.points >= 10):
\t#   \tfinish(seated.map(func(each): return each.points))
\t#   elif seconds >= 60.0:
\t#   \tfinish("timeout")
\tfail("{unwritten}")


func _sketch(frame: Sketch) -> void:
\tframe.shapes(get_tree().root)
\tfor seat in seated.size():
\t\tif is_instance_valid(seated[seat]):
\t\t\tframe.shapes(seated[seat], [], seat)
"""


def match_script(scene: str, script: str, lineup: Lineup) -> str:
    """Both paths are in the project, without `res://`."""
    scene, script = (json.dumps(f"res://{path}", ensure_ascii=False) for path in (scene, script))
    if lineup.two_roles:
        who = "The enemy has seat 0, and the player seat 1."
    elif lineup.is_level:
        who = "The only seat has the enemy's parameters, and the outcome is the player's."
    else:
        who = "Each node with the AI's script takes a seat, in the scene's order."
    text = _HEAD + (_LEVEL if lineup.is_level else _RIVALS)
    return text.format(who=who, scene=scene, script=script, unwritten=f"write _tick in {MATCH}, {ABOUT_TICK}")

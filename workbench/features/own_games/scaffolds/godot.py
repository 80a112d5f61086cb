"""The Godot add-on: with a small game in a new folder, or fitted to a script of the user's project."""

import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import tomlkit

from workbench.features.own_games.scaffolds.gdscript import ScriptExports
from workbench.features.own_games.scaffolds.godot_projects import GodotProject
from workbench.features.own_games.scaffolds.templates import Scaffold, template
from workbench.model.checksums import is_stamped
from workbench.model.errors import InputError, quoted

_MATCH = "workbench_match.gd"
_ABOUT_TICK = "which says when a match is over and who won"
_MOST_LISTED = 20


def new_project(name: str) -> Scaffold:
    files = template("godot", name)
    found = _program()
    files["game.toml"] = files["game.toml"].replace('"godot", ', f'"{found or "godot"}", ')
    missing = 'Godot is not on the PATH as godot or godot4. In game.toml, replace both "godot" with its path.'
    return Scaffold(files, manual_steps=() if found else (missing,))


def into_project(name: str, folder: Path, typed_script: str | Path | None) -> Scaffold:
    project = GodotProject(folder)
    sample = new_project(name)
    addon = {path: text for path, text in sample.files.items() if path.startswith("addons/")}
    if (folder / "game.toml").exists() and not (folder / "addons" / "workbench").exists():
        return Scaffold(addon, notes=(f"game.toml and {_MATCH} are kept as they are",))
    script = _choose_script(project, typed_script)
    instances = _instances(project, script)
    exports = ScriptExports(project.lineage(script), instances)
    if not exports.params:
        skipped = f" ({'; '.join(exports.notes)})" if exports.notes else ""
        raise InputError(f"{script} exports nothing to tune{skipped}; add @export to the AI's numbers")
    scene = project.main_scene or next(iter(project.scenes_using(script)), "")
    if not scene:
        raise InputError(
            f"{folder} has no main scene, and no scene uses {script}; set one in Project Settings"
        )
    heading = sample.files["game.toml"].partition("\n[params.")[0]
    files = addon | {
        "design.toml": sample.files["design.toml"],
        "game.toml": f"{heading}\n{tomlkit.dumps({'roles': {'enemy': {'params': exports.params}}})}{_PLAYER}",
        _MATCH: _match_script(scene, script),
    }
    import_command = _program() or "godot", "--headless", "--path", str(folder), "--import"
    return Scaffold(
        files,
        notes=(*exports.notes, *_differences(instances, exports)),
        manual_steps=(*sample.manual_steps, f"In {_MATCH}, write _tick, {_ABOUT_TICK}."),
        build=(import_command,) if project.needs_import else (),
    )


def _program() -> str | None:
    """Where both are installed, `godot` may be Godot 3."""
    return next(filter(shutil.which, ["godot4", "godot"]), None)


def _choose_script(project: GodotProject, typed: str | Path | None) -> str:
    if typed is not None and (script := project.find_script(typed)):
        return script
    candidates = [
        path
        for path, text in project.scripts.items()
        if not path.startswith("addons/") and not is_stamped(text) and ScriptExports([(path, text)]).params
    ]
    if typed is None and len(candidates) == 1:
        return candidates[0]
    listed = ", ".join(candidates[:_MOST_LISTED]) + (", ..." if len(candidates) > _MOST_LISTED else "")
    remedy = f"name the AI's with --script: {listed}" if candidates else "add @export to the AI's numbers"
    if typed is not None:
        raise InputError(f"{quoted(str(typed))} is not a .gd script in {project.folder}; {remedy}")
    raise InputError(
        f"{len(candidates) or 'no'} scripts in {project.folder} export numbers, bools or enums; {remedy}"
    )


def _instances(project: GodotProject, script: str) -> list[dict[str, str]]:
    """Lists what each instance overrides. A preset that the script loads overrides that in turn."""
    loaded = re.search(r'^[^#\n]*apply_preset\(\w*load\("res://(.+?)"', project.scripts[script], re.M)
    text = project.resources.get(loaded[1], "") if loaded else ""
    preset = dict(re.findall(r"^(\w+) = (-?\d+\.\d+|true|false)\r?$", text, re.M))
    return [each.values | preset for each in project.instances(script)] or [preset]


def _differences(instances: list[dict[str, str]], exports: ScriptExports) -> Iterator[str]:
    names = [name for name in exports.params if len({each.get(name) for each in instances}) > 1]
    differing = {name: exports.params[name]["default"] for name in names}
    if differing:
        yield f"instances differ in {', '.join(differing)}, so a slider scales each one's own value"
        yield f"to keep that in the game, call apply_preset(preset, self, {json.dumps(differing)})"


_PLAYER = """
# A metric is a total that the match reports, as in finish([1, 0], [{"hits": 7}, {}]).
# [roles.enemy.metrics.hits]
# label = "Hits per match"

# Whatever plays against it. A bot's parameters go in tables such as [roles.player.params.skill].
[roles.player]
"""


def _match_script(scene: str, script: str) -> str:
    scene, script = (json.dumps(f"res://{path}", ensure_ascii=False) for path in (scene, script))
    return f"""\
## One match for the workbench. The enemy has seat 0, and the player seat 1.
extends "res://addons/workbench/match.gd"

## It should go straight into play, with no menu.
const SCENE := preload({scene})

var enemy_script: Script = load({script})
var scene: Node


func _begin() -> void:
\tscene = SCENE.instantiate()
\tapply_to_all(players[0], enemy_script)
\t# Nobody is at the keyboard, so put a bot in the player's place here, as in:
\t#   scene.get_node("Player").add_child(preload("res://bot.gd").new())
\tstart(scene)


func _tick() -> void:
\t# Replace the last line with the ways in which a match ends, such as:
\t#   if scene.get_node("Player").health <= 0:
\t#   \tfinish([1, 0])
\t#   elif seconds >= 60.0:
\t#   \tfinish([0, 1])
\tfail("write _tick in {_MATCH}, {_ABOUT_TICK}")


func _sketch(frame: Sketch) -> void:
\tframe.shapes(get_tree().root, [enemy_script])
"""

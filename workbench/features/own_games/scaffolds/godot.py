"""The Godot add-on: with a small game in a new folder, or fitted to a script of the user's project."""

import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

import tomlkit

from workbench.backends.external.godot.installs import find_godot
from workbench.features.own_games.pointing.files import with_godot
from workbench.features.own_games.scaffolds.gdscript import ScriptExports
from workbench.features.own_games.scaffolds.godot_matches import ABOUT_TICK, MATCH, match_script
from workbench.features.own_games.scaffolds.godot_projects import GodotProject
from workbench.features.own_games.scaffolds.templates import PLAYER_ROLE, Lineup, Scaffold, template
from workbench.model.checksums import is_stamped
from workbench.model.errors import InputError, quoted

_MOST_LISTED = 20
_METRIC = """
# A metric is a total that the match reports, as in finish({}).
# [{}metrics.hits]
# label = "Hits per match"
"""


def new_project(name: str, lineup: Lineup, godot: str | Path | None) -> Scaffold:
    files = template("godot", name, lineup)
    try:
        files["game.toml"] = with_godot(files["game.toml"], find_godot(godot))
    except InputError as problem:
        if godot is not None:
            raise
        cause = str(problem).partition(";")[0]
        return Scaffold(files, manual_steps=(f'{cause}. In game.toml, replace both "godot" with its path.',))
    return Scaffold(files)


def into_project(
    name: str, folder: Path, typed_script: str | Path | None, lineup: Lineup, godot: str | Path | None
) -> Scaffold:
    project = GodotProject(folder)
    sample = new_project(name, lineup, godot)
    addon = {path: text for path, text in sample.files.items() if path.startswith("addons/")}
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
    heading = sample.files["game.toml"].partition("\n[")[0]
    files = addon | {
        "design.toml": sample.files["design.toml"],
        "game.toml": f"{heading}\n{_tables(exports, lineup)}",
        MATCH: match_script(scene, script, lineup),
    }
    import_command = tomllib.loads(heading)["command"][0], "--headless", "--path", str(folder), "--import"
    return Scaffold(
        files,
        notes=(
            *[f"chose {script}, the only script with exports to tune"] * (typed_script is None),
            *exports.notes,
            *_differences(instances if lineup.is_level else [], exports),
        ),
        manual_steps=(*sample.manual_steps, f"In {MATCH}, write _tick, {ABOUT_TICK}."),
        build=(import_command,) if project.needs_import else (),
    )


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


def _tables(exports: ScriptExports, lineup: Lineup) -> str:
    """Returns the part of game.toml below its heading."""
    tables = {"params": exports.params}
    if not lineup.is_level:
        return tomlkit.dumps(tables) + _METRIC.format('scores, [{"hits": 7}, {"hits": 2}, ...]', "")
    enemy = tomlkit.dumps({"roles": {"enemy": tables}})
    if lineup.two_roles:
        return enemy + _METRIC.format('"won", [{"hits": 7}, {}]', "roles.enemy.") + PLAYER_ROLE
    return enemy + _METRIC.format('"won", {"hits": 7}', "roles.enemy.")

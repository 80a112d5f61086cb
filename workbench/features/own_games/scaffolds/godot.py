"""The Godot add-on: with a small game in a new folder, or fitted to a script of the user's project."""

from pathlib import Path

import tomlkit

from workbench.backends.external.godot.installs import find_godot
from workbench.features.own_games.pointing.checks import find_file
from workbench.features.own_games.pointing.files import with_godot
from workbench.features.own_games.pointing.surveys import Survey
from workbench.features.own_games.scaffolds.godot_exports import ScriptExports
from workbench.features.own_games.scaffolds.godot_matches import ABOUT_TICK, MATCH, match_script
from workbench.features.own_games.scaffolds.templates import PLAYER_ROLE, Lineup, Scaffold, template
from workbench.model.checksums import is_stamped
from workbench.model.errors import InputError, located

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


def into_project(name: str, survey: Survey, typed_script: str | Path | None, lineup: Lineup) -> Scaffold:
    sample = template("godot", name, lineup)
    script = _choose_script(survey, typed_script)
    exports = ScriptExports(survey, script)
    if not exports.params:
        skipped = f" ({'; '.join(exports.notes)})" if exports.notes else ""
        raise InputError(f"{script} exports nothing to tune{skipped}; add @export to the AI's numbers")
    using = (
        each
        for each in survey.scenes
        if any(script in node.own.scripts for node in survey.files[each].values())
    )
    if not (scene := survey.main_scene or next(using, "")):
        raise InputError(
            f"{survey.project} has no main scene, and no scene uses {script}; set one in Project Settings"
        )
    heading = with_godot(sample["game.toml"], survey.godot).partition("\n[")[0]
    files = {path: text for path, text in sample.items() if path.startswith("addons/")} | {
        "design.toml": sample["design.toml"],
        "game.toml": f"{heading}\n{_tables(exports, lineup)}",
        MATCH: match_script(scene, script, lineup),
    }
    notes = [f"chose {script}, the only script with exports to tune"] * (typed_script is None) + exports.notes
    return Scaffold(
        files,
        notes=(*notes, *(exports.differences() if lineup.is_level else ())),
        manual_steps=(f"In {MATCH}, write _tick, {ABOUT_TICK}.",),
    )


def _choose_script(survey: Survey, typed: str | Path | None) -> str:
    scripts = [path for path in survey.files if path.endswith(".gd")]
    if typed is not None:
        with located("--script"):
            return find_file(survey, str(typed), scripts)
    candidates = [
        path
        for path in scripts
        if survey.files[path] and not is_stamped(survey.texts[path]) and ScriptExports(survey, path).params
    ]
    if len(candidates) == 1:
        return candidates[0]
    listed = ", ".join(candidates[:_MOST_LISTED]) + (", ..." if len(candidates) > _MOST_LISTED else "")
    remedy = f"name the AI's with --script: {listed}" if candidates else "add @export to the AI's numbers"
    raise InputError(
        f"{len(candidates) or 'no'} scripts in {survey.project} export numbers, bools or enums; {remedy}"
    )


def _tables(exports: ScriptExports, lineup: Lineup) -> str:
    """Returns the part of game.toml below its heading."""
    tables = {"params": exports.params}
    if not lineup.is_level:
        return tomlkit.dumps(tables) + _METRIC.format('scores, [{"hits": 7}, {"hits": 2}, ...]', "")
    enemy = tomlkit.dumps({"roles": {"enemy": tables}})
    if lineup.two_roles:
        return enemy + _METRIC.format('"won", [{"hits": 7}, {}]', "roles.enemy.") + PLAYER_ROLE
    return enemy + _METRIC.format('"won", {"hits": 7}', "roles.enemy.")

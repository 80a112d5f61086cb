"""Prepares the command line of one Godot process, and the plan that the add-on's runner reads."""

import hashlib
import json
import re
import tomllib
from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from workbench.backends.external.godot.live_places import LivePlaces
from workbench.backends.external.godot.projects import named_inputs, project_files, require_playable, text_of
from workbench.backends.external.godot.rewriting import Context, own_methods, rewritten
from workbench.backends.external.godot.values import ProjectValues
from workbench.model.errors import GameError
from workbench.model.game import Game
from workbench.model.names import plain
from workbench.model.pointing import Pointing

ADDON = Path(__file__).parents[3] / "templates" / "godot" / "addons" / "workbench"
HURRY = "--hurry"  # After the match script, it means to play in a window but not in real time.

_RUNNER = "addons/workbench/runner.gd"
_VERSION = re.compile(r"^const VERSION\D+(\d+)", re.M)
# Each earlier add-on has its hash here, so that a copy which nobody has edited is known.
_EARLIER = {"476167e9e91c9374", "2d34bc1d895b52ee", "4375f7fa62c36859"}
_OLDEST_SOUND = 2  # From this version on, an add-on that cannot be replaced still gives right results.
_TEXTS = ".gd", ".cs", ".tscn", ".tres"
_RESOURCES = ".tscn", ".tres", ".scn", ".res", ".json"
_USUAL_FPS = 60


def uses_addon(command: Sequence[str]) -> bool:
    return any(Path(argument).as_posix().endswith(_RUNNER) for argument in command)


def project_folder(command: Sequence[str], game: Path) -> Path:
    """`game` is the game.toml that has this command."""
    return game.parent / (command[command.index("--path") + 1] if "--path" in command[:-1] else "")


def prepare(
    command: list[str],
    game: Path,
    scratch: Path,
    pointing: Pointing,
    jobs: Sequence[str],
    places: LivePlaces | None = None,
) -> tuple[list[str], dict[str, str]]:
    """Returns the command, and what to add to its environment. A program without the add-on gets nothing.

    With `places`, it is to be played live.
    """
    project = project_folder(command, game)
    runner = next((each for each in command if each.endswith(_RUNNER)), _RUNNER).removeprefix("res://")
    if not (project / runner).is_file():
        return command, {}
    addon = runner.removesuffix("runner.gd")
    paths = [path for path in project_files(project) if not path.startswith(addon)]
    texts = {path: text_of(project / path) for path in paths if path.endswith(_TEXTS)}
    csharp = {path: texts.pop(path) for path in paths if path.endswith(".cs")}
    is_csharp = bool(csharp and any(project.glob("*.csproj")))
    if is_csharp:
        require_playable(project, csharp)

    def using(pattern: str) -> list[str]:
        return [f"res://{path}" for path, text in texts.items() if re.search(pattern, text)]

    defaults = _defaults(game)
    names = frozenset().union(*defaults).difference(pointing.params, pointing.rules)
    has_particles = bool(using("GPUParticles"))
    context = Context(f"res://{addon}stand_ins.gd", names, own_methods(texts.values()), has_particles)
    overlay, count = _with_values(project, pointing, jobs, places)
    overlay |= {
        path: new
        for path, text in (texts | overlay).items()
        if (new := rewritten(path, text, context)) != text
    }
    if _is_outdated(project / addon, can_replace=uses_addon(command)):
        overlay |= {addon + path.relative_to(ADDON).as_posix(): text_of(path) for path in ADDON.rglob("*.gd")}
        command = [str(ADDON / "runner.gd") if each.endswith(_RUNNER) else each for each in command]
    with ZipFile(scratch / "overlay.zip", "w") as archive:
        for path, text in overlay.items():
            archive.writestr(path, text)

    plan = {
        "addon": f"res://{addon}",
        "overlay": str(scratch / "overlay.zip") if overlay else "",
        "defaults": defaults,
        "jobs": count,
        "scripts": [f"res://{path}" for path in paths if path.endswith(".gd")],
        "resources": [f"res://{path}" for path in paths if path.endswith(_RESOURCES)],
        "with_statics": [path for path in using(r"\bstatic var ") if path.endswith(".gd")],
        "reads_pixels": bool(using(r"\bget_pixelv?\(")),
        "input_map": bool(using(r"\bInputMap\.")),
        # Nothing resets the static fields of C#, or the numbers that Godot gives to new objects.
        "one_match": is_csharp or bool(using(r"get_instance_id\(\)\s*%")),
    }
    if places:
        plan["places"] = places.plan
        plan["reads_view"] = bool(using(r"\bget_(viewport|visible)_rect\("))
        plan["reads_window"] = bool(using(r"(get_(window|viewport)\(\)|\broot)\.size\b|window_get_size"))
    if pointing.match:
        plan["match"] = asdict(pointing.match) | {"totals": pointing.totals, "inputs": named_inputs(project)}
    (scratch / "plan.json").write_text(json.dumps(plan), "utf-8")
    options = {"--fixed-fps": str(_frame_rate(project)), "--log-file": str(scratch / "godot.log")}
    return _with_options(command, options), {"WORKBENCH_PLAN": str(scratch / "plan.json")}


def _with_values(
    project: Path, pointing: Pointing, jobs: Sequence[str], places: LivePlaces | None
) -> tuple[dict[str, str], int]:
    """Returns the files that the first job's values change, and how many jobs in a row have those values."""
    if not (pointing.params or pointing.rules):
        return {}, len(jobs)
    settings = ((job["players"][0], job["rules"]) for job in map(json.loads, jobs))
    first, alike = next(groupby(settings))
    values = ProjectValues(project)
    values.set_all(pointing, *first)
    if places:
        places.loosen(values)
    return {path: text.removeprefix("\ufeff") for path, text in values.changed.items()}, len(list(alike))


def _with_options(command: list[str], options: dict[str, str]) -> list[str]:
    """Of two alike, Godot heeds the later. What follows `--` is for the runner."""
    if not uses_addon(command):
        return command
    end = command.index("--") if "--" in command else len(command)
    return [*command[:end], *(word for option in options.items() for word in option), *command[end:]]


def _frame_rate(project: Path) -> int:
    """Returns that of a usual screen, unless the physics steps would then fall unevenly on the frames."""
    settings = text_of(project / "project.godot") + text_of(project / "override.cfg")

    def setting(key: str) -> int:
        return int(["0", *re.findall(rf"^{key}\s*=\s*(\d+)", settings, re.M)][-1])

    ticks = setting("common/physics_ticks_per_second") or _USUAL_FPS
    frames = min(_USUAL_FPS, setting("run/max_fps") or _USUAL_FPS)
    return frames if max(ticks, frames) % min(ticks, frames) == 0 else ticks


def _defaults(game: Path) -> list[dict[str, Any]]:
    """Returns the defaults of each seat and of the rules, as a job would have them."""
    declared = tomllib.loads(text_of(game))
    roles = [role.get("params", {}) for role in declared.get("roles", {"player": declared}).values()]
    seats = next((int(value) for key, value in declared.items() if plain(key) == "seats"), Game.seats)

    def default(table: dict[str, Any]) -> Any:
        value: Any = table.get("default")
        is_ratio = isinstance(value, list) and "options" in table
        return [share / sum(value) for share in value] if is_ratio else value

    return [
        {name: default(table) for name, table in tables.items()}
        for tables in (roles[0], *[roles[-1]] * (seats - 1), declared.get("rules", {}))
    ]


def _is_outdated(addon: Path, can_replace: bool) -> bool:
    """This add-on plays in the place of an earlier one. It cannot if that was edited."""
    theirs, ours = (_VERSION.search(text_of(each / "runner.gd")) for each in (addon, ADDON))
    assert ours
    version = int(theirs[1]) if theirs else 0
    if version >= int(ours[1]):
        return False
    contents = "".join(text_of(path) for path in sorted(addon.glob("*.gd")))
    if can_replace and hashlib.sha256(contents.encode()).hexdigest()[:16] in _EARLIER:
        return True
    if version >= _OLDEST_SOUND:
        return False
    raise GameError(
        f"{addon} is an earlier add-on, which can give wrong results, and the present one cannot play in its "
        "place because it was edited or is started by another program. Run "
        f"`workbench new-game NAME --kind godot --into {addon.parents[1]}`, which updates it and keeps a copy"
    )

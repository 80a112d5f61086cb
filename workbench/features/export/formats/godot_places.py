"""Writes the method with which an exported preset puts each value where it lives, while the game runs."""

import json
from collections.abc import Iterator
from textwrap import indent
from typing import NamedTuple, cast

from workbench.backends.external.godot.starts import ADDON, project_folder
from workbench.backends.external.godot.values import ProjectValues, ValueSite
from workbench.features.export.formats.sheets import Sheet, SheetField
from workbench.model.external import ProgramGame
from workbench.model.names import printable
from workbench.model.pointing import Address

METHOD = "apply_to_game"


class Placing(NamedTuple):
    code: str  # It ends the preset's script, and is empty if no field has an address.
    warnings: list[str]  # Each names a field that a running game cannot take.


def placing(sheet: Sheet) -> Placing:
    game = cast(ProgramGame, sheet.game)
    if not (game.can.take_values and game.origin):
        return Placing("", [])
    project = ProjectValues(project_folder(game.command, game.origin.path))
    places = game.pointing.places
    has_enemy = any(row.about["brain"] == game.role(0).brains[0].name for row in sheet.rows)
    fields = [each for each in sheet.fields if each.key in places and (has_enemy or each.is_rule)]
    sites = [(field, project.find(places[field.key].address)) for field in fields]
    lines, warnings = [], []
    # A scene's own value must have the last word over its script's.
    for field, site in sorted(sites, key=lambda each: not each[1].home.file.endswith(".gd")):
        is_moved = any(row.value(field) != field.parameter.default for row in sheet.rows)
        if site.value is None and not is_moved:  # A formula stays as it is, as it does in a match.
            continue
        obstacle = project.obstacle(site)
        calls = [] if obstacle else [*_calls(project, site.home, site, _typed(field, site))]
        lines += calls
        if is_moved and not calls:
            reason = obstacle or "no scene, resource or autoload has its script"
            warnings.append(printable(f"{METHOD}() cannot set {field.name} in {site.home.file}: {reason}."))
    lines += [f"push_warning({_literal(each)})" for each in warnings]
    body = "".join(f"\t{line}\n" for line in lines or ["pass"])
    about = "## Puts each value where it lives. Call it before the level is loaded."
    code = f"\n\n{about}\nfunc {METHOD}() -> void:\n{body}\n\n{_helper()}"
    return Placing(code if fields else "", warnings)


def _helper() -> str:
    """Returns the add-on's places.gd as an inner class."""
    heading, _, body = (ADDON / "places.gd").read_text("utf-8").partition("extends RefCounted\n\n")
    return f"{heading.splitlines()[0]}\nclass _Places:\n" + indent(body.replace("\n\n\n", "\n\n"), "\t")


def _calls(project: ProjectValues, home: Address, site: ValueSite, value: str) -> Iterator[str]:
    """A released game cannot change a script, so its value goes to all that would take it from there."""
    is_static = bool(site.declared and "static" in site.declared.words)
    path = _literal(home.path)
    is_own = is_static or not home.file.endswith(".gd")
    for each in [home] if is_own else project.heirs(home):
        yield f"_Places.put({_literal(f'res://{each.file}')}, {_literal(each.node)}, {path}, {value})"
    for name, node in () if is_static else project.autoloads_with(home):
        yield f"_Places.put_on_autoload({_literal(name)}, {_literal(node)}, {path}, {value})"


def _typed(field: SheetField, site: ValueSite) -> str:
    """Gives the field the type that the number would have in the project's file."""
    if field.element == "bool":
        return field.name
    if site.spelled(1.5) == "2":
        return f"roundi({field.name})"
    if field.element == "real":
        return f"_Places.whole_if_so({field.name})" if site.spelled(1.0) == "1" else field.name
    return field.name if site.spelled(1) == "1" else f"float({field.name})"


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)

"""The table of formats, and the names that a sheet gets in each."""

from collections.abc import Iterable, Mapping
from typing import Any

from workbench.features.export.formats import godot, lua, unity, unreal
from workbench.features.export.formats import json as flat_json
from workbench.features.export.formats.naming import pascal
from workbench.features.export.formats.sheets import ABOUT, Column, Format
from workbench.model.errors import InputError, located
from workbench.model.game import Brain, Game
from workbench.model.parameters import Parameter

FORMATS = {
    "json": flat_json.FORMAT,
    "unity": unity.FORMAT,
    "godot": godot.FORMAT,
    "unreal": unreal.FORMAT,
    "lua": lua.FORMAT,
}

_OWNER = "what the export says about each preset"


def usual_class_name(format: Format, game: Game, brains: Iterable[Brain]) -> str:
    """It names the brain, so that exports of different brains can share a folder."""
    names = {brain.name for brain in brains}
    return format.language.class_prefix + pascal(
        f"{game.name} {min(names) if len(names) == 1 else ''} preset"
    )


def checked_class_name(format: Format, name: str) -> str:
    with located("the class name"):
        name = format.language.checked_class(name)
        if format.language.fold(name) in _own_names(format):
            raise InputError(f"{name!r} is taken by {_OWNER}; pick another name")
    return name


def usual_field_name(format: Format, parameter: str) -> str:
    language = format.language
    name = language.style(parameter)
    taken = name in language.reserved or language.fold(name) in _own_names(format)
    return language.style(f"{parameter}_value") if taken else name


def named_fields(
    format: Format, parameters: Mapping[str, Parameter[Any]], wanted: Mapping[str, str], class_name: str
) -> tuple[Column, ...]:
    language, fields = format.language, []
    owners = dict.fromkeys(_own_names(format), _OWNER)
    owners |= {language.fold(class_name): "the class"} if format.has_class else {}
    for name, parameter in parameters.items():
        with located(f"the field for {name}"):
            fields.append(
                Column(language.checked(wanted.get(name) or usual_field_name(format, name)), parameter)
            )
            for member in format.members(fields[-1]):
                if owner := owners.get(language.fold(member)):
                    raise InputError(f"{member!r} is taken by {owner}; pick another name")
                owners[language.fold(member)] = f"the field for {name}"
    return tuple(fields)


def _own_names(format: Format) -> set[str]:
    return {format.language.fold(format.language.style(name)) for name in (*ABOUT, *format.own_names)}

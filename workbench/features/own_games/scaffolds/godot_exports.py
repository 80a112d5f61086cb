"""Turns the exports of one Godot script into the tables of game.toml, for a game with a match script."""

import json
import re
from collections.abc import Iterator
from typing import Any

from workbench.backends.external.godot.scene_files import declaration
from workbench.features.own_games.pointing.numbers import comment_on, hinted_range, slider
from workbench.features.own_games.pointing.surveys import ExportValues, Survey, SurveyedExport, SurveyedNumber
from workbench.model.errors import InputError
from workbench.model.pointing import ROOT
from workbench.model.settings import Settings
from workbench.storage.game_files import ParameterTable, declared_settings

_Table = dict[str, Any]


class ScriptExports:
    """It has a table for each export that can be tuned, and notes on what was guessed or skipped."""

    def __init__(self, survey: Survey, script: str) -> None:
        self.params: dict[str, _Table] = {}
        self.notes: list[str] = []
        self._survey = survey
        self._script = survey.files[script][ROOT]
        self._defaults = next((each.values for each in survey.exported if each.file == script), {})
        preset = self._loaded_preset(script)
        self._instances = [each.values | preset for each in self._instances_of(script)] or [
            self._defaults | preset
        ]
        for export in self._script.own.exports:
            try:
                self._add(export)
            except InputError as reason:
                self.notes.append(f"{self._place(export.name)}: skipped {export.name}: {reason}")

    def differences(self) -> Iterator[str]:
        """Says how to keep instances apart in the game, if they differ."""
        names = [name for name in self.params if len({str(each.get(name)) for each in self._instances}) > 1]
        if differing := {name: self.params[name]["default"] for name in names}:
            yield f"instances differ in {', '.join(differing)}, so a slider scales each one's own value"
            yield f"to keep that in the game, call apply_preset(preset, self, {json.dumps(differing)})"

    def _instances_of(self, script: str) -> list[ExportValues]:
        """A scene that is only ever placed in others is played as those have it."""
        survey = self._survey
        placed = {
            node.instance
            for file, nodes in survey.files.items()
            for node in nodes.values()
            if node.instance != file
        }
        code = "".join(text for path, text in survey.texts.items() if path.endswith(".gd"))
        unplayed = {scene for scene in placed if f'res://{scene}"' not in code}
        return [
            each
            for each in survey.exported
            if script in each.scripts
            and not each.file.endswith(".gd")
            and not (each.is_root and each.file in unplayed)
        ]

    def _loaded_preset(self, script: str) -> dict[str, Any]:
        """A preset that the script applies overrides what its instances have."""
        loaded = re.search(r'^[^#\n]*apply_preset\(\w*load\("res://(.+?)"', self._survey.texts[script], re.M)
        presets = (each.values for each in self._survey.exported if loaded and each.file == loaded[1])
        return {name: value for name, value in next(presets, {}).items() if isinstance(value, float | bool)}

    def _add(self, export: SurveyedExport) -> None:
        table, remark = _table(export, self._as_played(export.name))
        # Godot allows names and ranges that game.toml does not.
        tables = {key: ParameterTable(**each) for key, each in (self.params | {export.name: table}).items()}
        declared_settings(Settings, tables, "params")
        about = {"help": comment_on(self._survey.code(self._script), export.name), "group": export.group}
        self.params[export.name] = {key: text for key, text in about.items() if text} | table
        if remark:
            self.notes.append(f"{self._place(export.name)}: {export.name}: {remark}")

    def _as_played(self, name: str) -> Any:
        """Returns the script's default if any instance has it, and otherwise the value that most have."""
        default = self._defaults.get(name)
        values = [each.get(name) for each in self._instances]
        if default in values:
            return default
        usual = max(values, key=lambda value: (value != 0, values.count(value)))  # 0 cannot be scaled.
        return type(default)(usual) if isinstance(default, int | float) and usual is not None else usual

    def _place(self, name: str) -> str:
        for script in self._script.own.scripts:
            if found := declaration(text := self._survey.texts.get(script, ""), name):
                return f"{script}:{len(text[: found.value.start].splitlines())}"
        return self._script.own.scripts[0]


def _table(export: SurveyedExport, value: Any) -> tuple[_Table, str]:
    """Returns the parameter, and what was guessed about it."""
    if export.options:
        # The editor spells an enum's ON_EDGE as On Edge.
        members = {
            name.lower().replace(" ", "_") if export.is_enum else name: number
            for name, number in export.options.items()
        }
        return _order(members, value) if isinstance(value, list) else _choice(members, value), ""
    if isinstance(value, bool):
        return {"default": value}, ""
    if export.is_special or not isinstance(value, int | float) or abs(value) >= 1e15:
        raise InputError("it is not a number, a bool or an enum")
    number = SurveyedNumber((export.name,), value, "export", export.range)
    table = slider(number) | {"default": value}
    given, _ = hinted_range(number)
    if not given:
        return table, f"guessed a range of {table['min']:g} to {table['max']:g}"
    return table, "" if given[0] <= value <= given[
        1
    ] else f"widened the range to take in its default of {value:g}"


def _choice(members: dict[str, int], value: object) -> _Table:
    if len(members) < 2:
        raise InputError("it has only one option")
    chosen = (name for name, number in members.items() if value in (name, number))
    return {"options": list(members), "default": next(chosen, next(iter(members)))}


def _order(members: dict[str, int], value: list[Any]) -> _Table:
    names = {number: name for name, number in members.items()}
    order = [names.get(item) for item in value]
    if len(order) < 2 or None in order or len(set(order)) < len(order):
        raise InputError("an order needs a default with two or more members, each once")
    return {"kind": "order", "default": order}

"""A plan: the files that a target makes, set against those in its folder. Making one writes nothing."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from workbench.features.export.format_table import FORMATS, checked_class_name, named_fields, usual_class_name
from workbench.features.export.formats.sheets import Sheet, parameters_of, rows_of
from workbench.features.export.targets import ExportTarget, by_parameter
from workbench.features.export.writing import ExportedFile, harm_to_other_presets, lost_names, surveyed
from workbench.model.errors import InputError, located, quoted
from workbench.model.game import Game
from workbench.model.names import plain
from workbench.model.presets import Preset, Tuning
from workbench.model.setups import EDITED, Setup
from workbench.storage.library import Library

SLIDERS = "sliders"  # what A's file is called, whichever preset A started from


@dataclass(frozen=True)
class Export:
    target: ExportTarget
    files: tuple[ExportedFile, ...]
    loading: str  # the few lines that load it in the engine
    harm: str  # that it would do to other presets in its folder
    lost_fields: list[str]  # that its class has now, and would no longer have

    @property
    def paths(self) -> list[Path]:
        return [file.path for file in self.files]

    @property
    def counts(self) -> Counter[str]:
        """Of the files of each status."""
        return Counter(file.status for file in self.files)

    def to_dict(self, texts: bool = False) -> dict[str, Any]:
        files = [
            {"path": str(file.path), "status": file.status} | ({"text": file.text} if texts else {})
            for file in self.files
        ]
        game, format, folder = self.target.game.name, self.target.format, self.target.folder
        place = {"game": game, "format": format, "folder": folder and str(folder)}
        return place | {"files": files, "loading": self.loading}


def plan(target: ExportTarget, presets: Sequence[Preset], setup: Setup) -> Export:
    """`presets` are those that the target names. The setup gives A, and rules for a preset without any."""
    game, format = target.game, FORMATS[target.format]
    named = _completed(presets, setup)
    if target.sliders:
        named.insert(0, (SLIDERS, replace(setup.as_preset(0), name=setup.title(0))))
    if not named:
        raise InputError("there is no preset to export; choose at least one")
    named = _changed(named, game, target.changes) if target.changes else named
    brains = [preset.behaviour.brain for _, preset in named]
    class_name = usual_class_name(format, game, brains)
    if format.has_class and target.class_name:
        class_name = checked_class_name(format, target.class_name)
    target = replace(target, class_name=class_name * format.has_class)  # the user's code will rely on it
    fields = named_fields(format, parameters_of(brains), target.fields, class_name)
    sheet = Sheet(class_name, fields, rows_of(game, named), target.folder)
    owner_of = {row.stem: _owner(*each) for row, each in zip(sheet.rows, named, strict=True)}
    files = tuple(
        surveyed(
            target.folder, name, text, f"{game.name} {target.format} {owner_of.get(Path(name).stem, '')}"
        )
        for name, text in format.files(sheet).items()
    )
    lost = lost_names(format.field_pattern, files[-1])
    return Export(target, files, format.loading(sheet), harm_to_other_presets(format, files, lost), lost)


def _owner(stem: str, preset: Preset) -> str:
    """Two presets can come to one file name, and then neither may replace the other unasked."""
    return SLIDERS if stem == SLIDERS else f"{stem} {preset.name.removesuffix(EDITED)}"


def _completed(presets: Sequence[Preset], setup: Setup) -> list[tuple[str, Preset]]:
    """Each once, with what to call its file and a full record of what it was tuned under."""
    game, library, named = setup.game, Library(setup.game), []
    for number, preset in enumerate(presets):
        if preset not in presets[:number]:
            known = preset.tuned_under or Tuning()
            usual = game.rules.defaults() if library.is_shipped(preset) else setup.matchup.rules
            tuning = Tuning(known.game_version or game.version, _typed(game, known.rules) or usual)
            named.append(
                (preset.path.stem if preset.path else preset.name, replace(preset, tuned_under=tuning))
            )
    return named


def _typed(game: Game, rules: Mapping[str, object]) -> dict[str, object]:
    """Recorded rules as today's game would hold them. Any that it does not accept stay as they are."""
    declared = {plain(name): item for name, item in game.rules.parameters().items()}
    typed = {}
    for name, given in rules.items():
        rule = declared.get(plain(name))
        value = rule.convert(given) if rule else None
        typed[rule.name if rule else name] = given if value is None else value
    return typed


def _changed(
    named: list[tuple[str, Preset]], game: Game, changes: Mapping[str, object]
) -> list[tuple[str, Preset]]:
    """A parameter changes in each preset that has it. A rule changes only what is recorded."""
    groups: dict[str, dict[str, object]] = {"a": {}, "rules": {}}
    for key, value in changes.items():
        group, _, name = key.rpartition(".")
        if plain(group or "a") not in groups:
            raise InputError(f"cannot set {quoted(key)}; name a parameter, or a rule after rules.")
        if groups[plain(group or "a")].setdefault(name, value) is not value:
            raise InputError(f"{quoted(name)} is set twice; remove one")
    params, rules = by_parameter(game, groups["a"]), groups["rules"]
    if unused := params.keys() - {name for _, preset in named for name in preset.behaviour.params}:
        raise InputError(f"none of these presets has {min(unused)}; leave it out")

    def changed(preset: Preset) -> Preset:
        behaviour, tuning = preset.behaviour, preset.tuned_under
        with located(quoted(preset.name)):
            if rules and tuning:
                tuning = replace(tuning, rules=game.rules.read(rules, game.rules.read(tuning.rules)))
            own = {name: value for name, value in params.items() if name in behaviour.params}
            edited = behaviour.changed(own)
        name = preset.name + EDITED * (edited != behaviour)
        return replace(preset, name=name, behaviour=edited, tuned_under=tuning)

    return [(stem, changed(preset)) for stem, preset in named]

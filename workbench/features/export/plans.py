"""Works out the files that a target makes, and compares them with those in its folder. It writes nothing."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from workbench.features.export.formats import FORMATS
from workbench.features.export.formats.sheets import Sheet, rows_of
from workbench.features.export.targets import ExportTarget, by_parameter
from workbench.features.export.writing import (
    ExportedFile,
    compare_with_folder,
    harm_to_other_presets,
    lost_names,
)
from workbench.model.errors import InputError, located, quoted
from workbench.model.game import Game
from workbench.model.jobs import EDITED, Setup
from workbench.model.names import plain
from workbench.model.presets import Preset, Tuning
from workbench.storage.presets import PresetLibrary

SLIDERS = "sliders"  # This names A's file, whichever preset A started from.


@dataclass(frozen=True)
class Export:
    target: ExportTarget
    files: tuple[ExportedFile, ...]
    loading: str  # These few lines load it in the engine.
    harm: str  # This says what it would break in other presets of its folder.
    lost_fields: list[str]  # The class on disk has these, and the new one does not.

    @property
    def paths(self) -> list[Path]:
        return [file.path for file in self.files]

    @property
    def counts(self) -> Counter[str]:
        """Counts the files of each status."""
        return Counter(file.status for file in self.files)

    def to_dict(self, texts: bool = False) -> dict[str, Any]:
        files = [
            {"path": str(file.path), "status": file.status} | ({"text": file.text} if texts else {})
            for file in self.files
        ]
        target = self.target
        place = {
            "game": target.game.name,
            "format": target.format,
            "folder": target.folder and str(target.folder),
        }
        return place | {"files": files, "loading": self.loading}


def presets_to_export(
    target: ExportTarget, presets: Sequence[Preset], setup: Setup
) -> list[tuple[str, Preset]]:
    """Returns each preset as it is to be written, with what to call its file."""
    named = _completed(presets, setup)
    if target.sliders:
        named.insert(0, (SLIDERS, replace(setup.as_preset(0), name=setup.title(0))))
    if not named:
        raise InputError("there is no preset to export; choose at least one")
    return _changed(named, target.game, target.changes) if target.changes else named


def plan_files(target: ExportTarget, named: list[tuple[str, Preset]]) -> Export:
    game = target.game
    format = FORMATS[target.format]
    brains = [preset.behaviour.brain for _, preset in named]
    class_name = format.default_class_name(game, brains)
    if format.has_class and target.class_name:
        class_name = format.checked_class_name(target.class_name)
    # Even a default name is remembered, since the user's code will rely on it.
    target = replace(target, class_name=class_name if format.has_class else "")
    fields = format.fields(brains, target.fields, class_name)
    sheet = Sheet(class_name, fields, rows_of(game, named), target.folder)
    owner_of = {row.stem: _owner(*each) for row, each in zip(sheet.rows, named, strict=True)}
    files = []
    for name, text in format.files(sheet).items():
        origin = f"{game.name} {target.format} {owner_of.get(Path(name).stem, '')}"
        files.append(compare_with_folder(target.folder, name, text, origin))
    lost = lost_names(format.field_pattern, files[-1])
    return Export(
        target, tuple(files), format.loading(sheet), harm_to_other_presets(format, files, lost), lost
    )


def _owner(stem: str, preset: Preset) -> str:
    """Two presets can come to one file name, and then neither may replace the other unasked."""
    return SLIDERS if stem == SLIDERS else f"{stem} {preset.name.removesuffix(EDITED)}"


def _completed(presets: Sequence[Preset], setup: Setup) -> list[tuple[str, Preset]]:
    """Returns each preset once, with what to call its file and a full record of what it was tuned under."""
    game = setup.game
    library = PresetLibrary(game)
    named = []
    for number, preset in enumerate(presets):
        if preset not in presets[:number]:
            known = preset.tuned_under or Tuning()
            usual = game.rules.defaults() if library.is_shipped(preset) else setup.matchup.rules
            tuning = Tuning(known.game_version or game.version, _typed(game, known.rules) or usual)
            stem = preset.path.stem if preset.path else preset.name
            named.append((stem, replace(preset, tuned_under=tuning)))
    return named


def _typed(game: Game, rules: Mapping[str, object]) -> dict[str, object]:
    """Returns recorded rules as the game would hold them. Any that it does not accept stay as they are."""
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
    params = by_parameter(game, groups["a"])
    rules = groups["rules"]
    if unused := params.keys() - {name for _, preset in named for name in preset.behaviour.params}:
        raise InputError(f"none of these presets has {min(unused)}; leave it out")

    def changed(preset: Preset) -> Preset:
        behaviour = preset.behaviour
        tuning = preset.tuned_under
        with located(quoted(preset.name)):
            if rules and tuning:
                tuning = replace(tuning, rules=game.rules.read(rules, game.rules.read(tuning.rules)))
            own = {name: value for name, value in params.items() if name in behaviour.params}
            edited = behaviour.changed(own)
        name = preset.name if edited == behaviour else preset.name + EDITED
        return replace(preset, name=name, behaviour=edited, tuned_under=tuning)

    return [(stem, changed(preset)) for stem, preset in named]

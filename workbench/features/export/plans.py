"""Works out the files that a target makes, and compares them with those in its folder. It writes nothing."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from workbench.features.export.formats import FORMATS
from workbench.features.export.formats.sheets import Format, Sheet, rows_of
from workbench.features.export.targets import ExportTarget, by_parameter
from workbench.model.checksums import is_intact, is_stamped, stamped
from workbench.model.errors import InputError, located, quoted
from workbench.model.game import Game
from workbench.model.jobs import EDITED, Setup
from workbench.model.names import plain
from workbench.model.presets import Preset, Tuning
from workbench.storage.presets import PresetLibrary

SLIDERS = "sliders"  # This names A's file, whichever preset A started from.

# A foreign file is one that this export did not write, or that has been edited since.
Status = Literal["new", "changed", "unchanged", "foreign"]

_MOST_LETTERS = 50_000_000  # No exported file is longer.
_MOST_NAMED = 3


@dataclass(frozen=True)
class ExportedFile:
    path: Path
    text: str
    status: Status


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

    @property
    def foreign_paths(self) -> list[Path]:
        return [file.path for file in self.files if file.status == "foreign"]

    def to_dict(self, texts: bool = False) -> dict[str, Any]:
        return {
            "game": self.target.game.name,
            "format": self.target.format,
            "folder": self.target.folder and str(self.target.folder),
            "files": [
                {"path": str(file.path), "status": file.status} | ({"text": file.text} if texts else {})
                for file in self.files
            ],
            "loading": self.loading,
        }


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
    fields = format.fields(game, [preset for _, preset in named], target.fields, class_name)
    sheet = Sheet(game, class_name, fields, rows_of(game, named), target.folder)
    owner_of = {row.stem: _owner(*each) for row, each in zip(sheet.rows, named, strict=True)}
    files = []
    for name, text in format.files(sheet).items():
        origin = f"{game.name} {target.format} {owner_of.get(Path(name).stem, '')}"
        files.append(_compared_with_folder(target.folder, name, text, origin))
    lost = _lost_names(format.field_pattern, files[-1])
    harm = _harm_to_other_presets(format, files, lost)
    return Export(target, tuple(files), format.loading(sheet), harm, lost)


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
            usual = game.rules.defaults() if library.is_shipped(preset) else setup.common_rules
            rules = {**(_typed(game, known.rules) or usual), **preset.rules}
            tuning = Tuning(known.game_version or game.version, rules)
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
    """A parameter changes in each preset that has it. So does a rule, and in the others it is recorded."""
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
        brought = preset.rules
        with located(quoted(preset.name)):
            if rules and tuning:
                values = game.rules.read(rules, game.rules.read(tuning.rules))
                tuning = replace(tuning, rules=values)
                brought = {name: values[name] for name in brought}
            own = {name: value for name, value in params.items() if name in behaviour.params}
            edited = behaviour.changed(own)
        name = preset.name if (edited, brought) == (behaviour, preset.rules) else preset.name + EDITED
        return replace(preset, name=name, behaviour=edited, rules=brought, tuned_under=tuning)

    return [(stem, changed(preset)) for stem, preset in named]


def _compared_with_folder(folder: Path | None, name: str, text: str, origin: str) -> ExportedFile:
    """Stamps the text with a checksum for its `origin`, and finds how it stands to the file that is there."""
    text = stamped(text, origin)
    if folder is None:
        return ExportedFile(Path(name), text, "new")
    try:
        return ExportedFile(folder / name, text, _status(folder / name, text, origin))
    except OSError as error:
        raise InputError(f"{folder / name}: cannot write it: {error.strerror}; pick another folder") from None


def _status(path: Path, text: str, origin: str) -> Status:
    if path.is_symlink() or (path.exists() and not path.is_file()):  # A link could lead anywhere.
        raise InputError(f"{path} is a link or a folder, not a plain file; remove it, or pick another folder")
    try:
        there = _read(path)
    except FileNotFoundError:
        return "new"
    if there == text:
        return "unchanged"
    return "changed" if is_intact(there, origin) else "foreign"


def _read(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:  # Git may have changed line ends.
        return file.read(_MOST_LETTERS)


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def foreign_text(paths: Sequence[Path]) -> str:
    names = listed([path.name for path in paths])
    was = "was" if len(paths) == 1 else "were"
    return f"{names} in {paths[0].parent} {was} edited, or not made by this export, so nothing was written"


def _lost_names(pattern: str, file: ExportedFile) -> list[str]:
    """Lists the names that the file on disk has, and that the new text lacks."""
    if not pattern or file.status != "changed":
        return []
    kept = re.findall(pattern, file.text, re.MULTILINE)
    return [name for name in re.findall(pattern, _read(file.path), re.MULTILINE) if name not in kept]


def _harm_to_other_presets(format: Format, files: Sequence[ExportedFile], fields: list[str]) -> str:
    """Says what would become of presets that an earlier export put in the folder, and this one leaves out.

    `fields` are those that the class would lose.
    """
    first = files[0]
    if format.row_pattern:
        rows = _lost_names(format.row_pattern, first)
        return f"{listed(rows)} would be removed from {first.path.name}" if rows else ""
    if not fields:
        return ""
    others = sorted(set(first.path.parent.glob(f"*{first.path.suffix}")) - {file.path for file in files})
    uses = re.compile(rf"^\W*({'|'.join(fields)})\b", re.MULTILINE)
    texts = {path.name: _read(path) for path in others if path.is_file()}
    harmed = [name for name, text in texts.items() if is_stamped(text) and uses.search(text)]
    if not harmed:
        return ""
    return f"{listed(harmed)} would lose {listed(fields)}, which the class would no longer have"

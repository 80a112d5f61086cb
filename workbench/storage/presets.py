"""Preset files. They are TOML, and a JSON export opens as one too."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import Field

from workbench.model.checksums import CHECKSUM, is_intact, is_unedited, stamped
from workbench.model.errors import InputError, located, quoted
from workbench.model.game import Game
from workbench.model.names import plain
from workbench.model.presets import Behaviour, Preset, Tuning
from workbench.model.settings import stored
from workbench.storage.disk import read_text, require_free, write_text
from workbench.storage.tables import File, Table, read_json
from workbench.storage.toml import read_toml, write_toml

_UNFINISHED = "# Interrupted. The same command goes on, and replaces this file unless you edit it. "


class TuningTable(Table):
    game_version: int | None = Field(None, ge=0, lt=2**31)
    rules: dict[str, Any] = {}
    opponent: dict[str, Any] = {}


class PresetFile(File):
    game: str
    brain: str = ""  # It may be left out where the game has only one.
    name: str = ""
    notes: str = ""
    params: dict[str, Any] = {}
    tuned_under: TuningTable | None = None


class OtherGameError(InputError):
    """The preset is fine, but it is for another game."""


def is_preset_path(text: str) -> bool:
    """Tells a preset's path from a preset's name."""
    return text.lower().endswith((".toml", ".json"))


def is_export(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def _read(path: Path) -> PresetFile:
    try:
        content = _read_export(path) if is_export(path) else read_toml(path)
    except InputError:
        if is_preset_path(path.name) or not path.is_file():
            raise
        raise InputError("this is not a preset; choose a .toml file, or an exported .json") from None
    return PresetFile.read(content)


def _read_export(path: Path) -> dict[str, Any]:
    """Reads a flat JSON export, and rearranges it into the tables of a preset file."""
    flat = read_json(path)
    if "format" not in map(plain, flat):
        raise InputError(
            '"format": 1 is missing; only what was exported in the format json opens as a preset'
        )
    head: dict[str, Any] = {}
    params: dict[str, Any] = {}
    tuning: dict[str, Any] = {"rules": {}}
    renamed: dict[str, str] = {}
    for key, value in flat.items():
        match plain(key).partition(".")[:2], key.partition(".")[2]:
            case ("rules", "."), name:
                tuning["rules"][name] = value
            case ("fields", "."), name:
                renamed[plain(str(value))] = name
            case ("gameversion", ""), _:
                tuning[key] = value
            case ("format" | "game" | "brain" | "name" | "notes", ""), _:
                if value is not None:
                    head[key] = value
            case (word, _), _ if word != "checksum":
                params[key] = value
    restored = {renamed.get(plain(key), key): value for key, value in params.items()}
    if len(restored) < len(params):
        raise InputError("a parameter is given twice, under its own name and its field's; remove one")
    return head | {"params": restored, "tuned_under": tuning}


def game_of_preset(path: Path) -> str:
    with located(path):
        return _read(path).game


def read_preset(path: Path, game: Game) -> Preset:
    with located(path):
        file = _read(path)
        if not game.answers_to(file.game):
            raise OtherGameError(f"game is {quoted(file.game)}, but a preset for {game.name!r} is needed")
        if not file.brain and len(game.brains) > 1:
            raise InputError(f"brain is missing; add it, as one of: {', '.join(game.brains)}")
        brain = game.brain(file.brain or game.role(0).brains[0].name)
        with located("params"):
            behaviour = Behaviour.of(brain, file.params)
    tuning = Tuning(**dict(file.tuned_under)) if file.tuned_under else None
    return Preset(file.name.strip() or path.stem, behaviour, file.notes, tuning, path.resolve())


def require_writable(path: Path, game: Game, force: bool) -> Path:
    """Call it before long work, so that a refusal comes at once."""
    path = path.expanduser()
    _require_preset_path(path, game)
    if path.is_dir() or path.suffix.lower() != ".toml":
        raise InputError(f"{path}: a preset is saved in a file whose name ends in .toml; name one")
    require_free(path, force)
    folder = next(each for each in path.resolve().parents if each.exists())
    if not folder.is_dir() or not os.access(path if path.exists() else folder, os.W_OK):
        raise InputError(f"{path}: cannot write it; name another file")
    return path


class SearchOutput:
    """Where a search saves a preset. The same search may replace what it saved when it was interrupted."""

    def __init__(self, path: Path, game: Game, force: bool, search: object) -> None:
        """`search` is all that was asked of it, in a form that has the same `repr` in every process."""
        self._game = game
        self._force = force
        self._origin = repr((path.name, search))
        self.path = path.expanduser()
        require_writable(self.path, game, force or self._is_own())

    def save(self, preset: Preset, finished: bool) -> Preset:
        """An unfinished preset replaces no other file, even by force."""
        if finished:
            require_free(self.path, self._force or self._is_own())  # It may have been edited meanwhile.
        elif self.path.exists() and self.path.stat().st_size and not self._is_own():
            return preset
        saved = write_preset(self.path, self._game, preset)
        if not finished:
            write_text(self.path, stamped(f"{read_text(self.path)}\n{_UNFINISHED}{CHECKSUM}\n", self._origin))
        return saved

    def _is_own(self) -> bool:
        return is_unfinished(self.path) and is_intact(read_text(self.path), self._origin)


def is_unfinished(path: Path) -> bool:
    """Tells whether an interrupted search saved this file, and nobody has edited it."""
    try:
        text = read_text(path.expanduser()) if path.expanduser().is_file() else ""
    except InputError:
        return False
    return _UNFINISHED in text and is_unedited(text)


def _require_preset_path(path: Path, game: Game) -> None:
    if game.presets and path.resolve().is_relative_to(game.presets.resolve()):
        raise InputError(f"{path}: shipped presets are read-only; save yours in another folder")
    if is_export(path):
        raise InputError(f"{path}: presets are saved as TOML; name a .toml file, or export to get JSON")


def write_preset(path: Path, game: Game, preset: Preset) -> Preset:
    """Returns the preset as it now reads. Its own file keeps its comments; any other is replaced."""
    _require_preset_path(path, game)
    brain = preset.behaviour.brain
    tuning = asdict(preset.tuned_under) if preset.tuned_under else {}
    content = {
        "format": PresetFile.FORMAT,
        "game": game.name,
        "brain": brain.name,
        "name": preset.name,
        "notes": preset.notes,
        "params": stored(preset.behaviour.params),
        "tuned_under": {key: value for key, value in tuning.items() if value},
    }
    labels = {name: parameter.label for name, parameter in brain.params.parameters().items()}
    filled = {key: value for key, value in content.items() if value}
    write_toml(path, filled, fresh=path.resolve() != preset.path, labels=labels)
    return read_preset(path, game)

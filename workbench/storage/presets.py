"""Preset files, and the library that finds them by name. They are TOML, and a JSON export opens too."""

import os
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from itertools import filterfalse
from pathlib import Path
from typing import Any

from pydantic import Field

from workbench.model.checksums import CHECKSUM, is_intact, is_unedited, stamped
from workbench.model.errors import InputError, located, quoted
from workbench.model.game import SIDES, Game, require_side
from workbench.model.jobs import Setup
from workbench.model.knobs import RULES
from workbench.model.names import file_stem, numbered, plain
from workbench.model.presets import Behaviour, Preset, Tuning
from workbench.model.settings import Values, stored
from workbench.stats.wording import changed_values
from workbench.storage.disk import read_text, require_free, typed_path, write_text
from workbench.storage.lookup import Lookup, Scope, only_one, relocated
from workbench.storage.tables import FileTable, Table, read_json, read_toml, write_toml

DEFAULT = "default"
_ANY_GAME = "*"  # The supplied bot's presets are for every game that it plays.
_LISTED_FIRST = ("easy", "medium", "hard", "beginner", "regular", "expert")
_UNFINISHED = "# Interrupted. The same command goes on, and replaces this file unless you edit it. "


class TuningTable(Table):
    game_version: int | None = Field(None, ge=0, lt=2**31)
    rules: dict[str, Any] = {}
    opponent: dict[str, Any] = {}
    project: dict[str, Any] = {}


class PresetFile(FileTable):
    game: str
    brain: str = ""  # It may be left out where the game has only one.
    name: str = ""
    notes: str = ""
    params: dict[str, Any] = {}
    rules: dict[str, Any] = {}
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
    # Every rule is recorded, but only one that the preset brings has a field.
    own = {key: restored.pop(key) for key in renamed.values() if key.startswith("rules.") and key in restored}
    rules = {key.removeprefix("rules."): value for key, value in own.items()}
    return head | {"params": restored, "rules": rules, "tuned_under": tuning}


def game_of_preset(path: Path) -> str:
    with located(path):
        return _read(path).game


def read_preset(path: Path, game: Game) -> Preset:
    with located(path):
        file = _read(path)
        if file.game != _ANY_GAME and not game.answers_to(file.game):
            raise OtherGameError(f"game is {quoted(file.game)}, but a preset for {game.name!r} is needed")
        if not file.brain and len(game.brains) > 1:
            raise InputError(f"brain is missing; add it, as one of: {', '.join(game.brains)}")
        brain = game.brain(file.brain or game.role(0).brains[0].name)
        with located("params"):
            behaviour = Behaviour.of(brain, file.params)
        with located("rules"):
            rules = game.rules.read_some(file.rules)
    tuning = Tuning(**dict(file.tuned_under)) if file.tuned_under else None
    return Preset(file.name.strip() or path.stem, behaviour, file.notes, tuning, path.resolve(), rules)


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


def project_values(game: Game, preset: Preset) -> dict[str, object]:
    """Returns what the game's own files had for each of the preset's values, when it was made."""
    if not game.can.take_values or preset.behaviour.brain.name != game.role(0).brains[0].name:
        return {}
    rules = {
        f"{RULES}.{name}": value for name, value in game.rules.defaults().items() if name in preset.rules
    }
    recorded = preset.tuned_under.project if preset.tuned_under else {}
    return {**stored({**preset.behaviour.brain.params.defaults(), **rules}), **recorded}


def write_preset(path: Path, game: Game, preset: Preset) -> Preset:
    """Returns the preset as it now reads. Its own file keeps its comments; any other is replaced."""
    _require_preset_path(path, game)
    brain = preset.behaviour.brain
    tuning = asdict(preset.tuned_under) if preset.tuned_under else {}
    tuning["project"] = project_values(game, preset)
    content = {
        "format": PresetFile.FORMAT,
        "game": game.name,
        "brain": brain.name,
        "name": preset.name,
        "notes": preset.notes,
        "params": stored(preset.behaviour.params),
        "rules": stored(preset.rules),
        "tuned_under": {key: value for key, value in tuning.items() if value},
    }
    labels = {name: parameter.label for name, parameter in brain.params.parameters().items()}
    filled = {key: value for key, value in content.items() if value}
    write_toml(path, filled, fresh=path.resolve() != preset.path, labels=labels)
    return read_preset(path, game)


@dataclass(frozen=True)
class PresetEntry:
    scope: Scope
    path: Path
    preset: Preset | None
    problem: str = ""  # This says why there is no preset.


@dataclass(frozen=True)
class PresetLibrary:
    """The presets of a game that can be found by name: those of its `lookup`, then those beside its file."""

    game: Game
    project: Path | None = None

    @cached_property
    def lookup(self) -> Lookup:
        return Lookup.of("presets", ".toml", self.project, [self.game.presets])

    def entries(self, scope: Scope | None = None) -> list[PresetEntry]:
        """Lists the presets of one scope, or else all."""
        return [
            PresetEntry(each, path, preset, problem)
            for each in ([scope] if scope else Scope)
            for path, (preset, problem) in self._read(self._files(each)).items()
        ]

    def _files(self, scope: Scope) -> list[Path]:
        """Most of what lies beside a game is no preset, and is left out without a complaint."""
        origin = self.game.origin
        if scope is not Scope.GAME or not origin or any(map(origin.path.is_relative_to, self.lookup.paths)):
            return self.lookup.files(scope)
        return list(filter(_looks_like_preset, origin.path.parent.glob("[!.]*.[tT][oO][mM][lL]")))

    def shipped(self, name: str) -> Preset | None:
        return self._shipped.get(plain(name))

    @cached_property
    def _shipped(self) -> dict[str, Preset | None]:
        return {plain(entry.path.stem): entry.preset for entry in self.entries(Scope.SHIPPED)}

    def find(self, wanted: str | Path, side: int = 0) -> Preset:
        """Finds a preset by its path, file name or name. "default" is the default brain of the side."""
        if not isinstance(wanted, str | Path):
            raise InputError(f"a preset is given by its name or its path, not as {quoted(wanted)}")
        if isinstance(wanted, Path) or is_preset_path(wanted):
            return read_preset(relocated(typed_path(wanted), self.game), self.game)
        if plain(wanted) == DEFAULT:
            return Preset("Default", Behaviour.of(self.game.role(side).brains[0]))
        # A broken file raises, since falling back to a farther one would play the wrong preset.
        named = partial(self._named, plain(wanted))
        if path := self.lookup.find(named) or only_one(named(self._files(Scope.GAME))):
            return read_preset(path, self.game)
        with suppress(OSError):  # It may not even be a possible path.
            if Path(wanted).is_file():
                return read_preset(Path(wanted), self.game)
        names = dict.fromkeys([*(entry.path.stem for entry in self.entries()), DEFAULT])
        raise InputError(f"unknown preset {quoted(wanted)}; use a path, or one of: {', '.join(names)}")

    def is_shipped(self, preset: Preset) -> bool:
        return preset.path is not None and preset.path.parent == self.lookup.folder(Scope.SHIPPED)

    def free_path(self, name: str, folder: Path | None = None) -> Path:
        """Returns a file for a new preset, named after it. Its folder is by default the project's."""
        folder = folder or self.lookup.nearest / self.game.name
        taken = self.taken_names()
        stems = numbered(file_stem(name) or "preset", "-{}")
        paths = (folder / f"{stem}.toml" for stem in stems if plain(stem) not in taken)
        return next(path for path in paths if not path.exists())

    def free_name(self, name: str) -> str:
        """Returns `name`, with a number after it if it is taken."""
        taken = self.taken_names()
        return next(each for each in numbered(name, " {}") if plain(each) not in taken)

    def taken_names(self) -> set[str]:
        """Returns the names that a new preset would share with one beside it, or take from a shipped one."""
        entries = [entry for entry in self.entries() if entry.scope is not Scope.USER or not self.project]
        names = [entry.path.stem for entry in entries] + [each.preset.name for each in entries if each.preset]
        return set(map(plain, [*names, DEFAULT]))

    def _named(self, wanted: str, files: list[Path]) -> list[Path]:
        """Picks the files with that name, or else those whose preset has that name."""
        by_file = self._read([path for path in files if plain(path.stem) == wanted])
        return [*by_file] or [
            path for path, (preset, _) in self._read(files).items() if preset and plain(preset.name) == wanted
        ]

    def _read(self, paths: list[Path]) -> dict[Path, tuple[Preset | None, str]]:
        """Returns each file's preset, or else its problem. Designs and other games' presets are left out."""
        found: dict[Path, tuple[Preset | None, str]] = {}
        for path in sorted(filterfalse(self._is_shipped_design, paths), key=_listing_order):
            try:
                found[path] = read_preset(path, self.game), ""
            except OtherGameError:
                continue
            except InputError as error:
                found[path] = None, str(error)
        return found

    def _is_shipped_design(self, path: Path) -> bool:
        """A game's folder of designs may lie inside its folder of presets."""
        presets = self.lookup.folder(Scope.SHIPPED)
        designs = self.game.designs and self.game.designs.resolve()
        return designs is not None and designs in path.parents and presets in designs.parents


def _looks_like_preset(path: Path) -> bool:
    with suppress(InputError):
        keys = set(map(plain, read_toml(path)))
        return "game" in keys and not keys.isdisjoint({"brain", "params"})
    return False


def _listing_order(path: Path) -> tuple[int, Path]:
    return (*_LISTED_FIRST, path.stem).index(path.stem), path


def save_preset(
    setup: Setup, path: str | Path, *, side: int = 0, name: str | None = None, notes: str | None = None
) -> Preset:
    """Saves a player as it stands, and returns the preset as its file then reads.

    Args:
        setup: The setup that holds the player. Its rules and its other player are recorded too.
        path: The .toml file to write. The preset's own file keeps its comments, and any other is replaced.
        side: 0 saves A, and 1 saves B.
        name: The preset's name. In a new file it defaults to the file's name.
        notes: The preset's notes. By default its own file keeps them, and a new file has none.
    """
    path = Path(path)
    if require_side(side):
        setup.game.require_b()
    preset = setup.as_preset(side)
    if path.resolve() != preset.path:
        preset = replace(preset, name=path.stem, notes="")
    preset = replace(preset, name=name or preset.name, notes=preset.notes if notes is None else notes)
    return write_preset(path, setup.game, preset)


def add_preset(library: PresetLibrary, preset: Preset) -> Preset:
    """Saves it where new presets go. It replaces none, and saving it twice makes no second file."""
    for entry in library.entries(Scope.PROJECT if library.project else Scope.USER):
        saved = entry.preset
        is_same = saved and (saved.behaviour, saved.rules) == (preset.behaviour, preset.rules)
        if saved and is_same and saved.name.startswith(preset.name):
            return saved
    name = library.free_name(preset.name)
    return write_preset(library.free_path(name), library.game, replace(preset, name=name, path=None))


def other_rules(setup: Setup, side: int) -> Values | None:
    """Returns the rules that a side's preset was tuned under, if they differ and can still be played."""
    preset = setup.presets[side]
    tuning = preset.tuned_under
    try:
        rules = setup.game.rules.read({**tuning.rules, **preset.rules}) if tuning and tuning.rules else None
    except InputError:
        return None
    return rules if rules != setup.matchup.rules else None


def tuning_note(setup: Setup, side: int) -> str:
    """Says what has changed since a side's preset was tuned. It is empty if nothing has."""
    preset = setup.presets[side]
    game = setup.game
    if rules := other_rules(setup, side):
        changes = ", ".join(changed_values(game.rules, rules, setup.matchup.rules))
        return f"{preset.name} was saved under other rules: {changes}."
    tuning = preset.tuned_under
    if tuning and tuning.game_version not in (None, game.version):
        return f"{preset.name} was saved under version {tuning.game_version} of the game, not {game.version}."
    return ""


def idle_notes(setup: Setup, side: int) -> list[str]:
    """Says which parameters were changed from their defaults to no effect, and why."""
    player = setup.matchup.players[side]
    return [
        f"{SIDES[side]}.{name}: {why}"
        for name, item in player.brain.params.parameters().items()
        if item.idle_because
        and player.params[name] != item.default
        and (why := item.idle_because(player.params))
    ]

"""The presets of a game that can be found by name: the project's, then the user's, then shipped."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import filterfalse
from pathlib import Path

from workbench.model.errors import InputError, quoted
from workbench.model.game import Game
from workbench.model.names import file_stem, numbered, plain
from workbench.model.presets import Behaviour, Preset
from workbench.storage.lookup import Lookup, Scope, relocated
from workbench.storage.paths import typed_path
from workbench.storage.presets import OtherGameError, is_preset_path, read_preset

DEFAULT = "default"
_LISTED_FIRST = ("easy", "medium", "hard", "beginner", "regular", "expert")


@dataclass(frozen=True)
class Entry:
    scope: Scope
    path: Path
    preset: Preset | None
    problem: str = ""  # This says why there is no preset.


@dataclass(frozen=True)
class Library:
    """The presets of a game that can be found by name: the project's, then the user's, then shipped ones."""

    game: Game
    project: Path | None = None

    @cached_property
    def lookup(self) -> Lookup:
        return Lookup.of("presets", ".toml", self.project, [self.game.presets])

    def entries(self, scope: Scope | None = None) -> list[Entry]:
        """Lists the presets of one scope, or else all."""
        return [
            Entry(each, path, preset, problem)
            for each in ([scope] if scope else Scope)
            for path, (preset, problem) in self._read(self.lookup.files(each)).items()
        ]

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
        if path := self.lookup.find(partial(self._named, plain(wanted))):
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


def _listing_order(path: Path) -> tuple[int, Path]:
    return (*_LISTED_FIRST, path.stem).index(path.stem), path

"""The presets of a game that can be found by name: the project's, then the user's, then shipped."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from workbench.model.errors import InputError, quoted
from workbench.model.game import Game
from workbench.model.names import file_stem, numbered, plain
from workbench.model.presets import Behaviour, Preset
from workbench.storage.folders import home_folder
from workbench.storage.paths import files_under, in_any_case, typed_path
from workbench.storage.presets import OtherGameError, is_preset_path, read_preset

DEFAULT = "default"
_LADDERS = ("easy", "medium", "hard", "beginner", "regular", "expert")


@dataclass(frozen=True)
class Entry:
    shelf: str  # "project", "user" or "shipped"
    path: Path
    preset: Preset | None
    problem: str = ""  # why there is no preset


@dataclass(frozen=True)
class Library:
    game: Game
    project: Path | None = None

    @cached_property
    def shelves(self) -> dict[str, Path]:
        folders = {
            "project": self.project and in_any_case(self.project, "presets"),
            "user": home_folder() / "presets",
            "shipped": self.game.presets,
        }
        return {shelf: folder.resolve() for shelf, folder in folders.items() if folder}

    def entries(self) -> list[Entry]:
        return [entry for shelf in self.shelves for entry in self._read(shelf, self._files(shelf))]

    def shipped(self, name: str) -> Preset | None:
        return self._shipped.get(plain(name))

    @cached_property
    def _shipped(self) -> dict[str, Preset | None]:
        files = self._files("shipped") if "shipped" in self.shelves else []
        return {plain(entry.path.stem): entry.preset for entry in self._read("shipped", files)}

    def find(self, wanted: str | Path, side: int = 0) -> Preset:
        """The preset with this path, file name or name. "default" is the default brain of the side's role."""
        if not isinstance(wanted, str | Path):
            raise InputError(f"a preset is given by its name or its path, not as {quoted(wanted)}")
        if isinstance(wanted, Path) or is_preset_path(wanted):
            return read_preset(typed_path(wanted), self.game)
        if plain(wanted) == DEFAULT:
            return Preset("Default", Behaviour.of(self.game.role(side).brains[0]))
        for shelf in self.shelves:
            if preset := self._find_on(shelf, plain(wanted)):
                return preset
        with suppress(OSError):  # not even a possible path
            if Path(wanted).is_file():
                return read_preset(Path(wanted), self.game)
        names = dict.fromkeys([*(entry.path.stem for entry in self.entries()), DEFAULT])
        raise InputError(f"unknown preset {quoted(wanted)}; use a path, or one of: {', '.join(names)}")

    def is_shipped(self, preset: Preset) -> bool:
        return preset.path is not None and preset.path.parent == self.shelves.get("shipped")

    def free_path(self, name: str, folder: Path | None = None) -> Path:
        """Where a new preset goes: a file named after it that is not there yet, by default in the project."""
        folder = folder or next(iter(self.shelves.values())) / self.game.name
        stem = file_stem(name) or "preset"
        stems, taken = numbered(stem, "-{}"), self.taken_names()
        paths = (folder / f"{each}.toml" for each in stems if plain(each) not in taken)
        return next(path for path in paths if not path.exists())

    def free_name(self, name: str) -> str:
        """`name`, with a number after it if it is taken."""
        names, taken = numbered(name, " {}"), self.taken_names()
        return next(each for each in names if plain(each) not in taken)

    def taken_names(self) -> set[str]:
        """Those that a new preset would share with one beside it, or take over from a shipped one."""
        entries = [entry for entry in self.entries() if entry.shelf != "user" or not self.project]
        names = [entry.path.stem for entry in entries] + [each.preset.name for each in entries if each.preset]
        return set(map(plain, [*names, DEFAULT]))

    def _find_on(self, shelf: str, wanted: str) -> Preset | None:
        files = self._files(shelf)
        found = list(self._read(shelf, [path for path in files if plain(path.stem) == wanted])) or [
            entry for entry in self._read(shelf, files) if entry.preset and plain(entry.preset.name) == wanted
        ]
        if len(found) > 1:
            raise InputError(f"both {found[0].path} and {found[1].path} have that name; give the path of one")
        if found and found[0].problem:  # falling back to a later shelf would play the wrong preset
            raise InputError(found[0].problem)
        return found[0].preset if found else None

    def _files(self, shelf: str) -> list[Path]:
        """A game may keep its designs in a folder among its presets."""
        designs = self.game.designs and self.game.designs.resolve()
        files = (path for path in files_under(self.shelves[shelf], ".toml") if path.parent != designs)
        return sorted(files, key=_listing_order)

    def _read(self, shelf: str, paths: list[Path]) -> Iterator[Entry]:
        for path in paths:
            try:
                yield Entry(shelf, path, read_preset(path, self.game))
            except OtherGameError:
                continue
            except InputError as error:
                yield Entry(shelf, path, None, str(error))


def _listing_order(path: Path) -> tuple[int, Path]:
    return (*_LADDERS, path.stem).index(path.stem), path

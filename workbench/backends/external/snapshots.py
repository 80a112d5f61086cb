"""Keeps a copy of a game as it was when a search began, so that the user can go on editing.

The game's own folder plays until it is edited, and only then the copy. So a game that cannot play
from a copy, as one that reaches for files elsewhere, is none the worse until it is edited.
"""

import os
import shutil
import sys
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from workbench.backends.external.godot.starts import project_folder
from workbench.backends.external.programs import Program
from workbench.backends.external.protocol import PlayedMatch
from workbench.backends.external.result_cache import ResultCache, RunHistory
from workbench.backends.external.source_hash import ReadFiles, SourceHash, source_files
from workbench.model.errors import GameChangedError, InputError

# Other files than sources may be edited too, so the small ones are copied, the nearest first.
_SMALL_BYTES = 2_000_000
_MOST_BYTES = 50_000_000
_MOST_ENTRIES = 2_000
_MADE_BY_TOOLS = "node_modules", "__pycache__"
# Godot's editor writes its lists of classes and its C# build anew after an edit.
_BUILT_FROM_SOURCES = ".godot/*.cfg", ".godot/*.bin", ".godot/mono/temp/bin/Debug/*.dll"
_SAMPLE_SIZE = 8


class GameSnapshot:
    def __init__(self, original: ResultCache, scratch: Path) -> None:
        """It copies the game into `scratch`, an empty folder."""
        self.cache: ResultCache | None = None  # Once the copy plays, this has its results.
        self.sample: Sequence[PlayedMatch] = ()  # The game played these before it was edited.
        self.is_exact = False  # If so, the copy must give the same results for them.
        self._original = original
        self._read = original.read_files
        self._has_changed = False
        self._root = self._scratch = scratch
        self._copy: Program | None = None
        with suppress(OSError, ValueError, InputError):  # The disk may be full, or the files on two drives.
            self._copy = self._copied(original.source_hash.program)

    def has_changed(self) -> bool:
        """Tells whether the game's files differ from the snapshot, or have been seen to."""
        try:
            if not self._has_changed:
                self._original.source_hash.require_current()
                self._has_changed = self._read.changed() is not None
        except (GameChangedError, InputError):
            self._has_changed = True
        return self._has_changed

    def require_unchanged(self, run: RunHistory) -> None:
        """Is called before any results of the game's own folder are counted."""
        if self.has_changed():
            raise GameChangedError("the game changed while it was being played")
        self._read = self._original.read_files
        self.is_exact = bool(self._original.is_deterministic and self._original.can_reuse)
        self.sample = list(run.early_results)[-_SAMPLE_SIZE:]

    def begin_playing(self) -> None:
        read = {str(self._place_of(Path(file))): digest for file, digest in self._read.digests.copy().items()}
        if not self._copy:
            raise GameChangedError("no copy of it could be made")
        if file := ReadFiles(read).changed():
            raise GameChangedError(f"its copy lacks {file.name} as it was; list that in sources")
        self.cache = self._original.for_copy(self._copy)

    def _copied(self, program: Program) -> Program | None:
        if program.function and program.function != str(program.files[0]):
            return None  # An installed game is imported by its name.
        folder = program.folder
        tools = [file for file in program.executables[:1] if not file.is_relative_to(folder)]
        sources = {_normal(file) for file in source_files(program) if file not in tools}
        project = _normal(project_folder(program.command, program.files[0]))
        sources.update(file for pattern in _BUILT_FROM_SOURCES for file in project.glob(pattern))
        named = [_normal(folder / word) for word in program.command if word.startswith("..")]
        self._root = Path(os.path.commonpath([folder, *named, *(file.parent for file in sources)]))
        _mirror(self._root, self._scratch, folder, sources)

        def moved(word: str) -> str:
            is_own = Path(word).is_relative_to(folder) or (Path(word).is_absolute() and Path(word) in sources)
            return str(self._place_of(Path(word))) if is_own else word

        files = tuple(map(self._place_of, program.files))
        function = program.function and str(files[0])
        copied = replace(program, files=files, function=function, command=tuple(map(moved, program.command)))
        is_whole = SourceHash(copied).portable_digest == self._original.source_hash.portable_digest
        return copied if is_whole else None

    def _place_of(self, path: Path) -> Path:
        path = _normal(path)
        return self._scratch / path.relative_to(self._root) if path.is_relative_to(self._root) else path


def _normal(path: Path) -> Path:
    return Path(os.path.normpath(path))


def _mirror(root: Path, target: Path, game_folder: Path, sources: set[Path]) -> None:
    """Copies the sources and the small files in the game's folder, and links to all else under `root`."""
    needed = {folder for file in sources for folder in file.parents}
    entries = size = 0
    folders = deque([root])
    while folders:
        folder = folders.popleft()
        is_own = folder.is_relative_to(game_folder)
        for path in folder.iterdir():
            place = target / path.relative_to(root)
            entries += is_own
            has_room = is_own and entries < _MOST_ENTRIES and size < _MOST_BYTES
            if path in needed or (has_room and _is_worth_entering(path)):
                place.mkdir()
                folders.append(path)
            elif path in sources:
                shutil.copy2(path, place)
            elif path.name != "__pycache__":  # Python could take the bytecode of a quick edit for the copy's.
                with suppress(OSError):  # It may be locked, as an editor's own files are.
                    is_small = path.is_file() and path.stat().st_size <= _SMALL_BYTES
                    if is_small and has_room:
                        size += Path(shutil.copy2(path, place)).stat().st_size
                    elif not _link(path, place) and is_small:
                        shutil.copy2(path, place)


def _is_worth_entering(path: Path) -> bool:
    is_hidden = path.name.startswith(".") or path.parent.name == ".godot"
    is_linked = is_hidden or path.name in _MADE_BY_TOOLS or path.is_symlink()
    return not is_linked and path.is_dir() and os.access(path, os.R_OK | os.X_OK)


def _link(path: Path, place: Path) -> bool:
    """Windows allows symbolic links only in its developer mode, and hard ones only within a drive."""
    with suppress(OSError):
        place.symlink_to(path, path.is_dir())
        return True
    with suppress(OSError):
        if sys.platform == "win32" and path.is_dir():
            from _winapi import CreateJunction

            CreateJunction(str(path), str(place))
        else:
            place.hardlink_to(path)
        return True
    return False

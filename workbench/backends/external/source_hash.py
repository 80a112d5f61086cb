"""Hashes the files that decide how a game plays. Cached results belong to one source hash."""

import hashlib
import os
import secrets
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path

from workbench.backends.external.programs import Program
from workbench.backends.opened_files import Stamp, stamp_of
from workbench.folders import BASELINE_FILE, PROJECT_FILE
from workbench.model.checksums import is_unedited
from workbench.model.errors import GameChangedError, InputError
from workbench.model.external import ExternalGame
from workbench.model.game import Game

_MADE_BY_TOOLS = "__pycache__", PROJECT_FILE, BASELINE_FILE
_WRITTEN = "written"  # It stands for the digest of a file that the game writes.
_MOST_SURROUNDINGS = 5_000  # It counts files and folders, the nearest first.
_MAX_EXPORT_BYTES = 1_000_000


class SourceHash:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._stamps = {file: stamp_of(file) for file in source_files(program)}
        # An engine or an interpreter is too large to read, and is another file on another machine.
        tools = {file for file in program.executables[:1] if not file.is_relative_to(program.folder)}
        shared = {
            Path(os.path.relpath(file, program.folder)).as_posix(): _digest(file, stamp)
            for file, stamp in self._stamps.items()
            if file not in tools
        }
        self._contents = shared | {str(file): str((self._stamps[file] or ())[:2]) for file in tools}
        self.digest, self.portable_digest = _digest_of(self._contents), _digest_of(shared)

    def require_current(self, thoroughly: bool = False) -> None:
        """Unless it looks `thoroughly`, which is slower, it misses files that are new."""
        if thoroughly or any(stamp_of(file) != stamp for file, stamp in self._stamps.items()):
            now = SourceHash(self.program)
            if changed := sorted({name for name, _ in now._contents.items() ^ self._contents.items()}):
                raise GameChangedError(f"{changed[0]} changed while the game was being played; start again")
            self._stamps = now._stamps


class ReadFiles:
    """Tracks the files that a Python game has read or imported, whether or not its sources list them."""

    def __init__(self, digests: dict[str, str]) -> None:
        self.digests = digests

    def add(self, stamps: Mapping[str, list[int] | None]) -> dict[str, str]:
        """Each file has the stamp from when it was opened. One without was written, and may change."""
        new = {}
        for name, stamp in stamps.items():
            if stamp is None:
                new[name] = _WRITTEN
            elif name not in self.digests:
                now = stamp_of(Path(name))
                new[name] = _digest(Path(name), now) if now == tuple(stamp) else "changed since"
        self.digests.update(new)
        return new

    def changed(self) -> Path | None:
        read = ((Path(name), digest) for name, digest in self.digests.copy().items() if digest != _WRITTEN)
        return next((file for file, digest in read if _digest(file, stamp_of(file)) != digest), None)


def surroundings(folder: Path, before_ns: int) -> dict[str, Stamp]:
    """Lists the files near a game, which it may read. One that changed after `before_ns` is its output."""
    found: dict[str, Stamp] = {}
    folders = deque([folder])
    while folders and len(found) < _MOST_SURROUNDINGS:
        with suppress(OSError), os.scandir(folders.popleft()) as entries:
            for entry in islice(entries, _MOST_SURROUNDINGS):
                if _is_hidden(entry.name):
                    continue
                found[entry.path] = None
                if entry.is_dir(follow_symlinks=False):
                    folders.append(Path(entry.path))
                elif (stamp := stamp_of(Path(entry.path))) and stamp[0] and max(stamp[1:]) < before_ns:
                    found[entry.path] = stamp
    return {path: stamp for path, stamp in found.items() if stamp}


def are_unchanged(stamps: Mapping[str, list[int]]) -> bool:
    """Reruns would show that a needed file is gone, and what the workbench has saved is no change."""
    now = {Path(path): stamp_of(Path(path)) for path in stamps}
    return all(
        stamp in (None, tuple(stamps[str(file)])) or _is_export(file, stamp) for file, stamp in now.items()
    )


def source_hash_of(game: Game) -> str:
    """Without sources, nothing says that a game is the same, so it gets a new hash each time."""
    return known_source_hash(game) if shows_changes(game) else secrets.token_hex()


def known_source_hash(game: Game) -> str:
    """Hashes those of its files that are known, which may not be all. It is empty for an installed game."""
    if isinstance(game, ExternalGame):
        return SourceHash(Program.of(game)).digest
    return game.origin.digest if game.origin else ""


def shows_changes(game: Game) -> bool:
    return not isinstance(game, ExternalGame) or bool(game.sources)


def files_of(game: Game) -> list[Path]:
    """Lists all the files that are known to decide how it plays."""
    if isinstance(game, ExternalGame):
        return source_files(Program.of(game))
    return list(game.origin.files) if game.origin else []


def source_files(program: Program) -> list[Path]:
    found = [file for pattern in program.sources for file in _matching(program.folder, pattern)]
    if program.sources and not found:
        raise InputError(f"{program.files[0]}: sources match no file; they are patterns such as **/*.gd")
    return list(dict.fromkeys([*program.files, *program.executables, *found]))


def _matching(folder: Path, pattern: str) -> Iterator[Path]:
    """A folder stands for all that is in it. What is hidden, cached or exported counts only if named."""
    pattern = pattern.replace("\\", "/")
    try:
        matches = list(folder.glob(pattern))
    except (ValueError, NotImplementedError, IndexError):
        raise InputError(
            f"sources: {pattern!r} is not a pattern like src/**/*.c, from the game's folder"
        ) from None
    for match in matches:
        for file in match.rglob("*") if match.is_dir() else [match]:
            unnamed = set(file.relative_to(folder).parts) - set(pattern.split("/"))
            is_visible = file.is_file() and not any(map(_is_hidden, unnamed))
            if is_visible and not (file.name in unnamed and _is_export(file, stamp_of(file))):
                yield file


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in _MADE_BY_TOOLS


@lru_cache(100_000)
def _is_export(file: Path, stamp: Stamp) -> bool:
    """One that has been edited is the user's own work again."""
    with suppress(OSError, UnicodeDecodeError):
        return file.stat().st_size <= _MAX_EXPORT_BYTES and is_unedited(file.read_text("utf-8-sig"))
    return False


@lru_cache(100_000)
def _digest(file: Path, stamp: Stamp) -> str:
    try:
        with file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest()
    except OSError:
        return ""


def _digest_of(contents: dict[str, str]) -> str:
    return hashlib.sha256(repr(sorted(contents.items())).encode()).hexdigest()

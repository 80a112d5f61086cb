"""Keeps a game's compiled code, under a fingerprint of all that went into it.

Numba's own cache sees only the outermost function, so it would miss an edit to any other.
"""

import hashlib
import os
import platform
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from workbench.backends.blame import file_of, functions_of, is_shipped
from workbench.backends.compiled.layout import DeathRow, match_dtype
from workbench.backends.compiled.loop import build_loop
from workbench.folders import cache_folder
from workbench.model.kernels import is_inlined, is_kernel
from workbench.model.memos import memoized
from workbench.model.records import dtype_of
from workbench.model.stepped import SteppedGame

_KEPT_FOLDERS = 10  # A user's game keeps so many. A version has two: its own and its trial's.


class CodeCache:
    def __init__(self, game: SteppedGame) -> None:
        self._game = game
        self._built_in = is_built_in(game)
        # Compiled code refers to its modules, so it is not shared by two copies of a game, nor by a file that
        # is imported and the same file given by its path.
        modules = sorted({str(function.__module__) for function in functions_of(game)})
        parent = Path() if self._built_in else Path("games", fingerprint(str(file_of(game)), modules))
        self.folder = cache_folder() / parent / f"{game.name}_{_machine_fingerprint(game)}"
        self._code = self.folder / "code"
        self._checksum_file = self.folder / "checksum"

    @property
    def is_compiled(self) -> bool:
        """Tells whether the code is just as it was written. Numba would run damaged code, and crash."""
        try:
            return self._checksum_file.read_bytes() == self._checksum()
        except OSError:
            return False

    @property
    def is_vetted(self) -> bool:
        return self._built_in or os.path.exists(self._vetted)  # noqa: PTH110, because it never raises

    @contextmanager
    def code_folder(self) -> Iterator[Path | None]:
        """Gives the folder to load and save code in. It holds all that was compiled, undamaged, or nothing.

        There is none if damaged code cannot be removed. Processes that compile at once need no lock: Numba
        replaces each file whole, and a checksum that misses one of them only costs another compilation.
        """
        self._make_room()
        if not self.is_compiled:
            shutil.rmtree(self._code, ignore_errors=True)
            if os.path.exists(self._code):  # noqa: PTH110
                yield None
                return
        files = self._code_files()
        yield self._code
        with suppress(OSError):
            if self._code_files() != files:
                self._checksum_file.write_bytes(self._checksum())

    def mark_vetted(self) -> None:
        with suppress(OSError):
            self._vetted.touch()

    def _make_room(self) -> None:
        """Drops the versions that were used longest ago."""
        if not self._built_in:
            with suppress(OSError):
                self.folder.mkdir(parents=True, exist_ok=True)
                os.utime(self.folder)
                folders = sorted(self.folder.parent.iterdir(), key=lambda each: -each.stat().st_mtime_ns)
                for folder in folders[_KEPT_FOLDERS:]:
                    shutil.rmtree(folder, ignore_errors=True)

    def _code_files(self) -> list[Path]:
        """Lists Numba's indices and data, without the drafts that it is still writing."""
        return sorted(
            Path(folder, name)
            for folder, _, names in os.walk(self._code)
            for name in names
            if name.endswith((".nbi", ".nbc"))
        )

    def _checksum(self) -> bytes:
        files = [(path.name, hashlib.sha256(path.read_bytes()).digest()) for path in self._code_files()]
        return fingerprint(self.folder.name, files).encode()

    @property
    def _vetted(self) -> Path:
        return self.folder / f"vetted_{_trial_fingerprint(self._game)}"


def is_built_in(game: SteppedGame) -> bool:
    """The tests have vetted the built-in games, so they need no trial."""
    return game.origin is None and all(map(is_shipped, [*functions_of(game), game.rules]))


@memoized
def play_fingerprint(game: SteppedGame) -> str:
    """Changes with anything that could change a match, and is the same on every machine."""
    return fingerprint(dependencies(build_loop(game).play_matches), (match_dtype(game), dtype_of(DeathRow)))


@memoized
def _machine_fingerprint(game: SteppedGame) -> str:
    """Changes with anything that could change the machine code, so stale rules never run."""
    jit = Path(__file__).with_name("jit.py")
    numba_flags = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    return fingerprint(
        play_fingerprint(game),
        (str(jit), jit.stat().st_mtime_ns),  # Numba checks these too, and `is_compiled` must agree.
        jit.read_bytes(),
        (sys.version, platform.machine(), version("numba"), np.__version__, numba_flags),
    )


@memoized
def _trial_fingerprint(game: SteppedGame) -> str:
    """Covers what a trial depends on besides the kernels: the settings' ranges, and the code that draws."""
    settings = game.rules, *(brain.params for role in game.roles for brain in role.all_brains)
    return fingerprint(
        game.origin and game.origin.digest,
        [
            (np.array(each.pack(each.defaults())).tolist(), [p.allowed for p in each.parameters().values()])
            for each in settings
        ],
        [function.__code__ for function in functions_of(game)],
        game.causes,
    )


def dependencies(root: Any) -> list[Any]:
    """Lists the kernels and constants that `root` uses, directly or not, in a fixed order."""
    found = [root]
    seen = {id(root)}
    for function in filter(is_kernel, found):  # The list grows as it is read.
        for used in _used_by(function):
            if not (is_kernel(used) and id(used) in seen):
                found.append(used)
                seen.add(id(used))
    return found


def fingerprint(*parts: Any) -> str:
    """Hashes code and values, with the same result in every process."""
    return hashlib.sha256(repr(_canonical(parts)).encode()).hexdigest()[:24]


def _used_by(function: FunctionType) -> Iterator[Any]:
    yield from (cell.cell_contents for cell in function.__closure__ or ())
    names = _names(function.__code__)
    scopes = [function.__globals__]
    for scope in scopes:  # The list grows with each module, to catch `constants.SPEED`.
        for value in (scope[name] for name in names if name in scope):
            if not isinstance(value, ModuleType):
                yield value
            elif all(vars(value) is not known for known in scopes):
                scopes.append(vars(value))


def _names(code: CodeType) -> list[str]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for constant in inner for name in _names(constant))]


def _canonical(value: Any) -> Any:
    """Returns `value` without the memory addresses, paths and abbreviations that its `repr` would have."""
    match value:
        case FunctionType() if is_kernel(value):
            uses = [used.__qualname__ for used in _used_by(value) if is_kernel(used)]
            code = _canonical((value.__code__, value.__defaults__))
            return value.__qualname__, is_inlined(value), uses, code
        case CodeType():
            return value.co_code, value.co_names, _canonical(value.co_consts)
        case tuple() | list():
            return getattr(value, "_fields", ()), [_canonical(item) for item in value]
        case frozenset():
            return sorted(map(repr, value))
        case np.ndarray():
            return value.dtype, value.tolist()
        case type():  # It is an enumeration or a named tuple.
            return value.__qualname__, getattr(value, "_fields", ()), dict(getattr(value, "__members__", {}))
        case _:
            return getattr(value, "__name__", value)

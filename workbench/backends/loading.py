"""Loads games that are written in Python: installed ones by entry point, and a user's own by path."""

import hashlib
import sys
import threading
from collections.abc import Iterable
from contextlib import nullcontext, redirect_stdout, suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from workbench.backends.blame import in_plain_words
from workbench.backends.opened_files import OpenedFiles, own_file_of
from workbench.model.errors import InputError, located
from workbench.model.game import Game, Origin

_loading = threading.RLock()
_neighbours: set[str] = set()  # These are the user's own modules that game files have imported.
_last_run: dict[Path, Game] = {}  # Each file has the game that it declared when it was last run.


@cache
def installed() -> dict[str, EntryPoint]:
    """The built-in games come first, and no package can take their names."""
    entries = entry_points(group="workbench.games")
    found: dict[str, EntryPoint] = {}
    for entry in sorted(entries, key=lambda entry: (not entry.value.startswith("workbench."), entry.name)):
        found.setdefault(entry.name, entry)
    return found


def default_game() -> str:
    """Returns the game of a file that names none."""
    return next(iter(installed()))


def reference_to(game: Game) -> str:
    """Returns what another process loads the game by."""
    return str(game.origin.path) if game.origin else game.name


def load_game(reference: str) -> Game:
    """Takes an installed game's name, or the path of a file, which is run again only if it has changed."""
    if reference in installed():
        return _import(installed()[reference])
    path = Path(reference).resolve()
    with _loading:
        if path not in _last_run or is_outdated(_last_run[path]):
            _last_run[path] = _run_file(path)
        return _last_run[path]


def origin_of(path: Path, others: Iterable[Path] = ()) -> Origin:
    files = tuple(dict.fromkeys([path, *sorted(others)]))
    digest = hashlib.sha256()
    for file in files:
        digest.update(hashlib.sha256(file.read_bytes() if file.is_file() else b"").digest())
    return Origin(path, files, digest.hexdigest())


def is_outdated(game: Game) -> bool:
    return game.origin is not None and game.origin != origin_of(game.origin.path, game.origin.files)


def _import(entry: EntryPoint) -> Game:
    with located(f"the installed game {entry.name} ({entry.value})"):
        try:
            with nullcontext() if entry.module in sys.modules else redirect_stdout(sys.stderr):
                game = entry.load()
        except (Exception, SystemExit) as error:
            raise InputError(in_plain_words(error, _file_of(entry))) from None
        if not isinstance(game, Game) or game.name != entry.name:
            raise InputError(f"its entry point must lead to a game whose name is {entry.name!r}")
    return game


def _file_of(entry: EntryPoint) -> Path:
    with suppress(Exception):
        if spec := find_spec(entry.module.partition(".")[0]):
            return Path(spec.origin or "")
    return Path()


def _run_file(path: Path) -> Game:
    # The name is the same in every process, because the cache of compiled code refers to it.
    module = ModuleType(f"workbench_game_{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
    module.__file__ = str(path)
    for name in _neighbours:
        sys.modules.pop(name, None)
    known = set(sys.modules)
    bytecode_off = sys.dont_write_bytecode
    sys.modules[module.__name__] = module
    sys.dont_write_bytecode = True  # Cached bytecode would miss a quick edit.
    sys.path.insert(0, str(path.parent))
    opened = OpenedFiles()
    try:
        with located(path):
            source = _read(path)
        with opened.watching(), redirect_stdout(sys.stderr):  # A library's greeting must not get into JSON.
            exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(in_plain_words(error, path)) from None
    finally:
        sys.path.remove(str(path.parent))
        sys.dont_write_bytecode = bytecode_off
        imported = _own_modules(sys.modules.keys() - known - {module.__name__})
        _neighbours.update(imported)
    if not isinstance(game := getattr(module, "GAME", None), Game):
        raise InputError(f"{path} declares no game; end it with GAME = SteppedGame(...) or PythonGame(...)")
    # An external game may well write its own data as it plays, so its workers keep track of that.
    data = [] if game.can.change_unseen else [file for file, stamp in opened.take_new().items() if stamp]
    origin = origin_of(path, [*imported.values(), *data])
    was_saved_meanwhile = _read(path) != source
    return _run_file(path) if was_saved_meanwhile else replace(game, origin=origin)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None


def _own_modules(names: Iterable[str]) -> dict[str, Path]:
    """A package with compiled parts is left out, since it cannot be imported twice."""
    files = {name: file for name in names if (file := own_file_of(sys.modules.get(name)))}
    compiled = {name.partition(".")[0] for name, file in files.items() if file.suffix != ".py"}
    return {name: file.resolve() for name, file in files.items() if name.partition(".")[0] not in compiled}

"""Compiles a game's loop once, and keeps the result in the user's cache."""

import os
import platform
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np

from workbench.engine.layout import DeathRow, match_dtype
from workbench.engine.loop import Loop, build_loop
from workbench.engine.rows import empty_rows
from workbench.engine.sources import fingerprint, ingredients
from workbench.folders import cache_folder
from workbench.model.game import Game
from workbench.model.kernels import is_kernel
from workbench.model.records import dtype_of
from workbench.model.stepped import SteppedGame, stepped

_loops: dict[SteppedGame, Loop] = {}
_compiling = threading.Lock()


def compiled_loop(game: SteppedGame) -> Loop:
    """The game's compiled loop. The first call takes seconds, unless the cache has it."""
    if game not in _loops:
        with _compiling:
            if game not in _loops:
                _loops[game] = _compile(game)
    return _loops[game]


def available_loop(game: SteppedGame) -> Loop:
    """The compiled loop if it is loaded, else the plain one, which plays the same matches slowly."""
    return _loops.get(game) or build_loop(game)


def is_loaded(game: Game) -> bool:
    """Other kinds of game have nothing to compile."""
    return game in _loops or not isinstance(game, SteppedGame)


def is_cached(game: Game) -> bool:
    return is_loaded(game) or (_folder_of(stepped(game)) / "complete").exists()


def _compile(game: SteppedGame) -> Loop:
    from workbench.engine.jit import compile_cached

    loop, folder = build_loop(game), _folder_of(game)
    kernels = [item for item in ingredients(loop.play_matches) if is_kernel(item)]
    matches = np.zeros(1, match_dtype(game))
    batch = (matches, 0, 0, matches, np.zeros(1, bool), *empty_rows(game, 1, 1))
    loop = replace(
        loop,
        play_stock=compile_cached(loop.play_stock, (matches[0], 0, 0), kernels, folder),
        play_matches=compile_cached(loop.play_matches, batch, kernels, folder),
    )
    with suppress(OSError):
        (folder / "complete").touch()
    return loop


def _folder_of(game: SteppedGame) -> Path:
    return cache_folder() / f"{game.name}_{_fingerprint(game)}"


@cache
def play_fingerprint(game: SteppedGame) -> str:
    """Changes with anything that could change a match, and is the same on every machine."""
    return fingerprint(ingredients(build_loop(game).play_matches), (match_dtype(game), dtype_of(DeathRow)))


@cache
def _fingerprint(game: SteppedGame) -> str:
    """Changes with anything that could change the machine code, so stale rules never run."""
    jit = Path(__file__).with_name("jit.py")
    numba_flags = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    return fingerprint(
        play_fingerprint(game),
        (str(jit), jit.stat().st_mtime_ns),  # Numba checks these too, and `is_cached` must agree with it
        (sys.version, platform.machine(), version("numba"), np.__version__, numba_flags),
    )

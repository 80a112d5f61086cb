"""Compiles a game's loop once, and keeps the result in the user's cache. A user's own game is vetted too."""

import threading
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from workbench.backends.cancellation import CancelToken
from workbench.backends.compiled.caches import Cache, is_built_in
from workbench.backends.compiled.debugging import debuggable_loop, naming_lines
from workbench.backends.compiled.layout import match_dtype
from workbench.backends.compiled.loop import Loop, build_loop
from workbench.backends.compiled.sources import ingredients
from workbench.backends.compiled.vetting.verdicts import trial
from workbench.backends.rows import empty_rows
from workbench.model.game import Game
from workbench.model.kernels import is_kernel
from workbench.model.memos import remembered
from workbench.model.stepped import SteppedGame, stepped

_compiler = threading.Lock()
_compiling = True


@dataclass
class _Slot:
    loop: Loop | None = None


@remembered
def _slot(game: SteppedGame) -> _Slot:
    return _Slot()


def set_compiling(on: bool) -> None:
    """Off, stepped games run as plain Python on one thread: slowly, with the same results, for a debugger."""
    global _compiling
    _compiling = on


def is_compiling() -> bool:
    return _compiling


def compiled_loop(game: SteppedGame, token: CancelToken | None = None) -> Loop:
    """The first call takes seconds, unless the cache has it. A mistake in the game is an InputError.

    If it is halted before the game has been vetted, it gives the plain loop.
    """
    if not _compiling:
        return debuggable_loop(game)
    if not (slot := _slot(game)).loop and not (token and token.cancelled):
        with _compiler:
            slot.loop = slot.loop or _vet_and_compile(game, CancelToken() if token is None else token)
    return available_loop(game)


def available_loop(game: SteppedGame) -> Loop:
    """The compiled loop if it is loaded, else the plain one, which plays the same matches slowly."""
    return (_slot(game).loop or build_loop(game)) if _compiling else debuggable_loop(game)


def is_loaded(game: Game) -> bool:
    """Other kinds of game have nothing to compile."""
    return not (_compiling and isinstance(game, SteppedGame)) or _slot(stepped(game)).loop is not None


def is_cached(game: Game) -> bool:
    return is_loaded(game) or ((cache := Cache(stepped(game))).is_compiled and cache.is_vetted)


def compile_unvetted(game: SteppedGame) -> Loop:
    """Only for a process that may crash."""
    _slot(game).loop = loop = _compile(game)
    return loop


def _vet_and_compile(game: SteppedGame, token: CancelToken) -> Loop | None:
    if is_built_in(game):
        return _compile(game)
    if (cache := Cache(game)).is_vetted:
        return naming_lines(game, _compile(game))
    with trial(game) as await_verdict:
        try:
            loop = _compile(game)  # which runs none of it
        except Exception:
            await_verdict(token)  # which tells the same error in plain words
            if not token.cancelled:
                raise
        await_verdict(token)
    if token.cancelled:
        return None
    cache.mark_vetted()
    return naming_lines(game, loop)


def _compile(game: SteppedGame) -> Loop:
    from workbench.backends.compiled.jit import compile_cached

    loop, cache, is_own = build_loop(game), Cache(game), not is_built_in(game)
    kernels = [item for item in ingredients(loop.play_matches) if is_kernel(item)]
    matches = np.zeros(1, match_dtype(game))
    batch = (matches, np.zeros((1, 2), np.int64), 0, 0, matches, np.zeros(1, bool), *empty_rows(game, 1, 1))
    with cache.code_folder() as folder:
        compiled = partial(
            compile_cached, callees=kernels, name=cache.folder.name, folder=folder, check_bounds=is_own
        )
        return replace(
            loop,
            # The tests show that a built-in game starts a stock alike in plain Python. Another may not.
            open_stock=compiled(loop.open_stock, (matches[0],)) if is_own else loop.open_stock,
            play_stock=compiled(loop.play_stock, (matches[0], 0, 0)),
            play_matches=compiled(loop.play_matches, batch),
        )

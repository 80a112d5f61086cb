"""Compiles a game's loop once, and keeps the result in the user's cache. A user's own game is vetted too."""

import threading
from bdb import BdbQuit
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from workbench.backends.blame import file_of, in_plain_words
from workbench.backends.cancellation import CancelToken
from workbench.backends.compiled.caches import Cache, ingredients, is_built_in
from workbench.backends.compiled.layout import Records, match_dtype
from workbench.backends.compiled.loop import Loop, build_loop
from workbench.backends.compiled.vetting.trials import trial
from workbench.backends.rows import empty_rows
from workbench.model.errors import MistakeError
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


@remembered
def debuggable_loop(game: SteppedGame) -> Loop:
    """An exception names the game's own line, and has the original as its cause."""
    loop, path = build_loop(game), file_of(game)

    def telling(function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            try:
                with np.errstate(all="ignore"):  # compiled code overflows and divides by zero in silence too
                    return function(*arguments)
            except BdbQuit:
                raise KeyboardInterrupt from None
            except Exception as error:
                raise MistakeError(in_plain_words(error, path)) from error

        return call

    begin = telling(loop.begin[0]), telling(loop.begin[1])
    return Loop(begin, telling(loop.open_stock), telling(loop.play_stock), telling(loop.play_matches))


def naming_lines(game: SteppedGame, compiled: Loop) -> Loop:
    """`compiled`, whose exceptions name no line. So what fails in it is played again as plain Python."""
    plain = debuggable_loop(game)

    def on_one_match(fast: Callable[..., None], slow: Callable[..., None]) -> Callable[..., None]:
        def call(match: Any, *arguments: int) -> None:
            before = bytearray(match.tobytes())
            try:
                fast(match, *arguments)
            except Exception as error:
                slow(np.frombuffer(before, match.dtype)[0], *arguments)
                raise _unplaced(game, error) from error

        return call

    def play_matches(
        seatings: Records, pairs: Records, seed: int, first: int, scratch: Records, cancelled: Records,
        outcomes: Records, *logs: Records,
    ) -> tuple[int, int]:  # fmt: skip
        outcomes["stocks"] = 0
        try:
            return compiled.play_matches(seatings, pairs, seed, first, scratch, cancelled, outcomes, *logs)
        except Exception as error:
            row = int(np.count_nonzero(outcomes["stocks"]))  # the first that was not finished
            plain.play_matches(
                seatings, pairs[row:], seed, first + row, scratch, cancelled, outcomes[:1], *logs
            )
            raise _unplaced(game, error) from error

    return replace(
        compiled,
        open_stock=on_one_match(compiled.open_stock, plain.open_stock),
        play_stock=on_one_match(compiled.play_stock, plain.play_stock),
        play_matches=play_matches,
    )


def _unplaced(game: SteppedGame, error: Exception) -> MistakeError:
    return MistakeError(f"{file_of(game)}: {in_plain_words(error, file_of(game))}")

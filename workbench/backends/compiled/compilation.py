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
from workbench.backends.compiled.caches import CodeCache, dependencies, is_built_in
from workbench.backends.compiled.layout import Records, match_dtype
from workbench.backends.compiled.loop import Loop, build_loop
from workbench.backends.compiled.vetting.trials import trial
from workbench.backends.rows import empty_rows
from workbench.model.errors import MistakeError
from workbench.model.game import Game
from workbench.model.kernels import is_kernel
from workbench.model.memos import memoized
from workbench.model.stepped import SteppedGame, stepped

_compiler = threading.Lock()
_compiling = True


@dataclass
class _Slot:
    loop: Loop | None = None


@memoized
def _slot(game: SteppedGame) -> _Slot:
    return _Slot()


def set_compiling(on: bool) -> None:
    """Turns the compiler on or off.

    Unless it is `on`, stepped games run as plain Python on one thread, for a debugger. That is slow, and
    gives the same results.
    """
    global _compiling
    _compiling = on


def is_compiling() -> bool:
    """Tells whether stepped games are compiled. See `set_compiling`."""
    return _compiling


def compiled_loop(game: SteppedGame, token: CancelToken | None = None) -> Loop:
    """The first call takes seconds, unless the cache has it. A mistake in the game is an InputError.

    If it is cancelled before the game has been vetted, it gives the plain loop.
    """
    if not _compiling:
        return _debuggable_loop(game)
    slot = _slot(game)
    if not slot.loop and not (token and token.cancelled):
        with _compiler:
            slot.loop = slot.loop or _vet_and_compile(game, CancelToken() if token is None else token)
    return available_loop(game)


def available_loop(game: SteppedGame) -> Loop:
    """Returns the compiled loop if it is loaded, else the plain one, which plays the same matches slowly."""
    return (_slot(game).loop or build_loop(game)) if _compiling else _debuggable_loop(game)


def is_loaded(game: Game) -> bool:
    """Other kinds of game have nothing to compile."""
    return not (_compiling and isinstance(game, SteppedGame)) or _slot(stepped(game)).loop is not None


def is_cached(game: Game) -> bool:
    if is_loaded(game):
        return True
    cache = CodeCache(stepped(game))
    return cache.is_compiled and cache.is_vetted


def compile_unvetted(game: SteppedGame) -> Loop:
    """Only a process that is allowed to crash may call this."""
    _slot(game).loop = loop = _compile(game)
    return loop


def _vet_and_compile(game: SteppedGame, token: CancelToken) -> Loop | None:
    if is_built_in(game):
        return _compile(game)
    cache = CodeCache(game)
    if cache.is_vetted:
        return _with_line_numbers(game, _compile(game))
    with trial(game) as await_verdict:
        try:
            loop = _compile(game)  # Compiling runs none of the game.
        except Exception:
            await_verdict(token)  # The trial explains the same error in plain words.
            if not token.cancelled:
                raise
        await_verdict(token)
    if token.cancelled:
        return None
    cache.mark_vetted()
    return _with_line_numbers(game, loop)


def _compile(game: SteppedGame) -> Loop:
    from workbench.backends.compiled.jit import compile_cached

    loop = build_loop(game)
    cache = CodeCache(game)
    is_own = not is_built_in(game)
    kernels = [item for item in dependencies(loop.play_matches) if is_kernel(item)]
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


@memoized
def _debuggable_loop(game: SteppedGame) -> Loop:
    """Returns the loop as plain Python. An exception names the game's line, and chains the original."""
    loop = build_loop(game)
    path = file_of(game)

    def explaining(function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            try:
                with np.errstate(all="ignore"):  # Compiled code overflows and divides by zero in silence too.
                    return function(*arguments)
            except BdbQuit:
                raise KeyboardInterrupt from None
            except Exception as error:
                raise MistakeError(in_plain_words(error, path)) from error

        return call

    begin = explaining(loop.begin[0]), explaining(loop.begin[1])
    return Loop(
        begin, explaining(loop.open_stock), explaining(loop.play_stock), explaining(loop.play_matches)
    )


def _with_line_numbers(game: SteppedGame, compiled: Loop) -> Loop:
    """Exceptions in compiled code name no line, so what fails there is played again as plain Python."""
    plain = _debuggable_loop(game)

    def on_one_match(fast: Callable[..., None], slow: Callable[..., None]) -> Callable[..., None]:
        def call(match: Any, *arguments: int) -> None:
            before = bytearray(match.tobytes())
            try:
                fast(match, *arguments)
            except Exception as error:
                slow(np.frombuffer(before, match.dtype)[0], *arguments)
                raise _without_line(game, error) from error

        return call

    def play_matches(
        seatings: Records, pairs: Records, seed: int, first: int, scratch: Records, cancelled: Records,
        outcomes: Records, *logs: Records,
    ) -> tuple[int, int]:  # fmt: skip
        outcomes["stocks"] = 0
        try:
            return compiled.play_matches(seatings, pairs, seed, first, scratch, cancelled, outcomes, *logs)
        except Exception as error:
            row = int(np.count_nonzero(outcomes["stocks"]))  # This is the first unfinished match.
            plain.play_matches(
                seatings, pairs[row:], seed, first + row, scratch, cancelled, outcomes[:1], *logs
            )
            raise _without_line(game, error) from error

    return replace(
        compiled,
        open_stock=on_one_match(compiled.open_stock, plain.open_stock),
        play_stock=on_one_match(compiled.play_stock, plain.play_stock),
        play_matches=play_matches,
    )


def _without_line(game: SteppedGame, error: Exception) -> MistakeError:
    return MistakeError(f"{file_of(game)}: {in_plain_words(error, file_of(game))}")

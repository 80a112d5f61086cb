"""The loop as plain Python, for a debugger, and to find the line on which compiled code failed."""

from bdb import BdbQuit
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.backends.blame import file_of, in_plain_words
from workbench.backends.compiled.layout import Records
from workbench.backends.compiled.loop import Loop, build_loop
from workbench.model.errors import MistakeError
from workbench.model.memos import remembered
from workbench.model.stepped import SteppedGame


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

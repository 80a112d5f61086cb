"""The loop as plain Python, for a debugger."""

from bdb import BdbQuit
from collections.abc import Callable
from typing import Any

import numpy as np

from workbench.engine.blame import file_of, in_plain_words
from workbench.engine.loop import Loop, build_loop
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

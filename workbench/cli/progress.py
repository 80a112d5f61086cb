"""Progress on stderr: a bar in a terminal, and an occasional line in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from workbench.backends.compiled.compilation import is_cached, is_compiling
from workbench.model.game import Game
from workbench.stats.pace import Pace

_SECONDS_BETWEEN_LINES = 2.0


class _UnderWay(Protocol):
    @property
    def matches(self) -> int: ...

    @property
    def matches_wanted(self) -> int: ...


@contextmanager
def progress_bar(game: Game | None, open_ended: bool = False) -> Iterator[Callable[[_UnderWay], None]]:
    """Work that is `open_ended` mostly ends long before its `matches_wanted`, so it gets no time left."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn()
    last_line: float | None = None

    pace = Pace()

    def report(result: _UnderWay) -> None:
        nonlocal last_line
        done = getattr(result, "played", result.matches)
        total = result.matches_wanted
        now = time.monotonic()
        text = ", ".join(filter(None, [f"{done:,} of {total:,} matches", pace.time_left(done, total)]))
        if open_ended:
            text = f"{getattr(result, 'stage', 'Playing')}: {result.matches:,} matches so far"
        bar.update(task, description=text, completed=done, total=None if open_ended else total)
        last_line = last_line or now
        if bar.disable and now - last_line > _SECONDS_BETWEEN_LINES:
            last_line = now
            print(text, file=sys.stderr)

    drawn = console.is_terminal and is_compiling()  # A bar would paint over a debugger's prompt.
    with Progress(*columns, console=console, transient=True, disable=not drawn) as bar:
        task = bar.add_task(
            "Starting" if not game or is_cached(game) else f"Compiling {game.title} (only once)", total=None
        )
        yield report

"""Prints tables, JSON and progress. Nothing here treats a user's text as markup."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Protocol

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.progress import BarColumn, Progress, TextColumn
from rich.table import Column, Table

from workbench.backends.compiled.compilation import is_cached, is_compiling
from workbench.model.failures import Failures
from workbench.model.game import Game
from workbench.model.names import printable
from workbench.stats.pace import Pace

_LONGEST_NAME = 32  # A table shortens a longer one.

_more_json: ContextVar[Callable[[], dict[str, Any]]] = ContextVar("more_json", default=dict)
_SECONDS_BETWEEN_LINES = 2.0


@contextmanager
def adding_to_json(more: Callable[[], dict[str, Any]]) -> Iterator[None]:
    """Adds what `more` returns to any JSON that is printed meanwhile."""
    token = _more_json.set(more)
    try:
        yield
    finally:
        _more_json.reset(token)


def print_json(content: Any, failures: Failures | None = None) -> None:
    more = (failures.to_dict() if failures else {}) | _more_json.get()()
    print(json.dumps(content | more if more else content, indent=2, allow_nan=False))


def print_table(
    title: str, headers: Sequence[str], rows: Iterable[Sequence[str]], figures: bool = False
) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for number, header in enumerate(headers):
        justify: JustifyMethod = "right" if figures and number else "left"
        table.add_column(printable(header), justify=justify, overflow="fold", no_wrap=not number)
    for row in rows:
        table.add_row(*map(printable, row))
    console = _console()
    if title:
        console.print(printable(title), style="bold")
    console.print(*([table] if table.rows else []), end="")
    console.print()


def print_lines(*lines: str) -> None:
    _console().print("\n".join(map(printable, lines)), soft_wrap=True)


def print_wide(title: str, names: Sequence[str], rows: Sequence[tuple[str, Sequence[str]]]) -> None:
    """Prints a column for each name, in as many tables as it takes to fit them."""
    headings = ["", *(shortened(heading) for heading, _ in rows)]
    tables = []
    room = 0
    for place, name in enumerate(names):
        column = [shortened(name), *(cells[place] for _, cells in rows)]
        if (needed := _width(column)) > room:
            tables.append([headings])
            room = _console().width - _width(headings)
        tables[-1].append(column)
        room -= needed
    for number, columns in enumerate(tables):
        headers, *lines = zip(*columns, strict=True)
        print_table("" if number else title, headers, lines, figures=True)


def _width(column: Sequence[str]) -> int:
    return max(map(cell_len, column)) + 2


def shortened(name: str) -> str:
    """Cuts a long name in the middle, since names often differ only at their ends."""
    half = _LONGEST_NAME // 2
    return printable(name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}")


def _console() -> Console:
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 140  # A log has no edge to wrap at.
    return console


class _UnderWay(Protocol):
    @property
    def matches(self) -> int: ...

    @property
    def matches_wanted(self) -> int: ...


@contextmanager
def progress_bar(
    game: Game | None, open_ended: bool = False, figures: Callable[[Any], str] = lambda _: ""
) -> Iterator[Callable[[_UnderWay], None]]:
    """Shows progress on stderr: a bar in a terminal, and an occasional line in a log.

    Work that is `open_ended` mostly ends long before its `matches_wanted`, so it gets no time left.
    `figures` says what a result has found so far.
    """
    console = Console(stderr=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[found]}", markup=False, table_column=Column()),
    )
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
        found = printable(figures(result))
        bar.update(task, description=text, completed=done, total=None if open_ended else total, found=found)
        last_line = last_line or now
        if bar.disable and now - last_line > _SECONDS_BETWEEN_LINES:
            last_line = now
            print(f"{text}. {found}" if found else text, file=sys.stderr)

    first_words = "Starting" if not game or is_cached(game) else f"Compiling {game.title} (only once)"
    drawn = console.is_terminal and is_compiling()  # A bar would paint over a debugger's prompt.
    with Progress(*columns, console=console, transient=True, disable=not drawn) as bar:
        task = bar.add_task(first_words, total=None, found="")
        yield report

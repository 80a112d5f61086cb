"""The options that commands share, and what is done about them around every command.

Values arrive as text, and the declarations check them.
"""

import inspect
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from workbench.backends.compiled.compilation import set_compiling
from workbench.backends.external.result_store import reused_text
from workbench.backends.workers import Workers
from workbench.cli.terminal import adding_to_json
from workbench.model.errors import InputError, quoted
from workbench.model.failures import ALLOWED_FOR, Failures
from workbench.model.names import printable, require_once
from workbench.storage.games import load_game

_GAME = "A name from `workbench list`, or the path of your own."

Game = Annotated[str, typer.Argument(help=_GAME)]
GameName = Annotated[str | None, typer.Argument(metavar="[GAME]", help=_GAME)]
Preset = Annotated[str, typer.Argument(help="A preset's name, its path, or `default`.")]
PresetName = Annotated[str | None, typer.Argument(help="A preset's name, its path, or `default`.")]
Matches = Annotated[
    str | None,
    typer.Option(
        "--matches", "-n", metavar="N", help="How many to play.  [default: 10000; 1000 of a program]"
    ),
]
Seed = Annotated[str | None, typer.Option(metavar="N", help="Picks the matches.  [default: 0]")]
Minutes = Annotated[str | None, typer.Option(metavar="M", help="Stop after so long, with the best so far.")]
Match = Annotated[str, typer.Option(metavar="K", help="Which match of the run. The first is 0.")]
Changes = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Such as a.max_t=0.4, b.brain=idle or rules.drag=0.5."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Force = Annotated[bool, typer.Option("--force", help="Replace files that are already there.")]
_SHOWN_FAILURES = 3


def parse_changes(texts: list[str]) -> dict[str, str]:
    for text in texts:
        if "=" not in text:
            raise InputError(f"--set {quoted(text)} has no value; write it like --set a.max_t=0.4")
    pairs = [text.split("=", 1) for text in texts]
    require_once(key.strip() for key, _ in pairs)
    return {key.strip(): value for key, value in pairs}


def require_opponent(game: str, b: str | None) -> None:
    """B's argument is optional only for the sake of a game with one seat."""
    if b is None and load_game(game).seats > 1:
        raise InputError("B is missing; name a second preset after A's, such as `default`")


def _load_games(
    own_games: Annotated[
        list[Path] | None, typer.Option("--game", metavar="PATH", help="Your own game, if a file names it.")
    ] = None,
    uncompiled: Annotated[
        bool, typer.Option("--uncompiled", help="Run a stepped game as plain Python, for a debugger.")
    ] = False,
) -> None:
    set_compiling(not uncompiled)
    for path in own_games or []:
        load_game(path)


def _make_workers(
    workers: Annotated[str | None, typer.Option(metavar="N", help="[default: one for each core]")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on a Dask cluster.")] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Reuse results also of a command that finished.")
    ] = False,
) -> Workers:
    return Workers(workers, scheduler, resume)


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options of `_load_games`, and those of `_make_workers` if the command takes `workers`."""
    own = inspect.signature(command).parameters
    worker_options = inspect.signature(_make_workers).parameters
    game_options = inspect.signature(_load_games).parameters

    @wraps(command)
    def around(**given: Any) -> None:
        _load_games(**{name: given.pop(name) for name in game_options})
        if "workers" not in own:
            command(**given)
            return
        with _make_workers(**{name: given.pop(name) for name in worker_options}) as workers:
            try:
                with adding_to_json(lambda: {"reused": workers.reused} if workers.has_cache() else {}):
                    command(**given, workers=workers)
            finally:
                if workers.reused:
                    print(f"{reused_text(workers.reused)}, after a sample had repeated.", file=sys.stderr)
                _report_failures(workers.failures)
        if workers.failures:
            raise typer.Exit(1)

    options = {**own, **(worker_options if "workers" in own else {}), **game_options}.values()
    around.__dict__["__signature__"] = inspect.Signature(
        [each.replace(kind=each.KEYWORD_ONLY) for each in options]
    )
    around.__annotations__ = {each.name: each.annotation for each in options}
    return around


def _report_failures(failures: Failures) -> None:
    """Prints the first few, and at least one of each kind."""
    if failures:
        unlike = {each.kind: each for each in reversed(failures.first)}.values()
        shown = list(dict.fromkeys([*unlike, *failures.first]))[: max(_SHOWN_FAILURES, len(unlike))]
        print(f"\n{failures}. {ALLOWED_FOR}", file=sys.stderr)
        for failure in sorted(shown, key=lambda each: each.match):
            print("\n" + "\n  ".join(map(printable, failure.report.splitlines())), file=sys.stderr)

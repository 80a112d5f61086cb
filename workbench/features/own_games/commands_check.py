"""`workbench check-game`."""

import sys
from typing import Annotated

import typer

from workbench.cli.options import Game, Json
from workbench.cli.terminal import print_json, print_lines
from workbench.features.own_games.api import check_game
from workbench.features.own_games.checking.checkups import LABELS, Checkup, Status

_WIDTH = max(map(len, LABELS.values()))


def check_game_command(
    game: Game,
    count: Annotated[
        str | None, typer.Option("--workers", metavar="N", help="[default: one for each core]")
    ] = None,
    as_json: Json = False,
) -> None:
    """Check that a game ends, repeats, responds to each parameter and is fair."""
    checkup = check_game(game, workers=count, progress=_announce)
    if as_json:
        print_json(checkup.to_dict())
    else:
        _print(checkup)
    if not checkup.passed:
        raise typer.Exit(1)


def _announce(checkup: Checkup) -> None:
    for number, step in enumerate(checkup.steps, start=1):
        if step.status is Status.RUNNING:
            print(f"Step {number} of {len(checkup.steps)}: {step.name}", file=sys.stderr)


def _print(checkup: Checkup) -> None:
    for step in checkup.steps:
        first, *rest = step.detail.splitlines() or [""]
        heading = f"{step.status:<8} {step.label:<{_WIDTH}}  {first}".rstrip()
        print_lines(heading, *(f"    {line}" for line in rest))
    failure = checkup.first_failure
    ending = f"first fails at: {failure.label}" if failure else "passes"
    print_lines("", f"{checkup.game} {ending}.")

"""The command `train-bot`."""

import sys
from typing import Annotated

import typer

from workbench.backends.workers import Workers
from workbench.cli.options import Game, Json, Seed
from workbench.cli.terminal import print_json, print_lines, print_table, progress_bar
from workbench.features.bot.api import USUAL_MINUTES, train_bot
from workbench.features.bot.wording import exam_rows, lesson_lines, verdict_text
from workbench.model.names import printable


def train_bot_command(
    game: Game,
    minutes: Annotated[
        str | None, typer.Option(metavar="M", help=f"About how long it may take.  [default: {USUAL_MINUTES}]")
    ] = None,
    seed: Seed = None,
    as_json: Json = False,
    *,
    workers: Workers,
) -> None:
    """Have the supplied bot learn a Godot game, and see how it does against idle and random play."""
    with progress_bar(None, open_ended=True) as progress:
        training = train_bot(game, minutes=minutes, seed=seed, workers=workers, progress=progress)
    exam = training.exam
    if as_json:
        print_json(training.to_dict())
    else:
        print_lines(*lesson_lines(training))
        if exam:
            headings, *rows = exam_rows(exam)
            print()
            print_table("", headings, rows, figures=True)
        print_lines(verdict_text(training), *([f"Saved as {training.path}."] if training.lesson else []))
    if training.failures:
        print(
            f"{len(training.failures):,} of {training.matches:,} matches failed. The first:", file=sys.stderr
        )
        print(printable(str(training.failures[0])), file=sys.stderr)
    if not (training.has_learnt or (training.lesson and not training.minutes)):
        raise typer.Exit(1)

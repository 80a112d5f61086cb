"""The `compare` command."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.backends.workers import Workers
from workbench.cli.options import Changes, Force, Game, Json, Seed, parse_changes
from workbench.cli.terminal import print_json, print_lines, print_table, print_wide, progress_bar, shortened
from workbench.features.compare.api import compare
from workbench.features.compare.comparisons import Comparison
from workbench.features.compare.conclusions import contest_text, metric_verdict, rating_texts, scale_text
from workbench.features.compare.standings import Standings
from workbench.model.metrics import WIN_RATE
from workbench.stats.wording import DASH, interval_text, value_text
from workbench.storage.games import load_game


def compare_command(
    game: Game,
    presets: Annotated[list[str], typer.Argument(help="Each a preset's name, its path, or `default`.")],
    against: Annotated[
        str | None, typer.Option(metavar="B", help="One opponent for all.  [default: round robin]")
    ] = None,
    matches: Annotated[
        str | None, typer.Option("--matches", "-n", metavar="N", help="For each pairing.  [default: 10000]")
    ] = None,
    seed: Seed = None,
    changes: Changes = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write every figure as CSV.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a report with plots.")] = None,
    force: Force = False,
    as_json: Json = False,
    *,
    workers: Workers,
) -> None:
    """Play up to 64 presets against each other, rate them, and say which differences are real.

    With --set, a. changes every preset and b. the opponent of --against.
    """
    with progress_bar(load_game(game)) as progress:
        comparison = compare(
            game, presets, against=against, set=parse_changes(changes or []), matches=matches, seed=seed,
            workers=workers, csv=csv, html=html, force=force, progress=progress,
        )  # fmt: skip
    if as_json:
        print_json(comparison.to_dict(), workers.failures)
        return
    assert comparison.standings
    contest = comparison.contest
    print_lines(contest_text(contest), "")
    _print_matrix(comparison, comparison.standings)
    ratings = [(shortened(name), *rating_texts(each)) for name, each in comparison.ratings.items()]
    print_table(f"Ratings: {scale_text(contest)}", ("", "Rating", "95% interval"), ratings, figures=True)
    _print_metrics(comparison, comparison.standings)
    differences = [(each.name, [value or DASH for value in each.values]) for each in contest.differences]
    if differences:
        print_wide("Parameters that differ", comparison.names, differences)
    else:
        print_lines("No parameter differs.", "")
    for topic, text in comparison.conclusions:
        print_lines(f"{topic}: {text}")


def _print_matrix(comparison: Comparison, standings: Standings) -> None:
    contest = comparison.contest
    names = comparison.names

    def cell(row: int, column: int) -> str:
        if row == column:
            return ""
        rate = value_text(WIN_RATE, comparison.cells[row, column])
        return rate if standings.decided(row, column) else f"~{rate}"

    rows = [(names[row], [cell(row, column) for column in contest.columns]) for row in contest.rows]
    title = "Win rate of each row against each column (~ could be an even match)"
    print_wide(title, [names[column] for column in contest.columns], rows)


def _print_metrics(comparison: Comparison, standings: Standings) -> None:
    rows = [
        (heading, [show(metric, each[name]) if name in each else "" for each in standings.metrics])
        for name, metric in comparison.declared_metrics.items()
        for heading, show in ((name, value_text), ("  95% interval", interval_text))
    ]
    print_wide("Metrics, over all of each preset's matches", list(comparison.metrics), rows)
    verdicts = [(name, metric_verdict(standings, name)) for name in comparison.declared_metrics]
    if said := [each for each in verdicts if each[1]]:
        print_table("", ("Metric", "Real or noise"), said)

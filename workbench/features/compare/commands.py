"""The `compare` command."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.backends.workers import Workers
from workbench.cli.options import Changes, Force, Game, Json, Minutes, Seed, parse_changes
from workbench.cli.terminal import print_json, print_lines, print_table, print_wide, progress_bar, shortened
from workbench.features.compare.api import compare
from workbench.features.compare.comparisons import Comparison
from workbench.features.compare.conclusions import (
    contest_text,
    matrix_texts,
    metric_verdict,
    pooling_text,
    rating_texts,
    scale_text,
)
from workbench.features.compare.standings import Standings
from workbench.model.gauges import MEDIAN, Gauge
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
    minutes: Minutes = None,
    changes: Changes = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write every figure as CSV.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a report with plots.")] = None,
    force: Force = False,
    as_json: Json = False,
    *,
    workers: Workers,
) -> None:
    """Play up to 64 presets against each other, rate them, and say which differences are real.

    With one seat, each plays alone on the same seeds. With three or more, each meets a field of each other.
    With --set, a. changes every preset and b. the opponent of --against.
    """
    with progress_bar(load_game(game)) as progress:
        comparison = compare(
            game, presets, against=against, set=parse_changes(changes or []), matches=matches, seed=seed,
            minutes=minutes, workers=workers, csv=csv, html=html, force=force, progress=progress,
        )  # fmt: skip
    if as_json:
        print_json(comparison.to_dict(), workers.failures)
        return
    assert comparison.standings
    contest = comparison.contest
    print_lines(contest_text(contest), *filter(None, [comparison.stopped_text]), "")
    if contest.is_solo:
        _print_ranking(comparison)
    else:
        _print_matrix(comparison, comparison.standings)
        ratings = [(shortened(name), *rating_texts(each)) for name, each in comparison.ratings.items()]
        title = f"Ratings: {scale_text(comparison.standings)}"
        print_table(title, ("", "Rating", "95% interval"), ratings, figures=True)
    _print_metrics(comparison, comparison.standings)
    differences = [(each.name, [value or DASH for value in each.values]) for each in contest.differences]
    if differences:
        print_wide("Parameters that differ", comparison.names, differences)
    else:
        print_lines("No parameter differs.", "")
    for topic, text in comparison.conclusions:
        print_lines(f"{topic}: {text}")


def _print_ranking(comparison: Comparison) -> None:
    metric = comparison.declared_metrics[comparison.ranked_by]
    figures = ((name, comparison.metrics[name][metric.name]) for name in comparison.ranking)
    rows = [
        (shortened(name), value_text(metric, each), interval_text(metric, each)) for name, each in figures
    ]
    print_table("Ranking", ("", metric.label, "95% interval"), rows, figures=True)


def _print_matrix(comparison: Comparison, standings: Standings) -> None:
    contest = comparison.contest
    names = comparison.names

    def cell(row: int, column: int) -> str:
        if row == column:
            return ""
        rate = value_text(WIN_RATE, comparison.shown_rate((row, column)))
        return rate if standings.decided(row, column) else f"~{rate}"

    rows = [(names[row], [cell(row, column) for column in contest.columns]) for row in contest.rows]
    title = ("{}, {} ({})" if contest.game.player_side else "{} of {} ({})").format(*matrix_texts(contest))
    print_wide(title, [names[column] for column in contest.columns], rows)


def _print_metrics(comparison: Comparison, standings: Standings) -> None:
    rows = []
    for name, metric in comparison.shown_metrics.items():
        for heading, show in (name, value_text), ("  95% interval", interval_text):
            rows.append(
                (heading, [show(metric, each[name]) if name in each else "" for each in standings.metrics])
            )
        if comparison.contest.is_solo and not metric.share:
            medians = (
                each.result.reading.estimate(Gauge(metric, percentile=MEDIAN)) for each in standings.pairings
            )
            rows.append(("  median", [value_text(metric, each) for each in medians]))
    print_wide(f"Metrics, {pooling_text(comparison.contest)}", list(comparison.metrics), rows)
    verdicts = [(name, metric_verdict(standings, name)) for name in comparison.shown_metrics]
    if said := [each for each in verdicts if each[1]]:
        print_table("", ("Metric", "Real or noise"), said)

"""Writes a comparison as a CSV table, or as an HTML report that needs no other file, script or network."""

import csv
from collections.abc import Iterator, Sequence
from itertools import compress
from pathlib import Path
from string import Template
from typing import TextIO

from workbench.features.compare import plots
from workbench.features.compare.comparisons import Comparison
from workbench.features.compare.conclusions import (
    contest_text,
    matrix_texts,
    metric_verdict,
    pooling_text,
    scale_text,
)
from workbench.features.compare.pairings import Seats
from workbench.plotting.marks import Drawing
from workbench.plotting.svg import markup, svg
from workbench.stats.intervals import Estimate
from workbench.stats.wording import DASH

_HALF, _WHOLE = 480, 1006  # the widths of plots
_RANKING_ROOM = 160
_CSV_HEADER = "preset", "opponent", "metric", "value", "low", "high", "matches", "real", "failed"


def write_report(file: TextIO, comparison: Comparison) -> None:
    contest = comparison.contest
    standings = comparison.standings
    assert standings, "a comparison is saved only once every pairing has begun"
    width = _WHOLE if plots.is_wide(contest) else _HALF
    if contest.is_solo:
        measure = comparison.declared_metrics[comparison.ranked_by]
        overview = [
            _card(
                f"Ranking: {measure.label}",
                plots.draw_ranking(comparison, _WHOLE, _RANKING_ROOM),
                measure.help,
            )
        ]
    else:
        overview = [
            _card(matrix_texts(contest)[0], plots.draw_matrix(comparison, width), plots.matrix_note(contest)),
            _card("Rating", plots.draw_ratings(comparison, width), scale_text(standings)),
        ]
    metrics = (
        _card(one.label, plots.draw_metric(comparison, one, _HALF), one.help, metric_verdict(standings, name))
        for name, one in comparison.shown_metrics.items()
    )
    distributions = (
        _card(one.title, plots.draw_distribution(comparison, one, width)) for one in comparison.distributions
    )
    page = Template(Path(__file__).with_name("report.html").read_text(encoding="utf-8")).substitute(
        title=markup(f"{contest.game.title}: presets compared"),
        contest=markup(f"{contest_text(contest)}. {comparison.stopped_text}".rstrip()),
        pooling=pooling_text(contest),
        version=contest.game.version,
        conclusions="\n".join(
            f"<dt>{topic}</dt><dd>{markup(text)}</dd>" for topic, text in comparison.conclusions
        ),
        overview="\n".join(overview),
        metrics="\n".join(metrics),
        distributions="\n".join(distributions) or "<p>This game plots none.</p>",
        parameters=_parameters(comparison),
    )
    file.write(page)


def _card(title: str, drawing: Drawing, about: str = "", verdict: str = "") -> str:
    style = "card wide" if drawing.width == _WHOLE else "card"
    return (
        f'<figure class="{style}"><h3>{markup(title)}</h3>'
        f'<p class="muted">{markup(about)}</p>\n{svg(drawing, title)}<p>{markup(verdict)}</p></figure>'
    )


def _parameters(comparison: Comparison) -> str:
    differences = comparison.contest.differences
    rows = [(each.title, *(value or DASH for value in each.values)) for each in differences]
    if not rows:
        return "<p>None: they are all the same.</p>"
    lines = [_html_row("th", ["", *comparison.names]), *(_html_row("td", row) for row in rows)]
    return "\n".join(["<table>", *lines, "</table>"])


def _html_row(tag: str, cells: Sequence[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{markup(cell)}</{tag}>" for cell in cells) + "</tr>"


def write_table(file: TextIO, comparison: Comparison) -> None:
    if not all(name.isascii() for name in comparison.names):
        file.write("\ufeff")  # Without it, Excel reads the names in a local encoding.
    unused = ("opponent", "real") if comparison.contest.is_solo else ()
    kept = [name not in unused for name in _CSV_HEADER]
    csv.writer(file).writerows(compress(row, kept) for row in [_CSV_HEADER, *_csv_rows(comparison)])


def _csv_rows(comparison: Comparison) -> Iterator[tuple[object, ...]]:
    contest = comparison.contest
    standings = comparison.standings
    names = list(map(_csv_text, comparison.names))
    assert standings, "a comparison is saved only once every pairing has begun"
    # A duel has the same rows however its game turns out, for the programs that read them.
    kept = comparison.declared_metrics if contest.game.seats == 2 else comparison.shown_metrics
    for entrant, name in enumerate(names):
        if standings.ratings:
            yield (
                name,
                "",
                "rating",
                *_figures(standings.ratings[entrant]),
                *_counts(standings.meetings[entrant]),
            )
        for metric, estimate in (standings.metrics[entrant] if entrant in contest.compared else {}).items():
            if metric in kept:
                yield name, "", metric, *_figures(estimate), *_counts(standings.seats[entrant])
        for rule in contest.rule_differences:
            if value := rule.values[entrant]:
                yield name, "", rule.name, _csv_text(value), "", "", "", "", ""
    if contest.is_solo:
        return
    for (entrant, opponent), (number, side) in sorted(contest.places.items()):
        result = standings.pairings[number].result
        for metric, estimate in result.metrics_of(side).items():
            real = str(standings.decided(entrant, opponent)).lower() if metric == "win_rate" else ""
            figures = *_figures(estimate), result.matches, real, len(result.failures)
            if metric in kept:
                yield names[entrant], names[opponent], metric, *figures


def _counts(seats: Seats) -> tuple[object, ...]:
    """Returns the last three columns of a row that has no opponent."""
    results = [pairing.result for pairing, _ in seats]
    return sum(each.matches for each in results), "", sum(len(each.failures) for each in results)


def _figures(estimate: Estimate) -> list[float | None]:
    return [None if figure is None else round(figure, 9) + 0.0 for figure in vars(estimate).values()]


def _csv_text(name: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name

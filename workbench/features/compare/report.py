"""Writes a comparison as a CSV table, or as an HTML report that needs no other file, script or network."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import Template
from typing import TextIO

from workbench.features.compare import plots
from workbench.features.compare.comparisons import Comparison
from workbench.features.compare.conclusions import contest_text, metric_verdict, scale_text
from workbench.plotting.marks import Drawing
from workbench.plotting.svg import markup, svg
from workbench.stats.intervals import Estimate
from workbench.stats.wording import DASH

_HALF, _WHOLE = 480, 1006  # the widths of plots
_CSV_HEADER = "preset", "opponent", "metric", "value", "low", "high", "matches", "real", "failed"


def write_report(file: TextIO, comparison: Comparison) -> None:
    contest = comparison.contest
    standings = comparison.standings
    assert standings, "a comparison is saved only once every pairing has begun"
    width = _WHOLE if plots.is_wide(contest) else _HALF
    overview = [
        _card("Win rate", plots.draw_matrix(comparison, width), plots.MATRIX_NOTE),
        _card("Rating", plots.draw_ratings(comparison, width), scale_text(contest)),
    ]
    metrics = (
        _card(one.label, plots.draw_metric(comparison, one, _HALF), one.help, metric_verdict(standings, name))
        for name, one in comparison.declared_metrics.items()
    )
    distributions = (
        _card(one.title, plots.draw_distribution(comparison, one, width)) for one in comparison.distributions
    )
    stopped = f" Stopped after {comparison.played:,} of {comparison.matches_wanted:,} matches."
    page = Template(Path(__file__).with_name("report.html").read_text(encoding="utf-8")).substitute(
        title=markup(f"{contest.game.title}: presets compared"),
        contest=markup(f"{contest_text(contest)}.{'' if comparison.finished else stopped}"),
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
    csv.writer(file).writerows([_CSV_HEADER, *_csv_rows(comparison)])


def _csv_rows(comparison: Comparison) -> Iterator[tuple[object, ...]]:
    contest = comparison.contest
    standings = comparison.standings
    names = list(map(_csv_text, comparison.names))
    assert standings, "a comparison is saved only once every pairing has begun"
    for entrant, seats in enumerate(standings.seats):
        matches = sum(pairing.result.matches for pairing, _ in seats)
        overall = standings.metrics[entrant] if entrant in contest.compared else {}
        for metric, estimate in ({"rating": standings.ratings[entrant]} | overall).items():
            yield names[entrant], "", metric, *_figures(estimate), matches, "", standings.failures_of(entrant)
    for (entrant, opponent), (number, side) in sorted(contest.places.items()):
        result = standings.pairings[number].result
        for metric, estimate in result.metrics_of(side).items():
            real = str(standings.decided(entrant, opponent)).lower() if metric == "win_rate" else ""
            figures = *_figures(estimate), result.matches, real, len(result.failures)
            yield names[entrant], names[opponent], metric, *figures


def _figures(estimate: Estimate) -> list[float | None]:
    return [None if figure is None else round(figure, 9) + 0.0 for figure in vars(estimate).values()]


def _csv_text(name: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name

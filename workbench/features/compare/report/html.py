"""A comparison as one HTML file, which needs no other file, no script and no network."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from string import Template
from typing import TextIO

from workbench.features.compare.comparisons import Comparison
from workbench.features.compare.conclusions import contest_text, metric_verdict, scale_text
from workbench.features.compare.report.matrix import MATRIX_NOTE, draw_matrix, is_wide
from workbench.features.compare.report.plots import draw_distribution, draw_metric, draw_ratings
from workbench.features.compare.report.svg import markup, svg
from workbench.stats.marks import Drawing
from workbench.stats.wording import DASH

_HALF, _WHOLE = 480, 1006  # the widths of plots


def write_report(file: TextIO, comparison: Comparison) -> None:
    contest, standings = comparison.contest, comparison.standings
    assert standings, "a comparison is saved only once every pairing has begun"
    width = _WHOLE if is_wide(contest) else _HALF
    overview = [
        _card("Win rate", draw_matrix(comparison, width), MATRIX_NOTE),
        _card("Rating", draw_ratings(comparison, width), scale_text(contest)),
    ]
    metrics = (
        _card(
            metric.label, draw_metric(comparison, metric, _HALF), metric.help, metric_verdict(standings, name)
        )
        for name, metric in comparison.declared_metrics.items()
    )
    distributions = (
        _card(each.title, draw_distribution(comparison, each, width)) for each in comparison.distributions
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
    return (
        f'<figure class="card{" wide" * (drawing.width == _WHOLE)}"><h3>{markup(title)}</h3>'
        f'<p class="muted">{markup(about)}</p>\n{svg(drawing, title)}<p>{markup(verdict)}</p></figure>'
    )


def _parameters(comparison: Comparison) -> str:
    rows = [
        (each.title, *(value or DASH for value in each.values)) for each in comparison.contest.differences
    ]
    return _table(["", *comparison.names], rows) if rows else "<p>None: they are all the same.</p>"


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{markup(cell)}</{tag}>" for cell in cells) + "</tr>"

    return "\n".join(["<table>", line("th", headers), *(line("td", row) for row in rows), "</table>"])

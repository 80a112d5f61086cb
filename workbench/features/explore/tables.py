"""Writes CSV with a row for each point of a sweep, or for each metric and parameter of a sensitivity."""

import csv
from collections.abc import Iterator
from typing import TextIO

from workbench.features.explore.sensitivities import Effect, Sensitivity
from workbench.features.explore.sweeps import Sweep
from workbench.model.gauges import gauges
from workbench.model.knobs import Knob
from workbench.model.parameters import Value
from workbench.stats.intervals import AtLeast, Estimate

_ENDINGS = "", "_low", "_high"
_SWING_COLUMNS = ["swing", "swing_low", "swing_high", "lowest", "lowest_at", "highest", "highest_at"]


def write_csv(file: TextIO, found: Sweep | Sensitivity) -> None:
    csv.writer(file).writerows(_sweep_rows(found) if isinstance(found, Sweep) else _sensitivity_rows(found))


def _sweep_rows(sweep: Sweep) -> Iterator[list[object]]:
    grid = sweep.grid
    every = [*gauges(grid.job.matchup.game).values(), *([sweep.gauge] if sweep.gauge.percentile else [])]
    yield [
        *(knob.key for knob in grid.knobs),
        "matches",
        *(["on_target", "verdict"] if grid.design else []),
        *(gauge.name + ending for gauge in every for ending in _ENDINGS),
        "problem",
        "failed",
        *(["design_failed"] if grid.design else []),
    ]
    for point in sweep.points:
        values = grid.values(point.place).items()
        judged = [str(point.on_target).lower(), point.scorecard.verdict] if point.scorecard else ["", ""]
        yield [
            *(_cell(knob, value) for knob, value in values),
            point.matches,
            *(judged if grid.design else []),
            *(figure for gauge in every for figure in _figures(point.estimate(gauge))),
            point.problem,
            point.failed,
            *([point.scorecard.failed if point.scorecard else 0] if grid.design else []),
        ]


def _figures(estimate: Estimate) -> list[float | None]:
    """An open end is left empty, and so is a percentile of which only the lower bound is known."""
    figures = estimate.to_dict()
    return [None if isinstance(estimate, AtLeast) else figures["value"], figures["low"], figures["high"]]


def _sensitivity_rows(found: Sensitivity) -> Iterator[list[object]]:
    together = found.study.together
    indices = (kind + ending for kind in ("first_order", "total") for ending in _ENDINGS)
    swings = [] if together else _SWING_COLUMNS
    yield ["metric", "parameter", *indices, "settled", "samples", "spread", "noise", "failed", *swings]
    for name, ranking in found.rankings.items():
        about = str(ranking.settled).lower(), ranking.samples, ranking.spread, ranking.noise
        for effect in ranking.effects:
            shares = *vars(effect.first_order).values(), *vars(effect.total).values()
            more = [found.failed] if together else [effect.failed, *_swing_cells(effect)]
            yield [name, effect.knob.key, *shares, *about, *more]


def _swing_cells(effect: Effect) -> Iterator[object]:
    yield from vars(effect.swing).values()
    for extreme in effect.lowest, effect.highest:
        yield from (extreme.estimate.value, _cell(effect.knob, extreme.at)) if extreme else ("", "")


def _cell(knob: Knob, value: Value) -> object:
    return knob.show(value) if isinstance(value, tuple) else value

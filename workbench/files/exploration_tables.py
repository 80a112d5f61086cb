"""CSV files with one row for each point of a sweep, or for each pair of Sobol indices."""

import csv
from typing import TextIO

from workbench.analysis.exploring.sensitivities import Sensitivity
from workbench.analysis.exploring.sweeps import Sweep
from workbench.model.gauges import gauges

_ENDINGS = "", "_low", "_high"


def write_sweep(file: TextIO, sweep: Sweep) -> None:
    grid, table = sweep.grid, csv.writer(file)
    every = gauges(grid.job.matchup.game).values()
    table.writerow(
        [
            *(knob.key for knob in grid.knobs),
            "matches",
            *(["on_target", "verdict"] if grid.design else []),
            *(gauge.name + ending for gauge in every for ending in _ENDINGS),
            "problem",
        ]
    )
    for point in sweep.points:
        values = grid.values(point.place).items()
        judged = [str(point.on_target).lower(), point.scorecard.verdict] if point.scorecard else ["", ""]
        table.writerow(
            [
                *(knob.show(value) if isinstance(value, tuple) else value for knob, value in values),
                point.matches,
                *(judged if grid.design else []),
                *(figure for gauge in every for figure in vars(point.estimate(gauge)).values()),
                point.problem,
            ]
        )


def write_sensitivity(file: TextIO, found: Sensitivity) -> None:
    table = csv.writer(file)
    indices = (kind + ending for kind in ("first_order", "total") for ending in _ENDINGS)
    table.writerow(["metric", "parameter", *indices, "settled", "samples", "spread", "noise"])
    for name, ranking in found.rankings.items():
        about = str(ranking.settled).lower(), ranking.samples, ranking.spread, ranking.noise
        for knob, first_order, total in ranking.effects:
            table.writerow([name, knob.key, *vars(first_order).values(), *vars(total).values(), *about])

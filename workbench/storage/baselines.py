"""A baseline's figures as a table, and their file beside the project's."""

import hashlib
import json
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field, NonNegativeInt

from workbench.folders import BASELINE_FILE
from workbench.model.errors import InputError
from workbench.model.failures import FailureKind, Failures
from workbench.model.game import Role
from workbench.model.jobs import Job, Setup
from workbench.model.metrics import Metric
from workbench.model.plots import Spread
from workbench.stats.baselines import Pinned
from workbench.stats.bins import map_shape
from workbench.stats.histograms import Histogram
from workbench.stats.intervals import Floats, Moments, moment_sums
from workbench.stats.results import Result
from workbench.stats.seats import Seating
from workbench.stats.summaries import Summary, amounts_of
from workbench.storage.disk import MAX_KEPT_BYTES, write_text
from workbench.storage.presets import PresetLibrary
from workbench.storage.setups import Migration, SetupTable, read_setup, setup_table
from workbench.storage.tables import FileTable, Table, read_json

_LONGEST_SECONDS = 4 * 3600  # The histogram of lengths can show no more.
_MOST_VALUES = 2_000  # A histogram with more is thinned, so that the file stays small.

_Count = Annotated[int, Field(ge=0, le=10**15)]
_Margin = Annotated[int, Field(ge=-(10**6), le=10**6)]
_Share = Annotated[float, Field(ge=0, le=10**15)]
# JSON has no infinity, so a number that may be infinite is text.
_Unbounded = Annotated[float, Field(allow_inf_nan=True)]
_Values = list[tuple[_Unbounded, Annotated[_Count, Field(ge=1)], _Count]]  # These are a `Histogram`'s.


class PinnedMetricTable(Table):
    count: str
    per: str
    share: bool
    moments: dict[str, _Unbounded]
    values: _Values = []


class PinnedTable(Table):
    time: datetime
    game_version: int
    edition: str  # This is the game's source hash.
    wins: NonNegativeInt
    losses: NonNegativeInt
    matches: Annotated[int, Field(ge=1)]
    failed: dict[FailureKind, NonNegativeInt]
    undecided: NonNegativeInt = 0
    stated_outcomes: NonNegativeInt = 0
    metrics: Annotated[list[dict[str, PinnedMetricTable]], Field(min_length=1, max_length=2)]  # by side
    lengths: Annotated[list[tuple[Annotated[float, Field(ge=0)], _Count]], Field(min_length=1)]
    final_scores: list[tuple[_Margin, _Margin, _Count]]
    spreads: dict[str, list[tuple[_Margin, _Count]]]
    lifetimes: _Values = []
    seats: list[tuple[_Share, _Share, _Share, _Share]] = []  # These are a `Seating`'s arrays, side by side.


class BaselineFile(FileTable):
    pinned_for: str  # This is a hash of the project's [baseline] as it is written.
    setup: SetupTable
    figures: PinnedTable


def pinned_table(pinned: Pinned) -> dict[str, Any]:
    result = pinned.result
    summary = result.summary
    metrics: list[dict[str, dict[str, Any]]] = [
        {
            name: {"count": metric.count, "per": metric.per, "share": metric.share}
            | {"moments": {key: repr(value) for key, value in result.moments(name, side)._asdict().items()}}
            for name, metric in result.job.matchup.game.role(side).metrics.items()
        }
        for side in result.job.matchup.game.sides
    ]
    for gauge, histogram in summary.histograms.items():
        metrics[gauge.of_opponent][gauge.metric.name]["values"] = _values_table(histogram)
    seats = np.transpose([*vars(summary.seating).values()]).tolist() if summary.seating else []
    return {
        "time": pinned.time.isoformat(),
        "game_version": pinned.game_version,
        "edition": pinned.source_hash,
        "wins": summary.wins,
        "losses": summary.losses,
        "matches": summary.matches,
        "undecided": summary.undecided,
        "stated_outcomes": summary.stated_outcomes,
        "failed": dict(summary.failures.counts),
        "metrics": metrics,
        "lengths": [*result.stock_lengths.items()],
        "final_scores": [(*scores, matches) for scores, matches in result.final_scores.items()],
        "spreads": {name: sorted(spread.items()) for name, spread in summary.spreads.items()},
        **({"lifetimes": _values_table(summary.lifetimes)} if summary.lifetimes.cases else {}),
        **({"seats": seats} if seats else {}),
    }


def pinned_from(table: PinnedTable, job: Job) -> Pinned:
    """The game may have been edited since. A metric that it has gained or redefined has no figure."""
    game = job.matchup.game
    seconds, stocks = np.transpose(table.lengths)
    spreads = (plot.total for plot in game.plots if isinstance(plot, Spread))
    kept = [_unchanged(game.role(side), [*table.metrics, {}][side]) for side in game.sides]
    amounts = {each: kept[each.of_opponent].get(each.metric.name) for each in amounts_of(game)}
    has_seats = game.seats_matter and len(table.seats) == game.seats
    summary = Summary(
        wins=table.wins,
        losses=table.losses,
        matches=table.matches,
        moments=tuple(_moments(game.role(side), kept[side]) for side in game.sides),
        stock_ticks=np.bincount(
            (seconds.clip(0, _LONGEST_SECONDS) * game.tick_rate).round().astype(int), stocks
        ).astype(int),
        final_scores=Counter({(a, b): matches for a, b, matches in table.final_scores}),
        spreads={name: Counter(dict(table.spreads.get(name, []))) for name in spreads},
        deaths=np.zeros((2, len(game.causes), *map_shape(job.matchup.stage)), int),  # No plot compares them.
        failures=Failures(Counter(table.failed)),
        undecided=table.undecided,
        stated_outcomes=table.stated_outcomes,
        seating=Seating(*np.transpose(table.seats)) if has_seats else None,
        histograms={gauge: _histogram(each.values if each else []) for gauge, each in amounts.items()},
        lifetimes=_histogram(table.lifetimes),
    )
    result = Result(job, summary)
    try:
        _ = result.metrics, result.opponent_metrics, result.percentiles
    except (ArithmeticError, ValueError):
        raise InputError("its sums are not those of any matches") from None
    return Pinned(result, table.game_version, table.edition, table.time)


def read_baseline(folder: Path, written: SetupTable, library: PresetLibrary) -> tuple[Setup, Pinned] | None:
    """Returns the pinned settings and figures, unless the project's baseline has been `written` anew."""
    if not (path := folder / BASELINE_FILE).exists():
        return None
    try:
        file = BaselineFile.read(read_json(path, MAX_KEPT_BYTES))
        if file.pinned_for != _digest(written, library):
            return None
        setup = read_setup(Migration(library.game).setup(file.setup), library)
        return setup, pinned_from(file.figures, setup.job)
    except InputError as error:
        raise InputError(
            f"{path}: {error}; restore it, or delete it to have the baseline played again"
        ) from None


def write_baseline(
    folder: Path, written: SetupTable, library: PresetLibrary, setup: Setup, pinned: Pinned
) -> None:
    table = {
        "format": BaselineFile.FORMAT,
        "pinned_for": _digest(written, library),
        "setup": setup_table(setup, library),
        "figures": pinned_table(pinned),
    }
    write_text(folder / BASELINE_FILE, json.dumps(table) + "\n", MAX_KEPT_BYTES)


def _unchanged(role: Role, stored: dict[str, PinnedMetricTable]) -> dict[str, PinnedMetricTable]:
    """Returns those of the stored metrics that the role still defines in the same way."""

    def is_alike(kept: PinnedMetricTable, metric: Metric) -> bool:
        # A file may have the score per match, which means the same if every match had one.
        same_cases = kept.per == metric.per or (kept.per, metric.per) == ("matches", "scored_matches")
        return same_cases and (kept.count, kept.share) == (metric.count, metric.share)

    known = role.metrics
    return {name: kept for name, kept in stored.items() if name in known and is_alike(kept, known[name])}


def _values_table(histogram: Histogram) -> list[tuple[str, int, int]]:
    thin = histogram.thinned(_MOST_VALUES)
    counts = (each.astype(int).tolist() for each in (thin.counts, thin.cut_off))
    return list(zip(map(repr, thin.values.tolist()), *counts, strict=True))


def _histogram(table: _Values) -> Histogram:
    values, counts, cut_off = np.array(table, float).reshape(-1, 3).T
    if np.isnan(values).any() or (cut_off > counts).any():
        raise InputError("its values are not those of any matches")
    return Histogram.of(values, cut_off, counts)


def _moments(role: Role, stored: dict[str, PinnedMetricTable]) -> Floats:
    sums = moment_sums(*np.zeros((2, len(role.metrics), 0)))
    for row, name in enumerate(role.metrics):
        if kept := stored.get(name):
            sums[row] = [kept.moments.get(field, np.nan) for field in Moments._fields]
    if not np.isfinite(sums[:, :-2]).all() or np.isnan(sums).any():
        raise InputError("a sum is missing, or no number")
    return sums


def _digest(written: SetupTable, library: PresetLibrary) -> str:
    content = [library.game.name, written.model_dump(exclude_defaults=True)]
    return hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()[:16]

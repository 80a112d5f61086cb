"""Puts sweeps and sensitivities into words, which are the same in the window and on the command line."""

from collections.abc import Iterable, Mapping

from workbench.features.design.api import limits_text
from workbench.features.explore.grids import Place
from workbench.features.explore.points import Point
from workbench.features.explore.sweeps import Sweep
from workbench.model.gauges import Gauge
from workbench.model.knobs import Knob
from workbench.model.parameters import Value
from workbench.stats.intervals import Estimate
from workbench.stats.sequential import Verdict
from workbench.stats.wording import (
    band_text,
    failed_text,
    interval_text,
    matches_text,
    no_interval_text,
    played_text,
    value_text,
)

_MOST_TARGETS = 3  # So many are spelled out, and the rest are counted.


def values_text(values: Mapping[Knob, Value]) -> str:
    return ", ".join(knob.text(value) for knob, value in values.items())


def figure_text(gauge: Gauge, estimate: Estimate) -> str:
    """Returns a text such as "Win rate 61.2% (58.1 to 64.2%)"."""
    if estimate.value is None:
        return f"{gauge.label}: no figure"
    interval = "" if estimate.low is None else f" ({interval_text(gauge.metric, estimate)})"
    return f"{gauge.label} {value_text(gauge.metric, estimate)}{interval}"


def missing_intervals_text(points: Iterable[Point], gauge: Gauge) -> str:
    """Says why some of these figures have no interval. It is empty if they all have one."""
    reasons = dict.fromkeys(
        no_interval_text(point.grid.job.matchup.game, point.matches, point.failed)
        for point in points
        if point.value(gauge) is not None and point.estimate(gauge).low is None
    )
    return f"Without an interval, a difference could be chance: {'; '.join(reasons)}." if reasons else ""


def doubts_text(sweep: Sweep) -> str:
    """Says what failed matches and missing intervals leave open. A ! marks a point at which some failed."""
    notes = []
    if sweep.failed:
        marked = " (!)" if any(point.failed for point in sweep.points) else ""
        notes.append(f"{failed_text(sweep.failed, sweep.matches)}{marked}.")
    if sweep.order_undecided:
        notes.append("Which point is higher is undecided, since they could have changed the order.")
    return " ".join(filter(None, [*notes, missing_intervals_text(sweep.points, sweep.gauge)]))


def place_lines(sweep: Sweep, place: Place, gauge: Gauge) -> list[str]:
    """Says all that is known of one point."""
    lines = [values_text(sweep.grid.values(place))]
    point = sweep.reached.get(place)
    if point is None or point.problem:
        return [*lines, f"Not valid: {point.problem}." if point else "Not played yet."]
    lines += [f"This pushes along {values_text(point.pushed)}"] if point.pushed else []
    lines += [figure_text(gauge, point.estimate(gauge)), played_text(point.matches, point.failed)]
    lines += filter(None, [missing_intervals_text([point], gauge)])
    if card := point.scorecard:
        off = [
            f"{goal.gauge.label} against {card.design.opponents[goal.opponent].preset.name} is "
            f"{value_text(goal.gauge.metric, bounds)}; wanted {band_text(goal.gauge.metric, goal.band)}"
            for goal, bounds, _, _ in card.lines
            if bounds.value is None or bounds.value not in goal.band
        ]
        more = [f"and {len(off) - _MOST_TARGETS} more"] if len(off) > _MOST_TARGETS else []
        lines += filter(None, [f"Design: {verdict_text(point)}", limits_text(card.design)])
        lines += off[:_MOST_TARGETS] + more
    return lines


def verdict_text(point: Point) -> str:
    if not (card := point.scorecard):
        return ""
    if card.design.outside_limits:
        return "outside the limits"
    failed = f", {card.failed:,} failed" if card.failed else ""
    if card.verdict is not Verdict.UNDECIDED:
        return card.verdict.value + failed
    if point.on_target:
        return f"on target, not proven{failed}"
    return f"undecided{failed}" if failed else "off target, not proven"


def design_text(sweep: Sweep, on_target_mark: str, met_mark: str) -> str:
    """Says what the marks for the design mean at this sample size."""
    design = sweep.grid.design
    played = [point for point in sweep.reached.values() if not point.problem]
    if design is None or not played:
        return ""
    on_target = sum(point.on_target for point in played)
    met = sum(point.met for point in played)
    names = " and ".join(each.preset.name for each in design.opponents)
    within = "within the design's targets"
    if any(point.scorecard and point.scorecard.failed for point in played):
        within += " whatever failed matches would have given"
    if not on_target:
        return f"No point has all its estimates against {names} {within}."
    caveat = " The rest could be chance." if met < on_target else ""
    return (
        f"{on_target_mark}: all estimates against {names} are {within} ({on_target} of "
        f"{len(played)} points). {met_mark}: proven at this many matches ({met}).{caveat}"
    )


def sweep_text(sweep: Sweep, key: str, on_target_mark: str, met_mark: str) -> str:
    """Returns the note under a plot. `key` explains its other marks."""
    if counts := [point.matches for point in sweep.reached.values() if not point.problem]:
        notes = doubts_text(sweep), key, design_text(sweep, on_target_mark, met_mark)
        return " ".join([f"{matches_text(min(counts))} a point.", *filter(None, notes)])
    return f"No point is valid: {sweep.points[0].problem}." if sweep.finished else ""

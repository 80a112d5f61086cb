"""Sweeps and sensitivities in words, the same in the window and on the command line."""

from collections.abc import Mapping

from workbench.analysis.designing.scorecards import Verdict
from workbench.analysis.designing.wording import limits_text
from workbench.analysis.exploring.factors import Factor
from workbench.analysis.exploring.grids import Place
from workbench.analysis.exploring.knobs import Knob
from workbench.analysis.exploring.points import Point
from workbench.analysis.exploring.sensitivities import NEGLIGIBLE, Effect, Ranking, Sensitivity
from workbench.analysis.exploring.sweeps import Sweep
from workbench.analysis.intervals import Estimate
from workbench.analysis.wording import DASH, band_text, interval_text, matches_text, value_text
from workbench.model.gauges import Gauge
from workbench.model.parameters import Order, Value

_MOST_TARGETS, _MOST_NAMES = 3, 8  # that are spelled out


def values_text(values: Mapping[Knob, Value]) -> str:
    return ", ".join(knob.text(value) for knob, value in values.items())


def figure_text(gauge: Gauge, estimate: Estimate) -> str:
    """Such as "Win rate 61.2% (58.1 to 64.2%)"."""
    if estimate.value is None:
        return f"{gauge.label}: no cases"
    interval = "" if estimate.low is None else f" ({interval_text(gauge.metric, estimate)})"
    return f"{gauge.label} {value_text(gauge.metric, estimate)}{interval}"


def place_lines(sweep: Sweep, place: Place, gauge: Gauge) -> list[str]:
    """All that is known of one point."""
    lines, point = [values_text(sweep.grid.values(place))], sweep.reached.get(place)
    if point is None or point.problem:
        return [*lines, f"Not valid: {point.problem}." if point else "Not played yet."]
    lines += [f"This pushes along {values_text(point.pushed)}"] if point.pushed else []
    lines += [figure_text(gauge, point.estimate(gauge)), matches_text(point.matches)]
    if card := point.scorecard:
        off = [
            f"{goal.gauge.label} against {card.design.opponents[goal.opponent].preset.name} is "
            f"{value_text(goal.gauge.metric, bounds)}; wanted {band_text(goal.gauge.metric, goal.band)}"
            for goal, bounds, _, _ in card.lines
            if bounds.value is None or bounds.value not in goal.band
        ]
        lines += [
            f"Design: {verdict_text(point)}",
            *filter(None, [limits_text(card.design)]),
            *off[:_MOST_TARGETS],
        ]
        lines += [f"and {len(off) - _MOST_TARGETS} more"] * (len(off) > _MOST_TARGETS)
    return lines


def verdict_text(point: Point) -> str:
    if not (card := point.scorecard):
        return ""
    if card.design.outside_limits:
        return "outside the limits"
    if card.verdict is Verdict.UNDECIDED:
        return "on target, not proven" if point.on_target else "off target, not proven"
    return card.verdict.value


def design_text(sweep: Sweep, on_target_mark: str, met_mark: str) -> str:
    """What the marks for the design mean at this sample size."""
    design, played = sweep.grid.design, [point for point in sweep.reached.values() if not point.problem]
    if design is None or not played:
        return ""
    on_target, met = sum(point.on_target for point in played), sum(point.met for point in played)
    names = " and ".join(each.preset.name for each in design.opponents)
    if not on_target:
        return f"No point has all its estimates against {names} within the design's targets."
    return (
        f"{on_target_mark}: all estimates against {names} are within the design's targets ({on_target} of "
        f"{len(played)} points). {met_mark}: proven at this many matches ({met})."
        + " The rest could be chance."
        * (met < on_target)
    )


def sweep_text(sweep: Sweep, key: str, on_target_mark: str, met_mark: str) -> str:
    """The note under a plot. `key` explains its other marks."""
    if counts := [point.matches for point in sweep.reached.values() if not point.problem]:
        judged = design_text(sweep, on_target_mark, met_mark)
        return f"{matches_text(min(counts))} a point. {key} {judged}".rstrip()
    return f"No point is valid: {sweep.points[0].problem}." if sweep.finished else ""


def index_text(index: Estimate) -> str:
    return DASH if index.value is None else f"{100 * index.value:.1f}%"


def index_interval_text(index: Estimate) -> str:
    return DASH if index.low is None or index.high is None else f"{100 * index.low:.1f} to {index.high:.1%}"


def effect_lines(found: Sensitivity, ranking: Ranking, effect: Effect) -> list[str]:
    factor = found.study.factors[found.study.knobs.index(effect.knob)]
    indices = {"Together with the others": effect.total, "By itself": effect.first_order}
    return [
        f"{effect.knob.title} ({range_text(factor)})",
        f"Its share of the variance of {ranking.gauge.label.lower()}"
        + " is not known." * (not ranking.effects),
        *(
            f"{name}: {index_text(each)} ({index_interval_text(each)})"
            for name, each in indices.items()
            if ranking.effects
        ),
    ]


def unranked_text(ranking: Ranking) -> str:
    """Why a metric has no ranking."""
    if not ranking.samples:
        return "has no cases"
    if ranking.noise is None:
        return "is the same at every setting"
    return "needs more samples" + ", or more matches at each setting" * (ranking.noise > 0.5)


def ranking_text(ranking: Ranking, samples: int) -> str:
    """Whether the order can be trusted. `samples` were drawn."""
    if not ranking.effects:
        return f"No ranking: this metric {unranked_text(ranking)}."
    if ties := ranking.ties:
        among = ", and among ".join(_some([knob.title for knob in tie]) for tie in ties)
        order = f"Not settled: the order could be chance among {among}. More samples narrow the intervals."
    else:
        minor = sum((each.total.high or 0) < NEGLIGIBLE for each in ranking.effects)
        order = "The order is settled" + f", but for those under {NEGLIGIBLE:.0%}" * (minor > 1) + "."
    spread = value_text(ranking.gauge.metric, Estimate(ranking.spread))
    used = f" Only {ranking.samples:,} of {samples:,} samples had figures." * (ranking.samples < samples)
    return (
        f"{order} The metric's standard deviation is {spread}. Chance in the matches was "
        f"{ranking.noise or 0:.0%} of the variance seen, and is taken out.{used}"
    )


def range_text(factor: Factor) -> str:
    knob = factor.knob
    if factor.span:
        return f"{' to '.join(map(knob.show, factor.span))} {knob.parameter.unit}".rstrip()
    if factor.values:
        return "; ".join(map(knob.show, factor.values))
    return "every order" if isinstance(knob.parameter, Order) else "every mix"


def study_notes(found: Sensitivity) -> list[str]:
    """What was done about values that do not go together."""
    study = found.study
    notes = [
        f"{lower.title} may not pass {upper.title}, so it is drawn as a share of the way up to it, and the "
        f"index of {upper.title} includes carrying it along."
        for lower, upper in study.ceilings.items()
    ]
    notes += [
        f"{cut.knob.title} is drawn only from {range_text(cut)}, because of a value that it may not pass."
        for asked, cut in zip(study.asked, study.factors, strict=True)
        if asked != cut
    ]
    if found.refused:
        notes.append(
            f"The game refused {found.refused:,} of {found.settings:,} settings ({found.problem}). They are "
            "left out, so the indices are approximate; narrower ranges avoid that."
        )
    return notes


def _some(names: list[str]) -> str:
    names = names if len(names) <= _MOST_NAMES else [*names[: _MOST_NAMES - 1], "others"]
    return f"{', '.join(names[:-1])} and {names[-1]}"

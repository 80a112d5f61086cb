"""Puts sweeps and sensitivities into words, which are the same in the window and on the command line."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from workbench.features.design.api import limits_text
from workbench.features.explore.grids import Place
from workbench.features.explore.sensitivities import NEGLIGIBLE, Effect, EffectRanking, Sensitivity
from workbench.features.explore.sweeps import Point, Sweep
from workbench.features.explore.swings import Swings
from workbench.model.designs import Design
from workbench.model.gauges import Gauge
from workbench.model.knobs import Knob
from workbench.model.parameters import Order, Value
from workbench.optimize.distributions import Distribution
from workbench.stats.intervals import AtLeast, Estimate
from workbench.stats.sequential import Verdict
from workbench.stats.wording import (
    DASH,
    band_text,
    failed_text,
    interval_text,
    listed,
    matches_text,
    no_interval_text,
    played_text,
    value_text,
)

# So many are spelled out, and the rest are counted.
_MOST_TARGETS = 3
_MOST_NAMES = 7


def values_text(values: Mapping[Knob, Value]) -> str:
    return ", ".join(knob.text(value) for knob, value in values.items())


def name_text(gauge: Gauge) -> str:
    """Returns a name that the user could type. Where B has a role of its own, it goes by that."""
    return replace(gauge, prefix=gauge.role).name if gauge.of_opponent else gauge.name


def condition_text(design: Design, condition: int) -> str:
    """Returns a text such as "against Beginner in wave_5". It may be empty in a game with one seat."""
    opponent, scenario = design.conditions[condition]
    parts = f"against {opponent.preset.name}" if opponent else "", f"in {scenario.name}" if scenario else ""
    return " ".join(filter(None, parts))


def fair_share_text(sweep: Sweep) -> str:
    return f"A fair share of the wins is {100 * sweep.fair_share:.3g}%." if sweep.fair_share else ""


def each_point_text(sweep: Sweep) -> str:
    """Returns a text such as "100 matches a point", which counts the fewest that any has had."""
    counts = (point.matches for point in sweep.reached.values() if not point.problem)
    return f"{matches_text(min(counts))} a point"


def figure_text(gauge: Gauge, estimate: Estimate) -> str:
    """Returns a text such as "Win rate 61.2% (58.1 to 64.2%)"."""
    if estimate.value is None:
        return f"{gauge.label}: no figure"
    interval = "" if estimate.low is None else f" ({interval_text(gauge.metric, estimate)})"
    return f"{gauge.label} {value_text(gauge.metric, estimate)}{interval}"


def missing_intervals_text(points: Iterable[Point], gauge: Gauge) -> str:
    """Says why some of these figures have no interval. It is empty if they all have one."""
    reasons = dict.fromkeys(
        "a percentile takes more matches"
        if gauge.percentile
        else no_interval_text(point.grid.job.matchup.game, point.matches, point.failed)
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
    if sweep.gauge.percentile and any(
        isinstance(each.estimate(sweep.gauge), AtLeast) for each in sweep.points
    ):
        notes.append("Where too many matches ran out of time, the figure is only a lower bound.")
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
            f"{goal.gauge.label} {condition_text(card.design, goal.condition)}".rstrip()
            + f" is {value_text(goal.gauge.metric, bounds)}; wanted {band_text(goal.gauge.metric, goal.band)}"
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
    where = f" against {names}" if names else ""
    within = "within the design's targets"
    if any(point.scorecard and point.scorecard.failed for point in played):
        within += " whatever failed matches would have given"
    if not on_target:
        return f"No point has all its estimates{where} {within}."
    caveat = " The rest could be chance." if met < on_target else ""
    return (
        f"{on_target_mark}: all estimates{where} are {within} ({on_target} of "
        f"{len(played)} points). {met_mark}: proven at this many matches ({met}).{caveat}"
    )


def sweep_text(sweep: Sweep, key: str, on_target_mark: str, met_mark: str) -> str:
    """Returns the note under a plot. `key` explains its other marks."""
    if sweep.has_figures:
        notes = doubts_text(sweep), fair_share_text(sweep), key, design_text(sweep, on_target_mark, met_mark)
        return " ".join([f"{each_point_text(sweep)}.", *filter(None, notes)])
    return f"No point is valid: {sweep.points[0].problem}." if sweep.finished else ""


def scope_text(found: Sensitivity, matchup: str) -> str:
    """Says what was played. Settings that are drawn together are no longer those of the `matchup`."""
    if found.study.together:
        return f"Whole ranges, drawn together (the rest as in {matchup})"
    return f"{matchup}, one parameter at a time"


def index_texts(index: Estimate) -> tuple[str, str]:
    """Returns its value and its interval."""
    value = DASH if index.value is None else f"{100 * index.value:.1f}%"
    if index.low is None or index.high is None:
        return value, DASH
    return value, f"{100 * index.low:.1f} to {index.high:.1%}"


def swing_texts(gauge: Gauge, swing: Estimate) -> list[str]:
    """Returns its value and its interval. A difference of shares is in points."""
    texts = [value_text(gauge.metric, swing), interval_text(gauge.metric, swing)]
    return [text.replace("%", " pts") for text in texts] if gauge.metric.share else texts


def size_text(gauge: Gauge, effect: Effect) -> str:
    value, _ = swing_texts(gauge, effect.swing) if effect.lowest else index_texts(effect.total)
    return value


def extreme_texts(gauge: Gauge, effect: Effect) -> list[str]:
    """Returns the lowest and the highest, each as in "56.2% at 0.3"."""
    if not (effect.lowest and effect.highest):
        return [DASH, DASH]
    return [
        value_text(gauge.metric, estimate) + (f" at {effect.knob.show(at)}" if effect.swing.value else "")
        for at, estimate in (effect.lowest, effect.highest)
    ]


def effect_lines(found: Sensitivity, ranking: EffectRanking, effect: Effect) -> list[str]:
    study = found.study
    gauge = ranking.gauge
    knob = effect.knob
    title = f"{knob.title} ({range_text(found, study.factors[study.knobs.index(knob)])})"
    if effect.total.value is None:
        return [title, f"Its effect on {gauge.label.lower()} is not known."]
    if effect.lowest and effect.highest:
        extremes = effect.lowest, effect.highest
        lines = [f"At {knob.show(at)}: {figure_text(gauge, each)}" for at, each in extremes]
        lines.append("Swing: {} ({})".format(*swing_texts(gauge, effect.swing)))
    else:
        indices = {"Together with the others": effect.total, "By itself": effect.first_order}
        lines = [
            f"Its share of the variance of {gauge.label.lower()}",
            *("{}: {} ({})".format(name, *index_texts(each)) for name, each in indices.items()),
        ]
    failed = found.failed if study.together else effect.failed
    return [title, *lines, f"Failed matches: {failed:,}"] if failed else [title, *lines]


def unranked_text(found: Sensitivity, ranking: EffectRanking) -> str:
    """Says why a metric has no ranking."""
    among = " in the matches that gave a result" if found.failed else ""
    if not ranking.samples:
        return f"has no cases{among}"
    if ranking.noise is None or not found.study.together:
        return f"was the same at every setting{among}"
    return "needs more samples" + (", or more matches at each setting" if ranking.noise > 0.5 else "")


def ranking_text(found: Sensitivity, ranking: EffectRanking) -> str:
    """Says whether the order can be trusted."""
    if not ranking.effects:
        return f"No ranking: this metric {unranked_text(found, ranking)}."
    notes = [_order_text(found, ranking), _no_interval_text(found, ranking)]
    if found.study.together:
        spread = value_text(ranking.gauge.metric, Estimate(ranking.spread))
        notes.append(
            f"The metric's standard deviation is {spread}. "
            f"Chance in the matches was {ranking.noise or 0:.0%} of the variance seen, and is taken out."
        )
        if ranking.samples < found.samples:
            notes.append(f"Only {ranking.samples:,} of {found.samples:,} samples had figures.")
    elif any(each.swing.value and each.swing.low == 0 for each in ranking.effects):
        notes.append("A swing whose interval begins at 0 may be no effect at all.")
    return " ".join(filter(None, notes))


def _order_text(found: Sensitivity, ranking: EffectRanking) -> str:
    if not (ties := ranking.ties):
        minor = sum(effect.is_negligible for effect in ranking.effects) > 1
        others = f"those under {NEGLIGIBLE:.0%}" if found.study.together else "the smallest"
        return f"The order is settled, but for {others}." if minor else "The order is settled."
    among = ", and among ".join(listed((knob.title for knob in tie), _MOST_NAMES) for tie in ties)
    if found.failed:
        return f"Not settled: chance or the matches that failed could change the order among {among}."
    return f"Not settled: the order could be chance among {among}. More samples narrow the intervals."


def _no_interval_text(found: Sensitivity, ranking: EffectRanking) -> str:
    if all(each.size.low is not None or each.size.value is None for each in ranking.effects):
        return ""
    if isinstance(found, Swings):
        return missing_intervals_text(found.sweep.points, ranking.gauge)
    why = no_interval_text(found.study.matchup.game, found.samples * found.study.matches, found.failed)
    return f"There are no intervals: {why}."


def range_text(found: Sensitivity, factor: Distribution) -> str:
    knob = factor.knob
    if factor.span:
        return f"{' to '.join(map(knob.show, factor.span))} {knob.parameter.unit}".rstrip()
    if factor.listed:
        return "; ".join(map(knob.show, factor.listed))
    one, many = ("order", "orders") if isinstance(knob.parameter, Order) else ("mix", "mixes")
    return f"every {one}" if found.study.together else f"{len(found.study.stops[knob])} {many}"


def study_notes(found: Sensitivity) -> list[str]:
    """Says what failed, and what was done about values that do not go together."""
    study = found.study
    notes = [f"{failed_text(found.failed, found.matches)}."] if found.failed else []
    notes += [
        f"{lower.title} may not pass {upper.title}, so it is drawn as a share of the way up to it, and the "
        f"index of {upper.title} includes carrying it along."
        for lower, upper in study.ceilings.items()
    ]
    notes += [
        f"{cut.knob.title} goes only from {range_text(found, cut)}, because of a value that it may not pass."
        for asked, cut in zip(study.asked, study.factors, strict=True)
        if asked.span and cut.span and (cut.span[0] > asked.span[0] or cut.span[1] < asked.span[1])
    ]
    if found.refused:
        refused = f"The game refused {found.refused:,} of {found.settings:,} settings ({found.problem})."
        caveat = ", so the indices are approximate; narrower ranges avoid that" if study.together else ""
        notes.append(f"{refused} They are left out{caveat}.")
    return notes

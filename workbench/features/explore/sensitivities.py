"""Which parameters matter to each metric, so far or in the end."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import log1p
from typing import Any, NamedTuple, Self

import numpy as np

from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.features.explore.axes import STEPS, few_values, read_axis, read_span, spaced
from workbench.model.costs import Cost
from workbench.model.errors import InputError
from workbench.model.game import SIDES
from workbench.model.gauges import Gauge, find_gauge, gauges
from workbench.model.jobs import Matchup
from workbench.model.knobs import Knob, alike_but_for, require_distinct, turned
from workbench.model.parameters import Choice, Mix, Order, Ranged, Value, Whole
from workbench.model.settings import Settings, stored
from workbench.stats.intervals import Estimate

_FEWEST_STEPS = 5  # along a slider that is moved alone
_MATCHES_A_STEP = 500  # at least, before more steps are worth their wider intervals


class StudySettings(Settings):
    samples = Whole(
        Cost.LOW.budgets.samples,
        16,
        65_536,
        help="How many settings to play for each parameter. More narrows the intervals.",
    )
    matches = Whole(
        Cost.LOW.budgets.setting, 4, 10_000, help="How many to play at each setting. More lessens the noise."
    )


@dataclass(frozen=True)
class Factor:
    """A knob that is drawn evenly: from a list, else from a range, else from all its orders or mixes."""

    knob: Knob
    values: tuple[Value, ...] = ()
    span: tuple[Value, Value] | None = None

    @classmethod
    def read(cls, knob: Knob, given: object = None) -> "Factor":
        """As for a sweep, but a range needs no count."""
        parameter, span = knob.parameter, read_span(knob, given)
        if span and not span.count_given:
            return cls(knob, span=(span.low, span.high))
        if given is not None or isinstance(parameter, Choice):
            return cls(knob, read_axis(knob, given).values)
        return cls(knob, span=parameter.track) if isinstance(parameter, Ranged) else cls(knob)

    @property
    def width(self) -> int:
        """How many random numbers it takes."""
        return 1 if self.values or self.span else len(self.knob.parameter.default)

    def stops(self, present: Value, steps: int) -> list[Value]:
        """Values to try in turn. The present one is among them, since a tuned value is often a peak."""
        if self.values:
            return list(self.values)
        if not self.span:
            return list(dict.fromkeys([present, *few_values(self.knob, present)]))
        low, high = self.span
        return sorted({*spaced(self.knob, low, high, steps), *[present] * (low <= present <= high)})

    def value(self, draws: Sequence[float], ceiling: Value = None) -> Value:
        parameter = self.knob.parameter
        if self.values:
            return self.values[int(draws[0] * len(self.values))]
        if self.span:
            low, high = self.span
            high = high if ceiling is None else max(low, min(high, ceiling))
            if isinstance(parameter, Whole):
                return low + int(draws[0] * (high - low + 1))
            return min(high, low + draws[0] * (high - low))
        if isinstance(parameter, Order):
            return tuple(parameter.default[place] for place in np.argsort(draws))
        assert isinstance(parameter, Mix)
        return parameter.read([1e-12 - log1p(-draw) for draw in draws])  # even over all mixes


@dataclass(frozen=True)
class Study:
    """Each factor is moved alone, or all are drawn `together`.

    Then, of two values that may not pass each other, the lower is drawn as a share of the way up to the
    upper. So the factors stay independent, every draw is valid, and the two can still be told apart.
    """

    matchup: Matchup
    asked: tuple[Factor, ...]
    samples: int
    matches: int  # at each setting
    seed: int
    together: bool = False

    def __post_init__(self) -> None:
        if not self.asked:
            raise InputError("nothing is varied; name parameters of B or rules, as in --vary rules")
        require_distinct(self.knobs)
        for factor in self.factors:
            if factor.span and factor.span[0] > factor.span[1]:
                raise InputError(
                    f"no value in the range of {factor.knob.key} goes with the one that it may not pass; "
                    "change either"
                )

    @cached_property
    def knobs(self) -> list[Knob]:
        return [factor.knob for factor in self.asked]

    @property
    def settings(self) -> int:
        """How many it may play. A sample has two, and one more for each factor."""
        return self.samples * (len(self.asked) + 2)

    @cached_property
    def factors(self) -> list[Factor]:
        """With each range cut to what a value that it may not pass allows."""
        return [self._cut(factor) for factor in self.asked]

    @cached_property
    def ceilings(self) -> dict[Knob, Knob]:
        """For a range that is drawn only up to another factor, that one."""
        pairs = ((each.knob, _partner(each.knob, above=True)) for each in self.asked if each.span)
        return {lower: upper for lower, upper in pairs if self.together and upper and upper in self.knobs}

    @cached_property
    def stops(self) -> dict[Knob, list[Value]]:
        """The values of each factor when it is moved alone."""
        steps = min(STEPS, max(_FEWEST_STEPS, self.samples * self.matches // _MATCHES_A_STEP))
        return {each.knob: each.stops(each.knob.value_in(self.matchup), steps) for each in self.factors}

    def matchup_at(self, point: Sequence[float]) -> Matchup:
        """Raises `InputError` where the game refuses the values."""
        draws = iter(point)
        drawn = {each.knob: (each, [next(draws) for _ in range(each.width)]) for each in self.factors}

        def value(knob: Knob) -> Value:
            factor, own = drawn[knob]
            return factor.value(own, value(self.ceilings[knob]) if knob in self.ceilings else None)

        return turned(self.matchup, {knob: value(knob) for knob in drawn})

    def _cut(self, factor: Factor) -> Factor:
        if not factor.span:
            return factor
        low, high = factor.span
        if not self.together and factor == Factor.read(factor.knob):
            present = factor.knob.value_in(self.matchup)  # it may have been typed beyond the slider
            low, high = min(low, present), max(high, present)
        if lower := _partner(factor.knob, above=False):
            low = max(low, self._ends(lower)[0])
        if upper := _partner(factor.knob, above=True):
            high = min(high, self._ends(upper)[1])
        return replace(factor, span=(low, high))

    def _ends(self, knob: Knob) -> tuple[Value, Value]:
        asked = (each.span or each.values for each in self.asked if self.together and each.knob == knob)
        values = next(asked, [knob.value_in(self.matchup)])
        return min(values), max(values)


def _partner(knob: Knob, above: bool) -> Knob | None:
    """The knob that this one may not pass, on that side."""
    pairs = (pair if above else pair[::-1] for pair in knob.settings.ordered_pairs())
    return next((replace(knob, name=other) for own, other in pairs if own == knob.name), None)


NEGLIGIBLE = 0.01  # of the variance. The order of parameters that surely explain less is of no interest


class Extreme(NamedTuple):
    """A metric at its lowest or highest along one parameter."""

    at: Value
    estimate: Estimate

    def to_dict(self) -> dict[str, Any]:
        return stored({"at": self.at}) | vars(self.estimate)


class Effect(NamedTuple):
    knob: Knob
    first_order: Estimate = Estimate()
    total: Estimate = Estimate()
    # The rest are known only of a parameter that is moved alone.
    swing: Estimate = Estimate()  # from the lowest to the highest
    lowest: Extreme | None = None
    highest: Extreme | None = None
    failed: int = 0  # matches along it

    @property
    def size(self) -> Estimate:
        """What it is ranked by."""
        return self.swing if self.lowest else self.total

    def to_dict(self) -> dict[str, Any]:
        found = {"parameter": self.knob.key, "first_order": vars(self.first_order), "total": vars(self.total)}
        if self.lowest and self.highest:
            ends = {"lowest": self.lowest.to_dict(), "highest": self.highest.to_dict()}
            return found | {"swing": vars(self.swing), **ends, "failed": self.failed}
        return found


class EffectRanking(NamedTuple):
    gauge: Gauge
    effects: list[Effect]  # the largest total first. Empty if the metric does not vary
    samples: int  # the fewest that any index rests on
    spread: float | None  # the metric's standard deviation over the settings
    noise: float | None  # the share of the variance seen that was chance in the matches
    now: Estimate = Estimate()  # with the sliders as they stand, if that was played

    @property
    def ties(self) -> list[list[Knob]]:
        """The stretches of the ranking in which intervals overlap, so that their order could be chance."""
        lows = [effect.size.low or 0 for effect in self.effects]
        highs = [float("inf") if effect.size.high is None else effect.size.high for effect in self.effects]
        cuts = [cut for cut in range(1, len(lows)) if min(lows[:cut]) > max(highs[cut:])]
        stretches = (self.effects[start:end] for start, end in pairwise([0, *cuts, len(lows)]))
        return [
            [effect.knob for effect in effects]
            for effects in stretches
            if len(effects) > 1 and not all(map(is_negligible, effects))
        ]

    @property
    def settled(self) -> bool:
        return bool(self.effects) and not self.ties

    def to_dict(self) -> dict[str, Any]:
        return {
            "ranking": [effect.to_dict() for effect in self.effects],
            "settled": self.settled,
            "ties": [[knob.key for knob in tie] for tie in self.ties],
            "samples": self.samples,
            "spread": self.spread,
            "noise": self.noise,
            "now": vars(self.now),
        }


def is_negligible(effect: Effect) -> bool:
    return effect.total.high is not None and effect.total.high < NEGLIGIBLE


class Progress(NamedTuple):
    samples: int = 0
    settings: int = 0  # tried, with those that the game refused
    matches: int = 0  # with those that failed
    failed: int = 0
    refused: int = 0
    problem: str = ""  # why the game refused the first setting


class Sensitivity(ABC):
    """The parameters are moved one at a time in `Swings`, and all together in `SobolIndices`."""

    def __init__(self, study: Study, progress: Progress) -> None:
        self.study = study
        self.samples, self.settings, self.matches, self.failed, self.refused, self.problem = progress

    def __repr__(self) -> str:
        return f"<Sensitivity to {len(self.study.knobs)} parameters: {self.matches} matches>"

    @property
    @abstractmethod
    def matches_wanted(self) -> int:
        """At most. It falls as settings are refused."""

    @property
    @abstractmethod
    def valid(self) -> bool:
        """Whether enough of the settings were accepted for any parameter to be judged."""

    @abstractmethod
    def continued(self, workers: Workers, token: CancelToken) -> Iterator[Self]:
        """Ever fuller ones after this."""

    @abstractmethod
    def _ranking(self, gauge: Gauge) -> EffectRanking: ...

    @property
    def finished(self) -> bool:
        return self.samples == self.study.samples

    @cached_property
    def rankings(self) -> dict[str, EffectRanking]:
        """By names such as "win_rate" and "opponent.accuracy"."""
        return {name: self._ranking(gauge) for name, gauge in gauges(self.study.matchup.game).items()}

    def ranking(self, metric: str = "win_rate") -> EffectRanking:
        return self.rankings[find_gauge(self.study.matchup.game, metric).name]

    def answers(self, other: "Sensitivity") -> bool:
        """Whether it plays the same settings as `other`."""
        ours, theirs = self.study, other.study
        drawn = ours.knobs if ours.together else []  # where their sliders stand does not matter
        same = all(
            getattr(ours, name) == getattr(theirs, name)
            for name in ("asked", "together", "samples", "matches", "seed")
        )
        return same and alike_but_for(drawn, ours.matchup, theirs.matchup)

    def to_dict(self) -> dict[str, Any]:
        """What `workbench sensitivity --json` prints."""
        study, matchup = self.study, self.study.matchup

        def of(opponent: bool) -> dict[str, Any]:
            found = (each for each in self.rankings.values() if each.gauge.of_opponent == opponent)
            return {each.gauge.metric.name: each.to_dict() for each in found}

        return {
            "game": matchup.game.name,
            "seed": study.seed,
            "together": study.together,
            "matches": self.matches,
            "failed": self.failed,
            "matches_per_setting": study.matches,
            "samples": self.samples,
            "settings": self.settings,
            "refused": self.refused,
            "vary": {each.knob.key: _range_dict(study, each) for each in study.factors},
            "metrics": of(False),
            "opponent_metrics": of(True),
            **{side: each.to_dict() for side, each in zip(SIDES, matchup.players, strict=True)},
            "rules": stored(matchup.rules),
        }


def _range_dict(study: Study, factor: Factor) -> dict[str, Any]:
    values = factor.values if study.together else study.stops[factor.knob]
    return (
        ({"values": list(values)} if values else {})
        | (dict(zip(("min", "max"), factor.span, strict=True)) if factor.span else {})
        | ({"up_to": study.ceilings[factor.knob].key} if factor.knob in study.ceilings else {})
    )

"""What a sensitivity analysis asks, and what it finds: which parameters matter to each metric."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from typing import Any, NamedTuple, Self

from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.features.explore.figures import default_metric, table_gauges, usual_gauge
from workbench.features.explore.grids import STEPS
from workbench.model.costs import Cost
from workbench.model.errors import InputError
from workbench.model.game import SIDES, Game
from workbench.model.gauges import Gauge, find_gauge, gauges
from workbench.model.jobs import Matchup
from workbench.model.knobs import Knob, differ_only_in, require_distinct, with_values
from workbench.model.parameters import Value, Whole
from workbench.model.settings import Settings, stored
from workbench.optimize.distributions import Distribution, RangeDistribution, distribution_of
from workbench.stats.intervals import Estimate

NEGLIGIBLE = 0.01  # The order of parameters that surely explain less of the variance is of no interest.

_FEWEST_STEPS = 5  # A slider that is moved alone is tried at so many values, at least.
_MATCHES_A_STEP = 500  # With fewer matches at each, more steps are not worth their wider intervals.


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
class Study:
    """All that decides a sensitivity analysis. Each factor is moved alone, or all are drawn `together`.

    Then, of two values that may not pass each other, the lower is drawn as a share of the way up to the
    upper. So the factors stay independent, every draw is valid, and the two can still be told apart.
    """

    matchup: Matchup
    asked: tuple[Distribution, ...]
    samples: int
    matches: int  # Each setting gets so many.
    seed: int
    together: bool = False

    def __post_init__(self) -> None:
        if not self.asked:
            others = "parameters of B or rules" if self.matchup.game.seats > 1 else "rules"
            raise InputError(f"nothing is varied; name {others}, as in --vary rules")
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
        """It may play so many. A sample has two, and one more for each factor."""
        return self.samples * (len(self.asked) + 2)

    @cached_property
    def factors(self) -> list[Distribution]:
        """Each range is cut to what a value that it may not pass allows."""
        return [self._cut(factor) for factor in self.asked]

    @cached_property
    def ceilings(self) -> dict[Knob, Knob]:
        """For each range that is drawn only up to another factor, this has that one."""
        pairs = ((each.knob, _partner(each.knob, above=True)) for each in self.asked if each.span)
        return {lower: upper for lower, upper in pairs if self.together and upper and upper in self.knobs}

    @cached_property
    def stops(self) -> dict[Knob, list[Value]]:
        """Each factor takes these values when it is moved alone."""
        steps = min(STEPS, max(_FEWEST_STEPS, self.samples * self.matches // _MATCHES_A_STEP))
        return {each.knob: each.around(each.knob.value_in(self.matchup), steps) for each in self.factors}

    def matchup_at(self, point: Sequence[float]) -> Matchup:
        """Raises `InputError` where the game refuses the values."""
        draws = iter(point)
        drawn = {each.knob: (each, [next(draws) for _ in range(each.draws)]) for each in self.factors}

        def value(knob: Knob) -> Value:
            factor, own = drawn[knob]
            if isinstance(factor, RangeDistribution) and knob in self.ceilings:
                factor = replace(factor, high=max(factor.low, min(factor.high, value(self.ceilings[knob]))))
            return factor.sample(own)

        return with_values(self.matchup, {knob: value(knob) for knob in drawn})

    def _cut(self, factor: Distribution) -> Distribution:
        if not isinstance(factor, RangeDistribution):
            return factor
        if not self.together and factor == distribution_of(factor.knob):
            factor = factor.including(factor.knob.value_in(self.matchup))
        low, high = factor.span
        if lower := _partner(factor.knob, above=False):
            low = max(low, self._ends(lower)[0])
        if upper := _partner(factor.knob, above=True):
            high = min(high, self._ends(upper)[1])
        return replace(factor, low=low, high=high)

    def _ends(self, knob: Knob) -> tuple[Value, Value]:
        asked = (each.span or each.listed for each in self.asked if self.together and each.knob == knob)
        values = next(asked, [knob.value_in(self.matchup)])
        return min(values), max(values)


def _partner(knob: Knob, above: bool) -> Knob | None:
    """Returns the knob that this one may not pass, on that side."""
    pairs = (pair if above else pair[::-1] for pair in knob.settings.ordered_pairs())
    return next((replace(knob, name=other) for own, other in pairs if own == knob.name), None)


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
    swing: Estimate = Estimate()
    lowest: Extreme | None = None
    highest: Extreme | None = None
    failed: int = 0  # So many matches failed along it.

    @property
    def size(self) -> Estimate:
        """It is ranked by this."""
        return self.swing if self.lowest else self.total

    @property
    def is_negligible(self) -> bool:
        return self.total.high is not None and self.total.high < NEGLIGIBLE

    def to_dict(self) -> dict[str, Any]:
        found = {"parameter": self.knob.key, "first_order": vars(self.first_order), "total": vars(self.total)}
        if self.lowest and self.highest:
            ends = {"lowest": self.lowest.to_dict(), "highest": self.highest.to_dict()}
            return found | {"swing": vars(self.swing), **ends, "failed": self.failed}
        return found


class EffectRanking(NamedTuple):
    gauge: Gauge
    effects: list[Effect]  # The largest comes first. There are none if the metric does not vary.
    samples: int  # Every index rests on so many, at least.
    spread: float | None  # This is the metric's standard deviation over the settings.
    noise: float | None  # This share of the variance that was seen was chance in the matches.
    now: Estimate = Estimate()  # This is with the sliders as they stand, if that was played.

    @property
    def ties(self) -> list[list[Knob]]:
        """In these stretches of the ranking the intervals overlap, so that their order could be chance."""
        lows = [effect.size.low or 0 for effect in self.effects]
        highs = [float("inf") if effect.size.high is None else effect.size.high for effect in self.effects]
        cuts = [cut for cut in range(1, len(lows)) if min(lows[:cut]) > max(highs[cut:])]
        stretches = (self.effects[start:end] for start, end in pairwise([0, *cuts, len(lows)]))
        return [
            [effect.knob for effect in effects]
            for effects in stretches
            if len(effects) > 1 and not all(effect.is_negligible for effect in effects)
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


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Sensitivity(ABC):
    """The parameters are moved one at a time in `Swings`, and all together in `SobolIndices`."""

    study: Study
    samples: int = 0
    settings: int = 0  # Those that the game refused count too.
    matches: int = 0  # Those that failed count too.
    failed: int = 0
    refused: int = 0
    problem: str = ""  # This says why the game refused the first setting.

    def __repr__(self) -> str:
        return f"<Sensitivity to {len(self.study.knobs)} parameters: {self.matches} matches>"

    @property
    @abstractmethod
    def matches_wanted(self) -> int:
        """This is an upper limit, which falls as settings are refused."""

    @property
    @abstractmethod
    def valid(self) -> bool:
        """Tells whether enough of the settings were accepted for any parameter to be judged."""

    @property
    @abstractmethod
    def has_figures(self) -> bool:
        """Tells whether enough has been played for a first ranking."""

    @property
    @abstractmethod
    def occurred(self) -> set[Gauge]:
        """These have been anything but 0."""

    @abstractmethod
    def continued(self, workers: Workers, token: CancelToken) -> Iterator[Self]:
        """Yields ever fuller ones after this."""

    @abstractmethod
    def _ranking(self, gauge: Gauge) -> EffectRanking: ...

    @property
    def finished(self) -> bool:
        return self.samples == self.study.samples

    @cached_property
    def rankings(self) -> dict[str, EffectRanking]:
        """They go by names such as "win_rate" and "opponent.accuracy"."""
        return {name: self._ranking(gauge) for name, gauge in gauges(self.study.matchup.game).items()}

    def ranking(self, metric: str | None = None) -> EffectRanking:
        """The default is A's win rate, or what says more in a one-seat game that is never won."""
        game = self.study.matchup.game
        metric = metric or default_metric(game)
        gauge = usual_gauge(game, self.occurred) if metric is None else find_mean(game, metric)
        return self.rankings[gauge.name]

    def beside(self, chosen: EffectRanking) -> list[EffectRanking]:
        """Lists the rankings that belong in a table with this one."""
        listed = table_gauges(self.study.matchup.game, chosen.gauge, self.occurred)
        return [self.rankings[gauge.name] for gauge in listed]

    def answers(self, other: "Sensitivity") -> bool:
        """Tells whether it plays the same settings as `other`."""
        ours, theirs = self.study, other.study
        drawn = ours.knobs if ours.together else []  # Where their sliders stand does not matter.
        question = attrgetter("asked", "together", "samples", "matches", "seed")
        return question(ours) == question(theirs) and differ_only_in(drawn, ours.matchup, theirs.matchup)

    def to_dict(self) -> dict[str, Any]:
        """Returns what `workbench sensitivity --json` prints."""
        study = self.study
        matchup = study.matchup

        def of(opponent: bool) -> dict[str, Any]:
            found = (each for each in self.rankings.values() if each.gauge.of_opponent == opponent)
            return {each.gauge.metric.name: each.to_dict() for each in found}

        return {
            "game": matchup.game.name,
            "seed": study.seed,
            "together": study.together,
            "matches": self.matches,
            "failed": self.failed,
            "finished": self.finished,
            "matches_per_setting": study.matches,
            "samples": self.samples,
            "settings": self.settings,
            "refused": self.refused,
            "vary": {each.knob.key: _range_dict(study, each) for each in study.factors},
            "metrics": of(False),
            **({"opponent_metrics": of(True)} if matchup.game.seats > 1 else {}),
            **{side: each.to_dict() for side, each in zip(SIDES, matchup.players, strict=False)},
            "rules": stored(matchup.rules),
        }


def find_mean(game: Game, metric: str) -> Gauge:
    """The noise is taken out of means, by a method that does not hold for a percentile."""
    gauge = find_gauge(game, metric)
    if gauge.percentile:
        raise InputError(
            f"sensitivity ranks means, so ask for {gauge.mean.name}; to see {gauge.name} along a parameter, "
            "use a sweep"
        )
    return replace(gauge, prefix="")


def _range_dict(study: Study, factor: Distribution) -> dict[str, Any]:
    values = factor.listed if study.together else study.stops[factor.knob]
    return (
        ({"values": list(values)} if values else {})
        | (dict(zip(("min", "max"), factor.span, strict=True)) if factor.span else {})
        | ({"up_to": study.ceilings[factor.knob].key} if factor.knob in study.ceilings else {})
    )

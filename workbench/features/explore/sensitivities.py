"""Which parameters matter to each metric, so far or in the end."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, Self

from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.features.explore.factors import Factor, Study
from workbench.model.game import SIDES
from workbench.model.gauges import Gauge, find_gauge, gauges
from workbench.model.knobs import Knob, alike_but_for
from workbench.model.parameters import Value
from workbench.model.settings import stored
from workbench.stats.intervals import Estimate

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

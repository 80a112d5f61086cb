"""Which parameters matter to each metric, so far or in the end."""

from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from workbench.analysis.exploring.factors import Study
from workbench.analysis.exploring.knobs import Knob, alike_but_for
from workbench.analysis.exploring.sobol import Sums, unit_samples
from workbench.analysis.intervals import Estimate, Floats
from workbench.engine.batches import play_each
from workbench.engine.halts import Halt
from workbench.engine.rows import Rows
from workbench.engine.workers import Workers
from workbench.model.errors import InputError
from workbench.model.game import SIDES
from workbench.model.gauges import Gauge, find_gauge, gauges
from workbench.model.jobs import Job
from workbench.model.settings import stored

NEGLIGIBLE = 0.01  # of the variance. The order of parameters that surely explain less is of no interest


class Effect(NamedTuple):
    knob: Knob
    first_order: Estimate
    total: Estimate


class Ranking(NamedTuple):
    gauge: Gauge
    effects: list[Effect]  # the largest total first. Empty if the metric does not clearly vary
    samples: int  # the fewest that any index rests on
    spread: float | None  # the metric's standard deviation over the settings
    noise: float | None  # the share of the variance seen that was chance in the matches

    @property
    def ties(self) -> list[list[Knob]]:
        """The stretches of the ranking in which intervals overlap, so that their order could be chance."""
        lows = [effect.total.low or 0 for effect in self.effects]
        highs = [1 if effect.total.high is None else effect.total.high for effect in self.effects]
        cuts = [cut for cut in range(1, len(lows)) if min(lows[:cut]) > max(highs[cut:])]
        return [
            [effect.knob for effect in self.effects[start:end]]
            for start, end in pairwise([0, *cuts, len(lows)])
            if end - start > 1 and max(highs[start:end]) >= NEGLIGIBLE
        ]

    @property
    def settled(self) -> bool:
        return bool(self.effects) and not self.ties

    def to_dict(self) -> dict[str, Any]:
        return {
            "ranking": [
                {"parameter": knob.key, "first_order": vars(first_order), "total": vars(total)}
                for knob, first_order, total in self.effects
            ],
            "settled": self.settled,
            "ties": [[knob.key for knob in tie] for tie in self.ties],
            "samples": self.samples,
            "spread": self.spread,
            "noise": self.noise,
        }


@dataclass(frozen=True, eq=False, repr=False)
class Sensitivity:
    study: Study
    sums: Sums
    samples: int = 0
    matches: int = 0
    refused: int = 0  # settings that the game did not accept
    problem: str = ""  # why it refused the first

    @classmethod
    def of(cls, study: Study) -> "Sensitivity":
        """Before any match."""
        return cls(study, Sums.empty(len(study.knobs), len(gauges(study.matchup.game))))

    def __repr__(self) -> str:
        return f"<Sensitivity to {len(self.study.knobs)} parameters: {self.matches} matches>"

    @property
    def settings(self) -> int:
        """Those tried so far."""
        return self.samples * (len(self.study.knobs) + 2)

    @property
    def matches_wanted(self) -> int:
        """At most. It falls as settings are refused."""
        study = self.study
        return self.matches + (study.samples - self.samples) * (len(study.knobs) + 2) * study.matches

    @property
    def finished(self) -> bool:
        return self.samples == self.study.samples

    @cached_property
    def rankings(self) -> dict[str, Ranking]:
        """By names such as "win_rate" and "opponent.accuracy"."""
        every = gauges(self.study.matchup.game).values()
        return {gauge.name: self._ranking(output, gauge) for output, gauge in enumerate(every)}

    def ranking(self, metric: str = "win_rate") -> Ranking:
        return self.rankings[find_gauge(self.study.matchup.game, metric).name]

    def answers(self, other: "Sensitivity") -> bool:
        """Whether it draws the same settings as `other`."""
        ours, theirs = (
            (each.asked, each.samples, each.matches, each.seed) for each in (self.study, other.study)
        )
        return ours == theirs and alike_but_for(self.study.knobs, self.study.matchup, other.study.matchup)

    def to_dict(self) -> dict[str, Any]:
        """What `workbench sensitivity --json` prints."""
        study, matchup = self.study, self.study.matchup

        def of(opponent: bool) -> dict[str, Any]:
            found = (each for each in self.rankings.values() if each.gauge.of_opponent == opponent)
            return {each.gauge.metric.name: each.to_dict() for each in found}

        return {
            "game": matchup.game.name,
            "seed": study.seed,
            "matches": self.matches,
            "matches_per_setting": study.matches,
            "samples": self.samples,
            "settings": self.settings,
            "refused": self.refused,
            "vary": {
                each.knob.key: ({"values": list(each.values)} if each.values else {})
                | (dict(zip(("min", "max"), each.span, strict=True)) if each.span else {})
                | ({"up_to": study.ceilings[each.knob].key} if each.knob in study.ceilings else {})
                for each in study.factors
            },
            "metrics": of(False),
            "opponent_metrics": of(True),
            **{side: each.to_dict() for side, each in zip(SIDES, matchup.players, strict=True)},
            "rules": stored(matchup.rules),
        }

    def _ranking(self, output: int, gauge: Gauge) -> Ranking:
        sums = self.sums
        effects = [Effect(knob, *sums.indices(place, output)) for place, knob in enumerate(self.study.knobs)]
        effects.sort(key=lambda effect: -(effect.total.value or 0))
        known = any(effect.total.value is not None for effect in effects)
        samples = int(sums.samples[:, output].min())
        return Ranking(gauge, effects if known else [], samples, sums.spread(output), sums.noise(output))


def sensitivities(found: Sensitivity, workers: Workers, halt: Halt) -> Iterator[Sensitivity]:
    """Ever fuller ones after `found`, a sample at a time."""
    study, every = found.study, gauges(found.study.matchup.game).values()
    wanted, problems = range(found.samples, study.samples), dict[int, list[str]]()

    def jobs() -> Iterator[tuple[tuple[int, int], Job]]:
        points = unit_samples([factor.width for factor in study.factors], study.seed, wanted)
        for number, settings in zip(wanted, points, strict=True):
            # A sample's settings play the same matches, so a parameter that does nothing changes nothing.
            matches = range(number * study.matches, (number + 1) * study.matches)
            for place, point in enumerate(settings.tolist()):
                try:
                    yield (number, place), Job(study.matchup_at(point), study.seed, matches)
                except InputError as error:
                    problems.setdefault(number, []).append(str(error))
            if halt:
                return

    with closing(play_each(jobs(), partial(_halves, every), workers, halt)) as played:
        turn = next(played, None)
        for number in wanted:
            sample = np.full((len(study.knobs) + 2, len(every), 2), np.nan)
            while turn and turn[0][0] == number:
                sample[turn[0][1]], turn = turn[1], next(played, None)
            if halt:
                return
            refused = problems.pop(number, [])
            found = replace(
                found,
                sums=found.sums.plus(sample),
                samples=number + 1,
                matches=found.matches + (len(sample) - len(refused)) * study.matches,
                refused=found.refused + len(refused),
                problem=found.problem or next(iter(refused), ""),
            )
            yield found


def _halves(every: Collection[Gauge], rows: Rows) -> Floats:
    """Each gauge over each half of the matches. NaN where it has no cases."""
    totals, matches = (rows.totals(0), rows.totals(1)), rows.job.matches
    counts = [totals[gauge.of_opponent][gauge.metric.count] for gauge in every]
    cases = [totals[gauge.of_opponent][gauge.metric.per] for gauge in every]
    table = np.array([counts, cases], float)
    middle = rows.numbers.searchsorted(matches[len(matches) // 2])
    above, below = np.stack([table[..., :middle].sum(-1), table[..., middle:].sum(-1)], -1)
    halves: Floats = above / np.where(below > 0, below, np.nan)
    return halves

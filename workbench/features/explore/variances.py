"""Sensitivity over whole ranges: all parameters are drawn at random together, for their Sobol indices."""

from collections.abc import Collection, Iterator
from contextlib import closing
from functools import partial
from typing import Self

import numpy as np

from workbench.backends.batches import play_each
from workbench.backends.cancellation import CancelToken
from workbench.backends.rows import Rows
from workbench.backends.workers import Workers
from workbench.features.explore.factors import Study
from workbench.features.explore.sensitivities import Effect, EffectRanking, Progress, Sensitivity
from workbench.features.explore.sobol import Sums, unit_samples
from workbench.model.errors import InputError
from workbench.model.gauges import Gauge, gauges
from workbench.model.jobs import Job
from workbench.stats.intervals import Estimate, Floats, matches_to_see_rare


class SobolIndices(Sensitivity):
    def __init__(self, study: Study, progress: Progress, sums: Sums) -> None:
        super().__init__(study, progress)
        self.sums = sums
        self._gauges = list(gauges(study.matchup.game).values())

    @classmethod
    def of(cls, study: Study) -> Self:
        """Before any match."""
        return cls(study, Progress(), Sums.empty(len(study.knobs), len(gauges(study.matchup.game))))

    @property
    def matches_wanted(self) -> int:
        return self.matches + (self.study.settings - self.settings) * self.study.matches

    @property
    def valid(self) -> bool:
        return bool(self.failed or self.sums.samples.any())

    def continued(self, workers: Workers, token: CancelToken) -> Iterator[Self]:
        """A sample at a time."""
        study, found = self.study, self
        wanted, problems = range(self.samples, study.samples), dict[int, list[str]]()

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
                if token.cancelled:
                    return

        with closing(play_each(jobs(), partial(_halves, self._gauges), workers, token)) as played:
            turn = next(played, None)
            for number in wanted:
                sample, failed = np.full((len(study.knobs) + 2, len(self._gauges), 2), np.nan), 0
                while turn and turn[0][0] == number:
                    (_, place), (halves, failures) = turn
                    sample[place] = halves
                    failed += failures
                    turn = next(played, None)
                if token.cancelled:
                    return
                yield (found := found._plus(sample, failed, problems.pop(number, [])))

    def _plus(self, sample: Floats, failed: int, refusals: list[str]) -> Self:
        progress = Progress(
            samples=self.samples + 1,
            settings=self.settings + len(sample),
            matches=self.matches + (len(sample) - len(refusals)) * self.study.matches,
            failed=self.failed + failed,
            refused=self.refused + len(refusals),
            problem=self.problem or next(iter(refusals), ""),
        )
        return type(self)(self.study, progress, self.sums.plus(sample))

    def _ranking(self, gauge: Gauge) -> EffectRanking:
        sums, output = self.sums, self._gauges.index(gauge)
        effects, bounded = [], self._has_intervals(gauge)
        for place, knob in enumerate(self.study.knobs):
            first_order, total = (
                each if bounded else Estimate(each.value) for each in sums.indices(place, output)
            )
            effects.append(Effect(knob, first_order, total))
        effects.sort(key=lambda effect: -(effect.total.value or 0))
        known = any(effect.total.value is not None for effect in effects)
        samples = int(sums.samples[:, output].min())
        return EffectRanking(
            gauge, effects if known else [], samples, sums.spread(output), sums.noise(output)
        )

    def _has_intervals(self, gauge: Gauge) -> bool:
        """Not if a match has failed, nor while a rare match that outweighs the rest may be unseen."""
        tame = gauge.metric.bounded or self.study.matchup.game.light_tails
        return not self.failed and (tame or self.samples * self.study.matches >= matches_to_see_rare())


def _halves(every: Collection[Gauge], rows: Rows) -> tuple[Floats, int]:
    """Each gauge over each half of the matches, or NaN where it has no cases; and how many matches failed."""
    totals, matches = (rows.totals(0), rows.totals(1)), rows.job.matches
    counts = [totals[gauge.of_opponent][gauge.metric.count] for gauge in every]
    cases = [totals[gauge.of_opponent][gauge.metric.per] for gauge in every]
    table = np.array([counts, cases], float)
    middle = rows.numbers.searchsorted(matches[len(matches) // 2])
    above, below = np.stack([table[..., :middle].sum(-1), table[..., middle:].sum(-1)], -1)
    return above / np.where(below > 0, below, np.nan), len(rows.failures)

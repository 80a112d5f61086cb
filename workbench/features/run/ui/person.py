"""A person's own matches, as the Tune tab sets them beside those of the bots."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from workbench.model.game import LETTERS, Game
from workbench.model.gauges import Gauge
from workbench.model.replays import Synopsis
from workbench.stats.histograms import Histogram
from workbench.stats.intervals import Estimate, Moments, moment_sums
from workbench.stats.wording import matches_text

INK = "person"  # This colour of the theme marks all that is theirs.


def place_of_person(game: Game) -> int:
    """Returns the side that a person stands in for, which is B wherever they can play that."""
    return 0 if game.role(0).person and not game.role(1).person else game.sides[-1]


class PersonValue(NamedTuple):
    """It is what one of their matches, or one stock of it, adds to a distribution."""

    value: float
    match: "PersonMatch"
    stock: int | None = None

    @property
    def text(self) -> str:
        return (
            f"Your stock {self.stock}: {self.value:.1f} s"
            if self.stock
            else f"Your match: {self.match.summary}"
        )


class PersonMatch(NamedTuple):
    path: Path
    synopsis: Synopsis
    side: int  # It stands in for this side, although in a symmetric game it may have been played as either.

    def totals(self, side: int) -> dict[str, float]:
        return self.synopsis.totals[self._as_played(side)]

    def score(self, side: int) -> float:
        return self.synopsis.scores[self._as_played(side)]

    @property
    def is_timed(self) -> bool:
        return bool(self.totals(self.side).get("timed_matches", 1))

    @property
    def seconds(self) -> float:
        return self.totals(self.side).get("seconds", 0)

    @property
    def summary(self) -> str:
        """Says how a finished match ended, for the person."""
        about = self.synopsis
        verdict = "Draw" if about.winner is None else "Won" if about.winner == about.person else "Lost"
        score = f" {self.score(self.side):g}–{self.score(1 - self.side):g}" if len(about.stocks) > 1 else ""
        return (about.result or verdict + score) + (f", after {self.seconds:.1f} s" if self.is_timed else "")

    def stocks(self) -> Iterator[PersonValue]:
        """Yields the seconds of each stock that was finished, in a game that has stocks."""
        about = self.synopsis
        for number, span in enumerate(about.stocks[: int(self.totals(0)["stocks"])], start=1):
            # The only stock of a match is named as that match.
            stock = None if about.over and len(about.stocks) == 1 else number
            yield PersonValue((span.last - span.first) / about.tick_rate, self, stock)

    def _as_played(self, side: int) -> int:
        return side ^ self.side ^ (self.synopsis.person or 0)


@dataclass(frozen=True)
class PersonResults:
    """All of them were played under the present settings. Sides are those of the plots."""

    side: int
    matches: tuple[PersonMatch, ...]
    own: Mapping[str, Estimate] = field(compare=False)  # It is empty if they shared their side with bots.
    opposing: Mapping[str, Estimate] = field(compare=False)

    @property
    def finished(self) -> list[PersonMatch]:
        return [each for each in self.matches if each.synopsis.over]

    @property
    def count_text(self) -> str:
        whole = len(self.finished)
        parts = [matches_text(whole)] if whole else []
        parts += [f"{len(self.matches) - whole:,} unfinished"] if len(self.matches) > whole else []
        return " and ".join(parts)

    def whose(self, side: int) -> str:
        """Says whose figure one of that side is."""
        return "You" if side == self.side else f"{LETTERS[side]} v you"

    def mean(self, side: int, metric: str) -> Estimate:
        return (self.own if side == self.side else self.opposing).get(metric, Estimate())

    def estimate(self, gauge: Gauge) -> Estimate:
        """The gauge is as A sees it."""
        side, metric = int(gauge.of_opponent), gauge.metric
        mean = self.mean(side, metric.name)
        if mean.value is None or not gauge.percentile:
            return mean
        totals = [each.totals(side) for each in self.matches if each.totals(side).get(metric.per)]
        counts, cases, timeouts = (
            np.array([each.get(name, 0) for each in totals], float)
            for name in (metric.count, metric.per, "timeouts")
        )
        histogram = Histogram.of(counts / cases, timeouts * (metric.count == "seconds"))
        return histogram.percentile(gauge.percentile, Moments(*moment_sums(counts, cases).tolist()))

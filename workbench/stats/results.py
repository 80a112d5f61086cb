"""What a job's matches say, so far or in the end."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from workbench.backends.batches import play
from workbench.backends.cancellation import CancelToken
from workbench.backends.rows import Rows
from workbench.backends.tasks import Task
from workbench.backends.workers import Workers
from workbench.model.failures import Failures
from workbench.model.game import SIDES
from workbench.model.gauges import MEDIAN
from workbench.model.jobs import Job
from workbench.model.names import find_name
from workbench.model.settings import stored
from workbench.stats.intervals import Estimate, Moments, estimate
from workbench.stats.readings import Reading
from workbench.stats.summaries import Summariser, Summary


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    job: Job
    summary: Summary
    # Each has a number of matches and the moments of `lead_rate` then. They thin out as matches arrive.
    checkpoints: tuple[tuple[int, Moments], ...] = ()

    def __repr__(self) -> str:
        return f"<Result of {self.job.matchup.game.name}: A won {self.wins} of {self.matches}>"

    @property
    def matches(self) -> int:
        """Returns how many matches gave a result."""
        return self.summary.matches

    @property
    def failures(self) -> Failures:
        return self.summary.failures

    @property
    def played(self) -> int:
        return self.matches + len(self.failures)

    @property
    def matches_wanted(self) -> int:
        """With a precision to stop at, this is about how many that will take."""
        if not self.job.precision:
            return len(self.job.matches)
        figure, scale = self.lead_rate, 1.0
        if self.matches and figure.value is None:  # Nobody wins this game, so its mean score stands in.
            figure = self.metrics["score"]
            scale = abs(figure.value or 0) or 1
        margin = 1 if figure.low is None or figure.high is None else (figure.high - figure.low) / 2 / scale
        return min(len(self.job.matches), math.ceil(self.played * max(1, margin / self.job.precision) ** 2))

    @property
    def lead_side(self) -> int:
        """Figures speak from this side: the player's where there is one, and else A's."""
        return self.job.matchup.game.player_side or 0

    @property
    def lead_rate(self) -> Estimate:
        return self.win_rate(self.lead_side)

    @property
    def wins(self) -> int:
        return self.summary.wins

    @property
    def losses(self) -> int:
        return self.summary.losses

    @property
    def draws(self) -> int:
        return self.matches - self.wins - self.losses - self.summary.undecided

    @property
    def timeouts(self) -> int:
        """Counts the whole matches that ran out of time, which nobody won, lost or drew."""
        return self.summary.undecided if self.summary.stated_outcomes else 0

    @property
    def finished(self) -> bool:
        return self.played == self.matches_wanted

    @cached_property
    def metrics(self) -> dict[str, Estimate]:
        return self._estimates(0)

    @cached_property
    def opponent_metrics(self) -> dict[str, Estimate]:
        """With one seat there are none. With more than two, they are those of one of B's seats."""
        return self._estimates(1) if self.job.matchup.game.seats > 1 else {}

    @cached_property
    def reading(self) -> Reading:
        summary = self.summary
        sums = np.concatenate(summary.moments)
        return Reading(self.job.matchup.game, 0, self.played, sums, len(self.failures), summary.histograms)

    @cached_property
    def percentiles(self) -> dict[str, Estimate]:
        """Has p10, the median and p90 of each amount with cases, by names such as "match_seconds.median"."""
        amounts = (gauge for gauge, histogram in self.summary.histograms.items() if histogram.cases)
        found = (replace(gauge, percentile=percent) for gauge in amounts for percent in (10, MEDIAN, 90))
        return {gauge.name: self.reading.estimate(gauge) for gauge in found}

    def is_meaningful(self, metric: str) -> bool:
        """Tells whether a metric says anything, given how the game has turned out to report its matches."""
        game = self.job.matchup.game
        if game.can.be_stepped or any(metric == own.name for role in game.roles for own in role.own_metrics):
            return True
        by_scores = self.summary.stated_outcomes < self.matches
        match metric:
            case "timeout_rate":
                return self.summary.stated_outcomes > 0
            case "draw_rate":
                return by_scores if game.seats == 2 else self.draws > 0
            case "shutout_rate":  # Where the loser never scores, it only repeats the win rate.
                return (
                    by_scores and 0 < self.count(metric, 0) + self.count(metric, 1) < self.wins + self.losses
                )
        return self.cases(metric) > 0

    def metrics_of(self, side: int) -> dict[str, Estimate]:
        return self.opponent_metrics if side else self.metrics

    def win_rate(self, side: int = 0) -> Estimate:
        """Estimates the win rate without the cost of estimating every other metric."""
        return self._estimate(self.moments("win_rate", side), side, "win_rate")

    def count(self, metric: str, side: int = 0) -> float:
        """Returns the total behind a metric, such as the number of inertial suicides behind their rate."""
        return self.moments(metric, side).x

    def cases(self, metric: str, side: int = 0) -> float:
        """Returns what a metric's count is divided by, such as the number of stocks."""
        return self.moments(metric, side).y

    def minus(self, baseline: "Result", side: int = 0) -> dict[str, Estimate]:
        """Returns how each metric differs from the baseline's."""
        theirs = baseline.metrics_of(side)
        return {name: ours.minus(theirs[name]) for name, ours in self.metrics_of(side).items()}

    @property
    def final_scores(self) -> dict[tuple[int, int], int]:
        """Counts the matches by A's score and B's score."""
        return dict(sorted(self.summary.final_scores.items()))

    @property
    def stock_lengths(self) -> dict[float, int]:
        """Counts the stocks by their length in seconds."""
        rate = self.job.matchup.game.tick_rate
        return {ticks / rate: count for ticks, count in enumerate(self.summary.stock_ticks.tolist()) if count}

    def win_rate_trace(self) -> dict[int, Estimate]:
        """Returns `lead_rate` as it stood after some numbers of matches."""
        side = self.lead_side
        earlier = {matches: self._estimate(sums, side, "win_rate") for matches, sums in self.checkpoints}
        return earlier | {self.matches: self.lead_rate}

    def followed_by(self, block: Summary) -> "Result":
        checkpoints = self.checkpoints
        if self.matches > (1.15 * checkpoints[-1][0] if checkpoints else 0):
            checkpoints += ((self.matches, self.moments("win_rate", self.lead_side)),)
        return Result(self.job, self.summary + block, checkpoints)

    def to_dict(self, distributions: bool = False) -> dict[str, Any]:
        """Returns what `workbench run --json` prints."""
        matchup = self.job.matchup
        players = (each.to_dict() for each in matchup.players)
        of_b = {
            "opponent_metrics": as_dicts(self.opponent_metrics),
            "final_scores": [{"a": a, "b": b, "matches": n} for (a, b), n in self.final_scores.items()],
        }
        return {
            "game": matchup.game.name,
            "seed": self.job.seed,
            "matches": self.matches,
            "wins": self.wins,
            "draws": self.draws,
            "losses": self.losses,
            "timeouts": self.timeouts,
            **self.failures.to_dict(),
            "metrics": as_dicts(self.metrics),
            **({"percentiles": as_dicts(self.percentiles)} if self.percentiles else {}),
            **(of_b if matchup.game.seats > 1 else {}),
            **(self.summary.seating.to_dict() if self.summary.seating else {}),
            **dict(zip(SIDES, players, strict=False)),
            "rules": stored(matchup.rules),
            **(self._distributions() if distributions else {}),
        }

    def _distributions(self) -> dict[str, Any]:
        game = self.job.matchup.game
        stage = self.job.matchup.stage
        maps = (
            dict(zip(game.causes, side.tolist(), strict=True)) for side in self.summary.deaths[: game.seats]
        )
        lifetimes = self.summary.lifetimes
        steps = zip(lifetimes.values.tolist(), lifetimes.survival.tolist(), strict=True)
        survival = [{"seconds": seconds, "share": share} for seconds, share in steps if seconds < math.inf]
        return {
            "stock_lengths": [{"seconds": length, "stocks": n} for length, n in self.stock_lengths.items()],
            **({"survival": survival} if survival else {}),
            "spreads": {
                name: [{"value": value, "matches": n} for value, n in sorted(spread.items())]
                for name, spread in self.summary.spreads.items()
            },
            "death_map": {"half_width": stage.half_width, "half_height": stage.half_height}
            | dict(zip(SIDES, maps, strict=False)),
        }

    def moments(self, metric: str, side: int = 0) -> Moments:
        names = list(self.job.matchup.game.role(side).metrics)
        row = names.index(metric if metric in names else find_name(metric, names, "metric"))
        return Moments(*self.summary.moments[side][row].tolist())

    def _estimates(self, side: int) -> dict[str, Estimate]:
        metrics = self.job.matchup.game.role(side).metrics
        return {name: self._estimate(self.moments(name, side), side, name) for name in metrics}

    def _estimate(self, moments: Moments, side: int, metric: str) -> Estimate:
        game = self.job.matchup.game
        return estimate(moments, game.role(side).metrics[metric], game.light_tails)


def any_failed(*results: Result | None) -> bool:
    return any(each and each.failures for each in results)


def as_dicts(estimates: dict[str, Estimate]) -> dict[str, dict[str, float | None]]:
    return {name: each.to_dict() for name, each in estimates.items()}


def results(
    job: Job,
    workers: Workers,
    token: CancelToken,
    on_rows: Callable[[Rows], None] | None = None,
    result: Result | None = None,
) -> Iterator[Result]:
    """Yields ever fuller results, after `result` if it is given.

    Blocks fold in order, because those that finish first hold the shorter matches.
    """
    summarise = Summariser(job.matchup)

    def digest(rows: Rows) -> tuple[Summary, Rows | None]:
        return summarise(rows), rows if on_rows else None

    with closing(play(job, digest, workers, token, result.played if result else 0)) as blocks:
        for block, rows in blocks:
            if on_rows and rows:
                on_rows(rows)
            result = result.followed_by(block) if result else Result(job, block)
            yield result
            if job.precision and result.finished:
                break


class Batch(Task[Result]):
    """Starts at once on one job, from where `earlier` stopped."""

    def __init__(self, job: Job, workers: Workers, earlier: Result | None = None) -> None:
        self.job = job
        super().__init__(lambda task: task.follow(results(job, workers, task.token, result=earlier)), earlier)

    @property
    def finished(self) -> bool:
        return self.latest is not None and self.latest.finished

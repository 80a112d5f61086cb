"""Makes sure that the matches of a run are independent, and all of one version of the game."""

import logging
import math
from collections import defaultdict, deque
from collections.abc import Sequence
from fractions import Fraction
from typing import TypeVar

import numpy as np

from workbench.backends.copies import DistinctResults, uses_seed
from workbench.backends.external.hypothesis_tests import (
    change_point_test,
    period_test,
    runs_test,
    table_of,
)
from workbench.backends.external.protocol import (
    MatchRequest,
    MatchResult,
    PlayedMatch,
    ResultsByRequest,
    requests_of,
)
from workbench.backends.external.rechecks import EARLY, SIGNIFICANT, PlayIsolated, Rechecker
from workbench.backends.external.result_cache import ResultCache, RunHistory
from workbench.backends.external.seat_reads import require_both_ends_read
from workbench.model.errors import GameChangedError, GameError
from workbench.model.game import Game
from workbench.model.jobs import Job, Matchup

T = TypeVar("T")

_PROCESSES_FOR_COARSE_SCORES = 6  # A win or a loss may well survive a difference, so it takes several tries.
_LEAST_RERUNS = 32
_REUSED_PER_RERUN = 32
_MOST_SETTINGS = 1_000
_FASTEST_TICK_RATE = 144
_SUSPECT_TREND = 8  # So many nats are worth looking into.

# These count the results under one setting.
_FIRST_PATTERN_TESTS = 16, 32, 64, 128
_PATTERN_TEST_INTERVAL = 256
_LEAST_TO_COMPARE, _ENOUGH_TO_COMPARE, _MOST_TO_COMPARE = 16, 128, 4096

_LONG_RUNS = (
    "ignores its seed, or changed during the run: its results come in long runs, as if they follow a clock "
    "or some state that is carried over. Seed its generators from the job, and keep nothing between matches"
)

_log = logging.getLogger("workbench")


class Audit:
    """What it finds out stays in the cache, so that the same workers need not find it out again."""

    def __init__(self, cache: ResultCache, run: RunHistory, play: PlayIsolated, concurrency: int) -> None:
        self._game = cache.game
        self._cache = cache
        self._run = run
        self._play = play
        self._concurrency = concurrency
        self._rechecker = Rechecker(cache.game, self._play_without_noise)
        self._late_results = deque[PlayedMatch](maxlen=256)  # Their processes had played many matches before.

    def check_determinism(self, sample: Sequence[PlayedMatch]) -> None:
        """Finds out whether a game's first results repeat. If they do not, that has to be harmless."""
        if self._cache.is_deterministic is not None:
            return
        mismatches = self._mismatches(sample)
        if mismatches and self._finds_noise(mismatches[0].request):
            mismatches = self._mismatches(list(map(self._cache.without_noise, sample)))
        if mismatches:
            self._rechecker.require_independence(mismatches[0].request)
        self._cache.set_deterministic(not mismatches)

    def require_seed_use(self, job: Job) -> None:
        if not self._cache.seed_use.is_checked:
            may_draw = self._game.may_draw_unseen and not _looks_random(self._run.early_results[0].result)
            may_draw |= bool(self._cache.noisy_measures)  # They may well come from a generator with no seed.
            self._cache.seed_use.has_varied |= uses_seed(job, self._distinct_results, may_draw)
            self._cache.seed_use.is_checked = True

    def require_every_seat_read(self, job: Job) -> None:
        """Tries each parameter once A and B differ in it, since only then can it give a wrong result."""
        if names := self.untried_in_seats(job):
            require_both_ends_read(job.matchup, names, self._results_of)
            self._cache.tried_in_seats |= set(names)

    def untried_in_seats(self, job: Job) -> list[str]:
        """Only a game that repeats exactly shows that a change made no difference."""
        game = self._game
        if not game.symmetric or game.seat_advantage or not self._cache.is_deterministic:
            return []
        a, b = (player.params for player in job.matchup.players)
        return [name for name in a if a[name] != b[name] and name not in self._cache.tried_in_seats]

    def may_reuse(self, cached: Sequence[PlayedMatch]) -> bool:
        """Plays some of these matches again, unless the run has verified enough already."""
        run = self._run
        total = run.reused + len(cached)
        due = min(total, _LEAST_RERUNS + total // _REUSED_PER_RERUN) - run.verified
        if run.verified < _LEAST_RERUNS or due >= _LEAST_RERUNS:
            sample = run.random.sample(cached, min(due, len(cached)))
            run.verified += len(sample)
            if mismatches := self._mismatches(sample):
                self._drop_cached_results(mismatches, cached)
                return False
            if self._cache.is_deterministic is None and len(sample) > _PROCESSES_FOR_COARSE_SCORES:
                self._cache.set_deterministic(True)
            run.early_results.extend(sample)
        run.reused = total
        self._cache.reused += len(cached)
        return True

    def recheck(self) -> None:
        """Finds out whether the game is still the one that gave the earlier results."""
        sample = list(self._cache.early_results)
        suspects = self._run.random.sample(sample, min(len(sample), _LEAST_RERUNS))
        if self._cache.is_deterministic:
            suspects = self._mismatches(suspects)
        if suspects and self._has_changed(suspects, sample):
            self._cache.note_change(self._run)

    def note(self, played: PlayedMatch, position: int | None) -> None:
        """Takes in a result that counts, with its position in its process. A cached one has none."""
        played = self._cache.without_noise(played)
        if self._game.seats == 1:
            self._require_one_way_to_end(played.result)
        if position is not None:
            scores = _add_by_seed(self._run.scores, played.request, played.result.ending)
            if len(scores) > _MOST_TO_COMPARE:
                self._run.scores[played.request.settings] = dict([*scores.items()][::2])
        if position is None or position < EARLY:
            self._run.early_results.append(played)
            self._cache.early_results.append(played)
        else:
            self._late_results.appendleft(played)
        self._watch_for_copies(*played)

    def require_one_distribution(self, is_final: bool) -> None:
        """Reruns say little of a game that does not repeat, so its results are compared with each other."""
        by_settings = self._run.scores.items()
        samples = {key: [*each.values()] for key, each in by_settings if len(each) >= _LEAST_TO_COMPARE}
        if self._cache.is_deterministic is not False or not samples:
            return
        settings = max(samples, key=lambda each: len(samples[each]))
        scores = np.array(samples[settings])
        if runs_test(samples.values()) > SIGNIFICANT:
            raise GameError(f"{self._game.title} {_LONG_RUNS}")
        if change_point_test(scores, (eighths * len(scores) // 8 for eighths in range(1, 8))) > SIGNIFICANT:
            raise GameError(
                f"{self._game.title} carries state from one match to the next, or it changed during the run: "
                "its later matches go differently from the earlier ones. Reset its state for each match, "
                "or start again"
            )
        if is_final and len(scores) >= _ENOUGH_TO_COMPARE and not self._cache.is_checked_for_drift:
            self._rechecker.require_like_new(MatchRequest(0, 0, settings), scores)
            self._cache.is_checked_for_drift = True

    def warn_if_constant(self) -> None:
        use = self._cache.seed_use
        if use.is_checked and not (use.has_varied or use.has_warned or self._cache.noisy_measures):
            use.has_warned = True
            _log.warning(
                "Every match of %s so far has given the same result, whatever its seed and settings. "
                "Does it read them?",
                self._game.title,
            )

    def investigate(self, mismatches: Sequence[PlayedMatch]) -> None:
        """Finds out why these results have not repeated or, without any, why a process's have drifted."""
        if mismatches and self._finds_noise(mismatches[0].request):
            return  # Later reruns will tell if anything else differs.
        own = list(self._run.early_results)
        if self._has_changed(mismatches, own):
            self._cache.note_change(self._run)
            raise self._change_error()
        earlier = [each for each in list(self._cache.early_results) if each not in own]
        if self._has_changed(mismatches, earlier):
            self._cache.note_change(self._run)  # It changed before this run, whose results all stand.
            return
        self._rechecker.require_no_drift(list(self._late_results))
        if mismatches and self._cache.is_deterministic:
            self._rechecker.require_independence(mismatches[0].request)
            self._cache.set_deterministic(False)

    def _require_one_way_to_end(self, result: MatchResult) -> None:
        """A game that says only when it was won would otherwise be won every time."""
        earlier = self._cache.early_results
        if earlier and bool(earlier[-1].result.outcome) != bool(result.outcome):
            raise GameError(mixed_endings(self._game))

    def _results_of(self, requests: Sequence[MatchRequest]) -> ResultsByRequest:
        return self._rechecker.rerun(requests, min(self._concurrency, len(requests)))

    def _finds_noise(self, request: MatchRequest) -> bool:
        if noisy := self._rechecker.noisy_measures(request):
            self._cache.add_noisy_measures(noisy, self._run)
            self._cache.remove_noise(self._late_results)
        return bool(noisy)

    def _play_without_noise(self, sequences: Sequence[Sequence[MatchRequest]]) -> list[ResultsByRequest]:
        return [
            dict(self._cache.without_noise(PlayedMatch(*each)) for each in results.items())
            for results in self._play(sequences)
        ]

    def _watch_for_copies(self, request: MatchRequest, result: MatchResult) -> None:
        use = self._cache.seed_use
        if (by_settings := use.results) is None:
            return
        results = _add_by_seed(by_settings, request, result)
        if result != next(iter(results.values())):
            use.has_varied = use.is_checked = True
        if len(results) in _FIRST_PATTERN_TESTS or len(results) % _PATTERN_TEST_INTERVAL == 0:
            # Equal results in a row count only within a run, as the game may rightly change between two.
            scores = self._run.scores.get(request.settings, {})
            if pattern := _pattern_in(dict(results), [*scores.values()]):
                self._cache.invalidate()
                raise GameError(f"{self._game.title} {pattern}")
            if len(results) >= 2 * _PATTERN_TEST_INTERVAL and use.has_varied:
                use.results = None

    def _drop_cached_results(self, mismatches: list[PlayedMatch], cached: Sequence[PlayedMatch]) -> None:
        are_from_earlier_command = not (self._cache.is_deterministic or self._run.reused)
        if are_from_earlier_command or not self._has_changed(mismatches, cached):
            self._cache.invalidate()
            return
        self._cache.note_change(self._run)
        if self._run.reused:
            raise self._change_error()

    def _has_changed(self, suspects: Sequence[PlayedMatch], sample: Sequence[PlayedMatch]) -> bool:
        suspects_first = sorted(dict.fromkeys(sample), key=lambda each: each not in suspects)
        return self._rechecker.has_changed(suspects_first, self._cache.is_deterministic is not False)

    def _change_error(self) -> GameChangedError:
        return GameChangedError(
            f"{self._game.title} changed while it was being played, or it follows a clock or a saved file: "
            "matches that were played again came out differently. Start again"
        )

    def _mismatches(self, sample: Sequence[PlayedMatch]) -> list[PlayedMatch]:
        is_coarse = len({each.result.ending for each in sample}) <= max(2, len(sample) // 2)
        least = _PROCESSES_FOR_COARSE_SCORES if is_coarse and self._cache.is_deterministic is None else 1
        processes = max(least, min(self._concurrency, math.ceil(len(sample) / 2)))
        return self._rechecker.mismatches(sample, processes)

    def _distinct_results(self, matchups: Sequence[Matchup], matches: range) -> list[DistinctResults]:
        groups = [list(requests_of(Job(matchup, 0, matches))) for matchup in matchups]
        results = self._rechecker.rerun([request for group in groups for request in group], self._concurrency)
        for request, result in results.items():
            self._watch_for_copies(request, result)
        seating = self._game.seating
        return [
            frozenset(
                (seating(request.match).index(0), results[request]) for request in group if request in results
            )
            for group in groups
        ]


def mixed_endings(game: Game) -> str:
    return (
        f'some results of {game.title} have an "outcome" and others have none. '
        'Give one in every result: "won", "lost" or "timeout"'
    )


def has_trend(chunk: Sequence[PlayedMatch]) -> bool:
    """Tells whether the results of one process, under one setting, seem to have changed along the way."""
    by_settings = defaultdict[str, list[MatchResult]](list)
    for request, result in chunk:
        by_settings[request.settings].append(result)
    return any(
        change_point_test(table_of(results), (EARLY // 2, size // 8, size // 2, -size // 8)) > _SUSPECT_TREND
        for results in by_settings.values()
        if (size := len(results)) >= 2 * EARLY
    )


def _add_by_seed(by_settings: dict[str, dict[int, T]], request: MatchRequest, value: T) -> dict[int, T]:
    """Returns all the values under the request's settings. Forgetting the others keeps memory flat."""
    if len(by_settings) > _MOST_SETTINGS:
        by_settings.clear()
    by_seed = by_settings.setdefault(request.settings, {})
    by_seed[request.seed] = value
    return by_seed


def _looks_random(result: MatchResult) -> bool:
    """Tells whether it has a figure such as 1.8444218, which is neither round nor a count of ticks.

    If that never varies, it is from a generator with a fixed seed, or at least from no lopsided draw.
    """
    return any(
        abs(round(value, 6) - value) > 1e-9
        and abs(Fraction(value).limit_denominator(_FASTEST_TICK_RATE) - value) > 1e-6
        for value in table_of([result])[0].tolist()
    )


def _pattern_in(by_seed: dict[int, MatchResult], scores: list[tuple[float, ...]]) -> str:
    """Says what shows these results to be copies of a few, if anything does."""
    evidence, period = period_test(by_seed)
    # A remainder of the seed is a fair die by itself, and only a poor seed for a generator.
    if evidence > SIGNIFICANT and any(map(_looks_random, by_seed.values())):
        return (
            f"ignores most of its seed: it plays only {period} different matches, and the rest are copies. "
            "Seed its generators with the whole seed"
        )
    return _LONG_RUNS if runs_test([scores]) > SIGNIFICANT else ""

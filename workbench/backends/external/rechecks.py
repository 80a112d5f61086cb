"""Plays matches again in new processes, to learn why a result has not repeated.

The game may have changed, carry state from match to match, or draw from a generator with a seed of its own.
Or it may be sound and only not repeat exactly, so every other finding needs strong evidence.
"""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from workbench.backends.external.hypothesis_tests import (
    Table,
    coincidence_test,
    g_test,
    rises_and_falls,
    sign_test,
    table_of,
)
from workbench.backends.external.protocol import MatchRequest, PlayedMatch, ResultsByRequest
from workbench.model.errors import GameError
from workbench.model.game import Game

SIGNIFICANT = 14  # Over the dozens of tests, a sound game reaches so many nats once in about 100,000.
EARLY = 16  # A process that has played fewer matches than this is still nearly new.

_SUGGESTIVE = 2.5  # So many nats are worth more matches.
_SMALL_SAMPLE, _LARGE_SAMPLE = 48, 256
_LEAST_CHANGED = 5  # If fewer matches differ, it may have been their first results that were flukes.
_PROCESSES_BY_ROUND = 12, 12, 24, 48
_LEAST_FOR_NOISE = 16  # In so many matches, a game with no seed does not repeat its scores by chance.

_RESET = "Reset every global, static variable and autoload at the start of each match"

# It plays each sequence in a process of its own, and leaves out the matches that fail.
PlayIsolated = Callable[[Sequence[Sequence[MatchRequest]]], list[ResultsByRequest]]


class Rechecker:
    def __init__(self, game: Game, play: PlayIsolated) -> None:
        self._title = game.title
        self._rotation = game.rotation
        self._play = play
        self._random = random.Random(0)

    def mismatches(self, sample: Sequence[PlayedMatch], processes: int) -> list[PlayedMatch]:
        """Returns those that give another result when played in another order, or all if most fail."""
        again = self.rerun([each.request for each in reversed(sample)], processes)
        if 2 * len(again) < len(sample):
            return list(sample)
        return [each for each in sample if again.get(each.request, each.result) != each.result]

    def rerun(self, requests: Sequence[MatchRequest], processes: int) -> ResultsByRequest:
        played = self._play([requests[first::processes] for first in range(processes)])
        return {request: result for results in played for request, result in results.items()}

    def noisy_measures(self, request: MatchRequest) -> set[int]:
        """Finds the measures that differ between two identical processes, provided that the scores do not."""
        one, other = self._play([self._reseeded(request, _LEAST_FOR_NOISE)] * 2)
        pairs = [(one[each], other[each]) for each in one.keys() & other.keys()]
        if any(first.ending != second.ending for first, second in pairs):
            return set()
        return {
            index
            for first, second in pairs
            for index, value in enumerate(first.measures)
            if value != second.measures[index]
        }

    def has_changed(self, sample: Sequence[PlayedMatch], may_be_deterministic: bool) -> bool:
        """Tells whether the game agrees with itself and not with these results, or leans away from them."""
        for old in _growing_samples(sample):
            one = self._rerun_shuffled(old)
            other = self._rerun_shuffled(old) if may_be_deterministic else {}
            before = dict(old)
            requests = one.keys() & other.keys()
            repeats = may_be_deterministic and all(one[each] == other[each] for each in requests)
            if repeats and sum(one[each] != before[each] for each in requests) >= _LEAST_CHANGED:
                return True
            if (evidence := _evidence_of_shift(before, one, self._rotation)) > SIGNIFICANT:
                return True
            if not repeats and evidence < _SUGGESTIVE:
                break
        return False

    def require_no_drift(self, late: Sequence[PlayedMatch]) -> None:
        """Raises if these matches, which were played after many others, go differently in a new process."""
        for old in _growing_samples(late):
            if (
                evidence := _evidence_of_shift(dict(old), self._rerun_shuffled(old), self._rotation)
            ) < _SUGGESTIVE:
                return
            if evidence > SIGNIFICANT:
                raise self._drift_error()

    def require_like_new(self, request: MatchRequest, scores: Table) -> None:
        """Raises unless new processes give scores like these, which are a run's under the same settings."""
        fresh = list[tuple[float, ...]]()
        for processes in _PROCESSES_BY_ROUND:
            played = self._play([self._reseeded(request, EARLY // 2) for _ in range(processes // 2)])
            fresh += [result.ending for results in played for result in results.values()]
            evidence = g_test(np.array(fresh), scores) if fresh else 0
            if evidence > SIGNIFICANT:
                raise self._drift_error()
            if evidence < _SUGGESTIVE * math.sqrt(len(fresh) / _SMALL_SAMPLE):
                return

    def require_independence(self, request: MatchRequest) -> None:
        """Raises if, under the request's settings, the game ignores its seed or carries state over."""
        is_undecided = all(self._plays_alike(request, length) for length in (8, 64))
        self._require_no_carry_over(request)
        if is_undecided:
            self._plays_alike(request, _LARGE_SAMPLE)

    def _drift_error(self) -> GameError:
        return GameError(
            f"{self._title} carries state from one match to the next, or it changed during the run: "
            f"matches that followed many others go differently in a new process. {_RESET}"
        )

    def _plays_alike(self, request: MatchRequest, length: int) -> bool:
        """Tells whether two processes give the same results for other seeds. Raises if that is no chance."""
        played = self._play([self._reseeded(request, length) for _ in range(2)])
        one, other = ([result._replace(draws=0) for result in results.values()] for results in played)
        if one == other and coincidence_test(one) > SIGNIFICANT:
            raise GameError(
                f"{self._title} ignores its seed: each start of it plays the same matches in the same "
                "order, so they are copies. Seed every generator from the job's seed at the start of "
                "each match, and keep nothing between matches"
            )
        return one == other

    def _require_no_carry_over(self, request: MatchRequest) -> None:
        """Compares the first match of each of some processes with later ones, and with itself played last."""
        first, last, later = [], [], []
        for processes in _PROCESSES_BY_ROUND:
            openers = self._reseeded(request, processes)
            played = self._play(
                [[opener, *self._reseeded(request, 2), openers[n - 1]] for n, opener in enumerate(openers)]
            )
            for opener, own, following in zip(openers, played, [*played[1:], played[0]], strict=True):
                later += [result for each, result in own.items() if each != opener]
                if opener in own and opener in following:
                    first.append(own[opener])
                    last.append(following[opener])
            if not first:
                return
            before, after = table_of(first), table_of(last)
            evidence = max(sign_test(before, after), g_test(before, table_of(later)))
            if evidence > SIGNIFICANT:
                raise GameError(
                    f"{self._title} carries state from one match to the next: the first match that a process "
                    f"plays goes differently from later ones. {_RESET}"
                )
            winner_changes = [counts[0] for counts in rises_and_falls(before, after)]
            is_one_way = max(winner_changes) > 4 * min(winner_changes)
            if evidence < _SUGGESTIVE * math.sqrt(len(first) / _PROCESSES_BY_ROUND[0]) and not is_one_way:
                return

    def _rerun_shuffled(self, sample: Sequence[PlayedMatch]) -> ResultsByRequest:
        shuffled = self._random.sample([each.request for each in sample], len(sample))
        return self.rerun(shuffled, math.ceil(len(sample) / EARLY))

    def _reseeded(self, request: MatchRequest, count: int) -> list[MatchRequest]:
        return [replace(request, seed=self._random.getrandbits(31)) for _ in range(count)]


def _growing_samples(matches: Sequence[PlayedMatch]) -> list[Sequence[PlayedMatch]]:
    return [matches[:_SMALL_SAMPLE], matches[:_LARGE_SAMPLE]] if len(matches) > _SMALL_SAMPLE else [matches]


def _evidence_of_shift(old: ResultsByRequest, new: ResultsByRequest, rotation: int) -> float:
    """Each seating is also tested alone, since a stronger A moves them in opposite directions."""
    evidence = []
    for seatings in *([each] for each in range(rotation)), range(rotation):
        if group := [request for request in new if request.match % rotation in seatings]:
            before, after = (table_of([results[request] for request in group]) for results in (old, new))
            evidence.append(sign_test(before, after))
    return max(evidence, default=0)

"""Plays matches again in new processes, to learn why a result has not repeated.

The game may have changed, carry state from match to match, or draw from a generator with a seed of its own.
Or it may be sound and only not repeat exactly, so every other finding needs strong evidence.
"""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.backends.external import hypothesis_tests as surprise
from workbench.backends.external.hypothesis_tests import Table, score_table, table_of
from workbench.backends.external.protocol import MatchRequest, MatchResult
from workbench.model.errors import GameError

PROOF = 14  # nats. With the dozens of tests that are made, a sound game gets there once in about 100,000
EARLY = 16  # a process that has played fewer matches than this is still nearly new

_HINT = 2.5  # nats that are worth more matches
_SAMPLES = 48, 256
_LEAST_CHANGED = 5  # matches. In fewer, it may have been the first result that was a fluke
_SHORT_SEQUENCES, _LONG_SEQUENCE = (8, 64), 256
_MORE_STARTS, _MATCHES_PER_START = (12, 12, 24, 48), 4
_LEAST_FOR_CLOCKS = 16  # matches, so that a game with no seed does not repeat its scores by chance

_RESET = "Reset every global, static variable and autoload at the start of each match"


class Played(NamedTuple):
    order: MatchRequest
    report: MatchResult


# Plays each sequence in a process of its own. Matches that fail are left out.
PlayApart = Callable[[Sequence[Sequence[MatchRequest]]], dict[tuple[int, MatchRequest], MatchResult]]


class Replayer:
    def __init__(self, title: str, play: PlayApart) -> None:
        self._title, self._play = title, play
        self._random = random.Random(0)

    def differing(self, sample: Sequence[Played], starts: int) -> list[Played]:
        """Those that give another result when played in another order, or all of them if most fail."""
        again = self._replay(sample[::-1], starts)
        if 2 * len(again) < len(sample):
            return list(sample)
        return [each for each in sample if again.get(each.order, each.report) != each.report]

    def clocks(self, order: MatchRequest) -> set[int]:
        """The measures that differ between two identical starts, if the scores do not."""
        sequence = self._reseeded(order, _LEAST_FOR_CLOCKS)
        played = self._play([sequence, sequence])
        pairs = [
            (played[0, each], played[1, each]) for each in sequence if {(0, each), (1, each)} <= played.keys()
        ]
        if any(one.scores != other.scores for one, other in pairs):
            return set()
        return {
            place
            for one, other in pairs
            for place, (first, second) in enumerate(zip(one.measures, other.measures, strict=True))
            if first != second
        }

    def has_changed(self, sample: Sequence[Played], may_repeat: bool) -> bool:
        """Whether the game now agrees with itself and not with these results, or leans away from them."""
        for size in _SAMPLES if len(sample) > _SAMPLES[0] else _SAMPLES[:1]:
            old = dict(sample[:size])
            one = self._replay_shuffled(sample[:size])
            other = self._replay_shuffled(sample[:size]) if may_repeat else {}
            orders = one.keys() & other.keys()
            repeats = may_repeat and all(one[order] == other[order] for order in orders)
            if repeats and sum(one[order] != old[order] for order in orders) >= _LEAST_CHANGED:
                return True
            if (shift := _shift(old, one)) > PROOF:
                return True
            if not repeats and shift < _HINT:
                break
        return False

    def require_no_drift(self, late: Sequence[Played]) -> None:
        """Of matches that were played after many others."""
        for size in _SAMPLES if len(late) > _SAMPLES[0] else _SAMPLES[:1]:
            if (shift := _shift(dict(late[:size]), self._replay_shuffled(late[:size]))) < _HINT:
                return
            if shift > PROOF:
                raise self._drifted()

    def require_like_new(self, order: MatchRequest, scores: Table) -> None:
        """Those are a run's, under the order's settings. New processes must give the like."""
        fresh = list[tuple[float, ...]]()
        for starts in _MORE_STARTS:
            played = self._play([self._reseeded(order, EARLY // 2) for _ in range(starts // 2)])
            fresh += [report.scores for report in played.values()]
            gap = surprise.of_gap(score_table(fresh), scores) if fresh else 0
            if gap > PROOF:
                raise self._drifted()
            if gap < _HINT * math.sqrt(len(fresh) / _SAMPLES[0]):
                return

    def require_independence(self, order: MatchRequest) -> None:
        """Under the settings of an order whose result did not repeat."""
        undecided = all(self._plays_alike(order, length) for length in _SHORT_SEQUENCES)
        self._require_no_carry_over(order)
        if undecided:
            self._plays_alike(order, _LONG_SEQUENCE)

    def _drifted(self) -> GameError:
        return GameError(
            f"{self._title} carries state from one match to the next, or it changed during the run: "
            f"matches that followed many others go differently in a new process. {_RESET}"
        )

    def _plays_alike(self, order: MatchRequest, length: int) -> bool:
        """Whether two processes give the same results for different seeds. It raises if that is no chance."""
        sequences = [self._reseeded(order, length) for _ in range(2)]
        played = self._play(sequences)
        one, other = (
            [report.figures for each in sequence if (report := played.get((start, each)))]
            for start, sequence in enumerate(sequences)
        )
        if one == other and surprise.of_repetition(one) > PROOF:
            raise GameError(
                f"{self._title} ignores its seed: each start of it plays the same matches in the same "
                "order, so they are copies. Seed every generator from the job's seed at the start of "
                "each match, and keep nothing between matches"
            )
        return one == other

    def _require_no_carry_over(self, order: MatchRequest) -> None:
        """Compares the first match of each of some processes with later ones, and with itself played last."""
        first, last, later = list[MatchResult](), list[MatchResult](), list[MatchResult]()
        for starts in _MORE_STARTS:
            openers = self._reseeded(order, starts)
            sequences = [
                [opener, *self._reseeded(order, _MATCHES_PER_START - 2), openers[start - 1]]
                for start, opener in enumerate(openers)
            ]
            played = self._play(sequences)
            later += [report for (start, each), report in played.items() if each != openers[start]]
            for start, opener in enumerate(openers):
                if (start, opener) in played and ((start + 1) % starts, opener) in played:
                    first.append(played[start, opener])
                    last.append(played[(start + 1) % starts, opener])
            if not first:
                return
            evidence, one_way = self._weigh(first, last, later)
            if evidence > PROOF:
                raise GameError(
                    f"{self._title} carries state from one match to the next: the first match that a process "
                    f"plays goes differently from later ones. {_RESET}"
                )
            if evidence < _HINT * math.sqrt(len(first) / _MORE_STARTS[0]) and not one_way:
                return

    def _weigh(
        self, first: list[MatchResult], last: list[MatchResult], later: list[MatchResult]
    ) -> tuple[float, bool]:
        """The evidence that first matches differ, and whether nearly all changes of winner went one way."""
        before, after, others = table_of(first), table_of(last), table_of(later)
        rose, fell = (int(counts[0]) for counts in surprise.moves(before, after))
        evidence = max(surprise.of_shift(before, after), surprise.of_gap(before, others))
        return evidence, max(rose, fell) > 4 * min(rose, fell)

    def _replay(self, sample: Sequence[Played], starts: int) -> dict[MatchRequest, MatchResult]:
        sequences = [[each.order for each in sample[start::starts]] for start in range(starts)]
        return {order: report for (_, order), report in self._play(sequences).items()}

    def _replay_shuffled(self, sample: Sequence[Played]) -> dict[MatchRequest, MatchResult]:
        return self._replay(self._random.sample(sample, len(sample)), math.ceil(len(sample) / EARLY))

    def _reseeded(self, order: MatchRequest, count: int) -> list[MatchRequest]:
        return [replace(order, seed=self._random.getrandbits(31)) for _ in range(count)]


def _shift(old: dict[MatchRequest, MatchResult], new: dict[MatchRequest, MatchResult]) -> float:
    """Each seating is also tested alone, since a stronger A moves the two in opposite directions."""
    groups = [[order for order in new if order.match % 2 in seatings] for seatings in ({0}, {1}, {0, 1})]
    return max(
        (
            surprise.of_shift(*(table_of([reports[order] for order in group]) for reports in (old, new)))
            for group in groups
            if group
        ),
        default=0,
    )

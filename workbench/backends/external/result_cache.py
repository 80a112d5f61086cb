"""What some workers know of each game: its source hash, how it behaves, its results, and what has failed.

Failures are not kept on disk. Their cause may lie outside the game, so new workers try those matches again.
"""

import logging
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from weakref import WeakKeyDictionary

from workbench.backends.cancellation import CancelToken
from workbench.backends.external.circuit_breaker import FailureBudget
from workbench.backends.external.programs import Program
from workbench.backends.external.protocol import MatchResult, PlayedMatch
from workbench.backends.external.result_store import ResultStore
from workbench.backends.external.source_hash import ReadFiles, SourceHash
from workbench.backends.loading import is_outdated
from workbench.model.errors import GameChangedError, GameError
from workbench.model.external import ExternalGame
from workbench.model.failures import Failure, FailureKind, Failures
from workbench.model.game import Game
from workbench.model.names import printable

_SAMPLE_SIZE = 256

_log = logging.getLogger("workbench")


@dataclass
class SeedUse:
    is_checked: bool = False  # Until then, the game's matches may not count as evidence.
    has_varied: bool = False  # Two seeds have given different results.
    has_warned: bool = False
    # These are by settings and seed, over all runs. They go once enough have shown that few are copies.
    results: dict[str, dict[int, MatchResult]] | None = field(default_factory=dict)


@dataclass
class RunHistory:
    """A run is all the matches behind one answer, such as a whole search. They share a `CancelToken`."""

    changes: int  # The game had changed so many times before the run began.
    reused: int = 0
    verified: int = 0  # So many of the reused matches were played again.
    early_results: deque[PlayedMatch] = field(default_factory=lambda: deque(maxlen=_SAMPLE_SIZE))
    failure_budget: FailureBudget = field(default_factory=FailureBudget)
    # These are by settings and seed, in the order of the matches. Reused results are left out.
    scores: dict[str, dict[int, tuple[float, ...]]] = field(default_factory=dict)
    random: Random = field(default_factory=lambda: Random(0))


class ResultCache:
    """Holds one game's results, and what the audits have found out about whether they can be trusted."""

    is_deterministic: bool | None  # It is None until it is known whether a seed always gives one result.

    def __init__(
        self,
        game: ExternalGame,
        resume: bool,
        on_failure: Callable[[Failure], None],
        copy: Program | None = None,
    ) -> None:
        self.game = game
        program = Program.of(game)
        self.source_hash = SourceHash(copy or program)
        if not copy and is_outdated(game):
            raise GameError(f"{program.files[0]} has changed since it was loaded; load it again")
        self.store = ResultStore(self.source_hash, resume, program.files[0])
        self.audit_lock = threading.Lock()
        self.reused = 0
        self.changes = 0  # It counts how often the game began to play differently with the same sources.
        self._runs = WeakKeyDictionary[CancelToken, RunHistory]()
        self._has_run = False
        self._on_failure = on_failure
        self._reset()

    def for_copy(self, copy: Program) -> "ResultCache":
        """Returns an empty cache for a copy of the game, whose failures are counted with these."""
        return ResultCache(self.game, False, self._on_failure, copy)

    def run_of(self, token: CancelToken) -> RunHistory:
        """A new run looks for new sources too, which is slow. It may well find the game changed."""
        self.source_hash.require_current(thoroughly=self._has_run and token not in self._runs)
        if token not in self._runs:
            self._has_run = True
            self._runs[token] = RunHistory(self.changes)
            if self.read_files.changed():
                self.note_change(self._runs[token])
        return self._runs[token]

    def take_over_results(self, key: bytes) -> None:
        """Adopts those of an interrupted command that played this match, unless its files have changed."""
        files = self.store.take_over(key)
        self.read_files.digests.update(files)

    def note_files(self, stamps: dict[str, list[int] | None]) -> None:
        """Takes in the files that a Python game has opened, so that an edit to one counts as a change."""
        self.store.add_files(self.read_files.add(stamps))

    def require_unchanged(self, run: RunHistory) -> None:
        try:
            self.source_hash.require_current()
        except GameChangedError:
            self.store.clear()  # Its latest results may be those of the edited game.
            raise
        if file := self.read_files.changed():
            self.note_change(run)
        elif run.changes == self.changes:
            return
        raise GameChangedError(f"{file or 'the game'} changed while it was being played; start again")

    @property
    def can_reuse(self) -> bool:
        """Results are cached only if a rerun could vouch for every figure in them."""
        return self.is_deterministic is not False and not self.noisy_measures

    def without_noise(self, played: PlayedMatch) -> PlayedMatch:
        """Returns the part of a result that has to repeat."""
        noisy = self.noisy_measures
        return PlayedMatch(played.request, played.result.without(noisy)) if noisy else played

    def remove_noise(self, sample: deque[PlayedMatch]) -> None:
        cleaned = list(map(self.without_noise, sample))
        sample.clear()
        sample.extend(cleaned)

    def add_noisy_measures(self, indices: set[int], run: RunHistory) -> None:
        self.noisy_measures |= indices
        self.seed_use = SeedUse()  # What seemed to vary with the seed may have been this noise.
        self.remove_noise(self.early_results)
        self.remove_noise(run.early_results)
        self.store.clear()

    def set_deterministic(self, is_deterministic: bool) -> None:
        self.is_deterministic = is_deterministic
        if self.can_reuse:
            self.store.note_surroundings()
        else:
            self.store.clear()

    def note_change(self, run: RunHistory) -> None:
        """Any other run that is under way has to stop."""
        self.changes += 1
        run.changes = self.changes
        self.invalidate()

    def invalidate(self) -> None:
        self.store.clear()
        self._reset()

    def note_failure(self, key: bytes, failure: Failure) -> None:
        if failure.kind is FailureKind.ABANDONED:  # Another run may well try it.
            self._on_failure(failure)
        elif key not in self.failed:
            self.failed[key] = failure
            self._on_failure(failure)

    def _reset(self) -> None:
        self.is_deterministic = None
        # These index the measures that differ between identical processes, as one of real time does.
        self.noisy_measures = set[int]()
        self.is_checked_for_drift = False
        self.seed_use = SeedUse()
        self.tried_in_seats = set[str]()  # These parameters are not read from one seat alone.
        self.early_results = deque[PlayedMatch](maxlen=_SAMPLE_SIZE)  # Their processes were nearly new.
        self.read_files = ReadFiles({})
        self.failed: dict[bytes, Failure] = {}


class ResultCaches:
    """Holds the cache of each game that some workers have played, and counts the failures in them all."""

    def __init__(self, resume: bool) -> None:
        self.failures = Failures()
        self.by_game: dict[Game, ResultCache] = {}
        self._resume = resume
        self._lock = threading.Lock()

    def of(self, game: ExternalGame) -> ResultCache:
        with self._lock:
            if game not in self.by_game:
                self.by_game[game] = ResultCache(game, self._resume, self._count)
            return self.by_game[game]

    def _count(self, failure: Failure) -> None:
        with self._lock:
            if not self.failures:
                _log.warning("The first failure: %s.", printable(str(failure)).rstrip("."))
            self.failures += Failures.of([failure])

"""What some workers know of each game: its edition, how it behaves, its kept results, and what has failed.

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
from workbench.backends.external.circuit_breaker import Patience
from workbench.backends.external.programs import Program
from workbench.backends.external.protocol import MatchResult
from workbench.backends.external.rechecks import Played
from workbench.backends.external.result_store import Store
from workbench.backends.external.source_hash import ReadFiles, SourceHash
from workbench.backends.loading import is_outdated
from workbench.model.errors import GameChangedError, GameError
from workbench.model.external import ExternalGame
from workbench.model.failures import Failure, FailureKind, Failures
from workbench.model.game import Game
from workbench.model.names import printable

_SAMPLE = 256

_log = logging.getLogger("workbench")


@dataclass
class Luck:
    """What is known of a game's use of its seed."""

    settled: bool = False  # whether its matches may count as evidence
    seen: bool = False  # whether two seeds have given different results
    warned: bool = False
    # Results by settings and seed, until there have been enough to show that few are copies.
    watched: dict[str, dict[int, MatchResult]] | None = field(default_factory=dict)


@dataclass
class Run:
    """All the matches behind one answer, such as those of a whole search. They share a `CancelToken`."""

    changes: int  # of the game, before it began
    reused: int = 0
    replayed: int = 0  # of those that were reused
    early: deque[Played] = field(default_factory=lambda: deque(maxlen=_SAMPLE))
    patience: Patience = field(default_factory=Patience)
    # By settings and seed, in the order of the matches.
    scores: dict[str, dict[int, tuple[float, ...]]] = field(default_factory=dict)
    random: Random = field(default_factory=lambda: Random(0))


class Ledger:
    repeats: bool | None  # whether a seed always gives the same result, once that is known

    def __init__(self, game: ExternalGame, resume: bool, on_failure: Callable[[Failure], None]) -> None:
        self.source_hash = SourceHash(Program.of(game))
        if is_outdated(game):
            raise GameError(
                f"{self.source_hash.program.files[0]} has changed since it was loaded; load it again"
            )
        self.store = Store(self.source_hash, resume)
        self.auditing = threading.Lock()
        self.reused = 0
        self.changes = 0  # how often the game was found to play differently, with the same sources
        self._runs = WeakKeyDictionary[CancelToken, Run]()
        self._runs_so_far = 0
        self._on_failure = on_failure
        self._know_nothing()

    def run_of(self, token: CancelToken) -> Run:
        """A new run looks for new sources too, which is slow. It may well find the game changed."""
        self.source_hash.require_current(thoroughly=bool(self._runs_so_far) and token not in self._runs)
        if token not in self._runs:
            self._runs_so_far += 1
            self._runs[token] = Run(self.changes)
            if self.read_files.changed():
                self.note_change(self._runs[token])
        return self._runs[token]

    def take_over_results(self, key: bytes) -> None:
        """Those of an interrupted command that played this match, unless a file that it read has changed."""
        files = self.store.take_over(key, accept=lambda files: not ReadFiles(files).changed())
        self.read_files.digests.update(files)

    def note_files(self, stamps: dict[str, list[int] | None]) -> None:
        self.store.add_files(self.read_files.add(stamps))

    def require_unchanged(self, run: Run) -> None:
        try:
            self.source_hash.require_current()
        except GameChangedError:
            self.store.clear()  # its latest results may be those of the new edition
            raise
        if file := self.read_files.changed():
            self.note_change(run)
        elif run.changes == self.changes:
            return
        raise GameChangedError(f"{file or 'the game'} changed while it was being played; start again")

    @property
    def can_reuse(self) -> bool:
        """Results are kept only if a replay could vouch for every figure in them."""
        return self.repeats is not False and not self.clocks

    def steady(self, played: Played) -> Played:
        """The part of a result that has to repeat."""
        return Played(played.order, played.report.without(self.clocks)) if self.clocks else played

    def add_clocks(self, places: set[int], run: Run) -> None:
        self.clocks |= places
        self.luck = Luck()  # What seemed to be luck may have been those.
        for sample in self.early, run.early:
            steady = list(map(self.steady, sample))
            sample.clear()
            sample.extend(steady)
        self.store.clear()

    def set_repeats(self, repeats: bool) -> None:
        self.repeats = repeats
        if self.can_reuse:
            self.store.note_surroundings()
        else:
            self.store.clear()

    def note_change(self, run: Run) -> None:
        """Any other run that is under way has to stop."""
        self.changes += 1
        run.changes = self.changes
        self.start_afresh()

    def start_afresh(self) -> None:
        self.store.clear()
        self._know_nothing()

    def note(self, key: bytes, failure: Failure) -> None:
        if failure.kind is FailureKind.ABANDONED:  # another run may well try it
            self._on_failure(failure)
        elif key not in self.failed:
            self.failed[key] = failure
            self._on_failure(failure)

    def _know_nothing(self) -> None:
        self.repeats = None
        # The places of measures that differ between two identical starts, as one of real time does.
        self.clocks = set[int]()
        self.is_steady_in_long_hands = False
        self.luck = Luck()
        self.early = deque[Played](maxlen=_SAMPLE)  # the latest results of processes that were nearly new
        self.read_files = ReadFiles({})
        self.failed: dict[bytes, Failure] = {}


class Ledgers:
    def __init__(self, resume: bool) -> None:
        self.failures = Failures()
        self.by_game: dict[Game, Ledger] = {}
        self._resume, self._lock = resume, threading.Lock()

    def of(self, game: ExternalGame) -> Ledger:
        with self._lock:
            if game not in self.by_game:
                self.by_game[game] = Ledger(game, self._resume, self._count)
            return self.by_game[game]

    def never_repeats(self, game: Game) -> bool:
        """As far as these workers know."""
        return game in self.by_game and not self.by_game[game].can_reuse

    def _count(self, failure: Failure) -> None:
        with self._lock:
            if not self.failures:
                _log.warning("The first failure: %s.", printable(str(failure)).rstrip("."))
            self.failures += Failures.of([failure])

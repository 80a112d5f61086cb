"""What some workers know of each game: its edition, where its results are kept, and what has failed.

Failures are not kept on disk. Their cause may lie outside the game, so new workers try those matches again.
"""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial

from workbench.engine.loading import is_outdated
from workbench.engine.outside.editions import Edition
from workbench.engine.outside.programs import Program
from workbench.engine.outside.store import Store, folder_for
from workbench.model.errors import GameError
from workbench.model.failures import Failure, Failures
from workbench.model.names import printable
from workbench.model.outside import OutsideGame

# A game that has never given a result is given up after so many failures, over so many seconds.
_HOPELESS_FAILURES, _HOPELESS_SECONDS = 4, 20

_log = logging.getLogger("workbench")


class Ledger:
    def __init__(self, game: OutsideGame, resume: bool, on_failure: Callable[[Failure], None]) -> None:
        self.edition = Edition(Program.of(game))
        if is_outdated(game):
            raise GameError(f"{self.edition.program.files[0]} has changed since it was loaded; load it again")
        self.open_store = partial(Store, folder_for(self.edition, resume))
        self.failed: dict[bytes, Failure] = {}
        self.works = False
        self._on_failure, self._began = on_failure, time.monotonic()

    def note(self, key: bytes, failure: Failure) -> None:
        if self.failed.setdefault(key, failure) is failure:
            self._on_failure(failure)
        hopeless = (
            len(self.failed) >= _HOPELESS_FAILURES and time.monotonic() - self._began > _HOPELESS_SECONDS
        )
        if hopeless and not self.works:
            raise GameError(
                f"every match has failed so far, so the rest were not tried. {failure.with_last_words}"
            )


class Ledgers:
    def __init__(self, resume: bool) -> None:
        self.failures = Failures()
        self._resume, self._lock = resume, threading.Lock()
        self._ledgers: dict[OutsideGame, Ledger] = {}

    def of(self, game: OutsideGame) -> Ledger:
        with self._lock:
            if game in self._ledgers:
                self._ledgers[game].edition.require_current(thoroughly=True)
            else:
                self._ledgers[game] = Ledger(game, self._resume, self._count)
            return self._ledgers[game]

    def _count(self, failure: Failure) -> None:
        with self._lock:
            if not self.failures:
                _log.warning("The first failure: %s.", printable(str(failure)).rstrip("."))
            self.failures += Failures.of([failure])

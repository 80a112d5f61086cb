"""Keeps results in SQLite as they arrive. Each edition of a game has a database of its own in the cache."""

import hashlib
import json
import secrets
import shutil
import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from workbench.engine.outside.editions import Edition
from workbench.engine.outside.protocol import Report
from workbench.folders import cache_folder

_FORMAT = 1  # of what is stored, and of the way that seeds are made
_KEPT_EDITIONS = 8  # of each game, so that going back to a recent one costs nothing


def folder_for(edition: Edition, resume: bool) -> Path:
    """Nothing shows that a game without sources has changed. So it gets a new folder, unless to `resume`."""
    program = edition.program
    shelf = cache_folder() / "results" / _short(program.files[0])
    folder = shelf / _short((_FORMAT, edition.digest))
    with suppress(OSError):  # then nothing is kept
        shelf.mkdir(parents=True, exist_ok=True)
        earlier = sorted(shelf.glob("*/used"), key=lambda mark: -mark.stat().st_mtime_ns)
        if not program.sources:
            alike = [mark.parent for mark in earlier if resume and mark.parent.name.startswith(folder.name)]
            folder = alike[0] if alike else folder.with_name(f"{folder.name}-{secrets.token_hex(4)}")
        folder.mkdir(exist_ok=True)
        (folder / "used").touch()
        for mark in [mark for mark in earlier if mark.parent != folder][_KEPT_EDITIONS - 1 :]:
            shutil.rmtree(mark.parent)
    return folder


class Store:
    """Any thread may use it. It is only a cache, so trouble with the disk never stops the matches."""

    def __init__(self, folder: Path) -> None:
        self._path, self._lock = folder / "results.sqlite", threading.Lock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        with self._using():
            self._database = sqlite3.connect(self._path, timeout=30, check_same_thread=False)
            self._database.executescript("""
                PRAGMA journal_mode = WAL;
                PRAGMA synchronous = NORMAL;
                CREATE TABLE IF NOT EXISTS results (job BLOB PRIMARY KEY, report TEXT) WITHOUT ROWID;
            """)

    def is_empty(self) -> bool:
        with self._using() as database:
            return not database.execute("SELECT 1 FROM results LIMIT 1").fetchone()
        return True

    def find(self, key: bytes) -> Report | None:
        with self._using() as database:
            row = database.execute("SELECT report FROM results WHERE job = ?", [key]).fetchone()
            return Report(*json.loads(row[0])) if row else None
        return None

    def add(self, reports: Mapping[bytes, Report]) -> None:
        rows = [(key, json.dumps(report)) for key, report in reports.items()]
        with self._using() as database, database:
            database.executemany("INSERT OR IGNORE INTO results VALUES (?, ?)", rows)

    def close(self) -> None:
        with self._using() as database:
            database.close()

    @contextmanager
    def _using(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                yield self._database
            except sqlite3.OperationalError:  # the disk is full or read-only
                pass
            except (sqlite3.DatabaseError, ValueError, TypeError):  # damaged: the next one starts afresh
                with suppress(OSError):
                    self._path.unlink()


def _short(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:20]

"""Keeps results in SQLite as they arrive, for the workers that played them and for resuming interrupted work.

Each set of workers has a database of its own for a game. A mark beside it says that its work is unfinished.
"""

import hashlib
import json
import secrets
import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from workbench.backends.external.protocol import MatchResult
from workbench.backends.external.source_hash import ReadFiles, SourceHash, are_unchanged, surroundings
from workbench.folders import cache_folder

_FORMAT = 3  # It changes with what is stored, and with the way that seeds are made.
_KEPT = 8  # Each game keeps so many databases of finished work, and as many of unfinished work.
_DATABASE, _USED, _UNFINISHED = "results.sqlite", "used", "unfinished"
_SURROUNDINGS = "surroundings.json"

_in_use: ContextVar[set["ResultStore"] | None] = ContextVar("stores", default=None)


def reused_text(count: int) -> str:
    return "1 earlier result was reused" if count == 1 else f"{count:,} earlier results were reused"


@contextmanager
def resumable() -> Iterator[None]:
    """Wraps work of several steps. Unless it ends normally, a later command may take over its results."""
    stores = set[ResultStore]()
    token = _in_use.set(stores)
    try:
        yield
    finally:
        _in_use.reset(token)
    for store in stores:
        store.is_in_resumable = False
        store.mark_finished()


class ResultStore:
    """Any thread may use it while it is `opened`. Trouble with the disk never stops the matches."""

    def __init__(self, source_hash: SourceHash, resume: bool, game_file: Path) -> None:
        parent = cache_folder() / "results" / _short_hash(game_file)
        self._source_hash = _short_hash((_FORMAT, source_hash.digest))
        self._resume = resume
        self._folder = parent / f"{self._source_hash}-{secrets.token_hex(4)}"
        self._game_folder = source_hash.program.folder
        self._began_ns = time.time_ns()
        self._lock = threading.RLock()
        self._database: sqlite3.Connection | None = None
        self._users = 0
        self.is_in_resumable = False  # It tells whether the latest work began inside `resumable`.
        unfinished = self._newest(f"*/{_UNFINISHED}")
        finished = [folder for folder in self._newest(f"*/{_USED}") if folder not in unfinished]
        for folder in *unfinished[_KEPT:], *finished[_KEPT:]:
            shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def opened(self) -> Iterator[None]:
        with self._lock:
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if self._database and not self._users:
                    self._database.close()
                    self._database = None

    def mark_unfinished(self) -> None:
        stores = _in_use.get()
        self.is_in_resumable = stores is not None
        if stores is not None:
            stores.add(self)
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            for mark in _USED, _UNFINISHED:
                (self._folder / mark).touch()

    def mark_finished(self) -> None:
        """Inside `resumable`, only the end of that counts."""
        if not self.is_in_resumable and not self._users:
            with suppress(OSError):
                (self._folder / _UNFINISHED).unlink()

    def note_surroundings(self) -> None:
        """Reruns can miss a small change, so an edit anywhere near the game ends resuming too."""
        with suppress(OSError):
            stamps = surroundings(self._game_folder, self._began_ns)
            (self._folder / _SURROUNDINGS).write_text(json.dumps(stamps), "utf-8")

    def take_over(self, key: bytes) -> dict[str, str]:
        """Copies the latest unfinished work that has this match, and returns the files that its game read."""
        for folder in self._newest(f"{self._source_hash}-*/{_USED if self._resume else _UNFINISHED}"):
            with suppress(sqlite3.Error, OSError, ValueError), closing(_connect(folder)) as earlier:
                files = dict(earlier.execute("SELECT path, digest FROM files"))
                if (
                    earlier.execute("SELECT 1 FROM results WHERE job = ?", [key]).fetchone()
                    and not ReadFiles(files).changed()
                    and are_unchanged(json.loads((folder / _SURROUNDINGS).read_text("utf-8")))
                ):
                    self._insert("results", earlier.execute("SELECT * FROM results").fetchall())
                    self.add_files(files)
                    (folder / _UNFINISHED).unlink(missing_ok=True)
                    return files
        return {}

    def find(self, key: bytes) -> MatchResult | None:
        with self._connection() as database:
            row = database.execute("SELECT report FROM results WHERE job = ?", [key]).fetchone()
            return MatchResult.from_json(row[0]) if row else None
        return None

    def add(self, results: Mapping[bytes, MatchResult]) -> None:
        self._insert("results", [(key, json.dumps(result)) for key, result in results.items()])

    def add_files(self, digests: Mapping[str, str]) -> None:
        self._insert("files", list(digests.items()))

    def clear(self) -> None:
        with self.opened(), self._connection() as database:
            database.executescript("DELETE FROM results; DELETE FROM files;")

    def _insert(self, table: str, rows: list[tuple[bytes, str]] | list[tuple[str, str]]) -> None:
        with self._connection() as database, database:
            database.executemany(f"INSERT OR REPLACE INTO {table} VALUES (?, ?)", rows)

    def _newest(self, pattern: str) -> list[Path]:
        """Lists the other folders that have such a mark, the newest first."""
        with suppress(OSError):
            marks = sorted(self._folder.parent.glob(pattern), key=lambda mark: -mark.stat().st_mtime_ns)
            return [mark.parent for mark in marks if mark.parent != self._folder]
        return []

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                self._database = self._database or _connect(self._folder)
            except sqlite3.Error:  # The disk is full or read-only.
                self._database = _connect(None)
            with suppress(sqlite3.Error, ValueError, TypeError):  # The database may also be damaged.
                yield self._database


def _connect(folder: Path | None) -> sqlite3.Connection:
    database = sqlite3.connect(folder / _DATABASE if folder else ":memory:", 30, check_same_thread=False)
    try:
        database.executescript("""
            PRAGMA journal_mode = WAL;
            PRAGMA synchronous = NORMAL;
            CREATE TABLE IF NOT EXISTS results (job BLOB PRIMARY KEY, report TEXT) WITHOUT ROWID;
            CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, digest TEXT);
        """)
    except sqlite3.Error:
        database.close()
        raise
    return database


def _short_hash(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:20]

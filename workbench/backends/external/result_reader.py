"""Reads the results of one process as they are written, and decides which jobs to blame for gaps."""

import json
import math
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from workbench.model.errors import GameError, quoted
from workbench.model.failures import Failure, FailureKind

RawAnswer = dict[str, Any] | Failure  # The dict is a line of JSON, which is yet to be validated.
RawAnswers = list[tuple[int, RawAnswer]]

MAX_RESULT_BYTES = 100_000_000
_MAX_IDLE_LINES = 10_000  # So many lines in a row may answer no job.
_OUTPUT_BYTES = 2_000
_MAX_LOG_BYTES = 1_000_000
_CHUNK_BYTES = 1_000_000


class OutputLog:
    """Keeps the end of what a program prints. That goes to a file, since a full pipe would block."""

    def __init__(self, log: BinaryIO) -> None:
        self._log = log
        self._earlier = b""

    def trim(self) -> None:
        """The program shares this file's position, so it goes on writing at the start."""
        if os.fstat(self._log.fileno()).st_size > _MAX_LOG_BYTES:
            self._earlier = self._last_bytes()
            self._log.seek(0)
            self._log.truncate(0)

    def tail(self) -> str:
        return self._last_bytes().decode(errors="replace").strip()

    def _last_bytes(self) -> bytes:
        with suppress(FileNotFoundError), Path(self._log.name).open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - _OUTPUT_BYTES))
            return (self._earlier + file.read(_OUTPUT_BYTES))[-_OUTPUT_BYTES:]
        return self._earlier


class ResultReader:
    """Jobs have the ids 1 to `count`. The one after the highest that has a result is taken to be running."""

    def __init__(self, results: Path, output: OutputLog, count: int) -> None:
        self.pending = dict.fromkeys(range(1, count + 1))
        self.overflow: Failure | None = None  # It is set once the program writes too much without answering.
        self.is_last = False  # The program may say that it will play no more.
        self.game_seconds: float | None = None  # The running match has got so far, if the program says.
        self._results = results
        self._output = output
        self._count = count
        self._offset = self._highest_id = self._last_bad_id = 0
        self._idle_bytes = self._idle_lines = 0  # They count from the last answer.
        self._line = bytearray()
        self._has_foreign_ids = False
        self._bad_lines: dict[int, str] = {}  # They are filed under the job that was running.
        self._hashes: dict[int, int] = {}  # Each result so far has one, by its id.

    @property
    def current_id(self) -> int:
        return self._highest_id + 1

    @property
    def is_large(self) -> bool:
        return self._offset > MAX_RESULT_BYTES

    def read(self, to_the_end: bool) -> RawAnswers:
        """A line that has no line break may be half written, unless the program came `to_the_end`."""
        self._output.trim()
        answers = []
        with suppress(FileNotFoundError), self._results.open("rb") as file:
            end = file.seek(0, os.SEEK_END)
            file.seek(self._offset)
            while self._offset < end and not self.overflow and (piece := file.readline(_CHUNK_BYTES)):
                self._offset += len(piece)
                answers += self._add(piece)
        return answers + self._add(b"\n") if to_the_end and not self.overflow else answers

    def close(self, ending: Failure) -> RawAnswers:
        """Fails the job that was running, and those that were skipped. Later ones stay pending."""
        skipped = Failure(FailureKind.MISSING, "the program went on without writing one")
        blamed = {id: skipped for id in self.pending if id <= self._highest_id}
        garbled = [id for id in self._bad_lines if id in self.pending and id > self._highest_id]
        blamed |= {id: ending for id in garbled or [self.current_id] if id in self.pending}
        return [self._fail(id, failure) for id, failure in blamed.items()]

    def _add(self, piece: bytes) -> RawAnswers:
        self._line += piece
        self._idle_bytes += len(piece)
        if self._idle_bytes > MAX_RESULT_BYTES:
            return self._overflow(f"the result is over the limit of {MAX_RESULT_BYTES // 1_000_000} MB")
        if not piece.endswith(b"\n"):
            return []
        line = self._line.decode("utf-8-sig", "replace").strip()
        self._line.clear()
        before = self.game_seconds
        if answers := self._parse(line):
            self._idle_bytes = self._idle_lines = 0
            self.game_seconds = None
            return answers
        self._idle_lines += self.game_seconds == before
        if self._idle_lines > _MAX_IDLE_LINES:
            return self._overflow(f"over {_MAX_IDLE_LINES:,} lines in a row answered no job")
        return []

    def _overflow(self, reason: str) -> RawAnswers:
        """Only the running job is to blame, however many lines it wrote."""
        self.overflow = Failure(FailureKind.MALFORMED, reason)
        self._line.clear()
        self._bad_lines.clear()
        return []

    def _parse(self, line: str) -> RawAnswers:
        try:
            result = json.loads(line)
            id = result["id"]
            if result.get("fatal") and result.get("error"):
                raise GameError(str(result["error"]).strip()[:_OUTPUT_BYTES])
            # Once an id is made up, those that happen to be ours may belong to other jobs.
            self._has_foreign_ids |= id not in range(1, self._count + 1)
            if self._has_foreign_ids:
                raise KeyError(id)
            if result.keys() == {"id", "progress"}:
                if id in self.pending and math.isfinite(result["progress"]):
                    self.game_seconds = max(self.game_seconds or 0, result["progress"])
                return []
            if id not in self.pending:
                self._require_same(int(id), result)
                return []
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
            if line:
                self._last_bad_id = max(self._last_bad_id, self._highest_id) + 1
                self._bad_lines[self._last_bad_id] = line[:_OUTPUT_BYTES]
            return []
        id = int(id)  # Godot writes 1.0.
        del self.pending[id]
        self.is_last |= bool(result.get("last"))
        self._highest_id = self._last_bad_id = max(self._highest_id, id)
        self._bad_lines = {each: text for each, text in self._bad_lines.items() if each < id}
        garbled = [each for each in self._bad_lines if each in self.pending]
        if error := result.get("error"):
            reason, _, more = str(error).strip().partition("\n")
            output = more[-_OUTPUT_BYTES:] or self._output.tail()
            result = Failure(FailureKind.CRASH, reason[:_OUTPUT_BYTES], output)
        else:
            self._hashes[id] = _hash_of(result)
        return [*(self._fail(each, Failure(FailureKind.MISSING, "")) for each in garbled), (id, result)]

    def _require_same(self, id: int, result: dict[str, Any]) -> None:
        """The first result may have been counted already, so it is too late to fail only that match."""
        if id in self._hashes and self._hashes[id] != _hash_of(result):
            raise GameError(
                f"the program wrote two results for the job with id {id}, and they differ. The second is "
                f"{quoted(result)}. Write one line for each job, with that job's id"
            )

    def _fail(self, id: int, failure: Failure) -> tuple[int, RawAnswer]:
        del self.pending[id]
        if id in self._bad_lines:
            what = "this is no JSON object with the job's id"
            if self._has_foreign_ids:
                what = "its ids are not those of the jobs"
            failure = Failure(FailureKind.MALFORMED, f"{what}: {quoted(self._bad_lines.pop(id))}")
        return id, replace(failure, output=self._output.tail())


def _hash_of(result: dict[str, Any]) -> int:
    return hash(
        json.dumps([result.get(key) for key in ("scores", "outcome", "seconds", "metrics")], sort_keys=True)
    )

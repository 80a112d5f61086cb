"""Reads the results of one start of a program as they are written, and decides whom to blame for gaps."""

import json
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from workbench.model.errors import GameError, quoted
from workbench.model.failures import Failure, FailureKind

Answer = dict[str, Any] | Failure

MAX_RESULT_BYTES = 100_000_000
_MAX_IDLE_LINES = 10_000  # that answer no job, in a row
_OUTPUT_BYTES, _MAX_LOG_BYTES = 2_000, 1_000_000
_CHUNK_BYTES = 1_000_000


class Output:
    """The end of what a program prints. It goes to a file, since a full pipe would hold the program up."""

    def __init__(self, log: BinaryIO) -> None:
        self._log, self._earlier = log, b""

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


class Inbox:
    """Jobs have the ids 1 to `count`. The one after the furthest result is taken to be under way."""

    def __init__(self, results: Path, output: Output, count: int) -> None:
        self.awaited = dict.fromkeys(range(1, count + 1))
        self.overflow: Failure | None = None  # set once the program has written too much without answering
        self.is_last = False  # whether the program has said that it will play no more
        self._results, self._output, self._count = results, output, count
        self._offset = self._furthest = self._latest_stray = 0
        self._idle_bytes = self._idle_lines = 0  # since the last answer
        self._line = bytearray()
        self._astray = False
        self._strays: dict[int, str] = {}  # lines that were no result, by the job that was under way
        self._hashes: dict[int, int] = {}  # of the results so far, by id

    @property
    def under_way(self) -> int:
        return self._furthest + 1

    @property
    def is_large(self) -> bool:
        return self._offset > MAX_RESULT_BYTES

    def read(self, to_the_end: bool) -> list[tuple[int, Answer]]:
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

    def close(self, ending: Failure) -> list[tuple[int, Answer]]:
        """Fails the job that was under way, and those that were skipped. Later ones stay awaited."""
        skipped = Failure(FailureKind.MISSING, "the program went on without writing one")
        blamed = {id: skipped for id in self.awaited if id <= self._furthest}
        garbled = [id for id in self._strays if id in self.awaited and id > self._furthest]
        blamed |= {id: ending for id in garbled or [self.under_way] if id in self.awaited}
        return [self._fail(id, failure) for id, failure in blamed.items()]

    def _add(self, piece: bytes) -> list[tuple[int, Answer]]:
        self._line += piece
        self._idle_bytes += len(piece)
        if self._idle_bytes > MAX_RESULT_BYTES:
            return self._overflow(f"the result is over the limit of {MAX_RESULT_BYTES // 1_000_000} MB")
        if not piece.endswith(b"\n"):
            return []
        line, self._line = self._line, bytearray()
        if answers := self._take(line.decode("utf-8-sig", "replace").strip()):
            self._idle_bytes = self._idle_lines = 0
            return answers
        self._idle_lines += 1
        if self._idle_lines > _MAX_IDLE_LINES:
            return self._overflow(f"over {_MAX_IDLE_LINES:,} lines in a row answered no job")
        return []

    def _overflow(self, reason: str) -> list[tuple[int, Answer]]:
        """Only the job under way is to blame, however many lines it wrote."""
        self.overflow = Failure(FailureKind.MALFORMED, reason)
        self._line.clear()
        self._strays.clear()
        return []

    def _take(self, line: str) -> list[tuple[int, Answer]]:
        try:
            result = json.loads(line)
            id = result["id"]
            if result.get("fatal") and result.get("error"):
                raise GameError(str(result["error"]).strip()[:_OUTPUT_BYTES])
            # Once an id is made up, those that happen to be ours may belong to other jobs.
            self._astray |= id not in range(1, self._count + 1)
            if self._astray:
                raise KeyError(id)
            if id not in self.awaited:
                self._require_same(int(id), result)
                return []
        except (ValueError, TypeError, KeyError, RecursionError):
            if line:
                self._latest_stray = max(self._latest_stray, self._furthest) + 1
                self._strays[self._latest_stray] = line[:_OUTPUT_BYTES]
            return []
        id = int(id)  # Godot writes 1.0
        del self.awaited[id]
        self.is_last |= bool(result.get("last"))
        self._furthest = self._latest_stray = max(self._furthest, id)
        self._strays = {each: text for each, text in self._strays.items() if each < id}
        garbled = [each for each in self._strays if each < id and each in self.awaited]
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

    def _fail(self, id: int, failure: Failure) -> tuple[int, Answer]:
        del self.awaited[id]
        if id in self._strays:
            what = (
                "its ids are not those of the jobs"
                if self._astray
                else "this is no JSON object with the job's id"
            )
            reason = f"{what}: {quoted(self._strays.pop(id))}"
            failure = Failure(FailureKind.MALFORMED, reason)
        return id, replace(failure, output=self._output.tail())


def _hash_of(result: dict[str, Any]) -> int:
    return hash(json.dumps([result.get(key) for key in ("scores", "seconds", "metrics")], sort_keys=True))

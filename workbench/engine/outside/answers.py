"""Reads the results of one start of a program as they are written, and decides whom to blame for gaps."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.model.errors import GameError, quoted
from workbench.model.failures import Failure, Mishap

Answer = dict[str, Any] | Failure

MAX_RESULT_BYTES = 100_000_000
_OUTPUT_BYTES = 2_000


class Inbox:
    """Jobs have the ids 1 to `count`. The one after the furthest result is taken to be under way."""

    def __init__(self, results: Path, log: Path, count: int) -> None:
        self.awaited = dict.fromkeys(range(1, count + 1))
        self._results, self._log = results, log
        self._offset = self._furthest = self._latest_stray = 0
        self._line, self._count, self._astray = bytearray(), count, False
        self._strays: dict[int, str] = {}  # lines that were no result, by the job that was under way

    def read(self, to_the_end: bool) -> list[tuple[int, Answer]]:
        """A line that has no line break may be half written, unless the program came `to_the_end`."""
        pieces = []
        with suppress(FileNotFoundError), self._results.open("rb") as file:
            file.seek(self._offset)
            pieces = file.readlines()
            self._offset = file.tell()
        answers = []
        for piece in [*pieces, b"\n"] if to_the_end else pieces:
            self._line += piece[: MAX_RESULT_BYTES - len(self._line)]
            if piece.endswith(b"\n"):
                answers += self._take(self._line.decode("utf-8-sig", "replace").strip())
                self._line.clear()
        return answers

    def close(self, ending: Failure) -> list[tuple[int, Answer]]:
        """Fails the job that was under way, and those that were skipped. Later ones stay awaited."""
        skipped = Failure(Mishap.MISSING, "the program went on without writing one")
        blamed = {id: skipped for id in self.awaited if id <= self._furthest}
        garbled = [id for id in self._strays if id in self.awaited and id > self._furthest]
        blamed |= {id: ending for id in garbled or [self._furthest + 1] if id in self.awaited}
        return [self._fail(id, failure) for id, failure in blamed.items()]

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
            del self.awaited[id]
        except (ValueError, TypeError, KeyError, RecursionError):
            if line:
                self._latest_stray = max(self._latest_stray, self._furthest) + 1
                self._strays[self._latest_stray] = line[:_OUTPUT_BYTES]
            return []
        id = int(id)  # Godot writes 1.0
        self._furthest = self._latest_stray = max(self._furthest, id)
        self._strays = {each: text for each, text in self._strays.items() if each < id}
        garbled = [each for each in self._strays if each < id and each in self.awaited]
        if error := result.get("error"):
            reason, _, more = str(error).strip().partition("\n")
            result = Failure(Mishap.CRASH, reason[:_OUTPUT_BYTES], more[-_OUTPUT_BYTES:] or self._output())
        return [*(self._fail(each, Failure(Mishap.MISSING, "")) for each in garbled), (id, result)]

    def _fail(self, id: int, failure: Failure) -> tuple[int, Answer]:
        del self.awaited[id]
        if id in self._strays:
            what = (
                "its ids are not those of the jobs"
                if self._astray
                else "this is no JSON object with the job's id"
            )
            reason = f"{what}: {quoted(self._strays.pop(id))}"
            failure = Failure(Mishap.MALFORMED, reason)
        return id, replace(failure, output=self._output())

    def _output(self) -> str:
        with suppress(FileNotFoundError), self._log.open("rb") as file:
            file.seek(max(0, self._log.stat().st_size - _OUTPUT_BYTES))
            return file.read(_OUTPUT_BYTES).decode(errors="replace").strip()
        return ""

"""Runs a game's program on some orders. After a crash or a hang it starts it again on the rest."""

import inspect
import json
import os
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import STDOUT, Popen
from typing import Any, Self

from workbench.backends.cancellation import CancelToken
from workbench.backends.external.godot import starts
from workbench.backends.external.protocol import JOBS, RESULTS, MatchRequest
from workbench.backends.external.result_reader import Answer, Inbox, Output
from workbench.backends.loading import installed, reference_to
from workbench.backends.processes import child_process
from workbench.model.errors import InputError, quoted
from workbench.model.external import ExternalGame, ProgramGame, PythonGame
from workbench.model.failures import Failure, FailureKind

_POLL = 0.01  # seconds
_TIME_TO_QUIT = 2.0  # after its last result


@dataclass(frozen=True)
class Program:
    """All that it takes to play a game, on this machine or another."""

    files: tuple[Path, ...]  # that declare it. It runs in the folder of the first
    sources: tuple[str, ...]
    timeout: float
    command: tuple[str, ...] = ()
    function: str = ""  # or else a Python game's path or name
    sequences: str = "{}"  # and its `sequences` as we loaded it, in JSON

    @classmethod
    def of(cls, game: ExternalGame) -> Self:
        files = game.origin.files if game.origin else ()
        if isinstance(game, PythonGame):
            files = files or (Path(inspect.getfile(game.play)).resolve(),)
            reference = reference_to(game) if game.name in installed() else str(files[0])
            return cls(
                files, tuple(game.sources), game.timeout_seconds, (), reference, json.dumps(game.sequences)
            )
        assert isinstance(game, ProgramGame)
        return cls(files, game.sources, game.timeout_seconds, game.command)

    @property
    def folder(self) -> Path:
        return self.files[0].parent

    @property
    def executables(self) -> list[Path]:
        """The program if it is there, and its script if it is an interpreter such as node."""
        if self.function or not (found := self._executable()):
            return []
        script = self.folder / next((each for each in self.command[1:] if not each.startswith("-")), "")
        is_interpreter = not found.is_relative_to(self.folder)
        return [found, script] if is_interpreter and os.path.isfile(script) else [found]  # noqa: PTH113

    def _executable(self) -> Path | None:
        name = os.path.expanduser(self.command[0])  # noqa: PTH111, because a Path would drop "./"
        found = shutil.which(self.folder / name) if Path(name).name != name else shutil.which(name)
        return Path(os.path.abspath(found)) if found else None  # noqa: PTH100, because links must stay links

    def command_line(self) -> list[str]:
        if self.function:
            host = "workbench.backends.external.function_host"
            return [sys.executable, "-P", "-m", host, self.function, self.sequences]
        if not (found := self._executable()):
            raise InputError(
                f"{self.files[0]}: command: there is no program {quoted(self.command[0])} to run; "
                "put it on the PATH, or give its path there, such as ./game"
            )
        return [str(found), *self.command[1:]]


def play_orders(
    program: Program,
    orders: Sequence[MatchRequest],
    token: CancelToken,
    record: bool = False,
    wanted: Callable[[int], bool] = lambda place: True,
) -> Generator[list[tuple[int, Answer]], None, None]:
    """Answers as they arrive, each with the position of its order.

    Every order gets one, unless it is halted or that position is no longer `wanted`.
    """
    unplayed = list(range(len(orders)))
    while (unplayed := list(filter(wanted, unplayed))) and not token.cancelled:
        lines = [orders[place].line(id, record) for id, place in enumerate(unplayed, start=1)]
        with _started(program, lines) as (child, inbox):
            for answers in _follow(child, inbox, program.timeout, token):
                if answers:
                    yield [(unplayed[id - 1], answer) for id, answer in answers]
                if inbox.under_way in inbox.awaited and not wanted(unplayed[inbox.under_way - 1]):
                    break
        unplayed = [unplayed[id - 1] for id in inbox.awaited]


def show_order(program: Program, order: MatchRequest, token: CancelToken) -> Answer | None:
    """Until the program ends, or is halted. It need not answer."""
    with _started(program, [order.line(1)]) as (child, inbox):
        answers = []
        while (status := child.poll()) is None and not (token.cancelled or inbox.overflow):
            answers += inbox.read(to_the_end=False)
            time.sleep(2 * _POLL)
        answers += inbox.read(to_the_end=True)
        if status or inbox.overflow:
            answers += inbox.close(inbox.overflow or _ending(status, 0))
    return answers[0][1] if answers else None


@contextmanager
def _started(program: Program, lines: list[str]) -> Iterator[tuple[Popen[bytes], Inbox]]:
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory("", "workbench-", None, True)))
        jobs, results = scratch / "jobs.jsonl", scratch / "results.jsonl"
        log = stack.enter_context((scratch / "output.txt").open("ab", buffering=0))
        jobs.write_bytes("".join(f"{line}\n" for line in lines).encode())
        results.touch()
        command, environment = launch(
            program.command_line(), scratch, bool(program.function), program.files[0]
        )
        options: dict[str, Any] = {
            "env": environment | {JOBS: str(jobs), RESULTS: str(results)},
            "stdout": log,
        }
        try:
            child = stack.enter_context(
                child_process(command, scratch, cwd=program.folder, stderr=STDOUT, **options)
            )
        except OSError as error:
            raise InputError(f"{program.files[0]}: cannot run {command[0]}: {error.strerror}") from None
        yield child, Inbox(results, Output(log), len(lines))


def _follow(
    child: Popen[bytes], inbox: Inbox, timeout: float, token: CancelToken
) -> Iterator[list[tuple[int, Answer]]]:
    """The new answers at each look, if any, until the program has ended or has to be started again."""
    deadline = time.monotonic() + timeout
    while not token.cancelled:
        # Asked before reading, so that no last result is missed.
        status, overdue = child.poll(), time.monotonic() > deadline
        yield (answers := inbox.read(to_the_end=status == 0))
        if answers:
            plays_on = inbox.awaited and not inbox.is_last
            deadline, overdue = time.monotonic() + (timeout if plays_on else _TIME_TO_QUIT), False
        if status is not None or overdue or inbox.overflow:
            if not inbox.is_last:
                yield inbox.close(inbox.overflow or _ending(status, timeout))
            return
        if answers and inbox.is_large:  # the next start gets an empty file
            return
        time.sleep(_POLL)


def _ending(status: int | None, timeout: float) -> Failure:
    if status is None:
        return Failure(FailureKind.HANG, f"no result was written and flushed within {timeout:g} s")
    if status == 0:
        return Failure(FailureKind.MISSING, "the program ended without writing one")
    if status < 0:
        return Failure(
            FailureKind.CRASH, f"the program was ended by signal {-status}, {signal.strsignal(-status)}"
        )
    return Failure(FailureKind.CRASH, f"the program ended with status {status}")


_PYTHON_DEFAULTS = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "OMP_NUM_THREADS": "1"}
# Python orders a set of strings by a hash that is otherwise different in every process.
_FIXED = {"PYTHONHASHSEED": "0"}


def launch(
    command: list[str], scratch: Path, is_function: bool, game: Path
) -> tuple[list[str], dict[str, str]]:
    """The command and environment of one start. The `scratch` folder is its own, and goes when it ends."""
    if is_function:
        return command, _PYTHON_DEFAULTS | dict(os.environ) | _FIXED
    command, variables = starts.prepare(command, game, scratch)
    return command, dict(os.environ) | _FIXED | variables

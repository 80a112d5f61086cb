"""Runs a game's program on some requests. After a crash or a hang it starts it again on the rest."""

import inspect
import json
import math
import os
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import STDOUT, Popen
from typing import Self

from workbench.backends.cancellation import CancelToken
from workbench.backends.external.godot import starts
from workbench.backends.external.godot.live_places import LivePlaces
from workbench.backends.external.protocol import JOBS, LIVE, RESULTS, MatchRequest
from workbench.backends.external.result_reader import OutputLog, RawAnswer, RawAnswers, ResultReader
from workbench.backends.external.timeouts import Durations, MatchTimer
from workbench.backends.loading import installed, reference_to
from workbench.backends.processes import child_process
from workbench.model.errors import InputError, quoted
from workbench.model.external import ExternalGame, ProgramGame, PythonGame
from workbench.model.failures import Failure, FailureKind
from workbench.model.pointing import Pointing

RESULTS_FILE = "results.jsonl"

_POLL_SECONDS = 0.01
_SECONDS_TO_QUIT = 2.0  # It has so long after its last result.

_PYTHON_DEFAULTS = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "OMP_NUM_THREADS": "1"}
# Python orders a set of strings by a hash that is otherwise different in every process.
_FIXED_VARIABLES = {"PYTHONHASHSEED": "0"}


@dataclass(frozen=True)
class Program:
    """A program is all that it takes to play a game, on this machine or another."""

    files: tuple[Path, ...]  # They declare the game, which runs in the folder of the first.
    sources: tuple[str, ...]
    timeout: float
    command: tuple[str, ...] = ()
    function: str = ""  # A Python game has its path or name here, and no command.
    sequences: str = "{}"  # This is the Python game's `sequences` as we loaded it, in JSON.
    pointing: Pointing = field(default_factory=Pointing, hash=False)
    durations: Durations = field(default_factory=Durations, compare=False)

    @classmethod
    def of(cls, game: ExternalGame) -> Self:
        files = game.origin.files if game.origin else ()
        if isinstance(game, PythonGame):
            files = files or (Path(inspect.getfile(game.play)).resolve(),)
            reference = reference_to(game) if game.name in installed() else str(files[0])
            return cls(files, game.sources, game.timeout_seconds, (), reference, json.dumps(game.sequences))
        assert isinstance(game, ProgramGame)
        return cls(files, game.sources, game.timeout_seconds, game.command, pointing=game.pointing)

    @property
    def folder(self) -> Path:
        return self.files[0].parent

    @property
    def executables(self) -> list[Path]:
        """Lists the program if it is there, and its script if it is an interpreter such as node."""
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

    def prepare(
        self, scratch: Path, lines: Sequence[str], places: LivePlaces | None = None
    ) -> tuple[list[str], dict[str, str]]:
        """Writes the files for one start with these jobs, and returns its command and its environment."""
        jobs, results = scratch / "jobs.jsonl", scratch / RESULTS_FILE
        jobs.write_bytes("".join(f"{line}\n" for line in lines).encode())
        results.touch()
        command = self.command_line()
        environment = {name: value for name, value in os.environ.items() if name != LIVE}
        environment |= _FIXED_VARIABLES | {JOBS: str(jobs), RESULTS: str(results)}
        if self.function:
            return command, environment
        command, variables = starts.prepare(command, self.files[0], scratch, self.pointing, lines, places)
        return command, environment | variables

    @contextmanager
    def starting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            program = self.command_line()[0]
            raise InputError(f"{self.files[0]}: cannot run {program}: {error.strerror}") from None


def play_requests(
    program: Program,
    requests: Sequence[MatchRequest],
    token: CancelToken,
    record: bool = False,
    wanted: Callable[[int], bool] = lambda index: True,
) -> Generator[RawAnswers, None, None]:
    """Yields answers as they arrive, each with the index of its request.

    Every request gets one, unless the work is cancelled or that index is no longer `wanted`.
    """
    unplayed = list(range(len(requests)))
    while (unplayed := list(filter(wanted, unplayed))) and not token.cancelled:
        lines = [requests[index].line(id, record) for id, index in enumerate(unplayed, start=1)]
        with _started(program, lines) as (child, reader):
            for answers in _follow(child, reader, program, token):
                if answers:
                    yield [(unplayed[id - 1], answer) for id, answer in answers]
                if reader.current_id in reader.pending and not wanted(unplayed[reader.current_id - 1]):
                    break
        unplayed = [unplayed[id - 1] for id in reader.pending]


def show_request(program: Program, request: MatchRequest, token: CancelToken) -> RawAnswer | None:
    """Waits until the program ends or is cancelled. It need not answer."""
    with _started(program, [request.line(1)]) as (child, reader):
        answers = []
        while (status := child.poll()) is None and not (token.cancelled or reader.overflow):
            answers += reader.read(to_the_end=False)
            time.sleep(2 * _POLL_SECONDS)
        answers += reader.read(to_the_end=True)
        if status or reader.overflow:
            answers += reader.close(reader.overflow or failure_of(status or 0))
    return answers[0][1] if answers else None


@contextmanager
def _started(program: Program, lines: list[str]) -> Iterator[tuple[Popen[bytes], ResultReader]]:
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory("", "workbench-", None, True)))
        log = stack.enter_context((scratch / "output.txt").open("ab", buffering=0))
        command, environment = program.prepare(scratch, lines)
        if program.function:
            environment = _PYTHON_DEFAULTS | environment
        process = child_process(
            command, scratch, cwd=program.folder, env=environment, stdout=log, stderr=STDOUT
        )
        with program.starting():
            child = stack.enter_context(process)
        yield child, ResultReader(scratch / RESULTS_FILE, OutputLog(log), len(lines))


def _follow(
    child: Popen[bytes], reader: ResultReader, program: Program, token: CancelToken
) -> Iterator[RawAnswers]:
    """Yields the new answers at each poll, if any, until the program has ended or has to be started again."""
    timer = MatchTimer(program.timeout, program.durations, time.monotonic())
    quit_by = math.inf
    while not token.cancelled:
        # The status and the time are taken before reading, so that no last result is missed.
        status = child.poll()
        now = time.monotonic()
        answers = reader.read(to_the_end=status == 0)
        if answers:
            timer.note_results(len(answers), now)
        timer.note_progress(reader.game_seconds, now)
        yield answers
        if answers and (reader.is_last or not reader.pending):
            quit_by = time.monotonic() + _SECONDS_TO_QUIT
        ending = reader.overflow or (timer.failure(now) if status is None else failure_of(status))
        if ending or now > quit_by:
            if ending and not reader.is_last:
                yield reader.close(ending)
            return
        if answers and reader.is_large:  # The next process gets an empty file.
            return
        time.sleep(_POLL_SECONDS)


def failure_of(status: int) -> Failure:
    if status == 0:
        return Failure(FailureKind.MISSING, "the program ended without writing one")
    if status < 0:
        reason = f"the program was ended by signal {-status}, {signal.strsignal(-status)}"
        return Failure(FailureKind.CRASH, reason)
    return Failure(FailureKind.CRASH, f"the program ended with status {status}")

"""Carries orders to a game that is played live, and its answers back. docs/programs.md has the protocol.

Both are lines in files, in a folder that only this user can open. So no port is opened.
"""

import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from subprocess import STDOUT, Popen
from typing import Any

from workbench.backends.external.godot.live_places import LivePlaces
from workbench.backends.external.godot.starts import project_folder
from workbench.backends.external.programs import RESULTS_FILE, Program, failure_of
from workbench.backends.external.protocol import LIVE
from workbench.backends.external.result_reader import MAX_RESULT_BYTES, OutputLog
from workbench.backends.external.source_hash import source_files
from workbench.backends.opened_files import Stamp, stamp_of
from workbench.backends.processes import lasting_process
from workbench.model.errors import GameError
from workbench.model.external import ExternalGame, ProgramGame
from workbench.model.game import Game
from workbench.model.knobs import RULES

Order = Mapping[str, Any]

_ORDERS_FILE = "orders.jsonl"


class LiveLink(ExitStack):
    """It serves one start of the game. Leaving it ends that, and removes the folder."""

    def __init__(self, game: Game) -> None:
        super().__init__()
        assert isinstance(game, ExternalGame)
        program = Program.of(game)
        self._program = replace(program, command=game.show) if isinstance(game, ProgramGame) else program
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory("", "workbench-live-", None, True)))
        self._orders = self.enter_context((self.folder / _ORDERS_FILE).open("ab", buffering=0))
        (self.folder / RESULTS_FILE).touch()
        self._answers = self.enter_context((self.folder / RESULTS_FILE).open("rb"))
        self._output = self.enter_context((self.folder / "output.txt").open("ab", buffering=0))
        self._log = OutputLog(self._output)
        self._line = b""
        self._places: LivePlaces | None = None
        self._child: Popen[bytes] | None = None
        self._planned: Game | None = None
        self._stamps: dict[Path, Stamp] = {}

    @property
    def project(self) -> Path:
        return project_folder(self._program.command, self._program.files[0])

    @property
    def has_ended(self) -> bool:
        return self._child is not None and self._child.poll() is not None

    @property
    def is_outdated(self) -> bool:
        """Tells whether a file has been saved since the game was started from it, or the plan was made."""
        return any(stamp_of(file) != stamp for file, stamp in self._stamps.items())

    @property
    def crash(self) -> str:
        """Says how the game ended, unless that was in good order."""
        if not (status := self._child and self._child.returncode):
            return ""
        # A game that a signal has ended had no say in its last words.
        last = self._log.tail().rpartition("\n")[2][:300] if status > 0 else ""
        return failure_of(status).reason + (last and f". Its last output: {last}")

    def start(self, first: Order) -> None:
        program = self._program
        self._note_stamps(source_files(program))
        self._places = LivePlaces(self.project, program.pointing, _values(first))
        command, environment = program.prepare(self.folder, [json.dumps(first)], self._places)
        self.send(first)
        environment[LIVE] = self._orders.name
        process = lasting_process(
            command, cwd=program.folder, env=environment, stdout=self._output, stderr=STDOUT
        )
        with program.starting():
            self._child = self.enter_context(process)

    def plan_for_editor(self, game: Game) -> bool:
        """Keeps the plan that the add-on's live/guest.gd reads true to the project. Tells if it is new."""
        assert isinstance(game, ProgramGame)
        if game is self._planned and not self.is_outdated:
            return False
        self._planned = game
        self._note_stamps(())  # A file that cannot be read is not tried again until it is saved.
        self._places = LivePlaces(self.project, game.pointing, None)
        self._note_stamps(self._places.files)
        draft = self.folder / "plan.new"  # A game may be starting, and must not find half of it.
        draft.write_text(json.dumps({"places": self._places.plan}), "utf-8")
        draft.replace(self.folder / "plan.json")
        return True

    def send(self, order: Order) -> None:
        codes = self._places and self._places.codes(_values(order))
        self._orders.write(json.dumps({**order, "places": codes} if codes else order).encode() + b"\n")

    def send_heartbeat(self) -> None:
        self._orders.write(b"\n")

    def held_back(self, order: Order) -> list[str]:
        """Lists the values that cannot reach this start of the game, by the keys of `Preset.values`."""
        return self._places.held_back(_values(order)) if self._places else []

    def receive(self) -> Iterator[dict[str, Any]]:
        """Yields the whole lines that are new. A line that is no answer is skipped."""
        self._log.trim()
        *lines, self._line = (self._line + self._answers.read(MAX_RESULT_BYTES)).split(b"\n")
        if len(self._line) >= MAX_RESULT_BYTES:
            raise GameError(f"the result is over the limit of {MAX_RESULT_BYTES // 1_000_000} MB")
        for line in lines:
            with suppress(ValueError, RecursionError):
                if isinstance(answer := json.loads(line), dict):
                    yield answer

    def _note_stamps(self, files: Iterable[Path]) -> None:
        self._stamps = {file: stamp_of(file) for file in (*self._stamps, *files)}


def _values(order: Order) -> dict[str, Any]:
    return {**order["players"][0], **{f"{RULES}.{name}": each for name, each in order["rules"].items()}}

"""Has the game show a bot's match in its own window, for whichever tab asks."""

from functools import partial
from typing import Any

from workbench.backends.tasks import Task
from workbench.features.run.api import show_match
from workbench.gui.session.document import Document
from workbench.gui.tasks import TaskRunner
from workbench.model.jobs import Setup
from workbench.model.replays import Synopsis

WATCH_IN_GAME = "Watch in the game"
ABOUT_WATCHING = "Have the game play this match in its own window, with its own graphics and sound."

_TOPIC = "game window"


class GameWindow:
    """There is one at a time, so a new match closes the last."""

    def __init__(self, document: Document, tasks: TaskRunner) -> None:
        self._document = document
        self._tasks = tasks
        self._showing: Task[Any] | None = None

    def show(self, setup: Setup, match: int, recorded: Synopsis | None = None) -> None:
        """A notice says so if it ends otherwise than it was `recorded`."""
        if self._showing:
            self._showing.cancel()
        tell = partial(self._document.notify, _TOPIC)
        tell()
        self._showing = self._tasks.call(
            lambda task: show_match(setup, match, task.token, recorded), tell, urgent=True
        )

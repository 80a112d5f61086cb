"""Adds the Replays tab to the window, and opens replay files."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QMenu, QWidget

from workbench.features.replay.api import SUFFIX, comparable_matches, measures, open_replay, read_synopsis
from workbench.features.replay.file_format import SavedReplay
from workbench.features.replay.library import ReplayEntry
from workbench.features.replay.ui.state import ReplayState
from workbench.features.run.ui.person import PersonMatch, PersonResults, place_of_person
from workbench.features.run.ui.plugin import RunPlugin
from workbench.gui.plugins import Plugin, Tab
from workbench.gui.session.session import Session
from workbench.gui.widgets.basic import add_command
from workbench.gui.widgets.dialogs import ask_what_to_open
from workbench.model.game import Game
from workbench.storage.games import GameFinder, game_names


class ReplayPlugin(Plugin):
    tab = Tab("Replays", 6)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._run = run = session.plugin(RunPlugin).state
        self.state = ReplayState(session.document, run.measurements, run.game_window, self)
        self.state.wanted.connect(partial(session.page_wanted.emit, "Replays"))
        self.state.file_wanted.connect(self._ask_for_file)
        self.state.taken_over.connect(run.take_over)
        run.query_asked.connect(self.state.look_for)
        run.match_asked.connect(self.state.open_live)
        run.replay_asked.connect(self.state.show)
        run.file_asked.connect(self.state.open_file)
        self._played: list[ReplayEntry] = []
        self.state.library.changed.connect(self._take_played)
        session.document.changed.connect(self._hand_over_played)
        self.state.library.reload()

    def make_page(self) -> QWidget:
        from workbench.features.replay.ui.page import ReplaysPage

        return ReplaysPage(self.state)

    def extend_menus(self, file: QMenu, game: QMenu, window: QWidget) -> None:
        add_command(file, "Open &replay…", "Ctrl+R", self._ask_for_file)

    def close(self) -> None:
        self.state.viewer.set_paused(True)

    @classmethod
    def opens(cls, path: Path) -> bool:
        return path.suffix.lower() == SUFFIX

    @classmethod
    def game_of_file(cls, path: Path, find_game: GameFinder) -> Game | None:
        name = read_synopsis(path).game
        return find_game(name) if name in game_names() else None

    def open_file(self, path: Path) -> None:
        """Changes to its game if that is installed, so that it can be taken over."""
        session = self._session

        def show(replay: SavedReplay) -> None:
            if (name := replay.synopsis.game) in game_names():
                session.host.switch_game(name, lambda there: there.plugin(ReplayPlugin).state.show(replay))
            else:
                self.state.show(replay)

        session.document.notify("file")
        session.tasks.call(lambda task: open_replay(path.resolve(), progress=task.report), show, "Opening")

    def _take_played(self) -> None:
        self._played = self.state.library.played
        self._hand_over_played()

    def _hand_over_played(self) -> None:
        """Gives the Tune tab those of the user's own matches that belong beside its results."""
        setup = self._session.document.setup
        side = place_of_person(setup.game)
        person = None
        if self._played and (chosen := comparable_matches(self._played, setup, side)):
            found = measures(setup.game, list(chosen.values()))
            matches = tuple(PersonMatch(path, about, side) for path, about in chosen.items())
            own = found.metrics if setup.game.seats <= 2 else {}  # Otherwise they are means over B's seats.
            person = PersonResults(side, matches, own, found.opponent_metrics)
        self._run.set_person(person)

    def _ask_for_file(self) -> None:
        if path := ask_what_to_open(QApplication.activeWindow(), "Open replay", f"Replays (*{SUFFIX})"):
            # The game may have been reloaded while the dialog was open, which replaces this plugin.
            self._session.host.current.plugin(ReplayPlugin).open_file(path)


PLUGIN = ReplayPlugin

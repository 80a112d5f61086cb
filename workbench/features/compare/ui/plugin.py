"""Adds the Compare tab to the window."""

import json
from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.features.compare.ui.state import CompareState
from workbench.features.replay.ui.plugin import ReplayPlugin
from workbench.gui.plugins import Plugin, Tab
from workbench.gui.session.session import Session
from workbench.storage.lookup import relocated


class ComparePlugin(Plugin):
    tab = Tab("Compare", 5)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.state = CompareState(session.document, session.files, session.backend, self)
        self.state.matches_wanted.connect(session.plugin(ReplayPlugin).state.list_matches_of)
        key = f"compared/{session.game.name}/{session.document.project.folder or 'none'}"
        session.host.preferences.keep(key, self, self._ticks, self._restore_ticks)

    @property
    def busy(self) -> bool:
        return self.state.running

    def make_page(self) -> QWidget:
        from workbench.features.compare.ui.page import ComparePage

        return ComparePage(self.state)

    def close(self) -> None:
        self.state.close()

    def _ticks(self) -> str:
        return json.dumps([self.state.opponent, *sorted(self.state.chosen, key=str)], default=str)

    def _restore_ticks(self, text: str) -> None:
        with suppress(ValueError, TypeError):
            game = self.state.document.setup.game
            opponent, *chosen = (
                relocated(Path(key), game) if isinstance(key, str) else key for key in json.loads(text)
            )
            self.state.choose(chosen, opponent)


PLUGIN = ComparePlugin

"""Adds the Tune tab to the window."""

from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.features.run.ui.measurements import Measurements
from workbench.features.run.ui.state import RunState
from workbench.gui.plugins import Plugin, Tab
from workbench.gui.session.session import Session
from workbench.model.errors import GameChangedError, explained


class RunPlugin(Plugin):
    tab = Tab("Tune", 1)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        measurements = Measurements(session.document, session.backend, session.source_hash, self)
        measurements.changed.connect(self._report)
        self.state = RunState(session.document, session.files, session.history, measurements, self)
        self.state.wanted.connect(partial(session.page_wanted.emit, "Tune"))

    @property
    def busy(self) -> bool:
        return self.state.measurements.running

    def make_page(self) -> QWidget:
        from workbench.features.run.ui.page import TunePage

        return TunePage(self.state, self._session.host.preferences)

    def close(self) -> None:
        self.state.playback.close()
        self.state.measurements.close()

    def _report(self) -> None:
        session = self._session
        result = self.state.measurements.result
        error = self.state.measurements.error
        session.has_final_result = bool(result and result.finished)
        if isinstance(error, GameChangedError):
            session.host.mark_game_changed()
            return
        if self.state.measurements.running and not (error or result):
            return  # A notice that went and came back at every edit would move the slider under the hand.
        text = f"The matches stopped: {explained(error)}" if error else ""
        if error and session.backend.workers.cluster:
            text += ". The cluster is set under File > Game > Workers and cluster."
        session.document.notify("matches", text)


PLUGIN = RunPlugin

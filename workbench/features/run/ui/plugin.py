"""Adds the Tune tab to the window."""

from PySide6.QtWidgets import QWidget

from workbench.features.run.ui.measurements import Measurements
from workbench.features.run.ui.state import RunState
from workbench.gui.notice import Notice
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
        session, result, error = self._session, self.state.measurements.result, self.state.measurements.error
        session.has_final_result = bool(result and result.finished)
        if isinstance(error, GameChangedError):
            session.host.expect_other_play()
            return
        where = ". The cluster is set under File > Game > Workers and cluster." * bool(
            session.backend.workers.cluster
        )
        text = f"The matches stopped: {explained(error)}{where}" if error else ""
        session.document.noticed.emit(Notice("matches", text))


PLUGIN = RunPlugin

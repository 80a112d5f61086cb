"""Adds the Export tab to the window."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.features.design.ui.plugin import DesignPlugin
from workbench.features.export.targets import ExportTarget
from workbench.features.export.ui.state import ExportState
from workbench.gui.plugins import Plugin, Tab
from workbench.gui.session.session import Session


class ExportPlugin(Plugin):
    tab = Tab("Export", 8)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._page_wanted = session.page_wanted
        self.state = ExportState(session.document, session.files, self)
        session.plugin(DesignPlugin).state.export_wanted.connect(self._offer)

    def make_page(self) -> QWidget:
        from workbench.features.export.ui.page import ExportPage

        return ExportPage(self.state)

    def snapshot(self) -> ExportTarget:
        return self.state.draft

    def restore(self, snapshot: ExportTarget, same_game: bool) -> None:
        self.state.set_draft(replace(snapshot, game=self.state.document.setup.game))

    def _offer(self, presets: tuple[Path, ...]) -> None:
        self.state.edit(presets=presets, sliders=False)
        self._page_wanted.emit("Export")


PLUGIN = ExportPlugin

"""The Export tab: what to export on the left, and on the right where to, over a preview."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.features.export.ui.choices import NamesCard, PresetsCard
from workbench.features.export.ui.destination import DestinationCard
from workbench.features.export.ui.preview import LoadingCard, PreviewCard
from workbench.features.export.ui.state import ExportState
from workbench.gui.timers import timer
from workbench.gui.widgets.layouts import column, panel, splitter, tab_after
from workbench.model.errors import InputError

_REFRESH_MS = 60  # A drag changes the sliders more often than a preview is worth making.


class ExportPage(QWidget):
    def __init__(self, state: ExportState) -> None:
        super().__init__()
        self._state = state
        self.presets = PresetsCard(state)
        self.names = NamesCard(state)
        self.destination = DestinationCard(state)
        self.preview = PreviewCard()
        self.loading = LoadingCard()
        left = splitter(Qt.Orientation.Vertical, (self.presets, 330, 1), (self.names, 350, 1))
        left.setMinimumWidth(240)
        parts = column(self.destination, self.preview, self.loading)
        parts.setStretch(1, 1)
        right = panel(parts)
        self.setLayout(column(splitter(Qt.Orientation.Horizontal, (left, 304, 0), (right, 688, 1))))
        self.setFocusProxy(self.presets.table)
        last: QWidget = self.presets.table
        for part in self.presets, self.names, right:
            last = tab_after(last, part)

        self._soon = timer(self, _REFRESH_MS, self._refresh, once=True)
        state.document.changed.connect(self._refresh_soon)
        state.changed.connect(self._refresh_soon)

    @property
    def settled(self) -> bool:
        return not self._soon.isActive()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:  # The folder may have been edited meanwhile.
            self._refresh_soon()
        return super().event(event)

    def _refresh_soon(self) -> None:
        if self.isVisible() and self.settled:
            self._soon.start()

    def _refresh(self) -> None:
        draft = self._state.draft
        planned = None
        problem = ""
        if draft.sliders or draft.presets:
            try:
                planned = self._state.preview()
            except InputError as error:
                problem = str(error)
        self.presets.refresh()
        self.names.show_presets(self.presets.ticked)
        self.destination.show_plan(planned, problem)
        for part in self.preview, self.loading:
            part.show_plan(planned, stale=bool(problem))

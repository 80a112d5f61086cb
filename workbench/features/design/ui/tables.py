"""Tables of findings. They are as high as their rows, and scroll with the page."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTreeWidgetItem

from workbench.features.design.ui.targets import brief_text, verdict_colour
from workbench.gui.theme import colours
from workbench.gui.widgets.basic import one_line, tip
from workbench.gui.widgets.tables import TextTable
from workbench.model.metrics import Metric
from workbench.model.parameters import Parameter, Value
from workbench.stats.intervals import Estimate
from workbench.stats.sequential import Verdict
from workbench.stats.wording import interval_text, value_text

_PADDING = 14
SIGNS = {Verdict.MET: "✓", Verdict.MISSED: "✕", Verdict.UNDECIDED: "?"}


class Cell(NamedTuple):
    text: str
    about: str = ""
    ink: str = ""


def parameter_text(parameter: Parameter[Any], value: Value) -> str:
    return f"{parameter.show(value)} {parameter.unit}".rstrip()


def figure_cell(metric: Metric, estimate: Estimate | None) -> Cell:
    estimate = estimate or Estimate()
    return Cell(brief_text(value_text(metric, estimate)), interval_text(metric, estimate))


def verdict_cell(verdict: Verdict, word: str = "", about: str = "") -> Cell:
    return Cell(f"{SIGNS[verdict]} {word or verdict}", about, verdict_colour(verdict))


class FindingsTable(TextTable):
    def __init__(self, headers: list[str], figure_widths: Sequence[int]) -> None:
        """A column of figures is as wide as its texts, up to its `figure_widths`."""
        super().__init__(headers, figure_widths)
        self._headers = headers
        self._most = figure_widths
        self.rows: list[QTreeWidgetItem] = []
        self._cells: Sequence[Sequence[Cell]] = ()
        self.setAccessibleName(f"{headers[0]} table")
        self.setSelectionMode(TextTable.SelectionMode.NoSelection)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)

    def show_rows(self, cells: Sequence[Sequence[Cell]]) -> None:
        if cells != self._cells or not cells:
            self._fill(cells)

    def _fill(self, cells: Sequence[Sequence[Cell]]) -> None:
        self._cells = cells
        if len(cells) != len(self.rows):
            self.clear()
            self.rows = [self.new_row("") for _ in cells]
            self.addTopLevelItems(self.rows)
        for item, line in zip(self.rows, cells, strict=True):
            for number, (text, about, ink) in enumerate(line):
                item.setText(number, one_line(text))
                item.setToolTip(number, tip(text, about))
                shade = (ink or colours().text) if self.isEnabled() else colours().muted
                item.setForeground(number, QColor(shade))
        self.ensurePolished()
        for number, most in enumerate(self._most, start=1):
            texts = [self._headers[number], *(line[number].text for line in cells)]
            widest = max(map(self.fontMetrics().horizontalAdvance, texts))
            self.header().resizeSection(number, min(most, widest + _PADDING))
        rows_height = len(cells) * max(0, self.sizeHintForRow(0))
        self.setFixedHeight(self.header().sizeHint().height() + rows_height + 2)
        self.setVisible(bool(cells))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.EnabledChange:
            self._fill(self._cells)
        super().changeEvent(event)

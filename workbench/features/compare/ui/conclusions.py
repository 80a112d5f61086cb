"""What a comparison says, in words."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from workbench.features.compare.comparisons import Comparison
from workbench.features.compare.conclusions import Conclusion
from workbench.features.compare.ui.views import WAITING
from workbench.gui.theme import TIGHT, WIDE
from workbench.gui.widgets import Card, label, scrolling


class ConclusionsCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self._rows: list[tuple[QLabel, QLabel]] = []
        self._grid = QGridLayout(page := QWidget())
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(WIDE)
        self._grid.setVerticalSpacing(TIGHT)
        self._grid.setColumnStretch(1, 1)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignTop)
        area = scrolling(page)
        area.setObjectName("inset")
        area.setAccessibleName("Conclusions")
        area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.fill(area)

    @property
    def said(self) -> dict[str, str]:
        return {topic.text(): text.text() for topic, text in self._rows if not topic.isHidden()}

    def show_comparison(self, comparison: Comparison) -> None:
        conclusions = comparison.conclusions or [Conclusion("Conclusions", WAITING)]
        while len(self._rows) < len(conclusions):
            self._add_row()
        for number, labels in enumerate(self._rows):
            for widget, text in zip(
                labels, conclusions[number] if number < len(conclusions) else ("", ""), strict=True
            ):
                widget.setText(text)
                widget.setVisible(bool(text))

    def _add_row(self) -> None:
        topic, text = label(style="heading"), label(wrap=True)
        text.setMinimumWidth(1)  # so that a very long name cannot widen the page
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for place, widget in enumerate((topic, text)):
            widget.setAlignment(Qt.AlignmentFlag.AlignTop)
            self._grid.addWidget(widget, len(self._rows), place)
        self._rows.append((topic, text))

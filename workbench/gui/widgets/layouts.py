"""Rows, columns, cards and other ways to lay widgets out."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QScrollArea, QSplitter, QVBoxLayout, QWidget

from workbench.gui.theme import GAP, TIGHT
from workbench.gui.widgets.basic import Caption

Item = QWidget | QBoxLayout | None  # None is stretchable space.
Margins = int | tuple[int, int, int, int]  # One for all sides, or left, top, right and bottom.


def row(*items: Item, spacing: int = GAP, margins: Margins = 0) -> QBoxLayout:
    return _fill(QHBoxLayout(), items, spacing, margins)


def column(*items: Item, spacing: int = GAP, margins: Margins = 0) -> QBoxLayout:
    return _fill(QVBoxLayout(), items, spacing, margins)


def panel(layout: QBoxLayout) -> QWidget:
    """Returns a plain widget around the layout."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def _fill(layout: QBoxLayout, items: tuple[Item, ...], spacing: int, margins: Margins) -> QBoxLayout:
    layout.setContentsMargins(*(margins if isinstance(margins, tuple) else (margins,) * 4))
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch()
        elif isinstance(item, QWidget):
            layout.addWidget(item, stretch=isinstance(item, Caption) and isinstance(layout, QHBoxLayout))
        else:
            layout.addLayout(item)
    return layout


class Card(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")

    def fill(self, *items: Item, spacing: int = TIGHT) -> None:
        self.setLayout(column(*items, spacing=spacing, margins=GAP))


def card(*items: Item, spacing: int = TIGHT) -> Card:
    result = Card()
    result.fill(*items, spacing=spacing)
    return result


def tab_after(earlier: QWidget, part: QWidget) -> QWidget:
    """Qt tabs through widgets in the order in which they were made. This puts `part` after `earlier`.

    Returns the last widget that it placed.
    """
    for widget in part, *part.findChildren(QWidget):
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.window() is part.window():
            QWidget.setTabOrder(earlier, widget)
            earlier = widget
    return earlier


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    content.setObjectName("page")
    area.setWidget(content)
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


def splitter(orientation: Qt.Orientation, *parts: tuple[QWidget, int, int]) -> QSplitter:
    """Each part has a size, and a share of any room to spare."""
    result = QSplitter(orientation)
    result.setChildrenCollapsible(False)
    result.setHandleWidth(GAP)
    for number, (widget, _, stretch) in enumerate(parts):
        result.addWidget(widget)
        result.setStretchFactor(number, stretch)
    result.setSizes([size for _, size, _ in parts])
    return result

"""The cards that plots stand on. Each can be saved as an image."""

from collections.abc import Callable

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QScrollArea, QWidget

from workbench.gui.plots.canvas import Canvas, area
from workbench.gui.plots.cells import CellCanvas
from workbench.gui.theme import TIGHT, colours
from workbench.gui.widgets import dialogs
from workbench.gui.widgets.basic import Caption, icon_button, label, tip
from workbench.gui.widgets.layouts import Card, panel, row
from workbench.storage.disk import replacing

_SHARPNESS = 3  # pixels of the image to one of the screen


class PlotCard(Card):
    """A plot of its own height, with a button that saves it above and a note below."""

    def __init__(self, title: str, canvas: Canvas | None = None, about: str = "", hint: str = "") -> None:
        super().__init__()
        self.canvas = canvas or Canvas(title)
        self.note = label(style="small", wrap=True)
        self.heading = Caption(title, "heading")
        self.heading.setToolTip(tip(about))
        self.save_button = icon_button("save", f"Save “{title}” as an image", self._ask_to_save)
        self._controls = panel(row(label(hint, "small"), self.save_button, spacing=TIGHT))
        offer_saving(self, self._ask_to_save)
        self.fill(row(self.heading, self._controls), self.canvas, None, self.note)

    def _ask_to_save(self) -> None:
        self._controls.hide()  # They do not belong in the picture.
        try:
            save_picture(self, self.heading.text())
        finally:
            self._controls.show()


class ChartCard(Card):
    """A small plot that fills its card, with any `controls` beside its heading."""

    def __init__(self, title: str, *controls: QWidget, footer: QWidget | None = None) -> None:
        super().__init__()
        self.title = title
        self.heading = Caption(title, "heading")
        self.canvas = Canvas(title, stretch=True)
        offer_saving(self, lambda: save_picture(self, title))
        self.fill(row(self.heading, *controls), self.canvas, *filter(None, [footer]), spacing=2)


class PlotScroller(QScrollArea):
    """A page of cards, which scrolls up and down."""

    def __init__(self) -> None:
        super().__init__()
        self.page = QWidget()
        self.page.setObjectName("page")
        self.setWidget(self.page)
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def reveal_cursor(self, cells: CellCanvas) -> None:
        if box := cells.current:
            self.ensureVisible(0, round(cells.mapTo(self.page, area(box).center()).y()))


def offer_saving(widget: QWidget, save: Callable[[], None]) -> None:
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    widget.addAction("Save as an image…", save)


def save_picture(widget: QWidget, name: str) -> None:
    if path := dialogs.ask_where_to_save(widget, name, "PNG image", "png"):
        picture = QPixmap(widget.size() * _SHARPNESS)
        picture.setDevicePixelRatio(_SHARPNESS)
        picture.fill(colours().card)
        widget.render(picture, renderFlags=QWidget.RenderFlag.DrawChildren)
        encoded = QBuffer()
        picture.save(encoded, "PNG")
        with replacing(path) as file:
            file.buffer.write(encoded.data().data())

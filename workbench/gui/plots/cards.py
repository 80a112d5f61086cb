"""Saves a plot as an image."""

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QWidget

from workbench.gui import dialogs
from workbench.gui.plots.canvas import Canvas
from workbench.gui.theme import TIGHT, colours
from workbench.gui.widgets import Caption, Card, icon_button, label, row, tip
from workbench.storage.disk import replacing

_SHARPNESS = 3  # pixels of the image to one of the screen


def save_picture(widget: QWidget, name: str) -> None:
    if path := dialogs.ask_where_to_save(widget, name, "PNG image", "png"):
        picture, encoded = QPixmap(widget.size() * _SHARPNESS), QBuffer()
        picture.setDevicePixelRatio(_SHARPNESS)
        picture.fill(colours().card)
        widget.render(picture, renderFlags=QWidget.RenderFlag.DrawChildren)
        picture.save(encoded, "PNG")
        with replacing(path) as file:
            file.buffer.write(encoded.data().data())


class PlotCard(Card):
    def __init__(self, title: str, canvas: Canvas | None = None, about: str = "", hint: str = "") -> None:
        super().__init__()
        self.canvas, self.note = canvas or Canvas(title), label(style="small", wrap=True)
        self.heading = Caption(title, "heading")
        self.heading.setToolTip(tip(about))
        self.save_button = icon_button("save", f"Save “{title}” as an image", self._ask_to_save)
        self._controls = QWidget()
        self._controls.setLayout(row(label(hint, "small"), self.save_button, spacing=TIGHT))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addAction("Save as an image…", self._ask_to_save)
        self.fill(row(self.heading, self._controls), self.canvas, None, self.note)

    def _ask_to_save(self) -> None:
        self._controls.hide()  # to keep them out of the picture
        try:
            save_picture(self, self.heading.text())
        finally:
            self._controls.show()

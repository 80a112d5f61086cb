"""Saves a plot as an image."""

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QWidget

from workbench.gui import dialogs
from workbench.gui.theme import colours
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

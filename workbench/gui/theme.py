"""Colours, spacing and icons. A is always blue and B orange, which colour-blind eyes tell apart."""

from dataclasses import asdict, dataclass
from functools import cache, lru_cache
from pathlib import Path
from string import Template
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

TIGHT, GAP, WIDE = 4, 8, 12  # This is the spacing scale, in pixels.
THEMES = ("System", "Light", "Dark")


@dataclass(frozen=True)
class Colours:
    window: str
    card: str
    field: str
    hover: str
    border: str
    text: str
    muted: str
    warning: str
    good: str
    a: str
    b: str
    person: str
    floor: str
    marking: str
    hazard: str

    def side(self, side: int) -> str:
        return self.b if side else self.a


DARK = Colours(
    window="#14171c", card="#1d2129", field="#161a20", hover="#2b313d", border="#323946", text="#e6e9ef",
    muted="#96a0b1", warning="#ff8a9b", good="#4fd1a5", a="#4aa8ff", b="#ffa53d", person="#e59bff",
    floor="#101318", marking="#272d38", hazard="#6d7789",
)  # fmt: skip
LIGHT = Colours(
    window="#eef0f4", card="#ffffff", field="#f8f9fb", hover="#e4e8ef", border="#d3d8e1", text="#1b2029",
    muted="#5d6778", warning="#bb2440", good="#0a7d5c", a="#0b6fd0", b="#c96500", person="#a12bb8",
    floor="#f3f5f8", marking="#d9dee6", hazard="#7d8798",
)  # fmt: skip

_OUTLINE = 'fill="none" stroke-width="1.6" stroke-linecap="round" stroke-linejoin="round"'
# Each icon is an SVG path on a grid of 16.
_ICONS = {
    "play": "M5 3l8 5-8 5z",
    "pause": "M5.5 3v10M10.5 3v10",
    "step": "M3.5 4l6 4-6 4zM12.5 3.5v9",
    "done": "M3.5 8.5l3 3 6-7",
    "question": "M5.3 5.7a2.7 2.7 0 1 1 4 2.4C8.4 8.6 8 9 8 9.8M8 12.8v.1",
    "stop": "M4.5 4.5h7v7h-7z",
    "reset": "M3.5 6.5a4.7 4.7 0 1 1 .3 4M3 3v3.8h3.8",
    "close": "M4 4l8 8M12 4l-8 8",
    "add": "M8 3.5v9M3.5 8h9",
    "more": "M3 8h.5M7.75 8h.5M12.5 8h.5",
    "save": "M2.8 2.8h8l2.4 2.4v8H2.8zM5.5 13V9h5v4M5.5 5.6h3.5",
    "folded": "M6 4l4 4-4 4",
    "unfolded": "M4 6l4 4 4-4",
    "back": "M12.5 4l-6 4 6 4zM3.5 3.5v9",
    "next": "M4 4l4 4-4 4M9 4l4 4-4 4",
    "previous": "M12 4l-4 4 4 4M7 4l-4 4 4 4",
    "loop": "M3 8V7a2 2 0 0 1 2-2h8l-2-2M13 8v1a2 2 0 0 1-2 2H3l2 2",
    "replay": "M2.5 3.5h11v9h-11zM6.7 6l3.3 2-3.3 2z",
    "copy": "M6 6h7v7H6zM3 10V3h7",
    "folder": "M2.5 4h4l1.5 1.7h5.5v6.8h-11z",
    "warning": "M8 2.5l6 10.5H2zM8 6.5v3M8 11.3v.2",
    "pin": "M5.5 2.5h5M6.3 2.5v4L4 9.5h8L9.7 6.5v-4M8 9.5v4.5",
}

_current = DARK


def colours() -> Colours:
    return _current


def apply_theme(window: QWidget, name: str) -> None:
    """Widgets take their colours when they are made, so the window rebuilds them afterwards."""
    global _current
    system_is_dark = QGuiApplication.styleHints().colorScheme() != Qt.ColorScheme.Light
    _current = DARK if name == "Dark" or (name == "System" and system_is_dark) else LIGHT
    palette = QPalette(QColor(_current.card), QColor(_current.window))
    role = QPalette.ColorRole
    for text in (role.WindowText, role.Text, role.ButtonText, role.HighlightedText):
        palette.setColor(text, _current.text)
        palette.setColor(QPalette.ColorGroup.Disabled, text, mixed(_current.card, _current.muted, 0.7))
    palette.setColor(role.Base, _current.card)
    palette.setColor(role.PlaceholderText, _current.muted)
    palette.setColor(role.Highlight, mixed(_current.card, _current.a, 0.35))
    QApplication.setPalette(palette)
    QApplication.setFont(font(13))
    folder = Path(__file__).parent / "assets"
    sheet = Template((folder / "style.qss").read_text(encoding="utf-8"))
    pictures = {path.stem: path.as_posix() for path in folder.glob("*.svg")}
    window.setStyleSheet(sheet.substitute(asdict(_current) | pictures))


def empty_style_cache(window: QWidget) -> None:
    """Qt's style sheets keep an entry for every popup list and viewport, even after it is deleted."""
    window.style().unpolish(cast(QApplication, QApplication.instance()))


def mixed(start: str, end: str, share: float) -> QColor:
    channels = zip(_channels(start), _channels(end), strict=True)
    return QColor(*[round(low + (high - low) * share) for low, high in channels])


@lru_cache
def _channels(name: str) -> tuple[int, int, int]:
    colour = QColor(name)
    return colour.red(), colour.green(), colour.blue()


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def font(pixels: int, bold: bool = False) -> QFont:
    result = QApplication.font()
    result.setPixelSize(pixels)
    result.setBold(bold)
    return result


def icon(name: str, ink: str = "") -> QIcon:
    return _icon(name, ink or _current.text, _current.border)


@cache
def _icon(name: str, ink: str, disabled_ink: str) -> QIcon:
    result = QIcon()
    for mode, colour in (QIcon.Mode.Normal, ink), (QIcon.Mode.Disabled, disabled_ink):
        result.addPixmap(_drawn(f'<path d="{_ICONS[name]}" stroke="{colour}" {_OUTLINE}/>'), mode)
    return result


def logo() -> QIcon:
    disc = '<circle cx="{}" cy="{}" r="4" fill="{}"/>'.format
    return QIcon(_drawn(disc(4.8, 10.5, DARK.a) + disc(11.2, 5.5, DARK.b)))


def _drawn(shapes: str) -> QPixmap:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(f'<svg viewBox="0 0 16 16">{shapes}</svg>'.encode()).render(painter)
    return pixmap

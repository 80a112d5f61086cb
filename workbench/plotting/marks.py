"""A plot as plain marks, in pixels. The report writes them as SVG and the window paints them."""

import unicodedata
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

from workbench.model.names import printable
from workbench.stats.intervals import Floats

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]

SMALL = 10  # the size of the text on ticks and of intervals

# Colour-blind eyes tell these apart, and they show on light and on dark. Dashes multiply them.
SERIES = "#3d9be0", "#e69f00", "#00a57a", "#cc79a7", "#d55e00", "#8f86f0", "#8a939f", "#a8b021"
DASHES: tuple[tuple[float, ...], ...] = (), (6, 3), (2, 3), (9, 3, 2, 3)


@dataclass(frozen=True)
class Box:
    """A rectangle. One with a `tip` answers to the pointer, and one with no `ink` does nothing else."""

    x: float
    y: float
    width: float
    height: float
    ink: str = ""  # the name of a colour of the theme, such as "muted", or a colour as "#rrggbb"
    _: KW_ONLY
    opacity: float = 1
    radius: float = 0
    tip: Callable[[], list[str]] | None = None  # Its lines are worked out only when they are asked for.
    cell: tuple[int, int] | None = None  # the row and the column that a click here reports
    series: int | None = None  # the curve that pointing here picks out


@dataclass(frozen=True)
class Polyline:
    points: list[Point]
    ink: str
    _: KW_ONLY
    width: float = 1
    dashes: tuple[float, ...] = ()
    fill: float = 0  # Above 0, the inside is painted with this opacity, and the line itself is not.
    series: int | None = None


@dataclass(frozen=True)
class Text:
    """One line of text, which is centred on `y`."""

    x: float
    y: float
    text: str
    ink: str = "text"
    _: KW_ONLY
    anchor: Anchor = "start"
    size: int = 11
    bold: bool = False
    angle: float = 0  # degrees clockwise


@dataclass(frozen=True, eq=False)
class Raster:
    """A grid of cells in one colour. It is much faster to paint than as many boxes."""

    x: float
    y: float
    width: float
    height: float
    ink: str
    opacities: Floats  # a row for each row of cells, from the top down


Mark = Box | Polyline | Text | Raster


@dataclass
class Drawing:
    width: float
    height: float
    marks: list[Mark] = field(default_factory=list)

    def add(self, *marks: Mark) -> None:
        self.marks += marks


def small_text(x: float, y: float, text: str, ink: str = "muted", anchor: Anchor = "end") -> Text:
    return Text(x, y, text, ink, anchor=anchor, size=SMALL)


def dot(x: float, y: float, radius: float, ink: str) -> Box:
    return Box(x - radius, y - radius, 2 * radius, 2 * radius, ink, radius=radius)


def text_width(text: str, size: int = 11) -> float:
    """Returns a generous guess, since the font is not known."""
    return size * sum(map(_letter_width, text))


def fitted(text: str, room: float, size: int = 11) -> str:
    """Returns it on one line, cut in the middle if need be, since names often differ only at their ends."""
    text = printable(text)
    if text_width(text, size) <= room + 1e-6:
        return text
    for kept in range(min(len(text), int(3 * room / size)), 0, -1):
        shown = f"{text[: (kept + 1) // 2]}…{text[len(text) - kept // 2 :]}"
        if text_width(shown, size) <= room:
            return shown
    return "…"


def _letter_width(letter: str) -> float:
    if letter in "mwMW%@…<>=+&~−" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return 0.38 if letter in " .,:;'!()[]/fijlrtI" else 0.74 if letter.isupper() else 0.64

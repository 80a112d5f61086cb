"""A plot as plain marks, in pixels. The report writes them as SVG and the window paints them."""

import unicodedata
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

from workbench.model.names import printable

Point = tuple[float, float]

USUAL_ROOM = 290  # the height that a plot aims at

# Colours that colour-blind eyes tell apart, and that show on light and on dark. Dashes multiply them.
SERIES = "#3d9be0", "#e69f00", "#00a57a", "#cc79a7", "#d55e00", "#8f86f0", "#8a939f", "#a8b021"
DASHES: tuple[tuple[float, ...], ...] = (), (6, 3), (2, 3), (9, 3, 2, 3)


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    ink: str = ""  # "text", "muted", "border", "warning", "a", "b", or of `SERIES`. Empty is unseen
    _: KW_ONLY
    opacity: float = 1
    radius: float = 0
    tip: Callable[[], list[str]] = list  # its lines, which are worked out only when asked for
    cell: tuple[int, int] | None = None  # of the matrix: the entrants of its row and its column
    series: int | None = None  # the curve that pointing here picks out


@dataclass(frozen=True)
class Polyline:
    points: list[Point]
    ink: str
    _: KW_ONLY
    width: float = 1
    dashes: tuple[float, ...] = ()
    fill: float = 0  # above 0, what it encloses is painted with this opacity, and the line itself is not
    series: int | None = None


@dataclass(frozen=True)
class Text:
    """One line, centred on `y`."""

    x: float
    y: float
    text: str
    ink: str = "text"
    _: KW_ONLY
    anchor: Literal["start", "middle", "end"] = "start"
    size: int = 11
    bold: bool = False
    angle: float = 0  # degrees clockwise


Mark = Box | Polyline | Text


@dataclass
class Drawing:
    width: float
    height: float
    marks: list[Mark] = field(default_factory=list)

    def add(self, *marks: Mark) -> None:
        self.marks += marks


def linear(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    """From values between `low` and `high` to pixels."""
    return lambda value: start + (value - low) / (high - low) * (end - start)


def tick_text(value: float) -> str:
    return f"{value:z,g}".replace("-", "−")


def text_width(text: str, size: int = 11) -> float:
    """A generous guess, as the font is not known."""
    return size * sum(map(_letter_width, text))


def fitted(text: str, room: float, size: int = 11) -> str:
    """On one line, and cut in the middle if need be, since names often differ only at their ends."""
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

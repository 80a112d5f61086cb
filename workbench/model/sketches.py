"""How a Python function draws its match. It gathers the scenes that a program would report."""

from collections.abc import Iterable, Sequence
from typing import Any


class Sketch:
    """What is drawn before the first `frame` is the stage. A `look` is a `seat` or an `ink`."""

    def __init__(self) -> None:
        self._items: list[dict[str, Any]] = []
        self.scenes: dict[str, Any] = {"stage": self._items, "frames": []}

    def view(self, left: float, top: float, right: float, bottom: float, fps: int = 60) -> None:
        self.scenes |= {"view": [left, top, right, bottom], "fps": fps}

    def frame(self) -> None:
        """Begin the next one."""
        self._items = []
        self.scenes["frames"].append(self._items)

    def circle(self, x: float, y: float, radius: float, **look: Any) -> None:
        self._items.append({"circle": [x, y, radius], **look})

    def rect(self, x: float, y: float, width: float, height: float, **look: Any) -> None:
        self._items.append({"rect": [x, y, width, height], **look})

    def polygon(self, points: Iterable[Sequence[float]], **look: Any) -> None:
        self._items.append({"polygon": [place for point in points for place in point], **look})

    def line(self, x1: float, y1: float, x2: float, y2: float, **look: Any) -> None:
        self._items.append({"line": [x1, y1, x2, y2], **look})

    def text(self, x: float, y: float, text: str, **look: Any) -> None:
        self._items.append({"text": text, "at": [x, y], **look})

    def event(self, kind: str, seat: int | None = None) -> None:
        self._items.append({"event": kind, "seat": seat})

    def scores(self, first: int, second: int) -> None:
        self._items.append({"scores": [first, second]})

"""Small pictures: a verdict's shape, and a band with estimates on it."""

from collections.abc import Iterable
from math import copysign, exp, inf

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen

from workbench.features.design.scorecards import GoalScore, Verdict
from workbench.gui.theme import colours, faded, icon
from workbench.model.designs import Band

VEILED = 0.5  # the opacity of figures that are about to be replaced

_SHAPES = {Verdict.MET: "done", Verdict.MISSED: "close", Verdict.UNDECIDED: "question"}
_HALF_BAND = 0.22  # of the picture's width


def verdict_colour(verdict: Verdict) -> str:
    return {Verdict.MET: colours().good, Verdict.MISSED: colours().warning}.get(verdict, colours().muted)


def verdict_icons() -> dict[Verdict, QIcon]:
    return {verdict: icon(shape, verdict_colour(verdict)) for verdict, shape in _SHAPES.items()}


def place(value: float, band: Band, share: bool) -> float:
    """From 0 to 1 across the picture. The band holds still, and values far from it crowd at the edges."""
    ends = [end for end in (band.low, band.high) if abs(end) < inf]
    middle = sum(ends) / len(ends)
    usual = (min(middle, 1 - middle) if share else abs(middle)) / 2
    away = (value - middle) / ((ends[-1] - middle) or usual or 0.05)
    beyond = (0.5 - _HALF_BAND) * (1 - exp(-max(0, abs(away) - 1) * _HALF_BAND / (0.5 - _HALF_BAND)))
    return 0.5 + copysign(_HALF_BAND * min(1, abs(away)) + beyond, away)


def paint_band(painter: QPainter, area: QRectF, band: Band, share: bool, lines: Iterable[GoalScore]) -> None:
    """Each line is a dot on its interval, one above another."""
    area = area.adjusted(3, 0, -3, 0)

    def across(value: float) -> float:
        return area.left() + area.width() * place(value, band, share)

    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(QRectF(area.left(), area.center().y() // 1, area.width(), 1), QColor(colours().border))
    low, high = round(across(band.low)), round(across(band.high))
    painter.fillRect(QRectF(low, area.top(), high - low, area.height()), faded(colours().muted, 0.25))
    for end, x in (band.low, low), (band.high, high):
        if abs(end) < inf:
            painter.fillRect(QRectF(x, area.top(), 1, area.height()), QColor(colours().muted))
    lines = sorted(lines, key=lambda line: line.goal.opponent)
    for number, (_, bounds, verdict, _) in enumerate(lines):
        y, ink = area.top() + area.height() * (number + 0.5) / len(lines), QColor(verdict_colour(verdict))
        if bounds.low is not None and bounds.high is not None:
            painter.setPen(QPen(ink, 2, c=Qt.PenCapStyle.FlatCap))
            painter.drawLine(QPointF(across(bounds.low), y), QPointF(across(bounds.high), y))
        if bounds.value is not None:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(ink)
            painter.drawEllipse(QPointF(across(bounds.value), y), 3, 3)

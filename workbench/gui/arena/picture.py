"""A whole picture of a match, under its scoreboard. It uses no widget, so any thread may paint one."""

import math
from collections import deque
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from workbench.gui.arena.painting import ScenePainter, colour_of, player_colour, players_of
from workbench.gui.theme import GAP, TIGHT, WIDE, colours, faded, font
from workbench.model.game import LETTERS
from workbench.model.scenes import Death, Scene, Stage
from workbench.stats.wording import winner_text

TRAIL_SECONDS = 0.45

_DEATH_SHOWN = 1.4  # These are real seconds, so that a cause can be read at any speed.
SCOREBOARD_HEIGHT = 36
_SCORE_WIDTH = 44
_CLOCK_WIDTH = 84
_WIDEST_CELL = 180
_TRAIL_SPACING = 0.04  # This is in seconds.
_LEGEND_ROW = 18
_LEGEND_COLUMNS = 6  # A longer legend has two rows.
_WIDEST_NAME = 130
_SWATCH = 13
_ALIGN = Qt.AlignmentFlag


@dataclass
class RecentDeath:
    death: Death
    side: int
    age: float = 0.0  # It goes from 0 to 1, when the death is gone.


class Trails:
    def __init__(self) -> None:
        self.scenes: deque[Scene] = deque()
        self.deaths: deque[RecentDeath] = deque(maxlen=3)

    def add(self, scene: Scene) -> None:
        self.scenes.append(scene)
        self.deaths.extend(RecentDeath(death, scene.sides[death.seat]) for death in scene.deaths)
        while len(self.scenes) > 2 and not 0 <= scene.seconds - self.scenes[0].seconds <= TRAIL_SECONDS:
            self.scenes.popleft()

    def fade(self, seconds: float) -> None:
        for recent in self.deaths:
            recent.age = min(1.0, recent.age + seconds / _DEATH_SHOWN)


def legend_height(stage: Stage) -> int:
    rows = min(2, math.ceil(len(stage.legend) / _LEGEND_COLUMNS))
    return rows and TIGHT + rows * _LEGEND_ROW


def floor_area(size: QSize, stage: Stage) -> QRectF:
    return QRectF(
        0, SCOREBOARD_HEIGHT, size.width(), size.height() - SCOREBOARD_HEIGHT - legend_height(stage)
    )


class Picture:
    """It keeps the painted stage from one frame to the next."""

    def __init__(self) -> None:
        self._backdrop = QImage()
        self._backdrop_of = (Stage(0, 0), QSize(), 0.0)

    def paint(self, painter: QPainter, size: QSize, scene: Scene, trails: Trails, banner: str = "") -> None:
        painter.drawImage(0, 0, self._painted_stage(scene.stage, size, painter.device().devicePixelRatioF()))
        scene_painter = ScenePainter(painter, scene.stage, floor_area(size, scene.stage))
        if scene.stage.cropped:
            painter.setClipRect(scene_painter.bounds)
        _paint_trails(scene_painter, scene, trails)
        players = players_of(scene.sides)
        scene_painter.sprites(scene.sprites, players)
        scene_painter.keep_clear(scene.sprites)
        scene_painter.sprites(scene.reasons, players)
        painter.setClipping(False)
        if scene.stage.legend:
            below = scene_painter.bounds.bottom() + TIGHT
            _paint_legend(painter, scene, QRectF(0, below, size.width(), legend_height(scene.stage) - TIGHT))
        for recent in trails.deaths:
            if recent.age < 1:
                scene_painter.death(recent.death.position, recent.death.cause, recent.side, recent.age)
        if scene.result:  # It speaks of A or of the player, so another winner's colour would mislead.
            # A view that follows the player has the ending in its middle.
            scene_painter.banner(scene.result, colours().text, drop=-0.36 if scene.stage.cropped else 0)
        elif scene.winner is not None:
            side = scene.sides[scene.winner]
            scene_painter.banner(winner_text(side), colours().side(side))
        elif scene.match_over or (scene.stock_over and not scene.deaths):
            scene_painter.banner(winner_text(None) if scene.match_over else "Time is up", colours().muted)
        if banner:
            scene_painter.banner(banner, colours().text, pixels=13, drop=0.4)
        top = scene_painter.bounds.top() - SCOREBOARD_HEIGHT
        paint_board = _paint_duel if len(players) == 2 else _paint_seats
        paint_board(painter, scene, QRectF(0, top, size.width(), SCOREBOARD_HEIGHT - 4))

    def _painted_stage(self, stage: Stage, size: QSize, ratio: float) -> QImage:
        if (stage, size, ratio) != self._backdrop_of:
            self._backdrop = QImage(size * ratio, QImage.Format.Format_RGB32)
            self._backdrop_of = stage, size, ratio
            self._backdrop.setDevicePixelRatio(ratio)
            self._backdrop.fill(colours().card)
            with QPainter(self._backdrop) as painter:
                scene_painter = ScenePainter(painter, stage, floor_area(size, stage))
                if stage.cropped:
                    painter.setClipRect(scene_painter.bounds)
                    painter.fillRect(scene_painter.bounds, colour_of(stage.floor, 0))
                    scene_painter.scenery(stage.shapes)
                else:
                    scene_painter.shapes(stage.shapes)
        return self._backdrop


def _paint_trails(scene_painter: ScenePainter, scene: Scene, trails: Trails) -> None:
    # Wide lines are slow to paint, and a few make as good a curve as many.
    spaced = {int(each.seconds / _TRAIL_SPACING): each for each in list(trails.scenes)[:-1]}
    scenes = [*spaced.values(), scene]
    for sprite in scene.sprites:
        if sprite.trail:
            points = [
                (earlier.position, max(0.0, 1 - (scene.seconds - each.seconds) / TRAIL_SECONDS))
                for each in scenes
                for earlier in each.sprites
                if (earlier.name, earlier.seat) == (sprite.name, sprite.seat)
            ]
            scene_painter.trail(points, sprite.trail, scene.sides[sprite.seat])


def _paint_legend(painter: QPainter, scene: Scene, area: QRectF) -> None:
    """Names are shortened until a row fits. A tooltip has them whole."""
    legend, players = scene.stage.legend, players_of(scene.sides)
    columns = math.ceil(len(legend) / round(area.height() / _LEGEND_ROW))
    painter.setFont(font(11))
    metrics = painter.fontMetrics()
    for row, start in enumerate(range(0, len(legend), columns)):
        entries = legend[start : start + columns]
        widths = [min(_WIDEST_NAME, metrics.horizontalAdvance(entry.name) + 1) for entry in entries]
        room = area.width() - len(entries) * (_SWATCH + WIDE)
        longest = next(
            (each for each in range(max(widths), 0, -4) if sum(min(each, width) for width in widths) <= room),
            0,
        )
        widths = [min(longest, width) for width in widths]
        left, top = max(0, room - sum(widths) + WIDE) / 2, area.top() + row * _LEGEND_ROW
        for entry, width in zip(entries, widths, strict=True):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colour_of(entry.ink, players[entry.seat])))
            painter.drawEllipse(QPointF(left + 4.5, top + _LEGEND_ROW / 2), 4.5, 4.5)
            painter.setPen(QColor(colours().muted))
            name = metrics.elidedText(entry.name, Qt.TextElideMode.ElideMiddle, width)
            box = QRectF(left + _SWATCH, top, width, _LEGEND_ROW)
            painter.drawText(box, _ALIGN.AlignVCenter | Qt.TextFlag.TextSingleLine, name)
            left += _SWATCH + width + WIDE


def _paint_seats(painter: QPainter, scene: Scene, board: QRectF) -> None:
    """Gives each seat a cell, in their order, and the clock the last."""
    seats = len(scene.sides)
    clock_width = _CLOCK_WIDTH * 2 / 3
    width = min(_WIDEST_CELL, (board.width() - clock_width) / seats)
    left = board.center().x() - (seats * width + clock_width) / 2
    for seat, player in enumerate(players_of(scene.sides)):
        cell = QRectF(left + seat * width, board.top(), width, board.height())
        colour = player_colour(player)
        if player == 0 and seats > 1:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(colour, 0.18))
            painter.drawRoundedRect(cell, 6, 6)
        name = f"{LETTERS[scene.sides[seat]]} · {scene.names[seat]}" if seats > 1 else scene.names[seat]
        lines = [(name, 11), (str(scene.scores[seat]), 15)] if scene.scores else [(name, 12)]
        painter.setPen(QColor(colour))
        height = cell.height() / len(lines)
        for number, (text, pixels) in enumerate(lines):
            painter.setFont(font(pixels, bold=True))
            shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(width) - 4)
            box = QRectF(cell.left(), cell.top() + number * height, width, height)
            painter.drawText(box, _ALIGN.AlignCenter | Qt.TextFlag.TextSingleLine, shown)
    painter.setFont(font(11))
    painter.setPen(QColor(colours().muted))
    clock = QRectF(left + seats * width, board.top(), clock_width, board.height())
    painter.drawText(clock, _ALIGN.AlignCenter, f"{scene.seconds:.1f} s")


def _paint_duel(painter: QPainter, scene: Scene, board: QRectF) -> None:
    middle, top, height = board.center().x(), board.top(), board.height()
    painter.setFont(font(11))
    painter.setPen(QColor(colours().muted))
    clock = QRectF(middle - _CLOCK_WIDTH / 2, top, _CLOCK_WIDTH, height)
    if scene.scores and scene.stock is not None:
        painter.drawText(clock, _ALIGN.AlignCenter, f"Stock {scene.stock + 1}\n{scene.seconds:.2f} s")
    else:
        painter.drawText(clock, _ALIGN.AlignCenter, f"{scene.seconds:.1f} s")
    score_width = _SCORE_WIDTH if scene.scores else 0
    name_width = clock.left() - score_width - GAP
    for seat, side in enumerate(scene.sides):
        painter.setPen(QColor(colours().side(side)))
        painter.setFont(font(24, bold=True))
        score = QRectF(clock.right() if seat else clock.left() - score_width, top, score_width, height)
        if scene.scores:
            painter.drawText(score, _ALIGN.AlignCenter | Qt.TextFlag.TextDontClip, str(scene.scores[seat]))
        painter.setFont(font(12, bold=True))
        name = f"{LETTERS[side]} · {scene.names[seat]}"
        name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(name_width))
        box = QRectF(score.right() + GAP if seat else 0, top, name_width, height)
        alignment = (_ALIGN.AlignLeft if seat else _ALIGN.AlignRight) | _ALIGN.AlignVCenter
        painter.drawText(box, alignment | Qt.TextFlag.TextSingleLine, name)

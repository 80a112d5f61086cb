"""The scorecard under the sliders: each target of the design, as the sliders now meet or miss it."""

from functools import partial

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolButton, QToolTip, QWidget

from workbench.features.design.scorecards import Scorecard
from workbench.features.design.ui.scoring import Scoring
from workbench.features.design.ui.sliders import put_in_arena
from workbench.features.design.ui.targets import (
    VEILED,
    TargetPlace,
    WrittenTarget,
    brief_text,
    paint_band,
    tally_text,
    verdict_colour,
    verdict_icon,
    wish_text,
    written_targets,
)
from workbench.features.design.wording import limits_text, objective_text, scorecard_text, verdict_text
from workbench.gui.plugins import Footer
from workbench.gui.session.document import Document
from workbench.gui.theme import GAP, TIGHT, colours, font, icon
from workbench.gui.widgets.basic import Caption, is_click, one_line, sentence, tip
from workbench.gui.widgets.layouts import column, row, scrolling
from workbench.model.designs import Objective, Scenario
from workbench.stats.intervals import Estimate
from workbench.stats.sequential import Verdict
from workbench.stats.wording import band_text, value_text

_FULL_ROW = 30
_SHORT_ROW = 16  # A short row leaves its band's figures to the tooltip.
_FEWEST_ROWS = 7
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class ScorecardPanel(Footer):
    def __init__(self, document: Document, scoring: Scoring) -> None:
        super().__init__()
        self._document = document
        self._scoring = scoring
        self._room = 0
        self._first_missed: int | None = None
        self.fold = QToolButton()
        self.fold.setText("Targets")
        self.fold.setObjectName("fold")
        self.fold.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.fold.setCheckable(True)
        self.fold.toggled.connect(self._fit)
        self.summary = Caption(style="small", right=True)
        self.rows = TargetRows()
        self.rows.scenario_clicked.connect(partial(put_in_arena, document))
        self._area = scrolling(self.rows)
        self._area.setObjectName("inset")
        heading = row(self.fold, self.summary, spacing=TIGHT)
        self.setLayout(column(heading, self._area, spacing=0, margins=(TIGHT, TIGHT, GAP, TIGHT)))
        self.setSizePolicy(self.sizePolicy().Policy.Preferred, self.sizePolicy().Policy.Fixed)
        self._scoring.changed.connect(self._refresh)
        self.fold.setChecked(True)
        self._refresh()

    def keep_within(self, height: int) -> None:
        """Rows that do not fit are made short, and then scrolled to."""
        self._room = min(height, self.window().height() * 2 // 5)  # A long curve must not bury the sliders.
        self._fit()

    def _fit(self) -> None:
        room = self._room - self.fold.sizeHint().height() - 2 * TIGHT - 2
        count = self.rows.count
        height = _FULL_ROW if count * _FULL_ROW <= max(room, 2 * _FULL_ROW) else _SHORT_ROW
        self.rows.row_height = height
        self.rows.setFixedHeight(height * count)
        self._area.setFixedHeight(height * min(count, max(_FEWEST_ROWS, room // height)))
        self._area.setVisible(self.fold.isChecked() and count > 0)
        self.fold.setIcon(icon("unfolded" if self.fold.isChecked() else "folded"))

    def _refresh(self) -> None:
        card = self._scoring.shown
        listed = self.rows.count
        self.rows.show_card(card, self._scoring.veiled)
        self._summarise(card, self.rows.targets)
        if self.rows.count != listed or not listed:
            self._fit()

    def _summarise(self, card: Scorecard | None, targets: list[WrittenTarget]) -> None:
        problem = self._document.design_problem or str(self._scoring.error or "")
        if not problem and card and 0 < card.failed == card.matches:
            problem = "every match failed"
        ink = colours().warning if problem else None
        if problem:
            text = "Cannot be checked"
            about = [sentence(problem)]
        elif not (card and self.rows.count):
            text = "Set some in Design"
            about = ["Say how the AI should feel, in the Design tab."]
        elif self.rows.veiled or not card.matches:
            text = "Checking…" if self._scoring.running or self.rows.veiled else "Matches stopped"
            about = [card.design.name]
        else:
            worst = [target.lines(card)[0] for target in targets]
            verdicts = [line.verdict for line in worst]
            text = tally_text([verdict_text(card, line) for line in worst]) or "No targets"
            self._scroll_to(verdicts.index(Verdict.MISSED) if Verdict.MISSED in verdicts else None)
            about = [card.design.name, scorecard_text(card)]
            text = f"{card.failed:,} failures · {text}" if card.failed else text
            ink = verdict_colour(Verdict.MISSED if any(map(card.is_likely_missed, worst)) else card.verdict)
        if card and targets and (outside := card.design.outside_limits):
            title = card.design.knob(outside[0]).parameter.title
            text = f"{title} is past its limit"
            about = [limits_text(card.design), *about]
            ink = verdict_colour(Verdict.MISSED)
        self.summary.write(text, ink)
        self.summary.setToolTip(tip(*about))

    def _scroll_to(self, first_missed: int | None) -> None:
        """It scrolls only for news, so as not to undo the user's scrolling."""
        if first_missed is not None and first_missed != self._first_missed:
            half = self.rows.row_height // 2
            self._area.ensureVisible(0, (2 * first_missed + 1) * half, 0, half)
        self._first_missed = first_missed


class TargetRows(QWidget):
    """A shared target shows the opponent against whom it does worst. The objective has the last row."""

    scenario_clicked = Signal(Scenario)

    def __init__(self) -> None:
        super().__init__()
        self.card: Scorecard | None = None
        self.targets: list[WrittenTarget] = []
        self.veiled = False
        self.row_height = _FULL_ROW
        self.setAccessibleName("Scorecard")
        self.setMouseTracking(True)

    @property
    def count(self) -> int:
        return len(self.targets) + bool(self.card and self.card.design.objective)

    def show_card(self, card: Scorecard | None, veiled: bool) -> None:
        if card is not self.card or veiled != self.veiled:
            self.card = card
            self.targets = written_targets(card.design) if card else []
            self.veiled = veiled
            self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.card:
            y = event.pos().y()
            about = [objective_text(self.card)]
            for target in self.targets[y // self.row_height :][:1]:
                hint = "Click to put this scenario in the arena." if self._scenario_at(y) else ""
                about = [*target.about(self.card), hint]
            QToolTip.showText(event.globalPos(), tip(*about), self)
            return True
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_link = self._scenario_at(event.position().y())
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if is_click(event, self) and (scenario := self._scenario_at(event.position().y())):
            self.scenario_clicked.emit(scenario)

    def _scenario_at(self, y: float) -> Scenario | None:
        number = int(y // self.row_height)
        place = self.targets[number].place if 0 <= number < len(self.targets) else TargetPlace()
        return (
            self.card.design.scenarios[place.scenario] if self.card and place.scenario is not None else None
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setOpacity(VEILED if self.veiled else 1)
            for number in range(self.count):
                area = QRect(TIGHT, number * self.row_height, self.width() - TIGHT, self.row_height)
                if not (self.card and area.intersects(event.rect())):
                    continue
                if number < len(self.targets):
                    self._paint_row(painter, area, self.card, self.targets[number])
                elif objective := self.card.design.objective:
                    self._paint_objective(painter, area, objective, self.card.objective)

    def _paint_objective(self, painter: QPainter, area: QRect, objective: Objective, found: Estimate) -> None:
        upper = QRect(area.left() + 18, area.top(), area.width() - 18, 15)
        painter.setFont(font(11))
        painter.setPen(QColor(colours().muted))
        sign = QRect(area.topLeft(), QSize(14, 15))
        painter.drawText(sign, Qt.AlignmentFlag.AlignCenter, "↑" if objective.maximize else "↓")
        if self.row_height == _FULL_ROW:
            painter.setFont(font(10))
            painter.drawText(upper.translated(0, 14), wish_text(objective))
        painter.setFont(font(11))
        _write_at_end(painter, upper, brief_text(value_text(objective.gauge.metric, found)), colours().text)
        _write_title(painter, upper, objective.gauge.label)

    def _paint_row(self, painter: QPainter, area: QRect, card: Scorecard, target: WrittenTarget) -> None:
        worst = target.lines(card)[0]
        metric = target.gauge.metric
        is_likely_missed = card.is_likely_missed(worst)
        ink = verdict_colour(Verdict.MISSED if is_likely_missed else worst.verdict)
        verdict_icon(worst.verdict).paint(painter, QRect(area.topLeft(), QSize(14, 15)))
        upper = QRect(area.left() + 18, area.top(), area.width() - 18, 15)
        lower = QRect(upper.left(), upper.bottom(), upper.width(), 12)
        value = brief_text(value_text(metric, worst.bounds))
        painter.setFont(font(11))
        if self.row_height == _SHORT_ROW:  # Its icon alone gives the verdict.
            upper.setRight(area.right() - 46)
            picture = QRectF(upper.right() + TIGHT, upper.top() + 4, 40, 7)
            painter.setFont(font(10))
            _write_at_end(painter, upper, value, ink if is_likely_missed else colours().text)
        else:
            _write_at_end(painter, upper, verdict_text(card, worst), ink)
            picture = _write_figures(painter, lower, value, band_text(metric, target.band))
        _write_title(painter, upper, target.title(card.design))
        paint_band(painter, picture, target.band, metric.share, [worst])


def _write_title(painter: QPainter, area: QRect, title: str) -> None:
    painter.setFont(font(11))
    painter.setPen(QColor(colours().text))
    fitted = painter.fontMetrics().elidedText(one_line(title), Qt.TextElideMode.ElideMiddle, area.width())
    painter.drawText(area, fitted)


def _write_figures(painter: QPainter, area: QRect, value: str, band: str) -> QRectF:
    """Returns the room between them, which is the same in each row unless the band's text is long."""
    between = QRectF(area.left() + 44, area.top() + 3, area.width() - 44 - 80, 7)
    painter.setFont(font(10))
    painter.setPen(QColor(colours().text))
    between.setLeft(max(between.left(), painter.drawText(area, 0, value).right()))
    _write_at_end(painter, area, band, colours().muted)
    between.setRight(min(between.right(), area.right() + TIGHT))
    return between


def _write_at_end(painter: QPainter, area: QRect, text: str, colour: str) -> None:
    """`area` is left with the room that remains."""
    painter.setPen(QColor(colour))
    area.setRight(painter.drawText(area, _RIGHT, text).left() - TIGHT)

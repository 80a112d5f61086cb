"""The column that all tabs share: the game, its players and its rules, over a footer."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QLinearGradient, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QScrollBar, QToolButton, QWidget

from workbench.gui.forms.fields import Strip
from workbench.gui.forms.form import Form
from workbench.gui.plugins import Footer
from workbench.gui.session.document import Document
from workbench.gui.theme import GAP, colours, faded, icon
from workbench.gui.widgets.basic import Caption, enable, icon_button, one_line, tip
from workbench.gui.widgets.inputs import Picker
from workbench.gui.widgets.layouts import Card, column, panel, row, scrolling
from workbench.model.errors import InputError
from workbench.model.game import Game
from workbench.model.knobs import RULES, Knob
from workbench.model.settings import Values
from workbench.stats.wording import changed_rules
from workbench.storage.listings import list_games

_FADE = 28  # This is its height in pixels.


class RulesPanel(Card):
    def __init__(self, document: Document, strip_for: Callable[[Knob], Strip]) -> None:
        super().__init__()
        self._document = document
        self.fold = QToolButton()
        self.fold.setText("Rules")
        self.fold.setObjectName("heading")
        self.fold.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.fold.setCheckable(True)
        self.fold.toggled.connect(self._unfold)
        self.summary = Caption(style="small")
        self.reset_button = icon_button("reset", "Reset all rules", self._reset)
        self.form = Form(RULES, document.setup.game.rules, document, self.reset_button, strip_for)
        self.form.edited.connect(self._edit)
        self.fill(row(self.fold, self.summary, self.reset_button), self.form)
        self._unfold(False)
        document.changed.connect(self._refresh)
        self._refresh()

    def _unfold(self, unfolded: bool) -> None:
        self.fold.setIcon(icon("unfolded" if unfolded else "folded"))
        self.form.reveal(unfolded)

    def _refresh(self) -> None:
        matchup = self._document.setup.matchup
        usual = self._usual_rules()
        self.form.show_values(matchup.rules, usual)
        changes = changed_rules(matchup)
        self.summary.setText(", ".join(changes) or "Default")
        self.summary.setToolTip(tip(*changes))
        enable(self.reset_button, matchup.rules != usual)

    def _edit(self, values: Values, name: str, continued: bool) -> None:
        self._document.edit(self._document.setup.with_rules(values), f"change {name}", continued)

    def _reset(self) -> None:
        self._edit(self._usual_rules(), "rules", False)

    def _usual_rules(self) -> Values:
        """They are the game's, with those that the presets bring."""
        setup = self._document.setup
        try:
            return setup.game.rules.read(
                {k: v for each in setup.presets[::-1] for k, v in each.rules.items()}
            )
        except InputError:  # One preset's may not go with the other's.
            return setup.game.rules.defaults()


class Sidebar(QWidget):
    """The sliders scroll and the footer stays. It takes only the room that `kept_in_view` leaves."""

    def __init__(self, controls: Sequence[QWidget], kept_in_view: QWidget, footer: Footer | None) -> None:
        super().__init__()
        self._kept_in_view = kept_in_view
        self._footer = footer
        self._scrolled = panel(column(*controls, None))
        area = scrolling(self._scrolled)
        self.setLayout(column(area, *([footer] if footer else [])))
        self.fade = _Fade(area)
        self.setMinimumWidth(236)
        for watched in self, *controls:
            watched.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self._footer and event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            kept = self._kept_in_view.mapTo(self._scrolled, QPoint(0, self._kept_in_view.height()))
            self._footer.keep_within(self.height() - int(kept.y()) - _FADE - GAP)
        return False


class _Fade(QWidget):
    """It fades the foot of an area while there is more below, so that what the edge cuts is seen to go on."""

    def __init__(self, area: QScrollArea) -> None:
        super().__init__(area)
        self._bar = QScrollBar()  # PySide would keep for ever one that the area made.
        area.setVerticalScrollBar(self._bar)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        area.viewport().installEventFilter(self)
        self._bar.valueChanged.connect(self._refresh)
        self._bar.rangeChanged.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.setVisible(self._bar.value() < self._bar.maximum())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            self.setGeometry(0, event.size().height() - _FADE, event.size().width(), _FADE)
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        gradient = QLinearGradient(0, 0, 0, _FADE)
        for end in 0, 1:
            gradient.setColorAt(end, faded(colours().window, end))
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), gradient)


class GamePicker(Picker):
    chosen = Signal(str)

    def __init__(self, current: Game) -> None:
        super().__init__("Game", self._choose)
        self.setObjectName("game")
        for game in list_games():
            self.add_choice(one_line(game["title"]), game["name"], game.get("path") or game["help"])
        self.show_game(current)
        self.setToolTip(tip(current.help, "Each game keeps its own settings and history."))

    def show_game(self, game: Game) -> None:
        self.setCurrentIndex(self.findData(game.name))

    def _choose(self) -> None:
        self.chosen.emit(self.currentData())

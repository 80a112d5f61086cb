"""The views of a comparison, each on a tab of its own."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QTableWidget, QTableWidgetItem, QWidget

from workbench.features.compare import plots
from workbench.features.compare.comparisons import Comparison
from workbench.features.compare.conclusions import matrix_texts, metric_verdict, pooling_text, scale_text
from workbench.features.compare.contests import Contest
from workbench.features.compare.distributions import Bars
from workbench.gui.plots.cards import PlotCard, PlotScroller
from workbench.gui.plots.cells import CellCanvas
from workbench.gui.theme import GAP, colours
from workbench.gui.widgets.basic import label, sentence
from workbench.gui.widgets.layouts import Card, column, tab_after
from workbench.plotting.marks import fitted
from workbench.stats.wording import DASH

WAITING = "This fills in once every preset has played."

_NARROWEST_CARD = 370
_AROUND_A_PLOT = 86  # a card's margins, heading and note
_GLIMPSE = 30  # So much of the card below shows, so that it is known to be there.
_WIDEST_HEADING = 160


def _plotted(comparison: Comparison) -> object:
    """Returns all that its plots depend on. It stays the same while a slider is dragged."""
    return comparison.names, comparison.contest.pairs, comparison.contest.against, comparison.pairings


class CardsView(PlotScroller):
    """It shows plots in as many columns as fit."""

    def __init__(self) -> None:
        super().__init__()
        self.cards: dict[str, PlotCard] = {}
        self._shown: list[PlotCard] = []
        self._comparison: Comparison | None = None
        self._columns = 0
        self._grid = QGridLayout()
        self._grid.setSpacing(GAP)
        self.hint = label(WAITING, "muted")
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = column()
        layout.addLayout(self._grid)
        layout.addWidget(self.hint, stretch=1)
        self.page.setLayout(layout)

    @property
    def room(self) -> int:
        """A plot of this height makes its card fill the view."""
        return self.height() - _AROUND_A_PLOT

    def show_comparison(self, comparison: Comparison) -> None:
        shown = self._comparison
        self._comparison = comparison
        if shown is None or _plotted(shown) != _plotted(comparison):
            self.draw(comparison)

    def draw(self, comparison: Comparison) -> None:
        raise NotImplementedError

    def card(self, key: str, title: str, about: str = "", hint: str = "") -> PlotCard:
        if key not in self.cards:
            self.cards[key] = PlotCard(title, about=about, hint=hint)
        return self.cards[key]

    def distribution(self, comparison: Comparison, histogram: Bars) -> PlotCard:
        card = self.card(histogram.title, histogram.title, hint="Point at a name to pick it out")
        card.canvas.set_source(partial(plots.draw_distribution, comparison, histogram, room=self.room))
        card.note.setText(sentence(pooling_text(comparison.contest)))
        return card

    def lay_out(self, cards: list[PlotCard], most_columns: int) -> None:
        columns = max(1, min(most_columns, self.width() // _NARROWEST_CARD))
        self.hint.setVisible(not cards)
        if (cards, columns) == (self._shown, self._columns):
            return
        for card in self._shown:
            self._grid.removeWidget(card)
            card.setVisible(card in cards)
        for number in range(max(columns, self._columns)):
            self._grid.setColumnStretch(number, number < columns)
        self._shown = cards
        self._columns = columns
        previous: QWidget = self
        for number, card in enumerate(cards):
            self._grid.addWidget(card, *divmod(number, columns))
            card.show()
            previous = tab_after(previous, card)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._comparison:
            self.draw(self._comparison)


class Overview(CardsView):
    def __init__(self) -> None:
        super().__init__()
        self.matrix = CellCanvas("Win-rate matrix", hint="Click to watch these matches.")
        self.matrix.moved.connect(lambda: self.reveal_cursor(self.matrix))
        self.cards = {
            "matrix": PlotCard("Win rate", self.matrix, hint="Click a cell to watch"),
            "ratings": PlotCard("Rating"),
        }

    def draw(self, comparison: Comparison) -> None:
        wide = plots.is_wide(comparison.contest)
        room = self.room - _GLIMPSE if wide else self.room
        self.matrix.set_source(partial(plots.draw_matrix, comparison, room=room))
        self.cards["matrix"].heading.setText(matrix_texts(comparison.contest)[0])
        self.cards["matrix"].note.setText(plots.matrix_note(comparison.contest))
        ratings = self.cards["ratings"]
        ratings.canvas.set_source(partial(plots.draw_ratings, comparison, room=room))
        ratings.note.setText(scale_text(comparison.standings) if comparison.standings else WAITING)
        self.lay_out(list(self.cards.values()), 1 if wide else 2)


class SoloOverview(CardsView):
    """It is the overview of a game with one seat, where nobody meets anybody."""

    def __init__(self) -> None:
        super().__init__()
        self.matrix = CellCanvas("Ranking", hint="Click to watch these matches.")
        self.matrix.moved.connect(lambda: self.reveal_cursor(self.matrix))
        self.cards = {"ranking": PlotCard("Ranking", self.matrix, hint="Click a row to watch")}

    def draw(self, comparison: Comparison) -> None:
        metric = comparison.declared_metrics[comparison.ranked_by]
        ranking = self.cards["ranking"]
        ranking.heading.setText(metric.label if comparison.standings else "Ranking")
        ranking.note.setText(metric.help if comparison.standings else WAITING)
        self.matrix.set_source(partial(plots.draw_ranking, comparison, room=self.room))
        self.lay_out(
            [ranking, *(self.distribution(comparison, each) for each in comparison.distributions[:1])], 2
        )


class MetricsView(CardsView):
    def draw(self, comparison: Comparison) -> None:
        cards = []
        standings = comparison.standings
        for name, metric in comparison.shown_metrics.items():
            card = self.card(name, metric.label, metric.help)
            cards.append(card)
            card.canvas.set_source(partial(plots.draw_metric, comparison, metric))
            card.note.setText(metric_verdict(standings, name) if standings else WAITING)
        self.lay_out(cards, 3)


class DistributionsView(CardsView):
    def draw(self, comparison: Comparison) -> None:
        cards = [self.distribution(comparison, each) for each in comparison.distributions]
        self.hint.setText("This game plots no distributions." if comparison.standings else WAITING)
        self.lay_out(cards, 2)


class ParametersView(Card):
    def __init__(self) -> None:
        super().__init__()
        self._contest: Contest | None = None
        self.note = label(style="muted", wrap=True)
        self.table = QTableWidget()
        self.table.setAccessibleName("Parameters that differ")
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.table.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.table.setTabKeyNavigation(False)
        self.table.setShowGrid(False)
        self.table.setCornerButtonEnabled(False)
        for header in self.table.horizontalHeader(), self.table.verticalHeader():
            header.setHighlightSections(False)
        self.table.horizontalHeader().setMinimumSectionSize(76)
        self.table.verticalHeader().setDefaultSectionSize(24)
        self.fill(self.note, self.table)

    def show_comparison(self, comparison: Comparison) -> None:
        if comparison.contest is self._contest:
            return
        self._contest = comparison.contest
        differences = comparison.contest.differences
        alike = "No parameter differs: they all play alike."
        self.note.setText("Only the parameters that differ." if differences else alike)
        self.table.setRowCount(len(differences))
        self.table.setColumnCount(len(comparison.names) if differences else 0)
        self.table.setVerticalHeaderLabels([each.title for each in differences])
        self.table.setHorizontalHeaderLabels([fitted(name, _WIDEST_HEADING) for name in comparison.names])
        for line, difference in enumerate(differences):
            for place, value in enumerate(difference.values):
                item = QTableWidgetItem(value or DASH)
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                item.setForeground(QColor(colours().text if value else colours().muted))
                self.table.setItem(line, place, item)
        self.table.resizeColumnsToContents()

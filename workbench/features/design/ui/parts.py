"""What the sections of the editor are made of, and what their lists offer."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QWidget

from workbench.gui.session.document import Document
from workbench.gui.theme import TIGHT
from workbench.gui.widgets.basic import Caption, label, sentence
from workbench.gui.widgets.inputs import ValueBox
from workbench.gui.widgets.layouts import Card, column, row
from workbench.gui.widgets.pickers import Chooser, Option
from workbench.model.designs import Design
from workbench.model.errors import InputError
from workbench.model.gauges import MEDIAN, Gauge
from workbench.model.parameters import Parameter

K = TypeVar("K", bound=Hashable)
W = TypeVar("W", bound=QWidget)

# Every row has these widths, so that those of all sections line up.
TITLE_WIDTH = 156
BOX_WIDTH = 48
STATISTIC_WIDTH = 70

USUAL_STATISTICS = None, MEDIAN, 90, 10


class Section(Card):
    """It says why an edit was refused, until the next change."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.problem = label(style="problem", wrap=True)
        self.problem.hide()
        document.changed.connect(self.problem.hide)

    def show_design(self, design: Design) -> None:
        self.design = design

    def edit(self, what: str, **changes: Any) -> None:
        """`changes` are to fields of the design."""
        with self.showing_refusal():
            self.document.edit_design(what, **changes)

    @contextmanager
    def showing_refusal(self) -> Iterator[None]:
        self.problem.hide()
        try:
            yield
        except InputError as error:
            self.problem.setText(sentence(str(error)))
            self.problem.show()


class RowList(QWidget, Generic[K, W]):
    """A widget for each key. One that stays is kept, with its focus and whatever is being typed in it."""

    def __init__(self, make: Callable[[K], W], spacing: int = 2) -> None:
        super().__init__()
        self.of: dict[K, W] = {}
        self._make = make
        self._column = column(spacing=spacing)
        self.setLayout(self._column)

    def keep(self, keys: Iterable[K]) -> None:
        keys = list(keys)
        if keys != list(self.of):
            earlier = self.of
            self.of = {key: self.of.get(key) or self._make(key) for key in keys}
            for key in earlier.keys() - keys:
                boxes: Iterable[ValueBox] = earlier[key].findChildren(ValueBox)
                for box in boxes:
                    box.blockSignals(True)  # Losing the focus must not enter what was typed.
                earlier[key].hide()
                earlier[key].deleteLater()
            for widget in self.of.values():
                self._column.removeWidget(widget)
                self._column.addWidget(widget)
                widget.raise_()  # This gives it its place among the children, which Tab follows.
                widget.show()
        self.setVisible(bool(keys))


class Ends(QWidget):
    """The two ends of a range. Either may be left empty."""

    entered = Signal()  # One of its boxes has been given the focus.

    def __init__(
        self, title: str, unit: str, typed: Callable[[str, str], None], hints: Iterable[str]
    ) -> None:
        """`typed` is given "min" or "max", and the text without its unit."""
        super().__init__()
        self.boxes = {end: ValueBox(BOX_WIDTH, f"{title} {end}") for end in ("min", "max")}
        for (end, box), hint in zip(self.boxes.items(), hints, strict=True):
            box.setPlaceholderText(hint)
            box.installEventFilter(self)
            box.typed.connect(lambda text, end=end: typed(end, text.strip().removesuffix(unit).strip()))
        after = Caption(unit, "small")
        after.setFixedWidth(24)
        self.setLayout(row(self.boxes["min"], label("to", "small"), self.boxes["max"], after, spacing=TIGHT))
        self.setSizePolicy(self.sizePolicy().Policy.Fixed, self.sizePolicy().Policy.Fixed)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self.entered.emit()
        return False

    def show_ends(self, ends: Mapping[str, float], scale: float = 1) -> None:
        for end, box in self.boxes.items():
            box.show_text(f"{ends[end] * scale:.10g}" if end in ends else "")


class StatisticChooser(Chooser):
    """It turns the gauge of an amount into its mean, its median or any other percentile."""

    def __init__(self, on_choice: Callable[[Gauge], object]) -> None:
        about = "The mean, the median or a percentile. In nine matches of ten, it is at most p90."
        super().__init__("Statistic", on_choice=on_choice, about=about)
        self._mean: Gauge | None = None
        self._options: dict[str, list[Option]] = {}
        self.setFixedWidth(STATISTIC_WIDTH)
        self.setStyleSheet("QComboBox { font-size: 11px; padding-left: 5px; padding-right: 0; }")

    def show_gauge(self, gauge: Gauge) -> None:
        if gauge.mean != self._mean:
            self._mean = gauge.mean
            others = (each for each in range(1, 100) if each not in USUAL_STATISTICS)
            self._options = {
                heading: [
                    (each.statistic or "mean", each, "")
                    for each in (replace(gauge, percentile=at) for at in percentiles)
                ]
                for heading, percentiles in (("", USUAL_STATISTICS), ("Others", others))
            }
        self.offer(self._options, gauge)


class GaugeChooser(QWidget):
    """A metric, with its statistic if it is an amount."""

    def __init__(self, on_choice: Callable[[Gauge], object]) -> None:
        super().__init__()
        self.metrics = Chooser("Metric", on_choice=on_choice)
        self.statistic = StatisticChooser(on_choice)
        self.setLayout(row(self.metrics, self.statistic, spacing=TIGHT))

    def show_gauge(self, offered: Sequence[Gauge], design: Design, gauge: Gauge) -> None:
        self.metrics.offer(gauge_options(design, dict.fromkeys([*offered, gauge.mean])), gauge.mean)
        self.statistic.setVisible(not gauge.metric.share)
        if not gauge.metric.share:
            self.statistic.show_gauge(gauge)


def gauge_options(design: Design, offered: Collection[Gauge]) -> dict[str, list[Option]]:
    """Where there is a player, the headings name the roles and the player comes first."""
    game = design.game
    headings = {False: "The AI's", True: "Its opponent's"} if game.seats > 1 else {False: ""}
    if game.player_side:
        headings = {side != design.side: f"The {game.role(side).name.replace('_', ' ')}'s" for side in (1, 0)}
    return {
        heading: [(gauge.label, gauge, gauge.metric.help) for gauge in offered if gauge.of_opponent == whose]
        for whose, heading in headings.items()
    }


def rule_options(rules: Mapping[str, Parameter[Any]]) -> dict[str, list[Option]]:
    groups: dict[str, list[Option]] = {}
    for name, item in rules.items():
        groups.setdefault(item.group, []).append((item.title, name, item.help))
    return groups

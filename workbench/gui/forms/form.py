"""The fields of one class of settings."""

import re
from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.gui.forms.fields import Field, Strip, field_for
from workbench.gui.session.document import Document
from workbench.gui.theme import TIGHT
from workbench.gui.widgets.basic import label
from workbench.gui.widgets.inputs import Picker
from workbench.gui.widgets.layouts import column, tab_after
from workbench.model.errors import InputError
from workbench.model.knobs import Knob
from workbench.model.settings import Settings, Values

_MOST_AT_ONCE = 12  # Of more parameters, one group is shown at a time.


class Form(QWidget):
    """Fields are made when they are first shown, because a game can have hundreds of rules."""

    # It carries valid values, the edited one's title, and whether a drag goes on.
    edited = Signal(object, str, bool)

    def __init__(
        self,
        owner: str,
        settings: type[Settings],
        document: Document,
        follows: QWidget,
        strip_for: Callable[[Knob], Strip],
    ) -> None:
        """The Tab key leads here from `follows`."""
        super().__init__()
        self.settings = settings
        self._owner = owner
        self._document = document
        self._follows = follows
        self._strip_for = strip_for
        self.fields: dict[str, Field] = {}
        self.problem = label(style="problem", wrap=True)
        self.groups = Picker("Group of parameters")
        groups = dict.fromkeys(item.group for item in settings.parameters().values() if item.group)
        is_short = len(settings.parameters()) <= _MOST_AT_ONCE
        self._headings = {each: label(each, "small") for each in groups if is_short}
        self.groups.addItems([] if is_short else list(groups))
        self.groups.currentIndexChanged.connect(self._show_fields)
        self._values = self._reset_values = self._before_drag = settings.defaults()
        self._last_edit: tuple[str, Values] | None = None
        self._column = column(self.groups, *self._headings.values(), self.problem, spacing=TIGHT)
        self.setLayout(self._column)
        self.groups.setVisible(self.groups.count() > 0)
        self.problem.hide()
        document.changed.connect(self.problem.hide)

    def reveal(self, shown: bool) -> None:
        if shown and not self.fields:
            self._show_fields()
        self.setVisible(shown)

    def show_values(self, values: Values, reset_values: Values) -> None:
        if (values, reset_values) != (self._values, self._reset_values):
            self._values = values
            self._reset_values = reset_values
            self._fill()

    def _show_fields(self) -> None:
        self.problem.hide()
        for name, parameter in self.settings.parameters().items():
            wanted = parameter.group in ("", self.groups.currentText(), *self._headings)
            if wanted and name not in self.fields:
                self._add_field(name)
            if name in self.fields:
                self.fields[name].setVisible(wanted)
        self._fill()
        last = self._follows
        for widget in sorted([*self.fields.values(), self.groups], key=self._column.indexOf):
            last = tab_after(last, widget)

    def _add_field(self, name: str) -> None:
        field = self.fields[name] = field_for(Knob(self._owner, self.settings, name), self._strip_for)
        field.edited.connect(self._edit)
        field.refused.connect(self._refuse)
        field.held.connect(self._hold)
        group = field.parameter.group
        # A field goes before whatever follows its group.
        groups, ends = ["", *self._headings], [self.groups, *[*self._headings.values(), self.problem][1:]]
        self._column.insertWidget(
            self._column.indexOf(ends[groups.index(group)]) if group in groups else -1, field
        )

    def _fill(self) -> None:
        for name, field in self.fields.items():
            field.show_value(self._values[name], self._reset_values[name])
            if idle_because := field.parameter.idle_because:
                field.show_note(idle_because(self._values))

    def _edit(self, name: str, given: object, continued: bool) -> None:
        # A screen reader moves a slider without pressing it, so other edits may lie between two moves.
        continued &= self._last_edit == (name, self._values)
        # Each move starts again from before the drag, so that a value pushed aside springs back.
        if not continued:
            self._before_drag = self._values
        try:
            values = self.settings.moved(self._before_drag, name, given)
        except InputError as error:
            self._refuse(name, error)
        else:
            self.problem.hide()
            self._last_edit = name, values
            self.edited.emit(values, self.fields[name].parameter.title, continued)

    def _refuse(self, name: str, error: InputError) -> None:
        titles = self.settings.titles()
        self.problem.setText(re.sub(r"\w+", lambda word: titles.get(word[0], word[0]), str(error)))
        self._column.removeWidget(self.problem)
        self._column.insertWidget(self._column.indexOf(self.fields[name]) + 1, self.problem)
        self.problem.show()
        self._fill()

    def _hold(self, held: bool) -> None:
        self._document.dragging = held

"""The game's rules, folded away until they are wanted."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from workbench.gui.controls.fields import Strip
from workbench.gui.controls.forms import Form
from workbench.gui.session.document import Document
from workbench.gui.theme import icon
from workbench.gui.widgets import Caption, Card, enable, icon_button, row, tip
from workbench.model.knobs import RULES, Knob
from workbench.model.settings import Values
from workbench.stats.wording import changed_rules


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
        self.form.show_values(matchup.rules, matchup.game.rules.defaults())
        changes = changed_rules(matchup)
        self.summary.setText(", ".join(changes) or "Default")
        self.summary.setToolTip(tip(*changes))
        enable(self.reset_button, bool(changes))

    def _edit(self, values: Values, name: str, continued: bool) -> None:
        self._document.edit(self._document.setup.with_rules(values), f"change {name}", continued)

    def _reset(self) -> None:
        self._edit(self._document.setup.game.rules.defaults(), "rules", False)

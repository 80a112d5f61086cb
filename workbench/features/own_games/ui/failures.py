"""The matches that failed, in whichever tab they were played."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QListWidget, QPlainTextEdit, QPushButton, QWidget

from workbench.features.export.ui.preview import code_font
from workbench.gui.session.backend import Backend
from workbench.gui.theme import WIDE, colours, icon
from workbench.gui.timers import timer
from workbench.gui.widgets.basic import label, one_line, tip
from workbench.gui.widgets.dialogs import dialog_buttons
from workbench.gui.widgets.layouts import column
from workbench.model.failures import ALLOWED_FOR, Failures


def _total(failures: Failures) -> str:
    return f"Over all runs so far, including those for Targets, {failures}. {ALLOWED_FOR}"


class FailuresButton(QPushButton):
    """It is there only once something has failed. It gives no count, which would seem to be the batch's."""

    def __init__(self, backend: Backend) -> None:
        super().__init__("Show failed matches")
        self._backend = backend
        self.setObjectName("warning")
        self.setIcon(icon("warning", colours().warning))
        self.clicked.connect(self._show_details)
        self.hide()
        backend.tasks.changed.connect(self._refresh)
        timer(self, 0, self._refresh, once=True).start()  # It cannot be shown until it has a parent.

    def _refresh(self) -> None:
        failures = self._backend.workers.failures
        self.setToolTip(tip(_total(failures), "Click for their seeds and output."))
        self.setVisible(bool(failures))

    def _show_details(self) -> None:
        FailuresDialog(self._backend.workers.failures, self.window()).open()


class FailuresDialog(QDialog):
    def __init__(self, failures: Failures, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Failed matches")
        self.resize(760, 500)
        self.finished.connect(self.deleteLater)
        self._failures = sorted(failures.first, key=lambda each: each.match)
        self.list = QListWidget()
        self.details = QPlainTextEdit()
        self.list.setObjectName("boxed")
        self.list.setAccessibleName("Failed matches")
        self.list.addItems([one_line(str(each)) for each in self._failures])
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._show)
        self.details.setReadOnly(True)
        self.details.setFont(code_font())
        self.details.setAccessibleName("The job, and the end of the game's output")
        some = " The first of each kind are listed." if len(failures.first) < len(failures) else ""
        heading = label(_total(failures) + some, wrap=True)
        self.setLayout(column(heading, self.list, self.details, dialog_buttons(self, "Close"), margins=WIDE))
        self.list.setCurrentRow(0)

    def _show(self, number: int) -> None:
        self.details.setPlainText(self._failures[number].report)

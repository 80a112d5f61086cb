"""How far some matches have got, with a button that stops them or goes on."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QWidget

from workbench.gui.theme import TIGHT
from workbench.gui.widgets import Caption, column, enable, icon_button, row, show_icon

_STEPS = 1000


class RunProgress(QWidget):
    def __init__(self, stop: Callable[[], None], resume: Callable[[], None], *beside: QWidget) -> None:
        super().__init__()
        self._running = False
        self.button = icon_button(
            "stop", "Stop the matches, or go on", lambda: stop() if self._running else resume()
        )
        self.status = Caption(style="small")
        self.status.setMinimumHeight(self.button.sizeHint().height())
        self._bar = QProgressBar()
        self._bar.setTextVisible(False)
        self._bar.setMaximum(_STEPS)
        self.setLayout(column(row(self.button, self.status, *beside, spacing=TIGHT), self._bar, spacing=0))

    def show_progress(self, status: str, share: float, running: bool, ready: bool) -> None:
        self._running = running
        self.status.setText(status)
        self._bar.setValue(int(_STEPS * share))
        show_icon(self.button, "stop" if running else "done" if share == 1 else "play")
        enable(self.button, ready and (running or share < 1))

"""Messages across the top of the window. They never interrupt, and stay until dismissed or withdrawn."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QFrame, QWidget

from workbench.gui.theme import GAP, TIGHT, WIDE
from workbench.gui.timers import timer
from workbench.gui.widgets.basic import icon_button, label, push_button
from workbench.gui.widgets.layouts import column, row
from workbench.model.errors import InputError

BRIEF = "brief"  # A notice on this topic goes away by itself.
_BRIEF_MS = 4000


@dataclass(frozen=True)
class Notice:
    topic: str
    text: str = ""  # A notice without text withdraws the one on its topic.
    offer: str = ""
    accept: Callable[[], object] | None = None
    informative: bool = False  # It tells of work under way, and not of a problem.


class NoticeArea(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.shown: dict[str, NoticeBar] = {}
        self._column = column(spacing=TIGHT, margins=(GAP, 0, GAP, GAP))
        self.setLayout(self._column)
        self._fading = timer(self, _BRIEF_MS, lambda: self.post(Notice(BRIEF)), once=True)
        self.hide()

    def post(self, notice: Notice) -> None:
        """Replaces the notice on the same topic. One without text only removes it."""
        if earlier := self.shown.pop(notice.topic, None):
            earlier.hide()
            earlier.deleteLater()
        if notice.text:
            self.shown[notice.topic] = NoticeBar(notice, self)
            self._column.addWidget(self.shown[notice.topic])
        self.setVisible(bool(self.shown))
        if notice.topic == BRIEF and notice.text:
            self._fading.start()

    def clear(self) -> None:
        for topic in list(self.shown):
            self.post(Notice(topic))


class NoticeBar(QFrame):
    def __init__(self, notice: Notice, notices: NoticeArea) -> None:
        super().__init__()
        self.notice = notice
        self._notices = notices
        self.setObjectName("offer" if notice.accept or notice.informative else "notice")
        self.button = push_button(notice.offer, self._accept)
        dismiss = icon_button("close", "Dismiss", self._dismiss)
        layout = row(label(notice.text, wrap=True), self.button, dismiss, margins=(WIDE, TIGHT, TIGHT, TIGHT))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.button.setVisible(notice.accept is not None)

    def _dismiss(self) -> None:
        self._notices.post(Notice(self.notice.topic))

    def _accept(self) -> None:
        self._dismiss()
        try:
            if self.notice.accept:
                self.notice.accept()
        except InputError as error:
            self._notices.post(Notice(self.notice.topic, str(error)))

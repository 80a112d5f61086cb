"""Random things that a person might do in the window. None reaches outside the working folder."""

from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QSlider,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from tests.support.driver import LEFT, PAGES
from tests.support.trashless import FileWithoutTrash
from workbench.gui import files
from workbench.gui.theme import THEMES
from workbench.gui.window.file_commands import SavePresetDialog
from workbench.storage.games import game_titles

TEXTS = "0", "1", "2", "3", "7", "20", "0.05", "0,4", "0.9", "60%", "-1", "1e99", "nan", "", "<b>x</b> & y"
PLAYING_KEYS = "Up", "Down", "Left", "Right", "Space", "P", ".", "R", "[", "]", "W", "1", "2", "Tab"
SAVING_KEYS = "Ctrl+S", "Ctrl+Shift+S", "Ctrl+D", "Ctrl+E", "Ctrl+Alt+S"
OPENING_KEYS = {"Ctrl+O": "*.toml", "Ctrl+R": "*.replay", "Ctrl+Shift+O": "workbench.toml"}


class Monkey:
    """Each action returns a few words on what it did, or nothing if it found nothing to do it to."""

    def __init__(self, app, random):
        self.app = app
        self.random = random
        self._to_open = ""
        self._weights = {
            self.drag: 14, self.type: 9, self.pick: 10, self.push: 16, self.point: 12, self.run: 16,
            self.turn: 14, self.undo: 7, self.play: 12, self.save: 3, self.open: 1.5, self.pin: 1.5,
            self.answer: 6, self.change_game: 3, self.change_looks: 0.7,
        }  # fmt: skip

    def act(self):
        while not (done := self.random.choices(list(self._weights), self._weights.values())[0]()):
            pass
        return done

    def answering_dialogs(self):
        stack = ExitStack()
        watch = QTimer(interval=20)
        for owner, name, answer in (
            (QFileDialog, "getOpenFileName", lambda *_: (self._to_open, "")),
            (QFileDialog, "getOpenFileNames", lambda *_: ([*map(str, _files("*.replay"))], "")),
            (QFileDialog, "getExistingDirectory", lambda *_: self._folder()),
            (files, "QFile", FileWithoutTrash),
        ):
            stack.enter_context(patch.object(owner, name, answer))
        stack.enter_context(patch("workbench.gui.widgets.dialogs.ask_where_to_save", self._place_to_save))
        watch.timeout.connect(_answer_dialog)
        watch.start()
        stack.callback(watch.stop)
        return stack

    def drag(self):
        if slider := self._any(QSlider):
            done = f"drag {_name(slider)}"
            shares = [self.random.random() for _ in range(self.random.randint(1, 5))]
            self.app.drag(slider, *shares[:1], release=False)
            for share in shares[1:]:
                self.app.qtbot.wait(self.random.choice((1, 16, 70)))
                if not isValid(slider):  # a replay that was opening has changed the game
                    return done
                QTest.mouseMove(slider, QPoint(round(share * slider.width()), slider.height() // 2))
            QTest.mouseRelease(slider, LEFT)
            return done

    def type(self):
        if box := self._any(QLineEdit):
            self.app.type_into(box, text := self.random.choice(TEXTS), enter=self.random.random() < 0.8)
            return f"type {text!r} into {_name(box)}"

    def pick(self):
        if picker := self._any(QComboBox, lambda each: each.count() and each is not self.app.page.games):
            text, name = picker.itemText(number := self.random.randrange(picker.count())), _name(picker)
            if picker.model().index(number, 0).flags() & Qt.ItemFlag.ItemIsEnabled:
                self.app.pick(picker, text)
                return f"pick {text!r} as {name}"

    def push(self):
        if button := self._any(QAbstractButton, lambda each: not (hasattr(each, "menu") and each.menu())):
            name = _name(button)
            self.app.click(button, QPoint(min(8, button.width() // 2), button.height() // 2))
            return f"push {name}"

    def run(self):
        """Starts a search or an evolution, or stops it."""
        if button := self._any(QAbstractButton, lambda each: each.objectName() == "primary"):
            name = _name(button)
            self.app.click(button)
            return f"push {name}"

    def point(self):
        """Clicks on a row, a tab, a plot, a timeline or an arena."""

        def takes_clicks(widget):
            handlers = {"mousePressEvent", "mouseReleaseEvent"}
            ours = (kind for kind in type(widget).__mro__ if kind.__module__.startswith("workbench"))
            listens = any(handlers & vars(kind).keys() for kind in ours) and not isinstance(widget, QSlider)
            return listens or isinstance(widget, QAbstractItemView | QTabBar) or hasattr(widget, "canvas")

        if widget := self._any(QWidget, takes_clicks):
            name, widget = _name(widget), getattr(widget, "canvas", widget)
            if isinstance(widget, QAbstractItemView) or hasattr(widget, "scene"):
                widget = widget.viewport()
            place = (self.random.randrange(max(1, side)) for side in widget.size().toTuple())
            self.app.click(widget, QPoint(*place))
            return f"click in {name}"

    def turn(self):
        return self._press(f"F{self.random.randint(1, len(PAGES))}")

    def undo(self):
        return self._press(*self.random.choices(("Ctrl+Z", "Ctrl+Y"), (2, 1), k=self.random.randint(1, 4)))

    def play(self):
        page = self.app.page
        if page.clock:
            page.pages[page.current].setFocus()
            return self._press(*self.random.choices(PLAYING_KEYS, k=self.random.randint(1, 5)))

    def save(self):
        return self._press(self.random.choice(SAVING_KEYS))

    def open(self):
        keys, pattern = self.random.choice(list(OPENING_KEYS.items()))
        if paths := _files(pattern):
            self._to_open = str(self.random.choice(paths))
            return f"{self._press(keys)} for {self._to_open}"

    def answer(self):
        """Takes up the offer of a notice, or else dismisses it."""
        if bars := list(self.app.window.notices.shown.values()):
            bar = self.random.choice(bars)
            self.app.click(bar.button if bar.notice.accept else bar.findChildren(QAbstractButton)[-1])
            return f"answer {bar.notice.text!r}"

    def pin(self):
        return self._press(self.random.choice(("Ctrl+B", "Ctrl+Shift+B")))

    def change_game(self):
        return self._press(f"Ctrl+{self.random.randint(1, len(game_titles()))}")

    def change_looks(self):
        self.app.window.set_theme(theme := self.random.choice(THEMES))
        self.app.window.resize(self.random.randint(1100, 1280), self.random.randint(640, 720))
        return f"take the {theme} theme"

    def _press(self, *keys):
        for each in keys:
            self.app.press(each)
        return f"press {' '.join(keys)}"

    def _any(self, kind, fits=lambda widget: True):
        """Picks a usable widget. The sliders are always there, so the tab's own get an equal chance."""
        page = self.app.page
        area = self.random.choice((page, page.pages[page.current]))
        usable = [each for each in area.findChildren(kind) if each.isVisible() and each.isEnabled()]
        return self.random.choice([each for each in usable if fits(each)] or [None])

    def _folder(self):
        (folder := Path(f"folder {self.random.randrange(3)}").resolve()).mkdir(exist_ok=True)
        return str(folder)

    def _place_to_save(self, parent, name, kind, suffix, folder=None):
        return (folder or Path.cwd()) / f"saved-{self.random.randrange(3)}.{suffix}"


def _answer_dialog():
    if dialog := QApplication.activeModalWidget():
        parent = dialog.parentWidget().window()
        dialog.accept() if isinstance(dialog, SavePresetDialog) else dialog.reject()
        parent.activateWindow()


def _files(pattern):
    """Looks in the working folder and the home beside it."""
    return sorted(Path.cwd().parent.rglob(pattern))


def _name(widget):
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    return widget.accessibleName() or text or type(widget).__name__

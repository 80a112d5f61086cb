"""Adds the button and the menu entry that train the supplied bot."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu, QWidget

from workbench.features.run.ui.plugin import RunPlugin
from workbench.gui.plugins import Plugin, SidebarExtras
from workbench.gui.session.session import Session
from workbench.gui.session.task_slot import TaskSlot
from workbench.gui.theme import TIGHT
from workbench.gui.widgets.basic import add_command, label, push_button
from workbench.gui.widgets.layouts import card
from workbench.model.errors import InputError

if TYPE_CHECKING:
    from workbench.features.bot.api import Training

_ABOUT = "The bot learns to play this game, and then stands in for a person."


class BotPlugin(Plugin):
    """What it imports for training is slow to load, so only games with the bot do."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._game = session.game
        self._host = session.host
        self._run = session.plugin(RunPlugin).state
        self.training: TaskSlot[Training] = TaskSlot(session.backend, self)
        self._was_offered = False

    @property
    def busy(self) -> bool:
        return self.training.running

    def extend_sidebar(self, extras: SidebarExtras) -> None:
        if not self._game.can.train_bot:
            return
        button = push_button("Train the bot…", about=_ABOUT)
        button.clicked.connect(lambda: self.train(button.window()))
        if self._has_lesson():
            extras.under_pickers_of_b.append(button)
        else:  # The player's sliders may be out of sight, and nothing works until this is done.
            button.setObjectName("primary")
            text = label("The bot has yet to learn this game.", "muted", wrap=True)
            extras.under_game.append(card(text, button, spacing=2 * TIGHT))

    def extend_menus(self, file: QMenu, game: QMenu, window: QWidget) -> None:
        if self._game.can.train_bot:
            add_command(file, "&Train the bot…", "Ctrl+Shift+T", partial(self.train, window))
            add_command(game, "&Train the bot…", "", partial(self.train, window))
            # Without a lesson every match would fail, so training is offered first, but only once.
            if not (self._was_offered or self._has_lesson()):
                self._was_offered = True
                QTimer.singleShot(0, self, partial(self.train, window))

    def snapshot(self) -> object:
        return self._was_offered

    def restore(self, snapshot: bool, same_game: bool) -> None:
        self._was_offered = snapshot

    def train(self, window: QWidget) -> None:
        """Until the dialog closes, other matches wait, and so does the reload that a new lesson causes."""
        from workbench.features.bot.ui.dialog import TrainingDialog

        self.training.show(None)
        dialog = TrainingDialog(self.training, self._has_lesson(), window)
        dialog.finished.connect(self._go_on)
        self.destroyed.connect(dialog.deleteLater)
        self._host.pause_reloading(True)
        dialog.finished.connect(self._run.hold())
        dialog.open()

    def close(self) -> None:
        self.training.close()

    def _go_on(self) -> None:
        self.training.stop()
        self._host.pause_reloading(False)

    def _has_lesson(self) -> bool:
        from workbench.features.bot.api import plan_training

        try:
            return plan_training(self._game).path.is_file()
        except InputError:  # The matches meet the same error, and show it.
            return False


PLUGIN = BotPlugin

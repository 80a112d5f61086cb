"""Chooses the game."""

from PySide6.QtCore import Qt, Signal

from workbench.gui.controls.inputs import Picker
from workbench.gui.widgets import one_line, tip
from workbench.model.game import Game
from workbench.storage.listings import list_games


class GamePicker(Picker):
    chosen = Signal(str)

    def __init__(self, current: Game) -> None:
        super().__init__("Game")
        self.setObjectName("game")
        for number, game in enumerate(list_games()):
            self.addItem(one_line(game["title"]), game["name"])
            self.setItemData(number, tip(game.get("path") or game["help"]), Qt.ItemDataRole.ToolTipRole)
        self.show_game(current)
        self.setToolTip(tip(current.help, "Each game keeps its own settings and history."))
        self.activated.connect(self._choose)

    def show_game(self, game: Game) -> None:
        self.setCurrentIndex(self.findData(game.name))

    def _choose(self) -> None:
        self.chosen.emit(self.currentData())

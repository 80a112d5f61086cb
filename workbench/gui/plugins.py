"""What a feature may add to the window. Each has a subclass of `Plugin` in its `ui/plugin.py`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from itertools import combinations
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QWidget

from workbench import features
from workbench.gui.forms.fields import Strip
from workbench.gui.widgets.inputs import Picker
from workbench.gui.widgets.layouts import Card
from workbench.model.game import Game
from workbench.model.jobs import Setup
from workbench.model.knobs import Knob
from workbench.storage.games import GameFinder


class Tab(NamedTuple):
    title: str
    key: int  # F1 opens tab 1, and tabs stand in this order.
    needs: str = ""  # This tells the user of a game that has no such tab what it would take.


class Footer(Card):
    """A card that stays in view under the sliders."""

    def keep_within(self, height: int) -> None:
        raise NotImplementedError


@dataclass
class SidebarExtras:
    """These are the places beside the sliders that features fill."""

    under_game: list[QWidget] = field(default_factory=list)
    pickers_of_a: dict[str, Picker] = field(default_factory=dict)  # The keys are their captions.
    under_pickers: list[QWidget] = field(default_factory=list)
    under_pickers_of_b: list[QWidget] = field(default_factory=list)
    over_slider: Callable[[Knob], Strip] = lambda knob: Strip("")
    footer: Footer | None = None


class Plugin(QObject):
    """One is made for each session, as `Subclass(session)`, and hands the feature's state what it needs.

    Every hook is optional. Widgets are made again when the theme changes, so they hold no state.
    """

    tab: ClassVar[Tab | None] = None

    @property
    def has_tab(self) -> bool:
        """Tells whether the tab is of use for this game."""
        return True

    @property
    def busy(self) -> bool:
        """Tells whether the user is waiting for its matches. Idle work then stands back."""
        return False

    @property
    def unapplied(self) -> list[Setup]:
        """Returns settings that it has found, and that History should keep when the session closes."""
        return []

    def make_page(self) -> QWidget:
        """It is called when the tab is first shown. Import the page here, so that the window opens sooner."""
        raise NotImplementedError

    def extend_sidebar(self, extras: SidebarExtras) -> None:
        """Adds widgets beside the sliders."""

    def extend_menus(self, file: QMenu, game: QMenu, window: QWidget) -> None:
        """Adds to the File menu, and to the menu beside the game's name. Dialogs belong to `window`."""

    def start(self) -> None:
        """Is called once the window is listening, so that notices will be seen."""

    def snapshot(self) -> object:
        """Returns what was ticked, typed or found, for when the user comes back to this game."""
        return None

    def restore(self, snapshot: Any, same_game: bool) -> None:
        """Takes up a snapshot. Without `same_game` the game may have been edited, so figures do not hold."""

    def hand_over(self) -> object:
        """Gives up work that outlasts a reload of the game. The next session's `take_over` gets it."""
        return None

    def take_over(self, work: Any, game_changed: bool) -> None:
        """The game may have other parameters now, or even other seats."""

    def close(self) -> None:
        """Ends its tasks, and waits for them."""

    @classmethod
    def opens(cls, path: Path) -> bool:
        """Tells whether the file is this feature's. If it can be, the next two hooks are needed too."""
        return False

    @classmethod
    def game_of_file(cls, path: Path, find_game: GameFinder) -> Game | None:
        """Returns the game for the first window, if that matters. A bad file raises InputError."""
        raise NotImplementedError

    def open_file(self, path: Path) -> None:
        raise NotImplementedError


def plugin_classes() -> dict[str, Any]:
    """Returns them by the name of their feature, in the features' order."""
    return {name: import_module(f"workbench.features.{name}.ui.plugin").PLUGIN for name in features.FEATURES}


def tabs() -> list[Tab]:
    """Returns them in order. Two with one key or one title are refused, since one could not be reached."""
    found = sorted((each.tab for each in plugin_classes().values() if each.tab), key=lambda tab: tab.key)
    for first, second in combinations(found, 2):
        if first.key == second.key or first.title == second.title:
            raise ValueError(f"each tab needs a key and a title of its own, unlike {first} and {second}")
    return found

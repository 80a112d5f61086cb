"""Adds the Explore tab to the window, and a response curve to each slider."""

from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.features.explore.ui.curve_strip import BandHint, CurvePicker, CurveStrip
from workbench.features.explore.ui.curves import Curves
from workbench.features.explore.ui.state import ExploreOptions, ExploreState
from workbench.gui.plugins import Plugin, SidebarExtras, Tab
from workbench.gui.session.session import Session


class ExplorePlugin(Plugin):
    tab = Tab("Explore", 3)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._preferences = session.host.preferences
        self.state = ExploreState(session.document, session.backend, self)
        self.curves = Curves(session.document, session.backend, session.is_busy, self)

    @property
    def busy(self) -> bool:
        return self.state.busy

    def make_page(self) -> QWidget:
        from workbench.features.explore.ui.page import ExplorePage

        return ExplorePage(self.state)

    def extend_sidebar(self, extras: SidebarExtras) -> None:
        game = self.state.backend.game
        extras.pickers_of_a["Curves"] = picker = CurvePicker(self.state.document, self.curves)
        extras.under_pickers.append(BandHint(self.state.document, self.curves))
        extras.over_slider = partial(CurveStrip, self.curves)
        self._preferences.keep(f"curves/{game.name}", picker, picker.currentData, picker.restore)

    def snapshot(self) -> ExploreOptions:
        return self.state.options

    def restore(self, snapshot: ExploreOptions, same_game: bool) -> None:
        self.state.options = snapshot

    def close(self) -> None:
        self.state.close()
        self.curves.close()


PLUGIN = ExplorePlugin

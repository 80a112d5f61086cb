"""Offers to apply values under the sliders, after a tuning and in the File menu."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from workbench.features.apply.planning import can_undo, preset_of
from workbench.features.design.ui.plugin import DesignPlugin
from workbench.gui.plugins import Plugin, SidebarExtras
from workbench.gui.session.session import Session
from workbench.gui.widgets.basic import add_command, commit_typing, push_button
from workbench.model.presets import Preset

_ABOUT = "Write the sliders' values into the project's own files. You see the changes first (Ctrl+Shift+A)."


class ApplyPlugin(Plugin):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._document = session.document
        self._game = session.game
        session.plugin(DesignPlugin).state.apply_wanted.connect(self._offer)

    def extend_sidebar(self, extras: SidebarExtras) -> None:
        if self._game.can.take_values:
            extras.under_pickers.append(push_button("Apply to project…", self._offer_sliders, _ABOUT))

    def extend_menus(self, file: QMenu, game: QMenu, window: QWidget) -> None:
        self._window = window
        if self._game.can.take_values:
            add_command(file, "App&ly to project…", "Ctrl+Shift+A", self._offer_sliders)
            undo = add_command(file, "&Undo the last apply…", "", partial(self._offer, None))
            file.aboutToShow.connect(lambda: undo.setEnabled(can_undo(self._game)))

    def _offer_sliders(self) -> None:
        commit_typing()
        self._offer(preset_of(self._document.setup))

    def _offer(self, preset: Preset | None) -> None:
        from workbench.features.apply.ui.dialog import ApplyDialog

        ApplyDialog(self._game, preset, self._window).open()


PLUGIN = ApplyPlugin

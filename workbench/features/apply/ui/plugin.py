"""Applying adds nothing to the window."""

from workbench.gui.plugins import Plugin
from workbench.gui.session.session import Session


class ApplyPlugin(Plugin):
    def __init__(self, session: Session) -> None:
        super().__init__(session)


PLUGIN = ApplyPlugin

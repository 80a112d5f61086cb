"""What happens when one session gives way to the next."""

import gc
import weakref

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QFileDialog

import workbench
from tests.support.helpers import write

pytestmark = pytest.mark.quick


def test_nothing_holds_on_to_the_document_of_a_closed_session(app):
    app.set_up(matches=100)
    app.finish()
    closed = weakref.ref(app.session.document)
    app.window.sessions.open(write("game/workbench.toml", "format = 1\nmatches = 100").parent.resolve())
    for _ in range(3):  # Each of these may free more for the other.
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
    assert closed() is None


def test_a_replay_opens_although_the_game_was_reloaded_while_it_was_being_chosen(app, monkeypatch):
    workbench.save_replay(workbench.record("bump", set={"rules.points_to_win": 1}), "short.replay")

    def choose(*_):
        app.window.sessions.reload_game()
        return "short.replay", ""

    monkeypatch.setattr(QFileDialog, "getOpenFileName", choose)
    app.press("Ctrl+R")
    app.until(lambda: not app.session.tasks.busy)
    assert (app.page.current, app.page.clock.replay.path.name) == ("Replays", "short.replay")

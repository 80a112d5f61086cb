"""Applying in the window. No match is needed for that, so none is played."""

from pathlib import Path

import pytest
from PySide6.QtWidgets import QPushButton

import workbench
from tests.support.zoo import contents, edit, zoo
from workbench.features.apply.ui.dialog import ApplyDialog
from workbench.features.design.ui.plugin import DesignPlugin
from workbench.features.run.ui.measurements import Measurements


@pytest.fixture
def window(app, monkeypatch):
    monkeypatch.setattr(Measurements, "_follow_settings", lambda self: None)
    app.window.sessions.add_game(zoo(folder="zoo").resolve())
    app.until(lambda: app.session.game.name == "zoo")
    return app


def press_apply(app):
    (button,) = (each for each in app.page.findChildren(QPushButton) if each.text() == "Apply to project…")
    app.click(button)
    return app.window.findChild(ApplyDialog)


def test_the_sliders_are_written_after_their_diff_was_shown_and_can_be_put_back(window):
    before = contents("zoo")
    document = window.session.document
    document.edit(workbench.set_up(document.setup, set={"a.hp": 30, "rules.gap": 1.5}), "change")
    dialog = press_apply(window)
    assert "-wait_time = 2.0\n+wait_time = 1.5" in dialog.diff.toPlainText()
    assert dialog.heading.text() == "This changes 2 values in 3 files of zoo."
    assert contents("zoo") == before

    edit("zoo/goblin.tscn", "radius = 12.0", "radius = 13.0")
    window.click(dialog.write_button)
    assert "has changed since the diff was made" in dialog.problem.text()
    assert "hp = 20" in Path("zoo/goblin.tscn").read_text()
    window.click(dialog.write_button)
    assert dialog.heading.text() == "Wrote 2 values in 3 files."
    window.until(lambda: window.session.game.rules.defaults()["gap"] == 1.5)
    assert window.params()["hp"] == 30

    window.click(dialog.undo_button)
    assert "+wait_time = 2.0" in dialog.diff.toPlainText()
    window.click(dialog.write_button)
    edit("zoo/goblin.tscn", "radius = 13.0", "radius = 12.0")
    assert contents("zoo") == before


def test_an_edit_made_since_a_tuning_is_kept_unless_the_user_says_otherwise(window):
    tuned = workbench.set_up(window.session.game, set={"a.hp": 30}).as_preset(0)
    edit("zoo/actor.gd", "patience = 7", "patience = 12")
    window.session.plugin(DesignPlugin).state.apply_wanted.emit(tuned)
    dialog = window.window.findChild(ApplyDialog)
    assert "var patience" not in dialog.diff.toPlainText()
    assert "patience" in dialog.notes.text()
    dialog.keep.click()
    assert "+var patience = 7" in dialog.diff.toPlainText()
    assert "would undo that" in dialog.problem.text()


def test_a_godot_game_is_offered_godots_export_first(window):
    window.page.turn_to("Export")
    name, button = next(iter(window.page.pages["Export"].destination.formats.items()))
    assert (name, button.isChecked()) == ("godot", True)

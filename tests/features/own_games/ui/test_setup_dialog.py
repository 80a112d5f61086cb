"""Setting up a Godot project in the window, with real Godot."""

import shutil
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.support.helpers import ROOT, program, write
from workbench.features.own_games.ui.setup_dialog import SetupDialog
from workbench.storage import games


def test_guesses_are_corrected_proved_and_changed_later(app):
    program("godot4")
    games.follow_edits(False)
    shutil.copytree(ROOT / "examples/graveyard", "Grave yard")
    write("Grave yard/.godot/global_script_class_cache.cfg", "list=[]")  # This spares the import.
    app.session.plugins["own_games"].set_up_godot(app.window)
    dialog = app.window.findChild(SetupDialog)
    app.type_into(dialog.folder, f'"{Path("Grave yard").resolve()}"')
    app.until(dialog.play.isEnabled)
    assert (dialog.player.currentText(), dialog.lost.texts) == ("Hero", ["Hero:died"])

    dialog.lost.boxes[0].setEditText("Hero:dead")
    app.click(dialog.play)
    app.until(dialog.problem.text)
    assert "the nearest are died" in dialog.problem.text()
    assert not Path("Grave yard/game.toml").exists()
    dialog.lost.boxes[0].setEditText("Hero:hp <= 0")
    app.click(dialog.play)
    app.until(lambda: "Player lost after" in dialog.verdict.text())

    rows = dialog.numbers.list
    rows.setCurrentItem(rows.findItems("Bat: speed", Qt.MatchFlag.MatchExactly)[0])
    QTest.keyClick(rows, Qt.Key.Key_Space)
    app.click(dialog.close_button)
    app.until(lambda: app.session.game.name == "grave_yard")
    assert {"zombie_speed", "bat_speed"} & app.session.game.pointing.params.keys() == {"zombie_speed"}

    app.until(lambda: not app.window.findChild(SetupDialog))
    app.session.plugins["own_games"].change_setup(app.window)
    dialog = app.window.findChild(SetupDialog)
    app.until(dialog.play.isEnabled)
    assert dialog.lost.texts == ["Hero:hp <= 0"]
    dialog.reject()

"""Training the bot in the window. A stand-in trains, and Godot plays the window's own matches."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtWidgets import QPushButton

from tests.support.driver import stalling
from tests.support.helpers import ROOT, program, write
from workbench.features.bot.api import TrainingStage
from workbench.features.bot.exams import Exam
from workbench.features.bot.practice import Attempt
from workbench.features.bot.ui import dialog as dialogs
from workbench.storage import games

GAME = """format = 1
name = "graveyard"
command = [{godot}, "--headless", "--fixed-fps", "60", "--script", "res://addons/workbench/runner.gd", "--",
    "res://addons/workbench/pointed/match.gd"]
sources = ["*.gd"]
match = {{ scene = "level.tscn", player = "Hero", lost = ["Hero:died"], seconds = 60 }}
[roles.enemy]
[roles.player]
"""
SECONDS = {"idle": 5, "random": 4, "beginner": 10, "regular": 20, "expert": 60}


def learn(first, workers, token):
    yield replace(first, stage=TrainingStage.PRACTISING, matches=12)
    if not token.cancelled:
        write(first.path, "{}")
        attempts = {name: (Attempt("lost", each, None, {}),) * 8 for name, each in SECONDS.items()}
        exam = Exam(first.game.pointing.match, attempts)
        yield replace(first, stage=TrainingStage.DONE, lesson={"kinds": {}}, exam=exam)


@pytest.fixture
def graveyard(app):
    games.follow_edits(False)
    shutil.copytree(ROOT / "examples/graveyard", "g")
    shutil.copytree(ROOT / "workbench/templates/godot/addons", "g/addons")
    path = write("g/game.toml", GAME.format(godot=json.dumps(str(program("godot4")))))
    app.window.sessions.add_game(path.resolve())
    app.until(lambda: app.session.game.name == "graveyard")
    return app


def train_button(app):
    return next((each for each in app.page.findChildren(QPushButton) if "Train" in each.text()), None)


def test_only_a_game_with_the_bot_offers_it(app):
    assert not train_button(app)


def test_it_can_be_stopped_and_the_window_then_follows_a_new_lesson(graveyard, monkeypatch):
    app = graveyard
    session = app.session
    assert train_button(app).objectName() == "primary"
    app.until(lambda: app.window.findChild(dialogs.TrainingDialog))  # It opens by itself.
    dialog = app.window.findChild(dialogs.TrainingDialog)
    monkeypatch.setattr(dialogs, "follow_training", stalling(learn, lambda _: True))
    dialog.minutes.setCurrentText("5 minutes")
    app.click(dialog.button)
    training = session.plugins["bot"].training
    app.until(lambda: training.latest.matches and not app.measurements.running)
    assert (training.latest.minutes, dialog.button.text(), session.is_busy()) == (5, "Stop", True)
    app.click(dialog.button)
    app.until(lambda: "nothing was saved" in dialog.verdict.text())
    assert not Path("g/workbench_bot.json").exists()

    monkeypatch.setattr(dialogs, "follow_training", learn)
    app.click(dialog.button)
    app.until(lambda: "has learnt this game" in dialog.verdict.text())
    assert [each[0] for each in dialog.table.rows[1:]] == list(SECONDS)
    assert dialog.table.rows[-1] == ["expert", "8", "at least 60.0 s"]
    app.window.sessions.reloader._reload_if_changed()
    assert not app.window.sessions.reloader.busy

    app.click(dialog.close_button)
    app.until(lambda: app.session is not session)
    assert app.session.source_hash != session.source_hash
    assert app.page.players[1].isAncestorOf(train_button(app))

"""The baseline in the window keeps the figures that were pinned."""

from pathlib import Path

import pytest

import workbench
from tests.support.driver import ENDLESS
from tests.support.duel import duel
from tests.support.helpers import write


@pytest.fixture
def game(app):
    app.window.sessions.add_game(path := duel())
    app.until(lambda: app.setup.game.name == "duel")
    return path


def reload(app, game, old, new):
    program, session = game.with_name("duel.py"), app.session
    assert old in program.read_text()
    write(program, program.read_text().replace(old, new))
    app.until(lambda: app.session is not session)


def test_an_edit_to_the_game_shows_as_a_difference(app, game):
    pinned = app.finish()
    app.click(app.results.bar.pin_button)
    assert not app.results.bar.also_changed.isVisible()
    reload(app, game, "in range(5)) for player", "in range(2)) for player")
    assert app.finish().metrics["hits"] != pinned.metrics["hits"]
    assert app.measurements.baseline.metrics == pinned.metrics
    assert "noise" not in app.results.tiles["hits"].change.text()
    assert app.results.bar.also_changed.text() == "Differences include the effect of an edited game."

    app.click(app.results.bar.pin_button)
    assert app.measurements.baseline is app.finish()
    app.press("Ctrl+Z")
    assert app.measurements.baseline.metrics == pinned.metrics


def test_another_opponent_is_named(app):
    app.set_up(matches=200)
    app.finish()
    app.click(app.results.bar.pin_button)
    app.set_up(a="easy", b="beginner")
    assert app.results.bar.also_changed.isVisible()
    assert "another opponent" in app.results.bar.also_changed.text()


def test_a_baseline_that_is_cut_short_keeps_what_it_had(app):
    app.set_up(matches=ENDLESS)
    app.click(app.results.bar.pin_button)
    app.until(lambda: app.measurements.baseline)
    app.window.sessions.reload_game()
    assert app.measurements.baseline is app.session.document.project.pinned.result


def test_a_project_gets_its_baselines_figures_and_follows_their_file(app):
    write("game/workbench.toml", "format = 1\nmatches = 200\n[baseline]\na = 'hard'\nmatches = 200")
    app.window.sessions.open(Path("game").resolve())
    app.until(lambda: app.session.document.project.pinned)
    assert workbench.open_project("game").pinned.result.metrics == app.measurements.baseline.metrics
    assert not app.session.files.project_unsaved

    setup = workbench.set_up("bump", "easy", matches=100)
    workbench.pin_baseline(setup, workbench.run(setup), "game")
    app.until(lambda: app.measurements.baseline and app.measurements.baseline.matches == 100)
    app.click(app.results.bar.unpin_button)
    app.press("Ctrl+Alt+S")
    assert not Path("game/workbench.baseline.json").exists()

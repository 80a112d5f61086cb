"""The user's own games in the window."""

from pathlib import Path

import pytest
from PySide6.QtCore import QFileSystemWatcher, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

import workbench
from tests.support.driver import Driver, painted_in
from tests.support.duel import DESIGN, GAME, duel, hanging, played
from tests.support.helpers import write
from workbench.features.own_games.ui.dialogs import CheckDialog, NewGameDialog, WorkersDialog
from workbench.features.own_games.ui.failures import FailuresButton, FailuresDialog
from workbench.features.own_games.ui.kept_results import ReusedCaption
from workbench.gui.application import first_window
from workbench.gui.theme import colours
from workbench.storage import games


@pytest.fixture
def add(app, monkeypatch):
    games.follow_edits(False)

    def add_game(path):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        app.press("Ctrl+G")
        app.until(lambda: not app.window.sessions.reloader.busy)
        return path

    return add_game


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    write(path, text.replace(old, new))


def save(app, path, old, new):
    """Edits it, and waits for the window to take it up."""
    session = app.session
    edit(path, old, new)
    app.until(lambda: app.session is not session)


def choose(app, text):
    (action,) = (
        each for each in app.page.game_menu.actions() if each.text().replace("&", "").startswith(text)
    )
    action.trigger()


def test_a_program_gets_sliders_figures_an_arena_and_replays(app, add):
    game = add(duel())
    app.enter("aim", "0.8")
    assert app.finish().to_dict() == workbench.run(game, set={"a.aim": 0.8}).to_dict()
    arena = app.tuning.arena
    app.until(lambda: arena.view.isVisible() and not app.playback.banner)
    assert len(painted_in(arena.view, colours().b)) > 200
    assert (app.page.games.currentText(), app.playing) == ("Duel", None)

    app.click(app.results.tiles["win_rate"])
    viewer = app.replays.viewer
    app.until(lambda: not viewer.empty)
    assert (viewer.synopsis.winner, viewer.synopsis.start["a"]["params"]) == (0, {"aim": 0.8})
    assert not app.page.pages["Replays"].player.take_over_button.isEnabled()
    for tab in "Design", "Explore", "Compare", "Export":
        app.turn_to(tab)
    assert app.notices == []


def test_a_game_without_scenes_says_so_and_can_still_use_its_own_window(app, add):
    game = add(duel(GAME.replace("default = false", "default = true")))
    arena = app.tuning.arena
    app.until(lambda: "reports no scenes" in arena.words.text())
    app.press("P")
    app.finish()
    jobs = len(played(game))
    app.click(arena.window_button)
    app.until(lambda: len(played(game)) == jobs + 1)


def test_failures_are_shown_apart_with_seed_and_output(app, add):
    add(duel())
    app.pick(app.results.bar.inputs.matches, "30")
    app.set_up(set={"rules.fault": "crash"})
    failures = app.finish().failures
    assert app.results.bar.progress.status.text() == f"{len(failures)} failed · 30 matches"
    app.until(app.page.findChild(FailuresButton).isVisible)
    app.click(app.page.findChild(FailuresButton))
    (dialog,) = app.window.findChildren(FailuresDialog)
    assert dialog.list.count() == len(failures)
    assert "playing seed" in dialog.details.toPlainText()


def test_failures_and_reuse_are_still_told_after_a_change_of_theme(app, add):
    add(duel())
    app.pick(app.results.bar.inputs.matches, "30")
    app.finish()
    app.pick(app.results.bar.inputs.matches, "100")
    app.finish()
    app.set_up(set={"rules.fault": "crash"})
    app.finish()
    notes = FailuresButton, ReusedCaption
    app.until(lambda: all(app.page.findChild(kind).isVisible() for kind in notes))
    app.session.backend.tasks.blockSignals(True)  # No task has any more news.
    app.window.set_theme("Light")
    app.until(lambda: all(app.page.findChild(kind).isVisible() for kind in notes))


def test_no_process_outlives_a_stop_or_the_window(app, add):
    game = add(duel())
    app.playback.watchable = False
    app.set_up(set={"rules.fault": "hang"})
    for ending in lambda: app.click(app.results.bar.progress.button), app.window.close:
        app.measurements.resume()
        app.until(lambda: hanging(game))
        ending()
        app.until(lambda: not hanging(game))


def test_saving_a_source_or_the_declaration_brings_new_results_and_keeps_the_sliders(app, add):
    game = add(duel(GAME + "[params.luck]\nmin = 0\nmax = 9\ndefault = 1"))
    app.enter("aim", "0.2")
    app.enter("luck", "8")
    app.dwell()
    save(app, game.with_name("duel.py"), 'player["aim"]', "1")
    assert app.finish().metrics["accuracy"].value == 1
    assert app.params() == {"aim": 0.2, "luck": 8}

    save(app, game, "max = 9\ndefault = 1", "max = 5\ndefault = 2")
    assert (app.params(0), app.params(1)) == ({"aim": 0.2, "luck": 2}, {"aim": 0.5, "luck": 2})
    assert "Duel has changed, and no longer takes luck = 8." in app.notices
    assert [trial.setup.title(0) for trial in app.session.history.entries][-1] == "Default (edited)"
    assert not app.setup.edited(1)


def test_a_change_in_an_unlisted_file_brings_new_results_and_reuse_is_told(app, add):
    source = (game := duel()).with_name("duel.py")
    edit(source, 'player["aim"]', 'player["aim"] * float(Path("edge").read_text())')
    edge = write(game.with_name("edge"), "1")
    add(game)
    app.pick(app.results.bar.inputs.matches, "100")
    app.dwell()
    app.pick(app.results.bar.inputs.matches, "300")
    caption = app.page.findChild(ReusedCaption)
    app.until(lambda: caption.isVisible() and "earlier results were reused" in caption.text())
    assert app.finish().metrics["accuracy"].value < 1
    app.dwell()
    session = app.session
    write(edge, "2")
    app.pick(app.results.bar.inputs.matches, "100")
    app.until(lambda: app.session is not session)
    assert app.finish().metrics["accuracy"].value == 1
    assert not app.page.findChild(ReusedCaption).isVisible()
    assert [each.figures for each in app.session.history.entries if len(each.setup.job.matches) == 300] == [
        {}
    ]


def test_a_game_that_ignores_its_seed_shows_the_cause_and_no_figure(app, add, monkeypatch):
    monkeypatch.setattr("workbench.backends.copies._SEARCH_SECONDS", 0)
    edit((game := duel()).with_name("duel.py"), 'random.Random(job["seed"])', "random.Random(0)")
    add(game)
    app.until(lambda: any("Duel ignores its seed" in text for text in app.notices))
    assert app.measurements.result is None


def test_an_edit_that_a_batch_meets_first_reloads_the_game_without_an_error(app, add):
    game, told = add(duel()), []
    app.finish()
    app.session.document.noticed.connect(told.append)
    app.window.sessions.reloader.findChild(QFileSystemWatcher).blockSignals(True)
    session = app.session
    edit(game.with_name("duel.py"), 'player["aim"]', "1")
    app.enter("aim", "0.2")
    app.until(lambda: app.session is not session)
    assert app.finish().metrics["accuracy"].value == 1
    assert not any(notice.text for notice in told)


def test_a_baseline_keeps_its_values_when_a_default_changes(app, add):
    game = add(duel())
    app.finish()
    app.click(app.results.bar.pin_button)
    save(app, game, "default = 0.5", "default = 0.9")
    assert app.params() == {"aim": 0.9}
    assert app.session.document.project.baseline.matchup.players[0].params == {"aim": 0.5}


def test_a_stepped_game_reloads_and_an_error_keeps_the_last_good_version(app, add, dice):
    game = add(dice())
    before, good = app.finish().metrics["pips"].value, app.setup.game
    edit(game, "params.skill", "params.skil")
    app.until(lambda: any("last good version" in text for text in app.notices))
    line = game.read_text("utf-8").partition("params.skil")[0].count("\n") + 1
    assert f"line {line}" in app.notices[0]
    assert app.setup.game is good is games.find_game("dice")
    save(app, game, "params.skil * (rules.fault != DEAF), 5", "params.skill, 50")
    assert app.finish().metrics["pips"].value < before / 2
    assert not any("line" in text for text in app.notices)


def test_a_design_opens_its_game_only_if_that_was_added(app, add):
    game, design = duel(), write("design.toml", DESIGN)
    app.window.session.open_file(design)
    assert "unknown game 'duel'" in app.notices[0]
    assert not played(game)
    workbench.add_game(game)
    app.window.session.open_file(design)
    app.until(lambda: app.session.document.design and app.setup.game.name == "duel")
    choose(app, "Remove")
    assert (app.setup.game.name, "duel" in games.game_names()) == ("bump", False)


def test_the_next_launch_returns_to_it_or_says_why_not(app, add, qtbot):
    game = add(duel())
    app.enter("aim", "0.9")
    app.window.close()
    games._given.clear()
    write(game, GAME + "oops")
    again = Driver(first_window(None, []), qtbot)
    again.until(lambda: any("not valid TOML" in text for text in again.notices))
    write(game, GAME)
    again.until(lambda: again.params() == {"aim": 0.9})


@pytest.mark.usefixtures("launch")
def test_a_replay_opens_inside_a_project_whose_game_is_unknown(qtbot):
    workbench.save_replay(workbench.record(duel()), "project/one.replay")
    write("project/workbench.toml", 'format = 1\ngame = "duel"')
    games._given.clear()
    app = Driver(first_window(Path("project/one.replay"), []), qtbot)
    app.until(lambda: not app.replays.viewer.empty)
    assert app.replays.viewer.synopsis.game == "duel"


def test_a_new_game_is_made_and_opened(app, add):
    choose(app, "New game")
    (dialog,) = app.window.findChildren(NewGameDialog)
    dialog.kind.setCurrentText("A Python function")
    app.type_into(dialog.name, "no good")
    assert "cannot name a game" in dialog.problem.text()
    app.until(lambda: dialog.problem.height() >= dialog.problem.heightForWidth(dialog.problem.width()))
    app.type_into(dialog.name, "coins")
    app.until(lambda: app.setup.game.name == "coins" and app.measurements.result)
    app.until((view := app.tuning.arena.view).isVisible)
    assert len(painted_in(view, colours().floor)) > 100_000
    dialog.accept()
    app.window.activateWindow()
    app.until(app.window.isActiveWindow)
    app.press("F7")
    assert "Coins has no Play tab, which needs a game that a person can play" in app.notices[-1]


def test_a_new_game_has_the_seats_that_were_picked_and_is_checked_as_such(app, add):
    choose(app, "New game")
    (dialog,) = app.window.findChildren(NewGameDialog)
    assert not dialog.seats.isVisible()
    dialog.kind.setCurrentText("Your Godot project, with a match script")
    assert dialog.seats.currentText().startswith("Two roles")
    QTest.keyClick(dialog.seats, Qt.Key.Key_Down)
    dialog.kind.setCurrentText("A Python function")
    app.type_into(dialog.name, "chase")
    app.until(lambda: app.setup.game.name == "chase")
    assert app.setup.game.seats == 1
    dialog.accept()
    choose(app, "Check")
    (check,) = app.window.findChildren(CheckDialog)
    app.until(lambda: check.verdict.text() == "It passes.")
    assert "frames of one match" in check.details[-1].text()


def test_targets_do_not_wait_for_a_game_that_fails_every_match(app, add):
    path = workbench.new_game("coins", "python").path
    path.write_text(path.read_text("utf-8").replace('["wobble"]', '["woble"]'), "utf-8")
    add(path.resolve())
    app.until(lambda: app.scorecard.summary.text() == "Cannot be checked")
    assert "Every match failed" in app.scorecard.summary.toolTip()


def test_a_check_names_the_step_that_fails(app, add):
    add(duel(GAME.replace("[rules.fault]", "[rules.flaw]")))  # which the program does not know
    choose(app, "Check")
    (dialog,) = app.window.findChildren(CheckDialog)
    app.until(lambda: dialog.verdict.text() == "It first fails at: Ends.")
    assert "KeyError: 'fault'" in dialog.details[1].text()


def test_the_workers_are_a_setting(app):
    choose(app, "Workers")
    (dialog,) = app.window.findChildren(WorkersDialog)
    app.type_into(dialog.count, "300")
    assert dialog.isVisible()
    assert "from 1 to 256, not '300'" in dialog.problem.text()
    app.type_into(dialog.count, "2,0", enter=False)
    app.type_into(dialog.scheduler, "nonsense://")
    app.enter("max_t", "0.31")
    app.until(lambda: any("no Dask scheduler answers" in text for text in app.notices))
    assert app.window.preferences.workers == (2, "nonsense://")


def test_a_batch_stops_at_a_precision(app):
    app.enter("max_t", "0.9")
    app.pick(app.results.bar.inputs.matches, "To ±1%")
    rate = (result := app.finish()).metrics["win_rate"]
    assert rate.high - rate.low <= 0.02
    assert result.matches < 2000

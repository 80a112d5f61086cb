import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel

import workbench
from tests.support.helpers import PRESET, write
from workbench.games.bump import GAME
from workbench.gui.theme import LIGHT, colours


def save_as(app, name, keys="Ctrl+S"):
    """Returns whether the dialog allowed the name."""
    allowed = []

    def fill_in():
        dialog = QApplication.activeModalWidget()
        dialog.name.setText(name)
        allowed.append(dialog.save_button.isEnabled())
        app.click(dialog.save_button) if allowed[0] else dialog.reject()

    QTimer.singleShot(0, fill_in)
    app.press(keys)
    app.window.activateWindow()
    app.until(app.window.isActiveWindow)
    return allowed[0]


@pytest.fixture
def choose_file(app, monkeypatch):
    def choose(path):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        app.press("Ctrl+O")
        return path

    return choose


@pytest.fixture
def project():
    write("game/presets/snappy.toml")
    return write("game/workbench.toml", 'format = 1\nmatches = 500\na = "presets/snappy.toml"\n').parent


def saved_params(name):
    return workbench.set_up("bump", name).matchup.players[0].params


def test_saving_a_shipped_preset_makes_one_of_ones_own(app, home):
    shipped = (GAME.presets / "medium.toml").read_bytes()
    app.enter("max_t", "0.4")
    assert not save_as(app, "medium")
    assert save_as(app, "Level 1")
    assert app.setup.presets[0].path == home / "presets/bump/level-1.toml"
    assert (app.page.players[0].presets.currentText(), saved_params("level 1")["max_t"]) == ("Level 1", 0.4)
    assert (GAME.presets / "medium.toml").read_bytes() == shipped

    app.type_into(app.field("max_t").box, "0.5", enter=False)
    app.press("Ctrl+S")
    assert (saved_params("level 1")["max_t"], app.setup.edited(0)) == (0.5, False)
    app.press("Ctrl+Z")
    assert app.page.players[0].presets.currentText() == "Level 1 (edited)"


def test_duplicates_never_overwrite(app):
    for value in "0.4", "0.5":
        app.pick(app.page.players[0].presets, "Medium")
        app.enter("max_t", value)
        app.press("Ctrl+D")
    assert [saved_params(name)["max_t"] for name in ("Medium copy", "Medium copy 2")] == [0.4, 0.5]


def test_a_preset_saved_under_other_rules_offers_them(app, choose_file):
    workbench.save_preset(workbench.set_up("bump", set={"rules.drag": 0.8}), "sticky.toml")
    choose_file("sticky.toml")
    assert (app.notices, app.setup.matchup.rules["drag"]) == (
        ["sticky was saved under other rules: Drag 0.8."],
        0.1,
    )
    app.accept_offer()
    assert (app.notices, app.setup.matchup.rules["drag"]) == ([], 0.8)


def test_a_bad_preset_gets_one_message_and_loses_nothing(app, choose_file):
    app.enter("max_t", "0.4")
    path = choose_file(write("bad.toml", PRESET.replace("1.0", "2")))
    assert app.notices == [f"{path}: params: random_reduction must be a number from 0 to 1, not 2"]
    assert app.params()["max_t"] == 0.4


def test_a_name_with_markup_stays_text(app, choose_file):
    name = "<h1>Big</h1> &amp;"
    workbench.save_preset(workbench.set_up("bump", set={"rules.drag": 1}), "odd.toml", name=name)
    choose_file("odd.toml")
    picker = app.page.players[0].presets
    assert (picker.currentText(), "<h1>" in picker.toolTip()) == (name, False)
    labels = [label for label in app.window.findChildren(QLabel) if name in label.text()]
    assert [label.textFormat().name for label in labels] == ["PlainText"]


def test_a_preset_changed_on_disk_reloads_every_time(app, choose_file):
    path = choose_file(write("a.toml"))
    for value in 0.6, 0.7:
        write("draft", PRESET.replace("0.2", str(value))).replace(path)
        app.until(lambda value=value: app.params()["max_t"] == value)
    assert not app.setup.edited(0)


def test_unsaved_edits_outlast_a_change_on_disk(app, choose_file):
    path = choose_file(write("a.toml"))
    app.enter("max_t", "0.4")
    write(path, PRESET.replace("0.2", "0.6"))
    app.until(lambda: app.notices)
    assert app.params()["max_t"] == 0.4
    app.accept_offer()
    assert app.params()["max_t"] == 0.6


def test_a_file_broken_on_disk_is_reported_until_it_is_mended(app, choose_file):
    path = choose_file(write("a.toml"))
    write(path, PRESET.replace("0.2", "?"))
    app.until(lambda: app.notices)
    assert app.params()["max_t"] == 0.2
    write(path)
    app.until(lambda: not app.notices)


def test_a_new_file_appears_in_the_list(app, home):
    write(home / "presets/bump/new.toml")
    app.until(lambda: app.page.players[1].presets.findText("Snappy") >= 0)


def test_a_new_project_cloned_elsewhere_shows_the_same_figures(launch, monkeypatch, tmp_path):
    app = launch()
    app.click(app.results.bar.pin_button)
    app.enter("max_t", "0.4")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: "game")
    app.press("Ctrl+N")
    app.finish()
    save_as(app, "Level 1")
    app.type_into(app.results.bar.inputs.seed, "7")
    assert app.window.windowTitle().startswith("game (unsaved)")
    app.press("Ctrl+Alt+S")
    assert "unsaved" not in app.window.windowTitle()
    figures, change = app.finish().to_dict(), app.results.tiles["win_rate"].change.text()

    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "another user"))
    clone = launch(Path(shutil.copytree("game", "clone")).resolve())
    assert (clone.finish().to_dict(), clone.results.tiles["win_rate"].change.text()) == (figures, change)
    assert clone.setup.presets[0].path == Path("clone/presets/bump/level-1.toml").resolve()


def test_a_project_changed_on_disk_reloads_unless_that_would_lose_edits(launch, project):
    app, file = launch(project), project / "workbench.toml"
    original = file.read_text()
    write(file, original + "seed = 5")
    app.until(lambda: app.setup.job.seed == 5)
    write(project / "presets/snappy.toml", PRESET.replace("0.2", "0.6"))
    app.until(lambda: app.params()["max_t"] == 0.6)
    assert (app.notices, app.session.files.project_unsaved) == ([], False)
    app.enter("max_t", "0.9", side=1)
    write(file, original + "seed = 6")
    app.until(lambda: app.notices)
    assert (app.setup.job.seed, app.params(1)["max_t"]) == (5, 0.9)
    app.accept_offer()
    assert app.setup.job.seed == 6


def test_a_folder_that_is_no_project_leaves_the_window_as_it_was(app):
    app.enter("max_t", "0.4")
    app.window.sessions.open(Path.cwd())
    assert "workbench.toml: cannot read it" in app.notices[0]
    assert app.finish().job.matchup.players[0].params["max_t"] == 0.4


def test_no_timer_runs_on_after_a_quit(app):
    app.type_into(app.turn_to("Evolve").settings.boxes["generations"], "3")
    app.window.close()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert [each for each in app.window.findChildren(QTimer) if each.isActive()] == []


def test_a_closed_session_does_nothing_while_it_awaits_deletion(app, monkeypatch):
    session = app.session
    monkeypatch.setattr(session, "deleteLater", lambda: None)
    app.enter("max_t", "0.4")
    app.window.sessions.reload_game()
    entries = list(session.history.entries)
    app.qtbot.wait(900)  # in which the edit would reach its history, and then its closed file
    assert session.history.entries == entries


def test_work_and_layout_come_back_after_a_quit(launch):
    app = launch()
    app.window.set_theme("Light")
    app.click(app.results.bar.pin_button)
    app.enter("max_t", "0.4")
    app.dwell()
    app.click(app.page.rules.fold)
    app.page.columns.setSizes([300, 950])
    app.type_into(app.field("min_t").box, "0.2", enter=False)
    sizes, entries = app.page.columns.sizes(), app.session.history.entries
    app.window.close()

    app = launch()
    assert (app.params()["min_t"], app.params()["max_t"], app.setup.title(0)) == (0.2, 0.4, "Medium (edited)")
    assert app.session.document.project.baseline.title(0) == "Medium"
    assert app.session.history.entries[: len(entries)] == entries
    assert (app.page.rules.form.isVisible(), colours()) == (True, LIGHT)
    assert app.page.columns.sizes() == pytest.approx(sizes, abs=2)


def test_files_changed_while_the_window_was_closed_are_followed(launch, project):
    app = launch(project)
    app.enter("max_t", "0.9", side=1)
    app.window.close()
    write(project / "presets/snappy.toml", PRESET.replace("0.2", "0.6"))
    app = launch(project)
    assert (app.params(0)["max_t"], app.params(1)["max_t"]) == (0.6, 0.9)


def test_two_windows_keep_their_unsaved_work_apart(launch):
    for app, value in [(launch(), "0.4"), (launch(), "0.5")]:
        app.enter("max_t", value)
        app.window.close()
    assert [launch().params()["max_t"] for _ in range(2)] == [0.4, 0.5]


def test_damaged_unsaved_work_is_set_aside(launch, home):
    app = launch()
    app.enter("max_t", "0.4")
    app.window.close()
    (path,) = home.glob("unsaved/*.json")
    write(path, "{")
    app = launch()
    assert "could not be brought back" in app.notices[0]
    assert [kept.read_text() for kept in home.glob("unsaved/*.unread")] == ["{"]


def test_saving_a_preset_never_changes_the_sliders(launch, project):
    app = launch(project)
    for value, keys in ("0.4", ["Ctrl+Alt+S", "Ctrl+S"]), ("0.25", ["Ctrl+S"]):
        app.enter("max_t", value)
        for key in keys:
            app.press(key)
        app.session.files.reload()
    assert (app.params()["max_t"], app.setup.edited(0)) == (0.25, False)
    assert app.session.files.project_unsaved  # its file still lays 0.4 over the preset


def test_changes_pulled_while_closed_are_pointed_out_beside_unsaved_edits(launch, project):
    app = launch(project)
    app.enter("max_t", "0.9")
    app.window.close()
    write(project / "presets/snappy.toml", PRESET.replace("1.0", "0.05"))
    write(project / "workbench.toml", (project / "workbench.toml").read_text() + "[rules]\ndrag = 0.9")
    app = launch(project)
    assert app.params()["max_t"] == 0.9
    assert sorted(text.partition(" has changed on disk")[0] for text in app.notices) == [
        "Snappy",
        "workbench.toml",
    ]
    app.pick(app.page.players[0].presets, "Hard")
    assert len(app.notices) == 1


def test_a_shipped_preset_is_not_mistaken_for_ones_own_of_that_name(launch, home):
    app = launch()
    app.enter("max_t", "0.4")
    app.window.close()
    write(home / "presets/medium.toml")
    assert launch().setup.title(1) == "Medium"


def test_undo_after_save_as_stays_with_the_new_preset(app, choose_file):
    choose_file(write("a.toml"))
    app.enter("max_t", "0.4")
    app.enter("max_t", "0.5")
    assert save_as(app, "Other", "Ctrl+Shift+S")
    app.press("Ctrl+Z")
    assert (app.setup.title(0), app.params()["max_t"]) == ("Other (edited)", 0.4)


def test_the_history_says_how_each_row_differs_from_the_preset_as_now_saved(app, choose_file):
    choose_file(write("a.toml"))
    for value in "0.4", "0.5":
        app.enter("max_t", value)
        app.press("Ctrl+S")
        app.dwell()
    table = app.tuning.history.table
    assert [table.topLevelItem(row).text(0) for row in range(2)] == [
        "Snappy v Medium",
        "Snappy (maxT 0.4) v Medium",
    ]


@pytest.mark.parametrize(
    ("name", "keys"), [("presets/snappy.toml", "Ctrl+S"), ("workbench.toml", "Ctrl+Alt+S")]
)
def test_a_change_on_disk_is_not_saved_over_unasked_even_after_a_relaunch(launch, project, name, keys):
    app, file = launch(project), project / name
    app.enter("max_t", "0.9")
    theirs = write(file, file.read_text().replace("0.05", "0.07").replace("500", "600")).read_text()
    app.until(lambda: app.notices)
    app.window.close()
    app = launch(project)
    assert "has changed on disk" in app.notices[0]
    app.press(keys)
    assert file.read_text() == theirs
    app.accept_offer()
    assert ("max_t = 0.9" in file.read_text(), app.notices) == (True, [])

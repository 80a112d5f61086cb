"""A design's file, and its place in a project and in unsaved work."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog

from tests.support.designer import DESIGN, bands, project_with, type_end
from tests.support.helpers import PRESET, write
from workbench.features.design.api import open_design
from workbench.games.bump import GAME
from workbench.gui import application
from workbench.gui.widgets import dialogs

EDITED = {"min": 0.65, "max": 0.8}


def edit(app):
    app.turn_to("Design")
    type_end(app, "win_rate", "min", "65", 0)
    return app


def saved_band(path):
    return open_design(path).goals[0].band.to_dict()


@pytest.fixture
def file():
    return project_with() / "designs/level.toml"


def test_the_shipped_design_is_chosen_and_is_saved_as_a_copy(app, home, monkeypatch):
    shipped = (GAME.designs / "bump.toml").read_bytes()
    picker = edit(app).page.pages["Design"].bar.picker
    assert picker.currentText().endswith(" (edited)")
    monkeypatch.setattr(dialogs, "ask_where_to_save", lambda *given: given[-1] / "mine.toml")
    app.press("Ctrl+E")
    assert (saved_band("mine"), picker.currentText()) == (EDITED, "mine")
    assert (GAME.designs / "bump.toml").read_bytes() == shipped
    app.press("Ctrl+Z")
    assert (bands(app)["win_rate", 0]["min"], picker.currentText()) == (0.6, "mine (edited)")
    assert app.session.document.project.draft.path == home / "designs/mine.toml"


def test_saving_a_project_saves_its_edits_to_a_shipped_design_under_another_name(launch):
    project = write("game/workbench.toml", 'format = 1\nmatches = 200\ndesign = "bump"\n')
    edit(launch(project.parent)).press("Ctrl+Alt+S")
    assert 'design = "designs/my-design.toml"' in project.read_text()
    saved = open_design("game/designs/my-design.toml")
    assert (saved.name, saved.goals[0].band.to_dict()) == ("My design", EDITED)


def test_saving_keeps_comments_and_the_start_whatever_is_on_the_sliders(launch, file):
    app = edit(launch(file.parent.parent))
    write(file, DESIGN + "# added meanwhile\n")
    app.press("Ctrl+E")
    assert file.read_text() == DESIGN.replace("0.6,", "0.65,") + "# added meanwhile\n"
    assert (app.notices, app.session.files.project_unsaved) == ([], False)


def test_opening_one_puts_its_start_on_the_sliders_in_one_step(app, file, monkeypatch):
    before = edit(app).session.document.project
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(file), ""))
    app.press("Ctrl+O")
    assert (app.setup.title(0), app.session.document.design.name) == ("Hard", "Level 1")
    assert "were not saved" in app.notices[0]
    app.press("Ctrl+Z")
    assert (app.session.document.project, app.notices) == (before, [])


def test_the_program_opens_on_a_design(launch, file):
    window = application.first_window(file, [])
    assert (window.session.document.project.folder, window.page.current) == (file.parent.parent, "Design")
    assert window.session.document.design == open_design(file)


def test_edits_outlast_a_quit_and_the_loss_of_their_files(launch, file):
    opponent = write("game/presets/snappy.toml")
    write(
        file, DESIGN.replace('"easy"]', '"snappy"]\nvary = ["max_t"]\nlimits.max_t.max = 0.5\nrules.drag = 1')
    )
    app = edit(launch(file.parent.parent))
    before = app.session.document.design
    app.window.close()
    app = launch(file.parent.parent)
    assert app.session.document.design == before
    app.window.close()
    opponent.unlink()
    file.unlink()
    after = launch(file.parent.parent).session.document.design
    assert (after.goals, after.matchup(1)) == (before.goals, before.matchup(1))


def test_changes_on_disk_are_followed_but_never_lost_nor_forced_on_edits(launch, file):
    app = launch(file.parent.parent)
    write(file, DESIGN.replace("0.8", "0.9"))
    app.until(lambda: bands(app)["win_rate", 0]["max"] == 0.9)
    edit(app)
    theirs = write(file, DESIGN.replace("0.8", "0.7")).read_text()
    app.until(lambda: app.notices)
    app.window.close()
    app = launch(file.parent.parent)
    assert "unsaved edits are still here" in app.notices[0]
    for keys in "Ctrl+E", "Ctrl+Alt+S":
        app.press(keys)
        assert file.read_text() == theirs
    app.accept_offer()
    assert (saved_band(file), app.notices) == ({"min": 0.65, "max": 0.9}, [])


def test_an_opponent_follows_its_file_under_edits(launch, file):
    opponent = write("game/presets/snappy.toml")
    write(file, DESIGN.replace("easy", "snappy"))
    app = edit(launch(file.parent.parent))
    write(opponent, PRESET.replace("0.2", "0.6"))
    app.until(lambda: app.session.document.design.opponents[1].preset.behaviour.params["max_t"] == 0.6)
    assert (bands(app)["win_rate", 0], app.notices) == (EDITED, [])


def test_a_broken_design_is_reported_and_stays_the_projects(launch, file):
    write(file, DESIGN.replace("aggression", "agression"))
    app = launch(file.parent.parent)
    assert "unknown metric 'agression'" in app.notices[0]
    assert app.turn_to("Design").bar.picker.currentText() == "level.toml (unreadable)"
    app.press("Ctrl+Alt+S")
    assert 'design = "designs/level.toml"' in Path("game/workbench.toml").read_text()
    write(file, DESIGN)
    app.until(lambda: app.session.document.design and not app.notices)


def test_a_new_project_takes_an_unsaved_design_to_its_clones(launch, monkeypatch, tmp_path, home):
    app = launch()
    app.window.preset_commands[1].load(write(home / "presets/private.toml"))
    app.click(app.turn_to("Design").bar.new_button)
    type_end(app, "win_rate", "min", "45", 0)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: "game")
    app.press("Ctrl+N")
    assert "unsaved" not in app.window.windowTitle()
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "another user"))
    clone = launch(Path(shutil.copytree("game", "clone")).resolve())
    assert bands(clone) == {("win_rate", 0): {"min": 0.45, "max": 0.6}}
    assert clone.session.document.design.path == Path("clone/designs/new-design.toml").resolve()
    assert clone.session.document.design.opponents[0].preset.name == "Snappy"


def test_a_closed_design_stays_closed_and_work_from_before_designs_gets_the_shipped_one(launch, home):
    app = launch()
    app.designing.designs.close_design()
    app.window.close()
    app = launch()
    assert (app.session.document.design, app.scorecard.rows.targets) == (None, [])
    app.window.close()
    (path,) = home.glob("unsaved/*.json")
    write(path, path.read_text().replace('"design": "", ', ""))
    assert launch().session.document.design.path == GAME.designs / "bump.toml"

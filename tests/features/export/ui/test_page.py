import json
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

import workbench
from tests.support.driver import LEFT, PATIENCE_MS, painted_in
from tests.support.helpers import PRESET, write
from tests.support.ranges import GAMES
from tests.support.shapes import LEVEL, shape
from workbench.features.export.formats import FORMATS
from workbench.features.export.formats.naming import Language, snake
from workbench.features.export.formats.sheets import Format
from workbench.gui.theme import colours
from workbench.model.checksums import NOTICE

PROJECT = 'format = 1\ngame = "bump"\na = "snappy"\nmatches = 100\n'


class Tab:
    def __init__(self, app):
        self.app = app
        app.page.turn_to("Export")

    @property
    def page(self):
        page = self.app.page.pages["Export"]
        self.app.until(lambda: page.isVisible() and page.settled)
        return page

    destination = property(lambda self: self.page.destination)
    code = property(lambda self: self.page.preview.code.toPlainText())
    status = property(lambda self: self.destination.status.text())

    @property
    def files(self):
        table = self.page.preview.table
        return [table.topLevelItem(number).text(0) for number in range(table.topLevelItemCount())]

    def row(self, text):
        (item,) = self.page.presets.table.findItems(text, Qt.MatchFlag.MatchStartsWith)
        return item

    def tick(self, *texts):
        table = self.page.presets.table
        for text in texts:
            QTest.mouseClick(table.viewport(), LEFT, pos=table.visualItemRect(self.row(text)).center())

    def choose(self, format, folder=None):
        self.app.click(self.destination.formats[format])
        if folder:
            self.app.type_into(self.destination.folder, folder)

    def export(self):
        self.app.click(self.destination.button)

    def toggle_on_save(self):
        QTest.keyClick(self.destination.on_save, Qt.Key.Key_Space)


@pytest.fixture
def project():
    write("presets/snappy.toml")
    return write("workbench.toml", PROJECT).parent


def on_save_to(folder):
    table = f'[exports.web]\nformat = "json"\nfolder = "{folder}"\npresets = ["snappy"]\non_save = true\n'
    write("workbench.toml", PROJECT + table)


def max_t(path):
    return json.loads(Path(path).read_bytes())["max_t"]


def test_the_preview_follows_the_sliders_and_is_what_gets_written(app, monkeypatch):
    monkeypatch.setattr("workbench.features.export.ui.destination._CONFIRMATION_MS", PATIENCE_MS)
    tab = Tab(app)
    app.enter("max_t", "0.77")
    assert json.loads(tab.code)["max_t"] == 0.77
    assert len(painted_in(tab.page.preview.code, colours().a)) > 50
    app.click(tab.page.preview.code.copy_button)

    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: "out")
    tab.export()
    assert Path("out/sliders.json").read_text() == QApplication.clipboard().text() == tab.code + "\n"
    assert tab.status == "Exported 1 file"
    app.click(tab.page.loading.code.copy_button)
    assert 'fetch("sliders.json")' in QApplication.clipboard().text()


def test_a_set_with_names_of_ones_own_is_remembered(launch, project):
    tab = Tab(app := launch(project))
    tab.tick("The sliders", "Snappy", "Hard")
    tab.choose("unity", "Assets/AI")
    app.type_into(tab.page.names.class_box, "Foe")
    app.type_into(tab.page.names.boxes["max_t"], "longest")
    assert (tab.files, tab.status) == (["snappy.json", "hard.json", "Foe.cs"], "3 files to create")
    tab.export()
    assert "public float longest;" in Path("Assets/AI/Foe.cs").read_text()
    assert 'presets = ["presets/snappy.toml", "hard"]' in Path("workbench.toml").read_text()
    assert workbench.export_again()[0].counts == {"unchanged": 3}

    tab.choose("lua")
    assert (tab.files, tab.page.names.boxes["max_t"].text()) == (["snappy.lua", "hard.lua"], "")
    app.session.files.reload()
    assert (app.notices, app.session.files.project_unsaved) == ([], False)
    app.window.close()

    tab = Tab(launch(project))
    assert (tab.files[-1], tab.status) == ("Foe.cs", "Up to date")
    assert (tab.destination.folder.text(), tab.page.names.boxes["max_t"].text()) == ("Assets/AI", "longest")


def test_it_works_from_the_keyboard(launch, project):
    tab = Tab(app := launch(project))
    for keys in "Space", "Down", "Space":
        app.press(keys)
    assert tab.files == ["snappy.json"]
    visited = []
    while app.window.focusWidget() is not tab.destination.folder and len(visited) < 20:
        app.press("Tab")
        visited.append(app.window.focusWidget())
    assert visited[:4] == [*list(tab.page.names.boxes.values())[:3], tab.destination.formats["json"]]
    QTest.keyClicks(app.window.focusWidget(), "typed")
    app.press("Ctrl+Return")
    app.until(Path("typed/snappy.json").exists)
    assert max_t("typed/snappy.json") == 0.2


def test_a_bad_name_says_why_and_writes_nothing(app):
    tab = Tab(app)
    tab.choose("lua", "out")
    app.type_into(box := tab.page.names.boxes["max_t"], "end")
    assert "'end' is reserved in Lua" in tab.destination.problem.text()
    assert len(painted_in(box, colours().warning)) > 50
    tab.export()
    assert not Path("out").exists()
    app.type_into(box, "ending")
    assert ("ending = 0.3" in tab.code, tab.destination.problem.isVisible()) == (True, False)


def test_with_nothing_ticked_there_is_a_hint(app):
    tab = Tab(app)
    tab.tick("The sliders")
    assert (tab.code, tab.page.preview.code.placeholderText()) == ("", "Tick a preset to see its files.")
    tab.export()
    assert "choose at least one" in app.notices[0]


def test_it_asks_about_each_file_that_it_would_replace(app):
    first = write("out/sliders.lua", "mine")
    tab = Tab(app)
    tab.tick("Easy")
    tab.choose("lua", "out")
    tab.export()
    assert "sliders.lua" in app.notices[0]
    second = write("out/easy.lua", "mine too")
    app.accept_offer()
    assert "sliders.lua, easy.lua" in app.notices[0]
    assert tab.status == "2 files to replace, after asking"
    assert (first.read_text(), second.read_text()) == ("mine", "mine too")
    app.accept_offer()
    assert ('name = "Easy"' in second.read_text(), app.notices) == (True, [])


def test_saving_keeps_the_folder_current_until_told_not_to(launch, project):
    tab = Tab(app := launch(project))
    tab.tick("Snappy")
    tab.choose("json", "../game")
    tab.toggle_on_save()
    tab.export()
    app.enter("max_t", "0.5")
    app.press("Ctrl+S")
    assert max_t("../game/snappy.json") == 0.5
    app.enter("max_t", "0.6")
    app.press("Ctrl+Alt+S")
    assert (max_t("../game/snappy.json"), max_t("../game/sliders.json"), app.notices) == (0.5, 0.6, [])

    tab.toggle_on_save()
    app.press("Ctrl+S")
    assert (max_t("../game/snappy.json"), tab.status) == (0.5, "2 files to update")
    menu = tab.destination.remembered.menu()
    menu.aboutToShow.emit()
    assert menu.actions()[0].text() == "JSON to ../game"
    menu.actions()[-1].trigger()
    assert "exports" not in Path("workbench.toml").read_text()


def test_a_cloned_project_cannot_make_a_save_write_elsewhere(launch, project):
    on_save_to("../elsewhere")
    app = launch(project)
    app.press("Ctrl+S")
    assert str(project.parent / "elsewhere") in app.notices[0]
    assert not Path("../elsewhere").exists()
    app.accept_offer()
    app.enter("max_t", "0.5")
    app.press("Ctrl+S")
    assert (max_t("../elsewhere/snappy.json"), app.notices) == (0.5, [])


def test_a_save_leaves_the_projects_tables_as_they_are(launch, project):
    on_save_to("web")
    more = '[exports.more]\nformat = "json"\nfolder = "web"\npresets = ["easy"]\non_save = true\n'
    text = write("workbench.toml", Path("workbench.toml").read_text() + more).read_text()
    launch(project).press("Ctrl+S")
    assert sorted(path.stem for path in Path("web").iterdir()) == ["easy", "snappy"]
    assert Path("workbench.toml").read_text() == text


def test_a_save_never_replaces_a_persons_file(launch, project):
    on_save_to("web")
    path = write("web/snappy.json", "{}")
    app = launch(project)
    app.press("Ctrl+S")
    assert ("snappy.json" in app.notices[0], path.read_text()) == (True, "{}")


def test_a_preset_that_has_gone_is_reported_and_can_be_unticked(launch, project):
    write(
        "workbench.toml", PROJECT + '[exports.x]\nformat = "lua"\nfolder = "x"\npresets = ["gone", "easy"]\n'
    )
    tab = Tab(launch(project))
    assert "'gone'" in tab.destination.problem.text()
    tab.tick("gone")
    assert tab.files == ["easy.lua"]


def test_names_stay_text(launch, project):
    name = "<b>=1</b> &amp; ../難"
    write("presets/snappy.toml", PRESET.replace("Snappy", name))
    tab = Tab(launch(project))
    assert json.loads(tab.code)["name"] == tab.row("<b>").text(0) == name
    for row in "<b>", "The sliders":
        assert name in QTextDocumentFragment.fromHtml(tab.row(row).toolTip(0)).toPlainText()


def test_a_json_export_opens_as_a_preset_and_is_never_saved_over(app):
    (path,) = workbench.export("bump", write("snappy.toml"), "json", "out").paths
    app.window.preset_commands[0].load(path)
    assert (app.setup.title(0), app.params()["max_t"], app.session.files.can_save(0)) == (
        "Snappy",
        0.2,
        False,
    )


@pytest.mark.parametrize("game", GAMES)
def test_every_game_previews_in_every_format_within_a_small_screen(app, game):
    app.window.switch_game(game)
    tab = Tab(app)
    tab.tick("Hard", "Expert")
    for format in tab.destination.formats:
        tab.choose(format)
        wanted = workbench.export(game, ["hard", "expert"], format, preview=True)
        assert tab.files[-2:] == [path.name for path in wanted.paths][-2:]
        assert app.window.size().toTuple() == (1280, 720)


def test_a_save_exports_what_the_tab_shows(launch, project):
    tab = Tab(app := launch(project))
    tab.choose("lua", "out")
    tab.toggle_on_save()
    app.press("Ctrl+Alt+S")
    tab.tick("Hard")
    app.press("Ctrl+Alt+S")
    assert (sorted(path.name for path in Path("out").iterdir()), app.notices) == (
        ["hard.lua", "sliders.lua"],
        [],
    )
    assert workbench.export_again()[0].counts == {"unchanged": 2}


def test_a_save_asks_before_it_takes_fields_from_the_class(launch, project):
    tab = Tab(app := launch(project))
    tab.choose("godot", "out")
    tab.toggle_on_save()
    tab.export()
    app.pick(app.page.players[0].presets, "Expert")
    app.press("Ctrl+Alt+S")
    assert ("would lose min_t" in app.notices[0], "max_t" in Path("out/sliders.tres").read_text()) == (
        True,
        True,
    )
    tab.toggle_on_save()
    app.accept_offer()
    assert "max_t" not in Path("out/sliders.tres").read_text()
    assert "on_save" not in Path("workbench.toml").read_text()


def test_ticks_and_names_come_back_after_another_game(app):
    tab = Tab(app)
    tab.tick("Hard")
    app.type_into(tab.page.names.boxes["max_t"], "longest")
    app.comparing.choose([0, 1], None)
    for game in "dodgeball", "bump":
        app.window.switch_game(game)
    assert (tab.files, '"longest"' in tab.code) == (["sliders.json", "hard.json"], True)
    assert app.comparing.chosen == {0, 1}


def test_a_new_project_keeps_what_was_chosen_in_the_tab(app, monkeypatch):
    Tab(app).choose("godot", str(Path("ai").resolve()))
    draft = app.exporting.draft
    Path("new").mkdir()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: "new")
    app.press("Ctrl+N")
    assert (app.session.document.project.folder.name, app.exporting.draft) == ("new", draft)


def test_a_format_needs_only_to_be_listed(launch, command, monkeypatch):
    def files(sheet):
        return {f"{row.stem}.ini": f"; {NOTICE}\nname = {row.about['name']}\n" for row in sheet.rows}

    ini = Format(
        title="INI", help="", language=Language("INI", snake), files=files, loading=lambda _: "load()"
    )
    monkeypatch.setitem(FORMATS, "ini", ini)
    assert "load()" in command("export bump hard --format ini -o ai").out
    assert Path("ai/hard.ini").read_text().endswith("name = Hard\n")
    tab = Tab(launch())
    assert tab.destination.formats["ini"].isChecked()
    assert (tab.files, tab.status) == (["hard.ini"], "Up to date")


def test_a_tuned_rule_can_be_named_and_is_exported_on_save(launch):
    shape(LEVEL)
    write("presets/slow.toml", 'format = 1\ngame = "level"\n[rules]\npace = 2\n')
    app = launch(write("workbench.toml", 'format = 1\ngame = "level"\na = "slow"\nmatches = 4\n').parent)
    tab = Tab(app)
    boxes = tab.page.names.boxes
    assert (boxes["rules.pace"].isVisible(), boxes["rules.wave"].isVisible()) == (True, False)
    app.type_into(boxes["rules.pace"], "tempo")
    tab.choose("json", "out")
    tab.toggle_on_save()
    app.set_up(set={"rules.pace": 3})
    app.press("Ctrl+S")
    assert json.loads(Path("out/sliders.json").read_text())["tempo"] == 3

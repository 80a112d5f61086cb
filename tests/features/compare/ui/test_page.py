import json
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLabel

import workbench
from tests.support.driver import ENDLESS, painted_in
from tests.support.helpers import PRESET, write
from tests.support.shapes import LEVEL, RACE, shape
from workbench.games.bump import GAME
from workbench.gui.plots.canvas import area
from workbench.gui.preferences import Preferences
from workbench.gui.widgets import dialogs
from workbench.plotting.marks import SERIES, Text
from workbench.stats.summaries import Summariser

MATCHES = 300
INSIDE = QPoint(5, 5)


def turn_to_compare(app, matches=MATCHES):
    app.set_up(matches=matches)
    app.page.turn_to("Compare")
    app.until(app.page.isVisible)
    return app.page.pages["Compare"]


@pytest.fixture
def page(app):
    return turn_to_compare(app)


def finish(app):
    app.until(lambda: not app.comparing.running)
    app.qtbot.wait(20)
    return app.comparing.shown


def texts(canvas):
    return [mark.text for mark in canvas.drawing.marks if isinstance(mark, Text)]


def said(page):
    shown = [each.text() for each in page.conclusions.findChildren(QLabel) if not each.isHidden()]
    return dict(zip(shown[::2], shown[1::2], strict=True))


def tick(app, page, name):
    presets = page.picker.list
    (item,) = presets.findItems(name, Qt.MatchFlag.MatchExactly)
    app.click(presets.viewport(), presets.visualItemRect(item).center())


def test_the_tab_shows_the_figures_that_python_gives(app, page):
    assert not page.bar.csv_button.isEnabled()
    tick(app, page, "Sliders A")
    tick(app, page, "Expert")
    expected = workbench.compare("bump", "easy", "medium", "hard", "expert", matches=MATCHES)
    assert finish(app).to_dict() == expected.to_dict()
    assert f"{expected.win_rate('Hard', 'Medium').value:.1%}" in texts(page.overview.matrix)
    assert f"{expected.ratings['Expert'].value:+.0f}" in texts(page.overview.cards["ratings"].canvas)
    assert said(page) == dict(expected.conclusions)
    page.tabs.setCurrentWidget(page.metrics)
    aggression = expected.metrics["Easy"]["aggression"].value
    assert f"{aggression:.1%}" in texts(page.metrics.cards["aggression"].canvas)
    page.tabs.setCurrentWidget(page.parameters)
    assert page.parameters.table.item(0, 3).text() == "Player model"


@pytest.mark.parametrize("theme", ["Dark", "Light"])
def test_the_plots_paint_every_preset(app, theme):
    app.window.set_theme(theme)
    page = turn_to_compare(app)
    app.enter("max_t", "0.6")  # or Medium's curve would cover that of the sliders
    finish(app)
    for view, card in (
        (page.overview, "ratings"),
        (page.metrics, "win_rate"),
        (page.distributions, "Final scores"),
    ):
        page.tabs.setCurrentWidget(view)
        app.qtbot.wait(20)
        assert min(len(painted_in(view.cards[card].canvas, colour)) for colour in SERIES[:4]) > 15


def test_a_slider_empties_its_own_cells_at_once_and_keeps_the_rest(app, page):
    before = finish(app)
    app.enter("max_t", "0.9")
    cells = page.overview.matrix.cells
    assert {cell for cell, box in cells.items() if "Not played yet." in box.tip()} == {
        c for c in cells if 0 in c
    }
    assert "Ranking" not in said(page)
    after = finish(app)
    assert after.result("Easy", "Hard") is before.result("Easy", "Hard")
    run = workbench.run("bump", "medium", "hard", set={"a.max_t": 0.9}, matches=MATCHES)
    assert after.win_rate("Sliders A", "Hard") == run.metrics["win_rate"]


def test_a_change_on_another_tab_is_played_only_on_coming_back(app, page):
    finish(app)
    app.page.turn_to("Tune")
    app.set_up(set={"rules.drag": 0.5})
    assert not app.comparing.running
    app.page.turn_to("Compare")
    assert not any("%" in text for text in texts(page.overview.matrix))
    assert finish(app).contest.rules["drag"] == 0.5


def test_it_stops_and_goes_on(app):
    page, comparing = turn_to_compare(app, matches=ENDLESS), app.comparing
    app.measurements.stop()
    app.until(lambda: all(comparing.shown.pairings))
    app.click(page.bar.progress.button)
    stopped = finish(app)
    assert page.bar.progress.status.text().startswith(f"Stopped at {stopped.matches:,} of")
    app.click(page.bar.progress.button)
    app.until(lambda: comparing.shown.matches != stopped.matches)
    assert comparing.shown.matches > stopped.matches


def test_a_cell_leads_to_its_matches_by_mouse_and_by_keyboard(app, page):
    comparison, matrix, wanted = finish(app), page.overview.matrix, []
    app.comparing.matches_wanted.connect(wanted.append)
    app.click(matrix, area(matrix.cells[3, 1]).center().toPoint())
    app.page.turn_to("Compare")
    page.tabs.setFocus()
    for key in "Tab", "Tab", "Tab", "Up", "Right", "Return":  # Right passes over the diagonal
        app.press(key)
    assert [(setup.title(0), setup.title(1)) for setup in wanted] == [("Easy", "Hard"), ("Medium", "Hard")]
    assert wanted[0].job == comparison.result("Hard", "Easy").job


def test_one_opponent_for_all(app, page):
    app.pick(page.picker.opponent, "Hard")
    assert finish(app).to_dict()["matrix"].keys() == {"Sliders A", "Easy", "Medium"}
    assert {column for _, column in page.overview.matrix.cells} == {3}
    app.pick(page.picker.opponent, "Each other")
    assert len(finish(app).pairings) == 6


def test_too_few_presets_get_a_hint(app, page):
    app.click(page.picker.none)
    assert page.hint.isVisible()
    assert "needs two presets" in page.hint.text()
    page.picker.list.setFocus()
    for key in "Home", "Space", "Down", "Space":
        app.press(key)
    assert finish(app).names == ["Sliders A", "Sliders B"]
    assert not page.hint.isVisible()


def test_results_and_plots_are_saved(app, page, monkeypatch):
    monkeypatch.setattr(
        dialogs, "ask_where_to_save", lambda _, name, kind, suffix, *__: Path(f"out.{suffix}")
    )
    finish(app)
    card = page.overview.cards["matrix"]
    for button in page.bar.csv_button, page.bar.html_button, card.save_button:
        app.click(button)
    assert "Sliders A,Hard,win_rate," in Path("out.csv").read_text()
    assert "Hard is the strongest" in Path("out.html").read_text("utf-8")
    picture = QImage("out.png")
    won, lost = (
        picture.pixelColor(
            3 * card.canvas.mapToParent(area(card.canvas.cells[cell]).topLeft().toPoint() + INSIDE)
        )
        for cell in ((3, 1), (1, 3))
    )
    assert (won.blue() > won.red(), lost.blue() > lost.red()) == (True, False)


def test_odd_names_stay_text(home, launch):
    name = "<h1>強い</h1>\n&amp; " + "W" * 300
    write(home / "presets/odd.toml", PRESET.replace('"Snappy"', json.dumps(name)))
    app = launch()
    page = turn_to_compare(app)
    assert name in finish(app).names
    assert "<h1>" in "".join(said(page).values())
    assert {each.textFormat() for each in page.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    (item,) = page.picker.list.findItems("<h1>", Qt.MatchFlag.MatchStartsWith)
    assert "&lt;h1&gt;" in item.toolTip(0)
    assert app.window.width() == 1280


def test_two_roles_start_on_the_sliders_of_each(two_roles):
    app = two_roles
    page = turn_to_compare(app)
    assert finish(app).metrics["Sliders B"] == workbench.run(app.setup).opponent_metrics
    page.tabs.setCurrentWidget(page.metrics)
    assert {"Sliders A", "Sliders B"} & {*texts(page.metrics.cards["dashes"].canvas)} == {"Sliders B"}
    tick(app, page, "Sliders B")
    assert "a preset of each role" in page.hint.text()


def test_a_failure_is_reported(app, page, monkeypatch):
    app.until(lambda: not app.measurements.running)
    monkeypatch.setattr(Summariser, "__call__", lambda self, rows: 1 / 0)
    tick(app, page, "Expert")
    finish(app)
    assert app.notices == ["The comparison failed: ZeroDivisionError: division by zero"]


def test_the_ticks_come_back_at_the_next_launch(app, page, launch):
    tick(app, page, "Sliders A")
    tick(app, page, "Expert")
    app.pick(page.picker.opponent, "Hard")
    contest = app.comparing.shown.contest
    app.window.close()
    again = launch()
    assert again.page.current == "Compare"
    again.until(lambda: again.comparing.shown)
    assert again.comparing.shown.contest == contest


def test_ticks_outlive_the_path_at_which_a_preset_used_to_be_shipped(launch):
    old = Path("site-packages/workbench/games/bump/presets").resolve()
    Preferences().set("compared/bump/none", json.dumps([str(old / "hard.toml"), 0, str(old / "expert.toml")]))
    state = launch().comparing
    assert (state.opponent, state.chosen) == (GAME.presets / "hard.toml", {0, GAME.presets / "expert.toml"})


def open_shape(launch, source, **rules):
    """Opens a project with a preset for each of `rules`."""
    game = shape(source)
    for name, rule in rules.items():
        write(f"presets/{name}.toml", f'format = 1\ngame = "{game.name}"\n[rules]\n{rule}\n')
    return launch(write("workbench.toml", f'format = 1\ngame = "{game.name}"\nmatches = 40').parent)


def test_one_seat_has_a_ranking_whose_rows_lead_to_their_matches(launch):
    app = open_shape(launch, LEVEL, slow="wave = 10\npace = 4")
    page, wanted = turn_to_compare(app, 40), []
    assert finish(app).ranking == ["Sliders", "slow"]
    assert not page.picker.opponent.isVisible()
    assert page.overview.cards["ranking"].heading.text() == "Player wins"
    assert "slow: Wave 10, Pace 4" in said(page)["Rules"]
    app.comparing.matches_wanted.connect(wanted.append)
    app.click(page.overview.matrix, area(page.overview.matrix.cells[1, 0]).center().toPoint())
    assert [each.job for each in wanted] == [app.comparing.shown.result("slow").job]


def test_rules_that_clash_can_be_set_aside(launch):
    app = open_shape(launch, RACE, two="head_start = 2", three="head_start = 3")
    page = turn_to_compare(app, 4)
    assert "untick “Their own rules”" in page.hint.text()
    page.picker.own_rules.click()
    assert {each.result.job.matchup.rules["head_start"] for each in finish(app).pairings} == {1}
    assert len(page.overview.matrix.cells) == 6

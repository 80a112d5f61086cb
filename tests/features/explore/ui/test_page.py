from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QImage

import workbench
from tests.support.coins import coins
from tests.support.driver import painted_in, pixels
from workbench.backends.cost_meter import CostMeter
from workbench.features.explore.ui.state import AxisChoice
from workbench.features.explore.ui.sweep_plots import OUTLINE
from workbench.gui.plots.canvas import area
from workbench.gui.theme import colours
from workbench.gui.widgets import dialogs
from workbench.model.costs import Cost
from workbench.plotting.marks import Text
from workbench.stats.readings import Reading

QUICK = {"steps": 6, "matches": 200, "judged": False, "samples": 128, "setting_matches": 16}


def turn_to_explore(app, **options):
    app.curves.set_gauge(None)
    app.exploring.choose(**QUICK | options)
    app.page.turn_to("Explore")
    app.until(app.page.isVisible)
    return app.page.pages["Explore"]


def finish(app):
    app.until(lambda: not app.exploring.busy)
    app.qtbot.wait(20)
    return app.exploring.sweep.shown


def texts(canvas):
    return [mark.text for mark in canvas.drawing.marks if isinstance(mark, Text)]


def middle(canvas, *place):
    (cell,) = (cell for cell, at in canvas.drawing.places.items() if at == place)
    return area(canvas.cells[cell]).center().toPoint()


def test_the_curve_has_the_figures_that_python_gives_and_any_metric_at_once(app):
    half = turn_to_explore(app).sweep
    app.type_into(half.options.across.high, "0,5")
    sweep, canvas = finish(app), half.view.canvas
    assert sweep.to_dict() == workbench.sweep(app.setup, vary="a.max_t=0:0.5:6", matches=200).to_dict()
    assert {"Not valid", "Now 0.3", "maxT, s", "Win rate, %"} <= {*texts(canvas)}
    line = painted_in(canvas, colours().a)
    assert line[line[:, 1].argmin(), 0] < 50 < 300 < line[line[:, 1].argmax(), 0]  # it falls
    app.pick(half.metric_picker, "Aggression")
    assert (app.exploring.busy, app.exploring.sweep.shown) == (False, sweep)
    assert f"{sweep.points[2].metrics['aggression'].value:.1%}" in canvas.cells[0, 2].tip()[1]
    assert "Target" not in texts(canvas)
    assert "target is drawn when B is Beginner or Regular" in half.view.card.note.text()
    app.pick(app.page.players[1].presets, "Regular")
    finish(app)
    assert "Target" in texts(canvas)


def test_a_click_or_a_key_sets_the_sliders_in_one_step_and_keeps_the_sweep(app):
    canvas = turn_to_explore(app, up=AxisChoice("a.min_t")).sweep.view.canvas
    sweep, before = finish(app), app.setup
    app.click(canvas, middle(canvas, 1, 3))  # minT would be above maxT
    assert app.setup == before
    app.click(canvas, middle(canvas, 4, 3))
    assert (app.params()["min_t"], app.params()["max_t"]) == (0.6, 0.8)
    app.press("Ctrl+Z")
    assert app.setup == before
    for key in "Down", "Left", "Return":
        app.press(key)
    assert (app.params()["min_t"], app.params()["max_t"]) == (0.4, 0.6)
    assert (app.exploring.busy, app.exploring.sweep.shown) == (False, sweep)
    crosshair = painted_in(canvas, OUTLINE) - middle(canvas, 3, 2).toTuple()[::-1]
    assert (abs(crosshair).max(axis=1) < 14).sum() > 30


def test_another_slider_empties_the_plot_at_once_and_undo_brings_it_back(app):
    canvas = turn_to_explore(app).sweep.view.canvas
    sweep = finish(app)
    app.enter("random_reduction", "0.9")
    assert not len(painted_in(canvas, colours().a))
    assert finish(app).points[3].matchups[0].players[0].params["random_reduction"] == 0.9
    app.press("Ctrl+Z")
    assert app.exploring.sweep.shown is sweep
    app.page.turn_to("Tune")
    app.enter("max_t", "0.5", side=1)
    assert not app.exploring.busy
    app.page.turn_to("Explore")
    assert not len(painted_in(canvas, colours().a))


def test_the_map_outlines_the_cells_that_are_on_target(app):
    app.window.set_theme("Dark")
    options = {
        "across": AxisChoice("a.max_t", "0.2", "0.45"),
        "up": AxisChoice("a.random_reduction", "0.15", "0.4"),
    }
    half = turn_to_explore(app, judged=True, **options).sweep
    sweep, canvas = finish(app), half.view.canvas
    seen, inside = pixels(canvas), {point.place for point in sweep.points if point.on_target}
    assert 0 < len(inside) < 12
    for (row, column), box in canvas.cells.items():
        place = canvas.drawing.places[row, column]
        left_edge = seen[round(box.y + box.height / 4), round(box.x)]
        assert (left_edge.min() > 240) == ((place in inside) != ((place[0] - 1, place[1]) in inside))
    best, worst = (seen[middle(canvas, at, at).toTuple()[::-1]].sum() for at in (0, 5))
    assert best > worst + 150
    assert f"({len(inside)} of 36 points)" in half.view.card.note.text()


def test_choices_are_ranked_bars(app):
    app.pick(app.page.players[0].brains, "Masher")
    canvas = turn_to_explore(app, metric="stock_seconds").sweep.view.canvas
    ranked = [point.values["a.direction"] for point in finish(app).ranked]
    assert [text.lower() for text in texts(canvas) if text.lower() in ranked] == ranked
    app.click(canvas, area(canvas.cells[0, 0]).center().toPoint())
    assert app.params()["direction"] == ranked[0] != "up"
    app.exploring.choose(metric="opponent.presses_per_second")
    again = workbench.sweep(
        app.setup, vary="a.direction", metric="opponent.presses_per_second", matches=200
    ).ranked
    listed = [text.lower() for text in texts(canvas) if text.lower() in ranked]
    assert listed == [point.values["a.direction"] for point in again] != ranked


def test_it_stops_and_goes_on(app):
    half, exploration = turn_to_explore(app, matches=10**8).sweep, app.exploring.sweep
    app.until(lambda: exploration.shown.matches)
    app.click(half.progress.button)
    stopped = finish(app)
    assert half.progress.status.text().startswith(f"Stopped at {stopped.matches:,} of")
    app.click(half.progress.button)
    app.until(lambda: exploration.shown.matches > stopped.matches)


def test_a_bad_range_and_a_failure_are_told_in_place_of_the_plot(app, monkeypatch):
    half = turn_to_explore(app).sweep
    app.type_into(half.options.across.low, "<b>")
    assert (half.view.isVisible(), "not '<b>'" in half.hint.text()) == (False, True)
    monkeypatch.setattr(Reading, "of", lambda rows, **options: 1 / 0)
    app.type_into(half.options.across.low, "0.2")
    finish(app)
    assert (half.hint.isVisible(), "ZeroDivisionError" in half.hint.text()) == (True, True)


def test_the_table_and_the_plot_are_saved(app, monkeypatch):
    monkeypatch.setattr(
        dialogs, "ask_where_to_save", lambda _, name, kind, suffix, *__: Path(f"out.{suffix}")
    )
    half = turn_to_explore(app, up=AxisChoice("a.random_reduction")).sweep
    finish(app)
    app.click(half.view.card.save_button)
    app.click(half.csv_button)
    app.until(lambda: half.progress.status.text() == "Saved out.csv")
    assert len(Path("out.csv").read_text().splitlines()) == 37
    canvas = half.view.canvas
    best = QImage("out.png").pixelColor(3 * canvas.mapToParent(middle(canvas, 1, 0)))
    assert best == QColor(*pixels(canvas)[middle(canvas, 1, 0).toTuple()[::-1]].tolist())


def test_the_ranking_is_pythons_and_leads_to_other_metrics_and_to_a_sweep(app):
    page, exploration = turn_to_explore(app), app.exploring.sensitivity
    page.setCurrentWidget(half := page.sensitivity)
    finish(app)
    found, view = exploration.shown, half.view
    assert found.to_dict() == workbench.sensitivity(app.setup, samples=128, matches=16).to_dict()
    app.click(view.table, area(view.table.cells[12, 0]).center().toPoint())
    assert half.metric_picker.currentText() == "Aggression"
    first = found.ranking("aggression").effects[0]
    assert f"{100 * first.swing.value:.1f} pts" in texts(view.bars)
    assert view.ranking_card.heading.text() == "Aggression: Medium v Medium, one parameter at a time"
    app.enter("max_t", "0.5")
    assert exploration.shown is not found
    app.click(half.options.together, QPoint(8, 8))
    finish(app)
    found = exploration.shown
    assert (
        found.to_dict() == workbench.sensitivity(app.setup, together=True, samples=128, matches=16).to_dict()
    )
    assert view.ranking_card.heading.text().startswith("Aggression: Whole ranges")
    assert f"{found.ranking('aggression').effects[0].total.value:.1%}" in texts(view.bars)
    app.enter("max_t", "0.4")  # it is drawn at random, so where it stands does not matter
    assert exploration.shown is found
    app.enter("max_t", "0.5", side=1)
    assert not any(text.endswith("0%") for text in texts(view.table))
    app.press("Ctrl+Z")
    app.click(view.bars, QPoint(100, round(view.bars.cells[0, 0].y) + 5))
    assert (page.currentWidget(), page.sweep.options.across.picker.currentText()) == (page.sweep, "R")


def test_a_brain_without_parameters_leaves_a_hint_and_the_other_knobs(app):
    app.pick(app.page.players[0].brains, "Idle")
    page = turn_to_explore(app)
    assert page.sweep.options.across.picker.currentText() == "maxT of B"
    page.setCurrentWidget(half := page.sensitivity)
    assert half.hint.text().startswith("Tick the parameters")
    half.options.list.setFocus()
    for key in "Home", "Space":
        app.press(key)
    assert [knob.key for knob in app.exploring.sensitivity.shown.study.knobs] == ["b.min_t"]


def test_two_roles(two_roles):
    app = two_roles
    canvas = turn_to_explore(app, metric="opponent.dashes").sweep.view.canvas
    assert finish(app).finished
    assert "Dashes (opponent)" in texts(canvas)


def test_failed_matches_are_marked_on_every_plot(launch):
    workbench.add_game(coins())
    app = launch()
    app.window.switch_game("coins")
    app.until(lambda: app.setup.game.name == "coins")
    page = turn_to_explore(
        app, across=AxisChoice("a.fragile"), matches=20, metric="loot", samples=16, setting_matches=4
    )
    sweep, view = finish(app), page.sweep.view
    failing = sum(point.failed > 0 for point in sweep.points)
    assert 0 < failing == texts(view.canvas).count("!")
    assert f"{sweep.failed} of 120 matches failed" in view.card.note.text()
    assert f"20 matches, of which {sweep.points[5].failed} failed" in view.canvas.cells[0, 5].tip()
    app.exploring.choose(up=AxisChoice("a.idle", "0", "0"))
    finish(app)
    assert texts(view.canvas).count("!") == failing
    page.setCurrentWidget(page.sensitivity)
    finish(app)
    assert f"{app.exploring.sensitivity.shown.failed} failed" in texts(page.sensitivity.view.bars)


def test_the_counts_follow_the_measured_cost_and_a_picked_one_stays(app, monkeypatch):
    def offered(picker):
        return picker.currentData(), [picker.itemData(place) for place in range(picker.count())]

    page = turn_to_explore(app, steps=21, matches=1_000, samples=512, setting_matches=64)
    app.pick(page.sweep.options.matches, "200")
    monkeypatch.setattr(CostMeter, "cost", lambda meter, matchup: Cost.HIGH)
    app.session.backend.update_cost(app.setup.matchup)
    assert offered(page.sweep.options.matches) == (200, [20, 100, 200, 400, 1_000])
    assert page.sweep.options.steps.currentData() == 11
    assert offered(page.sensitivity.options.samples) == (128, [32, 128, 512])
    assert offered(page.sensitivity.options.matches) == (8, [4, 8, 16, 64])
    assert {point.matches for point in finish(app).points if not point.problem} == {200}

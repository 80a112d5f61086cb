import gc
import weakref

import pytest
from PySide6.QtWidgets import QGridLayout

import workbench
from tests.support.driver import ENDLESS, painted_in, pixels
from workbench.features.run.ui.results import _lay_out
from workbench.gui.theme import DARK, LIGHT, colours
from workbench.model import plots
from workbench.model.gauges import gauges
from workbench.plotting.marks import Text
from workbench.stats.summaries import Summariser


def test_the_window_shows_the_figures_that_python_gives(app):
    app.enter("max_t", "0.5")
    app.finish()
    expected = workbench.run("bump", set={"a.max_t": 0.5})
    assert app.results.tiles["win_rate"].value.text() == f"{expected.wins / 10_000:.1%}"
    marks = app.results.charts[2].canvas.drawing.marks
    _, suicides, _ = (mark.text for mark in marks if isinstance(mark, Text) and mark.ink == "a")
    assert suicides == f"{expected.count('inertial_suicide_rate'):,.0f}"
    app.results.tabs.setCurrentIndex(1)
    blunders = expected.opponent_metrics["blunder_rate"].value
    assert (
        app.results.metrics.rows[gauges(app.setup.game)["opponent.blunder_rate"]].text(1) == f"{blunders:.1%}"
    )


@pytest.mark.parametrize(("theme", "expected"), [("Dark", DARK), ("Light", LIGHT)])
def test_every_plot_paints_its_data(app, theme, expected):
    app.window.set_theme(theme)
    app.finish()
    win_rate, lengths, causes, scores, places = (chart.canvas for chart in app.results.charts)
    assert colours() == expected
    assert len(painted_in(win_rate, expected.a)) > 50
    assert len(painted_in(lengths, expected.muted)) > 800
    for canvas, least in (causes, 800), (scores, 400), (places, 40):
        assert min(len(painted_in(canvas, colour)) for colour in (expected.a, expected.b)) > least


def test_the_plots_follow_the_settings(app):
    app.finish()
    before = [pixels(chart.canvas) for chart in app.results.charts]
    app.enter("random_reduction", "0.9")
    app.finish()
    assert all(
        (pixels(chart.canvas) != old).any() for chart, old in zip(app.results.charts, before, strict=True)
    )
    scores = app.results.charts[3].canvas
    assert len(painted_in(scores, colours().b)) > 400 > 40 > len(painted_in(scores, colours().a))


def test_old_results_are_never_shown_as_current(app):
    app.finish()
    parts = [*app.results.tiles.values(), *app.results.charts]
    assert len(painted_in(app.results, colours().a)) > 1000
    app.enter("max_t", "0.9")
    assert app.measurements.result is None or app.measurements.result.job == app.setup.job
    assert len(painted_in(app.results, colours().a)) == 0
    while not app.results.settled:
        assert app.results.veil.isVisible() or all(
            not p.result or p.result.job == app.setup.job for p in parts
        )
        app.qtbot.wait(1)
    assert app.finish().job == app.setup.job


def test_a_long_batch_fills_in_and_can_be_stopped(app):
    bar, measurements = app.results.bar, app.measurements
    app.set_up(matches=ENDLESS)
    app.until(lambda: measurements.result and measurements.result.matches > 20_000)
    assert "so far…" in bar.progress.status.text()
    app.click(bar.progress.button)
    stopped = app.finish()
    assert bar.progress.status.text() == f"Stopped at {stopped.matches:,}"
    assert not stopped.finished
    app.click(bar.pin_button)
    assert (measurements.result, measurements.baseline) == (stopped, stopped)
    app.click(bar.progress.button)
    assert measurements.result.matches >= stopped.matches
    app.until(lambda: measurements.result.matches > stopped.matches)


def test_closing_during_a_batch_stops_it(app):
    app.pick(app.results.bar.inputs.matches, "10,000,000")
    assert len(app.setup.job.matches) == 10_000_000
    app.set_up(matches=ENDLESS)
    app.until(lambda: app.measurements.result)
    measurements = app.measurements
    assert app.window.close()
    assert not measurements.result.finished  # and the `home` fixture finds no thread left


def test_differences_from_the_baseline_are_marked_where_they_are_noise(app):
    app.finish()
    tile, outline = (
        app.results.tiles["win_rate"],
        len(painted_in(app.results.charts[0].canvas, colours().text)),
    )
    app.click(app.results.bar.pin_button)
    app.enter("max_t", "0.15")
    app.finish()
    assert tile.change.text().startswith("+4")
    assert "noise" not in tile.change.text()
    assert (pixels(app.results.charts[0].canvas).min(axis=2) > 150).sum() > outline + 50
    app.enter("max_t", "0.3001")
    app.finish()
    assert tile.change.text().endswith("(noise)")
    app.click(app.results.bar.unpin_button)
    app.finish()
    assert tile.change.text() == ""


def test_a_click_in_the_history_goes_back(app):
    table = app.tuning.history.table
    for value in "0.4", "0.5":
        app.enter("max_t", value)
        app.dwell()
    row = table.topLevelItem(1)
    assert row.text(0) == "Medium (maxT 0.4) v Medium"
    listed, rows = row.text(1), table.topLevelItemCount()
    app.click(table.viewport(), table.visualItemRect(row).center())
    app.dwell()
    assert (app.params()["max_t"], app.results.tiles["win_rate"].value.text()) == (0.4, listed)
    assert table.topLevelItemCount() == rows


def test_settings_reach_the_history_before_they_have_figures(app, monkeypatch):
    monkeypatch.setattr(type(app.measurements), "result", None)
    app.enter("max_t", "0.4")
    app.until(lambda: app.session.history.current is not None)
    assert app.session.history.entries[-1].figures == {}


def test_values_passed_in_a_drag_are_not_kept_in_memory(app):
    document, passed = app.session.document, []
    for step in range(4):
        document.edit(
            workbench.set_up(app.setup, set={"a.max_t": 0.4 + step / 10}), "drag", continued=step > 0
        )
        passed.append(weakref.ref(document.undo_stack.command(0).after))
    gc.collect()
    assert [each() is not None for each in passed] == [False, False, False, True]
    assert document.undo_stack.count() == 1


def test_values_passed_in_a_drag_stay_out_of_the_history(app):
    app.dwell()
    app.drag(app.field("max_t").slider, 0.5, release=False)
    app.finish()
    app.qtbot.wait(400)
    assert len(app.session.history.entries) == 1
    app.click(app.field("max_t").slider)


@pytest.mark.parametrize(
    "changes", [{"a.brain": "idle", "b.brain": "idle"}, {"rules.points_to_win": 1, "rules.stock_limit": 0.1}]
)
@pytest.mark.parametrize("matches", [1, 200])
def test_odd_results_can_be_plotted_and_pointed_at(app, changes, matches):
    app.click(app.results.bar.pin_button)
    app.set_up(set=changes, matches=matches)
    result = app.finish()
    for chart in app.results.charts:
        assert len(painted_in(chart.canvas, colours().card)) < chart.canvas.width() * chart.canvas.height()
        assert isinstance(chart.probe(result, *chart.axes.values_at(100, 40)).text, str)


def test_a_workers_error_reaches_the_user(app, monkeypatch):
    app.finish()
    monkeypatch.setattr(Summariser, "__call__", lambda self, rows: 1 / 0)
    app.enter("max_t", "0.5")
    app.until(lambda: app.notices and app.results.settled)
    assert "ZeroDivisionError" in app.notices[0]
    assert app.results.tiles["win_rate"].value.text() == "–"


def test_a_game_with_two_roles_needs_nothing_new(two_roles):
    app = two_roles
    assert [panel.brains.count() for panel in app.page.players] == [1, 2]
    app.enter("pace", "8")
    assert app.finish().metrics["win_rate"].value > 0.9
    assert len(painted_in(app.tuning.arena.view, colours().b)) > 300


def test_a_plot_that_is_alone_fills_its_row(styled):
    grid, narrow = QGridLayout(), plots.WinRate()
    _lay_out([narrow, plots.DeathMap(), narrow, narrow, narrow], grid)
    assert [grid.getItemPosition(number)[3] for number in range(5)] == [2, 2, 1, 1, 2]

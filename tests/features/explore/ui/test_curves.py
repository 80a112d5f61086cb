import threading

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolTip

import workbench
from tests.support.driver import ENDLESS, LEFT, painted_in, pixels
from workbench.backends.cost_meter import CostMeter
from workbench.features.explore.ui import curves
from workbench.features.explore.ui.curve_strip import BandHint, CurvePicker
from workbench.gui.theme import colours
from workbench.model.costs import Cost
from workbench.model.gauges import find_gauge


@pytest.fixture(autouse=True)
def idle_curves(monkeypatch):
    """Here they play, small and soon."""
    monkeypatch.setattr(curves, "STEPS", 6)
    monkeypatch.setitem(curves.MATCHES, Cost.LOW, 64)
    monkeypatch.setattr(curves, "_IDLE_MS", 20)


def rest(app):
    """The curves, once the window has nothing more to play."""
    app.until(lambda: app.curves.shown and not (app.curves.running or app.designing.busy))
    return {knob.key: curve for knob, curve in app.curves.shown.items()}


def fresh(app):
    return {knob.key for knob, curve in app.curves.shown.items() if curve.fresh}


def batches():
    return [thread.name for thread in threading.enumerate()].count("task")


def along(strip, share):
    return QPoint(round(8 + share * (strip.width() - 16)), 4)


def test_a_curve_tells_what_its_slider_would_give_and_then_the_window_rests(app):
    assert len(rest(app)) == 6
    assert batches() == 0
    strip = app.field("min_t").strip
    line = painted_in(strip, colours().a)
    assert line[line[:, 1].argmin(), 0] < line[line[:, 1].argmax(), 0]  # it falls
    QTest.mouseMove(strip, along(strip, 0.6))
    told = QToolTip.text()
    app.click(strip, along(strip, 0.6))
    assert (app.params()["min_t"], app.params()["max_t"]) == (0.6, 0.6)
    assert f"Win rate {workbench.run(app.setup, matches=64).metrics['win_rate'].value:.1%}" in told
    assert "pushes along maxT 0.6 s" in told


def test_the_dragged_sliders_curve_stays_and_the_others_fade(app):
    before, dragged, other = rest(app), app.field("min_t"), app.field("random_reduction")
    app.drag(dragged.slider, 0.2, 0.5, release=False)  # far enough to push maxT
    assert fresh(app) == {"a.min_t"}
    assert [bool(len(painted_in(each.strip, colours().a))) for each in (dragged, other)] == [True, False]
    assert pixels(other.strip).std() > 1
    QTest.mouseMove(dragged.slider, along(dragged.slider, 0.2))
    QTest.mouseRelease(dragged.slider, LEFT)
    after = rest(app)
    assert len(fresh(app)) == 6
    assert [key for key in after if after[key].sweep is before[key].sweep] == ["a.min_t"]


def test_curves_give_way_to_an_edit_and_wait_for_the_main_batch(app, monkeypatch):
    monkeypatch.setitem(curves.MATCHES, Cost.LOW, 10**8)
    app.until(lambda: app.curves.shown)
    app.set_up(set={"b.max_t": 0.5}, matches=ENDLESS)
    app.until(lambda: batches() == 1)
    app.qtbot.wait(200)  # in which they look for their turn several times
    assert (batches(), fresh(app)) == (1, set())
    app.measurements.stop()
    app.until(lambda: fresh(app))


def test_the_band_follows_the_opponent_and_the_metric_plays_nothing(app):
    assert rest(app)["a.max_t"].band is None
    hint = app.page.findChild(BandHint)
    assert (hint.isVisible(), hint.text()) == (True, "Show the target: play Beginner")
    app.type_into(app.field("min_t").box, "0.12", enter=False)
    app.click(hint)
    assert (hint.isVisible(), app.setup.presets[1].name, app.params()["min_t"]) == (False, "Beginner", 0.12)
    before, strip = rest(app), app.field("max_t").strip
    assert (before["a.max_t"].band.to_dict(), before["b.reaction"].band) == ({"min": 0.6, "max": 0.8}, None)
    red, green, blue = pixels(strip)[:, -20].T
    assert ((green > blue) & (green > red + 15)).any()
    app.pick(app.page.findChild(CurvePicker), "Aggression")
    after = rest(app)
    assert after["a.max_t"].band == app.session.document.design.targets[app.curves.gauge]
    assert after["a.max_t"].sweep is before["a.max_t"].sweep


def test_off_gives_the_room_back_and_is_remembered(launch):
    app = launch()
    height = app.field("max_t").height()
    app.pick(app.page.findChild(CurvePicker), "Off")
    app.until(lambda: app.field("max_t").height() < height)
    app.window.close()
    app = launch()
    app.finish()
    assert (app.page.findChild(CurvePicker).currentText(), app.curves.running) == ("Off", False)
    assert not app.field("max_t").strip.isVisible()


def test_new_curves_follow_the_measured_cost_and_the_picked_metric_stays(app, monkeypatch):
    monkeypatch.setitem(curves.MATCHES, Cost.HIGH, 8)
    app.curves.set_gauge(picked := find_gauge(app.setup.game, "aggression"))
    assert {len(curve.sweep.grid.job.matches) for curve in rest(app).values()} == {64}
    monkeypatch.setattr(CostMeter, "cost", lambda meter, matchup: Cost.HIGH)
    app.session.backend.update_cost(app.setup.matchup)
    app.set_up(seed=5)
    assert {(len(curve.sweep.grid.job.matches), curve.gauge) for curve in rest(app).values()} == {(8, picked)}

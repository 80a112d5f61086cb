"""Scenarios, and the difficulty curve that is drawn over them."""

from dataclasses import replace
from math import inf
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

import workbench
from tests.support.designer import scored, target, tuned_to, window_on
from tests.support.driver import LEFT, painted_in
from tests.support.shapes import LEVEL
from workbench.features.design.ui import ladder_view
from workbench.features.design.ui.curves import stops
from workbench.gui.theme import colours
from workbench.model.designs import Band
from workbench.model.parameters import Number, Whole
from workbench.plotting.marks import Text
from workbench.stats.intervals import Estimate

WAVES = """\
vary = ["ease"]

[scenarios.first]  # a gentle start
rules = { wave = 1 }
targets.win_rate = { min = 0.7 }

[scenarios.last]
rules = { wave = 10 }
targets.win_rate = { min = 0.55, max = 0.95 }
targets.hits.median = { min = 5 }
"""


@pytest.fixture
def app(launch):
    return window_on(launch, LEVEL, WAVES)


@pytest.fixture
def editor(app):
    return app.page.pages["Design"].editor


def stroke(plot, *points, release=True):
    first, *others = (QPoint(*map(round, plot.axes.pixel(*each))) for each in points)
    QTest.mousePress(plot, LEFT, pos=first)
    for point in others:
        QTest.mouseMove(plot, point)
    if release:
        QTest.mouseRelease(plot, LEFT, pos=[first, *others][-1])


def names(app):
    return [each.name for each in app.session.document.design.scenarios]


def test_the_curve_is_there_at_once_with_the_measured_one_and_then_the_tuned_one(app, editor):
    scored(app)
    plot = editor.curve.plot
    assert plot.isVisible()
    assert plot.figures.bands == {1: Band(0.7), 10: Band(0.55, 0.95)}
    (measured,) = plot.figures.traces
    assert [each.low < 0.9**wave < each.high for wave, each in measured.values.items()] == [True, True]
    missed = painted_in(plot, colours().warning).mean(axis=0)[::-1]
    assert missed == pytest.approx(plot.axes.pixel(10, measured.values[10].value), abs=2)

    view = app.page.pages["Design"].tuning
    found = tuned_to(view.present_design(), {"ease": 0.97}, {})
    view.slot.start(replace(found, forecast=tuple(map(Estimate, (0.97, 0.74, 15)))), lambda *_: [])
    tuned = plot.figures.traces[1]
    assert (tuned.name, tuned.values) == ("Tuned", {1: Estimate(0.97), 10: Estimate(0.74)})
    assert [item.text(0) for item in view.targets.rows][:2] == ["first: Player wins", "last: Player wins"]
    app.type_into(editor.scenarios.of[0].name, "start")  # A name changes no question.
    assert (view.problem.isVisible(), len(plot.figures.traces)) == (False, 2)
    app.click(view.apply_button)
    assert [each.tuned for each in plot.figures.traces if each.tuned] == []


def test_the_band_is_dragged_drawn_and_undone(app, editor):
    plot = editor.curve.plot
    before = plot.figures.bands
    stroke(plot, (10, 0.55), (10, 0.4), (9, 0.25))
    assert plot.figures.bands[10] == Band(0.25, 0.95)
    assert target(app, "win_rate", scenario=1).ends.boxes["min"].text() == "25"
    stroke(plot, (10, 0.95), (10, 1.1))
    assert plot.figures.bands[10] == Band(0.25, inf)

    stroke(plot, (3, 0.8), (6, 0.5), release=False)
    app.press("Escape")
    QTest.mouseRelease(plot, LEFT)
    assert names(app) == ["first", "last"]
    stroke(plot, (3, 0.8), (6, 0.5))
    assert names(app) == ["first", "wave_3", "wave_4", "wave_5", "wave_6", "last"]
    drawn = [plot.figures.bands[wave] for wave in range(3, 7)]
    assert drawn == [Band(0.7, 0.9), Band(0.6, 0.8), Band(0.5, 0.7), Band(0.4, 0.6)]
    for wave in 4, 10:
        editor.curve.menu_at(wave).actions()[1].trigger()
    assert (list(plot.figures.bands), names(app)[2:]) == ([1, 3, 5, 6], ["wave_5", "wave_6", "last"])
    for _ in range(5):
        app.press("Ctrl+Z")
    assert plot.figures.bands == before

    stroke(plot, (5, 0.5))
    app.press("Ctrl+E")
    assert "# a gentle start" in Path("game/designs/level.toml").read_text()
    saved = workbench.open_design("game/designs/level.toml").scenarios
    assert {each.name: each.rules["wave"] for each in saved} == {"first": 1, "wave_5": 5, "last": 10}
    assert [each.name.text() for each in editor.scenarios.of.values()] == ["first", "wave_5", "last"]


def test_a_curve_of_a_percentile_is_begun_in_a_design_without_scenarios(launch):
    app = window_on(launch, LEVEL, "targets.win_rate = { min = 0.5 }")
    curve = app.page.pages["Design"].editor.curve
    scored(app)
    assert not curve.isVisible()
    app.pick(curve.adder, "Pace")
    app.pick(curve.gauge.metrics, "Hits")
    app.pick(curve.gauge.statistic, "median")
    app.type_into(curve.ends.boxes["max"], "0.25")
    assert "must end after it begins" in curve.problem.text()
    app.type_into(curve.ends.boxes["max"], "1")
    assert curve.plot.figures.stops == [0.25, 0.5, 0.75, 1]
    stroke(curve.plot, (0.5, 14), (0.75, 14))
    assert names(app) == ["pace_0.5", "pace_0.75"]
    app.until(lambda: len(curve.plot.figures.traces) and len(curve.plot.figures.traces[0].values) == 2)
    assert [each.value for each in curve.plot.figures.traces[0].values.values()] == pytest.approx(
        [14, 14], rel=0.2
    )
    app.press("Ctrl+E")
    assert workbench.open_design("game/designs/level.toml").goals == app.session.document.design.goals


def test_a_scenario_is_added_named_played_and_removed(app, editor):
    app.click(editor.scenario_button)
    group = editor.scenarios.of[2]
    app.type_into(group.name, "Last")
    assert "a name of its own" in group.problem.text()
    app.type_into(group.name, "<b>Rush</b>")
    app.pick(group.rules.adder, "Pace")
    app.type_into(group.rules.of["pace"].input, "3")
    present = scored(app).readings[3].estimates()["win_rate"]
    app.pick(group.adder, "Player wins")
    assert present.low < 0.9**3 < present.high
    assert present.value in app.session.document.design.scenarios[2].targets[editor.curve.curve.gauge]
    card, rows = app.designing.scoring.card, app.scorecard.rows
    assert rows.targets[-1].title(card.design) == "<b>Rush</b>: Player wins"
    assert "&lt;b&gt;Rush" in target(app, "win_rate", scenario=2).toolTip()

    app.click(rows, QPoint(50, rows.row_height + 5))
    assert app.setup.matchup.rules == {"wave": 10, "pace": 1}
    app.press("Ctrl+Z")
    app.click(editor.scenarios.of[0].remove_button)
    assert names(app) == ["last", "<b>Rush</b>"]
    app.click(editor.scenarios.of[1].watch_button)
    assert (app.page.current, app.setup.matchup.rules) == ("Tune", {"wave": 1, "pace": 3})


def test_a_ladder_of_medians_in_one_scenario_keeps_its_rules(launch, monkeypatch):
    def follow(ladder, *_):
        for number, pace in enumerate((2, 3)):
            ladder = ladder.with_rung(number, tuned_to(ladder.design, {"waste": pace}, {"pace": pace}), 0)
        yield ladder

    monkeypatch.setattr(ladder_view, "follow_ladder", follow)
    design = 'vary = ["rules.pace", "waste"]\n[scenarios.a]\nrules.wave = 1\n[scenarios.b]\nrules.wave = 2\n'
    app = window_on(launch, LEVEL, design)
    page = app.page.pages["Design"]
    page.tabs.setCurrentWidget(view := page.ladder)
    app.pick(view.form.gauge.metrics, "Hits")
    app.pick(view.form.gauge.statistic, "median")
    app.pick(view.form.scenario, "b")
    app.type_into(view.form.tolerance, "2", enter=False)
    app.type_into(view.form.values, "11, 17")
    app.until(lambda: not view.slot.running)
    ladder = view.slot.latest
    assert (ladder.gauge.name, ladder.condition) == ("hits.median", 2)
    assert "Pace" in [mark.text for mark in view.plot.drawing.marks if isinstance(mark, Text)]
    view.rungs.rows[0].setSelected(True)
    app.click(view.apply_button)
    assert (app.params()["waste"], app.setup.matchup.rules["pace"]) == (2, 2)
    assert (app.setup.title(0), app.setup.presets[0].rules) == ("Level 1", {"pace": 2})


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (Whole(1, 1, 10), list(range(1, 11))),
        (Whole(1, 1, 100), [1, *range(10, 101, 10)]),
        (Number(0, -0.5, 0.5), [number / 10 for number in range(-5, 6)]),
    ],
)
def test_a_curve_is_drawn_at_round_values(rule, expected):
    assert stops(rule, *rule.track) == expected


def test_a_scenario_that_is_renamed_or_emptied_keeps_its_place_and_comments(app, editor):
    app.type_into(editor.scenarios.of[0].name, r'Wave "1" \ easy')
    app.type_into(editor.scenarios.of[1].name, "Last")
    for name in "win_rate", "hits.median":
        app.click(target(app, name, scenario=1).remove_button)
    edited = app.session.document.design.scenarios
    app.press("Ctrl+E")
    assert workbench.open_design("game/designs/level.toml").scenarios == edited
    assert 'easy"]  # a gentle start' in Path("game/designs/level.toml").read_text()

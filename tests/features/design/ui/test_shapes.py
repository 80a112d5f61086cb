"""The Design tab in games of every shape, and its percentiles, tuned rules, objectives and reaches."""

from dataclasses import replace
from functools import partial
from math import inf, log
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QInputDialog

import workbench
from tests.support.designer import bands, choices, scored, target, tuned_to, type_end, window_on
from tests.support.driver import painted_in, stalling
from tests.support.shapes import BOSS, LEVEL, RACE, SURVIVAL
from workbench.backends.cost_meter import CostMeter
from workbench.features.design.outcomes import Phase
from workbench.features.design.ui import reaching, tune_view
from workbench.gui.theme import colours
from workbench.model.designs import Band

PACED = """\
# Only the pace may change.
vary = ["rules.pace"]

[rules]
pace = 4

[targets]
win_rate = { min = 0.8 }  # an easy level
"""


def column(table, number):
    return [item.text(number) for item in table.rows]


@pytest.mark.parametrize(
    ("source", "name", "band", "values"),
    [
        (LEVEL, "win_rate", {"min": 0.4, "max": 0.6}, "30, 50, 70"),
        (BOSS, "player.win_rate", {"min": 0.4, "max": 0.6}, "30, 50, 70"),
        (RACE, "win_rate", {"min": 0.2, "max": 0.3}, "15, 25, 35"),
    ],
    ids=["one seat", "two roles", "four seats"],
)
def test_a_new_design_fits_the_shape_of_its_game(launch, source, name, band, values):
    app = window_on(launch, source)
    page = app.page.pages["Design"]
    app.click(page.bar.new_button)
    assert bands(app) == {(name, 0): band}
    offered = choices(page.editor.shared.adder)
    assert ("Time-outs" in offered, "Shutouts" in offered) == (source != RACE, False)
    assert [each for each in offered if each.startswith("Match length")] == ["Match length"]
    page.tabs.setCurrentWidget(page.ladder)
    form = page.ladder.form
    assert form.gauge.metrics.currentText() == ("Win rate" if source == RACE else "Player wins")
    assert form.values.text() == values
    assert page.editor.adder.isVisible() == form.opponent.isVisible() == (source != LEVEL)


def test_an_amount_becomes_any_percentile_and_one_past_the_time_limit_is_a_least_value(launch):
    app = window_on(launch, SURVIVAL, "rules.limit = 150\ntargets.match_seconds = { min = 30, max = 120 }")
    editor = app.page.pages["Design"].editor
    scored(app)
    app.pick(target(app, "match_seconds").statistic, "median")
    (line,) = scored(app).lines
    assert (line.verdict, line.bounds.low < 100 * log(2) < line.bounds.high) == ("met", True)

    app.pick(editor.shared.adder, "Match length")
    app.pick(target(app, "match_seconds").statistic, "median")
    assert "has a target here already" in editor.shared.problem.text()
    assert target(app, "match_seconds").statistic.currentText() == "mean"
    app.pick(target(app, "match_seconds").statistic, "p95")
    assert scored(app).lines[1].bounds.high == inf
    row = target(app, "match_seconds.p95")
    assert (row.value.text(), row.verdict.text()) == ("≥ 150.0 s", "missed")
    assert "150.0 s or more" in row.toolTip()
    assert len(painted_in(row.picture, colours().warning))


def test_the_sidebar_gives_a_tuned_rule_and_a_result_keeps_it(launch, monkeypatch):
    app = window_on(launch, LEVEL, PACED)
    view = app.page.pages["Design"].tuning
    assert (scored(app).design.all_rules["pace"], scored(app).met) == (1, True)
    app.designing.designs.open(Path("game/designs/level.toml"))
    assert (app.setup.matchup.rules["pace"], scored(app).met) == (4, False)

    pace = 1.5
    view.slot.start(tuned_to(view.present_design(), {}, {"pace": pace}), lambda *_: [])
    app.until(lambda: not view.slot.running)
    assert [column(view.parameters, each)[-1] for each in range(3)] == ["Pace (rule)", "4", f"{pace:g}"]
    assert [each.matchup.rules["pace"] for each in app.session.unapplied] == [pace]
    app.click(view.apply_button)
    assert (app.setup.as_preset(0).rules, view.problem.isVisible()) == ({"pace": pace}, False)
    app.press("Ctrl+Z")
    assert (app.setup.matchup.rules["pace"], app.setup.as_preset(0).rules) == (4, {})

    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("Gentle", True))
    app.click(view.save_button)
    assert "pace" in app.setup.presets[0].path.read_text()
    assert (app.setup.title(0), app.setup.presets[0].rules) == ("Gentle", {"pace": pace})
    app.set_up(set={"rules.pace": 3.5})
    assert app.designing.scoring.card.design.matchup(0).rules["pace"] == 3.5


def test_rules_steps_and_an_objective_are_saved_with_the_comments(launch):
    app = window_on(launch, LEVEL, PACED)
    editor = app.page.pages["Design"].editor
    rows = {name: row for (_, name), row in (editor.freedoms.rows.of | editor.freedoms.rule_rows.of).items()}
    app.click(rows["waste"].free, QPoint(6, 10))
    app.type_into(rows["rules.pace"].ends.boxes["max"], "2")
    app.type_into(rows["rules.pace"].step, "0,5")
    app.type_into(rows["rules.wave"].step, "0.5")
    assert editor.freedoms.problem.text() == "The step of Wave must be a whole number above 0, not '0.5'."
    app.pick(editor.objective.adder, "Hits")
    app.pick(editor.objective.direction, "Maximise")
    app.pick(editor.objective.gauge.statistic, "p90")
    scored(app)
    assert float(editor.objective.value.text()) == pytest.approx(14 * 1.4, rel=0.05)
    assert app.scorecard.rows.count == 2

    app.press("Ctrl+E")
    saved = workbench.open_design(path := Path("game/designs/level.toml"))
    assert (saved.vary, saved.steps) == (("waste", "rules.pace"), {"rules.pace": 0.5})
    assert (saved.limits, saved.objective.gauge.name) == ({"rules.pace": Band(high=2)}, "hits.p90")
    assert [each in path.read_text() for each in ("# Only the", "# an easy", "maximize")] == [True] * 3
    app.set_up(set={"rules.pace": 3})
    app.until(lambda: not app.designing.scoring.veiled)
    assert app.scorecard.summary.text() == "Pace is past its limit"


def test_a_result_with_an_added_limit_on_timeouts_is_of_the_same_design(launch, monkeypatch):
    app = window_on(launch, BOSS, 'against = ["default"]\ntargets.player.win_rate = { max = 0.5 }')
    view = app.page.pages["Design"].tuning
    before = scored(app)
    deadlines = []

    def follow(first, workers, token):
        deadlines.append(token.deadline)
        card = replace(before, design=first.design.guarded)
        yield replace(first, design=card.design, scorecard=card, stage=Phase.DONE)

    monkeypatch.setattr(tune_view, "follow_tuning", follow)
    app.pick(view.minutes, "60 min")
    app.click(view.button)
    app.until(lambda: not view.slot.running)
    assert (view.problem.isVisible(), deadlines[0] < inf) == (False, True)
    assert column(view.targets, 0) == ["Player wins", "Time-outs (added)"]
    assert column(view.targets, 2) == [f"{before.lines[0].bounds.value:.1%}", "0.0%"]


def test_writing_a_target_shows_what_the_sliders_reach(launch, monkeypatch):
    """Hits are 9 + `waste`, which goes from 0 to 10."""
    searches = []

    def follow(first, *others):
        searches.append(first)
        return followed(first, *others)

    followed = reaching.follow_reach
    monkeypatch.setattr(reaching, "follow_reach", follow)
    monkeypatch.setattr(reaching, "plan_reach", partial(reaching.plan_reach, matches=300))
    monkeypatch.setattr(CostMeter, "seconds", lambda *_: 1)
    app = window_on(launch, LEVEL, 'vary = ["waste"]\ntargets.hits = { max = 4 }')
    note, state = app.page.pages["Design"].reach, app.designing.reaching
    target(app, "hits").ends.boxes["max"].setFocus()
    assert (note.button.isVisible(), searches) == (True, [])  # A slow game waits to be asked.
    app.click(note.button)
    app.until(lambda: state.found)
    ends = state.found[0].least.value.value, state.found[0].most.value.value
    assert ends == pytest.approx((9, 19), rel=0.15)
    assert note.text.text().startswith("The sliders reach from about")
    assert (note.warning.isVisible(), note.warning.text()[:27]) == (True, "At most 4 lies outside that")

    type_end(app, "hits", "max", "12")
    app.enter("waste", "1")
    assert (note.warning.isVisible(), state.pending, len(searches)) == (False, False, 1)
    monkeypatch.setattr(CostMeter, "seconds", lambda *_: 1e-6)
    monkeypatch.setattr(reaching, "follow_reach", stalling(follow, lambda _: True))
    app.enter("ease", "0.5")
    app.until(lambda: len(searches) == 2)
    app.turn_to("Tune")
    app.until(lambda: not state._slot.running)

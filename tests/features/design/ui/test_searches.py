"""Tuning and ladders in the Design tab."""

from dataclasses import replace

import pytest

import workbench
from tests.support.designer import DESIGN, project_with, scored, type_end
from tests.support.driver import painted_in, stalling
from workbench.backends.cost_meter import CostMeter
from workbench.features.design.api import plan_tuning
from workbench.features.design.outcomes import Compromise, Conflict, Phase
from workbench.features.design.ui import tune_view
from workbench.gui.plots.canvas import area
from workbench.gui.theme import colours
from workbench.model.costs import Cost
from workbench.plotting.marks import Box, Text
from workbench.stats.intervals import Estimate


@pytest.fixture
def app(launch):
    return launch(project_with(DESIGN.replace(', "easy"]', ']\nvary = ["max_t"]')))


def view_of(app, name):
    page = app.turn_to("Design")
    page.tabs.setCurrentWidget(view := getattr(page, name))
    return view


def search(app, view):
    app.click(view.button)
    app.until(lambda: not view.slot.running)
    return view.slot.latest


def column(table, number):
    return [item.text(number) for item in table.rows]


def test_tuning_gives_what_the_command_does_and_is_applied_in_one_step(app):
    app.enter("max_t", "0.9")
    view, before = view_of(app, "tuning"), scored(app).lines[0].bounds.value
    tuned = search(app, view)
    assert tuned.met
    assert (
        tuned.to_dict() == workbench.tune("game/designs/level.toml", "medium", set={"a.max_t": 0.9}).to_dict()
    )
    assert view.verdict.text().startswith("Met: confirmed")
    assert column(view.parameters, 2) == ["locked", f"{tuned.params['max_t']} s", "locked"]
    assert column(view.targets, 1) == ["60–80%", "≥ 50%"]
    assert (column(view.targets, 2)[0], column(view.targets, 4)) == (f"{before:.1%}", ["✓"] * 2)
    assert app.params()["max_t"] == 0.9

    for change in lambda: type_end(app, "win_rate", "min", "70", 0), lambda: app.enter("min_t", "0.2"):
        change()
        assert "is for another" in view.problem.text()
        assert (view.verdict.isVisible(), view.apply_button.isEnabled()) == (False, False)
        app.press("Ctrl+Z")
    app.click(view.apply_button)
    assert (app.params(), scored(app).met, view.verdict.isVisible()) == (tuned.params, True, True)
    assert view.isAncestorOf(app.window.focusWidget())  # and not the game picker, where Down changes game
    app.press("Ctrl+Z")
    assert app.params()["max_t"] == 0.9


def test_stopping_keeps_the_best_so_far_and_claims_nothing(app, monkeypatch):
    def moved(tuned):
        return tuned.player.params["max_t"] > 0.3

    monkeypatch.setattr(tune_view, "follow_tuning", stalling(tune_view.follow_tuning, moved))
    view = view_of(app, "tuning")
    for end, text in ("min", "30"), ("max", "30.001"):  # too narrow ever to be confirmed
        type_end(app, "win_rate", end, text, 0)
    app.pick(view.budget, "Up to 2M matches")
    app.click(view.button)
    app.until(lambda: moved(view.slot.latest))
    assert (view.button.text(), app.designing.busy) == ("Stop", True)
    tuned = search(app, view)
    assert (view.verdict.text()[:13], view.status.text()[:7]) == ("Not confirmed", "Stopped")
    assert column(view.targets, 4)[1] in ("likely ✓", "✓")
    app.click(view.apply_button)
    assert app.params() == tuned.params
    app.click(view.button)  # and closing the window must end it


def test_a_point_of_a_trade_off_is_put_on_the_sliders(app):
    view, design = view_of(app, "tuning"), app.session.document.design
    points = tuple(
        Compromise(
            design.with_player(design.player.changed({"max_t": max_t})).start,
            (Estimate(wins), Estimate(aggression)),
        )
        for max_t, wins, aggression in [(0.2, 0.65, 0.3), (0.5, 0.4, 0.55)]
    )
    found = replace(plan_tuning(design), stage=Phase.DONE, conflict=Conflict(design.goals, points))
    view.slot.start(found, lambda *_: [])
    app.until(
        lambda: (
            view.plot.visibleRegion().boundingRect().height() > 200
            and len(painted_in(view.plot, colours().a))
        )
    )
    boxes = [mark for mark in view.plot.drawing.marks if isinstance(mark, Box)]
    bands, dots = [area(box) for box in boxes[:2]], [area(box).center() for box in boxes if box.cell]
    assert [[band.contains(dot) for band in bands] for dot in dots] == [[True, False], [False, True]]
    app.click(view.plot, dots[1].toPoint())
    assert app.params()["max_t"] == 0.5
    app.press("Right")
    assert app.params()["max_t"] == 0.2


def test_a_search_that_cannot_begin_or_fails_says_why(app):
    view = view_of(app, "tuning")
    view.slot.start(plan_tuning(app.session.document.design), lambda *_: 1 / 0)
    app.until(lambda: "ZeroDivisionError" in view.problem.text())
    app.designing.designs.close_design()
    app.click(view.button)
    assert "no design" in view.problem.text()


def test_a_ladder_is_tried_on_the_sliders_and_handed_to_the_export_tab(app):
    view = view_of(app, "ladder")
    app.type_into(view.form.values, "30; lots")
    assert "not 'lots'" in view.problem.text()
    app.type_into(view.form.values, "52,5")
    assert "write 52.5 or 52, 5" in view.problem.text()
    for box, text in (
        (view.form.values, "30,5  70%"),
        (view.form.tolerance, "8"),
        (view.form.names, "Calm, Hard"),
    ):
        app.type_into(box, text, enter=False)
    calm, hard = search(app, view).rungs
    assert (column(view.rungs, 1), column(view.rungs, 3)) == (["30.5%", "70.0%"], ["✓ met"] * 2)
    labels = {mark.text: mark.y for mark in view.plot.drawing.marks if isinstance(mark, Text)}
    assert labels[f"{calm.tuned.params['max_t']} s"] < labels[f"{hard.tuned.params['max_t']} s"]

    for game in "dodgeball", "bump":
        app.window.switch_game(game)
    view, tried = (
        view_of(app, "ladder"),
        [each.setup.matchup.players[0] for each in app.session.history.entries],
    )
    app.until(lambda: column(view.rungs, 3) == ["✓ met"] * 2)
    assert [rung.tuned.player in tried for rung in (calm, hard)] == [True, True]

    app.click(view.rungs.viewport(), view.rungs.visualItemRect(view.rungs.rows[0]).center())
    app.click(view.apply_button)
    assert app.params() == calm.tuned.params
    for _ in range(2):
        app.click(view_of(app, "ladder").export_button)
    exported = [app.exporting.find(path) for path in app.exporting.draft.presets]
    assert app.page.current == "Export"
    assert "saved as Hard 2." in app.notices[0]
    assert [(each.name, each.behaviour) for each in exported] == [
        ("Calm", calm.tuned.player),
        ("Hard 2", hard.tuned.player),
    ]


def test_a_reload_keeps_an_unapplied_tuning_and_tells_of_undo(app):
    app.enter("max_t", "0.9")
    view = app.turn_to("Design").tuning
    app.click(view.button)
    app.until(lambda: app.session.unapplied)
    app.click(view.button)
    app.until(lambda: not view.slot.running)
    tuned = view.slot.latest.player

    app.window.sessions.reload_game()
    (notice,) = app.notices
    assert "Undo starts afresh" in notice
    assert "not applied are now in History" in notice
    assert app.params()["max_t"] == 0.9
    app.session.history.go_back(
        [each.setup.matchup.players[0] for each in app.session.history.entries].index(tuned)
    )
    assert app.params() == tuned.params

    app.window.switch_game("dodgeball")
    assert app.notices == []


def test_the_budgets_on_offer_follow_the_measured_cost_and_a_picked_one_stays(app, monkeypatch):
    def measure(cost):
        monkeypatch.setattr(CostMeter, "cost", lambda meter, matchup: cost)
        app.session.backend.update_cost(app.setup.matchup)

    view = view_of(app, "tuning")
    budget = view.budget
    assert budget.value == 200_000
    measure(Cost.MEDIUM)
    assert (budget.value, budget.count()) == (30_000, 3)
    app.pick(budget, budget.itemText(0))
    measure(Cost.HIGH)
    assert (budget.value, budget.count()) == (3_000, 4)
    assert view_of(app, "ladder").budget.value == 5_000
    assert search(app, view_of(app, "tuning")).budget == 3_000

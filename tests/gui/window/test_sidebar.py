from itertools import permutations

import pytest
import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItem
from PySide6.QtTest import QTest

import workbench
from tests.support.duel import GAME as DUEL
from tests.support.duel import duel
from tests.support.helpers import write
from workbench.backends.batches import play
from workbench.games.bump import GAME
from workbench.model.errors import GameError


def test_a_drag_sets_the_value_and_is_one_step_to_undo(app):
    app.drag(app.field("max_t").slider, 0.4, 0.5, 0.6)
    assert app.params()["max_t"] == pytest.approx(0.6, abs=0.011)
    assert app.page.players[0].presets.currentText() == "Medium (edited)"
    assert app.params(1)["max_t"] == 0.3
    dragged = app.field("max_t").box.text()
    app.press("Ctrl+Z")
    assert (app.params()["max_t"], app.field("max_t").box.text()) == (0.3, "0.3")
    assert app.page.players[0].presets.currentText() == "Medium"
    app.press("Ctrl+Shift+Z")
    assert app.field("max_t").box.text() == dragged


def test_two_drags_are_two_steps(app):
    app.drag(app.field("max_t").slider, 0.4, 0.5)
    app.drag(app.field("max_t").slider, 0.7, 0.8)
    app.press("Ctrl+Z")
    assert app.params()["max_t"] == pytest.approx(0.5, abs=0.011)


def test_min_t_pushes_max_t_along_and_lets_it_spring_back(app):
    app.drag(app.field("min_t").slider, 0.2, 0.8)
    assert app.params()["min_t"] == app.params()["max_t"] > 0.75
    app.press("Ctrl+Z")
    app.drag(app.field("min_t").slider, 0.8, 0.2)
    assert app.params()["max_t"] == 0.3
    app.enter("max_t", "0.05")
    assert app.params()["min_t"] == app.params()["max_t"] == 0.05


def test_a_slider_that_is_moved_without_a_press_leaves_the_others_as_they_are(app):
    for name, position in ("max_t", 50), ("random_reduction", 70), ("max_t", 60):
        app.field(name).slider.setValue(position)
    assert (app.params()["max_t"], app.params()["random_reduction"]) == (0.6, 0.7)


def test_a_notice_that_the_matches_have_stopped_stays_while_a_slider_moves(app, monkeypatch):
    def refuse(*_):
        raise GameError("the bot is untrained")

    monkeypatch.setattr("workbench.stats.results.play", refuse)
    app.enter("max_t", "0.41")
    app.until(lambda: "matches" in app.window.notices.shown)
    app.enter("max_t", "0.42")
    assert "matches" in app.window.notices.shown
    monkeypatch.setattr("workbench.stats.results.play", play)
    app.enter("max_t", "0.43")
    app.until(lambda: "matches" not in app.window.notices.shown)


def test_a_click_on_the_track_goes_there_and_arrow_keys_step(app):
    slider = app.field("random_reduction").slider
    app.click(slider)
    assert app.params()["random_reduction"] == pytest.approx(0.5, abs=0.011)
    before = app.params()["random_reduction"]
    QTest.keyClick(slider, Qt.Key.Key_Right)
    assert app.params()["random_reduction"] == round(before + 0.01, 2)


@pytest.mark.parametrize(("text", "value"), [("0.437", 0.437), ("0,45", 0.45), ("2.5 s", 2.5)])
def test_a_typed_value_is_kept_exactly(app, text, value):
    app.enter("max_t", text)
    assert app.params()["max_t"] == value
    app.press("Ctrl+Z")
    assert app.params()["max_t"] == 0.3


def test_a_bad_value_is_explained_and_changes_nothing(app):
    app.enter("random_reduction", "7")
    problem = app.page.players[0].form.problem
    assert (problem.isVisible(), problem.text()) == (
        True,
        "R must be a number from 0 to 1, not '7'",
    )
    assert (app.params()["random_reduction"], app.field("random_reduction").box.text()) == (0.3, "0.3")
    app.enter("random_reduction", "0.7")
    assert not problem.isVisible()


def test_reset_returns_to_the_presets_value(app):
    app.pick(app.page.players[1].presets, "Hard")
    field = app.field("max_t", side=1)
    assert not field.reset_button.isEnabled()
    app.enter("max_t", "0.9", side=1)
    app.click(field.reset_button)
    assert (app.params(1)["max_t"], app.setup.edited(1)) == (0.22, False)


def test_every_brain_gets_a_field_with_a_tooltip_for_each_parameter(app):
    panel = app.page.players[0]
    app.set_up(matches=100)
    for brain in reversed(GAME.brains.values()):
        app.pick(panel.brains, brain.label)
        assert app.setup.matchup.players[0].brain is brain
        assert list(panel.form.fields) == list(brain.params.parameters())
        assert all(field.isVisible() and name in field.toolTip() for name, field in panel.form.fields.items())
        assert app.finish().job == app.setup.job
    app.pick(panel.brains, "Masher")
    app.pick(app.field("direction").picker, "Left")
    assert app.params()["direction"] == "left"


def test_a_slider_stops_before_the_rules_become_impossible(app):
    app.click(app.page.rules.fold)
    slider = app.field("half_height", "rules").slider
    app.drag(slider, 0.25, 0.0)
    assert app.setup.matchup.rules["half_height"] == pytest.approx(4, abs=0.11)
    assert slider.value() == pytest.approx(20, abs=1)
    assert "clear of the spikes" in app.page.rules.form.problem.text()
    app.click(app.page.rules.reset_button)
    assert app.setup.matchup.rules == GAME.rules.defaults()


def test_tab_reaches_every_slider(app):
    reached = set()
    for _ in range(80):
        app.press("Tab")
        reached.add(app.window.focusWidget())
    assert {field.slider for panel in app.page.players for field in panel.form.fields.values()} <= reached
    assert {app.tuning.arena.speed, app.results.bar.pin_button, app.tuning.history.table} <= reached


def test_trying_another_brain_loses_no_edits(app):
    app.enter("max_t", "0.7")
    for brain in "Per tick", "Chaser":
        app.pick(app.page.players[0].brains, brain)
    assert app.params()["max_t"] == 0.7


def test_what_is_half_typed_for_one_brain_never_reaches_another(app):
    before = app.setup
    app.pick(app.page.players[1].presets, "Beginner")
    app.type_into(app.field("reaction", side=1).box, "0.4", enter=False)
    app.session.document.undo_stack.undo()  # as from the menu, which leaves the focus in the box
    assert app.setup == before
    app.session.document.undo_stack.redo()
    assert app.setup.title(1) == "Beginner"


def test_listing_the_presets_again_leaves_no_wrapper_of_a_deleted_item(app):
    """PySide would take the next object at its address for it, and crash."""

    for text in "0.4", "0.3":
        app.enter("max_t", text)
    items = [each for each in shiboken6.getAllValidWrappers() if isinstance(each, QStandardItem)]
    assert items
    assert all(map(shiboken6.createdByPython, items))


def project_of(table):
    workbench.add_game(duel(DUEL + table))
    return write("project/workbench.toml", 'format = 1\ngame = "duel"\nmatches = 2').parent


@pytest.mark.parametrize("typed", [(20, 60, 20), (50, 0, 50), (12.5, 25, 25, 37.5), (1, 2, 3, 94)])
def test_a_mix_is_what_was_typed_in_any_order(launch, typed):
    options = list("abcd"[: len(typed)])
    table = f'[params.moves]\nkind = "mix"\noptions = {options}\ndefault = {[1] * len(typed)}\n'
    app = launch(project_of(table))
    boxes = app.field("moves").boxes
    for order in permutations(range(len(typed))):
        app.type_into(boxes[order[-1]], "77")
        for number in order:
            app.type_into(boxes[number], str(typed[number]))
        assert app.params()["moves"] == tuple(share / 100 for share in typed)
        assert [box.text() for box in boxes] == list(map(str, typed))


def test_a_rounded_share_changes_only_if_it_is_typed(launch):
    table = '[params.moves]\nkind = "mix"\noptions = ["a", "b", "c"]\ndefault = [1, 1, 1]\n'
    app = launch(project_of(table))
    box = app.field("moves").boxes[1]
    box.setFocus()
    QTest.keyClick(box, Qt.Key.Key_Return)
    assert (box.text(), app.params()["moves"][1]) == ("33", 1 / 3)
    app.type_into(box, "33")
    assert app.params()["moves"][1] == 0.33

"""The scorecard, and editing a design."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel

import workbench
from tests.support.designer import DESIGN, bands, project_with, scored, target, type_end
from tests.support.driver import painted_in, stalling
from workbench.features.design import scorecards
from workbench.features.design.api import check
from workbench.features.design.ui import scoring
from workbench.features.design.ui.edits import band_around
from workbench.features.design.ui.targets import place
from workbench.gui.theme import colours
from workbench.model.designs import Band
from workbench.model.metrics import Metric


@pytest.fixture
def app(launch):
    return launch(project_with())


@pytest.fixture
def editor(app):
    return app.turn_to("Design").editor


def test_the_scorecard_agrees_with_check_and_follows_the_sliders(app):
    app.enter("max_t", "0.9")
    panel, card = app.scorecard, app.designing.scoring.card
    assert (card.matches, card.design.player.params["max_t"]) == (0, 0.9)
    assert app.designing.awaited
    checked = check("game/designs/level.toml", "medium", set={"a.max_t": 0.9})
    assert scored(app).to_dict() == checked.to_dict()
    assert panel.summary.text() == "1 missed, 1 met"
    missed, met = (painted_in(panel.rows, ink)[:, 0] for ink in (colours().warning, colours().good))
    assert missed.max() < met.min()

    app.press("Ctrl+Z")
    assert (panel.rows.veiled, panel.summary.text()) == (True, "Checking…")
    scored(app)
    assert (panel.summary.text(), len(painted_in(panel.rows, colours().warning))) == ("All met", 0)


def test_the_scorecard_waits_for_the_first_estimate_of_the_main_batch(app, monkeypatch):
    scored(app)
    main_results = []

    def play(*arguments):
        main_results.append(app.measurements.result)
        return played(*arguments)

    played = scoring.follow_check
    monkeypatch.setattr(scoring, "follow_check", play)
    app.enter("max_t", "0.9")
    scored(app)
    assert [result and result.job for result in main_results] == [app.setup.job]


def test_a_value_at_the_end_of_its_band_stays_undecided_and_holds_nothing_up(app, editor, monkeypatch):
    designing, many = app.designing, 6000
    scored(app)
    monkeypatch.setattr(
        scoring, "follow_check", stalling(scoring.follow_check, lambda card: card.readings[0].matches > many)
    )
    run = workbench.run("bump", "medium", "beginner", set={"rules.points_to_win": 5}, matches=many)
    type_end(app, "win_rate", "min", f"{100 * run.metrics['win_rate'].value:.2f}", 0)
    app.until(lambda: not (designing.awaited or designing.scoring.veiled))
    assert (designing.busy, app.scorecard.summary.text()) == (True, "1 undecided, 1 met")


def test_the_scorecard_leaves_the_preset_of_b_clear_of_the_fading_edge(app):
    presets, fade = app.page.players[1].presets, app.page.columns.widget(0).fade
    scored(app)
    assert fade.isVisible()
    assert presets.mapTo(app.window, QPoint(0, presets.height())).y() <= fade.mapTo(app.window, QPoint()).y()
    app.window.resize(1280, 1200)
    app.until(fade.isHidden)


def test_a_long_scorecard_leaves_the_sliders_of_a_in_view_and_folds(launch):
    metrics = [name for name in workbench.set_up("bump").game.metrics if name != "aggression"]
    app = launch(project_with(DESIGN + "".join(f"{name} = {{ min = 0 }}\n" for name in metrics[1:])))
    panel, a = app.scorecard, app.page.players[0]
    scored(app)
    assert panel.height() > 150
    assert a.mapTo(app.window, QPoint(0, a.height())).y() <= panel.mapTo(app.window, QPoint()).y()
    app.click(panel.fold)
    app.until(lambda: panel.height() < 50)


def test_the_scorecard_tells_of_a_slider_past_a_limit_and_shows_every_target_of_dodgeball(launch):
    app = launch(project_with(DESIGN + "[limits]\nmin_t = { min = 0.08 }\n"))
    app.enter("min_t", "0.02")
    assert (scored(app).met, app.scorecard.summary.text()) == (False, "minT is past its limit")
    app.window.sessions.open(None, workbench.set_up("dodgeball").game)
    rows = app.scorecard.rows
    app.until(
        lambda: len(rows.targets) == 6 and rows.visibleRegion().boundingRect().height() == rows.height()
    )


def test_a_failure_of_the_scorecard_is_shown(app, monkeypatch):
    scored(app)
    monkeypatch.setattr(scorecards, "readings", lambda *_: 1 / 0)
    app.enter("max_t", "0.9")
    scored(app)
    assert "ivision by zero" in app.scorecard.summary.toolTip()


def test_ends_are_typed_as_percentages_and_each_edit_is_undone(app, editor):
    before, played = bands(app), scored(app).matches
    for end, text, band in [
        ("min", "62,5", {"min": 0.625, "max": 0.8}),
        ("min", "90 %", {"min": 0.9, "max": 1}),
        ("max", "", {"min": 0.9}),
    ]:
        type_end(app, "win_rate", end, text, 0)
        assert bands(app)["win_rate", 0] == band
    assert scored(app).matches == played  # the same matches answer the new question
    row = target(app, "win_rate", 0)
    assert row.verdict.text() == "missed"
    assert painted_in(row.picture, colours().warning)[:, 1].max() < row.picture.width() / 2

    for text, complaint in ("120", "from 0 to 100, not '120'"), ("", "needs a min or a max"):
        type_end(app, "win_rate", "min", text, 0)
        assert complaint in editor.opponents.of[0].problem.text()
        assert row.ends.boxes["min"].text() == "90"
    for _ in range(3):
        app.press("Ctrl+Z")
    assert (bands(app), app.page.pages["Design"].bar.picker.currentText()) == (before, "Level 1")


def test_targets_and_opponents_come_and_go(app, editor):
    present = [each.estimates(of_opponent=True)["blunder_rate"].value for each in scored(app).readings]
    app.pick(editor.shared.adder, "Blunders (opponent)")
    scored(app)
    assert target(app, "opponent.blunder_rate").value.text().endswith("%")
    band = app.session.document.design.goals[-1].band
    assert band.high - band.low < 0.5
    assert [value in band for value in present] == [True, True]

    app.pick(editor.adder, "Expert")
    app.pick(editor.opponents.of[0].presets, "Regular")
    app.click(editor.opponents.of[1].remove_button)
    app.click(target(app, "aggression").remove_button)
    assert [each.name for each in app.session.document.design.opponents] == ["regular", "expert"]
    assert {*bands(app)} == {("win_rate", 0), ("opponent.blunder_rate", 0), ("opponent.blunder_rate", 1)}


def test_a_target_outside_the_shared_one_is_refused(app, editor):
    scored(app)
    app.pick(editor.opponents.of[1].adder, "Aggression")
    type_end(app, "aggression", "max", "20", 1)
    assert "lies outside the one for all opponents" in editor.opponents.of[1].problem.text()


def test_locks_limits_and_fixed_rules(app, editor):
    rows = {name: row for (_, name), row in editor.freedoms.rows.of.items()}
    app.click(rows["min_t"].free, QPoint(6, 10))
    app.type_into(rows["max_t"].ends.boxes["max"], "0,5 s")
    app.type_into(rows["max_t"].ends.boxes["min"], "99")
    assert editor.freedoms.problem.text() == "MaxT must be a number from 0 to 60 s, not '99'."
    app.pick(editor.rules.adder, "Drag")
    app.type_into(editor.rules.rows.of["drag"].input, "0.6")
    design = app.session.document.design
    assert (design.varied, design.limits) == (["max_t", "random_reduction"], {"max_t": Band(high=0.5)})
    assert (design.all_rules["drag"], design.all_rules["points_to_win"]) == (0.6, 5)
    assert app.setup.matchup.rules["drag"] == 0.1

    app.click(editor.opponents.of[0].watch_button)
    assert (app.page.current, app.setup.matchup) == ("Tune", design.matchup(0))


def test_tab_reaches_a_new_target_in_its_place(app, editor):
    app.pick(editor.opponents.of[0].adder, "Draws")
    target(app, "win_rate", 0).remove_button.setFocus()
    app.press("Tab")
    assert app.window.focusWidget() is target(app, "draw_rate", 0).ends.boxes["min"]


def test_names_with_markup_stay_text_and_widen_nothing(launch):
    name = "<h1>Big</h1>" + " long" * 40
    workbench.save_preset(workbench.set_up("bump"), "game/presets/odd.toml", name=name)
    app = launch(
        project_with(DESIGN.replace("Level 1", name).replace("beginner", "odd").replace("hard", "odd"))
    )
    app.turn_to("Design")
    scored(app)
    labels = [label for label in app.window.findChildren(QLabel) if name in label.text()]
    assert {label.textFormat().name for label in labels} == {"PlainText"}
    assert "&lt;h1&gt;" in target(app, "win_rate", 0).toolTip()
    assert app.window.width() == 1280


def test_a_design_for_the_second_role_is_of_the_sliders_of_b(two_roles):
    app = two_roles
    page = app.turn_to("Design")
    assert "press New" in page.hint.text()
    page.bar.more.menu().actions()[0].trigger()
    app.pick(app.page.players[1].brains, "Freeze")
    card = scored(app)
    assert (card.design.side, card.design.player.brain.name) == (1, "freeze")
    assert page.editor.shared.adder.findText("Strides (opponent)") >= 0


@pytest.mark.parametrize("share", [True, False])
@pytest.mark.parametrize("values", [[0], [0.003], [0.17, 0.4], [0.5], [0.999], [1], [0, 1]])
def test_a_starting_band_holds_the_present_values_and_is_drawn_around_them(share, values):
    band = band_around(Metric("m", "M", count="x", per="y", share=share), values)
    assert all(len(f"{end:g}") <= 6 for end in band.to_dict().values())
    low, high = (place(end, band, share) for end in (band.low, band.high))
    assert all(value in band and 0 <= low <= place(value, band, share) <= high <= 1 for value in values)

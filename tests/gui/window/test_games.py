"""DodgeBall and Nectar in the window, and changing between games."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.support.driver import LEFT, painted_in, pixels
from tests.support.helpers import write
from tests.support.ranges import GAMES
from workbench.backends.compiled.compilation import compiled_loop
from workbench.gui.theme import colours
from workbench.model import Label
from workbench.storage.games import find_game


@pytest.fixture(autouse=True)
def compiled():
    for name in GAMES:
        compiled_loop(find_game(name))


def switch(app, title):
    app.pick(app.page.games, title)
    app.until(app.page.isVisible)
    return app


def playing(app, title):
    switch(app, title).set_up(matches=300)
    app.finish()
    return app


@pytest.fixture
def dodgeball(app):
    return playing(app, "DodgeBall")


@pytest.fixture
def nectar(app):
    return playing(app, "Nectar of the Gods")


def play_until(app, condition):
    playback = app.playback
    playback.set_paused(True)
    playback.restart()
    for _ in range(3000):
        playback.advance(0.05)
        if condition(playback.scene):
            return playback.scene
    pytest.fail("it never happened")


def labels(sprites):
    return [shape.text for sprite in sprites for shape in sprite.shapes if isinstance(shape, Label)]


def test_each_game_keeps_its_own_work(app):
    app.enter("max_t", "0.4")
    switch(app, "DodgeBall").enter("attention", "3")
    app.press("Ctrl+1")
    assert app.params()["max_t"] == 0.4
    assert switch(app, "DodgeBall").params()["attention"] == 3


def test_looking_at_another_game_leaves_a_project_alone(launch):
    file = write("workbench.toml", 'format = 1\ngame = "nectar"\nseed = 4\n')
    app = switch(launch(file.parent), "Bump!")
    app.session.files.reload()
    assert (app.setup.game.name, app.notices) == ("bump", [])
    assert switch(app, "Nectar of the Gods").setup.job.seed == 4
    assert not app.session.files.project_unsaved


@pytest.mark.parametrize("game", ["dodgeball", "nectar"])
def test_every_plot_paints_and_every_brain_can_be_watched(game, request):
    app = request.getfixturevalue(game)
    for chart in app.results.charts:
        data = [len(painted_in(chart.canvas, colour)) for colour in (colours().a, colours().muted)]
        assert data[0] > 20 or data[1] > 800
    app.click(app.results.bar.pin_button)
    for brain in app.setup.game.brains.values():
        app.pick(app.page.players[0].brains, brain.label)
        play_until(app, lambda scene: scene.seconds > 0.5 and any(each.seat == 0 for each in scene.reasons))
        before = pixels(app.tuning.arena.view)
        app.click(app.tuning.arena.why)
        assert (pixels(app.tuning.arena.view) != before).any()
        app.click(app.tuning.arena.why)


def test_an_order_changes_by_drag_in_one_step_to_undo(dodgeball):
    items = dodgeball.field("ball_order").items
    cells = [items.visualItemRect(items.item(place)).center() for place in range(4)]
    QTest.mousePress(items.viewport(), LEFT, pos=cells[0])
    for cell in cells[1:3]:
        QTest.mouseMove(items.viewport(), cell)
    QTest.mouseRelease(items.viewport(), LEFT, pos=cells[2])
    assert dodgeball.params()["ball_order"] == (1, 2, 0, 3)
    dodgeball.press("Ctrl+Z")
    assert [items.item(place).text() for place in range(4)] == ["0", "1", "2", "3"]


def test_an_order_changes_by_keyboard_and_says_when_it_does_not_matter(dodgeball):
    field = dodgeball.field("rule_order")
    field.items.setFocus()
    dodgeball.press("Right")
    QTest.keyClick(field.items, Qt.Key.Key_Left, Qt.KeyboardModifier.ShiftModifier)
    assert dodgeball.params()["rule_order"] == ("throw", "dodge", "fetch")
    assert (field.note.isVisible(), field.note.text()) == (True, "Matters only above attention 1.")
    dodgeball.enter("attention", "2")
    assert not field.note.isVisible()


def test_the_overlay_shows_numbers_the_rule_and_an_overlooked_threat(dodgeball):
    scene = play_until(dodgeball, lambda scene: "overlooked" in labels(scene.reasons))
    assert {"0", "1", "2", "3"} < set(labels(scene.reasons))
    assert {"fetch", "throw"} & set(labels(scene.reasons))
    assert len(painted_in(dodgeball.tuning.arena.view, colours().warning)) > 60


def test_linked_sliders_always_total_100(nectar):
    field = nectar.field("healthy_mix")
    for shares in (0.1,), (0.77,), (1.0, 0.3), (1.0,), (0.5,):
        nectar.drag(field.sliders[0], *shares)
        assert sum(slider.value() for slider in field.sliders) == 100
        assert [box.text() for box in field.boxes] == [
            f"{100 * x:.0f}" for x in nectar.params()["healthy_mix"]
        ]
    nectar.click(field.reset_button)
    nectar.type_into(field.boxes[0], "0")
    assert nectar.params()["healthy_mix"] == (0, 0.8, 0.2)
    assert nectar.params()["wounded_mix"] == (0.4, 0.2, 0.4)
    nectar.type_into(field.boxes[1], "120")
    assert "from 0 to 100" in nectar.page.players[0].form.problem.text()


def test_a_bug_is_changed_like_any_rule(nectar):
    nectar.click(nectar.page.rules.fold)
    nectar.pick(nectar.page.rules.form.groups, "The Hive: Worker bee")
    assert not nectar.field("ladybug_cost", "rules").isVisible()
    nectar.enter("worker_bee_cost", "1", "rules")
    assert nectar.page.rules.summary.text() == "Worker bee cost 1"
    assert nectar.finish().metrics["win_rate"].value < 0.2


def test_the_board_shows_health_the_saving_and_what_each_bug_is(nectar):
    scene = play_until(nectar, lambda scene: scene.seconds > 12 and len(scene.reasons) == 2)
    assert {text.split()[0] for text in labels(scene.sprites)} == {"Health", "Resources"}
    assert sum(text.startswith("Saved") for text in labels(scene.reasons)) == 2
    view, bug = nectar.tuning.arena.view, next(sprite for sprite in scene.sprites if sprite.about)
    assert ", health " in view.about(view.viewport.place(bug.position).toPoint())


def test_another_family_starts_the_match_again(nectar):
    play_until(nectar, lambda scene: scene.seconds > 10)
    nectar.pick(nectar.field("family").picker, "Spidey Party")
    assert nectar.playback.scene.seconds == 0
    nectar.playback.match.next_stock()
    assert nectar.playback.match.outcome.refused == 0


def test_saving_over_another_games_project_is_asked_first(launch):
    file = write("workbench.toml", 'format = 1\ngame = "nectar"\nseed = 4\n')
    app = switch(launch(file.parent), "Bump!")
    app.press("Ctrl+Alt+S")
    assert app.notices == ["This project is about Nectar of the Gods, so nothing was saved."]
    assert "nectar" in file.read_text()
    app.accept_offer()
    assert 'game = "bump"' in file.read_text()


def test_a_mix_keeps_its_ratio_under_the_keyboard(nectar):
    slider = nectar.field("healthy_mix").sliders[0]
    for key in [Qt.Key.Key_End, Qt.Key.Key_Home, *[Qt.Key.Key_Right] * 20]:
        QTest.keyClick(slider, key)
    assert nectar.params()["healthy_mix"] == (0.2, 0.64, 0.16)


def test_rules_under_which_stocks_stall_are_pointed_out(dodgeball):
    dodgeball.click(dodgeball.page.rules.fold)
    dodgeball.enter("stock_limit", "2", "rules")
    dodgeball.finish()
    assert "time-outs" in dodgeball.results.bar.progress.status.text()

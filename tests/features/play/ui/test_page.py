import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLabel

import workbench
from tests.support.helpers import write
from workbench.backends.compiled.compilation import compiled_loop
from workbench.games.nectar.layout import spot
from workbench.gui.tasks import wait_for_calls
from workbench.storage.games import find_game


def play(app, game="bump", **rules):
    compiled_loop(find_game(game))
    app.window.switch_game(game)
    changes = {f"rules.{name}": value for name, value in rules.items()}
    app.set_up(matches=100, set=changes)
    app.finish()
    app.turn_to("Play")
    return app.page.pages["Play"], app.playing


def gestures(playing):
    return [cue.what for cue in playing.match.cues]


def finish_stock(playing):
    playing.advance(100)
    playing.advance(3)


def test_keys_push_once_each_and_are_not_the_menus(app):
    page, playing = play(app)
    app.press("D")  # it still waits
    app.press("Space")
    for key in "W", "Left":
        app.press(key)
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Left, Qt.KeyboardModifier.NoModifier, autorep=True)
    QApplication.sendEvent(page.view, held)
    for key in "]", "R", ".":
        app.press(key)
    playing.advance(0.1)
    assert [(cue.frame, cue.what.button) for cue in playing.match.cues] == [(0, 0), (1, 3)]
    assert (playing.why, playing.speed, playing.scene.reasons) == (False, 1, ())


def test_it_waits_between_stocks_and_when_the_person_looks_away(app):
    _, playing = play(app)
    for look_away in (
        lambda: finish_stock(playing),
        app.field("max_t").box.setFocus,
        lambda: app.press("F1"),
    ):
        app.page.pages["Play"].setFocus()
        app.press("Space")
        assert (playing.paused, playing.banner) == (False, "")
        look_away()
        assert (playing.paused, playing.banner[:11]) == (True, "Press Space")
    assert playing.scene.stock == 1


def test_either_side_and_seat_against_the_present_sliders(app):
    page, playing = play(app)
    app.enter("max_t", "0.77")
    assert (playing.scene.names, playing.match.changed) == (("You", "Medium (edited)"), False)
    app.pick(page.side, "You against B")
    app.pick(page.seat, "From the right")
    assert (playing.scene.names, playing.scene.sides) == (("Medium", "You"), (1, 0))


def test_a_match_is_kept_measured_and_one_click_from_watching(app):
    page, playing = play(app, points_to_win=1, lead_to_win=1)
    app.press("Space")
    app.press("A")
    match = playing.match
    while playing.match is match:
        finish_stock(playing)
    app.until(lambda: page.record.matches.topLevelItemCount() == 1)
    table = page.record.metrics
    rows = {(item := table.topLevelItem(n)).text(0): item.text(1) for n in range(table.topLevelItemCount())}
    assert rows["Win rate"] == ("100.0%" if match.outcome.winner == 1 else "0.0%")
    assert (rows["First move"], page.record.status.text()) == ("0.017 s", "From 1 match")

    app.enter("max_t", "0.5")
    assert "Play a match" in page.record.status.text()
    app.pick(page.record.scope, "Against any settings")
    assert page.record.status.text() == "From 1 match"

    matches = page.record.matches
    app.click(matches.viewport(), matches.visualItemRect(matches.topLevelItem(0)).center())
    app.until(lambda: app.page.current == "Replays" and app.page.clock)
    assert app.page.clock.synopsis.names == ("Medium", "You")


def test_quitting_midway_keeps_what_was_played(app, home):
    _, playing = play(app)
    app.press("Space")
    app.press("Up")
    playing.advance(0.2)
    app.window.close()
    wait_for_calls()
    (path,) = home.glob("replays/bump/played/*.replay")
    assert workbench.open_replay(path).synopsis.frames == playing.match.frame + 1


def test_in_dodgeball_a_click_lands_where_it_points(app):
    page, playing = play(app, "dodgeball")
    for _ in range(2):  # the first only starts the stock
        app.click(page.view, page.view.viewport.place((-3, 1.5)).toPoint())
    playing.advance(0.05)
    assert gestures(playing) == [pytest.approx((workbench.CLICK, -3, 1.5), abs=0.03)]


def test_in_nectar_a_bug_is_picked_by_button_or_key_and_placed_by_a_click(app):
    page, playing = play(app, "nectar", start_resources=20)
    buttons = list(page.choices.buttons.values())
    headings = {each.text(): each.y() for each in page.choices.findChildren(QLabel) if each.isVisible()}
    assert headings["Single bugs"] < buttons[7].y() < headings["Strategies"] < buttons[8].y()
    assert page.record.metrics.sizeHintForColumn(0) <= page.record.metrics.columnWidth(0)
    app.press("Space")
    for row, pick in enumerate((lambda: app.click(buttons[2]), lambda: app.press("2"))):
        pick()
        app.click(page.view, page.view.viewport.place(spot(0, row, 0.5)).toPoint())
        playing.advance(0.3)
    placed = [each.about.split(",")[0] for each in playing.scene.sprites if each.about and each.seat == 0]
    assert (placed, [each.isChecked() for each in buttons[:3]]) == (
        ["Hornet", "Scout bee"],
        [False, True, False],
    )


def test_a_match_that_cannot_be_written_can_be_kept_later(app, home):
    page, playing = play(app)
    obstacle = write(home / "replays", "a file, where a folder must go")
    app.press("Space")
    finish_stock(playing)
    app.click(page.new_button)
    app.until(lambda: app.notices)
    obstacle.unlink()
    app.accept_offer()
    app.until(lambda: page.record.matches.listed)
    assert (len(page.record.matches.listed[0].synopsis.stocks), app.notices) == (1, [])


def test_sliders_moved_in_another_tab_reach_the_next_match(app):
    _, playing = play(app)
    app.press("F1")
    app.enter("max_t", "0.77")
    app.turn_to("Play")
    assert (playing.match.setup.matchup.players[0].params["max_t"], playing.match.changed) == (0.77, False)


def test_a_key_says_how_a_match_felt(app):
    page, playing = play(app, points_to_win=1, lead_to_win=1)
    app.press("3")  # There is no match to speak of yet.
    app.press("Space")
    match = playing.match
    while playing.match is match:
        finish_stock(playing)
    app.press("2")
    app.until(lambda: (item := page.record.matches.topLevelItem(0)) and item.text(2) == "right")
    history = app.session.history
    assert [each.felt for each in history.entries if each.felt] == ["right"]
    assert history.entries[history.current].felt == "right"
    assert workbench.take_over(page.record.matches.listed[0].path, 0).frame == 0

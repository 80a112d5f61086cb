from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

import workbench
from tests.support.driver import LEFT, painted_in, pixels
from tests.support.helpers import write
from workbench.backends.compiled.compilation import compiled_loop
from workbench.gui.theme import colours
from workbench.gui.widgets import dialogs
from workbench.storage.games import find_game


def settle(app):
    """Returns the Replays page, with its replay paused."""
    app.until(lambda: app.page.current == "Replays" and not app.session.tasks.busy and app.page.clock)
    app.page.clock.set_paused(True)
    return app.page.pages["Replays"]


def click_plot(app, number, x, y):
    chart = app.results.charts[number]
    app.click(chart.canvas, QPointF(*chart.axes.pixel(x, y)).toPoint())
    settle(app)
    return app.replays.finder.findings


def row_centre(table, number):
    return table.visualItemRect(table.topLevelItem(number)).center()


@pytest.fixture
def page(app):
    app.set_up(matches=500)
    app.turn_to("Replays")
    return settle(app)


@pytest.fixture
def viewer(app, page):
    return app.replays.viewer


def test_a_click_on_any_plot_shows_just_the_play_that_it_counted(app):
    app.set_up(matches=3000)
    result, viewer, stage = app.finish(), app.replays.viewer, app.setup.matchup.stage

    found = click_plot(app, 1, 2.5, 1)
    assert found.count == sum(n for seconds, n in result.stock_lengths.items() if 2.4 < seconds <= 2.6)
    assert 2.4 < (viewer.span.last - viewer.span.first) / 60 <= 2.6

    app.press("F1")
    assert click_plot(app, 2, 1000, 1.82).count == result.count("inertial_suicide_rate", 1)
    ending = viewer.replay.scene(viewer.span.last)
    assert (1, "Inertial suicide") in [(ending.sides[each.seat], each.cause) for each in ending.deaths]

    app.press("F1")
    assert click_plot(app, 3, -5, 1).count == result.final_scores[10, 15]
    assert (viewer.synopsis.scores, viewer.looping) == ((10, 15), False)

    app.press("F1")
    assert click_plot(app, 4, 0.2, stage.half_height - 0.8).count == result.summary.deaths[0, :, -2, 13].sum()

    app.press("F1")
    app.click(app.results.tiles["win_rate"])
    settle(app)
    assert (app.replays.finder.findings.count, viewer.synopsis.winner) == (result.wins, 0)


def test_a_cell_of_a_comparison_lists_that_pairing_and_leaves_the_sliders(app, page):
    pairing = workbench.set_up("bump", "easy", "hard", matches=50)
    app.comparing.matches_wanted.emit(pairing)
    settle(app)
    assert (page.found.table.topLevelItemCount(), page.clock.synopsis.names) == (50, ("Easy", "Hard"))
    app.click(page.found.back_button)
    settle(app)
    assert page.clock.synopsis.names == ("Medium", "Medium")


def test_the_list_follows_the_sliders_but_the_replay_stays(app, page, viewer):
    longest, replay = app.replays.finder.findings.clips[0], viewer.replay
    app.enter("max_t", "0.12")
    assert page.found.table.topLevelItemCount() == 0
    app.until(lambda: app.replays.finder.finished)
    clips = app.replays.finder.findings.clips
    assert (clips[0] != longest, viewer.replay) == (True, replay)
    app.click(page.found.table.viewport(), row_centre(page.found.table, 3))
    settle(app)
    assert (viewer.synopsis.match, viewer.stock + 1) == (clips[3].match, clips[3].stock)
    assert "maxT 0.12" in page.player.title.text()


def test_scrubbing_either_way_gives_the_same_picture(app, page, viewer):
    timeline, (_, track) = page.player.timeline, page.player.timeline.tracks

    def drag(*shares):
        points = [
            QPointF(track.box.left() + track.box.width() * share, track.box.center().y()) for share in shares
        ]
        QTest.mousePress(timeline, LEFT, pos=points[0].toPoint())
        for point in points[1:]:
            QTest.mouseMove(timeline, point.toPoint())
        QTest.mouseRelease(timeline, LEFT, pos=points[-1].toPoint())
        return viewer.frame, pixels(page.player.view)

    (forwards, picture), (backwards, again) = drag(0.1, 0.3, 0.5), drag(0.9, 0.7, 0.5)
    assert forwards == backwards == pytest.approx((track.first + track.last) / 2, abs=2)
    assert (picture == again).all()
    assert len(viewer.scene.reasons) == 2
    assert drag(0.5, 2)[0] == track.last
    assert len(painted_in(timeline, colours().side(1 - viewer.span.scorer))) > 20  # the death


def test_stepping_looping_and_playing_on(app, page, viewer):
    page.found.table.setFocus()
    app.press("R")
    stock, first = viewer.stock, viewer.span.first
    for key, offset in ("Right", 1), (".", 2), ("Left", 1), ("Shift+Right", 61), (",", 60):
        app.press(key)
        assert viewer.frame == first + offset
    viewer.advance(100)
    viewer.advance(3)
    assert viewer.frame == first
    app.press("L")
    app.press("Home")
    viewer.advance(100)
    viewer.advance(3)
    assert (viewer.stock, viewer.frame) == (1, viewer.span.first)
    for _ in range(stock):
        app.press("PgDown")
    assert viewer.stock == min(stock + 1, len(viewer.synopsis.stocks) - 1)


def test_jumping_from_one_inertial_suicide_to_the_next(app, page, viewer):
    frames = sorted({each.frame for each in viewer.events if each.kind == "Inertial suicide"})
    picker = page.player.kind
    app.pick(picker, picker.itemText(picker.findData("Inertial suicide")))
    app.press("Home")
    for key, expected in ("N", 0), ("N", 1), ("Shift+N", 0), ("Shift+N", -1):
        app.press(key)
        assert viewer.frame == frames[expected]
    assert "Inertial suicide" in [each.cause for each in viewer.scene.deaths]
    app.press("Space")
    for expected in frames[:3]:  # while it plays, a jump leads up to the event
        app.click(page.player.next_button)
        assert 0 < expected - viewer.frame <= 60


def test_taking_over_with_the_present_sliders(app, page, viewer):
    viewer.seek(viewer.span.first + 40)
    app.enter("max_t", "0.9")
    page.player.take_overs[None].trigger()
    app.until(lambda: app.page.current == "Tune")
    match = app.playback.match
    assert (match.setup.matchup, match.cues[0].frame) == (app.setup.matchup, viewer.frame)
    assert app.tuning.arena.status.text() == "Taken over"
    frame = viewer.frame
    app.click(app.tuning.arena.replay_button)
    settle(app)
    assert [each.frame for each in viewer.events if each.kind == "Settings changed"] == [frame]


def test_playing_on_yourself_against_the_replays_own_ai(app, page, viewer):
    app.enter("max_t", "0.7", side=1)
    viewer.seek(viewer.span.first + 40)
    page.player.take_overs[0].trigger()
    app.until(lambda: app.page.current == "Play")
    playing = app.playing
    assert (playing.paused, playing.side, playing.scene.sprites) == (True, 0, viewer.scene.sprites)
    assert app.page.pages["Play"].status.text() == "Not measured"
    app.enter("max_t", "0.9")  # of the side that the person has taken
    assert playing.match.setup.matchup.players[1].params["max_t"] == 0.3 != app.params(1)["max_t"]


def test_saving_a_replay_and_a_gif_and_opening_it_again(app, page, viewer, monkeypatch):
    monkeypatch.setattr(
        dialogs,
        "ask_where_to_save",
        lambda parent, name, kind, suffix, folder=Path(): folder / f"best.{suffix}",
    )
    viewer.seek(0)
    about = viewer.synopsis
    page.player.save_replay()
    page.player.save_gif()
    page.tabs.setCurrentIndex(1)
    app.until(lambda: page.saved_table.topLevelItemCount() == 1 and not app.session.tasks.busy)
    with Image.open("best.gif") as gif:
        assert gif.n_frames > 10
    app.click(page.saved_table.viewport(), row_centre(page.saved_table, 0))
    settle(app)
    assert (viewer.synopsis, page.player.title.text()) == (about, "best.replay · Medium v Medium")


def test_opening_a_replay_changes_to_its_game_and_a_bad_one_is_refused(app):
    compiled_loop(find_game("nectar"))
    setup = workbench.set_up("nectar", set={"rules.start_health": 2})
    setup = setup.with_origin(0, replace(setup.presets[0], name="<b>Bold</b>"))
    workbench.save_replay(workbench.record(setup), "other.replay")
    app.window.session.open_file(Path("other.replay"))
    page = settle(app)
    assert (app.setup.game.name, page.player.take_over_button.isEnabled()) == ("nectar", True)
    assert "&lt;b&gt;Bold" in page.player.title.toolTip()
    app.window.session.open_file(write("cut.replay", Path("other.replay").read_bytes()[:-500]))
    app.until(lambda: app.notices)
    assert ("cut short" in app.notices[0], page.clock.replay.path.name) == (True, "other.replay")

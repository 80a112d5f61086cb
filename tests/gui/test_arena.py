from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPainter

import workbench
from tests.support.driver import painted_in, pixels
from tests.support.shapes import RACE, shape
from workbench.backends.batches import play
from workbench.backends.cancellation import CancelToken
from workbench.backends.workers import Workers
from workbench.gui.arena.picture import Picture, Trails
from workbench.gui.theme import colours
from workbench.model import Circle, Label, Sprite, Stage

pytestmark = pytest.mark.quick


@pytest.fixture
def paused(app):
    app.click(app.tuning.arena.play_button)
    app.click(app.tuning.arena.restart_button)
    return app


def floor_pixels(app, colour):
    """Below the scoreboard."""
    view = app.tuning.arena.view
    spots, spikes = painted_in(view, colour), painted_in(view, colours().hazard)
    spikes = spikes[spikes[:, 1] < 30]
    return spots[spots[:, 0] > spikes[:, 0].min()]


def test_it_opens_playing(app):
    first = pixels(app.tuning.arena.view)
    app.until(lambda: app.playback.scene.seconds > 0.4)
    app.until(lambda: (pixels(app.tuning.arena.view) != first).any())


def test_discs_are_painted_where_they_are_in_their_players_colours(paused):
    paused.click(paused.tuning.arena.why)
    middle = paused.tuning.arena.view.width() / 2
    assert len(painted_in(paused.tuning.arena.view, colours().hazard)) > 3000
    a, b = floor_pixels(paused, colours().a), floor_pixels(paused, colours().b)
    assert len(a) == pytest.approx(len(b), rel=0.1)
    assert len(a) > 500
    assert a[:, 1].max() < middle < b[:, 1].min()
    paused.type_into(paused.tuning.arena.match_number, "1")  # seats alternate
    assert floor_pixels(paused, colours().a)[:, 1].min() > middle


def test_the_overlay_draws_beyond_the_discs_until_it_is_switched_off(paused):
    with_arrows = np.ptp(floor_pixels(paused, colours().a), axis=0)
    paused.press("W")
    assert (with_arrows > 2 * np.ptp(floor_pixels(paused, colours().a), axis=0)).all()


def test_pause_step_and_speed(paused):
    playback = paused.playback
    paused.qtbot.wait(60)
    assert playback.scene.seconds == 0
    paused.click(paused.tuning.arena.step_button)
    paused.press(".")
    assert playback.scene.seconds == 2 / 60
    for key, speed in ("[", 0.1), ("]", 16):
        for _ in range(9):
            paused.press(key)
        before = playback.scene.seconds
        playback.advance(1.001 / 3 if speed < 1 else 1.001 / 60)
        assert (playback.speed, round(60 * (playback.scene.seconds - before))) == (
            speed,
            2 if speed < 1 else 16,
        )
    paused.press("Space")
    assert not playback.paused


def test_slow_motion_glides_between_ticks(app):
    playback = app.playback
    playback.restart()
    playback.advance(0.5)
    playback.set_speed(0.1)
    places = []
    for _ in range(5):
        playback.advance(1 / 60)
        places.append(playback.scene.sprites[0].position)
    assert len(set(places)) == 5


def test_a_death_is_shown_with_its_cause_and_scored(paused):
    playback, view = paused.playback, paused.tuning.arena.view
    playback.advance(30)
    (recent,) = playback.trails.deaths
    assert recent.death.cause in ("Knockout", "Inertial suicide", "Blunder")
    assert playback.scene.scores[1 - recent.death.seat] == 1
    marked = len(painted_in(view, colours().side(recent.side)))
    playback.trails.deaths.clear()
    assert marked > len(painted_in(view, colours().side(recent.side))) + 500


def test_the_arena_plays_the_counted_match_and_then_the_next(paused):
    playback = paused.playback
    paused.type_into(paused.tuning.arena.match_number, "37")
    while not playback.match.over:
        playback.advance(0.21)
    first_block = next(iter(play(paused.setup.job, lambda rows: rows.outcomes, Workers(1), CancelToken())))
    assert playback.match.outcome == first_block[37]
    playback.advance(3)
    assert paused.tuning.arena.match_number.text() == "38"
    for text in "1,5", "10000":
        paused.type_into(paused.tuning.arena.match_number, text)
        assert playback.index == 38
        assert f"from 0 to 9,999, not '{text}'" in paused.notices[0]


def test_a_change_reaches_the_arena_at_once_and_is_marked(paused):
    paused.playback.advance(0.3)
    before = pixels(paused.tuning.arena.view)
    paused.enter("random_reduction", "1")
    assert paused.playback.match.setup.matchup == paused.setup.matchup
    assert (pixels(paused.tuning.arena.view) != before)[60:].any()
    assert paused.tuning.arena.status.text() == "Changed"
    paused.click(paused.tuning.arena.restart_button)
    assert paused.tuning.arena.status.text() == ""


def test_the_label_of_a_reason_steps_off_a_disc(paused):
    playback, size = paused.playback, QSize(200, 236)  # a pixel to a unit, with 0 at (100, 136)
    disc = Sprite("disc", (0, 0), (Circle((0, 0), 15, "player"),))

    def painted(*reasons):
        scene = replace(playback.scene, stage=Stage(100, 100), sprites=(disc,), reasons=reasons)
        with QPainter(image := QImage(size, QImage.Format.Format_RGB32)) as painter:
            Picture().paint(painter, size, scene, playback.trails)
        return np.array(image.constBits()).reshape(236, 200, 4)

    changed = np.argwhere(
        (painted() != painted(Sprite("odds", (0, 10), (Label((0, 0), "57%", "text"),)))).any(2)
    )
    assert len(changed) > 100
    assert np.hypot(*(changed - (136, 100)).T).min() >= 15


def test_each_seat_of_a_field_has_a_colour_of_its_own(styled):
    scene = workbench.record(shape(RACE.replace("seats=4", "seats=8")), match=2).scene(0)
    image = QImage(600, 636, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        Picture().paint(painter, image.size(), scene, Trails())
    painted = [image.pixelColor(10, 36 + 60 * (seat + 1)).name() for seat in range(8)]
    assert (painted[0], painted[2], len(set(painted))) == (colours().b, colours().a, 8)

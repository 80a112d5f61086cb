"""Makes the pictures in this folder from the real window, on empty folders of its own.

xvfb-run -s "-screen 0 1920x1080x24" .venv/bin/python screenshots/make.py      (it needs Godot and xdotool)
"""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from animate import film
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import workbench
from workbench.features.explore.ui.state import AxisChoice
from workbench.games.nectar.layout import spot
from workbench.gui.application import open_window
from workbench.gui.tasks import wait_for_calls
from workbench.stats.queries import behind

HERE = Path(__file__).resolve().parent


def settle(window):
    session = window.session
    until(
        lambda: (
            session.history.current is not None
            and session.has_final_result
            and not session.plugins["run"].state.measurements.running
            and window.page.pages["Tune"].results.settled
        )
    )


def try_value(window, name, text):
    box = window.page.players[0].form.fields[name].box
    box.selectAll()
    QTest.keyClicks(box, f"{text}\r")
    settle(window)


def pause_when(window, condition):
    playback = window.session.plugins["run"].state.playback
    playback.set_paused(True)
    playback.restart()
    while not condition(playback.scene):
        playback.advance(1 / 60)


def save(window, name):
    settle(window)
    until(
        lambda: (
            not (
                window.session.plugins["design"].state.busy
                or window.session.plugins["explore"].curves.running
            )
        )
    )
    QApplication.processEvents()
    window.grab().save(str(HERE / f"{name}.png"))


def discs_well_apart(scene):
    (ax, ay), (bx, by) = (sprite.position for sprite in scene.sprites)
    inside = max(abs(ax), abs(bx)) < 4.5 and max(abs(ay), abs(by)) < 2.5
    return scene.stock > 4 and scene.seconds > 0.7 and inside and abs(ax - bx) > 4.5 and abs(ay - by) > 2


def animation(window):
    window.set_theme("Dark")
    window.resize(1280, 720)
    settle(window)
    window.page.pages["Tune"].results.bar.pin_button.click()
    until(
        lambda: (
            not (
                window.session.plugins["design"].state.busy
                or window.session.plugins["explore"].curves.running
            )
        )
    )
    drag = {0: 30, 1.5: 30, 3: 55, 5: 55, 7: 15, 9: 15, 10: 30, 11: 30}
    film(window.page.players[0].form.fields["max_t"].slider, drag, window.grab, until, HERE / "tuning.gif")


def live(window):
    """The bot plays the graveyard example, whose window is put over the right of ours."""
    project = Path(os.environ["WORKBENCH_HOME"]) / "graveyard"
    shutil.copytree(HERE.parent / "examples/graveyard", project)
    numbers = ["zombie.tscn:.:speed", "bat.tscn:.:speed", "level.tscn:.:bat_chance"]
    path = workbench.new_game(
        "graveyard", "godot", into=project, scene="level.tscn", player="Hero", start=[".:new_game"],
        won=[".:won"], lost=["Hero:died"], tune=[*numbers, "gap=level.tscn:Spawner:wait_time"],
    ).path  # fmt: skip
    workbench.train_bot(path, minutes=1)
    window.set_theme("Dark")
    window.setGeometry(0, 0, 1280, 720)
    window.sessions.add_game(path)
    until(lambda: window.session.document.setup.game.name == "graveyard")
    window.page.turn_to("Play")
    state, fields = window.session.plugins["play"].live, window.page.players[0].form.fields
    for name in "zombie_speed", "bat_chance", "gap":
        fields[name].slider.setValue(0)
    state.play(by_bot=True)
    until(lambda: state.status.stage == "playing")
    subprocess.run(["xdotool", "search", "--name", "DEBUG", "windowmove", "272", "132"], check=True)
    gathered = time.monotonic() + 5
    until(lambda: time.monotonic() > gathered)
    slider = fields["zombie_speed"].slider
    low, high = slider.minimum(), slider.maximum()
    drag = {0: low, 2: low, 2.7: high, 4: high, 4.7: low, 7.5: low, 8.2: high, 10: high}
    film(slider, drag, lambda: window.screen().grabWindow(0, 0, 0, 912, 612), until, HERE / "live.gif")


def bump(window):
    window.set_theme("Dark")
    settle(window)
    window.page.pages["Tune"].results.bar.pin_button.click()
    for name, text in ("max_t", "0.5"), ("max_t", "0.15"), ("max_t", "0.22"):
        try_value(window, name, text)
    pause_when(window, discs_well_apart)
    save(window, "bump")

    window.set_theme("Light")
    window.page.pages["Tune"].results.tabs.setCurrentIndex(1)
    window.page.rules.fold.click()
    pause_when(window, lambda scene: any(death.cause == "Inertial suicide" for death in scene.deaths))
    save(window, "bump-light")


def dodgeball(window):
    window.switch_game("dodgeball")
    window.page.pages["Tune"].results.tabs.setCurrentIndex(0)
    window.page.rules.fold.setChecked(False)
    settle(window)
    window.page.pages["Tune"].results.bar.pin_button.click()
    for attention in "4", "2", "1":
        try_value(window, "attention", attention)
    try_value(window, "dodge_distance", "2.5")
    pause_when(
        window, lambda scene: scene.stock > 1 and scene.seconds > 1.6 and "overlooked" in repr(scene.reasons)
    )
    save(window, "dodgeball")


def nectar(window):
    window.set_theme("Dark")
    window.switch_game("nectar")
    settle(window)
    window.page.pages["Tune"].results.bar.pin_button.click()
    window.page.players[0].form.fields["healthy_mix"].sliders[2].setValue(35)
    pause_when(window, lambda scene: len(scene.sprites) > 14 and len(scene.reasons) == 2)
    save(window, "nectar")


def until(condition):
    while not condition():
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.002)  # Qt's own sleep would keep the GIL from the workers


def turn_to(window, theme, game, tab):
    window.page.turn_to("Tune")
    window.set_theme(theme)
    window.switch_game(game)
    settle(window)
    window.page.turn_to(tab)
    return window.page.pages[tab]


def tick(table, *names):
    QApplication.processEvents()
    for name in names:
        (item,) = table.findItems(name, Qt.MatchFlag.MatchStartsWith)
        QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualItemRect(item).center())


def replays(window):
    page, session = turn_to(window, "Dark", "bump", "Replays"), window.session
    session.plugins["replay"].state.look_for(behind(session.document.setup.game, 0, "inertial_suicide_rate"))
    until(lambda: page.clock and not session.tasks.busy)
    session.plugins["replay"].state.open_clip(
        max(session.plugins["replay"].state.finder.findings.clips[:25], key=lambda clip: clip.seconds)
    )
    until(lambda: not session.tasks.busy)
    page.clock.set_paused(True)
    page.clock.set_kind("Inertial suicide")
    page.player.kind.setCurrentIndex(page.player.kind.findData("Inertial suicide"))
    page.clock.seek(page.clock.span.last - 70)
    save(window, "replays")


def play(window):
    """The person here is a script that sends bugs down the lanes in turn."""
    page, session = turn_to(window, "Light", "nectar", "Play"), window.session
    for seconds in 600, 600, 24:
        match, playing = session.plugins["play"].state.match, session.plugins["play"].state
        playing.set_paused(False)
        while playing.match is match and match.scene().seconds < seconds:
            turn = match.tick // 30
            playing.press(match.buttons[turn % 3].code)
            playing.click(spot(playing.seat, 3 * turn % 8, 2.5))
            playing.advance(3)
    until(lambda: len(page.record.matches.listed) == 2)
    save(window, "play")


def compare(window):
    page = turn_to(window, "Light", "bump", "Compare")
    tick(page.picker.list, "Beginner", "Regular", "Expert")
    until(
        lambda: (
            window.session.plugins["compare"].state.shown
            and window.session.plugins["compare"].state.shown.finished
        )
    )
    save(window, "compare")


def design(window):
    page, player = turn_to(window, "Dark", "bump", "Design"), window.page.players[0]
    player.form.fields["max_t"].slider.setValue(55)
    until(lambda: not window.session.plugins["design"].state.busy)
    page.tuning.button.click()
    save(window, "design")


def ladder(window):
    page = turn_to(window, "Light", "dodgeball", "Design")
    page.tabs.setCurrentWidget(page.ladder)
    page.ladder.button.click()
    save(window, "ladder")


def explore(window):
    turn_to(window, "Dark", "bump", "Explore")
    session, presets = window.session, window.page.players[1].presets
    try_value(window, "max_t", "0.3")
    presets.activated.emit(presets.findText("Beginner"))
    session.plugins["explore"].state.choose(
        across=AxisChoice("a.max_t", "0.15", "0.55"), up=AxisChoice("a.random_reduction", "0.1", "0.5")
    )
    until(lambda: not session.plugins["explore"].state.busy)
    save(window, "explore")


def evolve(window):
    page, session = turn_to(window, "Dark", "bump", "Evolve"), window.session
    page.settings.button.click()
    until(lambda: session.plugins["evolve"].state.evolution.finished and page.settled)
    page.clock.set_paused(True)
    while not ((scene := page.clock.scene).stock > 2 and scene.seconds > 0.45 and scene.reasons):
        page.clock.advance(1 / 60)
    save(window, "evolve")


def own_game(window):
    window.set_theme("Light")
    window.page.turn_to("Tune")
    window.sessions.add_game(HERE.parent / "examples/air_hockey/game.py")
    until(lambda: window.session.document.setup.game.name == "air_hockey")
    try_value(window, "reaction", "0.35")
    playback = window.session.plugins["run"].state.playback
    until(lambda: not playback.empty and not playback.banner)
    playback.set_paused(True)
    playback.seek(playback.synopsis.frames * 3 // 5)
    save(window, "own-game")


def curve(window):
    window.sessions.add_game(HERE.parent / "examples/waves/game.py")
    until(lambda: window.session.document.setup.game.name == "waves")
    page = turn_to(window, "Dark", "waves", "Design")
    until(lambda: not window.session.plugins["design"].state.busy)
    page.tuning.button.click()
    save(window, "curve")


def export(window):
    page = turn_to(window, "Dark", "dodgeball", "Export")
    tick(page.presets.table, "The sliders", "Easy", "Medium", "Hard")
    page.destination.formats["godot"].click()
    until(lambda: page.settled)
    save(window, "export")


def stage(*scenes):
    """One after another, in the window of a new user."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["WORKBENCH_HOME"] = home
        window = open_window(None)
        window.showNormal()
        window.resize(1440, 810)
        for scene in scenes:
            scene(window)
        window.close()
        wait_for_calls()


if __name__ == "__main__":
    application = QApplication([])
    stage(animation)
    stage(live)
    stage(bump, dodgeball, nectar, replays, compare, export, play, design, ladder, explore, evolve, own_game)
    stage(curve)

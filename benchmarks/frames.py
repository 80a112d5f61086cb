"""Whether the window stutters, and how soon it answers."""

import time

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSlider

import workbench
from benchmarks.screen import Paints, opened, settle, wait, wiggle
from benchmarks.timing import command, row, seconds, table

GAMES = {"bump": 2_000_000, "dodgeball": 400_000, "nectar": 250_000}  # matches that take some ten seconds


def frames(view, *args, **kwargs):
    paints = Paints(view)
    wait(*args, **kwargs)
    gaps = paints.gaps()
    return f"{1000 / gaps.mean():.0f} a second; {np.percentile(gaps, 99):.0f}, {gaps.max():.0f} ms"


def longest_pause(window, game):
    """Between turns of the event loop, from choosing the game until it has plots."""
    turns, pulse = [time.perf_counter()], QTimer(interval=1)
    pulse.timeout.connect(lambda: turns.append(time.perf_counter()))
    pulse.start()
    QTimer.singleShot(0, lambda: window.switch_game(game))
    wait(
        until=lambda: (
            window.session.document.setup.game.name == game
            and window.session.plugins["run"].state.measurements.result
        )
    )
    pulse.stop()
    return f"{1000 * max(np.diff(turns)):.0f} ms"


def first_estimates(window, slider):
    tile, delays = window.page.pages["Tune"].results.tiles["win_rate"], []
    paints = Paints(tile.value, lambda: tile.result)
    for _ in range(20):  # always to a new value, since earlier results are remembered
        paints.seen.clear()
        moved = time.perf_counter()
        slider.setValue(slider.value() + 1)
        wait(0.4)
        job = window.session.document.setup.job
        delays.append(next(moment for moment, shown in paints.seen if shown and shown.job == job) - moved)
    return f"{1000 * np.median(delays):.0f}, {1000 * max(delays):.0f} ms"


def seeks(window):
    """From a click on a bar of the stock lengths to its play, and then to random frames."""
    session, chart = window.session, window.page.pages["Tune"].results.charts[1]
    search = chart.probe(chart.result, chart.result.metrics["stock_seconds"].value, 0).query
    viewer = session.plugins["replay"].state.viewer
    opening = seconds(lambda: (chart.picked.emit(search), wait(until=lambda: not viewer.empty)))
    wait(until=lambda: not session.tasks.busy)
    view = window.page.pages["Replays"].player.view
    places = np.random.default_rng(0).integers(viewer.synopsis.frames, size=200).tolist()
    took = [1000 * seconds(lambda frame=frame: (viewer.seek(frame), view.repaint())) for frame in places]
    return f"{opening:.2f} s", f"{np.median(took):.0f}, {max(took):.0f} ms"


def measure(window, game, matches, seed):
    figures = {"The longest pause on changing to it": longest_pause(window, game)}
    session, page = window.session, window.page
    page.turn_to("Tune")
    arena, document = page.pages["Tune"].arena.view, session.document
    document.edit(workbench.set_up(document.setup, "medium", "medium", seed=seed), "")
    settle(session)
    slider = [each for each in page.players[0].findChildren(QSlider) if each.maximum() > 50][1]
    figures["From a move to the first estimate: median, worst"] = first_estimates(window, slider)
    settle(session)

    document.edit(workbench.set_up(document.setup, "medium", "medium", matches=matches), "")
    began = time.perf_counter()
    figures["Frames during a batch"] = frames(
        arena, until=lambda: not session.plugins["run"].state.measurements.running
    )
    took = time.perf_counter() - began
    settle(session)
    session.plugins["run"].state.playback.set_paused(True)
    line = f"run {game} medium medium --seed {seed} -n"
    theirs = command(f"{line} {matches}").seconds - command(f"{line} 1").seconds
    figures["Matches a second; share of the command's"] = f"{matches / took:,.0f}; {theirs / took:.0%}"
    session.plugins["run"].state.playback.set_paused(False)

    figures["Frames while a slider is dragged"] = frames(arena, 8, each_frame=lambda: wiggle(slider))
    session.plugins["run"].state.playback.set_speed(16.0)
    figures["Frames at 16× during a batch"] = frames(arena, 4)
    session.plugins["run"].state.playback.set_speed(1.0)
    page.turn_to("Play")
    figures["Frames while a person plays during a batch"] = frames(
        page.pages["Play"].view,
        3,
        each_frame=lambda: session.plugins["play"].state.paused and session.plugins["play"].state.toggle(),
    )
    page.turn_to("Tune")
    document.edit(workbench.set_up(document.setup, "medium", "medium", matches=10_000), "")
    settle(session)
    figures["From a click on a bar to its play"], figures["A seek: median, worst"] = seeks(window)
    page.turn_to("Tune")
    return figures


def main(seed):
    for game in GAMES:
        command(f"compile {game}")
    with opened() as window:
        window.switch_game([*GAMES][-1])
        settle(window.session)
        columns = [measure(window, game, matches, seed) for game, matches in GAMES.items()]
    table("The window. Frames are their rate; the 99th percentile and the worst", "What", *GAMES)
    for what in columns[0]:
        row(what, *(column[what] for column in columns))

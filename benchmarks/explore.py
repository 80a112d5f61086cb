"""Measures sweeps and sensitivity beside `run`, and what the response curves cost the window.

xvfb-run .venv/bin/python benchmarks/explore.py [GAME...]      on an otherwise idle machine

How long a match takes depends on its settings, so `run` plays the very matchups of the other two: each point
of the sweep for as many matches, and some of the sensitivity's settings for as many matches in all.
"""

import os
import platform
import sys
import tempfile
import time
from contextlib import chdir
from statistics import median

from PySide6.QtWidgets import QApplication
from window import Paints, frames_during, wait, wiggle

import workbench
from workbench.analysis.exploring.sobol import unit_samples
from workbench.ui.application import open_window
from workbench.ui.desk.exploring import Along

REPEATS, SETTINGS, MOVES = 3, 64, 15
CURVES = "Off", "Win rate"
VARIED = {
    "bump": ["a.max_t=0.1:1:11", "a.random_reduction"],
    "dodgeball": ["a.ball_order", "a.attention"],
    "nectar": ["a.healthy_mix.offensive", "a.health_threshold"],
}


def rate(play):
    """`play` returns how many matches it played."""
    began = time.perf_counter()
    return play() / (time.perf_counter() - began)


def runs(setup, matchups, matches):
    return sum(workbench.run(setup.with_matchup(each), matches=matches).matches for each in matchups)


def throughput(game):
    setup = workbench.set_up(game, "medium", "medium")
    points = [point.matchups[0] for point in workbench.sweep(setup, vary=VARIED[game], matches=2).points]
    study = workbench.sensitivity(setup, samples=16).study
    drawn = unit_samples([factor.width for factor in study.factors], 0, range(SETTINGS))
    settings = [study.matchup_at(sample[0].tolist()) for sample in drawn]
    each = 512 * (len(study.knobs) + 2) * study.matches // SETTINGS
    ways = {
        "sweep": (
            lambda: workbench.sweep(setup, vary=VARIED[game]).matches,
            lambda: runs(setup, points, 1000),
        ),
        "sensitivity": (lambda: workbench.sensitivity(setup).matches, lambda: runs(setup, settings, each)),
    }
    print(f"{game}: matches a second, median of {REPEATS}")
    for name, pair in ways.items():
        # Interleaved, so that a busy moment costs both alike.
        ours, theirs = map(median, zip(*(map(rate, pair) for _ in range(REPEATS)), strict=True))
        print(f"  {name:12} {ours:8,.0f}   run {theirs:8,.0f}   {ours / theirs:.0%}", flush=True)


def first_estimate(window, slider, paints):
    """Milliseconds from a move to the first figure on screen. With curves on, the move interrupts them."""
    desk = window.desk
    wait(until=lambda: not (desk.measurements.running or desk.designing.busy))
    wait(0.4)
    moved = time.perf_counter()
    slider.setValue(slider.value() + 1)

    def painted():
        return [moment for moment, shown in paints.seen if shown and shown.job == desk.document.setup.job]

    wait(until=painted)
    return 1000 * (painted()[0] - moved)


def frames_text(frames):
    return f"{frames['per_second']:.0f} frames a second, 99th percentile {frames['p99_ms']:.0f} ms"


def in_the_window():
    application, window = QApplication([]), open_window(None)
    window.showNormal()
    window.resize(1280, 720)
    page, desk = window.page, window.desk
    arena, slider = Paints(page.tuning.arena.view), page.players[0].form.fields["max_t"].slider
    wait(until=lambda: desk.measurements.result)
    tile, picker = page.tuning.results.tiles["win_rate"], page.players[0].curves
    paints = Paints(tile.value, lambda: tile.result)
    delays, drags = {choice: [] for choice in CURVES}, {choice: [] for choice in CURVES}
    for choice in CURVES * MOVES:
        picker.setCurrentText(choice)
        delays[choice].append(first_estimate(window, slider, paints))
    for choice in CURVES * REPEATS:
        picker.setCurrentText(choice)
        wait(until=lambda: not desk.curves.running)
        drags[choice].append(frames_during(arena, 3, each_frame=lambda: wiggle(slider)))
    for choice, found in delays.items():
        frames = {key: median(each[key] for each in drags[choice]) for key in drags[choice][0]}
        print(f"Curves {choice}: first estimate in {median(found):.0f} ms, at worst {max(found):.0f}")
        print("  dragging:", frames_text(frames))
    wait(until=lambda: not (desk.measurements.running or desk.designing.busy))
    began, frames = time.perf_counter(), frames_during(arena, until=lambda: not desk.curves.running)
    print(f"  playing all curves again, in {time.perf_counter() - began:.1f} s:", frames_text(frames))

    desk.exploring.wish(up=Along("a.random_reduction"), matches=200, judged=False)
    page.turn_to("Explore")
    heat_map = Paints(page.pages["Explore"].sweep.view.canvas)
    wait(until=lambda: not desk.exploring.busy)
    frames = frames_during(heat_map, 4, each_frame=lambda: wiggle(slider))
    print("Dragging the crosshair over a heat map of 21 × 21:", frames_text(frames))
    window.close()
    application.quit()


if __name__ == "__main__":
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["WORKBENCH_HOME"] = folder  # away from the user's presets, and outside any project
        for game in sys.argv[1:] or VARIED:
            throughput(game)
        in_the_window()

"""How soon a slider reaches an enemy in a Godot game that is played live, and whether that game stutters.

The game is the graveyard example, with a few lines added that note the time of every frame.
"""

import json
import shlex
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np

import workbench
from benchmarks.screen import opened, wait
from benchmarks.timing import row, table

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
MOVES = 100
PROBE = """

var probe := FileAccess.open({path}, FileAccess.WRITE) if OS.has_environment("WORKBENCH_LIVE") else null


func _physics_process(_delta: float) -> void:
	if probe:
		$Hero.hp = 3
		var speed = $Enemies.get_child(0).speed if $Enemies.get_child_count() else 0
		var now := [Time.get_unix_time_from_system(), Engine.get_frames_drawn()]  # workbench: ignore
		probe.store_line("%.4f %d %f" % (now + [speed]))
		probe.flush()
"""


def graveyard(probe):
    project = Path(shutil.copytree(EXAMPLES / "graveyard", "graveyard"))
    level = project / "level.gd"
    only_zombies = level.read_text().replace("bat_chance := 0.35", "bat_chance := 0.0")
    level.write_text(only_zombies + PROBE.format(path=json.dumps(str(probe))))
    choices = {"scene": "level.tscn", "player": "Hero", "start": [".:new_game"], "lost": ["Hero:died"]}
    path = workbench.new_game(
        "graveyard", "godot", into=project, tune=["speed=zombie.tscn:.:speed"], **choices
    ).path
    workbench.train_bot(path, minutes=1)
    return path


def drag(move, wait, random):
    """Returns when each move was made, and to what speed."""
    wait(5)  # The game starts, and waits for a key.
    subprocess.run(shlex.split("xdotool search --name DEBUG mousemove -w %1 9 9 click 1"), check=True)
    wait(3)  # The first zombie comes.
    moves = []
    for number in range(MOVES):
        moves.append((time.time(), move(number % 40)))
        wait(random.uniform(0.2, 0.4))
    return moves


def through_python(path, random):
    with workbench.live(path) as game:
        return drag(lambda step: game.change(set={"a.speed": 30 + step}) or 30 + step, time.sleep, random)


def through_the_window(path, random):
    with opened(path) as window:
        wait(until=lambda: window.session.document.setup.game.name == "graveyard")
        window.page.turn_to("Play")
        session, slider = window.session, window.page.players[0].form.fields["speed"].slider

        def move(step):
            assert session.plugins["run"].state.measurements.running
            slider.setValue(step)
            return session.document.setup.matchup.players[0].params["speed"]

        session.plugins["play"].live.play(by_bot=False)
        return drag(move, wait, random)


def report(name, moves, probe):
    frames = np.loadtxt(probe.read_text().splitlines()[:-1])
    times, drawn, speeds = frames[frames[:, 0] > moves[0][0]].T
    delays = [1000 * (times[(times > moved) & np.isclose(speeds, to)][0] - moved) for moved, to in moves]
    gaps = 1000 * np.diff(times[1:][np.diff(drawn) > 0])
    row(
        name,
        "{:.0f}, {:.0f}, {:.0f} ms".format(*np.percentile(delays, [50, 95, 100])),
        f"{len(times) / np.ptp(times):.1f}",
        f"{1000 / gaps.mean():.0f}; {np.percentile(gaps, 99):.0f}, {gaps.max():.0f} ms",
    )


def main(seed):
    probe, random = Path("frames.txt").resolve(), np.random.default_rng(seed)
    path = graveyard(probe)
    table(
        "Playing live", "Changed from", "Delay: median, 95th percentile, worst",
        "Steps a second", "Pictures a second; gaps: 99th percentile, worst",
    )  # fmt: skip
    report("Python, with nothing else running", through_python(path, random), probe)
    report("A slider, with matches in the background", through_the_window(path, random), probe)

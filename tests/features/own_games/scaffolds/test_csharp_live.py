"""The live link in the scripts for Unity, under Mono."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import workbench
from tests.support.duel import wait_until
from tests.support.helpers import program, write

HOSTS = Path(__file__).with_name("hosts")
TOTALS = "speed", "fresh", "wounded", "dying", "later", "changes", "step"
UNITY = HOSTS / "UnityEngine.cs", "-define:UNITY_2019_2_OR_NEWER"
END = {"rules.distance": 5}


def build(*host, silent_seconds=600):
    """By default, a stalled test does not pass for a dead workbench."""
    path = workbench.new_game("trial", "unity", seats=1).path
    tables = path.read_text().replace("metrics.hits]", "metrics.speed]")
    more = "".join(f"[roles.enemy.metrics.{name}]\n" for name in TOTALS[1:])
    write(path, f'show = ["mono", "trial.exe", "-window"]\n{tables}{more}')
    shutil.copy(HOSTS / "Wounded.cs", "trial/Assets/Workbench/WorkbenchMatch.cs")
    link = Path("trial/Assets/Workbench/LiveSession.cs")
    write(link, link.read_text().replace("SilentSeconds = 5", f"SilentSeconds = {silent_seconds}"))
    sources = *Path("trial/Assets").rglob("*.cs"), *(host or ["trial/Program.cs"])
    subprocess.run(
        [program("mcs"), "-langversion:6", "-warnaserror", "-out:trial/trial.exe", *sources], check=True
    )
    return path


def await_heard(game):
    wait_until(lambda: game.status.failure or (game.status.stage == "playing" and not game.status.behind))
    assert not game.status.failure


def totals_after(game, *changes):
    """Makes each change in a match, and then ends it."""
    before = len(game.status.matches)
    for change in changes:
        await_heard(game)
        game.change(set=change)
    await_heard(game)
    game.change(set=END)
    wait_until(lambda: len(game.status.matches) > before)
    game.change(set={"rules.distance": 20, "a.health": 5})
    return dict(zip(TOTALS, game.status.matches[-1].result.totals[0], strict=True))


def ordered(*flags, **changes):
    """Runs the game on one order, with no workbench. Returns its lines, and what it printed."""
    job = {
        "id": 1,
        "seed": 1,
        "players": [{"speed": 1, "health": 5}],
        "rules": {"distance": 5},
        "record": False,
    }
    order = job | {"serial": 1, "person": 0, "paused": False, "speed": 1} | changes
    files = {"JOBS": json.dumps(job) + "\n", "LIVE": json.dumps(order) + "\n", "RESULTS": ""}
    paths = {f"WORKBENCH_{name}": write(name, text) for name, text in files.items()}
    command = ["mono", "trial/trial.exe", *flags]
    ran = subprocess.run(
        command, env=os.environ | paths, capture_output=True, text=True, timeout=120, check=True
    )
    return [json.loads(line) for line in Path("RESULTS").read_text().splitlines()], ran.stderr


def test_values_reach_the_living_and_the_later_and_a_wound_keeps_its_share():
    with workbench.live(build()) as game:
        dragged = totals_after(game, {"a.speed": 2.5}, *({"a.health": each} for each in (4, 2, 1, 7, 10)))
        game.restart()
        lowered = totals_after(game, {"a.health": 2})
    assert dragged == pytest.approx(dict(zip(TOTALS, (2.5, 10, 6, 2, 10, 7, 0.02), strict=True)))
    assert [lowered[name] for name in ("fresh", "wounded", "dying")] == [2, 1, 1]
    assert [each.by_person for each in game.status.matches] == [True, True]


def test_without_the_workbench_a_paused_game_says_so_and_goes_on():
    build(silent_seconds=0.05)
    (heard, result), printed = ordered(paused=True)
    assert (heard["heard"], result["outcome"], result["person"]) == (1, "won", True)
    assert "The workbench has gone" in printed


@pytest.mark.parametrize("keys", ["ENABLE_LEGACY_INPUT_MANAGER", "ENABLE_INPUT_SYSTEM"])
def test_the_runner_pauses_takes_a_key_and_relaunches_in_a_stand_in_for_unity(keys):
    path = build(*UNITY, f"-define:{keys}")
    screen, key = write("trial/screen.txt", ""), Path("trial/Alpha3")
    with workbench.live(path, speed=8) as game:
        await_heard(game)
        game.pause()
        wait_until(lambda: "Paused by the workbench at 0\n" in screen.read_text())
        game.pause(False)
        assert totals_after(game)["step"] == pytest.approx(0.01), "the game has its own time scale back"
        wait_until(lambda: game.status.matches[0].felt or key.touch())
        assert totals_after(game, {"a.health": 10})["wounded"] == 6
    assert game.status.matches[0].felt == "too hard"
    assert "3 too hard" in screen.read_text()


def test_a_release_build_takes_no_orders():
    build(*UNITY)
    (result,), _ = ordered("-window", "-release", players=[{"speed": 4, "health": 9}])
    assert (result["metrics"][0]["fresh"], "person" in result) == (5, False)

"""check-game names the step that each broken game fails."""

import json
import sys

import pytest

import workbench
from tests.support.helpers import write
from workbench.backends.cancellation import CancelToken
from workbench.backends.extremes import usual_matchup
from workbench.features.own_games.api import game_checkups
from workbench.features.own_games.checking import responses
from workbench.features.own_games.checking.samples import Sampler
from workbench.features.own_games.checking.steps import same_in_window
from workbench.model.costs import Cost
from workbench.model.jobs import Job

PROGRAM = """\
import json, os, random, time
with open(os.environ["WORKBENCH_RESULTS"], "a") as results:
    for played, job in enumerate(map(json.loads, open(os.environ["WORKBENCH_JOBS"]))):
        dice, players, more = random.Random(job["seed"]), job["players"], {}
        pass
        scores = [dice.random() + each["aim"] + (each["spin"] if each["curved"] else 0) for each in players]
        print(json.dumps({"id": job["id"], "scores": scores, **more}), file=results, flush=True)
"""
DECLARATION = f"""\
format = 1
name = "darts"
command = {json.dumps([sys.executable, "-IS", "darts.py"])}
sources = ["*.py"]
timeout_seconds = 30
params.aim = {{ min = 0, max = 1, default = 0.5 }}
params.spin = {{ min = 0, max = 1, default = 0.5 }}
params.curved = {{ default = false }}
"""
SCENES = {"view": [0, 0, 1, 1], "frames": [[]]}
SKIPPED = {"scenes": "skipped"}


def darts(fault="pass", declaration=DECLARATION):
    write("darts.py", PROGRAM.replace("pass", fault))
    return write("game.toml", declaration)


def statuses(checkup):
    return {step.name: step.status for step in checkup.steps if step.status != "passed"}


def test_a_sound_game_passes_though_one_parameter_matters_only_with_another(command):
    assert "darts passes" in command(f"check-game {darts()}").out
    seen = []
    assert statuses(workbench.check_game(darts(), progress=seen.append)) == SKIPPED
    assert [each.finished for each in seen] == [False] * 8 + [True]


@pytest.mark.parametrize(
    ("fault", "step", "words"),
    [
        ("raise ValueError('no board')", "ends", "no board"),
        ("continue", "ends", "gave no result"),
        ("dice.seed(job['seed'] + played)", "repeats", "after other matches"),
        ("dice.seed(1)", "varies", "Every match came out the same"),
        ("players = [{**each, 'spin': 0.3} for each in players]", "responds", "end: player.spin."),
        ("players[0]['aim'] = players[0]['aim'] or float('nan')", "bounds", "--set a.aim=0"),
        ("players[0]['aim'] += 0.3", "seats", "the first seat won"),
        (
            "players = [each | {'aim': players[0]['aim']} for each in players]",
            "seats",
            "reads aim from the first",
        ),
        ("more = {'scenes': {'frames': 3}} if job['record'] else {}", "scenes", "scenes"),
        (f"more = {{'seconds': 1 + job['record'], 'scenes': {SCENES}}}", "scenes", "when it is drawn"),
    ],
)
def test_a_broken_program(command, fault, step, words):
    told = json.loads(command(f"check-game {darts(fault)} --json", status=1).out)
    assert (told["passed"], told["first_failure"]) == (False, step)
    assert words in next(each["detail"] for each in told["steps"] if each["name"] == step)


@pytest.mark.parametrize(
    ("display", "always", "shown", "status"),
    [
        (":0", "pass", "pass", "passed"),
        ("", "pass", "players[0]['aim'] += 1", "skipped"),
        (":0", "pass", "players[0]['aim'] += 1", "failed"),
        (":0", "pass", "players[0]['aim'] += random.random()", "warning"),
        (":0", "pass", "continue", "skipped"),
        (":0", "dice.seed()", "pass", "passed"),
        (":0", "dice.seed()", "players = [each | {'aim': 2} for each in players]", "failed"),
    ],
)
def test_play_in_a_window_is_compared_where_there_is_a_screen(display, always, shown, status, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    write("shown.py", PROGRAM.replace("pass", f"{always}; {shown}"))
    show = json.dumps([sys.executable, "-IS", "shown.py"])
    game = workbench.load_game(darts(always, f"{DECLARATION}show = {show}"))
    sampler, job = Sampler(game, 1, CancelToken()), Job(usual_matchup(game), 0, range(12))
    assert same_in_window(sampler, job, sampler.play([job])[0], exact=always == "pass").status == status


def test_a_player_who_nearly_always_wins_and_has_only_an_outcome_is_no_fault():
    won = "dice.random() < 1 - players[0]['aim'] / 50"
    ending = f"more = {{'scores': 0, 'outcome': 'won' if {won} else 'lost'}}"
    declaration = DECLARATION.partition("params.spin")[0] + "seats = 1"
    checkup = workbench.check_game(darts(f"players[0]['curved'] = False; {ending}", declaration), workers=1)
    assert statuses(checkup) == SKIPPED
    assert "the seed does matter" in checkup.step("varies").detail


def test_a_program_that_hangs_does_not_end():
    checkup = workbench.check_game(darts("time.sleep(99)", DECLARATION.replace("= 30", "= 0.3")))
    assert (checkup.first_failure.name, checkup.step("seats").status) == ("ends", "skipped")


def test_a_game_that_is_there_fails_to_load_and_one_that_is_not_is_bad_input(command):
    for game in darts(declaration=DECLARATION + "oops"), write("game.py", "GAME = ("):
        assert "first fails at: Loads" in command(f"check-game {game}", status=1).out
    command("check-game absent.py", status=2)
    command("check-game absent", status=2)


def test_physics_that_does_not_repeat_is_a_warning_even_with_results_in_the_store():
    game = darts("players[0]['aim'] += random.random() / 100", DECLARATION + "params.hat.default = false")
    workbench.run(game, matches=20)
    checkup = workbench.check_game(game)
    assert statuses(checkup) == {"repeats": "warning", "responds": "warning"} | SKIPPED
    assert checkup.passed
    assert "player.hat" in checkup.step("responds").detail
    assert "player.aim" not in checkup.step("responds").detail


def test_a_python_game_and_a_parameter_that_says_it_is_idle():
    source = """\
import random
from workbench.model import Number, PythonGame, Settings, role_of

class Player(Settings):
    aim = Number(0.5, 0, 1)
    later = Number(0, 0, 1, idle_because=lambda values: "Not written yet.")

def play(players):
    return {"scores": [random.random() + each["aim"] for each in players]}

GAME = PythonGame(name="darts", title="Darts", roles=(role_of(Player),), play=play)
"""
    checkup = workbench.check_game(write("game.py", source), workers=1)
    assert checkup.passed
    assert "player.later" in checkup.step("responds").detail


def test_a_cancel_stops_it():
    token, seen = CancelToken(), []
    for checkup in game_checkups(darts("time.sleep(99)"), workbench.Workers(), token):
        seen.append(checkup)
        if checkup.step("ends").status == "running":
            token.cancel()
    assert (len(seen), seen[-1].finished) == (2, False)


@pytest.mark.parametrize(
    ("fault", "step", "words"),
    [
        ("NO_END", "ends", "stock_limit"),
        ("FIXED", "varies", "the same"),
        ("DEAF", "responds", "thrower.skill"),
        ("INDEX", "bounds", "IndexError"),
        ("ILLEGAL", "bounds", "illegal action"),
        ("NAN", "bounds", "pips is out of bounds"),
        ("BIAS", "seats", "won 200 of 200"),
    ],
)
def test_a_broken_stepped_game(dice, fault, step, words):
    failure = workbench.check_game(dice(fault=fault)).first_failure
    assert failure.name == step
    assert words in failure.detail


def test_each_finding_is_printed_before_the_next_step_plays(command, monkeypatch, capsys):
    printed = []

    def varies(self):
        printed.append(capsys.readouterr().out)
        raise workbench.GameError("enough")

    monkeypatch.setattr("workbench.features.own_games.checking.steps._Checker.varies", varies)
    rest = command(f"check-game {darts()}", status=1).out
    assert [line.split()[:2] for line in printed[0].splitlines()] == [
        ["passed", step] for step in ("Loads", "Ends", "Repeats")
    ]
    assert rest.startswith("failed   Varies")


def test_parameters_that_there_was_no_time_to_try_are_a_warning(monkeypatch):
    monkeypatch.setitem(responses._SECONDS, Cost.HIGH, 0)
    sampler = Sampler(workbench.load_game(darts()), 1, CancelToken())
    status, detail = responses.responds(sampler, exact=True, coarse=False)
    assert (status, sampler.matches) == ("warning", 3 * 2 * 2)
    assert "No effect has shown in 2 matches at each end: player.spin." in detail

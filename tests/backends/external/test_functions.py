"""A plain Python function is a game."""

import json
import os
import re
from pathlib import Path

import pytest

import workbench
from tests.support.duel import wait_until
from tests.support.helpers import ROOT, write

MANUAL = re.search(r"```python\n(.*?)```", (ROOT / "docs/python-games.md").read_text("utf-8"), re.S)[1]


def with_play(*lines, more=""):
    """The manual's game, with these lines at the top of `play`."""
    body = "".join(f"    {line}\n" for line in lines)
    return write(
        "duel é/game.py", more + MANUAL.replace("def play(players):\n", f"def play(players, seed):\n{body}")
    )


def test_the_manuals_game_plays_in_other_processes_and_repeats():
    game = with_play(f"assert __import__('os').getpid() != {os.getpid()}")
    result = workbench.run(game, set={"a.aim": 0.9}, matches=400, workers=2)
    assert result.metrics["accuracy"].value == pytest.approx(0.9, abs=0.03)
    assert result.metrics["match_seconds"].value is None
    assert (
        workbench.run(write("copy.py", MANUAL), set={"a.aim": 0.9}, matches=400, workers=1).metrics
        == result.metrics
    )


@pytest.mark.parametrize(
    ("line", "kind", "told"),
    [
        ("1 / (seed % 2)", "crash", r"game\.py, line \d+: ZeroDivisionError.*1 / \(seed % 2\)"),
        ("if seed % 2 == 0: return [1, 0]", "crash", "play must return a dict"),
        ("if seed % 2 == 0: return {'scores': [np.nan, np.int8(0)]}", "nan", "NaN"),
        ("if seed % 2 == 0: __import__('ctypes').string_at(0)", "crash", r"signal 11[\s\S]*game\.py"),
    ],
)
def test_a_mistake_fails_one_match_and_is_placed(line, kind, told):
    result = workbench.run(with_play(line, more="import numpy as np\n"), matches=6)
    assert result.matches > 0
    assert {(each.kind, each.seed % 2) for each in result.failures.first} == {(kind, 0)}
    assert re.search(told, result.failures.first[0].report)


def test_a_module_beside_it_counts_as_the_game():
    game = with_play("players = [{'aim': level.AIM}] * 2", more="import level\n")
    write(game, game.read_text().replace('"*.py"', '"game.py"'))
    for aim in 0, 1:
        write(game.with_name("level.py"), f"AIM = {aim}")
        assert workbench.run(game, matches=2).metrics["accuracy"].value == aim


def test_what_it_prints_stays_out_of_json(command):
    game = with_play("print('playing')", more="print('Hello from a library')\n")
    assert json.loads(command(f"run '{game}' default default -n 2 --json").out)["matches"] == 2


@pytest.mark.parametrize(("kind", "slower"), [("template", "1.2"), ("example", "0.8")])
def test_the_template_and_the_example_are_measured_watched_and_exported(kind, slower, command):
    """The manual's commands also tune the template."""
    folder = (
        workbench.new_game("coins", "python").path.parent
        if kind == "template"
        else ROOT / "examples/air_hockey"
    )
    line = f"check '{folder}/design.toml' --game '{folder}' --set a.reaction={slower} -n 60 --json"
    assert json.loads(command(line, status=1).out)["metrics"]["win_rate"]["high"] < 0.5
    replay = workbench.record(folder)
    assert replay.scene(0).sprites != replay.scene(20).sprites
    (path,) = workbench.export(folder, "default", format="json", folder="ai").paths
    assert "reaction" in json.loads(path.read_text())


def test_a_play_that_needs_other_arguments_is_refused_on_loading():
    with pytest.raises(workbench.InputError, match=r"play can take players, rules, seed, sketch.*'params'"):
        workbench.load_game(write("game.py", MANUAL.replace("def play(players)", "def play(params)")))


def test_the_order_of_a_set_is_the_same_in_every_process(monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "random")
    game = with_play("players = [{'aim': list(set('abcdefghijklmnop')).index('a') / 15}] * 2")
    one, other = (workbench.run(game, matches=12, workers=workers).to_dict() for workers in (1, 3))
    assert one == other


def test_a_declaration_follows_a_module_in_another_folder():
    game = with_play(more=f"import sys\nsys.path.append({str(Path('lib').resolve())!r})\nimport tuned\n")
    write(game, game.read_text().replace("Number(0.5", "Number(tuned.AIM"))
    for aim in 0, 1:
        write("lib/tuned.py", f"AIM = {aim}")
        assert workbench.run(game, matches=1).metrics["accuracy"].value == aim


def test_a_mix_whose_options_come_in_no_fixed_order_is_refused():
    game = with_play(more="import os\nfrom workbench.model import Mix\n")
    options = f"('jab', 'kick')[:: 1 if os.getpid() == {os.getpid()} else -1]"
    write(game, game.read_text().replace("    aim =", f"    moves = Mix((3, 1), {options})\n    aim ="))
    with pytest.raises(workbench.GameError, match=r"player\.moves have another order in each process"):
        workbench.run(game, matches=1)


LIVE = """
from workbench.backends.external import live_reader
from workbench.model import Number, PythonGame, Settings, role_of

class Params(Settings):
    aim = Number(0.5, 0, 1)

def play(players, live):
    live_reader._SILENT_SECONDS = 600  # A stalled test is no dead workbench.
    while live and live.is_person(0) and players[0]["aim"] == 0.5:
        live.frame(1 / 60)
    return {"outcome": "won", "scores": 1 / players[0]["aim"]}

GAME = PythonGame(name="range", title="Range", seats=1, roles=(role_of(Params),), play=play)
"""


def test_a_game_that_takes_live_follows_the_sliders_and_plays_order_after_order():
    path = write("game.py", LIVE)
    assert workbench.run(path, matches=2).metrics["score"].value == 2
    with workbench.live(path) as game:
        wait_until(lambda: game.status.stage == "playing")
        game.change(set={"a.aim": 0})
        wait_until(lambda: "ZeroDivisionError" in game.status.problem)
        game.change(set={"a.aim": 0.5})
        game.restart()
        wait_until(lambda: game.status.stage == "playing" and not game.status.behind)
        game.change(set={"a.aim": 0.25})
        wait_until(lambda: game.status.matches)
        game.restart(by_bot=True)
        wait_until(lambda: len(game.status.matches) > 1)
    played = [(each.by_person, each.changed, each.result.scores) for each in game.status.matches[:2]]
    assert played == [(True, True, (4,)), (False, False, (4,))]


def test_a_game_that_takes_any_argument_is_not_given_live():
    game = workbench.load_game(write("game.py", LIVE.replace("play(players, live)", "play(**given)")))
    assert (game.arguments, game.can.play_live) == (["players", "rules", "seed", "sketch"], False)

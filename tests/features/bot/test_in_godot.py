"""The bot in real Godot: it finds the controls, and plays by what it has learnt."""

import shutil
from pathlib import Path

import pytest

import workbench
from tests.support.helpers import ROOT, program
from tests.support.yard import yard
from workbench.backends.cancellation import CancelToken
from workbench.features.bot.exams import Exam
from workbench.features.bot.practice import Practice
from workbench.features.bot.wording import lesson_lines, verdict_text
from workbench.model.errors import GameError
from workbench.storage.games import load_game

SIDEWAYS = 'Input.get_axis("ui_left", "ui_right")'
WALKING = 'velocity = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * 200'
PRESSED = 'if Input.is_action_just_pressed("ui_accept")'
LEFT_AND_RIGHT = "ui_left goes left; ui_right goes right"


def study(game):
    return workbench.train_bot(game, minutes=0, workers=1)


@pytest.mark.parametrize(
    ("code", "wall", "controls"),
    [
        pytest.param(
            [
                f"velocity.x = {SIDEWAYS} * 200",
                "velocity.y += 20",
                f"{PRESSED} and is_on_floor(): velocity.y = -400",
            ],
            "20, 20",
            f"{LEFT_AND_RIGHT}; ui_accept jumps",
            id="jumps from a narrow ledge",
        ),
        pytest.param(
            [
                f"rotation += {SIDEWAYS} * 3 * delta",
                'velocity = transform.x * 200 * Input.get_action_strength("ui_up")',
                f"{PRESSED}: shoot(transform.x)",
            ],
            "1, 1",
            "ui_up thrusts; ui_left turns left; ui_right turns right; ui_accept shoots the way it faces",
            id="steers",
        ),
        pytest.param(
            ["position.x = get_global_mouse_position().x"],
            "1, 1",
            "MOUSE_LEFT goes left; MOUSE_RIGHT goes right",
            id="follows the mouse",
        ),
    ],
)
def test_it_finds_out_what_each_input_does(code, wall, controls):
    assert lesson_lines(study(yard(*code, match="seconds = 3", wall=wall)))[0] == f"Controls: {controls}."


def test_it_says_so_when_no_input_does_anything(command):
    printed = command(f"train-bot {yard('pass', match='seconds = 1')} --workers 1", status=1)
    assert "has not learnt this game: no input moved the player" in printed.out
    assert not Path("yard/workbench_bot.json").exists()


def test_it_walks_round_a_wall_and_refuses_a_lesson_that_no_longer_fits():
    game = yard(WALKING, match='won = "Hero:position.distance_to(Vector2(500, 450)) < 22"\nseconds = 8')

    def wins(preset):
        return workbench.run(game, "default", preset, matches=2, workers=1).losses

    with pytest.raises(GameError, match="has not met this game yet"):
        wins("expert")
    training = study(game)
    assert verdict_text(training) == "It has not been measured."
    assert (wins("expert"), wins("idle")) == (2, 0)
    training.path.write_text(training.path.read_text().replace("ui_left", "walk_left"))
    with pytest.raises(GameError, match="walk_left, which the game no longer has"):
        wins("expert")


def test_a_game_goes_from_pointing_to_confirmed_values_in_its_own_files(command):
    shutil.copytree(ROOT / "examples/graveyard", "g")
    command(
        f"new-game graveyard --kind godot --into g --godot {program('godot4')} --scene level.tscn "
        "--player Hero --start .:new_game --won '.:kills >= 8' --lost Hero:died "
        "--tune gap=level.tscn:Spawner:wait_time --tune zombie.tscn:.:speed --tune bat.tscn:.:speed"
    )
    training = workbench.train_bot("g/game.toml", minutes=0, workers=2)
    assert lesson_lines(training) == [
        "Controls: down goes down; left goes left; right goes right; up goes up; shoot shoots at the mouse.",
        "Avoids: bat and zombie.",
        "Attacks: bat and zombie.",
    ]
    practice = Practice(load_game("g/game.toml"), 0, 2, CancelToken())
    assert Exam(practice.match).extended(practice, training.lesson, 4).has_learnt

    design = Path("g/design.toml")
    head = design.read_text().partition("[targets]")[0]
    design.write_text(head.replace("regular", "beginner") + "[targets]\nplayer.win_rate = { max = 0.6 }\n")
    command("tune g/design.toml --game g/game.toml -o tuned.toml --workers 2")
    tuned = workbench.set_up("g/game.toml", "tuned.toml").matchup.players[0].params
    before = {path: path.read_text().splitlines() for path in Path("g").glob("*.tscn")}
    command("apply g/game.toml tuned.toml")
    changed = {
        line for path, lines in before.items() for line in set(path.read_text().splitlines()) - set(lines)
    }
    assert changed
    assert changed <= {
        f"wait_time = {tuned['gap']}",
        *(f"speed = {tuned[each]}" for each in ("zombie_speed", "bat_speed")),
    }
    assert workbench.set_up("g/game.toml").matchup.players[0].params == tuned
